//! What a shader can be given, and how that is laid out in its uniform.

use std::hash::{Hash, Hasher};

use glam::{Mat4, Vec2, Vec3, Vec4};
use naga::{ArraySize, Module, Scalar, StructMember, TypeInner, VectorSize};
use serde::{Deserialize, Serialize};

use crate::draw::color::Color;
use crate::draw::image::Image;
use crate::error::require_finite;

/// The value of one of a [`Shader`](crate::Shader)'s parameters. Each Rust type that fits converts into it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum ShaderValue {
    /// For an `f32`.
    Number(f32),
    /// For an `i32`, a `u32` or an `f32`. A `bool` becomes 0 or 1.
    Integer(i64),
    /// For a `vec2f`.
    Vec2(Vec2),
    /// For a `vec3f`.
    Vec3(Vec3),
    /// For a `vec4f`.
    Vec4(Vec4),
    /// For a `vec4f`, or a `vec3f`, which leaves out alpha.
    Color(Color),
    /// For a `mat4x4f`.
    Matrix(Mat4),
    /// For an `array<vec4f, N>` that is at least as long. The rest of the array is zero.
    List(Vec<Vec4>),
    /// For a `texture_2d<f32>`.
    Image(Image),
}

macro_rules! conversions {
    ($($type:ty => $variant:ident),*) => {$(
        impl From<$type> for ShaderValue {
            fn from(value: $type) -> Self {
                Self::$variant(value.into())
            }
        }
    )*};
}
conversions!(f32 => Number, i32 => Integer, u32 => Integer, bool => Integer, Vec2 => Vec2, Vec3 => Vec3, Vec4 => Vec4);
conversions!(Color => Color, Mat4 => Matrix, Vec<Vec4> => List, &[Vec4] => List, Image => Image);

impl From<&Image> for ShaderValue {
    fn from(image: &Image) -> Self {
        Self::Image(image.clone())
    }
}

/// The WGSL type of a parameter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ParameterType {
    Float,
    Signed,
    Unsigned,
    Vector(usize),
    Matrix,
    List(usize),
    Texture,
}

impl std::fmt::Display for ParameterType {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Float => f.write_str("f32"),
            Self::Signed => f.write_str("i32"),
            Self::Unsigned => f.write_str("u32"),
            Self::Vector(length) => write!(f, "vec{length}f"),
            Self::Matrix => f.write_str("mat4x4f"),
            Self::List(length) => write!(f, "array<vec4f, {length}>"),
            Self::Texture => f.write_str("texture_2d<f32>"),
        }
    }
}

/// A member of a shader's uniform, or one of its textures.
#[derive(Debug)]
pub(crate) struct Parameter {
    pub name: String,
    pub kind: ParameterType,
    /// In the uniform, in bytes.
    pub offset: usize,
}

impl ShaderValue {
    /// The floating-point numbers that it holds.
    fn floats(&self) -> &[f32] {
        match self {
            Self::Number(value) => std::slice::from_ref(value),
            Self::Vec2(value) => value.as_ref(),
            Self::Vec3(value) => value.as_ref(),
            Self::Vec4(value) => value.as_ref(),
            Self::Matrix(value) => value.as_ref(),
            Self::List(values) => bytemuck::cast_slice(values),
            Self::Integer(_) | Self::Color(_) | Self::Image(_) => &[],
        }
    }

    pub(super) fn check_finite(&self) -> crate::Result {
        require_finite(self.floats().iter().all(|number| number.is_finite()), "a shader's parameter")
    }

    pub(super) fn hash_into(&self, state: &mut impl Hasher) {
        match self {
            Self::Integer(value) => value.hash(state),
            Self::Color(value) => value.hash(state),
            Self::Image(value) => value.hash(state),
            // Adding zero turns −0 into 0, which it equals.
            _ => self.floats().iter().for_each(|number| (number + 0.0).to_bits().hash(state)),
        }
    }

    /// Calls `write` with its bytes as a parameter of this type, if it can be one. `color` turns a colour into numbers.
    pub(super) fn encode(
        &self,
        kind: ParameterType,
        color: fn(Color) -> Vec4,
        write: impl FnOnce(&[u8]),
    ) -> bool {
        use ParameterType as Type;
        let floats: &[f32] = match (self, kind) {
            (&Self::Integer(value), Type::Signed) => {
                return i32::try_from(value).map(|value| write(&value.to_ne_bytes())).is_ok();
            }
            (&Self::Integer(value), Type::Unsigned) => {
                return u32::try_from(value).map(|value| write(&value.to_ne_bytes())).is_ok();
            }
            (&Self::Integer(value), Type::Float) => &[value as f32],
            (&Self::Color(value), Type::Vector(length @ 3..)) => &color(value).to_array()[..length],
            (Self::List(values), Type::List(length)) if values.len() <= length => self.floats(),
            (Self::Number(_), Type::Float)
            | (Self::Vec2(_), Type::Vector(2))
            | (Self::Vec3(_), Type::Vector(3))
            | (Self::Vec4(_), Type::Vector(4))
            | (Self::Matrix(_), Type::Matrix)
            | (Self::Image(_), Type::Texture) => self.floats(),
            _ => return false,
        };
        write(bytemuck::cast_slice(floats));
        true
    }
}

pub(super) fn uniform_members(module: &Module, members: &[StructMember]) -> Result<Vec<Parameter>, String> {
    const VEC4: TypeInner = TypeInner::Vector { size: VectorSize::Quad, scalar: Scalar::F32 };
    let parameter = |member: &StructMember| {
        let name = member.name.clone().unwrap_or_default();
        let kind = match module.types[member.ty].inner {
            TypeInner::Scalar(Scalar::F32) => ParameterType::Float,
            TypeInner::Scalar(Scalar::I32) => ParameterType::Signed,
            TypeInner::Scalar(Scalar::U32) => ParameterType::Unsigned,
            TypeInner::Vector { size, scalar: Scalar::F32 } => ParameterType::Vector(size as usize),
            TypeInner::Matrix { columns: VectorSize::Quad, rows: VectorSize::Quad, scalar: Scalar::F32 } => {
                ParameterType::Matrix
            }
            TypeInner::Array { base, size: ArraySize::Constant(length), .. }
                if module.types[base].inner == VEC4 =>
            {
                ParameterType::List(length.get() as usize)
            }
            _ => {
                let types = "f32, i32, u32, vec2f, vec3f, vec4f, mat4x4f or array<vec4f, N>";
                return Err(format!("the parameter `{name}` must be an {types}"));
            }
        };
        Ok(Parameter { name, kind, offset: member.offset as usize })
    };
    members.iter().map(parameter).collect()
}

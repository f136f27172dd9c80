//! A shader as users hold it: its code, which may follow a file, and the values of its parameters.

use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};
use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::code::{ShaderCode, ShaderKind};
use super::parameters::{ParameterType, ShaderValue};
use crate::draw::image::Image;
use crate::error::{Error, Result};
use crate::files::asset::{Asset, AssetError, AssetFile, Handle};
use crate::frame::shader::{ShaderCall, ShaderInputs};
use crate::frame::texture::TextureId;
use crate::suggest::did_you_mean;
use crate::world::context::Context;
use crate::world::store::change_lists::Change;

type Values = BTreeMap<String, ShaderValue>;

/// A function of your own in WGSL that colours pixels or moves vertices, with values for its parameters.
///
/// One with `fn fill` goes in a [`ShaderFill`](crate::ShaderFill), one with `fn effect` in a
/// [`PostEffect`](crate::PostEffect), and one with `fn surface` or `fn vertex` in the 3D crate's `MeshShader`. Its
/// parameters are the members of its one `var<uniform>`, which start as zero, and its textures, which start as white.
/// What it draws moves only if it calls `time()`.
///
/// Clones are cheap, and each has values of its own. All shaders with one text share their compiled code.
///
/// ```
/// use viewfinder_core::{Color, Shader};
///
/// let stripes = Shader::new(
///     "struct Parameters { color: vec4f, width: f32 }
///      var<uniform> parameters: Parameters;
///
///      fn fill(pixel: Pixel) -> vec4f {
///          return parameters.color * step(0.5, fract(pixel.position.x / parameters.width));
///      }",
/// )?;
/// let stripes = stripes.with("color", Color::ORANGE)?.with("width", 12.0)?;
/// assert!(stripes.with("width", Color::RED).is_err());
/// # Ok::<(), viewfinder_core::Error>(())
/// ```
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "ShaderFields", into = "ShaderFields")]
pub struct Shader {
    source: Source,
    values: Arc<Values>,
}

#[derive(Clone, Debug)]
enum Source {
    Text(Arc<ShaderCode>),
    File(Handle<ShaderFile>),
}

struct ShaderFile(Arc<ShaderCode>);

impl Asset for ShaderFile {
    fn decode(file: &mut AssetFile) -> Result<Self> {
        ShaderCode::new(&file.text()?).map(Self)
    }

    /// Any component may have painted with the shader. That is rare enough not to keep a list of them.
    fn prepare(&mut self, cx: &mut Context) -> Result {
        cx.tree.mark_subtree(cx.tree.top, Change::REPAINTED);
        cx.resource_mut::<ShaderRevision>().0 += 1;
        Ok(())
    }
}

#[derive(Clone, Default)]
struct ShaderRevision(u64);
crate::resource!(ShaderRevision, Cache);

/// Grows whenever a shader's file has been loaded, for the first time or again.
pub fn shader_revision(cx: &Context) -> u64 {
    cx.resource::<ShaderRevision>().map_or(0, |revision| revision.0)
}

/// The shader as it is now, if it is one for meshes.
pub fn mesh_shader_snapshot(shader: &Shader) -> Option<ShaderSnapshot> {
    shader.snapshot(ShaderKind::Mesh)
}

/// Refuses a shader that is not one for meshes.
pub fn check_mesh_shader(shader: &Shader) -> Result {
    shader.check(ShaderKind::Mesh, "MeshShader")
}

impl Shader {
    /// Compiles WGSL text. A fault in it is a [`TextError`](crate::TextError), with its line and column.
    pub fn new(wgsl: &str) -> Result<Self> {
        Ok(Self { source: Source::Text(ShaderCode::new(wgsl)?), values: Arc::default() })
    }

    /// Reads and compiles a file of the asset folder, unless it is loaded already.
    ///
    /// The shader and its clones follow the file when it changes. While the file does not compile, the last version
    /// that did goes on drawing, and [`error`](Self::error) says what is wrong.
    pub fn load(cx: &mut Context, path: impl AsRef<Path>) -> Result<Self> {
        let file = cx.load_now::<ShaderFile>(path);
        file.loaded()?;
        Ok(Self { source: Source::File(file), values: Arc::default() })
    }

    /// With this value for a parameter.
    pub fn with(mut self, name: &str, value: impl Into<ShaderValue>) -> Result<Self> {
        self.set(name, value)?;
        Ok(self)
    }

    /// Gives a parameter a value. The shader must have one of this name, and of a type that the value fits.
    pub fn set(&mut self, name: &str, value: impl Into<ShaderValue>) -> Result {
        let value = value.into();
        value.check_finite()?;
        if let Some(code) = self.code() {
            check_value(&code, name, &value)?;
        }
        if self.value(name) != Some(&value) {
            Arc::make_mut(&mut self.values).insert(name.to_owned(), value);
        }
        Ok(())
    }

    /// The value that a parameter was given, if any.
    pub fn value(&self, name: &str) -> Option<&ShaderValue> {
        self.values.get(name)
    }

    /// Whether it calls `time()`. Where such a shader can be seen, it is drawn again in every frame.
    pub fn reads_time(&self) -> bool {
        self.code().is_some_and(|code| code.reads_time)
    }

    /// Why the latest version of its file is not the one that draws, if it is not.
    pub fn error(&self) -> Option<AssetError> {
        match &self.source {
            Source::Text(_) => None,
            Source::File(file) => file.error(),
        }
    }

    /// `None` until a file that a scene names has loaded.
    fn code(&self) -> Option<Arc<ShaderCode>> {
        match &self.source {
            Source::Text(code) => Some(Arc::clone(code)),
            Source::File(file) => file.value().map(|file| Arc::clone(&file.0)),
        }
    }

    /// The shader as it is now, if it is of this kind.
    pub(crate) fn snapshot(&self, kind: ShaderKind) -> Option<ShaderSnapshot> {
        let code = self.code().filter(|code| code.kind == kind)?;
        Some(ShaderSnapshot { code, values: Arc::clone(&self.values) })
    }

    /// Refuses a shader of another kind. Values that it has no use for are only logged: they may be from a save that
    /// is older than its file.
    pub(crate) fn check(&self, kind: ShaderKind, user: &str) -> Result {
        let Some(code) = self.code() else { return Ok(()) };
        if code.kind != kind {
            let (wanted, found) = (kind.functions(), code.kind.functions());
            return Err(Error::other(format!("a {user} needs a shader with {wanted}, not {found}")));
        }
        for error in self.values.iter().filter_map(|(name, value)| check_value(&code, name, value).err()) {
            tracing::warn!("{error}");
        }
        Ok(())
    }
}

fn check_value(code: &ShaderCode, name: &str, value: &ShaderValue) -> Result {
    let Some(parameter) = code.parameters.iter().find(|parameter| parameter.name == name) else {
        let hint = did_you_mean(name, code.parameters.iter().map(|parameter| &parameter.name));
        let hint = hint.map_or(String::new(), |hint| format!("; {hint}"));
        return Err(Error::other(format!("the shader has no parameter {name:?}{hint}")));
    };
    if value.encode(parameter.kind, code.kind.color(), |_| {}) {
        return Ok(());
    }
    let value = match value {
        ShaderValue::List(list) => format!("this list of {}", list.len()),
        other => format!("{other:?}"),
    };
    Err(Error::other(format!(
        "the shader's parameter {name:?} has the type {}, and cannot be {value}",
        parameter.kind
    )))
}

/// Shaders are equal when they have the same text or the same file, and have equal values.
impl PartialEq for Shader {
    fn eq(&self, other: &Self) -> bool {
        let shares_code = match (&self.source, &other.source) {
            (Source::Text(a), Source::Text(b)) => Arc::ptr_eq(a, b),
            (Source::File(a), Source::File(b)) => a == b,
            _ => false,
        };
        shares_code && self.values == other.values
    }
}

/// One version of a shader's code, with values. It does not follow the file.
#[derive(Clone, Debug)]
pub struct ShaderSnapshot {
    pub(crate) code: Arc<ShaderCode>,
    values: Arc<Values>,
}

impl ShaderSnapshot {
    /// Whether it has `fn vertex`.
    pub fn moves_vertices(&self) -> bool {
        self.code.has_function("vertex")
    }

    /// What the renderer needs to draw with it. A value that no longer fits its parameter is left out.
    pub(crate) fn call(
        &self,
        inputs: ShaderInputs,
        mut texture: impl FnMut(&Image) -> TextureId,
    ) -> ShaderCall {
        let (mut parameters, mut textures) = (vec![0; self.code.parameter_bytes()], Vec::new());
        for parameter in &self.code.parameters {
            match (parameter.kind, self.values.get(&parameter.name)) {
                (ParameterType::Texture, Some(ShaderValue::Image(image))) => textures.push(texture(image)),
                (ParameterType::Texture, _) => textures.push(texture(&self.code.white)),
                (kind, Some(value)) => {
                    value.encode(kind, self.code.kind.color(), |bytes| {
                        parameters[parameter.offset..][..bytes.len()].copy_from_slice(bytes);
                    });
                }
                (_, None) => {}
            }
        }
        ShaderCall { code: Arc::clone(&self.code), parameters, textures, inputs }
    }
}

impl PartialEq for ShaderSnapshot {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.code, &other.code) && self.values == other.values
    }
}

// No value has a number that is not finite.
impl Eq for ShaderSnapshot {}

impl Hash for ShaderSnapshot {
    fn hash<H: Hasher>(&self, state: &mut H) {
        Arc::as_ptr(&self.code).hash(state);
        self.values.values().for_each(|value| value.hash_into(state));
    }
}

/// A shader as a scene file has it.
#[derive(Serialize, Deserialize)]
#[serde(rename = "Shader", deny_unknown_fields)]
struct ShaderFields {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    file: Option<Handle<ShaderFile>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    wgsl: Option<String>,
    #[serde(default)]
    values: Values,
}

impl From<Shader> for ShaderFields {
    fn from(Shader { source, values }: Shader) -> Self {
        let values = Arc::unwrap_or_clone(values);
        match source {
            Source::Text(code) => Self { file: None, wgsl: Some(code.source.clone()), values },
            Source::File(file) => Self { file: Some(file), wgsl: None, values },
        }
    }
}

impl TryFrom<ShaderFields> for Shader {
    type Error = Error;

    fn try_from(ShaderFields { file, wgsl, values }: ShaderFields) -> Result<Self> {
        values.values().try_for_each(ShaderValue::check_finite)?;
        let source = match (file, wgsl) {
            (Some(file), None) => Source::File(file),
            (None, Some(wgsl)) => Source::Text(ShaderCode::new(&wgsl)?),
            _ => return Err(Error::Invalid { what: "a shader", why: "must have either a `file` or `wgsl`" }),
        };
        Ok(Self { source, values: Arc::new(values) })
    }
}

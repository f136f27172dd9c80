//! The triangles of the built-in meshes. Each is one metre across, so that all sizes share a batch.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3};
use viewfinder_core::Portable;
use viewfinder_core::internal::frame::{MeshId, MeshVertex};

use super::geometry::Geometry;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Primitive {
    Plane,
    Panel,
    Cube,
    Cylinder {
        sides: u32,
    },
    /// `length` has the bits of the length between its rounded ends; a sphere has none.
    Capsule {
        sides: u32,
        length: u32,
    },
}

#[derive(Default)]
struct Builder {
    vertices: Vec<MeshVertex>,
    indices: Vec<u32>,
}

impl Builder {
    fn vertex(&mut self, position: Vec3, normal: Vec3, uv: Vec2) {
        let (position, normal, uv) = (position.into(), normal.into(), uv.into());
        self.vertices.push(MeshVertex { position, normal, uv, ..MeshVertex::default() });
    }

    /// A square that shows its texture upright and unmirrored.
    fn face(&mut self, center: Vec3, normal: Vec3, up: Vec3) {
        let (first, right) = (self.vertices.len() as u32, up.cross(normal));
        for uv in [Vec2::ZERO, Vec2::Y, Vec2::ONE, Vec2::X] {
            self.vertex(center + right * (uv.x - 0.5) + up * (0.5 - uv.y), normal, uv);
        }
        self.indices.extend([0, 1, 2, 0, 2, 3].map(|corner| first + corner));
    }

    /// Turns an outline of (radius, height) points with their normals about y, from the top down. The texture's
    /// middle faces +z.
    fn lathe(&mut self, sides: u32, outline: &[(Vec2, Vec2)], uv: impl Fn(Vec3, Vec2) -> Vec2) {
        let first = self.vertices.len() as u32;
        let lengths = || outline.windows(2).map(|pair| pair[0].0.distance(pair[1].0));
        let whole: f32 = lengths().sum();
        for (ring, &(point, normal)) in outline.iter().enumerate() {
            let down = lengths().take(ring).sum::<f32>() / whole;
            for side in 0..=sides {
                let (sin, cos) = ((side % sides) as f32 * TAU / sides as f32 - PI).portable_sin_cos();
                let turned = |flat: Vec2| Vec3::new(flat.x * sin, flat.y, flat.x * cos);
                let around = Vec2::new(side as f32 / sides as f32, down);
                self.vertex(turned(point), turned(normal), uv(turned(point), around));
            }
        }
        for (ring, pair) in (0..).zip(outline.windows(2)) {
            for side in 0..sides {
                let above = first + ring * (sides + 1) + side;
                let below = above + sides + 1;
                self.indices.extend([above, below, below + 1].into_iter().filter(|_| pair[1].0.x > 0.0));
                self.indices.extend([above, below + 1, above + 1].into_iter().filter(|_| pair[0].0.x > 0.0));
            }
        }
    }

    fn cylinder(&mut self, sides: u32) {
        let (top, bottom) = (Vec2::new(0.5, 0.5), Vec2::new(0.5, -0.5));
        self.lathe(sides, &[(top, Vec2::X), (bottom, Vec2::X)], |_, around| around);
        let lid = |point: Vec3, _| Vec2::new(point.x, point.z * point.y.signum()) + 0.5;
        self.lathe(sides, &[(top.with_x(0.0), Vec2::Y), (top, Vec2::Y)], lid);
        self.lathe(sides, &[(bottom, Vec2::NEG_Y), (bottom.with_x(0.0), Vec2::NEG_Y)], lid);
    }

    fn capsule(&mut self, sides: u32, length: f32) {
        // From a pole to the equator, about as far apart as the sides.
        let rings = sides.div_ceil(4);
        let quarter = |ring: u32| Vec2::from_angle(ring as f32 * PI / 2.0 / rings as f32);
        let normals = (0..=rings).map(|ring| Vec2::new(quarter(ring).y, quarter(ring).x.max(0.0)));
        let upper = normals.map(|normal| (normal * 0.5 + Vec2::Y * length * 0.5, normal));
        let flip = Vec2::new(1.0, -1.0);
        let lower = upper.clone().rev().skip(usize::from(length == 0.0));
        let outline: Vec<_> =
            upper.chain(lower.map(|(point, normal)| (point * flip, normal * flip))).collect();
        self.lathe(sides, &outline, |_, around| around);
    }
}

impl Primitive {
    pub fn build(self) -> Geometry {
        let mut mesh = Builder::default();
        match self {
            Self::Plane => mesh.face(Vec3::ZERO, Vec3::Y, Vec3::NEG_Z),
            Self::Panel => mesh.face(Vec3::ZERO, Vec3::Z, Vec3::Y),
            Self::Cube => {
                for normal in [Vec3::Z, Vec3::X, Vec3::NEG_Z, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y] {
                    let up = if normal.y == 0.0 { Vec3::Y } else { Vec3::NEG_Z * normal.y };
                    mesh.face(normal * 0.5, normal, up);
                }
            }
            Self::Cylinder { sides } => mesh.cylinder(sides),
            Self::Capsule { sides, length } => mesh.capsule(sides, f32::from_bits(length)),
        }
        Geometry::new(MeshId::fresh(), mesh.vertices, mesh.indices)
    }
}

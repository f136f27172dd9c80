//! Flat-shaded models, put together from boxes and turned shapes.

use std::f32::consts::TAU;

use viewfinder::prelude::*;

#[derive(Default)]
pub struct Kit {
    data: MeshData,
    /// The joint that each vertex follows.
    joints: Vec<&'static str>,
    /// These two apply to the shapes that are added next.
    pub joint: &'static str,
    pub place: Transform3d,
}

impl Kit {
    /// A flat, convex face whose corners run anticlockwise.
    pub fn face(&mut self, corners: &[Vec3], color: Color) {
        let to_model = self.place.to_affine();
        for pair in corners[1..].windows(2) {
            let triangle = [corners[0], pair[0], pair[1]].map(|corner| to_model.transform_point3(corner));
            if let Some(normal) = (triangle[1] - triangle[0]).cross(triangle[2] - triangle[0]).try_normalize()
            {
                self.data.positions.extend(triangle);
                self.data.normals.extend([normal; 3]);
                self.data.colors.extend([color; 3]);
                self.joints.extend([self.joint; 3]);
            }
        }
    }

    /// Joins each ring of corners to the next above it, and closes both ends.
    fn loft(&mut self, rings: &[Vec<Vec3>], color: Color) {
        for pair in rings.windows(2) {
            for here in 0..pair[0].len() {
                let next = (here + 1) % pair[0].len();
                self.face(&[pair[0][here], pair[0][next], pair[1][next], pair[1][here]], color);
            }
        }
        self.face(&rings[0].iter().rev().copied().collect::<Vec<_>>(), color);
        self.face(&rings[rings.len() - 1], color);
    }

    /// A box that stands on `base`, and whose top is `taper` times as wide and deep as its bottom.
    pub fn tapered(&mut self, base: [f32; 3], size: [f32; 3], taper: [f32; 2], color: Color) {
        let ring = |[across, along]: [f32; 2], y: f32| {
            let corners = [(-0.5, 0.5), (0.5, 0.5), (0.5, -0.5), (-0.5, -0.5)];
            corners
                .map(|(x, z)| Vec3::from(base) + vec3(x * across, y, z * along) * Vec3::from(size))
                .to_vec()
        };
        self.loft(&[ring([1.0, 1.0], 0.0), ring(taper, 1.0)], color);
    }

    pub fn block(&mut self, base: [f32; 3], size: [f32; 3], color: Color) {
        self.tapered(base, size, [1.0, 1.0], color);
    }

    /// A shape that is turned about the upright through `base`. Its outline is pairs of a height and a radius.
    pub fn turned(&mut self, base: [f32; 3], sides: u8, outline: &[(f32, f32)], color: Color) {
        let ring = |&(y, radius): &(f32, f32)| {
            let around =
                (0..sides).map(|side| Vec2::from_angle((f32::from(side) + 0.5) / f32::from(sides) * TAU));
            around.map(|it| Vec3::from(base) + vec3(it.y * radius, y, it.x * radius)).collect()
        };
        self.loft(&outline.iter().map(ring).collect::<Vec<_>>(), color);
    }

    pub fn lump(&mut self, base: [f32; 3], radius: f32, height: f32, color: Color) {
        let outline =
            [(0.0, 0.6), (0.35, 1.0), (0.75, 0.8), (1.0, 0.3)].map(|(y, r)| (y * height, r * radius));
        self.turned(base, 6, &outline, color);
    }

    /// The shapes that follow are placed at this point, and turned by these angles about y, x and z.
    pub fn at(&mut self, [x, y, z]: [f32; 3], [yaw, pitch, roll]: [f32; 3]) -> &mut Self {
        let turn = Quat::from_rotation_y(yaw) * Quat::from_rotation_x(pitch) * Quat::from_rotation_z(roll);
        self.place = Transform3d::at(x, y, z).rotated(turn);
        self
    }

    pub fn upright(&mut self) -> &mut Self {
        self.at([0.0; 3], [0.0; 3])
    }

    pub fn skin(&self) -> Result<Skin> {
        Skin::new(self.joints.iter().map(|&joint| [(joint, 1.0)]))
    }

    pub fn mesh(build: impl FnOnce(&mut Self)) -> Result<Mesh> {
        let mut kit = Self::default();
        build(&mut kit);
        kit.finish()
    }

    pub fn finish(self) -> Result<Mesh> {
        Mesh::new(self.data)
    }
}

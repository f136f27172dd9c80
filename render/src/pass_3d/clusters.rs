//! Which lamps can reach which part of a view, so that a pixel pays only for those near it.
//!
//! The view is cut into columns, rows and slices of depth, and each of those has a bit for every lamp that reaches into
//! it. The lamps of a cluster are those in its column, its row and its slice. After Drobot, "Improved Culling for Tiled
//! and Clustered Rendering", 2017.

use glam::{Mat4, Vec2, Vec4, Vec4Swizzles};

/// Along each axis. `lighting.wgsl` has the same.
pub(super) const DIVISIONS: usize = 32;

pub(super) struct Clusters {
    /// For each 32 lamps, the masks of the columns, the rows and the slices.
    pub masks: Vec<[[u32; DIVISIONS]; 3]>,
    /// The depth at which the slices begin, and one over how far they reach from there.
    pub depths: Vec2,
}

impl Clusters {
    /// `spheres` are the lamps' bounds in the eye's space, and `projection` has y down.
    pub fn new(spheres: &[Vec4], projection: Mat4) -> Self {
        let near = spheres.iter().map(|sphere| -sphere.z - sphere.w).fold(f32::INFINITY, f32::min).max(0.0);
        let far = spheres.iter().map(|sphere| -sphere.z + sphere.w).fold(0.0, f32::max);
        let depths = Vec2::new(near, (far - near).max(1e-3).recip());
        // The root makes the near slices the thin ones.
        let slice = |depth: f32| {
            ((((depth - near) * depths.y).clamp(0.0, 1.0).sqrt() * DIVISIONS as f32) as usize)
                .min(DIVISIONS - 1)
        };
        let planes: [[Vec4; DIVISIONS + 1]; 2] = [0, 1].map(|axis| {
            std::array::from_fn(|edge| {
                let plane =
                    projection.row(axis) - projection.row(3) * (2.0 * edge as f32 / DIVISIONS as f32 - 1.0);
                plane / plane.xyz().length()
            })
        });

        let mut masks = vec![[[0; DIVISIONS]; 3]; spheres.len().div_ceil(32)];
        for (index, sphere) in spheres.iter().enumerate() {
            let (masks, bit) = (&mut masks[index / 32], 1 << (index % 32));
            for (planes, masks) in planes.iter().zip(masks.iter_mut()) {
                let distances = planes.map(|plane| plane.dot(sphere.with_w(1.0)));
                for (mask, sides) in masks.iter_mut().zip(distances.windows(2)) {
                    *mask |= if sides[0] >= -sphere.w && sides[1] <= sphere.w { bit } else { 0 };
                }
            }
            masks[2][slice(-sphere.z - sphere.w)..=slice(-sphere.z + sphere.w)]
                .iter_mut()
                .for_each(|mask| *mask |= bit);
        }
        Self { masks, depths }
    }
}

#[cfg(test)]
mod tests {
    use glam::camera::rh::proj::directx::perspective;

    use super::*;

    #[test]
    fn a_small_lamp_is_in_few_clusters_and_one_round_the_eye_is_in_every_column() {
        let spheres = [Vec4::new(1.0, 1.0, -30.0, 0.5), Vec4::new(0.0, 0.0, 0.5, 3.0)];
        let [masks] = Clusters::new(&spheres, perspective(1.0, 1.0, 0.1, 100.0)).masks[..] else { panic!() };
        let counts = |bit: u32| masks.map(|axis| axis.iter().filter(|&mask| mask & bit != 0).count());
        assert_eq!((counts(1), counts(2)), ([2, 2, 1], [32, 32, 10]));
    }
}

//! The surfaces a body is pressed against, and the velocity they leave it.

use viewfinder_core::Portable;

use crate::collision::tolerance::{LEAN, MAX_PLANES, PARALLEL_SQUARED, ROUNDING};
use crate::simd::Vec3A;

/// Names a convex part of a body: the body's slot, and which triangle if it is a mesh.
pub type PartId = (u32, u32);

#[derive(Clone, Copy, Default)]
pub struct Planes {
    normals: [Vec3A; MAX_PLANES],
    parts: [PartId; MAX_PLANES],
    count: usize,
}

impl Planes {
    #[inline]
    pub fn normals(&self) -> &[Vec3A] {
        &self.normals[..self.count]
    }

    #[inline]
    pub fn has(&self, part: PartId) -> bool {
        self.parts[..self.count].contains(&part)
    }

    /// A part has one plane, its latest. When there is no room the oldest goes.
    pub fn add(&mut self, part: PartId, normal: Vec3A) {
        let mut crowded = self.count == MAX_PLANES && !self.has(part);
        self.retain(|known| !std::mem::take(&mut crowded) && known != part);
        (self.normals[self.count], self.parts[self.count]) = (normal, part);
        self.count += 1;
    }

    /// Returns whether any plane went.
    pub fn retain(&mut self, mut keep: impl FnMut(PartId) -> bool) -> bool {
        let before = std::mem::take(&mut self.count);
        for at in 0..before {
            if keep(self.parts[at]) {
                (self.normals[self.count], self.parts[self.count]) = (self.normals[at], self.parts[at]);
                self.count += 1;
            }
        }
        self.count < before
    }

    /// The nearest velocity that goes into no plane: as it is, along one plane, along a crease, or zero.
    #[inline]
    pub fn clip(&self, velocity: Vec3A) -> Vec3A {
        if self.count == 0 { velocity } else { self.project(velocity) }
    }

    fn project(&self, velocity: Vec3A) -> Vec3A {
        let normals = self.normals();
        let noise = 2.0 * ROUNDING * velocity.abs().element_sum();
        let is_free = |candidate: Vec3A| normals.iter().all(|normal| normal.dot(candidate) >= -noise);
        if normals.iter().all(|normal| normal.dot(velocity) >= 0.0) {
            return velocity;
        }
        for &normal in normals.iter().filter(|normal| normal.dot(velocity) < 0.0) {
            // The second pass removes the first one's rounding, which matters after a fast head-on hit.
            let along = velocity.reject_from_normalized(normal).reject_from_normalized(normal);
            if is_free(along) {
                return along;
            }
        }
        let mut best = Vec3A::ZERO;
        for (at, first) in normals.iter().enumerate() {
            for crease in normals[..at].iter().map(|&second| first.cross(second)) {
                if crease.length_squared() > PARALLEL_SQUARED {
                    let along = velocity.project_onto(crease).reject_from_normalized(*first);
                    if along.length_squared() > best.length_squared() && is_free(along) {
                        best = along;
                    }
                }
            }
        }
        best
    }
}

/// The horizontal direction of a normal, unless it is all but vertical.
#[inline]
pub fn levelled(normal: Vec3A) -> Option<Vec3A> {
    let level = normal.with_y(0.0);
    (level.length_squared() > LEAN * LEAN).then(|| level.normalize())
}

/// The plane that a surface is to a body, which may be one that keeps its height.
#[inline]
pub fn effective_normal(normal: Vec3A, level: bool) -> Vec3A {
    if level { normal.with_y(0.0).normalize_or(normal) } else { normal }
}

/// A horizontal direction. Successive ones are a golden angle apart, and so cover the circle evenly.
pub fn spread_direction(index: u32) -> Vec3A {
    let share = index.wrapping_mul(0x61c8_8647) as f32 / u32::MAX as f32;
    let (sin, cos) = (share * std::f32::consts::TAU).portable_sin_cos();
    Vec3A::new(cos, 0.0, sin)
}

//! The static bodies around a moving one, remembered for some ticks. Searching the grid for them at every tick
//! would be most of a walker's cost.

use std::ops::ControlFlow::{Break, Continue};

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::grid::{Grid, Group};
use crate::collision::aabb::Aabb;
use crate::collision::tolerance::{STATIC_CACHE_TICKS, TOUCH};
use crate::simd::Vec3A;

const CAPACITY: usize = 9;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[repr(C, align(32))]
pub struct StaticCache {
    region: Aabb,
    /// While its centre is less than `clearance` from here, it touches none of them but `floor`.
    middle: Vec3,
    clearance: f32,
    floor: u32,
    /// The grid's count of changes to static bodies when this was made.
    revision: u32,
    /// More than `CAPACITY` if they did not fit.
    count: u32,
    slots: [u32; CAPACITY],
}

impl StaticCache {
    pub const NONE: Self = Self {
        region: Aabb::EMPTY,
        middle: Vec3::ZERO,
        clearance: 0.0,
        floor: 0,
        revision: 0,
        count: 0,
        slots: [0; CAPACITY],
    };

    /// The surroundings of a body with these bounds that moves by `motion` in a tick.
    pub fn search(grid: &Grid, mask: u32, bounds: &Aabb, motion: Vec3A) -> Self {
        let margin = 4.0 * TOUCH + motion.abs().max_element();
        let mut cache = Self { revision: grid.revision(), ..Self::NONE };
        for ticks in STATIC_CACHE_TICKS {
            (cache.region, cache.count) = (bounds.swept(motion * ticks).grown(margin), 0);
            let search = grid.try_near(Group::Statics, mask, &cache.region, |slot| {
                cache.count += 1;
                cache.slots.get_mut(cache.count as usize - 1).map_or(Break(()), |place| {
                    *place = slot;
                    Continue(())
                })
            });
            if search.is_continue() {
                break;
            }
        }
        cache
    }

    /// Those that were there when it was made; none if they were too many.
    #[inline]
    pub fn members(&self) -> &[u32] {
        self.slots.get(..self.count as usize).unwrap_or_default()
    }

    /// Whether it is up to date, and was made for all of `region`.
    #[inline]
    pub fn covers(&self, grid: &Grid, region: &Aabb) -> bool {
        (self.revision == grid.revision()) & self.region.contains(region)
    }

    /// Notes that the body can go `clearance` from `middle` and touch nothing here but `floor`.
    pub fn set_clearance(&mut self, middle: Vec3A, clearance: f32, floor: u32) {
        (self.middle, self.clearance, self.floor) = (middle.into(), clearance.max(0.0), floor);
    }

    /// Allows for a change of the body's shape, by which no point of it moves further than `distance`.
    pub fn reduce_clearance(&mut self, distance: f32) {
        self.clearance = (self.clearance - distance).max(0.0);
    }

    /// Whether the body is known to touch nothing here but `floor` on the way between two points.
    #[inline]
    pub fn is_clear(&self, from: Vec3A, to: Vec3A, floor: u32) -> bool {
        let middle = Vec3A::from(self.middle);
        let furthest = (from - middle).abs().max((to - middle).abs());
        (furthest.length_squared() < self.clearance * self.clearance) & (self.floor == floor)
    }

    /// Static bodies that include all within `region`, if they are known.
    #[inline]
    pub fn within(&self, grid: &Grid, region: &Aabb) -> Option<&[u32]> {
        self.slots.get(..self.count as usize).filter(|_| self.covers(grid, region))
    }
}

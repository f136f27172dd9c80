//! The static bodies around a moving one, remembered for some ticks. Searching the grid for them at every tick
//! would be most of a walker's cost.

use glam::Vec3A;

use super::grid::{Grid, Group};
use crate::collision::aabb::Aabb;
use crate::collision::tolerance::{HAUNT_TICKS, TOUCH};

const CAPACITY: usize = 6;

#[derive(Clone, Copy, Debug)]
pub struct Haunt {
    region: Aabb,
    slots: [u32; CAPACITY],
    /// More than `CAPACITY` if they did not fit.
    count: u32,
    /// The grid's count of changes to static bodies when this was made.
    edition: u32,
}

impl Haunt {
    pub const NONE: Self = Self { region: Aabb::EMPTY, slots: [0; CAPACITY], count: 0, edition: 0 };

    /// Makes sure of the surroundings of a body with these bounds that is about to move by `motion`.
    #[inline]
    pub fn refresh(&mut self, grid: &Grid, mask: u32, bounds: &Aabb, motion: Vec3A) {
        if self.edition != grid.edition() || !self.region.contains(&bounds.swept(motion).grown(3.0 * TOUCH)) {
            self.search(grid, mask, bounds, motion);
        }
    }

    fn search(&mut self, grid: &Grid, mask: u32, bounds: &Aabb, motion: Vec3A) {
        let margin = 4.0 * TOUCH + motion.abs().max_element();
        *self = Self {
            region: bounds.swept(motion * HAUNT_TICKS).grown(margin),
            edition: grid.edition(),
            ..Self::NONE
        };
        let _ = grid.try_near(Group::Statics, mask, &self.region, |slot| {
            self.count += 1;
            match self.slots.get_mut(self.count as usize - 1) {
                Some(room) => *room = slot,
                None => return std::ops::ControlFlow::Break(()),
            }
            std::ops::ControlFlow::Continue(())
        });
    }

    /// Static bodies that include all within `region`, if they are known.
    #[inline]
    pub fn within(&self, grid: &Grid, region: &Aabb) -> Option<&[u32]> {
        self.slots
            .get(..self.count as usize)
            .filter(|_| self.edition == grid.edition() && self.region.contains(region))
    }
}

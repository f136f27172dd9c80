//! The static solids as triangles, and where they have changed: what a map of the level is made from.

use glam::Vec3;

use super::body::Body;
use super::broad_phase::grid::Group;
use super::tick::CollisionWorld;
use crate::collision::aabb::Aabb;
use crate::collision::bounds::Bounds3d;

/// The level: the static bodies that are not triggers. Each call sees those that are on a layer of its `mask`.
impl CollisionWorld {
    /// Calls `visit` with [the triangles](crate::collision::Placed::triangles_in) that may reach into a box, body by
    /// body in the order of their ids.
    pub fn static_triangles(&self, bounds: Bounds3d, mask: u32, mut visit: impl FnMut(&Body, [Vec3; 3])) {
        let mut slots = Vec::new();
        self.store.grid.near(Group::Statics, mask, &bounds.into(), |slot| slots.push(slot));
        slots.sort_unstable();
        for body in slots.into_iter().map(|slot| &self.store[slot]).filter(|body| body.is_fixed()) {
            body.placed().triangles_in(bounds, |corners| visit(body, corners));
        }
    }

    /// A box that holds them all, if there are any.
    pub fn static_bounds(&self, mask: u32) -> Option<Bounds3d> {
        let slots = self.store.grid.classes(Group::Statics).flatten();
        let is_seen = |body: &Body| body.is_fixed() && body.settings.layers.member & mask != 0;
        let all =
            slots.filter(|&&slot| is_seen(&self.store[slot])).map(|&slot| *self.store.grid.bounds(slot));
        all.reduce(|all: Aabb, next| all.union(&next)).map(Bounds3d::from)
    }

    /// A number that grows whenever one of them is added, removed, moved or changed.
    pub fn static_revision(&self) -> u64 {
        self.store.static_revision
    }

    /// Boxes that hold all that has changed since [that number](Self::static_revision) was `revision`. For an edit of a
    /// height field they hold only the edited part.
    ///
    /// The world remembers 4,096 boxes. For an older revision this gives `None`, and anything may have changed.
    pub fn static_changes_since(&self, revision: u64) -> Option<impl Iterator<Item = Bounds3d>> {
        let (changes, count) =
            (&self.store.static_changes, self.store.static_revision.checked_sub(revision)?);
        let first = (changes.len() as u64).checked_sub(count)?;
        Some(changes.range(first as usize..).map(|&bounds| bounds.into()))
    }
}

//! A collision world as bytes, from which it goes on to the last bit as it would have.
//!
//! They mirror this release's data, with no names, and leave out the shapes and the user data.

use super::body::BodyId;
use super::tick::CollisionWorld;
use crate::collision::shape::Shape3d;

pub(super) fn no_shape() -> Shape3d {
    Shape3d::sphere(0.0).expect("a point is a shape")
}

impl CollisionWorld {
    /// Well over the length of [`to_bytes`](Self::to_bytes), unless each body touches dozens.
    pub(crate) fn most_bytes(&self) -> usize {
        4096 + 2048 * self.store.bodies.len()
    }

    /// Call it between ticks.
    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        let Self {
            store,
            contacts,
            planner,
            toi,
            deferred,
            overcrowding,
            heaps,
            needs_preparing,
            unswept,
            slots,
            ..
        } = self;
        rmp_serde::to_vec(&(
            store,
            contacts,
            planner,
            toi,
            deferred,
            overcrowding,
            heaps,
            needs_preparing,
            unswept,
            slots,
        ))
        .expect("a collision world is plain data")
    }

    /// `None` if the bytes do not fit this release's data. `describe` gives each body its shape and its user data;
    /// one for which it has none is removed, and leaves `unknown` as the user data in its last contacts.
    pub(crate) fn from_bytes(
        bytes: &[u8],
        unknown: u64,
        describe: impl Fn(BodyId) -> Option<(Shape3d, u64)>,
    ) -> Option<Self> {
        let mut world = Self::new();
        (
            world.store,
            world.contacts,
            world.planner,
            world.toi,
            world.deferred,
            world.overcrowding,
            world.heaps,
            world.needs_preparing,
            world.unswept,
            world.slots,
        ) = rmp_serde::from_slice(bytes).ok()?;
        let (mut gone, mut reshaped) = (Vec::new(), Vec::new());
        for body in world.store.bodies.iter_mut().filter(|body| body.alive) {
            match describe(body.id) {
                Some(description) => (body.cold.shape, body.settings.user_data) = description,
                None => gone.push(body.id),
            }
            // A shape that is fitted to a model is another one if the file has changed since.
            let (hull, is_surface) = (body.shape().hull(body.pose()), !body.shape().is_solid());
            if (hull.core, hull.key, is_surface) != (body.hull.core, body.hull.key, body.is_surface) {
                (body.hull, body.is_surface) = (hull, is_surface);
                body.set_grown(None);
                reshaped.push(body.id.slot);
            }
        }
        reshaped.into_iter().for_each(|slot| world.note_edit(slot));
        world.contacts.set_user_data(|id| describe(id).map_or(unknown, |(_, user_data)| user_data));
        gone.into_iter().try_for_each(|id| world.remove(id)).ok()?;
        Some(world)
    }
}

//! A node's transform, in two halves. Most changes are to the position alone, which therefore has an array of its own:
//! it is small, and so mostly in the cache.

use glam::Vec2;

use crate::math::transform::Transform;

/// What a move reads and writes.
#[derive(Clone, Copy, Default)]
#[repr(C, align(16))]
pub(crate) struct Position {
    pub value: Vec2,
    /// The node's generation, once it is known that a move needs no look at the node: it is alive, no root and not
    /// interpolated. Otherwise 0, which is no id's.
    pub checked_generation: u32,
    /// The cached world transforms of its subtree are out of date.
    pub is_moved: bool,
    /// While it is moved: nothing but the position has changed.
    pub is_only_shifted: bool,
    /// Whether its pivot is anywhere but at the top left.
    pub has_pivot: bool,
}

/// The rest of a [`Transform`].
#[derive(Clone, Copy)]
pub(crate) struct LinearPart {
    rotation: f32,
    scale: Vec2,
    skew: f32,
    pub pivot: Vec2,
}

impl LinearPart {
    #[inline]
    pub fn of(Transform { rotation, scale, skew, pivot, .. }: Transform) -> Self {
        Self { rotation, scale, skew, pivot }
    }

    #[inline]
    pub fn at(self, position: Vec2) -> Transform {
        let Self { rotation, scale, skew, pivot } = self;
        Transform { position, rotation, scale, skew, pivot }
    }
}

#[cfg(test)]
mod tests {
    use glam::{Vec2, vec2};

    use crate::world::nodes::interpolation::is_interpolating;
    use crate::{Error, Interpolated, World};

    #[test]
    fn a_node_that_moved_before_is_still_refused_bad_places_and_moves_after_its_death() {
        let mut world = World::default();
        let parent = world.spawn(()).id();
        let node = world.spawn(()).child_of(parent).id();
        world.set_position(node, Vec2::ONE).unwrap();
        world.translate(node, Vec2::ONE).unwrap();
        assert!(world.set_position(node, Vec2::NAN).is_err());
        assert_eq!(world.world_position(node).unwrap(), vec2(2.0, 2.0));

        world.despawn(parent);
        assert!(matches!(world.set_position(node, Vec2::ZERO), Err(Error::StaleNode(_))));
        world.settle();
        let heirs = [(); 2].map(|()| world.spawn(()).at(5.0, 5.0).id());
        assert!(matches!(world.position(node), Err(Error::StaleNode(_))));
        assert!(matches!(world.set_position(node, Vec2::ZERO), Err(Error::StaleNode(_))));
        assert_eq!(heirs.map(|heir| world.position(heir).unwrap()), [vec2(5.0, 5.0); 2]);
    }

    #[test]
    fn a_node_that_moved_before_glides_once_it_is_interpolated() {
        let mut world = World::default();
        let node = world.spawn(()).update(|cx| cx.translate(cx.node(), Vec2::X)).id();
        world.run_ticks(3);
        assert!(!is_interpolating(&world));
        world.insert(node, Interpolated).unwrap();
        world.tick();
        assert!(is_interpolating(&world));
    }
}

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
    use glam::{Affine2, Vec2, vec2};

    use crate::world::nodes::interpolation::is_interpolating;
    use crate::{Error, Interpolated, Random, Transform, World};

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
    fn a_change_of_the_position_alone_gives_the_world_transform_that_a_whole_change_does() {
        let (mut world, mut random) = (World::default(), Random::new(3));
        let mut nodes = vec![world.spawn(()).id()];
        for _ in 0..12 {
            let parent = nodes[random.range(0..nodes.len())];
            nodes.push(world.spawn(()).child_of(parent).size(30.0, 20.0).id());
        }
        for _ in 0..400 {
            for _ in 0..random.range(1..5) {
                let (node, vector) = (nodes[random.range(0..nodes.len())], random.direction() * 9.0);
                let own = world.transform(node).unwrap();
                match random.range(0..8) {
                    0 => world.set_rotation(node, vector.x),
                    1 => world.set_size(node, vector.abs()),
                    2 => world.set_transform(node, Transform { pivot: vector.max(Vec2::ZERO), ..own }),
                    _ => world.set_position(node, vector),
                }
                .unwrap();
            }
            world.settle();
            for &node in &nodes {
                let above =
                    world.parent(node).map_or(Affine2::IDENTITY, |it| world.world_transform(it).unwrap());
                let own = world.transform(node).unwrap().to_affine(world.size(node).unwrap());
                assert_eq!(world.world_transform(node).unwrap(), above * own);
            }
        }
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

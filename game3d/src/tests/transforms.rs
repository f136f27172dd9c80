use std::f32::consts::FRAC_PI_2;

use super::support::*;
use crate::space::transform_tree::TransformTree;

#[test]
fn a_child_is_placed_through_a_parent_that_is_not_3d_before_and_after_settling() {
    let mut world = World::default();
    let turn = Quat::from_rotation_y(FRAC_PI_2);
    let top = world.spawn(Transform3d::at(1.0, 0.0, 0.0).rotated(turn).scaled(2.0, 2.0, 2.0)).id();
    let middle = world.spawn(()).child_of(top).id();
    let leaf = world.spawn(()).child_of(middle).at_xyz(0.0, 0.0, -1.0).id();
    let unsettled = world.world_transform_3d(leaf).unwrap();
    world.settle();
    assert_eq!(world.world_transform_3d(leaf).unwrap(), unsettled);
    assert_near(unsettled.translation.into(), vec3(-1.0, 0.0, 0.0), 1e-6);
    assert!(world.is_3d(leaf) && !world.is_3d(middle));
    assert_eq!(crate::internal::position_of(&world, middle), None);
}

#[test]
fn random_edits_of_a_tree_agree_with_multiplying_up_the_ancestors() {
    let (mut world, mut random) = (World::default(), Random::new(3));
    let mut nodes = vec![world.spawn(()).id()];
    for _ in 0..2000 {
        let [a, b] = [(); 2].map(|()| *random.choose(&nodes).unwrap());
        let mut point = || Vec3::from([(); 3].map(|()| random.range(-1.0..1.0)));
        let local = Transform3d::from(point()).rotated(Quat::from_scaled_axis(point()));
        let before = world.world_position_3d(a).unwrap();
        match random.range(0..8) {
            0 | 1 => nodes.push(world.spawn(random.chance(0.7).then_some(local)).child_of(a).id()),
            2 => world.set_transform_3d(a, local).unwrap(),
            3 => _ = world.set_parent(a, b, Keep::Local),
            4 if world.is_3d(a) => {
                _ = world.set_parent(a, b, Keep::World);
                assert_near(world.world_position_3d(a).unwrap(), before, 1e-3);
            }
            5 if a != nodes[0] && world.children(a).count() == 0 => _ = world.despawn(a),
            _ => world.settle(),
        }
        nodes.retain(|&node| world.is_alive(node));
        let node = *random.choose(&nodes).unwrap();
        let own = |node| world.transform_3d(node).unwrap().to_affine();
        let wanted = world.ancestors(node).fold(own(node), |below, above| own(above) * below);
        assert!(world.world_transform_3d(node).unwrap().abs_diff_eq(wanted, 1e-3));
    }
}

#[test]
fn a_bullet_keeps_its_place_when_its_enemy_dies() {
    let mut world = World::default();
    let enemy = world
        .spawn(Transform3d::at(3.0, 1.0, 0.0).rotated(Quat::from_rotation_z(1.0)).scaled(2.0, 2.0, -2.0))
        .id();
    let holder = world.spawn(OutlivesParent).child_of(enemy).id();
    let bullet = world.spawn(()).child_of(holder).at_xyz(1.0, 0.0, 1.0).id();
    let before = world.world_transform_3d(bullet).unwrap();
    world.despawn(enemy);
    world.settle();
    assert!(world.world_transform_3d(bullet).unwrap().abs_diff_eq(before, 1e-5));
}

#[test]
fn a_removal_hook_can_ask_where_its_node_was_and_then_the_place_is_freed() {
    struct Wreck;
    impl Behaviour for Wreck {
        fn removed(&mut self, cx: &mut Context) -> Result {
            let position = cx.world_position_3d(cx.node())?;
            cx.spawn(()).name("wreck").at_3d(position).finish()
        }
    }
    let mut world = World::default();
    let ship = world.spawn(()).at_xyz(1.0, 0.0, 0.0).id();
    world.spawn(()).child_of(ship).at_xyz(0.0, 2.0, 0.0).behaviour(Wreck);
    world.tick();
    world.translate_3d(ship, Vec3::X).unwrap();
    world.despawn(ship);
    world.settle();
    assert_eq!(world.position_3d(world.find("wreck").unwrap()).unwrap(), vec3(2.0, 2.0, 0.0));
    assert_eq!(world.resource::<TransformTree>().unwrap().len(), 1);
}

#[test]
fn bad_transforms_are_refused_and_change_nothing() {
    let mut world = World::default();
    let flat = world.spawn(()).scaled_xyz(1.0, 0.0, 1.0).id();
    let (node, plain) = (world.spawn(()).child_of(flat).at_xyz(1.0, 2.0, 3.0).id(), world.spawn(()).id());
    let hash = world.state_hash();
    assert!(matches!(world.set_position_3d(plain, Vec3::NAN), Err(Error::NonFinite { .. })));
    assert!(matches!(
        world.set_rotation_3d(node, Quat::from_xyzw(0.0, 0.0, 0.0, 0.0)),
        Err(Error::Invalid { .. })
    ));
    assert!(matches!(world.set_world_position_3d(node, Vec3::ONE), Err(Error::Invalid { .. })));
    assert!(matches!(world.look_at(node, Vec3::NAN), Err(Error::NonFinite { .. })));
    let root = world.node();
    assert!(world.set_position_3d(root, Vec3::ONE).is_err());
    assert_eq!(world.state_hash(), hash);
    world.translate_3d(node, Vec3::X).unwrap();
    assert_ne!(world.state_hash(), hash);
}

#[test]
fn looking_straight_down_or_at_oneself_gives_a_sound_rotation() {
    let above = Transform3d::at(0.0, 5.0, 0.0);
    assert_near(above.looking_at(Vec3::ZERO).forward(), Vec3::NEG_Y, 1e-6);
    assert_near(above.looking_at(Vec3::ZERO).rotation * Vec3::Y, Vec3::NEG_Z, 1e-6);
    assert_eq!(above.looking_at(above.position), above);
}

#[test]
fn mirrored_and_flattened_maps_become_transforms() {
    let turn = Quat::from_scaled_axis(vec3(0.3, -1.0, 2.0));
    for scale in [vec3(1.0, -2.0, 3.0), vec3(0.0, 2.0, 1.0), vec3(2.0, 0.0, 1.0), Vec3::ZERO] {
        let map = Transform3d::new(Vec3::ONE, turn, scale).to_affine();
        assert!(Transform3d::from_affine(map).to_affine().abs_diff_eq(map, 1e-5), "{scale}");
    }
}

#[test]
fn an_interpolated_parent_glides_with_its_child_unless_it_is_teleported() {
    let mut studio = Studio::new();
    let mover = studio.world.spawn((Interpolated, Transform3d::IDENTITY)).update(|cx| match cx.ticks() {
        1 => cx.translate_3d(cx.node(), Vec3::X),
        2 => cx.teleport_3d(cx.node(), Vec3::X * 3.0),
        _ => Ok(()),
    });
    let mover = mover.id();
    studio.world.spawn(Mesh::cube(1.0)).child_of(mover).at_xyz(0.0, 1.0, 0.0);
    studio.world.tick();
    assert_eq!(drawn(&studio.passes_at(0.25)[0]), [vec3(0.25, 1.0, 0.0)]);
    assert_eq!(drawn(&studio.passes_at(0.75)[0]), [vec3(0.75, 1.0, 0.0)]);
    assert_eq!(studio.world.position_3d(mover).unwrap(), Vec3::X);
    studio.world.tick();
    assert_eq!(drawn(&studio.passes_at(0.25)[0]), [vec3(3.0, 1.0, 0.0)]);
    assert!(!studio.compositor.needs_frame(&studio.world));
}

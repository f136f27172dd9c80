//! Input that is refused, and input that is odd but harmless.

use super::support::*;

#[track_caller]
fn assert_refused<T>(result: Result<T>, words: &str) {
    let message = result.err().expect("it is refused").to_string();
    assert!(message.contains(words), "{message}");
}

#[test]
fn a_bake_that_is_too_large_is_refused_at_once_and_only_once_and_bounds_mend_it() {
    let mut world = world();
    block(&mut world, [-5e4, -1.0, -5e4], [5e4, 0.0, 5e4]);
    let surface = world.spawn(NavSurface::colliders()).id();
    assert_refused(world.nav_mesh(surface), "number of cells");
    block(&mut world, [0.0; 3], [1.0; 3]);
    world.run_ticks(3);
    assert_eq!((world.take_faults().len(), crate::navigation::nodes::baked_tiles(&world)), (1, 0));
    world
        .insert(surface, NavSurface::colliders().within(Bounds3d::from_center(Vec3::ZERO, Vec3::splat(8.0))))
        .unwrap();
    assert!(world.find_path(vec3(-3.0, 0.0, 0.5), vec3(3.0, 0.0, 0.5)).unwrap().is_complete);
    assert_refused(NavGrid::from_fn(u32::MAX, u32::MAX, 1.0, |_, _| true), "number of squares");
    let far = Rect::new(1e8, 0.0, 16.0, 16.0).corners();
    assert_refused(NavMesh::new(&NavSurface::polygons([far], 0.4)), "from the origin");
}

#[test]
fn numbers_out_of_range_are_refused_by_name() {
    let mut world = rooms(&[Rect::new(0.0, 0.0, 5.0, 5.0)]);
    let (node, unit) = (world.spawn(()).id(), agent(&mut world, 1.0, 1.0));
    assert_refused(world.insert(node, NavSurface::colliders().radius(0.0)), "radius");
    assert_refused(world.insert(node, NavSurface::colliders().cell_size(0.002)), "cells in");
    assert_refused(world.insert(node, NavSurface::colliders().step_height(2.0)), "step height");
    assert_refused(world.insert(node, NavSurface::colliders().slope_limit(45.0)), "radians");
    assert_refused(world.insert(node, NavArea::cost(0.0)), "cost");
    assert_refused(world.insert(node, NavArea::blocked().circle(f32::NAN)), "corner");
    assert_refused(world.insert(node, NavLink::new(Vec2::ZERO, Vec2::INFINITY)), "link's end");
    assert_refused(world.insert(node, NavAgent::new(0.4, -1.0)), "speed");
    assert_refused(world.go_to(unit, Vec2::NAN), "goal");
    assert_refused(world.find_path(Vec2::MAX, Vec2::ZERO), "start");
    assert_refused(grid(&[".."]).set_cost(2, 0, 1.0), "inside");

    world.go_to(unit, vec2(4.0, 4.0)).unwrap();
    world.get_mut::<NavAgent>(unit).unwrap().speed = f32::NAN;
    world.run_ticks(2);
    assert!(
        world.take_faults()[0].to_string().contains("speed") && world.position(unit).unwrap() == Vec2::ONE
    );
}

#[test]
fn with_no_ground_a_goal_is_unreachable_until_there_is_some() {
    let mut world = world();
    let unit = world.spawn(NavAgent::default()).at_xyz(1.0, 0.0, 1.0).id();
    assert_refused(world.find_path(Vec3::ZERO, Vec3::X), "NavSurface");
    world.spawn(NavSurface::colliders());
    assert_refused(world.find_path(Vec3::ZERO, Vec3::X), "no walkable ground");
    world.go_to(unit, vec3(4.0, 0.0, 4.0)).unwrap();
    run_to_rest(&mut world, 1, |_| {});
    assert_eq!(status(&world, unit), AgentStatus::Unreachable);
    block(&mut world, [0.0; 3], [5.0, 0.0, 5.0]);
    run_to_rest(&mut world, 3, |_| {});
    assert_eq!(status(&world, unit), AgentStatus::Arrived);
}

#[test]
fn empty_flat_and_crossed_polygons_are_harmless() {
    let bow_tie = [(0.0, 0.0), (8.0, 8.0), (8.0, 0.0), (0.0, 8.0)].map(Vec2::from).to_vec();
    let odd = [vec![], vec![Vec2::ONE], vec![Vec2::ZERO, Vec2::ONE, Vec2::ONE * 2.0], bow_tie];
    let mut world = world();
    world.spawn(NavSurface::polygons(odd, 0.4));
    world.spawn((NavArea::blocked().polygon([]), NavLink::new(Vec2::ZERO, Vec2::splat(1e6))));
    assert!(world.find_path(vec2(1.0, 3.0), vec2(1.0, 5.0)).unwrap().is_complete);
    assert!(!world.find_path(vec2(1.0, 4.0), vec2(7.0, 4.0)).unwrap().is_complete);
}

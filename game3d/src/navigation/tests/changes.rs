//! Levels that change while agents walk.

use super::support::*;
use crate::navigation::nodes::baked_tiles;

#[test]
fn a_building_changes_only_its_part_and_the_mesh_is_as_if_baked_anew() {
    let mut world = world();
    block(&mut world, [0.0, -1.0, 0.0], [64.0, 0.0, 32.0]);
    let settings = NavSurface::colliders().radius(0.5);
    let surface = world.spawn(settings.clone()).id();
    let (empty, before) = (world.nav_mesh(surface).unwrap(), baked_tiles(&world));
    let house = block(&mut world, [14.0, 0.0, 6.0], [18.0, 3.0, 10.0]);
    let built = world.nav_mesh(surface).unwrap();
    assert_eq!(baked_tiles(&world) - before, 2);
    assert!(empty.is_walkable(vec3(16.0, 0.0, 8.0)) && !built.is_walkable(vec3(16.0, 0.0, 8.0)));
    assert_eq!(
        built.0.fingerprint,
        NavMesh::from_bodies(&settings, world.collision_world().unwrap()).unwrap().0.fingerprint
    );
    world.despawn(house);
    assert_eq!(world.nav_mesh(surface).unwrap().0.fingerprint, empty.0.fingerprint);

    let pond = world.spawn(NavArea::blocked().circle(2.0)).at_xyz(8.0, 0.0, 8.0).id();
    assert!(!world.nav_mesh(surface).unwrap().is_walkable(vec3(8.0, 0.0, 10.3)));
    world.set_position_3d(pond, vec3(56.0, 0.0, 24.0)).unwrap();
    world.settle();
    let moved = world.settled_nav_mesh(surface).unwrap();
    assert!(moved.is_walkable(vec3(8.0, 0.0, 8.0)) && !moved.is_walkable(vec3(56.0, 0.0, 24.0)));
    assert_eq!(baked_tiles(&world) - before, 2 + 2 + 1 + 2);
}

#[test]
fn an_agent_goes_round_a_new_wall_and_takes_a_gate_that_opens() {
    let mut world = rooms(&[Rect::new(0.0, 0.0, 30.0, 30.0)]);
    let unit = agent(&mut world, 2.0, 2.0);
    world.go_to(unit, vec2(28.0, 2.0)).unwrap();
    world.run_ticks(10);
    let wall = world.spawn(NavArea::blocked()).at(14.0, 0.0).size(1.0, 25.0).id();
    world.run_ticks(20);
    assert!(world.agent(unit).unwrap().remaining_distance() > 45.0 && world.position(unit).unwrap().y > 5.0);
    world.despawn(wall);
    assert!(run_to_rest(&mut world, 10, |_| {}) < 7.0);
    assert_eq!(status(&world, unit), AgentStatus::Arrived);
}

#[test]
fn an_agent_that_was_shut_out_walks_on_when_a_square_is_cleared() {
    let mut world = world();
    let surface = world.spawn(NavSurface::grid(grid(&["...#...", "...#..."]), 0.4)).id();
    let unit = agent(&mut world, 0.5, 0.5);
    let endings = std::rc::Rc::new(std::cell::RefCell::new(Vec::new()));
    let heard = endings.clone();
    let listen = move |_: &mut Context, event: &WalkFinished| {
        heard.borrow_mut().push(event.status);
        Ok(())
    };
    world.listen(unit, listen).unwrap();
    world.go_to(unit, vec2(6.5, 0.5)).unwrap();
    world.tick();
    assert!(world.agent(unit).unwrap().is_path_partial());
    for (square, cost, x) in [((0, 1), None, 2.6), ((0, 1), Some(2.0), 2.6), ((3, 1), Some(1.0), 6.5)] {
        world
            .get_mut::<NavSurface>(surface)
            .unwrap()
            .grid_mut()
            .unwrap()
            .set_cost(square.0, square.1, cost)
            .unwrap();
        run_to_rest(&mut world, 5, |_| {});
        assert!(world.position(unit).unwrap().distance(vec2(x, 0.5)) < 0.02);
    }
    assert_eq!(*endings.borrow(), [AgentStatus::Unreachable, AgentStatus::Arrived]);
}

#[test]
fn one_who_is_built_over_comes_to_stand_beside_the_building_and_not_on_its_roof() {
    let mut world = world();
    block(&mut world, [0.0, -1.0, 0.0], [12.0, 0.0, 12.0]);
    world.spawn(NavSurface::colliders());
    let unit = world.spawn(NavAgent::default()).at_xyz(5.5, 0.0, 6.0).id();
    run_to_rest(&mut world, 1, |_| {});
    block(&mut world, [2.0, 0.0, 2.0], [10.0, 2.0, 10.0]);
    world.settle();
    assert!(!world.is_idle());
    run_to_rest(&mut world, 1, |_| {});
    assert!(world.position_3d(unit).unwrap().distance(vec3(1.6, 0.0, 6.0)) < 0.02);
}

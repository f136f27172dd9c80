//! Meshes that are baked from colliders.

use super::support::*;
use crate::collision::TriangleMesh;

/// A floor from −6 to 6, and what `build` adds.
fn level(build: impl FnOnce(&mut World)) -> World {
    let mut world = world();
    block(&mut world, [-6.0, -1.0, -6.0], [6.0, 0.0, 6.0]);
    build(&mut world);
    world.spawn(NavSurface::colliders());
    world
}

fn reaches(world: &mut World, goal: Vec3) -> bool {
    world.find_path(vec3(-5.0, 0.0, 0.0), goal).unwrap().is_complete
}

#[test]
fn steps_ceilings_doors_and_slopes_pass_up_to_their_limits() {
    for (height, passes) in [(0.25, true), (0.27, false)] {
        let mut world = level(|world| _ = block(world, [0.0, 0.0, -6.0], [6.0, height, 6.0]));
        assert_eq!(reaches(&mut world, vec3(5.0, height, 0.0)), passes, "a step of {height}");
    }
    for (height, passes) in [(1.8, true), (1.78, false)] {
        let mut world = level(|world| _ = block(world, [0.0, height, -6.0], [1.0, 3.0, 6.0]));
        assert_eq!(reaches(&mut world, vec3(5.0, 0.0, 0.0)), passes, "a ceiling at {height}");
    }
    for (width, passes) in [(1.0, true), (0.78, false)] {
        let mut world = level(|world| {
            block(world, [0.0, 0.0, -6.0], [0.0, 3.0, 0.0]);
            block(world, [0.0, 0.0, width], [0.0, 3.0, 6.0]);
        });
        assert_eq!(reaches(&mut world, vec3(5.0, 0.0, 0.0)), passes, "a door of {width}");
    }
    for (rise, passes) in [(2.95, true), (3.2, false)] {
        let mut world = level(|world| {
            ramp(world, vec3(-1.0, 0.0, 0.0), vec3(2.0, rise, 0.0), 3.0);
            block(world, [2.0, 0.0, -3.0], [6.0, rise, 3.0]);
        });
        assert_eq!(reaches(&mut world, vec3(5.0, rise, 0.0)), passes, "a ramp that rises {rise}");
    }
}

#[test]
fn a_bridge_is_walked_over_and_under_and_agents_on_it_pass_those_beneath() {
    let mut world = level(|world| {
        block(world, [-1.0, 2.3, -5.0], [1.0, 2.5, 5.0]);
        ramp(world, vec3(-5.0, 0.0, -4.0), vec3(-1.0, 2.5, -4.0), 2.0);
    });
    let under = world.find_path(vec3(-4.0, 0.0, 2.0), vec3(4.0, 0.0, 2.0)).unwrap();
    assert_eq!(under.points, [vec3(-4.0, 0.0, 2.0), vec3(4.0, 0.0, 2.0)]);
    let [upper, lower] = [(); 2].map(|()| world.spawn(NavAgent::new(0.4, 4.0)).at_xyz(0.0, 0.0, 2.0).id());
    world.go_to(upper, vec3(0.0, 2.5, 2.0)).unwrap();
    world.tick();
    world.hold_agent(lower).unwrap();
    world.teleport_3d(lower, vec3(0.0, 0.0, 2.0)).unwrap();
    run_to_rest(&mut world, 10, |world| {
        let at = world.position_3d(upper).unwrap();
        let is_on_ramp = (-4.6..-1.3).contains(&at.x) && at.z < -3.3;
        assert!(!is_on_ramp || (at.y - (at.x + 5.0) * 2.5 / 4.0).abs() < 0.01, "{at}");
    });
    assert!(world.position_3d(upper).unwrap().distance(vec3(0.0, 2.5, 2.0)) < 0.01);
}

#[test]
fn a_spiral_ramp_leads_up_through_three_floors() {
    let point = |step: u32, radius: f32| {
        (Vec2::from_angle(step as f32 * 0.2) * radius).to_3d().with_y(step as f32 * 0.08)
    };
    let vertices = (0..=100).flat_map(|step| [point(step, 1.0), point(step, 4.0)]).collect();
    let triangles = (0..200).map(|at| [at, at + 1, at + 2]).collect();
    let mut world =
        level(|world| _ = world.spawn(Collider3d::mesh(TriangleMesh::new(vertices, triangles).unwrap())));
    let path = world.find_path(vec3(5.0, 0.0, -5.0), point(95, 2.5)).unwrap();
    assert!(path.is_complete && path.end().distance(point(95, 2.5)) < 0.05, "{path:?}");
    assert!((25.0..50.0).contains(&path.length()), "{}", path.length());
}

#[test]
fn degenerate_doubled_and_inside_out_triangles_give_the_same_mesh() {
    let bake = |triangles: Vec<[u32; 3]>| {
        let vertices = [(0.0, 0.0, 0.0), (9.0, 1.0, 0.0), (9.0, 1.0, 7.0), (0.0, 0.0, 7.0), (4.5, 0.5, 3.5)];
        let mut world = world();
        world.spawn(Collider3d::mesh(TriangleMesh::new(vertices.map(Vec3::from).into(), triangles).unwrap()));
        let surface = world.spawn(NavSurface::colliders()).id();
        let corners = world.nav_mesh(surface).unwrap().polygons().flat_map(|it| it.0).collect::<Vec<_>>();
        corners.into_iter().map(|corner| (corner * 1000.0).round()).collect::<Vec<_>>()
    };
    let clean = bake(vec![[0, 2, 1], [0, 3, 2]]);
    assert_eq!(clean.len(), 4);
    assert_eq!(
        clean,
        bake(vec![[0, 1, 2], [0, 3, 2], [0, 2, 3], [1, 1, 2], [3, 3, 3], [0, 4, 2], [0, 3, 2]])
    );
}

#[test]
fn nobody_stands_inside_a_solid_and_triggers_bodies_and_other_layers_are_no_obstacles() {
    let mut world = world();
    block(&mut world, [-6.0, 0.0, -6.0], [6.0, 0.0, 6.0]);
    block(&mut world, [2.0, -1.0, 2.0], [5.0, 9.0, 5.0]);
    for settings in
        [BodySettings::fixed().trigger(), BodySettings::kinematic(), BodySettings::fixed().layers(2, 2)]
    {
        world.spawn((Collider3d::cuboid(2.0, 2.0, 2.0), settings));
    }
    world.spawn((Collider3d::cuboid(0.8, 2.0, 0.8), NavAgent::default()));
    let surface = world.spawn(NavSurface::colliders().layers(1)).id();
    let mesh = world.nav_mesh(surface).unwrap();
    assert!(mesh.is_walkable(Vec3::ZERO) && mesh.is_walkable(vec3(3.5, 9.0, 3.5)));
    assert!(!mesh.is_walkable(vec3(3.5, 0.0, 3.5)));
}

#[test]
fn a_river_blocks_the_ground_and_not_its_bridge() {
    let mut world = level(|world| {
        world.spawn(NavArea::blocked().rect(2.0, 20.0).height(1.0)).at_xyz(0.0, 0.0, 0.0);
    });
    assert!(!reaches(&mut world, vec3(5.0, 0.0, 0.0)));
    for side in [-1.0, 1.0] {
        ramp(&mut world, vec3(side * 4.0, 0.0, 4.0), vec3(0.0, 1.0, 4.0), 2.0);
    }
    assert!(reaches(&mut world, vec3(5.0, 0.0, 0.0)));
}

#[test]
fn a_link_is_jumped_in_an_arc_and_a_drop_is_not_climbed() {
    let mut world = level(|world| _ = block(world, [0.0, 0.0, -6.0], [6.0, 2.0, 6.0]));
    let (high, low) = (vec3(4.0, 2.0, 0.0), vec3(-4.0, 0.0, 0.0));
    let link = world
        .spawn(NavLink::new(Vec3::Y * 2.0, Vec3::NEG_X * 2.0).one_way().arc(1.0))
        .at_xyz(0.0, 0.0, 3.0)
        .id();
    let path = world.find_path(high, low).unwrap();
    assert!(path.is_complete && path.links == [1] && path.points.len() == 4, "{path:?}");
    assert!(!world.find_path(low, high).unwrap().is_complete);

    let hero =
        (Collider3d::capsule(0.3, 1.8), BodySettings::character(Character::new()), NavAgent::new(0.4, 4.0));
    let units =
        [world.spawn(NavAgent::new(0.4, 4.0)).at_3d(high).id(), world.spawn(hero).at_xyz(4.0, 2.9, 3.0).id()];
    for (unit, elevation) in units.into_iter().zip([0.0, 0.9]) {
        let (goal, mut highest) = (low + Vec3::Z * elevation * 3.0, 0.0_f32);
        world.go_to(unit, goal).unwrap();
        run_to_rest(&mut world, 10, |world| {
            highest = highest.max(world.position_3d(unit).unwrap().y - elevation)
        });
        assert!((2.2..2.3).contains(&highest), "{highest}");
        assert!(world.position_3d(unit).unwrap().distance(goal.with_y(elevation)) < 0.02);
    }
    world.despawn(link);
    assert!(!world.find_path(high, low).unwrap().is_complete);
}

#[test]
fn each_agent_walks_on_the_surface_for_its_size() {
    let mut world = level(|world| {
        block(world, [0.0, 0.0, -6.0], [0.5, 3.0, -0.7]);
        block(world, [0.0, 0.0, 0.7], [0.5, 3.0, 6.0]);
        world.spawn(NavSurface::colliders().radius(1.0));
    });
    let [small, large] = [0.3, 0.9]
        .map(|radius| world.spawn(NavAgent::new(radius, 4.0)).at_xyz(-2.0 - radius * 3.0, 0.0, 0.0).id());
    [small, large].into_iter().for_each(|unit| world.go_to(unit, vec3(4.0, 0.0, 0.0)).unwrap());
    run_to_rest(&mut world, 10, |_| {});
    assert_eq!(
        [status(&world, small), status(&world, large)],
        [AgentStatus::Arrived, AgentStatus::Unreachable]
    );
}

#[test]
fn on_terrain_agents_keep_to_the_ground_go_round_cliffs_and_follow_an_edit() {
    // A cliff of 3 m at x = 0, which is a gentle slope where z is over 4.
    let height =
        |at: Vec2| 4.0 + 3.0 * (at.x / if at.y > 4.0 { 8.0 } else { 0.5 } + 0.5).clamp(0.0, 1.0) + 0.1 * at.y;
    let field = crate::HeightField::from_fn(25, 25, 1.0, height).unwrap();
    let mut world = world();
    let terrain = world.spawn((crate::Terrain::new(field.clone()), Collider3d::fitted())).id();
    world.spawn(NavSurface::colliders());
    // Neither height is that of the ground.
    let (unit, goal) = (world.spawn(NavAgent::new(0.4, 4.0)).at_xyz(-8.0, 0.0, -6.0).id(), vec2(8.0, -6.0));
    world.go_to(unit, goal).unwrap();
    world.tick();
    assert!(world.position_3d(unit).unwrap().xz().distance(vec2(-8.0, -6.0)) < 0.2);
    let seconds = run_to_rest(&mut world, 15, |world| {
        let at = world.position_3d(unit).unwrap();
        assert!((at.y - field.height_at(at.xz()).unwrap()).abs() < 0.06, "{at}");
    });
    assert!(seconds > 7.0 && status(&world, unit) == AgentStatus::Arrived, "{seconds}");
    world.get_mut::<crate::Terrain>(terrain).unwrap().field.raise(goal, 4.0, 0.5).unwrap();
    run_to_rest(&mut world, 1, |_| {});
    assert!((world.position_3d(unit).unwrap().y - height(goal) - 0.5).abs() < 0.03);
}

use std::f32::consts::{FRAC_PI_2, PI};

use super::support::*;

#[test]
fn an_orbit_turns_at_its_speed_stops_at_its_limits_and_then_idles() {
    let mut world = World::default();
    let orbit =
        Orbit::around_point(Vec3::Y).angles(0.0, FRAC_PI_2).tilt_limits(0.2, 2.0).arm_limits(2.0, 8.0);
    let eye = world.spawn((Eye::default(), orbit)).id();
    world.settle();
    assert_near(world.position_3d(eye).unwrap(), vec3(0.0, 1.0, 5.0), 1e-5);
    dispatch(&mut world, &InputEvent::KeyDown(Key::ArrowLeft, None));
    world.run_ticks(60);
    assert_near(world.position_3d(eye).unwrap(), vec3(5.0 * 1.2_f32.sin(), 1.0, 5.0 * 1.2_f32.cos()), 1e-3);
    assert!(world.project(eye, Vec3::Y).unwrap().unwrap().abs_diff_eq(CENTER, 0.01));
    let events = [
        InputEvent::KeyUp(Key::ArrowLeft),
        InputEvent::MouseMoved(CENTER),
        InputEvent::Wheel(vec2(0.0, 1e4)),
    ];
    let drag = [InputEvent::MouseDown(MouseButton::Right), InputEvent::MouseMoved(CENTER + vec2(0.0, 350.0))];
    events.iter().chain(&drag).for_each(|event| dispatch(&mut world, event));
    world.run_ticks(5);
    let orbit = world.get::<Orbit>(eye).unwrap();
    assert_eq!((orbit.arm, orbit.tilt), (2.0, 0.2));
    assert!(world.is_idle());
}

#[test]
fn an_orbit_s_arm_shortens_at_a_wall_but_not_at_a_moving_body_or_the_floor_that_it_looks_at() {
    let mut world = World::default();
    world.spawn(Collider3d::cuboid(50.0, 0.0, 50.0));
    world.spawn((Collider3d::sphere(1.0), BodySettings::moving())).at_xyz(0.0, 1.0, 1.5);
    let target = world.spawn(()).id();
    let eye = world.spawn(Orbit::around(target)).id();
    let arm = |world: &mut World| {
        world.tick();
        world.position_3d(eye).unwrap().distance(world.position_3d(target).unwrap())
    };
    assert!((arm(&mut world) - 5.0).abs() < 1e-4);
    world.run_ticks(60);
    world.set_position_3d(target, Vec3::Y).unwrap();
    let wall = world.spawn(Collider3d::cuboid(10.0, 20.0, 1.0)).at_xyz(0.0, 0.0, 3.5).id();
    arm(&mut world);
    assert!((world.position_3d(eye).unwrap().z - 2.9).abs() < 1e-3);
    world.despawn(wall);
    assert!((arm(&mut world) - 5.0).abs() < 1e-4);
}

#[test]
fn a_framing_orbit_shows_all_of_a_model() {
    let Studio { mut world, eye, .. } = Studio::new();
    let model = world.spawn(()).at_xyz(100.0, 0.0, 0.0).scaled_xyz(3.0, 3.0, 3.0).id();
    world.spawn(Mesh::cuboid(1.0, 8.0, 1.0)).child_of(model).at_xyz(0.0, 4.0, 0.0);
    let bounds = world.bounds_3d(model).unwrap();
    assert_eq!(bounds, Bounds3d::from_corners(vec3(98.5, 0.0, -1.5), vec3(101.5, 24.0, 1.5)));
    world.insert(eye, Orbit::framing(bounds, PI / 4.0)).unwrap();
    world.settle();
    let [low, high] = [bounds.min, bounds.max].map(|corner| world.project(eye, corner).unwrap().unwrap().y);
    assert!(high > 0.0 && low < 720.0 && low - high > 450.0, "{high} to {low}");
    assert_eq!(world.bounds_3d(eye), None);
}

#[test]
fn a_name_plate_stays_over_its_target_and_hides_behind_the_eye() {
    let Studio { mut world, eye, .. } = Studio::new();
    let target = world.spawn(BodySettings::moving().gravity_scale(0.0)).id();
    let plate = world
        .spawn((Shape::rect(40.0, 10.0, Color::RED), Anchor3d::to(target).offset(Vec3::Y)))
        .centered()
        .id();
    let is_over_target = |world: &World| {
        let seen = world.project(eye, world.position_3d(target).unwrap() + Vec3::Y).unwrap().unwrap();
        world.is_shown(plate) && world.world_bounds(plate).unwrap().center().abs_diff_eq(seen, 1e-3)
    };
    world.settle();
    assert!(is_over_target(&world));
    world.resize(vec2(500.0, 900.0), 1.0).unwrap();
    world.settle();
    assert!(is_over_target(&world));
    world.set_velocity(target, vec3(1.0, 0.0, 12.0)).unwrap();
    world.run_ticks(10);
    assert!(is_over_target(&world) && viewfinder_core::internal::nodes::is_interpolating(&world));
    world.run_ticks(50);
    assert!(!world.is_shown(plate));
    world.teleport_3d(target, Vec3::X).unwrap();
    world.settle();
    assert!(is_over_target(&world));
    world.despawn(target);
    world.settle();
    assert!(!world.is_shown(plate));
    assert_no_faults(&mut world);
}

#[test]
fn a_label_shrinks_with_distance_and_only_other_solid_meshes_in_front_hide_it() -> Result {
    let Studio { mut world, .. } = Studio::new();
    let target = world.spawn(Transform3d::IDENTITY).id();
    world.spawn(Mesh::cube(1.0)).child_of(target);
    let anchor = Anchor3d::to(target).shift(0.0, -20.0).hidden_by_meshes().shrinking_beyond(10.0);
    let plate = world.spawn((Shape::rect(40.0, 10.0, Color::RED), anchor)).centered().id();
    for (z, scale) in [(5.0, 1.0), (-30.0, 0.25), (-10.0, 0.5)] {
        world.set_position_3d(target, Vec3::Z * z)?;
        world.tick();
        let bounds = world.world_bounds(plate)?;
        assert_eq!((bounds.width(), bounds.center()), (40.0 * scale, CENTER - Vec2::Y * 20.0 * scale));
    }
    let is_shown = |world: &mut World| {
        world.tick();
        world.is_shown(plate)
    };
    let wall = world.spawn((Mesh::panel(3.0, 3.0), Unpickable)).at_xyz(0.0, 0.0, -10.0).id();
    assert!(is_shown(&mut world), "the point lies in the wall");
    world.set_position_3d(wall, Vec3::ZERO)?;
    assert!(!is_shown(&mut world));
    world.insert(wall, Material::new(Color::WHITE.with_alpha(0.5)))?;
    assert!(is_shown(&mut world));
    world.insert(wall, Material::default())?;
    assert!(!is_shown(&mut world));
    world.despawn(wall);
    assert!(is_shown(&mut world) && world.is_idle());
    Ok(())
}

#[test]
fn an_anchor_leaves_the_visible_flag_to_the_app() -> Result {
    let Studio { mut world, .. } = Studio::new();
    let target = world.spawn(Transform3d::IDENTITY).visible(false).id();
    let plate = world.spawn((Shape::rect(40.0, 10.0, Color::RED), Anchor3d::to(target))).id();
    let state = |world: &mut World| {
        world.settle();
        (world.is_self_visible(plate), world.is_shown(plate))
    };
    assert_eq!(state(&mut world), (true, false));
    world.set_visible(plate, false)?;
    world.set_visible(target, true)?;
    assert_eq!(state(&mut world), (false, false));

    world.set_position_3d(target, Vec3::Z * 20.0)?;
    assert_eq!(state(&mut world), (false, false));
    world.set_visible(plate, true)?;
    assert_eq!(state(&mut world), (true, false));
    _ = world.remove::<Anchor3d>(plate)?;
    assert_eq!(state(&mut world), (true, true));
    Ok(())
}

#[test]
fn an_emitter_that_jumps_leaves_nothing_along_the_way_and_one_that_moves_does() -> Result {
    const FAR: Vec3 = vec3(800.0, 0.0, 0.0);
    type Move = fn(&mut World, NodeId, NodeId) -> Result;
    let moves: [(Move, bool); 5] = [
        (|world, _, node| world.set_position_3d(node, FAR), true),
        (|world, _, node| world.teleport_3d(node, FAR), false),
        (|world, parent, _| world.teleport_3d(parent, FAR), false),
        (
            |world, _, node| {
                let far = world.spawn(()).at_3d(FAR).try_id()?;
                world.set_parent(node, far, Keep::Local)
            },
            false,
        ),
        (
            |world, parent, node| {
                world.set_active(parent, false)?;
                world.tick();
                world.set_position_3d(node, FAR).and(world.set_active(parent, true))
            },
            false,
        ),
    ];
    for (index, (make_move, leaves_trail)) in moves.into_iter().enumerate() {
        let mut world = World::default();
        let parent = world.spawn(()).id();
        let node =
            world.spawn(Emitter3d::new(Particles::stream(1200.0).speed(0.0, 0.0))).child_of(parent).id();
        world.run_ticks(3);
        make_move(&mut world, parent, node)?;
        world.run_ticks(2);
        let emitter = world.get::<Emitter3d>(node)?;
        let count =
            |range: std::ops::Range<f32>| emitter.positions().filter(|at| range.contains(&at.x)).count();
        assert_eq!(count(10.0..790.0) > 0, leaves_trail, "move {index}");
        assert!(count(790.0..810.0) >= 20, "move {index}");
    }
    Ok(())
}

#[test]
fn tweens_move_turn_scale_colour_and_fade_a_model() {
    let mut studio = Studio::new();
    let tween = Tween::move_by_3d(Vec3::X * 2.0, 1.0)
        .with(Tween::rotate_by_3d(Vec3::Y, 3.0 * PI, 1.0))
        .with(Tween::scale_3d(Vec3::splat(3.0), 1.0))
        .with(Tween::opacity(0.0, 1.0));
    let model = studio.world.spawn(tween).id();
    let paint = (Material::new(Color::RED), Tween::color(Color::BLUE, 0.25));
    studio.world.spawn((Mesh::cube(1.0), paint)).child_of(model);
    studio.world.run_ticks(30);
    let halfway = studio.world.transform_3d(model).unwrap();
    assert_near(halfway.position + halfway.scale, vec3(3.0, 2.0, 2.0), 1e-4);
    assert_near(halfway.forward(), Vec3::X, 1e-4);
    let pass = studio.pass();
    assert!(glam::Vec4::from(pass.instances[0].color).abs_diff_eq(glam::vec4(0.0, 0.0, 1.0, 0.5), 1e-4));
    assert_eq!(
        batches(&pass)[0].material.kind.blend,
        viewfinder_core::internal::frame::SurfaceBlend::SeeThrough
    );
    studio.world.run_ticks(30);
    assert!(studio.pass().draws.is_empty());
    assert!(studio.world.insert(model, Tween::rotate_by_3d(Vec3::ZERO, 1.0, 1.0)).is_err());
}

#[test]
fn a_burst_is_one_sorted_draw_call_and_costs_nothing_once_it_is_over() {
    let mut studio = Studio::new();
    let smoke = || Emitter3d::new(Particles::burst(50).lifetime(0.5, 0.5));
    let near = studio.world.spawn(smoke()).id();
    studio.world.spawn(smoke()).at_xyz(0.0, 0.0, 50.0);
    studio.world.run_ticks(10);
    let pass = studio.pass();
    assert!(pass.draws.len() == 1 && pass.particles.len() == 50);
    assert!(pass.particles.is_sorted_by_key(|particle| particle.position[2]));
    assert_ne!(studio.passes_at(0.5)[0].particles, pass.particles);
    studio.world.set_visible(near, false).unwrap();
    assert!(studio.pass().draws.is_empty());
    studio.world.tick();
    assert!(studio.passes().is_empty());
    studio.world.set_visible(near, true).unwrap();
    assert_eq!(studio.pass().particles.len(), 50);
    studio.world.run_ticks(30);
    assert!(studio.pass().draws.is_empty() && studio.world.is_idle());
    studio.world.get_mut::<Emitter3d>(near).unwrap().burst(3);
    assert_eq!(studio.pass().particles.len(), 3);
    studio.world.despawn(near);
    assert!(studio.pass().draws.is_empty());
}

#[test]
fn a_bad_emitter_assigned_in_place_is_reported_and_removed() {
    let mut world = World::default();
    let node = world.spawn(Emitter3d::new(Particles::burst(5))).id();
    *world.get_mut::<Emitter3d>(node).unwrap() = Emitter3d::new(Particles::burst(5).gravity(Vec3::NAN));
    world.tick();
    assert!(world.take_faults().len() == 1 && !world.has::<Emitter3d>(node));
}

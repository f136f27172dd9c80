//! The camera of a strategy game.

use viewfinder_core::internal::cameras::EyeAccess;

use super::support::*;

fn field(camera: RtsCamera) -> (World, NodeId) {
    let mut world = World::default();
    register_3d_components(&mut world);
    let eye = world.spawn((Eye::default(), camera)).name("eye").id();
    world.settle();
    (world, eye)
}

fn center(world: &World, eye: NodeId) -> Vec3 {
    world.get::<RtsCamera>(eye).unwrap().center
}

fn give(world: &mut World, events: &[InputEvent], ticks: u64) {
    events.iter().for_each(|event| dispatch(world, event));
    world.run_ticks(ticks);
}

#[test]
fn the_arrows_pan_it_the_way_that_it_faces_as_far_as_its_bounds_and_then_it_idles() {
    let bounds = Rect::new(-60.0, -60.0, 120.0, 120.0);
    let (mut world, eye) = field(RtsCamera::default().within(bounds).yaw(std::f32::consts::FRAC_PI_2));
    give(&mut world, &[InputEvent::KeyDown(Key::ArrowUp, None)], 60);
    assert_near(center(&world, eye), vec3(-52.0, 0.0, 0.0), 0.01);
    assert!(world.project(eye, center(&world, eye)).unwrap().unwrap().abs_diff_eq(CENTER, 0.1));
    world.run_ticks(60);
    give(&mut world, &[InputEvent::KeyUp(Key::ArrowUp)], 5);
    assert_near(center(&world, eye), vec3(-60.0, 0.0, 0.0), 0.01);
    assert!(world.is_idle());
}

#[test]
fn the_pointer_at_an_edge_wakes_and_pans_it_unless_it_has_no_controls() {
    let at_right_edge = [InputEvent::MouseMoved(vec2(1279.0, 360.0))];
    let (mut world, eye) = field(RtsCamera::default());
    give(&mut world, &[InputEvent::MouseMoved(vec2(1200.0, 360.0))], 10);
    assert!(world.is_idle() && center(&world, eye) == Vec3::ZERO);
    give(&mut world, &at_right_edge, 30);
    assert_near(center(&world, eye), vec3(26.0, 0.0, 0.0), 0.01);

    let (mut world, eye) = field(RtsCamera::default().without_controls());
    give(&mut world, &at_right_edge, 30);
    assert!(world.is_idle() && center(&world, eye) == Vec3::ZERO);
}

#[test]
fn a_middle_drag_takes_the_ground_along_and_the_wheel_zooms_to_the_limit() {
    let (mut world, eye) = field(RtsCamera::default());
    let to = CENTER + vec2(40.0, 20.0);
    let grab = [InputEvent::MouseMoved(CENTER), InputEvent::MouseDown(MouseButton::Middle)];
    give(&mut world, &grab, 1);
    give(&mut world, &[InputEvent::MouseMoved(to)], 1);
    let seen = world.project(eye, Vec3::ZERO).unwrap().unwrap();
    assert!(seen.abs_diff_eq(to, 2.0), "{seen}");
    give(&mut world, &[InputEvent::MouseUp(MouseButton::Middle), InputEvent::Wheel(vec2(0.0, 1e4))], 120);
    assert!((world.position_3d(eye).unwrap().distance(center(&world, eye)) - 10.0).abs() < 1e-3);
    assert!(world.is_idle());
}

#[test]
fn it_keeps_to_a_terrain_and_a_minimap_moves_it_at_that_height() {
    let (mut world, eye) = field(RtsCamera::default());
    let map = world.add_canvas(200.0, 200.0).unwrap();
    world.spawn(Terrain::new(HeightField::from_fn(9, 9, 25.0, |_| 7.0).unwrap()));
    world.run_ticks(120);
    assert_near(center(&world, eye), Vec3::Y * 7.0, 1e-4);
    let access = *world.resource::<EyeAccess>().unwrap();
    (access.look_at)(&mut world, eye, map, vec2(30.0, -20.0)).unwrap();
    world.settle();
    assert_near(center(&world, eye), vec3(30.0, 7.0, -20.0), 0.01);
    let outlined = (access.outline)(&world, eye, map, &mut Vec::new()).unwrap();
    assert!(outlined.abs_diff_eq(vec2(30.0, -20.0), 0.01), "{outlined}");
}

#[test]
fn a_saved_game_carries_it_in_mid_zoom() {
    let (mut world, _) = field(RtsCamera::default());
    give(&mut world, &[InputEvent::MouseMoved(CENTER), InputEvent::Wheel(vec2(0.0, 5.0))], 3);
    let saved = SavedGame::of(&world, world.stage()).unwrap();
    let place_later = |world: &mut World| {
        world.run_ticks(5);
        world.transform_3d(world.find("eye").unwrap()).unwrap()
    };
    let straight = place_later(&mut world);
    world.load_game(&saved).unwrap();
    world.settle();
    assert_eq!(place_later(&mut world), straight);
}

#[test]
fn numbers_that_make_no_sense_are_refused() {
    let sound = RtsCamera::default();
    for camera in [sound.yaw(f32::NAN), sound.distance_limits(0.0, 9.0), sound.distance_limits(9.0, 1.0)] {
        assert!(camera.validate().unwrap_err().to_string().contains("RTS camera"));
    }
    let (mut world, eye) = field(sound);
    world.get_mut::<RtsCamera>(eye).unwrap().distance = f32::INFINITY;
    world.run_ticks(2);
    assert!(world.take_faults().len() == 1 && world.position_3d(eye).unwrap().is_finite());
}

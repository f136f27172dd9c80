use std::cell::RefCell;
use std::rc::Rc;

use super::support::*;

#[test]
fn the_nearest_mesh_is_hit_with_its_point_normal_and_texture_coordinates() {
    let Studio { mut world, eye, .. } = Studio::new();
    let far = world.spawn(Mesh::sphere(1.0)).at_xyz(0.0, 0.0, -5.0).id();
    let near = world.spawn(Mesh::cube(2.0)).id();
    world.spawn((Mesh::cube(2.0), Unpickable)).at_xyz(0.0, 0.0, 3.0);
    world.spawn(Mesh::panel(2.0, 2.0)).at_xyz(0.0, 0.0, 5.0).rotated_3d(Quat::from_rotation_y(3.0));
    world.settle();
    let point = world.project(eye, vec3(0.5, 0.5, 1.0)).unwrap().unwrap();
    let hit = world.pick(point).unwrap();
    assert!(hit.node == near && hit.local.abs_diff_eq(vec2(0.75, 0.25), 1e-4));
    assert_near(hit.surface.unwrap().point, vec3(0.5, 0.5, 1.0), 1e-4);
    assert_near(hit.surface.unwrap().normal, Vec3::Z, 1e-6);
    assert_eq!(world.pick_all(CENTER).iter().map(|hit| hit.node).collect::<Vec<_>>(), [near, far]);
    assert_eq!(world.project(eye, Vec3::Z * 11.0).unwrap(), None);
}

#[test]
fn an_area_finds_the_meshes_that_reach_into_it_after_the_2d_nodes_and_nearest_first() -> Result {
    let Studio { mut world, .. } = Studio::new();
    let (screen, hidden_channel) = (world.screen(), Mask::channel(3));
    let wall = world.spawn(Mesh::panel(100.0, 100.0)).at_xyz(0.0, 0.0, -5.0).id();
    let ball = world.spawn(Mesh::sphere(1.0)).id();
    let masked = world.spawn(Mesh::cube(0.2)).at_xyz(0.0, 0.0, 3.0).mask(hidden_channel).id();
    world.spawn((Mesh::cube(1.0), Unpickable));
    world.spawn(Mesh::cube(1.0)).visible(false);
    world.spawn(Mesh::cube(1.0)).at_xyz(0.0, 0.0, 15.0);
    world.spawn(Mesh::panel(1.0, 1.0)).rotated_3d(Quat::from_rotation_y(3.0));
    world.settle();
    let middle = Rect::from_center(CENTER, Vec2::splat(300.0));
    assert_eq!(world.pick_area(screen, middle), [masked, ball, wall]);
    assert_eq!(world.pick_area(screen, Rect::from_center(CENTER, Vec2::ZERO)), [masked, ball, wall]);
    // Within the ball's bounding box, but off the ball.
    assert_eq!(world.pick_area(screen, Area::Circle(CENTER + 80.0, 10.0)), [wall]);

    let card = world.spawn(Collider::rect()).at(600.0, 300.0).size(50.0, 50.0).id();
    let other = world.add_canvas(1280.0, 720.0)?;
    let camera = Camera::new(screen).with_mask(Mask::ALL.without(hidden_channel));
    let camera = world.spawn(camera).on(other).size(640.0, 360.0).id();
    world.settle();
    let halved = Rect::from_center(CENTER / 2.0, Vec2::splat(150.0));
    assert_eq!(world.pick_area_through(camera, halved), [card, ball, wall]);
    Ok(())
}

#[test]
fn an_area_holds_every_mesh_that_is_picked_within_it_and_none_that_is_picked_only_far_from_it() {
    let (mut random, mut compared) = (Random::new(5), 0);
    for eye in [Eye::perspective(1.0), Eye::orthographic(9.0)] {
        let Studio { mut world, eye: node, .. } = Studio::new();
        world.insert(node, (eye, Transform3d::at(4.0, 5.0, 6.0).looking_at(Vec3::ZERO))).unwrap();
        for index in 0..40 {
            let [place, turn] = [(); 2].map(|()| Vec3::from([(); 3].map(|()| random.range(-4.0..4.0))));
            let mesh = if index % 2 == 0 { Mesh::cube(1.0) } else { Mesh::sphere(0.6) };
            world.spawn(mesh).at_3d(place).rotated_3d(Quat::from_scaled_axis(turn));
        }
        world.settle();
        for _ in 0..20 {
            let center = random.point_in(Rect::from_center(CENTER, Vec2::splat(500.0)));
            let found = world.pick_area(world.screen(), Area::Circle(center, 30.0));
            let picked = |radius: f32| -> Vec<_> {
                let ring =
                    (0..32_u8).map(|at| Vec2::from_angle(f32::from(at) * std::f32::consts::TAU / 32.0));
                ring.flat_map(|way| world.pick_all(center + way * radius)).map(|hit| hit.node).collect()
            };
            let (inside, around) = (picked(29.0), picked(36.0));
            assert!(inside.iter().all(|node| found.contains(node)), "at {center}");
            assert!(found.iter().all(|node| inside.contains(node) || around.contains(node)), "at {center}");
            compared += found.len();
        }
    }
    assert!(compared > 30, "only {compared} were found");
}

#[test]
fn rays_agree_with_the_projection_that_is_drawn() {
    for eye in [Eye::perspective(1.2), Eye::orthographic(7.0)] {
        let mut studio = Studio::new();
        studio.world.insert(studio.eye, (eye, Transform3d::at(3.0, 4.0, 5.0).looking_at(Vec3::Y))).unwrap();
        let (pass, point) = (studio.pass(), vec2(100.0, 500.0));
        let ray = studio.world.ray_through(studio.eye, point).unwrap();
        let along = ray.origin() + ray.direction() * 6.0;
        let clip = (pass.projection * pass.view).project_point3(along);
        assert!(
            (CENTER + CENTER * vec2(clip.x, -clip.y)).abs_diff_eq(point, 0.01)
                && (0.0..1.0).contains(&clip.z)
        );
        assert!(studio.world.project(studio.eye, along).unwrap().unwrap().abs_diff_eq(point, 0.01));
    }
}

#[test]
fn mirrored_and_flattened_meshes_are_hit_and_holes_are_not() {
    let Studio { mut world, .. } = Studio::new();
    let node = world.spawn(Mesh::cube(2.0)).id();
    for (scale, depth) in [
        (vec3(-1.0, 1.0, 1.0), Some(9.0)),
        (Vec3::ONE.with_z(0.0), Some(10.0)),
        (Vec3::ZERO, None),
        (Vec3::splat(1e30), None),
    ] {
        world.set_scale_3d(node, scale).unwrap();
        world.settle();
        assert_eq!(world.pick(CENTER).map(|hit| hit.surface.unwrap().distance), depth, "{scale}");
    }
    let half = Image::from_fn(2, 1, |x, _| Color::WHITE.with_alpha(x as f32)).unwrap();
    world.insert(node, (Transform3d::IDENTITY, Material::textured(&half).cutout(0.5))).unwrap();
    world.settle();
    assert!(world.pick(CENTER - Vec2::X * 20.0).is_none() && world.pick(CENTER + Vec2::X * 20.0).is_some());
}

#[test]
fn a_click_on_a_part_reaches_its_model_and_hover_follows_a_mesh_that_moves() {
    let Studio { mut world, .. } = Studio::new();
    let model = world
        .spawn(())
        .at_xyz(3.0, 0.0, 0.0)
        .listen(|cx, click: &Click| cx.set_position_3d(cx.node(), click.surface.unwrap().normal * -30.0));
    let model = model.id();
    let part = world.spawn(Mesh::cube(1.0)).child_of(model).id();
    world.settle();
    let point = world.locate(model).unwrap();
    dispatch(&mut world, &InputEvent::MouseMoved(point));
    assert_eq!(world.hovered(), Some(part));
    dispatch(&mut world, &InputEvent::MouseDown(MouseButton::Left));
    dispatch(&mut world, &InputEvent::MouseUp(MouseButton::Left));
    assert_eq!((world.position_3d(model).unwrap(), world.hovered()), (Vec3::Z * -30.0, None));
}

fn wall(mesh: Mesh) -> (World, NodeId, CanvasId, NodeId) {
    let Studio { mut world, eye, .. } = Studio::new();
    let panel = world.add_canvas(400.0, 200.0).unwrap();
    let wall = world.spawn((mesh, WornCanvas::new(panel))).rotated_3d(Quat::from_rotation_y(0.4)).id();
    (world, eye, panel, wall)
}

#[test]
fn a_drag_on_a_wall_keeps_tracking_beyond_it_and_behind_other_meshes() {
    for (mesh, depth) in [(Mesh::panel(4.0, 2.0), 0.0), (Mesh::cuboid(4.0, 2.0, 2.0), 1.0)] {
        let (mut world, eye, panel, wall) = wall(mesh);
        let points = Rc::new(RefCell::new(Vec::new()));
        let log = Rc::clone(&points);
        world.spawn(Collider::rect()).on(panel).size(400.0, 200.0).listen(move |_, drag: &Drag| {
            log.borrow_mut().push(drag.point);
            Ok(())
        });
        world.spawn(Mesh::cube(1.0)).at_xyz(1.2, 0.0, 4.0);
        let to_world = world.world_transform_3d(wall).unwrap();
        let on_screen = |world: &World, x: f32| {
            InputEvent::MouseMoved(
                world.project(eye, to_world.transform_point3(vec3(x, 0.0, depth))).unwrap().unwrap(),
            )
        };
        let events = [on_screen(&world, -1.0), InputEvent::MouseDown(MouseButton::Left)];
        for event in events.into_iter().chain([1.5, 5.0, -2.5].map(|x| on_screen(&world, x))) {
            dispatch(&mut world, &event);
        }
        assert_eq!(points.borrow().len(), 3);
        for (point, x) in points.borrow().iter().zip([350.0, 700.0, -50.0]) {
            assert!(point.abs_diff_eq(vec2(x, 100.0), 0.05), "{point}");
        }
        assert_no_faults(&mut world);
    }
}

#[test]
fn a_path_through_a_curved_mesh_maps_both_ways() {
    let (mut world, _, panel, _) = wall(Mesh::cylinder(2.0, 2.0));
    let card = world.spawn(Collider::rect()).on(panel).size(400.0, 200.0).id();
    world.settle();
    let path = world.pick(CENTER).unwrap().path;
    for point in [CENTER + vec2(-120.0, 30.0), CENTER + vec2(90.0, -50.0)] {
        let hit = world.pick(point).unwrap();
        assert!(hit.node == card && path.to_canvas(&world, point).unwrap().abs_diff_eq(hit.point, 1e-3));
        assert!(path.to_root(&world, hit.point).unwrap().abs_diff_eq(point, 0.05));
    }
}

#[test]
fn a_nearer_mesh_blocks_a_wall_and_a_hidden_wall_cancels_its_drag() {
    let (mut world, _, panel, wall) = wall(Mesh::panel(4.0, 2.0));
    let card = world.spawn((Collider::rect(), Draggable::new())).on(panel).size(400.0, 200.0).id();
    let pillar = world.spawn(Mesh::cube(0.5)).at_xyz(0.0, 0.0, 3.0).id();
    world.settle();
    assert_eq!(world.pick(CENTER).unwrap().node, pillar);
    let point = world.locate(card).unwrap();
    for event in [
        InputEvent::MouseMoved(point),
        InputEvent::MouseDown(MouseButton::Left),
        InputEvent::MouseMoved(point + 20.0),
    ] {
        dispatch(&mut world, &event);
    }
    assert!(world.position(card).unwrap().min_element() > 10.0);
    world.set_visible(wall, false).unwrap();
    world.settle();
    let left = world.position(card).unwrap();
    world.set_visible(wall, true).unwrap();
    dispatch(&mut world, &InputEvent::MouseMoved(point + 60.0));
    assert_eq!(world.position(card).unwrap(), left);

    world.insert(wall, WornCanvas::new(panel).display_only()).unwrap();
    world.settle();
    assert_eq!(world.pick(point).unwrap().node, wall);
}

#[test]
fn the_index_finds_the_nearest_mesh_while_meshes_come_move_and_go() {
    use rand::{RngExt, SeedableRng};
    let (Studio { mut world, eye, .. }, random) = (Studio::new(), &mut rand_pcg::Pcg64Mcg::seed_from_u64(0));
    let place = |random: &mut rand_pcg::Pcg64Mcg| {
        vec3(random.random_range(-9.0..9.0), random.random_range(-5.0..5.0), random.random_range(-30.0..0.0))
    };
    let (mut cubes, mut hits) = (Vec::new(), 0);
    for round in 0..24 {
        (0..[150, 3, 0][round % 3]).for_each(|_| cubes.push(world.spawn(Mesh::cube(1.0)).id()));
        for at in (0..cubes.len()).rev() {
            match random.random_range(0..if round % 8 == 7 { 2 } else { 20 }) {
                0 => assert!(world.despawn(cubes.swap_remove(at))),
                _ if world.position_3d(cubes[at]).unwrap() != Vec3::ZERO && at % 5 != 0 => {}
                _ => world.set_position_3d(cubes[at], place(random)).unwrap(),
            }
        }
        world.settle();
        let shape = Shape3d::cuboid(1.0, 1.0, 1.0).unwrap();
        let placed: Vec<_> =
            cubes.iter().map(|&it| (it, shape.at(world.position_3d(it).unwrap()).unwrap())).collect();
        for _ in 0..30 {
            hits += usize::from(assert_picks_nearest(&world, eye, place(random), &placed, round));
        }
    }
    assert!(hits > 300, "{hits}");
}

#[test]
fn a_hit_names_its_model_and_a_box_selects_models_through_two_cameras() -> Result {
    let mut world = World::default();
    let (view, desk) = (world.add_canvas(400.0, 400.0)?, world.add_canvas(800.0, 800.0)?);
    world.spawn(Eye::orthographic(40.0)).on(view).at_xyz(0.0, 0.0, 10.0);
    world.spawn(Camera::new(view)).on(desk).at(400.0, 0.0).size(200.0, 400.0);
    world.spawn(Camera::new(desk)).at(100.0, 100.0).size(400.0, 400.0);
    let model = Model::placeholder().unwrap();
    let [left, right] = [-5.0, 5.0].map(|x| world.spawn(model.clone()).at_xyz(x, 0.0, 0.0).id());
    world.spawn(Mesh::cube(1.0)).at_xyz(0.0, 2.0, 0.0).child_of(left);
    let plain = world.spawn(Mesh::cube(1.0)).at_xyz(0.0, 0.0, 3.0).id();
    world.settle();
    let path = world.paths_to(view).remove(0);
    let on_screen = |x: f32| path.to_root(&world, vec2(200.0 + 10.0 * x, 200.0)).unwrap();
    let (at_left, at_middle, at_right) = (on_screen(-5.0), on_screen(0.0), on_screen(5.0));
    let hit = world.pick(at_left).unwrap();
    assert!(
        hit.node != left && hit.model() == Some(left) && world.pick(at_middle).unwrap().model().is_none()
    );
    let around = |a: Vec2, b: Vec2| Rect::around([a - vec2(0.0, 50.0), b + vec2(0.0, 50.0)]);
    assert_eq!(world.select_3d(&path, around(at_left, at_middle)), [plain, left]);
    assert_eq!(world.select_3d(&path, around(at_right, vec2(9000.0, 0.0).max(at_right))), [right]);
    world.insert(right, Unpickable)?;
    assert_eq!(world.select_3d(&path, around(at_right, at_right)), []);
    Ok(())
}

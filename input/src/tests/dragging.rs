use super::*;

/// A 500² canvas in a window at (500, 0) and in a 100² minimap at the origin, with a node at (100, 100) on it.
fn window_and_minimap(draggable: Draggable) -> (World, NodeId, NodeId) {
    let mut world = World::default();
    let canvas = world.add_canvas(500.0, 500.0).unwrap();
    let node = block(&mut world, 100.0, 100.0, 100.0, 100.0).on(canvas).with(draggable).id();
    let window = world.spawn(Camera::new(canvas)).at(500.0, 0.0).id();
    world.spawn(Camera::new(canvas)).size(100.0, 100.0);
    (world, node, window)
}

#[test]
fn the_grabbed_point_stays_under_the_pointer_under_a_moved_turned_and_scaled_parent() {
    let mut world = World::default();
    let parent = world.spawn(()).at(300.0, 200.0).rotated(0.6).scaled(2.0, 0.5).id();
    let node =
        block(&mut world, 20.0, 30.0, 80.0, 80.0).child_of(parent).rotated(-0.2).with(Draggable::new()).id();
    let grabbed = |world: &World| world.world_transform(node).unwrap().transform_point2(vec2(15.0, 60.0));
    let start = grabbed(&world);
    world.move_to(start.x, start.y).down().move_to(700.0, 90.0);
    assert_near(grabbed(&world), vec2(700.0, 90.0));
    world.set_rotation(parent, 2.0).unwrap();
    world.move_to(100.0, 500.0).up();
    assert_near(grabbed(&world), vec2(100.0, 500.0));
}

#[test]
fn a_drag_keeps_its_camera_beyond_its_bounds() {
    let (mut world, node, _) = window_and_minimap(Draggable::new());
    world.move_to(610.0, 110.0).down().move_to(50.0, 50.0).up();
    assert_eq!(world.position(node).unwrap(), vec2(-460.0, 40.0));
}

#[test]
fn a_drag_can_carry_on_from_a_window_into_its_minimap() {
    let (mut world, node, _) = window_and_minimap(Draggable::new().crossing_cameras());
    world.move_to(610.0, 110.0).down().move_to(300.0, 110.0).move_to(50.0, 50.0).up();
    assert_eq!(world.position(node).unwrap(), vec2(240.0, 240.0));
}

#[test]
fn a_drag_can_end_on_leaving_the_cameras_but_not_for_being_covered() {
    let (mut world, node, _) = window_and_minimap(Draggable::new().ending_outside_cameras());
    block(&mut world, 800.0, 0.0, 100.0, 500.0);
    let ends = hear::<DragEnd>(&mut world, node);
    world
        .move_to(610.0, 110.0)
        .down()
        .move_to(850.0, 110.0)
        .move_to(1100.0, 110.0)
        .move_to(700.0, 110.0)
        .up();
    assert_eq!(world.position(node).unwrap(), vec2(340.0, 100.0));
    assert_eq!(ends.borrow().iter().map(|end| end.is_cancelled).collect::<Vec<_>>(), [false]);
}

#[test]
fn a_node_can_be_grabbed_through_its_cover_and_kept_within_bounds() {
    let (mut world, node, _) =
        window_and_minimap(Draggable::new().ignoring_cover().within(Rect::new(0.0, 0.0, 500.0, 500.0)));
    block(&mut world, 0.0, 0.0, 1280.0, 720.0);
    world.move_to(610.0, 110.0).down().move_to(1200.0, 50.0).up();
    assert_eq!(world.position(node).unwrap(), vec2(400.0, 40.0));
}

#[test]
fn a_handle_inside_a_window_moves_that_window_without_feedback() {
    let (mut world, node, window) = window_and_minimap(Draggable::new());
    world.insert(node, Draggable::new().moving(window)).unwrap();
    world.move_to(610.0, 110.0).down().move_to(630.0, 110.0).move_to(650.0, 140.0).up();
    assert_eq!(
        [window, node].map(|node| world.position(node).unwrap()),
        [vec2(540.0, 30.0), vec2(100.0, 100.0)]
    );
}

#[test]
fn a_drag_is_cancelled_once_when_its_camera_canvas_or_window_focus_goes() {
    let interruptions: [fn(&mut World, NodeId); 5] = [
        |world, window| _ = world.despawn(window),
        |world, window| world.set_visible(window, false).unwrap(),
        |world, window| {
            let canvas = world.get::<Camera>(window).unwrap().canvas;
            world.remove_canvas(canvas);
        },
        |world, _| _ = world.input(InputEvent::FocusLost),
        |world, _| _ = world.tap(Key::Escape),
    ];
    for interrupt in interruptions {
        let (mut world, node, window) = window_and_minimap(Draggable::new());
        let (ends, releases) = (hear::<DragEnd>(&mut world, node), hear::<Release>(&mut world, node));
        world.move_to(610.0, 110.0).down().move_to(620.0, 110.0);
        interrupt(&mut world, window);
        world.move_to(670.0, 110.0).up();
        assert_eq!(world.position(node).unwrap(), vec2(110.0, 100.0));
        assert_eq!(ends.borrow().iter().map(|end| end.is_cancelled).collect::<Vec<_>>(), [true]);
        assert_eq!(releases.borrow().len(), 1);
    }
}

#[test]
fn a_payload_is_dropped_once_through_a_magnifying_camera_on_the_target_for_its_type() {
    let mut world = World::default();
    let canvas = world.add_canvas(100.0, 100.0).unwrap();
    let target = block(&mut world, 0.0, 0.0, 100.0, 100.0).on(canvas).id();
    let wrong_type = block(&mut world, 40.0, 40.0, 20.0, 20.0).child_of(target).id();
    world.spawn(Camera::new(canvas)).at(300.0, 100.0).size(200.0, 200.0);
    let source = block(&mut world, 0.0, 0.0, 50.0, 50.0)
        .with(Draggable::new())
        .listen(|cx, _: &DragStart| cx.carry(7_u8))
        .id();
    let ends = hear::<DragEnd>(&mut world, source);
    let drop = |cx: &mut Context, event: &Dropped<u8>| {
        cx.spawn(()).name(format!("dropped {}", event.payload)).at_point(event.local);
        Ok(())
    };
    world.listen(target, drop).unwrap();
    world.listen(wrong_type, |_, _: &Dropped<String>| Err(Error::other("not a string"))).unwrap();
    world.move_to(10.0, 10.0).down().move_to(100.0, 100.0).move_to(400.0, 200.0).up();
    let drops: Vec<_> =
        world.find_all("dropped 7").iter().map(|&node| world.position(node).unwrap()).collect();
    assert_eq!(drops, [vec2(50.0, 50.0)]);
    assert_eq!(ends.borrow()[0].dropped_on, Some(target));
}

#[test]
fn a_held_node_stays_under_a_still_pointer_while_its_camera_moves() {
    let (mut world, node, window) = window_and_minimap(Draggable::new());
    world.move_to(610.0, 110.0).down().move_to(620.0, 110.0);
    world.spawn(()).update(move |cx| cx.translate(window, vec2(-5.0, 0.0)));
    world.run_ticks(4);
    let on_screen = world.position(node).unwrap() + world.position(window).unwrap();
    assert!(world.position(window).unwrap().x < 490.0);
    assert_eq!(on_screen, vec2(610.0, 100.0));
}

#[test]
fn a_child_that_heard_the_start_of_its_parents_drag_hears_the_end() {
    let (mut world, node, _) = window_and_minimap(Draggable::new());
    let child = block(&mut world, 0.0, 0.0, 50.0, 50.0).child_of(node).id();
    let (starts, ends) = (hear::<DragStart>(&mut world, child), hear::<DragEnd>(&mut world, child));
    world.move_to(610.0, 110.0).down().move_to(650.0, 110.0).up();
    assert_eq!([starts.borrow().len(), ends.borrow().len()], [1, 1]);
}

#[test]
fn a_drag_that_is_cancelled_as_it_starts_moves_nothing_also_if_the_finger_lifts_at_once() {
    let (mut world, node, _) = window_and_minimap(Draggable::new());
    let refuse = |cx: &mut Context, _: &DragStart| {
        cx.cancel_drag();
        Ok(())
    };
    world.listen(node, refuse).unwrap();
    let ends = hear::<DragEnd>(&mut world, node);
    world.touch(1, TouchPhase::Down, 610.0, 110.0).touch(1, TouchPhase::Up, 650.0, 110.0);
    assert_eq!((world.position(node).unwrap(), ends.borrow()[0].is_cancelled), (vec2(100.0, 100.0), true));
}

#[test]
fn a_node_that_ignores_cover_leaves_the_cover_its_context_menu() {
    let (mut world, ..) = window_and_minimap(Draggable::new().ignoring_cover());
    let cover = block(&mut world, 0.0, 0.0, 1280.0, 720.0).id();
    let presses = hear::<Press>(&mut world, cover);
    world.move_to(610.0, 110.0).input(InputEvent::MouseDown(MouseButton::Right));
    assert_eq!(presses.borrow().len(), 1);
}

#[test]
fn a_node_that_is_dragged_in_leaps_stays_hovered() {
    let (mut world, node, _) = window_and_minimap(Draggable::new());
    let ends = hear::<HoverEnd>(&mut world, node);
    world.move_to(610.0, 110.0).down().move_to(800.0, 110.0).move_to(600.0, 400.0).up();
    assert_eq!((ends.borrow().len(), world.hovered()), (0, Some(node)));
}

#[test]
fn losing_the_focus_with_no_releases_lets_go_of_w_and_cancels_the_drag_once() {
    let (mut world, node, _) = window_and_minimap(Draggable::new());
    world.bind("move", Binding::WASD);
    let ends = hear::<DragEnd>(&mut world, node);
    world.key_down(Key::KeyW).move_to(610.0, 110.0).down().move_to(620.0, 110.0).tick();
    assert!(world.action("move").is_held() && world.is_dragging());

    world.input(InputEvent::FocusLost).move_to(670.0, 110.0).tick();
    assert!(!world.action("move").is_held() && !world.is_dragging() && !world.is_pressed(node));
    assert_eq!(world.position(node).unwrap(), vec2(110.0, 100.0));
    assert_eq!(ends.borrow().iter().map(|end| end.is_cancelled).collect::<Vec<_>>(), [true]);
}

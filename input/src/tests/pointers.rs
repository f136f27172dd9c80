use super::*;

#[test]
fn a_small_move_is_a_click_and_a_larger_one_a_drag() {
    let mut world = World::default();
    let node = block(&mut world, 0.0, 0.0, 100.0, 100.0).id();
    let (clicks, starts, ends) = (
        hear::<Click>(&mut world, node),
        hear::<DragStart>(&mut world, node),
        hear::<DragEnd>(&mut world, node),
    );
    let counts = || [clicks.borrow().len(), starts.borrow().len(), ends.borrow().len()];
    world.move_to(50.0, 50.0).down().move_to(52.0, 50.0).up();
    assert_eq!(counts(), [1, 0, 0]);
    world.down().move_to(57.0, 50.0).move_to(62.0, 50.0).up();
    assert_eq!(counts(), [1, 1, 1]);
    world.move_to(200.0, 50.0).down().move_to(50.0, 50.0).up();
    assert_eq!(counts(), [1, 1, 1]);
}

#[test]
fn a_button_forgives_a_sloppy_click_but_not_one_that_leaves_it() {
    let mut world = World::default();
    let node = block(&mut world, 0.0, 0.0, 100.0, 100.0).id();
    let (clicks, releases) = (hear::<Click>(&mut world, node), hear::<Release>(&mut world, node));
    world.move_to(50.0, 50.0).down().move_to(80.0, 50.0).up().down().move_to(300.0, 50.0).up();
    assert_eq!(clicks.borrow().len(), 1);
    assert_eq!(releases.borrow()[1].local, vec2(300.0, 50.0));
}

#[test]
fn double_clicks_count_ticks() {
    let mut world = World::default();
    let node = block(&mut world, 0.0, 0.0, 100.0, 100.0).id();
    let (clicks, doubles) = (hear::<Click>(&mut world, node), hear::<DoubleClick>(&mut world, node));
    for wait in [0, 24, 25, 0, 0] {
        world.run_ticks(wait);
        world.click(5.0, 5.0);
    }
    world.click(50.0, 5.0);
    assert_eq!(clicks.borrow().iter().map(|click| click.count).collect::<Vec<_>>(), [1, 2, 1, 2, 3, 1]);
    assert_eq!(doubles.borrow().len(), 2);
}

#[test]
fn a_button_that_despawns_itself_is_clicked_once() {
    let mut world = World::default();
    let button = Clickable::new().on_click(|cx, _| {
        cx.spawn(()).name("proof");
        cx.despawn(cx.node());
        Ok(())
    });
    world.spawn((button, Shape::rect(50.0, 50.0, Color::RED)));
    world.click(5.0, 5.0).click(5.0, 5.0);
    assert_eq!(world.find_all("proof").len(), 1);
}

#[test]
fn events_bubble_to_ancestors_and_out_through_the_camera_each_in_its_own_space() {
    let mut world = World::default();
    let canvas = world.add_canvas(100.0, 100.0).unwrap();
    let parent = world.spawn(()).on(canvas).at(10.0, 10.0).id();
    let child = block(&mut world, 10.0, 10.0, 20.0, 20.0).child_of(parent).id();
    let camera = world.spawn(Camera::new(canvas)).at(300.0, 100.0).size(200.0, 200.0).id();
    let root = world.node();
    let heard = [child, parent, camera, root].map(|node| hear::<Wheel>(&mut world, node));
    world.move_to(350.0, 150.0).input(InputEvent::Wheel(vec2(0.0, 1.0)));
    let seen = heard
        .each_ref()
        .map(|list| list.borrow().iter().map(|e| (e.local, e.is_through_camera, e.target)).next());
    let expected = [(5.0, 5.0, false), (15.0, 15.0, false), (50.0, 50.0, true), (350.0, 150.0, true)];
    assert_eq!(seen, expected.map(|(x, y, through)| Some((vec2(x, y), through, Some(child)))));

    world.listen(parent, consume::<Wheel>).unwrap();
    world.input(InputEvent::Wheel(vec2(0.0, 1.0)));
    assert_eq!(heard.map(|list| list.borrow().len()), [2, 2, 1, 1]);
}

#[test]
fn hover_changes_when_a_window_slides_under_a_still_pointer() {
    let mut world = World::default();
    let canvas = world.add_canvas(100.0, 100.0).unwrap();
    let node = block(&mut world, 0.0, 0.0, 100.0, 100.0).on(canvas).with(Cursor::Hand).id();
    let window = world.spawn(Camera::new(canvas)).id();
    let (starts, ends) = (hear::<HoverStart>(&mut world, node), hear::<HoverEnd>(&mut world, node));
    world.move_to(250.0, 50.0);
    for (x, hovered, cursor) in
        [(200.0, Some(node), Cursor::Hand), (210.0, Some(node), Cursor::Hand), (400.0, None, Cursor::Default)]
    {
        world.set_position(window, vec2(x, 0.0)).unwrap();
        world.settle();
        assert_eq!((world.hovered(), HostRequests::take(&mut world).cursor), (hovered, cursor));
    }
    assert_eq!([starts.borrow().len(), ends.borrow().len()], [1, 1]);
}

#[test]
fn hover_stay_runs_every_tick_and_lets_the_world_idle_afterwards() {
    let mut world = World::default();
    let node = block(&mut world, 0.0, 0.0, 100.0, 100.0).id();
    let stays = hear::<HoverStay>(&mut world, node);
    world.move_to(5.0, 5.0).run_ticks(10);
    world.input(InputEvent::MouseLeft).run_ticks(10);
    assert_eq!(stays.borrow().len(), 10);
    assert_eq!(world.time_until_due(), None);
}

#[test]
fn a_node_that_flees_the_pointer_forever_is_a_named_error_and_no_hang() {
    let mut world = World::default();
    let hop = |x| move |cx: &mut Context, _: &Pointer| cx.set_position(cx.node(), vec2(x, 0.0));
    block(&mut world, 0.0, 0.0, 50.0, 50.0)
        .with(Clickable::new().on_hover_start(hop(100.0)).on_hover_end(hop(0.0)));
    dispatch(&mut world, &InputEvent::MouseMoved(vec2(5.0, 5.0)));
    assert!(matches!(world.take_faults()[0].error, Error::Limit { .. }));
}

#[test]
fn two_fingers_drag_two_nodes_at_once() {
    let mut world = World::default();
    let nodes = [0.0, 200.0].map(|x| block(&mut world, x, 0.0, 100.0, 100.0).with(Draggable::new()).id());
    world.touch(1, TouchPhase::Down, 10.0, 10.0).touch(2, TouchPhase::Down, 210.0, 10.0);
    world.touch(1, TouchPhase::Move, 10.0, 110.0).touch(2, TouchPhase::Up, 260.0, 10.0).touch(
        1,
        TouchPhase::Up,
        10.0,
        210.0,
    );
    assert_eq!(nodes.map(|node| world.position(node).unwrap()), [vec2(0.0, 200.0), vec2(250.0, 0.0)]);
    assert!(!world.is_hovered(nodes[0]) && !world.is_dragging());
}

#[test]
fn a_second_finger_turns_a_press_into_a_pinch() {
    let mut world = World::default();
    let node = block(&mut world, 0.0, 0.0, 500.0, 500.0).id();
    let (pinches, clicks) = (hear::<Pinch>(&mut world, node), hear::<Click>(&mut world, node));
    world.touch(1, TouchPhase::Down, 100.0, 100.0).touch(2, TouchPhase::Down, 200.0, 100.0);
    world.touch(2, TouchPhase::Up, 100.0, 300.0).touch(1, TouchPhase::Up, 100.0, 100.0);
    let pinch = pinches.borrow()[0].clone();
    assert_eq!((pinch.zoom, pinch.pan, pinch.point), (2.0, vec2(-50.0, 100.0), vec2(100.0, 200.0)));
    assert!((pinch.rotation - std::f32::consts::FRAC_PI_2).abs() < 1e-4);
    assert!(clicks.borrow().is_empty());
}

#[test]
fn events_survive_serialising_and_those_that_are_not_finite_are_ignored() {
    let event = InputEvent::Touch(7, TouchPhase::Down, vec2(0.1, 1e-3));
    assert_eq!(serde_json::from_str::<InputEvent>(&serde_json::to_string(&event).unwrap()).unwrap(), event);
    let mut world = World::default();
    world.move_to(5.0, 5.0).move_to(f32::NAN, 0.0).input(InputEvent::Resized(Vec2::ZERO, 1.0));
    assert_eq!((world.pointer_position(), world.screen_size()), (Some(vec2(5.0, 5.0)), vec2(1280.0, 720.0)));
}

#[test]
fn a_button_that_was_hidden_while_it_was_pressed_is_not_clicked() {
    let mut world = World::default();
    let node = block(&mut world, 0.0, 0.0, 100.0, 100.0).id();
    let (clicks, releases) = (hear::<Click>(&mut world, node), hear::<Release>(&mut world, node));
    world.move_to(5.0, 5.0).down().set_visible(node, false).unwrap();
    world.up();
    assert_eq!([clicks.borrow().len(), releases.borrow().len()], [0, 1]);
}

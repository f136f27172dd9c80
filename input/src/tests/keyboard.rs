use super::*;

#[test]
fn typing_in_a_text_node_does_not_move_the_player() {
    let mut world = World::default();
    world.bind("move", Binding::WASD);
    let field = block(&mut world, 0.0, 0.0, 100.0, 20.0).with(Focusable::text()).id();
    let keys = hear::<KeyDown>(&mut world, field);
    world.key_down(Key::KeyD).click(5.0, 5.0).key_down(Key::KeyW).tick();
    assert_eq!((world.action("move").vector(), keys.borrow().len()), (Vec2::ZERO, 1));
    world.click(500.0, 5.0).key_down(Key::KeyA).tick();
    assert_eq!((world.action("move").vector(), world.focused()), (vec2(-1.0, 0.0), None));
}

#[test]
fn shortcuts_follow_a_latin_layout_and_the_place_on_others() {
    let mut world = World::default();
    let root = world.node();
    let keys = hear::<KeyDown>(&mut world, root);
    world.key_down(Key::ControlLeft);
    for (key, legend) in [(Key::KeyW, 'Z'), (Key::KeyZ, 'я'), (Key::KeyM, ',')] {
        world.input(InputEvent::KeyDown(key, Some(legend)));
    }
    let seen: Vec<_> = keys.borrow()[1..].iter().map(|key| (key.letter, key.modifiers.control)).collect();
    assert_eq!(seen, [(Some('z'), true), (Some('z'), true), (None, true)]);
}

#[test]
fn the_caret_follows_the_camera_that_was_pressed_and_a_composition_ends_with_the_last_one() {
    let mut world = World::default();
    let canvas = world.add_canvas(100.0, 100.0).unwrap();
    let field = block(&mut world, 10.0, 10.0, 80.0, 20.0).on(canvas).with(Focusable::text()).id();
    let plain = world.spawn(Camera::new(canvas)).id();
    let magnifier = world.spawn(Camera::new(canvas)).at(500.0, 0.0).size(400.0, 400.0).id();
    let preedits = hear::<Preedit>(&mut world, field);
    world.click(560.0, 60.0).input(InputEvent::Preedit("ni".into(), Some((1, 9))));
    world.set_text_caret(field, Rect::new(5.0, 0.0, 1.0, 20.0));
    assert_eq!(HostRequests::take(&mut world).text_area, Some(Rect::new(560.0, 40.0, 4.0, 80.0)));
    world.despawn(magnifier);
    world.settle();
    assert_eq!(HostRequests::take(&mut world).text_area, Some(Rect::new(15.0, 10.0, 1.0, 20.0)));
    world.despawn(plain);
    world.run_ticks(3);
    let seen: Vec<_> =
        preedits.borrow().iter().map(|preedit| (preedit.text.clone(), preedit.selection)).collect();
    assert_eq!(seen, [("ni".to_owned(), None), (String::new(), None)]);
}

#[test]
fn a_hidden_node_loses_the_focus_and_a_toolbar_leaves_it_alone() {
    let mut world = World::default();
    let field = block(&mut world, 0.0, 0.0, 100.0, 20.0).with(Focusable::new()).id();
    block(&mut world, 0.0, 50.0, 100.0, 20.0).with(KeepsFocus);
    let outs = hear::<FocusOut>(&mut world, field);
    world.click(5.0, 5.0).click(5.0, 55.0);
    assert_eq!(world.focused(), Some(field));
    world.set_visible(field, false).unwrap();
    world.settle();
    assert_eq!((world.focused(), outs.borrow().len()), (None, 1));
}

#[test]
fn a_game_that_listens_for_keys_hears_shortcuts_but_not_what_is_typed() {
    let mut world = World::default();
    block(&mut world, 0.0, 0.0, 100.0, 20.0).with(Focusable::text());
    let root = world.node();
    let keys = hear::<KeyDown>(&mut world, root);
    world.click(5.0, 5.0).tap(Key::KeyW).tap(Key::Space).tap(Key::Numpad4).tap(Key::Slash).tap(Key::Escape);
    world.key_down(Key::ControlLeft).tap(Key::KeyS);
    let heard: Vec<_> = keys.borrow().iter().map(|down| down.key).collect();
    assert_eq!(heard, [Key::Escape, Key::ControlLeft, Key::KeyS]);
}

#[test]
fn a_composition_is_cancelled_once_when_its_canvas_goes() {
    let mut world = World::default();
    let canvas = world.add_canvas(100.0, 100.0).unwrap();
    let field = block(&mut world, 0.0, 0.0, 80.0, 20.0).on(canvas).with(Focusable::text()).id();
    world.spawn(Camera::new(canvas));
    let preedits = hear::<Preedit>(&mut world, field);
    world.click(5.0, 5.0).input(InputEvent::Preedit("ni".into(), None)).remove_canvas(canvas);
    world.run_ticks(3);
    assert_eq!(preedits.borrow().iter().map(|preedit| &*preedit.text).collect::<Vec<_>>(), ["ni", ""]);
}

use std::time::Duration;

use super::*;

/// A node that steps right for each jump, and down for each tick of walking forward.
fn game(cx: &mut Context) -> Result {
    cx.bind("jump", (Key::Space, PadButton::South, MouseButton::Left));
    cx.bind("move", (Binding::WASD, Stick::Left));
    cx.spawn(()).name("player").update(|cx| {
        let step = vec2(f32::from(cx.action("jump").was_pressed()), cx.action("move").vector().y);
        cx.translate(cx.node(), step)
    });
    Ok(())
}

fn playing() -> World {
    World::builder().scene(game).build().unwrap()
}

fn player(cx: &Context) -> Vec2 {
    cx.position(cx.find("player").unwrap()).unwrap()
}

#[test]
fn ten_presses_give_ten_jumps_at_any_frame_rate() {
    for (frames_per_second, presses_per_frame) in [(240, 1), (15, 1), (15, 5), (240, 10)] {
        let mut world = playing();
        for frame in 0..frames_per_second {
            for _ in 0..if frame < 10 / presses_per_frame { presses_per_frame } else { 0 } {
                world.tap(Key::Space);
            }
            world.advance(Duration::from_secs(1) / frames_per_second);
        }
        assert_eq!(player(&world).x, 10.0, "{frames_per_second} frames a second");
    }
}

#[test]
fn ten_presses_that_each_last_a_frame_give_ten_jumps_at_240_and_at_15_frames_a_second() {
    for frames_per_second in [240, 15] {
        let (mut world, frame) = (playing(), Duration::from_secs(1) / frames_per_second);
        for _ in 0..10 {
            world.key_down(Key::Space).advance(frame);
            world.input(InputEvent::KeyUp(Key::Space)).advance(frame);
        }
        (0..frames_per_second).for_each(|_| world.advance(frame));
        assert_eq!(player(&world).x, 10.0, "{frames_per_second} frames a second");
    }
}

#[test]
fn a_held_key_is_one_press_however_often_it_repeats() {
    let mut world = playing();
    for _ in 0..5 {
        world.key_down(Key::Space).tick();
    }
    assert!(world.action("jump").is_held() && world.control(Key::Space).is_held());
    world.input(InputEvent::KeyUp(Key::Space)).tick();
    assert!(world.action("jump").was_released() && !world.action("jump").is_held());
    assert_eq!(player(&world).x, 1.0);
}

#[test]
fn losing_the_focus_or_the_pad_lets_go() {
    for event in [InputEvent::FocusLost, InputEvent::PadDisconnected(PadId(1))] {
        let mut world = playing();
        if event == InputEvent::FocusLost {
            world.key_down(Key::KeyW);
        }
        world.input(InputEvent::PadStick(PadId(1), Stick::Left, Vec2::Y)).tick();
        world.input(event).run_ticks(10);
        assert_eq!(player(&world).y, 1.0);
    }
}

#[test]
fn sticks_have_a_dead_zone_and_diagonals_are_no_faster() {
    let mut world = playing();
    for (tilt, expected) in [(0.09, 0.0), (0.15, 0.1), (0.5, 0.5), (7.0, 1.0)] {
        world.input(InputEvent::PadStick(PadId(1), Stick::Left, Vec2::Y * tilt)).tick();
        assert_near(world.action("move").vector(), Vec2::Y * expected);
    }
    world.key_down(Key::KeyW).key_down(Key::KeyD).tick();
    assert!((world.action("move").vector().length() - 1.0).abs() < 1e-5);
}

#[test]
fn a_click_on_a_button_never_reaches_the_game() {
    let mut world = playing();
    block(&mut world, 0.0, 0.0, 100.0, 100.0).with(Clickable::new());
    let root = world.node();
    let clicks = hear::<Click>(&mut world, root);
    world.click(5.0, 5.0).tick();
    assert_eq!((player(&world).x, clicks.borrow().len()), (0.0, 0));
    world.click(500.0, 5.0).tick();
    assert_eq!((player(&world).x, clicks.borrow().len()), (1.0, 1));
}

#[test]
fn rebinding_outlasts_the_scene_and_the_chosen_key_is_no_press() {
    let mut world = playing();
    world.key_down(Key::KeyJ).rebind("jump", Key::KeyJ);
    let saved = serde_json::to_string(&world.bindings()).unwrap();
    world.change_scene(game);
    world.input(InputEvent::KeyUp(Key::KeyJ)).tap(Key::Space).tap(Key::KeyJ).run_ticks(5);
    assert_eq!(player(&world).x, 1.0);
    let mut other = playing();
    other.set_bindings(&serde_json::from_str(&saved).unwrap());
    assert_eq!(other.bindings(), world.bindings());
}

#[test]
fn motion_lasts_one_tick_and_an_idle_world_sleeps_again() {
    let mut world = World::default();
    world.bind("look", (Binding::RawMotion, Binding::Drag(MouseButton::Right)));
    world.move_to(0.0, 0.0).input(InputEvent::MouseDown(MouseButton::Right)).move_to(10.0, 5.0);
    world.input(InputEvent::RawMotion(vec2(1.0, 0.0))).tick();
    assert_eq!(world.action("look").vector(), vec2(11.0, -5.0));
    world.run_ticks(2);
    assert_eq!((world.action("look").vector(), world.time_until_due()), (Vec2::ZERO, None));
}

#[test]
fn a_locked_pointer_picks_nothing_and_clicks_the_game() {
    let mut world = playing();
    block(&mut world, 0.0, 0.0, 100.0, 100.0).with(Clickable::new());
    world.set_pointer_locked(true);
    world.click(5.0, 5.0).tick();
    assert_eq!(
        (player(&world).x, world.hovered(), HostRequests::take(&mut world).is_pointer_locked),
        (1.0, None, true)
    );
}

#[test]
fn only_the_focused_one_of_two_stages_gets_keys_but_each_keeps_its_own_pad() {
    let mut world = World::default();
    let stages = [0.0, 400.0].map(|x| {
        let stage = world.add_stage(300.0, 300.0, game).unwrap();
        let screen = world.stage_screen(stage).unwrap();
        world.spawn(Camera::new(screen)).at(x, 0.0);
        stage
    });
    world.assign_pad(PadId(2), stages[1]);
    let players = |world: &mut World| stages.map(|stage| world.in_stage(stage, |cx| Ok(player(cx))).unwrap());
    world
        .click(10.0, 10.0)
        .key_down(Key::KeyW)
        .input(InputEvent::PadStick(PadId(2), Stick::Left, -Vec2::Y))
        .run_ticks(3);
    assert_eq!(players(&mut world), [vec2(1.0, 3.0), vec2(0.0, -3.0)]);
    world.click(450.0, 20.0).run_ticks(3);
    assert_eq!(players(&mut world), [vec2(1.0, 3.0), vec2(1.0, -6.0)]);
    assert_eq!(
        stages.map(|stage| world.in_stage(stage, |cx| Ok(cx.pointer_position())).unwrap()),
        [None, Some(vec2(50.0, 20.0))]
    );
}

#[test]
fn fire_stays_held_when_the_enemy_that_it_was_pressed_on_dies() {
    let mut world = playing();
    let enemy = block(&mut world, 0.0, 0.0, 100.0, 100.0).id();
    world.move_to(5.0, 5.0).down().tick();
    world.despawn(enemy);
    world.run_ticks(3);
    assert!(world.action("jump").is_held());
    world.up().tick();
    assert_eq!((world.action("jump").is_held(), player(&world).x), (false, 1.0));
}

#[test]
fn the_left_button_is_down_until_the_last_finger_lifts() {
    let mut world = playing();
    world.touch(1, TouchPhase::Down, 5.0, 5.0).touch(2, TouchPhase::Down, 500.0, 5.0);
    world.touch(1, TouchPhase::Up, 5.0, 5.0).run_ticks(2);
    assert!(world.action("jump").is_held());
    world.touch(2, TouchPhase::Up, 500.0, 5.0).tick();
    assert!(world.action("jump").was_released());
}

#[test]
fn assigning_a_pad_to_the_stage_that_has_it_lets_go_of_nothing() {
    let mut world = playing();
    let stage = world.stage();
    world.assign_pad(PadId(1), stage);
    world.input(InputEvent::PadStick(PadId(1), Stick::Left, Vec2::Y)).assign_pad(PadId(1), stage);
    world.tick();
    assert_eq!(player(&world).y, 1.0);
}

#[test]
fn pads_do_nothing_while_the_window_lacks_the_focus_unless_the_app_asks() {
    let mut world = playing();
    let root = world.node();
    let presses = hear::<PadDown>(&mut world, root);
    let play = |world: &mut World| {
        world.input(InputEvent::PadButton(PadId(1), PadButton::North, 1.0));
        world.input(InputEvent::PadStick(PadId(1), Stick::Left, Vec2::Y)).tick();
        (presses.borrow().len(), player(world).y)
    };
    world.input(InputEvent::FocusLost);
    assert_eq!((play(&mut world), world.pads()), ((0, 0.0), vec![PadId(1)]));
    world.set_pads_in_background(true);
    assert_eq!(play(&mut world), (1, 1.0));
    world.set_pads_in_background(false);
    assert_eq!(play(&mut world), (1, 1.0));
    world.input(InputEvent::FocusGained);
    assert_eq!(play(&mut world), (2, 2.0));
}

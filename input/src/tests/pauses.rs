//! Pauses and other interruptions: nothing begins during one, and all that began before it ends.

use super::*;

/// A stage in a window at the origin, with a draggable text node that fills its top left 100².
fn game_in_window() -> (World, StageId, SceneId, NodeId) {
    let mut world = World::default();
    let stage = world.add_stage(300.0, 300.0, |_: &mut Context| Ok(())).unwrap();
    let screen = world.stage_screen(stage).unwrap();
    world.spawn(Camera::new(screen));
    world.settle();
    let build = |cx: &mut Context| {
        let node = cx.spawn((Collider::rect(), Draggable::new(), Focusable::text())).size(100.0, 100.0).id();
        Ok((cx.scenes().next_back().unwrap(), node))
    };
    let (scene, node) = world.in_stage(stage, build).unwrap();
    (world, stage, scene, node)
}

#[test]
fn what_began_ends_once_when_a_node_rests_and_nothing_begins_until_it_runs_again() {
    type Rest = fn(&mut World, StageId, SceneId, NodeId, bool) -> Result;
    let rests: [Rest; 3] = [
        |world, _, _, node, rests| world.set_active(node, !rests),
        |world, _, scene, _, rests| world.set_scene_paused(scene, rests),
        |world, stage, _, _, rests| world.set_stage_paused(stage, rests),
    ];
    for rest in rests {
        let (mut world, stage, scene, node) = game_in_window();
        let (starts, ends) = (hear::<HoverStart>(&mut world, node), hear::<HoverEnd>(&mut world, node));
        let (presses, releases) = (hear::<Press>(&mut world, node), hear::<Release>(&mut world, node));
        let (downs, ups) = (hear::<KeyDown>(&mut world, node), hear::<KeyUp>(&mut world, node));
        let (drags, preedits) = (hear::<DragEnd>(&mut world, node), hear::<Preedit>(&mut world, node));
        hear::<HoverStay>(&mut world, node);
        world.move_to(10.0, 10.0).down().move_to(30.0, 10.0).key_down(Key::KeyW);
        world.input(InputEvent::Preedit("ni".into(), None));

        rest(&mut world, stage, scene, node, true).unwrap();
        world.input(InputEvent::KeyUp(Key::KeyW)).move_to(50.0, 10.0).up().tap(Key::KeyA).click(50.0, 50.0);
        world.run_ticks(3);
        assert_eq!([starts.borrow().len(), presses.borrow().len(), downs.borrow().len()], [1; 3]);
        assert_eq!([ends.borrow().len(), releases.borrow().len(), ups.borrow().len()], [1; 3]);
        assert_eq!(drags.borrow().iter().map(|end| end.is_cancelled).collect::<Vec<_>>(), [true]);
        assert_eq!(preedits.borrow().iter().map(|preedit| preedit.text.len()).collect::<Vec<_>>(), [2, 0]);
        assert_eq!((world.hovered(), world.time_until_due()), (None, None));

        rest(&mut world, stage, scene, node, false).unwrap();
        world.move_to(100.0, 80.0).down().move_to(100.0, 100.0).up();
        assert_eq!((world.position(node).unwrap(), starts.borrow().len()), (vec2(20.0, 20.0), 2));
    }
}

#[test]
fn a_text_node_of_a_paused_scene_keeps_no_key_from_the_menu_and_has_the_focus_again_afterwards() -> Result {
    let (mut world, stage, scene, node) = game_in_window();
    world.click(5.0, 5.0).set_scene_paused(scene, true)?;
    world.tap(Key::Space).tick();
    assert!(world.in_stage(stage, |cx| Ok(cx.control(Key::Space).was_pressed()))?);
    world.set_scene_paused(scene, false)?;
    assert_eq!(world.in_stage(stage, |cx| Ok(cx.focused()))?, Some(node));
    Ok(())
}

#[test]
fn a_node_that_is_switched_off_hears_that_it_lost_the_focus() -> Result {
    let (mut world, _, _, node) = game_in_window();
    let outs = hear::<FocusOut>(&mut world, node);
    world.click(5.0, 5.0).set_active(node, false)?;
    world.settle();
    assert_eq!(outs.borrow().len(), 1);
    Ok(())
}

#[test]
fn a_stage_that_paused_itself_still_hears_the_key_that_resumes_it_but_piles_up_no_presses() -> Result {
    let (mut world, stage, scene, _) = game_in_window();
    let root = world.scene_root(scene)?;
    world.listen(root, |cx, _: &KeyDown| cx.set_stage_paused(cx.stage(), !cx.is_stage_paused(cx.stage())))?;
    world.in_stage(stage, |cx| {
        cx.bind("flick", Stick::Left);
        Ok(())
    })?;
    let flicks = hear::<ActionPressed>(&mut world, root);
    assert!(world.click(200.0, 200.0).tap(Key::KeyP).is_stage_paused(stage));
    for tilt in [Vec2::X, Vec2::ZERO, Vec2::X, Vec2::ZERO] {
        world.input(InputEvent::PadStick(PadId(1), Stick::Left, tilt));
    }
    assert!(!world.tap(Key::KeyP).is_stage_paused(stage));
    world.run_ticks(5);
    assert!(flicks.borrow().is_empty());
    Ok(())
}

#[test]
fn a_stage_that_quit_lets_go_of_the_mouse_and_the_keys() -> Result {
    let (mut world, stage, ..) = game_in_window();
    let root = world.node();
    let keys = hear::<KeyDown>(&mut world, root);
    world.click(200.0, 200.0).in_stage(stage, |cx| {
        cx.set_pointer_locked(true);
        cx.quit();
        Ok(())
    })?;
    world.tap(Key::Escape);
    assert_eq!((HostRequests::take(&mut world).is_pointer_locked, keys.borrow().len()), (false, 1));
    Ok(())
}

#[test]
fn a_stage_that_loses_the_focus_hears_its_keys_and_buttons_come_up_once() -> Result {
    let (mut world, _, scene, _) = game_in_window();
    let root = world.scene_root(scene)?;
    let (keys, buttons) = (hear::<KeyUp>(&mut world, root), hear::<PadUp>(&mut world, root));
    let pad = |value| InputEvent::PadButton(PadId(1), PadButton::South, value);
    world.click(200.0, 200.0).key_down(Key::KeyW).input(pad(1.0)).click(900.0, 500.0);
    assert_eq!(keys.borrow().len(), 1);
    world.input(InputEvent::KeyUp(Key::KeyW)).input(pad(0.0));
    assert_eq!([keys.borrow().len(), buttons.borrow().len()], [1, 1]);
    Ok(())
}

#[test]
fn a_stage_that_lost_the_focus_hears_its_stick_come_back_to_the_centre() -> Result {
    let (mut world, _, scene, _) = game_in_window();
    let root = world.scene_root(scene)?;
    let moves = hear::<StickMoved>(&mut world, root);
    let stick = |x| InputEvent::PadStick(PadId(1), Stick::Left, vec2(x, 0.0));
    world.click(200.0, 200.0).input(stick(1.0)).click(900.0, 500.0).input(stick(0.9)).input(stick(0.8));
    assert_eq!(moves.borrow().iter().map(|moved| moved.tilt.x).collect::<Vec<_>>(), [1.0, 0.0]);
    Ok(())
}

#[test]
fn each_stage_has_its_own_caret() {
    let (mut world, _, _, node) = game_in_window();
    let outer = block(&mut world, 500.0, 0.0, 100.0, 20.0).with(Focusable::text()).id();
    world.click(5.0, 5.0).set_text_caret(node, Rect::new(5.0, 0.0, 1.0, 20.0));
    world.set_text_caret(outer, Rect::new(9.0, 0.0, 1.0, 20.0));
    assert_eq!(HostRequests::take(&mut world).text_area, Some(Rect::new(5.0, 0.0, 1.0, 20.0)));
}

#[test]
fn a_scene_that_fades_out_gets_no_input_and_the_next_finds_a_held_key_held() -> Result {
    let title = |cx: &mut Context| {
        cx.bind("walk", Key::KeyW);
        let play = |cx: &mut Context, _: &Pointer| {
            cx.fade_to_scene(Scene::new("game", |_| Ok(())), 1.0);
            Ok(())
        };
        cx.spawn((Shape::rect(50.0, 50.0, Color::RED), Clickable::new().on_click(play))).name("play");
        Ok(())
    };
    let mut world = World::builder().scene(title).build()?;
    let (button, root) = (world.find("play")?, world.persistently(|cx| cx.node()));
    let (presses, hover_ends) = (hear::<Press>(&mut world, button), hear::<HoverEnd>(&mut world, button));
    let (keys, actions) = (hear::<KeyDown>(&mut world, root), hear::<ActionPressed>(&mut world, root));

    world.click(5.0, 5.0).click(5.0, 5.0).key_down(Key::KeyW);
    while world.find_scene("game").is_none() {
        world.tick();
        assert_eq!([world.action("walk"), world.control(Key::KeyW)], [Action::default(); 2]);
    }
    assert_eq!([presses.borrow().len(), hover_ends.borrow().len()], [1, 1]);
    assert!(keys.borrow().is_empty() && actions.borrow().is_empty());

    world.tap(Key::Space).tick();
    assert!(world.is_fading() && world.action("walk").is_held() && !world.action("walk").was_pressed());
    assert_eq!((keys.borrow().len(), world.control(Key::Space).was_pressed()), (1, true));
    Ok(())
}

#[test]
fn a_stage_that_paused_itself_in_a_fade_hears_the_key_that_resumes_it() -> Result {
    let mut world = World::default();
    let (stage, root) = (world.stage(), world.node());
    let keys = hear::<KeyDown>(&mut world, root);
    world.fade_to_scene(Scene::new("game", |_| Ok(())), 1.0);
    world.set_stage_paused(stage, true)?;
    world.tap(Key::Escape);
    assert_eq!(keys.borrow().len(), 1);
    Ok(())
}

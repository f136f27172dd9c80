use viewfinder_core::{Camera, Context, NodeId, Result, vec2};
use viewfinder_input::{Input, InputEvent, Key, KeyDown, PadButton, PadId, Stick};

use super::scope::has_ring;
use crate::testing::TestUi;
use crate::{Activated, AutoFocus, Button, Disabled, FocusScope, Layout, Shortcut, Track, Ui, UiSpawn};

fn buttons(cx: &mut Context, labels: &[&str]) -> Result {
    labels.iter().try_for_each(|&label| cx.spawn(Button::new(label)).finish())
}

fn keypad() -> TestUi {
    TestUi::new(|cx| {
        let grid = Layout::grid([Track::Units(40.0); 3]).gap(4.0);
        cx.spawn(grid).children(|cx| buttons(cx, &["1", "2", "3", "4", "5", "6", "7", "8", "9"]))
    })
}

fn focus(ui: &TestUi) -> &str {
    ui.focused().map_or("", |node| ui.get::<Button>(node).map_or("?", Button::label))
}

#[test]
fn tab_goes_round_in_reading_order_through_cameras_and_past_what_is_unusable() {
    let mut ui = TestUi::new(|cx| {
        let (shown, unseen) = (cx.add_canvas(100.0, 100.0)?, cx.add_canvas(100.0, 100.0)?);
        cx.spawn(Button::new("inside")).on(shown);
        cx.spawn(Button::new("unseen")).on(unseen);
        cx.spawn(Button::new("first"));
        cx.spawn(Camera::new(shown)).size(100.0, 100.0);
        cx.spawn((Button::new("disabled"), Disabled));
        cx.spawn(Button::new("hidden")).visible(false);
        buttons(cx, &["last"])
    });
    for expected in ["first", "inside", "last", "first"] {
        ui.keys(&[Key::Tab]);
        assert_eq!(focus(&ui), expected);
    }
    ui.chord(&[Key::ShiftLeft, Key::Tab]);
    assert_eq!(focus(&ui), "last");
}

#[test]
fn the_ring_shows_for_keys_and_not_for_the_pointer() {
    let mut ui = keypad();
    let (one, two) = (ui.node("1"), ui.node("2"));
    ui.click("1");
    assert!(ui.look(one).is_focused && !has_ring(&ui, one));
    ui.keys(&[Key::Tab]);
    assert!(has_ring(&ui, two) && !ui.look(one).is_focused);
    ui.click("2");
    assert!(!has_ring(&ui, two));
}

#[test]
fn arrows_move_the_focus_and_are_the_games_until_the_keys_have_taken_it() {
    let mut ui = keypad();
    ui.record_as(|press: &KeyDown| press.key);
    ui.keys(&[Key::ArrowDown]);
    ui.click("1");
    ui.keys(&[Key::ArrowUp, Key::Tab, Key::ArrowDown, Key::ArrowRight, Key::ArrowRight]);
    assert_eq!(focus(&ui), "6");
    assert_eq!(ui.heard::<Key>(), [Key::ArrowDown, Key::ArrowUp]);
}

#[test]
fn a_pad_moves_repeats_and_activates() -> Result {
    let mut ui = keypad();
    ui.record::<Activated>();
    let first = ui.node("1");
    ui.insert(first, AutoFocus)?;
    ui.pad(PadButton::DPadRight);
    ui.input([0.7, 0.9].map(|tilt| InputEvent::PadStick(PadId(1), Stick::Left, vec2(0.0, -tilt))));
    assert_eq!(focus(&ui), "5");
    ui.run_ticks(30);
    ui.input([InputEvent::PadStick(PadId(1), Stick::Left, vec2(0.0, 0.0))]);
    ui.pad(PadButton::South);
    assert_eq!(ui.heard::<Activated>()[0].node, ui.node("8"));
    ui.run_ticks(30);
    assert!(ui.is_idle());
    Ok(())
}

#[test]
fn a_pad_finds_its_way_back_into_a_menu_after_a_click_beside_it() -> Result {
    let mut ui = keypad();
    let first = ui.node("5");
    ui.insert(first, AutoFocus)?;
    ui.click_at(vec2(500.0, 500.0));
    assert_eq!(focus(&ui), "");
    ui.pad(PadButton::DPadDown);
    assert_eq!(focus(&ui), "5");
    ui.click("1");
    ui.pad(PadButton::DPadDown);
    assert_eq!(focus(&ui), "4");
    Ok(())
}

#[test]
fn a_modal_scope_takes_the_focus_keeps_it_and_gives_it_back() -> Result {
    let mut ui = keypad();
    ui.record::<KeyDown>();
    ui.keys(&[Key::Tab, Key::Tab]);
    let modal = ui.spawn((Layout::row(), FocusScope::modal())).children(|cx| buttons(cx, &["yes", "no"]))?;
    ui.keys(&[Key::Tab, Key::Tab, Key::KeyW]);
    assert_eq!(focus(&ui), "yes");
    assert!(ui.heard::<KeyDown>().is_empty());
    ui.despawn(modal);
    ui.settle();
    assert_eq!(focus(&ui), "2");
    Ok(())
}

#[test]
fn a_shortcut_goes_to_the_nearest_usable_node_and_follows_the_layout() -> Result {
    let save = Shortcut::command(Key::KeyS);
    let pane = |cx: &mut Context, name: &str| -> Result<NodeId> {
        cx.spawn(Layout::row()).children(|cx| {
            cx.spawn(Button::new(name));
            cx.spawn((Button::new("Save"), save)).labelled(format!("save {name}")).finish()
        })
    };
    let mut ui = TestUi::new(|cx| pane(cx, "left").and(pane(cx, "right")));
    ui.record_as(|event: &Activated| event.node);
    let [right, save_left, save_right] = ["right", "save left", "save right"].map(|name| ui.node(name));
    ui.set_focus(right)?;
    ui.chord(&[Key::ControlLeft, Key::KeyS]);
    ui.keys(&[Key::KeyS]);
    ui.set_disabled(save_right, true)?;
    ui.input([InputEvent::KeyDown(Key::ControlLeft, None), InputEvent::KeyDown(Key::Semicolon, Some('s'))]);
    assert_eq!(ui.heard::<NodeId>(), [save_right, save_left]);
    Ok(())
}

#[test]
fn every_shortcut_reads_back_what_it_prints() {
    for &key in Key::ALL {
        let shortcut = Shortcut::command(key).shift();
        assert_eq!(shortcut.to_string().parse(), Ok(shortcut));
    }
    assert!(["", "Ctrl+", "Hyper+S"].iter().all(|text| text.parse::<Shortcut>().is_err()));
}

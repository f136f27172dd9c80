use glam::{Vec2, vec2};
use viewfinder_core::internal::frame::FrameContents;
use viewfinder_core::{Camera, Compositor, FrameRequest, Result, Service};
use viewfinder_input::InputEvent::{self, MouseDown, MouseMoved, MouseUp};
use viewfinder_input::{Actions, Cursor, HostRequests, Input, Key, KeyDown, Modifiers, MouseButton, Press};

use super::*;
use crate::editing::document::Unit;
use crate::editing::motion::Motion;
use crate::text_inputs::keymap::{Command, Keymap};
use crate::{
    Button, Changed, Dialog, DialogButtons, Disabled, Intent, Layout, Role, Shortcut, TextField, Theme, Ui,
    UiSpawn, ValueWidget,
};

fn text(ui: &mut TestUi) -> String {
    widget::<TextField>(ui).value()
}

fn preedit(text: &str) -> InputEvent {
    InputEvent::Preedit(text.into(), None)
}

#[test]
fn a_click_places_the_caret_and_each_edit_is_announced() {
    let mut ui = alone(TextField::new("hello world"));
    ui.record::<Changed<String>>();
    let point = point_of::<TextField>(&mut ui, 5);
    ui.click_at(point);
    assert_eq!(HostRequests::take(&mut ui).cursor, Cursor::Text);
    type_in(&mut ui, ",!");
    ui.keys(&[Key::Backspace, Key::End, Key::Delete]);
    let heard: Vec<_> = ui.heard::<Changed<String>>().into_iter().map(|it| it.value).collect();
    assert_eq!(heard, ["hello, world", "hello,! world", "hello, world"]);
}

#[test]
fn dragging_shift_and_repeated_clicks_select() {
    let mut ui = alone(TextField::new("one two three"));
    let [one, two, three] = [1, 5, 10].map(|byte| point_of::<TextField>(&mut ui, byte));
    ui.drag(three, one);
    assert_eq!(selected::<TextField>(&mut ui), "ne two th");

    ui.input([InputEvent::KeyDown(Key::ShiftLeft, None)]);
    ui.click_at(two);
    ui.input([InputEvent::KeyUp(Key::ShiftLeft)]);
    assert_eq!(selected::<TextField>(&mut ui), "wo th");

    ui.run_ticks(60);
    for expected in ["", "two", "one two three"] {
        ui.click_at(two);
        assert_eq!(selected::<TextField>(&mut ui), expected);
    }
    ui.run_ticks(60);
    ui.click_at(two);
    ui.drag(two, one);
    assert_eq!(selected::<TextField>(&mut ui), "one two");
}

#[test]
fn the_keyboard_alone_selects_edits_undoes_submits_and_leaves() {
    let mut ui = TestUi::new(|cx| {
        cx.spawn(Layout::column()).children(|cx| {
            let field = TextField::new("old").on_submit(|cx, text| {
                cx.send(text.to_owned());
                Ok(())
            });
            cx.spawn(field).name("it");
            cx.spawn(Button::new("Next")).finish()
        })
    });
    ui.record::<String>();
    ui.keys(&[Key::Tab]);
    type_in(&mut ui, "red green");
    ui.chord(&[WORD, Key::ShiftLeft, Key::ArrowLeft]);
    assert_eq!(selected::<TextField>(&mut ui), "green");
    type_in(&mut ui, "blue");
    ui.chord(&[COMMAND, Key::KeyZ]);
    assert_eq!(text(&mut ui), "red green");
    ui.chord(&[COMMAND, Key::ShiftLeft, Key::KeyZ]);
    ui.keys(&[Key::Enter]);
    assert_eq!(ui.heard::<String>(), ["red blue"]);

    ui.keys(&[Key::Tab]);
    assert_eq!(Some(ui.node("Next")), ui.focused());
    ui.chord(&[Key::ShiftLeft, Key::Tab]);
    ui.keys(&[Key::Escape]);
    assert_eq!(ui.focused(), None);
}

#[test]
fn the_clipboard_goes_through_the_host() {
    let mut ui = alone(TextField::new("cut me"));
    ui.keys(&[Key::Tab]);
    ui.chord(&[COMMAND, Key::KeyX]);
    assert_eq!((HostRequests::take(&mut ui).copied.unwrap(), text(&mut ui)), ("cut me".into(), "".into()));
    ui.chord(&[COMMAND, Key::KeyC]);
    assert_eq!(HostRequests::take(&mut ui).copied, None);
    ui.chord(&[COMMAND, Key::KeyV]);
    assert!(HostRequests::take(&mut ui).wants_paste);
    ui.input([InputEvent::Paste("two\nlines\n".into())]);
    assert_eq!(text(&mut ui), "two lines");
}

#[test]
fn neither_typing_nor_clicking_reaches_the_game_but_its_shortcuts_do() {
    let mut ui = TestUi::new(|cx| {
        let save = |cx: &mut viewfinder_core::Context| {
            cx.send("saved");
            Ok(())
        };
        cx.spawn(TextField::default())
            .name("it")
            .on_shortcut("Ctrl+S".parse::<Shortcut>().unwrap(), save)
            .try_id()
    });
    ui.bind("forward", Key::KeyW);
    ui.record::<KeyDown>();
    ui.record::<Press>();
    ui.record::<&str>();
    ui.click("it");
    ui.input([InputEvent::KeyDown(Key::KeyW, Some('w')), InputEvent::Text("w".into())]);
    ui.tick();
    assert!(
        !ui.action("forward").is_held() && ui.heard::<KeyDown>().is_empty() && ui.heard::<Press>().is_empty()
    );
    assert_eq!(text(&mut ui), "w");
    ui.chord(&[Key::ControlLeft, Key::KeyS]);
    assert_eq!(ui.heard::<&str>(), ["saved"]);

    ui.input([InputEvent::KeyUp(Key::KeyW)]);
    ui.keys(&[Key::Escape]);
    ui.input([InputEvent::KeyDown(Key::KeyW, Some('w'))]);
    ui.tick();
    assert!(ui.action("forward").is_held());
}

#[test]
fn backspace_during_composition_leaves_the_text_alone() {
    let mut ui = alone(TextField::new("abc"));
    ui.keys(&[Key::Tab, Key::End]);
    let before = candidate_area(&mut ui);
    ui.input([preedit("ni")]);
    assert!(candidate_area(&mut ui).min.x > before.min.x + 8.0);
    ui.keys(&[Key::Backspace]);
    ui.input([preedit("n")]);
    assert_eq!(text(&mut ui), "abc");
    ui.input([InputEvent::Text("你".into())]);
    assert_eq!(text(&mut ui), "abc你");
}

#[test]
fn the_candidate_window_follows_the_camera_and_its_going_cancels_the_composition() {
    let mut ui = TestUi::new(|cx| {
        let canvas = cx.add_canvas(200.0, 100.0)?;
        cx.spawn(TextField::default()).name("it").on(canvas).at(10.0, 20.0);
        cx.spawn(Camera::new(canvas)).name("camera").at(300.0, 100.0).size(400.0, 200.0).try_id()
    });
    ui.click("it");
    let area = candidate_area(&mut ui);
    // The caret is 8 from the field's left, 5 from its top and 18 high.
    assert!(
        area.min.abs_diff_eq(vec2(336.0, 150.0), 0.01) && (area.height() - 36.0).abs() < 0.01,
        "{area:?}"
    );

    ui.input([preedit("にほ")]);
    let camera = ui.node("camera");
    ui.despawn(camera);
    assert_eq!(entry::<TextField>(&mut ui).document.preedit(), None);
    assert_eq!(text(&mut ui), "");
}

#[test]
fn the_caret_blinks_asleep_and_then_stays_on_in_an_idle_world() {
    let mut ui = alone(TextField::default());
    let (mut compositor, request) = (Compositor::new(), FrameRequest::of(&ui));
    ui.keys(&[Key::Tab]);
    compositor.frame(&mut ui, request);
    let mut flips = Vec::new();
    for tick in 1..=1000 {
        ui.tick();
        if compositor.needs_frame(&ui) && !compositor.frame(&mut ui, request).is_empty() {
            flips.push(tick);
        }
        if tick == 40 {
            assert!(ui.time_until_due().unwrap().as_millis() > 300);
            assert!(!entry::<TextField>(&mut ui).activity.is_caret_on);
        }
    }
    assert_eq!(flips, (1..=20).map(|flip| flip * 30).collect::<Vec<_>>());
    assert!(entry::<TextField>(&mut ui).activity.is_caret_on && ui.time_until_due().is_none());

    type_in(&mut ui, "a");
    assert!(ui.time_until_due().is_some());
    ui.input([InputEvent::FocusLost]);
    ui.run_ticks(31);
    assert!(!entry::<TextField>(&mut ui).activity.is_caret_on && ui.time_until_due().is_none());
}

#[test]
fn a_password_is_in_no_hash_description_file_or_clipboard() {
    let typed = |field: TextField, secret| {
        let mut ui = alone(field);
        ui.keys(&[Key::Tab]);
        type_in(&mut ui, secret);
        ui
    };
    let [mut ui, other] = ["hunter2", "x"].map(|secret| typed(TextField::default().password(), secret));
    assert_eq!(ui.state_hash(), other.state_hash());
    assert_ne!(typed(TextField::default(), "a").state_hash(), typed(TextField::default(), "b").state_hash());

    ui.chord(&[COMMAND, Key::KeyA]);
    ui.chord(&[COMMAND, Key::KeyX]);
    assert_eq!((HostRequests::take(&mut ui).copied, text(&mut ui)), (None, "hunter2".into()));
    let node = ui.node("it");
    let described = ui.semantics(node).unwrap();
    assert_eq!((described.role(), described.node().value()), (Role::PasswordInput, Some("•••••••")));
    let field = widget::<TextField>(&mut ui);
    assert!(!format!("{field:?}{}", serde_json::to_string(field).unwrap()).contains("hunter"));
}

#[test]
fn a_read_only_field_only_copies_and_a_disabled_one_does_nothing() {
    let mut ui = alone(TextField::new("kept").read_only());
    ui.keys(&[Key::Tab, Key::Backspace]);
    ui.input([preedit("a"), InputEvent::Text("a".into()), InputEvent::Paste("b".into())]);
    ui.chord(&[COMMAND, Key::KeyC]);
    assert_eq!((HostRequests::take(&mut ui).copied.unwrap(), text(&mut ui)), ("kept".into(), "kept".into()));

    let mut ui = alone((TextField::new("kept"), Disabled));
    ui.click("it");
    type_in(&mut ui, "x");
    assert_eq!((text(&mut ui), ui.focused()), ("kept".into(), None));
}

#[test]
fn a_bound_field_follows_its_service_and_keeps_its_caret_while_it_is_typed_into() -> Result {
    struct Form(String);
    impl Service for Form {}
    let mut ui = TestUi::new(|cx| {
        cx.add_service(Form("ad".into()))?;
        cx.spawn(TextField::default().bind(|form: &mut Form| &mut form.0)).name("it").try_id()
    });
    ui.keys(&[Key::Tab, Key::Home, Key::ArrowRight]);
    type_in(&mut ui, "bc");
    assert_eq!(ui.service::<Form>()?.0, "abcd");
    ui.service_mut::<Form>()?.0 = "é".into();
    assert_eq!(text(&mut ui), "é");

    let node = ui.node("it");
    ui.send_to(node, Intent::SetText("by a tool".into()));
    ui.settle();
    assert_eq!(ui.service::<Form>()?.0, "by a tool");
    Ok(())
}

#[test]
fn a_drag_beyond_the_edge_scrolls_until_the_end_and_leaving_scrolls_back() {
    let long = "word ".repeat(40);
    let mut ui = alone(TextField::new(&long));
    let (start, beyond) = (point_of::<TextField>(&mut ui, 0), ui.bounds("it").max + Vec2::X * 50.0);
    ui.input([MouseMoved(start), MouseDown(MouseButton::Left), MouseMoved(beyond)]);
    assert!(selected::<TextField>(&mut ui).len() < 50);
    ui.run_ticks(1000);
    assert!(selected::<TextField>(&mut ui) == long && ui.time_until_due().is_none());
    ui.input([MouseUp(MouseButton::Left)]);
    ui.click_at(Vec2::ZERO);
    assert_eq!(entry::<TextField>(&mut ui).view.scroll_extents().0, 0.0);
}

#[test]
fn no_room_a_font_of_no_size_and_a_huge_paste_do_no_harm() -> Result {
    let mut ui = alone((TextField::default(), Layout::new().size(0.0, 0.0)));
    let (mut compositor, request) = (Compositor::new(), FrameRequest::of(&ui));
    let node = ui.node("it");
    ui.set_focus(node)?;
    ui.input([InputEvent::Paste("xא\u{301}".repeat(2_000_000))]);
    for font_size in [0.0, 10_000.0, 13.0] {
        let mut theme = Theme::light();
        theme.font_size = font_size;
        ui.set_theme(theme)?;
        assert!(compositor.frame(&mut ui, request).data().quads.len() < 100);
        ui.keys(&[Key::Home, Key::ArrowRight, Key::End, Key::Backspace]);
    }
    assert_eq!(text(&mut ui).len(), 10_000_000 - 9);
    Ok(())
}

#[test]
fn each_platform_has_its_own_keys_and_alt_graph_types() {
    let [mac, pc] = [true, false].map(|is_mac| Keymap { is_mac, multiline: true, accepts_tab: false });
    assert_eq!(mac.command(Key::ArrowLeft, None, Modifiers::ALT), Some(Command::Move(Motion::WordLeft)));
    assert_eq!(mac.command(Key::ArrowLeft, None, Modifiers::META), Some(Command::Move(Motion::LineStart)));
    assert_eq!(
        mac.command(Key::Backspace, None, Modifiers::META),
        Some(Command::DeleteBackward(Unit::Paragraph))
    );
    assert_eq!(mac.command(Key::KeyA, Some('a'), Modifiers::CONTROL), None);
    assert_eq!(pc.command(Key::KeyY, Some('z'), Modifiers::CONTROL), Some(Command::Undo));
    assert_eq!(pc.command(Key::KeyA, Some('a'), Modifiers::CONTROL.with(Modifiers::ALT)), None);
}

#[test]
fn its_menu_works_on_the_selection_by_mouse_and_by_keys() {
    let mut ui = alone(TextField::new("one two"));
    let [start, end] = [0, 3].map(|byte| point_of::<TextField>(&mut ui, byte));
    ui.drag(start, end);
    ui.input([MouseDown(MouseButton::Right), MouseUp(MouseButton::Right)]);
    ui.click("Copy");
    assert_eq!(HostRequests::take(&mut ui).copied.unwrap(), "one");
    assert_eq!(selected::<TextField>(&mut ui), "one");

    // With nothing to undo or redo, Cut is the first that can be chosen.
    ui.keys(&[Key::ContextMenu, Key::Enter]);
    type_in(&mut ui, "1");
    assert_eq!(text(&mut ui), "1 two");
}

#[test]
fn enter_presses_a_dialogs_primary_button_and_escape_closes_it() {
    for (key, presses) in [(Key::Enter, 1), (Key::Escape, 0)] {
        let mut ui = TestUi::new(|cx| {
            cx.spawn(Dialog::new("Rename")).children(|cx| {
                cx.spawn(TextField::new("old")).name("it");
                let rename = Button::new("OK").primary().on_click(|cx| {
                    cx.send("renamed");
                    Ok(())
                });
                cx.spawn(DialogButtons).children(|cx| cx.spawn(rename).finish()).map(drop)
            })
        });
        ui.record::<&str>();
        type_in(&mut ui, "new");
        assert_eq!(text(&mut ui), "new");
        ui.keys(&[key]);
        assert_eq!((ui.heard::<&str>().len(), ui.shows("OK")), (presses, false));
    }
}

#[test]
fn typing_goes_on_at_the_caret_after_a_menu_or_a_dialog() -> Result {
    let mut ui = alone(TextField::default());
    ui.spawn(crate::MenuBar::new().menu("File", ["Save"])).try_id()?;
    ui.click("it");
    type_in(&mut ui, "one");
    ui.click("File");
    ui.click("Save");
    type_in(&mut ui, " two");
    ui.spawn(Dialog::new("Saved")).try_id()?;
    ui.settle();
    ui.keys(&[Key::Escape]);
    type_in(&mut ui, " three");
    assert_eq!(text(&mut ui), "one two three");
    Ok(())
}

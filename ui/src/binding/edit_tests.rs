//! Edits begin and end in the same way in every widget, and typed text is never lost or given to the wrong thing.

use std::cell::RefCell;
use std::fmt::Debug;
use std::rc::Rc;

use glam::{Vec2, vec2};
use viewfinder_core::{Color, Component, Context, NodeId, Result, Scene, Service};
use viewfinder_input::InputEvent::{self, MouseDown, MouseMoved, MouseUp};
use viewfinder_input::{Collider, Key, KeyDown, MouseButton, Press};

use crate::testing::TestUi;
use crate::*;

const COMMAND: Key = if cfg!(target_os = "macos") { Key::MetaLeft } else { Key::ControlLeft };

fn type_in(ui: &mut TestUi, text: &str) {
    ui.input(text.chars().map(|character| InputEvent::Text(character.into())));
}

fn hold_and_move(ui: &mut TestUi, from: Vec2, to: Vec2) {
    ui.input([MouseMoved(from), MouseDown(MouseButton::Left), MouseMoved(from.midpoint(to)), MouseMoved(to)]);
}

/// A world with one widget, named "it", that keeps the beginnings and ends of all edits as text.
fn logging<W: ValueWidget<Value: Debug>>(widget: W) -> TestUi {
    let mut ui = TestUi::new(|cx| cx.spawn(widget).name("it").try_id());
    ui.record_as(|edit: &EditBegan<W::Value>| format!("begin {:?}", edit.value));
    ui.record_as(|edit: &EditCommitted<W::Value>| format!("{:?} to {:?}", edit.old, edit.new));
    ui.record_as(|edit: &EditCancelled<W::Value>| format!("cancel {:?}", edit.value));
    ui
}

fn log(ui: &mut TestUi) -> String {
    ui.heard::<String>().join(", ")
}

#[test]
fn a_drag_is_one_edit_and_escape_takes_it_back() {
    let mut slider = logging(Slider::new(0.0..=10.0).step(1.0));
    let mut number = logging(NumberField::new(0.0).range(0.0..=10.0));
    for ui in [&mut slider, &mut number] {
        let (start, end) = (vec2(8.0, 14.0), vec2(700.0, 14.0));
        hold_and_move(ui, start, end);
        ui.keys(&[Key::Escape]);
        ui.input([MouseUp(MouseButton::Left)]);
        assert_eq!(log(ui), "begin 0.0, cancel 0.0");
        ui.run_ticks(60);
        hold_and_move(ui, start, end);
        assert_eq!(log(ui), "begin 0.0");
        ui.input([MouseUp(MouseButton::Left)]);
        ui.keys(&[Key::PageDown]);
        assert_eq!(log(ui), "0.0 to 10.0, begin 10.0, 10.0 to 0.0");
    }
}

#[test]
fn a_choice_is_a_whole_edit() {
    let mut ui = logging(Checkbox::new("Grid"));
    ui.click("Grid");
    assert_eq!(log(&mut ui), "begin false, false to true");
    let mut ui = logging(List::new(["A", "B"]));
    ui.click("B");
    assert_eq!(log(&mut ui), "begin None, None to Some(1)");
    for mut ui in [logging(Dropdown::new(["A", "B"])), logging(RadioGroup::new(["A", "B"]))] {
        ui.keys(&[Key::Tab, Key::Space]);
        ui.click("B");
        assert_eq!(log(&mut ui), "begin 0, 0 to 1");
    }
}

#[test]
fn typing_is_one_edit_and_escape_puts_a_fields_text_back_but_not_an_editors() {
    let mut ui = logging(TextField::new("old"));
    ui.keys(&[Key::Tab]);
    type_in(&mut ui, "new");
    ui.keys(&[Key::Enter]);
    type_in(&mut ui, "er");
    ui.keys(&[Key::Escape]);
    assert_eq!(log(&mut ui), r#"begin "old", "old" to "new", begin "new", cancel "new""#);
    let node = ui.node("it");
    assert_eq!(ui.get::<TextField>(node).unwrap().text(), "new");

    let mut ui = logging(TextEditor::new(""));
    ui.keys(&[Key::Tab]);
    type_in(&mut ui, "page");
    ui.keys(&[Key::Escape]);
    assert_eq!(log(&mut ui), r#"begin "", "" to "page""#);
}

#[test]
fn the_parts_of_a_colour_button_edit_as_the_button() {
    let mut ui = logging(ColorButton::new(Color::RED).opaque());
    ui.record::<EditCommitted<String>>();
    let [red, cyan, green] = [Color::RED, Color::CYAN, Color::GREEN].map(|color| format!("{color:?}"));
    ui.click("it");
    let hue = ui.bounds("Hue").center();
    hold_and_move(&mut ui, hue - Vec2::X * 40.0, hue);
    ui.input([MouseUp(MouseButton::Left)]);
    hold_and_move(&mut ui, hue, hue + Vec2::X * 40.0);
    ui.input([InputEvent::FocusLost, InputEvent::FocusGained]);
    assert_eq!(log(&mut ui), format!("begin {red}, {red} to {cyan}, begin {cyan}, cancel {cyan}"));
    ui.click("it");
    ui.click("Hex code");
    ui.chord(&[COMMAND, Key::KeyA]);
    type_in(&mut ui, "00ff00");
    ui.click_at(vec2(700.0, 500.0));
    assert_eq!(log(&mut ui), format!("begin {cyan}, {cyan} to {green}"));
    assert!(ui.heard::<EditCommitted<String>>().is_empty());
}

#[derive(Default)]
struct Things {
    weights: [i32; 2],
    chosen: usize,
    saved: Vec<[i32; 2]>,
}

impl Service for Things {}

fn choose_second(cx: &mut Context) -> Result {
    cx.service_mut::<Things>().map(|things| things.chosen = 1)
}

fn save(cx: &mut Context) -> Result {
    cx.service_mut::<Things>().map(|things| things.saved.push(things.weights))
}

/// Things weigh 1 and 2, and 42 is typed for the first.
fn typing_42() -> TestUi {
    let mut ui = TestUi::new(|cx| {
        cx.add_service(Things { weights: [1, 2], ..Things::default() })?;
        cx.listen(cx.node(), |cx, press: &KeyDown| if press.key == Key::F2 { save(cx) } else { Ok(()) })?;
        cx.spawn(Layout::column().width(300.0)).children(|cx| {
            let item = MenuItem::new("Save").shortcut(Shortcut::command(Key::KeyS)).on_click(save);
            cx.spawn(MenuBar::new().menu("File", [item]));
            cx.spawn(Layout::column()).name("panel").children(|cx| {
                let field = NumberField::new(0).bind(|it: &mut Things| &mut it.weights[it.chosen]);
                cx.spawn(field).name("weight").finish()
            })?;
            let list = List::new(["First", "Second"]);
            cx.spawn(list.bind_with(|it: &Things| Some(it.chosen), |it, row| it.chosen = row.unwrap_or(0)));
            cx.spawn(Button::new("Next").pointer_only().on_click(choose_second));
            cx.spawn((Button::new("Apply").on_click(save), Shortcut::new(Key::F5)))
                .enabled_if(|it: &Things| it.weights[0] != 1);
            cx.spawn(Collider::rect())
                .name("thing")
                .size(50.0, 50.0)
                .listen(|cx, _: &Press| choose_second(cx));
            Ok(())
        })
    });
    ui.click("weight");
    type_in(&mut ui, "42");
    ui
}

#[test]
fn typed_text_goes_to_the_thing_that_it_was_typed_for() -> Result {
    for chooser in ["Second", "Next", "thing"] {
        let mut ui = typing_42();
        ui.click(chooser);
        let (field, things) = (ui.node("weight"), ui.service::<Things>()?);
        assert_eq!((things.weights, things.chosen), ([42, 2], 1), "{chooser}");
        assert_eq!(ui.get::<NumberField<i32>>(field)?.value(), 2);
    }
    Ok(())
}

#[test]
fn typed_text_is_committed_before_a_shortcut_a_menu_or_a_button_acts() -> Result {
    let ways: [fn(&mut TestUi); 5] = [
        |ui| ui.chord(&[COMMAND, Key::KeyS]),
        |ui| ui.keys(&[Key::F2]),
        |ui| ui.keys(&[Key::F5]),
        |ui| ui.click("Apply"),
        |ui| ["File", "Save"].into_iter().for_each(|label| ui.click(label)),
    ];
    for (index, way) in ways.into_iter().enumerate() {
        let mut ui = typing_42();
        way(&mut ui);
        assert_eq!(ui.service::<Things>()?.saved, [[42, 2]], "{index}");
    }
    Ok(())
}

#[test]
fn typed_text_is_committed_when_its_field_is_hidden_disabled_or_despawned() -> Result {
    let ways: [fn(&mut Context, NodeId) -> Result; 4] = [
        |cx, panel| cx.set_visible(panel, false),
        |cx, panel| cx.set_active(panel, false),
        |cx, panel| cx.set_disabled(panel, true),
        |cx, panel| {
            cx.despawn(panel);
            choose_second(cx)
        },
    ];
    for (index, way) in ways.into_iter().enumerate() {
        let mut ui = typing_42();
        let panel = ui.node("panel");
        way(&mut ui, panel)?;
        ui.settle();
        assert_eq!(ui.service::<Things>()?.weights, [42, 2], "{index}");
    }
    Ok(())
}

#[test]
fn typed_text_is_committed_before_code_binds_its_field_to_another_node_or_unloads_its_scene() -> Result {
    struct Weight(i32);
    impl Component for Weight {}
    let commits = Rc::new(RefCell::new(Vec::new()));
    let heard = Rc::clone(&commits);
    let scene = Scene::new("sheet", move |cx| {
        let (first, heard) = (cx.spawn(Weight(1)).name("first").id(), Rc::clone(&heard));
        cx.spawn(Weight(2)).name("second");
        let field = NumberField::new(0).bind(|it: &mut Weight| &mut it.0).on_commit(move |_, &old, &new| {
            heard.borrow_mut().push((old, new));
            Ok(())
        });
        cx.spawn(field).name("weight").bound_to(first).finish()
    });
    let mut ui = TestUi::new(|cx| -> Result {
        cx.add_scene(scene);
        Ok(())
    });
    let [field, first, second] = ["weight", "first", "second"].map(|name| ui.node(name));
    ui.click("weight");
    type_in(&mut ui, "42");
    ui.insert(field, BoundTo::new(second))?;
    ui.settle();
    assert_eq!((ui.get::<Weight>(first)?.0, ui.get::<Weight>(second)?.0), (42, 2));
    type_in(&mut ui, "7");
    ui.unload();
    assert_eq!(*commits.borrow(), [(1, 42), (2, 7)]);
    Ok(())
}

#[test]
fn escape_does_not_undo_what_code_set_in_the_middle_of_an_edit() -> Result {
    let mut ui = typing_42();
    ui.service_mut::<Things>()?.weights[0] = 9;
    ui.keys(&[Key::Escape]);
    assert_eq!(ui.service::<Things>()?.weights, [9, 2]);
    Ok(())
}

/// Types and presses Ctrl+Z, then types, commits and presses it again. Returns the values after each, and how often the
/// app's own undo ran.
fn undoing<W: ValueWidget>(widget: W, commit: Key) -> ([W::Value; 2], usize) {
    let mut ui = TestUi::new(|cx| {
        let undo = |cx: &mut Context| {
            cx.send(());
            Ok(())
        };
        cx.spawn(widget).name("it").on_shortcut(Shortcut::command(Key::KeyZ), undo).try_id()
    });
    ui.record::<()>();
    let node = ui.node("it");
    ui.keys(&[Key::Tab]);
    let values = [&[][..], &[commit]].map(|keys| {
        type_in(&mut ui, "5");
        ui.keys(keys);
        ui.chord(&[COMMAND, Key::KeyZ]);
        ui.get::<W>(node).unwrap().value()
    });
    (values, ui.heard::<()>().len())
}

#[test]
fn a_field_undoes_only_its_uncommitted_typing_and_an_editor_keeps_its_history_over_a_save() {
    assert_eq!(undoing(NumberField::new(0), Key::Enter), ([0, 5], 1));
    assert_eq!(undoing(TextField::new("0"), Key::Enter), (["0".into(), "5".into()], 1));
    assert_eq!(undoing(TextEditor::new("0"), Key::F2), (["0".into(), "0".into()], 0));
}

#[test]
fn a_shortcut_a_change_handler_and_a_binding_work_again_after_an_error() -> Result {
    fn failing_once() -> impl FnMut(&mut Context) -> Result {
        let mut has_failed = false;
        move |cx| match std::mem::replace(&mut has_failed, true) {
            true => save(cx),
            false => Err(std::io::Error::other("the disk is full").into()),
        }
    }
    let mut ui = TestUi::new(|cx| {
        cx.add_service(Things::default())?;
        let (mut on_change, mut apply) = (failing_once(), failing_once());
        cx.spawn(Checkbox::new("Grid").on_change(move |cx, _| on_change(cx)))
            .on_shortcut(Shortcut::command(Key::KeyS), failing_once())
            .watch(|it: &Things| it.chosen, move |cx, _| apply(cx))
            .try_id()
    });
    for _ in 0..2 {
        ui.chord(&[COMMAND, Key::KeyS]);
        ui.click("Grid");
    }
    assert_eq!((ui.take_faults().len(), ui.service::<Things>()?.saved.len()), (3, 3));
    Ok(())
}

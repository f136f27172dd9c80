use glam::{Vec2, vec2};
use viewfinder_core::internal::frame::FrameContents;
use viewfinder_core::{Compositor, FrameRequest};
use viewfinder_input::InputEvent::{self, MouseDown, MouseMoved, MouseUp, Touch, Wheel};
use viewfinder_input::{Input, Key, MouseButton, TouchPhase};

use super::*;
use crate::TextEditor;

/// Lines of four bytes, each its own number. Five are in view, 18 high.
fn numbered(lines: usize) -> TextEditor {
    TextEditor::new((0..lines).map(|line| format!("{line:03}")).collect::<Vec<_>>().join("\n"))
}

fn top_line(ui: &mut TestUi) -> usize {
    entry::<TextEditor>(ui).view.caret_at(vec2(0.0, 9.0)).byte / 4
}

#[test]
fn the_keyboard_alone_writes_lines_and_the_view_follows_the_caret() {
    let mut ui = alone(numbered(100));
    ui.keys(&[Key::Tab, Key::ArrowDown, Key::End, Key::Enter]);
    type_in(&mut ui, "new");
    assert!(widget::<TextEditor>(&mut ui).text().starts_with("000\n001\nnew\n002"));
    ui.keys(&[Key::PageDown, Key::PageDown]);
    assert_eq!((widget::<TextEditor>(&mut ui).selection().start / 4, top_line(&mut ui)), (10, 8));
    ui.keys(&[Key::ArrowDown; 3]);
    assert_eq!(top_line(&mut ui), 9);
    assert!(ui.bounds("it").contains_rect(candidate_area(&mut ui)));
}

#[test]
fn tab_is_typed_only_where_that_was_asked_for() {
    for (editor, expected) in [(TextEditor::default(), ""), (TextEditor::default().accepts_tab(), "\t")] {
        let mut ui = alone(editor);
        ui.keys(&[Key::Tab, Key::Tab, Key::Escape]);
        assert_eq!(ui.focused(), None);
        assert_eq!(widget::<TextEditor>(&mut ui).text(), expected);
    }
}

#[test]
fn a_drag_selects_across_lines_and_scrolls_below_the_edge_and_three_clicks_take_a_paragraph() {
    let mut ui = alone(numbered(100));
    let [from, to] = [1, 10].map(|byte| point_of::<TextEditor>(&mut ui, byte));
    (0..3).for_each(|_| ui.click_at(to));
    assert_eq!(selected::<TextEditor>(&mut ui), "002\n");
    ui.input([MouseMoved(from), MouseDown(MouseButton::Left), MouseMoved(to)]);
    assert_eq!(selected::<TextEditor>(&mut ui), "00\n001\n00");

    ui.input([MouseMoved(vec2(300.0, 240.0))]);
    ui.run_ticks(30);
    ui.input([MouseUp(MouseButton::Left)]);
    let (line, selection) = (top_line(&mut ui), selected::<TextEditor>(&mut ui));
    assert!(
        (10..30).contains(&line) && selection.ends_with(&format!("{:03}", line + 4)),
        "{line} {selection}"
    );
    ui.run_ticks(30);
    assert_eq!(top_line(&mut ui), line);
}

#[test]
fn the_wheel_the_bar_and_a_finger_scroll_without_moving_the_caret() {
    let mut ui = alone(numbered(1000));
    let (bounds, middle) = (ui.bounds("it"), ui.point("it"));
    ui.input([MouseMoved(middle), Wheel(vec2(0.0, -9.0))]);
    assert_eq!(top_line(&mut ui), 20);

    let bar = vec2(bounds.max.x - 6.0, bounds.min.y + 12.0);
    ui.drag(bar, bar + Vec2::Y * 500.0);
    assert_eq!(top_line(&mut ui), 995);
    ui.click_at(bar.with_y(bounds.center().y));
    assert!((480..515).contains(&top_line(&mut ui)));

    let line = top_line(&mut ui);
    let end = middle - Vec2::Y * 36.0;
    ui.input([
        Touch(1, TouchPhase::Down, middle),
        Touch(1, TouchPhase::Move, end),
        Touch(1, TouchPhase::Up, end),
    ]);
    assert_eq!((top_line(&mut ui), widget::<TextEditor>(&mut ui).selection()), (line + 2, 0..0));
    ui.run_ticks(60);
    ui.input([Touch(2, TouchPhase::Down, middle), Touch(2, TouchPhase::Up, middle)]);
    assert_eq!(widget::<TextEditor>(&mut ui).selection().start / 4, line + 4);
}

#[test]
fn a_log_that_grows_keeps_its_place_until_code_selects_its_end() {
    let mut ui = alone(numbered(900).read_only());
    let (node, middle) = (ui.node("it"), ui.point("it"));
    ui.input([MouseMoved(middle), Wheel(vec2(0.0, -360.0))]);
    let line = top_line(&mut ui);
    ui.get_mut::<TextEditor>(node).unwrap().set_text(numbered(950).text());
    assert!(line > 700 && top_line(&mut ui) == line);
    ui.get_mut::<TextEditor>(node).unwrap().select(usize::MAX..usize::MAX);
    assert_eq!(top_line(&mut ui), 945);
}

#[test]
fn a_ten_megabyte_paste_draws_one_view_of_glyphs_and_can_be_undone() {
    for unit in ["a line\n", "words ", "x"] {
        let mut ui = alone(TextEditor::new("start"));
        ui.keys(&[Key::Tab]);
        ui.input([InputEvent::Paste(unit.repeat(10_000_000 / unit.len()))]);
        ui.chord(&[COMMAND, Key::KeyA]);
        let request = FrameRequest::of(&ui);
        let frame = Compositor::new().frame(&mut ui, request).data().clone();
        let quads = frame.quads.len() + frame.sprites.len();
        assert!((20..400).contains(&quads), "{quads}");
        ui.chord(&[COMMAND, Key::KeyZ]);
        assert_eq!(widget::<TextEditor>(&mut ui).text(), "start");
    }
}

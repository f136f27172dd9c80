//! Text inputs as AccessKit's consumer sees them. Its adapters offer AT-SPI's `Text` and `EditableText` on this basis.

use accesskit_consumer::{NodeRef, Tree};
use viewfinder::AccessTree;
use viewfinder::accesskit::{Action, ActionData, ActionRequest, TreeId};
use viewfinder::prelude::*;

fn open(widget: impl Bundle + Clone + 'static) -> Harness {
    let mut app = Harness::new(move |cx: &mut Context| {
        cx.spawn(widget.clone()).name("input").at(100.0, 50.0).size(200.0, 120.0).finish()
    });
    app.click("input");
    app
}

fn inspect<R>(app: &mut Harness, ask: impl FnOnce(NodeRef<'_>) -> R) -> R {
    let tree = Tree::new(AccessTree::new("Form").update(app.world_mut()), true);
    let input = tree.state().root().children().next().unwrap();
    assert!(input.is_text_input() && input.supports_text_ranges());
    ask(input)
}

/// The text, and the caret's place in code points.
fn read(app: &mut Harness) -> (String, usize) {
    inspect(app, |input| {
        (input.document_range().text(), input.text_selection_focus().unwrap().to_global_usv_index())
    })
}

/// Selects from one code point to another, as AT-SPI does.
fn select(app: &mut Harness, from: usize, to: usize) {
    let selection = inspect(app, |input| {
        let mut range = input.text_position_from_global_usv_index(from).unwrap().to_degenerate_range();
        range.set_end(input.text_position_from_global_usv_index(to).unwrap());
        range.to_text_selection()
    });
    let target_node = AccessTree::new("").update(app.world_mut()).focus;
    let data = Some(ActionData::SetTextSelection(selection));
    let request =
        ActionRequest { action: Action::SetTextSelection, target_tree: TreeId::ROOT, target_node, data };
    app.send(AccessTree::event_for(&request).unwrap());
}

#[test]
fn a_screen_reader_reads_a_field_follows_its_caret_and_selects_in_it() {
    let mut app = open(TextField::new(""));
    assert_eq!(read(&mut app), (String::new(), 0));
    app.type_text("e\u{301}t שלום end").tap(Key::Home).tap(Key::ArrowRight);
    assert_eq!(read(&mut app), ("e\u{301}t שלום end".to_owned(), 2));
    let word =
        inspect(&mut app, |input| input.document_start().forward_to_word_start().to_global_usv_index());
    assert_eq!(word, 4);
    select(&mut app, 4, 8);
    assert_eq!(inspect(&mut app, |input| input.text_selection().unwrap().text()), "שלום");
    assert_eq!(app.type_text("hi").value::<TextField>("input"), "e\u{301}t hi end");

    let caret = inspect(&mut app, |input| input.text_selection().unwrap().bounding_boxes()[0]);
    let drawn = viewfinder::HostRequests::take(app.world_mut()).text_area.unwrap();
    assert!(vec2(caret.x0 as f32, caret.y0 as f32).abs_diff_eq(drawn.min, 0.5), "{caret:?}, {drawn:?}");
    app.assert_replays();
}

#[test]
fn an_editors_lines_are_those_on_the_screen() {
    let text = "The lamp turns once in twelve seconds, all night.\n\nGulls\n";
    let mut app = open(TextEditor::new(text));
    app.chord(&[Key::COMMAND, Key::Home]);
    let mut lines = Vec::new();
    while read(&mut app).1 < text.len() {
        lines.push(inspect(&mut app, |input| {
            let start = input.text_selection_focus().unwrap();
            let mut line = start.to_degenerate_range();
            line.set_end(start.forward_to_line_end());
            line.text()
        }));
        assert!(lines.len() < 9, "{lines:?}");
        app.tap(Key::ArrowDown);
    }
    assert!(lines.len() > 3 && lines.concat() == text, "{lines:?}");
}

#[test]
fn a_password_is_read_as_dots() {
    let mut app = open(TextField::new("").password());
    app.type_text("hunter 2ž");
    assert_eq!(read(&mut app), ("•".repeat(9), 9));
    let all = format!("{:?}", AccessTree::new("").update(app.world_mut()));
    assert!(!all.contains("hunter") && !all.contains('ž'));
    select(&mut app, 6, 9);
    assert_eq!(app.tap(Key::Delete).value::<TextField>("input"), "hunter");
}

#[test]
fn the_caret_is_followed_through_long_lines_huge_graphemes_and_a_long_text() {
    let line = format!("{}a{}z", "word ".repeat(120), "\u{301}".repeat(200));
    let mut app = open(TextField::new(line.as_str()));
    select(&mut app, 590, 590);
    assert_eq!(read(&mut app), (line, 590));

    let mut app = open(TextEditor::new("a line\n".repeat(40_000) + "the end"));
    let (text, caret) = read(app.chord(&[Key::COMMAND, Key::End]));
    assert!(text.len() <= 64 << 10 && text.ends_with("the end") && caret == text.len());
    select(&mut app, caret - 3, caret);
    assert!(app.type_text("last").value::<TextEditor>("input").ends_with("the last"));
}

#[test]
fn number_fields_and_inputs_of_an_apps_own_can_be_read_too() {
    assert_eq!(read(&mut open(NumberField::new(42))).0, "42");
    let mut app = open((Semantics::new(Role::TextInput).with_value("own"), Collider::rect()));
    assert_eq!(inspect(&mut app, |input| input.document_range().text()), "own");
}

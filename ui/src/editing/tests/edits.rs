use super::{LINE, LINES, document};
use crate::editing::document::{Document, MAX_DOCUMENT_BYTES, Rules, Unit};
use crate::editing::history::MAX_STEPS;
use crate::editing::selection::{Caret, Selection};

fn type_keys(document: &mut Document, text: &str) {
    text.chars().for_each(|character| document.type_text(character.encode_utf8(&mut [0; 4])));
}

/// The text after each undo that changes it.
fn undo_all(document: &mut Document) -> Vec<String> {
    std::iter::from_fn(|| {
        let revision = document.revision();
        document.undo();
        (document.revision() != revision).then(|| document.text().to_owned())
    })
    .collect()
}

#[test]
fn backspace_during_composition_belongs_to_the_input_method() {
    let mut document = document(LINE, "abc");
    document.set_preedit("ni", None);
    document.delete_backward(Unit::Grapheme);
    document.set_preedit("n", None);
    assert_eq!(document.text(), "abc");
    document.type_text("你");
    assert_eq!((document.text(), document.preedit()), ("abc你", None));
}

#[test]
fn composing_over_a_selection_is_undone_in_one_step() {
    let mut document = document(LINE, "abc");
    document.select_all();
    document.set_preedit("にほ", Some(1..99));
    assert_eq!(document.preedit().unwrap().cursor, 0..6);
    document.set_preedit("", None);
    document.type_text("日本");
    assert_eq!(undo_all(&mut document), ["abc"]);
    assert_eq!(document.copied(), Some("abc"));
}

#[test]
fn deleting_takes_whole_graphemes() {
    for grapheme in ["👨‍👩‍👧", "e\u{301}", "🇯🇵", "한"] {
        let mut document = document(LINE, &format!("{grapheme}a{grapheme}"));
        document.delete_backward(Unit::Grapheme);
        document.move_caret(Caret::default(), false);
        document.delete_forward(Unit::Grapheme);
        assert_eq!(document.text(), "a");
    }
    let mut flags = document(LINE, &"🇯🇵".repeat(1000));
    flags.delete_backward(Unit::Grapheme);
    assert_eq!(flags.text(), "🇯🇵".repeat(999));
}

#[test]
fn deleting_by_word_stops_at_line_breaks() {
    let mut document = document(LINES, "it's one\n  two, three ");
    let mut texts = Vec::new();
    while !document.text().is_empty() {
        document.delete_backward(Unit::Word);
        texts.push(document.text().to_owned());
    }
    assert_eq!(texts, ["it's one\n  two, ", "it's one\n  ", "it's one\n", "it's one", "it's ", ""]);

    document.set_text("one, two\nthree");
    document.move_caret(Caret::before(3), false);
    document.delete_forward(Unit::Word);
    assert_eq!(document.text(), "one\nthree");
}

#[test]
fn undo_goes_back_by_words_runs_of_deletions_and_pastes() {
    let mut document = document(LINE, "");
    type_keys(&mut document, "one two");
    document.paste("!!");
    (0..3).for_each(|_| document.delete_backward(Unit::Grapheme));
    type_keys(&mut document, "in");
    document.move_caret(Caret::after(8), false);
    type_keys(&mut document, "s");
    assert_eq!(undo_all(&mut document), ["one twin", "one tw", "one two!!", "one two", "one ", ""]);

    (0..9).for_each(|_| document.redo());
    assert_eq!(document.text(), "one twins");
    document.undo();
    type_keys(&mut document, "e");
    document.redo();
    assert_eq!(document.text(), "one twine");
}

#[test]
fn the_history_forgets_its_oldest_steps() {
    let mut document = document(LINE, "");
    (0..MAX_STEPS + 5).for_each(|_| document.paste("x"));
    assert_eq!(undo_all(&mut document).last().unwrap(), "xxxxx");
}

#[test]
fn line_breaks_are_made_uniform_and_control_characters_dropped() {
    let pasted = "a\r\nb\rc\u{2029}d\te\0\u{7f}\u{9b}§€\n";
    for (rules, expected) in [(LINES, "a\nb\nc\nd\te§€\n"), (LINE, "a b c d e§€")] {
        let mut document = document(rules, "");
        document.paste(pasted);
        assert_eq!(document.text(), expected);
    }
}

#[test]
fn a_length_limit_cuts_a_paste_between_graphemes() {
    let mut document = document(Rules { max_length: Some(4), ..LINE }, "ab");
    document.paste("ce\u{301}f");
    assert_eq!(document.text(), "abc");
    type_keys(&mut document, "de");
    assert_eq!(document.text(), "abcd");
    document.select(Selection::of(0..2));
    document.paste("xyz");
    assert_eq!(document.text(), "xycd");
}

#[test]
fn a_paste_beyond_the_size_limit_is_refused() {
    let mut document = document(LINES, "kept");
    document.paste(&"x".repeat(MAX_DOCUMENT_BYTES));
    assert_eq!(document.text(), "kept");
}

#[test]
fn a_password_tells_neither_its_text_nor_its_words_nor_its_past() {
    let mut document = document(Rules { masked: true, ..LINE }, "two words");
    assert_eq!(document.unit_at(Caret::before(1), Unit::Word), 0..9);
    document.select_all();
    assert_eq!(document.copied(), None);
    document.move_caret(Caret::after(9), false);
    document.delete_backward(Unit::Word);
    document.undo();
    assert_eq!(document.text(), "");
}

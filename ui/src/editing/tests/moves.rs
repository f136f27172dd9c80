use glam::Vec2;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use viewfinder_core::{Color, Rect};

use super::{LINE, LINES, document};
use crate::editing::document::{Document, Rules, Unit};
use crate::editing::motion::Motion::{self, *};
use crate::editing::selection::{Caret, Selection};
use crate::editing::view::{View, Viewing};
use crate::text::TextStyle;
use crate::text::engine::TextEngine;

/// Letters are 9.63 wide and lines 20 high.
const STYLE: TextStyle = TextStyle::new(16.0, Color::BLACK).monospace();

struct TestUi {
    document: Document,
    view: View,
    engine: TextEngine,
    size: Vec2,
    column: Option<f32>,
}

impl TestUi {
    /// Ten letters wide, and five lines high if it takes several. The caret is at the start.
    fn new(rules: Rules, text: &str) -> Self {
        let size = Vec2::new(100.0, if rules.multiline { 100.0 } else { 20.0 });
        let (view, engine) = Default::default();
        let mut bench = Self { document: document(rules, text), view, engine, size, column: None };
        bench.go(Start);
        bench
    }

    fn open(&mut self) -> Viewing<'_> {
        self.view.open(&mut self.document, &mut self.engine, self.size, &STYLE)
    }

    fn move_caret(&mut self, motion: Motion, extend: bool) -> usize {
        let mut column = self.column;
        self.open().move_caret(motion, extend, &mut column);
        self.column = column;
        self.document.selection().caret.byte
    }

    fn go(&mut self, motion: Motion) -> usize {
        self.move_caret(motion, false)
    }

    fn caret(&self) -> Rect {
        self.view.caret_rect(&self.document).expect("the caret's block is in view")
    }

    fn shows_caret(&self) -> bool {
        Rect::from_size(self.size).grown(0.1).contains_rect(self.caret())
    }

    fn shaped_bytes(&self) -> usize {
        let blocks = &self.view.blocks;
        (0..blocks.list.len())
            .filter(|&at| blocks.list[at].shaped.is_some())
            .map(|at| blocks.bytes(at).len())
            .sum()
    }
}

#[test]
fn a_letter_and_a_joined_emoji_have_three_caret_stops() {
    let text = "a👨‍👩‍👧";
    let mut bench = TestUi::new(LINE, text);
    assert_eq!([Right; 3].map(|motion| bench.go(motion)), [1, text.len(), text.len()]);
    bench.document.delete_backward(Unit::Grapheme);
    assert_eq!(bench.document.text(), "a");
}

#[test]
fn the_caret_stops_inside_a_ligature() {
    let mut bench = TestUi::new(LINE, "لا");
    let places = [Left; 2].map(|motion| (bench.go(motion), bench.caret().min.x));
    assert_eq!([places[0].0, places[1].0], [2, 4]);
    assert!(places[1].1 < places[0].1 && places[0].1 < 99.0);
}

#[test]
fn the_right_arrow_moves_right_through_any_mix_of_directions() {
    for text in ["ab אבג cd", "אב cd גד", "אבג 12 ד", "ab אבג"] {
        let mut bench = TestUi::new(LINE, text);
        let leftmost = bench.view.caret_at(Vec2::new(-50.0, 10.0));
        bench.document.move_caret(leftmost, false);
        for (motion, sign) in [(Right, 1.0), (Left, -1.0)] {
            for _ in text.chars() {
                let before = bench.caret().min.x;
                bench.go(motion);
                assert!((bench.caret().min.x - before) * sign > 3.0, "{text}");
            }
            let end = bench.caret();
            bench.go(motion);
            assert_eq!(bench.caret(), end);
        }
    }
}

#[test]
fn a_word_move_goes_to_the_far_side_of_the_word_that_is_seen_next() {
    let mut bench = TestUi::new(LINE, "it's, a_b 1.5");
    assert_eq!([WordRight, WordRight, WordRight, WordLeft, WordLeft].map(|m| bench.go(m)), [4, 9, 13, 10, 6]);
    let mut bench = TestUi::new(LINE, "אבג דהו");
    assert_eq!([WordRight, WordLeft, WordLeft, WordRight].map(|m| bench.go(m)), [0, 6, 13, 7]);
}

#[test]
fn up_and_down_keep_their_column_over_a_short_line() {
    let mut bench = TestUi::new(LINES, "abcdefgh\nab\n\nabcdefgh");
    bench.document.move_caret(Caret::before(6), false);
    assert_eq!([Down, Down, Down, Up, Down, Down].map(|motion| bench.go(motion)), [11, 12, 19, 12, 19, 21]);
}

#[test]
fn a_wrap_has_two_places_and_costs_no_key_press() {
    let mut bench = TestUi::new(LINES, "one two three");
    assert_eq!((bench.go(LineEnd), bench.caret().min.y), (8, 0.0));
    assert_eq!((bench.go(Right), bench.caret().min.y), (9, 20.0));
    assert_eq!((bench.go(LineStart), bench.caret().min.y), (8, 20.0));
    assert_eq!((bench.go(Left), bench.caret().min.y), (7, 0.0));
}

#[test]
fn an_arrow_drops_a_selection_at_its_own_side() {
    for (text, left, right) in [("abcd", 0, 4), ("אב", 4, 0)] {
        let mut bench = TestUi::new(LINE, text);
        bench.document.select_all();
        assert_eq!(bench.go(Left), left);
        bench.document.select_all();
        assert_eq!(bench.go(Right), right);
    }
}

#[test]
fn a_selection_across_a_change_of_direction_is_in_two_pieces() {
    let mut bench = TestUi::new(LINE, "abאבג");
    bench.document.select(Selection::of(1..4));
    assert_eq!(bench.view.selection_rects(&bench.document).len(), 2);
}

#[test]
fn a_password_shows_one_dot_for_each_grapheme() {
    let mut bench = TestUi::new(Rules { masked: true, ..LINE }, "אe\u{301}👨‍👩‍👧");
    assert_eq!([Right; 3].map(|motion| bench.go(motion)), [2, 5, 23]);
    assert_eq!(bench.caret(), {
        let mut dots = TestUi::new(LINE, "•••");
        dots.go(End);
        dots.caret()
    });
}

#[test]
fn composed_text_pushes_the_caret_and_is_marked() {
    let mut bench = TestUi::new(LINE, "ab");
    bench.go(Right);
    bench.document.set_preedit("xyz", Some(0..2));
    bench.open().reveal_caret();
    let letters = |x: f32| (x / 9.633).round();
    assert_eq!(letters(bench.caret().min.x), 3.0);
    let [whole, clause] = bench.view.preedit_rects(&bench.document);
    assert_eq!([whole[0].min.x, whole[0].max.x, clause[0].max.x].map(letters), [1.0, 4.0, 3.0]);
}

#[test]
fn paging_and_scrolling_stay_within_the_text() {
    let text: String = (0..2000).map(|line| format!("{line:04}\n")).collect();
    let mut bench = TestUi::new(LINES, &text);
    assert_eq!([PageDown, PageDown, PageUp].map(|motion| bench.go(motion) / 5), [4, 8, 4]);
    let top_line = |bench: &TestUi| bench.view.caret_at(Vec2::new(0.0, 10.0)).byte / 5;
    for line in 5..900 {
        assert!(bench.open().scroll_by(20.0));
        assert_eq!(top_line(&bench), line);
    }
    bench.open().scroll_by(1e30);
    assert_eq!(top_line(&bench), 1996);
    assert!(!bench.open().scroll_by(20.0) && !bench.open().scroll_by(f32::NAN));
    bench.open().scroll_to_share(0.5);
    assert!((980..1020).contains(&top_line(&bench)), "{}", top_line(&bench));
    bench.open().scroll_by(-1e30);
    assert_eq!(top_line(&bench), 0);
}

#[test]
fn of_a_ten_megabyte_paste_only_what_is_seen_is_shaped() {
    for (rules, unit) in [
        (LINES, "a line of words\n"),
        (LINES, "words "),
        (LINES, "x"),
        (LINES, "\n"),
        (LINE, "x"),
        (LINE, "אבג "),
        (Rules { masked: true, ..LINE }, "x"),
    ] {
        let text = unit.repeat(10_000_000 / unit.len());
        let mut bench = TestUi::new(rules, "");
        bench.document.paste(&text);
        bench.open().reveal_caret();
        assert!(bench.shows_caret(), "{unit:?}");
        for motion in [WordLeft, Up, Start, PageDown, End] {
            bench.go(motion);
            bench.document.type_text("y");
            bench.open().reveal_caret();
            assert!(bench.shows_caret() && bench.shaped_bytes() < 70_000, "{unit:?} {motion:?}");
        }
        assert_eq!(bench.document.text().len(), text.len() + 5);
    }
}

#[derive(Clone, Debug)]
enum Action {
    Move(Motion, bool),
    Paste(&'static str, usize),
    Compose(&'static str),
    Delete(Unit, bool),
    Click(f32, f32),
    Scroll(f32),
    Undo,
    Redo,
}

fn any_action() -> impl Strategy<Value = Action> {
    use prop::sample::select;
    let motions =
        [Left, Right, WordLeft, WordRight, Up, Down, PageUp, PageDown, LineStart, LineEnd, Start, End];
    let piece =
        || select(vec!["a", "word ", "\n", "אב ", "\u{301}", "👩\u{200d}", "🇯", "\t", "\u{202e}x", "line\n"]);
    prop_oneof![
        4 => (select(motions.to_vec()), any::<bool>()).prop_map(|(motion, extend)| Action::Move(motion, extend)),
        3 => (piece(), select(vec![1, 1, 1, 7, 7, 600, 4000])).prop_map(|(text, times)| Action::Paste(text, times)),
        1 => piece().prop_map(Action::Compose),
        2 => (select(vec![Unit::Grapheme, Unit::Word, Unit::Paragraph]), any::<bool>())
            .prop_map(|(unit, back)| Action::Delete(unit, back)),
        1 => (-20.0..120.0f32, -20.0..120.0f32).prop_map(|(x, y)| Action::Click(x, y)),
        1 => (-9000.0..9000.0f32).prop_map(Action::Scroll),
        1 => select(vec![Action::Undo, Action::Redo]),
    ]
}

#[test]
fn any_actions_leave_the_caret_in_view_and_can_all_be_undone() {
    let config =
        Config { cases: 40, rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..Config::default() };
    proptest!(config, |(multiline: bool, actions in prop::collection::vec(any_action(), 1..25))| {
        let mut bench = TestUi::new(Rules { multiline, ..LINE }, "start");
        for action in actions {
            match action {
                Action::Move(motion, extend) => _ = bench.move_caret(motion, extend),
                Action::Paste(text, times) => bench.document.paste(&text.repeat(times)),
                Action::Compose(text) => bench.document.set_preedit(text, None),
                Action::Delete(unit, true) => bench.document.delete_backward(unit),
                Action::Delete(unit, false) => bench.document.delete_forward(unit),
                Action::Click(x, y) => {
                    bench.document.cancel_preedit();
                    let caret = bench.open().view().caret_at(Vec2::new(x, y));
                    bench.document.move_caret(caret, false);
                }
                Action::Scroll(distance) => _ = bench.open().scroll_by(distance),
                Action::Undo => bench.document.undo(),
                Action::Redo => bench.document.redo(),
            }
            bench.open().reveal_caret();
            prop_assert!(bench.shows_caret(), "{:?}", bench.caret());
        }
        (0..25).for_each(|_| bench.document.undo());
        prop_assert_eq!(bench.document.text(), "start");
    });
}

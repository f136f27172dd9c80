use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use viewfinder_core::{Color, World};

use super::{STYLE, bundled_world};
use crate::text::TextWidth::{self, MaxContent, MinContent};
use crate::text::flow::{MAX_TEXT_BYTES, Source};
use crate::text::rows::Row;
use crate::text::{Span, Text, TextAlign, TextContext, TextStyle, with_engine};

fn rows(world: &World, text: &str, style: TextStyle, width: impl Into<TextWidth>) -> Vec<Row> {
    with_engine(world, |engine| engine.lay_out_rows(Source::plain(text, &style), width.into()).1)
}

/// Each line's graphemes from left to right.
fn seen(text: &str, style: TextStyle, width: impl Into<TextWidth>) -> Vec<String> {
    let line = |row: &Row| row.cells.iter().map(|cell| &text[cell.bytes.clone()]).collect();
    rows(&bundled_world(), text, style, width).iter().map(line).collect()
}

#[test]
fn lines_break_between_words_and_inside_a_word_only_when_it_is_too_wide() {
    let style = STYLE.monospace();
    let letter = bundled_world().measure_text("m", &style, MaxContent).x;
    assert_eq!(seen("one two three", style, letter * 7.0), ["one two ", "three"]);
    assert_eq!(seen("a abcdefghij", style, letter * 4.0), ["a ", "abcd", "efgh", "ij"]);
    assert_eq!(seen("ab", style, 0.0), ["a", "b"]);
    assert_eq!(seen("one two three", style, MinContent), ["one ", "two ", "three"]);
    assert_eq!(seen("a\u{a0}b c", style, MinContent), ["a\u{a0}b ", "c"]);
    assert_eq!(seen("one two\r\n\nthree\n", style.wrap(false), letter), ["one two", "", "three", ""]);
}

#[test]
fn a_tab_reaches_the_next_stop() {
    let (world, style) = (bundled_world(), STYLE.monospace());
    let width = |text| world.measure_text(text, &style, MaxContent).x;
    for (tabbed, spaced) in [("\tx", "    x"), ("ab\tx", "ab  x"), ("abcd\t\tx", "abcd        x")] {
        assert!((width(tabbed) - width(spaced)).abs() < 0.01, "{tabbed:?}");
    }
}

#[test]
fn the_height_is_the_lines_times_the_line_height() {
    let world = bundled_world();
    assert_eq!(world.measure_text("", &STYLE, 100.0).y, 20.0);
    assert_eq!(world.measure_text("a\nשלום\nc", &STYLE.line_height(2.0), 100.0).y, 96.0);
    assert_eq!(world.measure_text("a\nb", &STYLE.line_height(0.0), 100.0).y, 0.0);
}

#[test]
fn alignment_follows_each_paragraphs_direction() {
    let world = bundled_world();
    let ends = |text, align| {
        let row = &rows(&world, text, STYLE.align(align), 200.0)[0];
        (row.edge_x(0).round(), row.edge_x(usize::MAX).round())
    };
    assert_eq!(ends("abc", TextAlign::Start).0, 0.0);
    assert_eq!(ends("abc", TextAlign::End).1, 200.0);
    assert_eq!(ends("אבג", TextAlign::Start).1, 200.0);
    assert_eq!(ends("אבג", TextAlign::Left).0, 0.0);
    let (left, right) = ends("abc", TextAlign::Center);
    assert_eq!(left, 200.0 - right);

    let justified = rows(&world, "a b c d e unbreakablylongword f", STYLE.align(TextAlign::Justify), 200.0);
    assert_eq!(justified[0].edge_x(9).round(), 200.0);
    assert!(justified[1].edge_x(usize::MAX) < 190.0);
}

#[test]
fn mixed_directions_are_ordered_line_by_line() {
    assert_eq!(seen("ab אבג 12 דה cd", STYLE, MaxContent), ["ab הד 12 גבא cd"]);
    assert_eq!(seen("אב cd גד", STYLE, MaxContent), ["דג cd בא"]);
    assert_eq!(seen("אבג דהו", STYLE, MinContent), [" גבא", "והד"]);
}

#[test]
fn paragraphs_of_opposite_direction_show_all_their_letters() {
    for separator in ['\u{2029}', '\u{1c}', '\u{85}', '\u{2028}'] {
        let text = format!("abc{separator}אבג");
        assert_eq!(seen(&text, STYLE, 100.0), ["abc", "גבא"]);
        let layout = bundled_world().lay_out_text(&text, &STYLE, 100.0);
        assert_eq!(layout.run.glyphs().iter().filter(|glyph| glyph.id.index != 0).count(), 6);
    }
}

#[test]
fn an_ellipsis_ends_what_does_not_fit() {
    let world = bundled_world();
    let ellipsis = world.lay_out_text("…", &STYLE, MaxContent).run.glyphs()[0].id;
    let long = "a rather long sentence that cannot fit in its box";
    for (text, lines) in [(long, 1), (long, 2), ("a\nb", 1), ("משפט ארוך מאוד שלא נכנס לתיבה", 1)]
    {
        let layout = world.lay_out_text(text, &STYLE.max_lines(lines), 100.0);
        assert!(layout.is_truncated() && layout.size().x <= 100.01, "{text}");
        assert_eq!(layout.line_count(), lines as usize);
        assert_eq!(layout.run.glyphs().last().unwrap().id, ellipsis);
    }
    let width = world.measure_text(long, &STYLE, MaxContent).x;
    assert!(!world.lay_out_text(long, &STYLE.ellipsis(), width).is_truncated());
}

#[test]
fn spans_change_size_colour_and_rules_but_not_joining() {
    let world = bundled_world();
    let text = Text::new("a").span(Span::new("b").size(32.0).color(Color::RED).underline()).span("c");
    let layout = text.lay_out(&world, MaxContent);
    let style_runs: Vec<_> = layout.run.glyphs().iter().map(|glyph| (glyph.size, glyph.color)).collect();
    assert_eq!(style_runs, [(16.0, None), (32.0, Some(Color::RED)), (16.0, None)]);
    assert!((layout.size().y - 40.0).abs() < 0.01);
    let [(rule, Some(Color::RED))] = layout.rules[..] else { panic!("{:?}", layout.rules) };
    assert_eq!(rule.min.x, layout.run.glyphs()[1].position.x);
    assert!(rule.min.y > layout.baseline());

    let ids =
        |text: Text| -> Vec<_> { text.lay_out(&world, 99.0).run.glyphs().iter().map(|g| g.id).collect() };
    assert_eq!(ids(Text::new("مر").span(Span::new("حبا").color(Color::RED))), ids(Text::new("مرحبا")));
}

#[test]
fn ten_megabytes_are_cut_short_with_an_ellipsis() {
    let world = bundled_world();
    for unit in ["x", "ab ", "\n", "\u{301}", "א()"] {
        let layout = world.lay_out_text(&unit.repeat(10_000_000 / unit.len()), &STYLE, 300.0);
        assert!(layout.is_truncated() && layout.run.glyphs().len() <= MAX_TEXT_BYTES + 1, "{unit:?}");
    }
}

fn any_text() -> impl Strategy<Value = String> {
    let tricky = "ab -\t\n\r(אب1\u{301}\u{200d}\u{202e}\u{2066}\u{2069}\u{2029}\u{1c}\u{fe0f}👩🇯क्षि日";
    let character =
        prop_oneof![4 => prop::sample::select(tricky.chars().collect::<Vec<_>>()), 1 => any::<char>()];
    prop::collection::vec(character, 0..40).prop_map(String::from_iter)
}

#[test]
fn any_text_at_any_size_gives_finite_places_and_a_cell_for_every_byte() {
    let world = World::default();
    let number =
        || prop::sample::select(vec![0.0, -1.0, 1e-30, 1.0, 14.0, 40.0, 1e30, f32::NAN, f32::INFINITY]);
    let config =
        Config { cases: 1000, rng_seed: RngSeed::Fixed(2), failure_persistence: None, ..Config::default() };
    proptest!(config, |(text in any_text(), size in number(), spacing in number(), width in number(), lines in 0..4u32)| {
        let style = STYLE.size(size).line_height(spacing).align(TextAlign::Justify);
        let rich = Text::new(&text).with_style(style.max_lines(lines)).span(Span::new(&text).size(width).underline());
        let layout = rich.lay_out(&world, width);
        prop_assert!(layout.size().is_finite());
        prop_assert!(layout.run.glyphs().iter().all(|glyph| glyph.position.is_finite()));

        let rows = rows(&world, &text, style, width);
        let covered: usize = rows.iter().flat_map(|row| &row.cells).map(|cell| cell.bytes.len()).sum();
        prop_assert_eq!(covered, text.replace(crate::text::characters::is_line_break, "").len());
    });
}

#[test]
fn text_fits_the_width_that_was_measured_from_it() {
    let world = bundled_world();
    let config = Config { rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..Config::default() };
    proptest!(config, |(text in any_text(), size in 5.0..60.0f32)| {
        let style = STYLE.size(size);
        let natural = world.measure_text(&text, &style, MaxContent);
        prop_assert_eq!(world.measure_text(&text, &style, natural.x), natural);
    });
}

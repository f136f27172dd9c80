use glam::Vec2;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use viewfinder_core::World;
use viewfinder_core::internal::draw::GlyphPixels;

use super::{STYLE, bitmap, bundled_world, ink};
use crate::text::TextWidth::MaxContent;
use crate::text::shaper::{GENERATION_BYTES, Shaper, Word};
use crate::text::{Font, FontError, FontWeight, TextContext, font_fingerprint};

#[test]
fn an_ideograph_has_the_form_of_the_locale() {
    let form = |locale: &str, weight| {
        let mut world = World::default();
        world.set_locale(locale);
        bitmap(&world.lay_out_text("\u{76f4}", &STYLE.weight(weight), MaxContent), 0)
    };
    let of_family = |family: &str| {
        let style = STYLE.font(Font::named(family));
        bitmap(&World::default().lay_out_text("\u{76f4}", &style, MaxContent), 0)
    };
    let (japanese, chinese) = (of_family("Noto Sans CJK JP"), of_family("Noto Sans CJK SC"));
    assert_ne!(japanese, chinese);
    // No face of the family is medium.
    for weight in [FontWeight::REGULAR, FontWeight::MEDIUM] {
        for locale in ["ja", "ja-JP", "ja_JP.UTF-8"] {
            assert_eq!(form(locale, weight), japanese, "{locale}");
        }
        assert_eq!(form("zh-CN", weight), chinese);
    }

    let mut english = World::default();
    english.set_locale("en-GB");
    assert_eq!(bitmap(&english.lay_out_text("\u{76f4}す", &STYLE, MaxContent), 0), japanese);
}

#[test]
fn a_joined_emoji_is_one_premultiplied_picture() {
    for emoji in ["👨‍👩‍👧", "😀", "❤\u{fe0f}", "🇯🇵", "1\u{fe0f}\u{20e3}"] {
        let layout = World::default().lay_out_text(emoji, &STYLE.bold().italic(), MaxContent);
        let GlyphPixels::Color(pixels) = bitmap(&layout, 0).pixels else { panic!("{emoji} has no colour") };
        assert!(pixels.chunks(4).all(|pixel| pixel[..3].iter().all(|&channel| channel <= pixel[3])));
        assert!(layout.size().x < 24.0, "{emoji} is {} wide", layout.size().x);
        let (source, id) = (layout.run.source(), layout.run.glyphs()[0].id);
        assert!(source.outline(id, 600.0).is_none());
        for tiny in [0.01, 0.9, 2.0, 2.5] {
            assert!(source.rasterize(id, tiny, Vec2::ZERO).is_none_or(|bitmap| bitmap.size.x < 5));
        }
    }
}

#[test]
fn bundled_fonts_cover_hebrew_arabic_and_symbols_and_show_a_box_for_the_rest() {
    let world = bundled_world();
    let indices = |text| -> Vec<u32> {
        world.lay_out_text(text, &STYLE, MaxContent).run.glyphs().iter().map(|glyph| glyph.id.index).collect()
    };
    assert!(!indices("Привет שלום مرحبا ✓ → ♞ 😀").contains(&0));
    assert_eq!(indices("日本"), [0, 0]);
}

#[test]
fn bold_is_heavier_italic_leans_and_monospace_is_even() {
    let world = bundled_world();
    let glyph = |text, style| bitmap(&world.lay_out_text(text, &style, MaxContent), 0);
    let weights = [FontWeight::LIGHT, FontWeight::REGULAR, FontWeight::MEDIUM, FontWeight::BOLD];
    let inks = weights.map(|weight| ink(&glyph("H", STYLE.weight(weight))));
    assert!(inks.is_sorted_by(|a, b| a < b), "{inks:?}");
    for style in [STYLE, STYLE.monospace()] {
        assert!(glyph("|", style.italic()).size.x > glyph("|", style).size.x + 2);
    }
    let width = |text, style| world.measure_text(text, &style, MaxContent).x;
    assert_eq!(width("iii", STYLE.monospace()), width("WWW", STYLE.monospace()));
    assert_eq!(width("111", STYLE.tabular_numbers()), width("808", STYLE.tabular_numbers()));
    assert!(width("111", STYLE) < width("808", STYLE));
}

#[test]
fn an_outline_covers_what_the_bitmap_does() {
    let layout = bundled_world().lay_out_text("g", &STYLE.bold(), MaxContent);
    let pixels = bitmap(&layout, 0);
    let bounds = layout.run.source().outline(layout.run.glyphs()[0].id, 32.0).unwrap().bounds();
    assert!(bounds.min.abs_diff_eq(pixels.offset.as_vec2(), 1.1), "{bounds:?}");
    assert!(bounds.size().abs_diff_eq(pixels.size.as_vec2(), 2.1), "{bounds:?}");
}

#[test]
fn an_added_font_is_used_by_name_or_as_the_default_and_gains_a_bold() {
    let mut world = bundled_world();
    let glyph = |world: &World, style| bitmap(&world.lay_out_text("R", &style, MaxContent), 0);
    let inter = glyph(&world, STYLE);
    assert_eq!(glyph(&world, STYLE.font(Font::named("DejaVu Serif"))), inter);

    let serif = world.add_font(dejavu::serif::regular()).unwrap();
    assert_eq!(serif, Font::named("dejavu serif"));
    let (regular, made_bold) = (glyph(&world, STYLE.font(serif)), glyph(&world, STYLE.font(serif).bold()));
    assert_ne!(regular, inter);
    assert!(ink(&made_bold) > ink(&regular));

    assert_eq!(world.add_font(dejavu::serif::bold().to_vec()).unwrap(), serif);
    assert_ne!(glyph(&world, STYLE.font(serif).bold()), made_bold);
    world.set_default_font(serif);
    assert_eq!(glyph(&world, STYLE), regular);
}

#[test]
fn bytes_that_are_no_font_are_refused_and_change_nothing() {
    let mut world = bundled_world();
    let before = font_fingerprint(&world);
    let endless_collection = b"ttcf\0\x01\0\0\xff\xff\xff\xff\0\0\0\0";
    for file in [&[][..], b"not a font at all", &dejavu::serif::regular()[..2000], endless_collection] {
        assert!(world.add_font(file).unwrap_err().downcast_ref::<FontError>().is_some());
    }
    assert_eq!(font_fingerprint(&world), before);
}

#[test]
fn the_fingerprint_follows_the_fonts_and_not_their_use() {
    let (mut world, other) = (bundled_world(), bundled_world());
    world.measure_text("שלום 日本", &STYLE.bold(), MaxContent);
    assert_eq!(font_fingerprint(&world), font_fingerprint(&other));
    assert_ne!(font_fingerprint(&World::default()), font_fingerprint(&other));

    world.add_font(dejavu::serif::regular()).unwrap();
    let with_serif = font_fingerprint(&world);
    assert_ne!(with_serif, font_fingerprint(&other));
    world.add_font(dejavu::serif::regular()).unwrap();
    assert_eq!(font_fingerprint(&world), with_serif);
}

#[test]
fn the_word_cache_stays_within_its_cap() {
    let (mut shaper, mut glyphs) = (Shaper::new(), Vec::new());
    let font = shaper.choose_font(&STYLE.monospace());
    let mut most = 0;
    for number in 0..1500 {
        let text = format!("{number:0>200}");
        shaper.shape(Word { text: &text, rtl: false, japanese: false }, &font, &mut glyphs);
        most = most.max(shaper.cached_bytes());
    }
    assert!((GENERATION_BYTES..2 * GENERATION_BYTES + 16_000).contains(&most), "{most}");
}

#[test]
fn the_pair_table_gives_what_the_shaper_gives() {
    let shaper = std::cell::RefCell::new(Shaper::new());
    let styles = [STYLE, STYLE.weight(FontWeight::MEDIUM), STYLE.bold().italic(), STYLE.tabular_numbers()];
    let config =
        Config { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() };
    proptest!(config, |(bytes in prop::collection::vec(b'!'..=b'~', 1..24), style in 0..styles.len())| {
        let shaper = &mut *shaper.borrow_mut();
        let word = Word { text: str::from_utf8(&bytes).unwrap(), rtl: false, japanese: false };
        let (font, mut fast, mut slow) = (shaper.choose_font(&styles[style]), Vec::new(), Vec::new());
        shaper.shape(word, &font, &mut fast);
        shaper.shape_uncached(word, &font, &mut slow);
        prop_assert_eq!(fast, slow);
        prop_assert_eq!(shaper.cached_bytes(), 0);
    });
}

#[test]
fn a_damaged_font_is_refused_or_drawn_somehow() {
    let (file, accepted) = (dejavu::sans::extra_light(), std::cell::Cell::new(0));
    // Most damage goes to the table directory and the small tables at the two ends.
    let place = prop_oneof![0..600_usize, 0..file.len(), file.len() - 3000..file.len()];
    let config = Config {
        cases: 150,
        rng_seed: RngSeed::Fixed(5),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..Config::default()
    };
    proptest!(config, |(damage in prop::collection::vec((place, any::<u8>()), 1..40))| {
        let mut damaged = file.to_vec();
        damage.into_iter().for_each(|(at, byte)| damaged[at] = byte);
        let mut world = bundled_world();
        let Ok(font) = world.add_font(damaged) else { return Ok(()) };
        accepted.set(accepted.get() + 1);
        let layout = world.lay_out_text("Affine Ågé, ёж 12", &STYLE.font(font).bold().italic().underline(), 60.0);
        prop_assert!(layout.size().is_finite());
        for glyph in layout.run.glyphs() {
            let bitmap = layout.run.source().rasterize(glyph.id, 20.0, Vec2::ZERO);
            prop_assert!(bitmap.is_none_or(|bitmap| bitmap.size.max_element() < 500));
            layout.run.source().outline(glyph.id, 600.0);
        }
    });
    assert!(accepted.get() > 10);
}

//! Colour fonts, which are made here by adding tables to a plain one.

use cosmic_text::skrifa::{FontRef, MetadataProvider};
use viewfinder_core::internal::draw::GlyphPixels;

use super::{STYLE, bitmap, bundled_world, ink};
use crate::text::TextContext;
use crate::text::TextWidth::MaxContent;

/// A glyph with no outline, and one that is a box.
const BLANK: char = '\u{2800}';
const BLOCK: char = '█';

fn glyph(character: char) -> u16 {
    FontRef::new(dejavu::serif::regular()).unwrap().charmap().map(character).unwrap().to_u32() as u16
}

fn words(words: &[u16]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_be_bytes()).collect()
}

/// DejaVu Serif with more tables.
fn font_with(added: &[(&[u8; 4], Vec<u8>)]) -> Vec<u8> {
    let plain = FontRef::new(dejavu::serif::regular()).unwrap();
    let tags = plain.table_directory().table_records().iter().map(|record| record.tag());
    let mut tables: Vec<_> =
        tags.map(|tag| (tag.to_be_bytes(), plain.table_data(tag).unwrap().as_bytes())).collect();
    tables.extend(added.iter().map(|(tag, bytes)| (**tag, &bytes[..])));
    tables.sort_by_key(|table| table.0);
    let (mut head, mut body) = (words(&[1, 0, tables.len() as u16, 0, 0, 0]), Vec::new());
    for (tag, bytes) in &tables {
        let offset = 12 + 16 * tables.len() + body.len();
        head.extend(
            [*tag, [0; 4], (offset as u32).to_be_bytes(), (bytes.len() as u32).to_be_bytes()].as_flattened(),
        );
        body.extend_from_slice(bytes);
        body.resize(body.len().next_multiple_of(4), 0);
    }
    [head, body].concat()
}

/// A paint of this format, whose first field is the offset of `child`.
fn paint(format: u8, fields: &[u16], child: &[u8]) -> Vec<u8> {
    [&[format, 0, 0, 4 + 2 * fields.len() as u8][..], &words(fields), child].concat()
}

/// A gradient from red to blue.
fn gradient(format: u8, fields: &[u16]) -> Vec<u8> {
    paint(format, fields, &[&[0][..], &words(&[2, 0, 0, 0x4000, 0x4000, 1, 0x4000])].concat())
}

fn solid(color: u16) -> Vec<u8> {
    [&[2][..], &words(&[color, 0x4000])].concat()
}

fn block(fill: &[u8]) -> Vec<u8> {
    paint(10, &[glyph(BLOCK)], fill)
}

/// A font in which the blank glyph is this paint, with a palette of red and blue.
fn font_painting(paint: &[u8]) -> Vec<u8> {
    let header = words(&[1, 0, 0, 0, 0, 0, 0, 0, 34, 0, 0, 0, 0, 0, 0, 0, 0]);
    let colr = [&header[..], &words(&[0, 1, glyph(BLANK), 0, 10]), paint].concat();
    let cpal = [&words(&[0, 2, 1, 2, 0, 14, 0])[..], &[0, 0, 255, 255, 255, 0, 0, 255]].concat();
    font_with(&[(b"COLR", colr), (b"CPAL", cpal)])
}

#[test]
fn a_font_of_colr_version_1_draws_its_gradients_and_layers_and_its_plain_glyphs() {
    let composite = |mode: u8, source: &[u8], backdrop: &[u8]| {
        [&[32, 0, 0, 8, mode, 0, 0, 8 + source.len() as u8][..], source, backdrop].concat()
    };
    // The colours at two points, in units of 1/2,048 em from the origin, y up. A pixel is 64 of them.
    let cases = [
        (block(&solid(1)), [(32, 32, [0, 0, 255]), (1056, 1056, [0, 0, 255])]),
        (block(&gradient(4, &[32, 0, 1056, 0, 32, 100])), [(32, 32, [255, 0, 0]), (544, 800, [128, 0, 128])]),
        (
            block(&gradient(6, &[544, 544, 0, 544, 544, 512])),
            [(544, 544, [255, 0, 0]), (544, 800, [128, 0, 128])],
        ),
        (
            block(&gradient(8, &[544, 544, 0xC000, 0x4000])),
            [(544, 800, [191, 0, 64]), (544, 32, [64, 0, 191])],
        ),
        (composite(13, &block(&solid(0)), &block(&solid(1))), [(32, 32, [255, 0, 255]); 2]),
        (composite(5, &solid(0), &block(&solid(1))), [(32, 32, [255, 0, 0]); 2]),
    ];
    for (index, (paint, expected)) in cases.into_iter().enumerate() {
        let mut world = bundled_world();
        let style = STYLE.font(world.add_font(font_painting(&paint)).unwrap());
        let layout = world.lay_out_text(&format!("{BLANK}R"), &style, MaxContent);
        let drawn = bitmap(&layout, 0);
        let GlyphPixels::Color(pixels) = &drawn.pixels else { panic!("case {index} has no colour") };
        for (x, y, [red, green, blue]) in expected {
            let at = (glam::IVec2::new(x / 64, -1 - y / 64) - drawn.offset).as_uvec2();
            let found = pixels.as_chunks::<4>().0[(at.y * drawn.size.x + at.x) as usize];
            let is_near = found.into_iter().zip([red, green, blue, 255]).all(|(a, b)| a.abs_diff(b) <= 2);
            assert!(is_near, "case {index} has {found:?} at ({x}, {y})");
        }
        assert!(layout.run.source().outline(layout.run.glyphs()[0].id, 600.0).is_none());
        assert!(ink(&bitmap(&layout, 1)) > 0);
    }
}

#[test]
fn a_character_that_is_only_an_svg_goes_to_another_font() {
    let ranges =
        [[glyph('R'); 2], [glyph(BLANK); 2]].map(|[first, last]| words(&[first, last, 0, 26, 0, 6])).concat();
    let svg = [&words(&[0, 0, 10, 0, 0, 2])[..], &ranges, b"<svg/>"].concat();
    let mut world = bundled_world();
    let style = STYLE.font(world.add_font(font_with(&[(b"SVG ", svg)])).unwrap());
    let layout = world.lay_out_text(&format!("QR{BLANK}"), &style, MaxContent);
    let fonts: Vec<_> = layout.run.glyphs().iter().map(|glyph| glyph.id.font).collect();
    assert!(fonts[0] == fonts[1] && fonts[0] != fonts[2], "{fonts:?}");
    assert!(ink(&bitmap(&layout, 1)) > 0);
}

mod color_fonts;
mod component;
mod fonts;
mod lines;

use viewfinder_core::internal::draw::{GlyphBitmap, GlyphPixels};
use viewfinder_core::{Color, World};

use super::{TextContext, TextLayout, TextStyle};

const STYLE: TextStyle = TextStyle::new(16.0, Color::BLACK);

/// A world whose text is the same on every machine.
fn bundled_world() -> World {
    let mut world = World::default();
    world.set_uses_system_fonts(false);
    world
}

fn bitmap(layout: &TextLayout, glyph: usize) -> GlyphBitmap {
    let id = layout.run.glyphs()[glyph].id;
    assert_ne!(
        id.index, 0,
        "no font has the glyph; are fonts-noto-cjk and fonts-noto-color-emoji installed?"
    );
    layout.run.source().rasterize(id, 32.0, glam::Vec2::ZERO).expect("the glyph has ink")
}

fn ink(bitmap: &GlyphBitmap) -> u32 {
    let GlyphPixels::Coverage(coverage) = &bitmap.pixels else { panic!("the glyph is coloured") };
    coverage.iter().map(|&value| u32::from(value)).sum()
}

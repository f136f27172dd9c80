//! The fonts of an SVG's text: the bundled ones, so that it looks the same everywhere and no file is read.

use resvg::usvg::{Font, FontData, FontFamily, FontKey, FontResolver, FontStyle};

pub(super) struct BundledFonts;

/// Each key is followed by that of its italic or its bold.
const INTER: u64 = 0;
const MONOSPACE: u64 = 2;
const FALLBACK: u64 = 4;

fn is_monospace(family: &FontFamily) -> bool {
    match family {
        FontFamily::Named(name) => ["Mono", "Courier", "Consol"].iter().any(|part| name.contains(part)),
        other => *other == FontFamily::Monospace,
    }
}

impl FontResolver for BundledFonts {
    fn select_font(&self, font: &Font) -> Option<FontKey> {
        Some(FontKey(match font.families().iter().any(is_monospace) {
            true => MONOSPACE + u64::from(font.weight() >= 600),
            false => INTER + u64::from(font.style() != FontStyle::Normal),
        }))
    }

    fn select_fallback(&self, _: char, font: &Font, _: &[FontKey]) -> Option<FontKey> {
        Some(FontKey(FALLBACK + u64::from(font.weight() >= 600)))
    }

    fn load(&self, key: FontKey) -> Option<FontData> {
        let files: [&'static [u8]; 6] = [
            damascene_fonts_inter::INTER_VARIABLE,
            damascene_fonts_inter::INTER_VARIABLE_ITALIC,
            dejavu::sans_mono::regular(),
            dejavu::sans_mono::bold(),
            dejavu::sans::regular(),
            dejavu::sans::bold(),
        ];
        files.get(key.0 as usize).map(|&file| FontData::new(file, 0))
    }
}

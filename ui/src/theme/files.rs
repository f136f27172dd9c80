//! Themes and fonts as assets.

use viewfinder_core::internal::files::parse_ron_over;
use viewfinder_core::{Asset, AssetFile, Context, NodeId, Result};

use crate::text::{Font, Text, TextContext};
use crate::theme::tokens::Theme;
use crate::widget::api::Ui;

/// A theme file is RON: `Dark` or `Light`, with the tokens that differ, as in `Light(accent: "#d33", radius: 2)`.
///
/// Its [`Handle`](viewfinder_core::Handle) on any node makes it the theme of that node's stage.
impl Asset for Theme {
    fn decode(file: &mut AssetFile) -> Result<Self> {
        let theme = parse_ron_over(&file.text()?, &[("Dark", Self::dark()), ("Light", Self::light())])?;
        theme.check().map(|()| theme)
    }

    fn show(&self, cx: &mut Context, _: NodeId) -> Result {
        cx.set_theme(self.clone())
    }
}

/// A TrueType or OpenType file as an asset. Loading it adds it to the world's fonts, where it stays.
///
/// Its [`Handle`](viewfinder_core::Handle) on a node gives that node's [`Text`] the font.
#[derive(Debug)]
pub struct FontFile {
    /// Until the world takes them.
    bytes: Vec<u8>,
    font: Font,
}

impl FontFile {
    /// Its family, for a style or a theme. That of the placeholder is the default one.
    pub fn font(&self) -> Font {
        self.font
    }
}

impl Asset for FontFile {
    fn decode(file: &mut AssetFile) -> Result<Self> {
        Ok(Self { bytes: file.bytes()?, font: Font::DEFAULT })
    }

    fn prepare(&mut self, cx: &mut Context) -> Result {
        cx.add_font(std::mem::take(&mut self.bytes)).map(|font| self.font = font)
    }

    fn placeholder() -> Option<Self> {
        Some(Self { bytes: Vec::new(), font: Font::DEFAULT })
    }

    fn show(&self, cx: &mut Context, node: NodeId) -> Result {
        if let Ok(text) = cx.get_mut::<Text>(node) {
            text.restyle(|style| style.font(self.font));
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use viewfinder_core::{Color, TextError, World};

    use super::*;

    #[test]
    fn a_theme_file_changes_the_tokens_that_it_names_however_it_was_saved() {
        let clean =
            "// Ours.\nLight(\n    accent: \"#d33\",\n    radius: 2,\n    font: \"DejaVu Sans Mono\",\n)\n";
        let expected =
            Theme { accent: Color::hex(0xDD3333), radius: 2.0, font: Font::MONOSPACE, ..Theme::light() };
        for text in
            [clean.to_owned(), format!("\u{FEFF}{}", clean.replace('\n', "\r\n").replace("    ", "\t"))]
        {
            let mut world = World::default();
            world.embed_asset("thème.ron", text.leak().as_bytes());
            let theme = world.load::<Theme>("thème.ron");
            world.spawn(theme);
            world.tick();
            assert_eq!(*world.theme(), expected);
        }
    }

    #[test]
    fn a_bad_theme_file_names_its_fault_and_changes_nothing() {
        let mut world = World::default();
        world.embed_asset("typo.ron", b"(\n  acent: \"#d33\")");
        world.embed_asset("base.ron", b"Blue()");
        world.embed_asset("nan.ron", b"(radius: NaN)");
        let [typo, base, nan] = ["typo.ron", "base.ron", "nan.ron"].map(|path| {
            let theme = world.load_now::<Theme>(path);
            world.spawn(theme.clone());
            theme.error().unwrap()
        });
        let fault = typo.cause().downcast_ref::<TextError>().unwrap();
        assert_eq!((fault.line, fault.column), (2, 3));
        assert!(base.to_string().contains("Light") && nan.to_string().contains("nan.ron"));
        assert_eq!(*world.theme(), Theme::dark());
    }

    #[test]
    fn a_font_file_restyles_its_text_and_a_cut_off_one_leaves_the_default() {
        let mut world = World::default();
        world.set_uses_system_fonts(false);
        world.embed_asset("serif.ttf", dejavu::serif::regular());
        world.embed_asset("cut.ttf", &dejavu::serif::regular()[..5000]);
        for (path, font) in [("serif.ttf", Font::named("DejaVu Serif")), ("cut.ttf", Font::DEFAULT)] {
            let file = world.load::<FontFile>(path);
            let node = world.spawn((Text::new("Aa"), file.clone())).id();
            world.tick();
            assert_eq!(world.get::<Text>(node).unwrap().style().font, font);
            assert_eq!(file.error().is_some(), font == Font::DEFAULT);
        }
    }
}

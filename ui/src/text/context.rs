//! Fonts and measuring, on the context.

use std::borrow::Cow;
use std::cell::RefCell;

use glam::Vec2;
use viewfinder_core::internal::nodes::touch_all_components;
use viewfinder_core::{Context, Error, Result};

use super::engine::TextEngine;
use super::fallback::FontBook;
use super::flow::Source;
use super::font::Font;
use super::layout::TextLayout;
use super::style::{TextStyle, TextWidth};

/// The engine of a world that has changed its font settings.
#[derive(Default)]
struct OwnEngine(RefCell<TextEngine>);
viewfinder_core::resource!(OwnEngine, HostLink);

thread_local! {
    /// Serves every world of this thread that has the default settings, so they share its caches.
    static SHARED_ENGINE: RefCell<TextEngine> = RefCell::default();
}

/// Runs `work`, which must not come back here, with the world's engine.
pub(crate) fn with_engine<R>(cx: &Context, work: impl FnOnce(&mut TextEngine) -> R) -> R {
    match cx.resource::<OwnEngine>() {
        Some(own) => work(&mut own.0.borrow_mut()),
        None => SHARED_ENGINE.with_borrow_mut(work),
    }
}

fn change_fonts<R>(cx: &mut Context, change: impl FnOnce(&mut FontBook) -> R) -> R {
    touch_all_components(cx);
    change(cx.resource_mut::<OwnEngine>().0.get_mut().book_mut())
}

mod sealed {
    pub trait Sealed {}

    impl Sealed for viewfinder_core::Context {}
}

/// Measures text and chooses fonts. Font settings hold for the whole world, and text already in it follows them.
pub trait TextContext: sealed::Sealed {
    /// The size that text takes: the width of its widest line and the height of all its lines.
    fn measure_text(&self, text: &str, style: &TextStyle, width: impl Into<TextWidth>) -> Vec2;

    /// Lays text out, to be painted by [`text_layout`](super::TextPainter::text_layout).
    fn lay_out_text(&self, text: &str, style: &TextStyle, width: impl Into<TextWidth>) -> TextLayout;

    /// Adds a TrueType or OpenType file and returns its family. Files of one family, such as its regular and its
    /// bold, join each other. Added fonts also serve as fallback, before the bundled and the installed ones.
    ///
    /// # Errors
    /// [`Error::Other`] with a [`FontError`](super::FontError).
    fn add_font(&mut self, file: impl Into<Cow<'static, [u8]>>) -> Result<Font>;

    /// Sets the family that [`Font::DEFAULT`] stands for.
    fn set_default_font(&mut self, font: Font);

    /// Sets whether installed fonts draw what no other font has, as they do by default. Without them text is the
    /// same on every machine, which pixel tests need.
    fn set_uses_system_fonts(&mut self, enabled: bool);

    /// The locale, such as `ja-JP`. It is the system's unless it was set.
    fn locale(&self) -> String;

    /// Sets the locale, which chooses between the Chinese, Japanese and Korean forms of an ideograph.
    fn set_locale(&mut self, locale: &str);
}

impl TextContext for Context {
    fn measure_text(&self, text: &str, style: &TextStyle, width: impl Into<TextWidth>) -> Vec2 {
        with_engine(self, |engine| engine.measure(Source::plain(text, style), width.into()))
    }

    fn lay_out_text(&self, text: &str, style: &TextStyle, width: impl Into<TextWidth>) -> TextLayout {
        with_engine(self, |engine| engine.lay_out(Source::plain(text, style), width.into()))
    }

    fn add_font(&mut self, file: impl Into<Cow<'static, [u8]>>) -> Result<Font> {
        change_fonts(self, |book| book.add(file.into())).map_err(Error::other)
    }

    fn set_default_font(&mut self, font: Font) {
        change_fonts(self, |book| book.set_default(font));
    }

    fn set_uses_system_fonts(&mut self, enabled: bool) {
        change_fonts(self, |book| book.set_uses_installed(enabled));
    }

    fn locale(&self) -> String {
        with_engine(self, |engine| engine.shaper.book().locale().to_owned())
    }

    fn set_locale(&mut self, locale: &str) {
        change_fonts(self, |book| book.set_locale(locale));
    }
}

/// A number that differs between two worlds if their fonts could lay text out differently. While system fonts are in
/// use this lists them, which takes a moment the first time.
pub fn font_fingerprint(cx: &Context) -> u64 {
    with_engine(cx, |engine| engine.shaper.book().fingerprint())
}

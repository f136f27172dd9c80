//! Text in the theme's style.

use std::fmt::Display;

use glam::Vec2;
use serde::{Deserialize, Serialize};
use viewfinder_core::{Color, Component, Context, NodeId, Painter, Result, StateHasher};

use crate::widget::definition::widget_hooks;
use crate::{
    Bindable, Font, FontWeight, Role, Semantics, Span, Text, TextAlign, TextLayout, TextPainter, TextWidth,
    Theme, Ui, UiPainter, Watch, Widget, Wired,
};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
enum Kind {
    #[default]
    Body,
    Caption,
    Heading,
    Title,
}

/// Text in the theme's font and colours. It wraps when its layout leaves it too little room, and is never read as
/// markup.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[must_use]
pub struct Label {
    text: String,
    spans: Vec<Span>,
    kind: Kind,
    muted: bool,
    bold: bool,
    monospace: bool,
    ellipsis: bool,
    color: Option<Color>,
    size: Option<f32>,
    align: TextAlign,
}

impl Label {
    /// Ordinary text.
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    /// Small, muted text.
    pub fn caption(text: impl Into<String>) -> Self {
        Self { kind: Kind::Caption, muted: true, ..Self::new(text) }
    }

    /// The heading of a group.
    pub fn heading(text: impl Into<String>) -> Self {
        Self { kind: Kind::Heading, ..Self::new(text) }
    }

    /// The title of a page.
    pub fn title(text: impl Into<String>) -> Self {
        Self { kind: Kind::Title, ..Self::new(text) }
    }

    /// Ordinary text that follows a service or a component: `Label::showing(|game: &Game| format!("Score {}", game.score))`.
    pub fn showing<S: Bindable<K>, K, T: Display + PartialEq + 'static>(
        text: impl Fn(&S) -> T + 'static,
    ) -> Wired<Self> {
        Self::default().bind_text(text)
    }

    /// Keeps its text at what this gives.
    pub fn bind_text<S: Bindable<K>, K, T: Display + PartialEq + 'static>(
        self,
        text: impl Fn(&S) -> T + 'static,
    ) -> Wired<Self> {
        Wired::new(self)
            .with(Watch::new(text, |cx, text| cx.get_mut::<Self>(cx.node()).map(|it| it.set_text(text))))
    }

    /// Adds a span with looks of its own at the end.
    pub fn span(mut self, span: impl Into<Span>) -> Self {
        self.spans.push(span.into());
        self
    }

    /// In the theme's muted colour.
    pub fn muted(self) -> Self {
        Self { muted: true, ..self }
    }

    /// In a heavier weight.
    pub fn bold(self) -> Self {
        Self { bold: true, ..self }
    }

    /// In the fixed-width font.
    pub fn monospace(self) -> Self {
        Self { monospace: true, ..self }
    }

    /// On one line, ending in "…" if it does not fit.
    pub fn ellipsis(self) -> Self {
        Self { ellipsis: true, ..self }
    }

    /// In this colour, whatever the theme.
    pub fn color(self, color: Color) -> Self {
        Self { color: Some(color), ..self }
    }

    /// At this font size, whatever the theme.
    pub fn size(self, size: f32) -> Self {
        Self { size: Some(size), ..self }
    }

    /// Sets where its lines lie across its box.
    pub fn align(self, align: TextAlign) -> Self {
        Self { align, ..self }
    }

    /// Its text, with that of its spans.
    pub fn text(&self) -> String {
        std::iter::once(self.text.as_str()).chain(self.spans.iter().map(Span::text)).collect()
    }

    /// Replaces its text, spans and all.
    pub fn set_text(&mut self, text: impl Display) {
        self.text = text.to_string();
        self.spans.clear();
    }

    fn styled(&self, theme: &Theme) -> Text {
        let (scale, weight) = match self.kind {
            Kind::Body => (1.0, FontWeight::REGULAR),
            Kind::Caption => (0.92, FontWeight::REGULAR),
            Kind::Heading => (1.08, FontWeight::SEMIBOLD),
            Kind::Title => (1.54, FontWeight::SEMIBOLD),
        };
        let style = theme
            .text_style()
            .size(self.size.unwrap_or((theme.font_size * scale).round()))
            .color(self.color.unwrap_or(if self.muted { theme.text_muted } else { theme.text }))
            .weight(if self.bold { FontWeight::SEMIBOLD } else { weight })
            .font(if self.monospace { Font::MONOSPACE } else { theme.font })
            .align(self.align)
            .max_lines(if self.ellipsis { 1 } else { u32::MAX });
        self.spans.iter().cloned().fold(Text::new(&*self.text).with_style(style), Text::span)
    }
}

impl Widget for Label {
    fn measure(&self, cx: &Context, max_width: f32) -> Vec2 {
        let width = if max_width.is_finite() { max_width.into() } else { TextWidth::MaxContent };
        let (size, scale) = (self.styled(cx.theme()).measure(cx, width), cx.scale_factor());
        // Centred beside a control, it is then a whole number of pixels in, and their baselines meet.
        let control = (cx.theme().control_height * scale).round();
        size.with_y((control + ((size.y * scale - control) / 2.0 - 0.01).ceil() * 2.0).max(0.0) / scale)
    }

    fn describe(&self, _: &Context, _: NodeId) -> Option<Semantics> {
        let is_heading = matches!(self.kind, Kind::Heading | Kind::Title);
        Some(Semantics::new(if is_heading { Role::Heading } else { Role::Label }).with_label(self.text()))
    }
}

impl Component for Label {
    widget_hooks!();

    fn validate(&self) -> Result {
        self.styled(&Theme::dark()).validate()
    }

    fn paint(&self, painter: &mut Painter<'_>) {
        // Layout forgives a sliver of a pixel, so the line breaks must too.
        let layout: TextLayout = self.styled(painter.theme()).lay_out(painter.cx(), painter.size().x + 0.01);
        let origin = Vec2::new(0.0, ((painter.size().y - layout.size().y) / 2.0).max(0.0));
        let opacity = if painter.look().is_disabled { painter.theme().disabled_opacity } else { 1.0 };
        painter.opacity(opacity, |painter| painter.text_layout(origin, &layout));
    }

    fn hash_state(&self, hasher: &mut StateHasher) {
        hasher.add(&self.text);
        self.spans.iter().for_each(|span| hasher.add(span.text()));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Layout;
    use crate::testing::TestUi;

    #[test]
    fn a_label_wraps_in_a_narrow_column_and_pushes_down_what_follows() -> Result {
        let mut ui = TestUi::new(|cx| {
            cx.spawn(Layout::column().width(300.0)).name("column").children(|cx| {
                cx.spawn(Label::new("one two three four five six")).name("long");
                cx.spawn(Label::new("after")).name("after");
                Ok(())
            })
        });
        assert_eq!(ui.bounds("after").min.y, 18.0);
        let column = ui.node("column");
        ui.insert(column, Layout::column().width(100.0))?;
        assert_eq!(ui.bounds("long").size(), Vec2::new(100.0, 36.0));
        assert_eq!(ui.bounds("after").min.y, 36.0);
        Ok(())
    }

    #[test]
    fn spans_are_measured_and_read_out_with_the_rest() {
        let mut ui = TestUi::new(|cx| {
            cx.spawn(Label::new("<b>Press</b> ")).name("plain");
            cx.spawn(Label::new("<b>Press</b> ").span(Span::new("Space").bold())).try_id()
        });
        assert!(ui.bounds("<b>Press</b> Space").width() > ui.bounds("plain").width() + 30.0);
        assert!(ui.spawn(Label::new("x").size(f32::NAN)).try_id().is_err());
    }
}

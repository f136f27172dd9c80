//! The component that shows text.

use std::fmt::{self, Write};

use glam::Vec2;
use serde::{Deserialize, Serialize};
use viewfinder_core::{Color, Component, Context, Error, NodeId, Painter, Result};

use super::context::with_engine;
use super::flow::Source;
use super::layout::TextLayout;
use super::painter::{TextPainter, origin_in};
use super::span::{Span, StyledRange};
use super::style::{TextStyle, TextWidth, style_builders};

/// Text on a node. It wraps to the node's width; a node with no width or no height gets it from the text, and
/// follows as the text changes. Nothing in the text is read as markup.
///
/// ```
/// use viewfinder_core::{Color, World};
/// use viewfinder_ui::{Span, Text};
///
/// let mut world = World::default();
/// let score = world.spawn(Text::new("Score: 0").size(24.0).color(Color::GOLD)).id();
/// world.get_mut::<Text>(score)?.set_text(format_args!("Score: {}", 120));
///
/// world.spawn(Text::new("Press ").span(Span::new("Space").bold()).span(" to jump"));
/// # Ok::<(), viewfinder_core::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "Saved", into = "Saved")]
pub struct Text {
    text: String,
    style: TextStyle,
    spans: Vec<StyledRange>,
}

style_builders!(Text, style);

impl Text {
    /// Text in the default style.
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    /// Replaces the whole style.
    #[must_use]
    pub fn with_style(mut self, style: TextStyle) -> Self {
        self.style = style;
        self
    }

    /// Adds a span at the end.
    #[must_use]
    pub fn span(mut self, span: impl Into<Span>) -> Self {
        self.push(span);
        self
    }

    /// The text of all its spans.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Replaces the text, spans and all, with a string, a number or `format_args!`, in the memory that it has.
    pub fn set_text(&mut self, text: impl fmt::Display) {
        self.text.clear();
        self.spans.clear();
        // Only `text` itself can fail, and what it wrote until then stays.
        _ = write!(self.text, "{text}");
    }

    /// Adds a span at the end.
    pub fn push(&mut self, span: impl Into<Span>) {
        let (start, Span { text, overrides }) = (self.text.len(), span.into());
        self.text.push_str(&text);
        self.spans.push(StyledRange { range: start..self.text.len(), overrides });
    }

    /// The style of all that no span changes.
    pub fn style(&self) -> TextStyle {
        self.style
    }

    /// Changes the style, as in `text.restyle(|style| style.size(20.0))`.
    pub fn restyle(&mut self, change: impl FnOnce(TextStyle) -> TextStyle) {
        self.style = change(self.style);
    }

    /// The width of its widest line and the height of all its lines.
    pub fn measure(&self, cx: &Context, width: impl Into<TextWidth>) -> Vec2 {
        with_engine(cx, |engine| engine.measure(self.source(), width.into()))
    }

    /// Lays it out, to be painted by [`text_layout`](TextPainter::text_layout).
    pub fn lay_out(&self, cx: &Context, width: impl Into<TextWidth>) -> TextLayout {
        with_engine(cx, |engine| engine.lay_out(self.source(), width.into()))
    }

    fn source(&self) -> Source<'_> {
        Source::plain(&self.text, &self.style).with_spans(&self.spans)
    }
}

impl From<&str> for Text {
    fn from(text: &str) -> Self {
        Self::new(text)
    }
}

impl From<String> for Text {
    fn from(text: String) -> Self {
        Self::new(text)
    }
}

/// Text in a scene file: what comes before its spans, and then each of them.
#[derive(Default, Serialize, Deserialize)]
#[serde(rename = "Text", default, deny_unknown_fields)]
struct Saved {
    text: String,
    style: TextStyle,
    spans: Vec<Span>,
}

impl From<Saved> for Text {
    fn from(Saved { text, style, spans }: Saved) -> Self {
        spans.into_iter().fold(Self::new(text).with_style(style), Self::span)
    }
}

impl From<Text> for Saved {
    fn from(Text { mut text, style, spans }: Text) -> Self {
        let plain = spans.first().map_or(text.len(), |span| span.range.start);
        let span = |it: StyledRange| Span { text: text[it.range].to_owned(), overrides: it.overrides };
        let spans = spans.into_iter().map(span).collect();
        text.truncate(plain);
        Self { text, style, spans }
    }
}

/// The sides that text last gave its node, and 0 for one that it did not. A side that still has that length is the
/// text's to change. It is kept apart so that it outlives one `Text` being replaced by another.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct AutoSize(Vec2);

impl Component for AutoSize {
    const IS_PRIVATE: bool = true;
}

/// Gives the node the sides that nobody else has given it.
fn fit_node(cx: &mut Context, node: NodeId) -> Result {
    let (size, given) = (cx.size(node)?, cx.get::<AutoSize>(node)?.0);
    let own = size.cmpeq(Vec2::ZERO) | size.cmpeq(given);
    let mut fitted = size;
    if own.any() {
        let width = if own.test(0) { TextWidth::MaxContent } else { TextWidth::Within(size.x) };
        fitted = Vec2::select(own, cx.get::<Text>(node)?.measure(cx, width).ceil(), size);
        cx.set_size(node, fitted)?;
    }
    cx.get_mut_quietly::<AutoSize>(node)?.0 = Vec2::select(own, fitted, Vec2::ZERO);
    Ok(())
}

impl Component for Text {
    fn main_color(&self) -> Option<Color> {
        Some(self.style.color)
    }

    fn set_main_color(&mut self, color: Color) {
        self.style.color = color;
    }

    fn validate(&self) -> Result {
        let sizes = self.spans.iter().filter_map(|span| span.overrides.size).chain([self.style.size]);
        let values =
            sizes.map(|size| (size, "a font size")).chain([(self.style.line_height, "a line height")]);
        for (value, what) in values {
            if !value.is_finite() {
                return Err(Error::NonFinite { what });
            }
            if value < 0.0 {
                return Err(Error::Invalid { what, why: "must not be negative" });
            }
        }
        Ok(())
    }

    fn attached(cx: &mut Context, node: NodeId) -> Result {
        if !cx.has::<AutoSize>(node) {
            cx.insert(node, AutoSize(Vec2::ZERO))?;
        }
        fit_node(cx, node)
    }

    fn changed(cx: &mut Context, node: NodeId) -> Result {
        fit_node(cx, node)
    }

    fn resized(cx: &mut Context, node: NodeId) -> Result {
        if cx.size(node)? == cx.get::<AutoSize>(node)?.0 { Ok(()) } else { fit_node(cx, node) }
    }

    fn paint(&self, painter: &mut Painter<'_>) {
        let layout = self.lay_out(painter.cx(), painter.size().x);
        painter.text_layout(origin_in(painter.bounds(), &layout, &self.style), &layout);
    }
}

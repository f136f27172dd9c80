//! The multi-line editor.

use std::ops::Range;

use glam::Vec2;
use serde::{Deserialize, Serialize};
use viewfinder_core::{Component, Context, NodeId, Painter, Rect, Result, StateHasher};

use super::build::build;
use super::paint;
use super::state::{Entry, Typable, refresh, text_box, work};
use super::text_value::holds_text;
use crate::containers::scrollbar::THICKNESS;
use crate::editing::document::Rules;
use crate::editing::selection::Selection;
use crate::{Arrow, EditCommitted, Intent, Role, Semantics, TextStyle, Theme, Ui, ValueWidget, Widget};

const USUAL_LINES: u16 = 5;

/// Lines of text to type into, which wrap and scroll. It sends [`Changed<String>`](crate::Changed) after every keystroke.
///
/// What is typed is one [edit](crate::EditBegan), which a shortcut, Escape or leaving the editor commits. Ctrl+Z undoes
/// typing also from before that, unless the app listens for the commits and so has a history of its own.
///
/// Only what is in view is laid out, so it can hold megabytes.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(from = "Saved", into = "Saved")]
#[must_use]
pub struct TextEditor {
    entry: Entry,
    lines: u16,
    monospace: bool,
    /// Code has moved the caret, and the view is to follow once it has a size.
    reveals_caret: bool,
}

impl Default for TextEditor {
    fn default() -> Self {
        Self::new("")
    }
}

impl TextEditor {
    /// An editor that holds this text, with the caret at its start. Here and in a paste, every kind of line break
    /// becomes `\n`, and control characters but the tab go.
    pub fn new(text: impl Into<String>) -> Self {
        Saved { text: text.into(), ..Saved::default() }.into()
    }

    /// Asks for the height of this many lines. The default is 5.
    pub fn lines(self, lines: u16) -> Self {
        Self { lines, ..self }
    }

    /// In the fixed-width font.
    pub fn monospace(self) -> Self {
        Self { monospace: true, ..self }
    }

    /// Has Tab type a tab instead of moving the focus. Shift+Tab and Escape still leave it.
    pub fn accepts_tab(mut self) -> Self {
        self.entry.accepts_tab = true;
        self
    }

    /// Selects these bytes, or the nearest whole graphemes, and scrolls to their end.
    pub fn select(&mut self, bytes: Range<usize>) {
        self.entry.document.select(Selection::of(bytes));
        self.reveals_caret = true;
    }

    /// Above and below the text, so that an editor of one row is as high as a field.
    fn padding(theme: &Theme) -> f32 {
        let style = theme.text_style();
        ((theme.control_height - style.size * style.line_height) / 2.0).round().max(0.0)
    }

    /// Saving a document must not cost its undo history, unless the app hears the commits and can undo them itself.
    fn keeps_history(cx: &Context, node: NodeId) -> bool {
        let root = cx.scene_of(node).and_then(|scene| cx.scene_root(scene)).ok();
        let mut listeners = std::iter::once(node).chain(cx.ancestors(node)).chain(root);
        !listeners.any(|node| cx.listens_for::<EditCommitted<String>>(node))
    }

    fn catch_up(cx: &mut Context, node: NodeId) -> Result {
        let has_size = !text_box::<Self>(cx, node)?.0.is_empty();
        if has_size && std::mem::take(&mut cx.get_mut_quietly::<Self>(node)?.reveals_caret) {
            return work::<Self, _>(cx, node, |viewing, _| viewing.reveal_caret());
        }
        refresh::<Self>(cx, node)
    }
}

holds_text!(TextEditor);

impl Typable for TextEditor {
    fn entry(&self) -> &Entry {
        &self.entry
    }

    fn entry_mut(&mut self) -> &mut Entry {
        &mut self.entry
    }

    fn text_box(&self, _: &Context, theme: &Theme, size: Vec2) -> (Rect, TextStyle) {
        let min = Vec2::new(theme.spacing, Self::padding(theme));
        let style = if self.monospace { theme.text_style().monospace() } else { theme.text_style() };
        (Rect { min, max: (size - min.with_x(THICKNESS + 2.0)).max(min) }, style)
    }

    fn edited(cx: &mut Context, node: NodeId) -> Result {
        Self::announce(cx, node)
    }

    /// Escape is the way out of an editor, and must not throw away pages of text.
    fn escaped(cx: &mut Context) -> Result {
        Self::commit_edit(cx, cx.node())
    }
}

impl Widget for TextEditor {
    fn build(cx: &mut Context, node: NodeId) -> Result {
        build::<Self>(cx, node)?;
        cx.listen_while_enabled(node, move |cx, intent: &Intent| {
            let &Intent::Scroll(way @ (Arrow::Up | Arrow::Down)) = intent else { return Ok(()) };
            let page = text_box::<Self>(cx, node)?.0.height() * way.to_vec2().y;
            cx.consume_event();
            work::<Self, _>(cx, node, |viewing, _| _ = viewing.scroll_by(page))
        })
    }

    fn measure(&self, cx: &Context, max_width: f32) -> Vec2 {
        let (theme, style) = (cx.theme(), cx.theme().text_style());
        let lines = f32::from(self.lines.max(1)) * style.size * style.line_height;
        let width = (10.0 * theme.control_height).min(max_width.max(3.0 * theme.control_height));
        Vec2::new(width, lines.round() + 2.0 * Self::padding(theme))
    }

    fn describe(&self, _: &Context, _: NodeId) -> Option<Semantics> {
        Some(self.entry.describe(Role::MultilineTextInput).scrollable())
    }
}

impl Component for TextEditor {
    fn attached(cx: &mut Context, node: NodeId) -> Result {
        cx.add_widget::<Self>(node)
    }

    fn changed(cx: &mut Context, node: NodeId) -> Result {
        cx.relayout(node)?;
        Self::catch_up(cx, node)
    }

    fn resized(cx: &mut Context, node: NodeId) -> Result {
        Self::catch_up(cx, node)
    }

    fn paint(&self, painter: &mut Painter<'_>) {
        paint::well(painter, false);
        paint::paint(self, painter, true);
    }

    fn hash_state(&self, hasher: &mut StateHasher) {
        hasher.add(self.text());
    }
}

/// An editor in a scene file.
#[derive(Default, Serialize, Deserialize)]
#[serde(rename = "TextEditor", default, deny_unknown_fields)]
struct Saved {
    text: String,
    placeholder: String,
    lines: Option<u16>,
    monospace: bool,
    accepts_tab: bool,
    max_length: Option<usize>,
    read_only: bool,
}

impl From<Saved> for TextEditor {
    fn from(saved: Saved) -> Self {
        let Saved { text, placeholder, lines, monospace, accepts_tab, max_length, read_only } = saved;
        let mut entry = Entry::new(Rules { multiline: true, masked: false, max_length }, &text);
        entry.document.select(Selection::default());
        let entry = Entry { placeholder, accepts_tab, is_read_only: read_only, ..entry };
        Self { entry, lines: lines.unwrap_or(USUAL_LINES), monospace, reveals_caret: false }
    }
}

impl From<TextEditor> for Saved {
    fn from(TextEditor { entry, lines, monospace, .. }: TextEditor) -> Self {
        let (text, max_length) = (entry.document.text().into(), entry.document.rules().max_length);
        let Entry { placeholder, accepts_tab, is_read_only: read_only, .. } = entry;
        Self { text, placeholder, lines: Some(lines), monospace, accepts_tab, max_length, read_only }
    }
}

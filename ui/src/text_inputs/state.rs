//! What every text input holds, and the one way in which it is changed.

use std::fmt;
use std::ops::Range;

use glam::Vec2;
use viewfinder_core::{BehaviourId, Context, Delay, NodeId, Rect, Result};
use viewfinder_input::{Input, Swipes};

use crate::accessibility::text_runs::DESCRIBED_BYTES;
use crate::containers::scrollbar::Scrollbar;
use crate::editing::document::{Document, Rules, Unit};
use crate::editing::view::{View, Viewing};
use crate::text::{TextStyle, with_engine};
use crate::theme::tokens::theme_of;
use crate::{Role, Semantics, Theme, ValueWidget, Widget};

const BLINK: Delay = Delay::Seconds(0.5);
/// After this many half blinks the caret stays on, so that a forgotten field lets the world sleep.
const BLINKS: u32 = 20;

/// What a held pointer is doing.
#[derive(Clone, Debug)]
pub(super) enum Gesture {
    /// It selects by units from the one pressed on, and is at `point` of the text's box.
    Selecting { unit: Unit, pressed: Range<usize>, point: Vec2 },
    /// It has the scroll bar's thumb this far from its top.
    Thumb(f32),
    /// A finger drags the text, and was last at this height.
    Panning(f32),
}

/// The part of an entry that is neither its text nor its view.
#[derive(Clone, Debug, Default)]
pub(super) struct Activity {
    /// The place across the lines that up and down aim for.
    pub column: Option<f32>,
    pub gesture: Option<Gesture>,
    pub scroll_timer: Option<BehaviourId>,
    pub is_caret_on: bool,
    /// The menu of its own that has borrowed the focus.
    pub menu: Option<NodeId>,
    /// Any menu or dialog has the focus, and will give it back.
    pub is_interrupted: bool,
    blink_timer: Option<BehaviourId>,
}

#[derive(Clone, Default)]
pub(super) struct Entry {
    pub document: Document,
    pub view: View,
    pub activity: Activity,
    pub placeholder: String,
    pub is_read_only: bool,
    pub accepts_tab: bool,
}

/// Leaves a password out.
impl fmt::Debug for Entry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Entry").field("text", &self.public_text()).finish_non_exhaustive()
    }
}

impl Entry {
    pub fn new(rules: Rules, text: &str) -> Self {
        let mut document = Document::new(rules);
        document.set_text(text);
        Self { document, ..Self::default() }
    }

    /// The text, unless it is a password.
    pub fn public_text(&self) -> &str {
        if self.document.is_secret() { "" } else { self.document.text() }
    }

    /// Its scroll bar, if it has lines out of view.
    pub fn scrollbar(&self, text_box: Rect) -> Option<Scrollbar> {
        let ((offset, whole), view) = (self.view.scroll_extents(), text_box.height());
        let range = whole - f64::from(view);
        (self.document.rules().multiline && range > 0.5).then_some(Scrollbar { axis: 1, offset, range, view })
    }

    pub fn describe(&self, role: Role) -> Semantics {
        let text = self.document.text();
        let text = &text[..text.floor_char_boundary(DESCRIBED_BYTES)];
        let value =
            if self.document.rules().masked { "•".repeat(text.chars().count()) } else { text.into() };
        let described = Semantics::new(role).with_label(&self.placeholder).with_value(value);
        let hint = Some(&*self.placeholder).filter(|hint| text.is_empty() && !hint.is_empty());
        let described = described.with(|node| hint.into_iter().for_each(|hint| node.set_placeholder(hint)));
        if self.is_read_only { described.with(|node| node.set_read_only()) } else { described.editable() }
    }
}

/// A widget around an [`Entry`].
pub(super) trait Typable: Widget + ValueWidget {
    fn entry(&self) -> &Entry;

    fn entry_mut(&mut self) -> &mut Entry;

    /// Where the text is in a node of this size, and its style.
    fn text_box(&self, cx: &Context, theme: &Theme, size: Vec2) -> (Rect, TextStyle);

    /// The user changed the text.
    fn edited(cx: &mut Context, node: NodeId) -> Result;

    /// The user pressed Escape in it.
    fn escaped(cx: &mut Context) -> Result {
        Self::cancel_edit(cx, cx.node())
    }

    /// The focus came to it, and not just back from its menu.
    fn entered(_cx: &mut Context, _by_pointer: bool) -> Result {
        Ok(())
    }

    /// The focus came back from a dialog, or from a menu that is not its own.
    fn resumed(cx: &mut Context) -> Result {
        Self::entered(cx, false)
    }

    /// The focus left it, and not just for its menu.
    fn left(_cx: &mut Context) -> Result {
        Ok(())
    }

    /// Whether a press here works on the text.
    fn selects_at(&self, _local: Vec2, _text_box: Rect) -> bool {
        true
    }
}

pub(super) fn text_box<W: Typable>(cx: &Context, node: NodeId) -> Result<(Rect, TextStyle)> {
    Ok(cx.get::<W>(node)?.text_box(cx, theme_of(cx, node), cx.size(node)?))
}

/// Lets `change` at the text and its view, and then repaints it and places the input method.
pub(super) fn work<W: Typable, R>(
    cx: &mut Context,
    node: NodeId,
    change: impl FnOnce(&mut Viewing<'_>, &mut Activity) -> R,
) -> Result<R> {
    let (mut change, mut result) = (Some(change), None);
    work_once::<W>(cx, node, &mut |viewing, activity| {
        result = change.take().map(|it| it(viewing, activity))
    })?;
    Ok(result.expect("the change was made"))
}

/// Compiled once for each widget, and not for each of its many changes.
fn work_once<W: Typable>(
    cx: &mut Context,
    node: NodeId,
    change: &mut dyn FnMut(&mut Viewing<'_>, &mut Activity),
) -> Result {
    let (rect, style) = text_box::<W>(cx, node)?;
    let mut entry = std::mem::take(cx.get_mut_quietly::<W>(node)?.entry_mut());
    with_engine(cx, |engine| {
        let mut viewing = entry.view.open(&mut entry.document, engine, rect.size(), &style);
        change(&mut viewing, &mut entry.activity);
        viewing.sync();
    });
    let caret = entry.view.caret_rect(&entry.document).unwrap_or(Rect::ZERO).translated(rect.min);
    let has_hidden_lines = entry.scrollbar(rect).is_some();
    *cx.get_mut_quietly::<W>(node)?.entry_mut() = entry;

    cx.repaint(node);
    if cx.focused() == Some(node) {
        // A caret that has scrolled out of sight must not take the candidate window along.
        let corner = caret.min.min(rect.max - caret.size()).max(rect.min);
        cx.set_text_caret(node, caret.translated(corner - caret.min));
    }
    // Lines that are out of view are scrolled to by a finger, before whatever the editor is in.
    match (cx.has::<Swipes>(node), has_hidden_lines) {
        (false, true) => cx.insert(node, Swipes::VERTICAL)?,
        (true, false) => _ = cx.remove::<Swipes>(node),
        _ => {}
    }
    Ok(())
}

/// Brings the view up to date with the text, the size and the fonts.
pub(super) fn refresh<W: Typable>(cx: &mut Context, node: NodeId) -> Result {
    work::<W, _>(cx, node, |_, _| ())
}

/// Shows the caret if keys would come here, and starts its blinking anew.
pub(super) fn wake_caret<W: Typable>(cx: &mut Context) -> Result {
    blink::<W>(cx, BLINKS)
}

fn blink<W: Typable>(cx: &mut Context, left: u32) -> Result {
    let node = cx.node();
    let has_keys = cx.focused() == Some(node) && cx.is_app_focused() && cx.focused_stage() == cx.stage();
    let timer = (has_keys && left > 0).then(|| cx.after_on(node, BLINK, move |cx| blink::<W>(cx, left - 1)));
    let activity = &mut cx.get_mut_quietly::<W>(node)?.entry_mut().activity;
    let is_on = has_keys && left.is_multiple_of(2);
    let was_on = std::mem::replace(&mut activity.is_caret_on, is_on);
    if let Some(earlier) = std::mem::replace(&mut activity.blink_timer, timer.transpose()?) {
        cx.remove_behaviour(earlier);
    }
    if is_on != was_on {
        cx.repaint(node);
    }
    Ok(())
}

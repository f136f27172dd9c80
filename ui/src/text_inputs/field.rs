//! The single-line text field.

use std::ops::Range;

use glam::Vec2;
use serde::{Deserialize, Serialize};
use viewfinder_core::{Component, Context, Listen, NodeId, Painter, Rect, Result, StateHasher};
use viewfinder_input::Input;

use super::build::build;
use super::keymap::Command;
use super::state::{Entry, Typable, refresh, work};
use super::text_value::holds_text;
use super::{keyboard, paint};
use crate::editing::document::Rules;
use crate::editing::selection::Selection;
use crate::{
    Activated, Icon, Intent, Layout, Role, Semantics, TextStyle, Theme, Ui, UiPainter, ValueWidget, Widget,
    Wired,
};

/// One line of text to type into. It sends [`Changed<String>`](crate::Changed) after every keystroke, and
/// [`Activated`] on Enter.
///
/// What is typed is one [edit](crate::EditBegan). Enter, a shortcut or leaving the field commits it, and Escape puts the
/// old text back. Ctrl+Z undoes only what is not yet committed, and otherwise goes on to the app.
///
/// ```
/// # use viewfinder_core::*;
/// # use viewfinder_ui::*;
/// struct Account {
///     name: String,
/// }
/// impl Service for Account {}
///
/// let mut world = World::default();
/// world.add_service(Account { name: "Ada".into() })?;
/// let field = world.spawn(TextField::default().placeholder("Name").bind(|it: &mut Account| &mut it.name)).id();
/// world.settle();
/// assert_eq!(world.get::<TextField>(field)?.text(), "Ada");
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(from = "Saved", into = "Saved")]
#[must_use]
pub struct TextField {
    entry: Entry,
    icon: Option<Icon>,
    is_invalid: bool,
}

impl TextField {
    /// A field that holds this text. Here and in a paste, line breaks become spaces and control characters go.
    pub fn new(text: impl Into<String>) -> Self {
        Self { entry: Entry::new(Rules::default(), &text.into()), ..Self::default() }
    }

    /// Shows dots. Its text cannot be copied or undone, and is left out of the state hash, of saved scenes and of what
    /// assistive tools get.
    pub fn password(mut self) -> Self {
        self.set_password(true);
        self
    }

    /// With an icon before its text.
    pub fn icon(self, icon: Icon) -> Self {
        Self { icon: Some(icon), ..self }
    }

    /// Calls `handler` with the text when Enter is pressed.
    pub fn on_submit(self, handler: impl FnMut(&mut Context, &str) -> Result + 'static) -> Wired<Self> {
        Wired::new(self).on_submit(handler)
    }

    /// Selects these bytes, or the nearest whole graphemes.
    pub fn select(&mut self, bytes: Range<usize>) {
        self.entry.document.select(Selection::of(bytes));
    }

    /// Changes whether it is a [password](Self::password), as for a button that shows it. While it is shown it
    /// still stays out of recordings and of the state hash.
    pub fn set_password(&mut self, is_password: bool) {
        self.entry.document.set_masked(is_password);
    }

    /// What was committed is the app's to undo.
    fn keeps_history(_: &Context, _: NodeId) -> bool {
        false
    }

    pub(crate) fn is_secret(&self) -> bool {
        self.entry.document.is_secret()
    }

    /// Marks it in the danger colour, or no longer.
    pub fn set_invalid(&mut self, is_invalid: bool) {
        self.is_invalid = is_invalid;
    }
}

impl Wired<TextField> {
    /// See [`TextField::on_submit`].
    pub fn on_submit(self, mut handler: impl FnMut(&mut Context, &str) -> Result + 'static) -> Self {
        self.with(Listen::new(move |cx: &mut Context, event: &Activated| {
            if event.node != cx.node() {
                return Ok(());
            }
            let text = cx.get::<TextField>(event.node)?.value();
            handler(cx, &text)
        }))
    }
}

holds_text!(TextField);

impl Typable for TextField {
    fn entry(&self) -> &Entry {
        &self.entry
    }

    fn entry_mut(&mut self) -> &mut Entry {
        &mut self.entry
    }

    fn text_box(&self, _: &Context, theme: &Theme, size: Vec2) -> (Rect, TextStyle) {
        let left = theme.spacing + self.icon.map_or(0.0, |_| theme.icon_size() + theme.spacing / 2.0);
        (Rect::new(left, 0.0, (size.x - left - theme.spacing).max(0.0), size.y), theme.text_style())
    }

    fn edited(cx: &mut Context, node: NodeId) -> Result {
        Self::announce(cx, node)
    }

    fn entered(cx: &mut Context, by_pointer: bool) -> Result {
        if by_pointer { Ok(()) } else { keyboard::run::<Self>(cx, Command::SelectAll) }
    }

    // Were all selected, the next key would wipe out what was being typed.
    fn resumed(_: &mut Context) -> Result {
        Ok(())
    }
}

impl Widget for TextField {
    fn build(cx: &mut Context, node: NodeId) -> Result {
        build::<Self>(cx, node)?;
        keyboard::listen_while_focused(cx, node, move |cx, intent: &Intent| {
            if *intent == Intent::Activate {
                // With no handler of its own, Enter goes on to the form or the dialog that it is in.
                if cx.listens_for::<Activated>(node) {
                    cx.consume_event();
                }
                cx.bubble(node, Activated { node });
            }
            Ok(())
        })
    }

    fn layout(&self, theme: &Theme) -> Layout {
        Layout::new().min_height(theme.control_height)
    }

    fn measure(&self, cx: &Context, max_width: f32) -> Vec2 {
        let height = cx.theme().control_height;
        Vec2::new((6.0 * height).min(max_width.max(2.0 * height)), height)
    }

    fn describe(&self, _: &Context, _: NodeId) -> Option<Semantics> {
        let role = if self.entry.document.rules().masked { Role::PasswordInput } else { Role::TextInput };
        let invalid = self.is_invalid.then_some(accesskit::Invalid::True);
        Some(self.entry.describe(role).with(|node| invalid.into_iter().for_each(|it| node.set_invalid(it))))
    }
}

impl Component for TextField {
    fn attached(cx: &mut Context, node: NodeId) -> Result {
        cx.add_widget::<Self>(node)
    }

    fn changed(cx: &mut Context, node: NodeId) -> Result {
        if cx.focused() == Some(node) && cx.size(node)?.x > 0.0 {
            return work::<Self, _>(cx, node, |viewing, _| viewing.reveal_caret());
        }
        refresh::<Self>(cx, node)
    }

    fn resized(cx: &mut Context, node: NodeId) -> Result {
        refresh::<Self>(cx, node)
    }

    fn paint(&self, painter: &mut Painter<'_>) {
        let (theme, look, bounds) = (painter.theme(), painter.look(), painter.bounds());
        paint::well(painter, self.is_invalid);
        if let Some(icon) = self.icon {
            let center = Vec2::new(theme.spacing + theme.icon_size() / 2.0 - 1.0, bounds.center().y);
            let rect = Rect::from_center(center, Vec2::splat(theme.icon_size()));
            painter.icon(rect, icon, look.dimmed(theme.text_muted));
        }
        paint::paint(self, painter, true);
    }

    fn hash_state(&self, hasher: &mut StateHasher) {
        hasher.add(self.entry.public_text());
    }
}

/// A field in a scene file.
#[derive(Default, Serialize, Deserialize)]
#[serde(rename = "TextField", default, deny_unknown_fields)]
struct Saved {
    text: String,
    placeholder: String,
    password: bool,
    max_length: Option<usize>,
    read_only: bool,
    icon: Option<Icon>,
}

impl From<Saved> for TextField {
    fn from(Saved { text, placeholder, password, max_length, read_only, icon }: Saved) -> Self {
        let entry = Entry::new(Rules { multiline: false, masked: password, max_length }, &text);
        Self { entry: Entry { placeholder, is_read_only: read_only, ..entry }, icon, is_invalid: false }
    }
}

impl From<TextField> for Saved {
    fn from(TextField { entry, icon, .. }: TextField) -> Self {
        let (Rules { masked, max_length, .. }, text) = (entry.document.rules(), entry.public_text().into());
        let Entry { placeholder, is_read_only, .. } = entry;
        Self { text, placeholder, password: masked, max_length, read_only: is_read_only, icon }
    }
}

//! What a menu offers.

use std::rc::Rc;

use serde::{Deserialize, Serialize};
use viewfinder_core::extend::as_handler;
use viewfinder_core::internal::files::note_left_out;
use viewfinder_core::{Context, NodeId, Result};

use super::origin::MenuOrigin;
use crate::{Arrow, Bindable, Command, Icon, Shortcut};

type Predicate = Rc<dyn Fn(&Context) -> bool>;
type Handler = Rc<dyn Fn(&mut Context, &MenuChosen) -> Result>;

#[derive(Clone, Default, Serialize)]
struct Hooks {
    #[serde(skip)]
    handler: Option<Handler>,
    #[serde(skip)]
    is_enabled: Option<Predicate>,
    #[serde(skip)]
    is_checked: Option<Predicate>,
    #[serde(skip)]
    command: Option<Command>,
}

impl Hooks {
    /// They are never written, and a scene file says so.
    fn skip(&self) -> bool {
        if self.handler.is_some() || self.is_enabled.is_some() || self.is_checked.is_some() {
            note_left_out("a closure in the menu");
        }
        true
    }
}

impl std::fmt::Debug for Hooks {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Hooks").finish_non_exhaustive()
    }
}

/// A line of a menu. Its closures are left out when it is serialised.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[must_use]
pub struct MenuItem {
    pub(super) label: String,
    pub(super) icon: Option<Icon>,
    pub(super) shortcut: Option<Shortcut>,
    pub(super) checked: Option<bool>,
    pub(super) disabled: bool,
    pub(super) separator: bool,
    pub(super) items: Vec<MenuItem>,
    #[serde(skip_deserializing, skip_serializing_if = "Hooks::skip")]
    hooks: Hooks,
}

/// An item was chosen from a menu. It bubbles from the node that the menu was opened for.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MenuChosen {
    /// That node.
    pub node: NodeId,
    /// The item's label.
    pub label: String,
    /// Its place in its own menu or submenu.
    pub index: usize,
    /// Where the menu was opened, and on what.
    pub origin: MenuOrigin,
}

/// Sent to a menu's anchor for a Left or Right that the menu had no use for.
pub(super) struct Sideways(pub Arrow);

fn predicate<S: Bindable<K>, K>(holds: impl Fn(&S) -> bool + 'static) -> Option<Predicate> {
    Some(Rc::new(move |cx: &Context| S::source(cx).ok().flatten().is_some_and(&holds)))
}

impl MenuItem {
    /// An item with this label.
    pub fn new(label: impl Into<String>) -> Self {
        Self { label: label.into(), ..Self::default() }
    }

    /// An item that opens a menu of these.
    pub fn submenu(label: impl Into<String>, items: impl IntoIterator<Item = impl Into<Self>>) -> Self {
        Self { items: items.into_iter().map(Into::into).collect(), ..Self::new(label) }
    }

    /// A line between groups of items.
    pub fn separator() -> Self {
        Self { separator: true, ..Self::default() }
    }

    /// With an icon before its label.
    pub fn icon(self, icon: Icon) -> Self {
        Self { icon: Some(icon), ..self }
    }

    /// Shows a shortcut after its label. In a [`MenuBar`](crate::MenuBar), that shortcut also chooses it.
    pub fn shortcut(self, shortcut: Shortcut) -> Self {
        Self { shortcut: Some(shortcut), ..self }
    }

    /// With a tick, or with room for one.
    pub fn checked(self, checked: bool) -> Self {
        Self { checked: Some(checked), ..self }
    }

    /// With a tick if this holds when its menu opens.
    pub fn checked_if<S: Bindable<K>, K>(mut self, holds: impl Fn(&S) -> bool + 'static) -> Self {
        self.hooks.is_checked = predicate(holds);
        self
    }

    /// Shown, but not to be chosen.
    pub fn disabled(self) -> Self {
        Self { disabled: true, ..self }
    }

    /// Disabled unless this holds.
    pub fn enabled_if<S: Bindable<K>, K>(mut self, holds: impl Fn(&S) -> bool + 'static) -> Self {
        self.hooks.is_enabled = predicate(holds);
        self
    }

    /// Calls `handler` when it is chosen: after its menu has closed, on behalf of the node that it was opened for.
    pub fn on_click(self, handler: impl Fn(&mut Context) -> Result + 'static) -> Self {
        self.on_choose(move |cx, _| handler(cx))
    }

    /// Like [`on_click`](Self::on_click), for a handler that needs to know [where the menu was opened](MenuChosen::origin).
    pub fn on_choose(mut self, handler: impl Fn(&mut Context, &MenuChosen) -> Result + 'static) -> Self {
        self.hooks.handler = Some(Rc::new(handler));
        self
    }

    /// Its label.
    pub fn label(&self) -> &str {
        &self.label
    }

    /// Its submenu's items.
    pub fn items(&self) -> &[Self] {
        &self.items
    }

    pub(super) fn keys(&self) -> Option<Shortcut> {
        // A command's handlers have its shortcuts.
        self.shortcut.filter(|_| self.items.is_empty() && self.hooks.command.is_none())
    }

    pub(super) fn is_enabled(&self, cx: &Context) -> bool {
        !self.disabled && !self.separator && self.hooks.is_enabled.as_ref().is_none_or(|holds| holds(cx))
    }

    /// Runs its predicates, and keeps the results.
    pub(super) fn evaluate(&mut self, cx: &Context) {
        self.disabled = !self.is_enabled(cx);
        if let Some(state) = self.hooks.command.map(|command| command.state(cx)) {
            (self.label, self.checked) = (state.label, state.is_checked);
            self.disabled |= !state.is_enabled;
        }
        self.checked = self.hooks.is_checked.as_ref().map(|holds| holds(cx)).or(self.checked);
    }
}

impl From<&str> for MenuItem {
    fn from(label: &str) -> Self {
        Self::new(label)
    }
}

impl From<Command> for MenuItem {
    fn from(command: Command) -> Self {
        let mut item = Self::new(command.label()).on_click(move |cx| command.run(cx).map(drop));
        (item.icon, item.shortcut, item.hooks.command) = (command.icon, command.shortcuts[0], Some(command));
        item
    }
}

/// Does what an item does, for the current node.
pub(super) fn run(cx: &mut Context, item: &MenuItem, index: usize, origin: MenuOrigin) -> Result {
    let chosen = MenuChosen { node: cx.node(), label: item.label.clone(), index, origin };
    cx.bubble(chosen.node, chosen.clone());
    item.hooks.handler.as_ref().map_or(Ok(()), |handler| as_handler(cx, |cx| handler(cx, &chosen)))
}

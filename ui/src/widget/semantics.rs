//! A node's role, label, value and actions.

use std::ops::RangeInclusive;

pub use accesskit::Role;
use accesskit::{Action, Node};
use serde::{Deserialize, Serialize};
use viewfinder_core::internal::nodes::Id;
use viewfinder_core::{Component, NodeId};

/// What a node is, to assistive tools and to tests. A [`Widget`](crate::Widget) gives its own; on any other node, this is
/// a component. The actions that it offers arrive as [`Intent`](crate::Intent)s.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Semantics(pub(crate) Node);

impl Semantics {
    /// Something with this role.
    pub fn new(role: Role) -> Self {
        Self(Node::new(role))
    }

    /// Sets what it is called. An empty label is none.
    pub fn with_label(self, label: impl Into<String>) -> Self {
        let label = label.into();
        match self.role() {
            _ if label.is_empty() => self,
            // AccessKit reads plain text from the value.
            Role::Label => self.with_value(label),
            _ => self.with(|node| node.set_label(label)),
        }
    }

    /// Sets its value as text.
    pub fn with_value(self, value: impl Into<String>) -> Self {
        self.with(|node| node.set_value(value.into()))
    }

    /// Sets its value as a number in a range.
    pub fn number(self, value: f64, range: RangeInclusive<f64>) -> Self {
        self.with(|node| {
            node.set_numeric_value(value);
            node.set_min_numeric_value(*range.start());
            node.set_max_numeric_value(*range.end());
        })
    }

    /// Sets whether it is checked or switched on.
    pub fn toggled(self, on: bool) -> Self {
        self.with(|node| node.set_toggled(on.into()))
    }

    /// Sets whether it is selected.
    pub fn selected(self, selected: bool) -> Self {
        self.with(|node| node.set_selected(selected))
    }

    /// Sets whether it is open, and offers `Expand` or `Collapse`.
    pub fn expanded(self, open: bool) -> Self {
        self.with(|node| node.set_expanded(open)).offering(&[if open {
            Action::Collapse
        } else {
            Action::Expand
        }])
    }

    /// Names the node, such as a list's row, that the keys work while this one has the focus.
    pub fn current(self, node: NodeId) -> Self {
        self.with(|own| own.set_active_descendant(access_id(node)))
    }

    /// Offers `Activate`.
    pub fn activatable(self) -> Self {
        self.offering(&[Action::Click])
    }

    /// Offers `Increment`, `Decrement` and `SetNumber`.
    pub fn adjustable(self) -> Self {
        self.offering(&[Action::Increment, Action::Decrement, Action::SetValue])
    }

    /// Offers `SetText` and `ReplaceSelection`.
    pub fn editable(self) -> Self {
        self.offering(&[Action::SetValue, Action::ReplaceSelectedText])
    }

    /// Offers `Scroll`.
    pub fn scrollable(self) -> Self {
        self.offering(&[Action::ScrollUp, Action::ScrollDown, Action::ScrollLeft, Action::ScrollRight])
    }

    /// Sets anything else on AccessKit's node.
    pub fn with(mut self, change: impl FnOnce(&mut Node)) -> Self {
        change(&mut self.0);
        self
    }

    fn offering(self, actions: &[Action]) -> Self {
        self.with(|node| actions.iter().for_each(|&action| node.add_action(action)))
    }

    /// Its role.
    pub fn role(&self) -> Role {
        self.0.role()
    }

    /// What it is called.
    pub fn label(&self) -> Option<&str> {
        if self.role() == Role::Label { self.0.value() } else { self.0.label() }
    }

    /// Its value as text.
    pub fn value(&self) -> Option<&str> {
        self.0.value()
    }

    /// All of it, as AccessKit's node.
    pub fn node(&self) -> &Node {
        &self.0
    }

    pub(crate) fn holds_value(&self) -> bool {
        use Role::{ColorWell, MultilineTextInput, PasswordInput, ProgressIndicator, RadioGroup, TextInput};
        let has_one =
            self.0.value().is_some() || self.0.numeric_value().is_some() || self.0.toggled().is_some();
        has_one && !self.is_passive()
            || matches!(
                self.role(),
                ColorWell | MultilineTextInput | PasswordInput | ProgressIndicator | RadioGroup | TextInput
            )
    }

    /// Whether it only tells or holds things.
    pub fn is_passive(&self) -> bool {
        use Role::{Dialog, Group, Heading, Image, Label, Menu, Pane, TabPanel, Tooltip, Window};
        matches!(
            self.role(),
            Label | Heading | Tooltip | Group | Pane | TabPanel | Dialog | Window | Menu | Image
        )
    }
}

/// The label by which assistive tools and tests know a node, in place of any that its widget has.
///
/// A control with neither goes by the label that is its previous sibling.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct AccessibleLabel(String);

impl AccessibleLabel {
    /// One that says this.
    pub fn new(text: impl Into<String>) -> Self {
        Self(text.into())
    }

    /// What it says.
    pub fn text(&self) -> &str {
        &self.0
    }
}

impl Component for AccessibleLabel {}

/// More about a node than its label says, for assistive tools.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct AccessibleHint(String);

impl AccessibleHint {
    /// One that says this.
    pub fn new(text: impl Into<String>) -> Self {
        Self(text.into())
    }

    /// What it says.
    pub fn text(&self) -> &str {
        &self.0
    }
}

impl Component for AccessibleHint {}

pub(crate) fn access_id(node: NodeId) -> accesskit::NodeId {
    accesskit::NodeId(node.bits())
}

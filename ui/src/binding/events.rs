//! The beginning and the end of an edit.

use viewfinder_core::NodeId;

/// The user began to edit a widget's value. It bubbles.
///
/// An edit is one thing that the user would undo: a drag, a spell of typing, a click on a checkbox. Any number of
/// [`Changed`](crate::Changed) follow, and then either one [`EditCommitted`] or one [`EditCancelled`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct EditBegan<T> {
    /// The widget.
    pub node: NodeId,
    /// Its value before the edit.
    pub value: T,
}

/// An edit ended with another value than it began with. It bubbles, after the last [`Changed`](crate::Changed).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct EditCommitted<T> {
    /// The widget.
    pub node: NodeId,
    /// Its value before the edit.
    pub old: T,
    /// Its value now.
    pub new: T,
}

/// An edit was called off, or ended with the value that it began with. It bubbles.
///
/// If the value had to be put back, a [`Changed`](crate::Changed) has said so already.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct EditCancelled<T> {
    /// The widget.
    pub node: NodeId,
    /// Its value before the edit, and now.
    pub value: T,
}

//! Keeping widgets in step with the app's state: the [`source`] that holds it, the pass that [`watch`]es it, and the
//! widgets that have a [`value`], with the edits of that value.

#[cfg(test)]
mod edit_tests;
mod events;
mod keyed_children;
mod open_edits;
mod source;
#[cfg(test)]
mod tests;
mod value;
mod watch;

pub use events::{EditBegan, EditCancelled, EditCommitted};
pub use keyed_children::KeyedChildren;
pub(crate) use keyed_children::KeyedNodes;
pub(crate) use open_edits::commit_where;
pub use source::{Bindable, BoundTo};
pub use value::{ValueWidget, Wired, commit_before_input};
pub(crate) use value::{change_with, open_edit, report_moved_value, restart_edit, show_value};
pub use watch::Watch;
pub(crate) use watch::run as run_bindings;

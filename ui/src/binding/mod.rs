//! Keeping widgets in step with the app's state: the [`source`] that holds it, the pass that [`watch`]es it, and the
//! widgets that have a [`value`].

mod source;
#[cfg(test)]
mod tests;
mod value;
mod watch;

pub use source::{Bindable, BoundTo};
pub use value::{ValueWidget, Wired};
pub use watch::Watch;

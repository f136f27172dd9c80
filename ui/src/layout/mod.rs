//! Carries out each node's [`Layout`](crate::Layout): a [`tree`] of the nodes that take part, taffy in [`solve`], and
//! the [`pass`] that runs them where something changed.

mod convert;
pub(crate) mod overflow;
pub(crate) mod pass;
mod scroll;
mod solve;
pub(crate) mod style;
#[cfg(test)]
mod tests;
mod tree;

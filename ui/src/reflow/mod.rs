//! Carries out each node's [`Layout`](crate::Layout): a [`mirror`] of the nodes that take part, taffy in [`solve`], and
//! the [`pass`] that runs them where something changed.

mod convert;
mod mirror;
pub(crate) mod overflow;
pub(crate) mod pass;
mod scroll;
mod solve;
#[cfg(test)]
mod tests;

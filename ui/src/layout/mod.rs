//! Layout: a [`style`] on each node, a [`mirror`] of the nodes that take part, taffy in [`solve`], and the [`pass`]
//! that runs them where something changed.

mod convert;
mod mirror;
pub(crate) mod overflow;
pub(crate) mod pass;
mod solve;
pub(crate) mod style;
#[cfg(test)]
mod tests;

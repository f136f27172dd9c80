//! What widgets are to assistive tools, and what those ask of them.

pub(crate) mod request;
pub(crate) mod semantics;
#[cfg(test)]
mod tests;
pub(crate) mod tree;

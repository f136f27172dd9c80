//! What widgets are to assistive tools, and what those ask of them.

pub(crate) mod request;
pub(crate) mod semantics;
pub(crate) mod tree;

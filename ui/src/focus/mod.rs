//! Working the UI without a pointer: the focus ring and scopes, moving the focus, shortcuts, and the keys and pad
//! input that do those.

pub(crate) mod keys;
mod moves;
pub(crate) mod scope;
pub(crate) mod shortcut;
#[cfg(test)]
mod tests;

//! Working the UI without a pointer: the focus ring and scopes, moving the focus, shortcuts, and the keys, pad
//! input and assistive tools' requests that do those.

pub(crate) mod keys;
#[cfg(test)]
mod layout_tests;
mod moves;
pub(crate) mod reading_order;
pub(crate) mod request;
pub(crate) mod scope;
pub(crate) mod shortcut;
#[cfg(test)]
mod tests;

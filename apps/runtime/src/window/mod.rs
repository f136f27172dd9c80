//! The loop in a real window. Nothing outside this module knows winit.

mod access;
mod clipboard;
#[cfg(feature = "gamepad")]
mod gamepad;
mod placement;
mod requests;
pub(crate) mod run;
mod translate;

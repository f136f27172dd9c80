//! The loop in a real window. Nothing outside this module knows winit.

mod accessibility;
mod clipboard;
mod crossing;
mod desktop;
mod displays;
mod driver;
#[cfg(feature = "gamepad")]
mod gamepad;
mod keyboard;
mod macos;
#[cfg(feature = "midi-input")]
mod midi;
mod open_window;
mod pacing;
mod placement;
mod requests;
pub(crate) mod run;
mod script_player;
mod translate;
mod windows;

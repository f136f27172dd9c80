//! Where the screen's texture goes: to a window, to a host's image, or back to the CPU.

mod copy;
pub(crate) mod host;
pub(crate) mod pixels;
pub(crate) mod window;

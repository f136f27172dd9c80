//! What passes between the developer tools and the screen that they are on.

use std::time::Duration;

use viewfinder_core::Compositor;
use viewfinder_render::{FrameStats, Renderer};

/// Something that only the tools' host can do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HostCommand {
    Screenshot,
    ToggleFullScreen,
    RestoreWindow,
}

/// What the tools may look at, besides the session.
pub struct Drawing<'a> {
    pub compositor: &'a mut Compositor,
    pub renderer: Option<&'a Renderer>,
}

/// What a frame took.
#[derive(Clone, Copy, Default)]
pub struct FrameCost {
    /// Whether it changed any pixel.
    pub is_drawn: bool,
    pub composing: Duration,
    pub rendering: Duration,
    pub stats: FrameStats,
}

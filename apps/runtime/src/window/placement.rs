//! Full screen, and the way back to where the window first was.

use std::time::{Duration, Instant};

use winit::dpi::{PhysicalPosition, PhysicalSize};
use winit::window::{Fullscreen, Window};

use crate::devtools::requests::HostCommand;

/// How long a window manager may take to leave full screen.
const SETTLING: Duration = Duration::from_millis(1500);

pub(super) struct Placement {
    /// Known once the window has had the focus, on systems that tell.
    position: Option<PhysicalPosition<i32>>,
    size: PhysicalSize<u32>,
    restoring_until: Option<Instant>,
}

impl Placement {
    pub fn of(window: &Window) -> Self {
        Self { position: None, size: window.inner_size(), restoring_until: None }
    }

    pub fn note_focused(&mut self, window: &Window) {
        self.position = self.position.or_else(|| window.outer_position().ok());
    }

    /// Returns the window's new size, if no event will tell it.
    pub fn run(&mut self, window: &Window, command: HostCommand) -> Option<PhysicalSize<u32>> {
        match command {
            HostCommand::ToggleFullScreen => {
                self.restoring_until = None;
                window.set_fullscreen(window.fullscreen().is_none().then_some(Fullscreen::Borderless(None)));
                None
            }
            HostCommand::RestoreWindow => {
                // A window manager first gives back the size from before, and only then takes another.
                let is_large = window.fullscreen().is_some() || window.is_maximized();
                self.restoring_until = is_large.then(|| Instant::now() + SETTLING);
                window.set_fullscreen(None);
                window.set_maximized(false);
                self.restore(window)
            }
            HostCommand::Screenshot => None,
        }
    }

    pub fn note_resized(&mut self, window: &Window) -> Option<PhysicalSize<u32>> {
        self.restoring_until.filter(|&until| Instant::now() < until).and_then(|_| self.restore(window))
    }

    fn restore(&self, window: &Window) -> Option<PhysicalSize<u32>> {
        self.position.into_iter().for_each(|position| window.set_outer_position(position));
        window.request_inner_size(self.size)
    }
}

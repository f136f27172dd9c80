//! Full screen, and the way back to where the window first was.

use winit::dpi::{PhysicalPosition, PhysicalSize};
use winit::window::{Fullscreen, Window};

use crate::errand::Errand;

pub(super) struct Placement {
    /// Known once the window has been drawn, on systems that tell.
    position: Option<PhysicalPosition<i32>>,
    size: PhysicalSize<u32>,
    is_restoring: bool,
}

impl Placement {
    pub fn of(window: &Window) -> Self {
        Self { position: None, size: window.inner_size(), is_restoring: false }
    }

    pub fn note_shown(&mut self, window: &Window) {
        self.position = self.position.or_else(|| window.outer_position().ok());
    }

    /// Returns the window's new size, if no event will tell it.
    pub fn run(&mut self, window: &Window, errand: Errand) -> Option<PhysicalSize<u32>> {
        match errand {
            Errand::ToggleFullScreen => {
                window.set_fullscreen(window.fullscreen().is_none().then_some(Fullscreen::Borderless(None)));
                None
            }
            Errand::RestoreWindow => {
                // A window manager first gives back the size from before, and only then takes another.
                self.is_restoring = window.fullscreen().is_some() || window.is_maximized();
                window.set_fullscreen(None);
                window.set_maximized(false);
                self.restore(window)
            }
            Errand::Screenshot => None,
        }
    }

    pub fn note_resized(&mut self, window: &Window) -> Option<PhysicalSize<u32>> {
        std::mem::take(&mut self.is_restoring).then(|| self.restore(window)).flatten()
    }

    fn restore(&self, window: &Window) -> Option<PhysicalSize<u32>> {
        self.position.into_iter().for_each(|position| window.set_outer_position(position));
        window.request_inner_size(self.size)
    }
}

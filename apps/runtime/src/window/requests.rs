//! Keeps the window's cursor, pointer lock and input method as the world wants them.

use viewfinder_input::{Cursor, HostRequests};
use winit::dpi::{PhysicalPosition, PhysicalSize};
use winit::window::{CursorGrabMode, CursorIcon, Window};

#[derive(Default)]
pub(super) struct WindowRequests {
    applied: HostRequests,
}

impl WindowRequests {
    pub fn apply(&mut self, window: &Window, wanted: &HostRequests, scale_factor: f32) {
        let had = &self.applied;
        if (wanted.cursor, wanted.is_pointer_locked) != (had.cursor, had.is_pointer_locked) {
            window.set_cursor(icon(wanted.cursor));
            window.set_cursor_visible(wanted.cursor != Cursor::Hidden && !wanted.is_pointer_locked);
        }
        if wanted.is_pointer_locked != had.is_pointer_locked {
            // X11 can only confine the pointer, and macOS can only lock it.
            let lock = || {
                window
                    .set_cursor_grab(CursorGrabMode::Locked)
                    .or_else(|_| window.set_cursor_grab(CursorGrabMode::Confined))
            };
            let result =
                if wanted.is_pointer_locked { lock() } else { window.set_cursor_grab(CursorGrabMode::None) };
            if let Err(why) = result {
                tracing::warn!("cannot lock the pointer: {why}");
            }
        }
        if wanted.text_area.is_some() != had.text_area.is_some() {
            window.set_ime_allowed(wanted.text_area.is_some());
        }
        if let Some(area) = wanted.text_area.filter(|&area| had.text_area != Some(area)) {
            let (corner, size) = (area.min * scale_factor, area.size() * scale_factor);
            window.set_ime_cursor_area(
                PhysicalPosition::new(corner.x, corner.y),
                PhysicalSize::new(size.x, size.y),
            );
        }
        self.applied.clone_from(wanted);
    }
}

fn icon(cursor: Cursor) -> CursorIcon {
    match cursor {
        Cursor::Hand => CursorIcon::Pointer,
        Cursor::Text => CursorIcon::Text,
        Cursor::Crosshair => CursorIcon::Crosshair,
        Cursor::Move => CursorIcon::Move,
        Cursor::Grab => CursorIcon::Grab,
        Cursor::Grabbing => CursorIcon::Grabbing,
        Cursor::NotAllowed => CursorIcon::NotAllowed,
        Cursor::Wait => CursorIcon::Wait,
        Cursor::ResizeHorizontal => CursorIcon::EwResize,
        Cursor::ResizeVertical => CursorIcon::NsResize,
        Cursor::ResizeFalling => CursorIcon::NwseResize,
        Cursor::ResizeRising => CursorIcon::NeswResize,
        _ => CursorIcon::Default,
    }
}

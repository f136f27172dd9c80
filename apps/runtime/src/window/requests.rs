//! Keeps the window's title, cursor, pointer lock and input method as the world wants them.

use viewfinder_input::{Cursor, HostRequests};
use winit::dpi::{PhysicalPosition, PhysicalSize};
use winit::raw_window_handle::{HasWindowHandle as _, RawWindowHandle};
use winit::window::{CursorGrabMode, CursorIcon, ImePurpose, Window};

#[derive(Default)]
pub(super) struct WindowRequests {
    applied: HostRequests,
    input_method: Option<ImePurpose>,
    title: String,
}

impl WindowRequests {
    pub fn set_title(&mut self, window: &Window, title: &str) {
        if self.title != title {
            title.clone_into(&mut self.title);
            window.set_title(title);
        }
    }

    /// `is_secret` says whether the text that is being typed is a password.
    pub fn apply(&mut self, window: &Window, wanted: &HostRequests, is_secret: bool, scale_factor: f32) {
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
        let is_wayland =
            window.window_handle().is_ok_and(|it| matches!(it.as_raw(), RawWindowHandle::Wayland(_)));
        let purpose = input_method(wanted.text_area.is_some(), is_secret, is_wayland);
        let is_new = std::mem::replace(&mut self.input_method, purpose) != purpose;
        if is_new {
            window.set_ime_purpose(purpose.unwrap_or_default());
            window.set_ime_allowed(purpose.is_some());
        }
        if let Some(area) = wanted.text_area.filter(|&area| is_new || had.text_area != Some(area)) {
            let (corner, size) = (area.min * scale_factor, area.size() * scale_factor);
            window.set_ime_cursor_area(
                PhysicalPosition::new(corner.x, corner.y),
                PhysicalSize::new(size.x, size.y),
            );
        }
        self.applied.clone_from(wanted);
    }
}

/// What the input method is for, or `None` to turn it off.
///
/// Only Wayland can tell it that the text is a password, and there a keyboard on the screen needs it. Elsewhere it
/// would show the password and remember it.
fn input_method(is_typing: bool, is_secret: bool, is_wayland: bool) -> Option<ImePurpose> {
    match (is_typing, is_secret) {
        (false, _) => None,
        (true, false) => Some(ImePurpose::Normal),
        (true, true) => is_wayland.then_some(ImePurpose::Password),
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

#[cfg(test)]
mod tests {
    use viewfinder_core::Context;
    use viewfinder_ui::{TextField, is_typing_secret};

    use super::*;
    use crate::Harness;

    #[test]
    fn the_input_method_is_told_of_a_password_where_it_can_be_and_is_off_elsewhere() {
        let mut app = Harness::new(|cx: &mut Context| {
            cx.spawn(TextField::new("")).name("user").size(200.0, 30.0);
            cx.spawn(TextField::new("").password()).name("secret").at(0.0, 50.0).size(200.0, 30.0).finish()
        });
        let purposes = |app: &Harness| {
            let is_typing = app.session.requests.text_area.is_some();
            [true, false].map(|is_wayland| input_method(is_typing, is_typing_secret(app.world()), is_wayland))
        };
        assert_eq!(purposes(&app), [None, None]);
        assert_eq!(purposes(app.click("secret")), [Some(ImePurpose::Password), None]);
        assert_eq!(purposes(app.click("user")), [Some(ImePurpose::Normal); 2]);
    }
}

//! Keeps a window's title, icon, cursor, hold on the pointer and input method as the world wants them.

use image::{RgbaImage, imageops};
use viewfinder_core::Image;
use viewfinder_input::{Cursor, HostRequests};
use winit::dpi::{PhysicalPosition, PhysicalSize};
use winit::error::ExternalError;
use winit::event_loop::ActiveEventLoop;
use winit::raw_window_handle::{HasWindowHandle as _, RawWindowHandle};
use winit::window::{CursorGrabMode, CursorIcon, CustomCursor, Icon, ImePurpose, Window};

/// No system shows a larger icon.
const ICON_SIDE: u32 = 256;

#[derive(Default)]
pub(super) struct WindowRequests {
    applied: HostRequests,
    /// How the pointer is held, if it is.
    grab: Option<CursorGrabMode>,
    /// The system cannot confine it, so it is put back whenever it leaves.
    confines_by_hand: bool,
    last_cursor: PhysicalPosition<f64>,
    has_cursor: bool,
    input_method: Option<ImePurpose>,
    title: Option<String>,
    icon: Option<Image>,
}

fn window_icon(image: &Image) -> Option<Icon> {
    let size = image.size();
    let mut pixels = RgbaImage::from_raw(size.x, size.y, image.to_rgba())?;
    if size.max_element() > ICON_SIDE {
        let small = size.map(|side| (side * ICON_SIDE / size.max_element()).max(1));
        pixels = imageops::thumbnail(&pixels, small.x, small.y);
    }
    let (width, height) = pixels.dimensions();
    Icon::from_rgba(pixels.into_raw(), width, height).ok()
}

impl WindowRequests {
    pub fn title(&self) -> &str {
        self.title.as_deref().unwrap_or_default()
    }

    pub fn set_title(&mut self, window: &Window, title: &str) {
        if self.title.as_deref() != Some(title) {
            self.title = Some(title.to_owned());
            // X11 takes no title with a NUL in it, and winit panics on one.
            window.set_title(&title.replace(char::is_control, " "));
        }
    }

    pub fn set_icon(&mut self, window: &Window, icon: Option<&Image>) {
        if self.icon.as_ref() != icon {
            self.icon = icon.cloned();
            window.set_window_icon(icon.and_then(window_icon));
        }
    }

    /// Windows confines the pointer to where the window was when it was asked to.
    pub fn note_moved(&mut self) {
        self.grab.take_if(|_| self.applied.is_pointer_confined);
    }

    /// Notes where the mouse is, or with `None` that it has left.
    pub fn note_cursor(&mut self, window: &Window, position: Option<PhysicalPosition<f64>>) {
        (self.last_cursor, self.has_cursor) = (position.unwrap_or(self.last_cursor), position.is_some());
        if self.confines_by_hand {
            let (size, at) = (window.inner_size().cast::<f64>(), self.last_cursor);
            let inside = PhysicalPosition::new(
                at.x.min(size.width - 1.0).max(0.0),
                at.y.min(size.height - 1.0).max(0.0),
            );
            if position != Some(inside) {
                _ = window.set_cursor_position(inside);
            }
        }
    }

    fn hold_pointer(&mut self, window: &Window, wanted: &HostRequests) {
        let mode = match (wanted.is_pointer_locked, wanted.is_pointer_confined) {
            (true, _) => Some(CursorGrabMode::Locked),
            (_, is_confined) => is_confined.then_some(CursorGrabMode::Confined),
        };
        let was_held = self.applied.is_pointer_locked || self.applied.is_pointer_confined;
        if mode == self.grab && mode.is_some() == was_held {
            return;
        }
        // The system would bring it to the nearest edge, where it scrolls a view.
        if mode == Some(CursorGrabMode::Confined) && !was_held {
            let (size, at) = (window.inner_size().cast::<f64>(), self.last_cursor);
            // X11 also reports where a pointer outside the window is, when the window gets the focus.
            if !(self.has_cursor && (0.0..size.width).contains(&at.x) && (0.0..size.height).contains(&at.y)) {
                _ = window.set_cursor_position(PhysicalPosition::new(size.width / 2.0, size.height / 2.0));
            }
        }
        // X11 can only confine the pointer, and macOS can only lock it.
        let result = match window.set_cursor_grab(mode.unwrap_or(CursorGrabMode::None)) {
            Err(ExternalError::NotSupported(_)) if wanted.is_pointer_locked => {
                window.set_cursor_grab(CursorGrabMode::Confined)
            }
            result => result,
        };
        self.confines_by_hand = mode.is_some() && matches!(result, Err(ExternalError::NotSupported(_)));
        if self.confines_by_hand {
            _ = window.set_cursor_grab(CursorGrabMode::None);
        }
        // Otherwise it is tried again: a window manager holds the pointer itself while it hands over the focus.
        self.grab = mode.filter(|_| result.is_ok() || self.confines_by_hand);
    }

    /// Whether the system has yet to let it hold the pointer.
    pub fn awaits_pointer(&self) -> bool {
        self.grab.is_none() && (self.applied.is_pointer_locked || self.applied.is_pointer_confined)
    }

    /// `is_secret` says whether the text that is being typed is a password.
    pub fn apply(
        &mut self,
        (event_loop, window): (&ActiveEventLoop, &Window),
        wanted: &HostRequests,
        is_secret: bool,
        scale_factor: f32,
    ) {
        self.hold_pointer(window, wanted);
        let (had, look) =
            (&self.applied, |it: &HostRequests| (it.cursor, it.is_pointer_locked, it.is_pointer_confined));
        if look(wanted) != look(had) {
            // On Windows, winit pins a cursor that is both hidden and confined to the middle. A clear one moves.
            let is_clear = wanted.cursor == Cursor::Hidden && wanted.is_pointer_confined;
            match is_clear.then(|| CustomCursor::from_rgba([0; 4], 1, 1, 0, 0).ok()).flatten() {
                Some(clear) => window.set_cursor(event_loop.create_custom_cursor(clear)),
                None => window.set_cursor(icon(wanted.cursor)),
            }
            window.set_cursor_visible(
                (wanted.cursor != Cursor::Hidden || is_clear) && !wanted.is_pointer_locked,
            );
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

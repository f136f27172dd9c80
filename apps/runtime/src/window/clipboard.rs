//! The system's clipboard.

use winit::event_loop::OwnedDisplayHandle;

use crate::session::Clipboard;

/// The clipboard of the window system that this display belongs to.
pub(super) fn open(display: OwnedDisplayHandle) -> Box<dyn Clipboard> {
    #[cfg(target_os = "linux")]
    if let Some(clipboard) = wayland::WaylandClipboard::new(display) {
        return Box::new(clipboard);
    }
    #[cfg(not(target_os = "linux"))]
    let _ = display;
    Box::<SystemClipboard>::default()
}

/// Opened at first use. Where there is none, copying and pasting still work within the app.
#[derive(Default)]
struct SystemClipboard {
    system: Option<arboard::Clipboard>,
    own: String,
}

impl SystemClipboard {
    fn system(&mut self) -> Option<&mut arboard::Clipboard> {
        if self.system.is_none() {
            self.system = arboard::Clipboard::new()
                .inspect_err(|why| tracing::warn!("no system clipboard: {why}"))
                .ok();
        }
        self.system.as_mut()
    }
}

impl Clipboard for SystemClipboard {
    fn write(&mut self, text: String) {
        // Windows's own text boxes break a line only at both characters.
        let native =
            if cfg!(windows) { text.replace("\r\n", "\n").replace('\n', "\r\n") } else { text.clone() };
        if let Some(Err(why)) = self.system().map(|system| system.set_text(native)) {
            tracing::warn!("cannot copy: {why}");
        }
        self.own = text;
    }

    fn read(&mut self) -> String {
        match self.system().map(arboard::Clipboard::get_text) {
            None => self.own.clone(),
            Some(Ok(text)) => text.replace("\r\n", "\n"),
            // It holds a picture, or nothing.
            Some(Err(arboard::Error::ContentNotAvailable)) => String::new(),
            Some(Err(why)) => {
                tracing::warn!("cannot paste: {why}");
                String::new()
            }
        }
    }
}

/// Wayland gives the clipboard only to the connection whose window has the keyboard, so arboard cannot reach it.
#[cfg(target_os = "linux")]
mod wayland {
    use winit::raw_window_handle::{HasDisplayHandle as _, RawDisplayHandle};

    use super::{Clipboard, OwnedDisplayHandle};

    pub struct WaylandClipboard {
        system: smithay_clipboard::Clipboard,
        own: String,
        _display: OwnedDisplayHandle,
    }

    impl WaylandClipboard {
        /// It cannot wait for its first use, since it must see the key or the click that a copy answers.
        pub fn new(display: OwnedDisplayHandle) -> Option<Self> {
            let RawDisplayHandle::Wayland(handle) = display.display_handle().ok()?.as_raw() else {
                return None;
            };
            // SAFETY: `_display` keeps the connection open, and is dropped after `system`.
            let system = unsafe { smithay_clipboard::Clipboard::new(handle.display.as_ptr()) };
            Some(Self { system, own: String::new(), _display: display })
        }
    }

    impl Clipboard for WaylandClipboard {
        fn write(&mut self, text: String) {
            self.system.store(&text);
            self.own = text;
        }

        fn read(&mut self) -> String {
            self.system.load().unwrap_or_else(|why| {
                let has_no_text =
                    why.kind() == std::io::ErrorKind::NotFound || why.to_string().contains("empty");
                // Otherwise the window lacks the keyboard, as it may while a script plays.
                if has_no_text { String::new() } else { self.own.clone() }
            })
        }
    }
}

//! The system's clipboard.

use crate::session::Clipboard;

/// Opened at first use. Where there is none, copying and pasting still work within the app.
#[derive(Default)]
pub(super) struct SystemClipboard {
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
        if let Some(Err(why)) = self.system().map(|system| system.set_text(&text)) {
            tracing::warn!("cannot copy: {why}");
        }
        self.own = text;
    }

    fn read(&mut self) -> String {
        // A clipboard that holds a picture, or nothing, pastes no text.
        self.system().map(|system| system.get_text().unwrap_or_default()).unwrap_or_else(|| self.own.clone())
    }
}

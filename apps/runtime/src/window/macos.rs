//! The keys of the application menu of macOS.
//!
//! winit's default menu has a Quit that ends the process without asking the app, so the loop is opened without that
//! menu, and its keys are handled here.

use viewfinder_input::{Key, Keystroke, Modifiers};
use winit::event_loop::{ActiveEventLoop, EventLoopBuilder};
#[cfg(target_os = "macos")]
use winit::platform::macos::{ActiveEventLoopExtMacOS as _, EventLoopBuilderExtMacOS as _};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum MenuCommand {
    Quit,
    Hide,
    HideOthers,
}

impl MenuCommand {
    pub fn of(stroke: Keystroke) -> Option<Self> {
        match (stroke.logical(), stroke.modifiers) {
            (Key::KeyQ, Modifiers::META) => Some(Self::Quit),
            (Key::KeyH, Modifiers::META) => Some(Self::Hide),
            (Key::KeyH, held) if held == Modifiers::META.with(Modifiers::ALT) => Some(Self::HideOthers),
            _ => None,
        }
    }
}

pub(super) fn remove_default_menu<T>(_builder: &mut EventLoopBuilder<T>) {
    #[cfg(target_os = "macos")]
    _builder.with_default_menu(false);
}

pub(super) fn hide(_event_loop: &ActiveEventLoop) {
    #[cfg(target_os = "macos")]
    _event_loop.hide_application();
}

pub(super) fn hide_others(_event_loop: &ActiveEventLoop) {
    #[cfg(target_os = "macos")]
    _event_loop.hide_other_applications();
}

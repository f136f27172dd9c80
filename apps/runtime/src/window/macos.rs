//! The keys of the application menu of macOS, and its ways to quit.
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

/// Has Quit in the Dock, and logging out, call `ask` in place of ending the process. Call it once the loop is open.
#[cfg(target_os = "macos")]
pub(super) fn ask_before_quitting(ask: impl Fn() + 'static) {
    use std::cell::OnceCell;
    use std::ffi::{c_char, c_void};

    type Object = *const c_void;
    type ShouldTerminate = extern "C" fn(Object, Object, Object) -> usize;
    const TERMINATE_CANCEL: usize = 0;

    #[link(name = "objc")]
    unsafe extern "C" {
        fn objc_getClass(name: *const c_char) -> Object;
        fn sel_registerName(name: *const c_char) -> Object;
        fn class_addMethod(class: Object, name: Object, method: ShouldTerminate, types: *const c_char) -> i8;
    }
    thread_local! {
        static ASK: OnceCell<Box<dyn Fn()>> = const { OnceCell::new() };
    }
    extern "C" fn should_terminate(_: Object, _: Object, _: Object) -> usize {
        ASK.with(|ask| ask.get().into_iter().for_each(|ask| ask()));
        TERMINATE_CANCEL
    }

    ASK.with(|slot| _ = slot.set(Box::new(ask)));
    // SAFETY: winit offers no way to refuse, and its delegate lacks this method. The strings end in NUL, the types are
    // those of `applicationShouldTerminate:`, and the runtime ignores a class that is null.
    unsafe {
        let delegate = objc_getClass(c"WinitApplicationDelegate".as_ptr());
        let name = sel_registerName(c"applicationShouldTerminate:".as_ptr());
        class_addMethod(delegate, name, should_terminate, c"Q@:@".as_ptr());
    }
}

pub(super) fn hide(_event_loop: &ActiveEventLoop) {
    #[cfg(target_os = "macos")]
    _event_loop.hide_application();
}

pub(super) fn hide_others(_event_loop: &ActiveEventLoop) {
    #[cfg(target_os = "macos")]
    _event_loop.hide_other_applications();
}

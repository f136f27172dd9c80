//! The title of the app's window.

use viewfinder_core::Context;

use crate::sealed::Sealed;

#[derive(Clone, Default)]
struct Title(String);
viewfinder_core::resource!(Title, State; transient);

/// Reads and changes the title of the app's window. Implemented for [`Context`].
pub trait WindowTitle: Sealed {
    /// The title, which at first is the [`App`](crate::App)'s.
    fn window_title(&self) -> &str;

    /// Changes the title. A control character in it becomes a space.
    fn set_window_title(&mut self, title: &str);
}

impl WindowTitle for Context {
    fn window_title(&self) -> &str {
        self.resource::<Title>().map_or("", |title| &title.0)
    }

    fn set_window_title(&mut self, title: &str) {
        // X11 takes no title with a NUL in it, and winit panics on one.
        self.resource_mut::<Title>().0 = title.replace(char::is_control, " ");
    }
}

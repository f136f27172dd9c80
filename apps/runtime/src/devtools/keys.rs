//! What the keys of the developer tools do, and which they are.

use viewfinder_input::{Key, Modifiers};
use viewfinder_ui::Shortcut;

macro_rules! tool_keys {
    ($($(#[$doc:meta])* $name:ident = $key:ident $(+ $modifier:ident)?,)*) => {
        /// Something that a key of the developer tools does. See [`App::tool_key`](crate::App::tool_key).
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum ToolKey {
            $($(#[$doc])* $name,)*
        }

        pub(crate) fn usual_keys() -> Vec<(ToolKey, Shortcut)> {
            vec![$((ToolKey::$name, Shortcut::new(Key::$key)$(.with(Modifiers::$modifier))?),)*]
        }
    };
}

tool_keys! {
    /// F12 turns the tools on and off. While they are off they take only this key and
    /// [`OwnWindows`](Self::OwnWindows), and in a release build only with `--dev`.
    Toggle = F12,
    /// Delete pauses, and goes on.
    Pause = Delete,
    /// Backspace runs one tick.
    Step = Backspace,
    /// Shift+Backspace goes back one tick.
    StepBack = Backspace + SHIFT,
    /// Enter runs at double speed, until it is tapped again or while it is held.
    DoubleSpeed = Enter,
    /// Shift+Enter runs at half speed, in the same way.
    HalfSpeed = Enter + SHIFT,
    /// End resets with the same seed, unless the app refuses the [`CloseRequested`](crate::CloseRequested).
    Reset = End,
    /// Shift+End resets with a new seed.
    Reseed = End + SHIFT,
    /// Insert saves a screenshot.
    Screenshot = Insert,
    /// F11 toggles full screen.
    FullScreen = F11,
    /// Home restores the window's first place and size.
    RestoreWindow = Home,
    /// F1 shows the watched values and the log.
    LogPage = F1,
    /// F2 shows frame times, draw calls and damage.
    FramePage = F2,
    /// F3 shows nodes, tasks and services.
    WorldPage = F3,
    /// F4 shows assets and memory.
    MemoryPage = F4,
    /// F5 shows input devices.
    InputPage = F5,
    /// F6 shows canvases and cameras.
    CamerasPage = F6,
    /// F7 shows the inspector.
    InspectorPage = F7,
    /// F8 explains a click.
    ExplainPage = F8,
    /// F9 shows the overlays' switches, and these keys.
    OverlaysPage = F9,
    /// Shift+F1 outlines colliders.
    Colliders = F1 + SHIFT,
    /// Shift+F2 shows sweeps and contacts.
    Contacts = F2 + SHIFT,
    /// Shift+F3 outlines layout boxes.
    LayoutBoxes = F3 + SHIFT,
    /// Shift+F4 shows the regions that were repainted.
    Repaints = F4 + SHIFT,
    /// Shift+F5 shows walkable meshes, and the paths of agents.
    Navigation = F5 + SHIFT,
    /// Ctrl+F12 moves the watched values and the log into two windows of their own, and back.
    OwnWindows = F12 + CONTROL,
}

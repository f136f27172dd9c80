//! What reaches a world from outside.

use std::path::PathBuf;

use glam::Vec2;
use serde::{Deserialize, Serialize};
use viewfinder_core::DesktopPlace;

use crate::device::{MouseButton, PadButton, PadId, Stick, TouchPhase};
use crate::keyboard::key::{Key, Modifiers};
use crate::keyboard::keystroke::Keystroke;

/// Something that reaches a world from outside: from a window, a script, a recording or a host of your own. Give it
/// to [`dispatch`](crate::dispatch).
///
/// Points are logical pixels of the window that the event [comes from](Self::Display). For wheels and sticks, +y is up.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum InputEvent {
    /// The mouse is at this point, which may be off the screen during a drag.
    MouseMoved(Vec2),
    /// The mouse left the window.
    MouseLeft,
    /// A mouse button went down.
    MouseDown(MouseButton),
    /// A mouse button came up.
    MouseUp(MouseButton),
    /// The mouse itself moved this far, in its own units with y down, also while the pointer is locked.
    RawMotion(Vec2),
    /// The wheel turned by this many lines.
    Wheel(Vec2),
    /// A trackpad scrolled by this many logical pixels.
    WheelPixels(Vec2),
    /// A trackpad pinch zoomed by this factor.
    Magnify(f32),
    /// A finger with this number landed, slid or lifted at this point.
    Touch(u64, TouchPhase, Vec2),
    /// A key went down, or repeats if it is down already. It types nothing: that is [`Text`](Self::Text).
    ///
    /// This is for scripts, tests and simple hosts. The key means what it does on a US keyboard, unless the character
    /// that it types is given, and a modifier holds for as long as its key is down.
    KeyDown(Key, Option<char>),
    /// The same as [`KeyDown`](Self::KeyDown), from a host that knows the layout. Such a host also sends
    /// [`ModifiersChanged`](Self::ModifiersChanged).
    LayoutKeyDown(Keystroke),
    /// The key at this place came up.
    KeyUp(Key),
    /// These modifiers apply from now on, whichever keys or settings cause them.
    ModifiersChanged(Modifiers),
    /// Text was typed, or an input method committed it.
    Text(String),
    /// An input method is composing this text, with its caret or selection at these byte offsets. Empty text ends it.
    Preedit(String, Option<(usize, usize)>),
    /// The clipboard's text, in answer to [`request_paste`](crate::Input::request_paste).
    Paste(String),
    /// A gamepad was plugged in.
    PadConnected(PadId),
    /// A gamepad was unplugged, which releases all that was held on it.
    PadDisconnected(PadId),
    /// A gamepad button is pressed this far, from 0 to 1. From a half it counts as down.
    PadButton(PadId, PadButton, f32),
    /// A stick is at this tilt, before any dead zone.
    PadStick(PadId, Stick, Vec2),
    /// The window got the keyboard.
    FocusGained,
    /// None of the windows has the keyboard any more. All that is held is released, and drags are cancelled. Pads do nothing
    /// until the focus is back.
    FocusLost,
    /// The screen has this logical size and scale factor. An empty size, as of a minimised window, changes nothing.
    Resized(Vec2, f32),
    /// A file was dropped on the window.
    FileDropped(PathBuf),
    /// Anything else, such as a finished load or an assistive tool's request: a channel's name, and its payload.
    /// Every stage gets it as a [`Message`].
    Message(String, String),
    /// The events that follow come from the window with this name, until it closes or another is named. At first they
    /// come from `main`. A press or a key in a window gives it the keyboard.
    Display(String),
    /// The window is at this place on the desktop.
    Moved(DesktopPlace),
    /// The user asks to close the [`Display`](viewfinder_core::Display) with this name.
    CloseDisplay(String),
    /// A MIDI controller sent this.
    Midi(crate::midi::MidiMessage),
}

impl InputEvent {
    /// The press, if this is either form of one. `held` is for a [`KeyDown`](Self::KeyDown), which names no modifiers.
    pub fn keystroke(&self, held: Modifiers) -> Option<Keystroke> {
        match *self {
            Self::KeyDown(key, typed) => Some(Keystroke::guess(key, typed, held)),
            Self::LayoutKeyDown(stroke) => Some(stroke),
            _ => None,
        }
    }
}

/// Sent to every stage for an [`InputEvent::Message`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Message {
    /// What kind of message it is. Names that start with `viewfinder` are taken.
    pub channel: String,
    /// Its content.
    pub payload: String,
}

/// Sent to the focused stage when a file is dropped on the window.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FileDropped {
    /// The file.
    pub path: PathBuf,
}

/// Sent to every stage when the app gets or loses the keyboard. It is not sent when that moves between the app's windows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct AppFocusChanged {
    /// Whether it has it now.
    pub is_focused: bool,
}

/// Sent to every stage when a gamepad is plugged in or unplugged.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PadChanged {
    /// The pad.
    pub pad: PadId,
    /// Whether it is plugged in now.
    pub is_connected: bool,
}

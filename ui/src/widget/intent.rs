//! What the user wants of a widget, by whichever device, and what a widget tells the app.

use glam::Vec2;
use serde::{Deserialize, Serialize};
use viewfinder_core::NodeId;

/// One of the four ways that arrows, a D-pad and a stick point.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[allow(missing_docs)]
pub enum Arrow {
    Up,
    Down,
    Left,
    Right,
}

impl Arrow {
    /// As a unit vector, with y down.
    pub const fn to_vec2(self) -> Vec2 {
        match self {
            Self::Up => Vec2::NEG_Y,
            Self::Down => Vec2::Y,
            Self::Left => Vec2::NEG_X,
            Self::Right => Vec2::X,
        }
    }
}

/// An event by which keys, gamepads and assistive tools work a widget.
///
/// A key that no node consumed as a `KeyDown` becomes one of these. It bubbles from the focused node, and a widget that
/// acts on it consumes it, so that the game does not get the key.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Intent {
    /// Enter, Space or the pad's South button.
    Activate,
    /// Escape or the pad's East button.
    Cancel,
    /// An arrow, the D-pad or the left stick. If nothing consumes it, the focus moves that way.
    Move(Arrow),
    /// The menu key, Shift+F10 or the pad's North button.
    ShowMenu,
    /// Take the focus.
    Focus,
    /// One step up.
    Increment,
    /// One step down.
    Decrement,
    /// Open.
    Expand,
    /// Close.
    Collapse,
    /// Take this number as the value.
    SetNumber(f64),
    /// Take this text as the value.
    SetText(String),
    /// Put this text in place of the selection.
    ReplaceSelection(String),
    /// Select a part of the text. With both ends the same, this moves the caret.
    SelectText {
        /// The byte at which the selection starts.
        anchor: usize,
        /// The byte at which it ends, with the caret.
        caret: usize,
    },
    /// Scroll a page this way.
    Scroll(Arrow),
    /// Scroll until the node that it was sent to is seen. It bubbles.
    Reveal,
}

/// A button or the like was clicked, or worked by a key, a pad, a shortcut or an assistive tool. It bubbles.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Activated {
    /// The widget.
    pub node: NodeId,
}

/// The user gave a widget another value. It bubbles. What code sets is not announced, but a new index of a
/// selected item that has moved or gone is.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Changed<T> {
    /// The widget.
    pub node: NodeId,
    /// Its value now.
    pub value: T,
}

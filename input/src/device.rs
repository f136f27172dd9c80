//! The parts of mice, touch screens and gamepads.

use serde::{Deserialize, Serialize};

/// A mouse button. A finger counts as the left one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum MouseButton {
    /// The main button.
    Left,
    /// The button for context menus.
    Right,
    /// The wheel, pressed.
    Middle,
    /// The side button that goes back.
    Back,
    /// The side button that goes forward.
    Forward,
}

/// One of the pointers. Each has its own hover and capture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum PointerId {
    /// The mouse or trackpad.
    Mouse,
    /// A finger, with the number that the platform gave it.
    Touch(u64),
}

/// What a finger does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum TouchPhase {
    /// It lands.
    Down,
    /// It slides.
    Move,
    /// It lifts.
    Up,
    /// The platform takes it away.
    Cancel,
}

/// A gamepad's number, from 1, in the order they were plugged in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct PadId(pub u8);

/// A gamepad's analogue stick.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Stick {
    /// The left one.
    Left,
    /// The right one.
    Right,
}

macro_rules! pad_buttons {
    ($($name:ident $doc:literal)*) => {
        /// A gamepad button, by its place.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[non_exhaustive]
        pub enum PadButton {
            $(#[doc = $doc] $name,)*
        }

        impl PadButton {
            /// Every button.
            pub const ALL: &[Self] = &[$(Self::$name),*];

            /// Its name, such as `South`.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$name => stringify!($name),)*
                }
            }
        }
    };
}

pad_buttons! {
    South "The lowest face button: A on an Xbox pad."
    East "The right face button."
    North "The top face button."
    West "The left face button."
    C "A fifth face button."
    Z "A sixth face button."
    LeftTrigger "The left bumper."
    LeftTrigger2 "The left trigger."
    RightTrigger "The right bumper."
    RightTrigger2 "The right trigger."
    Select "Select, Back or Share."
    Start "Start, Menu or Options."
    Mode "The maker's logo."
    LeftThumb "The left stick, pressed."
    RightThumb "The right stick, pressed."
    DPadUp "Up on the D-pad."
    DPadDown "Down on the D-pad."
    DPadLeft "Left on the D-pad."
    DPadRight "Right on the D-pad."
}

impl PadButton {
    /// The button with this name, in any letter case.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|button| button.name().eq_ignore_ascii_case(name))
    }
}

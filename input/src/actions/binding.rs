//! What an action is bound to.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

use crate::device::{MouseButton, PadButton, PadId, Stick};
use crate::keyboard::key::Key;

/// Something that is pressed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Control {
    /// A key.
    Key(Key),
    /// A mouse button; a finger counts as the left one.
    Mouse(MouseButton),
    /// A button of any gamepad.
    Pad(PadButton),
    /// A button of one gamepad.
    PadOf(PadId, PadButton),
    /// A key or a pad of a MIDI controller, on any channel, however softly it is struck. 60 is middle C.
    Note(u8),
    /// A knob, a fader or a pedal of a MIDI controller, by its control number: from 0 to 1, and 0 until it is moved.
    Knob(u8),
    /// The pitch wheel of a MIDI controller: from −1 to 1.
    Bend,
}

impl Control {
    /// Whether it stays where it was put, and so is not released with the focus.
    pub(crate) fn has_position(self) -> bool {
        matches!(self, Self::Knob(_) | Self::Bend)
    }
}

impl From<Key> for Control {
    fn from(key: Key) -> Self {
        Self::Key(key)
    }
}

impl From<MouseButton> for Control {
    fn from(button: MouseButton) -> Self {
        Self::Mouse(button)
    }
}

impl From<PadButton> for Control {
    fn from(button: PadButton) -> Self {
        Self::Pad(button)
    }
}

/// A short name to show to people.
impl fmt::Display for Control {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Key(key) => f.write_str(key.legend()),
            Self::Mouse(button) => write!(f, "{button:?} mouse button"),
            Self::Pad(button) => write!(f, "Pad {}", button.name()),
            Self::PadOf(pad, button) => write!(f, "Pad {} {}", pad.0, button.name()),
            Self::Note(note) => {
                let names = ["C", "C♯", "D", "D♯", "E", "F", "F♯", "G", "G♯", "A", "A♯", "B"];
                write!(f, "Note {}{}", names[usize::from(note % 12)], i32::from(note / 12) - 1)
            }
            Self::Knob(number) => write!(f, "Knob {number}"),
            Self::Bend => f.write_str("Pitch wheel"),
        }
    }
}

/// One source of an action. Axes have +x to the right and +y up.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Binding {
    /// A button: from 0 to 1.
    Button(Control),
    /// Two buttons, the negative one first: from −1 to 1.
    Axis(Control, Control),
    /// Four buttons, in the order up, left, down, right: a vector no longer than 1.
    Cross([Control; 4]),
    /// A stick of any gamepad, outside the dead zone.
    Stick(Stick),
    /// A stick of one gamepad, outside the dead zone.
    StickOf(PadId, Stick),
    /// The lines that the wheel turned since the last tick.
    Wheel,
    /// How far the mouse itself moved since the last tick, for use with a locked pointer.
    RawMotion,
    /// The logical pixels that the pointer moved since the last tick with this button held on the game.
    Drag(MouseButton),
}

impl Binding {
    /// The keys W, A, S and D, by their places.
    pub const WASD: Self = Self::keys([Key::KeyW, Key::KeyA, Key::KeyS, Key::KeyD]);
    /// The arrow keys.
    pub const ARROWS: Self = Self::keys([Key::ArrowUp, Key::ArrowLeft, Key::ArrowDown, Key::ArrowRight]);
    /// The D-pad of any gamepad.
    pub const DPAD: Self = Self::Cross([
        Control::Pad(PadButton::DPadUp),
        Control::Pad(PadButton::DPadLeft),
        Control::Pad(PadButton::DPadDown),
        Control::Pad(PadButton::DPadRight),
    ]);

    const fn keys([up, left, down, right]: [Key; 4]) -> Self {
        Self::Cross([Control::Key(up), Control::Key(left), Control::Key(down), Control::Key(right)])
    }

    /// An axis from two buttons.
    pub fn axis(negative: impl Into<Control>, positive: impl Into<Control>) -> Self {
        Self::Axis(negative.into(), positive.into())
    }

    /// The same, answering to one gamepad only: for a player of a split screen.
    #[must_use]
    pub fn of_pad(self, pad: PadId) -> Self {
        let own = |control| match control {
            Control::Pad(button) | Control::PadOf(_, button) => Control::PadOf(pad, button),
            other => other,
        };
        match self {
            Self::Button(control) => Self::Button(own(control)),
            Self::Axis(negative, positive) => Self::Axis(own(negative), own(positive)),
            Self::Cross(controls) => Self::Cross(controls.map(own)),
            Self::Stick(stick) | Self::StickOf(_, stick) => Self::StickOf(pad, stick),
            other => other,
        }
    }
}

impl<C: Into<Control>> From<C> for Binding {
    fn from(control: C) -> Self {
        Self::Button(control.into())
    }
}

impl From<Stick> for Binding {
    fn from(stick: Stick) -> Self {
        Self::Stick(stick)
    }
}

/// A binding, or a tuple or `Vec` of them: `(Key::Space, PadButton::South)`.
pub trait IntoBindings: sealed::Listed {}

impl<T: sealed::Listed> IntoBindings for T {}

mod sealed {
    /// Keeps [`IntoBindings`](super::IntoBindings) free to grow.
    pub trait Listed {
        fn into_bindings(self) -> Vec<super::Binding>;
    }
}

impl<B: Into<Binding>> sealed::Listed for B {
    fn into_bindings(self) -> Vec<Binding> {
        vec![self.into()]
    }
}

impl sealed::Listed for Vec<Binding> {
    fn into_bindings(self) -> Vec<Binding> {
        self
    }
}

macro_rules! tuple_bindings {
    ($last:ident) => {};
    ($first:ident $($rest:ident)+) => {
        impl<$first: Into<Binding>, $($rest: Into<Binding>),+> sealed::Listed for ($first, $($rest),+) {
            #[allow(non_snake_case)]
            fn into_bindings(self) -> Vec<Binding> {
                let ($first, $($rest),+) = self;
                vec![$first.into(), $($rest.into()),+]
            }
        }
        tuple_bindings!($($rest)+);
    };
}
tuple_bindings!(A B C D E F);

/// All of a stage's actions with their bindings, as a value to show, edit and save.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Bindings(BTreeMap<String, Vec<Binding>>);

impl Bindings {
    /// The actions by name, each with its bindings.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &[Binding])> {
        self.0.iter().map(|(name, bindings)| (name.as_str(), bindings.as_slice()))
    }

    /// An action's bindings; none if it is unknown.
    pub fn of(&self, action: &str) -> &[Binding] {
        self.0.get(action).map_or(&[], Vec::as_slice)
    }

    /// The first key that an action has as a button: the one to name on screen.
    pub fn key_of(&self, action: &str) -> Option<Key> {
        self.of(action).iter().find_map(|binding| match binding {
            Binding::Button(Control::Key(key)) => Some(*key),
            _ => None,
        })
    }

    /// Replaces an action's bindings.
    pub fn set(&mut self, action: &str, bindings: impl IntoBindings) {
        self.0.insert(action.to_owned(), bindings.into_bindings());
    }
}

//! Keys, by their place on the keyboard.

use serde::{Deserialize, Serialize};

macro_rules! keys {
    ($($name:ident)*) => {
        /// A key, named by its W3C `code`: the place that has this legend on a US keyboard.
        ///
        /// In a binding it is that place, on any layout. In a shortcut, and as [`KeyDown::logical`](crate::KeyDown), it
        /// is whichever key has this meaning in the user's layout.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[non_exhaustive]
        pub enum Key {
            $(#[doc = concat!("`", stringify!($name), "`")] $name,)*
            /// A key, or a meaning, that has none of these names, such as AltGr or `ä`.
            Unidentified,
        }

        impl Key {
            /// Every key but [`Unidentified`](Self::Unidentified).
            pub const ALL: &[Self] = &[$(Self::$name),*];

            /// Its W3C `code`, such as `KeyW`.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$name => stringify!($name),)*
                    Self::Unidentified => "Unidentified",
                }
            }
        }
    };
}

keys! {
    KeyA KeyB KeyC KeyD KeyE KeyF KeyG KeyH KeyI KeyJ KeyK KeyL KeyM
    KeyN KeyO KeyP KeyQ KeyR KeyS KeyT KeyU KeyV KeyW KeyX KeyY KeyZ
    Digit0 Digit1 Digit2 Digit3 Digit4 Digit5 Digit6 Digit7 Digit8 Digit9
    F1 F2 F3 F4 F5 F6 F7 F8 F9 F10 F11 F12 F13 F14 F15 F16 F17 F18 F19 F20 F21 F22 F23 F24
    Backquote Backslash BracketLeft BracketRight Comma Equal Minus Period Quote Semicolon Slash
    IntlBackslash IntlRo IntlYen Convert NonConvert KanaMode Lang1 Lang2
    AltLeft AltRight ControlLeft ControlRight MetaLeft MetaRight ShiftLeft ShiftRight
    Backspace CapsLock ContextMenu Enter Escape Space Tab
    Delete End Help Home Insert PageDown PageUp ArrowDown ArrowLeft ArrowRight ArrowUp
    NumLock Numpad0 Numpad1 Numpad2 Numpad3 Numpad4 Numpad5 Numpad6 Numpad7 Numpad8 Numpad9
    NumpadAdd NumpadComma NumpadDecimal NumpadDivide NumpadEnter NumpadEqual NumpadMultiply NumpadSubtract
    PrintScreen ScrollLock Pause BrowserBack BrowserForward
    AudioVolumeDown AudioVolumeMute AudioVolumeUp MediaPlayPause MediaStop MediaTrackNext MediaTrackPrevious
}

/// The signs that a US keyboard types without Shift.
const US_SIGNS: [(Key, char); 12] = [
    (Key::Backquote, '`'),
    (Key::Backslash, '\\'),
    (Key::BracketLeft, '['),
    (Key::BracketRight, ']'),
    (Key::Comma, ','),
    (Key::Equal, '='),
    (Key::Minus, '-'),
    (Key::Period, '.'),
    (Key::Quote, '\''),
    (Key::Semicolon, ';'),
    (Key::Slash, '/'),
    (Key::Space, ' '),
];

impl Key {
    /// The left key of [`Modifiers::COMMAND`], for tests that press shortcuts on any platform.
    pub const COMMAND: Self = if cfg!(target_os = "macos") { Self::MetaLeft } else { Self::ControlLeft };

    /// The key with this W3C `code`, in any letter case.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|key| key.name().eq_ignore_ascii_case(name))
    }

    /// A short legend to show to people: `W` for `KeyW`, `Left` for `ArrowLeft`. It is that of a US keyboard;
    /// [`key_label`](crate::Input::key_label) follows the user's layout.
    pub fn legend(self) -> &'static str {
        let name = self.name();
        ["Key", "Digit", "Arrow"].iter().find_map(|prefix| name.strip_prefix(prefix)).unwrap_or(name)
    }

    /// What it types on a US keyboard without Shift, unless it is on the keypad.
    pub(crate) fn us_character(self) -> Option<char> {
        if (Self::KeyA..=Self::Digit9).contains(&self) {
            return self.legend().chars().next().map(|character| character.to_ascii_lowercase());
        }
        US_SIGNS.iter().find(|sign| sign.0 == self).map(|sign| sign.1)
    }

    /// The key that types this on a US keyboard without Shift. Many layouts have a key for `+`, which counts as `=`.
    pub(crate) fn of_us_character(character: char) -> Option<Self> {
        let character = if character == '+' { '=' } else { character };
        Self::ALL.iter().copied().find(|key| key.us_character() == Some(character))
    }

    pub(crate) fn is_digit(self) -> bool {
        (Self::Digit0..=Self::Digit9).contains(&self)
    }

    pub(crate) fn is_on_keypad(self) -> bool {
        (Self::Numpad0..=Self::NumpadSubtract).contains(&self)
    }

    /// Whether it types a character.
    pub(crate) fn is_writing_key(self) -> bool {
        let rows = [
            Self::KeyA..=Self::Digit9,
            Self::Backquote..=Self::IntlYen,
            Self::Numpad0..=Self::NumpadSubtract,
        ];
        self == Self::Space || (self != Self::NumpadEnter && rows.iter().any(|keys| keys.contains(&self)))
    }

    pub(crate) fn is_function_key(self) -> bool {
        (Self::F1..=Self::F24).contains(&self)
    }
}

/// The modifier keys that are held, on either side.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Modifiers {
    /// Shift.
    pub shift: bool,
    /// Control.
    pub control: bool,
    /// Alt, or Option. AltGr is not Alt.
    pub alt: bool,
    /// The Windows or Command key.
    pub meta: bool,
}

impl Modifiers {
    /// None of them.
    pub const NONE: Self = Self { shift: false, control: false, alt: false, meta: false };
    /// Shift alone.
    pub const SHIFT: Self = Self { shift: true, ..Self::NONE };
    /// Control alone.
    pub const CONTROL: Self = Self { control: true, ..Self::NONE };
    /// Alt alone.
    pub const ALT: Self = Self { alt: true, ..Self::NONE };
    /// The Windows or Command key alone.
    pub const META: Self = Self { meta: true, ..Self::NONE };
    /// The platform's key for shortcuts: Command on macOS, and Control elsewhere.
    pub const COMMAND: Self = if cfg!(target_os = "macos") { Self::META } else { Self::CONTROL };

    /// These and those of `other`.
    #[must_use]
    pub const fn with(self, other: Self) -> Self {
        Self {
            shift: self.shift | other.shift,
            control: self.control | other.control,
            alt: self.alt | other.alt,
            meta: self.meta | other.meta,
        }
    }

    /// Whether [`COMMAND`](Self::COMMAND) is among them.
    pub fn has_command(self) -> bool {
        self.with(Self::COMMAND) == self
    }

    /// These but those of `other`.
    #[must_use]
    pub const fn without(self, other: Self) -> Self {
        Self {
            shift: self.shift & !other.shift,
            control: self.control & !other.control,
            alt: self.alt & !other.alt,
            meta: self.meta & !other.meta,
        }
    }

    /// The modifier that a key is, if any.
    pub fn of(key: Key) -> Self {
        match key {
            Key::ShiftLeft | Key::ShiftRight => Self::SHIFT,
            Key::ControlLeft | Key::ControlRight => Self::CONTROL,
            Key::AltLeft | Key::AltRight => Self::ALT,
            Key::MetaLeft | Key::MetaRight => Self::META,
            _ => Self::NONE,
        }
    }
}

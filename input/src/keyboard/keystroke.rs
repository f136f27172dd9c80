//! What a key means in the user's layout.

use serde::{Deserialize, Serialize};

use super::key::{Key, Modifiers};

/// A press of a key, with what the user's layout makes of it. A host sends it as
/// [`InputEvent::LayoutKeyDown`](crate::InputEvent::LayoutKeyDown).
///
/// ```
/// # use viewfinder_input::*;
/// // A German keyboard has the minus sign where a US one has the slash.
/// let minus = Keystroke::character(Key::Slash, '-', '-').with(Modifiers::CONTROL);
/// assert_eq!((minus.key, minus.logical()), (Key::Slash, Key::Minus));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Keystroke {
    /// The key, by its place.
    pub key: Key,
    symbol: Symbol,
    /// The modifiers that apply to it.
    pub modifiers: Modifiers,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
enum Symbol {
    Named(Key),
    Character { plain: char, typed: char },
}

impl Keystroke {
    /// A press of the key at this place, which the layout makes act as `logical`: Backspace, say, or Control.
    pub const fn named(key: Key, logical: Key) -> Self {
        Self { key, symbol: Symbol::Named(logical), modifiers: Modifiers::NONE }
    }

    /// A press of the key at this place, which has the character `plain` with no modifier, and `typed` with Shift,
    /// Caps Lock and AltGr as they are now.
    pub const fn character(key: Key, plain: char, typed: char) -> Self {
        Self { key, symbol: Symbol::Character { plain, typed }, modifiers: Modifiers::NONE }
    }

    /// With these modifiers too.
    #[must_use]
    pub const fn with(self, modifiers: Modifiers) -> Self {
        Self { modifiers: self.modifiers.with(modifiers), ..self }
    }

    /// For a host that knows at most what the key types. The rest is taken to be as on a US keyboard.
    pub(crate) fn guess(key: Key, typed: Option<char>, modifiers: Modifiers) -> Self {
        let stroke = match typed.filter(|typed| !typed.is_control()) {
            Some(typed) if modifiers.shift && !typed.is_alphabetic() => {
                let plain = key.us_character().filter(|plain| !plain.is_alphabetic());
                Self::character(key, plain.unwrap_or(typed), typed)
            }
            Some(typed) => Self::character(key, lower_case(typed), typed),
            None => Self::named(key, key),
        };
        stroke.with(modifiers)
    }

    /// The key of a US keyboard that means the same, or else [`Key::Unidentified`].
    ///
    /// Keys with the letters of another script, such as Cyrillic, go by their place, and so does a row of digits that
    /// needs Shift, as on AZERTY. The keypad's Enter is [`Key::Enter`], and its 7 without Num Lock is [`Key::Home`].
    pub fn logical(self) -> Key {
        match self.symbol {
            Symbol::Named(Key::NumpadEnter) => Key::Enter,
            Symbol::Named(key) => key,
            Symbol::Character { .. } if self.key.is_on_keypad() => self.key,
            Symbol::Character { typed, .. } if self.uses_alt_graph() => {
                Key::of_us_character(lower_case(typed)).unwrap_or(Key::Unidentified)
            }
            Symbol::Character { plain, .. } => Key::of_us_character(lower_case(plain)).unwrap_or_else(|| {
                let goes_by_place =
                    is_of_other_script(plain) || self.key.is_digit() || self.key.us_character().is_none();
                if goes_by_place { self.key } else { Key::Unidentified }
            }),
        }
    }

    /// The shortcuts that it can stand for, the likeliest first.
    ///
    /// On a German keyboard Ctrl+Shift+7 is also Ctrl+/, since the slash can be typed in no other way.
    pub fn chords(self) -> impl Iterator<Item = (Key, Modifiers)> {
        let held = self.modifiers;
        let keypad_enter = (self.key == Key::NumpadEnter).then_some((self.key, held));
        let (mut digit, mut sign) = (None, None);
        if let Symbol::Character { plain, typed } = self.symbol {
            let is_hidden_digit = self.key.is_digit() && !plain.is_ascii_digit() && !self.uses_alt_graph();
            digit = is_hidden_digit.then_some((self.key, held));
            let unspent = if typed == plain { held } else { held.without(Modifiers::SHIFT) };
            sign = Key::of_us_character(typed).filter(|_| !typed.is_alphabetic()).map(|key| (key, unspent));
        }
        let chords = [keypad_enter, Some((self.logical(), held)), digit, sign];
        chords.into_iter().flatten().filter(|chord| chord.0 != Key::Unidentified)
    }

    /// Whether it is a key that types a character, or the accent for one.
    pub fn is_writing_key(self) -> bool {
        match self.symbol {
            Symbol::Named(Key::Unidentified) => self.key.is_writing_key(),
            Symbol::Named(key) => key.is_writing_key(),
            Symbol::Character { .. } => true,
        }
    }

    /// What is printed on the key, if that is not its [legend](Key::legend).
    pub(crate) fn label(self) -> Option<String> {
        match self.symbol {
            _ if self.key.is_on_keypad() || self.key.is_digit() => None,
            Symbol::Named(key) => {
                (key != self.key && key != Key::Unidentified).then(|| key.legend().to_owned())
            }
            Symbol::Character { plain, .. } if self.key.us_character() == Some(plain) => None,
            // The capital of `ß` is two letters.
            Symbol::Character { plain, .. } if plain.to_uppercase().len() > 1 => Some(plain.into()),
            Symbol::Character { plain, .. } => Some(plain.to_uppercase().collect()),
        }
    }

    /// Whether it types something that neither Shift nor Option accounts for. No platform reports AltGr as a modifier.
    fn uses_alt_graph(self) -> bool {
        let Symbol::Character { plain, typed } = self.symbol else { return false };
        let is_shifted_sign = self.modifiers.shift && !plain.is_ascii_alphabetic();
        lower_case(typed) != lower_case(plain) && !self.modifiers.alt && !is_shifted_sign
    }
}

fn lower_case(character: char) -> char {
    character.to_lowercase().next().unwrap_or(character)
}

/// Latin letters and common signs lie before Greek in Unicode, and in the blocks from Latin Extended Additional on.
fn is_of_other_script(character: char) -> bool {
    character >= '\u{370}' && !('\u{1e00}'..='\u{2bff}').contains(&character)
}

//! Keeps passwords out of a recording, while its replay still edits the field in the same way.

use std::collections::BTreeSet;

use unicode_segmentation::UnicodeSegmentation as _;
use viewfinder_core::Context;
use viewfinder_input::{Input as _, InputEvent, Key};
use viewfinder_ui::internal::{is_typing_secret, mask_request};

/// Written in place of every key that types.
const STAND_IN: Key = Key::NumpadMultiply;

#[derive(Default)]
pub(super) struct Masker {
    /// The keys that are down, and were written as they are.
    plain: BTreeSet<Key>,
    /// Those for which the stand-in was. The focus may have moved on before they come up.
    masked: BTreeSet<Key>,
    /// Shift and AltGr tell which letters are capitals, so they are written only if they turn out to do more than type.
    withheld: BTreeSet<Key>,
}

impl Masker {
    /// What to write for an event that the world is about to get.
    pub fn mask(&mut self, cx: &Context, event: &InputEvent) -> Vec<InputEvent> {
        let is_secret = is_typing_secret(cx);
        match *event {
            InputEvent::KeyDown(key, _) if self.masked.contains(&key) => {
                return vec![InputEvent::KeyDown(STAND_IN, None)];
            }
            InputEvent::KeyDown(key, _) if is_secret && !self.plain.contains(&key) => {
                if matches!(key, Key::ShiftLeft | Key::ShiftRight | Key::AltRight) {
                    self.withheld.insert(key);
                    return Vec::new();
                }
                if types(key) && !self.is_shortcut(cx) {
                    self.masked.insert(key);
                    return vec![InputEvent::KeyDown(STAND_IN, None)];
                }
            }
            InputEvent::KeyUp(key) if self.withheld.remove(&key) => return Vec::new(),
            InputEvent::KeyUp(key) if self.masked.remove(&key) => return vec![InputEvent::KeyUp(STAND_IN)],
            InputEvent::Text(ref text) if is_secret => return vec![InputEvent::Text(stars(text))],
            InputEvent::Paste(ref text) if is_secret => return vec![InputEvent::Paste(stars(text))],
            InputEvent::Preedit(ref text, selection) if is_secret => {
                let place = |byte| stars(&text[..text.floor_char_boundary(byte)]).len();
                return vec![InputEvent::Preedit(stars(text), selection.map(|(a, b)| (place(a), place(b))))];
            }
            InputEvent::Message(ref channel, ref payload) => {
                let payload = mask_request(cx, channel, payload, stars).unwrap_or_else(|| payload.clone());
                return vec![InputEvent::Message(channel.clone(), payload)];
            }
            InputEvent::MouseMoved(_) if is_secret => return vec![event.clone()],
            _ => {}
        }
        let withheld = std::mem::take(&mut self.withheld).into_iter();
        let events: Vec<_> =
            withheld.map(|key| InputEvent::KeyDown(key, None)).chain([event.clone()]).collect();
        for event in &events {
            match *event {
                InputEvent::KeyDown(key, _) => _ = self.plain.insert(key),
                InputEvent::KeyUp(key) => _ = self.plain.remove(&key),
                InputEvent::FocusLost => *self = Self::default(),
                _ => {}
            }
        }
        events
    }

    /// AltGr types, which Windows reports as Control and Alt, and so does Option on a Mac.
    fn is_shortcut(&self, cx: &Context) -> bool {
        let held = cx.modifiers();
        let is_alt_a_command = self.plain.contains(&Key::AltLeft) && !cfg!(target_os = "macos");
        held.meta || if held.control { !held.alt } else { is_alt_a_command }
    }
}

fn types(key: Key) -> bool {
    (Key::KeyA..=Key::Digit9).contains(&key)
        || (Key::Backquote..=Key::IntlYen).contains(&key)
        || (Key::Numpad0..=Key::NumpadSubtract).contains(&key) && key != Key::NumpadEnter
        || matches!(key, Key::Space | Key::CapsLock)
}

/// A star for each grapheme. An accent that joins what was typed before adds none, and line ends stay.
fn stars(text: &str) -> String {
    let joined = format!("*{text}");
    let graphemes = joined.graphemes(true).skip(1);
    graphemes.map(|grapheme| if grapheme.chars().all(char::is_control) { grapheme } else { "*" }).collect()
}

//! Keeps passwords out of a recording, while its replay still edits the field in the same way.

use std::collections::{BTreeMap, BTreeSet};

use unicode_segmentation::UnicodeSegmentation as _;
use viewfinder_core::internal::files::without_secrets;
use viewfinder_core::{Context, NodeId};
use viewfinder_input::{Input as _, InputEvent, Key, Keystroke, Modifiers};
use viewfinder_ui::internal::mask_request;
use viewfinder_ui::{TextField, is_typing_secret};

use super::format::SIDE_EFFECT;

/// A shorter password would be found in the results of side effects by chance.
const SHORTEST_SOUGHT: usize = 4;
/// Written in place of every key that types.
const STAND_IN: Key = Key::NumpadMultiply;

#[derive(Default)]
pub(super) struct Masker {
    /// The keys that are down, and were written as they are.
    plain: BTreeSet<Key>,
    /// Those for which the stand-in was. The focus may have moved on before they come up.
    masked: BTreeSet<Key>,
    /// Shift and AltGr tell which letters are capitals, so they are written only if they turn out to do more than type.
    withheld: BTreeMap<Key, InputEvent>,
    /// The modifiers that the host last reported, which are withheld in the same way, and those last written.
    reported: Modifiers,
    written: Modifiers,
    /// What each password field last held. The result of a side effect may quote it, as in an error with a URL.
    passwords: BTreeMap<NodeId, String>,
}

impl Masker {
    /// What to write for an event that the world is about to get.
    pub fn mask(&mut self, cx: &Context, event: &InputEvent) -> Vec<InputEvent> {
        let is_secret = is_typing_secret(cx);
        if let Some(node) = cx.focused().filter(|_| is_secret) {
            let text = cx.get::<TextField>(node).map(|field| field.text().to_string());
            self.passwords
                .extend(text.ok().filter(|text| text.len() >= SHORTEST_SOUGHT).map(|text| (node, text)));
        }
        let stroke = event.keystroke(cx.modifiers());
        if let Some(masked) = stroke.and_then(|stroke| self.mask_press(event, stroke, is_secret)) {
            return masked;
        }
        match *event {
            InputEvent::Message(ref channel, ref payload) if channel == SIDE_EFFECT => {
                let passwords: Vec<_> = self.passwords.values().map(String::as_str).collect();
                return vec![InputEvent::Message(channel.clone(), without_secrets(payload, &passwords))];
            }
            InputEvent::ModifiersChanged(modifiers) => {
                self.reported = modifiers;
                return self.flush_modifiers(!is_secret).into_iter().collect();
            }
            InputEvent::KeyUp(key) if self.withheld.remove(&key).is_some() => return Vec::new(),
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
            InputEvent::MouseMoved(_) | InputEvent::Display(_) | InputEvent::Moved(_) if is_secret => {
                return vec![event.clone()];
            }
            _ => {}
        }
        let withheld = std::mem::take(&mut self.withheld);
        self.plain.extend(withheld.keys().copied().chain(stroke.map(|stroke| stroke.key)));
        let events =
            withheld.into_values().chain(self.flush_modifiers(true)).chain([event.clone()]).collect();
        match *event {
            InputEvent::KeyUp(key) => _ = self.plain.remove(&key),
            InputEvent::FocusLost => {
                *self = Self { passwords: std::mem::take(&mut self.passwords), ..Self::default() };
            }
            _ => {}
        }
        events
    }

    /// What to write for the press of a key, unless that is the press itself.
    fn mask_press(
        &mut self,
        event: &InputEvent,
        stroke: Keystroke,
        is_secret: bool,
    ) -> Option<Vec<InputEvent>> {
        let (key, held) = (stroke.key, stroke.modifiers);
        let (stand_in, is_alt_a_command) = match event {
            InputEvent::LayoutKeyDown(_) => {
                (InputEvent::LayoutKeyDown(Keystroke::named(STAND_IN, STAND_IN)), held.alt)
            }
            // Here Alt may be AltGr, which Windows reports as Control and Alt, or Option on a Mac.
            _ => {
                let is_left_alt = self.plain.contains(&Key::AltLeft) && !cfg!(target_os = "macos");
                (InputEvent::KeyDown(STAND_IN, None), is_left_alt && !held.control)
            }
        };
        if !self.masked.contains(&key) {
            if !is_secret || self.plain.contains(&key) {
                return None;
            }
            match stroke.logical() {
                _ if stroke.is_writing_key() => {}
                Key::CapsLock => {}
                Key::ShiftLeft | Key::ShiftRight | Key::AltRight | Key::Unidentified => {
                    self.withheld.insert(key, event.clone());
                    return Some(Vec::new());
                }
                _ => return None,
            }
            if held.meta || held.control && !held.alt || is_alt_a_command {
                return None;
            }
            self.masked.insert(key);
        }
        Some(vec![stand_in])
    }

    fn flush_modifiers(&mut self, is_due: bool) -> Option<InputEvent> {
        (is_due && std::mem::replace(&mut self.written, self.reported) != self.reported)
            .then_some(InputEvent::ModifiersChanged(self.reported))
    }
}

/// A star for each grapheme. An accent that joins what was typed before adds none, and line ends stay.
fn stars(text: &str) -> String {
    let joined = format!("*{text}");
    let graphemes = joined.graphemes(true).skip(1);
    graphemes.map(|grapheme| if grapheme.chars().all(char::is_control) { grapheme } else { "*" }).collect()
}

//! winit's key events as ours: where the key is, what the layout makes of it, and what it types.

use smallvec::{SmallVec, smallvec};
use viewfinder_input::{InputEvent, Key, Keystroke, Modifiers};
use winit::event::KeyEvent;
use winit::keyboard::{Key as LogicalKey, KeyCode, KeyLocation, ModifiersState, NamedKey, PhysicalKey};
use winit::platform::modifier_supplement::KeyEventExtModifierSupplement as _;

use super::macos::MenuCommand;
use crate::app::close;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Platform {
    MacOs,
    Windows,
    Other,
}

impl Platform {
    pub const CURRENT: Self = if cfg!(target_os = "macos") {
        Self::MacOs
    } else if cfg!(windows) {
        Self::Windows
    } else {
        Self::Other
    };
}

/// What matters of a [`KeyEvent`], which a test cannot make.
pub(super) struct KeyPress {
    place: Key,
    logical: LogicalKey,
    unmodified: LogicalKey,
    location: KeyLocation,
    text: Option<String>,
    is_repeat: bool,
    /// winit presses the keys that are already down when the focus arrives, such as the Tab of Alt+Tab.
    is_synthetic: bool,
}

impl KeyPress {
    pub fn new(event: &KeyEvent, is_synthetic: bool) -> Self {
        Self {
            place: place_of(event.physical_key),
            logical: event.logical_key.clone(),
            unmodified: event.key_without_modifiers(),
            location: event.location,
            text: event.text.as_deref().map(str::to_owned),
            is_repeat: event.repeat,
            is_synthetic,
        }
    }

    fn keystroke(&self) -> Keystroke {
        let plain = character_of(&self.unmodified);
        if let Some(typed) = character_of(&self.logical) {
            return Keystroke::character(self.place, plain.unwrap_or(typed), typed);
        }
        // With Shift, X11 makes Alt a key that winit has no name for.
        let known = matches!(self.logical, LogicalKey::Named(_)).then_some(&self.logical);
        let named = match known.unwrap_or(&self.unmodified) {
            LogicalKey::Named(name) => named_key(*name, self.location),
            _ => None,
        };
        // X11 gives F13 and the like the names of programs to start.
        let keeps_meaning =
            [Key::F1..=Key::F24, Key::Convert..=Key::Lang2, Key::PrintScreen..=Key::MediaTrackPrevious];
        let by_place = keeps_meaning.iter().any(|keys| keys.contains(&self.place)).then_some(self.place);
        Keystroke::named(self.place, named.or(by_place).unwrap_or(Key::Unidentified))
    }
}

pub(super) struct Keyboard {
    platform: Platform,
    modifiers: Modifiers,
}

impl Keyboard {
    pub fn new(platform: Platform) -> Self {
        Self { platform, modifiers: Modifiers::NONE }
    }

    /// X11 reports the modifiers also when they are as before, which is no event.
    pub fn set_modifiers(&mut self, state: ModifiersState) -> Option<InputEvent> {
        let mut held = Modifiers::NONE;
        (held.shift, held.control) = (state.shift_key(), state.control_key());
        (held.alt, held.meta) = (state.alt_key(), state.super_key());
        (std::mem::replace(&mut self.modifiers, held) != held).then_some(InputEvent::ModifiersChanged(held))
    }

    /// `is_typing` says whether a text input has the focus.
    pub fn press(&self, press: &KeyPress, is_typing: bool) -> SmallVec<[InputEvent; 2]> {
        let mut stroke = press.keystroke().with(self.modifiers);
        if press.is_synthetic && Modifiers::of(stroke.logical()) == Modifiers::NONE {
            return SmallVec::new();
        }
        if self.platform == Platform::MacOs && MenuCommand::of(stroke) == Some(MenuCommand::Quit) {
            return (!press.is_repeat).then(close::request).into_iter().collect();
        }
        let chord = self.modifiers.without(Modifiers::SHIFT);
        let is_alt_graph = match self.platform {
            Platform::MacOs => chord == Modifiers::ALT,
            Platform::Windows => chord == Modifiers::CONTROL.with(Modifiers::ALT),
            Platform::Other => false,
        };
        let types = |text: &&String| {
            (chord == Modifiers::NONE || is_alt_graph) && !text.chars().any(char::is_control)
        };
        let text = press.text.as_ref().filter(types);
        // In a text input, Option or Ctrl+Alt that helps to type is no shortcut's.
        if is_alt_graph && is_typing && (text.is_some() || matches!(press.logical, LogicalKey::Dead(_))) {
            stroke.modifiers = stroke.modifiers.without(chord);
        }
        let mut events = smallvec![InputEvent::LayoutKeyDown(stroke)];
        events.extend(text.cloned().map(InputEvent::Text));
        events
    }
}

/// winit's names are the W3C's, but for these two.
pub(super) fn place_of(key: PhysicalKey) -> Key {
    match key {
        PhysicalKey::Code(KeyCode::SuperLeft) => Key::MetaLeft,
        PhysicalKey::Code(KeyCode::SuperRight) => Key::MetaRight,
        PhysicalKey::Code(code) => Key::from_name(&format!("{code:?}")).unwrap_or(Key::Unidentified),
        PhysicalKey::Unidentified(_) => Key::Unidentified,
    }
}

fn character_of(key: &LogicalKey) -> Option<char> {
    match key {
        LogicalKey::Character(text) => text.chars().next().filter(|character| !character.is_control()),
        LogicalKey::Dead(accent) => *accent,
        _ => None,
    }
}

/// The W3C names a meaning as it names the key that usually has it, but modifiers have no side.
fn named_key(name: NamedKey, location: KeyLocation) -> Option<Key> {
    let [left, right] = match name {
        NamedKey::Shift => [Key::ShiftLeft, Key::ShiftRight],
        NamedKey::Control => [Key::ControlLeft, Key::ControlRight],
        NamedKey::Alt => [Key::AltLeft, Key::AltRight],
        NamedKey::Super | NamedKey::Meta => [Key::MetaLeft, Key::MetaRight],
        _ => return Key::from_name(&format!("{name:?}")),
    };
    Some(if location == KeyLocation::Right { right } else { left })
}

#[cfg(test)]
mod tests {
    use viewfinder_core::{Context, Result};
    use viewfinder_ui::{Shortcut, TextField};
    use winit::keyboard::NativeKey;

    use super::*;
    use crate::{CloseRequested, Harness};

    fn letter(place: Key, plain: &str, typed: &str) -> KeyPress {
        KeyPress {
            place,
            logical: LogicalKey::Character(typed.into()),
            unmodified: LogicalKey::Character(plain.into()),
            location: KeyLocation::Standard,
            text: Some(typed.into()),
            is_repeat: false,
            is_synthetic: false,
        }
    }

    fn named(place: Key, name: NamedKey) -> KeyPress {
        KeyPress { logical: name.into(), unmodified: name.into(), text: None, ..letter(place, "", "") }
    }

    fn keyboard(platform: Platform, held: ModifiersState) -> Keyboard {
        let mut keyboard = Keyboard::new(platform);
        keyboard.set_modifiers(held);
        keyboard
    }

    /// What a press types into a field, and how many shortcuts it fires.
    fn outcome(keyboard: &Keyboard, press: &KeyPress, is_typing: bool) -> (String, usize) {
        let mut app = Harness::new(|cx: &mut Context| {
            for text in ["Alt+A", "Ctrl+Alt+A"] {
                cx.spawn(text.parse::<Shortcut>().unwrap().runs(|cx| cx.spawn(()).name("fired").finish()));
            }
            cx.spawn(TextField::new("")).name("field").size(200.0, 30.0).finish()
        });
        if is_typing {
            app.click("field");
        }
        keyboard.press(press, is_typing).into_iter().for_each(|event| _ = app.send(event));
        (app.value::<TextField>("field"), app.world().find_all("fired").len())
    }

    #[test]
    fn alt_graph_and_option_type_and_are_shortcuts_only_outside_a_text_input() {
        let (alt, both) = (ModifiersState::ALT, ModifiersState::CONTROL | ModifiersState::ALT);
        for (platform, held, typed, is_typing, text, fired) in [
            (Platform::Other, ModifiersState::empty(), "ą", true, "ą", 0),
            (Platform::Other, alt, "a", true, "", 1),
            (Platform::Other, both, "a", true, "", 1),
            (Platform::Windows, both, "ą", true, "ą", 0),
            (Platform::Windows, both, "ą", false, "", 1),
            (Platform::MacOs, alt, "å", true, "å", 0),
            (Platform::MacOs, alt, "å", false, "", 1),
        ] {
            let found = outcome(&keyboard(platform, held), &letter(Key::KeyA, "a", typed), is_typing);
            assert_eq!(found, (text.to_owned(), fired), "{platform:?} {held:?} {is_typing}");
        }
    }

    #[test]
    fn keys_that_type_nothing_have_the_layouts_names() {
        let unnamed = LogicalKey::Unidentified(NativeKey::Unidentified);
        for (press, logical) in [
            (named(Key::CapsLock, NamedKey::Control), Key::ControlLeft),
            (named(Key::Numpad4, NamedKey::ArrowLeft), Key::ArrowLeft),
            (named(Key::AltRight, NamedKey::AltGraph), Key::Unidentified),
            (named(Key::ContextMenu, NamedKey::Compose), Key::Unidentified),
            (named(Key::F14, NamedKey::LaunchApplication1), Key::F14),
            (KeyPress { logical: unnamed, ..named(Key::AltLeft, NamedKey::Alt) }, Key::AltLeft),
        ] {
            assert_eq!(press.keystroke().logical(), logical);
        }
    }

    #[test]
    fn of_the_keys_that_are_down_when_the_focus_comes_only_modifiers_are_pressed() {
        let count = |place, name| {
            let press = KeyPress { is_synthetic: true, ..named(place, name) };
            Keyboard::new(Platform::Other).press(&press, false).len()
        };
        assert_eq!([count(Key::Tab, NamedKey::Tab), count(Key::CapsLock, NamedKey::Control)], [0, 1]);
    }

    #[test]
    fn cmd_q_on_macos_asks_to_close_once_and_can_be_refused() {
        fn refuse_once(cx: &mut Context) -> Result {
            let refuse = |cx: &mut Context, request: &CloseRequested| {
                request.refuse();
                cx.despawn(cx.node());
                Ok(())
            };
            cx.spawn(()).listen(refuse).finish()
        }
        let mut app = Harness::new(refuse_once);
        let mut has_quit = |platform, is_repeat| {
            // AZERTY has its Q where a US keyboard has the A.
            let press = KeyPress { is_repeat, ..letter(Key::KeyA, "q", "q") };
            let events = keyboard(platform, ModifiersState::SUPER).press(&press, false);
            events.into_iter().for_each(|event| _ = app.send(event));
            app.world().has_quit()
        };
        assert!(!has_quit(Platform::MacOs, false) && !has_quit(Platform::MacOs, true));
        assert!(!has_quit(Platform::Other, false) && has_quit(Platform::MacOs, false));
    }
}

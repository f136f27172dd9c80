//! winit's events as ours.

use glam::Vec2;
use smallvec::{SmallVec, smallvec};
use viewfinder_input::{InputEvent, Key, MouseButton, TouchPhase};
use winit::dpi::PhysicalPosition;
use winit::event::{self, ElementState, Ime, KeyEvent, MouseScrollDelta, WindowEvent};
use winit::keyboard::{self, KeyCode, ModifiersState, PhysicalKey};

#[derive(Default)]
pub(super) struct Translator {
    modifiers: ModifiersState,
}

impl Translator {
    /// Sizes and closing are the loop's own business.
    pub fn translate(&mut self, event: WindowEvent, scale_factor: f32) -> SmallVec<[InputEvent; 2]> {
        let logical = |point: PhysicalPosition<f64>| Vec2::new(point.x as f32, point.y as f32) / scale_factor;
        let event = match event {
            WindowEvent::KeyboardInput { event, is_synthetic, .. } => return self.key(&event, is_synthetic),
            WindowEvent::ModifiersChanged(modifiers) => {
                self.modifiers = modifiers.state();
                return SmallVec::new();
            }
            WindowEvent::CursorMoved { position, .. } => InputEvent::MouseMoved(logical(position)),
            WindowEvent::CursorLeft { .. } => InputEvent::MouseLeft,
            WindowEvent::MouseInput { state, button, .. } => match (mouse_button(button), state) {
                (Some(button), ElementState::Pressed) => InputEvent::MouseDown(button),
                (Some(button), ElementState::Released) => InputEvent::MouseUp(button),
                (None, _) => return SmallVec::new(),
            },
            WindowEvent::MouseWheel { delta: MouseScrollDelta::LineDelta(x, y), .. } => {
                InputEvent::Wheel(Vec2::new(x, y))
            }
            WindowEvent::MouseWheel { delta: MouseScrollDelta::PixelDelta(pixels), .. } => {
                InputEvent::WheelPixels(logical(pixels))
            }
            WindowEvent::PinchGesture { delta, .. } => InputEvent::Magnify(1.0 + delta as f32),
            WindowEvent::Touch(touch) => {
                InputEvent::Touch(touch.id, touch_phase(touch.phase), logical(touch.location))
            }
            WindowEvent::Ime(Ime::Preedit(text, selection)) => InputEvent::Preedit(text, selection),
            WindowEvent::Ime(Ime::Commit(text)) => InputEvent::Text(text),
            WindowEvent::Ime(Ime::Disabled) => InputEvent::Preedit(String::new(), None),
            WindowEvent::Focused(true) => InputEvent::FocusGained,
            WindowEvent::Focused(false) => InputEvent::FocusLost,
            WindowEvent::DroppedFile(path) => InputEvent::FileDropped(path),
            _ => return SmallVec::new(),
        };
        smallvec![event]
    }

    fn key(&self, event: &KeyEvent, is_synthetic: bool) -> SmallVec<[InputEvent; 2]> {
        let key = if let PhysicalKey::Code(code) = event.physical_key { key_of(code) } else { None };
        if event.state == ElementState::Released {
            return key.map(InputEvent::KeyUp).into_iter().collect();
        }
        // winit presses the keys that are already down when the focus arrives, such as the Tab of Alt+Tab.
        if is_synthetic {
            let is_modifier = |key: &Key| {
                ["Shift", "Control", "Alt", "Meta"].iter().any(|name| key.name().starts_with(name))
            };
            return key.filter(is_modifier).map(|key| InputEvent::KeyDown(key, None)).into_iter().collect();
        }
        let legend =
            if let keyboard::Key::Character(text) = &event.logical_key { text.chars().next() } else { None };
        // Windows reports AltGr as Control and Alt, which types.
        let is_shortcut = self.modifiers.super_key()
            || self.modifiers.control_key() != self.modifiers.alt_key()
                && !(cfg!(target_os = "macos") && self.modifiers.alt_key());
        let text = event.text.as_ref().filter(|text| !is_shortcut && !text.chars().any(char::is_control));
        let down = key.map(|key| InputEvent::KeyDown(key, legend));
        down.into_iter().chain(text.map(|text| InputEvent::Text(text.to_string()))).collect()
    }
}

/// winit's names are the W3C's, but for these two.
fn key_of(code: KeyCode) -> Option<Key> {
    match code {
        KeyCode::SuperLeft => Some(Key::MetaLeft),
        KeyCode::SuperRight => Some(Key::MetaRight),
        _ => Key::from_name(&format!("{code:?}")),
    }
}

fn mouse_button(button: event::MouseButton) -> Option<MouseButton> {
    Some(match button {
        event::MouseButton::Left => MouseButton::Left,
        event::MouseButton::Right => MouseButton::Right,
        event::MouseButton::Middle => MouseButton::Middle,
        event::MouseButton::Back => MouseButton::Back,
        event::MouseButton::Forward => MouseButton::Forward,
        event::MouseButton::Other(_) => return None,
    })
}

fn touch_phase(phase: event::TouchPhase) -> TouchPhase {
    match phase {
        event::TouchPhase::Started => TouchPhase::Down,
        event::TouchPhase::Moved => TouchPhase::Move,
        event::TouchPhase::Ended => TouchPhase::Up,
        event::TouchPhase::Cancelled => TouchPhase::Cancel,
    }
}

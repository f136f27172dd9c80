//! winit's events as ours.

use glam::Vec2;
use smallvec::{SmallVec, smallvec};
use viewfinder_input::{InputEvent, MouseButton, TouchPhase};
use winit::dpi::PhysicalPosition;
use winit::event::{self, ElementState, Ime, MouseScrollDelta, WindowEvent};
use winit::keyboard::ModifiersState;

use super::keyboard::{KeyPress, Keyboard, place_of};

/// Sizes and closing are the loop's own business. `is_typing` says whether a text input has the focus.
pub(super) fn translate(
    event: WindowEvent,
    keyboard: &mut Keyboard,
    scale_factor: f32,
    is_typing: bool,
) -> SmallVec<[InputEvent; 2]> {
    let logical = |point: PhysicalPosition<f64>| Vec2::new(point.x as f32, point.y as f32) / scale_factor;
    let event = match event {
        WindowEvent::KeyboardInput { event, is_synthetic, .. } => match event.state {
            ElementState::Pressed => return keyboard.press(&KeyPress::new(&event, is_synthetic), is_typing),
            ElementState::Released => InputEvent::KeyUp(place_of(event.physical_key)),
        },
        WindowEvent::ModifiersChanged(held) => {
            return keyboard.set_modifiers(held.state()).into_iter().collect();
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
        WindowEvent::Focused(false) => {
            // The world lets go of the modifiers by itself.
            keyboard.set_modifiers(ModifiersState::empty());
            InputEvent::FocusLost
        }
        WindowEvent::DroppedFile(path) => InputEvent::FileDropped(path),
        _ => return SmallVec::new(),
    };
    smallvec![event]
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

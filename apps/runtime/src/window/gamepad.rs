//! Gamepads, read on a thread of their own so that an idle app need not poll them.

use std::collections::HashMap;

use gilrs::{Axis, EventType, GamepadId, Gilrs, GilrsBuilder};
use glam::Vec2;
use viewfinder_input::{InputEvent, PadButton, PadId, Stick};

/// Calls `send` with every pad's events, until it returns false.
pub(super) fn listen(send: impl Fn(InputEvent) -> bool + Send + 'static) {
    let read = move || match GilrsBuilder::new().build() {
        Ok(gilrs) => _ = forward(gilrs, send),
        Err(why) => tracing::warn!("gamepads are not available: {why}"),
    };
    if let Err(why) = std::thread::Builder::new().name("gamepads".to_owned()).spawn(read) {
        tracing::warn!("gamepads are not available: {why}");
    }
}

/// A pad takes the lowest free number, so one that is plugged in again gets its old one back.
#[derive(Default)]
struct Numbers(HashMap<GamepadId, PadId>);

impl Numbers {
    fn of(&mut self, gamepad: GamepadId) -> PadId {
        let free = (1..=u8::MAX).map(PadId).find(|pad| !self.0.values().any(|taken| taken == pad));
        *self.0.entry(gamepad).or_insert(free.unwrap_or(PadId(u8::MAX)))
    }
}

fn forward(mut gilrs: Gilrs, send: impl Fn(InputEvent) -> bool) -> Option<()> {
    let mut numbers = Numbers::default();
    for (id, _) in gilrs.gamepads() {
        send(InputEvent::PadConnected(numbers.of(id))).then_some(())?;
    }
    loop {
        let Some(gilrs::Event { id, event, .. }) = gilrs.next_event_blocking(None) else { continue };
        let pad = numbers.of(id);
        let tilt = |stick, x, y| {
            let gamepad = gilrs.gamepad(id);
            InputEvent::PadStick(pad, stick, Vec2::new(gamepad.value(x), gamepad.value(y)))
        };
        let event = match event {
            EventType::Connected => InputEvent::PadConnected(pad),
            EventType::Disconnected => {
                numbers.0.remove(&id);
                InputEvent::PadDisconnected(pad)
            }
            // Our buttons have gilrs's names.
            EventType::ButtonChanged(button, value, _) => {
                match PadButton::from_name(&format!("{button:?}")) {
                    Some(button) => InputEvent::PadButton(pad, button, value),
                    None => continue,
                }
            }
            EventType::AxisChanged(Axis::LeftStickX | Axis::LeftStickY, ..) => {
                tilt(Stick::Left, Axis::LeftStickX, Axis::LeftStickY)
            }
            EventType::AxisChanged(Axis::RightStickX | Axis::RightStickY, ..) => {
                tilt(Stick::Right, Axis::RightStickX, Axis::RightStickY)
            }
            _ => continue,
        };
        send(event).then_some(())?;
    }
}

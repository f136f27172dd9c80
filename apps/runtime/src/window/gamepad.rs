//! Gamepads, read on a thread of their own so that an idle app need not poll them.

use std::collections::HashMap;

use gilrs::ev::filter::{Jitter, axis_dpad_to_button, deadzone};
use gilrs::{Axis, Event, EventType, Filter as _, GamepadId, Gilrs, GilrsBuilder};
use glam::Vec2;
use viewfinder_input::{InputEvent, PadButton, PadId, Stick};

/// Calls `send` with every pad's events, until it returns false.
pub(super) fn listen(send: impl Fn(InputEvent) -> bool + Send + 'static) {
    let read = move || match open() {
        Ok(gilrs) => _ = forward(gilrs, send),
        Err(why) => tracing::warn!("gamepads are not available: {why}"),
    };
    if let Err(why) = std::thread::Builder::new().name("gamepads".to_owned()).spawn(read) {
        tracing::warn!("gamepads are not available: {why}");
    }
}

/// gilrs's default filters include a dead zone for sticks, which would come before ours. See [`filter`].
fn open() -> Result<Gilrs, Box<gilrs::Error>> {
    GilrsBuilder::new().with_default_filters(false).set_update_state(false).build().map_err(Box::new)
}

/// gilrs's default filters, less the dead zone of sticks. Triggers keep theirs, since we give them none.
fn filter(event: Option<Event>, gilrs: &mut Gilrs) -> Option<Event> {
    let mut event = event.filter_ev(&axis_dpad_to_button, gilrs).filter_ev(&Jitter::new(), gilrs)?;
    if needs_dead_zone(event.event) {
        event = deadzone(Some(event), gilrs)?;
    }
    (!event.is_dropped()).then_some(event).inspect(|event| gilrs.update(event))
}

fn needs_dead_zone(event: EventType) -> bool {
    matches!(event, EventType::ButtonChanged(..))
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
        let Some(Event { id, event, .. }) = filter(gilrs.next_event_blocking(None), &mut gilrs) else {
            continue;
        };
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

#[cfg(test)]
mod tests {
    use gilrs::Button;
    use viewfinder_core::Context;
    use viewfinder_input::Actions as _;

    use super::*;
    use crate::Harness;

    #[test]
    fn a_stick_passes_through_our_dead_zone_alone() {
        let code = Button::LeftTrigger2.to_nec().unwrap();
        assert!(!needs_dead_zone(EventType::AxisChanged(Axis::LeftStickX, 0.05, code)));
        assert!(needs_dead_zone(EventType::ButtonChanged(Button::LeftTrigger2, 0.05, code)));
        let mut app = Harness::new(|cx: &mut Context| {
            cx.bind("move", Stick::Left);
            cx.set_dead_zone(0.02)
        });
        app.send(InputEvent::PadStick(PadId(1), Stick::Left, Vec2::new(0.05, 0.0))).wait(1);
        assert_eq!(app.world().action("move").value(), 0.05);
    }
}

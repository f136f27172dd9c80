//! Makes one stream of the events of several windows, as the keyboard or a drag goes from one to another.
//!
//! The system tells one window that it has lost something a moment before it tells the next that it has got it. So such
//! an event waits for that moment.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use smallvec::SmallVec;
use viewfinder_core::internal::displays::DisplayId;
use viewfinder_input::{InputEvent, Key, Modifiers, MouseButton};

const MOMENT: Duration = Duration::from_millis(80);

pub(super) type Sourced = (DisplayId, InputEvent);

#[derive(Default)]
pub(super) struct Crossing {
    waiting: Option<(Instant, Sourced)>,
    keys: BTreeSet<Key>,
    buttons: Vec<MouseButton>,
    /// The mouse is outside the window that it was pressed in, and the system does not tell what it is over.
    pub is_mouse_lost: bool,
}

impl Crossing {
    pub fn is_mouse_held(&self) -> bool {
        !self.buttons.is_empty()
    }

    /// When the event that waits must be [taken](Self::take).
    pub fn deadline(&self) -> Option<Instant> {
        self.waiting.as_ref().map(|waiting| waiting.0)
    }

    pub fn take(&mut self) -> Option<Sourced> {
        let (_, sourced) = self.waiting.take()?;
        if sourced.1 == InputEvent::FocusLost {
            self.buttons.clear();
        }
        Some(sourced)
    }

    /// The events to dispatch now that this one has come. `has_others` says whether there are other windows.
    pub fn pass(&mut self, (display, event): Sourced, has_others: bool) -> SmallVec<[Sourced; 2]> {
        use InputEvent::{
            FocusGained, FocusLost, KeyUp, ModifiersChanged, MouseDown, MouseLeft, MouseMoved, MouseUp,
        };
        let mut events = SmallVec::new();
        match (self.waiting.as_ref().map(|waiting| &waiting.1.1), &event) {
            (Some(FocusLost), FocusGained) => self.waiting = None,
            (Some(MouseUp(_)), MouseMoved(_)) => {
                return [(display, event)].into_iter().chain(self.take()).collect();
            }
            (_, MouseLeft | MouseMoved(_) | KeyUp(_) | ModifiersChanged(_)) => {}
            (_, InputEvent::Preedit(text, _)) if text.is_empty() => {}
            _ => events.extend(self.take()),
        }
        self.keys.extend(event.keystroke(Modifiers::NONE).map(|stroke| stroke.key));
        match event {
            KeyUp(key) => _ = self.keys.remove(&key),
            MouseDown(button) => self.buttons.push(button),
            MouseUp(button) => self.buttons.retain(|&held| held != button),
            FocusLost if has_others => {
                // The world may never hear of the loss, and these releases would not come.
                let releases = std::mem::take(&mut self.keys).into_iter().map(KeyUp);
                let ends = [ModifiersChanged(Modifiers::NONE)].into_iter().chain(releases);
                events.extend(ends.map(|event| (display.clone(), event)));
            }
            FocusLost => (self.keys, self.buttons) = Default::default(),
            _ => {}
        }
        if has_others && (event == FocusLost || self.is_mouse_lost && matches!(event, MouseUp(_))) {
            self.waiting = Some((Instant::now() + MOMENT, (display, event)));
        } else {
            events.push((display, event));
        }
        events
    }
}

#[cfg(test)]
mod tests {
    use InputEvent::*;

    use super::*;

    fn passed(crossing: &mut Crossing, events: &[InputEvent]) -> Vec<InputEvent> {
        let pass = |event: &InputEvent| crossing.pass((DisplayId::main(), event.clone()), true);
        events.iter().flat_map(pass).map(|sourced| sourced.1).collect()
    }

    #[test]
    fn the_app_keeps_the_focus_between_its_own_windows_and_no_key_stays_held() {
        let (mut crossing, down) = (Crossing::default(), KeyDown(Key::KeyW, None));
        let expected = [down.clone(), ModifiersChanged(Modifiers::NONE), KeyUp(Key::KeyW), FocusGained];
        assert_eq!(passed(&mut crossing, &[down, FocusLost, FocusGained]), expected);
        assert_eq!(crossing.deadline(), None);
        passed(&mut crossing, &[FocusLost]);
        assert_eq!(crossing.take().map(|sourced| sourced.1), Some(FocusLost));
    }

    #[test]
    fn a_release_over_an_unknown_place_waits_to_learn_which_window_is_there() {
        let mut crossing = Crossing { is_mouse_lost: true, ..Crossing::default() };
        let (up, entered) = (MouseUp(MouseButton::Left), MouseMoved(glam::Vec2::ONE));
        assert_eq!(
            passed(&mut crossing, &[up.clone(), MouseLeft, entered.clone()]),
            [MouseLeft, entered, up]
        );
    }
}

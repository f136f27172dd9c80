//! Where the presses and releases of keys go.

use viewfinder_core::internal::schedule::is_stage_frozen;
use viewfinder_core::{Context, StageId};

use super::stages::send_to_all;
use crate::actions::state as actions;
use crate::event::InputEvent;
use crate::keyboard::events::{
    AltTapped, HeldKey, KeyDown, KeyUp, Keyboard, Listeners, add_listener, modifiers,
};
use crate::keyboard::focus::{self, Focus, text_target};
use crate::keyboard::key::{Key, Modifiers};
use crate::keyboard::labels::{KeyLabelsChanged, learn_label};
use crate::pointer::gesture;
use crate::pointer::state::all_pointers;

/// Notes, before an event is routed, whether Alt is being tapped by itself.
pub(super) fn follow_alt(cx: &mut Context, input: &InputEvent) {
    use InputEvent::{FocusLost, KeyDown, LayoutKeyDown, MouseDown, MouseUp, Touch, Wheel, WheelPixels};
    let is_alone = match input {
        KeyDown(..) | LayoutKeyDown(_) => input.keystroke(modifiers(cx)).is_some_and(|stroke| {
            let keyboard = cx.resource_mut::<Keyboard>();
            let is_first = keyboard.held.is_empty() && Modifiers::of(stroke.logical()) == Modifiers::ALT;
            is_first || keyboard.is_alt_alone && keyboard.held.contains_key(&stroke.key)
        }),
        MouseDown(_) | MouseUp(_) | Wheel(_) | WheelPixels(_) | Touch(..) | FocusLost => false,
        _ => return,
    };
    let is_pressing = all_pointers(cx).iter().any(|pointer| !pointer.captures.is_empty());
    cx.resource_mut::<Keyboard>().is_alt_alone = is_alone && !is_pressing;
}

/// Takes either form of a key's press.
pub(super) fn press_key(cx: &mut Context, stage: StageId, input: &InputEvent) {
    let Some(stroke) = input.keystroke(modifiers(cx)) else { return };
    let (key, keyboard) = (stroke.key, cx.resource_mut::<Keyboard>());
    let event = KeyDown::new(stroke.with(keyboard.implied()), keyboard.held.contains_key(&key));
    let KeyDown { logical, is_repeat, .. } = event;
    let implied = if matches!(input, InputEvent::KeyDown(..)) { Modifiers::of(key) } else { Modifiers::NONE };
    keyboard.held.entry(key).or_insert(HeldKey { logical, implied, listeners: Listeners::new() });
    if cx.resource_mut::<Focus>().composing.is_some() {
        return;
    }
    if logical == Key::Escape && gesture::end_where(cx, |_, _, hold| hold.is_dragging.then_some(true)) {
        return;
    }
    let is_typing = text_target(cx).is_some();
    // What is typed teaches nothing, since a recording may have to leave it out.
    let tells_label =
        !is_typing && stroke.modifiers == Modifiers::NONE && *input != InputEvent::KeyDown(key, None);
    if tells_label && learn_label(cx, stroke) {
        send_to_all(cx, &KeyLabelsChanged);
    }
    let is_shortcut =
        logical.is_function_key() || event.modifiers.without(Modifiers::SHIFT) != Modifiers::NONE;
    let note = &mut |cx: &mut Context, node| {
        if cx.listens_for::<KeyUp>(node) {
            add_listener(
                cx.resource_mut::<Keyboard>().held.get_mut(&key).map(|held| &mut held.listeners),
                node,
            );
        }
    };
    if focus::offer(cx, stage, &event, !is_typing || is_shortcut || !stroke.is_writing_key(), note) {
        return;
    }
    // The app round a stage keeps its shortcuts, so that the keyboard alone can leave that stage.
    let goes_outward = is_shortcut || is_stage_frozen(cx, stage);
    let outer: Vec<_> =
        std::iter::successors(cx.outer_stage(stage), |&stage| cx.outer_stage(stage)).collect();
    if goes_outward && outer.into_iter().any(|stage| focus::offer(cx, stage, &event, true, note)) {
        return;
    }
    if !is_repeat && !is_typing {
        actions::set_control(cx, stage, key.into(), 1.0);
    }
}

pub(super) fn release_key(cx: &mut Context, stage: StageId, key: Key) {
    let Some(HeldKey { logical, listeners, .. }) = cx.resource_mut::<Keyboard>().held.remove(&key) else {
        return;
    };
    // The host may report that the modifier has ended only after this.
    let own = Modifiers::of(logical);
    let has_twin =
        cx.resource_mut::<Keyboard>().held.values().any(|other| Modifiers::of(other.logical) == own);
    let modifiers = modifiers(cx).without(if has_twin { Modifiers::NONE } else { own });
    focus::deliver_release(cx, stage, &KeyUp { key, logical, modifiers }, listeners);
    actions::set_control(cx, stage, key.into(), 0.0);
    if std::mem::take(&mut cx.resource_mut::<Keyboard>().is_alt_alone) {
        focus::intercept(cx, stage, &AltTapped);
    }
}

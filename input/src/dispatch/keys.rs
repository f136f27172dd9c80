//! Where the presses and releases of keys go.

use viewfinder_core::internal::schedule::is_stage_frozen;
use viewfinder_core::{Context, StageId};

use crate::actions::state as actions;
use crate::keyboard::events::{HeldKeys, KeyDown, KeyUp, add_listener, modifiers};
use crate::keyboard::focus::{self, Focus, text_target};
use crate::keyboard::key::Key;
use crate::pointer::gesture;

pub(super) fn press_key(cx: &mut Context, stage: StageId, key: Key, character: Option<char>) {
    let held = &mut cx.resource_mut::<HeldKeys>().0;
    let is_repeat = held.contains_key(&key);
    held.entry(key).or_default();
    if cx.resource_mut::<Focus>().composing.is_some() {
        return;
    }
    if key == Key::Escape && gesture::end_where(cx, |_, _, hold| hold.is_dragging.then_some(true)) {
        return;
    }
    // On a layout with other letters, such as Cyrillic, shortcuts go by place.
    let letter = match character {
        Some(character) if character.is_ascii() => {
            character.is_alphabetic().then(|| character.to_ascii_lowercase())
        }
        _ => key.us_letter(),
    };
    let event = KeyDown { key, letter, is_repeat, modifiers: modifiers(cx) };
    let is_typing = text_target(cx).is_some();
    let is_shortcut =
        key.is_function_key() || event.modifiers.control || event.modifiers.alt || event.modifiers.meta;
    let note = &mut |cx: &mut Context, node| {
        if cx.listens_for::<KeyUp>(node) {
            add_listener(cx.resource_mut::<HeldKeys>().0.get_mut(&key), node);
        }
    };
    if focus::offer(cx, stage, &event, !is_typing || is_shortcut || !key.is_writing_key(), note) {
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
    if let Some(listeners) = cx.resource_mut::<HeldKeys>().0.remove(&key) {
        focus::deliver_release(cx, stage, &KeyUp { key, modifiers: modifiers(cx) }, listeners);
        actions::set_control(cx, stage, key.into(), 0.0);
    }
}

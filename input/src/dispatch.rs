//! Takes an event from outside to whoever should get it.

use std::any::Any;
use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};

use glam::Vec2;
#[allow(unused_imports)]
use viewfinder_core::internal::Extensions;
use viewfinder_core::internal::{Phase, add_pass, is_stage_frozen, stages};
use viewfinder_core::{Context, NodeId, Result, StageId, World};

use crate::actions::binding::Control;
use crate::actions::state::{self as actions, Assignments, Motion};
use crate::device::{MouseButton, PadButton, PadId, PointerId, Stick};
use crate::event::{FileDropped, InputEvent, Message, PadChanged, WindowFocusChanged};
use crate::focus::{self, Focus, focused_in, focused_stage, text_target};
use crate::host::is_pointer_locked;
use crate::key::Key;
use crate::keyboard::{
    Hearers, HeldKeys, KeyDown, KeyUp, PadDown, PadUp, Pasted, Preedit, StickMoved, Typed, modifiers,
};
use crate::picking::index::keep_index;
use crate::pointer::state::{Pointers, pointer_mut};
use crate::pointer::{gesture, hover, touch};

#[derive(Default)]
pub(crate) struct Pads {
    pub connected: BTreeSet<PadId>,
    /// Each with the nodes that are owed its release.
    down: BTreeMap<(PadId, PadButton), Hearers>,
    /// The buttons whose press a listener consumed, which the game must not see until they come up.
    taken: BTreeSet<(PadId, PadButton)>,
    /// The stage that last heard of each stick.
    sticks: BTreeMap<(PadId, Stick), StageId>,
}

#[derive(Default)]
pub(crate) struct WindowBlurred(pub bool);

pub(crate) fn install(cx: &mut Context) {
    keep_index(cx);
    add_pass(cx, Phase::Hover, "focus", focus::drop_lost_focus);
    add_pass(cx, Phase::Hover, "hover", hover::update_all);
    add_pass(cx, Phase::Input, "hover", hover::stay);
}

/// Gives a world one event from outside: picks, calls the listeners, and settles.
///
/// Call it between ticks. An event with a number that is not finite is ignored.
pub fn dispatch(world: &mut World, event: &InputEvent) {
    install(world);
    world.settle();
    match *event {
        InputEvent::Resized(size, scale_factor) => _ = world.resize(size, scale_factor),
        InputEvent::Wheel(lines) if lines.is_finite() => turn_wheel(world, lines),
        InputEvent::WheelPixels(pixels) if pixels.is_finite() => {
            turn_wheel(world, pixels / gesture::PIXELS_PER_LINE)
        }
        _ => route(world, event),
    }
    world.settle();
}

fn turn_wheel(world: &mut World, lines: Vec2) {
    if is_pointer_locked(world) {
        let stage = focused_stage(world);
        return actions::add_motion(world, stage, Motion::Wheel, lines);
    }
    gesture::wheel(world, lines);
    world.settle();
    gesture::repeat_drags(world);
}

fn route(cx: &mut Context, event: &InputEvent) {
    let stage = focused_stage(cx);
    match *event {
        InputEvent::MouseMoved(position) if position.is_finite() => move_mouse(cx, position),
        InputEvent::MouseLeft => pointer_mut(cx, PointerId::Mouse).is_present = false,
        InputEvent::MouseDown(button) if is_pointer_locked(cx) => {
            actions::set_control(cx, stage, button.into(), 1.0)
        }
        InputEvent::MouseDown(button) => gesture::press(cx, PointerId::Mouse, button),
        InputEvent::MouseUp(button) => release_mouse(cx, stage, button),
        InputEvent::RawMotion(amount) if amount.is_finite() => {
            actions::add_motion(cx, stage, Motion::Raw, amount)
        }
        InputEvent::Magnify(zoom) if zoom.is_normal() && zoom > 0.0 => touch::magnify(cx, zoom),
        InputEvent::Touch(number, phase, position) if position.is_finite() => {
            touch::touch(cx, number, phase, position)
        }
        InputEvent::KeyDown(key, character) => press_key(cx, stage, key, character),
        InputEvent::KeyUp(key) => release_key(cx, stage, key),
        InputEvent::Text(ref text) => {
            cx.extension_mut::<Focus>().composing = None;
            focus::deliver(cx, stage, &Typed { text: text.clone() });
        }
        InputEvent::Preedit(ref text, selection) => {
            cx.extension_mut::<Focus>().composing = focused_in(cx, stage).filter(|_| !text.is_empty());
            let selection =
                selection.filter(|&(from, to)| text.is_char_boundary(from) && text.is_char_boundary(to));
            focus::deliver(cx, stage, &Preedit { text: text.clone(), selection });
        }
        InputEvent::Paste(ref text) => _ = focus::deliver(cx, stage, &Pasted { text: text.clone() }),
        InputEvent::PadConnected(pad) => _ = connect(cx, pad),
        InputEvent::PadDisconnected(pad) => disconnect(cx, pad),
        InputEvent::PadButton(pad, button, value) if value.is_finite() => {
            press_pad(cx, pad, button, value.clamp(0.0, 1.0))
        }
        InputEvent::PadStick(pad, stick, tilt) if tilt.is_finite() => tilt_stick(cx, pad, stick, tilt),
        InputEvent::FocusGained => set_window_focus(cx, true),
        InputEvent::FocusLost => lose_focus(cx, stage),
        InputEvent::FileDropped(ref path) => send_to_stage(cx, stage, FileDropped { path: path.clone() }),
        InputEvent::Message(ref channel, ref payload) => {
            let message = Message { channel: channel.clone(), payload: payload.clone() };
            if !focus::intercept(cx, focus::main_stage(cx), &message) {
                send_to_all(cx, &message);
            }
        }
        _ => {}
    }
}

fn send_to_stage(cx: &mut Context, stage: StageId, event: impl Any) {
    _ = cx.in_stage(stage, |cx| -> Result {
        cx.send(event);
        Ok(())
    });
}

fn send_to_all(cx: &mut Context, event: &(impl Any + Clone)) {
    for stage in stages(cx).to_vec() {
        send_to_stage(cx, stage, event.clone());
    }
}

fn move_mouse(cx: &mut Context, position: Vec2) {
    let mouse = pointer_mut(cx, PointerId::Mouse);
    let from = std::mem::replace(&mut mouse.position, position);
    mouse.is_present = true;
    hover::update_unless_held(cx, PointerId::Mouse);
    gesture::moved(cx, PointerId::Mouse, from);
}

fn release_mouse(cx: &mut Context, stage: StageId, button: MouseButton) {
    if pointer_mut(cx, PointerId::Mouse).holds.iter().any(|hold| hold.button == button) {
        gesture::end(cx, PointerId::Mouse, button, false);
    } else {
        // It was pressed while the pointer was locked.
        actions::set_control(cx, stage, button.into(), 0.0);
    }
}

fn press_key(cx: &mut Context, stage: StageId, key: Key, character: Option<char>) {
    let held = &mut cx.extension_mut::<HeldKeys>().0;
    let is_repeat = held.contains_key(&key);
    held.entry(key).or_default();
    if cx.extension_mut::<Focus>().composing.is_some() {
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
            owe(cx.extension_mut::<HeldKeys>().0.get_mut(&key), node);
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

fn owe(owed: Option<&mut Hearers>, node: NodeId) {
    if let Some(owed) = owed.filter(|owed| !owed.contains(&node)) {
        owed.push(node);
    }
}

fn release_key(cx: &mut Context, stage: StageId, key: Key) {
    if let Some(owed) = cx.extension_mut::<HeldKeys>().0.remove(&key) {
        focus::deliver_release(cx, stage, &KeyUp { key, modifiers: modifiers(cx) }, owed);
        actions::set_control(cx, stage, key.into(), 0.0);
    }
}

/// Notes that a pad is there, and returns the stage that it plays in.
fn connect(cx: &mut Context, pad: PadId) -> StageId {
    if cx.extension_mut::<Pads>().connected.insert(pad) {
        send_to_all(cx, &PadChanged { pad, is_connected: true });
    }
    let assigned = cx.extension_mut::<Assignments>().0.get(&pad).copied();
    assigned.filter(|&stage| cx.stage_screen(stage).is_ok()).unwrap_or_else(|| focused_stage(cx))
}

fn disconnect(cx: &mut Context, pad: PadId) {
    if cx.extension_mut::<Pads>().connected.contains(&pad) {
        release_pad(cx, pad);
        cx.extension_mut::<Pads>().connected.remove(&pad);
        send_to_all(cx, &PadChanged { pad, is_connected: false });
    }
}

fn release_pad(cx: &mut Context, pad: PadId) {
    for (_, button) in cx.extension_mut::<Pads>().down.clone().into_keys().filter(|(of, _)| *of == pad) {
        press_pad(cx, pad, button, 0.0);
    }
    for stick in [Stick::Left, Stick::Right] {
        tilt_stick(cx, pad, stick, Vec2::ZERO);
    }
    actions::release_everywhere(cx, Some(pad));
}

fn press_pad(cx: &mut Context, pad: PadId, button: PadButton, value: f32) {
    let (stage, which) = (connect(cx, pad), (pad, button));
    if value >= 0.5 {
        if let Entry::Vacant(down) = cx.extension_mut::<Pads>().down.entry(which) {
            down.insert(Hearers::new());
            let note = &mut |cx: &mut Context, node| {
                if cx.listens_for::<PadUp>(node) {
                    owe(cx.extension_mut::<Pads>().down.get_mut(&which), node);
                }
            };
            if focus::offer(cx, stage, &PadDown { pad, button }, true, note) {
                cx.extension_mut::<Pads>().taken.insert(which);
            }
        }
    } else if let Some(owed) = cx.extension_mut::<Pads>().down.remove(&which) {
        cx.extension_mut::<Pads>().taken.remove(&which);
        focus::deliver_release(cx, stage, &PadUp { pad, button }, owed);
    }
    let value = if cx.extension_mut::<Pads>().taken.contains(&which) { 0.0 } else { value };
    actions::set_control(cx, stage, Control::PadOf(pad, button), value);
}

fn tilt_stick(cx: &mut Context, pad: PadId, stick: Stick, tilt: Vec2) {
    let (stage, tilt) = (connect(cx, pad), tilt.clamp(Vec2::NEG_ONE, Vec2::ONE).clamp_length_max(1.0));
    // The stage that had the stick before would never hear it come back to the centre.
    if let Some(before) =
        cx.extension_mut::<Pads>().sticks.insert((pad, stick), stage).filter(|&before| before != stage)
    {
        focus::deliver(cx, before, &StickMoved { pad, stick, tilt: Vec2::ZERO });
    }
    let is_consumed = focus::deliver(cx, stage, &StickMoved { pad, stick, tilt });
    actions::set_stick(cx, stage, pad, stick, if is_consumed { Vec2::ZERO } else { tilt });
}

fn set_window_focus(cx: &mut Context, is_focused: bool) {
    if std::mem::replace(&mut cx.extension_mut::<WindowBlurred>().0, !is_focused) == is_focused {
        send_to_all(cx, &WindowFocusChanged { is_focused });
    }
}

/// The releases will go to another window, so they are made here.
fn lose_focus(cx: &mut Context, stage: StageId) {
    gesture::end_where(cx, |_, _, _| Some(true));
    touch::unpair(cx, |_| true);
    let pointers = &mut cx.extension_mut::<Pointers>().all;
    pointers.iter_mut().for_each(|pointer| pointer.is_present &= pointer.id == PointerId::Mouse);
    focus::cancel_composition(cx);
    for key in cx.extension_mut::<HeldKeys>().0.clone().into_keys() {
        release_key(cx, stage, key);
    }
    for pad in cx.extension_mut::<Pads>().connected.clone() {
        release_pad(cx, pad);
    }
    actions::release_everywhere(cx, None);
    set_window_focus(cx, false);
}

//! Takes an event from outside to whoever should get it.

mod keys;
mod midi;
pub(crate) mod pads;
mod stages;
pub(crate) mod targets;

use glam::Vec2;
use viewfinder_core::extend::Step;
use viewfinder_core::internal::displays::{main_screen, place_display, resize_display};
use viewfinder_core::internal::schedule::set_step;
use viewfinder_core::{Context, Result, StageId, World};

use self::keys::{follow_alt, press_key, release_key};
use self::pads::{connect, disconnect, press_pad, release_pads, tilt_stick};
use self::stages::{send_to_all, send_to_stage};
use crate::actions::state::{self as actions, Motion};
use crate::device::{MouseButton, PointerId, TouchPhase};
use crate::displays::{
    DisplayInput, LeavingDisplay, focused_display, is_open, request_close, source_display,
};
use crate::event::{AppFocusChanged, FileDropped, InputEvent, Message};
use crate::host::WindowBlurred;
use crate::keyboard::events::{Keyboard, Pasted, Preedit, Typed};
use crate::keyboard::focus::{self, Focus, focused_in, focused_stage};
use crate::keyboard::key::Modifiers;
use crate::picking::index::keep_index;
use crate::pointer::lock::is_pointer_locked;
use crate::pointer::state::{Pointers, all_captures, place_pointer, pointer_mut};
use crate::pointer::{gesture, hover, touch};

pub(crate) fn install(cx: &mut Context) {
    keep_index(cx);
    set_step(cx, Step::LostFocus, focus::drop_lost_focus);
    set_step(cx, Step::Hover, hover::update_all);
    set_step(cx, Step::HoverStay, hover::stay);
}

/// Gives a world one event from outside: picks, calls the listeners, and settles.
///
/// Call it between ticks. An event with a number that is not finite is ignored.
pub fn dispatch(world: &mut World, event: &InputEvent) {
    install(world);
    world.settle();
    move_keyboard(world, event);
    follow_alt(world, event);
    match *event {
        InputEvent::Resized(size, scale_factor) => _ = resize(world, size, scale_factor),
        InputEvent::Wheel(lines) if lines.is_finite() => turn_wheel(world, lines),
        InputEvent::WheelPixels(pixels) if pixels.is_finite() => {
            turn_wheel(world, pixels / gesture::PIXELS_PER_LINE)
        }
        _ => route(world, event),
    }
    world.settle();
}

/// Gives the keyboard to the window that an event comes from, if the event shows that the user is working there.
fn move_keyboard(world: &mut World, event: &InputEvent) {
    use InputEvent::{FocusGained, KeyDown, LayoutKeyDown, MouseDown, Preedit, Text, Touch};
    let screen = match event {
        FocusGained | Touch(_, TouchPhase::Down, _) => source_display(world),
        // What is pressed in mid-drag belongs to that drag.
        _ if all_captures(world).next().is_some() => return,
        MouseDown(_) => pointer_mut(world, PointerId::Mouse).over.0,
        KeyDown(..) | LayoutKeyDown(_) | Text(_) => source_display(world),
        Preedit(text, _) if !text.is_empty() => source_display(world),
        _ => return,
    };
    if screen != focused_display(world) && is_open(world, screen) {
        // Menus close first, and give the focus back to the node that is to be remembered.
        send_to_all(world, &LeavingDisplay);
        world.settle();
        focus::focus_display(world, screen);
        world.settle();
    }
}

fn resize(world: &mut World, size: Vec2, scale_factor: f32) -> Result {
    match source_display(world) {
        screen if screen == main_screen(world) => world.resize(size, scale_factor),
        screen => resize_display(world, screen, size, scale_factor),
    }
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
        InputEvent::MouseLeft => {
            let (screen, mouse) = (source_display(cx), pointer_mut(cx, PointerId::Mouse));
            mouse.is_present &= mouse.over.0 != screen;
        }
        InputEvent::Display(ref name) => cx.resource_mut::<DisplayInput>().source = cx.display(name),
        InputEvent::Moved(place) => {
            let screen = source_display(cx);
            _ = place_display(cx, screen, place);
        }
        InputEvent::CloseDisplay(ref name) => request_close(cx, name),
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
        InputEvent::KeyDown(..) | InputEvent::LayoutKeyDown(_) => press_key(cx, stage, event),
        InputEvent::ModifiersChanged(modifiers) => cx.resource_mut::<Keyboard>().reported = modifiers,
        InputEvent::KeyUp(key) => release_key(cx, stage, key),
        InputEvent::Text(ref text) => {
            cx.resource_mut::<Focus>().composing = None;
            focus::deliver(cx, stage, &Typed { text: text.clone() });
        }
        InputEvent::Preedit(ref text, selection) => {
            cx.resource_mut::<Focus>().composing = focused_in(cx, stage).filter(|_| !text.is_empty());
            let selection =
                selection.filter(|&(from, to)| text.is_char_boundary(from) && text.is_char_boundary(to));
            focus::deliver(cx, stage, &Preedit { text: text.clone(), selection });
        }
        InputEvent::Paste(ref text) => _ = focus::deliver(cx, stage, &Pasted { text: text.clone() }),
        InputEvent::Midi(message) => midi::receive(cx, stage, message),
        InputEvent::PadConnected(pad) => _ = connect(cx, pad),
        InputEvent::PadDisconnected(pad) => disconnect(cx, pad),
        InputEvent::PadButton(pad, ..) | InputEvent::PadStick(pad, ..) if !pads::are_live(cx) => {
            _ = connect(cx, pad)
        }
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

fn move_mouse(cx: &mut Context, position: Vec2) {
    let from = place_pointer(cx, PointerId::Mouse, position);
    hover::update_unless_held(cx, PointerId::Mouse);
    gesture::moved(cx, PointerId::Mouse, from);
}

fn release_mouse(cx: &mut Context, stage: StageId, button: MouseButton) {
    if pointer_mut(cx, PointerId::Mouse).captures.iter().any(|it| it.button == button) {
        gesture::end(cx, PointerId::Mouse, button, false);
    } else {
        // It was pressed while the pointer was locked.
        actions::set_control(cx, stage, button.into(), 0.0);
    }
}

fn set_window_focus(cx: &mut Context, is_focused: bool) {
    if std::mem::replace(&mut cx.resource_mut::<WindowBlurred>().0, !is_focused) == is_focused {
        send_to_all(cx, &AppFocusChanged { is_focused });
    }
}

/// The releases will go to another window, so they are made here.
fn lose_focus(cx: &mut Context, stage: StageId) {
    gesture::end_where(cx, |_, _, _| Some(true));
    touch::unpair(cx, |_| true);
    let pointers = &mut cx.resource_mut::<Pointers>().all;
    pointers.iter_mut().for_each(|pointer| pointer.is_present &= pointer.id == PointerId::Mouse);
    focus::cancel_composition(cx);
    cx.resource_mut::<Keyboard>().reported = Modifiers::NONE;
    for key in cx.resource_mut::<Keyboard>().held.clone().into_keys() {
        release_key(cx, stage, key);
    }
    release_pads(cx);
    midi::release_notes(cx);
    actions::release_everywhere(cx, None);
    set_window_focus(cx, false);
}

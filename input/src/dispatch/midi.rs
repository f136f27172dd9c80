//! Where the messages of MIDI controllers go.

use std::collections::BTreeMap;

use viewfinder_core::extend::stages;
use viewfinder_core::{Context, StageId};

use super::pads::are_live;
use super::stages::send_to_stage;
use crate::actions::binding::Control;
use crate::actions::state::set_control;
use crate::midi::MidiMessage;

/// The notes that are down, by number and channel, each with the stage that heard it and must hear its end.
#[derive(Clone, Default)]
struct HeldNotes(BTreeMap<(u8, u8), StageId>);
viewfinder_core::resource!(HeldNotes, State; transient);

pub(super) fn receive(cx: &mut Context, stage: StageId, message: MidiMessage) {
    match message {
        MidiMessage::NoteOn { channel, note, .. } if are_live(cx) => {
            release(cx, note, channel);
            cx.resource_mut::<HeldNotes>().0.insert((note, channel), stage);
            set_control(cx, stage, Control::Note(note), 1.0);
            send_to_stage(cx, stage, message);
        }
        MidiMessage::NoteOff { channel, note } => release(cx, note, channel),
        MidiMessage::Knob { number, value, .. } => {
            turn(cx, stage, message, Control::Knob(number), f32::from(value.min(127)) / 127.0)
        }
        MidiMessage::Bend { amount, .. } if amount.is_finite() => {
            turn(cx, stage, message, Control::Bend, amount.clamp(-1.0, 1.0))
        }
        MidiMessage::AllNotesOff => release_notes(cx),
        _ => {}
    }
}

/// A knob stays where it was put, whatever has the focus, so every stage follows it.
fn turn(cx: &mut Context, focused: StageId, message: MidiMessage, control: Control, value: f32) {
    for stage in stages(cx).to_vec() {
        set_control(cx, stage, control, value);
    }
    send_to_stage(cx, focused, message);
}

fn release(cx: &mut Context, note: u8, channel: u8) {
    let held = &mut cx.resource_mut::<HeldNotes>().0;
    let Some(stage) = held.remove(&(note, channel)) else { return };
    if !held.range((note, 0)..=(note, u8::MAX)).any(|(_, &other)| other == stage) {
        set_control(cx, stage, Control::Note(note), 0.0);
    }
    send_to_stage(cx, stage, MidiMessage::NoteOff { channel, note });
}

pub(super) fn release_notes(cx: &mut Context) {
    for (note, channel) in cx.resource::<HeldNotes>().cloned().unwrap_or_default().0.into_keys() {
        release(cx, note, channel);
    }
}

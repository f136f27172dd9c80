//! Where the buttons and sticks of gamepads go.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};

use glam::Vec2;
use viewfinder_core::{Context, StageId};

use super::stages::send_to_all;
use crate::actions::binding::Control;
use crate::actions::state::{self as actions, Assignments};
use crate::device::{PadButton, PadId, Stick};
use crate::event::PadChanged;
use crate::host::is_app_focused;
use crate::keyboard::events::{Listeners, PadDown, PadUp, StickMoved, add_listener};
use crate::keyboard::focus::{self, focused_stage};

#[derive(Clone, Default)]
pub(crate) struct Pads {
    pub connected: BTreeSet<PadId>,
    down: BTreeMap<(PadId, PadButton), Listeners>,
    /// The buttons whose press a listener consumed, which the game must not see until they come up.
    consumed: BTreeSet<(PadId, PadButton)>,
    /// The stage that last got the tilt of each stick.
    sticks: BTreeMap<(PadId, Stick), StageId>,
    work_in_background: bool,
}
viewfinder_core::resource!(Pads, State; transient);

/// Whether pads work now. Unlike keys they reach every program, also while the user plays with another.
pub(super) fn are_live(cx: &Context) -> bool {
    is_app_focused(cx) || cx.resource::<Pads>().is_some_and(|pads| pads.work_in_background)
}

pub(crate) fn set_work_in_background(cx: &mut Context, is_on: bool) {
    let was_on = std::mem::replace(&mut cx.resource_mut::<Pads>().work_in_background, is_on);
    if was_on && !are_live(cx) {
        release_pads(cx);
    }
}

pub(super) fn release_pads(cx: &mut Context) {
    for pad in cx.resource_mut::<Pads>().connected.clone() {
        release_pad(cx, pad);
    }
}

/// Notes that a pad is there, and returns the stage that it plays in.
pub(super) fn connect(cx: &mut Context, pad: PadId) -> StageId {
    if cx.resource_mut::<Pads>().connected.insert(pad) {
        send_to_all(cx, &PadChanged { pad, is_connected: true });
    }
    let assigned = cx.resource_mut::<Assignments>().0.get(&pad).copied();
    assigned.filter(|&stage| cx.stage_screen(stage).is_ok()).unwrap_or_else(|| focused_stage(cx))
}

pub(super) fn disconnect(cx: &mut Context, pad: PadId) {
    if cx.resource_mut::<Pads>().connected.contains(&pad) {
        release_pad(cx, pad);
        cx.resource_mut::<Pads>().connected.remove(&pad);
        send_to_all(cx, &PadChanged { pad, is_connected: false });
    }
}

fn release_pad(cx: &mut Context, pad: PadId) {
    for (_, button) in cx.resource_mut::<Pads>().down.clone().into_keys().filter(|(of, _)| *of == pad) {
        press_pad(cx, pad, button, 0.0);
    }
    for stick in [Stick::Left, Stick::Right] {
        tilt_stick(cx, pad, stick, Vec2::ZERO);
    }
    actions::release_everywhere(cx, Some(pad));
}

pub(super) fn press_pad(cx: &mut Context, pad: PadId, button: PadButton, value: f32) {
    let (stage, which) = (connect(cx, pad), (pad, button));
    if value >= 0.5 {
        if let Entry::Vacant(down) = cx.resource_mut::<Pads>().down.entry(which) {
            down.insert(Listeners::new());
            let note = &mut |cx: &mut Context, node| {
                if cx.listens_for::<PadUp>(node) {
                    add_listener(cx.resource_mut::<Pads>().down.get_mut(&which), node);
                }
            };
            if focus::offer(cx, stage, &PadDown { pad, button }, true, note) {
                cx.resource_mut::<Pads>().consumed.insert(which);
            }
        }
    } else if let Some(listeners) = cx.resource_mut::<Pads>().down.remove(&which) {
        cx.resource_mut::<Pads>().consumed.remove(&which);
        focus::deliver_release(cx, stage, &PadUp { pad, button }, listeners);
    }
    let value = if cx.resource_mut::<Pads>().consumed.contains(&which) { 0.0 } else { value };
    actions::set_control(cx, stage, Control::PadOf(pad, button), value);
}

pub(super) fn tilt_stick(cx: &mut Context, pad: PadId, stick: Stick, tilt: Vec2) {
    let (stage, tilt) = (connect(cx, pad), tilt.clamp(Vec2::NEG_ONE, Vec2::ONE).clamp_length_max(1.0));
    // The stage that had the stick before would never see it come back to the centre.
    if let Some(before) =
        cx.resource_mut::<Pads>().sticks.insert((pad, stick), stage).filter(|&before| before != stage)
    {
        focus::deliver(cx, before, &StickMoved { pad, stick, tilt: Vec2::ZERO });
    }
    let is_consumed = focus::deliver(cx, stage, &StickMoved { pad, stick, tilt });
    actions::set_stick(cx, stage, pad, stick, if is_consumed { Vec2::ZERO } else { tilt });
}

//! What each stage's game knows of the controls, and how that becomes a tick's actions.

use std::collections::BTreeMap;
use std::rc::Rc;

use glam::Vec2;
use viewfinder_core::extend::{Step, keep_awake, stages};
use viewfinder_core::internal::schedule::{is_fading_out, set_step};
use viewfinder_core::{Context, Result, StageId};

use super::binding::{Binding, Control};
use crate::device::{MouseButton, PadId, Stick};

/// Presses of one action that may wait for a tick each.
const MOST_WAITING: u8 = 64;
/// From here an analogue control counts as down.
const THRESHOLD: f32 = 0.5;

/// An action or a control, as of this tick. See [`Actions`](crate::Actions).
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Action {
    vector: Vec2,
    is_held: bool,
    pressed: bool,
    released: bool,
}

impl Action {
    /// Whether it went down for this tick. Every press is seen by exactly one tick, however brief it was and however
    /// many came in one frame.
    pub fn was_pressed(self) -> bool {
        self.pressed
    }

    /// Whether it came up for this tick, which may be the one that sees its press.
    pub fn was_released(self) -> bool {
        self.released
    }

    /// Whether it is down, or was pressed for this tick. An axis is down from half tilt.
    pub fn is_held(self) -> bool {
        self.is_held || self.pressed
    }

    /// The value of a button or a two-button axis, or how far right a vector points.
    pub fn value(self) -> f32 {
        self.vector.x
    }

    /// The sum of its bindings, with +y up. Buttons and sticks together are no longer than 1.
    pub fn vector(self) -> Vec2 {
        self.vector
    }
}

/// Sent to a stage in the tick that sees an action's press, for code that would rather sleep than ask every tick.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ActionPressed(Rc<str>);

impl ActionPressed {
    /// The action's name.
    pub fn name(&self) -> &str {
        &self.0
    }
}

/// Turns what happens between ticks into at most one press for each tick.
#[derive(Clone, Copy, Default)]
pub(super) struct Edges {
    is_down: bool,
    /// Changes of `is_down` that no tick has seen. They alternate, starting from `seen.is_held`.
    waiting: u8,
    pub seen: Action,
}

impl Edges {
    fn observe(&mut self, is_down: bool) {
        if std::mem::replace(&mut self.is_down, is_down) != is_down {
            self.waiting = if self.waiting < 2 * MOST_WAITING { self.waiting + 1 } else { self.waiting - 1 };
        }
    }

    /// Returns whether the next tick has anything to show or clear.
    fn tick(&mut self, vector: Vec2) -> bool {
        let mut seen = Action { vector, is_held: self.seen.is_held, pressed: false, released: false };
        while self.waiting > 0 && !(if seen.is_held { seen.released } else { seen.pressed }) {
            *(if seen.is_held { &mut seen.released } else { &mut seen.pressed }) = true;
            seen.is_held = !seen.is_held;
            self.waiting -= 1;
        }
        self.seen = seen;
        seen.pressed || seen.released
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Motion {
    Wheel,
    Raw,
    Drag(MouseButton),
}

#[derive(Clone, Default)]
struct Devices {
    /// Pad buttons are kept for each pad, as `Control::PadOf`.
    buttons: BTreeMap<Control, f32>,
    sticks: BTreeMap<(PadId, Stick), Vec2>,
    motion: BTreeMap<Motion, Vec2>,
    dead_zone: Option<f32>,
}

impl Devices {
    fn button(&self, control: Control) -> f32 {
        let Control::Pad(wanted) = control else { return self.buttons.get(&control).copied().unwrap_or(0.0) };
        let of_any_pad =
            self.buttons.iter().filter(|(other, _)| matches!(other, Control::PadOf(_, b) if *b == wanted));
        of_any_pad.fold(0.0, |most, (_, &value)| value.max(most))
    }

    fn stick(&self, pad: Option<PadId>, stick: Stick) -> Vec2 {
        let dead_zone = self.dead_zone.unwrap_or(0.1);
        let tilts =
            self.sticks.iter().filter(|((of, which), _)| *which == stick && pad.is_none_or(|pad| pad == *of));
        // Eases in over a second zone as wide as the first, so that a larger tilt is taken as it is.
        let live = |tilt: Vec2| tilt.clamp_length_max((2.0 * (tilt.length() - dead_zone)).max(0.0));
        tilts.map(|(_, &tilt)| live(tilt)).sum()
    }

    /// A binding's tilt, and its motion since the last tick.
    fn read(&self, binding: Binding) -> (Vec2, Vec2) {
        let moved = |motion| (Vec2::ZERO, self.motion.get(&motion).copied().unwrap_or_default());
        let tilt = match binding {
            Binding::Button(control) => Vec2::X * self.button(control),
            Binding::Axis(negative, positive) => Vec2::X * (self.button(positive) - self.button(negative)),
            Binding::Cross(controls) => {
                let [up, left, down, right] = controls.map(|control| self.button(control));
                Vec2::new(right - left, up - down)
            }
            Binding::Stick(stick) => self.stick(None, stick),
            Binding::StickOf(pad, stick) => self.stick(Some(pad), stick),
            Binding::Wheel => return moved(Motion::Wheel),
            Binding::RawMotion => return moved(Motion::Raw),
            Binding::Drag(button) => return moved(Motion::Drag(button)),
        };
        (tilt, Vec2::ZERO)
    }

    fn read_all(&self, bindings: &[Binding]) -> (Vec2, Vec2) {
        let parts = bindings.iter().map(|&binding| self.read(binding));
        let (tilt, motion) =
            parts.fold((Vec2::ZERO, Vec2::ZERO), |sum, part| (sum.0 + part.0, sum.1 + part.1));
        (tilt.clamp_length_max(1.0), motion)
    }
}

#[derive(Clone, Default)]
pub(super) struct StageActions {
    devices: Devices,
    pub named: BTreeMap<Rc<str>, (Vec<Binding>, Edges)>,
    /// Every control that has been used, so that it can be asked for without a name.
    pub controls: BTreeMap<Control, Edges>,
    announced: Vec<Rc<str>>,
    /// Whether this tick sees everything at rest. The devices are followed meanwhile, so a held key outlasts a fade.
    pub is_muted: bool,
}
viewfinder_core::resource!(StageActions, State; transient);

impl StageActions {
    pub fn observe(&mut self) {
        for (bindings, edges) in self.named.values_mut() {
            edges.observe(self.devices.read_all(bindings).0.length() >= THRESHOLD);
        }
        for (&control, edges) in &mut self.controls {
            edges.observe(self.devices.button(control) >= THRESHOLD);
        }
    }

    /// Binds an action. A control that is down already, as when it was just chosen in a settings dialog, is no press.
    pub fn bind(&mut self, name: &str, bindings: Vec<Binding>) {
        let is_down = self.devices.read_all(&bindings).0.length() >= THRESHOLD;
        let edges = Edges { is_down, waiting: 0, seen: Action { is_held: is_down, ..Action::default() } };
        self.named.insert(name.into(), (bindings, edges));
    }

    pub fn set_dead_zone(&mut self, dead_zone: f32) {
        self.devices.dead_zone = Some(dead_zone);
    }
}

/// The pads that belong to one stage, whichever is focused.
#[derive(Clone, Default)]
pub(crate) struct Assignments(pub BTreeMap<PadId, StageId>);
viewfinder_core::resource!(Assignments, State; transient);

fn change(cx: &mut Context, stage: StageId, change: impl FnOnce(&mut StageActions)) {
    set_step(cx, Step::Actions, tick);
    _ = cx.in_stage(stage, |cx| -> Result {
        let actions = cx.stage_resource_mut::<StageActions>();
        change(actions);
        actions.observe();
        keep_awake(cx, stage);
        Ok(())
    });
}

pub(crate) fn set_control(cx: &mut Context, stage: StageId, control: Control, value: f32) {
    // Presses must not pile up for a game that is standing still.
    if value > 0.0 && cx.is_stage_paused(stage) && !control.has_position() {
        return;
    }
    change(cx, stage, |actions| {
        actions.devices.buttons.insert(control, value);
        actions.controls.entry(control).or_default();
        if let Control::PadOf(_, button) = control {
            actions.controls.entry(Control::Pad(button)).or_default();
        }
    });
}

pub(crate) fn set_stick(cx: &mut Context, stage: StageId, pad: PadId, stick: Stick, tilt: Vec2) {
    let tilt = if cx.is_stage_paused(stage) { Vec2::ZERO } else { tilt };
    change(cx, stage, |actions| _ = actions.devices.sticks.insert((pad, stick), tilt));
}

/// `amount` has +y down, as on the screen, but for the wheel.
pub(crate) fn add_motion(cx: &mut Context, stage: StageId, motion: Motion, amount: Vec2) {
    let amount = if motion == Motion::Wheel { amount } else { Vec2::new(amount.x, -amount.y) };
    let uses = |binding: &Binding| match (*binding, motion) {
        (Binding::Drag(bound), Motion::Drag(held)) => bound == held,
        other => matches!(other, (Binding::Wheel, Motion::Wheel) | (Binding::RawMotion, Motion::Raw)),
    };
    // A moving mouse does not wake a stage that has no use for it.
    let actions = cx.resource_of_stage::<StageActions>(stage);
    if actions.is_some_and(|it| it.named.values().flat_map(|action| &action.0).any(uses))
        && !cx.is_stage_paused(stage)
    {
        change(cx, stage, |actions| *actions.devices.motion.entry(motion).or_default() += amount);
    }
}

/// Lets go of the controls for which `is_released` holds; it is given `None` for sticks.
fn release(cx: &mut Context, stage: StageId, is_released: impl Fn(Option<Control>, Option<PadId>) -> bool) {
    let pad_of = |control| if let Control::PadOf(pad, _) = control { Some(pad) } else { None };
    change(cx, stage, |actions| {
        actions
            .devices
            .buttons
            .retain(|&control, _| control.has_position() || !is_released(Some(control), pad_of(control)));
        actions.devices.sticks.retain(|&(pad, _), _| !is_released(None, Some(pad)));
    });
}

pub(crate) fn release_keys(cx: &mut Context, stage: StageId) {
    release(cx, stage, |control, _| matches!(control, Some(Control::Key(_))));
}

/// For a stage that loses the focus, and with it all but its own pads.
pub(crate) fn release_unassigned(cx: &mut Context, stage: StageId) {
    let assigned = cx.resource_mut::<Assignments>().0.clone();
    release(cx, stage, |_, pad| pad.is_none_or(|pad| assigned.get(&pad) != Some(&stage)));
}

/// Lets go, in every stage, of all on one pad, or with `None` of everything.
pub(crate) fn release_everywhere(cx: &mut Context, only: Option<PadId>) {
    for stage in stages(cx).to_vec() {
        release(cx, stage, |_, pad| only.is_none() || pad == only);
    }
}

fn tick(cx: &mut Context) {
    let is_fading = is_fading_out(cx, cx.stage());
    let StageActions { devices, named, controls, announced, is_muted } = cx.stage_resource_mut();
    *is_muted = is_fading;
    let mut is_busy = false;
    for (name, (bindings, edges)) in named {
        let (tilt, motion) = devices.read_all(bindings);
        is_busy |= edges.tick(tilt + motion) || motion != Vec2::ZERO;
        announced.extend((edges.seen.pressed && !is_fading).then(|| Rc::clone(name)));
    }
    for (&control, edges) in controls {
        is_busy |= edges.tick(Vec2::X * devices.button(control));
    }
    devices.motion.values_mut().for_each(|amount| *amount = Vec2::ZERO);
    let mut names = std::mem::take(announced);
    names.drain(..).for_each(|name| cx.send(ActionPressed(name)));
    cx.stage_resource_mut::<StageActions>().announced = names;
    if is_busy {
        keep_awake(cx, cx.stage());
    }
}

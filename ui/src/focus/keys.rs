//! Turns the keys and pad input that no node consumed into shortcuts, intents and moves of the focus.

use std::any::Any;
use std::rc::Rc;

use viewfinder_core::extend::{Step, is_running, keep_awake};
use viewfinder_core::internal::schedule::{Recipients, deliver_now, set_step};
use viewfinder_core::{Bundle, Component, Context, Delay, NodeId, Result};
use viewfinder_input::internal::{AltTapped, is_typing, set_interceptor};
use viewfinder_input::{
    BlocksGame, Focusable, Input, Key, KeyDown, Message, Modifiers, PadButton, PadDown, PadUp, Stick,
    StickMoved,
};

use super::moves::{next_stop, stop_toward};
use super::scope::{
    AutoFocus, BelongsWith, FocusScope, Modal, StageFocus, focus_chain, keep_focus, show_ring, top_modal,
};
use super::shortcut::{self, Condition, Shortcut, Shortcuts};
use crate::widget::disabled::is_disabled;
use crate::widget::intent::{Arrow, Intent};

const FIRST_REPEAT: Delay = Delay::Seconds(0.4);
const NEXT_REPEAT: Delay = Delay::Seconds(0.1);
/// A stick points from this tilt on, and until it is back under half of it.
const TILT: f32 = 0.6;

/// The way that a pad is held in a stage, and the tick at which that repeats.
#[derive(Clone, Default)]
struct PadRepeat {
    arrow: Option<(Arrow, u64)>,
    is_stick: bool,
}
viewfinder_core::resource!(PadRepeat, State; transient);

/// The key that was last pressed, if the UI used it.
#[derive(Clone, Default)]
struct LastUsed(Option<Key>);
viewfinder_core::resource!(LastUsed, State; transient);

/// On a menu that a tap of Alt closes.
#[derive(Clone)]
pub(crate) struct ClosesOnAlt;

impl Component for ClosesOnAlt {
    const IS_PRIVATE: bool = true;
    const CLONE: Option<fn(&Self) -> Self> = Some(Self::clone);
}

/// Makes the current stage one that the keys can work.
pub(crate) fn install(cx: &mut Context) {
    if cx.stage_resource::<PadRepeat>().is_none() {
        cx.stage_resource_mut::<PadRepeat>();
        cx.stage_resource_mut::<StageFocus>();
        set_interceptor(cx, on_input);
        set_step(cx, Step::Focus, keep_focus);
        set_step(cx, Step::PadRepeat, repeat);
    }
}

impl Component for AutoFocus {
    fn attached(cx: &mut Context, node: NodeId) -> Result {
        install(cx);
        // A modal scope that is being built around it must first learn who had the focus.
        let focused = cx.focused();
        let mut modals = std::mem::take(&mut cx.stage_resource_mut::<StageFocus>().modals);
        for modal in modals.iter_mut().filter(|modal| cx.is_shown(modal.node)) {
            modal.before.get_or_insert(focused);
        }
        cx.stage_resource_mut::<StageFocus>().modals = modals;
        cx.set_focus(node)
    }
}

impl Component for FocusScope {
    fn attached(cx: &mut Context, node: NodeId) -> Result {
        install(cx);
        let before = cx.is_shown(node).then(|| cx.focused());
        let is_modal = cx.get::<Self>(node)?.is_modal;
        let is_popup = cx.has::<BelongsWith>(node);
        let modals = &mut cx.stage_resource_mut::<StageFocus>().modals;
        if is_modal && modals.iter().all(|modal| modal.node != node) {
            modals.push(Modal { node, before, is_popup });
        }
        Ok(())
    }
}

impl Shortcut {
    /// A bundle that calls `handler` on this shortcut, while its node is shown and enabled.
    pub fn runs(self, handler: impl FnMut(&mut Context) -> Result + 'static) -> impl Bundle {
        OnShortcut(self, handler, None)
    }

    /// Like [`runs`](Self::runs), but the key is left to others while `applies` does not hold.
    pub(crate) fn runs_if(
        self,
        applies: impl Fn(&Context) -> bool + 'static,
        handler: impl FnMut(&mut Context) -> Result + 'static,
    ) -> impl Bundle {
        OnShortcut(self, handler, Some(Rc::new(applies)))
    }
}

struct OnShortcut<F>(Shortcut, F, Option<Condition>);

impl<F: FnMut(&mut Context) -> Result + 'static> Bundle for OnShortcut<F> {
    fn attach(self, cx: &mut Context, node: NodeId) -> Result {
        let Self(shortcut, mut handler, condition) = self;
        install(cx);
        if !cx.has::<Shortcuts>(node) {
            cx.insert(node, Shortcuts::default())?;
        }
        cx.get_mut_quietly::<Shortcuts>(node)?.0.push((shortcut, condition.clone()));
        cx.listen(node, move |cx, pressed: &Shortcut| {
            if *pressed != shortcut || condition.as_ref().is_some_and(|holds| !holds(cx)) {
                return Ok(());
            }
            crate::binding::commit_where(cx, |_, _| true);
            viewfinder_core::extend::as_handler(cx, &mut handler)
        })
        .map(drop)
    }
}

impl Bundle for Shortcut {
    fn attach(self, cx: &mut Context, node: NodeId) -> Result {
        let activate = move |cx: &mut Context| {
            cx.send_to(node, Intent::Activate);
            Ok(())
        };
        OnShortcut(self, activate, None).attach(cx, node)
    }
}

fn on_input(cx: &mut Context, event: &dyn Any) -> bool {
    if let Some(message) = event.downcast_ref::<Message>() {
        super::request::on_message(cx, message)
    } else if cx.stage_resource::<PadRepeat>().is_none() {
        false
    } else if let Some(press) = event.downcast_ref::<KeyDown>() {
        let is_modal = top_modal(cx).is_some();
        let is_used = on_key(cx, press);
        cx.stage_resource_mut::<LastUsed>().0 = is_used.then_some(press.logical);
        is_used || is_modal && !(Key::F1..=Key::F24).contains(&press.logical)
    } else if event.is::<AltTapped>() {
        match top_modal(cx).filter(|&modal| cx.has::<ClosesOnAlt>(modal)) {
            Some(menu) => cx.despawn(menu),
            None => shortcut::send(cx, Shortcut::ALT_ALONE),
        }
    } else if let Some(press) = event.downcast_ref::<PadDown>() {
        let is_modal = top_modal(cx).is_some();
        on_pad(cx, press.button) || is_modal
    } else if let Some(release) = event.downcast_ref::<PadUp>() {
        cx.stage_resource_mut::<PadRepeat>().arrow.take_if(|held| Some(held.0) == arrow_of(release.button));
        false
    } else if let Some(moved) = event.downcast_ref::<StickMoved>() {
        moved.stick == Stick::Left && on_stick(cx, moved) || top_modal(cx).is_some()
    } else {
        false
    }
}

fn on_key(cx: &mut Context, press: &KeyDown) -> bool {
    if shortcut::fire(cx, press) {
        return true;
    }
    let shift = press.modifiers.shift;
    if press.modifiers.with(Modifiers::SHIFT) != Modifiers::SHIFT {
        return false;
    }
    match press.logical {
        Key::Tab => move_focus(cx, next_stop(cx, shift)),
        Key::Space | Key::ArrowUp | Key::ArrowDown | Key::ArrowLeft | Key::ArrowRight if is_typing(cx) => {
            false
        }
        // A key that is held must not press the button that the first press put under it, nor go on to the game.
        Key::Enter | Key::Space | Key::Escape if press.is_repeat => {
            cx.stage_resource_mut::<LastUsed>().0 == Some(press.logical)
        }
        Key::Enter | Key::Space => send_intent(cx, &Intent::Activate),
        Key::Escape => send_intent(cx, &Intent::Cancel),
        Key::ContextMenu => send_intent(cx, &Intent::ShowMenu),
        Key::F10 if shift => send_intent(cx, &Intent::ShowMenu),
        Key::ArrowUp => on_arrow(cx, Arrow::Up),
        Key::ArrowDown => on_arrow(cx, Arrow::Down),
        Key::ArrowLeft => on_arrow(cx, Arrow::Left),
        Key::ArrowRight => on_arrow(cx, Arrow::Right),
        _ => false,
    }
}

fn arrow_of(button: PadButton) -> Option<Arrow> {
    match button {
        PadButton::DPadUp => Some(Arrow::Up),
        PadButton::DPadDown => Some(Arrow::Down),
        PadButton::DPadLeft => Some(Arrow::Left),
        PadButton::DPadRight => Some(Arrow::Right),
        _ => None,
    }
}

fn on_pad(cx: &mut Context, button: PadButton) -> bool {
    match button {
        PadButton::South => send_intent(cx, &Intent::Activate),
        PadButton::East => send_intent(cx, &Intent::Cancel),
        PadButton::North => send_intent(cx, &Intent::ShowMenu),
        _ => arrow_of(button).is_some_and(|arrow| start_repeat(cx, arrow, false)),
    }
}

fn on_stick(cx: &mut Context, moved: &StickMoved) -> bool {
    let tilt = moved.tilt * glam::Vec2::new(1.0, -1.0);
    let held = cx.stage_resource_mut::<PadRepeat>();
    let is_stick = held.is_stick;
    held.arrow.take_if(|held| is_stick && tilt.dot(held.0.to_vec2()) < TILT / 2.0);
    let is_free = held.arrow.is_none();
    if !is_navigating(cx) {
        return false;
    }
    let arrows = [Arrow::Up, Arrow::Down, Arrow::Left, Arrow::Right];
    if let Some(arrow) = arrows.into_iter().find(|arrow| is_free && tilt.dot(arrow.to_vec2()) >= TILT) {
        start_repeat(cx, arrow, true);
    }
    true
}

fn start_repeat(cx: &mut Context, arrow: Arrow, is_stick: bool) -> bool {
    let is_used = on_arrow(cx, arrow);
    if is_used {
        let due = cx.ticks() + FIRST_REPEAT.in_ticks(cx.tick_rate());
        *cx.stage_resource_mut() = PadRepeat { arrow: Some((arrow, due)), is_stick };
        keep_awake(cx, cx.stage());
    }
    is_used
}

fn repeat(cx: &mut Context) {
    let Some((arrow, mut due)) = cx.stage_resource::<PadRepeat>().and_then(|held| held.arrow) else { return };
    let mut goes_on = cx.focused().is_some() && cx.focused_stage() == cx.stage();
    if goes_on && cx.ticks() >= due {
        goes_on = on_arrow(cx, arrow);
        due = cx.ticks() + NEXT_REPEAT.in_ticks(cx.tick_rate());
    }
    cx.stage_resource_mut::<PadRepeat>().arrow = goes_on.then_some((arrow, due));
    keep_awake(cx, cx.stage());
}

/// Whether the arrows are the UI's. After a click on a game's button they stay the game's.
fn is_navigating(cx: &Context) -> bool {
    let by_pointer = cx.stage_resource::<StageFocus>().is_some_and(|state| state.is_by_pointer);
    let is_on_widget = cx.focused().is_some_and(|node| cx.has::<BlocksGame>(node));
    is_on_widget && !by_pointer || top_modal(cx).is_some() || menu_start(cx).is_some()
}

/// Where the arrows start again in a menu whose focus a click has taken away.
fn menu_start(cx: &Context) -> Option<NodeId> {
    let takes_arrows = |node| cx.get(node).is_ok_and(|it: &Focusable| *it != Focusable::text());
    let starts = cx.iter::<AutoFocus>().map(|(node, _)| node);
    starts
        .filter(|&node| {
            cx.is_shown(node) && is_running(cx, node) && !is_disabled(cx, node) && takes_arrows(node)
        })
        .last()
}

fn on_arrow(cx: &mut Context, arrow: Arrow) -> bool {
    if send_intent(cx, &Intent::Move(arrow)) {
        return true;
    }
    let is_used = is_navigating(cx);
    if is_used {
        show_ring(cx);
        move_focus(cx, if cx.focused().is_some() { stop_toward(cx, arrow) } else { menu_start(cx) });
    }
    is_used
}

fn move_focus(cx: &mut Context, to: Option<NodeId>) -> bool {
    to.is_some_and(|node| {
        show_ring(cx);
        cx.set_focus(node).is_ok()
    })
}

/// Sends an intent from the focused node outward, and returns whether it was consumed.
fn send_intent(cx: &mut Context, intent: &Intent) -> bool {
    let is_used = focus_chain(cx).into_iter().any(|node| deliver_now(cx, Recipients::Node(node), intent));
    if is_used {
        show_ring(cx);
    }
    is_used
}

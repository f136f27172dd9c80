//! How a widget looks just now, and the short transitions between its looks.

use viewfinder_core::extend::{Step, keep_awake};
use viewfinder_core::internal::schedule::set_step;
use viewfinder_core::{Color, Component, Context, NodeId};
use viewfinder_input::Input;

use crate::theme::tokens::theme_of;
use crate::widget::disabled::is_disabled;

/// A widget's state, for painting. The amounts go from 0 to 1 and back over the theme's transition.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Look {
    /// How far it is hovered, if it is [`Interactive`](crate::Interactive).
    pub hover: f32,
    /// How far it is pressed, if it is [`Interactive`](crate::Interactive).
    pub press: f32,
    /// How far it is switched on or open: see [`set_look_on`](crate::Ui::set_look_on).
    pub on: f32,
    /// Whether it has its stage's focus.
    pub is_focused: bool,
    /// Whether keys or a pad put the focus there, so that it should be plain to see.
    pub has_ring: bool,
    /// Whether it is in a [`Disabled`](crate::Disabled) subtree.
    pub is_disabled: bool,
    opacity: f32,
    highlight: Color,
}

impl Look {
    /// A colour, faded if the widget is disabled.
    pub fn dimmed(&self, color: Color) -> Color {
        color.faded(self.opacity)
    }

    /// A fill, with the theme's highlight over it as far as the widget is hovered and pressed, and
    /// [dimmed](Self::dimmed).
    pub fn fill(&self, color: Color) -> Color {
        let amount = self.highlight.alpha() * (self.hover.max(self.press) + self.press);
        self.dimmed(color.mix(self.highlight.with_alpha(1.0), amount))
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Aspect {
    Hover,
    Press,
    On,
}

/// Indexed by [`Aspect`]. It is drawn only, so it is no part of the state hash.
#[derive(Clone, Default)]
struct Amounts {
    now: [f32; 3],
    wanted: [bool; 3],
    /// How many times the world had settled when `On` was first set.
    first_set: Option<u64>,
    is_moving: bool,
}

impl Component for Amounts {
    const IS_PRIVATE: bool = true;
    const CLONE: Option<fn(&Self) -> Self> = Some(Self::clone);
    const IS_TRANSIENT: bool = true;
}

/// The nodes of a stage whose amounts are on their way.
#[derive(Clone, Default)]
struct Moving(Vec<NodeId>);
viewfinder_core::resource!(Moving, Cache);

#[derive(Clone, Default)]
struct Settles(u64);
viewfinder_core::resource!(Settles, Cache);

pub(crate) fn look_of(cx: &Context, node: NodeId) -> Look {
    let ease = |amount: f32| amount * amount * (3.0 - 2.0 * amount);
    let [hover, press, on] = cx.get::<Amounts>(node).map_or([0.0; 3], |amounts| amounts.now.map(ease));
    let (theme, is_disabled) = (theme_of(cx, node), is_disabled(cx, node));
    let (hover, press, opacity) =
        if is_disabled { (0.0, 0.0, theme.disabled_opacity) } else { (hover, press, 1.0) };
    let focus = cx.get::<HasFocus>(node).ok();
    let (is_focused, has_ring) = (focus.is_some(), focus.is_some_and(|focus| focus.has_ring));
    Look { hover, press, on, is_focused, has_ring, is_disabled, opacity, highlight: theme.highlight }
}

/// Marks a stage's focused node, since painting does not run in the node's stage.
#[derive(Clone)]
pub(crate) struct HasFocus {
    pub has_ring: bool,
}

impl Component for HasFocus {
    const IS_PRIVATE: bool = true;
    const CLONE: Option<fn(&Self) -> Self> = Some(Self::clone);
    const IS_TRANSIENT: bool = true;
}

/// Starts an amount on its way. A press shows at once, and so does what a new widget is given before it is first seen.
pub(crate) fn aim(cx: &mut Context, node: NodeId, aspect: Aspect, wanted: bool) {
    if !cx.has::<Amounts>(node) {
        _ = cx.insert(node, Amounts::default());
    }
    let settles = cx.resource_mut::<Settles>().0;
    if settles == 0 {
        set_step(cx, Step::Looks, |cx| cx.resource_mut::<Settles>().0 += 1);
    }
    let is_instant = theme_of(cx, node).transition <= 0.0;
    let Ok(amounts) = cx.get_mut_quietly::<Amounts>(node) else { return };
    let index = aspect as usize;
    let jumps = match aspect {
        Aspect::Hover => false,
        Aspect::Press => wanted,
        Aspect::On => *amounts.first_set.get_or_insert(settles) == settles,
    };
    amounts.wanted[index] = wanted;
    if amounts.now[index] == f32::from(wanted) {
    } else if jumps || is_instant {
        amounts.now[index] = f32::from(wanted);
        cx.repaint(node);
    } else if !std::mem::replace(&mut amounts.is_moving, true) {
        set_step(cx, Step::Transitions, advance);
        _ = cx.as_node(node, |cx| {
            cx.stage_resource_mut::<Moving>().0.push(node);
            keep_awake(cx, cx.stage());
            Ok(())
        });
    }
}

/// Makes the amounts follow the pointers.
pub(crate) fn follow_hover(cx: &mut Context, node: NodeId) {
    aim(cx, node, Aspect::Hover, cx.is_hovered(node));
}

fn advance(cx: &mut Context) {
    let mut nodes = std::mem::take(&mut cx.stage_resource_mut::<Moving>().0);
    nodes.retain(|&node| {
        let step = cx.dt() / theme_of(cx, node).transition;
        cx.repaint(node);
        cx.get_mut_quietly::<Amounts>(node).is_ok_and(|amounts| {
            for (now, wanted) in amounts.now.iter_mut().zip(amounts.wanted) {
                *now = (*now + if wanted { step } else { -step }).clamp(0.0, 1.0);
            }
            amounts.is_moving = amounts.now != amounts.wanted.map(f32::from);
            amounts.is_moving
        })
    });
    if !nodes.is_empty() {
        keep_awake(cx, cx.stage());
    }
    cx.stage_resource_mut::<Moving>().0 = nodes;
}

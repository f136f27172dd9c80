//! The progress bar.

use glam::Vec2;
use serde::{Deserialize, Serialize};
use viewfinder_core::{
    Behaviour, Component, Context, Delay, Error, NodeId, Painter, Rect, Result, StateHasher,
};

use crate::{Bindable, Role, Semantics, Ui, UiPainter, ValueWidget, Watch, Widget, Wired};

const THICKNESS: f32 = 6.0;
/// The seconds that the stripe of a busy bar takes to cross it, and its share of the bar.
const CROSSING: f32 = 1.3;
const STRIPE: f32 = 0.35;
const LOOK_AGAIN: Delay = Delay::Seconds(0.25);

/// How much of some work is done, from 0 to 1.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ProgressBar {
    #[serde(rename = "value")]
    done: f32,
    busy: bool,
    #[serde(skip)]
    phase: f32,
}

impl ProgressBar {
    /// A bar that is this full.
    pub const fn new(done: f32) -> Self {
        Self { done, busy: false, phase: 0.0 }
    }

    /// A bar that follows a service or a component: `ProgressBar::showing(|game: &Game| game.health / 100.0)`.
    pub fn showing<S: Bindable<K>, K>(done: impl Fn(&S) -> f32 + 'static) -> Wired<Self> {
        let show =
            |cx: &mut Context, &done: &f32| cx.get_mut::<Self>(cx.node()).map(|bar| bar.set_value(done));
        Wired::new(Self::default()).with(Watch::new(done, show))
    }

    /// A bar for work of unknown length. It moves, and so keeps the world awake, until it is given another value.
    pub const fn busy() -> Self {
        Self { busy: true, ..Self::new(0.0) }
    }
}

impl ValueWidget for ProgressBar {
    type Value = f32;

    fn value(&self) -> f32 {
        self.done.clamp(0.0, 1.0)
    }

    fn set_value(&mut self, done: f32) {
        if !done.is_nan() {
            *self = Self::new(done.clamp(0.0, 1.0));
        }
    }
}

struct Stripe;

impl Behaviour for Stripe {
    fn update(&mut self, cx: &mut Context) -> Result {
        let (node, step) = (cx.node(), cx.dt() / CROSSING);
        if !cx.get::<ProgressBar>(node).is_ok_and(|bar| bar.busy) {
            cx.sleep();
        } else if cx.is_shown(node) {
            let phase = &mut cx.get_mut_quietly::<ProgressBar>(node)?.phase;
            *phase = (*phase + step).fract();
            cx.repaint(node);
        } else {
            cx.sleep_for(LOOK_AGAIN);
        }
        Ok(())
    }
}

impl Widget for ProgressBar {
    fn measure(&self, cx: &Context, _: f32) -> Vec2 {
        Vec2::new(cx.theme().control_height * 5.0, THICKNESS)
    }

    fn describe(&self, _: &Context, _: NodeId) -> Option<Semantics> {
        let described = Semantics::new(Role::ProgressIndicator);
        Some(if self.busy { described } else { described.number(self.value().into(), 0.0..=1.0) })
    }
}

impl Component for ProgressBar {
    fn validate(&self) -> Result {
        if self.done.is_finite() { Ok(()) } else { Err(Error::NonFinite { what: "progress" }) }
    }

    fn attached(cx: &mut Context, node: NodeId) -> Result {
        cx.add_widget::<Self>(node)
    }

    fn changed(cx: &mut Context, node: NodeId) -> Result {
        if cx.get::<Self>(node)?.busy {
            match cx.behaviour::<Stripe>(node) {
                Ok(_) => cx.wake(node),
                Err(_) => _ = cx.add_behaviour(node, Stripe)?,
            }
        }
        Ok(())
    }

    fn paint(&self, painter: &mut Painter<'_>) {
        let (theme, look, size) = (painter.theme(), painter.look(), painter.size());
        let (start, share) =
            if self.busy { (self.phase * (1.0 + STRIPE) - STRIPE, STRIPE) } else { (0.0, self.value()) };
        let filled = Rect::new(start * size.x, 0.0, share * size.x, size.y).intersection(painter.bounds());
        painter.rounded_rect(painter.bounds(), size.y / 2.0, look.dimmed(theme.track));
        painter.rounded_rect(filled, size.y / 2.0, look.dimmed(theme.accent));
    }

    fn hash_state(&self, hasher: &mut StateHasher) {
        hasher.add(self.busy);
        hasher.add_floats([self.done]);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::TestUi;

    #[test]
    fn a_busy_bar_keeps_the_world_awake_until_it_gets_a_value() -> Result {
        let mut ui = TestUi::new(|cx| cx.spawn(ProgressBar::busy()).name("bar").try_id());
        let bar = ui.node("bar");
        ui.run_ticks(30);
        assert!(!ui.is_idle() && ui.get::<ProgressBar>(bar)?.phase > 0.3);
        ui.get_mut::<ProgressBar>(bar)?.set_value(7.0);
        ui.run_ticks(2);
        assert!(ui.is_idle());
        assert_eq!(ui.semantics(bar).and_then(|it| it.node().numeric_value()), Some(1.0));
        Ok(())
    }

    #[test]
    fn a_health_bar_follows_its_service() -> Result {
        struct Lives(u8);
        impl viewfinder_core::Service for Lives {}

        let mut ui = TestUi::new(|cx| {
            cx.add_service(Lives(4))?;
            cx.spawn(ProgressBar::showing(|it: &Lives| f32::from(it.0) / 4.0)).name("bar").try_id()
        });
        for (lives, share) in [(4, 1.0), (1, 0.25)] {
            ui.service_mut::<Lives>()?.0 = lives;
            let bar = ui.node("bar");
            assert_eq!(ui.get::<ProgressBar>(bar)?.value(), share);
        }
        Ok(())
    }
}

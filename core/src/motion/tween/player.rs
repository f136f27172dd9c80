//! Running tweens on nodes.

use std::any::Any;

use serde::{Deserialize, Serialize};

use super::timeline::{BEFORE, FOREVER, Prepared, Time, Tween};
use crate::error::Result;
use crate::schedule::behaviour::Behaviour;
use crate::schedule::delay::Delay;
use crate::schedule::events::Recipients;
use crate::world::bundle::Bundle;
use crate::world::context::Context;
use crate::world::ids::{BehaviourId, NodeId};
use crate::world::state_hash::StateHasher;

/// The name under which tweens are reported.
pub(crate) const NAME: &str = "a tween";
/// A tween this close to its end is over, so that rounding in its steps' times never costs a tick.
const END_TOLERANCE: Time = 40;

/// Names a running tween. The default id names none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct TweenId(pub(crate) BehaviourId);

/// Bubbles up from a node when its tween reaches its end. One that is stopped sends none.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TweenFinished {
    /// The tween.
    pub tween: TweenId,
    /// Its node, which the tween may have despawned.
    pub node: NodeId,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Player {
    tween: Prepared,
    /// How far it has played.
    time: Time,
    ticks: u64,
    /// The scene's tick at the last update, and for how many it meant to sleep then.
    slept: (u64, u64),
}

impl Player {
    fn play_to(&mut self, cx: &mut Context, id: BehaviourId, time: Time) -> Result {
        let node = cx.node();
        let is_over = time >= self.tween.length - END_TOLERANCE;
        let time = if is_over { self.tween.length } else { time };
        let result = self.tween.play(cx, std::mem::replace(&mut self.time, time), time);
        if (is_over || result.is_err()) && cx.stop_tween(TweenId(id)) && result.is_ok() {
            cx.enqueue(Recipients::Bubble(node), TweenFinished { tween: TweenId(id), node });
        }
        result
    }
}

impl Behaviour for Player {
    fn update(&mut self, cx: &mut Context) -> Result {
        let Some(id) = cx.scope.behaviour else { return Ok(()) };
        let (now, rate) = (cx.scene_ticks(cx.node())?, i128::from(cx.tick_rate));
        // It may have been woken early, or held up while its node was inactive.
        self.ticks += now.saturating_sub(self.slept.0).min(self.slept.1);
        self.play_to(cx, id, (i128::from(self.ticks) * 1_000_000 / rate).min(FOREVER.into()) as Time)?;
        let quiet = self.tween.quiet_time(self.time, true) - END_TOLERANCE;
        self.slept = (now, (i128::from(quiet) * rate / 1_000_000).max(1) as u64);
        if self.slept.1 > 1 {
            cx.sleep_for(Delay::Ticks(self.slept.1));
        }
        Ok(())
    }

    fn hash_state(&self, hasher: &mut StateHasher) {
        hasher.add((self.time, self.tween.length));
    }
}

impl Bundle for Tween {
    fn attach(self, cx: &mut Context, node: NodeId) -> Result {
        cx.tween(node, self).map(drop)
    }
}

impl Context {
    /// Starts a tween on a node, from the next tick. It rests while the node is inactive or its scene is paused, and
    /// goes with the node. Of two that change the same value, the newer wins while both run.
    pub fn tween(&mut self, node: NodeId, tween: Tween) -> Result<TweenId> {
        let player =
            Player { tween: tween.prepared()?, time: BEFORE, ticks: 0, slept: (self.scene_ticks(node)?, 1) };
        self.add_named_behaviour(node, NAME, Box::new(player), None).map(TweenId)
    }

    /// Whether a tween has yet to finish, fail, be stopped or lose its node.
    pub fn is_tween_running(&self, tween: TweenId) -> bool {
        self.node_of_behaviour(tween.0).is_some_and(|node| self.is_alive(node))
    }

    /// Stops a tween where it is. Returns false if it was over already.
    pub fn stop_tween(&mut self, tween: TweenId) -> bool {
        self.remove_behaviour(tween.0)
    }

    /// Stops all of a node's tweens where they are, as before starting the opposite one.
    pub fn stop_tweens(&mut self, node: NodeId) {
        for id in self.behaviours_named(node, NAME) {
            self.stop_tween(TweenId(id));
        }
    }

    /// Plays the rest of a tween at once; one that loops for ever is only stopped. Returns false if it was over
    /// already.
    pub fn finish_tween(&mut self, tween: TweenId) -> bool {
        let is_running = self.is_tween_running(tween);
        if is_running {
            self.call_behaviour(tween.0, "update", |player, cx| {
                match (player as &mut dyn Any).downcast_mut::<Player>() {
                    Some(player) if player.tween.length < FOREVER => player.play_to(cx, tween.0, FOREVER),
                    _ => Ok(()),
                }
            });
        }
        self.stop_tween(tween);
        is_running
    }
}

//! A stage's clock, and timers.

use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::schedule::behaviour::{Behaviour, TIMER};
use crate::schedule::callback::Callback;
use crate::schedule::delay::Delay;
use crate::schedule::handlers::Ownership;
use crate::world::context::Context;
use crate::world::ids::StageId;
use crate::world::ids::{BehaviourId, NodeId};

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Timer {
    work: Callback,
    repeat: Option<Delay>,
    ownership: Ownership,
}

impl Behaviour for Timer {
    fn update(&mut self, cx: &mut Context) -> Result {
        match (self.repeat, cx.scope.behaviour) {
            (Some(delay), _) => cx.sleep_for(delay),
            (None, Some(id)) => _ = cx.remove_behaviour(id),
            (None, None) => {}
        }
        if !cx.run_owned(self.ownership, (TIMER, "update"), |cx| self.work.run(cx))
            && let Some(id) = cx.scope.behaviour
        {
            cx.remove_behaviour(id);
        }
        Ok(())
    }
}

impl Context {
    /// In how many ticks a stage next has work: 1 for the next tick.
    #[inline]
    pub(crate) fn ticks_until_due(&self, stage: StageId) -> Option<u64> {
        if self.is_stage_paused(stage) {
            return None;
        }
        let stage = &self.stages[stage];
        if stage.awake {
            return Some(1);
        }
        let scenes = stage.scenes.iter().chain([&stage.base]).map(|&scene| &self.scenes[scene]);
        let waits =
            scenes.filter(|scene| !scene.paused).filter_map(|s| Some(s.next_timer?.saturating_sub(s.ticks)));
        waits.min().map(|ticks| ticks.max(1))
    }

    #[inline]
    pub(crate) fn advance_clocks(&mut self, stage: StageId, ticks: u64) {
        if self.is_stage_paused(stage) {
            return;
        }
        let stage = &mut self.stages[stage];
        stage.ticks = stage.ticks.saturating_add(ticks);
        for &scene in stage.scenes.iter().chain([&stage.base]) {
            let scene = &mut self.scenes[scene];
            scene.ticks = scene.ticks.saturating_add(if scene.paused { 0 } else { ticks });
        }
    }

    /// How many ticks this stage has run, the running one included.
    #[inline]
    pub fn ticks(&self) -> u64 {
        self.current_stage().ticks
    }

    /// How many ticks the node's scene has run while it was not paused.
    pub(crate) fn scene_ticks(&self, node: NodeId) -> Result<u64> {
        Ok(self.scenes.get(self.details(node)?.scene).map_or(0, |scene| scene.ticks))
    }

    /// The length of a tick, in seconds.
    #[inline]
    pub fn dt(&self) -> f32 {
        1.0 / self.tick_rate as f32
    }

    /// Ticks a second.
    #[inline]
    pub fn tick_rate(&self) -> u32 {
        self.tick_rate
    }

    /// This stage's simulated time, in seconds.
    pub fn seconds(&self) -> f64 {
        self.ticks() as f64 / f64::from(self.tick_rate)
    }

    /// Runs `work` once after a delay of at least one tick, on behalf of the current [node](Self::node).
    /// [`remove_behaviour`](Self::remove_behaviour) cancels it.
    ///
    /// It rests and ends with that node, unless a widget's handler started it, as for [`start_task`](Self::start_task).
    pub fn after(
        &mut self,
        delay: impl Into<Delay>,
        work: impl FnOnce(&mut Self) -> Result + 'static,
    ) -> Result<BehaviourId> {
        let work = Callback::once(self, work);
        self.add_timer(delay.into(), Timer { work, repeat: None, ownership: self.ownership()? })
    }

    /// Like [`after`](Self::after), on behalf of this node and tied to it: it rests and ends with the node.
    pub fn after_on(
        &mut self,
        node: NodeId,
        delay: impl Into<Delay>,
        work: impl FnOnce(&mut Self) -> Result + 'static,
    ) -> Result<BehaviourId> {
        self.as_node(node, |cx| cx.after(delay, work))
    }

    /// Like [`after`](Self::after), again and again. If `work` fails, that is reported, and the timer goes on.
    pub fn every(
        &mut self,
        period: impl Into<Delay>,
        work: impl FnMut(&mut Self) -> Result + 'static,
    ) -> Result<BehaviourId> {
        let (period, work) = (period.into(), Callback::new(work));
        self.add_timer(period, Timer { work, repeat: Some(period), ownership: self.ownership()? })
    }

    /// Like [`every`](Self::every), on behalf of this node and tied to it: it rests and ends with the node.
    pub fn every_on(
        &mut self,
        node: NodeId,
        period: impl Into<Delay>,
        work: impl FnMut(&mut Self) -> Result + 'static,
    ) -> Result<BehaviourId> {
        self.as_node(node, |cx| cx.every(period, work))
    }

    fn add_timer(&mut self, delay: Delay, timer: Timer) -> Result<BehaviourId> {
        self.add_named_behaviour(timer.ownership.owner, TIMER, Box::new(timer), Some(delay))
    }
}

//! The order of a tick, and of the settling that follows every tick and event.

use crate::error::Error;
use crate::limits;
use crate::schedule::behaviour::Behaviours;
use crate::schedule::events::Events;
use crate::schedule::passes::Phase;
use crate::world::context::Context;
use crate::world::ids::StageId;
use crate::world::scene::Scenes;

impl Context {
    fn has_pending_hooks(&self) -> bool {
        !self.dead.is_empty()
            || !self.changed.is_empty()
            || !self.resized.is_empty()
            || self.extension().is_some_and(Events::is_pending)
            || self.extension().is_some_and(Behaviours::has_removals)
            || self.extension::<Scenes>().is_some_and(|scenes| !scenes.requests.is_empty())
    }

    /// Brings everything that is derived up to date, in rounds until nothing more changes.
    pub(crate) fn settle_world(&mut self) {
        let mut scene_changes = limits::SCENE_CHANGES;
        for _ in 0..limits::SETTLE_ROUNDS {
            self.unsettled = false;
            self.drain_events();
            self.retire_removed_behaviours();
            self.free_dead();
            self.apply_scene_requests(&mut scene_changes);
            self.run_change_hooks();
            self.run_phase(Phase::Layout);
            // Hover on a world that is still changing would send events for places that are never seen.
            if self.has_pending_hooks() || self.unsettled {
                continue;
            }
            self.update_derived();
            self.tree.change_lists.take_activity();
            self.run_phase(Phase::Hover);
            let has_changed = self.tree.change_lists.take_activity() || self.tree.has_moved_nodes();
            if !self.has_pending_hooks() && !self.unsettled && !has_changed {
                return;
            }
        }
        self.update_derived();
        self.extension_mut::<Scenes>().requests.clear();
        let error = Error::Limit {
            what: "the number of rounds in which hooks, scene changes and layout cause each other",
            limit: limits::SETTLE_ROUNDS,
        };
        self.report(self.node(), "World", "settle", error);
    }

    fn update_derived(&mut self) {
        self.tree.update_transforms();
        self.run_phase(Phase::Transforms);
        // That phase may place 2D nodes, such as those anchored to 3D ones.
        self.tree.update_transforms();
        self.run_phase(Phase::Index);
        if self.tree.end_burst() {
            self.changed.shrink_to_fit();
            self.resized.shrink_to_fit();
        }
    }

    /// In how many ticks a stage next has work: 1 for the next tick.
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

    /// Runs one tick of a stage. An idle stage only counts it, exactly as if it had been skipped.
    pub(crate) fn tick_stage(&mut self, stage: StageId) {
        let is_due = self.ticks_until_due(stage) == Some(1);
        self.advance_clocks(stage, 1);
        if !is_due {
            return;
        }
        self.stages[stage].awake = false;
        self.ticking = Some(stage);
        self.scoped(self.stage_scope(stage), |cx| {
            cx.run_phase(Phase::Input);
            cx.drain_events();
            cx.run_phase(Phase::Tasks);
            cx.timed(|times| &mut times.behaviours, Self::run_behaviours);
            cx.drain_events();
            for phase in [Phase::Move, Phase::Collide, Phase::Turn, Phase::Late] {
                cx.run_phase(phase);
                cx.drain_events();
            }
            cx.finish_behaviours();
        });
        self.ticking = None;
    }
}

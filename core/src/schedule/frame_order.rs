//! The order of a frame. [`Step`] lists all that happens, and the two functions under it run that list.

use crate::error::Error;
use crate::limits;
use crate::schedule::behaviour::Behaviours;
use crate::schedule::events::Events;
use crate::world::context::Context;
use crate::world::ids::StageId;
use crate::world::scene::{Request, Scenes};

macro_rules! steps {
    ($($(#[$doc:meta])* $step:ident)*) => {
        /// One piece of a frame's work. The steps run in the order in which they are listed.
        ///
        /// A frame dispatches the input that has come, runs the ticks that are due, and then draws what was damaged.
        /// The steps up to [`Transitions`](Self::Transitions) make a **tick**: they run for each stage that is awake,
        /// in that stage's scope. The others **settle** the world after every event and every tick: they run in the
        /// main stage's scope, in rounds until nothing more changes, and cost nothing when nothing changed.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum Step {
            $($(#[$doc])* $step,)*
        }

        impl Step {
            /// Every step, in order.
            pub const ALL: &[Self] = &[$(Self::$step),*];
        }
    };
}

steps! {
    /// Actions take the presses and releases that came since the last tick.
    Actions
    /// Nodes under a pointer hear that it is still there.
    HoverStay
    /// A direction that is held on a gamepad moves the focus again.
    PadRepeat
    /// Tasks resume.
    Tasks
    /// Timers fire, and services, behaviours, tweens and state machines update.
    Behaviours
    /// Steering sets the velocities of bodies.
    Steering
    /// Followers that have a body aim at their leaders.
    AimFollowers
    /// All bodies move, then all collide, then all turn.
    Collision
    /// The other followers move.
    MoveFollowers
    /// Orbit cameras follow their targets.
    Orbits
    /// 3D particles are emitted and age.
    Particles3d
    /// 2D nodes move with the 3D nodes that they are anchored to.
    MoveAnchors
    /// 2D particles are emitted and age.
    Particles
    /// Sounds that have ended are dropped.
    Sound
    /// Widgets fade between their looks.
    Transitions

    /// Queued events are delivered.
    Events
    /// Removal hooks run, and despawned nodes are freed.
    Despawns
    /// Scenes are loaded and unloaded.
    SceneChanges
    /// The `changed` and `resized` hooks of components run.
    ChangeHooks
    /// Bindings read the state that may have changed.
    Bindings
    /// The screens of displays take the sizes of their nodes, and pass on their scale factors.
    Displays
    /// Layout gives nodes their boxes.
    Layout
    /// Floating and docked windows are arranged.
    Windows
    /// The focus is kept in its modal scope, and its ring is moved.
    Focus
    /// 2D transforms pass down the tree.
    Transforms
    /// 3D transforms pass down the tree.
    Transforms3d
    /// Bodies take up the changes to their nodes.
    SyncBodies
    /// 3D emitters that changed damage their views.
    SyncEmitters3d
    /// Meshes, lights and eyes take up the changes to their nodes.
    SyncMeshes
    /// Anchored 2D nodes take up the changes that no tick made.
    SyncAnchors
    /// Followers are sorted so that leaders come first.
    SortFollowers
    /// 2D emitters that moved are painted again.
    SyncEmitters
    /// Children that stack by y are sorted.
    StackByY
    /// Minimaps outline what their views show.
    Minimaps
    /// Popups are put beside their anchors.
    Popups
    /// The index for picking takes up what moved.
    PickIndex
    /// New widgets count as seen, so that their looks fade from now on.
    Looks
    /// A node that can no longer have the focus loses it.
    LostFocus
    /// What is under each pointer is found, and broken drags are cancelled.
    Hover
    /// Drag previews follow their pointers.
    DragPreviews
}

impl Context {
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
            cx.run_steps(Step::Actions..=Step::PadRepeat);
            cx.drain_events();
            cx.run_steps(Step::Tasks..=Step::Tasks);
            cx.run_step(Step::Behaviours, Self::run_behaviours);
            cx.drain_events();
            for steps in [
                Step::Steering..=Step::AimFollowers,
                Step::Collision..=Step::Collision,
                Step::MoveFollowers..=Step::MoveFollowers,
                Step::Orbits..=Step::Transitions,
            ] {
                cx.run_steps(steps);
                cx.drain_events();
            }
            cx.finish_behaviours();
        });
        self.ticking = None;
    }

    /// Brings everything that is derived up to date, in rounds until nothing more changes.
    pub(crate) fn settle_world(&mut self) {
        let mut scene_changes = limits::SCENE_CHANGES;
        for _ in 0..limits::SETTLE_ROUNDS {
            self.unsettled = false;
            self.run_step(Step::Events, Self::drain_events);
            self.run_step(Step::Despawns, |cx| {
                if cx.has_despawns() {
                    cx.retire_removed_behaviours();
                    cx.free_dead();
                }
            });
            self.run_step(Step::SceneChanges, |cx| {
                if cx.has_scene_change() {
                    cx.apply_scene_requests(&mut scene_changes);
                }
            });
            self.run_step(Step::ChangeHooks, Self::run_change_hooks);
            self.run_steps(Step::Bindings..=Step::Focus);
            // Hover on a world that is still changing would send events for places that are never seen.
            if self.has_pending_hooks() || self.unsettled {
                continue;
            }
            self.update_places();
            let revision = self.tree.change_lists.revision;
            self.run_steps(Step::LostFocus..=Step::DragPreviews);
            let has_changed = self.tree.change_lists.revision != revision || self.tree.has_moved_nodes();
            if !self.has_pending_hooks() && !self.unsettled && !has_changed && !self.run_waiting_work() {
                return;
            }
        }
        self.update_places();
        self.resource_mut::<Scenes>().requests.clear();
        let error = Error::Limit {
            what: "the number of rounds in which hooks, scene changes and layout cause each other",
            limit: limits::SETTLE_ROUNDS,
        };
        self.report(self.node(), "World", "settle", error);
    }

    fn update_places(&mut self) {
        self.run_step(Step::Transforms, |cx| cx.tree.update_transforms());
        self.run_steps(Step::Transforms3d..=Step::Popups);
        // Those steps may place 2D nodes, such as those anchored to 3D ones.
        self.tree.update_transforms();
        self.run_steps(Step::PickIndex..=Step::Looks);
        if self.tree.end_burst() {
            self.changed.shrink_to_fit();
            self.resized.shrink_to_fit();
        }
    }

    /// Whether no tick, behaviour or hook is under way, and no event, despawn or scene change waits.
    pub(crate) fn is_at_rest(&self) -> bool {
        self.ticking.is_none()
            && !self.is_in_component_hook()
            && !self.has_pending_hooks()
            && !self.is_in_behaviour()
    }

    fn has_pending_hooks(&self) -> bool {
        !self.changed.is_empty()
            || !self.resized.is_empty()
            || self.resource().is_some_and(Events::is_pending)
            || self.has_despawns()
            || self.has_scene_change()
    }

    #[inline]
    fn has_despawns(&self) -> bool {
        !self.dead.is_empty() || self.resource().is_some_and(Behaviours::has_removals)
    }

    #[inline]
    fn has_scene_change(&self) -> bool {
        let next = self.resource::<Scenes>().and_then(|scenes| scenes.requests.front());
        next.is_some_and(Request::is_scene_change)
    }
}

//! Checkpoints: copies of a whole world in memory, to go back to.

use std::rc::Rc;

use crate::error::{Error, Result};
use crate::files::asset::host::has_pending_assets;
use crate::world::context::Context;
use crate::world::store::checkpoint_box::{SharedState, noting_shared};

/// A world as it was at one moment. [`World::checkpoint`](crate::World::checkpoint) takes one, and
/// [`World::restore`](crate::World::restore) goes back to it, any number of times.
///
/// It holds a clone of everything that can be cloned. The rest, such as a task or a closure with captures, it shares
/// with the running world, so it can be restored only until one of those runs or changes.
///
/// ```
/// # use viewfinder_core::*;
/// let mut world = World::default();
/// let ship = world.spawn(Tween::position(vec2(600.0, 0.0), 10.0)).id();
/// world.run_ticks(60);
/// let checkpoint = world.checkpoint()?;
///
/// world.despawn(ship);
/// world.run_ticks(60);
/// world.restore(&checkpoint)?;
/// assert_eq!((world.elapsed_ticks(), world.position(ship)?.round()), (60, vec2(60.0, 0.0)));
/// # Ok::<(), Error>(())
/// ```
pub struct Checkpoint {
    cx: Context,
    shared: Vec<Rc<dyn SharedState>>,
    ticks: u64,
    /// Tells its world apart from every other, and from itself after a reset.
    run: u64,
}

/// Why a [`Checkpoint`] could not be taken or restored. It comes inside [`Error::Other`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum CheckpointError {
    /// Assets are on their way.
    #[error("no checkpoint can be taken while assets are loading")]
    Loading,
    /// It was taken of another world, or of this one before a reset.
    #[error("the checkpoint is of another world, or from before a reset")]
    OtherWorld,
    /// The thing of this name could not be cloned, and is no longer as it was.
    #[error("{0} cannot be cloned, and has run or changed since the checkpoint")]
    Changed(String),
}

impl std::fmt::Debug for Checkpoint {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Checkpoint").field("ticks", &self.ticks).finish_non_exhaustive()
    }
}

impl Checkpoint {
    pub(crate) fn take(cx: &Context, ticks: u64, run: u64) -> Result<Self> {
        if has_pending_assets(cx) {
            return Err(Error::other(CheckpointError::Loading));
        }
        let (copy, mut shared) = noting_shared(|| cx.copy());
        shared.push(cx.assets().as_shared_state());
        Ok(Self { cx: copy, shared, ticks, run })
    }

    /// The world's [`elapsed_ticks`](crate::World::elapsed_ticks) when it was taken.
    pub fn elapsed_ticks(&self) -> u64 {
        self.ticks
    }

    /// Whether it can still be restored. The error names the first thing that it shares and that has changed.
    pub fn check(&self) -> Result<(), CheckpointError> {
        let changed = self.shared.iter().find_map(|shared| shared.changed());
        changed.map_or(Ok(()), |name| Err(CheckpointError::Changed(name.to_owned())))
    }

    pub(crate) fn restore(&self, cx: &mut Context, run: u64) -> Result {
        if self.run != run {
            return Err(Error::other(CheckpointError::OtherWorld));
        }
        self.check().map_err(Error::other)?;
        let mut restored = self.cx.copy();
        // The registry only grows, and its hooks go by the columns' places.
        restored.registry = std::mem::take(&mut cx.registry);
        restored.columns.add_types_of(&cx.columns);
        restored.resources.take_host_links_from(&mut cx.resources);
        for &stage in &cx.stage_order {
            if let Some(record) = restored.stages.get_mut(stage) {
                record.resources.take_host_links_from(&mut cx.stages[stage].resources);
            }
        }
        (restored.step_times, restored.faults) = (cx.step_times.split_off(0), cx.faults.split_off(0));
        // The old world goes first, since that hands over what the two share.
        *cx = restored;
        let hooks: Vec<_> = cx.registry().types.values().filter_map(|info| info.restored).collect();
        hooks.into_iter().for_each(|hook| hook(cx));
        Ok(())
    }
}

impl Context {
    /// A copy of a world that has settled, without its registry and its host links.
    fn copy(&self) -> Self {
        Self {
            tree: self.tree.clone(),
            columns: self.columns.clone(),
            names: self.names.clone(),
            tags: self.tags.clone(),
            canvases: self.canvases.clone(),
            graph: self.graph.clone(),
            scenes: self.scenes.clone(),
            stages: self.stages.clone(),
            stage_order: self.stage_order.clone(),
            resources: self.resources.clone(),
            scope: self.scope,
            // These three have entries only if settling met its limit.
            dead: self.dead.clone(),
            changed: self.changed.clone(),
            resized: self.resized.clone(),
            before_removal: self.before_removal,
            explicit_components: self.explicit_components.clone(),
            origins: self.origins.clone(),
            in_motion: self.in_motion.clone(),
            canvas_revision: self.canvas_revision,
            canvas_scales: self.canvas_scales.clone(),
            scale_revision: self.scale_revision,
            ..Self::empty(self.tick_rate, self.scale_factor)
        }
    }
}

//! How many of each thing a world holds.

use crate::schedule::behaviour::Behaviours;
use crate::schedule::events::Events;
use crate::world::context::Context;

/// How many of each thing a world holds, in all stages. See [`World::counts`](crate::World::counts).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counts {
    /// Nodes, those that wait for their removal hooks included.
    pub nodes: usize,
    /// Components.
    pub components: usize,
    /// Behaviours, timers and services.
    pub behaviours: usize,
    /// Event listeners.
    pub listeners: usize,
    /// Distinct names and tags.
    pub labels: usize,
    /// Canvases, the screens included.
    pub canvases: usize,
    /// Cameras, and whatever else shows a canvas.
    pub cameras: usize,
    /// Loaded scenes.
    pub scenes: usize,
    /// Stages.
    pub stages: usize,
}

/// What [`World::counts`](crate::World::counts) gives, for code that has only a context.
pub fn counts(cx: &Context) -> Counts {
    Counts {
        nodes: cx.tree.len() - cx.scenes.len() - 1,
        components: cx.columns.all.iter().map(|column| column.len()).sum(),
        behaviours: cx.resource().map_or(0, Behaviours::len),
        listeners: cx.resource().map_or(0, Events::listener_count),
        labels: cx.names.len() + cx.tags.len(),
        canvases: cx.canvases.len(),
        cameras: cx.graph.len(),
        scenes: cx.scenes.len() - cx.stages.len(),
        stages: cx.stages.len(),
    }
}

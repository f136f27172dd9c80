//! What the world keeps for each canvas, scene and stage.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::type_map::TypeMap;
use crate::draw::color::Color;
use crate::math::random::Random;
use crate::math::rect::Rect;
use crate::world::ids::{CanvasId, NodeId, SceneId, StageId};
use crate::world::origins::Origin;

/// A retained picture in logical units, which cameras show. See [`Context::add_canvas`](crate::Context::add_canvas).
#[derive(Clone, Debug)]
pub struct Canvas {
    pub(crate) rect: Rect,
    pub(crate) background: Color,
    pub(crate) follows_screen: bool,
    pub(crate) is_display: bool,
    pub(crate) stage: StageId,
    pub(crate) scene: SceneId,
    pub(crate) origin: Option<Origin>,
}

impl Canvas {
    /// Its extent. What lies outside is neither drawn nor picked.
    #[inline]
    pub fn rect(&self) -> Rect {
        self.rect
    }

    /// The colour under everything on it. An opaque one stops the pointer.
    #[inline]
    pub fn background(&self) -> Color {
        self.background
    }

    /// The stage it belongs to.
    #[inline]
    pub fn stage(&self) -> StageId {
        self.stage
    }
}

#[derive(Clone)]
pub(crate) struct SceneRecord {
    pub name: Rc<str>,
    pub stage: StageId,
    pub root: NodeId,
    pub paused: bool,
    /// Ticks run while it was not paused. Its timers count these.
    pub ticks: u64,
    pub next_timer: Option<u64>,
    pub canvases: BTreeSet<CanvasId>,
    /// Its living nodes whose parents belong to other scenes. All the rest are under these or under its root.
    pub under_other_scenes: BTreeSet<NodeId>,
}

#[derive(Clone)]
pub(crate) struct StageRecord {
    pub screen: CanvasId,
    /// The scene of another stage that it goes with; none for the main stage.
    pub owner: Option<SceneId>,
    /// The hidden scene under the others, which holds what lasts as long as the stage.
    pub base: SceneId,
    /// From the bottom up.
    pub scenes: Vec<SceneId>,
    pub ticks: u64,
    pub random: Random,
    pub paused: bool,
    /// It was paused from a stage around it.
    pub frozen: bool,
    pub has_quit: bool,
    /// Something asked for the next tick.
    pub awake: bool,
    pub speed: f32,
    /// How much of its next tick is due already, where its speed is no whole number.
    pub fraction: u64,
    pub resources: TypeMap,
}

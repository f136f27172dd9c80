//! What every node has.

use glam::{Affine2, Vec2};
use smallvec::SmallVec;

use super::labels::Labels;
use super::transform_parts::LinearPart;
use crate::math::transform::Transform;
use crate::world::ids::{CanvasId, NodeId, SceneId, Slot, StageId};
use crate::world::mask::Mask;

pub(crate) mod flag {
    pub const OWN_ACTIVE: u16 = 1;
    pub const OWN_VISIBLE: u16 = 1 << 1;
    /// It and all its ancestors are active.
    pub const ACTIVE: u16 = 1 << 2;
    /// It and all its ancestors are active and visible.
    pub const SHOWN: u16 = 1 << 3;
    pub const OWN_CANVAS: u16 = 1 << 4;
    pub const OWN_LAYER: u16 = 1 << 5;
    pub const OWN_ORDER: u16 = 1 << 6;
    pub const OWN_MASK: u16 = 1 << 7;
    pub const GROUP: u16 = 1 << 8;
    /// Despawned, and waiting for its removal hooks; or a free slot.
    pub const DEAD: u16 = 1 << 9;
    /// The hidden parent of a scene's top-level nodes, or of those parents.
    pub const ROOT: u16 = 1 << 10;
    pub const RESIZED: u16 = 1 << 11;
    pub const INTERPOLATED: u16 = 1 << 12;
    /// Its transform at the start of this tick is on record.
    pub const IN_MOTION: u16 = 1 << 13;
    pub const CAMERA: u16 = 1 << 14;
    /// It has behaviours that were taken off the schedule because it was inactive or paused.
    pub const PARKED: u16 = 1 << 15;
}

/// What a move, a pick or a frame reads of a node, in one line of the cache. The rest is in its [`Details`].
#[derive(Clone)]
#[repr(C, align(64))]
pub(crate) struct Node {
    pub id: NodeId,
    pub flags: u16,
    pub depth: u16,
    /// The mask in force, whether it is the node's own or inherited.
    pub mask: Mask,
    pub world: Affine2,
    pub size: Vec2,
    /// The nearest group above it on the same canvas.
    pub group: Slot,
    pub parent: Slot,
    pub first_child: Slot,
    pub next: Slot,
}

const _: () = assert!(size_of::<Node>() == 64);

/// `canvas`, `layer` and `order` hold the value in force, whether it is the node's own or inherited.
#[derive(Clone)]
pub(crate) struct Details {
    pub linear: LinearPart,
    pub layer: i32,
    pub order: i32,
    /// A component hides it or switches it off, whatever its own flags say.
    pub suppression: Option<Suppression>,
    /// Grows in tree order, with gaps.
    pub sequence: u64,
    pub canvas: CanvasId,
    pub last_child: Slot,
    pub previous: Slot,
    pub scene: SceneId,
    pub stage: StageId,
    pub labels: Option<Box<Labels>>,
    /// Its components' columns, in the order they were attached.
    pub columns: SmallVec<[u16; 8]>,
}

impl Details {
    pub fn new(stage: StageId, scene: SceneId) -> Self {
        Self {
            linear: LinearPart::of(Transform::IDENTITY),
            layer: 0,
            order: 0,
            suppression: None,
            sequence: 0,
            canvas: CanvasId::default(),
            last_child: Slot::NONE,
            previous: Slot::NONE,
            scene,
            stage,
            labels: None,
            columns: SmallVec::new(),
        }
    }

    pub fn vacant() -> Self {
        Self::new(StageId::default(), SceneId::default())
    }

    pub fn name(&self) -> Option<&str> {
        self.labels.as_ref()?.name.as_deref()
    }
}

impl Node {
    pub fn new(id: NodeId) -> Self {
        Self {
            id,
            flags: flag::OWN_ACTIVE | flag::OWN_VISIBLE,
            depth: 0,
            mask: Mask::DEFAULT,
            world: Affine2::IDENTITY,
            size: Vec2::ZERO,
            group: Slot::NONE,
            parent: Slot::NONE,
            first_child: Slot::NONE,
            next: Slot::NONE,
        }
    }

    pub fn vacant() -> Self {
        Self { flags: flag::DEAD, ..Self::new(NodeId::default()) }
    }

    #[inline]
    pub fn has(&self, flags: u16) -> bool {
        self.flags & flags != 0
    }

    #[inline]
    pub fn set(&mut self, flags: u16, on: bool) {
        self.flags = if on { self.flags | flags } else { self.flags & !flags };
    }
}

/// How a component keeps a node out of the way. See [`set_suppressed`](crate::extend::set_suppressed).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Suppression {
    /// As if it were not visible.
    Hidden,
    /// As if it were not active.
    Inactive,
}

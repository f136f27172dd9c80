//! What is kept for one 3D node.

use std::cell::Cell;
use std::ops::{BitAnd, BitOr, BitOrAssign};

use viewfinder_core::{NodeId, StageId};

use crate::collision::aabb::Aabb;
use crate::simd::{Affine3A, Mat3A, Vec3A};
use crate::space::transform::Transform3d;
use crate::space::world_transform::WorldTransform;

/// Who keeps something that derives from places. Each has a list of the nodes that it has yet to look at.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Reader {
    /// The meshes' bins, and the views.
    Drawing,
    Physics,
    /// The meshes' settled transforms, which wait for a settle when a tick updates the world transforms.
    Settling,
    /// What the device is given for each mesh. It follows the settled transforms.
    Instances,
}

impl Reader {
    pub(super) const ALL: [Self; 4] = [Self::Drawing, Self::Physics, Self::Settling, Self::Instances];
}

/// A set of readers.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Readers(u8);

impl Readers {
    pub const NONE: Self = Self(0);

    #[inline(always)]
    pub const fn only(reader: Reader) -> Self {
        Self(1 << reader as u8)
    }

    #[inline(always)]
    pub fn has(self, reader: Reader) -> bool {
        self & Self::only(reader) != Self::NONE
    }

    #[inline(always)]
    pub fn without(self, others: Self) -> Self {
        Self(self.0 & !others.0)
    }
}

impl BitAnd for Readers {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl BitOr for Readers {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for Readers {
    #[inline(always)]
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

/// What the next update must work out for a node.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Dirty {
    No,
    /// Only its position has changed, and it had no parent and no child then. A node that joins it later is dirty itself.
    Position,
    All,
}

/// The fields are in an order in which a change of the position alone touches two lines of the cache, or three in a tick.
#[derive(Clone)]
#[repr(C, align(64))]
pub(crate) struct Place {
    pub node: NodeId,
    pub local: Transform3d,
    pub(super) hears_changes: Readers,
    pub(super) hears_moves: Readers,
    /// Those on whose lists it is, and those of them for which it has done more than move.
    pub(super) listed: Readers,
    pub(super) changed: Readers,
    pub(super) dirty: Dirty,
    /// It was put where it is, rather than moved there over a tick.
    pub(super) has_jumped: bool,
    /// The same, for it or an ancestor that moved with it.
    pub was_teleported: bool,
    /// It is drawn between ticks without being [`Interpolated`](viewfinder_core::Interpolated).
    pub always_interpolates: bool,
    pub(super) interpolates: bool,
    /// Whether it was `Interpolated` when it was last moved.
    pub(super) is_interpolated: bool,
    /// It is the target of a follower, an orbit or steering, so its stage must tick when it moves.
    pub(super) is_target: bool,
    /// Its collider makes a moving body, unless it is told otherwise.
    pub is_follower: bool,
    pub world: WorldTransform,
    pub(super) settled_position: Vec3A,
    /// Where its settled position can go before the pick index must be told. Everywhere, if that is not to be told.
    pub(super) slack: Cell<Aabb>,
    /// The latest tick in which it or an ancestor was interpolated, or 0.
    pub interpolated_tick: u64,
    pub stage: StageId,
    pub(super) stamp: u64,
    /// Where it was at the start of tick `stamp`.
    pub(super) before: Transform3d,
    pub(super) settled_axes: Mat3A,
    /// Its nearest 3D ancestor, as of the last update.
    pub(super) parent: Option<NodeId>,
    /// The number, among all teleports, of its latest one; 0 if it had none.
    pub(super) last_teleport: u64,
}

impl Place {
    /// At its parent's origin, where it has jumped in tick `stamp`.
    pub(super) fn new(node: NodeId, stage: StageId, stamp: u64) -> Self {
        Self {
            node,
            local: Transform3d::IDENTITY,
            hears_changes: Readers::NONE,
            hears_moves: Readers::NONE,
            listed: Readers::NONE,
            changed: Readers::NONE,
            dirty: Dirty::No,
            has_jumped: true,
            was_teleported: true,
            always_interpolates: false,
            interpolates: false,
            is_interpolated: false,
            is_target: false,
            is_follower: false,
            world: WorldTransform::IDENTITY,
            settled_position: Vec3A::ZERO,
            slack: Cell::new(Aabb::EVERYWHERE),
            interpolated_tick: 0,
            stage,
            stamp,
            before: Transform3d::IDENTITY,
            settled_axes: Mat3A::IDENTITY,
            parent: None,
            last_teleport: 0,
        }
    }

    #[inline(always)]
    pub(super) fn is_dirty(&self) -> bool {
        self.dirty != Dirty::No
    }

    /// Whether it was spawned or teleported in this tick.
    pub fn jumped_in(&self, tick: u64) -> bool {
        self.has_jumped && self.stamp == tick
    }

    /// Its world transform as of the last settle, if it has had a mesh. That is where the mesh is drawn and picked.
    #[inline]
    pub fn settled(&self) -> Affine3A {
        Affine3A { matrix3: self.settled_axes, translation: self.settled_position }
    }

    /// Has it listed once among the [`escaped`](super::TransformTree::take_escaped) when its settled position leaves
    /// this box, or it turns or changes its scale.
    #[inline]
    pub fn set_slack(&self, slack: Aabb) {
        self.slack.set(slack);
    }
}

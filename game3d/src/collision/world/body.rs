//! One body's state.

use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};
use viewfinder_core::Portable;

use super::broad_phase::grid::Group;
use super::prefetch::prefetch;
use super::settings::{BodyKind, BodySettings};
use crate::collision::narrow_phase::{Convex, Size};
use crate::collision::pose::Pose;
use crate::collision::shape::{Placed, Shape3d};
use crate::collision::tolerance::{FLOOR, SLOPE_GRACE};
use crate::simd::Vec3A;

/// Names a body of one world. Once the body is removed it names nothing, also if its slot is used again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct BodyId {
    pub(super) slot: u32,
    pub(super) generation: u32,
}

/// What a body stands on.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Ground {
    /// The body beneath.
    pub body: BodyId,
    /// Where they touch.
    pub point: Vec3,
    /// The ground's unit normal.
    pub normal: Vec3,
}

/// A body in a [`CollisionWorld`](super::CollisionWorld). Change it through the world.
#[derive(Clone, Debug, Serialize, Deserialize)]
// Fields that are read together share a cache line; blank lines part those.
#[repr(C, align(64))]
pub struct Body {
    pub(super) hull: Convex,
    pub(super) velocity: Vec3A,
    pub(super) id: BodyId,
    pub(super) rest_ticks: u8,
    pub(super) alive: bool,
    /// Whether it is in the list of awake bodies.
    pub(super) awake: bool,
    /// Whether it is in the list of moved bodies.
    pub(super) moved: bool,
    pub(super) is_surface: bool,
    /// Something may ask it to turn.
    pub(super) may_turn: bool,
    /// Those of its settings.
    pub(super) kind: BodyKind,
    pub(super) group: Group,

    pub(super) settings: BodySettings,

    pub(super) ground: Option<Ground>,
    pub(super) wall: Option<Vec3>,
    /// The least y of a normal it stands on.
    pub(super) floor_cosine: f32,
    /// It was put here, or changed, from outside since the last tick.
    pub(super) edited: bool,
    /// This tick began with it `edited`, so its last contacts say nothing about it.
    pub(super) was_edited: bool,
    /// It may be inside something.
    pub(super) may_overlap: bool,
    /// It is inside too many others to be swept in this tick.
    pub(super) overcrowded: bool,
    /// A crush has been reported for it in this tick.
    pub(super) crushed: bool,
    /// Whether `cold` has a grown size.
    pub(super) is_growing: bool,
    /// A moving body may be standing on it.
    pub(super) has_riders: bool,

    pub(super) rotation: Quat,
    pub(super) previous_rotation: Quat,
    pub(super) previous_position: Vec3,
    pub(super) force: Vec3,
    pub(super) cold: Box<ColdData>,
}

// An even number of lines would leave part of the cache unused in a loop over one field.
const _: () = assert!(size_of::<Body>() == 5 * 64);

/// What most ticks need not know of a body.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct ColdData {
    /// A saved game has it in the node's collider.
    #[serde(skip, default = "super::saved::no_shape")]
    pub shape: Shape3d,
    pub spin: Vec3,
    /// The turn about y that its platform made in this tick.
    pub ridden_turn: f32,
    /// Where a kinematic body is to be after the next tick.
    pub move_target: Option<Vec3>,
    pub turn_target: Option<Quat>,
    /// How much of a new shape it has found room for, unless that is all of it.
    pub grown: Option<Size>,
    /// The last step of the platforms in which it was pushed or carried, and where it began that step.
    pub pushed_from: (u64, Vec3),
    /// It was above a height field that has since been edited there.
    pub is_over_edit: bool,
    /// It is static only for as long as it is paused or switched off.
    pub is_frozen: bool,
    /// Where it was when heaps were last looked for while it was awake, and whether it was in one.
    pub last_seen: Vec3,
    pub is_heaped: bool,
}

impl Body {
    pub(super) fn new(id: BodyId, shape: Shape3d, pose: Pose, settings: BodySettings) -> Self {
        let mut body = Self {
            hull: shape.hull(pose),
            velocity: Vec3A::ZERO,
            force: Vec3::ZERO,
            rotation: pose.rotation,
            previous_rotation: pose.rotation,
            previous_position: pose.position,
            is_surface: !shape.is_solid(),
            cold: Box::new(ColdData {
                shape,
                spin: Vec3::ZERO,
                ridden_turn: 0.0,
                move_target: None,
                turn_target: None,
                grown: None,
                pushed_from: (0, Vec3::ZERO),
                is_over_edit: false,
                is_frozen: false,
                last_seen: pose.position,
                is_heaped: false,
            }),
            settings,
            floor_cosine: FLOOR,
            ground: None,
            wall: None,
            id,
            rest_ticks: 0,
            alive: true,
            awake: false,
            moved: false,
            may_turn: false,
            kind: settings.kind,
            group: Group::Statics,
            edited: false,
            was_edited: false,
            may_overlap: false,
            overcrowded: false,
            crushed: false,
            is_growing: false,
            has_riders: false,
        };
        body.configure(settings);
        body
    }

    /// Its id.
    #[inline]
    pub fn id(&self) -> BodyId {
        self.id
    }

    /// Your own number.
    #[inline]
    pub fn user_data(&self) -> u64 {
        self.settings.user_data
    }

    /// Its shape.
    pub fn shape(&self) -> &Shape3d {
        &self.cold.shape
    }

    /// Its settings.
    #[inline]
    pub fn settings(&self) -> BodySettings {
        self.settings
    }

    /// Its centre.
    #[inline]
    pub fn position(&self) -> Vec3 {
        self.hull.center.into()
    }

    /// Its rotation.
    #[inline]
    pub fn rotation(&self) -> Quat {
        self.rotation
    }

    /// Its centre and rotation.
    #[inline]
    pub fn pose(&self) -> Pose {
        Pose::new(self.position(), self.rotation)
    }

    /// Its pose before the last tick, to draw it between ticks.
    pub fn previous_pose(&self) -> Pose {
        Pose::new(self.previous_position, self.previous_rotation)
    }

    /// Its shape where it stands, for the plain queries or an outline. It is smaller while it [grows](Self::is_growing).
    #[inline]
    pub fn placed(&self) -> Placed<'_> {
        Placed { hull: self.hull, surface: if self.is_surface { self.cold.shape.surface() } else { None } }
    }

    /// Its own velocity, which leaves out that of a platform under it. A grounded character's is horizontal.
    #[inline]
    pub fn velocity(&self) -> Vec3 {
        self.velocity.into()
    }

    /// Its axis of spin, times radians a second.
    pub fn angular_velocity(&self) -> Vec3 {
        self.cold.spin
    }

    /// What it stood on after the last tick.
    pub fn ground(&self) -> Option<Ground> {
        self.ground
    }

    /// The normal of a static or kinematic surface that it touched in the last tick, too steep to stand on and
    /// not a ceiling.
    pub fn wall(&self) -> Option<Vec3> {
        self.wall
    }

    /// Whether ticks still spend time on it. A body at rest sleeps until something disturbs it.
    pub fn is_awake(&self) -> bool {
        self.awake
    }

    /// Whether it is a moving body that was given a larger shape, and has not yet had room for all of it.
    pub fn is_growing(&self) -> bool {
        self.is_growing && self.is_mover()
    }

    pub(super) fn set_grown(&mut self, size: Option<Size>) {
        (self.cold.grown, self.is_growing) = (size, size.is_some());
    }

    /// Its hull at the size that it is known to have room for.
    pub(super) fn grown_hull(&self) -> Convex {
        self.cold.grown.map_or(self.hull, |size| self.hull.sized(size))
    }

    pub(super) fn configure(&mut self, settings: BodySettings) {
        self.settings = settings;
        (self.kind, self.may_turn) = (settings.kind, true);
        self.group = match settings {
            BodySettings { trigger: true, .. } => Group::Triggers,
            BodySettings { kind: BodyKind::Moving, .. } => Group::Movers,
            BodySettings { kind: BodyKind::Kinematic, .. } => Group::Platforms,
            BodySettings { kind: BodyKind::Static, .. } => Group::Statics,
        };
        self.floor_cosine =
            settings.character.map_or(FLOOR, |walker| walker.slope_limit.portable_cos() - SLOPE_GRACE);
    }

    /// Whether it is swept.
    #[inline]
    pub(super) fn is_mover(&self) -> bool {
        self.group == Group::Movers
    }

    /// Whether it is a solid part of the level, which stays where it is.
    pub(super) fn is_fixed(&self) -> bool {
        self.alive && self.group == Group::Statics && !self.cold.is_frozen
    }

    /// Whether it is a character that is on the ground and, at this velocity, stays there.
    #[inline]
    pub(super) fn walks(&self, velocity: Vec3A) -> bool {
        self.settings.character.is_some() && self.ground.is_some() && velocity.y <= 0.0
    }

    /// Whether it keeps to a level, or to the ground.
    #[inline]
    pub(super) fn is_held(&self, velocity: Vec3A) -> bool {
        self.settings.level || self.walks(velocity)
    }

    /// How fast a kinematic body went in the last tick.
    #[inline]
    pub(super) fn platform_velocity(&self, dt: f32) -> Vec3A {
        if self.kind == BodyKind::Kinematic && self.moved {
            (self.hull.center - Vec3A::from(self.previous_position)) / dt
        } else {
            Vec3A::ZERO
        }
    }

    /// Makes its pose the previous one too.
    #[inline]
    pub(super) fn keep_pose(&mut self) {
        (self.previous_position, self.previous_rotation) = (self.position(), self.rotation);
    }

    /// Starts fetching what its sweeps and contacts read.
    #[inline(always)]
    pub(super) fn prefetch(&self) {
        prefetch(&self.velocity);
        prefetch(&self.settings);
        prefetch(&self.ground);
    }
}

//! How a body is described.

use std::f32::consts::FRAC_PI_4;

use serde::{Deserialize, Serialize};

use crate::collision::error::{CollisionError, Result, in_range};
use crate::collision::pose::Pose;
use crate::collision::shape::Shape3d;
use crate::collision::tolerance::{MAX_LENGTH, MAX_MAGNITUDE, MIN_HALF_THICKNESS};

/// What moves a body.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum BodyKind {
    /// Nothing: walls and ground.
    #[default]
    Static,
    /// You do, and nothing stops it: platforms and doors. It carries and pushes moving bodies.
    Kinematic,
    /// Its velocity, forces and gravity, until it hits something.
    Moving,
}

/// Which of 32 layers a body is on, and which it meets, a bit each. Two bodies meet when each is on a layer in
/// the other's mask.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
#[must_use]
pub struct Layers {
    /// The layers it is on; by default the first.
    pub member: u32,
    /// The layers it meets; by default all.
    pub mask: u32,
}

impl Layers {
    /// On the `member` layers, meeting those of `mask`.
    pub const fn new(member: u32, mask: u32) -> Self {
        Self { member, mask }
    }

    /// Whether bodies with these two meet.
    pub const fn meets(self, other: Self) -> bool {
        self.member & other.mask != 0 && other.member & self.mask != 0
    }
}

impl Default for Layers {
    fn default() -> Self {
        Self::new(1, u32::MAX)
    }
}

/// How a character walks. Up is +y.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
#[must_use]
pub struct Character {
    /// The steepest slope it stands on and climbs, in radians up to 1.5. The default is 45°.
    pub slope_limit: f32,
    /// The highest step it walks up. The default is 0.25 m.
    pub step_height: f32,
    /// The furthest drop it follows without leaving the ground; 0 turns that off. The default is 0.25 m.
    pub snap_distance: f32,
    /// Whether it can also jump while it touches a wall. The default is no.
    pub wall_jump: bool,
}

impl Character {
    /// The defaults.
    pub const fn new() -> Self {
        Self { slope_limit: FRAC_PI_4, step_height: 0.25, snap_distance: 0.25, wall_jump: false }
    }

    /// Sets the steepest slope it stands on, in radians.
    pub const fn slope_limit(self, slope_limit: f32) -> Self {
        Self { slope_limit, ..self }
    }

    /// Sets the highest step it walks up.
    pub const fn step_height(self, step_height: f32) -> Self {
        Self { step_height, ..self }
    }

    /// Sets the furthest drop it follows.
    pub const fn snap_distance(self, snap_distance: f32) -> Self {
        Self { snap_distance, ..self }
    }

    /// Lets it jump while it touches a wall.
    pub const fn wall_jump(self) -> Self {
        Self { wall_jump: true, ..self }
    }
}

impl Default for Character {
    fn default() -> Self {
        Self::new()
    }
}

/// Everything about a body but its shape and its state. The values are checked when a world takes them.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
#[must_use]
pub struct BodySettings {
    /// What moves it.
    pub kind: BodyKind,
    /// What it meets.
    pub layers: Layers,
    /// A trigger reports overlaps, and neither stops nor is stopped by anything.
    pub trigger: bool,
    /// Kilograms: divides forces, and shares out hits between moving bodies. The default is 1.
    pub mass: f32,
    /// Multiplies the world's gravity. The default is 1.
    pub gravity_scale: f32,
    /// The share of its speed into a surface that it bounces back with, from 0 (it slides, the default) to 1.
    /// The greater of the two bodies' values counts. Characters do not bounce off solids.
    pub bounce: f32,
    /// Its coefficient of friction on static and kinematic bodies. The default is 0. Characters have none.
    pub friction: f32,
    /// Its velocity decays as `exp(-damping * t)`. The default is 0.
    pub damping: f32,
    /// It keeps its height: gravity, hits and slopes move it only sideways.
    pub level: bool,
    /// The share of the way it turns toward its horizontal heading each 1/60 s. The default, 0, leaves it be.
    pub turn_share: f32,
    /// Makes a moving body a character.
    pub character: Option<Character>,
    /// Your own number, handed back in events.
    #[serde(skip)]
    pub user_data: u64,
}

impl BodySettings {
    /// A static body.
    pub const fn fixed() -> Self {
        Self {
            kind: BodyKind::Static,
            layers: Layers::new(1, u32::MAX),
            trigger: false,
            mass: 1.0,
            gravity_scale: 1.0,
            bounce: 0.0,
            friction: 0.0,
            damping: 0.0,
            level: false,
            turn_share: 0.0,
            character: None,
            user_data: 0,
        }
    }

    /// A platform or a door.
    pub const fn kinematic() -> Self {
        Self { kind: BodyKind::Kinematic, ..Self::fixed() }
    }

    /// A body that falls and slides.
    pub const fn moving() -> Self {
        Self { kind: BodyKind::Moving, ..Self::fixed() }
    }

    /// A moving body that stands, walks, climbs stairs and jumps.
    pub const fn character(character: Character) -> Self {
        Self { character: Some(character), ..Self::moving() }
    }

    /// Puts it on the `member` layers, meeting those of `mask`.
    pub const fn layers(self, member: u32, mask: u32) -> Self {
        Self { layers: Layers::new(member, mask), ..self }
    }

    /// Makes it a trigger.
    pub const fn trigger(self) -> Self {
        Self { trigger: true, ..self }
    }

    /// Sets its mass.
    pub const fn mass(self, mass: f32) -> Self {
        Self { mass, ..self }
    }

    /// Scales its gravity; 0 makes it float.
    pub const fn gravity_scale(self, gravity_scale: f32) -> Self {
        Self { gravity_scale, ..self }
    }

    /// Makes it bounce.
    pub const fn bounce(self, bounce: f32) -> Self {
        Self { bounce, ..self }
    }

    /// Gives it friction.
    pub const fn friction(self, friction: f32) -> Self {
        Self { friction, ..self }
    }

    /// Makes its velocity decay.
    pub const fn damping(self, damping: f32) -> Self {
        Self { damping, ..self }
    }

    /// Makes it keep its height.
    pub const fn level(self) -> Self {
        Self { level: true, ..self }
    }

    /// Makes it turn toward its heading, this share of the way each 1/60 s.
    pub const fn turn_share(self, turn_share: f32) -> Self {
        Self { turn_share, ..self }
    }

    /// Attaches your own number.
    pub const fn user_data(self, user_data: u64) -> Self {
        Self { user_data, ..self }
    }

    /// Checks the values, and that they suit `shape`, as [`insert`](super::CollisionWorld::insert) does.
    pub fn check(&self, shape: &Shape3d) -> Result<()> {
        in_range("a mass", self.mass, MAX_MAGNITUDE.recip()..=MAX_MAGNITUDE)?;
        in_range("a gravity scale", self.gravity_scale, -MAX_LENGTH..=MAX_LENGTH)?;
        in_range("a bounce", self.bounce, 0.0..=1.0)?;
        in_range("a friction", self.friction, 0.0..=MAX_MAGNITUDE)?;
        in_range("a damping", self.damping, 0.0..=MAX_MAGNITUDE)?;
        in_range("a turn share", self.turn_share, 0.0..=1.0)?;
        if let Some(character) = &self.character {
            in_range("a slope limit in radians", character.slope_limit, 0.0..=1.5)?;
            in_range("a step height", character.step_height, 0.0..=MAX_LENGTH)?;
            in_range("a snap distance", character.snap_distance, 0.0..=MAX_LENGTH)?;
            if self.kind != BodyKind::Moving || self.trigger || self.level {
                let needs = "a moving body that is neither a trigger nor level, to be a character";
                return Err(CollisionError::WrongKind { needs });
            }
        }
        if self.kind == BodyKind::Moving {
            if !shape.is_solid() {
                return Err(CollisionError::MovingMesh);
            }
            let thickness = 2.0 * shape.hull(Pose::IDENTITY).half_thickness();
            in_range("a moving body's thickness", thickness, 2.0 * MIN_HALF_THICKNESS..=2.0 * MAX_LENGTH)?;
        }
        Ok(())
    }
}

impl Default for BodySettings {
    fn default() -> Self {
        Self::fixed()
    }
}

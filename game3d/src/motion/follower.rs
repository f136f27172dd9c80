//! A node that trails another.

use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};
use viewfinder_core::internal::errors::require_finite;
use viewfinder_core::{NodeId, Portable, Result};

use crate::checks::share;
use crate::collision::Pose;
use crate::space::transform::Transform3d;

/// Nearer to its target than this, a follower is there, so that it can come to rest.
const ARRIVED: f32 = 1e-5;

/// A node would follow itself, or a node that follows it or lies under it.
///
/// It comes inside [`Error::Other`](viewfinder_core::Error::Other).
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{follower:?} cannot follow {leader:?}, which is itself, follows it or lies under it")]
#[non_exhaustive]
pub struct FollowCycle {
    /// The node that was to follow.
    pub follower: NodeId,
    /// The node that was to lead.
    pub leader: NodeId,
}

/// Makes a node trail a leader.
///
/// Its target is its offset on the leader's position and rotation; the leader's scale does not count. It takes the
/// target's rotation, and the velocity that covers its share of the way each 1/60 s. That is integrated exactly, so the
/// path hardly depends on the tick rate. Leaders move before their followers, whatever order they were spawned in.
///
/// With a [`Collider3d`](crate::Collider3d) it slides round obstacles. When its leader is despawned it follows that
/// one's leader, or else stops. To give it another, insert another `Follower`; a cycle is a [`FollowCycle`].
///
/// ```
/// # use viewfinder_core::*;
/// # use viewfinder_game3d::*;
/// let mut world = World::default();
/// let mut last = world.spawn(()).at_xyz(1.0, 0.0, 0.0).id();
/// for _ in 0..4 {
///     last = world.spawn(Follower::new(last).offset(Vec3::Z * 0.5).share(0.2)).id();
/// }
/// world.run_ticks(300);
/// assert_eq!(world.position_3d(last)?, vec3(1.0, 0.0, 2.0));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "FollowerFields", into = "FollowerFields")]
#[must_use]
pub struct Follower {
    pub(super) leader: Option<NodeId>,
    offset: Pose,
    /// The offset at the start of the coming tick.
    offset_before: Pose,
    share: f32,
    floor: f32,
    pub(super) velocity: Vec3,
    /// Where the leader was at the end of the last tick.
    pub(super) leader_before: Option<Pose>,
    /// The way it was last worked out to go.
    pub(super) step: Advance,
}

/// A follower's way through one tick.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Advance {
    pub tick: u64,
    /// It differs from the last tick's end if an offset ahead of it jumped.
    pub start_rotation: Quat,
    pub end: Pose,
}

fn pose_of(offset: impl Into<Transform3d>) -> Pose {
    let offset = offset.into();
    Pose::new(offset.position, offset.checked().map_or(Quat::NAN, |offset| offset.rotation))
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Follower", deny_unknown_fields)]
struct FollowerFields {
    leader: Option<NodeId>,
    #[serde(default)]
    offset: Transform3d,
    #[serde(default)]
    share: Option<f32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    above: Option<f32>,
    #[serde(default, skip_serializing_if = "viewfinder_core::extend::outside_saved_games")]
    running: Option<Running>,
}

/// What only a saved game has of a follower.
#[derive(Serialize, Deserialize)]
struct Running {
    /// To the last bit, and as it was at the start of the tick.
    offsets: [Pose; 2],
    velocity: Vec3,
    leader_before: Option<Pose>,
    step: Advance,
}

impl From<Follower> for FollowerFields {
    fn from(follower: Follower) -> Self {
        let Follower { leader, offset, offset_before, share, floor, velocity, leader_before, step } =
            follower;
        let running = Some(Running { offsets: [offset, offset_before], velocity, leader_before, step });
        let offset = Transform3d::from(offset.position).rotated(offset.rotation);
        Self { leader, offset, share: Some(share), above: (floor > f32::MIN).then_some(floor), running }
    }
}

impl From<FollowerFields> for Follower {
    fn from(FollowerFields { leader, offset, share, above, running }: FollowerFields) -> Self {
        let mut plain = Self::new(NodeId::default()).offset(offset);
        if let Some(Running { offsets: [offset, offset_before], velocity, leader_before, step }) = running {
            plain = Self { offset, offset_before, velocity, leader_before, step, ..plain };
        }
        Self { leader, share: share.unwrap_or(plain.share), floor: above.unwrap_or(plain.floor), ..plain }
    }
}

impl Follower {
    /// Follows this node with no offset, a fifth of the way each 1/60 s.
    pub fn new(leader: NodeId) -> Self {
        Self {
            leader: Some(leader),
            offset: Pose::IDENTITY,
            offset_before: Pose::IDENTITY,
            share: 0.2,
            floor: f32::MIN,
            velocity: Vec3::ZERO,
            leader_before: None,
            step: Advance::default(),
        }
    }

    /// With this offset in the leader's space: a position, or a transform whose scale is ignored.
    pub fn offset(mut self, offset: impl Into<Transform3d>) -> Self {
        self.set_offset(offset);
        self
    }

    /// Covering this share of the way, from 0 to 1, each 1/60 s.
    pub fn share(self, share: f32) -> Self {
        Self { share, ..self }
    }

    /// With a target that never goes below this height.
    pub fn above(self, height: f32) -> Self {
        Self { floor: height, ..self }
    }

    /// Changes the offset at once, as when a state begins.
    pub fn set_offset(&mut self, offset: impl Into<Transform3d>) {
        self.move_offset(offset);
        self.offset_before = self.offset;
    }

    /// Changes the offset evenly over the coming tick: for one that is animated, and so changed every tick.
    pub fn move_offset(&mut self, offset: impl Into<Transform3d>) {
        self.offset = pose_of(offset);
    }

    /// Changes the share of the way that it covers each 1/60 s.
    pub fn set_share(&mut self, share: f32) {
        self.share = share;
    }

    /// Whom it follows; `None` once there is nobody left to.
    pub fn leader(&self) -> Option<NodeId> {
        self.leader
    }

    /// Its mean velocity over the last tick, before any collision.
    pub fn velocity(&self) -> Vec3 {
        self.velocity
    }

    pub(super) fn check(&self) -> Result {
        let is_finite = |pose: Pose| pose.position.is_finite() && pose.rotation.is_finite();
        require_finite(is_finite(self.offset) && is_finite(self.offset_before), "a follower's offset")?;
        require_finite(self.floor.is_finite(), "a follower's lowest height")?;
        share(self.share, "a follower's share")
    }

    pub(super) fn numbers(&self) -> impl Iterator<Item = f32> {
        let vectors = [
            self.offset.position.extend(self.share),
            self.offset.rotation.into(),
            self.velocity.extend(self.floor),
        ];
        vectors.into_iter().flat_map(|vector| vector.to_array())
    }

    /// Solves ẋ = λ(target − x) over a tick in which the target moves in a straight line.
    pub(super) fn plan(&self, position: Vec3, leader: [Pose; 2], tick: u64, dt: f32) -> Advance {
        let [start, end] =
            [(leader[0], self.offset_before), (leader[1], self.offset)].map(|(leader, offset)| {
                let point = leader.position + leader.rotation * offset.position;
                Pose::new(
                    point.with_y(point.y.max(self.floor)),
                    (leader.rotation * offset.rotation).normalize(),
                )
            });
        let rate = -60.0 * dt * (-self.share).portable_ln_1p();
        let covered = -(-rate).portable_exp_m1();
        let lag = if rate > 0.0 { covered / rate } else { 1.0 };
        let short = (position - start.position) * (1.0 - covered) - (end.position - start.position) * lag;
        let position = match short.abs().max_element() {
            _ if rate <= 0.0 => position,
            gap if gap < ARRIVED => end.position,
            _ => end.position + short,
        };
        Advance { tick, start_rotation: start.rotation, end: Pose::new(position, end.rotation) }
    }

    pub(super) fn finish_tick(&mut self, leader: Pose) {
        (self.leader_before, self.offset_before) = (Some(leader), self.offset);
    }
}

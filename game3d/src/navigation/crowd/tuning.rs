//! The numbers that decide how a crowd behaves. Lengths are in an agent's radii, and times in seconds.

/// The polygons that a tick's searches may look at. Those who are left wait for the next tick.
pub const SEARCH_STEPS: usize = 20_000;
/// The most neighbours that an agent takes into account.
pub const MOST_NEIGHBORS: usize = 32;
/// An agent looks as far as it takes to see about this many.
pub const USUAL_NEIGHBORS: usize = 8;

/// How far an agent looks when it is alone.
pub const FARTHEST_SIGHT: f32 = 12.0;
/// How often an agent looks for a later point of its path.
pub const LOOK_PERIOD: f32 = 0.2;
/// How wide of a corner an agent aims when it is alone.
pub const CORNER_MARGIN: f32 = 0.3;
/// How wide of a corner an agent aims at most, in a crowd.
pub const WIDEST_CORNER_MARGIN: f32 = 6.0;
/// Within this distance of a corner that it has passed, an agent in a crowd keeps its lane.
pub const BEND_REACH: f32 = 14.0;
/// How often an agent looks further than it could get before it has braked.
pub const FORESIGHT_PERIOD: f32 = 0.05;
/// How far ahead a collision is foreseen.
pub const HORIZON: f32 = 1.2;
/// The share of the sidestep that would avoid a collision which one of the two makes.
pub const SIDESTEP: f32 = 0.6;
/// The same for one who walks much the same way.
pub const OVERTAKING_SIDESTEP: f32 = 0.2;
/// The time over which sidesteps are smoothed.
pub const SIDESTEP_TIME: f32 = 0.2;
/// Those who go elsewhere are oncoming if the cosine between the two headings is less than this.
pub const ONCOMING: f32 = 0.3;
/// Below this share of its speed an agent is stuck.
pub const STUCK_SPEED: f32 = 0.3;
/// After getting no nearer for this long, one who is kept from its spot in a group stays where it is.
pub const SETTLING_TIME: f32 = 0.4;
/// The most that sidesteps add to a velocity, as a share of the agent's speed.
pub const MOST_SIDESTEP: f32 = 0.8;
/// How much passing on the right is preferred, as a share of the distance at which two touch.
pub const KEEP_RIGHT: f32 = 0.3;
/// How much each oncoming agent makes one bear right, as a share of its speed. It sorts two streams into lanes.
pub const LANE_DRIFT: f32 = 0.04;
/// The time in which an agent may close the gap to another.
pub const CLOSING_TIME: f32 = 0.3;
/// The share of its speed with which an agent leans on one in its way, so that a ring of them cannot lock.
pub const CREEP: f32 = 0.03;
/// The share of that which is left at a deep overlap, so that agents on one spot can part.
pub const LEAST_SOFTNESS: f32 = 0.3;
/// The share of an overlap that is undone in a second.
pub const SEPARATION_RATE: f32 = 8.0;
/// The share of an overlap that the one in front, or with the right of way, undoes. It is small, so that no pressure builds up along a queue.
pub const LEADER_SHARE: f32 = 0.2;
/// How fast an agent that is stuck against oncoming ones makes itself thin, as a share of its width in a second.
pub const SQUEEZE_RATE: f32 = 0.5;
/// The overlap that those who stand put up with, as a share of the distance at which two touch.
pub const RESTING_OVERLAP: f32 = 0.06;
/// The distance between the spots of a group that gathers.
pub const SPOT_SPACING: f32 = 2.3;
/// How much an agent prefers a spot that is straight ahead to one that is further on.
pub const LANE_KEEPING: f32 = 0.3;
/// After getting no nearer for this long, an agent is stalled.
pub const PATIENCE: f32 = 2.5;
/// Of two that meet, the one who has less far to go leans on the other with this share of its speed.
pub const RIGHT_OF_WAY: f32 = 0.3;
/// An overlap of this share of the distance at which two touch is undone by both alike.
pub const DEEP_OVERLAP: f32 = 0.25;
/// How far an agent walks round those who hold their place, getting no nearer, before it gives up.
pub const LONGEST_DETOUR: f32 = 120.0;

//! Every tolerance, cap and limit of the collision code, each with its reason. Lengths are in metres.

// Limits on input.

/// The largest coordinate or size, in metres. Squares of such lengths stay far from overflow; an `f32` still
/// resolves 6 cm there, and 0.06 mm at 1 km.
pub const MAX_LENGTH: f32 = 1.0e6;
/// The most triangles, or vertices, in one mesh: about 400 MB with its tree.
pub const MAX_TRIANGLES: usize = 1 << 22;
/// The most corners that a convex hull keeps. Two hulls that touch cost the product of their edges.
pub const MAX_HULL_CORNERS: usize = 64;
/// The most samples along a side of a height field: about 70 MB in all.
pub const MAX_FIELD_SIDE: u32 = 4097;
/// The least spacing of a height field's samples. Lengths are divided by it.
pub const MIN_SPACING: f32 = 1.0e-3;
/// The changes to static bodies that a world remembers.
pub const MAX_STATIC_CHANGES: usize = 4096;
/// The most bodies in one world: about 2 GB.
pub const MAX_BODIES: usize = 1 << 22;
/// The highest speed, in m/s. Forces and bounces saturate here instead of reaching infinity.
pub const MAX_SPEED: f32 = 1.0e5;
/// The longest tick, in seconds. With `MAX_SPEED` it keeps a tick's motion within `MAX_LENGTH`.
pub const MAX_TICK: f32 = 10.0;
/// The shortest tick. Distances are divided by it.
pub const MIN_TICK: f32 = 1.0e-6;
/// The bound on a force, an impulse, a mass and its inverse: their products stay finite.
pub const MAX_MAGNITUDE: f32 = 1.0e12;
/// The least half thickness of a moving body, which must have something left once shrunk by `SLOP`.
pub const MIN_HALF_THICKNESS: f32 = 1.0e-3;

// Geometry.

/// The scale at which 2D shapes are worked on. It makes the promised millimetre a sixteenth of a pixel, and divides exactly.
pub const PIXELS_PER_METRE: f32 = 64.0;
/// Shapes that overlap by less than this merely touch. It covers the rounding of positions within 500 m.
pub const CONTACT: f32 = 5.0e-5;
/// An offset shorter than this is mostly rounding, and gives no usable direction.
pub const NO_DIRECTION: f32 = 1.0e-5;
/// A squared length that is safe to divide by; anything smaller counts as zero.
pub const TINY_SQUARED: f32 = 1.0e-24;
/// Stands in for a speed of zero in slab tests, so that they give huge times and never 0/0.
pub const TINY_SPEED: f32 = 1.0e-20;
/// Edges are parallel when the squared sine between them is below this: their cross product is then noise.
pub const PARALLEL_SQUARED: f32 = 1.0e-10;
/// The rounding of a short chain of `f32` operations, as a share of the values in it.
pub const ROUNDING: f32 = 4.0e-7;
/// A box's face or edge lies flat on a contact when its cosine with the normal is below this.
pub const FLAT: f32 = 1.0e-5;
/// A ray hits a triangle this far outside it, as a share of its size, so that none slips through a seam.
pub const SEAM: f32 = 2.0e-6;
/// A tree passes a triangle on to that test if a ray misses it by less than this share of their distance.
pub const NEAR_MISS: f32 = 2.0 * SEAM;
/// A capsule touches with one of its ends when the cosine between its axis and the normal is above this.
pub const END_ON: f32 = 0.05;
/// Beyond this share of a triangle's size, the rounding of a normal cannot hide a hit within the next tick.
pub const ROUGH_GAP: f32 = 1.0e-3;
/// A cast that advances by closest points stops this near the surface.
pub const ARRIVED: f32 = 2.0e-6;
/// Such a cast needs two or three steps, and about twenty when it grazes: each then quarters the gap.
pub const MAX_ADVANCES: usize = 40;
/// A motion that nears a surface by less than this, plus this share of its length, runs along it.
pub const CREEP: f32 = 1.0e-6;
/// A shape this near a surface hits it at once, so that rounding does not stir a body at rest.
pub const RESTING: f32 = 1.0e-5;

// The solver.

/// Bodies are swept shrunk by this much and then set back, so that they pass over flush seams. A box's corner
/// can sink √3 times as far, which stays under the promised millimetre.
pub const SLOP: f32 = 4.0e-4;
/// A body deeper than this in a solid is pushed out, well before its shrunk shape could catch on a seam.
pub const SOLID_SLACK: f32 = 0.5 * SLOP;
/// The same between moving bodies. It is looser, so that a pile is not pushed apart at every tick.
pub const MOVER_SLACK: f32 = 1.5 * SLOP;
/// A body that a platform leaves deeper than this is crushed.
pub const CRUSH: f32 = 2.0 * SLOP;
/// Bodies nearer than this are in contact. It is wider than `SLOP`, so that resting contacts do not flicker.
pub const TOUCH: f32 = 2.0e-3;
/// A character this near its ground is not snapped to it.
pub const GROUNDED: f32 = 1.0e-4;
/// Hits a body handles in one sweep through a tick. A floor and a corner take three.
pub const MAX_SLIDES: usize = 8;
/// Planes a body slides along at once. Three stop it; the rest are for rounded and faceted corners.
pub const MAX_PLANES: usize = 5;
/// Hits with other moving bodies in one tick, after which a body is deferred. It bounds a pile's cost.
pub const MAX_HITS: usize = 4;
/// Passes over a pile's contacts in one tick. Each tick goes on from the last one's impulses; this many keep a
/// pile of 2,000 moving as one.
pub const SOLVER_ITERATIONS: usize = 32;
/// Neighbours nearer than this share of a body's half thickness are solved with it, as the pile's own stirring
/// may bring them together within the tick.
pub const SPECULATIVE_SHARE: f32 = 0.5;
/// A contact whose normal is this near to gravity's line is one of a stack: within about 2.5°.
pub const UPRIGHT: f32 = 0.999;
/// The share of a missing gap that pressed bodies regain in a tick: enough to win back the slop, without jolts.
pub const BAUMGARTE: f32 = 0.3;
/// The gap that a pressed crowd of walkers keeps. What the passes leave unsolved closes it, and causes no hit.
pub const CROWD_GAP: f32 = 0.75 * TOUCH;
/// The share of its velocity that a body keeps when another blocks it. The next tick's contact solver shares that out
/// without losing momentum; the little that is lost bounds the velocity of a body that stays stuck.
pub const BLOCKED_VELOCITY_KEPT: f32 = 0.98;
/// Round characters that meet head-on step aside at this share of the speed at which they closed.
pub const SIDESTEP: f32 = 0.25;
/// Overlaps a body is pushed out of in one go.
pub const MAX_PUSHES: usize = 8;
/// A push that gains less than this share of its length, once deflected, has met a wedge: about 8°.
pub const MIN_GAIN: f32 = 0.02;
/// A body in a row is pushed at most this many times as far as the first. Each wedge in the row multiplies the way, and
/// in a heap that would otherwise add up to kilometres. A platform, which would crush instead, may use the second.
pub const MAX_LEVERAGE: [f32; 2] = [8.0, 1.0 / MIN_GAIN];
/// The longest row of bodies that a platform pushes. It bounds a recursion.
pub const MAX_CHAIN: usize = 256;
/// Pushes that one push by a platform may set off.
pub const MAX_CHAIN_PUSHES: usize = 2048;
/// Moving bodies that one body pushes out of its way in one push. It slides along any further ones.
pub const MAX_PUSHED_ASIDE: usize = 64;
/// Steps in which fast platforms move through one tick. Each is swept, so none passes a body however long it is.
pub const MAX_PLATFORM_STEPS: usize = 16;
/// Faces of platforms that push one body in one go. The corner of a cabin takes three, and a bowl a few more.
pub const MAX_PLATFORM_HITS: usize = 16;
/// Pushes that parting one body from other moving ones may set off. It is low, as a whole crowd may need parting.
pub const MAX_PARTING_PUSHES: usize = 16;
/// A body that starts inside this many others is taken to a free place instead, so that a crowd put on one spot
/// costs linear time and memory.
pub const MAX_OVERLAPS: usize = 8;
/// The places that such a crowd tries for each of its bodies. In a corner or a corridor most are behind a wall.
pub const PLACES_TRIED: usize = 16;
/// Steps by which a body grows in one tick. In each, no face moves further than half its half thickness.
pub const MAX_GROWTH_STEPS: usize = 256;
/// Steps of one turn. In each, no point moves further than half the thinnest body's half thickness.
pub const MAX_TURN_STEPS: usize = 256;
/// A turn smaller than this, in radians, is finished: easing would otherwise never let a body sleep.
pub const TURNED: f32 = 1.0e-4;
/// A velocity below this, in m/s, gives no heading.
pub const NO_HEADING: f32 = 1.0e-3;
/// A body slower than this, in m/s, is at rest.
pub const REST_SPEED: f32 = 1.0e-4;
/// Ticks at rest before a body sleeps: more than the top of any jump.
pub const REST_TICKS: u8 = 12;
/// The ticks between two looks at whether a heap has settled.
pub const HEAP_TICKS: u8 = 30;
/// A body that has moved by less than this share of its half thickness since the last look only rattles in its gap.
pub const HEAP_DRIFT: f32 = 0.25;
/// The same for its last tick, which tells one that bounces and has happened to come back.
pub const HEAP_TREMBLE: f32 = 0.06;
/// A heap has stopped sinking when on average its bodies have sunk by less than this share.
pub const HEAP_SINKING: f32 = 0.004;
/// Bodies that lean on each other in fewer places than this make no heap. They come to rest by themselves.
pub const HEAP_SIZE: u32 = 8;
/// Hits slower than this many ticks' worth of gravity do not bounce, so that bouncing ends.
pub const BOUNCE_TICKS: f32 = 2.0;
/// A contact whose normal rises more than this is a floor to a body with no slope limit: about 45°.
pub const FLOOR: f32 = 0.7;
/// A contact whose normal falls more than this is a ceiling and no wall: about 25° from level.
pub const CEILING: f32 = -0.9;
/// A normal must rise this much for its edge to bear a character, or be this far from vertical to give a
/// level direction.
pub const LEAN: f32 = 0.01;
/// Added to a slope's cosine, so that a slope of exactly the limit can be walked.
pub const SLOPE_GRACE: f32 = 1.0e-5;
/// The share of a move's time given to the rise or drop of a step or snap. Other bodies are swept against it.
pub const STEP_SHARE: f32 = 1.0 / 32.0;
/// Ticks of its motion for which a body looks ahead for static bodies. Where the first finds too many to
/// remember, the second is tried.
pub const STATIC_CACHE_TICKS: [f32; 2] = [48.0, 12.0];
/// Ticks of its motion for which a body on a mesh looks ahead for triangles.
pub const TRIANGLE_CACHE_TICKS: f32 = 10.0;
/// Planned bodies from which sorting them all finds their pairs sooner than a search for each.
pub const SORTED_BODIES: usize = 64;
/// Awake bodies from which threads pay for themselves.
pub const PARALLEL_BODIES: usize = 4096;
/// Bodies a thread takes at a time.
pub const BATCH: usize = 512;

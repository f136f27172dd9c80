//! The collision world. A tick goes through these files in order:
//!
//! 1. `tick` turns forces into velocities.
//! 2. `platforms` moves kinematic bodies, which carry and push others; `push` frees bodies from overlaps.
//!    `pressure` evens out the velocities within piles.
//! 3. `course` plans each moving body's way through the tick among the solids, by `slide`, `walk` or `stride`.
//! 4. `meetings` sweeps the courses of the near `pairs` against each other, earliest hit first, and plans anew
//!    after each hit. `jam` then takes the bodies that had to wait, one at a time.
//! 5. `arrival` puts bodies at the ends of their courses, and tells `contacts` what touches what.
//! 6. `turn` applies rotations, and `tick` puts resting bodies to sleep.
//!
//! Calls whose names begin with `fetch` only warm the cache, and change no result.

mod api;
mod arrival;
mod body;
mod contacts;
mod course;
mod fetch;
mod grid;
mod haunt;
mod jam;
mod meeting;
mod meetings;
mod pairs;
mod planes;
mod platforms;
mod pressure;
mod probe;
mod push;
mod queries;
mod scratch;
mod settings;
mod slide;
mod store;
mod stride;
mod threads;
mod tick;
mod trail;
mod turn;
mod walk;

pub use body::{Body, BodyId, Ground};
pub use contacts::{ContactEvent, ContactPhase, Crush};
pub use meeting::Meeting;
pub use queries::QueryFilter;
pub use settings::{BodyKind, BodySettings, Character, Layers};
pub use threads::Threads;
pub use tick::CollisionWorld;

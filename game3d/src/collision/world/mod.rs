//! The collision world. A tick goes through these modules in order:
//!
//! 1. `tick` turns forces into velocities.
//! 2. `kinematic` moves the platforms, which carry and push other bodies, and `solver::depenetration` frees bodies
//!    from overlaps. `solver::contact_solver` evens out the velocities within piles.
//! 3. `mover` plans each moving body's path through the tick among the solids.
//! 4. `solver::time_of_impact` sweeps the paths of the near pairs from `broad_phase` against each other, earliest hit
//!    first, and plans anew after each hit. `solver::deferred` then takes the bodies that had to wait, one at a time.
//! 5. `finalize` puts bodies at the ends of their paths, and tells `contacts` what touches what. In between,
//!    `solver::riders` takes along the bodies that stand on moving ones.
//! 6. `rotation` turns the bodies, and `tick` and `heaps` put resting ones to sleep.
//!
//! Calls whose names begin with `prefetch` only warm the cache, and change no result.

mod api;
mod body;
mod broad_phase;
mod contacts;
mod finalize;
mod heaps;
mod kinematic;
mod mover;
mod prefetch;
mod queries;
mod rotation;
mod saved;
mod scratch;
mod settings;
mod solver;
mod statics;
mod store;
mod threads;
mod tick;

pub use body::{Body, BodyId, Ground};
pub use contacts::{ContactEvent, ContactPhase, Crush};
pub use mover::planes::Planes;
pub use queries::QueryFilter;
pub use settings::{BodyKind, BodySettings, Character, Layers};
pub use solver::meeting::Meeting;
pub use threads::Threads;
pub use tick::CollisionWorld;

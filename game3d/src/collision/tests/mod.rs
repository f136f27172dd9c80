//! Scenario and property tests, through the public API. `COLLISION_SOAK=100` runs 100 times the random cases.

mod bad_input;
mod bodies;
mod characters;
mod chase;
mod crowds;
mod events;
mod field_cases;
mod invariant;
mod oracle;
mod platforms;
mod reference;
mod support;
mod world_queries;

//! Scenario and property tests, through the public API. `COLLISION_SOAK=100` runs 100 times the random cases.

mod bad_input;
mod bodies;
mod characters;
mod chase;
mod crowds;
mod crushes;
mod events;
mod far_out;
mod field_cases;
mod invariant;
mod oracle;
mod overlaps;
mod platforms;

mod reference;
mod stacks;
mod support;
mod world_queries;

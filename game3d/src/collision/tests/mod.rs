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
mod height_fields;
mod hulls;
mod invariant;
mod oracle;
mod overlaps;
mod platforms;

mod reference;
mod riders;
mod stacks;
mod support;
mod trees;
mod world_queries;

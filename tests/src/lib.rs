//! Tests that cross Viewfinder's crates.

mod allocations;
mod apps;
mod drawing;
mod process;
mod space;

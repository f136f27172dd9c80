//! Tests that cross Viewfinder's crates.

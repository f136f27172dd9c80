//! Tests that cross Viewfinder's crates.

#[cfg(test)]
mod drawing;

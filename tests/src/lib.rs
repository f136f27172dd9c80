//! Tests that cross Viewfinder's crates.

#[cfg(test)]
mod allocations;
#[cfg(test)]
mod drawing;

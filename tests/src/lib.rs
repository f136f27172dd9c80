//! Tests that cross Viewfinder's crates.

mod apps;
mod drawing;
mod editing;
mod process;
#[cfg(target_os = "linux")]
mod real_window;
mod space;
mod stored;
mod stored_matches;

//! Tests that cross Viewfinder's crates.

mod apps;
mod drawing;
mod process;
#[cfg(target_os = "linux")]
mod real_window;
mod space;
mod stored;
mod stored_matches;

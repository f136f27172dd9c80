//! Floating and docked windows.
//!
//! A [`window`] and a [`dock_space`] only hold state. The [`api`] and the gestures in [`chrome`] and [`moving`] change
//! it, and one pass, [`arrange`], then gives every part its place. Docking moves no node to another parent: a docked
//! window is given its pane's rectangle, and its title bar a place in that pane's strip of tabs.

mod api;
mod arrange;
mod arrangement;
mod build;
mod chrome;
mod content;
mod dock_layout;
mod dock_merge;
mod dock_space;
#[cfg(test)]
mod dock_tests;
mod dock_tree;
mod grid_background;
mod moving;
mod paint;
mod panes;
mod parts;
mod presence;
mod tear_off;
#[cfg(test)]
mod tests;
mod window;
mod workspace;

pub use api::{Dock, Windows};
pub use arrangement::{Arrangement, ArrangementChanged};
pub use dock_space::DockSpace;
pub use window::{FloatingWindow, WindowClosed, WindowState};

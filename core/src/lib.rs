//! Viewfinder's world: nodes, components, scenes, canvases and cameras.

mod rect;

pub use rect::Rect;

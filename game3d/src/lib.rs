//! Viewfinder's 3D game layer: meshes, swept collision and characters.

pub mod collision;

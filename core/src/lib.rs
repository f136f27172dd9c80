//! Viewfinder's world: nodes, components, scenes, canvases and cameras.

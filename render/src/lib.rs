//! Viewfinder's Vulkan renderer.

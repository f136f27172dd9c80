//! The thin layer over Vulkan that the rest of the crate draws with.

pub(crate) mod commands;
mod compile;
pub(crate) mod device;
pub(crate) mod frames_in_flight;
pub(crate) mod instance;
pub(crate) mod memory;
pub(crate) mod pipeline;
mod placeholders;
pub(crate) mod shaders;
pub(crate) mod stream;
pub(crate) mod validation_lock;

//! What a frame took, and what a renderer holds.

/// The work that one frame took. All of it is zero for an empty frame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct FrameStats {
    /// Vulkan draw calls, and copies that stand in for one. Presenting to a window is not counted.
    pub draw_calls: u32,
    /// Vulkan render passes.
    pub passes: u32,
    /// Bytes of textures, meshes and sprite batches sent to the device.
    pub uploaded_bytes: u64,
}

/// What a renderer holds, and what it has done so far.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct RenderStats {
    /// Live images and buffers, a window's own images aside. One that is freed counts until the frames that
    /// used it are done.
    pub allocations: u64,
    /// Their size.
    pub allocated_bytes: u64,
    /// Command buffers submitted so far.
    pub submissions: u64,
}

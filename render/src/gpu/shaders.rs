//! The shaders that `build.rs` compiled: a table for each source, indexed by its switches.

/// A vertex and a fragment stage.
pub(crate) struct Shader {
    pub spirv: &'static [u8],
    /// A bit for each vertex attribute location that it reads.
    pub inputs: u32,
}

include!(concat!(env!("OUT_DIR"), "/shaders.rs"));

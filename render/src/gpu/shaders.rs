//! The shaders that `build.rs` compiled: a table for each source, indexed by its switches.

/// A vertex and a fragment stage.
pub(crate) struct Shader {
    pub spirv: &'static [u8],
    /// A bit for each vertex attribute location that it reads.
    pub inputs: u32,
}

/// The index of the variant with these switches on, in the order that `build.rs` lists them.
pub(crate) fn variant<const N: usize>(switches: [bool; N]) -> usize {
    switches.into_iter().rev().fold(0, |index, on| index << 1 | usize::from(on))
}

include!(concat!(env!("OUT_DIR"), "/shaders.rs"));

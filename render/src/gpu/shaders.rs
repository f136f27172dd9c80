//! The shaders that `build.rs` compiled: a table for each source, indexed by its switches.

use std::sync::Arc;

use vulkano::device::Device;
use vulkano::shader::{ShaderModule, ShaderModuleCreateInfo};

use crate::error::{OrRenderError, Result};

/// Unoptimised, vulkano's SPIR-V parser takes 1 MB of stack, which is all that a main thread has on Windows.
const PARSER_STACK_BYTES: usize = 4 << 20;

/// A vertex and a fragment stage.
pub(crate) struct Shader {
    pub spirv: &'static [u8],
    /// A bit for each vertex attribute location that it reads.
    pub inputs: u32,
}

impl Shader {
    pub fn load(&self, device: &Arc<Device>) -> Result<Arc<ShaderModule>> {
        let words: Vec<u32> = self.spirv.as_chunks().0.iter().map(|word| u32::from_le_bytes(*word)).collect();
        // SAFETY: naga made this SPIR-V from a module that it had validated.
        let load =
            || unsafe { ShaderModule::new(device.clone(), ShaderModuleCreateInfo::new(&words)) }.or_error();
        std::thread::scope(|scope| {
            match std::thread::Builder::new().stack_size(PARSER_STACK_BYTES).spawn_scoped(scope, load) {
                Ok(thread) => thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
                Err(_) => load(),
            }
        })
    }
}

/// The index of the variant with these switches on, in the order that `build.rs` lists them.
pub(crate) fn variant<const N: usize>(switches: [bool; N]) -> usize {
    switches.into_iter().rev().fold(0, |index, on| index << 1 | usize::from(on))
}

include!(concat!(env!("OUT_DIR"), "/shaders.rs"));

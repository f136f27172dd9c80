//! Shaders: a table for each source that `build.rs` compiled, indexed by its switches, and compiling at run time.

use std::borrow::Cow;
use std::sync::Arc;

use viewfinder_core::internal::frame::{ShaderCode, with_compiler_stack};
use vulkano::device::Device;
use vulkano::shader::{ShaderModule, ShaderModuleCreateInfo};

use super::compile::{parse, preprocess, to_spirv};
use crate::error::{OrRenderError, RenderError, Result};

/// A vertex and a fragment stage.
pub(crate) struct Shader {
    pub spirv: Cow<'static, [u8]>,
    /// A bit for each vertex attribute location that it reads.
    pub inputs: u32,
}

impl Shader {
    pub fn load(&self, device: &Arc<Device>) -> Result<Arc<ShaderModule>> {
        let words: Vec<u32> = self.spirv.as_chunks().0.iter().map(|word| u32::from_le_bytes(*word)).collect();
        // SAFETY: naga made this SPIR-V from a module that it had validated.
        let load =
            || unsafe { ShaderModule::new(device.clone(), ShaderModuleCreateInfo::new(&words)) }.or_error();
        // Unoptimised, vulkano's SPIR-V parser takes all the stack that a main thread has on Windows.
        with_compiler_stack(load)
    }
}

/// Compiles a file of `shaders` with these switches on. It can call the functions of a user's shader, whose names
/// all start with `user_`.
pub(crate) fn compile(file: &str, switches: &[&str], user: Option<&ShaderCode>) -> Result<Shader> {
    let work = || -> std::result::Result<_, String> {
        let text = user.map_or("", ShaderCode::wgsl).to_owned() + &preprocess(FILES, file, switches)?;
        let mut module = parse(&text)?;
        user.iter().for_each(|user| user.bind(&mut module));
        to_spirv(module, &text, user.is_none())
    };
    let (spirv, inputs) = with_compiler_stack(work)
        .map_err(|why| RenderError::Vulkan(format!("{file} with {switches:?} does not compile: {why}")))?;
    Ok(Shader { spirv: spirv.into(), inputs })
}

/// The index of the variant with these switches on, in the order that `build.rs` lists them.
pub(crate) fn variant<const N: usize>(switches: [bool; N]) -> usize {
    switches.into_iter().rev().fold(0, |index, on| index << 1 | usize::from(on))
}

include!(concat!(env!("OUT_DIR"), "/shaders.rs"));

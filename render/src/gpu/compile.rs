//! From WGSL to SPIR-V. The build script includes this file too.
//!
//! A source may use `#include FILE`, and `#if A`, `#if A || B`, `#else` and `#endif` over its switches.

use naga::back::spv;
use naga::proc::{BoundsCheckPolicies, BoundsCheckPolicy};
use naga::valid::{Capabilities, ValidationFlags, Validator};
use naga::{Binding, BuiltIn, Module, ShaderStage, TypeInner};

/// The text of `file` with these switches on. `files` are the names and texts of all sources.
pub(crate) fn preprocess(files: &[(&str, &str)], file: &str, on: &[&str]) -> Result<String, String> {
    let (_, source) =
        files.iter().find(|(name, _)| *name == file).ok_or_else(|| format!("no file {file}"))?;
    let mut text = String::new();
    let mut conditions = Vec::new();
    for line in source.lines() {
        match line.trim().split_once(' ').unwrap_or((line.trim(), "")) {
            ("#if", any) => conditions.push(any.split("||").any(|switch| on.contains(&switch.trim()))),
            ("#else", _) => *conditions.last_mut().ok_or("#else without #if")? ^= true,
            ("#endif", _) => _ = conditions.pop().ok_or("#endif without #if")?,
            _ if conditions.contains(&false) => {}
            ("#include", other) => text.push_str(&preprocess(files, other, on)?),
            _ => text.extend([line, "\n"]),
        }
    }
    Ok(text)
}

pub(crate) fn parse(text: &str) -> Result<Module, String> {
    naga::front::wgsl::parse_str(text).map_err(|error| error.emit_to_string(text))
}

/// Gives the SPIR-V of the module that was parsed from `text`, and a bit for each location that its vertex stage
/// reads. Unless it `is_trusted`, its indices are kept within their arrays.
pub(crate) fn to_spirv(mut module: Module, text: &str, is_trusted: bool) -> Result<(Vec<u8>, u32), String> {
    // WGSL has no word for a point's size.
    bind(&mut module, "point_size", Some(BuiltIn::PointSize));
    // Vulkan wants the sample mask to be an array, which naga writes if it is bound only after validation.
    let mut checks = ValidationFlags::all();
    checks.set(ValidationFlags::BINDINGS, !bind(&mut module, "covered_samples", None));
    let info = Validator::new(checks, Capabilities::IMMEDIATES)
        .validate(&module)
        .map_err(|error| error.emit_to_string(text))?;
    bind(&mut module, "covered_samples", Some(BuiltIn::SampleMask));
    let policy = if is_trusted { BoundsCheckPolicy::Unchecked } else { BoundsCheckPolicy::Restrict };
    // No flags: the shaders are written for Vulkan's clip space, in which y points down.
    let options = spv::Options {
        lang_version: (1, 3),
        flags: spv::WriterFlags::empty(),
        force_loop_bounding: false,
        bounds_check_policies: BoundsCheckPolicies {
            index: policy,
            buffer: policy,
            image_load: policy,
            binding_array: policy,
        },
        ..Default::default()
    };
    let words = spv::write_vec(&module, &info, &options, None).map_err(|error| error.to_string())?;
    Ok((words.iter().flat_map(|word| word.to_le_bytes()).collect(), vertex_inputs(&module)))
}

/// Binds the members of structs that have this name, and says whether there are any.
fn bind(module: &mut Module, name: &str, built_in: Option<BuiltIn>) -> bool {
    let types: Vec<_> = module.types.iter().map(|(handle, kind)| (handle, kind.clone())).collect();
    let mut is_found = false;
    for (handle, mut kind) in types {
        if let TypeInner::Struct { members, .. } = &mut kind.inner
            && let Some(member) = members.iter_mut().find(|member| member.name.as_deref() == Some(name))
        {
            is_found = true;
            if std::mem::replace(&mut member.binding, built_in.map(Binding::BuiltIn)) != member.binding {
                module.types.replace(handle, kind);
            }
        }
    }
    is_found
}

fn vertex_inputs(module: &Module) -> u32 {
    let vertex_stages = module.entry_points.iter().filter(|entry| entry.stage == ShaderStage::Vertex);
    let bindings = vertex_stages.flat_map(|entry| &entry.function.arguments).flat_map(|input| match &module
        .types[input.ty]
        .inner
    {
        TypeInner::Struct { members, .. } => members.iter().map(|member| &member.binding).collect(),
        _ => vec![&input.binding],
    });
    bindings.fold(0, |bits, binding| match binding {
        Some(Binding::Location { location, .. }) => bits | 1 << location,
        _ => bits,
    })
}

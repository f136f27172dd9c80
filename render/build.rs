//! Compiles every variant of the WGSL shaders to SPIR-V, and writes the tables that `src/gpu/shaders.rs` includes.
//!
//! A source may use `#include FILE`, and `#if A`, `#if A || B`, `#else` and `#endif` over its switches. A
//! variant's index in its table has bit `n` set when switch `n` is on.

use std::error::Error;
use std::fmt::Write;
use std::path::Path;

use naga::back::spv;
use naga::valid::{Capabilities, ValidationFlags, Validator};
use naga::{Binding, BuiltIn, Module, ShaderStage, TypeInner};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

struct Source {
    name: &'static str,
    switches: &'static [&'static str],
    /// Pairs of switches: the first is only ever on with the second.
    needs: &'static [(&'static str, &'static str)],
}

const SOURCES: &[Source] = &[
    Source {
        name: "quad",
        switches: &["SMOOTH", "ROUND", "BORDER", "SHADOW", "TEXTURE", "GRADIENT", "CLIP", "POINT"],
        needs: &[("ROUND", "SMOOTH"), ("BORDER", "ROUND"), ("SHADOW", "ROUND")],
    },
    Source { name: "sprite", switches: &["COVERAGE", "POINT"], needs: &[] },
    Source { name: "triangle", switches: &["TEXTURE", "CLIP"], needs: &[] },
    Source {
        name: "mesh",
        switches: &["LIT", "TEXTURE", "NORMAL_MAP", "SHADOW", "MORE_LIGHTS", "MASK", "PARTIAL_SHADOW"],
        needs: &[
            ("NORMAL_MAP", "LIT"),
            ("SHADOW", "LIT"),
            ("MORE_LIGHTS", "LIT"),
            ("PARTIAL_SHADOW", "SHADOW"),
        ],
    },
    Source {
        name: "caster",
        switches: &["MASK", "TEXTURE", "PARTIAL"],
        needs: &[("TEXTURE", "MASK"), ("PARTIAL", "MASK")],
    },
    Source { name: "particle", switches: &["TEXTURE"], needs: &[] },
    Source { name: "sky", switches: &[], needs: &[] },
    Source { name: "output", switches: &["LINEAR", "OVER"], needs: &[] },
];

fn main() -> Result<()> {
    println!("cargo::rerun-if-changed=shaders");
    let out = std::env::var("OUT_DIR")?;
    let out = Path::new(&out);
    let mut tables = String::new();
    for source in SOURCES {
        writeln!(tables, "pub(crate) static {}: &[Option<Shader>] = &[", source.name.to_uppercase())?;
        for variant in 0..1_usize << source.switches.len() {
            let on: Vec<&str> = (source.switches.iter().enumerate())
                .filter_map(|(bit, switch)| (variant >> bit & 1 == 1).then_some(*switch))
                .collect();
            if source.needs.iter().any(|(switch, needed)| on.contains(switch) && !on.contains(needed)) {
                tables.push_str("None,\n");
                continue;
            }
            let text = preprocess(&format!("{}.wgsl", source.name), &on)?;
            let (words, inputs) =
                compile(&text).unwrap_or_else(|why| panic!("{} {on:?}: {why}", source.name));
            let file = format!("{}-{variant}.spv", source.name);
            std::fs::write(out.join(&file), words.iter().flat_map(|w| w.to_le_bytes()).collect::<Vec<_>>())?;
            writeln!(tables, "Some(Shader {{ spirv: include_bytes!({file:?}), inputs: {inputs} }}),")?;
        }
        tables.push_str("];\n");
    }
    Ok(std::fs::write(out.join("shaders.rs"), tables)?)
}

fn preprocess(file: &str, on: &[&str]) -> Result<String> {
    let mut text = String::new();
    let mut conditions = Vec::new();
    for line in std::fs::read_to_string(Path::new("shaders").join(file))?.lines() {
        match line.trim().split_once(' ').unwrap_or((line.trim(), "")) {
            ("#if", any) => conditions.push(any.split("||").any(|switch| on.contains(&switch.trim()))),
            ("#else", _) => *conditions.last_mut().ok_or("#else without #if")? ^= true,
            ("#endif", _) => drop(conditions.pop().ok_or("#endif without #if")?),
            _ if conditions.contains(&false) => {}
            ("#include", other) => text.push_str(&preprocess(other, on)?),
            _ => writeln!(text, "{line}")?,
        }
    }
    Ok(text)
}

/// Gives the SPIR-V, and a bit for each location that the vertex stage reads.
fn compile(text: &str) -> Result<(Vec<u32>, u32)> {
    let mut module = naga::front::wgsl::parse_str(text).map_err(|error| error.emit_to_string(text))?;
    bind_point_size(&mut module);
    let info = Validator::new(ValidationFlags::all(), Capabilities::IMMEDIATES)
        .validate(&module)
        .map_err(|error| error.emit_to_string(text))?;
    // No flags: the shaders are written for Vulkan's clip space, in which y points down.
    let options = spv::Options {
        lang_version: (1, 3),
        flags: spv::WriterFlags::empty(),
        force_loop_bounding: false,
        ..Default::default()
    };
    Ok((spv::write_vec(&module, &info, &options, None)?, vertex_inputs(&module)))
}

/// WGSL has no word for a point's size, so a member that is named for it is bound to it here.
fn bind_point_size(module: &mut Module) {
    let types: Vec<_> = module.types.iter().map(|(handle, kind)| (handle, kind.clone())).collect();
    for (handle, mut kind) in types {
        if let TypeInner::Struct { members, .. } = &mut kind.inner
            && let Some(size) = members.iter_mut().find(|member| member.name.as_deref() == Some("point_size"))
        {
            size.binding = Some(Binding::BuiltIn(BuiltIn::PointSize));
            module.types.replace(handle, kind);
        }
    }
}

fn vertex_inputs(module: &Module) -> u32 {
    let vertex_stages = module.entry_points.iter().filter(|entry| entry.stage == ShaderStage::Vertex);
    vertex_stages.flat_map(|entry| &entry.function.arguments).fold(0, |bits, input| match input.binding {
        Some(Binding::Location { location, .. }) => bits | 1 << location,
        _ => bits,
    })
}

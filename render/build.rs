//! Compiles every variant of the WGSL shaders to SPIR-V, and writes the tables that `src/gpu/shaders.rs` includes.
//!
//! A variant's index in its table has bit `n` set when switch `n` is on. The sources are listed too, for the shaders
//! that are compiled at run time.

#[path = "src/gpu/compile.rs"]
mod compile;

use std::error::Error;
use std::fmt::Write;
use std::path::Path;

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
    Source { name: "sprite", switches: &["COVERAGE", "POINT", "TURNED"], needs: &[] },
    Source { name: "batch", switches: &["CLIP", "POINT"], needs: &[] },
    Source { name: "triangle", switches: &["TEXTURE", "CLIP"], needs: &[] },
    Source { name: "output", switches: &["LINEAR", "OVER"], needs: &[] },
];

fn main() -> Result<()> {
    println!("cargo::rerun-if-changed=shaders");
    let out = std::env::var("OUT_DIR")?;
    let out = Path::new(&out);
    let mut files = Vec::new();
    for entry in std::fs::read_dir("shaders")? {
        let entry = entry?;
        if let Some(name) = entry.file_name().to_str().filter(|name| name.ends_with(".wgsl")) {
            files.push((name.to_owned(), std::fs::read_to_string(entry.path())?));
        }
    }
    files.sort();
    let files: Vec<(&str, &str)> = files.iter().map(|(name, text)| (&**name, &**text)).collect();
    let mut tables = format!("static FILES: &[(&str, &str)] = &{files:?};\n");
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
            let text = compile::preprocess(&files, &format!("{}.wgsl", source.name), &on)?;
            let (spirv, inputs) = compile::parse(&text)
                .and_then(|module| compile::to_spirv(module, &text, true))
                .unwrap_or_else(|why| panic!("{} {on:?}: {why}", source.name));
            let file = format!("{}-{variant}.spv", source.name);
            std::fs::write(out.join(&file), spirv)?;
            writeln!(
                tables,
                "Some(Shader {{ spirv: Cow::Borrowed(include_bytes!({file:?})), inputs: {inputs} }}),"
            )?;
        }
        tables.push_str("];\n");
    }
    Ok(std::fs::write(out.join("shaders.rs"), tables)?)
}

//! Gathering the licences of a program's packages, and of the fonts and data within them, into one text.

use std::collections::BTreeMap;
use std::fmt::Write as _;
use std::fs;
use std::path::{Path, PathBuf};

use crate::Result;
use crate::cargo::Package;
use crate::files::{At as _, entries};

const HEADING: &str = "The software and data in ";
const APACHE: &str = include_str!("../../../LICENSE-APACHE");
const MIT: &str = include_str!("../../../LICENSE-MIT");
/// These ask for no text to go with a compiled program.
const WITHOUT_NOTICE: [&str; 6] = ["0BSD", "BSL-1.0", "CC0-1.0", "MIT-0", "Unlicense", "Zlib"];
/// How many folders deep a package is searched.
const DEPTH: u32 = 4;

pub fn collect(program: &str, packages: &[Package]) -> Result<String> {
    let mut all = format!("{HEADING}{program}, with their licences and where their source is.\n\n");
    all += "The Rust standard library (MIT OR Apache-2.0), https://github.com/rust-lang/rust\n";
    // Each text once, whatever its line breaks, with all that it is for.
    let mut groups = BTreeMap::<String, (String, Vec<&str>)>::new();
    let mut add = |text: String, owner| {
        let (_, owners) = groups.entry(text.split_whitespace().collect()).or_insert((text, Vec::new()));
        if !owners.contains(&owner) {
            owners.push(owner);
        }
    };
    add(APACHE.to_owned(), "the Rust standard library");
    for package in packages {
        write!(all, "{} {}", package.name, package.version)?;
        package.license.iter().try_for_each(|licence| write!(all, " ({licence})"))?;
        package.repository.iter().try_for_each(|address| write!(all, ", {address}"))?;
        all.push('\n');
        texts_of(package)?.into_iter().for_each(|text| add(text, package.name.as_str()));
    }
    let mut groups: Vec<_> = groups.into_values().collect();
    groups.sort_by(|a, b| a.1.cmp(&b.1));
    for (text, owners) in groups {
        write!(all, "\n{}\nFor {}:\n\n{}\n", "=".repeat(80), owners.join(", "), text.trim_matches('\n'))?;
    }
    Ok(all)
}

fn texts_of(package: &Package) -> Result<Vec<String>> {
    let declared = package.license_file.as_ref().map(|file| package.folder().join(file));
    let mut files: Vec<_> = declared.iter().cloned().collect();
    find_files(package.folder(), DEPTH, &mut files)?;
    let (mut texts, mut has_own) = (Vec::new(), false);
    for file in files {
        let text = String::from_utf8_lossy(&fs::read(&file).at(&file)?).replace("\r\n", "\n");
        // On Windows git checks a link out as a file that holds a path.
        let is_text = text.contains(' ') && !text.contains('\0');
        if is_text && !text.starts_with(HEADING) {
            has_own |= file.parent() == Some(package.folder()) || Some(&file) == declared.as_ref();
            texts.push(text);
        }
    }
    if !has_own {
        texts.extend(standard_text(package));
    }
    Ok(texts)
}

fn find_files(folder: &Path, depth: u32, found: &mut Vec<PathBuf>) -> Result {
    let name_of = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    for path in entries(folder)? {
        let name = name_of(&path);
        if path.is_dir() {
            let is_left_out = ["benches", "examples", "target", "tests"].contains(&&*name);
            if depth > 0 && !is_left_out && !path.join("Cargo.toml").exists() {
                find_files(&path, depth - 1, found)?;
            }
        } else if path.is_file() && (is_licence(&name) || name_of(folder) == "licenses") {
            found.push(path);
        }
    }
    Ok(())
}

fn is_licence(name: &str) -> bool {
    let is_code = [".rs", ".py", ".sh", ".toml", ".ron", ".json"].iter().any(|end| name.ends_with(end));
    let is_named = ["license", "licence"].iter().any(|word| name.contains(word))
        || ["copying", "copyright", "notice", "ofl."].iter().any(|word| name.starts_with(word));
    is_named && !is_code
}

/// Many packages name their licence and leave its text out.
fn standard_text(package: &Package) -> Option<String> {
    let expression = package.license.as_deref().unwrap_or_default();
    let words: Vec<_> = expression.split([' ', '/', '(', ')']).collect();
    let allows = |licence: &str| words.contains(&licence) && !words.contains(&"AND");
    if allows("Apache-2.0") {
        return Some(APACHE.to_owned());
    }
    if allows("MIT") {
        let holders = match &package.authors[..] {
            [] => format!("the authors of {}", package.name),
            authors => authors.join(", "),
        };
        let terms = &MIT[MIT.find("Permission is")?..];
        return Some(format!("MIT License\n\nCopyright (c) {holders}\n\n{terms}"));
    }
    if package.source.is_some() && !WITHOUT_NOTICE.into_iter().any(allows) {
        let licence = package.license.as_deref().unwrap_or("none is named");
        eprintln!(
            "warning: {} comes without the text of its licence ({licence}); add that by hand",
            package.name
        );
    }
    None
}

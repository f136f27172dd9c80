//! Makes a folder that can be handed to a player: the program, its assets, and the licences of what is in it.

mod cargo;
mod files;
mod licences;
mod options;
mod windows;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use crate::cargo::Project;
use crate::files::At as _;
use crate::options::Options;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() -> ExitCode {
    match ship(&Options::parse()) {
        Ok(folder) => {
            println!("{}", folder.display());
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn ship(options: &Options) -> Result<PathBuf> {
    let project = Project::find(options)?;
    let assets = find_assets(options, &project)?;
    let folder = match &options.out {
        Some(out) if !files::is_vacant(out) => {
            return Err(format!("{} exists already; give --out a new or empty folder", out.display()).into());
        }
        Some(out) => std::path::absolute(out)?,
        None => {
            let target = options.target.as_deref().unwrap_or_default();
            project.target_folder.join("ship").join(target).join(&project.program)
        }
    };
    let built = project.build()?;
    let licences = licences::collect(&project.program, &project.linked_packages()?)?;

    // The folder appears whole or not at all.
    let parent = folder.parent().ok_or("the folder cannot be the root of a disk")?;
    fs::create_dir_all(parent).at(parent)?;
    let scratch = tempfile::tempdir_in(parent).at(parent)?;
    let draft = scratch.path().join("draft");
    fs::create_dir(&draft).at(&draft)?;
    let program = draft.join(built.file_name().unwrap_or_default());
    fs::copy(&built, &program).at(&built)?;
    if program.extension().is_some_and(|extension| extension == "exe") {
        windows::hide_console(&mut fs::File::options().read(true).write(true).open(&program)?).at(&built)?;
    }
    if let Some(assets) = assets {
        files::copy_folder(&assets, &draft.join("assets"))?;
    }
    fs::write(draft.join("LICENSES.txt"), licences).at(&draft)?;
    if folder.exists() {
        // Only our own folder under `target` is replaced with something in it.
        if options.out.is_some() { fs::remove_dir(&folder) } else { fs::remove_dir_all(&folder) }
            .at(&folder)?;
    }
    fs::rename(&draft, &folder).at(&folder)?;
    Ok(folder)
}

/// The folder that the program finds under `cargo run`.
fn find_assets(options: &Options, project: &Project) -> Result<Option<PathBuf>> {
    match &options.assets {
        Some(folder) if folder.is_dir() => Ok(Some(folder.clone())),
        Some(folder) => Err(format!("there is no folder {}", folder.display()).into()),
        None => {
            let places: [&Path; 2] = [project.package.folder(), &project.workspace_folder];
            Ok(places.into_iter().map(|place| place.join("assets")).find(|folder| folder.is_dir()))
        }
    }
}

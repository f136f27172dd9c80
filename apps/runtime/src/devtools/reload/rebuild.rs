//! Watching the running program's source files, and having cargo build it again.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant, SystemTime};

use serde::{Deserialize, Serialize};

use crate::error::RunError;

/// How often the sources are looked at. They must also stay as they are for this long, since an editor saves in steps.
const PERIOD: Duration = Duration::from_millis(50);

/// A build that succeeded.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Built {
    /// When the change that led to it was first seen.
    pub saved_at: SystemTime,
    pub took: Duration,
}

/// Each source file, and when it was last changed.
type Sources = BTreeMap<PathBuf, SystemTime>;

#[derive(Clone)]
pub(super) struct Project {
    pub program: PathBuf,
    cargo: OsString,
    package: PathBuf,
    flags: Vec<String>,
}

/// The flags with which cargo builds the program at this place in its target folder.
fn flags_for(program: &Path) -> Vec<String> {
    let name = |path: Option<&Path>| {
        path.and_then(Path::file_stem).unwrap_or_default().to_string_lossy().into_owned()
    };
    let (kind, profile) = match name(program.parent()) {
        folder if folder == "examples" => ("--example", name(program.ancestors().nth(2))),
        folder => ("--bin", folder),
    };
    let profile = if profile == "debug" { "dev".to_owned() } else { profile };
    vec![kind.to_owned(), name(Some(program)), "--profile".to_owned(), profile]
}

/// The files that a dep-info file lists, as in `target/app: src/main.rs my\ lib/lib.rs`.
fn listed_in(dep_info: &str) -> Vec<PathBuf> {
    let files = dep_info.lines().next().and_then(|line| line.split_once(": ")).map_or("", |(_, files)| files);
    files.replace("\\ ", "\0").split_whitespace().map(|file| file.replace('\0', " ").into()).collect()
}

fn add_rust_files(folder: &Path, files: &mut Vec<PathBuf>) {
    for entry in std::fs::read_dir(folder).into_iter().flatten().flatten() {
        match entry.path() {
            path if entry.file_type().is_ok_and(|kind| kind.is_dir()) => add_rust_files(&path, files),
            path if path.extension().is_some_and(|extension| extension == "rs") => files.push(path),
            _ => {}
        }
    }
}

impl Project {
    pub fn of_this_program(more_flags: &str) -> Result<Self, RunError> {
        let found = std::env::var_os("CARGO").zip(std::env::var_os("CARGO_MANIFEST_DIR"));
        let Some(((cargo, package), program)) = found.zip(std::env::current_exe().ok()) else {
            return Err(RunError::Usage(
                "--watch needs cargo; start the app with `cargo run -- --watch`".into(),
            ));
        };
        let mut flags = flags_for(&program);
        flags.extend(more_flags.split_whitespace().map(str::to_owned));
        Ok(Self { program, cargo, package: package.into(), flags })
    }

    /// What the last build read, in any local package, and the files of its own that a build has yet to read.
    pub fn sources(&self) -> Sources {
        let mut files =
            listed_in(&std::fs::read_to_string(self.program.with_extension("d")).unwrap_or_default());
        files.push(self.package.join("Cargo.toml"));
        add_rust_files(&self.package.join("src"), &mut files);
        // What build scripts write changes with each build.
        let target = self
            .program
            .ancestors()
            .find(|folder| folder.join("build").is_dir() && folder.join("deps").is_dir());
        files.retain(|file| target.is_none_or(|target| !file.starts_with(target)));
        files
            .into_iter()
            .filter_map(|file| Some((file.clone(), file.metadata().ok()?.modified().ok()?)))
            .collect()
    }

    /// Builds after each change, until a build succeeds. `None` once nobody waits for it.
    pub fn await_build(&self, mut known: Sources, is_wanted: impl Fn() -> bool) -> Option<Built> {
        let mut saved_at = None;
        while is_wanted() {
            std::thread::sleep(PERIOD);
            let sources = self.sources();
            if sources != known {
                saved_at = sources
                    .iter()
                    .filter(|(file, time)| known.get(*file) != Some(time))
                    .map(|it| *it.1)
                    .max();
                (known, saved_at) = (sources, saved_at.or(Some(SystemTime::now())));
            } else if let Some(saved_at) = saved_at.take() {
                let start = Instant::now();
                let is_built = self.build();
                // A file that was saved meanwhile needs another build. One that the build has only now read does not.
                let now = self.sources();
                if is_built && known.iter().all(|(file, time)| now.get(file).is_none_or(|now| now == time)) {
                    return Some(Built { saved_at, took: start.elapsed() });
                }
            }
        }
        None
    }

    fn build(&self) -> bool {
        // Windows cannot replace a running program, but it can rename one.
        if cfg!(windows) {
            _ = std::fs::rename(
                &self.program,
                self.program.with_extension(format!("{}.old", std::process::id())),
            );
        }
        let mut command = Command::new(&self.cargo);
        command.arg("build").args(&self.flags).current_dir(&self.package);
        // `cargo run` set these for the program, and build scripts that saw them would run again.
        let is_from_run = |name: &str| name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_");
        for (name, _) in std::env::vars_os().filter(|(name, _)| name.to_str().is_some_and(is_from_run)) {
            command.env_remove(name);
        }
        let status = command.status();
        match &status {
            Ok(status) if status.success() => {}
            Ok(_) => eprintln!(
                "The build failed. The app goes on as it was, and is built again at the next change."
            ),
            Err(why) => eprintln!("error: cannot run cargo: {why}"),
        }
        status.is_ok_and(|status| status.success())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_program_is_built_again_as_its_place_says() {
        assert_eq!(flags_for(Path::new("target/debug/my-game")), ["--bin", "my-game", "--profile", "dev"]);
        let example = Path::new("/t/release/examples/form.exe");
        assert_eq!(flags_for(example), ["--example", "form", "--profile", "release"]);
    }

    #[test]
    fn dep_info_may_have_spaces_in_its_paths() {
        let files = listed_in("/t/debug/game: /my\\ game/src/main.rs /lib/a.rs\n\n/lib/a.rs:\n");
        assert_eq!(files, [Path::new("/my game/src/main.rs"), Path::new("/lib/a.rs")]);
    }
}

//! Asking cargo about a project, and having it built.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde::Deserialize;

use crate::Result;
use crate::options::Options;

#[derive(Deserialize)]
struct Metadata {
    packages: Vec<Package>,
    workspace_default_members: Vec<String>,
    workspace_root: PathBuf,
    target_directory: PathBuf,
}

#[derive(Clone, Deserialize)]
pub struct Package {
    id: String,
    pub name: String,
    pub version: String,
    pub authors: Vec<String>,
    pub repository: Option<String>,
    pub license: Option<String>,
    pub license_file: Option<PathBuf>,
    /// `None` for a package that is given by its path.
    pub source: Option<String>,
    manifest_path: PathBuf,
    default_run: Option<String>,
    targets: Vec<Target>,
}

#[derive(Clone, Deserialize)]
struct Target {
    name: String,
    kind: Vec<String>,
}

impl Package {
    pub fn folder(&self) -> &Path {
        self.manifest_path.parent().unwrap_or(&self.manifest_path)
    }

    fn programs(&self) -> impl Iterator<Item = &String> {
        self.targets.iter().filter(|target| target.kind == ["bin"]).map(|target| &target.name)
    }
}

/// The program that is to be shipped, and where it is.
pub struct Project<'a> {
    options: &'a Options,
    pub package: Package,
    pub program: String,
    pub workspace_folder: PathBuf,
    pub target_folder: PathBuf,
}

impl<'a> Project<'a> {
    pub fn find(options: &'a Options) -> Result<Self> {
        let mut command = cargo("metadata", options.manifest.as_deref());
        let metadata: Metadata =
            serde_json::from_str(&run(command.args(["--format-version=1", "--no-deps"]))?)?;
        let candidates: Vec<_> = metadata
            .packages
            .iter()
            .filter(|package| package.programs().next().is_some())
            .filter(|package| {
                options.package.is_some() || metadata.workspace_default_members.contains(&package.id)
            })
            .collect();
        let names = candidates.iter().map(|package| &package.name).collect();
        let package =
            candidates[choose("package with a program", "--package", options.package.as_ref(), names)?];
        let programs: Vec<_> = package.programs().collect();
        let wanted = options.program.as_ref().or(package.default_run.as_ref());
        let program = programs[choose("program", "--bin", wanted, programs.clone())?].clone();
        Ok(Self {
            options,
            package: package.clone(),
            program,
            workspace_folder: metadata.workspace_root,
            target_folder: metadata.target_directory,
        })
    }

    /// Builds the program, and gives its path.
    pub fn build(&self) -> Result<PathBuf> {
        #[derive(Deserialize)]
        struct Artifact {
            executable: PathBuf,
        }
        let mut command = self.cargo("build", "--target");
        command.args(["--bin", &self.program, "--profile", &self.options.profile]);
        let messages = run(command.arg("--message-format=json-render-diagnostics"))?;
        let artifact = messages.lines().rev().find_map(|line| serde_json::from_str::<Artifact>(line).ok());
        Ok(artifact.ok_or("cargo built no program")?.executable)
    }

    /// The packages whose code is in the program, by name: not those that only build it or test it.
    pub fn linked_packages(&self) -> Result<Vec<Package>> {
        // Unlike the metadata, the tree has the features of this one build.
        let tree =
            run(self.cargo("tree", "--target").args(["--edges=normal,no-proc-macro", "--prefix=none"]))?;
        let linked: BTreeSet<_> = tree.lines().filter_map(name_and_version).collect();
        let metadata = run(self.cargo("metadata", "--filter-platform").arg("--format-version=1"))?;
        let Metadata { mut packages, .. } = serde_json::from_str(&metadata)?;
        packages.retain(|package| linked.contains(&(&*package.name, &*package.version)));
        packages.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(packages)
    }

    fn cargo(&self, verb: &str, target_flag: &str) -> Command {
        let mut command = cargo(verb, Some(&self.package.manifest_path));
        command.args(self.options.features.iter().flat_map(|list| ["--features", list.as_str()]));
        command.args((!self.options.has_default_features).then_some("--no-default-features"));
        command.args(self.options.target.iter().flat_map(|target| [target_flag, target.as_str()]));
        if verb != "metadata" {
            command.args(["--package", &self.package.id]);
        }
        command
    }
}

/// Reads a line of `cargo tree`, such as `glam v0.34.4 (*)`.
fn name_and_version(line: &str) -> Option<(&str, &str)> {
    let mut words = line.split(' ');
    Some((words.next()?, words.next()?.strip_prefix('v')?))
}

/// The index of the name that is wanted, or of the only one.
fn choose(what: &str, flag: &str, wanted: Option<&String>, names: Vec<&String>) -> Result<usize> {
    let list = names.iter().map(|name| name.as_str()).collect::<Vec<_>>().join(", ");
    match (wanted, names.len()) {
        (_, 0) => Err(format!("there is no {what} here").into()),
        (None, 1) => Ok(0),
        (None, _) => Err(format!("there is more than one {what}; give {flag} one of: {list}").into()),
        (Some(wanted), _) => names
            .iter()
            .position(|&name| name == wanted)
            .ok_or_else(|| format!("there is no {what} named {wanted:?}; give {flag} one of: {list}").into()),
    }
}

fn cargo(verb: &str, manifest: Option<&Path>) -> Command {
    let mut command = Command::new(std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    command.arg(verb).stderr(Stdio::inherit());
    if let Some(manifest) = manifest {
        command.arg("--manifest-path").arg(manifest);
    }
    command
}

/// Gives what it prints. Cargo says itself why it failed.
fn run(command: &mut Command) -> Result<String> {
    let output = command.output().map_err(|why| format!("cannot run cargo: {why}"))?;
    if !output.status.success() {
        let verb = command.get_args().next().unwrap_or_default();
        return Err(format!("`cargo {}` failed", verb.display()).into());
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

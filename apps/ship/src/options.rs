//! The command line.

use std::path::PathBuf;

use clap::{Arg, ArgAction, Command, value_parser};

pub struct Options {
    pub manifest: Option<PathBuf>,
    pub package: Option<String>,
    pub program: Option<String>,
    pub features: Vec<String>,
    pub has_default_features: bool,
    pub target: Option<String>,
    pub profile: String,
    pub assets: Option<PathBuf>,
    pub out: Option<PathBuf>,
}

impl Options {
    /// Reads the process's arguments. It exits with 2 if they are wrong.
    pub fn parse() -> Self {
        let flag = |name: &'static str, help: &'static str| Arg::new(name).long(name).help(help);
        let text = |name, value: &'static str, help| flag(name, help).value_name(value);
        let path = |name, value, help| text(name, value, help).value_parser(value_parser!(PathBuf));
        let command = Command::new("viewfinder-ship").about(env!("CARGO_PKG_DESCRIPTION")).args([
            path("out", "FOLDER", "A new or empty folder to fill [default: target/ship/PROGRAM]"),
            path("assets", "FOLDER", "The assets [default: `assets` in the package, or else the workspace]"),
            path("manifest-path", "FILE", "The project's Cargo.toml"),
            text("package", "NAME", "The package, if there are several").short('p'),
            text("bin", "NAME", "The program, if the package has several"),
            text("features", "LIST", "Cargo features to turn on").short('F').action(ArgAction::Append),
            flag("no-default-features", "Turn the default features off").action(ArgAction::SetTrue),
            text("target", "TRIPLE", "The system to build for"),
            text("profile", "NAME", "The cargo profile").default_value("release"),
        ]);
        let mut given = command.get_matches();
        Self {
            manifest: given.remove_one("manifest-path"),
            package: given.remove_one("package"),
            program: given.remove_one("bin"),
            features: given.remove_many("features").into_iter().flatten().collect(),
            has_default_features: !given.get_flag("no-default-features"),
            target: given.remove_one("target"),
            profile: given.remove_one("profile").unwrap_or_default(),
            assets: given.remove_one("assets"),
            out: given.remove_one("out"),
        }
    }
}

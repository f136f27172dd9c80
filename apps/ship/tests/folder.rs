//! Ships a small project that has no dependencies from elsewhere.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use tempfile::TempDir;

const MANIFEST: &str = r#"
[workspace]
members = ["tool"]

[dependencies]
font = { path = "font" }
bare = { path = "bare" }
extra = { path = "extra", optional = true }

[dev-dependencies]
tool = { path = "tool" }
"#;

const MAIN: &str = r#"
fn main() {
    let level = std::env::current_exe().unwrap().with_file_name("assets/levels/één.txt");
    print!("{}", std::fs::read_to_string(level).unwrap());
}
"#;

fn project() -> TempDir {
    let folder = tempfile::Builder::new().prefix("a project ").tempdir().unwrap();
    let package = |name: &str, rest: &str| format!("[package]\nname = {name:?}\nedition = \"2024\"\n{rest}");
    let files = [
        ("Cargo.toml", &*package("game", MANIFEST)),
        ("src/main.rs", MAIN),
        ("assets/levels/één.txt", "the first level"),
        ("assets/.DS_Store", ""),
        ("font/Cargo.toml", &package("font", "license = \"OFL-1.1\"")),
        ("font/src/lib.rs", ""),
        ("font/src/license.rs", "// This is code."),
        ("font/data/LICENSE-Font.txt", "The terms of\r\nthe font."),
        ("bare/Cargo.toml", &package("bare", "license = \"MIT\"\nauthors = [\"Ada\"]")),
        ("bare/src/lib.rs", ""),
        ("extra/Cargo.toml", &package("extra", "license-file = \"terms.txt\"")),
        ("extra/src/lib.rs", ""),
        ("extra/terms.txt", "The terms of the extra."),
        ("tool/Cargo.toml", &package("tool", "")),
        ("tool/src/lib.rs", ""),
        ("tool/LICENSE", "The terms of the tool."),
    ];
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    folder
}

fn run(folder: &Path, arguments: &[&str]) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_viewfinder-ship"));
    command.args(arguments).current_dir(folder).env_remove("CARGO_TARGET_DIR").output().unwrap()
}

#[track_caller]
fn ship(folder: &Path, arguments: &[&str]) -> PathBuf {
    let output = run(folder, arguments);
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap().trim_end().into()
}

#[track_caller]
fn assert_fails(folder: &Path, arguments: &[&str], cause: &str) {
    let output = run(folder, arguments);
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(1) && message.contains(cause), "{message}");
}

#[test]
fn the_folder_runs_from_anywhere_when_the_project_is_gone() {
    let (project, elsewhere) = (project(), TempDir::new().unwrap());
    let manifest = project.path().join("Cargo.toml");
    let folder = ship(elsewhere.path(), &["--manifest-path", manifest.to_str().unwrap(), "--out", "for you"]);
    project.close().unwrap();
    let output = Command::new(folder.join("game")).current_dir(&elsewhere).output().unwrap();
    assert_eq!(output.stdout, b"the first level");
    assert!(!folder.join("assets/.DS_Store").exists());
    assert_eq!([&*folder, elsewhere.path()].map(|it| fs::read_dir(it).unwrap().count()), [3, 1]);
}

#[test]
fn the_licences_are_those_of_what_is_linked() {
    let project = project();
    let licences = |arguments: &[&str]| {
        fs::read_to_string(ship(&project.path().join("src"), arguments).join("LICENSES.txt")).unwrap()
    };
    let plain = licences(&[]);
    for part in ["font 0.0.0 (OFL-1.1)", "The terms of\nthe font.", "Copyright (c) Ada\n\nPermission is"] {
        assert!(plain.contains(part), "{part:?} is not in {plain}");
    }
    assert!(["of the tool", "of the extra", "This is code"].iter().all(|part| !plain.contains(part)));
    assert!(licences(&["--features", "extra"]).contains("For extra:\n\nThe terms of the extra."));
}

#[test]
fn a_failure_names_its_cause_and_leaves_what_was_there() {
    let project = project();
    let root = project.path();
    assert_fails(root, &["--out", "assets"], "assets exists already");
    assert_fails(root, &["--assets", "art"], "there is no folder art");
    assert_fails(root, &["--package", "tool"], "give --package one of: game");
    assert_fails(root, &["--bin", "gaem"], "give --bin one of: game");
    let folder = ship(root, &[]);
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(root, root.join("assets/around")).unwrap();
        assert_fails(root, &[], "around is a link to a folder that holds it");
    }
    fs::write(root.join("src/main.rs"), "fn main(").unwrap();
    assert_fails(root, &[], "`cargo build` failed");
    assert!(folder.join("assets/levels/één.txt").exists());
}

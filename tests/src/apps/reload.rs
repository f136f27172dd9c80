//! `--watch` in a real window. A script stands in for cargo, so the program that comes back is the same one.

use std::os::unix::fs::PermissionsExt as _;

use crate::process::position;
use crate::real_window::{RealWindow, eventually};

const RED: [u8; 3] = [187, 10, 33];
const CARGO: &str = "#!/bin/sh\necho \"$@\" >> builds\n! grep -q mistake src/main.rs\n";

fn watched(name: &str, arguments: &[&str]) -> RealWindow {
    RealWindow::open_with(name, &[&["--watch=--features x"][..], arguments].concat(), |command, folder| {
        std::fs::create_dir(folder.join("src")).unwrap();
        std::fs::write(folder.join("src/main.rs"), "").unwrap();
        std::fs::write(folder.join("cargo"), CARGO).unwrap();
        std::fs::set_permissions(folder.join("cargo"), std::fs::Permissions::from_mode(0o755)).unwrap();
        command.env("CARGO", folder.join("cargo")).env("CARGO_MANIFEST_DIR", folder);
    })
}

/// Saves the source, and waits until the app has said this so many times.
fn edit(window: &RealWindow, source: &str, (words, times): (&str, usize)) {
    std::fs::write(window.path("src/main.rs"), source).unwrap();
    eventually(words, || (window.read("stderr").matches(words).count() == times).then_some(()));
}

#[test]
fn an_app_comes_back_by_replay_with_its_window_in_place_and_outlives_a_compile_error() {
    let mut window = watched("desktop", &[]);
    window.xdotool("windowmove --sync WINDOW 130 90");
    window.await_color(1000, 470, RED);
    window.drag((1100, 170), (1150, 120));
    window.await_color(1050, 420, RED);
    let geometry = |window: &RealWindow| {
        window.xdotool("getwindowgeometry WINDOW").split_once('\n').unwrap().1.to_owned()
    };
    let before = geometry(&window);
    edit(&window, "a mistake", ("The build failed", 1));
    assert_eq!(geometry(&window), before);
    for times in 1..=2 {
        edit(&window, &format!("version {times}"), ("by replay", times));
        window.find_again();
        eventually("the window's place", || (geometry(&window) == before).then_some(()));
    }
    assert_eq!(window.read("builds"), "build --bin test-app --profile dev --features x\n".repeat(3));
    assert_eq!(position(&window.close(), "window-b"), [750.0, 140.0]);
}

#[test]
fn a_game_comes_back_from_a_saved_game_and_its_script_is_not_played_again() {
    let folder = tempfile::tempdir().unwrap();
    let script = folder.path().join("script.txt");
    std::fs::write(&script, "click Play\nwait 30\nkey-down KeyA\nwait 5\nclick Pause\ndump before.json")
        .unwrap();
    let mut window = watched("missiles", &["--script", script.to_str().unwrap(), "--size", "640x360"]);
    let before: serde_json::Value = eventually("the script", || {
        serde_json::from_slice(&std::fs::read(window.path("before.json")).ok()?).ok()
    });
    edit(&window, "version 2", ("from a saved game", 1));
    window.find_again();
    let after = window.close();
    assert_eq!(position(&after, "missile"), position(&before, "missile"));
    assert_eq!(after["scenes"], serde_json::json!(["game", "pause"]));
    assert!(after["tick"].as_u64() >= before["tick"].as_u64());
}

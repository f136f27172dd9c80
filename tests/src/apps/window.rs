use std::process::{Command, Stdio};

use tempfile::TempDir;

use crate::process::{app, position, read_json, stderr};
use crate::real_window::{KillOnDrop, RealWindow, eventually};

const RED: [u8; 3] = [187, 10, 33];

#[test]
fn the_real_mouse_drags_and_clicks_through_cameras_and_then_the_app_sleeps() {
    let mut window = RealWindow::open("desktop", &[]);
    window.await_color(1000, 470, RED);
    window.drag((1100, 170), (1150, 120));
    window.drag((70, 550), (90, 560));
    window.await_color(1140, 455, RED);
    window.assert_sleeps();

    window.xdotool("windowsize WINDOW 1400 800");
    window.await_color(1390, 790, [239, 241, 243]);
    window.xdotool("windowminimize --sync WINDOW windowactivate --sync WINDOW");
    window.await_color(1140, 455, RED);
    let dump = window.close();
    assert_eq!([position(&dump, "window-b"), position(&dump, "red")], [[750.0, 140.0], [150.0, 125.0]]);
}

#[test]
fn a_scaled_window_maps_device_pixels_to_logical_ones() {
    let mut window = RealWindow::open("desktop", &["--scale", "2", "--size", "700x460"]);
    window.await_color(1320, 430, [75, 136, 162]);
    window.drag((1120, 320), (1160, 420));
    window.await_color(1360, 530, [75, 136, 162]);
    window.click_at(1300, 100);
    assert_eq!(position(&window.close(), "blue"), [140.0, 200.0]);
}

#[test]
fn a_close_request_can_be_refused_and_the_exit_hook_runs_once() {
    let mut window = RealWindow::open("stubborn", &["--size", "300x200"]);
    window.request_close();
    window.await_color(50, 50, [200, 0, 0]);
    window.close();
    assert_eq!(window.read("stdout"), "goodbye after 1 refusals\n");
}

#[test]
fn the_real_keyboard_types_selects_and_pastes_through_the_system_clipboard() {
    let mut window = RealWindow::open("form", &["--size", "400x200"]);
    window.await_color(390, 190, [20, 21, 24]);
    window.click_at(60, 34);
    window.xdotool("key H e l l o space W o r l x BackSpace d ctrl+shift+Left ctrl+c Tab");
    window.xdotool("key ctrl+v Return a b ctrl+z ctrl+y Left comma End exclam");
    window.await_color(390, 190, [0, 200, 0]);
    window.close();
    assert_eq!(window.read("stdout"), "Hello World|World\na,b!");
}

/// Plays a script under a Wayland compositor. The folder then has `a.json` and `a.png`.
fn play_under_wayland(name: &str, script: &str) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    // It composites nothing: the software renderer of weston 10 can crash when a window is resized.
    let mut weston = Command::new("weston");
    weston.args(["--backend=headless-backend.so", "--no-config", "--socket=test", "--idle-time=0"]);
    weston.env("XDG_RUNTIME_DIR", folder.path()).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
    let _weston =
        KillOnDrop(weston.stderr(Stdio::null()).spawn().expect("weston is needed; scripts/test installs it"));
    eventually("the compositor", || folder.path().join("test").exists().then_some(()));

    std::fs::write(folder.path().join("input.txt"), script).unwrap();
    let mut command = app(name, folder.path());
    command.env("XDG_RUNTIME_DIR", folder.path()).env("WAYLAND_DISPLAY", "test");
    let output = command
        .args("--script input.txt --ticks 5 --dump a.json --screenshot a.png".split(' '))
        .output()
        .unwrap();
    assert!(output.status.success() && !stderr(&output).contains("cannot"), "{}", stderr(&output));
    folder
}

#[test]
fn a_wayland_window_plays_a_script_through_a_resize() {
    let script = "wait 10\nmove 1100 170\ndown left\nmove 900 100\nup left\nwait 10\nresize 900 600\nwait 10";
    let folder = play_under_wayland("desktop", script);
    assert_eq!(position(&read_json(&folder.path().join("a.json")), "window-b"), [500.0, 120.0]);
    let picture = image::open(folder.path().join("a.png")).unwrap().into_rgb8();
    assert_eq!((picture.dimensions(), picture.get_pixel(800, 400).0), ((900, 600), RED));
}

#[test]
fn a_panel_is_torn_off_used_and_docked_back_under_wayland() {
    let script = "wait 10\nmove 40 16\ndown left\nmove 800 100\nup left\nwait 20\ndisplay Tools\nresize 300 240\nwait 20\n\
        click Add a card\ndump torn.json\nclick Dock back\nwait 10";
    let folder = play_under_wayland("displays", script);
    let [torn, last] = ["torn.json", "a.json"].map(|name| read_json(&folder.path().join(name)));
    assert_eq!(torn["displays"][2], serde_json::json!({ "name": "Tools", "size": [300, 240] }));
    assert_eq!(
        (last["displays"].as_array().unwrap().len(), position(&last, "Card 4")),
        (2, vec![24.0, 120.0])
    );
}

#[test]
fn a_window_saves_in_the_usual_folder_and_a_headless_run_leaves_that_alone() {
    let mut window = RealWindow::open("saver", &[]);
    window.close();
    let save = window.path(".local/share/key-saver/test-app/bindings.ron");
    std::fs::remove_file(&save).unwrap();
    assert!(crate::process::app("saver", &window.path("")).arg("--headless").status().unwrap().success());
    assert!(!save.exists());
}

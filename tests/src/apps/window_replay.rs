//! Recording in a real window, and the tools that need one.

use crate::process::{app, position, read_json, stderr};
use crate::real_window::{RealWindow, eventually};

/// Plays an app with the real mouse and keyboard, and replays that headless.
fn assert_window_replays(name: &str, arguments: &[&str], play: impl FnOnce(&RealWindow)) {
    let mut window = RealWindow::open(name, &[&["--record", "run.vfrec"], arguments].concat());
    play(&window);
    let (recorded, folder) = (window.close(), tempfile::tempdir().unwrap());
    assert!(window.read("run.vfrec").contains("MouseDown") && window.read("run.vfrec").contains("KeyDown"));
    for threads in ["1", "2"] {
        let mut replay = app(name, folder.path());
        replay.args(["--headless", "--dump", "dump.json", "--threads", threads, "--replay"]);
        let output = replay.arg(window.path("run.vfrec")).output().unwrap();
        assert!(output.status.success() && !stderr(&output).contains("warning"), "{output:?}");
        let replayed = read_json(&folder.path().join("dump.json"));
        assert_eq!(
            (&replayed["state_hash"], &replayed["tick"]),
            (&recorded["state_hash"], &recorded["tick"])
        );
    }
}

/// Waits until the recording reaches this many ticks further. It moves the mouse, which an idle app also records.
fn let_ticks_pass(window: &RealWindow, ticks: u64) {
    let last = || {
        window.read("run.vfrec").lines().rev().find_map(|line| line.split_once(' ')?.0.parse::<u64>().ok())
    };
    let end = eventually("a first tick", last) + ticks;
    eventually("ticks to pass", || {
        window.xdotool("mousemove_relative 1 0 mousemove_relative -- -1 0");
        last().filter(|&tick| tick >= end)
    });
}

fn run_and_jump(window: &RealWindow) {
    window.move_to(600, 300);
    window.xdotool("keydown w key space mousedown 3 mousemove_relative 60 10 mouseup 3 click 4 key x");
    let_ticks_pass(window, 30);
    window.xdotool("keyup w keydown d key space windowsize WINDOW 800 500");
    let_ticks_pass(window, 20);
}

#[test]
fn desktop_replays_headless() {
    assert_window_replays("desktop", &[], |window| {
        window.await_color(1000, 470, [187, 10, 33]);
        window.click_at(1000, 470);
        window.drag((1100, 170), (1150, 120));
        let_ticks_pass(window, 10);
    });
}

#[test]
fn chase_replays_headless() {
    assert_window_replays("chase", &["--chasers", "20", "--size", "700x440"], run_and_jump);
}

#[test]
fn followers_replays_headless() {
    assert_window_replays("followers", &["--size", "700x440"], run_and_jump);
}

#[test]
fn missiles_replays_headless() {
    assert_window_replays("missiles", &[], |window| {
        window.click_at(20, 20);
        let_ticks_pass(window, 10);
        window.xdotool("key Return");
        let_ticks_pass(window, 40);
        window.click_at(500, 300);
        window.xdotool("key a key s key z key c");
        let_ticks_pass(window, 30);
    });
}

#[test]
fn viewer_replays_headless_with_its_file_arriving_at_the_same_tick() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("picture.png");
    image::RgbImage::from_pixel(300, 200, image::Rgb([10, 200, 30])).save(&path).unwrap();
    assert_window_replays("viewer", &[path.to_str().unwrap()], |window| {
        window.await_color(640, 360, [10, 200, 30]);
        window.drag((640, 360), (700, 380));
        window.xdotool("click 4");
        let_ticks_pass(window, 10);
    });
}

#[test]
fn workbench_replays_headless() {
    assert_window_replays("workbench", &[], |window| {
        for (from, to) in [((300, 300), (360, 340)), ((900, 250), (860, 200)), ((900, 550), (800, 500))] {
            window.drag(from, to);
            window.xdotool("key w click 5");
            let_ticks_pass(window, 5);
        }
    });
}

#[test]
fn a_replay_hands_the_app_to_its_user_though_the_recorded_run_was_closed() {
    let mut first = RealWindow::open("desktop", &["--record", "run.vfrec"]);
    first.await_color(1000, 470, [187, 10, 33]);
    first.drag((1100, 170), (1150, 120));
    first.close();
    let recording = first.path("run.vfrec");
    let mut again =
        RealWindow::open("desktop", &["--replay", recording.to_str().unwrap(), "--record", "run.vfrec"]);
    again.xdotool("key Escape");
    again.await_color(1090, 250, [187, 10, 33]);
    again.drag((1150, 120), (1160, 140));
    assert_eq!(position(&again.close(), "title-b"), [760.0, 120.0]);
    assert!(!again.read("stderr").contains("differs"), "{}", again.read("stderr"));
}

#[test]
fn the_tools_save_a_screenshot_go_full_screen_and_put_the_window_back() {
    let mut window = RealWindow::open("desktop", &["--size", "900x600"]);
    window.await_color(850, 450, [187, 10, 33]);
    let geometry = || window.xdotool("getwindowgeometry WINDOW");
    let first = geometry();
    window.xdotool("key F12 key F6 key Insert");
    let picture = eventually("the screenshot", || image::open(window.path("screenshot-1.png")).ok());
    assert_eq!(picture.to_rgb8().get_pixel(850, 450).0, [187, 10, 33], "the tools are left out");
    window.xdotool("key F6 windowsize --sync WINDOW 700 500 windowmove --sync WINDOW 30 60 key F11");
    eventually("full screen", || geometry().contains("1600x1000").then_some(()));
    window.xdotool("key Home");
    eventually("the first place and size", || (geometry() == first).then_some(()));
    window.close();
}

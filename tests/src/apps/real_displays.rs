//! Several real windows under a window manager.

use serde_json::json;
use viewfinder::prelude::*;

use super::color_at;
use super::displays::start_example;
use crate::process::{app, position, read_json, stderr};
use crate::real_window::{RealWindow, eventually};

fn whole(point: Vec2) -> (i32, i32) {
    (point.x as i32, point.y as i32)
}

#[test]
fn a_panel_is_torn_off_used_and_docked_back_a_card_changes_windows_and_the_recording_replays_headless() {
    // The same app, headless, tells where things will be.
    let mut twin = start_example();
    twin.drag([40.0, 16.0], [800.0, 116.0]).display("Tools");
    let [add, dock_back] = ["Add a card", "Dock back"].map(|name| whole(twin.locate(name)));
    let panel_color = color_at(twin.click("Add a card"), 130, 180);
    let (card_x, card_y) = whole(twin.display("main").locate("Card 4"));
    let card_color = color_at(&mut twin, card_x as u32, card_y as u32 - 30);

    let mut window = RealWindow::open("displays", &["--record", "run.vfrec"]);
    window.choose("Shelf").xdotool("windowmove --sync WINDOW 1200 100");
    window.choose("Displays").xdotool("windowmove --sync WINDOW 100 100 windowactivate --sync WINDOW");
    window.await_color(600, 380, [0x27, 0x30, 0x3F]);
    let main = window.origin();
    window.drag((40, 16), (800, 116));

    window.choose("Tools").await_color(130, 180, panel_color);
    assert_eq!(window.origin(), (main.0 + 764, main.1 + 100), "its tab is where the pointer let go");
    window.click_at(add.0, add.1);
    window.choose("Displays").await_color(card_x as usize, card_y as usize - 30, card_color);

    window.move_to(card_x, card_y);
    window.xdotool("mousedown 1");
    window.choose("Shelf").move_to(160, 240);
    window.xdotool("mouseup 1");
    window.await_color(160, 210, card_color);

    window.choose("Tools").click_at(dock_back.0, dock_back.1);
    eventually("the panel's window to close", || (!window.has_window("Tools")).then_some(()));
    window.assert_sleeps();
    window.choose("Displays").xdotool("windowactivate --sync WINDOW");
    let recorded = window.close();
    assert_eq!([position(&recorded, "Card 4"), position(&recorded, "tools")], [[2100.0, 200.0], [0.0, 0.0]]);
    let displays = json!([{ "name": "main", "size": [640, 400] }, { "name": "shelf", "size": [300, 400] }]);
    assert_eq!(recorded["displays"], displays);

    let folder = tempfile::tempdir().unwrap();
    let mut replay = app("displays", folder.path());
    replay.args(["--headless", "--dump", "dump.json", "--replay"]);
    let output = replay.arg(window.path("run.vfrec")).output().unwrap();
    assert!(output.status.success() && !stderr(&output).contains("warning"), "{output:?}");
    let replayed = read_json(&folder.path().join("dump.json"));
    assert_eq!((&replayed["state_hash"], &replayed["tick"]), (&recorded["state_hash"], &recorded["tick"]));
}

#[test]
fn a_window_whose_monitor_has_gone_opens_on_the_one_that_is_there_and_the_tools_get_windows() {
    let mut window = RealWindow::open("confined", &["--dev"]);
    // A confined pointer could not tell where another window is.
    window.choose("Far").xdotool("windowactivate --sync WINDOW");
    let (x, y) = window.origin();
    assert!((600..700).contains(&x) && (350..450).contains(&y), "it is at {x}, {y}");
    window.choose("Confined").xdotool("windowactivate --sync WINDOW key ctrl+F12");
    eventually("the tools' windows", || {
        (window.has_window("Watch") && window.has_window("Log")).then_some(())
    });
    window.choose("Log").xdotool("windowactivate --sync WINDOW key alt+F4");
    eventually("the log to close", || (!window.has_window("Log")).then_some(()));
    window.choose("Confined").xdotool("windowactivate --sync WINDOW");
    let dump = window.close();
    let names: Vec<_> = dump["displays"].as_array().unwrap().iter().map(|it| &it["name"]).collect();
    assert_eq!(names, ["main", "far", "watch"]);
}

#[test]
fn a_confined_pointer_stays_in_the_main_window_until_another_has_the_keyboard() {
    let mut window = RealWindow::open("confined", &[]);
    window.choose("Far");
    window.choose("Confined").xdotool("windowmove --sync WINDOW 100 100 windowactivate --sync WINDOW");
    let reaches = |window: &RealWindow, (x, y): (i32, i32)| {
        window
            .xdotool("mousemove 1500 900 getmouselocation")
            .starts_with(&format!("x:{x} y:{y} "))
            .then_some(())
    };
    let (x, y) = window.origin();
    eventually("the pointer to be confined", || reaches(&window, (x + 399, y + 299)));
    window.choose("Far").xdotool("windowactivate --sync WINDOW");
    eventually("the pointer to be free", || reaches(&window, (1500, 900)));
    window.choose("Confined").xdotool("windowactivate --sync WINDOW");
    let middle = format!("x:{} y:{} ", x + 200, y + 150);
    eventually("it to come back to the middle", || {
        window.xdotool("getmouselocation").starts_with(&middle).then_some(())
    });
    window.close();
}

//! Whole apps, as their users run them.

mod chase;
mod checkpoints;
mod command_line;
mod desktop;
mod displays;
mod followers;
mod gallery;
mod harness;
#[cfg(target_os = "linux")]
mod keyboard_layouts;
mod missiles;
mod random_input;
#[cfg(target_os = "linux")]
mod real_displays;
mod recording;
#[cfg(target_os = "linux")]
mod reload;
mod screen_reader;
mod sound;
#[cfg(target_os = "linux")]
mod speakers;
mod text_inputs;
mod tutorial;
mod two_players;
mod viewer;
mod viewer_clips;
#[cfg(target_os = "linux")]
mod wayland_clipboard;
#[cfg(target_os = "linux")]
mod window;
#[cfg(target_os = "linux")]
mod window_replay;
mod workbench;

use viewfinder::prelude::*;

/// The colour at a pixel of the picture as it is now.
fn color_at(app: &mut Harness, x: u32, y: u32) -> [u8; 3] {
    let [red, green, blue, _] = app.pixels().pixel(x, y).unwrap().to_array();
    [red, green, blue]
}

/// Where the 3D node with this name is.
fn place(app: &mut Harness, name: &str) -> Vec3 {
    let node = app.find(name);
    app.world().world_position_3d(node).unwrap()
}

#[track_caller]
fn assert_near(found: Vec3, wanted: Vec3, tolerance: f32) {
    assert!(found.distance(wanted) <= tolerance, "found {found}, wanted {wanted}");
}

//! A ball runs and jumps among boxes while a block hunts it.
//!
//! The game is only its rules. Sweeping, sliding, steering, turning and the camera's arm are the toolkit's.

mod chasers;
mod hud;
mod level;
mod player;

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4};
use std::path::PathBuf;

use viewfinder::prelude::*;

/// The app, with its `--chasers` and `--level` flags.
pub fn app() -> App {
    App::new("Chase").option::<u16>("chasers", "N", "Scatter N chasers; 0 for none").option::<PathBuf>(
        "level",
        "FILE",
        "Play in the level of this scene file",
    )
}

/// The scene `chase`.
pub fn scene() -> Scene {
    Scene::new("chase", build)
}

fn build(cx: &mut Context) -> Result {
    level::spawn(cx)?;
    let player = player::spawn(cx)?;
    chasers::spawn(cx, player, cx.argument("chasers").unwrap_or(1))?;

    let orbit = Orbit::around(player).angles(0.0, FRAC_PI_4 + 0.5).tilt_limits(0.2, FRAC_PI_2 - 0.1);
    cx.spawn((Eye::perspective(FRAC_PI_4), orbit.arm(5.0).arm_limits(2.0, 50.0))).name("camera");
    hud::spawn(cx)
}

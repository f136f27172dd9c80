//! A chain of balls follows the player, and swings overhead to attack.
//!
//! Each ball is a `Follower` with a state machine, whose states only change its offset and its share.

mod chain;
mod hud;
mod level;
mod player;

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4};

use viewfinder::prelude::*;

/// The app.
pub fn app() -> App {
    App::new("Followers")
}

/// The scene `game`, with which the app starts.
pub fn scene() -> Scene {
    Scene::new("game", |cx| {
        level::spawn(cx)?;
        let player = player::spawn(cx)?;
        chain::spawn(cx, player)?;

        let orbit = Orbit::around(player).angles(0.0, FRAC_PI_4 + 0.5).tilt_limits(0.2, FRAC_PI_2 - 0.1);
        cx.spawn((Eye::perspective(FRAC_PI_4), orbit.arm(5.0).arm_limits(2.0, 50.0))).name("camera");
        hud::spawn(cx)?;
        switch_to(cx, empty, Anchor::Top)
    })
}

/// The scene `empty`.
pub fn empty() -> Scene {
    Scene::new("empty", |cx| {
        cx.spawn((Shape::new(Fill::vertical(level::ZENITH, level::HAZE)), Layout::new().fill()));
        switch_to(cx, scene, Anchor::Center)
    })
}

/// Lets East or B replace the current scene with another, and says so.
fn switch_to(cx: &mut Context, other: fn() -> Scene, anchor: Anchor) -> Result {
    cx.bind("switch", (PadButton::East, Key::KeyB));
    let message = format!("Press B or East for the {} scene", other().name());
    let text = Text::new(message).size(20.0).bold().color(Color::WHITE);
    let pulse = Tween::opacity(0.35, 0.7).eased(Ease::InOutSine).ping_pong().forever();
    cx.spawn((text, Layout::new().anchor(anchor).margin(24.0), pulse)).name("message").listen(
        move |cx, action: &ActionPressed| {
            if action.name() == "switch" {
                cx.change_scene(other());
            }
            Ok(())
        },
    );
    Ok(())
}

//! Defend six cities from falling missiles.
//!
//! | folder or file | shows how to |
//! |---|---|
//! | `lib.rs`, `screen.rs` | move between scenes, and fit any window |
//! | `game/` | write actors as components and behaviours, and save them all in mid-play |
//! | `menus/`, `preferences.rs` | build menus, rebind keys and keep saves |
//! | `field.rs`, `scenery.rs`, `effects.rs` | draw a lively picture while repainting little of it |
//! | `audio/` | make music and sound effects from code |

mod audio;
mod controls;
mod effects;
mod field;
mod game;
mod menus;
mod palette;
mod preferences;
mod scenery;
mod screen;

use screen::{SAVED_GAME, Screen};
use viewfinder::prelude::*;

/// The game's window.
pub fn app() -> App {
    App::new("Missiles").min_size(480.0, 270.0).on_exit(pause)
}

/// The whole game, from its title on. It is the same in a window and as a stage inside another app.
pub fn scene() -> Scene {
    Scene::new("missiles", |cx| {
        cx.set_theme(palette::theme())?;
        cx.set_background(cx.screen(), palette::NIGHT)?;
        // A stage that is restarted has these already.
        if cx.find("navigator").is_err() {
            cx.persistently(|cx| {
                register(cx);
                controls::install(cx)?;
                preferences::install(cx)?;
                audio::install(cx)?;
                cx.spawn(Transient).name("navigator").listen(navigate).try_id()
            })?;
        }
        cx.change_scene(menu("title", menus::title));
        Ok(())
    })
}

/// A scene that saved games leave out, and that a loaded game builds afresh.
fn menu(name: &str, build: impl Fn(&mut Context) -> Result + 'static) -> Scene {
    Scene::new(name, move |cx| cx.insert(cx.node(), Transient).and_then(|()| build(cx)))
}

fn register(cx: &mut Context) {
    game::register(cx);
    cx.register_scene(menu("title", menus::title));
    cx.register_scene(menu("scores", |cx| menus::scores(cx, None)));
    cx.register_scene(menu("settings", menus::settings));
    cx.register_scene(menu("pause", menus::pause));
}

/// Pauses the game and saves it, if one is running, so that Continue comes back to a game that waits for its player.
fn pause(cx: &mut Context) -> Result {
    if let Some(game) = cx.find_scene("game").filter(|&game| !cx.is_scene_paused(game)) {
        cx.set_scene_paused(game, true)?;
        cx.add_scene(menu("pause", menus::pause));
        cx.save_game(SAVED_GAME)?;
    }
    Ok(())
}

/// Scenes ask for each other by sending a [`Screen`], so none of them has to know another.
fn navigate(cx: &mut Context, screen: &Screen) -> Result {
    let fade = SceneFade::through(palette::NIGHT, 0.4);
    match *screen {
        Screen::Title => cx.fade_to_scene(menu("title", menus::title), fade),
        Screen::Game => cx.fade_to_scene(Scene::new("game", game::build), fade),
        Screen::Scores(outcome) => {
            if outcome.is_some() {
                cx.delete_saved_game(SAVED_GAME)?;
            }
            cx.fade_to_scene(menu("scores", move |cx| menus::scores(cx, outcome)), fade)
        }
        Screen::Settings => cx.add_scene(menu("settings", menus::settings)),
        Screen::Pause => pause(cx)?,
    }
    Ok(())
}

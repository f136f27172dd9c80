//! The game itself.

mod base;
mod blast;
mod bomber;
mod city;
mod hud;
mod missile;
mod player;
mod progress;
mod supplies;
mod waves;

use viewfinder::prelude::*;

use crate::screen::Outcome;
use crate::{effects, field, scenery};

pub fn build(cx: &mut Context) -> Result {
    cx.add_service(progress::Progress::default())?;
    let scenery = landscape(cx, 0.0)?;
    player::add(cx)?;
    cx.spawn(hud::Hud);
    cx.add_behaviour(cx.node(), waves::Waves::new(scenery)).map(drop)
}

/// Names all that a game in mid-play is made of. Saved games know it by these names.
pub fn register(cx: &mut Context) {
    for register in [
        base::register,
        blast::register,
        bomber::register,
        missile::register,
        player::register,
        supplies::register,
    ] {
        register(cx);
    }
    cx.register_saved::<city::City, _>("City");
    cx.register_saved::<effects::Spark, _>("Spark");
    cx.register_saved::<effects::Trail, _>("Trail");
    cx.register_saved::<field::Field, _>("Field");
    cx.register_saved::<hud::Hud, _>("Hud");
    cx.register_saved::<progress::Progress, _>("Progress");
    cx.register_saved::<scenery::Scenery, _>("Scenery");
    cx.register_saved::<waves::Waves, _>("Waves");
    cx.register_scene(Scene::new("game", build));
}

/// How far the game that is loaded has got.
pub fn outcome(cx: &Context) -> Result<Outcome> {
    Ok(cx.service::<progress::Progress>()?.so_far)
}

/// A field with its cities and bases, which the menus show too. Returns the scenery's node.
pub fn landscape(cx: &mut Context, hour: f32) -> Result<NodeId> {
    field::add(cx)?;
    city::add_all(cx)?;
    base::add_all(cx)?;
    scenery::add(cx, hour)
}

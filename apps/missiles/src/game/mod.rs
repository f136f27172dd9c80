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

use crate::{field, scenery};

pub fn build(cx: &mut Context) -> Result {
    cx.add_service(progress::Progress::default())?;
    let scenery = landscape(cx, 0.0)?;
    player::add(cx)?;
    hud::add(cx)?;
    cx.start_task(|task| waves::run(task, scenery))?;
    Ok(())
}

/// A field with its cities and bases, which the menus show too. Returns the scenery's node.
pub fn landscape(cx: &mut Context, hour: f32) -> Result<NodeId> {
    field::add(cx)?;
    city::add_all(cx)?;
    base::add_all(cx)?;
    scenery::add(cx, hour)
}

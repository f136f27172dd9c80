//! The shared stage: all the rules, and no looks. Every machine runs it alike, from the players' commands alone.

mod combat;
mod commands;
mod formation;
mod kinds;
mod setup;
mod sight;
mod state;
mod units;

use serde::{Deserialize, Serialize};
use viewfinder::prelude::*;

use self::combat::Targets;
pub use self::commands::{Goal, Instruction, check_site};
pub use self::formation::Formation;
pub use self::kinds::Kind;
pub use self::setup::Scenario;
pub use self::sight::{CELLS, Cells};
pub use self::state::*;
pub use self::units::FULL_LOAD;
use crate::map;

/// Pieces decide in turns, each once in this many ticks. Navigation moves them in between.
const TICKS_A_TURN: u64 = 6;

pub fn stage(scenario: Scenario) -> SharedStage {
    SharedStage::new::<Instruction>(Scene::new("skirmish", build)).settings(&scenario)
}

fn build(cx: &mut Context) -> Result {
    cx.register_saved::<Piece, _>("Piece");
    cx.register_saved::<Unit, _>("Unit");
    cx.register_saved::<Building, _>("Building");
    cx.register_saved::<Ledger, _>("Ledger");
    cx.register_saved::<Rules, _>("Rules");
    cx.add_service(Ledger::default())?;
    cx.add_service(Rules)?;
    setup::set_up(cx)?;
    look_round(cx)
}

#[derive(Clone, Serialize, Deserialize)]
struct Rules;

impl Service for Rules {
    fn update(&mut self, cx: &mut Context) -> Result {
        combat::land_blows(cx)?;
        let (targets, now, seconds) = (&Targets::of(cx), cx.ticks(), TICKS_A_TURN as f32 * cx.dt());
        let due =
            cx.iter::<Piece>().filter(|(_, it)| (now + u64::from(it.phase)).is_multiple_of(TICKS_A_TURN));
        for (node, piece) in due.map(|(node, &piece)| (node, piece)).collect::<Vec<_>>() {
            if piece.kind.is_unit() {
                cx.with(node, |cx, unit| units::Turn { cx, node, piece, unit, targets, seconds }.take())?;
            } else if piece.owner.is_some() && is_built(cx, node) {
                let enemy = targets.enemy_near(&piece, place(cx, node), piece.kind.stats().reach);
                enemy
                    .filter(|_| piece.kind == Kind::Tower)
                    .map_or(Ok(()), |it| combat::strike(cx, node, it))?;
                train(cx, node, piece, seconds)?;
            }
        }
        if now.is_multiple_of(2 * TICKS_A_TURN) { look_round(cx) } else { Ok(()) }
    }
}

fn train(cx: &mut Context, node: NodeId, piece: Piece, seconds: f32) -> Result {
    let building = cx.get_mut::<Building>(node)?;
    building.trained = if building.queue.is_empty() { 0.0 } else { building.trained + seconds };
    if building.queue.first().is_none_or(|kind| building.trained < kind.stats().seconds) {
        return Ok(());
    }
    building.trained = 0.0;
    let (kind, rally, here) = (building.queue.remove(0), building.rally, place(cx, node));
    let toward = match rally {
        Some(Order::Move(point) | Order::Charge(point)) => point - here,
        Some(Order::Gather(mine)) => place(cx, mine) - here,
        _ => Vec2::Y,
    };
    let door = here
        + toward.normalize_or(Vec2::Y) * (piece.kind.stats().radius + 1.0)
        + cx.random().direction() * 0.3;
    let unit = spawn_piece(cx, kind, piece.owner, door, 1.0)?;
    cx.announce(Happening::Finished(*cx.get(unit)?, map::ground(door)))?;
    commands::give(cx, unit, rally, false)
}

fn look_round(cx: &mut Context) -> Result {
    for player in PLAYERS {
        let own = cx.iter::<Piece>().filter(|(_, piece)| piece.owner == Some(player));
        let seen = Cells::seen_from(own.map(|(node, _)| place(cx, node)));
        let is_foreign = |node| cx.get::<Piece>(node).is_ok_and(|piece| piece.owner != Some(player));
        let hidden = cx.iter::<Building>().filter(|&(node, it)| !it.is_found && is_foreign(node));
        for node in hidden.map(|it| it.0).filter(|&node| seen.has(place(cx, node))).collect::<Vec<_>>() {
            cx.get_mut::<Building>(node)?.is_found = true;
        }
        let side = &mut cx.service_mut::<Ledger>()?.sides[player.index()];
        side.explored.add(&seen);
        side.seen = seen;
    }
    Ok(())
}

//! How a match begins.

use serde::{Deserialize, Serialize};
use viewfinder::prelude::*;

use super::commands::give;
use super::kinds::Kind;
use super::state::*;
use crate::map::{self, for_player};

const WORKERS: u32 = 6;
const STARTING_GOLD: u32 = 200;
const MARCH_GOAL: Vec2 = vec2(75.0, 0.0);

/// The host's choice, which reaches the guest and the record.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Scenario {
    Duel,
    /// So many units walk over the bridge.
    March(u32),
    /// A duel that starts with so many units in all.
    Battle(u32),
}

pub fn set_up(cx: &mut Context) -> Result {
    let mesh = lay_out_ground(cx)?;
    let units = match cx.match_settings()? {
        Scenario::March(units) => {
            cx.spawn(()).name("goal").at_3d(map::ground(MARCH_GOAL));
            let troops = spawn_army(cx, &mesh, Player(0), -MARCH_GOAL, units)?;
            return troops.into_iter().try_for_each(|it| give(cx, it, Some(Order::Move(MARCH_GOAL)), false));
        }
        Scenario::Battle(units) => units,
        Scenario::Duel => 2 * WORKERS,
    };
    for (player, units) in PLAYERS.into_iter().zip([units.div_ceil(2), units / 2]) {
        let own = |point| for_player(player, point);
        cx.service_mut::<Ledger>()?.sides[player.index()].gold = STARTING_GOLD;
        let mines = map::MINES.map(|(point, _)| spawn_piece(cx, Kind::Mine, None, own(point), 1.0));
        let dig = mines.into_iter().next().transpose()?.map(Order::Gather);
        let hall = spawn_piece(cx, Kind::Hall, Some(player), own(map::BASE), 1.0)?;
        cx.get_mut::<Building>(hall)?.rally = dig;
        for index in 0..units.min(WORKERS) {
            let point = map::BASE + Vec2::from_angle(2.6 + 0.25 * index as f32) * 8.0;
            let worker = spawn_piece(cx, Kind::Worker, Some(player), own(point), 1.0)?;
            give(cx, worker, dig, false)?;
        }
        spawn_army(cx, &mesh, player, map::FRONT, units.saturating_sub(WORKERS))?;
    }
    Ok(())
}

fn lay_out_ground(cx: &mut Context) -> Result<NavMesh> {
    cx.spawn(Collider3d::height_field(map::FIELD.clone()));
    for (span, length) in map::bridge_spans() {
        cx.spawn(span).children(|cx| {
            cx.spawn(Collider3d::cuboid(length, 0.4, map::BRIDGE_WIDTH)).at_xyz(0.0, -0.2, 0.0);
            for side in [-0.5, 0.5] {
                cx.spawn(Collider3d::cuboid(length, 2.0, 0.6)).at_xyz(0.0, 0.0, side * map::BRIDGE_WIDTH);
            }
        });
    }
    for (center, radius) in map::groves() {
        cx.spawn(NavArea::blocked().circle(radius)).at_3d(map::ground(center));
    }
    // Water is waded only at the fords, whose bed is above the bottom of this box.
    let Rect { min, max } = map::PLAYABLE;
    let within = Bounds3d::from_corners(vec3(min.x, map::WATER_LEVEL - 0.4, min.y), vec3(max.x, 12.0, max.y));
    let surface = NavSurface::colliders().radius(0.5).cell_size(0.5).slope_limit(0.6).step_height(0.45);
    let surface = cx.spawn(surface.within(within)).name("walkable").try_id()?;
    cx.nav_mesh(surface)
}

/// Puts soldiers on the open ground round a point of the first player's half.
fn spawn_army(
    cx: &mut Context,
    mesh: &NavMesh,
    player: Player,
    center: Vec2,
    count: u32,
) -> Result<Vec<NodeId>> {
    let spiral = (0..60_000_u16)
        .map(f32::from)
        .map(|step| center + Vec2::from_angle(step * 2.399_963) * step.sqrt() * 0.7);
    let open = spiral.filter(|point| point.x < -17.0).map(|point| for_player(player, point));
    let start = map::ground(for_player(player, center));
    let is_open = |&point: &Vec2| {
        mesh.is_walkable(map::ground(point)) && mesh.is_reachable(start, map::ground(point)).unwrap_or(false)
    };
    let kinds = [Kind::Knight, Kind::Archer, Kind::Knight].into_iter().cycle();
    let soldiers = open.filter(is_open).zip(kinds).take(count as usize);
    soldiers.map(|(point, kind)| spawn_piece(cx, kind, Some(player), point, 1.0)).collect()
}

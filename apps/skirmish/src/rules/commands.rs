//! What a player can tell the match. The computer has no other means.

use std::f32::consts::TAU;

use serde::{Deserialize, Serialize};
use viewfinder::prelude::*;

use super::combat::defeat;
use super::formation::Formation;
use super::kinds::Kind;
use super::state::*;
use crate::map;

const LONGEST_QUEUE: usize = 6;
const MOST_ORDERS: usize = 32;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Goal {
    Move(Vec2, Formation),
    Charge(Vec2, Formation),
    /// Whatever suits it: to attack it, dig in it, or build or mend it.
    Piece(SharedId),
    Found(Kind, Vec2),
    Stop,
    Hold,
}

#[derive(Clone, Serialize, Deserialize)]
pub enum Instruction {
    /// For a building, the goal is that of the units that it will train.
    Send {
        pieces: Vec<SharedId>,
        goal: Goal,
        is_queued: bool,
    },
    Train(SharedId, Kind),
    /// Takes back the last unit of a building's queue, or the building itself if it is not finished.
    Cancel(SharedId),
    Resign,
}

impl SharedCommand for Instruction {
    fn apply(self, cx: &mut Context, player: Player) -> Result {
        match self {
            Self::Send { pieces, goal, is_queued } => {
                let pieces = pieces.into_iter().filter_map(|id| own(cx, id, player).ok()).collect();
                send(cx, player, pieces, goal, is_queued)
            }
            Self::Train(id, kind) => train(cx, player, own(cx, id, player)?, kind),
            Self::Cancel(id) => cancel(cx, player, own(cx, id, player)?),
            Self::Resign => defeat(cx, player),
        }
    }
}

fn require(holds: bool, otherwise: &'static str) -> Result {
    if holds { Ok(()) } else { Err(Error::other(otherwise)) }
}

fn own(cx: &Context, id: SharedId, player: Player) -> Result<NodeId> {
    let node = cx.node_of(id)?;
    require(cx.get::<Piece>(node)?.owner == Some(player), "That is not yours").map(|()| node)
}

fn pay(cx: &mut Context, player: Player, kind: Kind) -> Result {
    let gold = &mut cx.service_mut::<Ledger>()?.sides[player.index()].gold;
    *gold = gold.checked_sub(kind.stats().cost).ok_or_else(|| Error::other("Not enough gold"))?;
    Ok(())
}

fn train(cx: &mut Context, player: Player, node: NodeId, kind: Kind) -> Result {
    let (count, room) = population(cx, player);
    require(cx.get::<Piece>(node)?.kind.stats().trains.contains(&kind), "It does not train those")?;
    require(is_built(cx, node), "It is not finished yet")?;
    require(cx.get::<Building>(node)?.queue.len() < LONGEST_QUEUE, "Its queue is full")?;
    require(count < room, "No room for more units: build a house")?;
    pay(cx, player, kind)?;
    cx.get_mut::<Building>(node)?.queue.push(kind);
    Ok(())
}

fn cancel(cx: &mut Context, player: Player, node: NodeId) -> Result {
    let building = cx.get_mut::<Building>(node)?;
    let refund = if building.built < 1.0 {
        let cost = cx.get::<Piece>(node)?.kind.stats().cost;
        cx.despawn(node);
        cost * 3 / 4
    } else {
        building.queue.pop().map_or(0, |kind| kind.stats().cost)
    };
    cx.service_mut::<Ledger>()?.sides[player.index()].gold += refund;
    Ok(())
}

/// Says why a building cannot stand at a point, if it cannot.
pub fn check_site(cx: &Context, player: Player, kind: Kind, point: Vec2) -> Result {
    let (radius, mesh, center) = (kind.stats().radius, nav_mesh(cx)?, map::ground(point));
    require(cx.service::<Ledger>()?.sides[player.index()].explored.has(point), "Explore that place first")?;
    for (node, _) in cx.iter::<Building>() {
        let other = cx.get::<Piece>(node)?.kind;
        let gap = place(cx, node).distance(point) - radius - other.stats().radius;
        require(gap > 7.0 || (kind, other) != (Kind::Hall, Kind::Mine), "Too near the mine")?;
        require(gap > 1.0, "Something is in the way")?;
    }
    let around = (0..12_u8).map(|step| Vec2::from_angle(f32::from(step) * TAU / 12.0));
    let rim = around.map(|outward| map::ground(point + outward * radius));
    let is_dry = |at: Vec3| at.y > -0.6 && !(at.x.abs() < 20.0 && at.z.abs() < map::BRIDGE_WIDTH);
    let is_level =
        rim.chain([center]).all(|at| is_dry(at) && (at.y - center.y).abs() < 1.0 && mesh.is_walkable(at));
    require(is_level, "It needs level, open ground")
}

fn send(cx: &mut Context, player: Player, pieces: Vec<NodeId>, goal: Goal, is_queued: bool) -> Result {
    let (mut units, buildings): (Vec<_>, Vec<_>) = pieces.into_iter().partition(|&node| cx.has::<Unit>(node));
    let within = |point: Vec2| point.clamp(map::PLAYABLE.min, map::PLAYABLE.max);
    let order = match goal {
        Goal::Move(point, _) => Some(Order::Move(within(point))),
        Goal::Charge(point, _) => Some(Order::Charge(within(point))),
        Goal::Piece(id) => {
            let node = cx.node_of(id).map_err(|_| Error::other("That is gone"))?;
            Some(match cx.get::<Piece>(node)?.owner {
                None => Order::Gather(node),
                Some(owner) if owner != player => Order::Attack(node),
                Some(_) if cx.has::<Building>(node) => Order::Build(node),
                Some(_) => Order::Move(place(cx, node)),
            })
        }
        Goal::Found(kind, point) => {
            units.retain(|&unit| cx.get::<Piece>(unit).is_ok_and(|piece| piece.kind == Kind::Worker));
            require(Kind::BUILDINGS.contains(&kind) && !units.is_empty(), "Only a worker can build")?;
            check_site(cx, player, kind, point)?;
            pay(cx, player, kind)?;
            Some(Order::Build(spawn_piece(cx, kind, Some(player), point, 0.0)?))
        }
        Goal::Hold => Some(Order::Hold),
        Goal::Stop => None,
    };
    for building in buildings {
        cx.get_mut::<Building>(building)?.rally = order;
    }
    let spots = match goal {
        Goal::Move(point, shape) | Goal::Charge(point, shape) => {
            shape.spots(cx, &mut units, within(point))?
        }
        _ => Vec::new(),
    };
    for (index, unit) in units.into_iter().enumerate() {
        let own_order = match (order, spots.get(index)) {
            (Some(Order::Move(_)), Some(&spot)) => Some(Order::Move(spot)),
            (Some(Order::Charge(_)), Some(&spot)) => Some(Order::Charge(spot)),
            _ => order,
        };
        give(cx, unit, own_order, is_queued)?;
    }
    Ok(())
}

pub fn give(cx: &mut Context, unit: NodeId, order: Option<Order>, is_queued: bool) -> Result {
    let order = match order {
        Some(Order::Gather(node) | Order::Build(node)) if cx.get::<Piece>(unit)?.kind.is_soldier() => {
            cx.is_alive(node).then(|| Order::Move(place(cx, node)))
        }
        order => order,
    };
    let orders = &mut cx.get_mut::<Unit>(unit)?.orders;
    // A worker who is called away from the mine to build goes back to it afterwards.
    let resumes = matches!(order, Some(Order::Build(_)));
    let digging = orders.pop_if(|last| matches!(last, Order::Gather(_))).filter(|_| resumes);
    orders.retain(|&old| is_queued && old != Order::Hold);
    orders.extend(order.into_iter().chain(digging));
    orders.truncate(MOST_ORDERS);
    Ok(())
}

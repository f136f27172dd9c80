//! Finding enemies, and hurting them.

use viewfinder::prelude::*;

use super::kinds::Kind;
use super::state::*;
use crate::map::SIDE;

const CELL: f32 = 8.0;
const ARROW_SPEED: f32 = 26.0;
/// From the start of a swing, or of drawing a bow, to the blow.
const WIND_UP: f32 = 0.3;

struct Target {
    /// Its side, row and column.
    key: (u8, u8, u8),
    node: NodeId,
    point: Vec2,
    kind: Kind,
}

/// All that can be attacked, sorted by side and cell, so that neighbours are found without looking at the rest.
pub struct Targets(Vec<Target>);

fn cell(along: f32) -> u8 {
    ((along + SIDE / 2.0) / CELL) as u8
}

impl Targets {
    pub fn of(cx: &Context) -> Self {
        let targets = cx.iter::<Piece>().filter_map(|(node, piece)| {
            let point = place(cx, node);
            Some(Target {
                key: (piece.owner?.0, cell(point.y), cell(point.x)),
                node,
                point,
                kind: piece.kind,
            })
        });
        let mut targets: Vec<_> = targets.collect();
        targets.sort_by_key(|target| target.key);
        Self(targets)
    }

    /// The nearest enemy whose edge is within `range` of a piece's. Units count as nearer than buildings.
    pub fn enemy_near(&self, piece: &Piece, point: Vec2, range: f32) -> Option<NodeId> {
        let (side, range) = (1 - piece.owner?.0, range + piece.kind.stats().radius);
        let (least, most) =
            (point - range - Kind::Hall.stats().radius, point + range + Kind::Hall.stats().radius);
        let rows = (cell(least.y)..=cell(most.y)).flat_map(|row| {
            let first = self.0.partition_point(|target| target.key < (side, row, cell(least.x)));
            self.0[first..].iter().take_while(move |target| target.key <= (side, row, cell(most.x)))
        });
        let rated = rows.filter_map(|target| {
            let gap = target.point.distance(point) - target.kind.stats().radius;
            (gap <= range).then_some((gap + if target.kind.is_unit() { 0.0 } else { 8.0 }, target.node))
        });
        rated.min_by(|a, b| a.0.total_cmp(&b.0)).map(|it| it.1)
    }
}

/// Starts a blow, if the last is long enough ago.
pub fn strike(cx: &mut Context, node: NodeId, target: NodeId) -> Result {
    let (piece, now, rate) = (*cx.get::<Piece>(node)?, cx.ticks(), cx.tick_rate() as f32);
    if now < piece.ready_at {
        return Ok(());
    }
    let (stats, mut delay) = (piece.kind.stats(), WIND_UP);
    cx.get_mut::<Piece>(node)?.ready_at = now + (stats.seconds_a_blow * rate) as u64;
    if stats.reach > 2.0 {
        let from = cx.position_3d(node)? + Vec3::Y * if piece.kind.is_unit() { 1.6 } else { 7.5 };
        let to = cx.position_3d(target)? + Vec3::Y * 1.2;
        delay = from.distance(to) / ARROW_SPEED;
        cx.announce(Happening::Shot { from, to, seconds: delay })?;
    }
    let blow = Blow { lands_at: now + (delay * rate) as u64, target, damage: stats.damage };
    cx.service_mut::<Ledger>()?.blows.push(blow);
    Ok(())
}

pub fn land_blows(cx: &mut Context) -> Result {
    let now = cx.ticks();
    let due: Vec<_> = cx.service_mut::<Ledger>()?.blows.extract_if(.., |blow| blow.lands_at <= now).collect();
    for blow in due {
        if cx.is_alive(blow.target) {
            cx.announce(Happening::Hit(*cx.get(blow.target)?, cx.position_3d(blow.target)?))?;
            wear_down(cx, blow.target, blow.damage)?;
        }
    }
    Ok(())
}

/// Takes from a piece's health, and removes it if none is left. That may decide the match.
pub fn wear_down(cx: &mut Context, node: NodeId, amount: f32) -> Result {
    cx.get_mut::<Piece>(node)?.health -= amount;
    let piece = *cx.get::<Piece>(node)?;
    if piece.health > 0.0 {
        return Ok(());
    }
    cx.announce(Happening::Fell(piece, cx.transform_3d(node)?))?;
    cx.despawn(node);
    let has_no_hall = |cx: &Context| !all_of(cx, Kind::Hall, piece.owner).any(|hall| is_built(cx, hall));
    piece
        .owner
        .filter(|_| piece.kind == Kind::Hall && has_no_hall(cx))
        .map_or(Ok(()), |loser| defeat(cx, loser))
}

pub fn defeat(cx: &mut Context, loser: Player) -> Result {
    cx.service_mut::<Ledger>()?.winner.get_or_insert(Player(1 - loser.0));
    cx.quit();
    Ok(())
}

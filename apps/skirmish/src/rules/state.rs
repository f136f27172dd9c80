//! All that a match consists of. It is plain data, so it can be saved, compared and wound back.

use serde::{Deserialize, Serialize};
use viewfinder::prelude::*;

use super::kinds::Kind;
use super::sight::Cells;
use crate::map;

pub const PLAYERS: [Player; 2] = [Player(0), Player(1)];
const MOST_ROOM: u32 = 150;

/// A unit, a building or a mine.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Piece {
    pub kind: Kind,
    pub owner: Option<Player>,
    pub health: f32,
    /// The tick from which it can strike again.
    pub ready_at: u64,
    /// In which of the ticks between two of its decisions it makes the next.
    pub phase: u8,
}
impl Component for Piece {}

impl Piece {
    pub fn health_share(&self) -> f32 {
        self.health / self.kind.stats().health
    }
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Order {
    Move(Vec2),
    /// Like `Move`, but it fights all that it meets.
    Charge(Vec2),
    Attack(NodeId),
    Gather(NodeId),
    Build(NodeId),
    Hold,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub enum Activity {
    #[default]
    Idle,
    Walking,
    Working,
    Fighting,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Unit {
    pub orders: Vec<Order>,
    pub activity: Activity,
    /// The gold that it has dug and not yet brought home.
    pub load: f32,
}
impl Component for Unit {}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Building {
    /// From 0 to 1.
    pub built: f32,
    pub queue: Vec<Kind>,
    /// The seconds spent on the first of the queue.
    pub trained: f32,
    /// What its new units are told to do.
    pub rally: Option<Order>,
    /// Whether the other side has ever seen it.
    #[serde(default)]
    pub is_found: bool,
}
impl Component for Building {}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Side {
    pub gold: u32,
    pub seen: Cells,
    pub explored: Cells,
}

/// A sword's swing or an arrow that has yet to land.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Blow {
    pub lands_at: u64,
    pub target: NodeId,
    pub damage: f32,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Ledger {
    pub sides: [Side; 2],
    pub blows: Vec<Blow>,
    pub winner: Option<Player>,
}
impl Service for Ledger {}

/// What the local stage is told of, for its effects and sounds.
#[derive(Clone, Copy)]
pub enum Happening {
    Shot { from: Vec3, to: Vec3, seconds: f32 },
    Hit(Piece, Vec3),
    Fell(Piece, Transform3d),
    Finished(Piece, Vec3),
    Paid(Vec3),
}

pub fn spawn_piece(
    cx: &mut Context,
    kind: Kind,
    owner: Option<Player>,
    point: Vec2,
    built: f32,
) -> Result<NodeId> {
    let stats = kind.stats();
    let health = stats.health * (0.1 + 0.9 * built);
    let piece = Piece { kind, owner, health, ready_at: 0, phase: cx.random().range(0..60) };
    if kind.is_unit() {
        let unit = (piece, Unit::default(), NavAgent::new(stats.radius, stats.speed));
        return cx.spawn(unit).name("unit").at_3d(map::ground(point)).try_id();
    }
    let footprint = NavArea::blocked().circle(stats.radius);
    let building = (piece, Building { built, ..Building::default() }, footprint);
    cx.spawn(building).name(stats.name.to_lowercase()).at_3d(map::ground(point)).try_id()
}

pub fn place(cx: &Context, node: NodeId) -> Vec2 {
    cx.position_3d(node).unwrap_or_default().xz()
}

pub fn nav_mesh(cx: &Context) -> Result<&NavMesh> {
    cx.settled_nav_mesh(cx.find("walkable")?).ok_or_else(|| Error::other("the map is not ready"))
}

pub fn is_built(cx: &Context, node: NodeId) -> bool {
    cx.get::<Building>(node).is_ok_and(|building| building.built >= 1.0)
}

/// Whether a player can see a piece. Buildings stay on the map once they have been found.
pub fn is_known(cx: &Context, player: Player, node: NodeId) -> bool {
    let Ok((piece, ledger)) = cx.get::<Piece>(node).and_then(|it| Ok((it, cx.service::<Ledger>()?))) else {
        return false;
    };
    match piece.kind.is_unit() {
        _ if piece.owner.is_none_or(|owner| owner == player) => true,
        true => ledger.sides[player.index()].seen.has(place(cx, node)),
        false => cx.get::<Building>(node).is_ok_and(|building| building.is_found),
    }
}

/// The pieces of one kind and owner.
pub fn all_of(cx: &Context, kind: Kind, owner: Option<Player>) -> impl Iterator<Item = NodeId> {
    cx.iter::<Piece>().filter(move |(_, piece)| piece.kind == kind && piece.owner == owner).map(|it| it.0)
}

pub fn nearest(cx: &Context, point: Vec2, nodes: impl Iterator<Item = NodeId>) -> Option<NodeId> {
    nodes.min_by(|&a, &b| place(cx, a).distance(point).total_cmp(&place(cx, b).distance(point)))
}

/// How many units a player has or is training, and how many there is room for.
pub fn population(cx: &Context, player: Player) -> (u32, u32) {
    let (mut count, mut room) = (0, 0);
    for (node, piece) in cx.iter::<Piece>().filter(|(_, piece)| piece.owner == Some(player)) {
        count += cx.get::<Building>(node).map_or(1, |building| building.queue.len() as u32);
        room += if is_built(cx, node) { piece.kind.stats().room } else { 0 };
    }
    (count, room.min(MOST_ROOM))
}

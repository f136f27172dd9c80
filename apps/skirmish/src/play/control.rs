//! What the person at this machine has selected and is about to do, and how that becomes commands.

use serde::{Deserialize, Serialize};
use viewfinder::prelude::*;

use crate::art::palette::{BAD, GOLD, GOOD};
use crate::art::{Art, Sounds};
use crate::map;
use crate::rules::*;

/// What the next left click does.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub enum Aim {
    #[default]
    Select,
    Charge,
    Found(Kind),
}

/// It names pieces by their shared ids, since proxies are made anew after a load or a seek.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Controls {
    /// Sorted.
    pub selected: Vec<SharedId>,
    pub groups: [Vec<SharedId>; 10],
    pub aim: Aim,
    pub formation: Formation,
    pub followed: Option<SharedId>,
    /// Where and in which tick the player was last told of an attack.
    pub alarm: Option<(Vec2, u64)>,
    pub sees_all: bool,
    pub has_begun: bool,
}
impl Service for Controls {}

/// What a button does.
pub type Act = fn(&mut Context) -> Result;

/// A line for the player to read.
pub struct Notice(pub String);

pub fn me(cx: &Context) -> Option<Player> {
    cx.match_info()?.player
}

/// The player whose fog of war is shown, if any is.
pub fn viewer(cx: &Context) -> Option<Player> {
    me(cx).filter(|_| cx.service::<Controls>().is_ok_and(|it| !it.sees_all))
}

/// What that player sees.
pub fn fog(cx: &Context) -> Option<&Side> {
    Some(&cx.shared().ok()?.service::<Ledger>().ok()?.sides[viewer(cx)?.index()])
}

pub fn piece_of(cx: &Context, id: SharedId) -> Option<Piece> {
    cx.get_shared(cx.node_of(id).ok()?).ok().copied()
}

pub struct Selected {
    pub id: SharedId,
    pub proxy: NodeId,
    pub piece: Piece,
}

/// The selected pieces that are still there, and in sight.
pub fn selection(cx: &Context) -> Vec<Selected> {
    let selected = |&id| {
        let proxy = cx.node_of(id).ok().filter(|&proxy| cx.is_shown(proxy))?;
        Some(Selected { id, proxy, piece: piece_of(cx, id)? })
    };
    cx.service::<Controls>().into_iter().flat_map(|it| &it.selected).filter_map(selected).collect()
}

pub fn own_selection(cx: &Context) -> Vec<Selected> {
    let me = me(cx);
    selection(cx).into_iter().filter(|it| me.is_some() && it.piece.owner == me).collect()
}

pub fn select(cx: &mut Context, mut ids: Vec<SharedId>, is_added: bool) -> Result {
    ids.extend(own_selection(cx).iter().map(|it| it.id).filter(|_| is_added));
    ids.sort();
    ids.dedup();
    let controls = cx.service_mut::<Controls>()?;
    (controls.selected, controls.aim) = (ids, Aim::Select);
    Ok(())
}

pub fn aim(cx: &mut Context, aim: Aim) -> Result {
    cx.service_mut::<Controls>().map(|controls| controls.aim = aim)
}

pub fn look_at(cx: &mut Context, point: Vec2) -> Result {
    cx.get_mut::<RtsCamera>(cx.find("camera")?).map(|camera| camera.center = map::ground(point))
}

pub fn play(cx: &mut Context, sound: fn(&Sounds) -> &Sound) -> Result {
    cx.play_sound(Playback::new(sound(&cx.service::<Art>()?.sounds)));
    Ok(())
}

pub fn notify(cx: &mut Context, text: impl ToString) -> Result {
    cx.send(Notice(text.to_string()));
    Ok(())
}

pub fn refuse(cx: &mut Context, reason: impl ToString) -> Result {
    notify(cx, reason)?;
    play(cx, |it| &it.refusal)
}

pub fn ring(cx: &Context, radius: f32, color: Color) -> Result<Decal> {
    let width = 0.13 + 0.03 * radius;
    Ok(Decal::ring(radius, color).thickness(width / radius).reach(radius).onto(cx.find("ground")?))
}

pub fn ring_color(cx: &Context, piece: Piece) -> Color {
    piece.owner.map_or(GOLD, |owner| if me(cx).is_none_or(|me| me == owner) { GOOD } else { BAD })
}

/// Sends the selection, and answers at once, since the command itself takes a moment over a network.
pub fn order(cx: &mut Context, goal: Goal) -> Result {
    let pieces: Vec<_> = own_selection(cx).iter().map(|it| it.id).collect();
    if pieces.is_empty() {
        return Ok(());
    }
    let is_queued = cx.modifiers().shift;
    cx.send_command(&Instruction::Send { pieces, goal, is_queued })?;
    if !is_queued {
        aim(cx, Aim::Select)?;
    }
    let mark = match goal {
        Goal::Move(point, _) => Some((map::ground(point), 1.5, GOOD)),
        Goal::Charge(point, _) => Some((map::ground(point), 1.5, BAD)),
        Goal::Piece(id) => piece_of(cx, id).zip(cx.node_of(id).ok()).map(|(piece, proxy)| {
            (map::ground(place(cx, proxy)), piece.kind.stats().radius + 1.5, ring_color(cx, piece))
        }),
        _ => None,
    };
    if let Some((point, radius, color)) = mark {
        let shrink =
            Tween::scale_3d(vec3(0.4, 1.0, 0.4), 0.45).with(Tween::opacity(0.0, 0.45)).then_despawn();
        let ring = ring(cx, radius, color)?;
        cx.spawn((ring, shrink, Transient)).at_3d(point);
    }
    play(cx, |it| &it.order)
}

/// What a click that gives an order means at this point of the map, where there may be a piece.
pub fn order_at(cx: &mut Context, point: Vec2, target: Option<SharedId>) -> Result {
    let &Controls { aim, formation, .. } = cx.service()?;
    let target =
        target.filter(|&id| piece_of(cx, id).is_some_and(|it| it.owner != me(cx) || !it.kind.is_unit()));
    let goal = match (aim, target) {
        (Aim::Found(kind), _) => match check_site(cx.shared()?, me(cx).unwrap_or_default(), kind, point) {
            Ok(()) => Goal::Found(kind, point),
            Err(reason) => return refuse(cx, reason),
        },
        (_, Some(id)) => Goal::Piece(id),
        (Aim::Charge, None) => Goal::Charge(point, formation),
        (Aim::Select, None) => Goal::Move(point, formation),
    };
    order(cx, goal)
}

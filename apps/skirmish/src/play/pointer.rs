//! Selecting and ordering with the mouse. These listeners hear of the main view and the small one alike.

use viewfinder::prelude::*;

use super::control::*;
use crate::art::Art;
use crate::art::palette::{BAD, GOOD};
use crate::map;
use crate::rules::*;

/// How near to a unit a click on the ground still counts as one on the unit.
const FORGIVENESS: f32 = 1.1;

pub fn listen(cx: &mut Context, root: NodeId) -> Result {
    cx.listen(root, press)?;
    cx.listen(root, click)?;
    cx.listen(root, drag)?;
    cx.listen(root, end_drag).map(drop)
}

pub fn spawn(cx: &mut Context) -> Result {
    let marquee = Shape::new(GOOD.with_alpha(0.12)).border(1.5, GOOD);
    cx.spawn(marquee).name("marquee").layer(1).visible(false);
    let ghost = cx.spawn((Unpickable, Transform3d::IDENTITY)).update(move_ghost);
    ghost.watch(|controls: &Controls| controls.aim, show_aim).finish()
}

/// The point of the map under the pointer, and the piece there.
fn under(cx: &Context, pointer: &Pointer) -> Option<(Vec2, Option<SharedId>)> {
    let point = pointer.surface?.point.xz();
    let beside = || {
        let shared = cx.shared().ok()?;
        let unit = nearest(shared, point, shared.iter::<Unit>().map(|it| it.0))?;
        shared.shared_id(unit).ok().filter(|_| place(shared, unit).distance(point) < FORGIVENESS)
    };
    let hit =
        pointer.target.and_then(|node| cx.shared_id(node).ok()).filter(|&id| piece_of(cx, id).is_some());
    Some((point, hit.or_else(beside).filter(|&id| cx.node_of(id).is_ok_and(|proxy| cx.is_shown(proxy)))))
}

/// Orders are given at the press, since a hand in a hurry seldom holds still for a click.
fn press(cx: &mut Context, press: &Press) -> Result {
    match (press.button, cx.service::<Controls>()?.aim, under(cx, press)) {
        (MouseButton::Right, Aim::Select, Some((point, target))) => order_at(cx, point, target),
        (MouseButton::Right, ..) => aim(cx, Aim::Select),
        _ => Ok(()),
    }
}

fn click(cx: &mut Context, click: &Click) -> Result {
    let Some((point, target)) = under(cx, click).filter(|_| click.button == MouseButton::Left) else {
        return Ok(());
    };
    if cx.service::<Controls>()?.aim != Aim::Select {
        return order_at(cx, point, target);
    }
    let Some((id, piece)) = target.and_then(|id| Some((id, piece_of(cx, id)?))) else {
        return select(cx, Vec::new(), click.modifiers.shift);
    };
    let is_added = click.modifiers.shift && piece.owner == me(cx);
    if click.count > 1 || click.modifiers.control {
        let whole = Rect::from_size(cx.screen_size());
        let alike = seen_in(cx, &click.path, whole, |it| (it.kind, it.owner) == (piece.kind, piece.owner));
        select(cx, [alike, vec![id]].concat(), is_added)
    } else if is_added && cx.service::<Controls>()?.selected.contains(&id) {
        cx.service_mut::<Controls>().map(|controls| controls.selected.retain(|&other| other != id))
    } else {
        select(cx, vec![id], is_added)
    }
}

fn seen_in(cx: &Context, path: &HitPath, area: Rect, is_wanted: impl Fn(Piece) -> bool) -> Vec<SharedId> {
    let ids = cx.select_3d(path, area).into_iter().filter_map(|node| cx.shared_id(node).ok());
    ids.filter(|&id| piece_of(cx, id).is_some_and(&is_wanted)).collect()
}

fn drag(cx: &mut Context, drag: &Drag) -> Result {
    if drag.button != MouseButton::Left || cx.service::<Controls>()?.aim != Aim::Select {
        return Ok(());
    }
    let (marquee, area) = (cx.find("marquee")?, Rect::from_corners(drag.start, drag.point));
    cx.set_position(marquee, area.min)?;
    cx.set_size(marquee, area.size())?;
    cx.set_visible(marquee, true)
}

fn end_drag(cx: &mut Context, end: &DragEnd) -> Result {
    let (marquee, me) = (cx.find("marquee")?, me(cx));
    let was_selecting = cx.is_self_visible(marquee);
    cx.set_visible(marquee, false)?;
    if end.button != MouseButton::Left || end.is_cancelled {
        return Ok(());
    }
    if !was_selecting {
        return under(cx, end).map_or(Ok(()), |(point, target)| order_at(cx, point, target));
    }
    let area = Rect::from_size(cx.size(marquee)?).translated(cx.position(marquee)?);
    let mut found = seen_in(cx, &end.path, area, |piece| me.is_none() || piece.owner == me);
    // Buildings count only in a box that has no unit.
    if found.iter().any(|&id| piece_of(cx, id).is_some_and(|piece| piece.kind.is_unit())) {
        found.retain(|&id| piece_of(cx, id).is_some_and(|piece| piece.kind.is_unit()));
    }
    select(cx, found, end.modifiers.shift)
}

fn show_aim(cx: &mut Context, &aim: &Aim) -> Result {
    let cursor = if aim == Aim::Charge { Cursor::Crosshair } else { Cursor::Default };
    cx.insert(cx.find("ground")?, cursor)?;
    cx.set_visible(cx.node(), false)?;
    let Aim::Found(kind) = aim else { return Ok(()) };
    let looks = cx.service::<Art>()?.looks(kind, me(cx), Animation::none());
    cx.insert(cx.node(), looks)
}

fn move_ghost(cx: &mut Context) -> Result {
    let Aim::Found(kind) = cx.service::<Controls>()?.aim else { return Ok(()) };
    let (ghost, hit) = (cx.node(), cx.pointer_position().and_then(|point| cx.pick(point)?.surface));
    cx.set_visible(ghost, hit.is_some())?;
    let Some(point) = hit.map(|surface| surface.point.xz()) else { return Ok(()) };
    let fits = check_site(cx.shared()?, me(cx).unwrap_or_default(), kind, point).is_ok();
    cx.set_color(ghost, if fits { GOOD.lighter(0.5) } else { BAD }.with_alpha(0.7))?;
    cx.set_position_3d(ghost, map::ground(point))
}

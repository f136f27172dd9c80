//! The keys that select. Those that give orders belong to the buttons of the command panel.

use viewfinder::prelude::*;

use super::control::*;
use crate::rules::*;

const DIGITS: [Key; 10] = {
    use Key::*;
    [Digit0, Digit1, Digit2, Digit3, Digit4, Digit5, Digit6, Digit7, Digit8, Digit9]
};

pub fn key_down(cx: &mut Context, press: &KeyDown) -> Result {
    if press.is_repeat || cx.shared().is_err() {
        return Ok(());
    }
    if let Some(number) = DIGITS.iter().position(|&digit| digit == press.key) {
        return use_group(cx, number, press.modifiers);
    }
    match press.logical {
        Key::KeyX => select(cx, own(cx, |piece, _| piece.kind.is_soldier())?, false),
        Key::KeyI => select_next(cx, own(cx, |piece, is_idle| piece.kind == Kind::Worker && is_idle)?),
        Key::KeyB => select_next(cx, own(cx, |piece, _| !piece.kind.stats().trains.is_empty())?),
        Key::Space => cx.service::<Controls>()?.alarm.map_or(Ok(()), |(point, _)| look_at(cx, point)),
        _ => Ok(()),
    }
}

/// The player's pieces that pass a test, which is also told whether the piece has no orders.
pub fn own(cx: &Context, is_wanted: fn(&Piece, bool) -> bool) -> Result<Vec<SharedId>> {
    let (shared, me) = (cx.shared()?, me(cx));
    let is_idle = |node| shared.get::<Unit>(node).is_ok_and(|unit| unit.orders.is_empty());
    let wanted = shared.iter::<Piece>().filter(|&(node, it)| it.owner == me && is_wanted(it, is_idle(node)));
    wanted.map(|(node, _)| shared.shared_id(node)).collect()
}

/// Goes to the one of these that comes after the selected one.
pub fn select_next(cx: &mut Context, mut ids: Vec<SharedId>) -> Result {
    ids.sort();
    let current = cx.service::<Controls>()?.selected.first().copied();
    let Some(&next) = ids.iter().find(|&&id| Some(id) > current).or(ids.first()) else { return Ok(()) };
    look_at(cx, place(cx, cx.node_of(next)?))?;
    select(cx, vec![next], false)
}

fn use_group(cx: &mut Context, number: usize, modifiers: Modifiers) -> Result {
    let selected: Vec<_> = selection(cx).iter().map(|it| it.id).collect();
    if modifiers.control || modifiers.meta {
        notify(cx, format!("Group {number} is set"))?;
        return cx.service_mut::<Controls>().map(|controls| controls.groups[number] = selected);
    }
    let mut group = cx.service::<Controls>()?.groups[number].clone();
    group.retain(|&id| piece_of(cx, id).is_some());
    match group.first() {
        Some(&first) if group == selected => look_at(cx, place(cx, cx.node_of(first)?)),
        Some(_) => select(cx, group, modifiers.shift),
        None => Ok(()),
    }
}

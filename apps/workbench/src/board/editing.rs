//! Selecting, moving, wiring, adding and deleting cards.
//!
//! One set of listeners on the backdrop serves every card, through whichever window, minimap or lens it is seen.

use viewfinder::prelude::*;

use super::card::{self, Card, OUTPUT, SIZE, Wire};
use super::model::{Board, KINDS, NewCard, OVERVIEW};

/// What the drag on the board is doing.
enum Gesture {
    /// Each selected card, and where it was.
    Move(Vec<(NodeId, Vec2)>),
    /// The box, and what was selected before it.
    Select(NodeId, Vec<NodeId>),
    Wire(NodeId),
}

impl Component for Gesture {}

pub fn add_card(cx: &mut Context, kind: usize, at: Vec2) -> Result<NodeId> {
    let &Board { root, made, .. } = cx.service()?;
    let parts = (Card { kind, number: made + 1, ..Card::default() }, Collider::rect(), Cursor::Grab);
    let card = cx.spawn(parts).child_of(root).order(1).at(at.x, at.y).size(SIZE.x, SIZE.y).try_id()?;
    cx.spawn(Shape::new(KINDS[kind].color)).child_of(card).size(SIZE.x, SIZE.y).mask(OVERVIEW);
    let board = cx.service_mut::<Board>()?;
    board.made += 1;
    board.cards.push(card);
    Ok(card)
}

pub fn select(cx: &mut Context, mut cards: Vec<NodeId>) -> Result {
    cards.sort_unstable();
    cards.dedup();
    let before = std::mem::replace(&mut cx.service_mut::<Board>()?.selected, cards.clone());
    for &card in before.iter().chain(&cards) {
        let is_selected = cards.binary_search(&card).is_ok();
        if cx.get::<Card>(card).is_ok_and(|card| card.is_selected != is_selected) {
            cx.get_mut::<Card>(card)?.is_selected = is_selected;
        }
    }
    Ok(())
}

pub fn delete_selected(cx: &mut Context) -> Result {
    let board = cx.service_mut::<Board>()?;
    let gone = std::mem::take(&mut board.selected);
    board.cards.retain(|card| gone.binary_search(card).is_err());
    for card in gone {
        cx.get::<Card>(card)?.wires().into_iter().chain([card]).for_each(|node| _ = cx.despawn(node));
    }
    Ok(())
}

/// Puts cards this far from where they were, but not off the board.
fn shift(cx: &mut Context, cards: &[(NodeId, Vec2)], by: Vec2) -> Result {
    let cards: Vec<_> = cards.iter().filter(|card| cx.is_alive(card.0)).collect();
    let (held, room) = (Rect::around(cards.iter().map(|card| card.1)), cx.size(cx.service::<Board>()?.root)?);
    let by = by.round().min(room - SIZE - held.max).max(-held.min);
    cards.iter().try_for_each(|&&(card, from)| cx.set_position(card, from + by))?;
    for &(card, _) in cards {
        cx.get::<Card>(card)?.wires().into_iter().try_for_each(|wire| card::lay_wire(cx, wire))?;
    }
    Ok(())
}

fn selected_places(cx: &Context) -> Result<Vec<(NodeId, Vec2)>> {
    cx.service::<Board>()?.selected.iter().map(|&card| Ok((card, cx.position(card)?))).collect()
}

pub fn nudge(cx: &mut Context, by: Vec2) -> Result {
    shift(cx, &selected_places(cx)?, by)
}

fn card_under(cx: &Context, pointer: &Pointer) -> Option<NodeId> {
    pointer.target.filter(|&target| cx.has::<Card>(target))
}

fn press(cx: &mut Context, press: &Press) -> Result {
    let (mut cards, adds) = (cx.service::<Board>()?.selected.clone(), press.modifiers.shift);
    match card_under(cx, press) {
        _ if press.button != MouseButton::Left => return Ok(()),
        Some(card) if cards.contains(&card) => cards.retain(|&other| other != card || !adds),
        Some(card) if adds => cards.push(card),
        None if adds => {}
        card => cards = card.into_iter().collect(),
    }
    select(cx, cards)
}

fn start(cx: &mut Context, drag: &DragStart) -> Result {
    let root = cx.node();
    let gesture = match card_under(cx, drag) {
        // What is not taken here pans the view.
        _ if drag.button != MouseButton::Left || cx.has::<Gesture>(root) => return Ok(()),
        None if drag.id != PointerId::Mouse => return Ok(()),
        None => {
            let accent = cx.theme().accent;
            let frame =
                cx.spawn(Shape::new(accent.faded(0.14)).border(1.5, accent)).child_of(root).order(2).id();
            Gesture::Select(frame, cx.service::<Board>()?.selected.clone())
        }
        Some(card) if drag.start.distance(cx.position(card)? + OUTPUT) < 16.0 => {
            Gesture::Wire(card::spawn_wire(cx, card, None)?)
        }
        Some(card) => {
            cx.raise(card)?;
            Gesture::Move(selected_places(cx)?)
        }
    };
    cx.consume_event();
    cx.insert(root, gesture)
}

fn follow(cx: &mut Context, drag: &Drag) -> Result {
    let (root, canvas) = (cx.node(), cx.service::<Board>()?.canvas);
    if drag.button != MouseButton::Left || !cx.has::<Gesture>(root) {
        return Ok(());
    }
    // Over another window on the board, the drag goes on in that one.
    let point =
        cx.pick(drag.screen).filter(|hit| hit.path.canvas() == canvas).map_or(drag.point, |hit| hit.point);
    cx.with(root, |cx, gesture: &mut Gesture| match gesture {
        Gesture::Move(cards) => shift(cx, cards, point - drag.start),
        Gesture::Wire(wire) => {
            let end = point - cx.position(*wire)?;
            cx.get_mut::<Wire>(*wire).map(|wire| wire.end = end)
        }
        Gesture::Select(frame, before) => {
            let area = Rect::from_corners(drag.start, drag.point);
            cx.set_position(*frame, area.min)?;
            cx.set_size(*frame, area.size())?;
            let inside = cx.pick_area(canvas, area).into_iter().filter(|&node| cx.has::<Card>(node));
            select(cx, inside.chain(before.iter().copied().filter(|&card| cx.is_alive(card))).collect())
        }
    })
}

fn finish(cx: &mut Context, end: &DragEnd) -> Result {
    let gesture = (end.button == MouseButton::Left).then(|| cx.remove::<Gesture>(cx.node()).ok());
    match gesture.flatten() {
        Some(Gesture::Move(cards)) if end.is_cancelled => return shift(cx, &cards, Vec2::ZERO),
        Some(Gesture::Select(frame, _)) => _ = cx.despawn(frame),
        Some(Gesture::Wire(wire)) => {
            let from = cx.get::<Wire>(wire)?.from;
            cx.despawn(wire);
            let is_sound = !end.is_cancelled && cx.is_alive(from);
            if let Some(hit) =
                cx.pick(end.screen).filter(|hit| is_sound && hit.node != from && cx.has::<Card>(hit.node))
            {
                let between = card::input_at(0).midpoint(card::input_at(1));
                return card::connect(cx, from, hit.node, usize::from(hit.local.y > between.y));
            }
        }
        _ => {}
    }
    Ok(())
}

pub fn install(cx: &mut Context, root: NodeId) -> Result {
    cx.listen(root, press)?;
    cx.listen(root, start)?;
    cx.listen(root, follow)?;
    cx.listen(root, finish)?;
    cx.listen(root, |cx, dropped: &Dropped<NewCard>| {
        let card = add_card(cx, dropped.payload.0, (dropped.point - SIZE / 2.0).round())?;
        select(cx, vec![card])
    })?;
    Ok(())
}

//! Selecting, moving, wiring, adding and deleting cards.
//!
//! One set of listeners on the backdrop serves every card, through whichever window, minimap or lens it is seen.

use viewfinder::prelude::*;

use super::card::{self, Card, OUTPUT, SIZE, Wire};
use super::model::{Board, KINDS, NewCard, OVERVIEW};

/// On the backdrop while a wire is being dragged: that wire.
struct Wiring(NodeId);

impl Component for Wiring {}

pub fn add_card(cx: &mut Context, kind: usize, at: Vec2) -> Result<NodeId> {
    let &Board { root, made, .. } = cx.service()?;
    let parts = (Card { kind, number: made + 1, ..Card::default() }, Selectable::rounded(8.0), Cursor::Grab);
    let card = cx.spawn(parts).child_of(root).order(1).at(at.x, at.y).size(SIZE.x, SIZE.y).try_id()?;
    cx.spawn(Shape::new(KINDS[kind].color)).child_of(card).size(SIZE.x, SIZE.y).mask(OVERVIEW);
    let board = cx.service_mut::<Board>()?;
    board.made += 1;
    board.cards.push(card);
    Ok(card)
}

pub fn select(cx: &mut Context, card: NodeId) -> Result {
    cx.service_mut::<Board>().map(|board| board.selected = vec![card])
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

/// A drag from a card's output draws a wire, and does not move the card.
fn start_wire(cx: &mut Context, drag: &DragStart) -> Result {
    let is_at_output = |&card: &NodeId| {
        cx.has::<Card>(card) && cx.position(card).is_ok_and(|at| drag.start.distance(at + OUTPUT) < 16.0)
    };
    let Some(card) = drag.target.filter(is_at_output).filter(|_| drag.button == MouseButton::Left) else {
        return Ok(());
    };
    cx.consume_event();
    let wire = card::spawn_wire(cx, card, None)?;
    cx.insert(cx.node(), Wiring(wire))
}

fn follow_wire(cx: &mut Context, drag: &Drag) -> Result {
    let (Ok(&Wiring(wire)), MouseButton::Left) = (cx.get(cx.node()), drag.button) else { return Ok(()) };
    // Over another window on the board, the drag goes on in that one.
    let canvas = cx.service::<Board>()?.canvas;
    let point =
        cx.pick_under(drag).filter(|hit| hit.path.canvas() == canvas).map_or(drag.point, |hit| hit.point);
    let end = point - cx.position(wire)?;
    cx.get_mut::<Wire>(wire).map(|wire| wire.end = end)
}

fn finish_wire(cx: &mut Context, end: &DragEnd) -> Result {
    let Some(Ok(Wiring(wire))) = (end.button == MouseButton::Left).then(|| cx.remove(cx.node())) else {
        return Ok(());
    };
    let from = cx.get::<Wire>(wire)?.from;
    cx.despawn(wire);
    let is_sound = !end.is_cancelled && cx.is_alive(from);
    let Some(hit) = cx.pick_under(end).filter(|hit| is_sound && hit.node != from && cx.has::<Card>(hit.node))
    else {
        return Ok(());
    };
    let between = card::input_at(0).midpoint(card::input_at(1));
    card::connect(cx, from, hit.node, usize::from(hit.local.y > between.y))
}

fn lay_wires(cx: &mut Context, moved: &SelectionMoved) -> Result {
    for &(card, _) in &moved.starts {
        let wires = cx.get::<Card>(card).map(Card::wires).unwrap_or_default();
        wires.into_iter().try_for_each(|wire| card::lay_wire(cx, wire))?;
    }
    moved.starts.iter().filter(|_| moved.starts.len() == 1).for_each(|start| _ = cx.raise(start.0));
    Ok(())
}

pub fn install(cx: &mut Context, root: NodeId) -> Result {
    cx.listen(root, start_wire)?;
    cx.listen(root, follow_wire)?;
    cx.listen(root, finish_wire)?;
    cx.listen(root, lay_wires)?;
    cx.insert(root, SelectionArea::new().confining().snapping(1.0).bind(|it: &mut Board| &mut it.selected))?;
    cx.listen(root, |cx, dropped: &Dropped<NewCard>| {
        let card = add_card(cx, dropped.payload.0, (dropped.point - SIZE / 2.0).round())?;
        select(cx, card)
    })?;
    Ok(())
}

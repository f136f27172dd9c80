//! The kinds of card, to drag onto the board, and a list of all that are on it.

use viewfinder::prelude::*;

use super::card::{self, Card};
use super::editing::{add_card, select};
use super::model::{Board, CLUSTER, HOME, KINDS, LookAt, NewCard};

const HELP: &str = "Drag to select, or from a dot to wire. Right-drag pans; the wheel zooms.";

/// A kind of card.
struct Chip(usize);

impl Widget for Chip {
    fn build(cx: &mut Context, node: NodeId) -> Result {
        let kind = cx.get::<Self>(node)?.0;
        cx.insert(node, (Interactive, Cursor::Grab))?;
        cx.listen(node, move |cx, drag: &DragStart| {
            cx.consume_event();
            cx.spawn((DragPreview::following(drag), Card { kind, ..Card::default() }))
                .size(card::SIZE.x, card::SIZE.y);
            cx.carry(NewCard(kind))
        })?;
        cx.listen_while_enabled(node, move |cx, intent: &Intent| {
            if *intent != Intent::Activate {
                return Ok(());
            }
            cx.consume_event();
            let beside = cx.service::<Board>()?.selected.first().and_then(|&card| cx.position(card).ok());
            let card = add_card(cx, kind, beside.map_or(CLUSTER * HOME, |place| place + 30.0))?;
            go_to(cx, card)
        })
    }

    fn measure(&self, cx: &Context, _: f32) -> Vec2 {
        vec2(80.0, cx.theme().control_height)
    }

    fn describe(&self, _: &Context, _: NodeId) -> Option<Semantics> {
        Some(Semantics::new(Role::Button).with_label(format!("New {}", KINDS[self.0].name)).activatable())
    }
}

impl Component for Chip {
    fn attached(cx: &mut Context, node: NodeId) -> Result {
        cx.add_widget::<Self>(node)
    }

    fn paint(&self, painter: &mut Painter) {
        let (kind, middle) = (&KINDS[self.0], painter.size().y / 2.0);
        painter.rounded_rect(
            painter.bounds(),
            painter.theme().radius,
            painter.look().fill(kind.color.faded(0.16)),
        );
        painter.circle((14.0, middle), 4.0, kind.color);
        painter.text_at(
            (26.0, middle),
            kind.name,
            &painter.text_style().vertical_align(VerticalAlign::Middle),
        );
    }
}

fn go_to(cx: &mut Context, card: NodeId) -> Result {
    cx.send(LookAt(cx.position(card)? + card::SIZE / 2.0));
    select(cx, card)
}

pub fn library(cx: &mut Context) -> Result {
    cx.spawn(Label::caption("Drag onto the board"));
    cx.spawn(Layout::column().gap(4.0))
        .children(|cx| (0..KINDS.len()).try_for_each(|kind| cx.spawn(Chip(kind)).finish()))?;
    cx.spawn(Label::caption("").bind_text(|board: &Board| {
        format!("{} cards, {} selected", board.cards.len(), board.selected.len())
    }));
    let card_at = |cx: &Context, row: usize| cx.service::<Board>().ok()?.cards.get(row).copied();
    let title = move |cx: &Context, row| card_at(cx, row).and_then(|card| cx.get(card).ok()).map(Card::title);
    let list = List::from_fn(0, move |cx, row| title(cx, row).unwrap_or_default()).keyed(card_at).on_commit(
        move |cx, _, row| row.and_then(|row| card_at(cx, row)).map_or(Ok(()), |card| go_to(cx, card)),
    );
    cx.spawn(list).labelled("Cards").watch(
        |board: &Board| board.cards.len(),
        |cx, &count| cx.get_mut::<List>(cx.node()).map(|list| list.set_count(count)),
    );
    cx.spawn(Label::caption(HELP));
    Ok(())
}

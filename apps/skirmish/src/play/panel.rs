//! The command panel: what is selected, and buttons for all that it can do.

use viewfinder::prelude::*;

use super::control::*;
use super::portraits::Portraits;
use super::refresh::Refresh;
use crate::art::palette::GOLD;
use crate::rules::*;

const KEYS: [(Key, &str); 4] = [(Key::KeyQ, "Q"), (Key::KeyW, "W"), (Key::KeyE, "E"), (Key::KeyR, "R")];

/// What the panel shows. Its widgets are bound to this.
#[derive(Default, PartialEq)]
struct Summary {
    title: String,
    detail: String,
    share: f32,
    face: Option<(Kind, Option<Player>)>,
    /// What the selection can train or build.
    offers: Vec<Kind>,
    gold: u32,
    has_units: bool,
    can_cancel: bool,
}
impl Component for Summary {}

pub fn spawn(cx: &mut Context, portraits: Portraits) -> Result {
    let layout = Layout::row().gap(16.0).padding(12.0).height(164.0).anchor(Anchor::BottomRight).margin(12.0);
    // In every tick, since it decides which keys work.
    let holder = cx.spawn((Summary::default(), Layout::new().fill(), Refresh(1, summarize)));
    let holder = holder.watch(|controls: &Controls| controls.selected.clone(), |cx, _| summarize(cx)).id();
    let panel =
        cx.spawn((Panel::floating(), layout)).child_of(holder).visible_if(|it: &Summary| it.face.is_some());
    panel.children(|cx| {
        describe(cx, portraits.clone());
        let column = Layout::column().gap(6.0).width(358.0).align_self(Align::Stretch).justify(Justify::End);
        cx.spawn(column).children(|cx| {
            let offers = move |cx: &mut Context, kinds: &Vec<Kind>| offer(cx, kinds, &portraits);
            cx.spawn(Layout::row().gap(6.0)).watch(|it: &Summary| it.offers.clone(), offers);
            cx.spawn(Layout::row().gap(6.0)).children(order_buttons);
        });
    });
    Ok(())
}

fn describe(cx: &mut Context, portraits: Portraits) {
    let show_face = move |cx: &mut Context, face: &Option<(Kind, Option<Player>)>| {
        cx.insert(cx.node(), face.map(|(kind, owner)| portraits.of(kind, owner)))
    };
    cx.spawn(Layout::new().size(112.0, 112.0)).watch(|it: &Summary| it.face, show_face);
    cx.spawn(Layout::column().width(170.0).gap(6.0)).children(|cx| {
        cx.spawn(Label::heading("").bind_text(|it: &Summary| it.title.clone()));
        cx.spawn(ProgressBar::showing(|it: &Summary| it.share));
        cx.spawn(Label::caption("").bind_text(|it: &Summary| it.detail.clone()));
    });
}

fn order_buttons(cx: &mut Context) {
    let mut button = |label: &str, key, tip: &str, applies: fn(&Summary) -> bool, act: Act| {
        let button = (Button::new(label).small().pointer_only().on_click(act), Shortcut::new(key));
        cx.spawn((button, Layout::new().min_width(62.0))).tooltip(tip).visible_if(applies);
    };
    let (units, charge): (fn(&Summary) -> bool, Act) = (|it| it.has_units, |cx| aim(cx, Aim::Charge));
    button("Attack", Key::KeyA, "A, then click: go there, and fight on the way", units, charge);
    button("Stop", Key::KeyS, "S", units, |cx| order(cx, Goal::Stop));
    button("Hold", Key::KeyH, "H: stand, and fight what comes in reach", units, |cx| order(cx, Goal::Hold));
    button("Formation", Key::KeyG, "G: block, line or crowd", units, change_formation);
    button("Cancel", Key::KeyC, "C: take back what was ordered last", |it| it.can_cancel, cancel);
    button("Follow", Key::KeyF, "F: keep it in a small view", |_| true, follow);
}

fn change_formation(cx: &mut Context) -> Result {
    let formation = cx.service::<Controls>()?.formation.next();
    cx.service_mut::<Controls>()?.formation = formation;
    notify(cx, format!("Formation: {formation:?}"))
}

fn cancel(cx: &mut Context) -> Result {
    own_selection(cx).first().map_or(Ok(()), |it| cx.send_command(&Instruction::Cancel(it.id)))
}

fn follow(cx: &mut Context) -> Result {
    let first = selection(cx).first().map(|it| it.id);
    cx.service_mut::<Controls>().map(|it| it.followed = first.filter(|_| first != it.followed))
}

fn offer(cx: &mut Context, kinds: &[Kind], portraits: &Portraits) -> Result {
    let (row, me) = (cx.node(), me(cx));
    cx.children(row).collect::<Vec<_>>().into_iter().for_each(|card| _ = cx.despawn(card));
    for (&kind, (key, letter)) in kinds.iter().zip(KEYS) {
        let (stats, layout) =
            (kind.stats(), Layout::column().size(85.0, 106.0).padding(4.0).gap(0.0).align(Align::Center));
        let button = Button::new("").pointer_only().on_click(move |cx| choose(cx, kind));
        let card = cx.spawn((button, Shortcut::new(key), layout)).child_of(row).labelled(stats.name);
        card.tooltip(stats.about).children(|cx| {
            cx.spawn(portraits.of(kind, me)).size(62.0, 62.0);
            cx.spawn(Label::new(stats.name).size(13.0));
            let dim = |cx: &mut Context, &can: &bool| cx.set_opacity(cx.node(), if can { 1.0 } else { 0.35 });
            let cost = cx.spawn(Label::new(stats.cost.to_string()).size(13.0).bold().color(GOLD));
            cost.watch(move |it: &Summary| it.gold >= stats.cost, dim);
            let corner = Layout::new().anchor(Anchor::TopLeft).margin((6.0, 3.0));
            cx.spawn((Label::caption(letter).bold(), corner));
        });
    }
    Ok(())
}

fn choose(cx: &mut Context, kind: Kind) -> Result {
    if !kind.is_unit() {
        return aim(cx, Aim::Found(kind));
    }
    let trainers = own_selection(cx).into_iter().filter(|it| it.piece.kind.stats().trains.contains(&kind));
    let queued = |it: &Selected| cx.get_shared::<Building>(it.proxy).map_or(0, |it| it.queue.len());
    let Some(quietest) = trainers.min_by_key(queued) else { return Ok(()) };
    cx.send_command(&Instruction::Train(quietest.id, kind))?;
    play(cx, |it| &it.order)
}

fn summarize(cx: &mut Context) -> Result {
    let summary = summary(cx).unwrap_or_default();
    if *cx.get::<Summary>(cx.node())? != summary {
        *cx.get_mut(cx.node())? = summary;
    }
    Ok(())
}

fn summary(cx: &Context) -> Option<Summary> {
    let (all, own) = (selection(cx), own_selection(cx));
    let &Selected { proxy, piece, .. } = all.first()?;
    let (stats, count) = (piece.kind.stats(), |kind| all.iter().filter(|it| it.piece.kind == kind).count());
    let building = cx.get_shared::<Building>(proxy).ok().filter(|_| !own.is_empty());
    let health = all.iter().map(|it| it.piece.health_share()).sum::<f32>() / all.len() as f32;
    let (detail, share) = match building.map(|it| (it, it.queue.first())) {
        _ if all.len() > 1 => {
            let kinds = Kind::ALL.into_iter().filter(|&kind| count(kind) > 0);
            let lines: Vec<_> = kinds.map(|it| format!("{} × {}", count(it), it.stats().name)).collect();
            (lines.join("\n"), health)
        }
        Some((site, _)) if site.built < 1.0 => ("Being built".into(), site.built),
        Some((building, Some(next))) => {
            let names: Vec<_> = building.queue.iter().map(|kind| kind.stats().name).collect();
            (format!("Training: {}", names.join(", ")), building.trained / next.stats().seconds)
        }
        _ => (format!("{:.0} of {:.0}\n{}", piece.health.ceil(), stats.health, stats.about), health),
    };
    let mut offers = own.iter().map(|it| match it.piece.kind {
        Kind::Worker => &Kind::BUILDINGS,
        kind => kind.stats().trains,
    });
    Some(Summary {
        title: if all.len() > 1 { format!("{} selected", all.len()) } else { stats.name.into() },
        detail,
        share,
        face: Some((piece.kind, piece.owner)),
        offers: offers.find(|it| !it.is_empty()).unwrap_or_default().to_vec(),
        gold: cx.shared().ok()?.service::<Ledger>().ok()?.sides[me(cx).unwrap_or_default().index()].gold,
        has_units: own.iter().any(|it| it.piece.kind.is_unit()),
        can_cancel: building.is_some_and(|it| it.built < 1.0 || !it.queue.is_empty()),
    })
}

//! Gives the proxies their models, and keeps their clips, rings and health bars up with the shared stage.

use viewfinder::prelude::*;

use super::control::*;
use crate::art::Art;
use crate::art::palette::*;
use crate::map;
use crate::rules::*;

/// Each proxy is looked after once in this many ticks.
const TICKS_A_ROUND: u64 = 4;

/// What a proxy shows at present.
struct Figure {
    id: SharedId,
    phase: u64,
    clip: &'static str,
    bar: Option<NodeId>,
    scaffold: Option<NodeId>,
}
impl Component for Figure {}

struct HealthBar {
    share: f32,
    color: Color,
}

impl Component for HealthBar {
    fn paint(&self, painter: &mut Painter) {
        let inner = painter.bounds().grown(-1.0);
        painter.rect(painter.bounds(), NIGHT.with_alpha(0.8));
        painter.rect(
            Rect::new(inner.min.x, inner.min.y, inner.width() * self.share, inner.height()),
            self.color,
        );
    }
}

pub fn dress(cx: &mut Context, &ProxyAdded { proxy, id, .. }: &ProxyAdded) -> Result {
    let Some(piece) = piece_of(cx, id) else { return Ok(()) };
    let art = cx.service::<Art>()?;
    let looks = art.looks(piece.kind, piece.owner, Animation::none());
    let fogged = (!piece.kind.is_unit()).then(|| art.land.fogged.clone());
    let figure = Figure { id, phase: piece.phase.into(), clip: "", bar: None, scaffold: None };
    cx.insert(proxy, (looks, fogged, figure))?;
    let (viewer, pace) = (viewer(cx), pace(cx));
    cx.with(proxy, |cx, figure: &mut Figure| figure.refresh(cx, proxy, viewer, pace))
}

pub fn update(cx: &mut Context) -> Result {
    let (now, viewer, pace) = (cx.ticks(), viewer(cx), pace(cx));
    let due = cx.iter::<Figure>().filter(|(_, figure)| (now + figure.phase).is_multiple_of(TICKS_A_ROUND));
    for proxy in due.map(|it| it.0).collect::<Vec<_>>() {
        cx.with(proxy, |cx, figure: &mut Figure| figure.refresh(cx, proxy, viewer, pace))?;
    }
    Ok(())
}

/// How fast clips play. They keep up with a replay, and stand while the match does.
fn pace(cx: &Context) -> f32 {
    cx.match_info().filter(|it| it.status == MatchStatus::Playing).map_or(0.0, |it| it.speed)
}

impl Figure {
    fn refresh(&mut self, cx: &mut Context, proxy: NodeId, viewer: Option<Player>, pace: f32) -> Result {
        let (shared, is_selected) =
            (cx.shared()?, cx.service::<Controls>()?.selected.binary_search(&self.id).is_ok());
        let node = shared.node_of(self.id)?;
        let (piece, built) = (*shared.get::<Piece>(node)?, shared.get::<Building>(node).map(|it| it.built));
        let clip = shared.get::<Unit>(node).map_or("", |unit| match unit.activity {
            Activity::Idle => "Idle",
            Activity::Walking if unit.load >= FULL_LOAD => "Carry",
            Activity::Walking => "Walk",
            Activity::Fighting if piece.kind == Kind::Archer => "Shoot",
            Activity::Fighting | Activity::Working => "Swing",
        });
        let is_visible = viewer.is_none_or(|viewer| is_known(shared, viewer, node));
        cx.set_visible(proxy, is_visible)?;
        if std::mem::replace(&mut self.clip, clip) != clip {
            let start = if matches!(clip, "Swing" | "Shoot") { 0.0 } else { self.phase as f32 / 60.0 };
            cx.animator(proxy)?.play(Animation::clip(clip).starting_at(start))?;
        }
        if cx.get::<Animator>(proxy).is_ok_and(|animator| animator.speed() != pace) {
            cx.animator(proxy)?.set_speed(pace)?;
        }
        built.map_or(Ok(()), |built| self.show_progress(cx, proxy, piece, built))?;
        if is_selected != cx.has::<Decal>(proxy) {
            let ring = ring(cx, piece.kind.stats().radius * 1.1 + 0.35, ring_color(cx, piece));
            if is_selected { cx.insert(proxy, ring.ok())? } else { _ = cx.remove::<Decal>(proxy) }
        }
        self.show_health(cx, proxy, piece, is_selected)
    }

    fn show_progress(&mut self, cx: &mut Context, proxy: NodeId, piece: Piece, built: f32) -> Result {
        if built >= 1.0 {
            return self.scaffold.take().map_or(Ok(()), |scaffold| {
                cx.despawn(scaffold);
                cx.set_scale_3d(proxy, Vec3::ONE)
            });
        }
        let (radius, height) = (piece.kind.stats().radius, 0.08 + 0.92 * built);
        let poles = (cx.service::<Art>()?.scaffold.clone(), Unpickable);
        let scaffold = *self.scaffold.get_or_insert_with(|| cx.spawn(poles).child_of(proxy).id());
        cx.set_scale_3d(scaffold, vec3(radius, 1.0 / height, radius))?;
        cx.set_scale_3d(proxy, vec3(1.0, height, 1.0))
    }

    fn show_health(&mut self, cx: &mut Context, proxy: NodeId, piece: Piece, is_selected: bool) -> Result {
        let (share, radius) = (piece.health_share(), piece.kind.stats().radius);
        let Some(owner) = piece.owner.filter(|_| is_selected || share < 0.999) else {
            self.bar.take().map(|bar| cx.despawn(bar));
            return Ok(());
        };
        let bar = *self.bar.get_or_insert_with(|| {
            let anchor = Anchor3d::to(proxy).offset(Vec3::Y * (2.0 + radius * 1.5)).shrinking_beyond(45.0);
            let anchor = anchor.seen_by(cx.find("camera").unwrap_or_default());
            let bar = HealthBar { share, color: TEAMS[owner.index()].lighter(0.25) };
            cx.spawn((bar, anchor)).child_of(proxy).size(18.0 + 12.0 * radius, 5.0).centered().id()
        });
        if cx.get::<HealthBar>(bar)?.share != share {
            cx.get_mut::<HealthBar>(bar)?.share = share;
        }
        Ok(())
    }
}

/// Draws the queued orders of the first selected unit, or where a building sends its units.
pub fn draw_route(cx: &mut Context) -> Result {
    let (Ok(shared), mut segments) = (cx.shared(), Vec::new()) else { return Ok(()) };
    if let Some(&Selected { id, .. }) = own_selection(cx).first() {
        let node = shared.node_of(id)?;
        let rally = shared.get::<Building>(node).ok().and_then(|building| building.rally);
        let queue = shared.get::<Unit>(node).map_or(&[][..], |unit| &unit.orders);
        let goals = queue.iter().filter(|_| queue.len() > 1).chain(&rally).filter_map(|order| match *order {
            Order::Move(point) | Order::Charge(point) => Some(point),
            Order::Attack(it) | Order::Gather(it) | Order::Build(it) => {
                shared.is_alive(it).then(|| place(shared, it))
            }
            Order::Hold => None,
        });
        let mut from = place(shared, node);
        for to in goals {
            let dashes = from.distance(to).ceil();
            let at = |dash: f32| map::ground(to.lerp(from, dash / dashes)).max(vec3(f32::MIN, 0.0, f32::MIN));
            segments.extend((0..dashes as u16).map(f32::from).map(|dash| [at(dash), at(dash + 0.5)]));
            from = to;
        }
    }
    if cx.get::<Lines3d>(cx.node())?.segments() != segments {
        cx.get_mut::<Lines3d>(cx.node())?.set_segments(segments);
    }
    Ok(())
}

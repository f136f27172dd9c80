//! What lies round the view: the purse, notices, hints, the small view, and a replay's timeline.

use viewfinder::prelude::*;

use super::control::*;
use super::keys::{own, select_next};
use super::refresh::Refresh;
use crate::art::palette::*;
use crate::rules::*;

const SPEEDS: [f32; 5] = [0.0, 1.0, 2.0, 4.0, 8.0];

/// What the bars show. Their widgets are bound to this.
#[derive(Default, PartialEq)]
struct Standing {
    gold: [u32; 2],
    population: [(u32, u32); 2],
    me: Option<Player>,
    idle_workers: usize,
    tick: u64,
}
impl Component for Standing {}

fn idle_workers(cx: &Context) -> Result<Vec<SharedId>> {
    own(cx, |piece, is_idle| piece.kind == Kind::Worker && is_idle)
}

fn take_stock(cx: &mut Context) -> Result {
    let (Ok(shared), Some(info)) = (cx.shared(), cx.match_info()) else { return Ok(()) };
    *cx.get_mut(cx.node())? = Standing {
        gold: shared.service::<Ledger>()?.sides.each_ref().map(|side| side.gold),
        population: PLAYERS.map(|player| population(shared, player)),
        me: info.player.filter(|_| viewer(cx).is_some()),
        idle_workers: idle_workers(cx)?.len(),
        tick: info.tick,
    };
    Ok(())
}

pub fn clock(tick: u64) -> String {
    format!("{}:{:02}", tick / 3600, tick / 60 % 60)
}

pub fn spawn(cx: &mut Context, small_view: CanvasId) -> Result {
    let replay = cx.match_info().filter(|it| it.player.is_none() && !it.is_networked);
    let top = Layout::column().gap(8.0).align(Align::Center).anchor(Anchor::Top).margin(12.0);
    cx.spawn((Standing::default(), Layout::new().fill(), Refresh(6, take_stock))).children(|cx| {
        cx.spawn(top).children(|cx| {
            cx.spawn((Panel::floating(), Layout::row().gap(22.0).padding((18.0, 6.0)))).children(purses);
            replay.into_iter().for_each(|it| timeline(cx, it.known_ticks));
            let pill = (Shape::new(NIGHT.with_alpha(0.75)).rounded(8.0), Layout::row().padding((14.0, 6.0)));
            let pill = cx.spawn(pill).visible(false).listen(show_notice).id();
            cx.spawn(Label::new("").size(16.0)).name("notice").child_of(pill);
        });
        idle_button(cx);
    });
    let hints =
        [("Select", "Click or drag"), ("Order", "Right-click"), ("Look", "Arrows, wheel"), ("Menu", "Esc")];
    let hints = cx.spawn((ControlHints::new(hints), Layout::new().anchor(Anchor::BottomRight).margin(12.0)));
    hints.visible_if(|controls: &Controls| controls.selected.is_empty());
    follow_view(cx, small_view)
}

fn idle_button(cx: &mut Context) {
    let button = Button::new("").pointer_only().on_click(|cx| select_next(cx, idle_workers(cx)?));
    let label = |cx: &mut Context, count: &usize| {
        cx.get_mut::<Button>(cx.node()).map(|it| it.set_label(format!("Idle workers: {count}")))
    };
    let above_minimap = Layout::new().anchor(Anchor::BottomLeft).margin([0.0, 0.0, 228.0, 12.0]);
    let button = cx.spawn((button, above_minimap)).tooltip("I");
    button.visible_if(|it: &Standing| it.idle_workers > 0).watch(|it: &Standing| it.idle_workers, label);
}

fn purses(cx: &mut Context) {
    let figure = || Label::new("").size(17.0).bold();
    for player in PLAYERS {
        let (side, is_shown) = (player.index(), move |it: &Standing| it.me.is_none_or(|me| me == player));
        let units = move |it: &Standing| format!("{} / {}", it.population[side].0, it.population[side].1);
        let gold = figure().bind_text(move |it: &Standing| it.gold[side]);
        cx.spawn(Layout::row().gap(7.0)).visible_if(is_shown).children(|cx| {
            cx.spawn(Shape::circle(8.0, GOLD).border(2.0, GOLD.darker(0.3)));
            cx.spawn((gold, Layout::new().min_width(56.0))).tooltip("Gold");
            cx.spawn(Shape::rect(13.0, 17.0, TEAMS[side]).rounded(5.0));
            cx.spawn(figure().bind_text(units)).tooltip("Units, and the room that halls and houses give");
        });
    }
    cx.spawn(Label::new("").size(17.0).muted().bind_text(|it: &Standing| clock(it.tick)));
}

fn show_notice(cx: &mut Context, notice: &Notice) -> Result {
    let pill = cx.node();
    cx.get_mut::<Label>(cx.find("notice")?)?.set_text(&notice.0);
    cx.stop_tweens(pill);
    cx.set_visible(pill, true)?;
    cx.set_opacity(pill, 1.0)?;
    cx.tween(pill, Tween::opacity(0.0, 0.5).delayed(2.0 + notice.0.len() as f32 / 20.0)).map(drop)
}

fn timeline(cx: &mut Context, ticks: std::ops::RangeInclusive<u64>) {
    cx.spawn((Panel::floating(), Layout::row().gap(12.0).padding(8.0).width(640.0))).children(|cx| {
        let speeds = RadioGroup::new(["Pause", "1×", "2×", "4×", "8×"]).segmented().with_value(1);
        cx.spawn(speeds.on_change(|cx, &index| cx.set_match_speed(SPEEDS[index]))).labelled("Speed");
        let slider = Slider::new(*ticks.start() as f32..=*ticks.end() as f32 + 1.0);
        let slider = slider.on_change(|cx, &tick| cx.seek_match(tick as u64));
        let follow = |cx: &mut Context, &tick: &u64| match cx.is_pressed(cx.node()) {
            true => Ok(()),
            false => cx.get_mut::<Slider>(cx.node()).map(|slider| slider.set_value(tick as f32)),
        };
        cx.spawn((slider, Layout::new().grow())).labelled("Timeline").watch(|it: &Standing| it.tick, follow);
        cx.spawn(Label::new(clock(*ticks.end())).muted());
    });
}

/// A second eye paints a canvas of its own, and a camera shows that, so the pointer reaches through it.
fn follow_view(cx: &mut Context, canvas: CanvasId) -> Result {
    let orbit = Orbit::default().angles(0.5, 0.7).without_controls();
    let eye = cx.spawn((Eye::default().with_mask(Mask::DEFAULT), orbit)).on(canvas).id();
    let frame =
        (Shape::new(NIGHT).rounded(10.0), Layout::row().padding(3.0).anchor(Anchor::TopLeft).margin(12.0));
    let frame =
        cx.spawn((frame, Child(Camera::new(canvas).rounded(8.0)))).name("small view").visible(false).id();
    let follow = move |cx: &mut Context| {
        let followed = cx.service::<Controls>()?.followed;
        let target = followed.and_then(|id| cx.node_of(id).ok()).filter(|&it| cx.is_shown(it));
        if cx.get::<Orbit>(eye)?.target != target {
            let radius = followed.and_then(|id| piece_of(cx, id)).map_or(0.0, |it| it.kind.stats().radius);
            let orbit = cx.get_mut::<Orbit>(eye)?;
            (orbit.target, orbit.center, orbit.arm) =
                (target, Vec3::Y * (1.0 + radius / 2.0), 15.0 + 3.0 * radius);
        }
        cx.set_visible(frame, target.is_some())
    };
    cx.spawn(()).update(follow).finish()
}

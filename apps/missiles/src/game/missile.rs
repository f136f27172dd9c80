//! What falls: ballistic missiles, ones that split, and smart bombs.

use viewfinder::prelude::*;
use viewfinder::serde::{Deserialize, Serialize};

use super::base::{self, Base};
use super::blast::{Blast, Target};
use super::city;
use super::progress::Progress;
use crate::audio::{self, Effect};
use crate::effects::{self, Spark, Trail};
use crate::field::{self, BASES, CITIES, Depth, GROUND};
use crate::palette::{CUNNING, FLAME, FOE, GOLD};
use crate::screen::SIZE;

/// A wave lasts until no node has this tag.
pub const ENEMY: &str = "enemy";
/// How near a missile must land to destroy a city or a base.
const DEADLY: f32 = 48.0;
/// How far from a blast's edge a smart bomb starts to swerve.
const WARINESS: f32 = 46.0;

/// A point above the screen to come in from.
pub fn entry(cx: &mut Context) -> Vec2 {
    vec2(cx.random().range(80.0..SIZE.x - 80.0), -8.0)
}

/// Any site may be hit, a ruin too, so the last city does not draw all the fire.
fn choose_goal(cx: &mut Context) -> Vec2 {
    let site = cx.random().range(0..CITIES.len() + BASES.len());
    let spread = cx.random().range(-18.0..18.0);
    match CITIES.get(site) {
        Some(x) => vec2(x + spread, GROUND - 14.0),
        None => vec2(BASES[site - CITIES.len()] + spread, GROUND - 36.0),
    }
}

/// Launches a missile that flies straight. It is the child of its carrier, if it has one.
pub fn ballistic(cx: &mut Context, from: Vec2, carrier: Option<NodeId>) -> Result {
    let missile = launch(cx, from, FOE, None)?;
    carrier.map_or(Ok(()), |carrier| cx.set_parent(missile, carrier, Keep::World))
}

/// Launches a missile that splits into three on its way down.
pub fn splitter(cx: &mut Context, from: Vec2) -> Result {
    let height = cx.random().range(190.0..320.0);
    launch(cx, from, GOLD, Some(height)).map(drop)
}

fn launch(cx: &mut Context, from: Vec2, color: Color, splits_at: Option<f32>) -> Result<NodeId> {
    let missile =
        Missile { at: from, goal: choose_goal(cx), speed: cx.service::<Progress>()?.speed(), splits_at };
    let target = Target { radius: 3.0, points: if splits_at.is_some() { 75 } else { 25 }, payload: 50.0 };
    let node = field::place(cx, from, Depth::Fliers, (Spark(color), target))?.name("missile").tag(ENEMY);
    node.behaviour(missile).behaviour(Trail::new(from, color)).try_id()
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(crate = "viewfinder::serde")]
struct Missile {
    /// Kept here, so that a moving parent does not drag it along.
    at: Vec2,
    goal: Vec2,
    speed: f32,
    splits_at: Option<f32>,
}

impl Behaviour for Missile {
    fn update(&mut self, cx: &mut Context) -> Result {
        self.at = self.at.move_towards(self.goal, self.speed * cx.dt());
        cx.set_world_position(cx.node(), self.at)?;
        if self.splits_at.is_some_and(|height| self.at.y >= height) {
            cx.despawn(cx.node());
            effects::sparks(cx, self.at, 8, GOLD)?;
            (0..3).try_for_each(|_| ballistic(cx, self.at, None))?;
        } else if self.at == self.goal {
            land(cx, self.at)?;
        }
        Ok(())
    }
}

/// Launches a bomb that steers round blasts. Only one that bursts right on it is quick enough.
pub fn smart_bomb(cx: &mut Context, from: Vec2) -> Result {
    let (goal, speed) = (choose_goal(cx), (cx.service::<Progress>()?.speed() * 0.9).min(95.0));
    let target = Target { radius: 6.0, points: 150, payload: 64.0 };
    let spin = Tween::rotate_by(std::f32::consts::TAU, 1.6).forever();
    let node =
        field::place(cx, from, Depth::Fliers, (SmartBomb, target, spin))?.name("smart-bomb").tag(ENEMY);
    node.behaviour(Dodge { goal, speed }).behaviour(Trail::new(from, CUNNING));
    Ok(())
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(crate = "viewfinder::serde")]
struct Dodge {
    goal: Vec2,
    speed: f32,
}

impl Behaviour for Dodge {
    fn update(&mut self, cx: &mut Context) -> Result {
        steer(cx, self.goal, self.speed)
    }
}

fn steer(cx: &mut Context, goal: Vec2, speed: f32) -> Result {
    let at = cx.position(cx.node())?;
    let ahead = (goal - at).normalize_or(Vec2::Y);
    let (mut heading, mut alarm) = (ahead, 0.0_f32);
    for (node, blast) in cx.iter::<Blast>() {
        let offset = at - cx.position(node)?;
        let fear = (1.0 - (offset.length() - blast.danger()) / WARINESS).clamp(0.0, 1.0);
        let away = offset.normalize_or(Vec2::NEG_Y);
        let around = away.perp() * away.perp().dot(ahead).signum();
        heading += (away * 2.2 + around * 1.2) * fear;
        alarm = alarm.max(fear);
    }
    let at = at + heading.normalize_or(ahead) * speed * (1.0 + 0.4 * alarm) * cx.dt();
    cx.set_position(cx.node(), at)?;
    if at.y >= goal.y - 2.0 { land(cx, at) } else { Ok(()) }
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(crate = "viewfinder::serde")]
struct SmartBomb;

impl Component for SmartBomb {
    fn paint(&self, painter: &mut Painter) {
        painter.additive(|painter| effects::glow(painter, Vec2::ZERO, 24.0, CUNNING.with_alpha(0.8)));
        let star = (0..8).map(|point| {
            Vec2::from_angle(point as f32 * std::f32::consts::FRAC_PI_4)
                * if point % 2 == 0 { 13.0 } else { 5.5 }
        });
        painter.fill_path(&Path::polygon(star), CUNNING.lighter(0.6));
        painter.circle(Vec2::ZERO, 3.0, CUNNING.darker(0.6));
    }
}

/// Ends the current node's flight, and destroys what stands there.
fn land(cx: &mut Context, at: Vec2) -> Result {
    cx.despawn(cx.node());
    Blast::of_impact().set_off(cx, at)?;
    let is_near = |node: &NodeId| cx.position(*node).is_ok_and(|site| (site.x - at.x).abs() < DEADLY);
    let city = city::all(cx, true).into_iter().find(is_near);
    let base = cx.iter::<Base>().filter(|(_, base)| !base.is_wrecked).map(|(node, _)| node).find(is_near);
    let site = match (city, base) {
        (Some(city), _) => city::set_standing(cx, city, false).and(cx.position(city))?,
        (_, Some(base)) => base::set_wrecked(cx, base, true).and(cx.position(base))?,
        _ => return Ok(()),
    };
    effects::sparks(cx, at, 60, FLAME)?;
    effects::fire(cx, site)?;
    field::shake(cx, 9.0)?;
    audio::play_at(cx, Effect::Impact, at, 1.0)
}

pub fn register(cx: &mut Context) {
    cx.register_saved::<Missile, _>("Missile");
    cx.register_saved::<Dodge, _>("Dodge");
    cx.register_saved::<SmartBomb, _>("SmartBomb");
}

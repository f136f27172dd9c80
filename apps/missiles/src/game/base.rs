//! The three bases, and the rockets that they fire.

use viewfinder::prelude::*;
use viewfinder::serde::{Deserialize, Serialize};

use super::blast::Blast;
use crate::audio::{self, Effect};
use crate::effects::{self, Spark, Trail};
use crate::field::{self, BASES, Depth, GROUND};
use crate::palette::{FOE, FRIEND, NIGHT};

/// What a base starts each wave with.
pub const AMMUNITION: u32 = 10;
const ROCKET_SPEED: f32 = 820.0;
const BARREL: f32 = 30.0;

#[derive(Clone, Serialize, Deserialize)]
#[serde(crate = "viewfinder::serde")]
pub struct Base {
    pub ammunition: u32,
    /// It was hit, and is out of action until the next wave.
    pub is_wrecked: bool,
}

pub fn add_all(cx: &mut Context) -> Result {
    let bases = cx.spawn(()).name("bases").id();
    for (x, name) in BASES.into_iter().zip(["base-left", "base-middle", "base-right"]) {
        let at = vec2(x, GROUND - 32.0);
        let tube = Shape::line(Vec2::ZERO, [0.0, -BARREL], Stroke::new(6.0, Color::hex(0xBFEFFF)).round());
        let base = Base { ammunition: AMMUNITION, is_wrecked: false };
        let base = field::place(cx, at, Depth::Buildings, base)?.name(name).child_of(bases).id();
        cx.spawn(tube).child_of(base).order(Depth::Trails as i32);
    }
    Ok(())
}

/// The bases, from the left.
pub fn all(cx: &Context) -> Vec<NodeId> {
    cx.iter::<Base>().map(|(node, _)| node).collect()
}

fn barrel_of(cx: &Context, base: NodeId) -> NodeId {
    cx.children(base).next().unwrap_or_default()
}

/// Wrecks a base, or repairs and refills it.
pub fn set_wrecked(cx: &mut Context, node: NodeId, is_wrecked: bool) -> Result {
    let base = cx.get_mut::<Base>(node)?;
    (base.is_wrecked, base.ammunition) = (is_wrecked, if is_wrecked { 0 } else { AMMUNITION });
    cx.set_visible(barrel_of(cx, node), !is_wrecked)
}

pub fn aim(cx: &mut Context, base: NodeId, target: Vec2) -> Result {
    let angle = Vec2::NEG_Y.angle_to(target - cx.position(base)?);
    cx.set_rotation(barrel_of(cx, base), angle)
}

pub fn fire(cx: &mut Context, node: NodeId, target: Vec2) -> Result {
    let (at, base) = (cx.position(node)?, cx.get_mut::<Base>(node)?);
    if base.ammunition == 0 {
        effects::shout(cx, at - vec2(0.0, 40.0), "Empty".into(), 18.0, FOE)?;
        return audio::play_at(cx, Effect::Empty, at, 1.0);
    }
    base.ammunition -= 1;
    // The pitch rises as a base runs low, so the player need not look.
    let pitch = 1.0 + 0.12 * 3_u32.saturating_sub(base.ammunition) as f32;
    let barrel = barrel_of(cx, node);
    cx.set_scale(barrel, vec2(1.4, 0.65))?;
    cx.tween(barrel, Tween::scale(Vec2::ONE, 0.25).eased(Ease::OutBack))?;

    let muzzle = at.move_towards(target, BARREL);
    let marker = field::place(cx, target, Depth::Fliers, Marker)?.id();
    let rocket = field::place(cx, muzzle, Depth::Fliers, Spark(FRIEND))?.name("rocket");
    rocket.behaviour(Rocket { target, marker }).behaviour(Trail::new(muzzle, FRIEND));
    audio::play_at(cx, Effect::Launch, at, pitch)
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(crate = "viewfinder::serde")]
struct Rocket {
    target: Vec2,
    marker: NodeId,
}

impl Behaviour for Rocket {
    fn update(&mut self, cx: &mut Context) -> Result {
        let at = cx.position(cx.node())?.move_towards(self.target, ROCKET_SPEED * cx.dt());
        cx.set_position(cx.node(), at)?;
        if at == self.target {
            cx.despawn(cx.node());
            cx.despawn(self.marker);
            Blast::of_rocket().set_off(cx, at)?;
        }
        Ok(())
    }
}

/// Where a rocket will burst.
#[derive(Clone, Serialize, Deserialize)]
#[serde(crate = "viewfinder::serde")]
struct Marker;

impl Component for Marker {
    fn paint(&self, painter: &mut Painter) {
        painter.line([-5.0, -5.0], [5.0, 5.0], (2.0, FRIEND));
        painter.line([-5.0, 5.0], [5.0, -5.0], (2.0, FRIEND));
    }
}

impl Component for Base {
    fn paint(&self, painter: &mut Painter) {
        let light = if self.ammunition > 3 { FRIEND } else { FOE };
        if self.is_wrecked {
            let wreck = [[-20.0, 6.0], [-15.0, -5.0], [-6.0, 1.0], [3.0, -3.0], [12.0, -8.0], [20.0, 6.0]];
            painter.fill_path(&Path::polygon(wreck), Color::hex(0x3A2C3E));
        } else {
            let steel = Fill::vertical(Color::hex(0x6F92DC), Color::hex(0x22336B));
            painter.rounded_rect(Rect::new(-19.0, -15.0, 38.0, 38.0), Radii::top(19.0), steel);
            painter.rect(Rect::new(-20.0, 7.0, 40.0, 17.0), NIGHT);
            painter.circle([0.0, -3.0], 3.5, light);
        }
        let slots = self.ammunition.max(AMMUNITION);
        let spacing = 80.0 / slots as f32;
        for slot in 0..slots {
            let shell = Rect::new(slot as f32 * spacing - 38.5, 22.0, spacing * 0.62, 15.0);
            let color = if slot < self.ammunition { light } else { Color::hex(0x20244A) };
            painter.rounded_rect(shell, Radii::top(2.5), color);
        }
    }

    fn hash_state(&self, hasher: &mut StateHasher) {
        hasher.add((self.ammunition, self.is_wrecked));
    }
}

pub fn register(cx: &mut Context) {
    cx.register_saved::<Base, _>("Base");
    cx.register_saved::<Rocket, _>("Rocket");
    cx.register_saved::<Marker, _>("Marker");
}

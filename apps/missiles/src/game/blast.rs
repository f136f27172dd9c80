//! Blasts, which grow, shrink and set each other off.

use viewfinder::prelude::*;
use viewfinder::serde::{Deserialize, Serialize};

use super::progress::Progress;
use crate::audio::{self, Effect};
use crate::effects;
use crate::field::{self, Depth};
use crate::palette::{FLAME, FOE, FRIEND, GOLD, INK};

/// The seconds for which a blast grows, then holds, then shrinks.
const GROW: f32 = 0.5;
const HOLD: f32 = 0.45;
const SHRINK: f32 = 0.55;
/// A chain multiplies points by its length, up to this.
const LONGEST_CHAIN: u32 = 6;

/// Something that a blast destroys.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(crate = "viewfinder::serde")]
pub struct Target {
    pub radius: f32,
    pub points: u32,
    /// The radius of its own blast.
    pub payload: f32,
}

impl Component for Target {}

/// Sent to every listener when a target is destroyed.
pub struct Destroyed(pub NodeId);

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(crate = "viewfinder::serde")]
pub struct Blast {
    reach: f32,
    age: f32,
    color: Color,
    /// 1 for a rocket's blast, 2 for one that it set off, and so on. 0 if the player had no hand in it.
    link: u32,
}

impl Blast {
    pub fn of_rocket() -> Self {
        Self { reach: 58.0, age: 0.0, color: FRIEND, link: 1 }
    }

    pub fn of_impact() -> Self {
        Self { reach: 44.0, age: 0.0, color: FOE, link: 0 }
    }

    pub fn set_off(self, cx: &mut Context, at: Vec2) -> Result {
        field::place(cx, at, Depth::Blasts, self)?.name("blast").update(burn);
        let pitch = cx.random().range(0.85..1.15);
        audio::play_at(cx, Effect::Blast, at, pitch)
    }

    pub fn radius(&self) -> f32 {
        let (to_grow, shrunk) =
            ((1.0 - self.age / GROW).max(0.0), ((self.age - GROW - HOLD) / SHRINK).max(0.0));
        self.reach * (1.0 - to_grow * to_grow) * (1.0 - shrunk * shrunk).max(0.0)
    }

    /// The largest radius that it has from now on.
    pub fn danger(&self) -> f32 {
        if self.age < GROW { self.reach } else { self.radius() }
    }

    fn destroy(self, cx: &mut Context, node: NodeId, target: Target) -> Result {
        let at = cx.world_position(node)?;
        cx.despawn(node);
        cx.send(Destroyed(node));
        effects::sparks(cx, at, 22, FLAME)?;
        let link = if self.link == 0 { 0 } else { (self.link + 1).min(LONGEST_CHAIN) };
        Self { reach: target.payload, age: 0.0, color: FLAME, link }.set_off(cx, at)?;
        if self.link == 0 {
            return Ok(());
        }
        let points = cx.service_mut::<Progress>()?.award(target.points * self.link);
        effects::shout(cx, at - vec2(0.0, target.payload + 4.0), format!("+{points}"), 17.0, GOLD)?;
        if self.link > 1 {
            // One at a time, or a long chain could not be read.
            cx.find_all("chain").into_iter().for_each(|old| _ = cx.despawn(old));
            let (words, size) = (format!("CHAIN ×{}", self.link), 18.0 + 4.0 * self.link as f32);
            let chain = effects::shout(cx, at - vec2(0.0, target.payload + 46.0), words, size, INK)?;
            cx.set_name(chain, "chain")?;
        }
        // Each link rings a step higher on the music's scale.
        audio::play_at(cx, Effect::Chime, at, [1.0, 1.189, 1.335, 1.498, 1.782, 2.0][self.link as usize - 1])
    }
}

fn burn(cx: &mut Context) -> Result {
    let (me, dt) = (cx.node(), cx.dt());
    cx.get_mut::<Blast>(me)?.age += dt;
    let (blast, center) = (*cx.get::<Blast>(me)?, cx.position(me)?);
    if blast.age >= GROW + HOLD + SHRINK {
        cx.despawn(me);
        return Ok(());
    }
    let is_caught = |node, target: &Target| {
        cx.world_position(node).is_ok_and(|at| at.distance(center) <= blast.radius() + target.radius)
    };
    let caught = cx.iter::<Target>().filter(|&(node, target)| is_caught(node, target));
    let caught: Vec<_> = caught.map(|(node, &target)| (node, target)).collect();
    caught.into_iter().try_for_each(|(node, target)| blast.destroy(cx, node, target))
}

impl Component for Blast {
    fn paint(&self, painter: &mut Painter) {
        let (radius, heat) = (self.radius(), (1.0 - self.age / (GROW + HOLD + SHRINK)).portable_powi(2));
        painter.additive(|painter| {
            painter.circle(Vec2::ZERO, radius, self.color.with_alpha(0.25 + 0.15 * heat));
            effects::glow(
                painter,
                Vec2::ZERO,
                radius * 0.95,
                self.color.lighter(heat * heat).with_alpha(0.35 + 0.5 * heat),
            );
            painter.ring(Vec2::ZERO, radius, (2.5, self.color.with_alpha(0.7)));
            // A shock wave runs ahead of it.
            let shock = self.age / 0.3;
            if shock < 1.0 {
                let color = self.color.with_alpha(0.7 * (1.0 - shock));
                painter.ring(Vec2::ZERO, self.reach * 1.35 * shock.sqrt(), (1.5, color));
            }
        });
    }

    fn hash_state(&self, hasher: &mut StateHasher) {
        hasher.add((self.age.to_bits(), self.link));
    }
}

pub fn register(cx: &mut Context) {
    cx.register_saved::<Target, _>("Target");
    cx.register_saved::<Blast, _>("Blast");
    cx.register_function("burn", burn);
}

//! The simulation. A particle's path is a formula of its age, so it is the same at any tick rate.

use std::f32::consts::{PI, TAU};

use serde::{Deserialize, Serialize};

use super::settings::{Particles, Tint};
use super::space::ParticleSpace;
use crate::draw::color::Color;
use crate::draw::image::Image;
use crate::error::Result;
use crate::limits;
use crate::math::portable::Portable;
use crate::math::random::Random;
use crate::motion::tween::tweenable::Tweenable;
use crate::world::state_hash::StateHasher;

/// A life or a stream that ends this close to a tick ends on it, whatever the rounding of the tick's length.
const TIME_TOLERANCE: f64 = 1e-5;

/// A particle as it was thrown.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Thrown<V> {
    born: f64,
    lifetime: f32,
    position: V,
    velocity: V,
    size: f32,
    angle: f32,
    spin: f32,
    tint: Color,
}

/// A particle as it is now: in the world's space, or in its emitter's if the effect is local.
#[derive(Clone, Copy, Debug)]
pub struct Particle<V> {
    /// Its centre.
    pub position: V,
    /// In units a second.
    pub velocity: V,
    /// Its width.
    pub size: f32,
    /// In radians.
    pub rotation: f32,
    /// Its colour.
    pub color: Color,
}

/// The living particles of one emitter, and what it has yet to throw.
///
/// Its owner checks and seeds it when attached, calls [`throw_bursts`](Self::throw_bursts) after it changed, and
/// [`step`](Self::step) every tick while it [is busy](Self::is_busy).
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(remote = "Self", bound(deserialize = "V: ParticleSpace + Deserialize<'de>"))]
pub struct ParticleSystem<V> {
    settings: Particles<V>,
    /// The oldest first.
    living: Vec<Thrown<V>>,
    random: Random,
    time: f64,
    /// When the stream started, while it runs.
    streaming_since: Option<f64>,
    /// The fraction of a particle that the stream has yet to throw.
    owed: f64,
    bursts: u32,
    /// Where it was at the last step.
    origin: Option<V>,
}

/// A text file has the settings alone. A saved game also has the particles that are under way.
impl<V: Serialize> Serialize for ParticleSystem<V> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            self.settings.serialize(serializer)
        } else {
            Self::serialize(self, serializer)
        }
    }
}

impl<'de, V: ParticleSpace + Deserialize<'de>> Deserialize<'de> for ParticleSystem<V> {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if deserializer.is_human_readable() {
            Particles::deserialize(deserializer).map(Self::new)
        } else {
            Self::deserialize(deserializer)
        }
    }
}

impl<V: ParticleSpace> ParticleSystem<V> {
    /// One that has thrown nothing yet.
    pub fn new(settings: Particles<V>) -> Self {
        let (bursts, living, random) = (settings.burst, Vec::new(), Random::new(0));
        Self {
            settings,
            living,
            random,
            time: 0.0,
            streaming_since: Some(0.0),
            owed: 0.0,
            bursts,
            origin: None,
        }
    }

    /// Refuses bad settings.
    pub fn check(&self) -> Result {
        self.settings.check()
    }

    /// Gives it its random stream.
    pub fn seed(&mut self, random: Random) {
        self.random = random;
    }

    /// Asks for more particles at once.
    pub fn burst(&mut self, count: u32) {
        self.bursts = self.bursts.saturating_add(count);
    }

    /// Stops the stream, or starts it anew if it is stopped.
    pub fn set_streaming(&mut self, is_on: bool) {
        if is_on != self.streaming_since.is_some() {
            (self.streaming_since, self.origin) = (is_on.then_some(self.time), None);
        }
    }

    /// Whether a stream is running.
    pub fn is_streaming(&self) -> bool {
        self.streaming_since.is_some() && self.settings.rate > 0.0
    }

    /// Changes the effect, unless the new one is bad. Its first burst is not thrown.
    pub fn set_settings(&mut self, settings: Particles<V>) -> Result {
        settings.check()?;
        if settings.is_local != self.settings.is_local {
            self.clear();
        }
        self.settings = settings;
        Ok(())
    }

    /// Removes every particle.
    pub fn clear(&mut self) {
        (self.living, self.bursts, self.origin) = (Vec::new(), 0, None);
    }

    /// Forgets where the emitter was, so that the next step throws nothing along the way from there.
    pub fn break_trail(&mut self) {
        self.origin = None;
    }

    /// How many live.
    pub fn count(&self) -> usize {
        self.living.len()
    }

    /// Whether any live, or more will come.
    pub fn is_busy(&self) -> bool {
        !self.living.is_empty() || self.is_streaming() || self.bursts > 0
    }

    /// What they are drawn as; `None` for a soft dot.
    pub fn image(&self) -> Option<&Image> {
        self.settings.image.as_ref()
    }

    /// Whether they add light.
    pub fn is_additive(&self) -> bool {
        self.settings.is_additive
    }

    /// Whether they live in the emitter's space.
    pub fn is_local(&self) -> bool {
        self.settings.is_local
    }

    /// Throws the bursts that were asked for. `map` leads from the emitter to the space that they live in.
    pub fn throw_bursts(&mut self, map: V::Map) {
        for _ in 0..(std::mem::take(&mut self.bursts) as usize).min(self.room()) {
            self.throw(map, V::default(), self.time);
        }
    }

    /// Lets a tick pass. `map` leads from the emitter to the space that they live in.
    pub fn step(&mut self, tick_rate: u32, map: V::Map) {
        let (start, dt) = (self.time, 1.0 / f64::from(tick_rate));
        self.time += dt;
        let end = self.time;
        self.living.retain(|particle| end - particle.born < f64::from(particle.lifetime) - TIME_TOLERANCE);

        let origin = V::default().as_point(map);
        let way_back = self.origin.replace(origin).map_or(V::default(), |last| last - origin);
        let Some(since) = self.streaming_since.filter(|_| self.settings.rate > 0.0) else {
            self.origin = None;
            return;
        };
        let stop = self.settings.duration.map_or(f64::INFINITY, |duration| since + f64::from(duration));
        let span = (stop - start).clamp(0.0, dt);
        let rate = f64::from(self.settings.rate);
        let due = self.owed + rate * span;
        let whole = (due + TIME_TOLERANCE).floor();
        self.owed = due - whole;
        let count = (whole as usize).min(self.room());
        for index in (0..count).rev() {
            // If there is no room for all, those that fit still cover the whole tick.
            let before_stop = (self.owed.max(0.0) + index as f64 * whole / count as f64) / rate;
            let age = dt - span + before_stop.min(span);
            self.throw(map, way_back * (age / dt) as f32, end - age);
        }
        if stop <= end + TIME_TOLERANCE {
            self.set_streaming(false);
        }
    }

    fn room(&self) -> usize {
        limits::PARTICLES.min(self.settings.limit as usize).saturating_sub(self.living.len())
    }

    fn throw(&mut self, map: V::Map, offset: V, born: f64) {
        let (settings, random) = (&self.settings, &mut self.random);
        let place = settings.area.point_in_box(random) + V::point_in_ball(random) * settings.radius;
        let direction =
            settings.direction.unit().scattered(settings.spread.min(PI), random).as_direction(map);
        let tint = match &settings.tint {
            Tint::White => Color::WHITE,
            Tint::OneOf(tints) => random.choose(tints).copied().unwrap_or(Color::WHITE),
            Tint::AnyHue => Color::hsv(random.unit() * 360.0, 0.8, 1.0),
        };
        let mut draw = |[least, most]: [f32; 2]| least.between(&most, random.unit());
        let [angle, spin] = settings.spin.map_or([0.0; 2], |spin| [draw([0.0, TAU]), draw(spin)]);
        let (lifetime, size, velocity) =
            (draw(settings.lifetime), draw(settings.size), direction * draw(settings.speed));
        if self.time - born < f64::from(lifetime) {
            let position = place.as_point(map) + offset;
            self.living.push(Thrown { born, lifetime, position, velocity, size, angle, spin, tint });
        }
    }

    /// The living particles, the oldest first.
    pub fn particles(&self) -> impl ExactSizeIterator<Item = Particle<V>> {
        let Particles { gravity, drag, .. } = self.settings;
        self.living.iter().map(move |thrown| {
            let age = (self.time - thrown.born) as f32;
            let (kept, travel, fall) = damped(drag, age);
            let (life, tint) = (age / thrown.lifetime, thrown.tint.to_array());
            let mut color = over_life(&self.settings.colors, life).to_array();
            color
                .iter_mut()
                .zip(tint)
                .for_each(|(own, tint)| *own = (u16::from(*own) * u16::from(tint) / 255) as u8);
            Particle {
                position: thrown.position + thrown.velocity * travel + gravity * fall,
                velocity: thrown.velocity * kept + gravity * travel,
                size: thrown.size * over_life(&self.settings.sizes, life),
                rotation: thrown.angle + thrown.spin * age,
                color: color.into(),
            }
        })
    }

    /// Adds its state to the hash. Its random stream stands for all that was drawn from it.
    pub fn hash_state(&self, hasher: &mut StateHasher) {
        hasher.add((&self.random, self.living.len(), self.time.to_bits(), self.is_streaming()));
    }
}

/// Under this drag and after this time: the share of a speed that is kept, its integral, and the integral of that.
fn damped(drag: f32, time: f32) -> (f32, f32, f32) {
    let decay = drag * time;
    // The exact forms would divide rounding errors by a small number.
    if decay < 0.03 {
        let series = |first: f32| 1.0 - decay / first * (1.0 - decay / (first + 1.0));
        return (series(1.0), time * series(2.0), 0.5 * time * time * series(3.0));
    }
    let travel = -(-decay).portable_exp_m1() / drag;
    ((-decay).portable_exp(), travel, (time - travel) / drag)
}

/// The blend of evenly spread values, of which there is at least one, at a share of the way.
fn over_life<T: Tweenable>(values: &[T], life: f32) -> T {
    let place = life * (values.len() - 1) as f32;
    match &values[(place as usize).min(values.len() - 1)..] {
        [first, second, ..] => first.between(second, place.fract()),
        rest => rest[0].clone(),
    }
}

//! The description of a particle effect.

use std::f32::consts::PI;

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::space::ParticleSpace;
use crate::draw::color::Color;
use crate::draw::image::Image;
use crate::error::{Error, Result, require_finite};
use crate::limits;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) enum Tint {
    White,
    OneOf(Vec<Color>),
    AnyHue,
}

/// How particles are thrown, move and look, in 2D or 3D. An [`Emitter`](crate::Emitter) puts them in the world.
///
/// Where a builder takes a `least` and a `most`, each particle draws its own value between them. By default they are
/// soft white dots that fly every way, and fade out within a second.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(
    default = "Particles::none",
    deny_unknown_fields,
    bound(deserialize = "V: ParticleSpace + Deserialize<'de>")
)]
#[must_use]
pub struct Particles<V = Vec2> {
    pub(super) burst: u32,
    pub(super) rate: f32,
    pub(super) duration: Option<f32>,
    pub(super) limit: u32,
    pub(super) lifetime: [f32; 2],
    pub(super) speed: [f32; 2],
    pub(super) size: [f32; 2],
    pub(super) spin: Option<[f32; 2]>,
    pub(super) direction: V,
    pub(super) spread: f32,
    pub(super) gravity: V,
    pub(super) drag: f32,
    pub(super) area: V,
    pub(super) radius: f32,
    pub(super) sizes: Vec<f32>,
    pub(super) colors: Vec<Color>,
    pub(super) tint: Tint,
    pub(super) image: Option<Image>,
    #[serde(rename = "additive")]
    pub(super) is_additive: bool,
    #[serde(rename = "local")]
    pub(super) is_local: bool,
}

impl<V: ParticleSpace> Particles<V> {
    fn none() -> Self {
        Self::burst(0)
    }

    /// This many at once when the emitter is attached. With 0, it waits to be asked for bursts.
    pub fn burst(count: u32) -> Self {
        Self {
            burst: count,
            rate: 0.0,
            duration: None,
            limit: 10_000,
            lifetime: [0.6, 1.0],
            speed: [4.0 * V::SIZE, 10.0 * V::SIZE],
            size: [V::SIZE; 2],
            spin: None,
            direction: V::UP,
            spread: PI,
            gravity: V::default(),
            drag: 0.0,
            area: V::default(),
            radius: 0.0,
            sizes: vec![1.0],
            colors: vec![Color::WHITE, Color::TRANSPARENT],
            tint: Tint::White,
            image: None,
            is_additive: false,
            is_local: false,
        }
    }

    /// A steady stream of this many a second, spread evenly along the emitter's path.
    pub fn stream(per_second: f32) -> Self {
        Self::burst(0).rate(per_second)
    }

    /// Also streams this many a second.
    pub fn rate(self, per_second: f32) -> Self {
        Self { rate: per_second, ..self }
    }

    /// Ends the stream after this many seconds.
    pub fn lasting(self, seconds: f32) -> Self {
        Self { duration: Some(seconds), ..self }
    }

    /// The most that live at once, up to 250,000; by default 10,000. Those beyond it are not thrown.
    pub fn limit(self, limit: u32) -> Self {
        Self { limit, ..self }
    }

    /// How many seconds each lives.
    pub fn lifetime(self, least: f32, most: f32) -> Self {
        Self { lifetime: [least, most], ..self }
    }

    /// How fast each is thrown, in units a second.
    pub fn speed(self, least: f32, most: f32) -> Self {
        Self { speed: [least, most], ..self }
    }

    /// How wide each is.
    pub fn size(self, least: f32, most: f32) -> Self {
        Self { size: [least, most], ..self }
    }

    /// Starts each at a random angle, and turns it by so many radians a second.
    pub fn spin(self, least: f32, most: f32) -> Self {
        Self { spin: Some([least, most]), ..self }
    }

    /// Throws them within `spread` radians of a direction, which turns with the emitter's node.
    pub fn toward(self, direction: V, spread: f32) -> Self {
        Self { direction, spread, ..self }
    }

    /// Accelerates them, in units a second squared.
    pub fn gravity(self, gravity: V) -> Self {
        Self { gravity, ..self }
    }

    /// Slows them: each second their speed falls by a factor of e to this power.
    pub fn drag(self, drag: f32) -> Self {
        Self { drag, ..self }
    }

    /// Starts them anywhere in a box of this size about the emitter.
    pub fn in_box(self, size: V) -> Self {
        Self { area: size, ..self }
    }

    /// Starts them anywhere within this distance of the emitter.
    pub fn in_radius(self, radius: f32) -> Self {
        Self { radius, ..self }
    }

    /// Multiplies their size by these factors, spread evenly over their life and blended in between.
    pub fn size_over_life(self, factors: impl Into<Vec<f32>>) -> Self {
        Self { sizes: factors.into(), ..self }
    }

    /// Gives them these colours, spread evenly over their life and blended in between.
    pub fn color_over_life(self, colors: impl Into<Vec<Color>>) -> Self {
        Self { colors: colors.into(), ..self }
    }

    /// Multiplies each one's colour by one of these, drawn at random.
    pub fn tints(self, tints: impl Into<Vec<Color>>) -> Self {
        Self { tint: Tint::OneOf(tints.into()), ..self }
    }

    /// Multiplies each one's colour by a bright one of random hue.
    pub fn random_hues(self) -> Self {
        Self { tint: Tint::AnyHue, ..self }
    }

    /// Draws each as this image.
    pub fn image(self, image: &Image) -> Self {
        Self { image: Some(image.clone()), ..self }
    }

    /// Adds them to what lies beneath, as light, instead of covering it.
    pub fn additive(self) -> Self {
        Self { is_additive: true, ..self }
    }

    /// Has them move, turn and scale with the emitter's node, instead of being left behind.
    pub fn local(self) -> Self {
        Self { is_local: true, ..self }
    }

    pub(super) fn check(&self) -> Result {
        let others = [self.rate, self.duration.unwrap_or(0.0), self.spread, self.drag, self.radius];
        let mut amounts = others.iter().chain(&self.lifetime).chain(&self.size).chain(&self.sizes);
        let mut signed = self.speed.iter().chain(self.spin.iter().flatten());
        let is_finite = amounts.clone().all(|number| number.is_finite())
            && signed.all(|number| number.is_finite())
            && [self.direction, self.gravity, self.area].into_iter().all(V::is_finite);
        require_finite(is_finite, "every number of a particle effect")?;
        if amounts.any(|&amount| amount < 0.0) {
            let what = "a particle effect's rate, times, spread, drag, radius and sizes";
            return Err(Error::Invalid { what, why: "must not be negative" });
        }
        if self.sizes.is_empty()
            || self.colors.is_empty()
            || matches!(&self.tint, Tint::OneOf(t) if t.is_empty())
        {
            return Err(Error::Invalid {
                what: "a particle effect's list of sizes or colours",
                why: "must not be empty",
            });
        }
        if self.limit as usize > limits::PARTICLES {
            return Err(Error::Limit {
                what: "the number of an emitter's particles",
                limit: limits::PARTICLES,
            });
        }
        Ok(())
    }
}

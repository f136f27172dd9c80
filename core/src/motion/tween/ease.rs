//! Easing curves.

use std::f32::consts::{FRAC_PI_2, TAU};

use serde::{Deserialize, Serialize};

use crate::math::portable::Portable;
use crate::world::group::unit_interval;

/// How a change is spread over its time. `In` starts gently, `Out` ends gently, and `InOut` does both.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Ease {
    /// At one speed.
    #[default]
    Linear,
    /// Speeds up very gently.
    InSine,
    /// Slows down very gently.
    OutSine,
    /// Half a wave, as in a pulse or a swing.
    InOutSine,
    /// Speeds up steadily, like a fall.
    InQuad,
    /// Slows down steadily.
    OutQuad,
    /// Speeds up and slows down steadily.
    InOutQuad,
    /// Speeds up markedly.
    InCubic,
    /// Slows down markedly; suits most things that answer the user.
    OutCubic,
    /// Speeds up and slows down markedly.
    InOutCubic,
    /// Creeps, then rushes.
    InExpo,
    /// Rushes, then creeps.
    OutExpo,
    /// Creeps at both ends.
    InOutExpo,
    /// Draws back a tenth before it goes.
    InBack,
    /// Overshoots by a tenth and returns.
    OutBack,
    /// Draws back, and overshoots.
    InOutBack,
    /// Swings ever wider about its start.
    InElastic,
    /// Swings about its end like a spring.
    OutElastic,
    /// Swings about both ends.
    InOutElastic,
    /// Bounces ever higher.
    InBounce,
    /// Lands like a dropped ball.
    OutBounce,
    /// Bounces at both ends.
    InOutBounce,
    /// In this many equal jumps, each at the end of its share of the time.
    Steps(u32),
}

impl Ease {
    /// The share of the change that is made at a share of the time: exactly 0 up to 0, and exactly 1 from 1.
    pub fn at(self, time: f32) -> f32 {
        let t = unit_interval(time);
        if t == 0.0 || t == 1.0 {
            return t;
        }
        let out = |curve: fn(f32) -> f32| 1.0 - curve(1.0 - t);
        let both = |curve: fn(f32) -> f32| match t < 0.5 {
            true => curve(2.0 * t) * 0.5,
            false => 1.0 - curve(2.0 - 2.0 * t) * 0.5,
        };
        match self {
            Self::Linear => t,
            Self::InSine => sine(t),
            Self::OutSine => out(sine),
            Self::InOutSine => both(sine),
            Self::InQuad => quad(t),
            Self::OutQuad => out(quad),
            Self::InOutQuad => both(quad),
            Self::InCubic => cubic(t),
            Self::OutCubic => out(cubic),
            Self::InOutCubic => both(cubic),
            Self::InExpo => expo(t),
            Self::OutExpo => out(expo),
            Self::InOutExpo => both(expo),
            Self::InBack => back(t),
            Self::OutBack => out(back),
            Self::InOutBack => both(back),
            Self::InElastic => elastic(t),
            Self::OutElastic => out(elastic),
            Self::InOutElastic => both(elastic),
            Self::InBounce => bounce(t),
            Self::OutBounce => out(bounce),
            Self::InOutBounce => both(bounce),
            Self::Steps(steps) => (t * steps as f32).floor() / steps.max(1) as f32,
        }
    }
}

fn sine(t: f32) -> f32 {
    1.0 - (t * FRAC_PI_2).portable_cos()
}

fn quad(t: f32) -> f32 {
    t * t
}

fn cubic(t: f32) -> f32 {
    t * t * t
}

fn expo(t: f32) -> f32 {
    ((10.0 * t).portable_exp2() - 1.0) / 1023.0
}

fn back(t: f32) -> f32 {
    // With this the curve's lowest point is −0.1.
    const PULL: f32 = 1.701_54;
    t * t * (t + PULL * (t - 1.0))
}

fn elastic(t: f32) -> f32 {
    const PERIOD: f32 = 0.3;
    expo(t) * ((1.0 - t) * TAU / PERIOD).portable_cos()
}

/// Parabolas under one gravity, each twice as long as the one before; the last is cut at its top.
fn bounce(t: f32) -> f32 {
    let time = t * 11.0;
    let arcs = [(0.5, 0.5), (2.0, 1.0), (5.0, 2.0), (11.0, 4.0)];
    let height = |(top, half): (f32, f32)| (half * half - (time - top).portable_powi(2)) / 16.0;
    arcs.into_iter().map(height).fold(0.0, f32::max)
}

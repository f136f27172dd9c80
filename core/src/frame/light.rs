//! The light in a 3D view, as plain data. At 1, a light shows a matt surface that faces it in its own colour.

use std::ops::Range;

use glam::{Vec3, Vec4};
use serde::{Deserialize, Serialize};

use crate::draw::hdr_image::HdrImage;

/// Light from one direction.
#[derive(Clone, Debug, PartialEq)]
pub struct SunData {
    /// The way the light travels; of any length but zero.
    pub direction: Vec3,
    /// Colour times intensity.
    pub light: Vec3,
}

/// Light from a point: all round, or in a cone.
#[derive(Clone, Debug, PartialEq)]
pub struct LampData {
    /// Where it is.
    pub position: Vec3,
    /// Colour times intensity. It falls off as `1 / (radius² + distance²)`, and smoothly to nothing at `range`.
    pub light: Vec3,
    /// Keeps it finite at the lamp.
    pub radius: f32,
    /// How far it reaches.
    pub range: f32,
    /// A spot light's cone.
    pub cone: Option<ConeData>,
    /// Its maps among the pass's lamp shadows: none, one, or six that face +x, −x, +y, −y, +z and −z.
    pub shadow_maps: Range<u32>,
}

/// Where a spot light shines.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ConeData {
    /// Its axis, of unit length.
    pub direction: Vec3,
    /// The cosine of the angle from the axis up to which it has its full strength.
    pub inner_cosine: f32,
    /// The cosine of the angle at which it ends.
    pub outer_cosine: f32,
}

impl LampData {
    /// The centre and the radius of a sphere round all that it lights.
    pub fn bounds(&self) -> Vec4 {
        match self.cone {
            // Up to 60°, the sphere through the cone's tip and rim is the smaller one.
            Some(cone) if cone.outer_cosine > 0.5 => {
                let radius = self.range / (2.0 * cone.outer_cosine);
                (self.position + cone.direction * radius).extend(radius)
            }
            _ => self.position.extend(self.range),
        }
    }
}

/// Light from a panorama that is infinitely far away.
#[derive(Clone, Debug, PartialEq)]
pub struct EnvironmentData {
    /// Its middle column is +x, and its top row is straight up. A renderer keeps what it makes of the image.
    pub image: HdrImage,
    /// Multiplies it.
    pub intensity: f32,
    /// Turns it about y.
    pub rotation: f32,
}

/// Fades surfaces by their distance from the eye.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FogData {
    /// What they fade to. It is shown as it is.
    pub color: Vec3,
    /// Where it begins.
    pub start: f32,
    /// Where nothing else is left.
    pub end: f32,
}

/// How the light of a 3D view, which has no upper bound, becomes colours that a screen can show.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum ToneMap {
    /// Khronos PBR Neutral. In even white light a surface shows its own colour, and what is brighter fades smoothly to
    /// white.
    #[default]
    Neutral,
    /// Light is shown as it is, and cut off at white.
    None,
}

//! The lights of `KHR_lights_punctual`.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4, PI};

use glam::Vec3;
use serde::Deserialize;
use viewfinder_core::{Color, Result};

use super::document::{Document, extension, invalid};
use super::json::LIGHTS;
use super::parts::Light;
use crate::drawing::lamps::{PointLight, SpotLight};
use crate::drawing::lights::DirectionalLight;

/// A lamp with no range of its own ends where it has fallen to this, and no nearer than `LEAST_RANGE`.
const FAINTEST: f32 = 1.0 / 4096.0;
const LEAST_RANGE: f32 = 20.0;
/// glTF's lamps are points.
const RADIUS: f32 = 0.001;

#[derive(Deserialize)]
struct Instance {
    light: usize,
}

#[derive(Deserialize)]
struct Punctual {
    #[serde(rename = "type")]
    kind: String,
    color: Option<[f32; 3]>,
    /// In lux for a directional light, and in candela otherwise.
    intensity: Option<f32>,
    range: Option<f32>,
    #[serde(default)]
    spot: Cone,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Cone {
    inner_cone_angle: f32,
    outer_cone_angle: Option<f32>,
}

/// The light of a node, if it has one of a kind that can be drawn.
pub(super) fn read_light(document: &Document<'_>, node: usize) -> Result<Option<Light>> {
    let Some(Instance { light }) = extension(&document.json["nodes"][node], LIGHTS)? else { return Ok(None) };
    let given = document.json["extensions"][LIGHTS]["lights"].get(light);
    let given = given.ok_or_else(|| invalid(format_args!("there is no light {light}")))?;
    let given = Punctual::deserialize(given).map_err(|why| invalid(format_args!("light {light}: {why}")))?;
    let color = Color::from_linear(given.color.map_or(Vec3::ONE, Vec3::from).extend(1.0));
    // π lux make a matt surface show its own colour, which is what an intensity of 1 means here.
    let intensity = given.intensity.unwrap_or(1.0) / PI;
    if !(0.0..f32::INFINITY).contains(&intensity) {
        return Err(invalid(format_args!("the intensity of light {light} is negative or too great")));
    }
    // Some exporters write a range of 0 for none.
    let range = given.range.filter(|&range| range > 0.0 && range.is_finite());
    let range = range.unwrap_or((intensity.sqrt() / FAINTEST.sqrt()).max(LEAST_RANGE));
    Ok(Some(match given.kind.as_str() {
        "directional" => {
            Light::Directional(DirectionalLight::new(Vec3::NEG_Z).color(color).intensity(intensity))
        }
        "point" => Light::Point(PointLight::new(color, intensity).range(range).radius(RADIUS)),
        "spot" => {
            // Exporters round both angles, also past their limits.
            let outer = given.spot.outer_cone_angle.unwrap_or(FRAC_PI_4).clamp(1e-3, FRAC_PI_2);
            let inner = given.spot.inner_cone_angle.clamp(0.0, outer);
            Light::Spot(SpotLight::new(color, intensity).range(range).radius(RADIUS).cone(inner, outer))
        }
        other => {
            document.warn(format!("{other} lights are left out"));
            return Ok(None);
        }
    }))
}

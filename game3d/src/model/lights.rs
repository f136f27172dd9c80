//! The lights of `KHR_lights_punctual`.

use std::f32::consts::PI;

use glam::Vec3;
use serde::Deserialize;
use viewfinder_core::{Color, Result};

use super::document::{Document, extension, invalid};
use super::json::LIGHTS;
use super::parts::{Light, Part, places_of};
use crate::drawing::lamps::PointLight;
use crate::drawing::lights::DirectionalLight;

/// A point light with no range of its own ends where it has fallen to this.
const FAINTEST: f32 = 1.0 / 1024.0;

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
}

/// The light of a node, if it has one of a kind that can be drawn. A point light's range may still be infinite.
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
    let range = given.range.filter(|&range| range > 0.0).unwrap_or(f32::INFINITY);
    Ok(match given.kind.as_str() {
        "directional" => {
            Some(Light::Directional(DirectionalLight::new(Vec3::NEG_Z).color(color).intensity(intensity)))
        }
        "point" => Some(Light::Point(PointLight::new(color, intensity).range(range))),
        other => {
            document.warn_if(true, &format!("{other} lights are left out"));
            None
        }
    })
}

/// Dims all lights alike until the strongest gives the model an intensity of at most 1, and gives each a finite range.
///
/// Files hold physical values, hundreds or thousands of lux, and views have no exposure to bring those down.
pub(super) fn expose(document: &Document<'_>, parts: &mut [Part]) {
    if parts.iter().all(|part| part.light.is_none()) {
        return;
    }
    let places = places_of(parts);
    let corners = parts.iter().zip(&places).filter_map(|(part, place)| {
        let bounds = part.surface.as_ref()?.mesh.bounds();
        Some([bounds.min, bounds.max].map(|corner| place.transform_point3(corner)))
    });
    let bounds = corners.flatten().map(|corner| (corner, corner)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
    let (min, max) = bounds.unwrap_or_default();
    let received = parts.iter().zip(&places).map(|(part, place)| match part.light {
        Some(Light::Directional(sun)) => sun.intensity,
        Some(Light::Point(lamp)) => {
            // A lamp in the middle of a room lights walls that are some way off.
            let distance = min.midpoint(max).distance(place.translation.into()).max(min.distance(max) / 4.0);
            lamp.intensity / (1.0 + distance * distance)
        }
        None => 0.0,
    });
    let strongest = received.fold(1.0, f32::max);
    document.warn_if(
        strongest >= 1.05,
        &format!("its lights are dimmed {strongest:.1} times, to keep it from turning white"),
    );
    for light in parts.iter_mut().filter_map(|part| part.light.as_mut()) {
        match light {
            Light::Directional(sun) => sun.intensity /= strongest,
            Light::Point(lamp) => {
                lamp.intensity /= strongest;
                if lamp.range.is_infinite() {
                    lamp.range = (lamp.intensity.sqrt() / FAINTEST.sqrt()).max(1.0);
                }
            }
        }
    }
}

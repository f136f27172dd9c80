//! The flags that say how a model is lit and seen.

use std::str::FromStr;

use viewfinder::prelude::*;

/// A model's own lights may make a surface this many times as bright as white before the exposure is turned down.
const BRIGHTEST: f32 = 4.0;

struct ToneMapName(ToneMap);

impl FromStr for ToneMapName {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        match &*name.to_lowercase() {
            "neutral" => Ok(Self(ToneMap::Neutral)),
            "none" => Ok(Self(ToneMap::None)),
            _ => Err("it must be neutral or none"),
        }
    }
}

struct Exposure(f32);

impl FromStr for Exposure {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let factor = text.parse().ok().filter(|factor: &f32| factor.is_finite() && *factor > 0.0);
        factor.map(Self).ok_or("it must be a number above zero")
    }
}

pub fn flags(app: App) -> App {
    app.option::<usize>(
        "camera",
        "INDEX",
        "Look through one of the model's cameras, without the viewer's floor and lamp",
    )
    .option::<String>("environment", "FILE.hdr|white|none", "What lights the model and stands behind it")
    .option::<ToneMapName>("tone-map", "neutral|none", "How light that is brighter than white is shown")
    .option::<Exposure>(
        "exposure",
        "FACTOR",
        "Multiplies all light; by default it suits the model's own lights",
    )
}

#[derive(Clone)]
pub struct Look {
    /// In place of the studio.
    pub environment: Option<Environment>,
    pub tone_map: Option<ToneMap>,
    pub exposure: Option<f32>,
    /// The index of the model's camera that is looked through.
    pub camera: Option<usize>,
}

impl Service for Look {}

impl Look {
    pub fn from_flags(cx: &mut Context) -> Result<Self> {
        let environment = match cx.path_argument("environment") {
            None => None,
            Some(name) if name.as_os_str().eq_ignore_ascii_case("white") => Some(Environment::white()),
            Some(name) if name.as_os_str().eq_ignore_ascii_case("none") => Some(Environment::none()),
            Some(path) => {
                Some(Environment::new(&*cx.load_now::<HdrImage>(std::path::absolute(path)?).loaded()?))
            }
        };
        let tone_map = cx.argument("tone-map").map(|ToneMapName(tone_map)| tone_map);
        // Someone who chooses the tone map wants to see the light as it is.
        let exposure = cx.argument("exposure").map(|Exposure(factor)| factor).or(tone_map.map(|_| 1.0));
        Ok(Self { environment, tone_map, exposure, camera: cx.argument("camera") })
    }
}

/// An exposure at which the lights do not turn a model white. Files often hold hundreds of lux.
pub fn exposure_for(cx: &Context, bounds: Bounds3d) -> f32 {
    let suns = cx.iter::<DirectionalLight>().map(|(_, sun)| sun.intensity);
    let points = cx.iter::<PointLight>().map(|(node, lamp)| (node, lamp.intensity));
    let lamps = points.chain(cx.iter::<SpotLight>().map(|(node, lamp)| (node, lamp.intensity)));
    let lamps = lamps.filter_map(|(node, intensity)| {
        // A lamp in the middle of a room lights walls that are some way off.
        let distance =
            cx.world_position_3d(node).ok()?.distance(bounds.center()).max(bounds.size().length() / 4.0);
        Some(intensity / (distance * distance).max(1e-6))
    });
    let strongest = suns.chain(lamps).fold(0.0, f32::max);
    if strongest > BRIGHTEST { strongest.min(1e12).recip() } else { 1.0 }
}

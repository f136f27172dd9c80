//! The canvas on which things fly, and where things stand on it.

use viewfinder::prelude::*;
use viewfinder::serde::{Deserialize, Serialize};

use crate::preferences::Preferences;
use crate::screen;

/// The height at which cities stand and missiles land.
pub const GROUND: f32 = 648.0;
pub const BASES: [f32; 3] = [90.0, 640.0, 1190.0];
pub const CITIES: [f32; 6] = [235.0, 365.0, 495.0, 785.0, 915.0, 1045.0];

/// What is drawn over what, from the back.
#[derive(Clone, Copy)]
pub enum Depth {
    Scenery,
    Trails,
    Buildings,
    Fliers,
    Blasts,
    Words,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(crate = "viewfinder::serde")]
pub struct Field {
    pub canvas: CanvasId,
    camera: NodeId,
}

impl Service for Field {}

/// Gives the current scene a field.
pub fn add(cx: &mut Context) -> Result<CanvasId> {
    let (canvas, camera) = screen::fitted(cx)?;
    cx.add_service(Field { canvas, camera })?;
    Ok(canvas)
}

/// Starts to spawn something at a point of the field.
pub fn place<B: Bundle>(cx: &mut Context, at: Vec2, depth: Depth, bundle: B) -> Result<Spawn<'_, B>> {
    let canvas = cx.service::<Field>()?.canvas;
    Ok(cx.spawn(bundle).on(canvas).at(at.x, at.y).order(depth as i32))
}

/// Shakes the camera, which is cheap: the field itself is not repainted.
pub fn shake(cx: &mut Context, pixels: f32) -> Result {
    let camera = cx.service::<Field>()?.camera;
    if cx.service::<Preferences>()?.shakes {
        let jolt = |x, y| Tween::position(vec2(x, y) * pixels, 0.05);
        cx.stop_tweens(camera);
        cx.tween(camera, jolt(0.3, 1.0).then(jolt(-0.5, -0.6)).then(jolt(0.3, 0.3)).then(jolt(0.0, 0.0)))?;
    }
    Ok(())
}

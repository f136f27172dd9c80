//! Showing what is in 3D: an orbiting eye, light and a backdrop, as far as the file brings none.

use std::f32::consts::FRAC_PI_4;

use viewfinder::prelude::*;

/// From the front, a little to the right and above.
const FIRST_ANGLES: (f32, f32) = (0.55, 1.15);

/// Marks the viewer's own eye, which frames this node.
struct Stand(NodeId);

impl Component for Stand {}

fn stand(cx: &Context) -> Option<(NodeId, NodeId)> {
    cx.iter::<Stand>().next().map(|(eye, stand)| (eye, stand.0))
}

/// How many of the nodes that are shown are the viewer's own.
pub fn stand_size(cx: &Context) -> usize {
    stand(cx).map_or(0, |(eye, _)| 1 + cx.children(eye).count())
}

/// Where the eye looks from, to be kept over a reload.
pub fn angles(cx: &Context) -> (f32, f32) {
    stand(cx)
        .and_then(|(eye, _)| cx.get::<Orbit>(eye).ok())
        .map_or(FIRST_ANGLES, |orbit| (orbit.yaw, orbit.tilt))
}

pub fn add_stand(cx: &mut Context, content: NodeId, (yaw, tilt): (f32, f32)) -> Result {
    if cx.bounds_3d(content).is_none() || cx.iter::<Eye>().next().is_some() {
        return Ok(());
    }
    let is_unlit = cx.iter::<DirectionalLight>().count() + cx.iter::<PointLight>().count() == 0;
    // A scene file's lights are all the light that it wants. A model's add to the viewer's, which is turned down.
    let is_model = cx.find("model").is_ok_and(|root| cx.has::<ModelTint>(root));
    let strength = if is_unlit { 1.0 } else { 0.5 };
    let has_sky = cx.iter::<Sky>().next().is_some();
    let eye = (Eye::perspective(FRAC_PI_4), Orbit::default().angles(yaw, tilt), Stand(content));
    cx.spawn(eye).name("eye").child_of(content).children(|cx| {
        if is_unlit || is_model {
            cx.spawn(DirectionalLight::new(vec3(0.25, -0.75, -0.6)).intensity(0.8 * strength));
            cx.spawn(DirectionalLight::new(vec3(-0.8, -0.1, 0.5)).intensity(0.25 * strength));
            cx.spawn(AmbientLight::new(Color::WHITE, 0.4 * strength).below(Color::gray(170)));
        }
        if !has_sky {
            cx.spawn(Sky::new(Color::gray(176), Color::gray(140), Color::gray(104)));
        }
        Ok(())
    })?;
    frame(cx)
}

/// Moves the viewer's eye, if there is one, to where it sees everything.
pub fn frame(cx: &mut Context) -> Result {
    let Some((eye, bounds)) = stand(cx).and_then(|(eye, content)| Some((eye, cx.bounds_3d(content)?))) else {
        return Ok(());
    };
    // In a window that is taller than wide, the view is narrower across.
    let (screen, (yaw, tilt)) = (cx.screen_size(), angles(cx));
    let narrowest = 2.0 * ((FRAC_PI_4 / 2.0).portable_tan() * (screen.x / screen.y).min(1.0)).portable_atan();
    // With room for the caption.
    let orbit = Orbit::framing(bounds, narrowest * 0.72).angles(yaw, tilt).dragged_with(MouseButton::Left);
    cx.insert(eye, (Eye::perspective(FRAC_PI_4).range(orbit.arm / 200.0, orbit.arm * 25.0), orbit))
}

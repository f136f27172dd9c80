//! Showing what is in 3D: an eye, a studio and a floor, as far as the file and the flags bring none.

use std::f32::consts::{FRAC_PI_4, TAU};

use viewfinder::prelude::*;

use crate::look::{Look, exposure_for};

/// From the front, a little to the right and above.
const FIRST_ANGLES: (f32, f32) = (0.55, 1.15);

/// Marks the node that holds all that the viewer adds to this content.
struct Stand(NodeId);

impl Component for Stand {}

/// The viewer's own orbiting eye, and what it frames.
fn orbiting(cx: &Context) -> Option<(NodeId, NodeId)> {
    let (stand, &Stand(content)) = cx.iter::<Stand>().next()?;
    cx.children(stand).find(|&node| cx.has::<Orbit>(node)).map(|eye| (eye, content))
}

pub fn is_orbiting(cx: &Context) -> bool {
    orbiting(cx).is_some()
}

/// Where the eye looks from, to be kept over a reload.
pub fn angles(cx: &Context) -> (f32, f32) {
    orbiting(cx)
        .and_then(|(eye, _)| cx.get::<Orbit>(eye).ok())
        .map_or(FIRST_ANGLES, |orbit| (orbit.yaw, orbit.tilt))
}

/// The node under `content` that holds the camera of this index.
pub fn find_camera(cx: &Context, content: NodeId, index: usize) -> Result<NodeId> {
    let is_it = |&node: &NodeId| cx.get::<ModelCamera>(node).is_ok_and(|camera| camera.index == index);
    let found = cx.descendants(content).find(is_it);
    found.ok_or_else(|| {
        Error::other(format!("it has no camera {index}; leave out --camera to see those that it has"))
    })
}

pub fn remove_stand(cx: &mut Context) {
    let stands = cx.iter::<Stand>().map(|(node, _)| node);
    for node in stands.collect::<Vec<_>>() {
        cx.despawn(node);
    }
    for node in cx.iter::<ModelCamera>().map(|(node, _)| node).collect::<Vec<_>>() {
        _ = cx.remove::<Eye>(node);
    }
}

/// Follows a change of the [`Look`].
pub fn rebuild(cx: &mut Context) -> Result {
    let Some(content) = cx.iter::<Stand>().next().map(|(_, stand)| stand.0) else { return Ok(()) };
    add_stand(cx, content, angles(cx))
}

/// Puts a new stand in place of the old.
pub fn add_stand(cx: &mut Context, content: NodeId, (yaw, tilt): (f32, f32)) -> Result {
    remove_stand(cx);
    let Some(bounds) = cx.bounds_3d(content) else { return Ok(()) };
    let look = cx.service::<Look>()?.clone();
    let camera = look.camera.and_then(|index| find_camera(cx, content, index).ok());
    let is_model = cx.find("model").is_ok_and(|root| cx.has::<ModelTint>(root));
    let lamps = cx.iter::<DirectionalLight>().count()
        + cx.iter::<PointLight>().count()
        + cx.iter::<SpotLight>().count();
    // A scene file's eye and lights are all that it wants.
    let has_eye = cx.iter::<Eye>().next().is_some();
    let wants_studio = is_model || !has_eye && lamps + cx.iter::<Environment>().count() == 0;
    let has_sky = cx.iter::<Sky>().next().is_some();
    let fitted = (is_model && look.exposure.is_none()).then(|| exposure_for(cx, bounds));

    let stand = cx.spawn(Stand(content)).name("stand").try_id()?;
    cx.within(stand, |cx| {
        if let Some(environment) = look.environment.clone() {
            return cx.spawn(environment).finish();
        }
        if !has_sky && !has_eye {
            cx.spawn(Sky::new(Color::gray(104), Color::gray(150), Color::gray(136)));
        }
        if wants_studio {
            // It keeps its brightness when the exposure is turned down, and leaves room for a model's own lights.
            let strength = if lamps == 0 { 1.0 } else { 0.4 } / fitted.unwrap_or(1.0);
            cx.spawn(Environment::studio().intensity(0.8 * strength).backdrop(false));
            if camera.is_none() {
                add_lamp_and_floor(cx, bounds, strength)?;
            }
        }
        Ok(())
    })?;
    if let Some(node) = camera {
        cx.insert(node, cx.get::<ModelCamera>(node)?.eye)?;
    } else if !has_eye {
        cx.spawn((Eye::perspective(FRAC_PI_4), Orbit::default().angles(yaw, tilt)))
            .name("eye")
            .child_of(stand);
    }
    for node in cx.iter::<Eye>().map(|(node, _)| node).collect::<Vec<_>>() {
        let eye = cx.get_mut::<Eye>(node)?;
        eye.exposure = look.exposure.or(fitted).unwrap_or(eye.exposure);
        eye.tone_map = look.tone_map.unwrap_or(eye.tone_map);
    }
    frame(cx)
}

fn add_lamp_and_floor(cx: &mut Context, bounds: Bounds3d, strength: f32) -> Result {
    let radius = (bounds.size().length() / 2.0).max(1e-6);
    cx.spawn(DirectionalLight::new(vec3(0.45, -1.0, -0.4)).intensity(0.55 * strength).shadows(5.5 * radius));
    // A little below the model, which may be flat underneath.
    let under = bounds.center().with_y(bounds.min.y - 0.003 * radius);
    let paint = Material::new(Color::gray(150)).roughness(1.0).see_through().casts_shadows(false);
    let floor = cx.spawn((fading_disc()?, paint, Unpickable)).name("floor").at_3d(under);
    floor.scaled_xyz(2.4 * radius, 1.0, 2.4 * radius).finish()
}

/// A level disc of radius 1, whose rim fades out. It is not seen from below.
fn fading_disc() -> Result<Mesh> {
    const SIDES: u32 = 48;
    const RINGS: u32 = 12;
    let mut data = MeshData::default();
    for (ring, side) in (0..=RINGS).flat_map(|ring| (0..SIDES).map(move |side| (ring, side))) {
        let radius = ring as f32 / RINGS as f32;
        let (flat, fade) =
            (Vec2::from_angle(side as f32 * TAU / SIDES as f32) * radius, (1.5 * (1.0 - radius)).min(1.0));
        data.positions.push(vec3(flat.x, 0.0, flat.y));
        data.colors.push(Color::WHITE.with_alpha(fade * fade * (3.0 - 2.0 * fade)));
        let [own, next] = [side, (side + 1) % SIDES].map(|side| ring * SIDES + side);
        if ring < RINGS {
            data.indices.extend([own, next + SIDES, own + SIDES, own, next, next + SIDES]);
        }
    }
    Mesh::new(data)
}

/// Moves the viewer's eye, if there is one, to where it sees everything.
pub fn frame(cx: &mut Context) -> Result {
    let Some((eye, bounds)) = orbiting(cx).and_then(|(eye, content)| Some((eye, cx.bounds_3d(content)?)))
    else {
        return Ok(());
    };
    // In a window that is taller than wide, the view is narrower across.
    let (screen, (yaw, tilt)) = (cx.screen_size(), angles(cx));
    let narrowest = 2.0 * ((FRAC_PI_4 / 2.0).portable_tan() * (screen.x / screen.y).min(1.0)).portable_atan();
    // With room for the caption.
    let orbit = Orbit::framing(bounds, narrowest * 0.72).angles(yaw, tilt).dragged_with(MouseButton::Left);
    cx.insert(eye, (cx.get::<Eye>(eye)?.range(orbit.arm / 200.0, orbit.arm * 25.0), orbit))
}

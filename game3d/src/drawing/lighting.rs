//! Gathers a view's lights, sky and fog, and fits its shadow map.

use glam::{Mat4, Quat, Vec3};
use viewfinder_core::extend::Slot;
use viewfinder_core::internal::frame::{Backdrop, FogData, Pass3d, PointLightData, SunData};
use viewfinder_core::internal::nodes::{given_mask, stacking_key};
use viewfinder_core::{Color, Component, Context, Mask, NodeId, Portable};

use super::eye::Viewpoint;
use super::frustum::Frustum;
use super::lights::{AmbientLight, DirectionalLight, Fog, PointLight, Sky};
use super::tint::ModelPart;
use crate::space::world_transform::WorldTransform;

/// Shadows fade toward the map's sides, so it is a little larger than what it must hold.
const SHADOW_MARGIN: f32 = 1.05;

/// The eyes that a light, sky or fog acts for: all of them, unless it or an ancestor was given a mask.
pub(super) fn environment_mask(cx: &Context, node: NodeId) -> Mask {
    if cx.is_shown(node) { given_mask(cx, node).unwrap_or(Mask::ALL) } else { Mask::NONE }
}

/// The current stage's components of a type that act for an eye with this mask.
fn seen<T: Component + Clone>(cx: &Context, mask: Mask) -> impl Iterator<Item = (NodeId, T)> {
    cx.iter::<T>()
        .filter(move |(node, it)| environment_mask(cx, *node).intersects(mask) && it.validate().is_ok())
        .map(|(node, it)| (node, it.clone()))
}

fn last<T>(cx: &Context, all: impl Iterator<Item = (NodeId, T)>) -> Option<(NodeId, T)> {
    all.max_by_key(|(node, _)| stacking_key(cx, Slot::of(*node)).2)
}

fn linear(color: Color) -> Vec3 {
    color.to_linear().truncate()
}

pub(super) fn shadow_light(cx: &Context, mask: Mask) -> Option<(NodeId, DirectionalLight)> {
    last(cx, seen::<DirectionalLight>(cx, mask).filter(|(_, light)| light.shadow_distance > 0.0))
}

/// Fills in all but the shadow casters. Returns the shadow map's projection and resolution, if there is one.
pub(super) fn light(
    cx: &Context,
    viewpoint: &Viewpoint,
    mut drawn: impl FnMut(NodeId) -> WorldTransform,
    pass: &mut Pass3d,
) -> Option<(Mat4, u32)> {
    let mask = viewpoint.eye.mask;
    if let Some((_, Sky { zenith, horizon, nadir })) = last(cx, seen(cx, mask)) {
        pass.backdrop =
            Backdrop::Sky { zenith: linear(zenith), horizon: linear(horizon), nadir: linear(nadir) };
    }
    pass.fog = last(cx, seen(cx, mask)).map(|(_, Fog { color, start, end })| FogData {
        color: linear(color),
        start,
        end,
    });

    let caster = shadow_light(cx, mask);
    // The app's own suns come before those that models brought.
    let others = [false, true].into_iter().flat_map(|is_of_model| {
        seen(cx, mask).filter(move |&(node, _)| {
            cx.has::<ModelPart>(node) == is_of_model && caster.is_none_or(|caster| caster.0 != node)
        })
    });
    pass.suns.extend(caster.into_iter().chain(others).take(Pass3d::MAX_SUNS).map(|(node, light)| SunData {
        direction: drawn(node).rotation * light.direction.normalize(),
        light: linear(light.color) * light.intensity,
    }));
    for (_, AmbientLight { color, below, intensity }) in seen(cx, mask) {
        pass.ambient_above += linear(color) * intensity;
        pass.ambient_below += linear(below.unwrap_or(color)) * intensity;
    }

    // All views of the canvas take the same lamps, or a magnifier would change the light.
    let frustum = Frustum::new(viewpoint.projection() * viewpoint.view());
    let lamps = seen::<PointLight>(cx, mask).map(|(node, lamp)| PointLightData {
        position: drawn(node).position(),
        light: linear(lamp.color) * lamp.intensity,
        range: lamp.range,
    });
    pass.point_lights.extend(lamps.filter(|lamp| frustum.sees(lamp.position.extend(lamp.range))));
    let distance = |lamp: &PointLightData| lamp.position.distance_squared(viewpoint.position);
    pass.point_lights.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
    pass.point_lights.truncate(Pass3d::MAX_POINT_LIGHTS);

    if !has_any::<DirectionalLight>(cx) && !has_any::<AmbientLight>(cx) && !has_any::<PointLight>(cx) {
        pass.suns
            .push(SunData { direction: DirectionalLight::default().direction, light: Vec3::splat(0.75) });
        (pass.ambient_above, pass.ambient_below) = (Vec3::splat(0.35), Vec3::splat(0.2));
    }
    let (_, light) = caster?;
    let map = fit_shadow_map(viewpoint, pass.suns[0].direction, &light);
    map.is_finite().then_some((map, light.shadow_resolution))
}

/// Hidden lights count, so that switching the last one off leaves the dark. A model's lights do not, so that
/// spawning a lantern does not put out the sun.
fn has_any<T: Component>(cx: &Context) -> bool {
    cx.iter::<T>().any(|(node, _)| !cx.has::<ModelPart>(node))
}

/// Holds the view, up to the shadow distance, in a sphere. That has one size however the eye turns, and it moves by
/// whole texels, so shadow edges stand still.
fn fit_shadow_map(viewpoint: &Viewpoint, direction: Vec3, light: &DirectionalLight) -> Mat4 {
    let depth = light.shadow_distance.min(viewpoint.eye.far);
    let (near, far) =
        (viewpoint.half_size(0.0).length_squared(), viewpoint.half_size(depth).length_squared());
    let middle = ((depth * depth + far - near) / (2.0 * depth)).min(depth);
    let radius = (far + (depth - middle).portable_powi(2)).sqrt() * SHADOW_MARGIN;
    let to_light = Quat::from_rotation_arc(direction.normalize(), Vec3::Z);
    let texel = 2.0 * radius / light.shadow_resolution as f32;
    let center = (to_light * (viewpoint.position + viewpoint.forward() * middle) / texel).round() * texel;
    Mat4::from_translation(Vec3::Z * 0.5)
        * Mat4::from_scale(Vec3::new(1.0, 1.0, 0.5) / radius)
        * Mat4::from_rotation_translation(to_light, -center)
}

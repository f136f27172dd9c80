//! Gathers a view's lights, its backdrop and its fog.

use glam::{Vec2, Vec3};
use viewfinder_core::extend::Slot;
use viewfinder_core::internal::frame::{Backdrop, ConeData, FogData, LampData, Pass3d, SunData};
use viewfinder_core::internal::nodes::{given_mask, stacking_key};
use viewfinder_core::{Color, Component, Context, Mask, NodeId};

use super::cull::FrameView;
use super::environment::Environment;
use super::frustum::Frustum;
use super::lamps::{PointLight, SpotLight};
use super::lights::{AmbientLight, DirectionalLight, Fog, Sky};
use super::shadows::{fit_cascades, fit_lamp_maps};
use super::tint::ModelPart;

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

fn shadow_light(cx: &Context, mask: Mask) -> Option<(NodeId, DirectionalLight)> {
    last(cx, seen::<DirectionalLight>(cx, mask).filter(|(_, light)| light.shadow_distance > 0.0))
}

/// Whether any light casts shadows for an eye with this mask.
pub(super) fn has_shadows(cx: &Context, mask: Mask) -> bool {
    shadow_light(cx, mask).is_some()
        || seen::<PointLight>(cx, mask).any(|(_, lamp)| lamp.shadows)
        || seen::<SpotLight>(cx, mask).any(|(_, lamp)| lamp.shadows)
}

/// Fills in all but the shadow casters.
pub(super) fn light(cx: &Context, shown: &FrameView<'_>, pass: &mut Pass3d) {
    surround(cx, shown.viewpoint.eye.mask, pass);
    add_suns(cx, shown, pass);
    add_lamps(cx, shown, pass);
    let is_lit = has_any::<DirectionalLight>(cx)
        || has_any::<AmbientLight>(cx)
        || has_any::<Environment>(cx)
        || has_any::<PointLight>(cx)
        || has_any::<SpotLight>(cx);
    if !is_lit {
        pass.suns.truncate(Pass3d::MAX_SUNS - 1);
        pass.suns
            .push(SunData { direction: DirectionalLight::default().direction, light: Vec3::splat(0.75) });
        (pass.ambient_above, pass.ambient_below) = (Vec3::splat(0.35), Vec3::splat(0.2));
    }
}

/// What comes from all around: the backdrop, its light and the fog.
fn surround(cx: &Context, mask: Mask, pass: &mut Pass3d) {
    if let Some((_, Sky { zenith, horizon, nadir })) = last(cx, seen(cx, mask)) {
        pass.backdrop =
            Backdrop::Sky { zenith: linear(zenith), horizon: linear(horizon), nadir: linear(nadir) };
    }
    if let Some((_, environment)) = last::<Environment>(cx, seen(cx, mask)) {
        pass.environment = environment.data();
        if environment.backdrop && pass.environment.is_some() {
            pass.backdrop = Backdrop::Environment { blur: environment.blur };
        }
    }
    for (_, AmbientLight { color, below, intensity }) in seen(cx, mask) {
        pass.ambient_above += linear(color) * intensity;
        pass.ambient_below += linear(below.unwrap_or(color)) * intensity;
    }
    let fog = last(cx, seen(cx, mask));
    pass.fog = fog.map(|(_, Fog { color, start, end })| FogData { color: linear(color), start, end });
}

fn add_suns(cx: &Context, shown: &FrameView<'_>, pass: &mut Pass3d) {
    let mask = shown.viewpoint.eye.mask;
    let caster = shadow_light(cx, mask);
    // The app's own suns come before those that models brought.
    let others = [false, true].into_iter().flat_map(|is_of_model| {
        seen(cx, mask).filter(move |&(node, _)| {
            cx.has::<ModelPart>(node) == is_of_model && caster.is_none_or(|caster| caster.0 != node)
        })
    });
    pass.suns.extend(caster.into_iter().chain(others).take(Pass3d::MAX_SUNS).map(|(node, light)| SunData {
        direction: shown.world_transform(node).rotation * light.direction.normalize(),
        light: linear(light.color) * light.intensity,
    }));
    if let Some((_, light)) = caster {
        pass.sun_shadows = fit_cascades(&shown.viewpoint, pass.suns[0].direction, &light, pass.quality);
    }
}

fn add_lamps(cx: &Context, shown: &FrameView<'_>, pass: &mut Pass3d) {
    let (viewpoint, mask) = (&shown.viewpoint, shown.viewpoint.eye.mask);
    let lamp = |node, color, intensity: f32, radius, range| LampData {
        position: shown.world_transform(node).position(),
        light: linear(color) * intensity,
        radius,
        range,
        cone: None,
        shadow_maps: 0..0,
    };
    let points = seen::<PointLight>(cx, mask)
        .map(|(node, it)| (lamp(node, it.color, it.intensity, it.radius, it.range), it.shadows));
    let spots = seen::<SpotLight>(cx, mask).map(|(node, it)| {
        let cone = ConeData {
            direction: shown.world_transform(node).rotation * it.direction.normalize(),
            inner_cosine: Vec2::from_angle(it.inner_angle).x,
            outer_cosine: Vec2::from_angle(it.outer_angle).x,
        };
        (LampData { cone: Some(cone), ..lamp(node, it.color, it.intensity, it.radius, it.range) }, it.shadows)
    });

    // All views of the canvas take the same lamps, or a magnifier would change the light.
    let frustum = Frustum::new(viewpoint.projection() * viewpoint.view());
    let is_seen = |lamp: &LampData| lamp.light != Vec3::ZERO && frustum.sees(lamp.bounds());
    let mut lamps: Vec<_> = points.chain(spots).filter(|(lamp, _)| is_seen(lamp)).collect();
    let distance = |lamp: &LampData| lamp.position.distance_squared(viewpoint.position);
    lamps.sort_by(|a, b| distance(&a.0).total_cmp(&distance(&b.0)));
    for (mut lamp, casts_shadows) in lamps.into_iter().take(Pass3d::MAX_LAMPS) {
        if casts_shadows {
            fit_lamp_maps(&mut lamp, &mut pass.lamp_shadows, pass.quality);
        }
        pass.lamps.push(lamp);
    }
}

/// Hidden lights count, so that switching the last one off leaves the dark. A model's lights do not, so that
/// spawning a lantern does not put out the sun.
fn has_any<T: Component>(cx: &Context) -> bool {
    cx.iter::<T>().any(|(node, _)| !cx.has::<ModelPart>(node))
}

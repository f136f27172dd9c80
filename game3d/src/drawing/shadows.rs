//! Fits the shadow maps of a view's sun and lamps, and gathers what casts into them.

use glam::{Mat4, Quat, Vec2, Vec3, Vec4, Vec4Swizzles};
use viewfinder_core::internal::cameras::UnderlayFrame;
use viewfinder_core::internal::frame::{LampData, Pass3d, ShadowData, ShadowMapData};
use viewfinder_core::{Quality, Rect};

use super::cull::FrameView;
use super::eye::Viewpoint;
use super::frustum::Frustum;
use super::lights::DirectionalLight;

/// Shadows fade toward a cascade's sides, so it is a little larger than what it must hold.
const CASCADE_MARGIN: f32 = 1.05;
/// Each cascade reaches this many times as far as the one before.
const CASCADE_RATIO: f32 = 2.75;
/// The texels at the sides of a lamp's map that only the filter reads.
const LAMP_MARGIN: f32 = 4.0;

/// What a quality level spends on shadows. `docs/materials.md` has the same table.
struct ShadowBudget {
    cascades: usize,
    lamp_resolution: u32,
    lamp_maps: usize,
}

impl ShadowBudget {
    fn of(quality: Quality) -> Self {
        match quality {
            Quality::Low => Self { cascades: 1, lamp_resolution: 512, lamp_maps: 12 },
            Quality::Medium => Self { cascades: 1, lamp_resolution: 512, lamp_maps: 36 },
            _ => Self { cascades: 4, lamp_resolution: 1024, lamp_maps: 36 },
        }
    }
}

fn map(world_to_map: Mat4) -> ShadowMapData {
    ShadowMapData { world_to_map, casters: Vec::new(), partial_bounds: None }
}

/// The cascades of a sun whose light travels this way, with no casters yet.
pub(super) fn fit_cascades(
    viewpoint: &Viewpoint,
    direction: Vec3,
    light: &DirectionalLight,
    quality: Quality,
) -> ShadowData {
    // Without perspective, what is far needs as many texels as what is near.
    let count = if viewpoint.is_perspective() { ShadowBudget::of(quality).cascades } else { 1 };
    let resolution = light.shadow_resolution;
    let farthest = light.shadow_distance.min(viewpoint.eye.far);
    let depths = std::iter::successors(Some(farthest), |depth| Some(depth / CASCADE_RATIO)).take(count);
    let fitted = depths.map(|depth| fit_cascade(viewpoint, direction, depth, resolution));
    let mut maps: Vec<_> = fitted.take_while(Mat4::is_finite).map(map).collect();
    maps.reverse();
    ShadowData { resolution, maps }
}

/// Holds the view, up to a depth, in a sphere. That has one size however the eye turns, and it moves by whole texels,
/// so shadow edges stand still (Valient, "Stable Rendering of Cascaded Shadow Maps", 2008).
fn fit_cascade(viewpoint: &Viewpoint, direction: Vec3, depth: f32, resolution: u32) -> Mat4 {
    let (near, far) =
        (viewpoint.half_size(0.0).length_squared(), viewpoint.half_size(depth).length_squared());
    let middle = ((depth * depth + far - near) / (2.0 * depth)).min(depth);
    let radius = (far + (depth - middle) * (depth - middle)).sqrt() * CASCADE_MARGIN;
    let to_light = Quat::from_rotation_arc(direction.normalize(), Vec3::Z);
    let texel = 2.0 * radius / resolution as f32;
    let center = (to_light * (viewpoint.position + viewpoint.forward() * middle) / texel).round() * texel;
    Mat4::from_translation(Vec3::Z * 0.5)
        * Mat4::from_scale(Vec3::new(1.0, 1.0, 0.5) / radius)
        * Mat4::from_rotation_translation(to_light, -center)
}

/// Gives a lamp its maps, with no casters yet, if the view has room for them.
pub(super) fn fit_lamp_maps(lamp: &mut LampData, shadows: &mut ShadowData, quality: Quality) {
    const FACES: [Vec3; 6] = [Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y, Vec3::Z, Vec3::NEG_Z];
    let budget = ShadowBudget::of(quality);
    // A cone of more than 60° from its axis would spread one map too thin.
    let (faces, tangent) = match &lamp.cone {
        Some(cone) if cone.outer_cosine >= 0.5 => {
            let sine = (1.0 - cone.outer_cosine * cone.outer_cosine).sqrt();
            (std::slice::from_ref(&cone.direction), (sine / cone.outer_cosine).max(1e-3))
        }
        _ => (&FACES[..], 1.0),
    };
    let first = shadows.maps.len();
    if first + faces.len() > budget.lamp_maps {
        return;
    }
    let zoom = (1.0 - 2.0 * LAMP_MARGIN / budget.lamp_resolution as f32) / tangent;
    let near = (lamp.range / 500.0).min(0.1);
    let slope = lamp.range / (near - lamp.range);
    let projection =
        Mat4::from_cols(Vec4::X * zoom, Vec4::Y * zoom, Vec4::NEG_W.with_z(slope), Vec4::Z * slope * near);
    shadows.resolution = budget.lamp_resolution;
    shadows.maps.extend(faces.iter().map(|&face| {
        let turn = Quat::from_rotation_arc(face, Vec3::NEG_Z);
        map(projection * Mat4::from_rotation_translation(turn, turn * -lamp.position))
    }));
    lamp.shadow_maps = first as u32..shadows.maps.len() as u32;
}

/// Fills the pass's maps with what casts into them.
pub(super) fn gather_casters(shown: &FrameView<'_>, pass: &mut Pass3d, frame: &mut UnderlayFrame<'_>) {
    let casting = || shown.bins().map(|(_, bin)| bin).filter(|bin| bin.key.casts_shadows);
    for map in &mut pass.sun_shadows.maps {
        let (reach, per_metre) =
            (Frustum::open_ended(map.world_to_map), map.world_to_map.row(0).xyz().length());
        for bin in casting() {
            let first = map.casters.len();
            shown.gather(bin, &reach, &mut pass.visible, frame, |batch| map.casters.push(batch));
            if map.casters.get(first).is_some_and(|batch| batch.material.casts_partial_shadow()) {
                shown.cull(bin, &reach, |_, sphere| {
                    let center = map.world_to_map.transform_point3(sphere.xyz()).truncate();
                    let own = Rect::from_center(center, Vec2::splat(2.0 * sphere.w * per_metre));
                    map.partial_bounds = Some(map.partial_bounds.map_or(own, |all| all.union(own)));
                });
            }
        }
    }
    for map in &mut pass.lamp_shadows.maps {
        let reach = Frustum::new(map.world_to_map);
        casting().for_each(|bin| {
            shown.gather(bin, &reach, &mut pass.visible, frame, |batch| map.casters.push(batch))
        });
    }
    if pass.sun_shadows.maps.iter().all(|map| map.casters.is_empty()) {
        pass.sun_shadows.maps.clear();
    }
}

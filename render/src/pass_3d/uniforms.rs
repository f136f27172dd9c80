//! What `space.wgsl` knows of a view and of a material.

use bytemuck::{Pod, Zeroable};
use glam::{Mat3, Mat4, Vec2, Vec3, Vec4};
use viewfinder_core::internal::frame::{Backdrop, MaterialData, Pass3d, PixelRect, SurfaceBlend};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Light {
    place: Vec4,
    light: Vec4,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Scene {
    world_to_clip: Mat4,
    clip_to_world: Mat4,
    world_to_shadow: Mat4,
    eye: Vec4,
    axes: [Vec4; 3],
    ambient: [Vec4; 2],
    sky: [Vec4; 3],
    fog_color: Vec4,
    partial_shadow_texels: Vec4,
    fog_start: f32,
    fog_per_metre: f32,
    shadow_size: f32,
    shadow_texel: f32,
    pub light_count: u32,
    coverage_steps: f32,
    padding: [u32; 2],
    suns: [Light; Pass3d::MAX_SUNS],
    // The shader sees both arrays as one, which is filled without gaps.
    more_lights: [Light; Pass3d::MAX_POINT_LIGHTS],
}

impl Scene {
    pub fn new(
        pass: &Pass3d,
        shadow_size: u32,
        partial_shadows: Option<PixelRect>,
        coverage_steps: u32,
    ) -> Self {
        // Vulkan's clip space has y down.
        let projection = Mat4::from_scale(Vec3::new(1.0, -1.0, 1.0)) * pass.projection;
        let eye = pass.view.inverse();
        let mut scene = Self {
            world_to_clip: projection * pass.view,
            // The sky needs only directions, which are more precise without the eye's place.
            clip_to_world: Mat4::from_mat3(Mat3::from_mat4(eye)) * projection.inverse(),
            eye: eye.w_axis.with_w(f32::from(projection.z_axis.w != 0.0)),
            axes: [eye.x_axis, eye.y_axis, eye.z_axis],
            ambient: [pass.ambient_above, pass.ambient_below].map(|light| light.extend(0.0)),
            coverage_steps: coverage_steps as f32,
            ..Self::zeroed()
        };
        if let Backdrop::Sky { zenith, horizon, nadir } = pass.backdrop {
            scene.sky = [zenith, horizon, nadir].map(|color| encode(color).extend(1.0));
        }
        if let Some(fog) = pass.fog {
            scene.fog_color = encode(fog.color).extend(1.0);
            (scene.fog_start, scene.fog_per_metre) = (fog.start, (fog.end - fog.start).max(1e-6).recip());
        }
        if let Some(shadows) = &pass.shadows {
            let per_metre =
                |axis| shadows.world_to_map.row(axis).truncate().length() * shadow_size as f32 / 2.0;
            (scene.world_to_shadow, scene.shadow_size) = (shadows.world_to_map, shadow_size as f32);
            scene.shadow_texel = per_metre(0).min(per_metre(1)).recip();
        }
        if let Some(PixelRect { x, y, width, height }) = partial_shadows {
            // The filter reads one texel to each side.
            let corners = Vec4::from([x, y, x + width, y + height].map(|at| at as f32));
            scene.partial_shadow_texels = corners + Vec4::new(1.0, 1.0, -2.0, -2.0);
        }
        scene.set_lights(pass);
        scene
    }

    fn set_lights(&mut self, pass: &Pass3d) {
        let suns = pass.suns.iter().take(Pass3d::MAX_SUNS).map(|sun| Light {
            place: -sun.direction.normalize_or_zero().extend(0.0),
            light: sun.light.extend(0.0),
        });
        let dark_sun = pass.suns.is_empty().then(Light::zeroed);
        let points = pass.point_lights.iter().filter(|point| point.range > 0.0).map(|point| Light {
            place: point.position.extend(point.range.powi(-2).clamp(1e-12, 1e12)),
            light: point.light.extend(0.0),
        });
        let lights = suns.chain(dark_sun).chain(points.take(Pass3d::MAX_POINT_LIGHTS));
        for (slot, light) in self.suns.iter_mut().chain(&mut self.more_lights).zip(lights) {
            *slot = light;
            self.light_count += 1;
        }
    }
}

/// `Surface` of `space.wgsl`.
#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Constants {
    color: Vec4,
    emissive: Vec3,
    normal_strength: f32,
    uv_scale: Vec2,
    uv_offset: Vec2,
    roughness: f32,
    metallic: f32,
    cutoff: f32,
    blend: f32,
    coverage: f32,
    padding: [f32; 3],
}

impl Constants {
    /// `coverage` says whether the surface's texture holds only that.
    pub fn new(surface: &MaterialData, coverage: bool) -> Self {
        let (blend, cutoff) = match surface.blend {
            SurfaceBlend::Opaque => (0.0, 0.0),
            SurfaceBlend::Mask(cutoff) => (0.0, cutoff),
            SurfaceBlend::SeeThrough => (1.0, 0.0),
            SurfaceBlend::Additive => (2.0, 0.0),
        };
        Self {
            color: surface.color,
            emissive: surface.emissive,
            normal_strength: surface.normal_strength,
            uv_scale: surface.uv_scale,
            uv_offset: surface.uv_offset,
            roughness: surface.roughness.clamp(0.0, 1.0),
            metallic: surface.metallic.clamp(0.0, 1.0),
            cutoff,
            blend,
            coverage: f32::from(coverage),
            padding: [0.0; 3],
        }
    }
}

/// What a pass starts from: encoded and premultiplied.
pub(super) fn clear_color(backdrop: Backdrop) -> [f32; 4] {
    match backdrop {
        Backdrop::Color(color) => (encode(color.truncate()).extend(1.0) * color.w.clamp(0.0, 1.0)).into(),
        Backdrop::Sky { .. } => [0.0; 4],
    }
}

fn encode(linear: Vec3) -> Vec3 {
    linear.clamp(Vec3::ZERO, Vec3::ONE).map(|light| match light <= 0.003_130_8 {
        true => light * 12.92,
        false => 1.055 * light.powf(1.0 / 2.4) - 0.055,
    })
}

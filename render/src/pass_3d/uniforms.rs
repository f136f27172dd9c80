//! What `view.wgsl` knows of a view.

use bytemuck::{Pod, Zeroable};
use glam::{Mat3, Mat4, Vec2, Vec3, Vec4, Vec4Swizzles};
use viewfinder_core::internal::frame::{Backdrop, Pass3d, PixelRect, ShadowData};

use super::clusters::DIVISIONS;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct ViewUniforms {
    world_to_clip: Mat4,
    clip_to_world: Mat4,
    world_to_shadow: Mat4,
    cascades: [Vec4; Pass3d::MAX_CASCADES],
    suns: [[Vec4; 2]; Pass3d::MAX_SUNS],
    eye: Vec4,
    axes: [Vec4; 3],
    ambient: [Vec4; 2],
    sky: [Vec4; 3],
    fog_color: Vec4,
    partial_shadow_texels: Vec4,
    clusters_per_pixel: Vec2,
    pub cluster_depths: Vec2,
    environment_turn: Vec2,
    pub environment_intensity: f32,
    backdrop_blur: f32,
    fog_start: f32,
    fog_per_metre: f32,
    shadow_size: f32,
    shadow_texel: f32,
    exposure: f32,
    sun_count: u32,
    cascade_count: u32,
    lamp_count: u32,
}

/// Vulkan's clip space has y down.
pub(super) fn vulkan_projection(pass: &Pass3d) -> Mat4 {
    Mat4::from_scale(Vec3::new(1.0, -1.0, 1.0)) * pass.projection
}

impl ViewUniforms {
    pub fn new(pass: &Pass3d, target: PixelRect) -> Self {
        let (projection, eye) = (vulkan_projection(pass), pass.view.inverse());
        let mut view = Self {
            world_to_clip: projection * pass.view,
            // The backdrop needs only directions, which are more precise without the eye's place.
            clip_to_world: Mat4::from_mat3(Mat3::from_mat4(eye)) * projection.inverse(),
            eye: eye.w_axis.with_w(f32::from(projection.z_axis.w != 0.0)),
            axes: [eye.x_axis, eye.y_axis, eye.z_axis],
            ambient: [pass.ambient_above, pass.ambient_below].map(|light| light.extend(0.0)),
            clusters_per_pixel: DIVISIONS as f32 / Vec2::new(target.width as f32, target.height as f32),
            exposure: pass.exposure,
            sun_count: pass.suns.len() as u32,
            lamp_count: pass.lamps.len() as u32,
            ..Self::zeroed()
        };
        for (slot, sun) in view.suns.iter_mut().zip(&pass.suns) {
            *slot = [-sun.direction.normalize_or_zero(), sun.light].map(|vector| vector.extend(0.0));
        }
        match pass.backdrop {
            Backdrop::Sky { zenith, horizon, nadir } => {
                view.sky =
                    [zenith, horizon, nadir].map(|color| color.max(Vec3::ZERO).map(f32::sqrt).extend(1.0));
            }
            Backdrop::Environment { blur } => view.backdrop_blur = blur,
            Backdrop::Color(_) => {}
        }
        if let Some(environment) = &pass.environment {
            view.environment_turn = Vec2::from_angle(environment.rotation);
            view.environment_intensity = environment.intensity;
        }
        if let Some(fog) = pass.fog {
            view.fog_color = fog.color.extend(1.0);
            (view.fog_start, view.fog_per_metre) = (fog.start, (fog.end - fog.start).max(1e-6).recip());
        }
        view
    }

    /// `size` is that of a cascade, and `partial` the part of their atlas that has partial shadows.
    pub fn set_sun_shadows(&mut self, shadows: &ShadowData, size: u32, partial: Option<PixelRect>) {
        let Some(last) = shadows.maps.last().map(|map| map.world_to_map) else { return };
        let per_metre = |map: Mat4| map.row(0).xyz().length();
        (self.world_to_shadow, self.cascade_count) = (last, shadows.maps.len() as u32);
        (self.shadow_size, self.shadow_texel) = (size as f32, 2.0 / (size as f32 * per_metre(last)));
        for (cascade, map) in self.cascades.iter_mut().zip(&shadows.maps) {
            let scale = per_metre(map.world_to_map) / per_metre(last);
            *cascade = (map.world_to_map.w_axis - last.w_axis * scale).with_w(scale);
        }
        if let Some(PixelRect { x, y, width, height }) = partial {
            // The filter reads one texel to each side.
            let corners = Vec4::from([x, y, x + width, y + height].map(|at| at as f32));
            self.partial_shadow_texels = corners + Vec4::new(1.0, 1.0, -2.0, -2.0);
        }
    }
}

/// What a view's float image starts from, unless its backdrop is drawn over all of it.
pub(super) fn clear_color(backdrop: Backdrop) -> Option<[f32; 4]> {
    match backdrop {
        Backdrop::Color(color) if backdrop.is_opaque() => Some(color.with_w(0.0).into()),
        Backdrop::Color(color) => Some((color.with_w(1.0) * color.w.max(0.0)).into()),
        Backdrop::Sky { .. } | Backdrop::Environment { .. } => None,
    }
}

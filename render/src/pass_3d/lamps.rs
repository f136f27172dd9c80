//! What `lighting.wgsl` and `shadows.wgsl` know of a view's point and spot lights.

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Vec2, Vec4, Vec4Swizzles};
use viewfinder_core::internal::frame::{LampData, Pass3d};
use vulkano::descriptor_set::WriteDescriptorSet;

use super::clusters::Clusters;
use super::shadow_maps::AtlasLayout;
use super::uniforms::vulkan_projection;
use super::view_set::{CLUSTER_MASKS, LAMP_MAPS, LAMPS};
use crate::error::Result;
use crate::gpu::commands::Commands;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Lamp {
    place: Vec4,
    light: Vec4,
    cone: Vec4,
    shadow_maps: [u32; 4],
}

impl Lamp {
    fn new(lamp: &LampData) -> Self {
        let cone = lamp.cone.map_or(Vec4::W, |cone| {
            cone.direction.extend(-cone.outer_cosine) / (cone.inner_cosine - cone.outer_cosine).max(1e-4)
        });
        Self {
            place: lamp.position.extend((lamp.range * lamp.range).recip().min(1e12)),
            light: lamp.light.extend((lamp.radius * lamp.radius).max(1e-8)),
            cone,
            shadow_maps: [lamp.shadow_maps.start, lamp.shadow_maps.len() as u32, 0, 0],
        }
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct LampMap {
    world_to_map: Mat4,
    origin: Vec2,
    size: f32,
    texel: f32,
}

/// Adds the lamps to the view's set. Gives the depths of their clusters.
pub(super) fn write_lamps(
    commands: &mut Commands,
    pass: &Pass3d,
    atlas: Option<AtlasLayout>,
    writes: &mut Vec<WriteDescriptorSet>,
) -> Result<Vec2> {
    if pass.lamps.is_empty() {
        return Ok(Vec2::ZERO);
    }
    let lamps: Vec<_> = pass.lamps.iter().map(Lamp::new).collect();
    writes.push(WriteDescriptorSet::buffer(LAMPS, commands.stream(&lamps)?));

    if let Some(atlas) = atlas {
        let maps = pass.lamp_shadows.maps.iter().enumerate().map(|(index, map)| {
            let (tile, size) = (atlas.tile(index), atlas.size as f32);
            let texel = 2.0 / (size * map.world_to_map.row(0).xyz().length());
            LampMap {
                world_to_map: map.world_to_map,
                origin: Vec2::new(tile.x as f32, tile.y as f32),
                size,
                texel,
            }
        });
        writes.push(WriteDescriptorSet::buffer(LAMP_MAPS, commands.stream(&maps.collect::<Vec<_>>())?));
    }

    let in_view = |sphere: Vec4| pass.view.transform_point3(sphere.xyz()).extend(sphere.w);
    let spheres: Vec<_> = pass.lamps.iter().map(LampData::bounds).map(in_view).collect();
    let clusters = Clusters::new(&spheres, vulkan_projection(pass));
    writes.push(WriteDescriptorSet::buffer(CLUSTER_MASKS, commands.stream(&clusters.masks)?));
    Ok(clusters.depths)
}

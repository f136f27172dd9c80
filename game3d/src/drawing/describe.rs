//! Works out how a node's mesh is drawn, from its components, its groups and its model.

use glam::{Vec2, Vec4};
use viewfinder_core::extend::{Slot, placement};
use viewfinder_core::internal::frame::{SamplerWrap, SurfaceBlend, TextureAlpha};
use viewfinder_core::{CanvasId, Color, Context, NodeId};

use super::geometry::Geometry;
use super::material::Material;
use super::mesh::Mesh;
use super::mesh_bins::{BinKey, Member, MeshBins};
use super::tint::tint_of;
use super::worn_canvas::WornCanvas;

pub(super) fn canvas_size(cx: &Context, canvas: Option<CanvasId>) -> Option<Vec2> {
    Some(cx.canvas(canvas?).ok()?.rect().size())
}

/// What the node's own group and those above it leave of it.
fn group_opacity(cx: &Context, node: NodeId) -> f32 {
    let groups = std::iter::successors(placement(cx, Slot::of(node)), |below| placement(cx, below.group?));
    groups.filter(|it| it.is_group).map(|group| cx.opacity(group.node).unwrap_or(1.0)).product()
}

/// Keeps the colour of the texels that a surface draws as solid although their alpha is low.
fn texture_alpha(blend: SurfaceBlend, color: Color, geometry: &Geometry) -> TextureAlpha {
    let is_only_alpha = || color.is_opaque() && geometry.write.vertices.iter().all(|it| it.color[3] == 1.0);
    match blend {
        SurfaceBlend::Opaque => TextureAlpha::Ignored,
        // The threshold is raised by the same factor, to about a half. A power of two keeps the textures few.
        SurfaceBlend::Mask(threshold) if threshold <= 0.25 && is_only_alpha() => {
            TextureAlpha::Times(1 << ((0.5 / threshold) as u8).ilog2())
        }
        _ => TextureAlpha::KEPT,
    }
}

/// A mesh's bin, its entry there and its colour. One that is hidden, or was changed into something invalid, has none.
pub(super) fn describe(
    cx: &Context,
    node: NodeId,
    mesh_bins: &mut MeshBins,
) -> Option<(BinKey, Member, Vec4)> {
    let mask = placement(cx, Slot::of(node)).filter(|it| it.node == node && it.is_shown)?.mask;
    let mesh = cx.get::<Mesh>(node).ok()?;
    let worn = cx.get::<WornCanvas>(node).ok().map(WornCanvas::canvas);
    let plain = Material { unlit: worn.is_some(), ..Material::default() };
    let material = cx.get::<Material>(node).unwrap_or(&plain);
    mesh.check().and(material.check()).ok()?;
    let tint = tint_of(cx, node).map_or(Vec4::ONE, Color::to_linear);
    let opacity = Some(group_opacity(cx, node) * tint.w).filter(|&opacity| opacity > 0.0)?;

    let ((source, scale), mut surface) = (mesh.source(), material.surface());
    let geometry = mesh_bins.geometry(source);
    let texture = material.texture.clone().filter(|_| worn.is_none());
    let texture_alpha = texture
        .as_ref()
        .map_or(TextureAlpha::KEPT, |_| texture_alpha(surface.blend, material.color, &geometry));
    let mut color = material.color.to_linear();
    if surface.blend == SurfaceBlend::Opaque {
        color.w = 1.0;
    }
    if opacity < 1.0 && surface.blend != SurfaceBlend::Additive {
        surface.blend = SurfaceBlend::SeeThrough;
    }
    if worn.is_some() {
        surface.sampler.wrap = [SamplerWrap::Clamp; 2];
    }
    let key = BinKey {
        stage: cx.stage_of(node).ok()?,
        geometry,
        surface,
        texture,
        texture_alpha,
        normal_map: material.normal_map.clone(),
        worn,
        worn_size: canvas_size(cx, worn),
        casts_shadows: material.casts_shadows && surface.blend != SurfaceBlend::Additive,
        receives_shadows: material.receives_shadows,
    };
    Some((key, Member { node, mask, scale, interpolated_tick: 0 }, color * tint.with_w(opacity)))
}

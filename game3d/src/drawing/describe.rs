//! Works out how a node's mesh is drawn, from its components, its groups and its model.

use glam::{Vec2, Vec4};
use viewfinder_core::extend::{Slot, placement};
use viewfinder_core::internal::frame::{SurfaceBlend, TextureAlpha, Topology};
use viewfinder_core::{CanvasId, Color, Context, MaterialMap, NodeId};

use super::bin_key::{BinKey, Level};
use super::deformation::Deformation;
use super::geometry::Geometry;
use super::levels_of_detail::LevelsOfDetail;
use super::material::Material;
use super::mesh::Mesh;
use super::mesh_bins::{Member, MeshBins};
use super::mesh_shader::BinShader;
use super::tint::tint_of;
use super::worn_canvas::WornCanvas;

pub(super) fn canvas_size(cx: &Context, canvas: Option<CanvasId>) -> Option<Vec2> {
    Some(cx.canvas(canvas?).ok()?.rect().size())
}

/// What the node's own group and those above it leave of it.
pub(super) fn group_opacity(cx: &Context, node: NodeId) -> f32 {
    let groups = std::iter::successors(placement(cx, Slot::of(node)), |below| placement(cx, below.group?));
    groups.filter(|it| it.is_group).map(|group| cx.opacity(group.node).unwrap_or(1.0)).product()
}

/// Keeps the colour of the texels that a surface draws as solid although their alpha is low.
fn texture_alpha(material: &Material, geometry: &Geometry) -> TextureAlpha {
    let (color, threshold) = (material.color, material.factors().cutoff);
    let is_only_alpha = || color.is_opaque() && geometry.write.vertices.iter().all(|it| it.color[3] == 1.0);
    match material.kind().blend {
        SurfaceBlend::Opaque => TextureAlpha::Ignored,
        // The threshold is raised by the same factor, to about a half. A power of two keeps the textures few.
        SurfaceBlend::Mask if threshold <= 0.25 && is_only_alpha() => {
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
    // The pointer goes into a worn canvas by the node's own triangles.
    let levels = cx.get::<LevelsOfDetail>(node).ok().filter(|_| worn.is_none());
    mesh.check().and(material.check()).and(levels.map_or(Ok(()), LevelsOfDetail::check)).ok()?;
    let tint = tint_of(cx, node).map_or(Vec4::ONE, Color::to_linear);
    let opacity = Some(group_opacity(cx, node) * tint.w).filter(|&opacity| opacity > 0.0)?;

    let ((source, scale), mut surface) = (mesh.source(), material.kind());
    let geometry = mesh_bins.geometry(source);
    let deformation = Deformation::of(cx, node).ok().flatten().map(|(deformation, _)| deformation);
    let pose_sphere = deformation.map(|deformation| deformation.sphere(&geometry).to_array());
    let levels = levels.map(LevelsOfDetail::sorted).into_iter().flatten();
    // The weights are for the mesh's own vertices.
    let levels = levels.filter(|(_, mesh)| deformation.is_none() || mesh.is_none());
    let levels =
        levels.map(|(size, mesh)| Level { size, geometry: mesh.map(|mesh| mesh_bins.stand_in(mesh, scale)) });
    let mut maps = material.maps(worn.is_some());
    if let Some(color) = maps.iter_mut().find(|it| it.map == MaterialMap::Color && it.image.is_some()) {
        color.alpha = texture_alpha(material, &geometry);
    }
    let mut color = material.color.to_linear();
    if surface.blend == SurfaceBlend::Opaque {
        color.w = 1.0;
    }
    if opacity < 1.0 && surface.blend != SurfaceBlend::Additive {
        surface.blend = SurfaceBlend::SeeThrough;
    }
    let is_solid = geometry.write.topology == Topology::Triangles && surface.blend != SurfaceBlend::Additive;
    let key = BinKey {
        stage: cx.stage_of(node).ok()?,
        geometry,
        weights: deformation.map(|deformation| deformation.weights.clone()),
        levels: levels.collect(),
        surface,
        factors: material.factors(),
        maps,
        shader: BinShader::of(cx, node),
        worn,
        worn_size: canvas_size(cx, worn),
        casts_shadows: material.casts_shadows && is_solid,
    };
    Some((
        key,
        Member { node, mask, scale, interpolated_tick: 0, pose_sphere, is_mirrored: false },
        color * tint.with_w(opacity),
    ))
}

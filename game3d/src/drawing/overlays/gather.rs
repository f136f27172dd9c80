//! Describes the decals, grids, lines and outlines that a view sees.

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::{Mat4, UVec2, Vec3, Vec4, Vec4Swizzles};
use rustc_hash::{FxHashMap, FxHashSet};
use viewfinder_core::extend::{Slot, placement};
use viewfinder_core::internal::cameras::{UnderlayFrame, UnderlayView};
use viewfinder_core::internal::frame::{
    DecalBatch, DecalInstance, Draw3d, GridData, LineBatch, MeshBatch, MeshInstance, OutlineBatch, Overlays,
    Pass3d, SurfaceBlend, TextureAlpha,
};
use viewfinder_core::{Color, Component, Context, NodeId};

use super::decal::Decal;
use super::grid::Grid3d;
use super::lines::Lines3d;
use super::outline::Outline3d;
use super::screen_area::{pixels_of_box, without_overlaps};
use crate::drawing::cull::{FrameView, batch};
use crate::drawing::describe::group_opacity;
use crate::drawing::frustum::Frustum;
use crate::drawing::geometry::Bounds;
use crate::drawing::mapping::{Mapping, TextureWrap};
use crate::simd::{Affine3A, Vec3A};

/// Each pixel near an outline looks at all that are this near, so under a magnifier it grows no wider.
const WIDEST_OUTLINE: f32 = 16.0;
const UNIT_BOX: Bounds = Bounds { center: Vec3A::ZERO, half: Vec3A::splat(0.5) };

struct Gatherer<'a> {
    cx: &'a Context,
    shown: &'a FrameView<'a>,
    to_clip: Mat4,
    frustum: Frustum,
    pixels: UVec2,
    /// The pixels in one unit of the canvas.
    density: f32,
}

/// The pass must have its meshes already.
pub(crate) fn gather_overlays(
    cx: &Context,
    (shown, view): (&FrameView<'_>, &UnderlayView),
    pass: &mut Pass3d,
    frame: &mut UnderlayFrame<'_>,
) {
    let (to_clip, density) = (shown.to_clip(view), view.pixels.y as f32 / view.rect.height());
    let gatherer =
        Gatherer { cx, shown, to_clip, frustum: Frustum::new(to_clip), pixels: view.pixels, density };
    gatherer.decals(pass, frame);
    pass.overlays.grids = gatherer.grids();
    pass.overlays.lines = gatherer.lines();
    gatherer.outlines(pass, frame);
}

impl<'a> Gatherer<'a> {
    /// The valid components of a type on the nodes that the view sees, with what their groups' opacity leaves of them.
    fn seen<T: Component>(&self) -> impl Iterator<Item = (NodeId, &'a T, Vec4)> {
        let (cx, shown) = (self.cx, self.shown);
        let is_seen =
            move |node| placement(cx, Slot::of(node)).is_some_and(|it| it.is_shown && shown.sees(it.mask));
        let seen = cx.iter::<T>().filter(move |(node, it)| is_seen(*node) && it.validate().is_ok());
        seen.map(move |(node, it)| (node, it, Vec4::ONE.with_w(group_opacity(cx, node))))
    }

    fn order_of(&self, node: NodeId) -> i32 {
        self.cx.order(node).unwrap_or_default()
    }

    /// Batches of the meshes in view that are on these nodes or under them. `visit` is given the sphere of each.
    fn meshes_under(
        &self,
        roots: &[NodeId],
        pass: &mut Pass3d,
        frame: &mut UnderlayFrame<'_>,
        mut visit: impl FnMut(Vec4),
    ) -> Vec<MeshBatch> {
        let Self { cx, shown, .. } = self;
        let nodes: FxHashSet<_> =
            roots.iter().flat_map(|&root| std::iter::once(root).chain(cx.descendants(root))).collect();
        let bins: BTreeSet<_> = nodes.iter().filter_map(|&node| shown.mesh_bins.bin_of(node)).collect();
        let (mut batches, mut members) = (Vec::new(), Vec::new());
        for bin in
            bins.into_iter().map(|id| &shown.mesh_bins.bins[id]).filter(|bin| bin.key.stage == cx.stage())
        {
            members.clear();
            shown.cull(bin, &self.frustum, |index, sphere| {
                if nodes.contains(&bin.members[index].node) {
                    members.push((shown.variant(bin, index, sphere), index));
                    visit(sphere);
                }
            });
            members.sort_unstable();
            for run in members.chunk_by(|a, b| a.0 == b.0) {
                let first = pass.visible.len() as u32;
                pass.visible.extend(run.iter().map(|&(_, index)| shown.visible(bin, index)));
                batches.extend(batch(bin, run[0].0, first..pass.visible.len() as u32, frame));
            }
        }
        // Glass has a whole silhouette, and takes a decal that names it.
        for material in
            batches.iter_mut().map(|batch| &mut batch.material).filter(|it| !it.kind.blend.is_solid())
        {
            material.kind.blend = SurfaceBlend::Opaque;
        }
        batches
    }

    fn decal_instance(&self, node: NodeId, decal: &Decal, fade: Vec4) -> Option<DecalInstance> {
        let to_world = self.shown.world_transform(node).affine.scaled(decal.box_size());
        let from_world = Some(to_world.inverse()).filter(Affine3A::is_finite)?;
        self.frustum.sees(UNIT_BOX.sphere(&to_world)).then(|| {
            let area = pixels_of_box(&(self.to_clip * to_world), self.pixels, 2.0);
            let MeshInstance { rows, color } =
                MeshInstance::new(from_world.into(), (decal.color.to_linear() * fade).into());
            let pixels = [area.min.x, area.min.y, area.max.x, area.max.y];
            DecalInstance { pixels, rows, color, thickness: decal.thickness }
        })
    }

    fn decals(&self, pass: &mut Pass3d, frame: &mut UnderlayFrame<'_>) {
        let (mut kinds, mut decals) = (FxHashMap::default(), Vec::new());
        for (node, decal, fade) in self.seen::<Decal>() {
            let next = kinds.len();
            let kind = *kinds.entry((decal.onto, &decal.image, decal.filter)).or_insert(next);
            decals.extend(
                self.decal_instance(node, decal, fade).map(|it| ((self.order_of(node), kind), decal, it)),
            );
        }
        decals.sort_by_key(|decal| decal.0);

        // The first ground is all that is solid. The nodes that there is no room for share the last.
        let (mut named, mut grounds) = (FxHashMap::default(), Vec::<(usize, Vec<NodeId>)>::new());
        for run in decals.chunk_by(|a, b| a.0.1 == b.0.1) {
            let (decal, next) = (run[0].1, named.len() + 1);
            let key = decal
                .onto
                .map_or(0, |node| *named.entry(node).or_insert(next.min(Overlays::MAX_GROUNDS - 1)));
            let ground = grounds.iter().position(|ground| ground.0 == key).unwrap_or_else(|| {
                grounds.push((key, Vec::new()));
                grounds.len() - 1
            });
            grounds[ground].1.extend(decal.onto);
            let sampler =
                Mapping::new().wrap_uv(TextureWrap::Clamp, TextureWrap::Clamp).filter(decal.filter).sampler();
            let texture = decal.image.as_ref().map(|image| (frame.image(image, TextureAlpha::KEPT), sampler));
            pass.overlays.decals.push(DecalBatch {
                ground,
                texture,
                decals: run.iter().map(|it| it.2).collect(),
            });
        }
        for (key, roots) in grounds {
            let solid = |draw: &Draw3d| match draw {
                Draw3d::Meshes(batch) if batch.material.kind.blend.is_solid() => Some(batch.clone()),
                _ => None,
            };
            let meshes = match key {
                0 => pass.draws.iter().filter_map(solid).collect(),
                _ => self.meshes_under(&roots, pass, frame, |_| {}),
            };
            pass.overlays.grounds.push(meshes);
        }
    }

    fn grids(&self) -> Vec<GridData> {
        let grids = self.seen::<Grid3d>().map(|(node, grid, fade)| {
            let to_world = self.shown.world_transform(node).affine.scaled(Vec3::splat(grid.spacing));
            let [x_axis, z_axis] = grid.axes.unwrap_or([Color::TRANSPARENT; 2]);
            GridData {
                from_world: to_world.inverse().into(),
                colors: [grid.color, x_axis, z_axis].map(|color| color.to_linear() * fade),
                reach: grid.size.map_or(1e18, |side| 0.5 * side / grid.spacing),
                width: self.density.max(1.0),
            }
        });
        grids.filter(|grid| grid.from_world.is_finite()).collect()
    }

    fn lines(&self) -> Vec<LineBatch> {
        let mut all: Vec<_> = self.seen::<Lines3d>().collect();
        all.sort_by_key(|&(node, lines, _)| (lines.is_on_top, self.order_of(node)));
        let batches = all.into_iter().filter_map(|(node, lines, fade)| {
            let (to_world, width) = (self.shown.world_transform(node).affine, lines.width * self.density);
            // A thick line reaches beyond its ends, so it is culled by a picture that is larger by as much.
            let wider = (self.pixels.as_vec2() / (self.pixels.as_vec2() + width + 2.0)).extend(1.0);
            let is_seen = Frustum::new(Mat4::from_scale(wider) * self.to_clip)
                .sees(lines.segments.bounds?.sphere(&to_world));
            let (segments, color) = (Arc::clone(&lines.segments.ends), lines.color.to_linear() * fade);
            is_seen.then_some(LineBatch {
                segments,
                to_world: to_world.into(),
                color,
                width,
                is_on_top: lines.is_on_top,
            })
        });
        batches.collect()
    }

    fn outlines(&self, pass: &mut Pass3d, frame: &mut UnderlayFrame<'_>) {
        let (mut known, mut kinds) = (FxHashMap::default(), Vec::<(Vec4, f32, Vec<NodeId>)>::new());
        // Its meshes' own masks say who sees it.
        for (node, outline) in
            self.cx.iter::<Outline3d>().filter(|(_, it)| it.check().is_ok() && it.width > 0.0)
        {
            let color = outline.color.to_linear() * Vec4::ONE.with_w(group_opacity(self.cx, node));
            let key = (color.to_array().map(f32::to_bits), outline.width.to_bits());
            let kind = *known.entry(key).or_insert_with(|| {
                kinds.push((color, (outline.width * self.density).min(WIDEST_OUTLINE), Vec::new()));
                kinds.len() - 1
            });
            kinds[kind].2.push(node);
        }
        for (color, width, roots) in kinds {
            let mut rects = Vec::new();
            let meshes = self.meshes_under(&roots, pass, frame, |sphere| {
                let side = Vec3::splat(2.0 * sphere.w);
                let around =
                    Mat4::from_scale_rotation_translation(side, self.shown.viewpoint.rotation, sphere.xyz());
                rects.push(pixels_of_box(&(self.to_clip * around), self.pixels, width + 1.0));
            });
            if !meshes.is_empty() && pass.overlays.outlines.len() < Overlays::MAX_OUTLINES {
                let areas = without_overlaps(&rects, self.pixels);
                pass.overlays.outlines.push(OutlineBatch { meshes, areas, color, width });
            }
        }
    }
}

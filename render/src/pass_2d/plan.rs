//! Turns a pass's regions and batches into few and cheap draw calls.
//!
//! What lies under a large opaque quad is left out. A large quad is cut into its interior, which needs only a
//! plain shader, and its rim. Neighbours with different needs then share a draw call, unless running the
//! richer shader on all their pixels would cost more than another call. On a software device an opaque view at
//! full size is copied instead of drawn, and a run of small quads is drawn as points.

use viewfinder_core::internal::frame::{
    Batch, FrameData, Geometry, Pass2d, Quad, Region, Sampler, SpriteBatchDraw, SpriteInstance, TextureId,
};

use super::area::Area;
use super::clips::Clips;
use super::draw_call::{CallKind, DrawCall, merge_calls};
use super::features::Features;
use super::quads::{LARGE, Placed, QuadInstance, Source, place};
use super::sprites::SpriteList;
use crate::check::{item, part};
use crate::error::Result;
use crate::textures::Textures;

/// A richer shader also makes each quad dearer to set up, by about this many pixels.
const SETUP_PIXELS: u64 = 32;
/// A software device copies pixels ten times as fast as it shades them, but must leave the render pass for it.
const LEAST_COPIED_PIXELS: u64 = 16_384;
/// A software device sets up and scans a point so much faster than two triangles that it is worth this many
/// wasted pixels.
const POINT_SAVING: f32 = 160.0;

/// Only the largest occluders are used, since each may cut what is under it into four.
const MAX_OCCLUDERS: usize = 6;

/// What a plan is made for.
#[derive(Clone, Copy, Default)]
pub(crate) struct DeviceKind {
    /// It shades on the CPU.
    pub software: bool,
    /// It can draw large points, and does so faster than quads.
    pub points: bool,
}

impl DeviceKind {
    pub fn new(software: bool, has_large_points: bool) -> Self {
        Self { software, points: software && has_large_points }
    }
}

/// Opaque pixels, and the place in the region's order of the quad that draws them.
#[derive(Clone, Copy)]
struct Occluder {
    area: Area,
    order: usize,
}

#[derive(Default)]
pub(super) struct Plan {
    pub instances: Vec<QuadInstance>,
    pub sprites: SpriteList,
    pub calls: Vec<DrawCall>,
    /// Those that are still to be drawn, the last in order first.
    occluders: Vec<Occluder>,
    region: Area,
    texture: Option<(TextureId, Sampler)>,
    source: Option<Source>,
    device: DeviceKind,
}

impl Plan {
    pub fn make(
        &mut self,
        frame: &FrameData,
        pass: &Pass2d,
        textures: &Textures,
        clips: &Clips,
        device: DeviceKind,
    ) -> Result<()> {
        self.device = device;
        self.instances.clear();
        self.sprites.clear();
        self.calls.clear();
        let target = Area::from_rect(textures.find(pass.target)?.rect());
        for Region { rect, batches } in part(&frame.regions, &pass.regions)? {
            self.region = Area::from_rect(*rect).intersection(target);
            if !self.region.is_empty() {
                let batches = part(&frame.batches, batches)?;
                self.find_occluders(frame, batches, textures, clips)?;
                let features = if pass.clear[3] == u8::MAX { Features::NONE } else { Features::REPLACE };
                self.add_upright(
                    &QuadInstance::fill(pass.clear),
                    self.region,
                    features,
                    self.occluders.len(),
                );
                self.add_batches(frame, batches, textures, clips)?;
            }
        }
        merge_calls(&mut self.calls, device.software);
        Ok(())
    }

    fn find_occluders(
        &mut self,
        frame: &FrameData,
        batches: &[Batch],
        textures: &Textures,
        clips: &Clips,
    ) -> Result<()> {
        self.occluders.clear();
        let mut first = 0;
        for batch in batches {
            let Geometry::Quads(quads) = &batch.geometry else { continue };
            let source = source(batch, textures)?;
            for (order, quad) in
                (first..).zip(part(&frame.quads, quads)?).filter(|(_, quad)| may_occlude(quad))
            {
                if let Some(Placed { interior: Some((area, features)), .. }) =
                    place(quad, source, clips, self.region)
                    && !features.has(Features::BLEND)
                {
                    self.occluders.retain(|occluder| !area.contains(occluder.area));
                    self.occluders.insert(0, Occluder { area, order });
                    if self.occluders.len() > MAX_OCCLUDERS {
                        let smallest = (0..self.occluders.len())
                            .min_by_key(|&index| self.occluders[index].area.pixels());
                        self.occluders.remove(smallest.unwrap_or(0));
                    }
                }
            }
            first += quads.len();
        }
        Ok(())
    }

    fn add_batches(
        &mut self,
        frame: &FrameData,
        batches: &[Batch],
        textures: &Textures,
        clips: &Clips,
    ) -> Result<()> {
        let mut order = 0;
        for batch in batches {
            self.source = source(batch, textures)?;
            self.texture = batch.texture.map(|texture| (texture, batch.sampler));
            match &batch.geometry {
                Geometry::Quads(quads) => {
                    self.add_quads(part(&frame.quads, quads)?, order, clips);
                    order += quads.len();
                }
                Geometry::Sprites { sprites, clip_rect } => {
                    let scissor = self.region.intersection(Area::centred_in(*clip_rect));
                    self.add_sprites((sprites.start, part(&frame.sprites, sprites)?), scissor);
                }
                &Geometry::SpriteBatch(draw) => {
                    self.add_sprite_batch(draw, item(&frame.sprite_batches, draw)?, clips)
                }
                &Geometry::Shaded { quad, shader } => {
                    self.add_shaded(item(&frame.quads, quad)?, shader, clips)
                }
                Geometry::Triangles { indices, clip_rect, clip } => {
                    let reach = clips.reach(*clip);
                    let scissor =
                        self.region.intersection(Area::centred_in(*clip_rect)).intersection(reach.outer);
                    if self.is_visible(scissor) && !indices.is_empty() {
                        let texture_mode = self.source.map_or(0.0, |source| source.mode);
                        let kind = CallKind::Triangles { clip: *clip, texture_mode };
                        let features =
                            if reach.inner.contains(scissor) { Features::NONE } else { Features::CLIP };
                        self.calls.push(DrawCall::alone(
                            kind,
                            indices.clone(),
                            features,
                            self.texture,
                            scissor,
                        ));
                    }
                }
            }
        }
        Ok(())
    }

    /// Adds quads that start at `order` in the region's order.
    fn add_quads(&mut self, quads: &[Quad], order: usize, clips: &Clips) {
        for (order, quad) in (order..).zip(quads) {
            self.occluders.pop_if(|occluder| occluder.order == order);
            if let Some(placed) = place(quad, self.source, clips, self.region) {
                self.add_quad(&placed);
            }
        }
    }

    #[inline]
    fn is_visible(&self, area: Area) -> bool {
        is_visible(area, &self.occluders)
    }

    fn add_sprites(&mut self, sprites: (u32, &[SpriteInstance]), scissor: Area) {
        let Some(source) = self.source else { return };
        let turned = self
            .sprites
            .gather(sprites, (scissor, self.device.software), |area| is_visible(area, &self.occluders));
        let kind = CallKind::Sprites { coverage: source.is_coverage(), turned };
        let features = Features::FILTERED | if self.device.points { Features::POINT } else { Features::NONE };
        self.sprites.arrange(source, scissor, |scissor, range| {
            self.calls.push(DrawCall::alone(kind, range, features, self.texture, scissor));
        });
    }

    fn add_sprite_batch(&mut self, index: u32, draw: &SpriteBatchDraw, clips: &Clips) {
        let reach = clips.reach(draw.clip);
        let scissor = self.region.intersection(Area::centred_in(draw.clip_rect)).intersection(reach.outer);
        if self.texture.is_none() || !self.is_visible(scissor) || draw.sprites.is_empty() {
            return;
        }
        let mut features = if reach.inner.contains(scissor) { Features::NONE } else { Features::CLIP };
        // The smoothed edge of a turned sprite takes the rest.
        if self.device.points && draw.largest <= SpriteInstance::MAX_SIDE - 2.0 {
            features |= Features::POINT;
        }
        let kind = CallKind::Batch { draw: index };
        self.calls.push(DrawCall::alone(kind, draw.sprites.clone(), features, self.texture, scissor));
    }

    fn add_shaded(&mut self, quad: &Quad, shader: u32, clips: &Clips) {
        let placed = place(quad, Some(Source::SHADER), clips, self.region);
        let Some(Placed { mut instance, bounds, upright, features, .. }) = placed else { return };
        if self.is_visible(bounds) {
            if upright {
                instance.cover(bounds);
            }
            let (index, kind) = (self.instances.len() as u32, CallKind::Shaded { shader });
            self.instances.push(instance);
            self.calls.push(DrawCall::alone(kind, index..index + 1, features, None, self.region));
        }
    }

    #[inline]
    fn add_quad(&mut self, placed: &Placed) {
        let Placed { instance, bounds, features, .. } = placed;
        if !self.is_visible(*bounds) {
            return;
        }
        if let Some((interior, fill)) = placed.interior {
            if !instance.has_no_fill() {
                self.add_upright(&instance.for_interior(), interior, fill, self.occluders.len());
            }
            bounds
                .around(interior)
                .for_each(|rim| self.add_upright(instance, rim, *features, self.occluders.len()));
        } else if placed.upright {
            self.add_upright(instance, *bounds, *features, 0);
        } else {
            self.add(*instance, bounds.pixels(), *features);
        }
    }

    /// Adds the parts of `area` that the first `occluders` occluders leave to be seen.
    #[inline]
    fn add_upright(&mut self, instance: &QuadInstance, area: Area, features: Features, occluders: usize) {
        let hidden = |index: usize| self.occluders[index].area.intersection(area);
        // A sliver is not worth cutting around.
        let worth_it = |hole: Area| hole == area || hole.pixels() as f32 >= LARGE / 4.0;
        match (0..occluders).rev().map(|index| (index, hidden(index))).find(|(_, hole)| worth_it(*hole)) {
            Some((index, hole)) => {
                area.around(hole).for_each(|rest| self.add_upright(instance, rest, features, index))
            }
            None if self.add_copy(instance, area, features) => {}
            None => {
                let mut instance = *instance;
                instance.cover(area);
                self.add(instance, area.pixels(), features);
            }
        }
    }

    /// Adds a copy, if that is a faster way to the same bytes.
    #[inline]
    fn add_copy(&mut self, instance: &QuadInstance, area: Area, features: Features) -> bool {
        let worth_it =
            features == Features::ONE_TO_ONE && self.device.software && area.pixels() >= LEAST_COPIED_PIXELS;
        let from = self.source.filter(|_| worth_it).and_then(|source| instance.texels_under(area, source));
        let (texture, kind) = (self.texture, from.map(|from| CallKind::Copy { from }));
        self.calls.extend(kind.map(|kind| DrawCall::alone(kind, 0..0, features, texture, area)));
        from.is_some()
    }

    #[inline]
    fn add(&mut self, instance: QuadInstance, pixels: u64, features: Features) {
        let texture = if features.has(Features::TEXTURE) { self.texture } else { None };
        let side = instance
            .point_side()
            .filter(|&side| self.device.points && side <= SpriteInstance::MAX_SIDE)
            .unwrap_or(f32::INFINITY);
        let saving_as_points = POINT_SAVING + pixels as f32 - side * side;
        let (index, pixels, scissor) = (self.instances.len() as u32, pixels + SETUP_PIXELS, self.region);
        self.instances.push(instance);
        match self.calls.last_mut() {
            Some(call)
                if (call.kind, call.features, call.texture, call.scissor)
                    == (CallKind::Quads, features, texture, scissor) =>
            {
                call.range.end += 1;
                call.pixels += pixels;
                call.saving_as_points += saving_as_points;
            }
            _ => self.calls.push(DrawCall {
                kind: CallKind::Quads,
                range: index..index + 1,
                features,
                texture,
                scissor,
                pixels,
                saving_as_points,
            }),
        }
    }
}

/// Whether `area` has pixels, and no occluder hides them all.
#[inline]
fn is_visible(area: Area, occluders: &[Occluder]) -> bool {
    !area.is_empty() && !occluders.iter().any(|occluder| occluder.area.contains(area))
}

#[inline]
fn source(batch: &Batch, textures: &Textures) -> Result<Option<Source>> {
    batch.texture.map(|id| Ok(Source::new(textures.find(id)?.spec, batch.sampler))).transpose()
}

/// A quick test that spares nearly every quad from being placed twice.
#[inline]
fn may_occlude(quad: &Quad) -> bool {
    let [a, b, c, d, ..] = quad.transform;
    (a * d - b * c).abs() * quad.size[0] * quad.size[1] >= LARGE && quad.colors[0][3] == u8::MAX
}

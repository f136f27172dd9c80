//! Turns a pass's regions and batches into few and cheap draw calls.
//!
//! What lies under a large opaque quad is left out. A large quad is cut into its interior, which needs only a
//! plain shader, and its rim. Neighbours with different needs then share a draw call, unless running the
//! richer shader on all their pixels would cost more than another call. On a software device an opaque view at
//! full size is copied instead of drawn, and a run of small quads is drawn as points.

use std::ops::Range;

use smallvec::SmallVec;
use viewfinder_core::internal::{Batch, FrameData, Geometry, Pass2d, Quad, Region, Sampler, TextureId};

use super::area::Area;
use super::clips::Clips;
use super::features::Features;
use super::piece::{LARGE, Piece, Placed, Source, place};
use crate::check::part;
use crate::error::Result;
use crate::textures::Textures;

/// What a draw call costs, in pixels of plain fill.
const SOFTWARE_DRAW_COST: u64 = 40_000;
const HARDWARE_DRAW_COST: u64 = 4_000_000;
/// A richer shader also makes each quad dearer to set up, by about this many pixels.
const SETUP_PIXELS: u64 = 32;
/// A software device copies pixels ten times as fast as it shades them, but must leave the render pass for it.
const LEAST_COPIED_PIXELS: u64 = 16_384;
/// A software device sets up and scans a point so much faster than two triangles that it is worth this many
/// wasted pixels.
const POINT_SAVING: f32 = 160.0;
/// Where points can be large at all, they can be 64 pixels wide. A turned piece may be rounded outward.
const MAX_POINT_SIDE: f32 = 62.0;
/// Only the largest covers are used, since each may cut what is under it into four.
const MAX_COVERS: usize = 6;

/// What a plan is made for.
#[derive(Clone, Copy, Default)]
pub(crate) struct DeviceKind {
    /// It shades on the CPU.
    pub software: bool,
    /// It can draw large points, and does so faster than quads.
    pub points: bool,
}

/// One draw call, or one copy.
pub(super) struct Step {
    pub kind: StepKind,
    /// Of the plan's pieces or the frame's indices.
    pub range: Range<u32>,
    pub features: Features,
    pub texture: Option<(TextureId, Sampler)>,
    pub scissor: Area,
    pixels: u64,
    /// What drawing it as points would save, in pixels.
    saving_as_points: f32,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum StepKind {
    Pieces,
    Triangles {
        clip: u32,
        texture_mode: f32,
    },
    /// Fills the scissor with the texels from this corner on.
    Copy {
        from: [u32; 2],
    },
}

/// Opaque pixels, and the place in the region's order of the quad that draws them.
#[derive(Clone, Copy)]
struct Cover {
    area: Area,
    order: usize,
}

#[derive(Default)]
pub(super) struct Plan {
    pub pieces: Vec<Piece>,
    pub steps: Vec<Step>,
    /// Those that are still to be drawn, the last in order first.
    covers: SmallVec<[Cover; MAX_COVERS + 1]>,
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
        self.pieces.clear();
        self.steps.clear();
        let target = Area::from_rect(textures.find(pass.target)?.rect());
        for Region { rect, batches } in part(&frame.regions, &pass.regions)? {
            self.region = Area::from_rect(*rect).intersection(target);
            if !self.region.is_empty() {
                let batches = part(&frame.batches, batches)?;
                self.find_covers(frame, batches, textures, clips)?;
                let features = if pass.clear[3] == u8::MAX { Features::NONE } else { Features::REPLACE };
                self.add_upright(&Piece::fill(pass.clear), self.region, features, self.covers.len());
                self.add_batches(frame, batches, textures, clips)?;
            }
        }
        self.join_steps();
        for step in self.steps.iter_mut().filter(|step| step.saving_as_points > 0.0) {
            // What a square has too much is drawn as nothing, which takes blending.
            let features = step.features | Features::POINT | Features::BLEND;
            step.features = if features.is_possible() { features } else { step.features };
        }
        Ok(())
    }

    /// Joins neighbouring steps where that is cheaper than another draw call.
    fn join_steps(&mut self) {
        let draw_cost = if self.device.software { SOFTWARE_DRAW_COST } else { HARDWARE_DRAW_COST };
        self.steps.dedup_by(|next, step| {
            let features = step.features | next.features;
            let waste = |step: &Step| step.pixels * (features.cost() - step.features.cost());
            let [saved, saved_next] = [&*step, &*next].map(|step| step.saving_as_points);
            let points_lost = (saved.max(0.0) + saved_next.max(0.0) - (saved + saved_next).max(0.0)) as u64;
            let joins = (step.kind, next.kind) == (StepKind::Pieces, StepKind::Pieces)
                && step.scissor == next.scissor
                && (step.texture == next.texture || step.texture.is_none() || next.texture.is_none())
                && features.is_possible()
                && waste(step) + waste(next) + points_lost * features.cost() < draw_cost;
            if joins {
                (step.features, step.range.end) = (features, next.range.end);
                step.texture = step.texture.or(next.texture);
                step.pixels += next.pixels;
                step.saving_as_points += next.saving_as_points;
            }
            joins
        });
    }

    fn find_covers(
        &mut self,
        frame: &FrameData,
        batches: &[Batch],
        textures: &Textures,
        clips: &Clips,
    ) -> Result<()> {
        self.covers.clear();
        let mut first = 0;
        for batch in batches {
            let Geometry::Quads(quads) = &batch.geometry else { continue };
            let source = source(batch, textures)?;
            for (order, quad) in (first..).zip(part(&frame.quads, quads)?).filter(|(_, quad)| may_cover(quad))
            {
                if let Some(Placed { interior: Some((area, features)), .. }) =
                    place(quad, source, clips, self.region)
                    && !features.has(Features::BLEND)
                {
                    self.covers.retain(|cover| !area.contains(cover.area));
                    self.covers.insert(0, Cover { area, order });
                    if self.covers.len() > MAX_COVERS {
                        let smallest =
                            (0..self.covers.len()).min_by_key(|&index| self.covers[index].area.pixels());
                        self.covers.remove(smallest.unwrap_or(0));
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
            let source = source(batch, textures)?;
            self.source = source;
            self.texture = batch.texture.map(|texture| (texture, batch.sampler));
            match &batch.geometry {
                Geometry::Quads(quads) => {
                    for quad in part(&frame.quads, quads)? {
                        if self.covers.last().is_some_and(|cover| cover.order == order) {
                            self.covers.pop();
                        }
                        order += 1;
                        if let Some(placed) = place(quad, source, clips, self.region) {
                            self.add_quad(&placed);
                        }
                    }
                }
                Geometry::Triangles { indices, clip_rect, clip } => {
                    let reach = clips.reach(*clip);
                    let scissor =
                        self.region.intersection(Area::centred_in(*clip_rect)).intersection(reach.outer);
                    if !scissor.is_empty() && !indices.is_empty() {
                        let texture_mode = source.map_or(0.0, |source| source.mode);
                        self.steps.push(Step {
                            kind: StepKind::Triangles { clip: *clip, texture_mode },
                            range: indices.clone(),
                            features: if reach.inner.contains(scissor) {
                                Features::NONE
                            } else {
                                Features::CLIP
                            },
                            texture: self.texture,
                            scissor,
                            pixels: 0,
                            saving_as_points: f32::NEG_INFINITY,
                        });
                    }
                }
            }
        }
        Ok(())
    }

    #[inline]
    fn add_quad(&mut self, placed: &Placed) {
        let Placed { piece, bounds, features, .. } = placed;
        if self.covers.iter().any(|cover| cover.area.contains(*bounds)) {
            return;
        }
        if let Some((interior, fill)) = placed.interior {
            if !piece.has_no_fill() {
                self.add_upright(&piece.for_interior(), interior, fill, self.covers.len());
            }
            bounds
                .around(interior)
                .for_each(|rim| self.add_upright(piece, rim, *features, self.covers.len()));
        } else if placed.upright {
            self.add_upright(piece, *bounds, *features, 0);
        } else {
            self.add(*piece, bounds.pixels(), *features);
        }
    }

    /// Adds the parts of `area` that the first `covers` covers leave to be seen.
    #[inline]
    fn add_upright(&mut self, piece: &Piece, area: Area, features: Features, covers: usize) {
        let hidden = |index: usize| self.covers[index].area.intersection(area);
        // A sliver is not worth cutting around.
        let worth_it = |hole: Area| hole == area || hole.pixels() as f32 >= LARGE / 4.0;
        match (0..covers).rev().map(|index| (index, hidden(index))).find(|(_, hole)| worth_it(*hole)) {
            Some((index, hole)) => {
                area.around(hole).for_each(|rest| self.add_upright(piece, rest, features, index))
            }
            None if self.add_copy(piece, area, features) => {}
            None => {
                let mut piece = *piece;
                piece.cover(area);
                self.add(piece, area.pixels(), features);
            }
        }
    }

    /// Adds a copy, if that is a faster way to the same bytes.
    #[inline]
    fn add_copy(&mut self, piece: &Piece, area: Area, features: Features) -> bool {
        let worth_it =
            features == Features::ONE_TO_ONE && self.device.software && area.pixels() >= LEAST_COPIED_PIXELS;
        let from = self.source.filter(|_| worth_it).and_then(|source| piece.texels_under(area, source));
        let (texture, kind) = (self.texture, from.map(|from| StepKind::Copy { from }));
        self.steps.extend(kind.map(|kind| Step {
            kind,
            range: 0..0,
            features,
            texture,
            scissor: area,
            pixels: 0,
            saving_as_points: f32::NEG_INFINITY,
        }));
        from.is_some()
    }

    #[inline]
    fn add(&mut self, piece: Piece, pixels: u64, features: Features) {
        let texture = if features.has(Features::TEXTURE) { self.texture } else { None };
        let side = piece
            .point_side()
            .filter(|&side| self.device.points && side <= MAX_POINT_SIDE)
            .unwrap_or(f32::INFINITY);
        let saving_as_points = POINT_SAVING + pixels as f32 - side * side;
        let (index, pixels, scissor) = (self.pieces.len() as u32, pixels + SETUP_PIXELS, self.region);
        self.pieces.push(piece);
        match self.steps.last_mut() {
            Some(step)
                if (step.kind, step.features, step.texture, step.scissor)
                    == (StepKind::Pieces, features, texture, scissor) =>
            {
                step.range.end += 1;
                step.pixels += pixels;
                step.saving_as_points += saving_as_points;
            }
            _ => self.steps.push(Step {
                kind: StepKind::Pieces,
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

fn source(batch: &Batch, textures: &Textures) -> Result<Option<Source>> {
    batch.texture.map(|id| Ok(Source::new(textures.find(id)?.spec, batch.sampler))).transpose()
}

/// A quick test that spares nearly every quad from being placed twice.
#[inline]
fn may_cover(quad: &Quad) -> bool {
    let [a, b, c, d, ..] = quad.transform;
    (a * d - b * c).abs() * quad.size[0] * quad.size[1] >= LARGE && quad.colors[0][3] == u8::MAX
}

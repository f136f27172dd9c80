//! Repaints what is damaged in a view.

use glam::Affine2;
use smallvec::SmallVec;

use super::batcher::{Batcher, Clipping, Effect, LINEAR, NEAREST, texel_quad};
use super::damaged_views::Views;
use super::display_list::{DisplayList, canvas_index};
use super::framing::Projection;
use super::groups::{DrawContext, OpenGroups};
use super::paint_cache::Content;
use super::pixel_set::{PixelSet, outward, pixel_rect};
use super::shader_damage::shader_time;
use super::underlay::{UnderlayFrame, underlay_of};
use super::view::{View, ViewId};
use crate::Rect;
use crate::draw::SMOOTHING_REACH;
use crate::draw::picture::ImageLook;
use crate::draw::shape::Shape;
use crate::draw::sprite::Sprite;
use crate::frame::data::{Pass, Pass2d, Quad, Region};
use crate::frame::pass_3d::Pass3d;
use crate::world::camera::Filter;
use crate::world::context::Context;
use crate::world::ids::Slot;
use crate::world::store::node::flag;
use crate::world::store::prefetch::LOOK_AHEAD;

/// Where a canvas with no more nodes than this is clear is worked out, so that its cameras can skip those parts.
const FEW_NODES: usize = 256;

/// Lists that are used again for every region.
#[derive(Default)]
pub(super) struct Repainter {
    nodes: Vec<Slot>,
    groups: OpenGroups,
    regions: Vec<Region>,
}

/// A world, and what the compositor keeps for it.
pub(super) struct WorldParts<'a> {
    pub cx: &'a mut Context,
    pub display_list: &'a mut DisplayList,
    pub views: &'a mut Views,
}

impl Repainter {
    /// Repaints the damaged views, all but the screen's, and adds the indices of their canvases to `painted`.
    pub fn repaint_offscreen(
        &mut self,
        parts: &mut WorldParts<'_>,
        batcher: &mut Batcher,
        painted: &mut Vec<usize>,
    ) {
        while let Some(id) = parts.views.next_to_repaint() {
            redraw_underlay(id, parts.cx, parts.views, batcher);
            self.draw(id, parts, None, batcher);
            let spec = parts.views.all[id].spec;
            painted.extend((!spec.is_screen()).then(|| canvas_index(spec.canvas)));
            parts.views.pass_on_damage(parts.cx, id);
        }
    }

    /// Repaints the screen, which comes last, with another screen and its damage on top. Returns the screen's own damage.
    pub fn repaint_screen(
        &mut self,
        parts: &mut WorldParts<'_>,
        overlay: Option<(&View, &PixelSet)>,
        batcher: &mut Batcher,
    ) -> PixelSet {
        let Some(&id) = parts.views.order.last() else { return PixelSet::default() };
        redraw_underlay(id, parts.cx, parts.views, batcher);
        let view = &mut parts.views.all[id];
        let own_damage = view.damage.clone();
        overlay.iter().flat_map(|(_, damage)| damage.rects()).for_each(|&rect| view.damage(rect));
        self.draw(id, parts, overlay.map(|(screen, _)| screen), batcher);
        parts.views.all[id].damage.clear();
        own_damage
    }

    fn draw(
        &mut self,
        id: ViewId,
        parts: &mut WorldParts<'_>,
        overlay: Option<&View>,
        batcher: &mut Batcher,
    ) {
        let WorldParts { cx, display_list, views } = parts;
        let view = &views.all[id];
        let Some(target) = view.texture.filter(|_| !view.damage.is_empty()) else { return };

        batcher.target = view.spec.size.as_vec2();
        batcher.screen_pixel = view.spec.screen_pixel();
        batcher.time = shader_time(cx, view.spec.canvas, display_list.fraction);
        for &rect in view.damage.rects() {
            display_list.find(cx, &view.spec, rect, &mut self.nodes);
            self.draw_region(rect, view, views, DrawContext { cx, display_list, view: &view.spec }, batcher);
            if let Some(overlay) = overlay {
                batcher.clipping = Clipping::to(rect);
                draw_view(overlay, &Projection::identity(overlay.spec.pixels()), None, batcher);
            }
            self.regions.push(Region { rect: pixel_rect(rect), batches: batcher.end_region() });
        }
        batcher.layers.flush(&mut batcher.frame);
        let first = batcher.frame.regions.len() as u32;
        batcher.frame.regions.append(&mut self.regions);
        let regions = first..batcher.frame.regions.len() as u32;
        batcher.frame.passes.push(Pass::Flat(Pass2d {
            target,
            clear: view.background.premultiplied(),
            regions,
        }));

        let view = &mut views.all[id];
        if view.damage.rects() == [view.spec.pixels()] {
            view.images.clear();
            view.timed.clear();
        }
        view.time = batcher.time;
        std::mem::take(&mut batcher.timed_drawn).rects().iter().for_each(|&rect| view.timed.add(rect));
        for (image, rect) in batcher.images_drawn.drain(..) {
            view.images.entry(image).and_modify(|known| *known = known.union(rect)).or_insert(rect);
        }
        let is_sparse = display_list.count(canvas_index(view.spec.canvas)) <= FEW_NODES;
        view.occupied =
            (is_sparse && view.background.is_transparent() && view.underlay.is_none()).then(|| {
                let mut occupied = PixelSet::default();
                display_list.find(cx, &view.spec, view.spec.pixels(), &mut self.nodes);
                for &slot in &self.nodes {
                    let bounds = display_list.pixels_of(slot, &view.spec);
                    occupied.add(bounds.grown(SMOOTHING_REACH).intersection(view.spec.pixels()));
                }
                occupied
            });
        views.note_timed(id);
    }

    fn draw_region(
        &mut self,
        rect: Rect,
        view: &View,
        views: &Views,
        place: DrawContext<'_>,
        batcher: &mut Batcher,
    ) {
        let (DrawContext { cx, display_list, .. }, region) = (place, Clipping::to(rect));

        if let Some((under, opaque)) =
            view.underlay.as_ref().and_then(|under| Some((under, under.drawn_opaque?)))
        {
            let quad = texel_quad(view.spec.pixels(), batcher.target, Affine2::IDENTITY);
            batcher.clipping = region;
            if let Some(shader) = &under.effect {
                let extent = under.view.extent;
                let transform = view.spec.place(Affine2::from_translation(extent.min));
                let effect = Effect { shader, size: extent.size(), transform };
                batcher.post_effect(quad, (under.texture, batcher.target), Affine2::IDENTITY, false, effect);
            } else {
                batcher.textured(with_opacity(quad, 1.0, opaque), under.texture, NEAREST);
            }
        }

        let (shapes, sprites) = (cx.columns.of::<Shape>(), cx.columns.of::<Sprite>());
        let sprite_of = |slot| sprites.and_then(|sprites| sprites.values[sprites.row(slot)?].as_ref());
        let mut rest = &self.nodes[..];
        while let Some(&slot) = rest.split_off_first() {
            rest.get(LOOK_AHEAD).inspect(|&&ahead| cx.tree.prefetch(ahead));
            let clipping = self.groups.enter(slot, region, place, batcher);
            batcher.clipping = clipping.around(display_list.pixels_of(slot, &view.spec));
            if batcher.clipping.rect.is_empty() {
                continue;
            }
            let (size, transform) = (cx.tree[slot].size, view.spec.place(display_list.transform(cx, slot)));
            batcher.snaps_blocks = display_list.camera_parents.has(cx, slot);
            match display_list.entries[slot.index()].content {
                Content::Nothing => {}
                Content::Shape => {
                    let shape = shapes.and_then(|shapes| shapes.values[shapes.row(slot)?].as_ref());
                    if let Some(block) =
                        shape.and_then(|shape| shape.block(size)).filter(|block| block.is_visible())
                    {
                        batcher.block(&block, transform);
                    }
                }
                Content::Sprite => {
                    let Some(Sprite { look, .. }) = sprite_of(slot).filter(|it| it.look.is_finite()) else {
                        continue;
                    };
                    let (before, node) = (batcher.frame.sprites.len(), &cx.tree[slot]);
                    batcher.image(Rect::from_size(size), look, transform);
                    // Those that follow are not clipped to their own bounds, so rounding must not take them beyond.
                    if batcher.frame.sprites.len() > before
                        && !node.has(flag::GROUP)
                        && view.spec.is_precise()
                    {
                        let following = following_sprites(rest, node.group, place, sprite_of);
                        rest = &rest[batcher.continue_sprites(&look.image, clipping, following)..];
                    }
                }
                Content::Picture(picture) => {
                    let picture = display_list.recorder.picture(picture);
                    batcher.reach = view.spec.reach_in_pixels(picture.reach);
                    batcher.items(&picture.items, transform, &mut |batcher, effect| {
                        if let Some(camera_view) = view.camera_view(slot) {
                            let effect = effect.map(|shader| Effect { shader, size, transform });
                            draw_view(&views.all[camera_view.view], &camera_view.projection, effect, batcher);
                        }
                    });
                }
            }
        }
        self.groups.close_to(0, batcher);
    }

    pub fn trim(&mut self) {
        *self = Self::default();
    }
}

/// The box, look and place of the first `nodes`, for as long as they are sprites that lie directly in `group`.
#[inline]
fn following_sprites<'a>(
    nodes: &'a [Slot],
    group: Slot,
    DrawContext { cx, display_list, view }: DrawContext<'a>,
    sprite_of: impl Fn(Slot) -> Option<&'a Sprite>,
) -> impl Iterator<Item = (Rect, &'a ImageLook, Affine2)> {
    nodes.iter().enumerate().map_while(move |(index, &slot)| {
        nodes.get(index + LOOK_AHEAD).inspect(|&&ahead| cx.tree.prefetch(ahead));
        let node = &cx.tree[slot];
        let is_sprite = display_list.entries[slot.index()].content == Content::Sprite;
        let sprite =
            sprite_of(slot).filter(|_| is_sprite && node.group == group && !node.has(flag::GROUP))?;
        Some((Rect::from_size(node.size), &sprite.look, view.place(display_list.transform(cx, slot))))
    })
}

fn redraw_underlay(id: ViewId, cx: &mut Context, views: &mut Views, batcher: &mut Batcher) {
    let Some(mut under) = views.all[id].underlay.take() else { return };
    if (under.is_damaged || !under.worn_damage.is_empty())
        && let Some((underlay, _)) = underlay_of(cx, under.view.canvas).cloned()
    {
        let (scope, whole) =
            (cx.stage_scope(cx.canvases[under.view.canvas].stage), views.all[id].spec.pixels());
        let showing = |cx: &mut Context| underlay.pixels_showing(cx, &under.view, &under.worn_damage);
        let region = if under.is_damaged { None } else { cx.scoped(scope, showing) };
        let region = region.map_or(whole, |region| outward(region).intersection(whole));
        if !region.is_empty() {
            let worn: SmallVec<[_; 4]> = under
                .worn
                .iter()
                .map(|&(worn, id)| (worn, id.and_then(|id| views.all[id].texture)))
                .collect();
            under.images.clear();
            let mut frame = UnderlayFrame {
                target: under.texture,
                frame: &mut batcher.frame,
                gpu_resources: &mut batcher.gpu_resources,
                worn: &worn,
                images: &mut under.images,
                is_interpolated: false,
                time: shader_time(cx, under.view.canvas, under.view.tick_fraction),
                reads_time: false,
                shaders: Default::default(),
            };
            let pass = cx.scoped(scope, |cx| underlay.draw(cx, &under.view, &mut frame));
            (under.is_interpolated, under.reads_time) = (frame.is_interpolated, frame.reads_time);
            under.drawn_opaque = pass.as_ref().map(|pass| pass.backdrop.is_opaque());
            let part = (region != whole).then(|| pixel_rect(region));
            batcher
                .frame
                .passes
                .extend(pass.map(|pass| Pass::Space(Box::new(Pass3d { region: part, ..pass }))));
            let is_spread = under.effect.as_ref().is_some_and(|effect| effect.code.reads_picture);
            views.all[id].damage(if is_spread { whole } else { region });
        }
        under.is_damaged = false;
    }
    under.worn_damage.clear();
    views.all[id].underlay = Some(under);
}

fn with_opacity(quad: Quad, opacity: f32, opaque: bool) -> Quad {
    let flags = quad.flags | if opaque { Quad::OPAQUE_TEXTURE } else { 0 };
    Quad { colors: [[(opacity * 255.0 + 0.5) as u8; 4]; 4], flags, ..quad }
}

/// Draws a view as a camera shows it.
fn draw_view(view: &View, projection: &Projection, effect: Option<Effect<'_>>, batcher: &mut Batcher) {
    let Projection { transform, texels, clip, is_exact, filter, opacity } = *projection;
    let Some(texture) = view.texture.filter(|_| !texels.is_empty()) else { return };
    if let Some((frame, radius, transform)) = clip {
        batcher.clip(frame, [radius; 4], transform);
    }
    let (texture_size, outer) = (view.spec.texture_size().as_vec2(), batcher.clipping);
    let quad = with_opacity(texel_quad(texels, texture_size, transform), opacity, view.is_opaque());
    let quad = if is_exact { quad } else { Quad { flags: quad.flags & !Quad::HARD_EDGES, ..quad } };
    if let Some(effect) = effect {
        return batcher.post_effect(
            quad,
            (texture, texture_size),
            transform,
            filter == Filter::Nearest,
            effect,
        );
    }
    if !is_exact {
        return batcher.textured(
            batcher.cut_down(quad),
            texture,
            if filter == Filter::Nearest { NEAREST } else { LINEAR },
        );
    }
    let whole = [texels];
    for part in view.occupied.as_ref().map_or(&whole[..], PixelSet::rects) {
        batcher.clipping = outer.within(part.transformed(transform));
        if !batcher.clipping.rect.is_empty() {
            batcher.textured(quad, texture, NEAREST);
        }
    }
}

//! Turns a world into frames.

use glam::UVec2;

use super::atlas;
use super::batcher::Batcher;
use super::damaged_views::Views;
use super::display_list::DisplayList;
use super::framing::{Budget, ViewSpec, screen_spec};
use super::gpu_resources::ImageChange;
use super::plan::Planning;
use super::repaint::{Repainter, WorldParts};
use super::thumbnails::Thumbnail;
use super::underlay::prepare_underlays;
use super::view::View;
use crate::Rect;
use crate::frame::data::{DisplayId, Frame, FrameData};
use crate::frame::quality::Quality;
use crate::world::context::Context;
use crate::world::display::{display_state, has_had_displays};
use crate::world::host::World;

/// Every Vulkan device has textures this large.
const LEAST_MAX_TEXTURE_SIZE: u32 = 4096;
const KEPT_LIST_BYTES: usize = 4 << 20;
const DEFAULT_FRAMEBUFFER_LIMIT: usize = 1 << 30;

/// The size, the scale and the moment of a frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FrameRequest {
    pixels: UVec2,
    scale_factor: f32,
    tick_fraction: f32,
}

impl FrameRequest {
    /// The greatest width or height of a frame, in pixels. A larger one is cut to it.
    pub const MAX_SIDE: u32 = 16_384;

    /// A frame of the last tick's state, so many pixels in size, with `scale_factor` of them to a logical pixel.
    pub fn new(width: u32, height: u32, scale_factor: f32) -> Self {
        Self {
            pixels: UVec2::new(width, height).min(UVec2::splat(Self::MAX_SIDE)),
            scale_factor,
            tick_fraction: 1.0,
        }
    }

    /// A frame of the last tick's state, at the size and scale factor of the world's screen.
    #[inline]
    pub fn of(world: &World) -> Self {
        let pixels = (world.screen_size() * world.scale_factor()).round().as_uvec2().max(UVec2::ONE);
        Self::new(pixels.x, pixels.y, world.scale_factor())
    }

    /// Draws [`Interpolated`](crate::Interpolated) nodes this far from where they were before the last tick, at 0,
    /// to where they are, at 1.
    #[must_use]
    pub fn at_tick_fraction(self, fraction: f32) -> Self {
        Self { tick_fraction: if fraction < 1.0 { fraction.max(0.0) } else { 1.0 }, ..self }
    }

    fn has_area(self) -> bool {
        self.pixels.min_element() > 0 && self.scale_factor.is_normal() && self.scale_factor > 0.0
    }
}

/// What the last frame that drew anything took, and what a [`Compositor`] holds now.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct CompositorStats {
    /// How many canvases were painted, each counted once, the screen aside.
    pub canvases_painted: usize,
    /// The rectangles of the screen that were repainted, in device pixels, leaving out what only an overlay damaged.
    pub damage: Vec<Rect>,
    /// How many framebuffers hold views of canvases, the screen's included.
    pub views: usize,
    /// The memory of those and of the framebuffers of translucent groups.
    pub framebuffer_bytes: usize,
    /// The memory of the atlases of glyphs and of SVG images.
    pub atlas_bytes: usize,
    /// How many images have a texture.
    pub images: usize,
}

/// What is kept for one world.
struct WorldCache {
    epoch: u64,
    display_list: DisplayList,
    /// Keeps the display list's change list, which would otherwise slow the world down long after this is gone.
    _subscription: std::sync::Arc<()>,
    views: Views,
}

impl WorldCache {
    fn is_behind(&self, cx: &Context) -> bool {
        self.display_list.is_behind(cx) || self.views.has_damaged_underlay(cx) || self.views.is_animated(cx)
    }

    fn drop_views(&mut self, frame: &mut FrameData) {
        frame.freed_textures.extend(std::mem::take(&mut self.views).textures());
    }

    #[inline]
    fn apply_image_changes(&mut self, image_changes: &[(u64, ImageChange)]) {
        if image_changes.is_empty() {
            return;
        }
        self.views.change_all(|view| {
            for (image, change) in image_changes {
                let drawn = view.images.remove(image);
                if *change == ImageChange::Changed {
                    view.damage(drawn.unwrap_or(Rect::ZERO));
                    view.underlay
                        .iter_mut()
                        .for_each(|target| target.is_damaged |= target.images.contains(image));
                }
            }
        });
    }
}

/// Describes a [`World`] to a renderer, one [`Frame`] after another.
///
/// It keeps what the nodes painted and knows what the renderer's framebuffers hold, so a frame lists only what
/// changed. One renderer must therefore be given all its frames, in order.
///
/// ```
/// use viewfinder_core::{Color, Compositor, FrameRequest, Shape, World, vec2};
///
/// let (mut world, mut compositor) = (World::default(), Compositor::new());
/// let request = FrameRequest::of(&world);
/// let tile = world.spawn(Shape::rect(40.0, 40.0, Color::ORANGE)).id();
/// assert!(!compositor.frame(&mut world, request).is_empty());
/// assert!(!compositor.needs_frame(&world));
///
/// world.set_position(tile, vec2(10.0, 0.0))?;
/// compositor.frame(&mut world, request);
/// assert!(compositor.stats().damage[0].width() < 60.0);
/// # Ok::<(), viewfinder_core::Error>(())
/// ```
pub struct Compositor {
    world: Option<WorldCache>,
    overlay: Option<WorldCache>,
    batcher: Batcher,
    repainter: Repainter,
    frame: Frame,
    stats: CompositorStats,
    framebuffer_limit: usize,
    restart_is_due: bool,
    trim_is_due: bool,
    image_changes: Vec<(u64, ImageChange)>,
    painted: Vec<usize>,
    thumbnails: Vec<Thumbnail>,
    hidden_displays: Vec<DisplayId>,
}

impl Default for Compositor {
    fn default() -> Self {
        Self::new()
    }
}

impl std::fmt::Debug for Compositor {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Compositor").field("stats", &self.stats).finish_non_exhaustive()
    }
}

impl Compositor {
    /// A compositor whose first frame draws everything.
    pub fn new() -> Self {
        Self {
            world: None,
            overlay: None,
            batcher: Batcher::new(LEAST_MAX_TEXTURE_SIZE),
            repainter: Repainter::default(),
            frame: Frame::default(),
            stats: CompositorStats::default(),
            framebuffer_limit: DEFAULT_FRAMEBUFFER_LIMIT,
            restart_is_due: false,
            trim_is_due: false,
            image_changes: Vec::new(),
            painted: Vec::new(),
            thumbnails: Vec::new(),
            hidden_displays: Vec::new(),
        }
    }

    /// Tells it how wide and high the renderer's textures can be; 4,096 until then. Larger images and views are
    /// held at a lower resolution.
    pub fn set_max_texture_size(&mut self, pixels: u32) {
        let pixels = pixels.clamp(LEAST_MAX_TEXTURE_SIZE, FrameRequest::MAX_SIDE) & !511;
        self.restart_is_due |=
            std::mem::replace(&mut self.batcher.gpu_resources.max_texture_size, pixels) != pixels;
    }

    /// Sets how finely 3D views are drawn, where their eye does not say; [`Quality::Medium`] until then. A renderer
    /// knows which suits its device.
    pub fn set_quality(&mut self, quality: Quality) {
        self.restart_is_due |= std::mem::replace(&mut self.batcher.gpu_resources.quality, quality) != quality;
    }

    /// Limits the memory of a world's views; 1 GiB until then. Views that do not fit are held at a lower resolution,
    /// and in the end their cameras show nothing. The screen is always drawn in full.
    pub fn set_framebuffer_limit(&mut self, bytes: usize) {
        self.restart_is_due |= std::mem::replace(&mut self.framebuffer_limit, bytes) != bytes;
    }

    /// Whether a settled world, or overlay, may look different from its last frame.
    ///
    /// The frame may still turn out [empty](Frame::is_empty), when what changed is out of sight. It is true for as
    /// long as a [`Shader`](crate::Shader) that reads the time is in sight and its stage is not paused.
    pub fn needs_frame(&self, world: &World) -> bool {
        let cache = self.world.iter().chain(&self.overlay).find(|cache| cache.epoch == world.epoch);
        self.restart_is_due
            || self.trim_is_due
            || cache.is_none_or(|cache| cache.is_behind(world))
            || self.batcher.gpu_resources.has_changes()
    }

    /// Makes the next frame start from nothing: every node paints again, and every texture is made again.
    ///
    /// This is also what a new renderer needs, after its predecessor lost its device.
    pub fn invalidate(&mut self) {
        self.restart_is_due = true;
    }

    /// Makes the next frame free what is kept only to save time, such as glyphs. No pixel changes.
    pub fn trim(&mut self) {
        self.trim_is_due = true;
    }

    /// Figures for tools and tests.
    pub fn stats(&self) -> &CompositorStats {
        &self.stats
    }

    /// Settles the world, and describes what changed since the last frame.
    ///
    /// A world that was reset, or another one, is drawn afresh. A request with no area gives an empty frame, and the
    /// changes wait for the next. A component whose `paint` panics draws nothing, and is among the world's
    /// [faults](World::take_faults).
    #[inline]
    pub fn frame(&mut self, world: &mut World, request: FrameRequest) -> &Frame {
        self.frame_with_overlay(world, None, request)
    }

    /// Like [`frame`](Self::frame), with a second world drawn on top, such as that of developer tools. Its screen's
    /// background should be transparent.
    pub fn frame_with_overlay(
        &mut self,
        world: &mut World,
        mut overlay: Option<&mut World>,
        request: FrameRequest,
    ) -> &Frame {
        recycle(self.frame.data_mut(), self.trim_is_due);
        if !request.has_area() {
            return &self.frame;
        }
        std::mem::swap(self.frame.data_mut(), &mut self.batcher.frame);
        let restart = std::mem::take(&mut self.restart_is_due);
        if restart {
            self.batcher.gpu_resources.free_all(&mut self.batcher.frame);
            self.free_caches();
        }

        let budget = Budget {
            side: self
                .batcher
                .gpu_resources
                .max_texture_size
                .max(request.pixels.max_element().next_multiple_of(512)),
            bytes: self.framebuffer_limit,
        };
        let frame = &mut self.batcher.frame;
        let job =
            |is_overlay| PlanJob { request, budget, restart, is_overlay, hidden: &self.hidden_displays };
        let cache = plan(&mut self.world, world, job(false), frame);
        match overlay.as_deref_mut() {
            Some(overlay) => _ = plan(&mut self.overlay, overlay, job(true), frame),
            None => {
                if let Some(mut gone) = self.overlay.take() {
                    gone.drop_views(frame);
                    if let Some(&screen) = cache.views.order.last() {
                        cache.views.change(screen, View::damage_all);
                    }
                }
            }
        }
        // After the nodes' pictures were updated, which may have held the last handles to images.
        self.batcher.gpu_resources.take_changes(&mut self.image_changes, frame);
        self.image_changes
            .extend(self.thumbnails.iter().map(|thumbnail| (thumbnail.image.id(), ImageChange::Changed)));
        self.world
            .iter_mut()
            .chain(&mut self.overlay)
            .for_each(|cache| cache.apply_image_changes(&self.image_changes));

        self.repaint(world, overlay.as_deref_mut());
        if std::mem::take(&mut self.trim_is_due) {
            self.free_caches();
            self.repainter.trim();
            for cache in self.world.iter_mut().chain(&mut self.overlay) {
                cache.views.spare_textures.end_frame(0, &mut self.batcher.frame);
            }
            self.world.iter_mut().for_each(|cache| cache.display_list.trim(world));
            self.overlay
                .iter_mut()
                .zip(overlay)
                .for_each(|(cache, overlay)| cache.display_list.trim(overlay));
        }
        self.finish()
    }

    fn repaint(&mut self, world: &mut Context, overlay: Option<&mut World>) {
        let Some(WorldCache { display_list, views, .. }) = &mut self.world else { return };
        let mut parts = WorldParts { cx: world, display_list, views };
        self.painted.clear();
        self.repainter.repaint_offscreen(&mut parts, &mut self.batcher, &mut self.painted);
        self.painted.sort_unstable();
        self.painted.dedup();
        let canvases_painted = self.painted.len();

        // After the views that its thumbnails show.
        let sources = self.thumbnails.iter().filter_map(|it| Some((it.image.id(), it.source(parts.views)?)));
        self.batcher.gpu_resources.substitutes.extend(sources);
        let overlay_damage =
            self.overlay.as_mut().zip(overlay).map(|(WorldCache { display_list, views, .. }, cx)| {
                let mut parts = WorldParts { cx, display_list, views };
                self.repainter.repaint_offscreen(&mut parts, &mut self.batcher, &mut self.painted);
                self.repainter.repaint_screen(&mut parts, None, &mut self.batcher)
            });
        self.batcher.gpu_resources.substitutes.clear();

        let on_top =
            self.overlay.as_ref().and_then(|overlay| overlay.views.screen()).zip(overlay_damage.as_ref());
        let own_damage = self.repainter.repaint_screen(&mut parts, on_top, &mut self.batcher);
        if !self.batcher.frame.passes.is_empty() {
            self.stats.canvases_painted = canvases_painted;
            self.stats.damage.clear();
            self.stats.damage.extend(own_damage.rects());
        }
        self.batcher.frame.screen = parts.views.screen().and_then(|screen| screen.texture);
        for cache in self.world.iter().chain(&self.overlay).filter(|cache| !cache.views.displays.is_empty()) {
            self.batcher.frame.displays.extend(cache.views.display_textures());
        }
    }

    fn free_caches(&mut self) {
        self.batcher.atlas.end_frame(0, &mut self.batcher.frame);
        self.batcher.vector_atlas.end_frame(0, &mut self.batcher.frame);
        self.batcher.layers.end_frame(true, &mut self.batcher.frame);
        self.batcher.tessellations.free_all();
    }

    fn finish(&mut self) -> &Frame {
        let Batcher { frame, atlas, vector_atlas, gpu_resources, layers, tessellations, .. } =
            &mut self.batcher;
        atlas.end_frame(atlas::KEPT_BYTES, frame);
        vector_atlas.end_frame(atlas::KEPT_TILE_BYTES, frame);
        tessellations.end_frame();
        if !frame.passes.is_empty() && layers.bytes() > 0 {
            layers.end_frame(false, frame);
        }
        gpu_resources.free_dropped(frame);

        let stats = &mut self.stats;
        (stats.views, stats.framebuffer_bytes) = (0, layers.bytes());
        (stats.atlas_bytes, stats.images) = (atlas.bytes() + vector_atlas.bytes(), gpu_resources.textures());
        for WorldCache { views, .. } in self.world.iter_mut().chain(&mut self.overlay) {
            views.spare_textures.end_frame(self.framebuffer_limit.saturating_sub(views.bytes), frame);
            stats.views += views.all.len();
            stats.framebuffer_bytes += views.bytes + views.spare_textures.bytes();
        }
        std::mem::swap(self.frame.data_mut(), frame);
        &self.frame
    }
}

/// Replaces the overlay's thumbnails. They are drawn anew in every frame.
pub fn set_thumbnails(compositor: &mut Compositor, thumbnails: &[Thumbnail]) {
    thumbnails.clone_into(&mut compositor.thumbnails);
}

/// Leaves these windows out of the frames to come, as while they are minimised. The main one is always drawn.
pub fn set_hidden_displays(compositor: &mut Compositor, hidden: &[DisplayId]) {
    if compositor.hidden_displays != hidden {
        hidden.clone_into(&mut compositor.hidden_displays);
        let caches = compositor.world.iter_mut().chain(&mut compositor.overlay);
        caches.for_each(|cache| cache.views.planned_for = None);
    }
}

/// Makes the next frame repaint all of every view. Unlike [`Compositor::invalidate`], it keeps every texture.
pub fn damage_everything(compositor: &mut Compositor) {
    let caches = compositor.world.iter_mut().chain(&mut compositor.overlay);
    caches.for_each(|cache| cache.views.change_all(View::damage_all));
}

/// Empties a frame, and gives back the memory of each list that was much larger than the frame needed.
fn recycle(frame: &mut FrameData, trim: bool) {
    fn shrink<T>(list: &mut Vec<T>, trim: bool) {
        if trim || (list.capacity() * size_of::<T>() > KEPT_LIST_BYTES && list.len() < list.capacity() / 16) {
            *list = Vec::new();
        }
    }
    shrink(&mut frame.upload_bytes, trim);
    shrink(&mut frame.quads, trim);
    shrink(&mut frame.sprites, trim);
    shrink(&mut frame.vertices, trim);
    shrink(&mut frame.indices, trim);
    frame.clear();
}

#[derive(Clone, Copy)]
struct PlanJob<'a> {
    request: FrameRequest,
    budget: Budget,
    restart: bool,
    is_overlay: bool,
    hidden: &'a [DisplayId],
}

/// The screens of a world's other windows, each at its own size and scale factor.
fn display_specs(cx: &Context, job: PlanJob<'_>) -> impl Iterator<Item = (DisplayId, ViewSpec)> {
    cx.displays().skip(1).filter_map(move |(name, canvas)| {
        let id = DisplayId { name: name.into(), is_of_overlay: job.is_overlay };
        let state = display_state(cx, canvas).filter(|_| !job.hidden.contains(&id))?;
        let pixels = (state.size * state.scale_factor).round().as_uvec2();
        let pixels = pixels.clamp(UVec2::ONE, UVec2::splat(job.budget.side));
        Some((id, screen_spec(canvas, pixels, state.scale_factor)))
    })
}

/// Takes in a world's changes, and works out its views.
fn plan<'a>(
    cache: &'a mut Option<WorldCache>,
    world: &mut World,
    job: PlanJob<'_>,
    frame: &mut FrameData,
) -> &'a mut WorldCache {
    let PlanJob { request, budget, restart, .. } = job;
    world.settle();
    let cx: &mut Context = world;
    prepare_underlays(cx);
    if let Some(mut other) = cache.take_if(|cache| cache.epoch != cx.epoch) {
        other.drop_views(frame);
    }
    if let Some(cache) = cache.as_mut().filter(|_| restart) {
        cache.drop_views(frame);
        cache.display_list.restart(cx);
    }
    let cache = cache.get_or_insert_with(|| {
        let display_list = DisplayList::new(cx);
        WorldCache {
            epoch: cx.epoch,
            _subscription: cx.tree.change_lists.subscription(display_list.change_list),
            display_list,
            views: Views::default(),
        }
    });

    let WorldCache { display_list, views, .. } = cache;
    let FrameRequest { pixels, scale_factor, tick_fraction } = request;
    display_list.update(cx, tick_fraction, &mut views.damager());
    views.advance_time(cx, tick_fraction);
    let screen = screen_spec(cx.main_screen(), pixels, scale_factor);
    if has_had_displays(cx) && !display_specs(cx, job).eq(views.displays.iter().cloned()) {
        (views.displays, views.planned_for) = (display_specs(cx, job).collect(), None);
    }
    views.plan(screen, &mut Planning { cx, display_list, frame, budget, tick_fraction });
    views.update_eye_effects(cx);
    cache
}

//! Which pixels of a canvas a camera needs, and where they go.
//!
//! A view is a window on a grid of pixels laid over its canvas. The grid is fixed to the canvas, never to where the camera
//! is, so a camera that moves keeps its view, and one that pans keeps most of its pixels. An upright camera is then snapped
//! to whole pixels and copied texel for pixel. A turned one is painted about twice as finely, and resampled.

use glam::{Affine2, DAffine2, DMat2, DVec2, Mat2, UVec2, Vec2};

use super::batcher::is_upright;
use super::pixel_set::nearest;
use crate::Rect;
use crate::world::camera::{Filter, Framing, Lens};
use crate::world::ids::CanvasId;
use crate::world::mask::Mask;

/// A camera this small holds all that it shows even when part of it is out of sight, so moving it repaints nothing.
const SMALL_VIEW_PIXELS: f64 = 2048.0 * 1024.0;
/// A larger one holds only what is in sight, rounded out to this many pixels.
const CROP_STEP: f64 = 128.0;
/// Grids lie on multiples of this share of a pixel, so that rounding errors do not tell views apart.
const PHASES: f64 = 256.0;
/// Beyond this, pixel coordinates lose their fractions.
const FARTHEST_PIXEL: f64 = 1e12;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum ViewKind {
    /// A world's screen. Its texture has exactly its size.
    Screen,
    Direct,
    /// Finer than it will be seen, so the views within it need not be finer still.
    Oversampled,
    /// On a mesh. Its texture has exactly its size, and mip levels.
    Worn,
}

/// What a framebuffer holds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct ViewSpec {
    pub canvas: CanvasId,
    pub mask: Mask,
    pub kind: ViewKind,
    /// A canvas point `p` is at pixel `p * density - origin`.
    pub density: DVec2,
    pub origin: DVec2,
    pub size: UVec2,
    /// The logical pixels of the screen that a unit of the canvas covers.
    pub zoom: Vec2,
}

impl Eq for ViewSpec {}

impl std::hash::Hash for ViewSpec {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        // Adding zero turns −0 into 0, which it equals.
        let numbers =
            [self.density.x, self.density.y, self.origin.x, self.origin.y].map(|n| (n + 0.0).to_bits());
        (self.canvas, self.mask, self.kind, self.size, numbers).hash(state);
    }
}

impl ViewSpec {
    #[inline]
    pub fn sees(&self, mask: Mask) -> bool {
        self.mask.intersects(mask)
    }

    pub fn is_screen(&self) -> bool {
        self.kind == ViewKind::Screen
    }

    /// Whether it is so near its canvas's origin that an `f32` there is right to a small part of a pixel.
    #[inline]
    pub fn is_precise(&self) -> bool {
        self.origin.abs().max_element() < 1e6
    }

    #[inline]
    pub fn pixels(&self) -> Rect {
        Rect::from_size(self.size.as_vec2())
    }

    #[inline]
    pub fn to_pixels(self, rect: Rect) -> Rect {
        let [min, max] =
            [rect.min, rect.max].map(|point| (point.as_dvec2() * self.density - self.origin).as_vec2());
        Rect { min, max }
    }

    /// How many of its pixels make a logical pixel of the screen.
    pub fn screen_pixel(&self) -> Vec2 {
        self.density.as_vec2() / self.zoom
    }

    /// The most of its pixels that so many of the screen's cover.
    #[inline]
    pub fn reach_in_pixels(&self, reach: f32) -> f32 {
        if reach > 0.0 { (reach * self.screen_pixel().max_element()).min(1e30) } else { 0.0 }
    }

    /// Its pixels on a rectangle of the canvas, and within `reach` pixels of the screen of that.
    #[inline]
    pub fn reaching(&self, rect: Rect, reach: f32) -> Rect {
        self.to_pixels(rect).grown(self.reach_in_pixels(reach))
    }

    pub fn to_canvas(self, rect: Rect) -> Rect {
        let [min, max] =
            [rect.min, rect.max].map(|pixel| ((pixel.as_dvec2() + self.origin) / self.density).as_vec2());
        Rect { min, max }
    }

    /// From a node's space to pixels, given the transform from there to the canvas.
    #[inline]
    pub fn place(&self, world: Affine2) -> Affine2 {
        let density = self.density.as_vec2();
        Affine2 {
            matrix2: Mat2::from_cols(world.x_axis * density, world.y_axis * density),
            translation: (world.translation.as_dvec2() * self.density - self.origin).as_vec2(),
        }
    }

    /// Textures come in steps, so that a window being resized can often keep its own.
    pub fn texture_size(&self) -> UVec2 {
        match self.kind {
            ViewKind::Screen | ViewKind::Worn => self.size,
            _ => self.size.map(|side| side.next_multiple_of(if side < 256 { 16 } else { 64 })),
        }
    }

    pub fn texture_shape(&self) -> TextureShape {
        TextureShape { size: self.texture_size(), mipmapped: self.kind == ViewKind::Worn }
    }

    pub fn bytes(&self) -> usize {
        self.texture_shape().bytes()
    }

    /// Whether it holds every pixel of `other`.
    pub fn holds(&self, other: &Self) -> bool {
        self.offset_to(other).is_some_and(|offset| {
            offset.min_element() >= 0.0 && (offset + other.size.as_dvec2()).cmple(self.size.as_dvec2()).all()
        })
    }

    /// Its pixel at which `other` begins, if both have the same pixels wherever they overlap.
    pub fn offset_to(&self, other: &Self) -> Option<DVec2> {
        let is_alike = (self.canvas, self.mask, self.kind, self.density, self.zoom)
            == (other.canvas, other.mask, other.kind, other.density, other.zoom);
        Some(other.origin - self.origin).filter(|&offset| is_alike && offset == offset.round())
    }

    /// A view of all of a canvas, for a mesh.
    pub fn worn(canvas: CanvasId, extent: Rect, mask: Mask, density: f32, budget: Budget) -> Option<Self> {
        let wanted = f64::from(density).clamp(1e-9, 1e9).log2().ceil().exp2();
        let sizes =
            (0..64).map(|halvings| (extent.size().as_dvec2() * wanted / f64::from(halvings).exp2()).ceil());
        let mut specs = sizes.filter(|size| size.max_element() <= f64::from(budget.side)).map(|size| {
            let density = size / extent.size().as_dvec2();
            let origin = extent.min.as_dvec2() * density;
            Self {
                canvas,
                mask,
                kind: ViewKind::Worn,
                density,
                origin,
                size: size.as_uvec2(),
                zoom: Vec2::ONE,
            }
        });
        specs.find(|spec| spec.bytes() <= budget.bytes)
    }
}

/// Textures of one shape can stand in for each other.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct TextureShape {
    pub size: UVec2,
    pub mipmapped: bool,
}

impl TextureShape {
    pub fn bytes(self) -> usize {
        let texels = self.size.as_u64vec2().element_product() as usize;
        if self.mipmapped { texels * 16 / 3 } else { texels * 4 }
    }
}

/// How large a view may be.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Budget {
    pub side: u32,
    pub bytes: usize,
}

/// A camera, as seen in one view of the canvas that it is on.
pub(super) struct PlacedCamera {
    lens: Lens,
    /// From the camera's node, and from the canvas that it shows, to the host's pixels.
    from_node: Affine2,
    from_canvas: DAffine2,
    /// What the camera shows of its canvas, and how much of that is on the host's pixels.
    shown: [DVec2; 2],
    visible: [DVec2; 2],
    /// The canvas point that lies on a corner of the grid.
    anchor: DVec2,
    screen_zoom: Vec2,
    host: ViewSpec,
}

fn bounds(corners: [DVec2; 2], transform: DAffine2) -> [DVec2; 2] {
    let [min, max] = corners;
    let points =
        [min, max, min.with_x(max.x), max.with_x(min.x)].map(|point| transform.transform_point2(point));
    [points.into_iter().fold(DVec2::MAX, DVec2::min), points.into_iter().fold(DVec2::MIN, DVec2::max)]
}

fn overlap(a: [DVec2; 2], b: [DVec2; 2]) -> Option<[DVec2; 2]> {
    Some([a[0].max(b[0]), a[1].min(b[1])]).filter(|[min, max]| min.cmplt(*max).all())
}

fn precise(rect: Rect) -> [DVec2; 2] {
    [rect.min.as_dvec2(), rect.max.as_dvec2()]
}

fn rounded([min, max]: [DVec2; 2]) -> Rect {
    Rect { min: min.as_vec2(), max: max.as_vec2() }
}

/// How a camera's view is drawn on its host.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Projection {
    /// From the view's pixels to the host's.
    pub transform: Affine2,
    /// The pixels of the view that are shown.
    pub texels: Rect,
    /// The camera's box, its corner radius and its transform, if `texels` alone do not keep within it.
    pub clip: Option<(Rect, f32, Affine2)>,
    /// Whether each texel falls on one pixel.
    pub is_exact: bool,
    pub filter: Filter,
    pub opacity: f32,
}

impl Projection {
    /// Copies these pixels to the same place.
    pub fn identity(texels: Rect) -> Self {
        Self {
            transform: Affine2::IDENTITY,
            texels,
            clip: None,
            is_exact: true,
            filter: Filter::Smooth,
            opacity: 1.0,
        }
    }
}

impl PlacedCamera {
    /// `None` if nothing of the camera's canvas is on the host's pixels.
    pub fn new(lens: Lens, world: Affine2, host: ViewSpec) -> Option<Self> {
        let to_host = DAffine2 { matrix2: DMat2::from_diagonal(host.density), translation: -host.origin };
        let to_canvas = lens.to_canvas.as_daffine2();
        let from_canvas = to_host * world.as_daffine2() * to_canvas.inverse();
        let source = bounds(precise(Rect::from_size(lens.size)), to_canvas);
        let shown = overlap(source, precise(lens.extent))?;
        let visible = overlap(shown, bounds(precise(host.pixels().grown(2.0)), from_canvas.inverse()))?;
        (from_canvas.is_finite() && lens.camera.opacity > 0.0).then(|| {
            let starts_on_grid = matches!(lens.camera.framing, Framing::Whole | Framing::Fit)
                || lens.camera.filter == Filter::Subpixel;
            let anchor = if starts_on_grid && is_upright(lens.to_canvas) { source[0] } else { DVec2::ZERO };
            let screen_zoom = lens.zoom(host.zoom, world);
            Self {
                lens,
                from_node: host.place(world),
                from_canvas,
                shown,
                visible,
                anchor,
                screen_zoom,
                host,
            }
        })
    }

    /// The host's pixels for each unit of the canvas.
    fn zoom(&self) -> DVec2 {
        // Rounded to single precision, which the numbers came in: this makes a 1:1 camera's exactly 1.
        let zoom = DVec2::new(self.from_canvas.x_axis.length(), self.from_canvas.y_axis.length());
        zoom.as_vec2().as_dvec2()
    }

    fn can_be_exact(&self) -> bool {
        self.lens.camera.filter != Filter::Nearest
            && is_upright(self.from_node)
            && is_upright(self.lens.to_canvas)
    }

    /// The best view that there is room for.
    pub fn view(&self, budget: Budget) -> Option<ViewSpec> {
        let is_fine = self.host.kind == ViewKind::Oversampled;
        let (density, anchor, kind) = if self.can_be_exact() {
            (self.zoom(), self.anchor, if is_fine { ViewKind::Oversampled } else { ViewKind::Direct })
        } else if self.lens.camera.filter == Filter::Nearest {
            (DVec2::ONE, DVec2::ZERO, ViewKind::Direct)
        } else {
            // In steps, so that a camera keeps its view as it turns.
            let wanted = self.zoom() * if is_fine { 0.875 } else { 1.75 };
            (wanted.map(|zoom| ((zoom.log2() * 4.0).ceil() / 4.0).exp2()), DVec2::ZERO, ViewKind::Oversampled)
        };
        let best =
            self.view_at(density, anchor, kind, budget.side).filter(|spec| spec.bytes() <= budget.bytes);
        // A view that has to give way takes little of what is left, so that those after it get some too.
        best.or_else(|| {
            (1..256).find_map(|step| {
                let density = density * (-0.5 * f64::from(step)).exp2();
                self.view_at(density, anchor, kind, budget.side)
                    .filter(|spec| spec.bytes() <= budget.bytes / 4)
            })
        })
    }

    fn view_at(&self, density: DVec2, anchor: DVec2, kind: ViewKind, max_side: u32) -> Option<ViewSpec> {
        let phase = ((anchor * density * PHASES).round() / PHASES).fract_gl();
        // The pixel of margin is for a box that is snapped outward, and for filtering.
        let pixels = |[min, max]: [DVec2; 2]| {
            [(min * density - phase).round() - 1.0, (max * density - phase).round() + 1.0]
        };
        let fits = |[min, max]: [DVec2; 2]| (max - min).max_element() <= f64::from(max_side);
        let whole = pixels(self.shown);
        let most_pixels = SMALL_VIEW_PIXELS.max(2.0 * self.host.size.as_dvec2().element_product());
        let [min, max] = if fits(whole) && (whole[1] - whole[0]).element_product() <= most_pixels {
            whole
        } else {
            let [min, max] = pixels(self.visible);
            let stepped = overlap(
                whole,
                [(min / CROP_STEP).floor() * CROP_STEP, (max / CROP_STEP).ceil() * CROP_STEP],
            )?;
            [stepped, [min, max]].into_iter().find(|&corners| fits(corners))?
        };
        let (canvas, mask) = (self.lens.camera.canvas, self.lens.camera.mask);
        (min.abs().max_element() < FARTHEST_PIXEL && density.min_element() > 0.0).then(|| ViewSpec {
            canvas,
            mask,
            kind,
            density,
            origin: min + phase,
            size: (max - min).as_uvec2(),
            zoom: self.screen_zoom,
        })
    }

    /// How to draw a view that holds what [`view`](Self::view) asked for.
    pub fn projection(&self, view: &ViewSpec) -> Projection {
        let to_canvas = DAffine2::from_scale(view.density.recip()) * DAffine2::from_translation(view.origin);
        let transform = self.from_canvas * to_canvas;
        let (camera, frame) = (self.lens.camera, Rect::from_size(self.lens.size));
        let radius = camera.corner_radius.min(self.lens.size.min_element() * 0.5).max(0.0);
        let is_exact = self.can_be_exact() && view.density == self.zoom();
        let (filter, opacity) = (camera.filter, camera.opacity);

        if is_exact {
            let matrix2 = DMat2::from_cols(transform.x_axis.round(), transform.y_axis.round());
            let transform =
                DAffine2 { matrix2, translation: (transform.translation - 0.5).ceil() }.as_affine2();
            let on_host =
                nearest(rounded(bounds(self.shown, self.from_canvas)).intersection(self.host.pixels()));
            let texels = on_host.transformed(transform.inverse()).intersection(view.pixels());
            let clip = (radius > 0.0).then(|| {
                let (snapped, matrix) = (nearest(frame.transformed(self.from_node)), self.from_node.matrix2);
                let zoom = matrix.x_axis.abs() + matrix.y_axis.abs();
                (Rect { min: snapped.min / zoom, max: snapped.max / zoom }, radius, Affine2::from_scale(zoom))
            });
            return Projection { transform, texels, clip, is_exact, filter, opacity };
        }
        let clip =
            (radius > 0.0 || !is_upright(self.lens.to_canvas)).then_some((frame, radius, self.from_node));
        let shown = if clip.is_some() { precise(self.lens.extent) } else { self.shown };
        let texels = rounded(bounds(shown, to_canvas.inverse())).intersection(view.pixels());
        Projection { transform: transform.as_affine2(), texels, clip, is_exact, filter, opacity }
    }
}

/// The density and size of a world's screen.
pub(super) fn screen_spec(canvas: CanvasId, size: UVec2, scale_factor: f32) -> ViewSpec {
    let density = Vec2::splat(scale_factor).as_dvec2();
    ViewSpec {
        canvas,
        mask: Mask::ALL,
        kind: ViewKind::Screen,
        density,
        origin: DVec2::ZERO,
        size,
        zoom: Vec2::ONE,
    }
}

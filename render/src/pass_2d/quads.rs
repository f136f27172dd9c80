//! From a frame's quad to the instances that draw it.

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec4};
use viewfinder_core::internal::frame::{
    Clip, GRID_TOLERANCE, NewTexture, Quad, Sampler, SamplerWrap, TextureFormat, on_grid,
};
use vulkano::format::Format;

use super::area::Area;
use super::clips::{Clips, shader_index};
use super::features::Features;
use super::outline::Outline;

/// From this many pixels on, a quad is worth a draw call of its own for a cheaper shader.
pub(super) const LARGE: f32 = 96.0 * 96.0;

/// Tiles often meet exactly on a pixel's centre, where rounding would give the pixel to both or to neither.
const TIE_BREAK: f32 = 0.00137;
/// A turned quad that reaches this far is drawn as its bounds, since rasterisers lose precision beyond it.
const MAX_REACH: f32 = 65536.0;
/// A blur narrower than this is the anti-aliasing of a plain edge.
const LEAST_DEVIATION: f32 = 0.3;

const COLOR_TEXTURE: f32 = 1.0;
const COVERAGE_TEXTURE: f32 = 2.0;

const SMOOTH_EDGES: f32 = 0.0;
const HARD_EDGES: f32 = 1.0;
const BLURRED_EDGES: f32 = 2.0;

/// An instance of `quad.wgsl`: a parallelogram of pixels, and the quad that colours them.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct QuadInstance {
    corner: Vec2,
    across: Vec2,
    down: Vec2,
    texture_mode: f32,
    edge_mode: f32,
    colors: [[u8; 4]; 4],
    normals: [f32; 4],
    origin: Vec2,
    size: Vec2,
    uv: Vec2,
    uv_step: Vec2,
    uv_limits: [Vec2; 2],
    radii: [f32; 4],
    border: Vec2,
    aspect: f32,
    border_color: [u8; 4],
    clip_rect: [u16; 4],
    clip: u32,
}

impl QuadInstance {
    pub const FIELDS: &[Format] = {
        const FOUR: Format = Format::R32G32B32A32_SFLOAT;
        const COLOR: Format = Format::R8G8B8A8_UNORM;
        const THREE: Format = Format::R32G32B32_SFLOAT;
        const RECT: Format = Format::R16G16B16A16_UINT;
        &[
            FOUR,
            FOUR,
            COLOR,
            COLOR,
            COLOR,
            COLOR,
            FOUR,
            FOUR,
            FOUR,
            FOUR,
            FOUR,
            THREE,
            COLOR,
            RECT,
            Format::R32_UINT,
        ]
    };

    /// One colour, for any area.
    pub fn fill(color: [u8; 4]) -> Self {
        let (colors, clip_rect) = ([color; 4], [0, 0, u16::MAX, u16::MAX]);
        Self { colors, edge_mode: HARD_EDGES, size: Vec2::ONE, clip_rect, ..Zeroable::zeroed() }
    }

    #[inline]
    pub fn cover(&mut self, area: Area) {
        self.corner = Vec2::new(area.left as f32, area.top as f32);
        self.across = Vec2::new((area.right - area.left) as f32, 0.0);
        self.down = Vec2::new(0.0, (area.bottom - area.top) as f32);
    }

    /// For a quad whose texels fall on pixels: where `area` starts in `source`, if it shows those untinted.
    pub fn texels_under(&self, area: Area, source: Source) -> Option<[u32; 2]> {
        let corner = Vec2::new(area.left as f32, area.top as f32);
        let first = (self.uv * source.size - self.origin).round() + corner;
        let end = first + Vec2::new(area.right as f32, area.bottom as f32) - corner;
        let inside = first.cmpge(Vec2::ZERO).all() && end.cmple(source.size).all();
        (inside && source.is_target && self.colors == [[u8::MAX; 4]; 4]).then(|| first.as_uvec2().into())
    }

    /// The side of the square that could stand in for its parallelogram, if one can.
    #[inline]
    pub fn point_side(&self) -> Option<f32> {
        // Only the parallelogram says where a turned quad with hard edges ends.
        let fills_its_bounds = self.across.y == 0.0 && self.down.x == 0.0;
        (fills_its_bounds || self.edge_mode != HARD_EDGES)
            .then(|| (self.across.abs() + self.down.abs()).max_element())
    }

    /// Whether only its border can be seen.
    pub fn has_no_fill(&self) -> bool {
        self.colors == [[0; 4]; 4]
    }

    /// The same quad where neither its edges nor a clip matter.
    pub fn for_interior(&self) -> Self {
        Self { edge_mode: HARD_EDGES, border_color: [0; 4], clip: shader_index(Clip::NONE), ..*self }
    }
}

/// A batch's texture.
#[derive(Clone, Copy)]
pub(super) struct Source {
    size: Vec2,
    /// As `texel` in `flat.wgsl` takes it.
    pub mode: f32,
    clamped: bool,
    is_target: bool,
}

impl Source {
    /// For a quad whose texture coordinates go to a user's shader, as they are.
    pub const SHADER: Self = Self { size: Vec2::ONE, mode: COLOR_TEXTURE, clamped: false, is_target: false };

    pub fn new(texture: NewTexture, sampler: Sampler) -> Self {
        Self {
            size: Vec2::new(texture.size[0] as f32, texture.size[1] as f32),
            mode: if texture.format == TextureFormat::Coverage8 { COVERAGE_TEXTURE } else { COLOR_TEXTURE },
            clamped: sampler.wrap == [SamplerWrap::Clamp; 2],
            is_target: texture.target,
        }
    }

    pub fn is_coverage(self) -> bool {
        self.mode == COVERAGE_TEXTURE
    }

    /// The least and greatest coordinates to read, for a quad with these at its corners.
    #[inline]
    pub fn uv_limits(self, from: Vec2, to: Vec2) -> [Vec2; 2] {
        if !self.clamped {
            return [Vec2::MIN, Vec2::MAX];
        }
        // A filter reads half a texel to each side.
        let (middle, half_texel) = ((from + to) / 2.0, 0.5 / self.size);
        [(from.min(to) + half_texel).min(middle), (from.max(to) - half_texel).max(middle)]
    }
}

/// A quad that may be seen.
pub(super) struct Placed {
    /// If it is not `upright`, it has its parallelogram already.
    pub instance: QuadInstance,
    /// The pixels that it may touch, in the region.
    pub bounds: Area,
    /// Whether any part of `bounds` can be drawn alone.
    pub upright: bool,
    pub features: Features,
    /// If it is large: the part of `bounds` that is nothing but fill, and what that needs.
    pub interior: Option<(Area, Features)>,
}

/// Works out how `quad` is drawn in `region`. The colour of a pixel never depends on the region.
#[inline]
pub(super) fn place(quad: &Quad, source: Option<Source>, clips: &Clips, region: Area) -> Option<Placed> {
    let outline = Outline::new(quad.transform, quad.size)?;
    let mut instance = QuadInstance {
        colors: quad.colors,
        normals: outline.normals,
        origin: outline.origin,
        size: outline.size,
        clip: shader_index(quad.clip),
        ..QuadInstance::fill([0; 4])
    };
    let mut edges = shape_edges(quad, &outline, &mut instance)?;

    let blur = if edges.has(Features::SHADOW) { 3.0 * instance.border } else { Vec2::ZERO };
    let fringe = if edges.has(Features::SMOOTH) && !outline.upright { 0.5 + GRID_TOLERANCE } else { 0.0 };
    let covered =
        if edges.has(Features::SHADOW) || fringe > 0.0 { outline.grown(blur + fringe) } else { outline };
    let (min, max) = covered.extent();
    let touched = match outline.upright && edges == Features::NONE {
        true => Area::centred_in([min.x, min.y, max.x, max.y].map(|side| side - TIE_BREAK)),
        false => Area::touching(min, max),
    };
    let (clip_rect, clip) = (Area::centred_in(quad.clip_rect), clips.reach(quad.clip));
    let unclipped = touched.intersection(region);
    let bounds = unclipped.intersection(clip_rect).intersection(clip.outer);
    if bounds.is_empty() {
        return None;
    }

    let upright = outline.upright || min.abs().max(max.abs()).max_element() > MAX_REACH;
    if !upright {
        (instance.corner, instance.across, instance.down) = (covered.origin, covered.across, covered.down);
        instance.clip_rect =
            [clip_rect.left, clip_rect.top, clip_rect.right, clip_rect.bottom].map(|side| side as u16);
    } else if !outline.upright && edges == Features::NONE {
        (edges, instance.edge_mode) = (Features::SMOOTH, SMOOTH_EDGES);
    }
    if !clip.inner.contains(bounds) || (!upright && bounds != unclipped) {
        edges |= Features::CLIP;
    }

    let large = outline.size.x * outline.size.y >= LARGE;
    let fill = shape_fill(quad, source, large, &outline, &mut instance)?;
    let features = if edges == Features::NONE { fill } else { fill | edges | Features::BLEND };
    let interior = (large && outline.upright).then(|| {
        let depth = instance.border.max(blur).max_element();
        let inside = if instance.edge_mode == HARD_EDGES {
            bounds
        } else {
            outline.interior(instance.radii, instance.aspect, depth)
        };
        (inside.intersection(bounds).intersection(clip.inner), fill)
    });
    Some(Placed {
        instance,
        bounds,
        upright,
        features,
        interior: interior.filter(|(area, _)| !area.is_empty()),
    })
}

/// Fills in the corners, the border and the blur. `None` if one of them is not finite.
#[inline]
fn shape_edges(quad: &Quad, outline: &Outline, instance: &mut QuadInstance) -> Option<Features> {
    let radii = Vec4::from(quad.radii);
    if radii.is_nan() || !quad.border.is_finite() {
        return None;
    }
    if quad.flags & Quad::HARD_EDGES != 0 {
        return Some(Features::NONE);
    }
    let mut features = Features::SMOOTH;
    if quad.flags & Quad::ELLIPSE != 0 {
        (instance.radii, instance.aspect) = ([outline.size.x / 2.0; 4], outline.size.y / outline.size.x);
        features = Features::ROUND;
    } else if radii.cmpgt(Vec4::ZERO).any() {
        (instance.radii, instance.aspect) = outline.corners(quad.radii);
        features = Features::ROUND;
    }
    if quad.flags & Quad::SHADOW != 0 {
        instance.border = (outline.scale * quad.border).max(Vec2::splat(LEAST_DEVIATION));
        (instance.colors, instance.edge_mode) = ([quad.colors[0]; 4], BLURRED_EDGES);
        return instance.border.is_finite().then_some(Features::SHADOW);
    }
    if quad.border > 0.0 && quad.border_color != [0; 4] {
        (instance.border, instance.border_color) =
            ((outline.scale * quad.border).min(outline.size), quad.border_color);
        features = Features::BORDER;
    }
    let (min, max) = outline.extent();
    if features == Features::SMOOTH && outline.upright && on_grid([min.x, min.y, max.x, max.y]) {
        return Some(Features::NONE);
    }
    instance.edge_mode = SMOOTH_EDGES;
    Some(features)
}

/// Fills in the texture coordinates. `None` if they are not finite.
#[inline]
fn shape_fill(
    quad: &Quad,
    source: Option<Source>,
    large: bool,
    outline: &Outline,
    instance: &mut QuadInstance,
) -> Option<Features> {
    let [a, b, c, d]: [u32; 4] = bytemuck::cast(instance.colors);
    let mut features = if (a ^ b) | (a ^ c) | (a ^ d) == 0 { Features::NONE } else { Features::GRADIENT };
    let mut opaque = instance.colors.iter().all(|color| color[3] == u8::MAX);
    if let Some(source) = source
        && quad.flags & (Quad::TEXTURED | Quad::SHADOW) == Quad::TEXTURED
    {
        let (from, to) = (Vec2::new(quad.uv[0], quad.uv[1]), Vec2::new(quad.uv[2], quad.uv[3]));
        (instance.uv, instance.uv_step, instance.texture_mode) =
            (from, (to - from) / outline.size, source.mode);
        if !instance.uv_step.is_finite() {
            return None;
        }
        instance.uv_limits = source.uv_limits(from, to);
        let one_to_one = large && outline.normals == [1.0, 0.0, 0.0, 1.0] && {
            let (first, last) =
                (from * source.size - outline.origin, to * source.size - outline.origin - outline.size);
            on_grid([first.x.abs(), first.y.abs(), 0.0, 0.0]) && first.abs_diff_eq(last, GRID_TOLERANCE)
        };
        features |= if one_to_one { Features::ONE_TO_ONE } else { Features::FILTERED };
        opaque &= quad.flags & Quad::OPAQUE_TEXTURE != 0;
    }
    Some(if opaque { features } else { features | Features::BLEND })
}

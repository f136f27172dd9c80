//! What a frame tells a renderer to do, as plain data.
//!
//! The renderer only executes. Views, damage and order are decided before, and it only skips what is hidden.
//! A frame is run in this order: create textures and buffers, upload bytes, write meshes, run the passes, free.
//! All three live from the frame that makes them to the frame that frees them, so a renderer must
//! be given every frame, in order, and a new renderer needs a frame that makes everything anew.
//!
//! All 2D colours are four sRGB-encoded bytes with premultiplied alpha. A colour whose alpha is 0 and whose
//! other channels are not is additive. Positions are in the target's pixels, origin top left, y down, and
//! pixel `(0, 0)` covers `(0, 0)..(1, 1)`.

use std::ops::Range;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::Vec2;
use wide::f32x4;

use super::buffer::{BufferId, BufferWrite, NewBuffer, SharedWrite};
use super::mesh::{MeshId, MeshWrite};
use super::pass_3d::Pass3d;
use super::shader::ShaderCall;
use super::sprite_batch::SpriteBatchDraw;
use super::texture::{NewTexture, PixelRect, Sampler, TextureId, Upload};
use crate::math::rect::Rect;

/// The description of one picture: what changed since the frame before it. A renderer turns it into pixels.
#[derive(Clone, Debug, Default)]
pub struct Frame {
    data: FrameData,
}

impl Frame {
    /// Whether the frame changes nothing, so that the last picture still stands.
    pub fn is_empty(&self) -> bool {
        self.data.is_empty()
    }

    pub(crate) fn from_data(data: FrameData) -> Self {
        Self { data }
    }

    pub(crate) fn data(&self) -> &FrameData {
        &self.data
    }

    pub(crate) fn data_mut(&mut self) -> &mut FrameData {
        &mut self.data
    }
}

/// The contents of a [`Frame`]. Ranges index the lists here, so that a reused frame allocates nothing.
#[derive(Clone, Debug, Default)]
pub struct FrameData {
    /// Textures to create, transparent at first. An id that is alive is replaced.
    pub new_textures: Vec<NewTexture>,
    /// Rectangles of bytes to write into textures, in order.
    pub uploads: Vec<Upload>,
    /// Buffers to create. An id that is alive is replaced.
    pub new_buffers: Vec<NewBuffer>,
    /// Ranges of bytes to write into buffers.
    pub buffer_writes: Vec<BufferWrite>,
    /// Whole lists to write into buffers.
    pub shared_writes: Vec<SharedWrite>,
    /// The bytes that `uploads` and `buffer_writes` refer to.
    pub upload_bytes: Vec<u8>,
    /// 3D meshes to create or rewrite.
    pub mesh_writes: Vec<MeshWrite>,
    /// The passes, each after those whose targets it samples. No pass samples its own target.
    pub passes: Vec<Pass>,
    /// The damaged rectangles of all 2D passes.
    pub regions: Vec<Region>,
    /// The batches of all regions.
    pub batches: Vec<Batch>,
    /// The quads of all batches.
    pub quads: Vec<Quad>,
    /// The sprites of all batches.
    pub sprites: Vec<SpriteInstance>,
    /// What all batches draw of the sprites that stay on the device.
    pub sprite_batches: Vec<SpriteBatchDraw>,
    /// The users' shaders of all batches, in 2D and in 3D.
    pub shader_calls: Vec<ShaderCall>,
    /// The corners of all 2D triangles.
    pub vertices: Vec<Vertex>,
    /// Three indices a triangle, into the whole of `vertices`.
    pub indices: Vec<u32>,
    /// The turned and rounded clips of all quads and triangles.
    pub clips: Vec<Clip>,
    /// Textures to free once the passes have run. An id that is not alive is ignored.
    pub freed_textures: Vec<TextureId>,
    /// Buffers to free once the passes have run. An id that is not alive is ignored.
    pub freed_buffers: Vec<BufferId>,
    /// 3D meshes to free once the passes have run. An id that is not alive is ignored.
    pub freed_meshes: Vec<MeshId>,
    /// The target that is shown or read back from now on. `None` keeps the one named before.
    pub screen: Option<TextureId>,
    /// If there is a `screen`: the targets that the other windows show from now on.
    pub displays: Vec<(DisplayId, TextureId)>,
}

/// Names a window of the system. It stays the same when a world is reset or rewound.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DisplayId {
    /// The name that its world gives it.
    pub name: Arc<str>,
    /// Whether it belongs to the world that is drawn on top, such as that of developer tools.
    pub is_of_overlay: bool,
}

impl DisplayId {
    /// The window that shows [`FrameData::screen`].
    pub fn main() -> Self {
        Self { name: "main".into(), is_of_overlay: false }
    }

    /// Whether it is that window.
    pub fn is_main(&self) -> bool {
        &*self.name == "main"
    }
}

impl FrameData {
    /// Whether there is nothing to do. Naming the screen is not work.
    pub fn is_empty(&self) -> bool {
        self.new_textures.is_empty()
            && self.uploads.is_empty()
            && self.new_buffers.is_empty()
            && self.buffer_writes.is_empty()
            && self.shared_writes.is_empty()
            && self.freed_buffers.is_empty()
            && self.mesh_writes.is_empty()
            && self.passes.is_empty()
            && self.freed_textures.is_empty()
            && self.freed_meshes.is_empty()
    }

    /// Empties every list and keeps its memory.
    pub fn clear(&mut self) {
        self.new_textures.clear();
        self.uploads.clear();
        self.new_buffers.clear();
        self.buffer_writes.clear();
        self.shared_writes.clear();
        self.upload_bytes.clear();
        self.mesh_writes.clear();
        self.passes.clear();
        self.regions.clear();
        self.batches.clear();
        self.quads.clear();
        self.sprites.clear();
        self.sprite_batches.clear();
        self.shader_calls.clear();
        self.vertices.clear();
        self.indices.clear();
        self.clips.clear();
        self.freed_textures.clear();
        self.freed_buffers.clear();
        self.freed_meshes.clear();
        self.screen = None;
        self.displays.clear();
    }

    /// Adds an upload of `bytes`: the rows of `rect` from the top, with no padding.
    pub fn upload(&mut self, texture: TextureId, rect: PixelRect, bytes: &[u8]) {
        let start = self.upload_bytes.len();
        self.upload_bytes.extend_from_slice(bytes);
        self.uploads.push(Upload { texture, rect, bytes: start..self.upload_bytes.len() });
    }

    /// Adds a write of `bytes` to a buffer. One that goes on where the last ended is joined to it.
    pub fn write_buffer(&mut self, buffer: BufferId, offset: usize, bytes: &[u8]) {
        let start = self.upload_bytes.len();
        self.upload_bytes.extend_from_slice(bytes);
        let end = self.upload_bytes.len();
        match self.buffer_writes.last_mut() {
            _ if bytes.is_empty() => {}
            Some(last)
                if (last.buffer, last.offset + last.bytes.len(), last.bytes.end)
                    == (buffer, offset, start) =>
            {
                last.bytes.end = end;
            }
            _ => self.buffer_writes.push(BufferWrite { buffer, offset, bytes: start..end }),
        }
    }
}

/// Drawing on one target.
#[derive(Clone, Debug)]
pub enum Pass {
    /// Repaints some rectangles of a target and keeps the rest.
    Flat(Pass2d),
    /// Repaints a target with a 3D view. A later pass shows it as a textured quad, beneath the
    /// canvas's 2D nodes, so damage to those does not redraw the view.
    Space(Box<Pass3d>),
}

/// Repaints some rectangles of a target and keeps the rest.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pass2d {
    /// A texture made with [`NewTexture::target`].
    pub target: TextureId,
    /// What each region is set to before its batches are drawn.
    pub clear: [u8; 4],
    /// In [`FrameData::regions`]. They run in order, so they may overlap.
    pub regions: Range<u32>,
}

/// A damaged rectangle and what is drawn in it. Nothing is drawn outside it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Region {
    /// The pixels to repaint. What lies outside the target is dropped.
    pub rect: PixelRect,
    /// In [`FrameData::batches`], from back to front. Regions may share batches, and batches quads.
    pub batches: Range<u32>,
}

/// Geometry that shares a texture and a sampler, from back to front.
#[derive(Clone, Debug, PartialEq)]
pub struct Batch {
    /// What to draw.
    pub geometry: Geometry,
    /// What triangles, and quads with [`Quad::TEXTURED`], are multiplied by. `None` is white.
    pub texture: Option<TextureId>,
    /// How the texture is read.
    pub sampler: Sampler,
}

/// What a [`Batch`] draws.
#[derive(Clone, Debug, PartialEq)]
pub enum Geometry {
    /// A range of [`FrameData::quads`].
    Quads(Range<u32>),
    /// A range of [`FrameData::sprites`]. Without a texture it draws nothing.
    Sprites {
        /// From back to front.
        sprites: Range<u32>,
        /// As [`Quad::clip_rect`].
        clip_rect: [f32; 4],
    },
    /// An index into [`FrameData::sprite_batches`]. Without a texture it draws nothing.
    SpriteBatch(u32),
    /// A quad whose fill is multiplied by what a user's shader gives for its texture coordinates.
    Shaded {
        /// An index into [`FrameData::quads`].
        quad: u32,
        /// An index into [`FrameData::shader_calls`].
        shader: u32,
    },
    /// A range of [`FrameData::indices`]. Triangles have hard edges: to smooth an outline, give it a
    /// fringe one pixel wide whose outer vertices are transparent.
    Triangles {
        /// Three a triangle.
        indices: Range<u32>,
        /// As [`Quad::clip_rect`].
        clip_rect: [f32; 4],
        /// As [`Quad::clip`].
        clip: u32,
    },
}

/// One box, ellipse, line, shadow, image, glyph or camera.
///
/// It is the box `(0, 0)..size` of a local space. Lengths are in local units. Edges are anti-aliased by
/// coverage, so an edge on a pixel boundary is exact. A line is a long box, with radii for round caps.
/// A quad with no area, or with a number that is not finite, draws nothing.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Quad {
    /// From local space to target pixels, as `Affine2::to_cols_array`: x axis, y axis, origin.
    pub transform: [f32; 6],
    /// Width and height.
    pub size: [f32; 2],
    /// Texture coordinates (0 to 1 is the whole texture) of the top left and bottom right corners.
    pub uv: [f32; 4],
    /// Left, top, right and bottom, in target pixels. A pixel is drawn if its centre is in this half-open
    /// rectangle.
    pub clip_rect: [f32; 4],
    /// Corner radii: top left, top right, bottom right, bottom left. Each is cut to half the shorter side.
    pub radii: [f32; 4],
    /// The fill at the corners, in the order of `radii`, blended bilinearly and multiplied by the texture.
    pub colors: [[u8; 4]; 4],
    /// The colour of the border, which is drawn over the fill.
    pub border_color: [u8; 4],
    /// The width of the border, inward from the edge. With [`Quad::SHADOW`] it is the blur's standard
    /// deviation instead, and the quad reaches three times as far beyond its box.
    pub border: f32,
    /// An index into [`FrameData::clips`], or [`Clip::NONE`].
    pub clip: u32,
    /// The flag constants of this type, or-ed together.
    pub flags: u32,
}

impl Quad {
    /// The fill is multiplied by the batch's texture. Quads without this flag fit into any batch.
    pub const TEXTURED: u32 = 1;
    /// The shape is the ellipse that fits the box. `radii` is ignored.
    pub const ELLIPSE: u32 = 1 << 1;
    /// The rounded box is blurred, and filled with the first of `colors`. It has no border or texture.
    pub const SHADOW: u32 = 1 << 2;
    /// No anti-aliasing, radii or border: a pixel is drawn if its centre is inside. Tiles that share an
    /// edge then show no seam at any position. It is also the cheapest kind, and suits glyphs.
    pub const HARD_EDGES: u32 = 1 << 3;
    /// A promise that the texture is opaque within `uv`, which lets the renderer skip blending.
    pub const OPAQUE_TEXTURE: u32 = 1 << 4;

    /// A `clip_rect` that clips nothing.
    pub const UNCLIPPED: [f32; 4] = [0.0, 0.0, 65536.0, 65536.0];

    /// A plain, unclipped box of one colour, to build others from with `..`.
    pub const fn new(transform: [f32; 6], size: [f32; 2], color: [u8; 4]) -> Self {
        Self {
            transform,
            size,
            uv: [0.0, 0.0, 1.0, 1.0],
            clip_rect: Self::UNCLIPPED,
            radii: [0.0; 4],
            colors: [color; 4],
            border_color: [0; 4],
            border: 0.0,
            clip: Clip::NONE,
            flags: 0,
        }
    }
}

/// A small image or glyph with smoothed edges and right angles, in under half of a [`Quad`]'s bytes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SpriteInstance {
    /// Its top left corner, in target pixels.
    pub origin: Vec2,
    /// Its top side, from there.
    pub across: Vec2,
    /// Its left side, from there.
    pub down: Vec2,
    /// As [`Quad::uv`].
    pub uv: [f32; 4],
    /// Multiplied by the texture.
    pub color: [u8; 4],
}

impl SpriteInstance {
    /// How large its [`bounds`](Self::bounds) can be. Where a device can draw large points at all, they can be 64 pixels
    /// wide, and the edges are rounded outward.
    pub const MAX_SIDE: f32 = 62.0;
    /// A little over half a pixel's diagonal, which is how far the smoothed corner of a turned sprite reaches.
    const FRINGE: f32 = 0.75;

    /// Whether its sides are not exactly level and plumb.
    #[inline]
    pub fn is_turned(&self) -> bool {
        (self.across.y != 0.0) | (self.down.x != 0.0)
    }

    /// It colours only the pixels that this touches.
    #[inline]
    pub fn bounds(&self) -> Rect {
        let Self { origin, across, down, .. } = *self;
        let min = origin + across.min(Vec2::ZERO) + down.min(Vec2::ZERO);
        let max = origin + across.max(Vec2::ZERO) + down.max(Vec2::ZERO);
        Rect { min, max }.grown(if self.is_turned() { Self::FRINGE } else { 0.0 })
    }
}

/// An edge or a texel this close to the pixel grid is on it: the difference is under half a step of 255.
pub const GRID_TOLERANCE: f32 = 1.0 / 512.0;

/// Whether four positions are all on the pixel grid. Negative ones count, since no pixel lies beside them.
#[inline]
pub fn on_grid(positions: [f32; 4]) -> bool {
    let positions = f32x4::from_array(positions);
    let shifted = (positions & positions.simd_gt(f32x4::ZERO)) + GRID_TOLERANCE;
    (shifted - shifted.fast_trunc_int().round_float()).simd_le(f32x4::splat(2.0 * GRID_TOLERANCE)).all()
}

/// A corner of a 2D triangle.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Vertex {
    /// In target pixels.
    pub position: [f32; 2],
    /// Texture coordinates.
    pub uv: [f32; 2],
    /// Multiplied by the texture.
    pub color: [u8; 4],
}

/// An anti-aliased clip to a box that may be turned and rounded.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Clip {
    /// From the clip's local space to target pixels, as [`Quad::transform`].
    pub transform: [f32; 6],
    /// It keeps the box `(0, 0)..size`.
    pub size: [f32; 2],
    /// As [`Quad::radii`].
    pub radii: [f32; 4],
    /// The enclosing clip, which applies too: a lower index into [`FrameData::clips`], or [`Clip::NONE`].
    pub parent: u32,
}

impl Clip {
    /// The index of no clip.
    pub const NONE: u32 = u32::MAX;
}

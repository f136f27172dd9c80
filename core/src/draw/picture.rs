//! What a node painted, kept until it paints again.

use glam::{Affine2, Vec2};

use crate::Rect;
use crate::draw::batch_data::PaintedBatch;
use crate::draw::color::Color;
use crate::draw::glyphs::GlyphRun;
use crate::draw::image::Image;
use crate::draw::mesh::Mesh2d;
use crate::draw::outline::Outline;
use crate::draw::style::Fill;
use crate::draw::tiles::Tiles;
use crate::shader::handle::ShaderSnapshot;

/// A box or an ellipse.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Block {
    pub rect: Rect,
    /// No larger than fits.
    pub radii: [f32; 4],
    pub fill: Fill,
    pub border: f32,
    pub border_color: Color,
    pub ellipse: bool,
}

impl Block {
    #[inline]
    pub fn is_visible(&self) -> bool {
        !self.fill.is_transparent() || self.border > 0.0
    }
}

/// How an image fills a box.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct ImageLook {
    pub image: Image,
    /// In the image's pixels.
    pub source: Option<Rect>,
    pub tiles: Vec2,
    pub scroll: Vec2,
    pub tint: Fill,
    pub radius: f32,
    pub flipped: [bool; 2],
    pub additive: bool,
    pub pixelated: bool,
    pub hard_edges: bool,
    /// Read from mip levels at any size, so that many of different sizes share a batch.
    pub mipmapped: bool,
}

impl ImageLook {
    pub fn new(image: &Image) -> Self {
        Self {
            image: image.clone(),
            source: None,
            tiles: Vec2::ONE,
            scroll: Vec2::ZERO,
            tint: Color::WHITE.into(),
            radius: 0.0,
            flipped: [false; 2],
            additive: false,
            pixelated: false,
            hard_edges: false,
            mipmapped: false,
        }
    }

    pub fn is_finite(&self) -> bool {
        self.source.is_none_or(Rect::is_finite) && (self.tiles + self.scroll + self.radius).is_finite()
    }
}

/// Changes how the items within it are drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Scope {
    Clip(Rect, [f32; 4]),
    Opacity(f32),
    Transform(Affine2),
    Additive,
    /// A unit within it is a pixel of the screen, and the point `origin` within it lies on `anchor`.
    ScreenSized {
        anchor: Vec2,
        origin: Vec2,
    },
}

#[derive(Debug, PartialEq)]
pub(crate) enum Command {
    Block(Block),
    /// Its border is in pixels of the screen, and it is `outset` of those larger on every side.
    ScreenBordered {
        block: Block,
        outset: f32,
    },
    Shadow {
        rect: Rect,
        radii: [f32; 4],
        deviation: f32,
        color: Color,
    },
    Line {
        from: Vec2,
        to: Vec2,
        width: f32,
        color: Color,
        round: bool,
    },
    /// Fills the item's bounds.
    Image(ImageLook),
    Outline(Box<Outline>),
    Mesh(Mesh2d),
    Tiles(Tiles),
    Batch(PaintedBatch),
    /// Fills the item's bounds.
    Shader {
        shader: ShaderSnapshot,
        radii: [f32; 4],
    },
    Glyphs {
        run: GlyphRun,
        origin: Vec2,
        color: Color,
    },
    /// What the node shows as a camera, which fills its box, and the post effect that it goes through.
    Camera(Option<ShaderSnapshot>),
    /// Applies to the `len` items after it.
    Scope {
        scope: Scope,
        len: usize,
    },
}

#[derive(Debug, PartialEq)]
pub(crate) struct Item {
    /// Holds all that the command draws, in the space of the enclosing scope, but for smoothed edges and the
    /// picture's `reach`.
    pub bounds: Rect,
    pub command: Command,
}

impl Item {
    /// Whether the items draw no pixel twice, so that fading each part is the same as fading the whole.
    pub fn has_no_overlap(items: &[Self]) -> bool {
        let [Self { command, .. }] = items else { return false };
        match command {
            Command::Block(block) => block.border == 0.0,
            Command::Shadow { .. }
            | Command::Line { .. }
            | Command::Image(_)
            | Command::Tiles(_)
            | Command::Shader { .. }
            | Command::Camera(_) => true,
            Command::Batch(_)
            | Command::ScreenBordered { .. }
            | Command::Outline(_)
            | Command::Mesh(_)
            | Command::Glyphs { .. }
            | Command::Scope { .. } => false,
        }
    }
}

#[derive(Debug, Default, PartialEq)]
pub(crate) struct Picture {
    pub items: Box<[Item]>,
    pub bounds: Rect,
    /// How many pixels of the screen beyond its bounds it reaches, with what keeps its size there.
    pub reach: f32,
    /// The pivot of its node, if all of it keeps its size about that.
    pub pivot: Option<Vec2>,
}

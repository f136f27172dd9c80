//! The component that draws an image.

use glam::Vec2;

use crate::Rect;
use crate::draw::color::Color;
use crate::draw::image::Image;
use crate::draw::painter::Painter;
use crate::draw::picture::ImageLook;
use crate::draw::sheet::SpriteSheet;
use crate::draw::style::Fill;
use crate::error::{Result, require_finite};
use crate::world::component::Component;
use crate::world::context::Context;
use crate::world::ids::NodeId;

/// Stretches an image over its node's box.
///
/// A node that has no size when the sprite is attached takes that of the image, or of the part that is shown.
///
/// ```
/// use viewfinder_core::{Color, Image, Sprite};
///
/// let stripes = Image::from_fn(8, 8, |x, _| if x < 4 { Color::WHITE } else { Color::TRANSPARENT })?;
/// let beam = Sprite::new(&stripes).sized(160.0, 8.0).tiled(20.0, 1.0).tinted(Color::CYAN).additive();
/// # Ok::<(), viewfinder_core::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Sprite {
    pub(crate) look: ImageLook,
    /// For the node, once.
    size: Vec2,
}

impl Sprite {
    /// Shows the whole of an image.
    pub fn new(image: &Image) -> Self {
        Self { look: ImageLook::new(image), size: Vec2::ZERO }
    }

    /// Gives the node this size when the sprite is attached.
    pub fn sized(mut self, width: f32, height: f32) -> Self {
        self.size = Vec2::new(width, height);
        self
    }

    /// Shows only a rectangle of the image, given in its pixels.
    pub fn cropped(mut self, source: Rect) -> Self {
        self.set_source(source);
        self
    }

    /// Repeats what it shows so many times across and down.
    pub fn tiled(mut self, across: f32, down: f32) -> Self {
        self.set_tiles([across, down]);
        self
    }

    /// Starts so many tiles into the image, which wraps round.
    pub fn scrolled(mut self, across: f32, down: f32) -> Self {
        self.set_scroll([across, down]);
        self
    }

    /// Multiplies the image by a colour, or by a colour for each corner.
    pub fn tinted(mut self, tint: impl Into<Fill>) -> Self {
        self.set_tint(tint);
        self
    }

    /// Mirrors it from left to right, from top to bottom, or both.
    pub fn flipped(mut self, horizontally: bool, vertically: bool) -> Self {
        self.set_flipped(horizontally, vertically);
        self
    }

    /// Rounds its corners.
    pub fn rounded(mut self, radius: f32) -> Self {
        self.look.radius = radius;
        self
    }

    /// Adds it to what lies beneath, as light, instead of covering it.
    pub fn additive(mut self) -> Self {
        self.look.additive = true;
        self
    }

    /// Shows magnified pixels as squares instead of blending them.
    pub fn pixelated(mut self) -> Self {
        self.look.pixelated = true;
        self
    }

    /// Leaves its edges unsmoothed, so that tiles laid side by side show no seam at any position or zoom.
    pub fn seamless(mut self) -> Self {
        self.look.hard_edges = true;
        self
    }

    /// Its image.
    pub fn image(&self) -> &Image {
        &self.look.image
    }

    /// The rectangle of the image that it shows, in pixels; `None` for all of it.
    pub fn source(&self) -> Option<Rect> {
        self.look.source
    }

    /// How many times it repeats across and down.
    pub fn tiles(&self) -> Vec2 {
        self.look.tiles
    }

    /// How many tiles into the image it starts.
    pub fn scroll(&self) -> Vec2 {
        self.look.scroll
    }

    /// What the image is multiplied by.
    pub fn tint(&self) -> Fill {
        self.look.tint
    }

    /// The tint of its top left corner.
    pub fn color(&self) -> Color {
        self.look.tint.0[0]
    }

    /// Shows another image.
    pub fn set_image(&mut self, image: &Image) {
        self.look.image = image.clone();
    }

    /// Shows a rectangle of the image, given in its pixels, or with `None` all of it.
    pub fn set_source(&mut self, source: impl Into<Option<Rect>>) {
        self.look.source = source.into();
    }

    /// Changes how many times it repeats across and down.
    pub fn set_tiles(&mut self, tiles: impl Into<Vec2>) {
        self.look.tiles = tiles.into();
    }

    /// Changes how many tiles into the image it starts.
    pub fn set_scroll(&mut self, scroll: impl Into<Vec2>) {
        self.look.scroll = scroll.into();
    }

    /// Changes what the image is multiplied by.
    pub fn set_tint(&mut self, tint: impl Into<Fill>) {
        self.look.tint = tint.into();
    }

    /// Changes how it is mirrored.
    pub fn set_flipped(&mut self, horizontally: bool, vertically: bool) {
        self.look.flipped = [horizontally, vertically];
    }
}

impl SpriteSheet {
    /// A sprite that shows one frame.
    pub fn sprite(&self, frame: u32) -> Result<Sprite> {
        Ok(Sprite::new(self.image()).cropped(self.frame(frame)?))
    }
}

impl Painter<'_> {
    /// Stretches an image over a rectangle, cropped, tiled and tinted as the sprite says.
    pub fn sprite(&mut self, rect: Rect, sprite: &Sprite) {
        self.image_look(rect, sprite.look.clone());
    }
}

impl Component for Sprite {
    fn main_color(&self) -> Option<Color> {
        Some(self.color())
    }

    fn set_main_color(&mut self, color: Color) {
        self.set_tint(color);
    }

    fn validate(&self) -> Result {
        require_finite(self.look.is_finite(), "a sprite's source, tiles, scroll and radius")
    }

    fn attached(cx: &mut Context, node: NodeId) -> Result {
        let Self { look, size } = cx.get::<Self>(node)?;
        if *size != Vec2::ZERO {
            cx.set_size(node, *size)
        } else if cx.size(node)? == Vec2::ZERO {
            let tile = look.source.map_or_else(|| look.image.size().as_vec2(), Rect::size);
            cx.set_size(node, (tile * look.tiles).abs())
        } else {
            Ok(())
        }
    }

    fn paint(&self, painter: &mut Painter) {
        painter.sprite(painter.bounds(), self);
    }
}

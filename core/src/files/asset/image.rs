//! Images as assets.

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::file::AssetFile;
use super::handle::Asset;
use crate::draw::color::Color;
use crate::draw::hdr_image::HdrImage;
use crate::draw::image::Image;
use crate::draw::sprite::Sprite;
use crate::error::Result;
use crate::world::component::Component;
use crate::world::context::Context;
use crate::world::ids::NodeId;

/// The size that a node was given because it had none, which therefore follows the file.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct NaturalSize(Vec2);

impl Component for NaturalSize {
    const IS_PRIVATE: bool = true;
}

/// Keeps the colour that a node is given while its image is loading, until it has a sprite to tint.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct PendingTint(Option<Color>);

impl Component for PendingTint {
    const IS_PRIVATE: bool = true;

    fn changed(cx: &mut Context, node: NodeId) -> Result {
        apply_pending_tint(cx, node)
    }

    fn main_color(&self) -> Option<Color> {
        Some(self.0.unwrap_or(Color::WHITE))
    }

    fn set_main_color(&mut self, color: Color) {
        self.0 = Some(color);
    }
}

fn apply_pending_tint(cx: &mut Context, node: NodeId) -> Result {
    if cx.has::<Sprite>(node)
        && let Ok(PendingTint(Some(color))) = cx.remove(node)
    {
        cx.get_mut::<Sprite>(node)?.set_tint(color);
    }
    Ok(())
}

impl Asset for Image {
    fn decode(file: &mut AssetFile) -> Result<Self> {
        Self::from_encoded(&file.bytes()?)
    }

    fn placeholder() -> Option<Self> {
        let square = |x: u32, y: u32| (x / 16 + y / 16).is_multiple_of(2);
        Self::from_fn(64, 64, |x, y| if square(x, y) { Color::rgb(255, 0, 255) } else { Color::BLACK }).ok()
    }

    fn succeed(&self, newer: Self) -> Self {
        self.replace(&newer);
        self.clone()
    }

    fn reserve(cx: &mut Context, node: NodeId) -> Result {
        if cx.color(node).is_ok() { Ok(()) } else { cx.insert(node, PendingTint(None)) }
    }

    /// Gives the node a [`Sprite`], or the one it has this image. A node without a size takes the image's.
    fn show(&self, cx: &mut Context, node: NodeId) -> Result {
        let size = cx.size(node)?;
        let follows =
            size == Vec2::ZERO || cx.get::<NaturalSize>(node).is_ok_and(|natural| natural.0 == size);
        match cx.get_mut::<Sprite>(node) {
            Ok(sprite) => sprite.set_image(self),
            Err(_) => cx.insert(node, Sprite::new(self))?,
        }
        apply_pending_tint(cx, node)?;
        if follows {
            let sprite = cx.get::<Sprite>(node)?;
            let tile = sprite.source().map_or(self.size().as_vec2(), |source| source.size());
            let size = (tile * sprite.tiles()).abs();
            cx.set_size(node, size)?;
            cx.insert(node, NaturalSize(size))?;
        }
        Ok(())
    }
}

impl Asset for HdrImage {
    fn decode(file: &mut AssetFile) -> Result<Self> {
        Ok(Self::from_rgbe(Self::from_encoded(&file.bytes()?)?.rgbe, Some(file.path().to_owned())))
    }

    /// Magenta light from every side.
    fn placeholder() -> Option<Self> {
        Self::from_fn(2, 1, |_, _| Vec3::new(1.0, 0.0, 1.0)).ok()
    }
}

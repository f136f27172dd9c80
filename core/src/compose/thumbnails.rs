//! Lets an overlay show the framebuffers of the world beneath it.

use super::damaged_views::Views;
use super::gpu_resources::Substitute;
use crate::Rect;
use crate::draw::image::Image;
use crate::world::ids::CanvasId;

/// Wherever the overlay draws `image`, a part of a canvas appears instead, as far as a framebuffer holds it.
#[derive(Clone, Debug, PartialEq)]
pub struct Thumbnail {
    /// It stands for the picture, and is drawn itself while no camera shows the canvas.
    pub image: Image,
    /// Of the world beneath; not its screen.
    pub canvas: CanvasId,
    /// The part.
    pub rect: Rect,
}

impl Thumbnail {
    /// The framebuffer that holds the most of it.
    pub(super) fn source(&self, views: &Views) -> Option<Substitute> {
        let candidates =
            views.all.values().filter(|view| view.spec.canvas == self.canvas && !view.spec.is_screen());
        let sources = candidates.filter_map(|view| {
            let wanted = view.spec.to_pixels(self.rect);
            let held = wanted.intersection(view.spec.pixels());
            let within = |part: Rect, whole: Rect| Rect {
                min: (part.min - whole.min) / whole.size(),
                max: (part.max - whole.min) / whole.size(),
            };
            let (share, uv) = (within(held, wanted), within(held, view.spec.pixels()));
            (!held.is_empty()).then_some(Substitute { texture: view.texture?, share, uv })
        });
        sources.max_by(|a, b| a.share.size().element_product().total_cmp(&b.share.size().element_product()))
    }
}

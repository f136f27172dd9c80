//! An image as a widget.

use glam::Vec2;
use serde::{Deserialize, Serialize};
use viewfinder_core::{Color, Component, Context, Image, NodeId, Painter, Rect, Result, Sprite};

use crate::widget::definition::widget_hooks;
use crate::{Role, Semantics, Ui, UiPainter, Widget};

/// How an image fills a box of another shape.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum PictureFit {
    /// All of it, in the middle.
    #[default]
    Contain,
    /// All of the box, with the image's ends cut off.
    Cover,
    /// All of both, out of proportion.
    Stretch,
}

/// An image that takes part in layout. It asks for a unit a pixel, and keeps its shape where it gets less.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[must_use]
pub struct Picture {
    image: Image,
    #[serde(default)]
    fit: PictureFit,
    #[serde(default)]
    radius: f32,
    #[serde(default, rename = "pixelated")]
    is_pixelated: bool,
}

impl Picture {
    /// A picture of this image.
    pub fn new(image: &Image) -> Self {
        Self { image: image.clone(), fit: PictureFit::Contain, radius: 0.0, is_pixelated: false }
    }

    /// Sets how it fills its box.
    pub fn fit(self, fit: PictureFit) -> Self {
        Self { fit, ..self }
    }

    /// With rounded corners.
    pub fn rounded(self, radius: f32) -> Self {
        Self { radius, ..self }
    }

    /// With hard edges between the image's pixels.
    pub fn pixelated(self) -> Self {
        Self { is_pixelated: true, ..self }
    }

    /// Its image.
    pub fn image(&self) -> &Image {
        &self.image
    }

    /// Shows another image.
    pub fn set_image(&mut self, image: &Image) {
        self.image = image.clone();
    }

    /// The part of the image that is shown, and where.
    fn framing(&self, bounds: Rect) -> (Rect, Rect) {
        let whole = Rect::from_size(self.image.size().as_vec2());
        let scales = bounds.size() / whole.size();
        match self.fit {
            PictureFit::Contain => {
                (whole, Rect::from_center(bounds.center(), whole.size() * scales.min_element()))
            }
            PictureFit::Cover => {
                (Rect::from_center(whole.center(), bounds.size() / scales.max_element()), bounds)
            }
            PictureFit::Stretch => (whole, bounds),
        }
    }
}

impl Widget for Picture {
    fn measure(&self, _: &Context, max_width: f32) -> Vec2 {
        let size = self.image.size().as_vec2();
        size * (max_width / size.x).min(1.0)
    }

    fn describe(&self, _: &Context, _: NodeId) -> Option<Semantics> {
        Some(Semantics::new(Role::Image))
    }
}

impl Component for Picture {
    widget_hooks!();

    fn paint(&self, painter: &mut Painter<'_>) {
        let (source, place) = self.framing(painter.bounds());
        let sprite = Sprite::new(&self.image).cropped(source).rounded(self.radius);
        let sprite = sprite.tinted(painter.look().dimmed(Color::WHITE));
        painter.sprite(painter.snapped(place), &if self.is_pixelated { sprite.pixelated() } else { sprite });
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Layout;
    use crate::testing::TestUi;

    #[test]
    fn it_keeps_its_shape_in_a_narrow_column_and_in_a_square_box() -> Result {
        let picture = Picture::new(&Image::new(400, 200, Color::RED)?);
        let mut ui = TestUi::new(|cx| {
            let column = cx.spawn(Layout::column().width(100.0)).id();
            cx.spawn(picture.clone()).name("picture").child_of(column).try_id()
        });
        assert_eq!(ui.bounds("picture").size(), Vec2::new(100.0, 50.0));
        let square = Rect::new(0.0, 0.0, 100.0, 100.0);
        assert_eq!(picture.framing(square).1, Rect::new(0.0, 25.0, 100.0, 50.0));
        assert_eq!(picture.fit(PictureFit::Cover).framing(square).0, Rect::new(100.0, 0.0, 200.0, 200.0));
        Ok(())
    }
}

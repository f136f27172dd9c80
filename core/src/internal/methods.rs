//! The methods of public types that only Viewfinder's other crates may call.

use glam::Vec2;

use crate::draw::color::Color;
use crate::draw::glyphs::GlyphRun;
use crate::draw::painter::Painter;
use crate::frame::data::{Frame, FrameData};
use crate::motion::tween::timeline::Tween;

/// What is inside a [`Frame`].
pub trait FrameContents {
    /// A frame made by hand.
    fn from_data(data: FrameData) -> Self;
    /// Its contents.
    fn data(&self) -> &FrameData;
}

impl FrameContents for Frame {
    fn from_data(data: FrameData) -> Self {
        Frame::from_data(data)
    }

    fn data(&self) -> &FrameData {
        Frame::data(self)
    }
}

/// Painting text that has been shaped.
pub trait PaintGlyphs {
    /// Draws a run with its origin at `origin`.
    fn glyphs(&mut self, run: &GlyphRun, origin: impl Into<Vec2>, color: Color);
}

impl PaintGlyphs for Painter<'_> {
    fn glyphs(&mut self, run: &GlyphRun, origin: impl Into<Vec2>, color: Color) {
        Painter::glyphs(self, run, origin, color);
    }
}

/// Checking a tween's target.
pub trait CheckTween {
    /// Has the tween refused unless its target is finite.
    fn if_finite(self, is_finite: bool) -> Self;
}

impl CheckTween for Tween {
    fn if_finite(self, is_finite: bool) -> Self {
        Tween::if_finite(self, is_finite)
    }
}

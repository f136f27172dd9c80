//! The methods of public types that only Viewfinder's other crates may call.

use std::any::Any;

use glam::Vec2;

use crate::draw::color::Color;
use crate::draw::glyphs::GlyphRun;
use crate::draw::painter::Painter;
use crate::frame::data::{Frame, FrameData};
use crate::motion::tween::timeline::Tween;
use crate::world::component::{Component, Revision};
use crate::world::context::Context;

/// State that a crate keeps in a world, found by its type, and what tells it to look at components again.
pub trait Extensions {
    /// World-wide state of this type, if there is any yet.
    fn extension<T: Any>(&self) -> Option<&T>;
    /// World-wide state of this type.
    fn extension_mut<T: Any + Default>(&mut self) -> &mut T;
    /// The current stage's state of this type, if there is any yet.
    fn stage_extension<T: Any>(&self) -> Option<&T>;
    /// The current stage's state of this type.
    fn stage_extension_mut<T: Any + Default>(&mut self) -> &mut T;
    /// From the first call on, grows in each settle after a component of this type was attached or borrowed mutably.
    fn component_revision<T: Component>(&mut self) -> u64;
}

impl Extensions for Context {
    #[inline]
    fn extension<T: Any>(&self) -> Option<&T> {
        Context::extension(self)
    }

    #[inline]
    fn extension_mut<T: Any + Default>(&mut self) -> &mut T {
        Context::extension_mut(self)
    }

    #[inline]
    fn stage_extension<T: Any>(&self) -> Option<&T> {
        Context::stage_extension(self)
    }

    #[inline]
    fn stage_extension_mut<T: Any + Default>(&mut self) -> &mut T {
        Context::stage_extension_mut(self)
    }

    fn component_revision<T: Component>(&mut self) -> u64 {
        if let Some((_, column)) = self.columns.of_mut::<T>() {
            column.watches_changes = true;
        }
        self.extension_mut::<Revision<T>>().0
    }
}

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

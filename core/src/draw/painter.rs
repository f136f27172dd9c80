//! What a component paints with.

use crate::context::Context;

/// What a component paints with.
pub struct Painter<'a> {
    cx: &'a Context,
}

impl<'a> Painter<'a> {
    /// The world, to read.
    pub fn cx(&self) -> &'a Context {
        self.cx
    }
}

//! One value on its way from one end to another.

use super::tweenable::Tweenable;
use crate::error::Result;
use crate::world::context::Context;

pub(super) trait Track {
    /// Sets the value to this share of its way. The first call finds the two ends.
    fn apply(&mut self, cx: &mut Context, share: f32) -> Result;
}

pub(super) struct Between<T, E, S> {
    ends: Option<(T, T)>,
    find_ends: E,
    set: S,
}

impl<T, E, S> Between<T, E, S> {
    pub fn new(find_ends: E, set: S) -> Self {
        Self { ends: None, find_ends, set }
    }
}

impl<T, E, S> Track for Between<T, E, S>
where
    T: Tweenable,
    E: Fn(&Context) -> Result<(T, T)>,
    S: FnMut(&mut Context, T) -> Result,
{
    fn apply(&mut self, cx: &mut Context, share: f32) -> Result {
        let (start, end) = match &self.ends {
            Some(ends) => ends,
            None => self.ends.insert((self.find_ends)(cx)?),
        };
        // The ends are reached exactly, whatever the rounding in between.
        let value = match share {
            0.0 => start.clone(),
            1.0 => end.clone(),
            _ => start.between(end, share),
        };
        (self.set)(cx, value)
    }
}

//! The data of a plot.

use std::collections::VecDeque;

use glam::Vec2;
use serde::{Deserialize, Serialize};
use viewfinder_core::Color;

use super::scale::Frame;

/// One line of a [`LinePlot`](super::LinePlot): points from left to right. One that is not finite leaves a gap.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[must_use]
pub struct Series {
    pub(super) name: String,
    pub(super) points: VecDeque<Vec2>,
    pub(super) color: Option<Color>,
    pub(super) filled: bool,
    #[serde(rename = "keep_last")]
    most: Option<usize>,
}

impl Series {
    /// A line with no points yet. A name that is not empty is shown in the legend.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    /// With these points added.
    pub fn with_points(mut self, points: impl IntoIterator<Item = impl Into<Vec2>>) -> Self {
        points.into_iter().for_each(|point| self.push(point));
        self
    }

    /// With these values added, each 1 to the right of the last.
    pub fn with_values(mut self, values: impl IntoIterator<Item = f32>) -> Self {
        values.into_iter().for_each(|value| self.push_value(value));
        self
    }

    /// In this colour, rather than the plot's next.
    pub fn color(self, color: Color) -> Self {
        Self { color: Some(color), ..self }
    }

    /// With a tint beneath it.
    pub fn filled(self) -> Self {
        Self { filled: true, ..self }
    }

    /// Keeps only this many of the newest points, so that it scrolls as more are pushed.
    pub fn keep_last(mut self, count: usize) -> Self {
        self.most = Some(count);
        self.trim();
        self
    }

    /// Adds a point.
    pub fn push(&mut self, point: impl Into<Vec2>) {
        self.points.push_back(point.into());
        self.trim();
    }

    /// Adds a point 1 to the right of the last.
    pub fn push_value(&mut self, value: f32) {
        self.push((self.points.back().map_or(0.0, |last| last.x + 1.0), value));
    }

    /// Removes all its points.
    pub fn clear(&mut self) {
        self.points.clear();
    }

    /// Its points.
    pub fn points(&self) -> impl ExactSizeIterator<Item = Vec2> {
        self.points.iter().copied()
    }

    fn trim(&mut self) {
        self.points.drain(..self.points.len().saturating_sub(self.most.unwrap_or(usize::MAX)));
    }

    pub(super) fn finite(&self) -> impl Iterator<Item = Vec2> {
        self.points().filter(|point| point.is_finite())
    }

    pub(super) fn nearest(&self, x: f32) -> Option<Vec2> {
        self.finite().min_by(|a, b| (a.x - x).abs().total_cmp(&(b.x - x).abs()))
    }

    /// Its unbroken stretches, in a frame. Of the points in one column, only the first, last, lowest and highest stay.
    pub(super) fn stretches(&self, frame: &Frame, column_width: f32) -> Vec<Vec<Vec2>> {
        let mut stretches = vec![Vec::new()];
        let mut column: Option<(f32, [Vec2; 4])> = None;
        for point in self.points().chain([Vec2::NAN]) {
            let at = frame.place(point);
            let index = (at.x / column_width).floor();
            match &mut column {
                Some((current, [_, top, bottom, last])) if *current == index && at.is_finite() => {
                    *top = if at.y < top.y { at } else { *top };
                    *bottom = if at.y > bottom.y { at } else { *bottom };
                    *last = at;
                }
                _ => {
                    let ended = std::mem::replace(&mut column, at.is_finite().then_some((index, [at; 4])));
                    let Some(((_, mut kept), stretch)) = ended.zip(stretches.last_mut()) else { continue };
                    kept[1..3].sort_by(|a, b| a.x.total_cmp(&b.x));
                    stretch.extend(kept);
                    if column.is_none() {
                        stretch.dedup();
                        stretches.push(Vec::new());
                    }
                }
            }
        }
        stretches.pop();
        stretches
    }
}

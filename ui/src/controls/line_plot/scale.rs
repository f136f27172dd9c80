//! The scales that a plot is drawn to.

use glam::{DVec2, Vec2};
use viewfinder_core::{Portable, Rect};

/// A range with round numbers marked along it.
#[derive(Clone, Copy)]
pub(super) struct Scale {
    pub min: f64,
    pub max: f64,
    step: f64,
}

impl Scale {
    /// `min` and `max` are finite. With `rounds`, the range grows to end on marks.
    pub fn new(min: f32, max: f32, marks: f32, rounds: bool) -> Self {
        let (mut min, mut max) = (f64::from(min), f64::from(max));
        if max <= min {
            let room = (min.abs() / 10.0).max(1.0);
            (min, max) = (min - room, min + room);
        }
        let least = (max - min) / f64::from(marks.clamp(1.0, 100.0));
        let power = 10_f64.portable_powf(least.portable_log10().floor());
        let step = [1.0, 2.0, 5.0].into_iter().find(|it| it * power >= least).unwrap_or(10.0) * power;
        if rounds {
            (min, max) = ((min / step + 1e-6).floor() * step, (max / step - 1e-6).ceil() * step);
        }
        Self { min, max, step }
    }

    pub fn marks(self) -> impl Iterator<Item = f64> {
        let first = (self.min / self.step - 1e-6).ceil();
        let marks = (0..=102).map(move |index| (first + f64::from(index)) * self.step + 0.0);
        marks.take_while(move |&mark| mark <= self.max + self.step * 1e-6)
    }

    /// A number as exact as the marks are, and this many digits more.
    pub fn text(self, value: f64, more_digits: usize) -> String {
        if (1e-6..1e7).contains(&self.step) {
            format!("{value:.*}", (more_digits as f64 - self.step.portable_log10().floor()).max(0.0) as usize)
        } else {
            format!("{value:.*e}", 1 + more_digits)
        }
    }
}

/// Where the data is drawn.
pub(super) struct Frame {
    pub area: Rect,
    pub x: Scale,
    pub y: Scale,
}

impl Frame {
    pub fn place_exactly(&self, point: DVec2) -> Vec2 {
        let (start, end) = (DVec2::new(self.x.min, self.y.max), DVec2::new(self.x.max, self.y.min));
        // What lies far outside a fixed range only needs to be outside it.
        let share = ((point - start) / (end - start)).clamp(DVec2::splat(-1e3), DVec2::splat(1e3));
        if point.is_finite() { self.area.min + self.area.size() * share.as_vec2() } else { Vec2::NAN }
    }

    pub fn place(&self, point: Vec2) -> Vec2 {
        self.place_exactly(point.as_dvec2())
    }

    pub fn x_at(&self, local_x: f32) -> f32 {
        let share = ((local_x - self.area.min.x) / self.area.width().max(1.0)).clamp(0.0, 1.0);
        (self.x.min + (self.x.max - self.x.min) * f64::from(share)) as f32
    }
}

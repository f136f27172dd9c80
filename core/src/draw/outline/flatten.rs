//! Curves as short straight lines.

use glam::Vec2;

use crate::draw::path::{Path, Segment};

/// How far a line may stray from its curve, in pixels.
pub(super) const TOLERANCE: f32 = 0.05;
/// Points closer than this, in pixels, give no usable direction, and are merged.
pub(super) const SAME_POINT: f32 = 1.0 / 256.0;
/// Enough for a curve a million pixels long.
const MAX_LINES_IN_A_CURVE: f32 = 4096.0;
/// The rest of a longer path is left out.
pub(super) const MAX_POINTS: usize = 1 << 20;
/// Squares of coordinates must stay finite.
const MAX_COORDINATE: f32 = 1e12;

#[derive(Default)]
pub(crate) struct Contour {
    /// At least one, and none the same as the next.
    pub points: Vec<Vec2>,
    pub closed: bool,
}

impl Contour {
    pub fn push(&mut self, point: Vec2) {
        if self.points.last().is_none_or(|last| !last.abs_diff_eq(point, SAME_POINT)) {
            self.points.push(point);
        }
    }
}

/// The path's outlines, in pixels.
pub(crate) fn flatten(path: &Path, zoom: f32) -> Vec<Contour> {
    let pixel = |point: Vec2| (point * zoom).clamp(Vec2::splat(-MAX_COORDINATE), Vec2::splat(MAX_COORDINATE));
    let mut contours = Vec::<Contour>::new();
    let (mut pen, mut drawing, mut count) = (Vec2::ZERO, false, 0);
    for segment in path.segments.iter() {
        let [first, second, end] = match *segment {
            Segment::Move(point) => {
                (pen, drawing) = (pixel(point), false);
                continue;
            }
            Segment::Close => {
                if let Some(contour) = contours.last_mut().filter(|_| drawing) {
                    (pen, drawing, contour.closed) = (contour.points[0], false, true);
                    while contour.points[1..].last().is_some_and(|last| last.abs_diff_eq(pen, SAME_POINT)) {
                        contour.points.pop();
                    }
                }
                continue;
            }
            Segment::Line(end) => [pen, pen, pixel(end)],
            Segment::Quadratic(control, end) => {
                [pen.lerp(pixel(control), 2.0 / 3.0), pixel(end).lerp(pixel(control), 2.0 / 3.0), pixel(end)]
            }
            Segment::Cubic(first, second, end) => [first, second, end].map(pixel),
        };
        if !std::mem::replace(&mut drawing, true) {
            contours.push(Contour { points: vec![pen], closed: false });
        }
        let Some(contour) = contours.last_mut().filter(|_| count < MAX_POINTS) else { break };
        // Wang's bound on the lines that a cubic needs.
        let bend = (pen - 2.0 * first + second).length().max((first - 2.0 * second + end).length());
        let lines = match segment {
            Segment::Line(_) => 1.0,
            _ => (0.75 * bend / TOLERANCE).sqrt().ceil().clamp(1.0, MAX_LINES_IN_A_CURVE),
        };
        for line in 1..lines as usize {
            let t = line as f32 / lines;
            let middle = first.lerp(second, t);
            contour.push(pen.lerp(first, t).lerp(middle, t).lerp(middle.lerp(second.lerp(end, t), t), t));
        }
        contour.push(end);
        (pen, count) = (end, count + lines as usize);
    }
    contours
}

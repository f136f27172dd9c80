//! Stroked outlines, as ribbons of cross-sections: a solid core with a fading pixel on each side.

use std::f32::consts::FRAC_PI_2;

use glam::Vec2;

use super::Triangles;
use super::flatten::{Contour, MAX_POINTS, TOLERANCE};
use crate::draw::style::Stroke;

/// A point that reaches further than this many half widths from its corner is cut off.
pub(super) const MITER_LIMIT: f32 = 3.0;
const MAX_DASHES: f32 = 65_536.0;
const MAX_ARC_STEPS: f32 = 64.0;

pub(super) fn stroke(contours: &[Contour], stroke: Stroke, out: &mut Triangles) {
    let width = stroke.width * out.zoom;
    let dashes = stroke.dashes.map(|(dash, gap)| (dash.max(0.0) * out.zoom, gap * out.zoom));
    let length: f32 = contours.iter().flat_map(lines).map(|(from, to)| from.distance(to)).sum();
    let mut ribbon = Ribbon {
        // A line under a pixel wide is drawn a pixel wide, and fainter.
        half: width.max(1.0) * 0.5,
        coverage: width.min(1.0),
        round: stroke.round,
        last: None,
        out,
    };
    match dashes.filter(|&(_, gap)| gap > 0.0) {
        Some((dash, gap)) if dash + gap >= 2.0 && length / (dash + gap) < MAX_DASHES => {
            contours.iter().for_each(|contour| ribbon.dashed(contour, dash, gap));
        }
        merged => {
            ribbon.coverage *= merged.map_or(1.0, |(dash, gap)| dash / (dash + gap));
            contours.iter().for_each(|contour| ribbon.solid(contour));
        }
    }
}

fn lines(contour: &Contour) -> impl Iterator<Item = (Vec2, Vec2)> {
    let points = &contour.points;
    let count = if contour.closed && points.len() > 2 { points.len() } else { points.len() - 1 };
    (0..count).map(|index| (points[index], points[(index + 1) % points.len()]))
}

/// One side of a cross-section: the core's edge and the fringe's outer edge.
type Side = [Vec2; 2];

struct Ribbon<'a> {
    half: f32,
    coverage: f32,
    round: bool,
    /// The first vertex of the latest cross-section.
    last: Option<u32>,
    out: &'a mut Triangles,
}

impl Ribbon<'_> {
    fn dashed(&mut self, contour: &Contour, dash: f32, gap: f32) {
        let (dash, period) = (f64::from(dash), f64::from(dash + gap));
        let (mut piece, mut travelled, mut index) = (Contour::default(), 0.0, 0.0);
        for (from, to) in lines(contour) {
            let length = f64::from(from.distance(to));
            let at = |distance: f64| from.lerp(to, ((distance - travelled) / length).clamp(0.0, 1.0) as f32);
            while index * period < travelled + length {
                let end = index * period + dash;
                piece.push(at(index * period));
                piece.push(at(end));
                if end > travelled + length {
                    break;
                }
                self.solid(&piece);
                piece.points.clear();
                index += 1.0;
            }
            travelled += length;
        }
        self.solid(&piece);
    }

    fn solid(&mut self, contour: &Contour) {
        self.last = None;
        let points = &contour.points[..];
        let count = points.len();
        match *points {
            [only] if self.round => {
                self.cap(only, Vec2::X, 0.0, true);
                self.cap(only, Vec2::X, 0.0, false);
            }
            [] | [_] => {}
            [_, _, _, ..] if contour.closed => {
                let first = self.out.vertices.len() as u32;
                for index in 0..count {
                    self.join(
                        points[(index + count - 1) % count],
                        points[index],
                        points[(index + 1) % count],
                    );
                }
                if first < self.out.vertices.len() as u32 {
                    self.connect(first);
                }
            }
            _ => {
                let (direction, length) = (points[1] - points[0]).normalize_and_length();
                self.cap(points[0], direction, length, true);
                points.array_windows().for_each(|&[before, corner, after]| self.join(before, corner, after));
                let (direction, length) = (points[count - 1] - points[count - 2]).normalize_and_length();
                self.cap(points[count - 1], direction, length, false);
            }
        }
    }

    fn side(&self, center: Vec2, outward: Vec2) -> Side {
        [center + outward * (self.half - 0.5), center + outward * (self.half + 0.5)]
    }

    fn arc_steps(&self, angle: f32) -> usize {
        let step = 2.0 * (1.0 - TOLERANCE / (self.half + 0.5)).acos();
        (angle.abs() / step).ceil().clamp(1.0, MAX_ARC_STEPS) as usize
    }

    /// The start or the end of a line of this `length`.
    fn cap(&mut self, point: Vec2, direction: Vec2, length: f32, start: bool) {
        let (across, beyond) = (direction.perp(), if start { -direction } else { direction });
        let steps = if self.round { self.arc_steps(FRAC_PI_2) } else { 1 };
        for step in 0..=steps {
            let step = if start { steps - step } else { step };
            if self.round {
                let (sin, cos) = (FRAC_PI_2 * step as f32 / steps as f32).sin_cos();
                let (ahead, aside) = (beyond * sin, across * cos);
                self.section(self.side(point, ahead + aside), self.side(point, ahead - aside), 1.0);
            } else {
                let (shift, coverage) = if step == 0 { (-length.min(1.0) * 0.5, 1.0) } else { (0.5, 0.0) };
                let center = point + beyond * shift;
                self.section(self.side(center, across), self.side(center, -across), coverage);
            }
        }
    }

    fn join(&mut self, before: Vec2, corner: Vec2, after: Vec2) {
        let (arriving, arriving_length) = (corner - before).normalize_and_length();
        let (leaving, leaving_length) = (after - corner).normalize_and_length();
        let turns_to_perp = arriving.perp_dot(leaving) > 0.0;
        let outward = if turns_to_perp { -1.0 } else { 1.0 };
        let (from, to) = (arriving.perp() * outward, leaving.perp() * outward);
        let (bisector, cosine) = ((from + to).normalize_or(arriving), (from + to).length() * 0.5);
        let miter = 1.0 / cosine.max(1e-6);

        // The inner edges meet, unless that would be beyond the ends of the two lines: then the lines overlap.
        let room = arriving_length.min(leaving_length).hypot(self.half + 0.5) / (self.half + 0.5);
        let meets = miter <= room.max(1.01);
        let section = |ribbon: &mut Self, outer: Side, inward: Vec2| {
            let inner = ribbon.side(corner, inward);
            if turns_to_perp { ribbon.section(inner, outer, 1.0) } else { ribbon.section(outer, inner, 1.0) }
        };
        let inward = if meets { -bisector * miter } else { Vec2::ZERO };
        if !meets {
            section(self, self.side(corner, from), -from);
        }
        let barely_turns = (miter - 1.0) * (self.half + 0.5) <= TOLERANCE;
        // The fringe's point, too, must stay within the outline's bounds and the reach of smoothing.
        let is_blunt = miter * (self.half + 0.5) <= MITER_LIMIT * (self.half - 0.5) + 1.9;
        if barely_turns || (!self.round && is_blunt) {
            section(self, self.side(corner, bisector * miter), inward);
        } else if self.round {
            let angle = -outward * from.dot(to).clamp(-1.0, 1.0).acos();
            let steps = self.arc_steps(angle);
            for step in 0..=steps {
                let spoke = Vec2::from_angle(angle * step as f32 / steps as f32).rotate(from);
                section(self, self.side(corner, spoke), inward);
            }
        } else {
            // Sliding along the two lines makes the fringe across the cut a full pixel wide.
            let slide = 0.5 * ((1.0 - cosine) / (1.0 + cosine)).max(0.0).sqrt();
            for (normal, ahead) in [(from, arriving * slide), (to, -leaving * slide)] {
                let [core, edge] = self.side(corner, normal);
                section(self, [core - ahead, edge + ahead], inward);
            }
        }
        if !meets {
            section(self, self.side(corner, to), -to);
        }
    }

    fn section(&mut self, left: Side, right: Side, coverage: f32) {
        let first = self.out.vertices.len();
        if first < 4 * MAX_POINTS {
            let coverage = coverage * self.coverage;
            self.out.vertices.extend([
                (left[1], 0.0),
                (left[0], coverage),
                (right[0], coverage),
                (right[1], 0.0),
            ]);
            self.connect(first as u32);
        }
    }

    fn connect(&mut self, next: u32) {
        if let Some(last) = self.last.replace(next) {
            for lane in 0..3 {
                self.out.bridge([last + lane, last + lane + 1], [next + lane, next + lane + 1]);
            }
        }
    }
}

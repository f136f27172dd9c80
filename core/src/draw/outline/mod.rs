//! Paths as triangles with smooth edges, made afresh for each zoom.

mod fill;
pub(crate) mod flatten;
mod stroke;

use std::cell::RefCell;
use std::sync::atomic::AtomicU64;
use std::sync::{Arc, Weak};

use glam::{Mat2, Vec2};
use smallvec::SmallVec;

use crate::Rect;
use crate::draw::color::Color;
use crate::draw::path::Path;
use crate::draw::style::Stroke;

/// How many zooms an outline remembers triangles for: enough for a window, a minimap and a magnifier.
const KEPT_ZOOMS: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum PathStyle {
    Fill(Color),
    Stroke(Stroke),
}

/// Triangles whose corners have a coverage, which falls to zero across a pixel at the edge of the shape.
#[derive(Debug, Default)]
pub(crate) struct Triangles {
    /// The pixels to one unit of the path. Positions are multiplied by it.
    pub zoom: f32,
    /// What the path went through first.
    pub to_screen: Option<Mat2>,
    pub vertices: Vec<(Vec2, f32)>,
    pub indices: Vec<u32>,
    /// When a compositor last drew them, by its own count.
    pub round: AtomicU64,
}

impl Triangles {
    pub fn bytes(&self) -> usize {
        size_of::<Self>()
            + self.vertices.capacity() * size_of::<(Vec2, f32)>()
            + self.indices.capacity() * size_of::<u32>()
    }

    /// Two triangles between the edges `a` and `b`, which run the same way.
    fn bridge(&mut self, a: [u32; 2], b: [u32; 2]) {
        self.indices.extend([a[0], a[1], b[1], a[0], b[1], b[0]]);
    }
}

/// A filled or stroked path.
#[derive(Debug)]
pub(crate) struct Outline {
    path: Path,
    style: PathStyle,
    made: RefCell<SmallVec<[Weak<Triangles>; KEPT_ZOOMS]>>,
}

impl Outline {
    pub fn new(path: Path, style: PathStyle) -> Self {
        Self { path, style, made: RefCell::default() }
    }

    pub fn color(&self) -> Color {
        match self.style {
            PathStyle::Fill(color) => color,
            PathStyle::Stroke(stroke) => stroke.color,
        }
    }

    /// Whether it is stroked in pixels of the screen.
    pub fn is_screen_sized(&self) -> bool {
        matches!(self.style, PathStyle::Stroke(stroke) if stroke.screen_sized)
    }

    /// How far it reaches beyond its path, in the units of its stroke.
    pub fn reach(&self) -> f32 {
        match self.style {
            PathStyle::Fill(_) => 0.0,
            PathStyle::Stroke(stroke) if stroke.round => stroke.width * 0.51,
            PathStyle::Stroke(stroke) => stroke.width * 0.5 * stroke::MITER_LIMIT,
        }
    }

    pub fn bounds(&self) -> Rect {
        self.path.bounds().grown(self.reach())
    }

    /// The triangles for about `zoom` pixels to the unit. They are made anew unless someone still holds them.
    /// With `to_screen` the path goes through that first, and the stroke and the zoom are in the units that it leads to.
    pub fn triangles(&self, to_screen: Option<Mat2>, zoom: f32) -> Arc<Triangles> {
        // Five bits of mantissa keep the usual scale factors exact, and spare a turning shape new triangles.
        let zoom = f32::from_bits((zoom.to_bits() + (1 << 17)) & !((1 << 18) - 1));
        let mut made = self.made.borrow_mut();
        if let Some(triangles) =
            made.iter().filter_map(Weak::upgrade).find(|it| (it.zoom, it.to_screen) == (zoom, to_screen))
        {
            return triangles;
        }
        let mapped = to_screen.map(|matrix| self.path.clone().mapped(|point| matrix * point));
        let contours = flatten::flatten(mapped.as_ref().unwrap_or(&self.path), zoom);
        let mut triangles = Triangles { zoom, to_screen, ..Triangles::default() };
        match self.style {
            PathStyle::Fill(_) => fill::fill(&contours, self.path.even_odd, &mut triangles),
            PathStyle::Stroke(stroke) => stroke::stroke(&contours, stroke, &mut triangles),
        }
        let triangles = Arc::new(triangles);
        made.retain(|triangles| triangles.strong_count() > 0);
        made.truncate(KEPT_ZOOMS - 1);
        made.insert(0, Arc::downgrade(&triangles));
        triangles
    }
}

impl PartialEq for Outline {
    fn eq(&self, other: &Self) -> bool {
        self.style == other.style && self.path == other.path
    }
}

#[cfg(test)]
mod tests {
    use std::f32::consts::PI;

    use rand::{RngExt, SeedableRng};

    use super::*;

    /// The area that the triangles cover, in the path's own units.
    fn covered_area(path: Path, style: PathStyle, zoom: f32) -> f32 {
        let triangles = Outline::new(path, style).triangles(None, zoom);
        let areas = triangles.indices.as_chunks::<3>().0.iter().map(|corners| {
            let [a, b, c] = corners.map(|index| triangles.vertices[index as usize]);
            (b.0 - a.0).perp_dot(c.0 - a.0).abs() * (a.1 + b.1 + c.1) / 6.0
        });
        areas.sum::<f32>() / (zoom * zoom)
    }

    #[track_caller]
    fn assert_near(actual: f32, expected: f32) {
        assert!((actual / expected - 1.0).abs() < 0.01, "{actual} is not {expected}");
    }

    #[test]
    fn a_filled_ring_covers_its_area_once_at_any_zoom() {
        let disc = Path::ellipse(Rect::new(-40.0, -40.0, 80.0, 80.0));
        let ring = disc.move_to([20.0, 0.0]).arc(Vec2::ZERO, 20.0, 0.0, 2.0 * PI).close();
        for zoom in [1.0, 3.0, 256.0] {
            assert_near(covered_area(ring.clone(), PathStyle::Fill(Color::RED), zoom), PI * 1600.0);
            assert_near(
                covered_area(ring.clone().even_odd(), PathStyle::Fill(Color::RED), zoom),
                PI * 1200.0,
            );
        }
    }

    #[test]
    fn a_stroke_covers_its_length_times_its_width_however_thin() {
        let corner = Path::polyline([[0.0, 0.0], [100.0, 0.0], [100.0, 100.0]]);
        for width in [0.1, 1.0, 8.0] {
            let stroke = Stroke::new(width, Color::RED);
            assert_near(covered_area(corner.clone(), PathStyle::Stroke(stroke), 1.0), 200.0 * width);
            assert_near(
                covered_area(corner.clone(), PathStyle::Stroke(stroke.dashed(15.0, 5.0)), 2.0),
                150.0 * width,
            );
        }
    }

    #[test]
    fn random_tangles_stay_within_their_bounds() {
        let mut random = rand_pcg::Pcg32::seed_from_u64(1);
        for round in 0..300 {
            let mut point =
                || Vec2::new(random.random_range(0..12) as f32, random.random_range(0..12) as f32);
            let mut path = Path::new();
            for step in 0..round % 9 {
                path = match (step + round) % 5 {
                    0 => path.cubic_to(point(), point(), point()),
                    1 => path.close(),
                    _ => path.line_to(point()),
                };
            }
            let stroke = Stroke::new((round % 7) as f32 + 0.2, Color::RED);
            for style in [
                PathStyle::Fill(Color::RED),
                PathStyle::Stroke(stroke),
                PathStyle::Stroke(stroke.round().dashed(0.0, 3.0)),
            ] {
                let outline = Outline::new(path.clone(), style);
                for zoom in [0.25, 1.0, 8.0] {
                    let bounds = outline.bounds().grown(crate::draw::SMOOTHING_REACH / zoom);
                    for (position, _) in &outline.triangles(None, zoom).vertices {
                        assert!(bounds.contains(position / zoom), "{position} of {path:?}");
                    }
                }
            }
        }
    }
}

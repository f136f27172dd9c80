//! The shapes of a gizmo, in its own box. The same shapes are drawn and picked.

use std::f32::consts::TAU;

use glam::{Quat, Vec2, Vec3};
use viewfinder_core::{Color, Painter, Path, Stroke};

use super::settings::GizmoMode;
use super::sight::Sight;

/// The length of an arrow, in the gizmo's own units.
pub(super) const LENGTH: f32 = 84.0;
/// How far from a handle the pointer still takes it.
const REACH: f32 = 7.0;
const RING_STEPS: u8 = 96;
const AXIS_COLORS: [Color; 3] = [Color::hex(0xF2555A), Color::hex(0x6CCB4F), Color::hex(0x4C93FF)];
const ACTIVE: Color = Color::hex(0xFFD75E);
const SHADE: Color = Color::rgba(0, 0, 0, 90);

/// Axes count from 0 for x.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Part {
    Middle,
    Axis(usize),
    /// The plane that is square to this axis.
    Plane(usize),
    Ring(usize),
}

/// Where a gizmo stands, and how its axes are turned.
#[derive(Clone, Copy)]
pub(super) struct Frame {
    pub pivot: Vec3,
    pub rotation: Quat,
}

impl Frame {
    pub fn axis(&self, index: usize) -> Vec3 {
        self.rotation * Vec3::AXES[index % 3]
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Handle {
    pub part: Part,
    line: Vec<Vec2>,
    /// A convex polygon.
    face: Vec<Vec2>,
}

fn distance_to_line(point: Vec2, line: &[Vec2]) -> f32 {
    let to_segment = |ends: &[Vec2]| {
        let along = ends[1] - ends[0];
        let share = ((point - ends[0]).dot(along) / along.length_squared().max(1e-12)).clamp(0.0, 1.0);
        point.distance(ends[0] + along * share)
    };
    line.windows(2).map(to_segment).fold(f32::INFINITY, f32::min)
}

impl Handle {
    fn distance(&self, point: Vec2) -> f32 {
        let closed: Vec<_> = self.face.iter().chain(self.face.first()).copied().collect();
        let sides = || closed.windows(2).map(|ends| (ends[1] - ends[0]).perp_dot(point - ends[0]));
        let is_inside =
            !closed.is_empty() && (sides().all(|side| side >= 0.0) || sides().all(|side| side <= 0.0));
        if is_inside {
            0.0
        } else {
            distance_to_line(point, &closed).min(distance_to_line(point, &self.line))
        }
    }

    pub fn paint(&self, painter: &mut Painter<'_>, is_active: bool) {
        let color = match self.part {
            _ if is_active => ACTIVE,
            Part::Middle => Color::WHITE,
            Part::Axis(axis) | Part::Plane(axis) | Part::Ring(axis) => AXIS_COLORS[axis],
        };
        if !self.line.is_empty() {
            let line = Path::polyline(self.line.iter().copied());
            painter.stroke_path(&line, Stroke::new(4.5, SHADE).round());
            painter.stroke_path(&line, Stroke::new(2.5, color).round());
        }
        if !self.face.is_empty() {
            let (face, is_solid) =
                (Path::polygon(self.face.iter().copied()), matches!(self.part, Part::Axis(_)));
            painter.stroke_path(&face, Stroke::new(3.0, SHADE).round());
            painter.fill_path(&face, if is_solid { color } else { color.with_alpha(0.45) });
            painter.stroke_path(&face, Stroke::new(1.25, color).round());
        }
    }
}

/// The nearest handle that the pointer reaches. Of two that it is on, that is the one which is drawn on top.
pub(super) fn part_at(handles: &[Handle], point: Vec2) -> Option<Part> {
    let near =
        handles.iter().rev().map(|handle| (handle.distance(point), handle.part)).filter(|it| it.0 <= REACH);
    near.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, part)| part)
}

fn polygon(center: Vec2, radius: f32, corners: u8, start: f32) -> Vec<Vec2> {
    let corner =
        |at: u8| center + Vec2::from_angle(start + f32::from(at) * TAU / f32::from(corners)) * radius;
    (0..corners).map(corner).collect()
}

/// From the lowest to the topmost. Handles that are seen from too flat an angle to be dragged are left out.
pub(super) fn handles(sight: &Sight, frame: Frame, mode: GizmoMode) -> Vec<Handle> {
    let Some(middle) = sight.project(frame.pivot) else { return Vec::new() };
    let (toward, length) = (sight.toward(frame.pivot), LENGTH * sight.unit_at(frame.pivot));
    let seen = |offset: Vec3| sight.project(frame.pivot + offset * length).unwrap_or(middle);
    let facing = |axis: usize| frame.axis(axis).dot(toward).abs();
    let mut all = Vec::new();
    if mode == GizmoMode::Turn {
        let is_flat = (0..3).any(|axis| facing(axis) > 0.999);
        for axis in (0..3).filter(|&axis| !is_flat || facing(axis) > 0.999) {
            // A ring is shown on its near side, and whole once it faces the eye.
            let near = (-toward).reject_from_normalized(frame.axis(axis)).normalize_or(frame.axis(axis + 1));
            let sweep = TAU * (0.5 + 0.5 * ((facing(axis) - 0.7) / 0.2).clamp(0.0, 1.0));
            let angle = |step: u8| sweep * (f32::from(step) / f32::from(RING_STEPS) - 0.5);
            let line = (0..=RING_STEPS)
                .map(|step| seen(Quat::from_axis_angle(frame.axis(axis), angle(step)) * near));
            all.push(Handle { part: Part::Ring(axis), line: line.collect(), face: Vec::new() });
        }
        return all;
    }
    for axis in (0..3).filter(|&axis| mode == GizmoMode::Move && (0.2..0.999).contains(&facing(axis))) {
        let corner = |(a, b): (f32, f32)| seen(frame.axis(axis + 1) * a + frame.axis(axis + 2) * b);
        let face = [(0.3, 0.3), (0.5, 0.3), (0.5, 0.5), (0.3, 0.5)].map(corner).into();
        all.push(Handle { part: Part::Plane(axis), line: Vec::new(), face });
    }
    for axis in (0..3).filter(|&axis| facing(axis) < 0.98) {
        let tip = seen(frame.axis(axis));
        let along = (tip - middle).normalize_or(Vec2::X);
        let face = match mode {
            GizmoMode::Move => vec![tip + along * 13.0, tip + along.perp() * 5.0, tip - along.perp() * 5.0],
            _ => polygon(tip, 6.5, 4, along.to_angle() + TAU / 8.0),
        };
        all.push(Handle { part: Part::Axis(axis), line: vec![middle + along * 10.0, tip], face });
    }
    let face = if mode == GizmoMode::Move {
        polygon(middle, 7.0, 20, 0.0)
    } else {
        polygon(middle, 9.0, 4, TAU / 8.0)
    };
    all.push(Handle { part: Part::Middle, line: Vec::new(), face });
    all
}

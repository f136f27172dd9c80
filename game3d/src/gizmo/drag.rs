//! From the pointer's way to the targets' transforms.

use std::f32::consts::{PI, TAU};

use glam::{Quat, Vec2, Vec3};
use viewfinder_core::{Context, NodeId, Portable, Result, Transform};

use super::handles::{Frame, LENGTH, Part};
use super::settings::{GizmoMode, Snapping};
use super::sight::Sight;
use crate::drawing::api::Sight3d;
use crate::drawing::placing::Placing;
use crate::space::api::Space3d;
use crate::space::transform::Transform3d;

/// A thing that was scaled to nothing could not be scaled back.
const LEAST_FACTOR: f32 = 0.01;

#[derive(Clone, Copy)]
enum Local {
    Flat(Transform),
    Solid(Transform3d),
}

/// A target as it was when the drag began.
#[derive(Clone, Copy)]
struct Start {
    node: NodeId,
    local: Local,
    position: Vec3,
    rotation: Quat,
}

/// What a drag has done so far.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Amount {
    pub offset: Vec3,
    pub angle: f32,
    pub factor: Vec3,
}

impl Amount {
    pub const NONE: Self = Self { offset: Vec3::ZERO, angle: 0.0, factor: Vec3::ONE };
}

#[derive(Clone)]
pub(super) struct GizmoDrag {
    pub part: Part,
    pub mode: GizmoMode,
    pub amount: Amount,
    frame: Frame,
    starts: Vec<Start>,
    pressed: Vec2,
    /// The point of the world under the targets' middle, at the height of their lowest part.
    foot: Vec3,
    /// The angle that the pointer has gone round, which can pass a whole turn.
    swept: f32,
}

fn snap(value: f32, step: f32) -> f32 {
    if step.is_normal() { (value / step).round() * step } else { value }
}

impl GizmoDrag {
    pub fn begin(
        cx: &Context,
        sight: &Sight,
        frame: Frame,
        targets: &[NodeId],
        (mode, part): (GizmoMode, Part),
        pressed: Vec2,
    ) -> Self {
        let start = |&node: &NodeId| {
            let (position, rotation) = sight.pose(cx, node)?;
            let local = match sight.eye {
                Some(_) => Local::Solid(cx.transform_3d(node).ok()?),
                None => Local::Flat(cx.transform(node).ok()?),
            };
            Some(Start { node, local, position, rotation })
        };
        let lowest = targets.iter().filter_map(|&node| Some(cx.bounds_3d(node)?.min.y)).reduce(f32::min);
        let (starts, foot) =
            (targets.iter().filter_map(start).collect(), frame.pivot.with_y(lowest.unwrap_or(frame.pivot.y)));
        Self { part, mode, amount: Amount::NONE, frame, starts, pressed, foot, swept: 0.0 }
    }

    pub fn targets(&self) -> impl Iterator<Item = NodeId> {
        self.starts.iter().map(|start| start.node)
    }

    /// How far the pointer has gone in a plane through the pivot.
    fn in_plane(&self, sight: &Sight, point: Vec2, normal: Vec3) -> Option<Vec3> {
        let on_plane = |point| sight.on_plane(point, self.frame.pivot, normal);
        Some(on_plane(point)? - on_plane(self.pressed)?)
    }

    /// How far it has gone along an axis, in the plane through that axis which faces the eye most.
    fn along(&self, sight: &Sight, point: Vec2, axis: Vec3) -> Option<f32> {
        let normal = sight.toward(self.frame.pivot).reject_from_normalized(axis).try_normalize()?;
        Some(self.in_plane(sight, point, normal)?.dot(axis))
    }

    fn offset(&self, cx: &Context, sight: &Sight, point: Vec2, step: f32) -> Option<Vec3> {
        let Frame { pivot, rotation } = self.frame;
        let free = match (self.part, sight.eye) {
            (Part::Axis(axis), _) => {
                self.frame.axis(axis) * self.along(sight, point, self.frame.axis(axis))?
            }
            (Part::Plane(axis), _) => self.in_plane(sight, point, self.frame.axis(axis))?,
            (_, Some((eye, _))) if sight.is_perspective() => {
                // The foot keeps its distance from the pointer, so nothing jumps when the drag begins.
                let held = sight.on_canvas(point + sight.project(self.foot)? - self.pressed);
                return Some(
                    Placing::new().except(self.targets()).snapping(step).at(cx, eye, held)?.point - self.foot,
                );
            }
            _ => self.in_plane(sight, point, sight.toward(pivot))?,
        };
        // Along the world's axes they land on its grid. Along their own they go by whole steps.
        let origin = if rotation.is_near_identity() { pivot } else { Vec3::ZERO };
        let (local, toward) = (rotation.inverse() * free, rotation.inverse() * sight.toward(pivot));
        let moves = |axis: usize| match self.part {
            Part::Axis(own) => axis == own,
            Part::Plane(normal) => axis != normal,
            _ => toward[axis].abs() < 0.999,
        };
        let snapped = |axis: usize| {
            if moves(axis) { snap(origin[axis] + local[axis], step) - origin[axis] } else { 0.0 }
        };
        Some(rotation * Vec3::from(std::array::from_fn(snapped)))
    }

    fn angle(&mut self, sight: &Sight, point: Vec2, axis: Vec3) -> Option<f32> {
        let (pivot, toward) = (self.frame.pivot, sight.toward(self.frame.pivot));
        if axis.dot(toward).abs() < 0.3 {
            // A ring that is seen from its edge is rolled like a wheel.
            let along = self.along(sight, point, axis.cross(-toward).try_normalize()?)?;
            return Some(along / (LENGTH * sight.unit_at(pivot)));
        }
        let arm = |point| Some(sight.on_plane(point, pivot, axis)? - pivot);
        let (from, to) = (arm(self.pressed)?, arm(point)?);
        let angle = f32::portable_atan2(from.cross(to).dot(axis), from.dot(to));
        self.swept += (angle - self.swept + PI).rem_euclid(TAU) - PI;
        Some(self.swept)
    }

    /// What the pointer asks for at this point of the gizmo's box, if that has a meaning.
    pub fn amount_at(
        &mut self,
        cx: &Context,
        sight: &Sight,
        point: Vec2,
        snapping: Option<Snapping>,
    ) -> Option<Amount> {
        let step = |of: fn(Snapping) -> f32| snapping.map_or(0.0, of);
        let factor = |free: f32| snap(free, step(|it| it.factor)).max(step(|it| it.factor)).max(LEAST_FACTOR);
        let mut amount = Amount::NONE;
        match (self.mode, self.part) {
            (GizmoMode::Move, _) => {
                let step = if sight.eye.is_some() { step(|it| it.metres) } else { step(|it| it.units) };
                amount.offset = self.offset(cx, sight, point, step)?;
            }
            (_, Part::Ring(axis)) => {
                let free = self.angle(sight, point, self.frame.axis(axis))?;
                amount.angle = snap(free.to_degrees(), step(|it| it.degrees)).to_radians();
            }
            (_, Part::Axis(axis)) => {
                let along = self.along(sight, point, self.frame.axis(axis))?;
                amount.factor[axis] = factor(1.0 + along / (LENGTH * sight.unit_at(self.frame.pivot)));
            }
            _ => {
                let way = (point - self.pressed) / LENGTH;
                amount.factor =
                    Vec3::splat(factor(2.0_f32.portable_powf((way.x - way.y).clamp(-16.0, 16.0))));
            }
        }
        (amount.offset.is_finite() && amount.angle.is_finite() && amount.factor.is_finite()).then_some(amount)
    }

    /// Puts the targets where its amount has them. With no amount they are back to the last bit.
    pub fn apply(&self, cx: &mut Context) -> Result {
        let (Amount { offset, angle, factor }, Frame { pivot, rotation: axes }) = (self.amount, self.frame);
        let turn = match self.part {
            Part::Ring(axis) if angle != 0.0 => Quat::from_axis_angle(self.frame.axis(axis), angle),
            _ => Quat::IDENTITY,
        };
        for &Start { node, local, position, rotation } in &self.starts {
            if !cx.is_alive(node) {
                continue;
            }
            let arm = position - pivot;
            let spread = if factor == Vec3::ONE { arm } else { axes * (factor * (axes.inverse() * arm)) };
            let shift = offset + (turn * spread - arm);
            match local {
                Local::Solid(mut local) => {
                    if angle != 0.0 {
                        local.rotation = local.rotation * rotation.inverse() * turn * rotation;
                    }
                    local.scale *= factor;
                    cx.set_transform_3d(node, local)?;
                    (shift != Vec3::ZERO)
                        .then(|| cx.set_world_position_3d(node, position + shift))
                        .transpose()?;
                }
                Local::Flat(mut local) => {
                    let parent = cx.parent(node).and_then(|parent| cx.world_transform(parent).ok());
                    local.rotation += angle * parent.map_or(1.0, |it| it.matrix2.determinant().signum());
                    local.scale *= factor.truncate();
                    cx.set_transform(node, local)?;
                    (shift != Vec3::ZERO)
                        .then(|| cx.set_world_position(node, (position + shift).truncate()))
                        .transpose()?;
                }
            }
        }
        Ok(())
    }
}

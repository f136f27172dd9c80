//! Between a gizmo's own box and the space of its targets. A canvas is the plane z = 0, seen along +z.

use glam::{Affine2, Quat, Vec2, Vec3};
use viewfinder_core::internal::cameras::{lens, try_invert};
use viewfinder_core::{CanvasId, Context, NodeId, Rect};

use crate::drawing::api::{Sight3d, viewpoint_of};
use crate::drawing::eye::Viewpoint;
use crate::space::api::Space3d;

#[derive(Clone, Copy)]
pub(super) struct Sight {
    pub canvas: CanvasId,
    /// What the gizmo covers, in its parent's space.
    pub area: Rect,
    from_canvas: Affine2,
    to_canvas: Affine2,
    pub eye: Option<(NodeId, Viewpoint)>,
}

impl Sight {
    /// The view of the camera that is the gizmo's parent, or else that of its own canvas.
    pub fn of(cx: &Context, gizmo: NodeId) -> Option<Self> {
        let (canvas, area, from_canvas) = match cx.parent(gizmo).and_then(|parent| lens(cx, parent)) {
            Some(lens) => (lens.camera.canvas, Rect::from_size(lens.size), lens.from_canvas),
            None => {
                let canvas = cx.canvas_of(gizmo).ok()?;
                (canvas, cx.canvas(canvas).ok()?.rect(), try_invert(cx.world_transform(gizmo).ok()?)?)
            }
        };
        let eye = cx.eye_of(canvas).and_then(|eye| Some((eye, viewpoint_of(cx, eye).ok()?)));
        Some(Self { canvas, area, from_canvas, to_canvas: try_invert(from_canvas)?, eye })
    }

    /// Whether a node is one that this view can work on.
    pub fn shows(&self, cx: &Context, node: NodeId) -> bool {
        match self.eye {
            Some((eye, _)) => cx.is_3d(node) && cx.stage_of(node).ok() == cx.stage_of(eye).ok(),
            None => !cx.is_3d(node) && cx.canvas_of(node).is_ok_and(|canvas| canvas == self.canvas),
        }
    }

    /// A node's position and rotation in the world.
    pub fn pose(&self, cx: &Context, node: NodeId) -> Option<(Vec3, Quat)> {
        if self.eye.is_some() {
            return cx.world_position_3d(node).ok().zip(cx.world_rotation_3d(node).ok());
        }
        let across = cx.world_transform(node).ok()?.x_axis.normalize_or(Vec2::X);
        Some((cx.world_position(node).ok()?.extend(0.0), Quat::from_rotation_z(across.to_angle())))
    }

    pub fn is_perspective(&self) -> bool {
        self.eye.is_some_and(|(_, viewpoint)| viewpoint.is_perspective())
    }

    pub fn on_canvas(&self, point: Vec2) -> Vec2 {
        self.to_canvas.transform_point2(point)
    }

    pub fn project(&self, point: Vec3) -> Option<Vec2> {
        let seen = self.eye.map_or(Some(point.truncate()), |(_, viewpoint)| viewpoint.project(point))?;
        Some(self.from_canvas.transform_point2(seen)).filter(|seen| seen.is_finite())
    }

    /// The origin and the direction of the line of sight through a point of the gizmo's box.
    pub fn ray(&self, point: Vec2) -> (Vec3, Vec3) {
        let point = self.on_canvas(point);
        let ray = self.eye.map(|(_, viewpoint)| viewpoint.ray_through(point));
        ray.map_or((point.extend(-1.0), Vec3::Z), |ray| (ray.origin.into(), ray.direction.into()))
    }

    /// The direction in which a point is looked at.
    pub fn toward(&self, point: Vec3) -> Vec3 {
        match self.eye {
            Some((_, viewpoint)) if viewpoint.is_perspective() => {
                (point - viewpoint.position).normalize_or(Vec3::Z)
            }
            Some((_, viewpoint)) => viewpoint.forward(),
            None => Vec3::Z,
        }
    }

    /// How long one unit of the gizmo's box is at a point of the world.
    pub fn unit_at(&self, point: Vec3) -> f32 {
        let on_canvas = self.eye.map_or(1.0, |(_, viewpoint)| {
            let depth = (point - viewpoint.position).dot(viewpoint.forward());
            2.0 * viewpoint.half_size(depth).y / viewpoint.extent.height()
        });
        on_canvas * self.to_canvas.y_axis.length()
    }

    /// Where the line of sight through a point of the box meets a plane, unless that is behind the eye.
    pub fn on_plane(&self, point: Vec2, through: Vec3, normal: Vec3) -> Option<Vec3> {
        let (origin, direction) = self.ray(point);
        let distance = (through - origin).dot(normal) / direction.dot(normal);
        let is_seen = distance.is_finite() && (distance > 0.0 || !self.is_perspective());
        is_seen.then(|| origin + direction * distance)
    }
}

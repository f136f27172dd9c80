//! What a minimap shows of an eye: the part of the ground that it sees. The ground is taken as a level plane.

use glam::{Vec2, Vec3, Vec3Swizzles, Vec4};
use viewfinder_core::internal::cameras::EyeAccess;
use viewfinder_core::{CanvasId, Component, Context, NodeId, Result};

use super::api::viewpoint_of;
use super::eye::Viewpoint;
use super::frustum::clip_polygon;
use super::views;
use crate::space::api::Space3d;

/// The sine of the least angle, about 10°, at which an eye counts as looking at the ground rather than along it.
const LEAST_DIP: f32 = 0.17;

pub(super) const EYE_ACCESS: EyeAccess =
    EyeAccess { eye_of: |cx, canvas| views::on_canvas(cx, canvas).map(|view| view.node), outline, look_at };

/// On a node that something else places, such as an orbit: what a minimap needs of that.
#[derive(Clone)]
pub(crate) struct Placer {
    /// Moves it by an offset in the world.
    pub shift: fn(&mut Context, NodeId, Vec3) -> Result,
    /// The height of the ground that it looks at.
    pub ground: fn(&Context, NodeId) -> f32,
}

impl Component for Placer {
    const IS_PRIVATE: bool = true;
    const CLONE: Option<fn(&Self) -> Self> = Some(Self::clone);
}

fn ground_level(cx: &Context, eye: NodeId) -> f32 {
    cx.get::<Placer>(eye).map_or(0.0, |placer| (placer.ground)(cx, eye))
}

/// Where a line of sight meets the ground. For one that hardly does, it is the point beneath the eye.
fn on_ground(origin: Vec3, direction: Vec3, level: f32) -> Vec3 {
    let distance =
        Some((level - origin.y) / direction.y).filter(|&it| it > 0.0 && direction.y.abs() >= LEAST_DIP);
    (origin + direction * distance.unwrap_or(0.0)).with_y(level)
}

/// The eye that paints the map. A map that has none is a plan whose x and y are the world's x and z.
fn map_eye(cx: &Context, map: CanvasId) -> Option<&Viewpoint> {
    views::on_canvas(cx, map).map(|view| &view.viewpoint)
}

fn outline(cx: &Context, eye: NodeId, map: CanvasId, corners: &mut Vec<Vec2>) -> Option<Vec2> {
    let seen = viewpoint_of(cx, eye).ok()?;
    if views::on_canvas(cx, map).is_some_and(|view| view.node == eye) {
        corners.extend(seen.extent.corners());
        return Some(seen.extent.center());
    }
    let reach = seen.eye.far + seen.half_size(seen.eye.far).length();
    let level = ground_level(cx, eye);
    let ground = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)]
        .map(|(x, z)| Vec4::new(seen.position.x + x * reach, level, seen.position.z + z * reach, 1.0));
    let mut polygon =
        clip_polygon(&clip_polygon(&ground, &seen.side_planes(seen.extent)), &seen.depth_planes());
    let map_eye = map_eye(cx, map);
    if let Some(map_eye) = map_eye {
        // What is behind it has no place on the map. The margin keeps the cut out of sight.
        let around = map_eye.extent.grown(map_eye.extent.size().max_element());
        polygon = clip_polygon(&polygon, &map_eye.side_planes(around));
    }
    let to_map = |point: Vec3| map_eye.map_or(Some(point.xz()), |map_eye| map_eye.project(point));
    corners.extend(polygon.iter().filter_map(|corner| to_map(corner.truncate())));
    to_map(on_ground(seen.position, seen.forward(), level)).or(corners.first().copied())
}

fn look_at(cx: &mut Context, eye: NodeId, map: CanvasId, point: Vec2) -> Result {
    // Moving the map's own eye would move the map under the pointer.
    if views::on_canvas(cx, map).is_some_and(|view| view.node == eye) {
        return Ok(());
    }
    let level = ground_level(cx, eye);
    let wanted = map_eye(cx, map).map_or(Vec3::new(point.x, level, point.y), |map_eye| {
        let ray = map_eye.ray_through(point);
        on_ground(ray.origin.into(), ray.direction.into(), level)
    });
    let seen = viewpoint_of(cx, eye)?;
    let offset = wanted - on_ground(seen.position, seen.forward(), level);
    match cx.get::<Placer>(eye).map(|placer| placer.shift) {
        Ok(shift) => shift(cx, eye, offset),
        Err(_) => cx.set_world_position_3d(eye, seen.position + offset),
    }
}

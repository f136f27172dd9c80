//! Between canvases and the 3D space, through the context.

use glam::{Vec2, Vec3};
use rustc_hash::FxHashSet;
use viewfinder_core::{CanvasId, Context, NodeId, Result};
use viewfinder_input::{Area, HitPath, Picking};

use super::deformation::Posed;
use super::eye::{Eye, Viewpoint};
use super::geometry::Bounds;
use super::mesh::Mesh;
use super::pickable::model_of;
use super::views;
use crate::collision::{Bounds3d, Ray};
use crate::simd::Vec3A;
use crate::space::api::Space3d;
use crate::space::api::sealed::Sealed;
use crate::space::transform_tree::world_transform;

/// What eyes see. Implemented for [`Context`].
///
/// To find the node under a point, use [`Picking`](viewfinder_input::Picking) as in 2D.
pub trait Sight3d: Sealed {
    /// The eye that paints a canvas, as of the last settle.
    fn eye_of(&self, canvas: CanvasId) -> Option<NodeId>;

    /// The ray from an eye through a point of its canvas.
    fn ray_through(&self, eye: NodeId, point: Vec2) -> Result<Ray>;

    /// Where on its canvas an eye sees a point of the world, perhaps beyond the edges; `None` if it is behind the eye.
    fn project(&self, eye: NodeId, point: Vec3) -> Result<Option<Vec2>>;

    /// A box along the world's axes round the meshes of a node and of all under it, in their poses.
    fn bounds_3d(&self, node: NodeId) -> Option<Bounds3d>;

    /// The root of the nearest [`Model`](crate::Model) that a node is, or is under.
    fn model_of(&self, node: NodeId) -> Option<NodeId>;

    /// A box selection: the 3D nodes that are seen along a path within an area of the screen, nearest first. A model is
    /// listed once, by its root. Nodes that others cover are found too.
    ///
    /// The path is usually that of the event which began the drag.
    fn select_3d(&self, path: &HitPath, area: impl Into<Area>) -> Vec<NodeId>;
}

/// An eye as it is now.
pub(crate) fn viewpoint_of(cx: &Context, node: NodeId) -> Result<Viewpoint> {
    let eye = *cx.get::<Eye>(node)?;
    eye.check()?;
    Ok(Viewpoint::new(eye, &world_transform(cx, node), cx.canvas(cx.canvas_of(node)?)?.rect()))
}

impl Sight3d for Context {
    fn eye_of(&self, canvas: CanvasId) -> Option<NodeId> {
        views::on_canvas(self, canvas).map(|view| view.node)
    }

    fn ray_through(&self, eye: NodeId, point: Vec2) -> Result<Ray> {
        let line = viewpoint_of(self, eye)?.ray_through(point);
        Ok(Ray::new(line.origin.into(), line.direction.into())?.up_to(line.far)?)
    }

    fn project(&self, eye: NodeId, point: Vec3) -> Result<Option<Vec2>> {
        Ok(viewpoint_of(self, eye)?.project(point))
    }

    fn model_of(&self, node: NodeId) -> Option<NodeId> {
        model_of(self, node)
    }

    fn select_3d(&self, path: &HitPath, area: impl Into<Area>) -> Vec<NodeId> {
        let (found, mut listed) = (self.pick_area_along(path, area), FxHashSet::default());
        let wholes =
            found.into_iter().filter(|&node| self.is_3d(node)).map(|it| model_of(self, it).unwrap_or(it));
        wholes.filter(|&node| listed.insert(node)).collect()
    }

    fn bounds_3d(&self, node: NodeId) -> Option<Bounds3d> {
        let corners = std::iter::once(node).chain(self.descendants(node)).filter_map(|node| {
            let Bounds3d { min, max } = self.get::<Mesh>(node).ok()?.bounds();
            if let Some(posed) = Posed::of(self, node) {
                let place = world_transform(self, node).affine;
                return Some(
                    Bounds::around(posed.positions().map(|at| place.transform_point3a(at))).corners(),
                );
            }
            let own = [min, max].map(Vec3A::from);
            Some(Bounds::around(own.into_iter()).transformed(&world_transform(self, node).affine).corners())
        });
        let [min, max] = Bounds::around(corners.flatten()).corners().map(Vec3::from);
        (min.is_finite() && max.is_finite()).then_some(Bounds3d { min, max })
    }
}

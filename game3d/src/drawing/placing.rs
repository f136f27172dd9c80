//! Finding the place on the ground that the pointer means.

use glam::{Vec2, Vec3};
use viewfinder_core::{Context, NodeId, Result};
use viewfinder_input::Input;

use super::api::{Sight3d, viewpoint_of};
use super::geometry::EyeRay;
use super::pick_index::Leaf;
use super::pickable::{mesh_tree, meshes, owner_of};
use crate::collision::aabb::Aabb;
use crate::collision::bvh::MovingBox;
use crate::simd::Vec3A;
use crate::space::api::Space3d;

/// How far down ground is looked for.
const DEEPEST: f32 = 100_000.0;

/// A place on the ground. See [`Placing`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Spot {
    /// Where it is in the world.
    pub point: Vec3,
    /// The unit direction in which the ground faces there.
    pub normal: Vec3,
    /// The mesh or terrain that it is on; `None` on the plane y = 0.
    pub node: Option<NodeId>,
}

/// Finds where on the ground something goes, as for a building's ghost or an editor's new object.
///
/// The ground is the solid meshes that are shown, so it needs no colliders. Where there are none, it is the plane y = 0.
///
/// ```
/// # use viewfinder_core::*;
/// # use viewfinder_game3d::*;
/// let mut cx = World::default();
/// cx.spawn(Mesh::cuboid(20.0, 2.0, 20.0));
/// let eye = cx.spawn(Eye::default()).at_xyz(2.2, 9.0, 5.0).looking_at(vec3(2.2, 1.0, 0.3)).id();
/// let hut = cx.spawn(Mesh::cube(1.0)).id();
/// cx.settle();
/// let spot = Placing::new().except([hut]).snapping(1.0).at(&cx, eye, vec2(640.0, 360.0)).unwrap();
/// Placing::stand(&mut cx, hut, spot.point)?;
/// assert!(cx.position_3d(hut)?.distance(vec3(2.0, 1.5, 0.0)) < 0.001);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[must_use]
pub struct Placing {
    ground: Option<NodeId>,
    /// Sorted.
    ignored: Vec<NodeId>,
    step: f32,
}

impl Placing {
    /// Places on any solid mesh, and on the plane y = 0.
    pub fn new() -> Self {
        Self::default()
    }

    /// Places only on this node and what is under it.
    pub fn onto(self, ground: NodeId) -> Self {
        Self { ground: Some(ground), ..self }
    }

    /// Looks through these nodes and what is under them, such as the thing that is being placed.
    pub fn except(mut self, nodes: impl IntoIterator<Item = NodeId>) -> Self {
        self.ignored.extend(nodes);
        self.ignored.sort_unstable();
        self
    }

    /// Keeps x and z at whole multiples of this step. With 0 they are free.
    pub fn snapping(self, step: f32) -> Self {
        Self { step, ..self }
    }

    /// The ground that an eye sees under the pointer, if the pointer is over its view.
    pub fn under_pointer(&self, cx: &Context, eye: NodeId) -> Option<Spot> {
        self.at(cx, eye, cx.pointer_on(cx.canvas_of(eye).ok()?)?)
    }

    /// The ground that an eye sees at a point of its canvas, as of the last settle.
    pub fn at(&self, cx: &Context, eye: NodeId, point: Vec2) -> Option<Spot> {
        let spot = self.cast(cx, eye, viewpoint_of(cx, eye).ok()?.ray_through(point))?;
        if !self.step.is_normal() {
            return Some(spot);
        }
        let snapped = ((spot.point / self.step).round() * self.step).with_y(spot.point.y);
        // Only ground of about the same height counts, or the spot would jump on to a roof or off a bridge.
        let reach = 2.0 * self.step.abs();
        let down = EyeRay {
            origin: (snapped + Vec3::Y * reach).into(),
            direction: Vec3A::NEG_Y,
            near: 0.0,
            far: 2.0 * reach,
        };
        let there = self.cast(cx, eye, down).unwrap_or(Spot { point: snapped, ..spot });
        Some(Spot { point: snapped.with_y(there.point.y), ..there })
    }

    /// The first ground straight down from a point of the current stage's world. It is not snapped.
    pub fn below(&self, cx: &Context, point: Vec3) -> Option<Spot> {
        let down = EyeRay { origin: point.into(), direction: Vec3A::NEG_Y, near: 0.0, far: DEEPEST };
        self.cast(cx, cx.node(), down).map(|spot| Spot { point: point.with_y(spot.point.y), ..spot })
    }

    /// Moves a node so that it is over a point of the world, with the lowest part of its meshes at that height.
    pub fn stand(cx: &mut Context, node: NodeId, point: Vec3) -> Result {
        let height = cx.world_position_3d(node)?.y;
        let lift = cx.bounds_3d(node).map_or(0.0, |bounds| height - bounds.min.y);
        cx.set_world_position_3d(node, point + Vec3::Y * lift)
    }

    fn is_ground(&self, cx: &Context, node: NodeId) -> bool {
        let mut lineage = std::iter::once(node).chain(cx.ancestors(node));
        cx.is_shown(node)
            && self.ground.is_none_or(|ground| cx.is_within(node, ground))
            && lineage.all(|node| self.ignored.binary_search(&node).is_err())
    }

    /// The nearest ground along a ray, in the stage of a node.
    fn cast(&self, cx: &Context, near: NodeId, ray: EyeRay) -> Option<Spot> {
        let (stage, mut nearest) = (cx.stage_of(near).unwrap_or(cx.stage()), None::<(f32, Spot)>);
        if let Some((mesh_bins, places)) = meshes(cx) {
            let start = Aabb::point(ray.origin).grown(1e-6 * ray.origin.abs().max_element());
            let point = MovingBox::new(&start, ray.direction);
            let try_mesh = |leaf @ &Leaf { node, .. }: &Leaf, limit: &mut f32| {
                if let Some((bin, index)) = mesh_bins.find(node)
                    && bin.key.stage == stage
                    && bin.key.surface.blend.is_solid()
                    && self.is_ground(cx, node)
                    && let Some((triangle, hit)) =
                        bin.geometry_of(cx, index).cast(&leaf.world(places), ray, |triangle, _| {
                            bin.key.surface.double_sided || triangle.normal.dot(ray.direction) < 0.0
                        })
                    && nearest.is_none_or(|(distance, _)| hit.distance < distance)
                {
                    let normal = triangle.normal.normalize_or(-ray.direction)
                        * -triangle.normal.dot(ray.direction).signum();
                    let (point, node) = (triangle.point(hit.weights).into(), Some(owner_of(cx, node)));
                    nearest = Some((hit.distance, Spot { point, normal: normal.into(), node }));
                    *limit = hit.distance * 1.0001;
                }
            };
            mesh_tree(mesh_bins, places).search(&point, ray.far, try_mesh);
        }
        let distance = -ray.origin.y / ray.direction.y;
        let on_plane = (self.ground.is_none() && (0.0..=ray.far).contains(&distance)).then(|| Spot {
            point: Vec3::from(ray.origin + ray.direction * distance).with_y(0.0),
            normal: Vec3::Y,
            node: None,
        });
        nearest.map(|(_, spot)| spot).or(on_plane)
    }
}

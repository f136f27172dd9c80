//! Asking for poses: those of a picture, all at once, and that of one mesh for a pick or a query.

use std::cell::RefCell;
use std::sync::Arc;

use glam::Vec4;
use rustc_hash::FxHashMap;
use viewfinder_core::internal::frame::{MeshId, MeshVertex};
use viewfinder_core::{Context, NodeId, Result};

use super::component::Deformation;
use super::pose::{MeshPose, Moment, PoseFn, map_of};
use super::weights::VertexWeights;
use crate::drawing::geometry::{Bounds, Geometry};
use crate::drawing::mesh::Mesh;
use crate::drawing::mesh_data::MeshData;
use crate::simd::Vec3A;

/// The deformed meshes that a pass draws, each with a stretch of the pass's poses.
#[derive(Default)]
pub(crate) struct PoseList {
    starts: FxHashMap<NodeId, u32>,
    /// With each one's number of joints and of rows.
    meshes: Vec<(NodeId, usize, usize)>,
    length: usize,
}

impl PoseList {
    /// Where a mesh's pose begins. It is the same in the view and in its shadow maps.
    pub fn start_of(&mut self, node: NodeId, weights: &VertexWeights) -> u32 {
        *self.starts.entry(node).or_insert_with(|| {
            self.meshes.push((node, weights.joint_count(), weights.pose_length()));
            self.length += weights.pose_length();
            (self.length - weights.pose_length()) as u32
        })
    }

    /// Returns the poses, and whether any depends on the moment's fraction.
    pub fn fill(&self, cx: &Context, moment: Option<Moment>) -> (Vec<Vec4>, bool) {
        let mut all = vec![Vec4::ZERO; self.length];
        let (mut left, mut groups) = (&mut all[..], Vec::<(PoseFn, Vec<_>)>::new());
        for &(node, joints, length) in &self.meshes {
            let (Some(rows), Ok(&Deformation { pose, .. })) = (left.split_off_mut(..length), cx.get(node))
            else {
                continue;
            };
            match groups.iter_mut().find(|group| std::ptr::fn_addr_eq(group.0, pose)) {
                Some((_, meshes)) => meshes.push(MeshPose { node, joints, rows }),
                None => groups.push((pose, vec![MeshPose { node, joints, rows }])),
            }
        }
        let moving = groups.into_iter().map(|(pose, mut meshes)| pose(cx, moment, &mut meshes));
        let is_moving = moving.fold(false, |any, is_moving| any | is_moving);
        (all, is_moving)
    }
}

/// A deformed mesh as of the last tick.
pub(crate) struct Posed<'a> {
    weights: &'a VertexWeights,
    source: &'a Geometry,
    rows: Vec<Vec4>,
}

impl<'a> Posed<'a> {
    /// `None` if the node's mesh is not deformed.
    pub fn of(cx: &'a Context, node: NodeId) -> Option<Self> {
        let (Deformation { weights, pose, .. }, source) = Deformation::of(cx, node).ok()??;
        let mut rows = vec![Vec4::ZERO; weights.pose_length()];
        pose(cx, None, &mut [MeshPose { node, joints: weights.joint_count(), rows: &mut rows }]);
        Some(Self { weights, source, rows })
    }

    /// A box that holds it, at the cost of its joints and not of its vertices.
    pub fn bounds(&self) -> Bounds {
        let (extents, joints) = (self.weights.extents(&self.source.write), self.weights.joint_count());
        let slack = extents.slack(|morph| self.rows[3 * joints + morph / 4][morph % 4]);
        let grown = |bounds: Bounds| Bounds { half: bounds.half + slack, ..bounds };
        let moved = extents.joints.iter().zip(self.rows.as_chunks().0);
        let moved = moved.filter_map(|(bounds, &rows)| Some(grown((*bounds)?).transformed(&map_of(rows))));
        Bounds::around(moved.chain(extents.unbound.map(grown)).flat_map(|bounds| bounds.corners()))
    }

    /// Where each of its vertices is, in the node's space.
    pub fn positions(&self) -> impl Iterator<Item = Vec3A> {
        let vertices = self.source.write.vertices.iter().enumerate();
        vertices
            .map(|(at, vertex)| self.weights.vertex(at, [vertex.position.into(), Vec3A::ZERO], &self.rows)[0])
    }

    /// Its triangles, for rays. They keep their normals, which no ray reads.
    fn geometry(&self) -> Arc<Geometry> {
        let write = &self.source.write;
        let vertices = write.vertices.iter().zip(self.positions());
        let vertices = vertices.map(|(&vertex, position)| MeshVertex { position: position.into(), ..vertex });
        Arc::new(
            Geometry::new(MeshId::fresh(), vertices.collect(), write.indices.to_vec())
                .with_topology(write.topology),
        )
    }
}

/// The triangles of the deformed meshes that were lately picked, in their poses.
#[derive(Clone, Default)]
pub(crate) struct PosedGeometries(RefCell<FxHashMap<NodeId, Arc<Geometry>>>);

impl PosedGeometries {
    /// A pointer passes over few meshes at a time.
    const KEPT: usize = 64;

    /// `None` if they are not known, and `is_near` refuses the box that holds them.
    pub fn geometry(
        &self,
        cx: &Context,
        node: NodeId,
        is_near: impl FnOnce(Bounds) -> bool,
    ) -> Option<Arc<Geometry>> {
        if let Some(known) = self.0.borrow().get(&node) {
            return Some(Arc::clone(known));
        }
        let geometry = Posed::of(cx, node).filter(|posed| is_near(posed.bounds()))?.geometry();
        let mut all = self.0.borrow_mut();
        if all.len() >= Self::KEPT {
            all.clear();
        }
        all.insert(node, Arc::clone(&geometry));
        Some(geometry)
    }

    #[inline]
    pub fn forget(&mut self, node: NodeId) {
        if !self.0.get_mut().is_empty() {
            self.0.get_mut().remove(&node);
        }
    }
}

/// The vertices and triangles of a node's mesh in its pose of the last tick, in the node's space. A mesh that nothing
/// deforms comes as it is.
pub fn posed_mesh(cx: &Context, node: NodeId) -> Result<MeshData> {
    let mut data = cx.get::<Mesh>(node)?.to_data();
    Deformation::of(cx, node)?;
    Posed::of(cx, node).into_iter().for_each(|posed| posed.weights.apply(&posed.rows, &mut data));
    Ok(data)
}

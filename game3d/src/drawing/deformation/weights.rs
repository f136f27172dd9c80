//! What each vertex of a deformed mesh follows, packed for the GPU, and the same deformation on the CPU.

use std::fmt;
use std::sync::{Arc, Mutex, PoisonError, Weak};

use glam::{Vec3, Vec4};
use serde::{Deserialize, Serialize};
use viewfinder_core::internal::cameras::UnderlayFrame;
use viewfinder_core::internal::errors::require_finite;
use viewfinder_core::internal::frame::{DeformationData, MeshWrite, ResidentBuffer};
use viewfinder_core::{Error, NodeId, Result};

use super::pose::{MeshPose, map_of};
use crate::checks::require;
use crate::drawing::geometry::Bounds;
use crate::drawing::mesh_data::MeshData;
use crate::simd::{Mat3A, Vec3A};

/// The most joints, and the most morph targets, of one mesh.
const ENTRIES: usize = 1 << 16;
/// Half of the least size of a storage buffer that Vulkan promises.
const WORDS: usize = 1 << 24;

/// A change of a mesh's shape, such as a smile, that is mixed in by a weight.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
#[must_use]
pub struct MorphTarget {
    /// Its name.
    pub name: String,
    /// How far each vertex moves at a weight of 1.
    pub positions: Vec<Vec3>,
    /// What is then added to each vertex's normal. With none, the normals stay.
    pub normals: Vec<Vec3>,
}

impl MorphTarget {
    /// A target that moves each vertex by its offset.
    pub fn new(name: &str, offsets: impl Into<Vec<Vec3>>) -> Self {
        Self { name: name.to_owned(), positions: offsets.into(), normals: Vec::new() }
    }

    /// With an offset for each vertex's normal.
    pub fn normals(self, offsets: impl Into<Vec<Vec3>>) -> Self {
        Self { normals: offsets.into(), ..self }
    }
}

/// For each vertex of a mesh, the joints that it follows and how each morph target moves it. Clones share them.
#[derive(Clone, Serialize, Deserialize)]
#[serde(try_from = "Lists", into = "Lists")]
pub struct VertexWeights(Arc<Packed>);

#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Lists {
    joints: Vec<Vec<(u32, f32)>>,
    morphs: Vec<MorphTarget>,
}

struct Packed {
    /// As `deform.wgsl` reads them. First, for each vertex, where its joints and where its morphs start, and the end
    /// of the last. A joint is its first row in the pose and its weight. A morph is its weight's place among the pose's
    /// numbers, and two offsets. Only what is not zero is listed.
    words: Vec<u32>,
    buffer: ResidentBuffer,
    joints: usize,
    morphs: Vec<String>,
    /// For the mesh that they were last used with.
    extents: Mutex<Option<(Weak<MeshWrite>, Arc<Extents>)>>,
}

/// Where a mesh's vertices are before they are deformed.
pub(super) struct Extents {
    /// The box round those that follow each joint, if any do.
    pub joints: Vec<Option<Bounds>>,
    /// The box round those that follow none.
    pub unbound: Option<Bounds>,
    /// How far each morph target moves any vertex, along each axis.
    pub morphs: Vec<Vec3A>,
}

impl Extents {
    /// How far the morph targets together can move a vertex, at these weights.
    pub fn slack(&self, weight: impl Fn(usize) -> f32) -> Vec3A {
        self.morphs.iter().enumerate().map(|(morph, &offset)| offset * weight(morph).abs()).sum()
    }
}

impl VertexWeights {
    /// Takes for each vertex the numbers of its joints with their weights, which are scaled to a sum of 1. A vertex
    /// with none stays where the morph targets put it.
    pub fn new(
        vertices: impl IntoIterator<Item: IntoIterator<Item = (u32, f32)>>,
        targets: &[MorphTarget],
    ) -> Result<Self> {
        let within = |count: usize, limit: usize, what: &'static str| {
            if count <= limit { Ok(()) } else { Err(Error::Limit { what, limit }) }
        };
        let has_room =
            |count| within(count, WORDS, "the number of values in a mesh's skin and morph targets");
        let (mut influences, mut ends, mut joints) = (Vec::new(), vec![0], 0);
        for vertex in vertices {
            let first = influences.len();
            for (joint, weight) in vertex.into_iter().filter(|influence| influence.1 != 0.0) {
                require(
                    weight.is_finite() && weight > 0.0,
                    "a joint's weight",
                    "must be finite and not negative",
                )?;
                joints = joints.max(joint as usize + 1);
                influences.push((joint, weight));
                has_room(2 * influences.len())?;
            }
            let sum: f64 = influences[first..].iter().map(|influence| f64::from(influence.1)).sum();
            // Weights that sum to 1 keep their bits, so that saving and loading changes nothing.
            if (sum - 1.0).abs() > 1e-6 {
                influences[first..].iter_mut().for_each(|it| it.1 = (f64::from(it.1) / sum) as f32);
            }
            ends.push(influences.len());
            has_room(2 * ends.len())?;
        }
        let count = ends.len() - 1;
        within(joints.max(targets.len()), ENTRIES, "the number of joints or morph targets of a mesh")?;
        require(count > 0, "a skin", "must have at least one vertex")?;
        for MorphTarget { positions, normals, .. } in targets {
            let is_whole = positions.len() == count && (normals.is_empty() || normals.len() == count);
            require(is_whole, "a morph target", "must have an offset for each vertex")?;
            require_finite(
                positions.iter().chain(normals).all(|it| it.is_finite()),
                "a morph target's offset",
            )?;
        }

        let mut words = vec![0; 2 * count + 1];
        for vertex in 0..count {
            words[2 * vertex] = words.len() as u32;
            let own = &influences[ends[vertex]..ends[vertex + 1]];
            words.extend(own.iter().flat_map(|&(joint, weight)| [3 * joint, weight.to_bits()]));
            words[2 * vertex + 1] = words.len() as u32;
            for (place, target) in (12 * joints as u32..).zip(targets) {
                let offsets =
                    [target.positions[vertex], target.normals.get(vertex).copied().unwrap_or_default()];
                if offsets != [Vec3::ZERO; 2] {
                    words.push(place);
                    words.extend(offsets.iter().flat_map(|offset| offset.to_array().map(f32::to_bits)));
                }
            }
            has_room(words.len())?;
        }
        words[2 * count] = words.len() as u32;
        let morphs = targets.iter().map(|target| target.name.clone()).collect();
        let (buffer, extents) = Default::default();
        Ok(Self(Arc::new(Packed { words, buffer, joints, morphs, extents })))
    }

    /// The number of vertices.
    pub fn vertex_count(&self) -> usize {
        self.0.words[0] as usize / 2
    }

    /// One more than the highest joint that a vertex follows.
    pub fn joint_count(&self) -> usize {
        self.0.joints
    }

    /// The names of the morph targets, in order.
    pub fn morph_names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.0.morphs.iter().map(String::as_str)
    }

    /// The joints that a vertex follows, with their weights.
    #[inline]
    pub fn joints_of(&self, vertex: usize) -> impl Iterator<Item = (u32, f32)> {
        let words = if vertex < self.vertex_count() { self.section(2 * vertex) } else { &[] };
        words.as_chunks().0.iter().map(|&[row, weight]| (row / 3, f32::from_bits(weight)))
    }

    /// Moves a mesh's vertices and turns its normals as the GPU would, in the pose that `fill` writes.
    pub fn deform(&self, mesh: &mut MeshData, fill: impl FnOnce(&mut MeshPose<'_>)) -> Result {
        self.check_count(mesh.positions.len())?;
        let mut rows = vec![Vec4::ZERO; self.pose_length()];
        fill(&mut MeshPose { node: NodeId::default(), joints: self.0.joints, rows: &mut rows });
        self.apply(&rows, mesh);
        Ok(())
    }

    /// No other weights that are alive have the same.
    pub(crate) fn address(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }

    /// Makes sure that the renderer holds them.
    pub(crate) fn send(&self, frame: &mut UnderlayFrame<'_>) -> DeformationData {
        let weights = frame.constant(&self.0.buffer, &self.0.words);
        DeformationData { weights, pose_length: self.pose_length() as u32 }
    }

    pub(super) fn check_count(&self, vertices: usize) -> Result {
        require(vertices == self.vertex_count(), "a skin", "must have as many vertices as its mesh")
    }

    pub(super) fn apply(&self, rows: &[Vec4], mesh: &mut MeshData) {
        for (vertex, position) in mesh.positions.iter_mut().enumerate() {
            let normal = mesh.normals.get_mut(vertex);
            let given = normal.as_deref().copied().unwrap_or_default();
            let [moved, turned] = self.vertex(vertex, [*position, given].map(Vec3A::from), rows);
            *position = moved.into();
            normal.into_iter().for_each(|normal| *normal = turned.normalize_or_zero().into());
        }
    }

    /// How many rows of four numbers a pose has. No buffer can be empty, so that is at least one.
    pub(super) fn pose_length(&self) -> usize {
        (3 * self.0.joints + self.0.morphs.len().div_ceil(4)).max(1)
    }

    #[inline]
    fn section(&self, at: usize) -> &[u32] {
        &self.0.words[self.0.words[at] as usize..self.0.words[at + 1] as usize]
    }

    /// Each target that changes a vertex, with its offsets of the position and the normal.
    #[inline]
    fn morphs_of(&self, vertex: usize) -> impl Iterator<Item = (usize, [Vec3A; 2])> {
        let vector = |bits: [u32; 3]| Vec3A::from(bits.map(f32::from_bits));
        self.section(2 * vertex + 1).as_chunks().0.iter().map(move |&[place, a, b, c, d, e, f]| {
            (place as usize - 12 * self.0.joints, [vector([a, b, c]), vector([d, e, f])])
        })
    }

    /// A vertex's position and normal in a pose. The normal may have any length.
    #[inline]
    pub(super) fn vertex(
        &self,
        vertex: usize,
        [mut position, mut normal]: [Vec3A; 2],
        rows: &[Vec4],
    ) -> [Vec3A; 2] {
        for (target, offsets) in self.morphs_of(vertex) {
            let weight = rows[3 * self.0.joints + target / 4][target % 4];
            (position, normal) = (position + offsets[0] * weight, normal + offsets[1] * weight);
        }
        let shares = self
            .joints_of(vertex)
            .map(|(joint, weight)| rows.as_chunks::<3>().0[joint as usize].map(|row| row * weight));
        let Some(mean) = shares.reduce(|a, b| [a[0] + b[0], a[1] + b[1], a[2] + b[2]]).map(map_of) else {
            return [position, normal];
        };
        let Mat3A { x_axis: x, y_axis: y, z_axis: z } = mean.matrix3;
        [mean.transform_point3a(position), Mat3A::from_cols(y.cross(z), z.cross(x), x.cross(y)) * normal]
    }

    /// The mesh must have as many vertices.
    pub(super) fn extents(&self, mesh: &Arc<MeshWrite>) -> Arc<Extents> {
        let mut known = self.0.extents.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, extents)) = known.as_ref().filter(|(own, _)| own.as_ptr() == Arc::as_ptr(mesh)) {
            return Arc::clone(extents);
        }
        // The last box is for the vertices with no joint.
        let mut boxes = vec![[Vec3A::INFINITY, Vec3A::NEG_INFINITY]; self.0.joints + 1];
        let mut morphs = vec![Vec3A::ZERO; self.0.morphs.len()];
        for (vertex, position) in mesh.vertices.iter().map(|it| Vec3A::from(it.position)).enumerate() {
            let none = self.section(2 * vertex).is_empty().then_some(self.0.joints);
            for joint in self.joints_of(vertex).map(|(joint, _)| joint as usize).chain(none) {
                boxes[joint] = [boxes[joint][0].min(position), boxes[joint][1].max(position)];
            }
            self.morphs_of(vertex).for_each(|(at, [offset, _])| morphs[at] = morphs[at].max(offset.abs()));
        }
        let bounds =
            |corners: [Vec3A; 2]| corners[0].is_finite().then(|| Bounds::around(corners.into_iter()));
        let mut joints: Vec<_> = boxes.into_iter().map(bounds).collect();
        let extents = Arc::new(Extents { unbound: joints.pop().flatten(), joints, morphs });
        *known = Some((Arc::downgrade(mesh), Arc::clone(&extents)));
        extents
    }
}

impl TryFrom<Lists> for VertexWeights {
    type Error = Error;

    fn try_from(Lists { joints, morphs }: Lists) -> Result<Self> {
        Self::new(joints, &morphs)
    }
}

impl From<VertexWeights> for Lists {
    fn from(weights: VertexWeights) -> Self {
        let count = weights.vertex_count();
        let blank = |name| MorphTarget::new(name, vec![Vec3::ZERO; count]).normals(vec![Vec3::ZERO; count]);
        let mut morphs: Vec<_> = weights.morph_names().map(blank).collect();
        for vertex in 0..count {
            for (at, [position, normal]) in weights.morphs_of(vertex) {
                (morphs[at].positions[vertex], morphs[at].normals[vertex]) = (position.into(), normal.into());
            }
        }
        Self { joints: (0..count).map(|vertex| weights.joints_of(vertex).collect()).collect(), morphs }
    }
}

impl PartialEq for VertexWeights {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || (self.0.words == other.0.words && self.0.morphs == other.0.morphs)
    }
}

impl fmt::Debug for VertexWeights {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "VertexWeights({} vertices)", self.vertex_count())
    }
}

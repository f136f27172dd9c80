//! Meshes that follow joints and morph weights.

use std::fmt;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use viewfinder_core::Result;

use super::clip::Name;
use super::error::require;
use super::range::Ranges;
use super::skeleton::Skeleton;
use crate::MeshData;
use crate::deformation::{Deformation, JointRange, MeshPose, MorphTarget, PoseFn, VertexWeights};
use crate::simd::Affine3A;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct SkinJoint {
    pub name: Name,
    /// From the mesh to the joint. `None` if the mesh was made in the rest pose.
    #[serde(default)]
    pub inverse_bind: Option<Affine3A>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct SkinData {
    /// Those that the weights count.
    pub joints: Vec<SkinJoint>,
    /// The node of a file that the morph targets belong to, or empty.
    #[serde(default)]
    pub node: Name,
    pub weights: VertexWeights,
}

/// Makes the [`Mesh`](crate::Mesh) on its node follow the joints and morph weights of a [`Skeleton`], which is on that
/// node or on the nearest one above it. Clones share their data, and are drawn in one call.
///
/// The mesh is deformed on the GPU, and is picked where it is drawn. It must be made with [`Mesh::new`](crate::Mesh::new),
/// in the skeleton's space, and have the same vertices in the same order as the skin.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Skin(#[serde(with = "viewfinder_core::extend::shared")] Arc<SkinData>);

impl Skin {
    /// Takes for each vertex the joints that it follows, any number of them, with their weights. The weights are
    /// scaled to a sum of 1, and a vertex that has none stays where it is.
    pub fn new<'a>(vertices: impl IntoIterator<Item: IntoIterator<Item = (&'a str, f32)>>) -> Result<Self> {
        let (mut joints, mut indices) = (Vec::new(), FxHashMap::default());
        let mut index_of = |name: &'a str| {
            *indices.entry(name).or_insert_with(|| {
                joints.push(SkinJoint { name: name.into(), inverse_bind: None });
                joints.len() as u32 - 1
            })
        };
        let vertices = vertices.into_iter().map(|own| {
            own.into_iter()
                .filter(|it| it.1 != 0.0)
                .map(|(name, weight)| (index_of(name), weight))
                .collect::<Vec<_>>()
        });
        let weights = VertexWeights::new(vertices, &[])?;
        Ok(SkinData { joints, node: Name::default(), weights }.into())
    }

    /// A skin with morph targets and no joints.
    pub fn morphing(targets: &[MorphTarget]) -> Result<Self> {
        let count = targets.first().map_or(0, |target| target.positions.len());
        let weights = VertexWeights::new(std::iter::repeat_n([], count), targets)?;
        Ok(SkinData { joints: Vec::new(), node: Name::default(), weights }.into())
    }

    /// The same with these morph targets, which are applied before the joints.
    pub fn with_morphs(&self, targets: &[MorphTarget]) -> Result<Self> {
        let own = &self.0.weights;
        let weights =
            VertexWeights::new((0..own.vertex_count()).map(|vertex| own.joints_of(vertex)), targets)?;
        Ok(SkinData { weights, ..SkinData::clone(&self.0) }.into())
    }

    /// The same for a mesh that was not made in the rest pose. `inverse_bind` is given each joint's name, and returns
    /// the map from the mesh to that joint.
    #[must_use]
    pub fn with_inverse_binds(&self, mut inverse_bind: impl FnMut(&str) -> glam::Affine3A) -> Self {
        let mut data = SkinData::clone(&self.0);
        data.joints.iter_mut().for_each(|joint| joint.inverse_bind = Some(inverse_bind(&joint.name).into()));
        data.into()
    }

    pub(super) fn check(&self) -> Result {
        let SkinData { joints, weights, .. } = &*self.0;
        require(
            weights.joint_count() <= joints.len(),
            "a skin",
            "must name every joint that its weights count",
        )?;
        joints.iter().try_for_each(|SkinJoint { name, inverse_bind }| {
            let what = format_args!("the inverse bind matrix of the joint {name:?}");
            require(inverse_bind.is_none_or(|it| it.is_finite()), what, "must be finite")
        })
    }

    pub(super) fn bind(&self, skeleton: &Skeleton) -> Result<BoundSkin> {
        self.check()?;
        let SkinData { joints, node, weights } = &*self.0;
        let rows = joints[..weights.joint_count()].iter().map(|joint| Ok(skeleton.row(&joint.name)? as u32));
        let morphs = weights.morph_names().map(|name| Ok(skeleton.morph(node, name)? as u32));
        Ok(BoundSkin {
            skin: self.clone(),
            rows: rows.collect::<Result<_>>()?,
            morphs: morphs.collect::<Result<_>>()?,
        })
    }

    /// The same for the morph weights of one node of a file.
    pub(crate) fn of_node(self, node: &Name) -> Self {
        let has_morphs = self.0.weights.morph_names().len() > 0;
        if has_morphs { SkinData { node: node.clone(), ..SkinData::clone(&self.0) }.into() } else { self }
    }

    /// Moves a mesh's vertices to where they are while no clip plays.
    pub(crate) fn apply_at_rest(&self, skeleton: &Skeleton, mesh: &mut MeshData) -> Result {
        let (bound, rows) = (self.bind(skeleton)?, &skeleton.0);
        let weight = |morph: usize| rows.rest[skeleton.morph_slot(morph)].x;
        self.0.weights.deform(mesh, |pose| bound.fill(skeleton, |row| rows.rest_model[row], weight, pose))
    }
}

impl From<SkinData> for Skin {
    fn from(data: SkinData) -> Self {
        Self(Arc::new(data))
    }
}

impl fmt::Debug for Skin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "Skin({} joints, {} morph targets)",
            self.0.joints.len(),
            self.0.weights.morph_names().len()
        )
    }
}

/// A skin, with the rows that its names have in a skeleton.
#[derive(Clone)]
pub(super) struct BoundSkin {
    skin: Skin,
    rows: Arc<[u32]>,
    morphs: Arc<[u32]>,
}

impl BoundSkin {
    pub fn is_of(&self, skin: &Skin) -> bool {
        Arc::ptr_eq(&self.skin.0, &skin.0)
    }

    fn joints<'a>(&'a self, skeleton: &'a Skeleton) -> impl Iterator<Item = (usize, &'a Affine3A)> {
        self.rows.iter().zip(&self.skin.0.joints).map(|(&row, joint)| {
            (row as usize, joint.inverse_bind.as_ref().unwrap_or(&skeleton.0.rest_inverse[row as usize]))
        })
    }

    /// Writes a pose, given each joint's map to the model and each morph weight.
    #[inline]
    pub fn fill(
        &self,
        skeleton: &Skeleton,
        joint: impl Fn(usize) -> Affine3A,
        weight: impl Fn(usize) -> f32,
        mesh: &mut MeshPose<'_>,
    ) {
        for (at, (row, inverse_bind)) in self.joints(skeleton).enumerate() {
            mesh.put_joint(at, &(joint(row) * *inverse_bind));
        }
        self.morphs.iter().enumerate().for_each(|(at, &morph)| mesh.set_weight(at, weight(morph as usize)));
    }

    pub fn deformation(&self, skeleton: &Skeleton, ranges: &Ranges, pose: PoseFn) -> Deformation {
        let joints = self.joints(skeleton).map(|(row, inverse_bind)| {
            let ball = ranges.joints[row];
            JointRange::new(&(*inverse_bind).into(), ball.center, ball.radius, ball.scale)
        });
        let morphs = self.morphs.iter().map(|&morph| ranges.morphs[morph as usize]);
        Deformation::new(&self.skin.0.weights, pose).joint_ranges(joints).morph_ranges(morphs)
    }
}

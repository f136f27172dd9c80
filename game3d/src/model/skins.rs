//! The joints, weights and morph targets of a glTF primitive, as a skin.

use std::collections::HashMap;

use glam::{Affine3A, DVec4, Mat4, Vec3};
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked;
use gltf::json::{Accessor, Index};
use viewfinder_core::{Error, Result};

use super::document::{Document, invalid};
use crate::animation::{Name, Skin, SkinData, SkinJoint};
use crate::deformation::{MorphTarget, VertexWeights};
use crate::drawing::mesh_data::MeshData;

/// What the primitives of one node's mesh share.
pub(super) struct SkinReader<'a, 'file> {
    pub document: &'a Document<'file>,
    /// The name of the node, for errors.
    pub node: &'a str,
    pub joints: Vec<SkinJoint>,
    pub morphs: Vec<Name>,
}

/// The joints of a skin, which `node` uses. Without inverse bind matrices each is the identity, as glTF says.
pub(super) fn read_joints(
    document: &Document<'_>,
    skin: Index<gltf::json::Skin>,
    names: &[Name],
    node: &str,
) -> Result<Vec<SkinJoint>> {
    let matrix: fn([f64; 16]) -> Affine3A =
        |numbers| Affine3A::from_mat4(Mat4::from_cols_array(&numbers.map(|number| number as f32)));
    let skin = document.item(skin)?;
    document.count_numbers(skin.joints.len() as u64 * 16)?;
    let inverse_binds = match skin.inverse_bind_matrices {
        Some(accessor) => document.read(accessor, &[16], matrix)?,
        None => vec![Affine3A::IDENTITY; skin.joints.len()],
    };
    let joint = |(at, &joint): (usize, &Index<gltf::json::Node>)| {
        let name = document.item(joint).map(|_| names[joint.value()].clone())?;
        let inverse_bind = inverse_binds.get(at).copied().filter(Affine3A::is_finite).ok_or_else(|| {
            invalid(format_args!(
                "the skin of {node:?} has no finite inverse bind matrix for the joint {name:?}"
            ))
        })?;
        Ok(SkinJoint { name, inverse_bind: Some(inverse_bind.into()) })
    };
    skin.joints.iter().enumerate().map(joint).collect()
}

/// A primitive's mesh, and where its vertices are in the file.
struct Source<'a> {
    mesh: &'a MeshData,
    /// How many vertices the file has.
    count: u64,
    /// The file's vertex for each of the mesh's.
    origins: Vec<u32>,
}

impl<'a> Source<'a> {
    fn new(count: u64, corners: &[u32], mesh: &'a MeshData) -> Self {
        let last = count.saturating_sub(1) as u32;
        let mut origins: Vec<_> = (0..mesh.positions.len() as u32).map(|vertex| vertex.min(last)).collect();
        for (at, &origin) in corners.iter().enumerate() {
            let vertex = mesh.indices.get(at).map_or(at, |&vertex| vertex as usize);
            origins.get_mut(vertex).into_iter().for_each(|own| *own = origin);
        }
        Self { mesh, count, origins }
    }

    /// What must be added to the normals of flat facets, so that they are flat too once they have moved.
    fn facet_turns(&self, offsets: &[Vec3]) -> Vec<Vec3> {
        let (MeshData { positions, indices, .. }, mut turns) = (self.mesh, vec![Vec3::ZERO; offsets.len()]);
        let normal = |[a, b, c]: [Vec3; 3]| (b - a).cross(c - a).try_normalize();
        for triangle in 0..if indices.is_empty() { positions.len() } else { indices.len() } / 3 {
            let corners =
                [0, 1, 2].map(|at| 3 * triangle + at).map(|at| indices.get(at).map_or(at, |&it| it as usize));
            let moved = normal(corners.map(|at| positions[at] + offsets[at]));
            if let Some((before, after)) = normal(corners.map(|at| positions[at])).zip(moved) {
                corners.iter().for_each(|&at| turns[at] = after - before);
            }
        }
        turns
    }
}

impl SkinReader<'_, '_> {
    fn fault(&self, what: impl std::fmt::Display) -> Error {
        invalid(format_args!("the mesh of {:?} {what}", self.node))
    }

    /// Whether the node has a skin, or its mesh has morph targets.
    pub fn can_deform(&self) -> bool {
        !self.joints.is_empty() || !self.morphs.is_empty()
    }

    /// A value for each vertex of the mesh.
    fn read<T: Copy>(
        &self,
        source: &Source<'_>,
        accessor: Index<Accessor>,
        width: usize,
        make: fn([f64; 4]) -> T,
    ) -> Result<Vec<T>> {
        let values = self.document.read(accessor, &[width], make)?;
        let uneven =
            || self.fault("has joints, weights or morph targets that are not as many as its positions");
        if source.count != values.len() as u64 {
            return Err(uneven());
        }
        self.document.count_numbers((source.origins.len().saturating_sub(values.len()) * width) as u64)?;
        source.origins.iter().map(|&origin| values.get(origin as usize).copied().ok_or_else(uneven)).collect()
    }

    fn targets(&self, primitive: &Primitive, source: &Source<'_>) -> Result<Vec<MorphTarget>> {
        let vector: fn([f64; 4]) -> Vec3 = |numbers| DVec4::from(numbers).as_vec4().truncate();
        let has_triangles = matches!(
            primitive.mode,
            Checked::Valid(Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan)
        );
        let is_faceted =
            has_triangles && !primitive.attributes.contains_key(&Checked::Valid(Semantic::Normals));
        let mut targets = Vec::new();
        for (target, name) in primitive.targets.iter().flatten().zip(&self.morphs) {
            self.document.count_numbers(source.origins.len() as u64)?;
            let offsets =
                |accessor: Option<_>| accessor.map(|it| self.read(source, it, 3, vector)).transpose();
            let positions =
                offsets(target.positions)?.unwrap_or_else(|| vec![Vec3::ZERO; source.origins.len()]);
            let normals = if is_faceted {
                source.facet_turns(&positions)
            } else {
                offsets(target.normals)?.unwrap_or_default()
            };
            targets.push(MorphTarget::new(name, positions).normals(normals));
        }
        Ok(targets)
    }

    /// `None` for a primitive that nothing deforms. `corners` are the file's vertices at the corners of `mesh`, which
    /// may have split those.
    pub fn skin(&self, primitive: &Primitive, corners: &[u32], mesh: &MeshData) -> Result<Option<Skin>> {
        let attribute = |semantic| primitive.attributes.get(&Checked::Valid(semantic)).copied();
        let Some(positions) = attribute(Semantic::Positions) else { return Ok(None) };
        let source = Source::new(self.document.item(positions)?.count.0, corners, mesh);
        let sets =
            (0..).map_while(|set| attribute(Semantic::Joints(set)).zip(attribute(Semantic::Weights(set))));
        let mut influences = Vec::new();
        for (indices, weights) in sets.take_while(|_| !self.joints.is_empty()) {
            let indices = self.read(&source, indices, 4, |indices| indices.map(|index| index as u32))?;
            influences
                .push((indices, self.read(&source, weights, 4, |weights| weights.map(|it| it as f32))?));
        }
        let targets = self.targets(primitive, &source)?;
        if influences.is_empty() && targets.is_empty() {
            return Ok(None);
        }

        // Only the joints that it follows are kept, so that each of a character's parts has a short pose.
        let (mut joints, mut kept, mut lacked) = (Vec::new(), HashMap::new(), None);
        let mut keep = |index: u32| {
            let Some(joint) = self.joints.get(index as usize) else {
                lacked = Some(index);
                return 0;
            };
            *kept.entry(index).or_insert_with(|| {
                joints.push(joint.clone());
                joints.len() as u32 - 1
            })
        };
        let vertices = (0..source.origins.len()).map(|vertex| {
            let own = influences
                .iter()
                .flat_map(|(indices, weights)| indices[vertex].into_iter().zip(weights[vertex]));
            let own = own.filter(|&(_, weight)| weight > 0.0 || weight.is_nan());
            own.map(|(index, weight)| (keep(index), weight)).collect::<smallvec::SmallVec<[_; 8]>>()
        });
        let weights = VertexWeights::new(vertices, &targets).map_err(|why| match why {
            Error::Limit { .. } => why,
            _ => self.fault(format_args!("cannot be deformed: {why}")),
        })?;
        if let Some(index) = lacked {
            return Err(self.fault(format_args!("follows joint {index}, which its skin does not have")));
        }
        Ok(Some(SkinData { joints, node: Name::default(), weights }.into()))
    }
}

//! Puts a skinned mesh where its joints hold it, once, as it loads.
//!
//! glTF places such a mesh by its joints alone. The transforms of its own node and of that node's ancestors do not count.

use glam::{Affine3A, Mat4, Vec3};
use gltf::json::mesh::{Primitive, Semantic};
use gltf::json::validation::Checked;
use gltf::json::{Index, Node, Skin};
use viewfinder_core::Result;

use super::document::{Document, invalid};
use crate::drawing::mesh_data::MeshData;

/// For each joint of a skin, the map from the mesh to the model. `place_of` gives that from a node to the model.
pub(super) fn joints_of(
    document: &Document<'_>,
    skin: Index<Skin>,
    place_of: impl Fn(Index<Node>) -> Result<Affine3A>,
) -> Result<Vec<Affine3A>> {
    let matrix: fn([f64; 16]) -> Affine3A =
        |numbers| Affine3A::from_mat4(Mat4::from_cols_array(&numbers.map(|number| number as f32)));
    let (index, skin) = (skin.value(), document.item(skin)?);
    document.count_numbers(skin.joints.len() as u64 * 16)?;
    let unbound = match skin.inverse_bind_matrices {
        Some(accessor) => document.read(accessor, &[16], matrix)?,
        None => vec![Affine3A::IDENTITY; skin.joints.len()],
    };
    if unbound.len() < skin.joints.len() {
        return Err(invalid(format_args!("skin {index} has fewer inverse bind matrices than joints")));
    }
    skin.joints.iter().zip(unbound).map(|(&joint, unbound)| Ok(place_of(joint)? * unbound)).collect()
}

/// Moves each vertex by the weighted mean of its joints. One with no weights stays.
pub(super) fn apply_joints(
    document: &Document<'_>,
    primitive: &Primitive,
    joints: &[Affine3A],
    data: &mut MeshData,
) -> Result {
    let attribute = |semantic| primitive.attributes.get(&Checked::Valid(semantic)).copied();
    let sets = (0..).map_while(|set| attribute(Semantic::Joints(set)).zip(attribute(Semantic::Weights(set))));
    let mut influences = Vec::new();
    for (indices, weights) in sets {
        let indices = document.read(indices, &[4], |indices: [f64; 4]| indices.map(|index| index as u32))?;
        let weights =
            document.read(weights, &[4], |weights: [f64; 4]| weights.map(|weight| weight as f32))?;
        if indices.len() != data.positions.len() || weights.len() != data.positions.len() {
            return Err(invalid("a mesh's joints and weights are not as many as its positions"));
        }
        influences.push((indices, weights));
    }
    for (vertex, position) in data.positions.iter_mut().enumerate() {
        let own =
            influences.iter().flat_map(|(indices, weights)| indices[vertex].into_iter().zip(weights[vertex]));
        let mut sum = Mat4::ZERO;
        for (index, weight) in own.filter(|&(_, weight)| weight > 0.0) {
            let joint = joints
                .get(index as usize)
                .ok_or_else(|| invalid(format_args!("a skin has no joint {index}")))?;
            sum += Mat4::from(*joint) * weight;
        }
        // The last element of an affine map is 1, so that of the sum is the total weight.
        if sum.w_axis.w > 0.0 {
            let mean = Affine3A::from_mat4(sum / sum.w_axis.w);
            *position = mean.transform_point3(*position);
            if let Some(normal) = data.normals.get_mut(vertex) {
                *normal = Vec3::normalize_or_zero(mean.matrix3.inverse().transpose() * *normal);
            }
        }
    }
    Ok(())
}

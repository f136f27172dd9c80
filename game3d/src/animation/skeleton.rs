//! A model's joints, as rows.

use std::fmt;
use std::sync::Arc;

use glam::Vec4;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use viewfinder_core::{Error, Result};

use super::clip::{Clips, Name};
use super::error::{at_most, no_such, require};
use super::pose::{NO_PARENT, local_to_model, slots_of};
use crate::Transform3d;
use crate::simd::Affine3A;

/// The most joints, and the most morph targets, in a skeleton.
const ROWS: usize = 200_000;

/// One joint of a [`Skeleton`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[must_use]
pub struct Joint {
    name: Name,
    #[serde(default)]
    parent: Option<Name>,
    #[serde(default)]
    rest: Transform3d,
}

impl Joint {
    /// A joint with no parent, at the model's origin.
    pub fn new(name: &str) -> Self {
        Self { name: name.into(), parent: None, rest: Transform3d::IDENTITY }
    }

    /// Hanging from another joint, which must come before it in the skeleton.
    pub fn under(self, parent: &str) -> Self {
        Self { parent: Some(parent.into()), ..self }
    }

    /// Resting at this position in its parent's space.
    pub fn at(self, x: f32, y: f32, z: f32) -> Self {
        self.with_rest(Transform3d::at(x, y, z))
    }

    /// Resting with this transform, relative to its parent.
    pub fn with_rest(self, rest: Transform3d) -> Self {
        Self { rest, ..self }
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The name of the joint that it hangs from.
    pub fn parent(&self) -> Option<&str> {
        self.parent.as_deref()
    }

    /// Its transform relative to its parent while no clip moves it.
    pub fn rest(&self) -> Transform3d {
        self.rest
    }
}

/// The weight of one morph target.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Morph {
    /// The node whose mesh has the target, or empty.
    #[serde(default)]
    pub node: Name,
    pub name: Name,
    /// Its weight while no clip moves it.
    #[serde(default)]
    pub weight: f32,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct SkeletonData {
    pub joints: Vec<Joint>,
    pub morphs: Vec<Morph>,
    pub clips: Clips,
}

#[derive(Deserialize)]
#[serde(try_from = "SkeletonData")]
pub(super) struct Rows {
    pub data: SkeletonData,
    by_name: FxHashMap<Name, usize>,
    /// The morph weights of each name.
    morphs: FxHashMap<Name, Vec<usize>>,
    pub parents: Vec<u32>,
    pub rest: Vec<Vec4>,
    pub rest_model: Vec<Affine3A>,
    pub rest_inverse: Vec<Affine3A>,
}

/// The joints and morph weights that clips move, with the clips that belong to them. Clones share all of that.
///
/// The root of an animated [`Model`](crate::Model) has one. Joints are not nodes: a [`Skin`](crate::Skin) makes a mesh
/// follow them, and a [`Socket`](crate::Socket) a node.
#[derive(Clone, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Skeleton(#[serde(with = "viewfinder_core::extend::shared")] pub(super) Arc<Rows>);

impl Skeleton {
    /// A skeleton of joints with distinct names, parents first.
    pub fn new(joints: impl IntoIterator<Item = Joint>) -> Result<Self> {
        SkeletonData { joints: joints.into_iter().collect(), ..SkeletonData::default() }.try_into()
    }

    /// The same with more morph weights, which rest at 0. They move the targets of those names in its skins.
    pub fn with_morphs<'a>(&self, names: impl IntoIterator<Item = &'a str>) -> Result<Self> {
        let mut data = self.0.data.clone();
        let morph = |name: &str| Morph { node: Name::default(), name: name.into(), weight: 0.0 };
        data.morphs.extend(names.into_iter().map(morph));
        data.try_into()
    }

    /// Its joints, parents first.
    pub fn joints(&self) -> &[Joint] {
        &self.0.data.joints
    }

    /// The names of its morph targets. Several meshes may have a target of the same name.
    pub fn morphs(&self) -> impl Iterator<Item = &str> {
        self.0.data.morphs.iter().map(|morph| &*morph.name)
    }

    /// The clips that came with it from its file.
    pub fn clips(&self) -> &Clips {
        &self.0.data.clips
    }

    /// The map from a joint's space to the model's while no clip plays.
    pub fn rest_transform(&self, joint: &str) -> Result<glam::Affine3A> {
        Ok(self.0.rest_model[self.row(joint)?].into())
    }

    #[inline]
    pub(super) fn find(&self, joint: &str) -> Option<usize> {
        self.0.by_name.get(joint).copied()
    }

    pub(super) fn row(&self, joint: &str) -> Result<usize> {
        self.find(joint).ok_or_else(|| no_such("joint", joint, self.joints().iter().map(Joint::name)))
    }

    pub(super) fn parent(&self, row: usize) -> Option<usize> {
        Some(self.0.parents[row]).filter(|&parent| parent != NO_PARENT).map(|parent| parent as usize)
    }

    /// A joint, then its parent, and so on.
    pub(super) fn lineage(&self, row: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(row), |&row| self.parent(row))
    }

    /// The morph weights with this name on a node's mesh. An empty name, on either side, stands for any node.
    pub(super) fn find_morphs<'a>(
        &'a self,
        node: &'a str,
        name: &str,
    ) -> impl Iterator<Item = usize> + use<'a> {
        let named = self.0.morphs.get(name).into_iter().flatten().copied();
        named.filter(move |&at| {
            let own = &*self.0.data.morphs[at].node;
            node.is_empty() || own.is_empty() || own == node
        })
    }

    pub(super) fn morph(&self, node: &str, name: &str) -> Result<usize> {
        self.find_morphs(node, name).next().ok_or_else(|| no_such("morph target", name, self.morphs()))
    }

    pub(super) fn morph_slot(&self, morph: usize) -> usize {
        3 * self.joints().len() + morph
    }
}

impl TryFrom<SkeletonData> for Skeleton {
    type Error = Error;

    fn try_from(data: SkeletonData) -> Result<Self> {
        Ok(Self(Arc::new(data.try_into()?)))
    }
}

impl TryFrom<SkeletonData> for Rows {
    type Error = Error;

    fn try_from(data: SkeletonData) -> Result<Self> {
        at_most(
            data.joints.len().max(data.morphs.len()),
            ROWS,
            "the number of joints or morph targets in a skeleton",
        )?;
        let (mut by_name, mut parents, mut rest) = (FxHashMap::default(), Vec::new(), Vec::new());
        for (row, joint) in data.joints.iter().enumerate() {
            let what = format_args!("the joint {:?}", joint.name);
            parents.push(match joint.parent.as_deref().map(|parent| (parent, by_name.get(parent))) {
                None => NO_PARENT,
                Some((_, Some(&parent))) => parent as u32,
                Some((parent, None)) => {
                    let names = data.joints.iter().map(Joint::name);
                    require(names.clone().all(|name| name != parent), what, "must come after its parent")?;
                    return Err(no_such("joint", parent, names));
                }
            });
            require(by_name.insert(joint.name.clone(), row).is_none(), what, "must have a name of its own")?;
            let [position, rotation, scale] = slots_of(&joint.rest);
            let rotation = rotation / rotation.length();
            let is_finite = position.is_finite() && rotation.is_finite() && scale.is_finite();
            require(is_finite, what, "must have a finite transform, with a rotation that is not zero")?;
            rest.extend([position, rotation, scale]);
        }
        let mut morphs = FxHashMap::<_, Vec<_>>::default();
        for (at, Morph { name, weight, .. }) in data.morphs.iter().enumerate() {
            require(
                weight.is_finite(),
                format_args!("the weight of the morph target {name:?}"),
                "must be finite",
            )?;
            morphs.entry(name.clone()).or_default().push(at);
            rest.push(Vec4::X * weight);
        }
        let mut rest_model = vec![Affine3A::IDENTITY; parents.len()];
        local_to_model(&rest, &parents, 0, &mut rest_model);
        let inverse = |map: &Affine3A| Some(map.inverse()).filter(Affine3A::is_finite).unwrap_or_default();
        let rest_inverse = rest_model.iter().map(inverse).collect();
        Ok(Self { data, by_name, morphs, parents, rest, rest_model, rest_inverse })
    }
}

impl Serialize for Rows {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.data.serialize(serializer)
    }
}

impl PartialEq for Skeleton {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.0.data == other.0.data
    }
}

impl fmt::Debug for Skeleton {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Skeleton({} joints)", self.joints().len())
    }
}

//! Decides which of a file's nodes become the joints of a skeleton, and ties the parts that are left to those.

use std::collections::HashSet;

use glam::Vec3;
use gltf::json::Index;
use viewfinder_core::Result;

use super::document::{Document, invalid};
use super::names::morph_names;
use super::parts::{Part, transform_of};
use crate::animation::{Clips, Joint, Morph, Name, Property, Skeleton, SkeletonData, Socket};
use crate::space::transform::Transform3d;

#[derive(Clone, Copy, Default)]
struct Role {
    parent: Option<usize>,
    /// A skin's joint, or an empty node under one.
    is_bone: bool,
    /// It or an ancestor can be scaled unevenly. That shears what lies under it, which no socket can follow.
    is_uneven: bool,
    /// A bone that gets no node. Only one with a mesh or the like of its own does, or an uneven one above such a thing.
    is_dropped: bool,
    /// A clip moves it.
    is_target: bool,
    /// It is in the skeleton.
    is_row: bool,
    /// The nearest part, its own or one above it, that always lies in the model's own space.
    fixed: Option<usize>,
}

/// The roles of a file's nodes, by their indices.
pub(super) struct Armature<'a> {
    names: &'a [Name],
    part_of: &'a [Option<usize>],
    roles: Vec<Role>,
    /// Parents first.
    order: Vec<usize>,
}

fn has_content(part: &Part) -> bool {
    part.surface.is_some() || part.light.is_some() || part.camera.is_some()
}

impl<'a> Armature<'a> {
    /// `part_of` has the part of each node that is in the scene.
    pub fn new(
        document: &Document<'_>,
        names: &'a [Name],
        clips: &Clips,
        (parts, part_of): (&[Part], &'a [Option<usize>]),
    ) -> Result<Self> {
        let nodes = &document.root.nodes;
        let (mut roles, mut children) = (vec![Role::default(); nodes.len()], vec![Vec::new(); nodes.len()]);
        for (index, node) in nodes.iter().enumerate() {
            for child in node.children.iter().flatten().map(Index::value).filter(|&child| child < nodes.len())
            {
                // Within the scene its own tree counts. A joint outside it has the first parent that the file gives.
                let is_parent = match part_of[child] {
                    Some(part) => parts[part].parent.is_some() && parts[part].parent == part_of[index],
                    None => roles[child].parent.is_none(),
                };
                if is_parent {
                    roles[child].parent = Some(index);
                    children[index].push(child);
                }
            }
        }
        let mut open: Vec<_> = (0..nodes.len()).rev().filter(|&node| roles[node].parent.is_none()).collect();
        let (mut order, mut is_reached) = (Vec::new(), vec![false; nodes.len()]);
        while let Some(node) = open.pop() {
            order.push(node);
            is_reached[node] = true;
            open.extend(children[node].iter().rev());
        }

        let shown = || {
            nodes.iter().enumerate().filter(|&(index, node)| part_of[index].is_some() && node.mesh.is_some())
        };
        let mut skins = HashSet::new();
        for (index, skin) in shown().filter_map(|(index, node)| Some((index, node.skin?))) {
            // Its node may be given another transform, and the skeleton keeps the file's.
            roles[index].is_row = true;
            if !skins.insert(skin.value()) {
                continue;
            }
            for &joint in &document.item(skin)?.joints {
                document.item(joint)?;
                if !is_reached[joint.value()] {
                    return Err(invalid(format_args!(
                        "the joint {:?} is its own ancestor",
                        names[joint.value()]
                    )));
                }
                roles[joint.value()].is_bone = true;
            }
        }
        let tracks = || clips.iter().flat_map(|clip| clip.tracks.iter());
        let is_uneven =
            |scale: Vec3| scale.max_element() - scale.min_element() > 1e-4 * scale.abs().max_element();
        let scales = tracks().filter(|it| it.property == Property::Scale);
        let stretched = scales.filter(|it| it.values.iter().any(|scale| is_uneven(scale.truncate())));
        let stretched: HashSet<_> = stretched.map(|it| &it.node).collect();
        let targets: HashSet<_> =
            tracks().filter(|it| !matches!(it.property, Property::Morph(_))).map(|it| &it.node).collect();

        let is_bare = |node: usize| {
            part_of[node].is_none_or(|part| nodes[node].mesh.is_none() && !has_content(&parts[part]))
        };
        let mut is_empty = vec![true; nodes.len()];
        for &node in order.iter().rev() {
            is_empty[node] &= is_bare(node);
            roles[node].parent.into_iter().for_each(|parent| is_empty[parent] &= is_empty[node]);
        }
        for &node in &order {
            let (above, part) =
                (roles[node].parent.map(|parent| (roles[parent], part_of[parent])), part_of[node]);
            let own = &mut roles[node];
            own.is_bone |= is_empty[node] && above.is_some_and(|(above, _)| above.is_bone);
            own.is_target = targets.contains(&names[node]);
            own.is_row |= own.is_bone || own.is_target;
            own.is_uneven = above.is_some_and(|(above, _)| above.is_uneven)
                || stretched.contains(&names[node])
                || part.is_some_and(|part| is_uneven(parts[part].transform.scale));
            own.is_dropped = own.is_bone && is_bare(node) && (is_empty[node] || !own.is_uneven);
            let is_still = above.is_none_or(|(above, part)| part.is_some() && above.fixed == part);
            let fixed = part.filter(|&part| parts[part].transform == Transform3d::IDENTITY);
            let fixed = fixed.filter(|_| is_still && !own.is_bone && !own.is_target);
            own.fixed = fixed.or(above.and_then(|(above, _)| above.fixed));
        }
        for &node in order.iter().rev() {
            if let Some(parent) = roles[node].parent.filter(|_| roles[node].is_row) {
                roles[parent].is_row = true;
            }
        }
        Ok(Self { names, part_of, roles, order })
    }

    /// Finds the part that holds a skinned node's mesh; `None` if it needs one of its own. glTF places such a mesh by
    /// its joints alone, so that part must lie in the model's own space.
    pub fn holder(&mut self, document: &Document<'_>, node: usize, parts: &mut [Part]) -> Option<usize> {
        let (role, part) = (&mut self.roles[node], self.part_of[node]?);
        let is_leaf = document.root.nodes[node].children.iter().flatten().next().is_none();
        if role.fixed != Some(part) && is_leaf && !has_content(&parts[part]) {
            (parts[part].parent, parts[part].transform) = (role.fixed, Transform3d::IDENTITY);
            role.fixed = Some(part);
        }
        role.fixed.filter(|&fixed| fixed == part)
    }

    fn morphs(&self, document: &Document<'_>) -> Result<Vec<Morph>> {
        let mut morphs = Vec::new();
        for &index in self.order.iter().filter(|&&index| self.part_of[index].is_some()) {
            let node = &document.root.nodes[index];
            let Some(mesh) = node.mesh else { continue };
            let weights = node.weights.as_ref().or(document.item(mesh)?.weights.as_ref());
            let names = morph_names(document, mesh)?;
            document.count_numbers(64 * names.len() as u64)?;
            morphs.extend(names.into_iter().enumerate().map(|(at, name)| Morph {
                node: self.names[index].clone(),
                name,
                weight: weights.and_then(|all| all.get(at)).copied().unwrap_or(0.0),
            }));
        }
        Ok(morphs)
    }

    /// Makes the skeleton, if anything can move. It takes the bones out of `parts`, and hangs what they held from them.
    pub fn finish(
        self,
        document: &Document<'_>,
        clips: Clips,
        parts: &mut Vec<Part>,
    ) -> Result<Option<Skeleton>> {
        let mut joints = Vec::new();
        for &node in self.order.iter().filter(|&&node| self.roles[node].is_row) {
            let joint = Joint::new(&self.names[node]).with_rest(transform_of(&document.root.nodes[node])?);
            joints.push(
                self.roles[node].parent.map_or(joint.clone(), |parent| joint.under(&self.names[parent])),
            );
        }
        let morphs = self.morphs(document)?;
        if joints.is_empty() && morphs.is_empty() && clips.is_empty() {
            return Ok(None);
        }
        let skeleton = Skeleton::try_from(SkeletonData { joints, morphs, clips })?;

        let mut is_dropped = vec![false; parts.len()];
        for (node, index) in self.order.iter().filter_map(|&node| Some((node, self.part_of[node]?))) {
            let (role, name, part) = (self.roles[node], &self.names[node], &mut parts[index]);
            is_dropped[index] = role.is_dropped;
            if role.is_dropped || role.fixed == Some(index) {
                continue;
            }
            let Some(bone) = role.parent.filter(|&parent| self.roles[parent].is_dropped) else {
                part.socket = (role.is_target || role.is_bone).then(|| Socket::moved_as(name));
                continue;
            };
            let (joint, offset) =
                if role.is_row { (name, Transform3d::IDENTITY) } else { (&self.names[bone], part.transform) };
            part.transform = Transform3d::from_affine(skeleton.rest_transform(joint)? * offset.to_affine());
            (part.parent, part.socket) = (role.fixed, Some(Socket::new(joint).offset(offset)));
        }
        let mut places = Vec::with_capacity(parts.len());
        for (mut part, is_dropped) in std::mem::take(parts).into_iter().zip(is_dropped) {
            places.push(parts.len());
            part.parent = part.parent.map(|parent| places[parent]);
            parts.extend((!is_dropped).then_some(part));
        }
        Ok(Some(skeleton))
    }
}

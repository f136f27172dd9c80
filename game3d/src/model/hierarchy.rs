//! A glTF scene's tree of nodes.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use gltf::json::{Index, Node};
use viewfinder_core::{Error, Result};

use super::armature::Armature;
use super::cameras::read_camera;
use super::clips::read_clips;
use super::document::{Document, invalid};
use super::lights::read_light;
use super::materials::Materials;
use super::meshes::read_primitive;
use super::names::{morph_names, node_names};
use super::parts::{Part, Surface, transform_of};
use super::skins::{SkinReader, read_joints};
use crate::animation::{Name, Skeleton};

/// The nodes that a model makes.
const NODES: usize = 200_000;
/// Levels of nodes, well within the world's own limit.
const DEPTH: usize = 512;

/// The nodes of the default scene, or of the first that has any; without scenes, all that have no parent.
fn top_nodes(document: &Document<'_>) -> Result<Vec<Index<Node>>> {
    let root = &document.root;
    let with_nodes = || root.scenes.iter().filter(|scene| !scene.nodes.is_empty());
    document.warn_if(with_nodes().count() > 1, "all scenes but the default one are left out");
    let default = root.scene.map(|scene| document.item(scene)).transpose()?;
    if let Some(scene) = default.or(with_nodes().next()).or(root.scenes.first()) {
        return Ok(scene.nodes.clone());
    }
    let mut is_top = vec![true; root.nodes.len()];
    for child in root.nodes.iter().flat_map(|node| node.children.iter().flatten()) {
        is_top.get_mut(child.value()).into_iter().for_each(|is_top| *is_top = false);
    }
    Ok((0..).zip(is_top).filter(|&(_, is_top)| is_top).map(|(index, _)| Index::new(index)).collect())
}

/// The parts that have been read so far.
#[derive(Default)]
struct Builder {
    parts: Vec<Part>,
    materials: Materials,
    /// By the indices of the mesh and of its skin.
    meshes: HashMap<(usize, Option<usize>), Vec<Surface>>,
}

impl Builder {
    /// Returns the part's index.
    fn push(&mut self, part: Part) -> Result<usize> {
        if self.parts.len() >= NODES {
            return Err(Error::Limit { what: "the number of nodes in a model", limit: NODES });
        }
        self.parts.push(part);
        Ok(self.parts.len() - 1)
    }

    /// Gives a part a node's mesh.
    fn add_mesh(
        &mut self,
        document: &Document<'_>,
        part: usize,
        index: Index<Node>,
        names: &[Name],
    ) -> Result {
        let (node, name) = (document.item(index)?, &names[index.value()]);
        let Some(mesh) = node.mesh else { return Ok(()) };
        let surfaces = match self.meshes.entry((mesh.value(), node.skin.map(|skin| skin.value()))) {
            Entry::Occupied(read) => read.get().clone(),
            Entry::Vacant(slot) => {
                let joints = node.skin.map(|skin| read_joints(document, skin, names, name)).transpose()?;
                let (joints, morphs) = (joints.unwrap_or_default(), morph_names(document, mesh)?);
                let skins = SkinReader { document, node: name, joints, morphs };
                let primitives = document.item(mesh)?.primitives.iter();
                let read = primitives.enumerate().filter_map(|(at, it)| {
                    let raw = &document.json["meshes"][mesh.value()]["primitives"][at];
                    read_primitive(document, &mut self.materials, (it, raw), &skins).transpose()
                });
                slot.insert(read.collect::<Result<_>>()?).clone()
            }
        };
        // A node has one mesh and one material, so several primitives become its children.
        let is_single = surfaces.len() == 1;
        for surface in surfaces {
            let holder =
                if is_single { part } else { self.push(Part { parent: Some(part), ..Part::default() })? };
            self.parts[holder].surface =
                Some(Surface { skin: surface.skin.map(|skin| skin.of_node(name)), ..surface });
        }
        Ok(())
    }
}

pub(super) fn read_nodes(document: &Document<'_>) -> Result<(Vec<Part>, Option<Skeleton>)> {
    let names = node_names(document);
    let (mut builder, mut skinned) = (Builder::default(), Vec::new());
    let mut part_of = vec![None; document.root.nodes.len()];
    let mut stack: Vec<_> = top_nodes(document)?.into_iter().rev().map(|node| (node, None, 1)).collect();
    while let Some((index, parent, depth)) = stack.pop() {
        let node = document.item(index)?;
        if depth > DEPTH {
            return Err(Error::Limit { what: "the depth of a model's nodes", limit: DEPTH });
        }
        let (name, light) = (node.name.clone(), read_light(document, index.value())?);
        let (transform, camera) = (transform_of(node)?, read_camera(document, index.value())?);
        let part =
            builder.push(Part { parent, name, transform, socket: None, surface: None, light, camera })?;
        if part_of[index.value()].replace(part).is_some() {
            return Err(invalid(format_args!(
                "node {} has two parents, or is its own ancestor",
                index.value()
            )));
        }
        match node.skin.filter(|_| node.mesh.is_some()) {
            Some(_) => skinned.push(index),
            None => builder.add_mesh(document, part, index, &names)?,
        }
        stack.extend(node.children.iter().flatten().rev().map(|&child| (child, Some(part), depth + 1)));
    }

    // Where a skinned mesh goes depends on which nodes can move.
    let clips = read_clips(document, &names)?;
    let mut armature = Armature::new(document, &names, &clips, (&builder.parts, &part_of))?;
    for node in skinned {
        let holder = match armature.holder(document, node.value(), &mut builder.parts) {
            Some(holder) => holder,
            None => builder.push(Part::default())?,
        };
        builder.add_mesh(document, holder, node, &names)?;
    }
    let skeleton = armature.finish(document, clips, &mut builder.parts)?;
    Ok((builder.parts, skeleton))
}

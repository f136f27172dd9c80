//! A glTF scene's tree of nodes.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use glam::{Affine3A, Mat4, Quat, Vec3};
use gltf::json::{Index, Node};
use viewfinder_core::{Error, Result};

use super::document::{Document, invalid};
use super::materials::Materials;
use super::meshes::read_primitive;
use super::parts::{Part, Surface};
use crate::space::transform::Transform3d;

/// The nodes that a model makes.
const NODES: usize = 200_000;
/// Levels of nodes, well within the world's own limit.
const DEPTH: usize = 512;

/// The nodes of the default scene, or of the first; without scenes, all that have no parent.
fn top_nodes(document: &Document<'_>) -> Result<Vec<Index<Node>>> {
    let root = &document.root;
    if let Some(scene) = root.scene.map(|scene| document.item(scene)).transpose()?.or(root.scenes.first()) {
        return Ok(scene.nodes.clone());
    }
    let mut is_top = vec![true; root.nodes.len()];
    for child in root.nodes.iter().flat_map(|node| node.children.iter().flatten()) {
        is_top.get_mut(child.value()).into_iter().for_each(|is_top| *is_top = false);
    }
    Ok((0..).zip(is_top).filter(|&(_, is_top)| is_top).map(|(index, _)| Index::new(index)).collect())
}

fn transform_of(node: &Node) -> Result<Transform3d> {
    let transform = match node.matrix {
        Some(matrix) => Transform3d::from_affine(Affine3A::from_mat4(Mat4::from_cols_array(&matrix))),
        None => Transform3d::new(
            node.translation.map_or(Vec3::ZERO, Vec3::from),
            node.rotation.map_or(Quat::IDENTITY, |rotation| Quat::from_array(rotation.0)),
            node.scale.map_or(Vec3::ONE, Vec3::from),
        ),
    };
    transform.checked()
}

pub(super) fn read_nodes(document: &Document<'_>) -> Result<Vec<Part>> {
    let (mut parts, mut materials) = (Vec::new(), Materials::default());
    let mut meshes = HashMap::<usize, Vec<Surface>>::new();
    let mut is_placed = vec![false; document.root.nodes.len()];
    let mut stack: Vec<_> = top_nodes(document)?.into_iter().rev().map(|node| (node, None, 1)).collect();
    while let Some((index, parent, depth)) = stack.pop() {
        let node = document.item(index)?;
        if std::mem::replace(&mut is_placed[index.value()], true) {
            return Err(invalid(format_args!(
                "node {} has two parents, or is its own ancestor",
                index.value()
            )));
        }
        let surfaces: &[Surface] = match node.mesh.map(|mesh| (mesh, meshes.entry(mesh.value()))) {
            None => &[],
            Some((_, Entry::Occupied(read))) => read.into_mut(),
            Some((mesh, Entry::Vacant(slot))) => {
                let primitives = document.item(mesh)?.primitives.iter();
                let read =
                    primitives.filter_map(|it| read_primitive(document, &mut materials, it).transpose());
                slot.insert(read.collect::<Result<_>>()?)
            }
        };
        if depth > DEPTH {
            return Err(Error::Limit { what: "the depth of a model's nodes", limit: DEPTH });
        }
        if parts.len() + surfaces.len() >= NODES {
            return Err(Error::Limit { what: "the number of nodes in a model", limit: NODES });
        }
        // A node has one mesh and one material, so several primitives become its children.
        let (own, at) = (surfaces.first().filter(|_| surfaces.len() == 1), Some(parts.len()));
        parts.push(Part {
            parent,
            name: node.name.clone(),
            transform: transform_of(node)?,
            surface: own.cloned(),
        });
        let part = |it: &Surface| Part {
            parent: at,
            name: None,
            transform: Transform3d::IDENTITY,
            surface: Some(it.clone()),
        };
        parts.extend(surfaces.iter().filter(|_| own.is_none()).map(part));
        stack.extend(node.children.iter().flatten().rev().map(|&child| (child, at, depth + 1)));
    }
    Ok(parts)
}

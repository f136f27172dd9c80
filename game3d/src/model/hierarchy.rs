//! A glTF scene's tree of nodes.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use glam::{Affine3A, Mat4, Quat, Vec3};
use gltf::json::{Index, Node};
use viewfinder_core::{Error, Result};

use super::cameras::read_camera;
use super::document::{Document, invalid};
use super::lights::read_light;
use super::materials::Materials;
use super::meshes::read_primitive;
use super::parts::{Part, Surface, places_of};
use super::rest_pose::joints_of;
use crate::space::transform::Transform3d;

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

    /// Gives a part a node's mesh. `joints` is asked only if the mesh has not been read with that node's skin.
    fn add_mesh(
        &mut self,
        document: &Document<'_>,
        part: usize,
        node: &Node,
        joints: impl FnOnce() -> Result<Option<Vec<Affine3A>>>,
    ) -> Result {
        let Some(mesh) = node.mesh else { return Ok(()) };
        let surfaces = match self.meshes.entry((mesh.value(), node.skin.map(|skin| skin.value()))) {
            Entry::Occupied(read) => read.get().clone(),
            Entry::Vacant(slot) => {
                let (primitives, joints) = (document.item(mesh)?.primitives.iter(), joints()?);
                let read = primitives.enumerate().filter_map(|(at, it)| {
                    let raw = &document.json["meshes"][mesh.value()]["primitives"][at];
                    read_primitive(document, &mut self.materials, (it, raw), joints.as_deref()).transpose()
                });
                slot.insert(read.collect::<Result<_>>()?).clone()
            }
        };
        // A node has one mesh and one material, so several primitives become its children.
        let is_single = surfaces.len() == 1;
        for surface in surfaces {
            let holder =
                if is_single { part } else { self.push(Part { parent: Some(part), ..Part::default() })? };
            self.parts[holder].surface = Some(surface);
        }
        Ok(())
    }
}

pub(super) fn read_nodes(document: &Document<'_>) -> Result<Vec<Part>> {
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
        let part = builder.push(Part { parent, name, transform, surface: None, light, camera })?;
        if part_of[index.value()].replace(part).is_some() {
            return Err(invalid(format_args!(
                "node {} has two parents, or is its own ancestor",
                index.value()
            )));
        }
        match node.skin.filter(|_| node.mesh.is_some()) {
            Some(skin) => skinned.push((part, node, skin)),
            None => builder.add_mesh(document, part, node, || Ok(None))?,
        }
        stack.extend(node.children.iter().flatten().rev().map(|&child| (child, Some(part), depth + 1)));
    }

    // Skinned meshes wait until all joints have their places.
    let places = places_of(&builder.parts);
    let place_of = |node: Index<Node>| match part_of.get(node.value()).copied().flatten() {
        Some(part) => Ok(places[part]),
        None => Ok(transform_of(document.item(node)?)?.to_affine()),
    };
    for (part, node, skin) in skinned {
        // Their vertices come out in the model's own space, so the part that holds them must lie in that space too.
        let own = &mut builder.parts[part];
        let holder = if places[part] == Affine3A::IDENTITY {
            part
        } else if node.children.iter().flatten().next().is_none()
            && own.light.is_none()
            && own.camera.is_none()
        {
            own.parent = own.parent.filter(|&parent| places[parent] == Affine3A::IDENTITY);
            own.transform = Transform3d::IDENTITY;
            part
        } else {
            builder.push(Part::default())?
        };
        builder.add_mesh(document, holder, node, || joints_of(document, skin, place_of).map(Some))?;
    }
    Ok(builder.parts)
}

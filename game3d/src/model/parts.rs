//! A model that has been read.

use std::sync::{Arc, OnceLock};

use glam::{Affine3A, Mat4, Quat, Vec3};
use gltf::json::Node;
use viewfinder_core::{Bundle, Component, Context, Error, NodeId, Result, Unsaved};

use super::cameras::ModelCamera;
use crate::animation::{Loaded, Skeleton, Skin, Socket};
use crate::collision::TriangleMesh;
use crate::drawing::lamps::{PointLight, SpotLight};
use crate::drawing::lights::DirectionalLight;
use crate::drawing::material::Material;
use crate::drawing::mesh::Mesh;
use crate::drawing::mesh_data::MeshData;
use crate::drawing::tint::{ModelPart, ModelTint};
use crate::space::api::Space3d;
use crate::space::transform::Transform3d;
use crate::space::transform_tree::TransformTree;

/// As many triangles, or vertices, as a collision mesh can have.
const COLLIDER_SIZE: usize = 1 << 22;

/// A tree of meshes, materials, lights and cameras, from a `.gltf` or `.glb` file. Clones share them.
///
/// Its [`Handle`](viewfinder_core::Handle) on a node spawns the tree under that node, and anew when the file changes.
/// That node's colour is its [`ModelTint`]. Its clips are played by an [`Animator`](crate::Animator). What is left out is named in
/// [`warnings`](Self::warnings).
#[derive(Clone, Debug)]
pub struct Model(pub(super) Arc<Parts>);

#[derive(Debug, Default)]
pub(super) struct Parts {
    /// Parents first.
    pub nodes: Vec<Part>,
    /// If anything in it can move.
    pub skeleton: Option<Skeleton>,
    pub warnings: Vec<String>,
    /// All surfaces as one, once a collider has asked for it.
    pub whole: OnceLock<Mesh>,
}

#[derive(Debug, Default)]
pub(super) struct Part {
    pub parent: Option<usize>,
    pub name: Option<String>,
    pub transform: Transform3d,
    pub socket: Option<Socket>,
    pub surface: Option<Surface>,
    pub light: Option<Light>,
    pub camera: Option<ModelCamera>,
}

impl Part {
    /// Its surface, unless that is lines or points.
    fn solid(&self) -> Option<&Surface> {
        self.surface.as_ref().filter(|surface| surface.mesh.has_triangles())
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Light {
    Directional(DirectionalLight),
    Point(PointLight),
    Spot(SpotLight),
}

pub(super) fn transform_of(node: &Node) -> Result<Transform3d> {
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

/// The map from each part to the model's own space.
pub(super) fn places_of(parts: &[Part]) -> Vec<Affine3A> {
    let mut places = Vec::with_capacity(parts.len());
    for part in parts {
        let above = part.parent.map_or(Affine3A::IDENTITY, |parent| places[parent]);
        places.push(above * part.transform.to_affine());
    }
    places
}

/// Gives a model's root its colour, unless it has one from an earlier model.
pub(super) fn ensure_tint(cx: &mut Context, root: NodeId) -> Result {
    if cx.has::<ModelTint>(root) { Ok(()) } else { cx.insert(root, ModelTint::default()) }
}

#[derive(Clone, Debug)]
pub(super) struct Surface {
    pub mesh: Mesh,
    pub material: Material,
    pub material_name: String,
    pub skin: Option<Skin>,
    /// The number of its triangles or of its vertices, whichever is greater.
    pub size: usize,
}

/// The children that a node's model made.
#[derive(Clone)]
struct SpawnedModel(Vec<NodeId>, Model);

impl Component for SpawnedModel {
    const IS_PRIVATE: bool = true;
    const CLONE: Option<fn(&Self) -> Self> = Some(Self::clone);
}

/// The triangles of a node's model as one mesh, if it has any.
pub(crate) fn whole_mesh(cx: &Context, node: NodeId) -> Result<Option<&Mesh>> {
    let Ok(SpawnedModel(_, model)) = cx.get(node) else { return Ok(None) };
    if model.0.whole.get().is_none() && model.0.nodes.iter().any(|part| part.solid().is_some()) {
        _ = model.0.whole.set(Mesh::new(model.merged()?)?);
    }
    Ok(model.0.whole.get())
}

impl Model {
    /// What the file has that was left out.
    pub fn warnings(&self) -> impl Iterator<Item = &str> {
        self.0.warnings.iter().map(String::as_str)
    }

    /// Its joints, morph targets and clips, if it has any.
    pub fn skeleton(&self) -> Option<&Skeleton> {
        self.0.skeleton.as_ref()
    }

    /// All of its triangles as one static shape, in the rest pose and in the model's own space, for collision without nodes. On a node,
    /// [`Collider3d::fitted`](crate::Collider3d::fitted) does this by itself.
    pub fn to_collision_mesh(&self) -> Result<TriangleMesh> {
        let MeshData { positions, indices, .. } = self.merged()?;
        Ok(TriangleMesh::new(positions, indices.as_chunks().0.to_vec())?)
    }

    fn merged(&self) -> Result<MeshData> {
        let surfaces = self.0.nodes.iter().filter_map(Part::solid);
        if surfaces.map(|surface| surface.size).sum::<usize>() > COLLIDER_SIZE {
            return Err(Error::Limit {
                what: "the number of triangles or vertices in a collider",
                limit: COLLIDER_SIZE,
            });
        }
        let mut all = MeshData::default();
        for (part, place) in self.0.nodes.iter().zip(places_of(&self.0.nodes)) {
            let Some(surface) = part.solid() else { continue };
            let mut data = surface.mesh.to_data();
            if let Some((skin, skeleton)) = surface.skin.as_ref().zip(self.skeleton()) {
                skin.apply_at_rest(skeleton, &mut data)?;
            }
            let (first, is_mirrored) = (all.positions.len() as u32, place.matrix3.determinant() < 0.0);
            all.positions.extend(data.positions.iter().map(|&position| place.transform_point3(position)));
            let corners = data
                .indices
                .as_chunks()
                .0
                .iter()
                .flat_map(|&[a, b, c]| if is_mirrored { [a, c, b] } else { [a, b, c] });
            all.indices.extend(corners.map(|corner| first + corner));
        }
        Ok(all)
    }

    fn spawn_parts(&self, cx: &mut Context, root: NodeId, nodes: &mut Vec<NodeId>) -> Result {
        for Part { parent, name, transform, socket, surface, light, camera } in &self.0.nodes {
            let marker = surface
                .as_ref()
                .map(|it| ModelPart::new(&it.material_name))
                .or(light.map(|_| ModelPart::default()));
            let surface = surface
                .as_ref()
                .map(|surface| (surface.mesh.clone(), surface.material.clone(), surface.skin.clone()));
            let bundle = (
                *transform,
                socket.clone(),
                surface,
                camera.clone(),
                marker,
                parent.is_none().then_some(Unsaved),
            );
            let node = cx.spawn(bundle).child_of(parent.map_or(root, |parent| nodes[parent])).try_id()?;
            nodes.push(node);
            match *light {
                Some(Light::Directional(light)) => cx.insert(node, light)?,
                Some(Light::Point(light)) => cx.insert(node, light)?,
                Some(Light::Spot(light)) => cx.insert(node, light)?,
                None => {}
            }
            name.iter().try_for_each(|name| cx.set_name(node, name))?;
        }
        Ok(())
    }
}

/// Spawns the model under the node, in place of one that was spawned there before.
impl Bundle for Model {
    fn attach(self, cx: &mut Context, node: NodeId) -> Result {
        if !cx.is_3d(node) {
            cx.set_transform_3d(node, Transform3d::IDENTITY)?;
        }
        ensure_tint(cx, node)?;
        let mut nodes = Vec::new();
        let result = self.spawn_parts(cx, node, &mut nodes);
        let top =
            self.0.nodes.iter().zip(nodes).filter(|(part, _)| part.parent.is_none()).map(|(_, node)| node);
        let mut unwanted: Vec<_> = top.collect();
        if result.is_ok() {
            let old = cx.remove::<SpawnedModel>(node).map_or(Vec::new(), |shown| shown.0);
            cx.insert(node, SpawnedModel(std::mem::replace(&mut unwanted, old), self.clone()))?;
            cx.resource_mut::<TransformTree>().watch_body(node);
            match self.skeleton() {
                Some(skeleton) => cx.insert(node, Loaded(Some(skeleton.clone())))?,
                None => _ = cx.remove::<Loaded<Skeleton>>(node),
            }
        }
        unwanted.into_iter().for_each(|child| _ = cx.despawn(child));
        result
    }
}

//! Keeps each stage's collision world in step with its nodes.

use glam::Vec3;
use viewfinder_core::extend::{is_running, keep_awake, report_fault};
use viewfinder_core::internal::nodes::{Id, SideTable};
use viewfinder_core::{Context, Error, NodeId, Result, SceneId, StageId};

use super::collider::Collider3d;
use crate::collision::{
    Body, BodyId, BodyKind, BodySettings, CollisionError, CollisionWorld, Layers, Pose, Shape3d,
};
use crate::drawing::mesh::Mesh;
use crate::model::whole_mesh;
use crate::space::transform_tree::{self, Pending, Reader, TransformTree};
use crate::terrain::Terrain;

/// A body with no collider is a tiny ball that meets nothing.
const POINT_RADIUS: f32 = 0.01;
const NO_LAYERS: Layers = Layers::new(0, 0);
/// A child's pose is worked out through its parent's, so it comes back rounded by about this share.
const ROUNDING: f32 = 4e-6;

pub(super) fn node_of(user_data: u64) -> NodeId {
    NodeId::from_bits(user_data)
}

impl Body {
    /// In a stage's collision world, the node whose body it is.
    pub fn node(&self) -> NodeId {
        node_of(self.user_data())
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Status {
    Running,
    /// Its scene is paused: it stands still, and is solid.
    Paused,
    /// It stands still, and meets nothing.
    Inactive,
}

/// What a shape was made from.
#[derive(Clone, PartialEq)]
struct ShapeSource {
    collider: Option<Collider3d>,
    mesh: Option<Mesh>,
}

impl ShapeSource {
    fn new(cx: &Context, node: NodeId, collider: Option<&Collider3d>) -> Result<Self> {
        if collider == Some(&Collider3d::fitted())
            && let Ok(terrain) = cx.get::<Terrain>(node)
        {
            return Ok(Self { collider: Some(Collider3d::height_field(terrain.field.clone())), mesh: None });
        }
        let own_mesh = || cx.get::<Mesh>(node).map(Some).or_else(|_| whole_mesh(cx, node));
        let mesh = if collider.is_some_and(Collider3d::is_fitted) { own_mesh()? } else { None };
        Ok(Self { collider: collider.cloned(), mesh: mesh.cloned() })
    }
}

#[derive(Clone)]
pub(super) struct BodyLink {
    pub body: BodyId,
    pub stage: StageId,
    /// Where the node and the body last agreed to be.
    pub pose: Pose,
    /// What the body has while it runs.
    pub settings: BodySettings,
    status: Status,
    /// The velocity and spin that it goes on with, while it is held still.
    pub frozen: Option<[Vec3; 2]>,
    source: ShapeSource,
    pub scale: Vec3,
}

impl BodyLink {
    /// The shape that it has at a scale.
    pub fn shape_at(&self, scale: Vec3) -> Result<Shape3d> {
        shape_for(&self.source, scale, &self.settings)
    }

    fn freeze(&mut self, world: &mut CollisionWorld) -> Result {
        let body = world.body(self.body).ok_or(CollisionError::NoSuchBody)?;
        self.frozen.get_or_insert([body.velocity(), body.angular_velocity()]);
        let layers = if self.status == Status::Inactive { NO_LAYERS } else { self.settings.layers };
        let still = BodySettings { kind: BodyKind::Static, character: None, layers, ..self.settings };
        Ok(world.configure(self.body, still, self.settings.kind != BodyKind::Static)?)
    }

    fn unfreeze(&mut self, world: &mut CollisionWorld) -> Result {
        world.set_settings(self.body, self.settings)?;
        if let Some([velocity, spin]) = self.frozen.take().filter(|_| self.settings.kind != BodyKind::Static)
        {
            world.set_velocity(self.body, velocity)?;
            world.set_angular_velocity(self.body, spin)?;
        }
        Ok(())
    }
}

#[derive(Clone)]
pub(super) struct StageWorld {
    pub stage: StageId,
    pub world: CollisionWorld,
    /// A body came, went, was paused or was resumed since the last step.
    pub is_pause_stale: bool,
    pub has_paused: bool,
    /// Everything that could move is paused, so the world is left as it is, contacts and all.
    pub is_all_paused: bool,
    /// A listener heard a contact go on in the last tick.
    pub is_listened_to: bool,
    /// The loaded scenes that have had bodies here, and whether one joined them since the world last settled.
    pub scenes: Vec<SceneId>,
    has_new_scene: bool,
}

impl StageWorld {
    /// A scene must run the same whatever ran before it, so the broad phase starts afresh when one comes or goes.
    pub fn follow_scenes(&mut self, cx: &Context) {
        let known = self.scenes.len();
        self.scenes.retain(|&scene| cx.scene_root(scene).is_ok());
        if std::mem::take(&mut self.has_new_scene) || self.scenes.len() < known {
            self.world.reindex();
        }
    }
}

#[derive(Clone, Default)]
pub(crate) struct Physics {
    pub(super) worlds: Vec<StageWorld>,
    pub(super) links: SideTable<NodeId, BodyLink>,
    pending: Vec<(NodeId, Pending)>,
}

fn stage_world_in(worlds: &mut Vec<StageWorld>, stage: StageId) -> &mut StageWorld {
    let index = worlds.iter().position(|staged| staged.stage == stage).unwrap_or_else(|| {
        let world = CollisionWorld::new();
        worlds.push(StageWorld {
            stage,
            world,
            is_pause_stale: false,
            has_paused: false,
            is_all_paused: false,
            is_listened_to: false,
            scenes: Vec::new(),
            has_new_scene: false,
        });
        worlds.len() - 1
    });
    &mut worlds[index]
}

fn is_near(a: Vec3, b: Vec3) -> bool {
    a.abs_diff_eq(b, ROUNDING * a.abs().max_element().max(1.0))
}

/// A node that is scaled to nothing, as when it is tweened away, keeps a body that is just thick enough to move.
fn shape_for(source: &ShapeSource, scale: Vec3, settings: &BodySettings) -> Result<Shape3d> {
    let at_least = |least: f32| {
        let scale = scale.abs().max(Vec3::splat(least)).copysign(scale);
        let shape = source.collider.as_ref().map_or(Ok(None), |it| it.shape(source.mesh.as_ref(), scale))?;
        let shape = shape.unwrap_or(Shape3d::sphere(POINT_RADIUS)?);
        settings.check(&shape)?;
        Ok(shape)
    };
    [0.001, 0.01, 0.1, 1.0].into_iter().fold(at_least(0.0), |shape, least| shape.or_else(|_| at_least(least)))
}

impl Physics {
    pub fn world(&self, stage: StageId) -> Option<&CollisionWorld> {
        self.worlds.iter().find(|staged| staged.stage == stage).map(|staged| &staged.world)
    }

    pub(super) fn stage_world(&mut self, stage: StageId) -> &mut StageWorld {
        stage_world_in(&mut self.worlds, stage)
    }

    #[inline]
    pub fn body(&self, node: NodeId) -> Option<&Body> {
        let link = self.links.get(node)?;
        self.world(link.stage)?.body(link.body)
    }

    /// Whether the node's body is one that a velocity moves.
    #[inline]
    pub fn can_move(&self, node: NodeId) -> bool {
        self.links.get(node).is_some_and(|link| link.settings.kind != BodyKind::Static)
    }

    /// Freezes the paused bodies if others run. Returns whether the stage's world is to be stepped.
    pub(super) fn update_paused(&mut self, stage: StageId) -> bool {
        let staged = stage_world_in(&mut self.worlds, stage);
        if std::mem::take(&mut staged.is_pause_stale) && staged.has_paused {
            let links = || self.links.values().filter(|link| link.stage == stage);
            let can_run =
                |link: &BodyLink| link.status == Status::Running && link.settings.kind != BodyKind::Static;
            staged.has_paused = links().any(|link| link.status == Status::Paused);
            staged.is_all_paused = staged.has_paused && !links().any(can_run);
            let paused =
                self.links.values_mut().filter(|link| link.stage == stage && link.status == Status::Paused);
            // Its settings were accepted, and so are those of a static body.
            paused.filter(|_| !staged.is_all_paused).for_each(|link| _ = link.freeze(&mut staged.world));
        }
        !staged.is_all_paused
    }

    pub(super) fn unlink(&mut self, node: NodeId) {
        if let Some(link) = self.links.remove(node) {
            let staged = stage_world_in(&mut self.worlds, link.stage);
            _ = staged.world.remove(link.body);
            staged.is_pause_stale = true;
        }
    }

    /// Makes the node's body what its components say, or leaves it as it was.
    pub(super) fn rebuild(&mut self, cx: &Context, node: NodeId) -> Result {
        let (collider, chosen) = (cx.get::<Collider3d>(node).ok(), cx.get::<BodySettings>(node).ok());
        let Some(place) = transform_tree::place(cx, node)
            .filter(|_| cx.is_alive(node) && (collider.is_some() || chosen.is_some()))
        else {
            self.unlink(node);
            return Ok(());
        };
        let world_transform = transform_tree::world_transform(cx, node);
        let (pose, scale) =
            (Pose::new(world_transform.position(), world_transform.rotation), world_transform.scale());
        let source = ShapeSource::new(cx, node, collider)?;
        let unchosen =
            if place.is_follower { BodySettings::moving().gravity_scale(0.0) } else { BodySettings::fixed() };
        let mut settings = chosen.copied().unwrap_or(unchosen).user_data(node.bits());
        if source.collider.as_ref().is_none_or(|collider| collider.is_fitted() && source.mesh.is_none()) {
            settings.layers = NO_LAYERS;
        }

        let is_same =
            self.links.get(node).is_some_and(|link| link.source == source && is_near(link.scale, scale));
        let shape = match self.body(node).filter(|_| is_same) {
            Some(body) => body.shape().clone(),
            None => shape_for(&source, scale, &settings)?,
        };
        settings.check(&shape)?;

        let (stage, staged) = (place.stage, stage_world_in(&mut self.worlds, place.stage));
        let status = match (cx.is_active(node), is_running(cx, node)) {
            (false, _) => Status::Inactive,
            (true, false) => Status::Paused,
            (true, true) => Status::Running,
        };
        let Some(link) = self.links.get_mut(node) else {
            let (scene, body) = (cx.scene_of(node)?, staged.world.insert(shape, pose, settings)?);
            if !staged.scenes.contains(&scene) {
                staged.scenes.push(scene);
                staged.has_new_scene = true;
            }
            let mut link = BodyLink { body, stage, pose, settings, status, frozen: None, source, scale };
            if status == Status::Inactive {
                link.freeze(&mut staged.world)?;
            }
            (staged.is_pause_stale, staged.has_paused) =
                (true, staged.has_paused || status == Status::Paused);
            self.links.insert(node, link);
            return Ok(());
        };
        if !is_same {
            // The new shape may not suit the old settings; any shape suits a static body.
            if link.settings.check(&shape).is_err() {
                link.freeze(&mut staged.world)?;
            }
            staged.world.set_shape(link.body, shape)?;
            (link.source, link.scale) = (source, scale);
        }
        staged.is_pause_stale |= (link.status, link.settings.kind) != (status, settings.kind);
        staged.has_paused |= status == Status::Paused;
        (link.settings, link.status) = (settings, status);
        let is_still = status == Status::Inactive || (status == Status::Paused && link.frozen.is_some());
        if is_still { link.freeze(&mut staged.world) } else { link.unfreeze(&mut staged.world) }
    }

    /// The shape that a collider would give a node that has a body.
    pub(super) fn shape_with(&self, cx: &Context, node: NodeId, collider: &Collider3d) -> Result<Shape3d> {
        let link = self.links.get(node).ok_or_else(|| no_body(cx, node))?;
        shape_for(&ShapeSource::new(cx, node, Some(collider))?, link.scale, &link.settings)
    }

    /// Takes a body to where its node was moved.
    fn follow_node(&mut self, cx: &Context, node: NodeId) -> Result {
        let Some((place, link)) = transform_tree::place(cx, node).zip(self.links.get_mut(node)) else {
            return Ok(());
        };
        if !is_near(link.scale, place.world.scale()) {
            self.rebuild(cx, node)?;
        }
        let Some(link) = self.links.get_mut(node) else { return Ok(()) };
        let pose = Pose::new(place.world.position(), place.world.rotation);
        let is_in_place = is_near(pose.position, link.pose.position);
        if is_in_place && pose.rotation.abs_diff_eq(link.pose.rotation, ROUNDING) {
            return Ok(());
        }
        let world = &mut stage_world_in(&mut self.worlds, link.stage).world;
        let kind =
            if link.frozen.is_some() || place.was_teleported { BodyKind::Static } else { link.settings.kind };
        match kind {
            BodyKind::Kinematic => world.move_to(link.body, pose)?,
            // A character that is only turned keeps its footing.
            BodyKind::Moving if is_in_place => world.turn_to(link.body, pose.rotation)?,
            _ => world.set_pose(link.body, pose)?,
        }
        link.pose = pose;
        Ok(())
    }

    pub(super) fn wake_stages(&self, cx: &mut Context) {
        let is_due = |staged: &&StageWorld| {
            staged.world.is_awake() && (!staged.is_all_paused || staged.is_pause_stale)
        };
        self.worlds.iter().filter(is_due).for_each(|staged| keep_awake(cx, staged.stage));
    }
}

/// Brings the bodies up to date with every change to their nodes so far.
#[inline]
pub(crate) fn flush(cx: &mut Context) {
    transform_tree::refresh(cx);
    if cx.resource::<TransformTree>().is_some_and(|places| places.pending_count(Reader::Physics) > 0) {
        cx.with_resource(sync_pending);
    }
}

fn sync_pending(cx: &mut Context, physics: &mut Physics) {
    cx.resource_mut::<TransformTree>().take_pending(Reader::Physics, usize::MAX, &mut physics.pending);
    for index in 0..physics.pending.len() {
        let (node, pending) = physics.pending[index];
        let rebuilt = if pending == Pending::Changed { physics.rebuild(cx, node) } else { Ok(()) };
        if let Err(error) = rebuilt.and(physics.follow_node(cx, node)) {
            report_fault(cx, node, "Collider3d", "changed", error);
        }
    }
    physics.wake_stages(cx);
}

/// The error for a node that should have a body.
pub(super) fn no_body(cx: &Context, node: NodeId) -> Error {
    cx.get::<BodySettings>(node).err().unwrap_or(Error::InUse("the collision world"))
}

/// Changes a node's body. One that is paused or switched off keeps its new velocity for when it runs again.
#[inline]
pub(crate) fn drive<R>(
    cx: &mut Context,
    node: NodeId,
    work: impl FnOnce(&mut CollisionWorld, BodyId) -> Result<R, CollisionError>,
) -> Result<R> {
    flush(cx);
    let Physics { worlds, links, .. } = cx.resource_mut();
    let Some(link) = links.get_mut(node) else { return Err(no_body(cx, node)) };
    let (stage, is_frozen) = (link.stage, link.frozen.is_some());
    let world = &mut stage_world_in(worlds, stage).world;
    if is_frozen {
        link.unfreeze(world)?;
    }
    let result = work(world, link.body);
    if is_frozen {
        link.freeze(world)?;
    }
    if world.is_awake() {
        keep_awake(cx, stage);
    }
    Ok(result?)
}

//! Scenes: factories that own what they make.

use std::collections::{BTreeSet, VecDeque};
use std::rc::Rc;

use crate::error::{Error, Result};
use crate::limits;
use crate::schedule::callback::Callback;
use crate::world::arena::SideTable;
use crate::world::context::Context;
use crate::world::ids::{NodeId, SceneId, Slot, StageId};
use crate::world::store::change_lists::Change;
use crate::world::store::node::flag;
use crate::world::store::records::SceneRecord;

type Build = Rc<dyn Fn(&mut Context) -> Result>;

/// A named recipe for part of a world, which can be built any number of times.
///
/// A loaded scene owns the nodes, canvases, services and stages that its code made, and takes them along when it goes.
/// If building it fails, what it made is removed and the error is reported. A bare closure converts into a scene
/// named `main`.
#[derive(Clone)]
pub struct Scene {
    name: Rc<str>,
    build: Build,
}

impl Scene {
    /// A scene that `build` fills.
    pub fn new(name: &str, build: impl Fn(&mut Context) -> Result + 'static) -> Self {
        Self { name: name.into(), build: Rc::new(build) }
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.name
    }
}

impl<F: Fn(&mut Context) -> Result + 'static> From<F> for Scene {
    fn from(build: F) -> Self {
        Self::new("main", build)
    }
}

impl std::fmt::Debug for Scene {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Scene").field(&self.name).finish()
    }
}

#[derive(Clone)]
pub(crate) enum Request {
    Change(StageId, Scene),
    Add(StageId, Scene),
    Unload(SceneId),
    Reset(SceneId),
    RemoveStage(StageId),
    /// It holds up the requests behind it until the world has settled.
    WhenSettled(StageId, NodeId, Callback),
}

impl Request {
    pub fn is_scene_change(&self) -> bool {
        !matches!(self, Self::WhenSettled(..))
    }
}

#[derive(Clone, Default)]
pub(crate) struct Scenes {
    pub requests: VecDeque<Request>,
    pub recipes: SideTable<SceneId, Scene>,
}
crate::resource!(Scenes, State; transient);

impl Context {
    pub(crate) fn request(&mut self, request: Request) {
        self.resource_mut::<Scenes>().requests.push_back(request);
    }

    /// Replaces all of this stage's scenes with another. Like every scene change, it happens when the running tick or
    /// event is over.
    pub fn change_scene(&mut self, scene: impl Into<Scene>) {
        self.request(Request::Change(self.scope.stage, scene.into()));
    }

    /// Loads a scene on top of this stage's others. Where layer and order are equal, it is drawn over them.
    pub fn add_scene(&mut self, scene: impl Into<Scene>) {
        self.request(Request::Add(self.scope.stage, scene.into()));
    }

    /// Unloads a scene, with all that it owns.
    pub fn unload_scene(&mut self, scene: SceneId) {
        self.request(Request::Unload(scene));
    }

    /// Unloads a scene and builds it afresh, at the same place in the stack and under a new id.
    pub fn reset_scene(&mut self, scene: SceneId) {
        self.request(Request::Reset(scene));
    }

    /// The scene on whose behalf this code runs.
    pub fn scene(&self) -> SceneId {
        self.scope.scene
    }

    /// This stage's loaded scenes, from the bottom up.
    pub fn scenes(&self) -> impl DoubleEndedIterator<Item = SceneId> {
        self.current_stage().scenes.iter().copied()
    }

    /// The topmost loaded scene of this stage that has this name.
    pub fn find_scene(&self, name: &str) -> Option<SceneId> {
        self.scenes().rfind(|&scene| &*self.scenes[scene].name == name)
    }

    /// A loaded scene's name.
    pub fn scene_name(&self, scene: SceneId) -> Result<&str> {
        Ok(&self.scene_record(scene)?.name)
    }

    /// The hidden parent of a scene's top-level nodes. Its `active` and `visible` flags cover them all.
    pub fn scene_root(&self, scene: SceneId) -> Result<NodeId> {
        Ok(self.scene_record(scene)?.root)
    }

    /// The scene that owns a node.
    pub fn scene_of(&self, node: NodeId) -> Result<SceneId> {
        Ok(self.details(node)?.scene)
    }

    /// Pauses or resumes a scene. A paused one is still drawn, but its behaviours, timers and listeners rest.
    pub fn set_scene_paused(&mut self, scene: SceneId, paused: bool) -> Result {
        let SceneRecord { stage, root, paused: was_paused, .. } = *self.scene_record(scene)?;
        if was_paused != paused {
            self.scenes[scene].paused = paused;
            // This also brings back the behaviours that were parked.
            for top in self.scenes[scene].under_other_scenes.iter().chain([&root]) {
                self.tree.inherit(Slot::of(*top), Change::RESTACKED);
            }
            self.wake_stage(stage);
        }
        Ok(())
    }

    /// Whether a scene is loaded and paused.
    pub fn is_scene_paused(&self, scene: SceneId) -> bool {
        self.scenes.get(scene).is_some_and(|scene| scene.paused)
    }

    /// Runs `work` on behalf of the stage rather than of a scene: what it spawns and adds outlasts scene changes.
    pub fn persistently<R>(&mut self, work: impl FnOnce(&mut Self) -> R) -> R {
        self.scoped(self.scene_scope(self.current_stage().base), work)
    }

    fn scene_record(&self, scene: SceneId) -> Result<&SceneRecord> {
        self.scenes.get(scene).ok_or(Error::StaleScene(scene))
    }

    /// Makes an empty scene whose root comes ahead of `before`'s in tree order, or else last.
    pub(crate) fn create_scene(&mut self, stage: StageId, name: Rc<str>, before: Option<SceneId>) -> SceneId {
        let record = SceneRecord {
            name,
            stage,
            root: NodeId::default(),
            paused: false,
            ticks: 0,
            next_timer: None,
            canvases: BTreeSet::new(),
            under_other_scenes: BTreeSet::new(),
        };
        let scene = self.scenes.insert(record);
        let root = self.tree.allocate(stage, scene);
        self.tree[root].set(flag::ROOT | flag::OWN_CANVAS, true);
        self.tree.details_mut(root).canvas = self.stages[stage].screen;
        self.tree.link(
            root,
            self.tree.top,
            before.map_or(Slot::NONE, |scene| Slot::of(self.scenes[scene].root)),
        );
        self.tree.inherit(root, Change::RESTACKED);
        self.scenes[scene].root = self.tree[root].id;
        scene
    }

    /// Builds a scene now, at this place in the stage's stack.
    pub(crate) fn load_scene(&mut self, stage: StageId, recipe: Scene, index: usize) -> Result {
        let stack = &self.stages.get(stage).ok_or(Error::StaleStage(stage))?.scenes;
        if stack.len() >= limits::SCENES {
            return Err(Error::Limit { what: "the number of scenes in a stage", limit: limits::SCENES });
        }
        let index = index.min(stack.len());
        let before = stack.get(index).copied();
        self.tree.sort_free_slots();
        let scene = self.create_scene(stage, Rc::clone(&recipe.name), before);
        self.stages[stage].scenes.insert(index, scene);
        self.resource_mut::<Scenes>().recipes.insert(scene, recipe.clone());
        let earlier_requests = self.resource_mut::<Scenes>().requests.len();
        if !self.run_hook(self.scene_scope(scene), "Scene", "build", |cx| (recipe.build)(cx)) {
            self.resource_mut::<Scenes>().requests.truncate(earlier_requests);
            self.drop_scene(scene);
        }
        Ok(())
    }

    /// The scene's nodes whose parent is its root or another scene's node, in tree order. Their subtrees hold the rest.
    fn top_nodes_of(&self, scene: SceneId) -> Vec<NodeId> {
        let SceneRecord { root, ref under_other_scenes, .. } = self.scenes[scene];
        let own_children =
            self.children(root).filter(|&child| self.tree.details(Slot::of(child)).scene == scene);
        let mut nodes: Vec<_> = own_children.chain(under_other_scenes.iter().copied()).collect();
        nodes.sort_unstable_by_key(|&node| self.tree.details(Slot::of(node)).sequence);
        nodes
    }

    /// Keeps track of the nodes under other scenes' nodes. Call it when a node has joined its parent, and when it is
    /// about to leave it or to die.
    #[inline]
    pub(crate) fn note_parent_scene(&mut self, slot: Slot, has_joined: bool) {
        let (node, scene) = (&self.tree[slot], self.tree.details(slot).scene);
        if scene != self.tree.details(node.parent).scene
            && let Some(scene) = self.scenes.get_mut(scene)
        {
            let nodes = &mut scene.under_other_scenes;
            _ = if has_joined { nodes.insert(node.id) } else { nodes.remove(&node.id) };
        }
    }

    /// Unloads a scene now.
    pub(crate) fn drop_scene(&mut self, scene: SceneId) {
        let Some(&SceneRecord { stage, root, .. }) = self.scenes.get(scene) else { return };
        if let Some(hook) = self.before_removal {
            hook(self, root);
        }
        // Removal hooks may make more things for the scene, so the root goes when nothing else is left.
        for round in 0.. {
            while let Some(&inner) = self.stage_order.iter().find(|&&s| self.stages[s].owner == Some(scene)) {
                self.drop_stage(inner);
            }
            let owned = self.top_nodes_of(scene);
            let is_last = owned.is_empty() || round >= limits::SETTLE_ROUNDS;
            for node in owned {
                self.discard(node);
            }
            if is_last {
                self.discard(root);
            }
            self.free_dead();
            if is_last {
                break;
            }
        }
        while self.dead.iter().any(|&node| self.tree.details(Slot::of(node)).scene == scene) {
            self.free_dead();
        }
        for canvas in std::mem::take(&mut self.scenes[scene].canvases) {
            self.drop_canvas(canvas);
        }
        self.stages[stage].scenes.retain(|&other| other != scene);
        self.resource_mut::<Scenes>().recipes.remove(scene);
        self.scenes.remove(scene);
    }

    /// Carries out the scene changes that were asked for. Those that they cause wait for the next call.
    /// Each takes one from `budget`, and none is carried out without.
    pub(crate) fn apply_scene_requests(&mut self, budget: &mut usize) {
        for _ in 0..self.resource_mut::<Scenes>().requests.len().min(*budget) {
            let requests = &mut self.resource_mut::<Scenes>().requests;
            let Some(request) = requests.pop_front_if(|request| request.is_scene_change()) else { break };
            *budget -= 1;
            let result = self.apply_scene_request(request);
            self.scope = self.stage_scope(self.stage_order[0]);
            match result {
                Ok(()) | Err(Error::StaleStage(_)) => {}
                Err(error) => self.report(self.node(), "Scene", "build", error),
            }
        }
    }

    fn apply_scene_request(&mut self, request: Request) -> Result {
        match request {
            Request::Add(stage, recipe) => self.load_scene(stage, recipe, usize::MAX)?,
            Request::Change(stage, recipe) => {
                self.drop_scenes_of(stage);
                self.load_scene(stage, recipe, 0)?;
            }
            // Only a scene with a recipe can go alone; a stage's base scene has none.
            Request::Unload(scene) | Request::Reset(scene) => {
                let Some(recipe) = self.resource_mut::<Scenes>().recipes.get(scene).cloned() else {
                    return Ok(());
                };
                let stage = self.scenes[scene].stage;
                let index = self.stages[stage].scenes.iter().position(|&other| other == scene).unwrap_or(0);
                self.drop_scene(scene);
                if matches!(request, Request::Reset(_)) {
                    self.load_scene(stage, recipe, index)?;
                }
            }
            Request::RemoveStage(stage) => self.drop_stage(stage),
            Request::WhenSettled(..) => {}
        }
        Ok(())
    }
}

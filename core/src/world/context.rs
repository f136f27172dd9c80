//! The context: all of the world's data, and the scope from which it is being reached.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicU64, Ordering};

use crate::error::{Error, Fault, Result};
use crate::limits;
use crate::math::transform::Transform;
use crate::world::arena::Arena;
use crate::world::explicit_components::ExplicitComponents;
use crate::world::ids::{BehaviourId, CanvasId, NodeId, SceneId, Slot, StageId};
use crate::world::origins::{Origin, Origins};
use crate::world::store::canvas_graph::CanvasGraph;
use crate::world::store::columns::Columns;
use crate::world::store::labels::LabelIndex;
use crate::world::store::node::{Details, Node, flag};
use crate::world::store::records::{Canvas, SceneRecord, StageRecord};
use crate::world::store::tree::Tree;
use crate::world::store::type_map::TypeMap;

/// On whose behalf code is running.
#[derive(Clone, Copy, Default)]
pub(crate) struct Scope {
    pub stage: StageId,
    pub scene: SceneId,
    pub node: NodeId,
    /// Where `spawn` puts nodes that name no parent.
    pub parent: Option<NodeId>,
    pub behaviour: Option<BehaviourId>,
    pub caller: Caller,
}

/// What kind of code is running, which decides whether the tasks and timers that it starts outlive its node.
#[derive(Clone, Copy, Default)]
pub(crate) enum Caller {
    /// They do not.
    #[default]
    Other,
    /// They do if the node is part of a user interface.
    Listener,
    /// They do.
    Handler,
    /// Its tasks belong to this node instead.
    TasksOf(NodeId),
}

/// What user code reaches the world through. Every hook, listener and scene is handed one.
///
/// It knows on whose behalf it is used: lookups, loops, events and scene changes stay within the current stage, and
/// what is spawned belongs to the current scene. The other crates add methods to it through traits.
pub struct Context {
    pub(crate) tree: Tree,
    pub(crate) columns: Columns,
    pub(crate) names: LabelIndex,
    pub(crate) tags: LabelIndex,
    pub(crate) canvases: Arena<CanvasId, Canvas>,
    pub(crate) graph: CanvasGraph,
    pub(crate) scenes: Arena<SceneId, SceneRecord>,
    pub(crate) stages: Arena<StageId, StageRecord>,
    /// In the order they were added, the main stage first.
    pub(crate) stage_order: Vec<StageId>,
    /// Behaviours, listeners and the other crates' data: all that takes a `Context` itself.
    pub(crate) resources: TypeMap,
    /// Holds the `Registry` alone, which is opaque here because its functions take a `Context`.
    pub(crate) registry: TypeMap,
    pub(crate) scope: Scope,

    /// Despawned nodes, until their removal hooks have run.
    pub(crate) dead: Vec<NodeId>,
    /// The dead node whose removal hooks are running, which can still be read.
    pub(crate) removing: NodeId,
    pub(crate) before_removal: Option<fn(&mut Context, NodeId)>,
    /// The component that is being attached or changed.
    pub(crate) hooked: Origin,
    pub(crate) origins: Origins,
    pub(crate) explicit_components: ExplicitComponents,
    /// Components whose `changed` hook is due, by column.
    pub(crate) changed: Vec<(u16, NodeId)>,
    pub(crate) resized: Vec<NodeId>,
    /// Interpolated nodes that moved in the last tick, with where they were before it.
    pub(crate) in_motion: Vec<(NodeId, Transform)>,
    /// A step asked for another round of settling.
    pub(crate) unsettled: bool,
    /// One for each step while a profiler is looking, and otherwise empty.
    pub(crate) step_times: Vec<std::time::Duration>,
    /// Counts changes to any canvas's rectangle, background or existence.
    pub(crate) canvas_revision: u64,

    pub(crate) tick_rate: u32,
    /// That of the main window.
    pub(crate) scale_factor: f32,
    /// The canvases that are seen only in windows with another scale factor.
    pub(crate) canvas_scales: BTreeMap<CanvasId, f32>,
    /// Counts changes to either of those.
    pub(crate) scale_revision: u64,
    /// The stage whose tick is running.
    pub(crate) ticking: Option<StageId>,
    /// Tells this world apart from every other, and from itself before a reset.
    pub(crate) epoch: u64,

    pub(crate) hook_depth: u32,
    /// An error from a call that could not return it, which fails the running hook.
    pub(crate) deferred_error: Option<Error>,
    pub(crate) faults: Vec<Fault>,
}

impl std::fmt::Debug for Context {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Context").field("stage", &self.scope.stage).finish_non_exhaustive()
    }
}

impl Context {
    /// A context with no stage yet.
    pub(crate) fn empty(tick_rate: u32, scale_factor: f32) -> Self {
        static EPOCHS: AtomicU64 = AtomicU64::new(1);
        Self {
            tree: Tree::new(),
            columns: Columns::default(),
            names: LabelIndex::default(),
            tags: LabelIndex::default(),
            canvases: Arena::default(),
            graph: CanvasGraph::default(),
            scenes: Arena::default(),
            stages: Arena::default(),
            stage_order: Vec::new(),
            resources: TypeMap::default(),
            registry: TypeMap::default(),
            scope: Scope::default(),
            dead: Vec::new(),
            removing: NodeId::default(),
            before_removal: None,
            hooked: Origin::default(),
            origins: Origins::default(),
            explicit_components: ExplicitComponents::default(),
            changed: Vec::new(),
            resized: Vec::new(),
            in_motion: Vec::new(),
            unsettled: false,
            step_times: Vec::new(),
            canvas_revision: 0,
            tick_rate,
            scale_factor,
            canvas_scales: BTreeMap::new(),
            scale_revision: 0,
            ticking: None,
            epoch: EPOCHS.fetch_add(1, Ordering::Relaxed),
            hook_depth: 0,
            deferred_error: None,
            faults: Vec::new(),
        }
    }

    /// The node whose hook or listener is running.
    ///
    /// While a scene is being built, this is the scene's hidden root. A listener or behaviour on it lasts as long as
    /// the scene, and hears the events that bubble up from the scene's nodes.
    #[inline]
    pub fn node(&self) -> NodeId {
        self.scope.node
    }

    /// Runs `work` on behalf of another node: in its stage and scene, with [`node`](Self::node) naming it.
    pub fn as_node<R>(&mut self, node: NodeId, work: impl FnOnce(&mut Self) -> Result<R>) -> Result<R> {
        let scope = self.scope_of(self.entry(node)?);
        self.scoped(scope, work)
    }

    /// Whether the node exists and has not been despawned.
    #[inline]
    pub fn is_alive(&self, node: NodeId) -> bool {
        self.tree.unfreed(node).is_some_and(|node| !node.has(flag::DEAD))
    }

    #[inline]
    pub(crate) fn entry(&self, id: NodeId) -> Result<&Node> {
        match self.tree.unfreed(id) {
            Some(node) if !node.has(flag::DEAD) || id == self.removing => Ok(node),
            _ => Err(Error::StaleNode(id)),
        }
    }

    #[inline]
    pub(crate) fn details(&self, id: NodeId) -> Result<&Details> {
        self.entry(id).map(|_| self.tree.details(Slot::of(id)))
    }

    /// The slot of a node that may be changed: it is alive.
    #[inline]
    pub(crate) fn living_slot(&self, id: NodeId) -> Result<Slot> {
        if self.is_alive(id) { Ok(Slot::of(id)) } else { Err(Error::StaleNode(id)) }
    }

    /// The slot of a living node that is no scene's root.
    #[inline]
    pub(crate) fn placeable_slot(&self, id: NodeId) -> Result<Slot> {
        let slot = self.living_slot(id)?;
        if self.tree[slot].has(flag::ROOT) {
            return Err(Error::Invalid {
                what: "a scene's root",
                why: "cannot be moved; spawn a node to hold things",
            });
        }
        Ok(slot)
    }

    #[inline]
    pub(crate) fn current_stage(&self) -> &StageRecord {
        &self.stages[self.scope.stage]
    }

    #[inline]
    pub(crate) fn current_stage_mut(&mut self) -> &mut StageRecord {
        &mut self.stages[self.scope.stage]
    }

    pub(crate) fn wake_stage(&mut self, stage: StageId) {
        if let Some(stage) = self.stages.get_mut(stage) {
            stage.awake = true;
        }
    }

    /// Whether the node is active and its scene is not paused.
    #[inline]
    pub(crate) fn is_running(&self, node: &Node) -> bool {
        node.has(flag::ACTIVE)
            && self.scenes.get(self.tree.details_of(node).scene).is_some_and(|scene| !scene.paused)
    }

    #[inline]
    pub(crate) fn scope_of(&self, node: &Node) -> Scope {
        let &Details { stage, scene, .. } = self.tree.details_of(node);
        Scope { stage, scene, node: node.id, ..Scope::default() }
    }

    pub(crate) fn scene_scope(&self, scene: SceneId) -> Scope {
        let SceneRecord { stage, root, .. } = self.scenes[scene];
        Scope { stage, scene, node: root, ..Scope::default() }
    }

    /// The scope of a stage's top scene.
    pub(crate) fn stage_scope(&self, stage: StageId) -> Scope {
        let stage = &self.stages[stage];
        self.scene_scope(stage.scenes.last().copied().unwrap_or(stage.base))
    }

    #[inline]
    pub(crate) fn scoped<R>(&mut self, scope: Scope, work: impl FnOnce(&mut Self) -> R) -> R {
        let outer = std::mem::replace(&mut self.scope, scope);
        let result = work(self);
        self.scope = outer;
        result
    }

    /// Whether a component's hook is running. What that adds comes back by itself when a scene file is spawned.
    #[inline]
    pub(crate) fn is_in_component_hook(&self) -> bool {
        self.hooked.node != NodeId::default()
    }

    /// Runs user code, and turns its panic or deferred error into its result.
    #[inline]
    pub(crate) fn guarded(&mut self, scope: Scope, work: impl FnOnce(&mut Self) -> Result) -> Result {
        const NESTING: &str = "the nesting of hooks";
        // A hook that met the limit starts no others, or one that calls itself twice would never end.
        if self.hook_depth >= limits::HOOK_DEPTH
            || matches!(self.deferred_error, Some(Error::Limit { what: NESTING, .. }))
        {
            return Err(Error::Limit { what: NESTING, limit: limits::HOOK_DEPTH as usize });
        }
        let outer_error = self.deferred_error.take();
        self.hook_depth += 1;
        let result = self.scoped(scope, |cx| catch_unwind(AssertUnwindSafe(|| work(cx))));
        self.hook_depth -= 1;
        // The deferred error came first, and is often the cause of the other.
        match std::mem::replace(&mut self.deferred_error, outer_error) {
            Some(error) => Err(error),
            None => result.unwrap_or_else(|payload| Err(Error::from_panic(payload.as_ref()))),
        }
    }

    /// Runs a hook and reports its failure. Returns whether it succeeded.
    #[inline]
    pub(crate) fn run_hook(
        &mut self,
        scope: Scope,
        owner: &'static str,
        hook: &'static str,
        work: impl FnOnce(&mut Self) -> Result,
    ) -> bool {
        self.guarded(scope, work).map_err(|error| self.report(scope.node, owner, hook, error)).is_ok()
    }

    /// Fails the running hook when it returns; outside any hook, reports the error at once.
    pub(crate) fn defer_error(&mut self, call: &'static str, error: Error) {
        if self.hook_depth == 0 {
            self.report(self.scope.node, "Context", call, error);
        } else {
            self.deferred_error.get_or_insert(error);
        }
    }

    #[cold]
    pub(crate) fn report(&mut self, node: NodeId, owner: &'static str, hook: &'static str, error: Error) {
        let (node, name) = match self.tree.unfreed(node) {
            Some(root) if root.has(flag::ROOT) => {
                (None, self.scenes.get(self.tree.details_of(root).scene).map(|scene| &*scene.name))
            }
            Some(node) => (Some(node.id), self.tree.details_of(node).name()),
            None => (None, None),
        };
        let name = name.filter(|name| !name.is_empty()).map(str::to_owned);
        let fault = Fault { node, name, hook, owner, error };
        if self.faults.len() < limits::FAULTS {
            self.faults.push(fault);
        }
    }
}

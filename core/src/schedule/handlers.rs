//! Whom the tasks and timers belong to that running code starts.
//!
//! A game object's work goes with its node. The work that a widget's handler starts is the app's, and the widget only
//! set it off, so that work is kept on the scene's root.

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::world::context::{Caller, Context, Scope};
use crate::world::ids::{NodeId, Slot};

/// Where a task or a timer is kept, and on whose behalf it runs.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Ownership {
    /// The node that it rests and ends with.
    pub owner: NodeId,
    /// What [`Context::node`] gives while it runs.
    pub node: NodeId,
}

impl Ownership {
    pub fn tied_to(node: NodeId) -> Self {
        Self { owner: node, node }
    }
}

/// Runs `work` as a handler of what the user did: the tasks and timers that it starts outlive the current node.
///
/// A listener on a widget is such a handler already. This is for those that can be on any node, such as a shortcut's.
pub fn as_handler<R>(cx: &mut Context, work: impl FnOnce(&mut Context) -> R) -> R {
    cx.scoped(Scope { caller: Caller::Handler, ..cx.scope }, work)
}

/// Runs `work`, whose tasks rest and end with `owner` in place of the current node.
pub fn with_task_owner<R>(cx: &mut Context, owner: NodeId, work: impl FnOnce(&mut Context) -> R) -> R {
    cx.scoped(Scope { caller: Caller::TasksOf(owner), ..cx.scope }, work)
}

impl Context {
    pub(crate) fn task_ownership(&self) -> Result<Ownership> {
        match self.scope.caller {
            Caller::TasksOf(owner) => Ok(Ownership { owner, node: self.node() }),
            _ => self.ownership(),
        }
    }

    /// The ownership of what the running code starts.
    pub(crate) fn ownership(&self) -> Result<Ownership> {
        let node = self.node();
        let outlives_node = match self.scope.caller {
            Caller::Other | Caller::TasksOf(_) => false,
            Caller::Listener => self.is_ui(node),
            Caller::Handler => true,
        };
        Ok(Ownership { owner: if outlives_node { self.scene_root(self.scene())? } else { node }, node })
    }

    /// It also answers for a node that the running handler has just despawned.
    fn is_ui(&self, node: NodeId) -> bool {
        let is_ui = |&column: &u16| self.component_hooks()[usize::from(column)].is_ui;
        self.tree.unfreed(node).is_some() && self.tree.details(Slot::of(node)).columns.iter().any(is_ui)
    }

    /// From a task's or a timer's hook: runs its code, and reports a failure. Returns whether it may run again.
    pub(crate) fn run_owned(
        &mut self,
        Ownership { owner, node }: Ownership,
        (name, hook): (&'static str, &'static str),
        work: impl FnOnce(&mut Self) -> Result,
    ) -> bool {
        let caller = if owner == node { Caller::Other } else { Caller::Handler };
        let Err(error) = self.guarded(Scope { node, caller, ..self.scope }, work) else { return true };
        let has_outlived_node = owner != node && !self.is_alive(node);
        // What it needs went with its widget, and will not come back.
        let is_over = has_outlived_node && matches!(error, Error::StaleNode(_));
        // Work on the widget itself, such as putting back a button's label, has nothing left to do.
        if !(is_over && matches!(error, Error::StaleNode(stale) if stale == node)) {
            self.report(if has_outlived_node { owner } else { node }, name, hook, error);
        }
        !is_over
    }
}

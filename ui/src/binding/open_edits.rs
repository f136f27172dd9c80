//! The edits that have begun and not yet ended, whatever their widgets, and committing them before something else acts.

use std::any::Any;

use viewfinder_core::extend::{is_running, run_hook};
use viewfinder_core::internal::schedule::{Recipients, deliver_now, send_by, set_before_removal};
use viewfinder_core::{Context, NodeId, Result};

use crate::focus::scope::BelongsWith;

type Commit = fn(&mut Context, NodeId) -> Result;
type Delivery = Box<dyn FnOnce(&mut Context)>;

#[derive(Default)]
struct OpenEdits {
    all: Vec<(NodeId, Commit)>,
    /// While there is one, the events of edits wait here and not in the world's queue.
    outbox: Option<Vec<Delivery>>,
}

/// There is no outbox while the world is at rest.
impl Clone for OpenEdits {
    fn clone(&self) -> Self {
        Self { all: self.all.clone(), outbox: None }
    }
}

viewfinder_core::resource!(OpenEdits, State; transient);

pub(super) fn add(cx: &mut Context, node: NodeId, commit: Commit) {
    cx.resource_mut::<OpenEdits>().all.push((node, commit));
    set_before_removal(cx, Some(commit_within));
}

/// Returns whether the node had an open edit.
pub(super) fn remove(cx: &mut Context, node: NodeId) -> bool {
    let all = &mut cx.resource_mut::<OpenEdits>().all;
    let was_open = all.extract_if(.., |edit| edit.0 == node).count() > 0;
    if all.is_empty() {
        set_before_removal(cx, None);
    }
    was_open
}

/// Bubbles an event of an edit. It arrives also if the widget was just hidden, since what was typed must not be lost.
pub(super) fn send<E: Any>(cx: &mut Context, node: NodeId, event: E) {
    let route = if is_running(cx, node) { Recipients::Bubble(node) } else { Recipients::BubbleEnding(node) };
    match &mut cx.resource_mut::<OpenEdits>().outbox {
        Some(outbox) => outbox.push(Box::new(move |cx| match cx.is_alive(node) {
            true => _ = deliver_now(cx, Recipients::BubbleEnding(node), &event),
            false => send_by(cx, Recipients::Bubble(node), event),
        })),
        None => send_by(cx, route, event),
    }
}

/// Commits the open edits of these widgets, whose handlers and bindings have run when this returns. Returns whether
/// there were any.
pub(crate) fn commit_where(cx: &mut Context, is_chosen: impl Fn(&Context, NodeId) -> bool) -> bool {
    let all = cx.resource::<OpenEdits>().into_iter().flat_map(|edits| &edits.all).copied();
    let chosen: Vec<_> = all.filter(|&(node, _)| !cx.is_alive(node) || is_chosen(cx, node)).collect();
    if chosen.is_empty() {
        return false;
    }
    let outer = cx.resource_mut::<OpenEdits>().outbox.replace(Vec::new());
    for (node, commit) in chosen {
        run_hook(cx, node, "ValueWidget", "commit_edit", |cx| commit(cx, node));
        remove(cx, node);
    }
    for deliver in std::mem::replace(&mut cx.resource_mut::<OpenEdits>().outbox, outer).into_iter().flatten()
    {
        deliver(cx);
    }
    true
}

/// Commits the edits on and under a node, and in the popups that were opened from there.
pub(super) fn commit_within(cx: &mut Context, root: NodeId) {
    commit_where(cx, |cx, node| cx.is_within(node, root) || with_owners(cx, node).any(|owner| owner == root));
}

/// A node and its ancestors. From a popup, they go on with its anchor.
pub(super) fn with_owners(cx: &Context, node: NodeId) -> impl Iterator<Item = NodeId> {
    /// Farther than any tree and its popups reach; only popups that are each other's anchors get here.
    const MOST_STEPS: usize = 1 << 16;
    let above = |&node: &NodeId| cx.parent(node).or_else(|| Some(cx.get::<BelongsWith>(node).ok()?.0));
    std::iter::successors(Some(node), above).take(MOST_STEPS)
}

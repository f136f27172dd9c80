//! Learning what changed, so that a step costs only that.

use crate::world::context::Context;
use crate::world::ids::{NodeId, Slot};
use crate::world::store::change_lists::{Change, ChangeListId};

use crate::world::component::{Component, Revision};

/// Starts a list of the slots that change in these ways. Every living node is on it at first.
pub fn watch_changes(cx: &mut Context, interest: Change) -> ChangeListId {
    cx.tree.subscribe(interest)
}

/// Whether a list has anything on it.
#[inline]
pub fn has_changes(cx: &Context, change_list: ChangeListId) -> bool {
    cx.tree.change_lists.is_pending(change_list)
}

/// Moves a list into `changes`. A slot may have been freed, or used again, since it was listed.
pub fn take_changes(cx: &mut Context, change_list: ChangeListId, changes: &mut Vec<(Slot, Change)>) {
    cx.tree.change_lists.take(change_list, changes);
}

/// Puts a node on the lists that are interested in this change.
pub fn mark_changed(cx: &mut Context, node: NodeId, change: Change) {
    if cx.is_alive(node) {
        cx.tree.change_lists.mark(Slot::of(node), change);
    }
}

/// Treats every component of every stage as changed, for when something that any may depend on did, such as a font.
pub fn touch_all_components(cx: &mut Context) {
    let roots = cx.scenes.values().map(|scene| Slot::of(scene.root));
    let slots: Vec<Slot> = roots.flat_map(|root| cx.tree.subtree(root)).collect();
    for slot in slots {
        for column in cx.tree.details(slot).columns.clone() {
            (cx.component_hooks()[usize::from(column)].touch)(cx, cx.tree[slot].id);
        }
    }
}

/// Tells this world apart from every other, and from itself before a reset or a restored checkpoint.
pub fn epoch(cx: &Context) -> u64 {
    cx.epoch
}

/// Grows whenever a canvas is added, removed, resized or given another background, or the scale factor changes.
pub fn canvas_revision(cx: &Context) -> u64 {
    cx.canvas_revision
}

/// From the first call on, grows in each settle after a component of this type was attached or borrowed mutably.
pub fn component_revision<T: Component>(cx: &mut Context) -> u64 {
    // Looked at first, since borrowing a column that checkpoints share makes them useless.
    if cx.columns.of::<T>().is_some_and(|column| !column.watches_changes)
        && let Some((_, column)) = cx.columns.of_mut::<T>()
    {
        column.watches_changes = true;
    }
    cx.resource_mut::<Revision<T>>().count
}

/// The nodes whose component of this type has changed since its [`component_revision`] was this. It is `None` once
/// they are thousands, and any may then have changed.
pub fn changed_since<T: Component>(cx: &Context, revision: u64) -> Option<&[NodeId]> {
    let Revision { count, recent, .. } = cx.resource::<Revision<T>>()?;
    recent.get(recent.len().checked_sub(count.checked_sub(revision)?.try_into().ok()?)?..)
}

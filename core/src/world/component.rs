//! Components: typed data on nodes.

use std::any::{Any, TypeId, type_name};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use crate::draw::color::Color;
use crate::draw::painter::Painter;
use crate::error::{Error, Result};
use crate::world::context::Context;
use crate::world::ids::{NodeId, Slot};
use crate::world::registry::{Hook, Hooks, Kind};
use crate::world::resource::Resource;
use crate::world::state_hash::StateHasher;
use crate::world::store::change_lists::Change;
use crate::world::store::columns::{CloneColumn, Column, clone_column};
use crate::world::store::node::flag;
use crate::world::store::tree::Tree;

/// Data on a node, found by its type. Any type becomes one with an empty `impl`; every hook is optional.
///
/// ```
/// # use viewfinder_core::*;
/// struct Health(u32);
/// impl Component for Health {}
///
/// let mut world = World::default();
/// let hero = world.spawn(Health(3)).id();
/// world.get_mut::<Health>(hero)?.0 -= 1;
/// assert_eq!(world.get::<Health>(hero)?.0, 2);
/// # Ok::<(), Error>(())
/// ```
#[allow(unused_variables)]
pub trait Component: Any + Sized {
    /// Whether it is state, a cache or a link to the host. Only state is hashed.
    const KIND: Kind = Kind::State;
    /// Whether it is bookkeeping that its crate puts on nodes by itself. Tools do not list such a component, and a
    /// scene file does not miss it.
    const IS_PRIVATE: bool = false;
    /// Whether it makes its node part of a user interface, as every widget and layout does. The tasks and timers
    /// that a listener on such a node starts outlive the node.
    const IS_UI: bool = false;

    /// How a [`Checkpoint`](crate::Checkpoint) clones it, if it is not [saved](Context::register_saved):
    /// `Some(Self::clone)`. Without either, a checkpoint is of use only until a component of this type changes.
    const CLONE: Option<fn(&Self) -> Self> = None;

    /// Whether saved games pass over it though it is state, as they do for the player's input.
    const IS_TRANSIENT: bool = false;

    /// Refuses a bad value before it is put on a node.
    fn validate(&self) -> Result {
        Ok(())
    }

    /// Called when it is put on a node, also in place of another of its type. An error takes it off again.
    fn attached(cx: &mut Context, node: NodeId) -> Result {
        Ok(())
    }

    /// Called when the world next settles after it was attached or borrowed mutably, once however often that was.
    fn changed(cx: &mut Context, node: NodeId) -> Result {
        if cx.resource::<Revision<Self>>().is_none()
            && let Some((_, column)) = cx.columns.of_mut::<Self>()
        {
            column.watches_changes = false;
        }
        Ok(())
    }

    /// Called when the world next settles after the node's size changed.
    fn resized(cx: &mut Context, node: NodeId) -> Result {
        Ok(())
    }

    /// Called before it is removed or its despawned node is freed. The node can still be read.
    fn detached(cx: &mut Context, node: NodeId) -> Result {
        Ok(())
    }

    /// Draws in the node's space. The picture is kept until the component is borrowed mutably, the node is resized
    /// or [`Context::repaint`] is called. A node's components paint in the order they were attached.
    fn paint(&self, painter: &mut Painter<'_>) {
        if let Some(column) = painter.cx().columns.of::<Self>() {
            column.paints.set(false);
        }
    }

    /// The colour that [`Context::color`] reads and [`Tween::color`](crate::Tween::color) changes, if it has one.
    fn main_color(&self) -> Option<Color> {
        None
    }

    /// Changes that colour.
    fn set_main_color(&mut self, color: Color) {}

    /// Adds the component's state, but never its caches, to the state hash.
    fn hash_state(&self, hasher: &mut StateHasher) {}
}

/// Counts the changes to components of one type. It exists once something has asked for it.
pub(crate) struct Revision<T> {
    pub count: u64,
    /// The nodes of the latest changes.
    pub recent: Vec<NodeId>,
    component: std::marker::PhantomData<T>,
}

impl<T> Revision<T> {
    const MOST_RECENT: usize = 4096;

    fn add(&mut self, node: NodeId) {
        if self.recent.len() == 2 * Self::MOST_RECENT {
            self.recent.drain(..Self::MOST_RECENT);
        }
        self.recent.push(node);
        self.count += 1;
    }
}

impl<T: 'static> Resource for Revision<T> {
    const NAME: &str = "viewfinder-core::Revision";
    const KIND: Kind = Kind::Cache;
    const CLONE: Option<fn(&Self) -> Self> =
        Some(|revision| Self { recent: revision.recent.clone(), ..*revision });
}

impl<T> Default for Revision<T> {
    fn default() -> Self {
        Self { count: 0, recent: Vec::new(), component: std::marker::PhantomData }
    }
}

impl Hooks {
    fn of<T: Component>() -> Self {
        Self {
            type_id: TypeId::of::<T>(),
            name: type_name::<T>(),
            is_ui: T::IS_UI,
            changed: |cx, node| {
                let Some((_, column)) = cx.columns.of_mut::<T>() else { return Ok(()) };
                let is_due =
                    column.row(Slot::of(node)).is_some_and(|row| column.flags[row].replace_queued(false));
                if is_due && cx.resource::<Revision<T>>().is_some() {
                    cx.resource_mut::<Revision<T>>().add(node);
                }
                if is_due { T::changed(cx, node) } else { Ok(()) }
            },
            resized: T::resized,
            detached: T::detached,
            color: |cx, node| cx.get::<T>(node).ok()?.main_color(),
            recolor: |cx, node, color| cx.get_mut::<T>(node).map(|value| value.set_main_color(color)),
            touch: |cx, node| _ = cx.cell::<T>(node, true),
            paint: |cx, node, painter| cx.get::<T>(node).map_or((), |value| value.paint(painter)),
            hash_state: |cx, node, hasher| cx.get::<T>(node).map_or((), |value| value.hash_state(hasher)),
        }
    }
}

/// Lists of nodes for `for_each` to reuse, one for each level of nesting.
#[derive(Clone, Default)]
struct LoopLists(Vec<Vec<NodeId>>);
crate::resource!(LoopLists, Cache);

fn unlist_column(tree: &mut Tree, slot: Slot, index: u16, paints: bool) {
    tree.details_mut(slot).columns.retain(|column| *column != index);
    if paints {
        tree.change_lists.mark(slot, Change::REPAINTED);
    }
}

#[inline]
pub(crate) fn mark_changed<T>(
    (index, column): (u16, &mut Column<T>),
    row: usize,
    slot: Slot,
    tree: &mut Tree,
    changed: &mut Vec<(u16, NodeId)>,
) {
    if column.paints.get() {
        tree.change_lists.mark(slot, Change::REPAINTED);
    }
    if column.watches_changes && !column.flags[row].replace_queued(true) {
        changed.push((index, tree[slot].id));
    }
}

impl Context {
    /// The node's component of this type.
    #[inline]
    pub fn get<T: Component>(&self, node: NodeId) -> Result<&T> {
        self.entry(node)?;
        let found =
            self.columns.of::<T>().and_then(|column| Some(&column.values[column.row(Slot::of(node))?]));
        found.ok_or_else(|| Error::missing::<T>(node))?.as_ref().ok_or_else(|| Error::InUse(type_name::<T>()))
    }

    /// The node's component of this type, to change. If it paints, it is painted again.
    #[inline]
    pub fn get_mut<T: Component>(&mut self, node: NodeId) -> Result<&mut T> {
        self.cell::<T>(node, true)?.as_mut().ok_or_else(|| Error::InUse(type_name::<T>()))
    }

    /// Like [`get_mut`](Self::get_mut), but causes no repaint and no `changed` hook: for a component's own
    /// bookkeeping, such as from inside that hook.
    #[inline]
    pub fn get_mut_quietly<T: Component>(&mut self, node: NodeId) -> Result<&mut T> {
        self.cell::<T>(node, false)?.as_mut().ok_or_else(|| Error::InUse(type_name::<T>()))
    }

    #[inline]
    fn cell<T: Component>(&mut self, node: NodeId, mark: bool) -> Result<&mut Option<T>> {
        self.entry(node)?;
        let is_edit = !self.is_in_component_hook();
        let (index, column) = self.columns.of_mut::<T>().ok_or_else(|| Error::missing::<T>(node))?;
        let row = column.row(Slot::of(node)).ok_or_else(|| Error::missing::<T>(node))?;
        if is_edit {
            column.flags[row].mark_edited();
        }
        if mark {
            mark_changed((index, column), row, Slot::of(node), &mut self.tree, &mut self.changed);
        }
        Ok(&mut column.values[row])
    }

    /// Whether the node has a component of this type.
    #[inline]
    pub fn has<T: Component>(&self, node: NodeId) -> bool {
        self.columns.of::<T>().is_some_and(|column| column.row(Slot::of(node)).is_some())
            && self.entry(node).is_ok()
    }

    /// Lends a component out together with the context. Meanwhile, asking the context for it gives
    /// [`Error::InUse`].
    pub fn with<T: Component, R>(
        &mut self,
        node: NodeId,
        work: impl FnOnce(&mut Self, &mut T) -> Result<R>,
    ) -> Result<R> {
        let mut value = self.cell::<T>(node, true)?.take().ok_or_else(|| Error::InUse(type_name::<T>()))?;
        let result = catch_unwind(AssertUnwindSafe(|| work(self, &mut value)));
        // `work` may have despawned the node, or removed or replaced the component.
        if let Some((_, column)) = self.columns.of_mut::<T>()
            && let Some(row) = column.row(Slot::of(node))
        {
            column.values[row].get_or_insert(value);
        }
        result.unwrap_or_else(|payload| resume_unwind(payload))
    }

    pub(crate) fn insert_component<T: Component>(&mut self, node: NodeId, value: T) -> Result {
        let slot = self.living_slot(node)?;
        value.validate()?;
        if self.columns.index_of::<T>().is_none() {
            let own: CloneColumn = |column| clone_column::<T>(column, T::CLONE.expect("it was looked at"));
            let info = self.registry_mut().declare::<T>(T::KIND, T::IS_PRIVATE);
            info.is_transient = T::IS_TRANSIENT;
            let registered = info.clone_column;
            self.columns.register::<T>(registered.or(T::CLONE.map(|_| own)));
            self.registry_mut().hooks.push(Hooks::of::<T>());
        }
        let (index, column) = self.columns.of_mut::<T>().ok_or_else(|| Error::missing::<T>(node))?;
        let replaced = match column.row(slot) {
            Some(row) => Some(column.values[row].replace(value)),
            None => {
                column.push(slot, value);
                self.tree.details_mut(slot).columns.push(index);
                None
            }
        };
        self.explicit_components.set(index, slot, !self.is_in_component_hook() && !T::IS_PRIVATE);
        let result = self.run_attached(node, index, T::attached);
        match (&result, replaced) {
            (Ok(()), _) => _ = self.cell::<T>(node, true),
            (Err(_), Some(old)) => _ = self.cell::<T>(node, false).map(|cell| *cell = old),
            (Err(_), None) => _ = self.take_component::<T>(slot),
        }
        result
    }

    /// Compiled once, and not for each type.
    fn run_attached(&mut self, node: NodeId, column: u16, hook: fn(&mut Self, NodeId) -> Result) -> Result {
        let scope = self.scope_of(&self.tree[Slot::of(node)]);
        self.as_component_hook(node, column, |cx| cx.guarded(scope, |cx| hook(cx, node)))
    }

    /// Has checkpoints clone the components of this type.
    pub(crate) fn clone_in_checkpoints<T: Component + Clone>(&mut self) {
        let clone: CloneColumn = |column| clone_column::<T>(column, T::clone);
        self.registry_mut().declare::<T>(T::KIND, T::IS_PRIVATE).clone_column = Some(clone);
        if let Some(index) = self.columns.index_of::<T>() {
            self.columns.all[usize::from(index)].set_clone(clone);
        }
    }

    /// Takes a component off the node.
    pub fn remove<T: Component>(&mut self, node: NodeId) -> Result<T> {
        self.get::<T>(node)?;
        let scope = self.scope_of(self.entry(node)?);
        self.run_hook(scope, type_name::<T>(), "detached", |cx| T::detached(cx, node));
        self.take_component(Slot::of(node)).ok_or_else(|| Error::missing::<T>(node))
    }

    fn take_component<T: Component>(&mut self, slot: Slot) -> Option<T> {
        let (index, column) = self.columns.of_mut::<T>()?;
        unlist_column(&mut self.tree, slot, index, column.paints.get());
        column.take(slot)
    }

    /// Has the node's components painted again, for when their picture depends on something else that changed.
    pub fn repaint(&mut self, node: NodeId) {
        if self.is_alive(node) {
            self.tree.change_lists.mark(Slot::of(node), Change::REPAINTED);
        }
    }

    /// The colour of the node's first component that has [one](Component::main_color), such as a shape's fill or a
    /// sprite's tint.
    pub fn color(&self, node: NodeId) -> Result<Color> {
        self.colored_component(node).map(|(_, color)| color)
    }

    /// Sets the colour that [`color`](Self::color) reads.
    pub fn set_color(&mut self, node: NodeId, color: Color) -> Result {
        let (Hooks { recolor, .. }, old) = self.colored_component(node)?;
        if old == color { Ok(()) } else { recolor(self, node, color) }
    }

    fn colored_component(&self, node: NodeId) -> Result<(Hooks, Color)> {
        let mut all =
            self.details(node)?.columns.iter().map(|&column| self.component_hooks()[usize::from(column)]);
        let found = all.find_map(|hooks| Some((hooks, (hooks.color)(self, node)?)));
        found.ok_or(Error::Missing { node, kind: "component with a colour" })
    }

    /// Every component of this type on an active node of this stage, in an order that a replay repeats.
    pub fn iter<T: Component>(&self) -> impl Iterator<Item = (NodeId, &T)> {
        let rows =
            self.columns.of::<T>().into_iter().flat_map(|column| column.owners.iter().zip(&column.values));
        rows.filter_map(|(&slot, value)| {
            self.tree.is_active_in(slot, self.scope.stage).then_some((self.tree[slot].id, value.as_ref()?))
        })
    }

    /// Like [`iter`](Self::iter), to change them: one dense loop.
    pub fn iter_mut<T: Component>(&mut self) -> impl Iterator<Item = (NodeId, &mut T)> {
        let stage = self.scope.stage;
        let (tree, changed) = (&mut self.tree, &mut self.changed);
        let rows = self.columns.of_mut::<T>().map(|(index, column)| {
            column.flags.iter_mut().for_each(|flags| flags.mark_edited());
            if column.paints.get() || column.watches_changes {
                for row in 0..column.owners.len() {
                    let slot = column.owners[row];
                    if tree.is_active_in(slot, stage) {
                        mark_changed((index, column), row, slot, tree, changed);
                    }
                }
            }
            column.owners.iter().zip(&mut column.values)
        });
        let tree = &*tree;
        rows.into_iter().flatten().filter_map(move |(&slot, value)| {
            tree.is_active_in(slot, stage).then_some((tree[slot].id, value.as_mut()?))
        })
    }

    /// Calls `work` for each component that [`iter`](Self::iter) gives, together with the context, so that it can
    /// move, spawn and despawn. Nodes despawned meanwhile are passed over, and new ones are not visited.
    pub fn for_each<T: Component>(
        &mut self,
        mut work: impl FnMut(&mut Self, NodeId, &mut T) -> Result,
    ) -> Result {
        let mut nodes = self.resource_mut::<LoopLists>().0.pop().unwrap_or_default();
        nodes.extend(self.iter::<T>().map(|(node, _)| node));
        let result = nodes.drain(..).try_for_each(|node| {
            if !self.tree[Slot::of(node)].has(flag::ACTIVE) || !self.has::<T>(node) {
                return Ok(());
            }
            self.with(node, |cx, value| work(cx, node, value))
        });
        self.resource_mut::<LoopLists>().0.push(nodes);
        result
    }

    /// Runs the `changed` and `resized` hooks that are due. Those that they cause wait for the next call.
    pub(crate) fn run_change_hooks(&mut self) {
        let (changed, resized) = (self.changed.len(), self.resized.len());
        for index in 0..changed {
            let (column, node) = self.changed[index];
            if let Ok(entry) = self.entry(node) {
                let Hooks { name, changed, .. } = self.component_hooks()[usize::from(column)];
                let scope = self.scope_of(entry);
                self.as_component_hook(node, column, |cx| {
                    cx.run_hook(scope, name, "changed", |cx| changed(cx, node))
                });
            }
        }
        self.changed.drain(..changed);
        for index in 0..resized {
            let node = self.resized[index];
            if let Ok(slot) = self.living_slot(node) {
                self.tree[slot].set(flag::RESIZED, false);
                self.run_on_components(node, "resized", |hooks| hooks.resized);
            }
        }
        self.resized.drain(..resized);
    }

    pub(crate) fn run_detached_hooks(&mut self, node: NodeId) {
        self.run_on_components(node, "detached", |hooks| hooks.detached);
    }

    fn run_on_components(&mut self, node: NodeId, name: &'static str, choose: fn(&Hooks) -> Hook) {
        for column in self.tree.details(Slot::of(node)).columns.clone() {
            let Ok(entry) = self.entry(node) else { return };
            if self.tree.details_of(entry).columns.contains(&column) {
                let hooks = &self.component_hooks()[usize::from(column)];
                let (hook, owner, scope) = (choose(hooks), hooks.name, self.scope_of(entry));
                self.run_hook(scope, owner, name, |cx| hook(cx, node));
            }
        }
    }
}

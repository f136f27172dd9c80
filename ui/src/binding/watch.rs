//! The settling pass that runs the bindings whose state may have changed.

use std::any::{TypeId, type_name, type_name_of_val};
use std::rc::Rc;

use rustc_hash::FxHashSet;
use viewfinder_core::extend::{Step, run_hook, settle_again, stages};
use viewfinder_core::internal::checkpoints::CheckpointBox;
use viewfinder_core::internal::schedule::set_step;
use viewfinder_core::{Bundle, Component, Context, NodeId, Result};

use super::source::{Bindable, BoundTo, Revision};
use crate::focus::scope::BelongsWith;

/// A type of state, for code that does not know it.
#[derive(Clone, Copy)]
struct Source {
    id: TypeId,
    revision: fn(&mut Context) -> Revision,
    changed_owners: fn(&Context, u64) -> Option<&[NodeId]>,
    owner: fn(&Context, NodeId) -> Option<NodeId>,
}

/// A watcher's code, which a checkpoint can clone.
trait Run: FnMut(&mut Context) -> Result {
    fn boxed_clone(&self) -> Box<dyn Run>;
}

impl<F: FnMut(&mut Context) -> Result + Clone + 'static> Run for F {
    fn boxed_clone(&self) -> Box<dyn Run> {
        Box::new(self.clone())
    }
}

impl Clone for Box<dyn Run> {
    fn clone(&self) -> Self {
        (**self).boxed_clone()
    }
}

#[derive(Clone)]
struct Watcher {
    /// It binds the widget's value, and so runs after those that may set its items or its range.
    is_value: bool,
    run: Box<dyn Run>,
    source: Source,
    is_due: bool,
    /// The node whose component it last read.
    owner: Option<NodeId>,
    /// If its last run failed, its source's revision after that. Only the first of a series of failures is reported.
    failed_at: Option<Revision>,
}

#[derive(Clone)]
struct Watchers {
    /// Nodes run in the order in which they got their first watcher.
    turn: u64,
    all: Vec<Watcher>,
}

impl Component for Watchers {
    const IS_PRIVATE: bool = true;
    const CLONE: Option<fn(&Self) -> Self> = Some(Self::clone);
}

/// The nodes of a stage that watch one type of state.
#[derive(Clone)]
struct Watched {
    source: Source,
    revision: Revision,
    nodes: Vec<NodeId>,
    /// The length at which the dead are next dropped.
    sweep_at: usize,
}

#[derive(Clone, Default)]
struct Watching {
    sources: Vec<Watched>,
    /// The nodes that have a watcher which is due.
    due: Vec<NodeId>,
    turns: u64,
}
viewfinder_core::resource!(Watching, Cache);

/// Runs `watcher` for the node when the world next settles, and whenever what it read may have changed.
fn add_watcher(cx: &mut Context, node: NodeId, watcher: Watcher) -> Result {
    set_step(cx, Step::Bindings, run);
    settle_again(cx);
    if !cx.has::<Watchers>(node) {
        let turns = &mut cx.stage_resource_mut::<Watching>().turns;
        *turns += 1;
        let watchers = Watchers { turn: *turns, all: Vec::new() };
        cx.insert(node, watchers)?;
    }
    let (source, revision) = (watcher.source, (watcher.source.revision)(cx));
    let mut sources = std::mem::take(&mut cx.stage_resource_mut::<Watching>().sources);
    let at = sources.iter().position(|known| known.source.id == source.id).unwrap_or_else(|| {
        sources.push(Watched { source, revision, nodes: Vec::new(), sweep_at: 0 });
        sources.len() - 1
    });
    let Watched { nodes, sweep_at, .. } = &mut sources[at];
    if nodes.len() >= *sweep_at {
        nodes.retain(|&node| cx.is_alive(node));
        *sweep_at = 2 * nodes.len() + 64;
    }
    nodes.push(node);
    let watching = cx.stage_resource_mut::<Watching>();
    watching.sources = sources;
    watching.due.push(node);
    cx.get_mut_quietly::<Watchers>(node).map(|Watchers { all, .. }| {
        all.insert(all.partition_point(|other| other.is_value <= watcher.is_value), watcher);
    })
}

/// Has the bindings of the node's value run again, and returns whether there are any.
pub(super) fn rebind_value(cx: &mut Context, node: NodeId) -> bool {
    let all = cx.get_mut_quietly::<Watchers>(node).into_iter().flat_map(|watchers| &mut watchers.all);
    let is_bound = all.filter(|it| it.is_value).map(|it| it.is_due = true).count() > 0;
    if is_bound {
        cx.stage_resource_mut::<Watching>().due.push(node);
    }
    is_bound
}

pub(crate) fn run(cx: &mut Context) {
    let mut next = 0;
    while let Some(&stage) = stages(cx).get(next) {
        next += 1;
        if cx.resource_of_stage::<Watching>(stage).is_some() {
            _ = cx.in_stage(stage, |cx| {
                run_stage(cx);
                Ok(())
            });
        }
    }
}

fn run_stage(cx: &mut Context) {
    let mut sources = std::mem::take(&mut cx.stage_resource_mut::<Watching>().sources);
    sources.iter_mut().for_each(|watched| mark_due(cx, watched));
    let watching = cx.stage_resource_mut::<Watching>();
    watching.sources = sources;
    let mut due = std::mem::take(&mut watching.due);
    due.sort_by_cached_key(|&node| cx.get::<Watchers>(node).map_or(0, |watchers| watchers.turn));
    due.into_iter().for_each(|node| run_node(cx, node));
}

/// Marks the watchers of one type of state whose own state has changed.
fn mark_due(cx: &mut Context, watched: &mut Watched) {
    let (source, now) = (watched.source, (watched.source.revision)(cx));
    let before = std::mem::replace(&mut watched.revision, now);
    if before == now {
        return;
    }
    let changed: Option<FxHashSet<NodeId>> =
        (source.changed_owners)(cx, before.state).map(|owners| owners.iter().copied().collect());
    let near = changed.as_ref().filter(|_| before.owners == now.owners);
    let near = near.and_then(|changed| nodes_under(cx, changed, watched.nodes.len()));
    if near.is_none() {
        watched.nodes.retain(|&node| cx.is_alive(node));
    }
    for &node in near.as_ref().unwrap_or(&watched.nodes) {
        let owner = (source.owner)(cx, node);
        let has_changed =
            changed.as_ref().is_none_or(|changed| owner.is_some_and(|it| changed.contains(&it)));
        let all = cx.get_mut_quietly::<Watchers>(node).into_iter().flat_map(|watchers| &mut watchers.all);
        // What a watcher changed before it failed is no reason to try again.
        let stale = all.filter(|it| {
            it.source.id == source.id && (has_changed || it.owner != owner) && it.failed_at != Some(now)
        });
        if stale.map(|it| it.is_due = true).count() > 0 {
            cx.stage_resource_mut::<Watching>().due.push(node);
        }
    }
}

/// The watching nodes whose bindings may look to any of these owners, unless more than `most` nodes would be searched.
fn nodes_under(cx: &Context, owners: &FxHashSet<NodeId>, most: usize) -> Option<Vec<NodeId>> {
    let bound = cx.iter::<BoundTo>().filter(|(_, to)| owners.contains(&to.node())).map(|(node, _)| node);
    let popups = cx.iter::<BelongsWith>().map(|(node, _)| node);
    let roots = owners.iter().copied().filter(|&owner| cx.stage_of(owner).ok() == Some(cx.stage()));
    let mut all =
        roots.chain(bound).chain(popups).flat_map(|root| std::iter::once(root).chain(cx.descendants(root)));
    let found = all.by_ref().take(most).filter(|&node| cx.has::<Watchers>(node)).collect();
    all.next().is_none().then_some(found)
}

/// A watcher that fails tries again when its state next changes.
fn run_node(cx: &mut Context, node: NodeId) {
    let Ok(mut all) = cx.get_mut_quietly::<Watchers>(node).map(|it| std::mem::take(&mut it.all)) else {
        return;
    };
    for Watcher { run, source, is_due, owner, failed_at, .. } in all.iter_mut().filter(|it| it.is_due) {
        (*is_due, *owner) = (false, (source.owner)(cx, node));
        let (was_failing, mut is_failing) = (failed_at.is_some(), true);
        run_hook(cx, node, type_name::<Watch>(), "binding", |cx| {
            let result = run(cx);
            is_failing = result.is_err();
            if was_failing { Ok(()) } else { result }
        });
        *failed_at = is_failing.then(|| (source.revision)(cx));
    }
    if let Ok(watchers) = cx.get_mut_quietly::<Watchers>(node) {
        all.append(&mut watchers.all);
        watchers.all = all;
    }
}

/// A bundle that derives a value from [a service or a component](Bindable), and acts on it at first and whenever it differs.
///
/// It is read again only after the very service or component that it read was borrowed mutably.
#[must_use]
pub struct Watch(Watcher);

impl std::fmt::Debug for Watch {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Watch").finish_non_exhaustive()
    }
}

impl Watch {
    /// Calls `apply`, on behalf of the node, with each new result of `read`.
    pub fn new<S: Bindable<K>, K, T: PartialEq + 'static>(
        read: impl Fn(&S) -> T + 'static,
        apply: impl FnMut(&mut Context, &T) -> Result + 'static,
    ) -> Self {
        let (read, mut last) = (Rc::new(read), None::<Rc<T>>);
        let mut apply = CheckpointBox::shared(type_name_of_val(&apply), Box::new(apply));
        Self::running::<S, K>(move |cx| {
            let Some(value) = S::source(cx)?.map(&*read) else { return Ok(()) };
            // A value that is not equal to itself, such as NaN, does not count as changed the second time.
            #[allow(clippy::eq_op)]
            let has_changed =
                last.as_deref().is_none_or(|last| *last != value && (last == last || value == value));
            if has_changed {
                // A value that could not be applied is tried again.
                let mut old = last.take();
                (*apply)(cx, &value)?;
                match old.as_mut().and_then(Rc::get_mut) {
                    Some(place) => *place = value,
                    None => old = Some(Rc::new(value)),
                }
                last = old;
            }
            Ok(())
        })
    }

    /// Makes it the binding of a widget's value.
    pub(crate) fn of_value(mut self) -> Self {
        self.0.is_value = true;
        self
    }

    /// Runs whenever state of this type may have changed.
    pub(crate) fn running<S: Bindable<K>, K>(
        run: impl FnMut(&mut Context) -> Result + Clone + 'static,
    ) -> Self {
        let source = Source {
            id: TypeId::of::<S>(),
            revision: S::source_revision,
            changed_owners: S::changed_owners,
            owner: S::owner,
        };
        Self(Watcher {
            run: Box::new(run),
            source,
            is_due: true,
            owner: None,
            failed_at: None,
            is_value: false,
        })
    }
}

impl Bundle for Watch {
    fn attach(self, cx: &mut Context, node: NodeId) -> Result {
        add_watcher(cx, node, self.0)
    }
}

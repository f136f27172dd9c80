//! The settling pass that runs the bindings whose state may have changed.

use std::any::{TypeId, type_name, type_name_of_val};
use std::rc::Rc;

use viewfinder_core::extend::{Step, run_hook, settle_again, stages};
use viewfinder_core::internal::checkpoints::CheckpointBox;
use viewfinder_core::internal::schedule::set_step;
use viewfinder_core::{Bundle, Component, Context, NodeId, Result};

use super::source::Bindable;

type Revision = fn(&mut Context) -> u64;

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
    revision: Revision,
    /// The revision of its source at which it last ran.
    seen: Option<u64>,
    /// Whether its last run failed. Only the first of a series of failures is reported.
    is_failing: bool,
}

#[derive(Clone, Default)]
struct Watchers(Vec<Watcher>);

impl Component for Watchers {
    const IS_PRIVATE: bool = true;
    const CLONE: Option<fn(&Self) -> Self> = Some(Self::clone);
}

/// The nodes of a stage that have watchers.
#[derive(Clone, Default)]
struct Watching {
    nodes: Vec<NodeId>,
    /// Those whose newest watcher has not run yet.
    fresh: Vec<NodeId>,
    /// The length at which the dead are next dropped.
    sweep_at: usize,
    /// Each type of state that was ever watched, and the sum of their revisions.
    sources: Vec<(TypeId, Revision)>,
    revision: u64,
}
viewfinder_core::resource!(Watching, Cache);

/// Runs `watcher` for the node when the world next settles, and whenever its source may have changed.
fn add_watcher(cx: &mut Context, node: NodeId, Watch { source, watcher }: Watch) -> Result {
    set_step(cx, Step::Bindings, run);
    settle_again(cx);
    if !cx.has::<Watchers>(node) {
        cx.insert(node, Watchers::default())?;
        let mut watching = std::mem::take(cx.stage_resource_mut::<Watching>());
        if watching.nodes.len() >= watching.sweep_at {
            watching.nodes.retain(|&node| cx.is_alive(node));
            watching.sweep_at = 2 * watching.nodes.len() + 64;
        }
        watching.nodes.push(node);
        *cx.stage_resource_mut() = watching;
    }
    let watching = cx.stage_resource_mut::<Watching>();
    watching.fresh.push(node);
    if watching.sources.iter().all(|known| known.0 != source) {
        watching.sources.push((source, watcher.revision));
    }
    cx.get_mut_quietly::<Watchers>(node).map(|Watchers(all)| {
        all.insert(all.partition_point(|other| other.is_value <= watcher.is_value), watcher);
    })
}

/// Has the bindings of the node's value run again, and returns whether there are any.
pub(super) fn rebind_value(cx: &mut Context, node: NodeId) -> bool {
    let all = cx.get_mut_quietly::<Watchers>(node).into_iter().flat_map(|all| &mut all.0);
    let is_bound = all.filter(|it| it.is_value).map(|it| it.seen = None).count() > 0;
    if is_bound {
        cx.stage_resource_mut::<Watching>().fresh.push(node);
    }
    is_bound
}

pub(super) fn run(cx: &mut Context) {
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
    let sources = std::mem::take(&mut cx.stage_resource_mut::<Watching>().sources);
    let revision = sources.iter().map(|(_, revision)| revision(cx)).sum();
    let watching = cx.stage_resource_mut::<Watching>();
    watching.sources = sources;
    if std::mem::replace(&mut watching.revision, revision) == revision {
        for node in std::mem::take(&mut watching.fresh) {
            run_node(cx, node);
        }
        return;
    }
    watching.fresh.clear();
    let mut nodes = std::mem::take(&mut watching.nodes);
    nodes.retain(|&node| run_node(cx, node));
    let added = &mut cx.stage_resource_mut::<Watching>().nodes;
    nodes.append(added);
    *added = nodes;
}

/// Returns whether the node is still there. A watcher that fails tries again when its state next changes.
fn run_node(cx: &mut Context, node: NodeId) -> bool {
    let Ok(mut all) = cx.get_mut_quietly::<Watchers>(node).map(|it| std::mem::take(&mut it.0)) else {
        return false;
    };
    for Watcher { run, revision, seen, is_failing, .. } in &mut all {
        let now = revision(cx);
        if seen.replace(now) == Some(now) {
            continue;
        }
        let was_failing = std::mem::replace(is_failing, true);
        run_hook(cx, node, type_name::<Watch>(), "binding", |cx| {
            let result = run(cx);
            *is_failing = result.is_err();
            if was_failing { Ok(()) } else { result }
        });
        if *is_failing {
            // What it changed before it failed is no reason to try again.
            *seen = Some(revision(cx));
        }
    }
    cx.get_mut_quietly::<Watchers>(node).is_ok_and(|watchers| {
        all.append(&mut watchers.0);
        watchers.0 = all;
        true
    })
}

/// A bundle that derives a value from [a service or a component](Bindable), and acts on it at first and whenever it differs.
///
/// It is read again only after a service of the stage, or a component of its type, was borrowed mutably.
#[must_use]
pub struct Watch {
    source: TypeId,
    watcher: Watcher,
}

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
    pub(super) fn of_value(mut self) -> Self {
        self.watcher.is_value = true;
        self
    }

    /// Runs whenever state of this type may have changed.
    pub(super) fn running<S: Bindable<K>, K>(
        run: impl FnMut(&mut Context) -> Result + Clone + 'static,
    ) -> Self {
        Self {
            source: TypeId::of::<S>(),
            watcher: Watcher {
                run: Box::new(run),
                revision: S::source_revision,
                seen: None,
                is_failing: false,
                is_value: false,
            },
        }
    }
}

impl Bundle for Watch {
    fn attach(self, cx: &mut Context, node: NodeId) -> Result {
        add_watcher(cx, node, self)
    }
}

//! Listeners in a saved game.

use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Events, Listener};
use crate::error::Result;
use crate::files::saved_game::document::SavedListener;
use crate::files::saved_game::error::unsaveable;
use crate::files::saved_game::load::Loading;
use crate::files::saved_game::references::Place;
use crate::files::saved_game::register::Saved;
use crate::files::saved_game::write::Saving;
use crate::world::context::Context;
use crate::world::ids::{ListenerId, NodeId, StageId};
use crate::world::registry::short_type_name;

impl Context {
    pub(crate) fn note_listeners_from_setups(&mut self) {
        let events = self.events();
        events.from_setups = events.serials;
    }

    /// The listeners that pass `filter`, in the order they were added. Those that a setup put on the stage's root are
    /// left out: every run adds them again, so they are neither saved nor replaced.
    fn listeners_in_order(&self, filter: impl Fn(&Listener) -> bool) -> Vec<(ListenerId, &Listener)> {
        let Some(events) = self.resource::<Events>() else { return Vec::new() };
        let root = self.scenes[self.stages[self.stage_order[0]].base].root;
        let is_from_setup = |it: &Listener| it.serial <= events.from_setups && it.node == root;
        let mut all: Vec<_> =
            events.listeners.iter().filter(|(_, it)| filter(it) && !is_from_setup(it)).collect();
        all.sort_unstable_by_key(|(_, listener)| listener.serial);
        all
    }

    /// Removes from the stage's root the listeners that a saved game would have had. A subscription goes with its
    /// behaviour.
    pub(crate) fn remove_saved_listeners(&mut self, root: NodeId) {
        let is_saved =
            |it: &Listener| it.node == root && it.added_explicitly.is_some() && it.subscriber.is_none();
        for id in self.listeners_in_order(is_saved).into_iter().map(|(id, _)| id).collect::<Vec<_>>() {
            self.remove_listener(id);
        }
    }
}

impl Saving<'_> {
    pub(crate) fn listeners(&self, stage: StageId) -> Result<Vec<SavedListener>> {
        let (cx, writer, mut all) = (self.cx, &self.writer, Vec::new());
        for (_, listener) in cx.listeners_in_order(|listener| listener.stage == stage) {
            let Some(node) = writer.saved_node(cx, listener.node) else { continue };
            let behaviour = match listener.subscriber.map(|id| writer.behaviours.get(id)) {
                None => None,
                Some(Some(&Place::At(index))) => Some(index),
                Some(_) => continue,
            };
            let function = listener.added_explicitly.map(|event| {
                let call = if behaviour.is_some() { "register_subscription" } else { "register_listener" };
                self.type_place(listener.function).ok_or_else(|| {
                    let why =
                        format!("`{call}` was not given its function, and no component's hook added it");
                    unsaveable(
                        cx,
                        Some(listener.node),
                        format!("a listener for {}", short_type_name(event)),
                        why,
                    )
                })
            });
            all.push(SavedListener { node, function: function.transpose()?, behaviour });
        }
        Ok(all)
    }
}

impl Loading<'_> {
    /// Adds the listeners that no hook has, and gives all of them the order that they had.
    pub(crate) fn restore_listeners(&self, cx: &mut Context) {
        let (mut from_hooks, mut nodes) = (FxHashMap::<_, VecDeque<_>>::default(), FxHashSet::default());
        for (id, listener) in
            cx.listeners_in_order(|it| it.stage == self.stage && it.added_explicitly.is_none())
        {
            from_hooks.entry(listener.node).or_default().push_back(id);
        }
        for saved in &self.document.listeners {
            let node = self.node(saved.node);
            nodes.insert(node);
            match saved.function.map(|place| &self.types[place as usize]) {
                Some(Some(Saved::Listener(listen))) if cx.is_alive(node) => {
                    let behaviour =
                        saved.behaviour.map(|it| self.reader.ids.borrow().behaviours[it as usize]);
                    self.attempt(cx, node, |cx| listen(cx, node, behaviour).map(drop));
                }
                Some(_) => {}
                None => {
                    from_hooks
                        .get_mut(&node)
                        .and_then(VecDeque::pop_front)
                        .inspect(|&id| cx.events().put_last(id));
                }
            }
        }
        let Events { listeners, by_node, .. } = cx.events();
        for node in nodes {
            for (_, ids) in by_node.get_mut(&node).into_iter().flatten() {
                ids.sort_by_key(|id| listeners.get(id).map(|listener| listener.serial));
            }
        }
    }
}

impl Events {
    /// Has a listener hear its stage's events after all others.
    fn put_last(&mut self, id: ListenerId) {
        self.serials += 1;
        let listener = &mut self.listeners[id];
        let ordered = self.by_event.entry(listener.event).or_default();
        ordered.remove(&(listener.stage, std::mem::replace(&mut listener.serial, self.serials)));
        ordered.insert((listener.stage, listener.serial), id);
    }
}

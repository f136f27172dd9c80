//! Behaviours, timers, tweens and services in a saved game.

use std::any::{Any, TypeId};
use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Behaviour;
use super::table::{Behaviours, Entry, State};
use crate::error::Result;
use crate::files::saved_game::document::{SavedBehaviour, Schedule, Value};
use crate::files::saved_game::error::unsaveable;
use crate::files::saved_game::load::Loading;
use crate::files::saved_game::references::{Place, Writer, reading};
use crate::files::saved_game::register::{Saved, SavedTypes};
use crate::files::saved_game::write::{Saving, UNREGISTERED};
use crate::schedule::task::TASK;
use crate::world::context::Context;
use crate::world::ids::{BehaviourId, NodeId, SceneId, StageId};
use crate::world::registry::short_type_name;
use crate::world::service::is_service;

impl Entry {
    pub(super) fn value_type(&self) -> Option<TypeId> {
        self.value.as_deref().map(|value| (value as &dyn Any).type_id())
    }
}

impl Context {
    fn entry_of(&self, id: BehaviourId) -> Option<&Entry> {
        self.resource::<Behaviours>()?.entries.get(id)
    }

    /// Whether a setup put it on the stage's root. Every run does that again, so it is neither saved nor replaced.
    /// A service is the exception, since it holds the app's state.
    fn is_from_setup(&self, id: BehaviourId, entry: &Entry) -> bool {
        self.resource::<Behaviours>().is_some_and(|all| entry.serial <= all.from_setups)
            && entry.node == self.scenes[self.stages[entry.stage].base].root
            && !is_service(self, entry.stage, id)
    }

    pub(crate) fn note_behaviours_from_setups(&mut self) {
        let all = self.behaviours();
        all.from_setups = all.serials;
    }

    /// Whether a hook is running on a behaviour.
    pub(crate) fn is_in_behaviour(&self) -> bool {
        self.resource::<Behaviours>()
            .is_some_and(|all| all.entries.values().any(|entry| entry.value.is_none()))
    }

    /// The behaviours to save, in the order they were added.
    pub(crate) fn number_behaviours(&self, stage: StageId, writer: &mut Writer) -> Vec<BehaviourId> {
        let mut saved = Vec::new();
        for (id, entry) in self.resource::<Behaviours>().into_iter().flat_map(|all| all.entries.iter()) {
            if entry.stage != stage {
                writer.behaviours.insert(id, Place::Elsewhere);
            } else if writer.saved_node(self, entry.node).is_some()
                && !entry.value_type().is_some_and(|id| writer.types.is_transient(id))
                && !self.is_from_setup(id, entry)
            {
                saved.push((entry.serial, id));
            }
        }
        saved.sort_unstable();
        saved
            .iter()
            .zip(0..)
            .for_each(|(&(_, id), index)| _ = writer.behaviours.insert(id, Place::At(index)));
        saved.into_iter().map(|(_, id)| id).collect()
    }

    /// Sets the clock of a stage's hidden scene. The timers that outlast a load keep the time that they had left.
    pub(crate) fn set_clock_of_kept_behaviours(&mut self, base: SceneId, ticks: u64) {
        let before = std::mem::replace(&mut self.scenes[base].ticks, ticks);
        let kept = self.behaviours().entries.iter().filter(|(_, entry)| entry.scene == base);
        for (id, state) in kept.map(|(id, entry)| (id, entry.state)).collect::<Vec<_>>() {
            self.behaviours().entries[id].born = 0;
            if let State::Until(due) = state {
                self.set_state(id, State::Until(ticks.saturating_add(due.saturating_sub(before))));
            }
        }
    }
}

impl Saving<'_> {
    pub(crate) fn behaviour(&self, id: BehaviourId) -> Result<SavedBehaviour> {
        let cx = self.cx;
        let entry = cx.entry_of(id).expect("it was numbered a moment ago");
        let (boxed, kind) = entry.value.as_ref().zip(entry.value_type()).expect("no behaviour is running");
        let what = || match entry.name {
            name if is_service(cx, entry.stage, id) => format!("the service {}", short_type_name(name)),
            name if name.contains("::Update<") => {
                format!("the update {}", &name[name.find('<').unwrap_or(0)..])
            }
            name if name.contains("::") => format!("the behaviour {}", short_type_name(name)),
            name => name.to_owned(),
        };
        let refuse = |why: &str| unsaveable(cx, Some(entry.node), what(), why);
        let value = match (self.writer.types.of(kind), self.type_place(kind)) {
            (Some(Saved::Behaviour(access, _)), Some(place)) => {
                self.whole((access.write)(&**boxed), Some(entry.node), what).map(|value| (place, value))
            }
            (Some(Saved::Function { .. }), Some(place)) => Ok((place, Value::default())),
            _ if entry.name == TASK => {
                Err(refuse("a task cannot be saved; write it as a behaviour or a state machine"))
            }
            _ if entry.name.contains("::Update<") => Err(refuse("`register_function` was not given it")),
            _ => Err(refuse(UNREGISTERED)),
        };
        // A hook makes it again, and that is the same one if it holds nothing or has yet to run.
        let is_new = !entry.started && entry.name != TASK;
        let is_remade =
            entry.is_derived && !is_service(cx, entry.stage, id) && (is_new || boxed.is_stateless());
        Ok(SavedBehaviour {
            node: self.writer.saved_node(cx, entry.node).unwrap_or(0),
            value: value.map(Some).or_else(|error| if is_remade { Ok(None) } else { Err(error) })?,
            from_hook: entry.is_derived.then(|| matching_name(&self.writer.types, entry)),
            schedule: match entry.state {
                State::Awake => Schedule::Awake,
                State::Asleep => Schedule::Asleep,
                State::Until(tick) => Schedule::Until(tick),
                State::Failed | State::Removed => Schedule::Failed,
            },
            has_started: entry.started,
            born: entry.born,
        })
    }
}

/// What tells a behaviour from the others that hooks add to its node.
fn matching_name(types: &SavedTypes, entry: &Entry) -> String {
    let registered = entry.value_type().and_then(|kind| types.name(kind));
    registered.map_or_else(|| short_type_name(entry.name).to_owned(), |name| name.to_string())
}

impl Loading<'_> {
    fn read_behaviour(
        &self,
        (place, value): &(u32, Value),
    ) -> Option<Result<(&'static str, Box<dyn Behaviour>)>> {
        match self.types[*place as usize].as_ref()? {
            Saved::Behaviour(access, _) => {
                Some(reading(&self.reader, || (access.read)(&value.0)).map(|value| (access.name, value)))
            }
            Saved::Function { update, .. } => Some(Ok(update())),
            _ => None,
        }
    }

    /// Removes from the stage's root the behaviours that a saved game would have had.
    pub(crate) fn clear_behaviours(&self, cx: &mut Context, root: NodeId) {
        let is_replaced = |id: BehaviourId, entry: &Entry| match entry.value_type() {
            // A service that the saved game cannot have had stays.
            Some(kind) if is_service(cx, self.stage, id) => {
                self.reader.types.name(kind).is_some_and(|it| self.knew(it))
            }
            kind => {
                !cx.is_from_setup(id, entry) && !kind.is_some_and(|kind| self.reader.types.is_transient(kind))
            }
        };
        let replaced = cx.behaviours_of(root).filter(|(id, entry)| is_replaced(*id, entry));
        for id in replaced.map(|(id, _)| id).collect::<Vec<_>>() {
            cx.remove_behaviour(id);
        }
    }

    fn add_behaviour(&self, cx: &mut Context, index: usize) {
        let saved = &self.document.behaviours[index];
        let (node, Some(value)) = (self.node(saved.node), &saved.value) else { return };
        self.attempt(cx, node, |cx| {
            let Some((name, behaviour)) = self.read_behaviour(value).transpose()? else { return Ok(()) };
            let id = cx.add_named_behaviour(node, name, behaviour, None)?;
            cx.behaviours().entries[id].is_derived = saved.from_hook.is_some();
            self.reader.ids.borrow_mut().behaviours[index] = id;
            if let Some(Saved::Behaviour(_, Some(adopt))) = &self.types[value.0 as usize] {
                adopt(cx, id);
            }
            Ok(())
        });
    }

    /// Adds the behaviours that no hook adds, to those of the nodes that are ready.
    pub(crate) fn add_behaviours(&self, cx: &mut Context, is_ready: &[bool]) {
        for (index, saved) in self.document.behaviours.iter().enumerate() {
            let is_missing = self.reader.ids.borrow().behaviours[index] == BehaviourId::default();
            if is_missing && saved.from_hook.is_none() && is_ready[saved.node as usize] {
                self.add_behaviour(cx, index);
            }
        }
    }

    /// Finds the behaviours that hooks have added again, and removes those that were over when the game was saved.
    pub(crate) fn match_behaviours(&self, cx: &mut Context) {
        let mut added = FxHashMap::<_, VecDeque<_>>::default();
        for (node, _) in self.nodes(cx) {
            for (id, entry) in
                cx.behaviours_of(node).filter(|(id, it)| it.is_derived && !cx.is_from_setup(*id, it))
            {
                let is_registered =
                    entry.value_type().is_some_and(|kind| self.reader.types.of(kind).is_some());
                let name = matching_name(&self.reader.types, entry);
                if !is_registered || self.knew(&name) {
                    added.entry((node, name)).or_default().push_back(id);
                }
            }
        }
        for (index, saved) in self.document.behaviours.iter().enumerate() {
            let (node, Some(name)) = (self.node(saved.node), saved.from_hook.clone()) else { continue };
            match added.get_mut(&(node, name)).and_then(VecDeque::pop_front) {
                Some(id) => self.reader.ids.borrow_mut().behaviours[index] = id,
                None if cx.is_alive(node) => self.add_behaviour(cx, index),
                None => {}
            }
        }
        let mut over: Vec<_> = added.into_values().flatten().collect();
        over.sort_unstable();
        over.into_iter().for_each(|id| _ = cx.remove_behaviour(id));
    }

    /// Gives each behaviour its saved value, its schedule and its turn.
    pub(crate) fn restore_behaviours(&self, cx: &mut Context) {
        let (ids, mut nodes) = (self.reader.ids.borrow().behaviours.clone(), FxHashSet::default());
        for (id, saved) in ids.into_iter().zip(&self.document.behaviours) {
            if !cx.behaviour_exists(id) {
                continue;
            }
            let value = saved.value.as_ref().and_then(|value| self.read_behaviour(value)?.ok());
            let value = value.map(|(name, value)| cx.box_behaviour(name, value));
            let all = cx.behaviours();
            all.serials += 1;
            let entry = &mut all.entries[id];
            (entry.serial, entry.started, entry.born) = (all.serials, saved.has_started, saved.born);
            entry.value = value.or(entry.value.take());
            nodes.insert(entry.node);
            let state = match saved.schedule {
                Schedule::Awake => State::Awake,
                Schedule::Asleep => State::Asleep,
                Schedule::Until(tick) => State::Until(tick),
                Schedule::Failed => State::Failed,
            };
            cx.set_state(id, state);
        }
        let Behaviours { entries, by_node, .. } = cx.behaviours();
        for node in nodes {
            by_node.entry(node).and_modify(|ids| ids.sort_by_key(|id| entries.get(id).map(|it| it.serial)));
        }
        cx.scoped(cx.stage_scope(self.stage), crate::world::service::touch_all);
    }
}

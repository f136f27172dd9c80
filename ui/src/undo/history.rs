//! A value with the steps that led to it.

use std::collections::VecDeque;
use std::ops::Deref;

use viewfinder_core::{Service, StateHasher};

const USUAL_LIMIT: usize = 1000;

/// Names one state of an [`UndoHistory`]. Undoing or redoing to that state gives the same name again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct UndoState(u64);

/// Takes a change back, and when it is called again makes it again.
type Toggle<T> = Box<dyn FnMut(&mut T)>;

struct Step<T> {
    name: String,
    toggles: Vec<Toggle<T>>,
    /// It holds a copy of the whole value, so what follows in the same step needs none.
    has_copy: bool,
    state: UndoState,
}

/// An app's document, with named steps to undo and redo, and a mark for whether it is saved. It is a [`Service`], and
/// reads as the document itself.
///
/// ```
/// # use viewfinder_ui::UndoHistory;
/// let mut names = UndoHistory::new(vec!["door"]);
/// names.edit("Add key", |names| names.push("key"));
/// assert_eq!((names.len(), names.undo_name(), names.is_modified()), (2, Some("Add key"), true));
/// names.undo();
/// assert_eq!((names.len(), names.redo_name(), names.is_modified()), (1, Some("Add key"), false));
/// ```
pub struct UndoHistory<T> {
    value: T,
    done: VecDeque<Step<T>>,
    undone: Vec<Step<T>>,
    /// The step that has begun and not ended.
    open: Option<Step<T>>,
    /// The state before the oldest step.
    first: UndoState,
    saved: Option<UndoState>,
    states: u64,
    /// The newest step was made after the one before it with nothing undone in between.
    can_merge: [bool; 2],
    limit: usize,
}

impl<T: std::fmt::Debug> std::fmt::Debug for UndoHistory<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("UndoHistory").field("value", &self.value).finish_non_exhaustive()
    }
}

impl<T> Deref for UndoHistory<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T: Default + 'static> Default for UndoHistory<T> {
    fn default() -> Self {
        Self::new(T::default())
    }
}

impl<T: 'static> Service for UndoHistory<T> {
    fn hash_state(&self, hasher: &mut StateHasher) {
        hasher.add((self.state(), self.saved, self.done.len(), self.undone.len()));
    }
}

impl<T: 'static> UndoHistory<T> {
    /// A document with nothing to undo, which counts as saved.
    pub fn new(value: T) -> Self {
        Self {
            value,
            done: VecDeque::new(),
            undone: Vec::new(),
            open: None,
            first: UndoState(0),
            saved: Some(UndoState(0)),
            states: 0,
            can_merge: [false; 2],
            limit: USUAL_LIMIT,
        }
    }

    /// Keeps this many steps, in place of 1,000.
    #[must_use]
    pub fn with_limit(self, steps: usize) -> Self {
        Self { limit: steps, ..self }
    }

    /// Takes another document, as when a file is opened. There is then nothing to undo, and it counts as saved.
    pub fn reset(&mut self, value: T) {
        let first = self.new_state();
        *self =
            Self { first, saved: Some(first), states: self.states, limit: self.limit, ..Self::new(value) };
    }

    /// Changes the document, as a step with this name. The step keeps a copy of all of it, so for a large one use
    /// [`edit_part`](Self::edit_part). A change that leaves it as it was is no step.
    pub fn edit<R>(&mut self, name: impl Into<String>, change: impl FnOnce(&mut T) -> R) -> R
    where
        T: Clone + PartialEq,
    {
        if self.open.as_ref().is_some_and(|step| step.has_copy) {
            return change(self.change_in_step());
        }
        let count = self.states;
        let result = self.edit_part(name, |whole| whole, change);
        if let Some(step) = self.open.as_mut().filter(|_| self.states != count) {
            step.has_copy = true;
        }
        result
    }

    /// Like [`edit`](Self::edit), but the step keeps a copy only of the part that `part` gives:
    /// `history.edit_part("Rename", move |level| &mut level.things[index], |thing| thing.name = name)`.
    pub fn edit_part<P: Clone + PartialEq + 'static, R>(
        &mut self,
        name: impl Into<String>,
        part: impl Fn(&mut T) -> &mut P + 'static,
        change: impl FnOnce(&mut P) -> R,
    ) -> R {
        // The change is made to the copy, so that one which panics leaves the document whole.
        let mut other = part(&mut self.value).clone();
        let result = change(&mut other);
        if other != *part(&mut self.value) {
            self.add(name.into(), Box::new(move |value| std::mem::swap(part(value), &mut other)));
        }
        result
    }

    /// Makes a change with `redo`, as a step that `undo` takes back. It is for a change of which no copy should be kept.
    pub fn apply(
        &mut self,
        name: impl Into<String>,
        mut redo: impl FnMut(&mut T) + 'static,
        mut undo: impl FnMut(&mut T) + 'static,
    ) {
        let mut is_done = false;
        let toggle = move |value: &mut T| {
            is_done = !is_done;
            if is_done { redo(value) } else { undo(value) }
        };
        self.add(name.into(), Box::new(toggle));
    }

    /// Makes all edits from now on one step with this name, as for a drag, until [`commit`](Self::commit) or
    /// [`cancel`](Self::cancel).
    pub fn begin(&mut self, name: impl Into<String>) {
        self.commit();
        self.open =
            Some(Step { name: name.into(), toggles: Vec::new(), has_copy: false, state: self.state() });
    }

    /// Ends the step that has begun, if any. One with no edits is dropped.
    pub fn commit(&mut self) {
        if let Some(step) = self.open.take().filter(|step| !step.toggles.is_empty()) {
            self.undone.clear();
            self.can_merge = [self.can_merge[1], true];
            self.done.push_back(step);
            let excess = self.done.len().saturating_sub(self.limit);
            self.first = self.done.drain(..excess).next_back().map_or(self.first, |oldest| oldest.state);
        }
    }

    /// Takes back the step that has begun, if any. What could be redone before it still can.
    pub fn cancel(&mut self) {
        let toggles = self.open.take().into_iter().flat_map(|step| step.toggles);
        toggles.rev().for_each(|mut toggle| toggle(&mut self.value));
    }

    /// Makes the newest step part of the one before it, if that has the same name and nothing was undone or saved in
    /// between. Call it after each of a run of small edits, such as nudges by an arrow key.
    pub fn merge_with_previous(&mut self) {
        let mut steps = self.done.iter().rev();
        let is_run = steps
            .next()
            .zip(steps.next())
            .is_some_and(|(new, old)| new.name == old.name && self.saved != Some(old.state));
        if is_run
            && self.can_merge == [true; 2]
            && self.open.is_none()
            && let Some((mut new, old)) = self.done.pop_back().zip(self.done.back_mut())
        {
            old.toggles.append(&mut new.toggles);
            (old.state, self.can_merge[0]) = (new.state, false);
        }
    }

    /// Takes back the newest step, and returns whether there was one.
    pub fn undo(&mut self) -> bool {
        self.commit();
        let Some(mut step) = self.done.pop_back() else { return false };
        step.toggles.iter_mut().rev().for_each(|toggle| toggle(&mut self.value));
        self.undone.push(step);
        self.can_merge = [false; 2];
        true
    }

    /// Makes the step again that was last undone, and returns whether there was one.
    pub fn redo(&mut self) -> bool {
        self.commit();
        let Some(mut step) = self.undone.pop() else { return false };
        step.toggles.iter_mut().for_each(|toggle| toggle(&mut self.value));
        self.done.push_back(step);
        true
    }

    /// The name of the step that [`undo`](Self::undo) would take back.
    pub fn undo_name(&self) -> Option<&str> {
        self.changing().or(self.done.back()).map(|step| &*step.name)
    }

    /// The name of the step that [`redo`](Self::redo) would make again.
    pub fn redo_name(&self) -> Option<&str> {
        self.undone.last().filter(|_| self.changing().is_none()).map(|step| &*step.name)
    }

    /// The state that it is in.
    pub fn state(&self) -> UndoState {
        self.changing().or(self.done.back()).map_or(self.first, |step| step.state)
    }

    /// Notes which state is on the disk, or that none is. Take the [`state`](Self::state) when the saving starts, since
    /// the user may edit before it ends.
    pub fn set_saved(&mut self, state: impl Into<Option<UndoState>>) {
        self.saved = state.into();
    }

    /// Whether it differs from what was saved. Undoing or redoing to the saved state makes this false again.
    pub fn is_modified(&self) -> bool {
        self.saved != Some(self.state())
    }

    fn changing(&self) -> Option<&Step<T>> {
        self.open.as_ref().filter(|step| !step.toggles.is_empty())
    }

    fn new_state(&mut self) -> UndoState {
        self.states += 1;
        UndoState(self.states)
    }

    fn add(&mut self, name: String, mut toggle: Toggle<T>) {
        let is_alone = self.open.is_none();
        if is_alone {
            self.begin(name);
        }
        toggle(self.change_in_step());
        self.open.iter_mut().zip([toggle]).for_each(|(step, toggle)| step.toggles.push(toggle));
        if is_alone {
            self.commit();
        }
    }

    /// The value, for a change that the open step can take back already.
    fn change_in_step(&mut self) -> &mut T {
        let state = self.new_state();
        self.open.iter_mut().for_each(|step| step.state = state);
        &mut self.value
    }

    /// Sets a part again that the open step began by setting, with no further copy.
    pub(super) fn set_part<P: Clone + PartialEq + 'static>(
        &mut self,
        name: &str,
        part: impl Fn(&mut T) -> &mut P + 'static,
        value: &P,
    ) {
        match self.changing().is_some_and(|step| step.name == name) {
            true => part(self.change_in_step()).clone_from(value),
            false => self.edit_part(name, part, |part| part.clone_from(value)),
        }
    }

    /// The value, for reading it through an accessor that takes `&mut`.
    pub(super) fn value_for_reading(&mut self) -> &mut T {
        &mut self.value
    }
}

//! Undo and redo.

use std::collections::VecDeque;

use super::selection::Selection;

/// The oldest steps are forgotten beyond either of these. The newest is always kept.
pub(super) const MAX_STEPS: usize = 1000;
pub(super) const MAX_BYTES: usize = 64 << 20;

/// What made an edit, which decides whether it joins the one before.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Cause {
    Typing,
    Backspace,
    Delete,
    /// A paste, a cut or the like: always a step of its own.
    Other,
}

/// `removed` gave way to `inserted` at byte `at`.
#[derive(Clone, Debug)]
pub(super) struct Step {
    pub at: usize,
    pub removed: String,
    pub inserted: String,
    pub selection_before: Selection,
    pub cause: Cause,
}

impl Step {
    fn bytes(&self) -> usize {
        self.removed.len() + self.inserted.len()
    }

    /// Takes in the next edit if a user would see the two as one: a word with the spaces after it, or a run of
    /// deletions.
    fn absorb(&mut self, next: &Step) -> bool {
        let starts_word =
            self.inserted.ends_with(char::is_whitespace) && !next.inserted.starts_with(char::is_whitespace);
        match (self.cause, next.cause) {
            (Cause::Typing, Cause::Typing)
                if next.removed.is_empty() && next.at == self.at + self.inserted.len() && !starts_word =>
            {
                self.inserted.push_str(&next.inserted);
            }
            (Cause::Backspace, Cause::Backspace) if next.at + next.removed.len() == self.at => {
                self.removed.insert_str(0, &next.removed);
                self.at = next.at;
            }
            (Cause::Delete, Cause::Delete) if next.at == self.at => self.removed.push_str(&next.removed),
            _ => return false,
        }
        true
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct History {
    done: VecDeque<Step>,
    undone: Vec<Step>,
    /// Of the steps in `done`.
    bytes: usize,
    /// Whether the next edit may join the last.
    open: bool,
}

impl History {
    pub fn record(&mut self, step: Step) {
        self.undone.clear();
        self.bytes += step.bytes();
        if !(self.open && self.done.back_mut().is_some_and(|last| last.absorb(&step))) {
            self.done.push_back(step);
        }
        self.open = true;
        while self.done.len() > MAX_STEPS || self.bytes > MAX_BYTES && self.done.len() > 1 {
            self.bytes -= self.done.pop_front().map_or(0, |oldest| oldest.bytes());
        }
    }

    /// Makes the next edit a step of its own.
    pub fn close_step(&mut self) {
        self.open = false;
    }

    pub fn can_undo(&self) -> bool {
        !self.done.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.undone.is_empty()
    }

    pub fn undo(&mut self) -> Option<&Step> {
        let step = self.done.pop_back()?;
        self.open = false;
        self.bytes -= step.bytes();
        self.undone.push(step);
        self.undone.last()
    }

    pub fn redo(&mut self) -> Option<&Step> {
        let step = self.undone.pop()?;
        self.open = false;
        self.bytes += step.bytes();
        self.done.push_back(step);
        self.done.back()
    }
}

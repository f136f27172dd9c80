//! The handlers of commands, and which of them a command reaches.

use std::rc::Rc;

use viewfinder_core::extend::{as_handler, is_running, settle_again};
use viewfinder_core::{Bundle, Component, Context, Error, NodeId, Result};

use super::command::Command;
use crate::binding::{Bindable, Watch, commit_where, run_bindings};
use crate::focus::scope::{is_inside, working_focus};
use crate::widget::disabled::is_disabled;

type Run = Rc<dyn Fn(&mut Context) -> Result>;

/// How a command shows just now.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct CommandState {
    pub label: String,
    pub is_enabled: bool,
    pub is_checked: Option<bool>,
}

#[derive(Clone)]
struct Entry {
    command: Command,
    run: Run,
    needs_focus: bool,
    state: CommandState,
}

#[derive(Clone, Default)]
pub(super) struct Handlers(Vec<Entry>);

impl Component for Handlers {
    const IS_PRIVATE: bool = true;
    const IS_UI: bool = true;
    const CLONE: Option<fn(&Self) -> Self> = Some(Self::clone);
}

/// A bundle that does a [`Command`], while its node is shown and enabled. [`Command::runs`] makes one.
#[must_use]
pub struct CommandHandler {
    entry: Entry,
    watches: Vec<Watch>,
}

impl std::fmt::Debug for CommandHandler {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("CommandHandler").field(&self.entry.command).finish()
    }
}

impl CommandHandler {
    /// Does the command only while the focus is on its node, in that, or on what a camera in it shows. It then comes before
    /// any other handler, so Delete in a list does not delete on the canvas.
    pub fn while_focused(mut self) -> Self {
        self.entry.needs_focus = true;
        self
    }

    /// Disables the command while this does not hold.
    pub fn enabled_if<S: Bindable<K>, K>(self, holds: impl Fn(&S) -> bool + 'static) -> Self {
        self.following(holds, |state, &holds| state.is_enabled = holds)
    }

    /// Shows the command as ticked or pressed while this holds.
    pub fn checked_if<S: Bindable<K>, K>(self, holds: impl Fn(&S) -> bool + 'static) -> Self {
        self.following(holds, |state, &holds| state.is_checked = Some(holds))
    }

    /// Shows the command under this label, such as "Undo Move" or a translation.
    pub fn label_with<S: Bindable<K>, K>(self, label: impl Fn(&S) -> String + 'static) -> Self {
        self.following(label, |state, label| state.label.clone_from(label))
    }

    fn following<S: Bindable<K>, K, T: PartialEq + 'static>(
        mut self,
        read: impl Fn(&S) -> T + 'static,
        write: fn(&mut CommandState, &T),
    ) -> Self {
        let command = self.entry.command;
        self.watches.push(Watch::new(read, move |cx, value| {
            let entries = cx.get_mut::<Handlers>(cx.node())?.0.iter_mut();
            entries.filter(|entry| entry.command == command).for_each(|entry| write(&mut entry.state, value));
            Ok(())
        }));
        self
    }
}

impl Bundle for CommandHandler {
    fn attach(self, cx: &mut Context, node: NodeId) -> Result {
        let command = self.entry.command;
        if !cx.has::<Handlers>(node) {
            cx.insert(node, Handlers::default())?;
        }
        let Handlers(entries) = cx.get_mut(node)?;
        if entries.iter().any(|entry| entry.command == command) {
            return Err(Error::other(format!("the node handles the command {:?} already", command.label())));
        }
        entries.push(self.entry);
        settle_again(cx);
        for shortcut in command.shortcuts.into_iter().flatten() {
            let applies = move |cx: &Context| handler_of(cx, command) == Some(node);
            cx.insert(node, shortcut.runs_if(applies, move |cx| run_on(cx, node, command).map(drop)))?;
        }
        self.watches.into_iter().try_for_each(|watch| watch.attach(cx, node))
    }
}

impl Command {
    /// A bundle that calls `handler` when the command is chosen in any way.
    pub fn runs(self, handler: impl Fn(&mut Context) -> Result + 'static) -> CommandHandler {
        let state = CommandState { label: self.label().into(), is_enabled: true, is_checked: None };
        let entry = Entry { command: self, run: Rc::new(handler), needs_focus: false, state };
        CommandHandler { entry, watches: Vec::new() }
    }

    /// Does the command as if the user had chosen it, and returns whether it was enabled.
    pub fn run(self, cx: &mut Context) -> Result<bool> {
        handler_of(cx, self).map_or(Ok(false), |node| run_on(cx, node, self))
    }

    /// How it shows, by the handler that it reaches.
    pub(crate) fn state(self, cx: &Context) -> CommandState {
        let state =
            handler_of(cx, self).and_then(|node| entry(cx, node, self)).map(|entry| entry.state.clone());
        state.unwrap_or_else(|| CommandState {
            label: self.label().into(),
            is_enabled: false,
            is_checked: None,
        })
    }
}

fn entry(cx: &Context, node: NodeId, command: Command) -> Option<&Entry> {
    cx.get::<Handlers>(node).ok()?.0.iter().find(|entry| entry.command == command)
}

/// The nodes of this stage whose handlers can be reached.
pub(super) fn usable_handlers(cx: &Context) -> impl Iterator<Item = NodeId> {
    let nodes = cx.iter::<Handlers>().map(|(node, _)| node);
    nodes.filter(|&node| cx.is_shown(node) && is_running(cx, node) && !is_disabled(cx, node))
}

/// The commands that have handlers, each once.
pub(super) fn handled_commands(cx: &Context) -> Vec<Command> {
    let entries = usable_handlers(cx).filter_map(|node| cx.get::<Handlers>(node).ok()).flat_map(|all| &all.0);
    let mut seen = rustc_hash::FxHashSet::default();
    entries.map(|entry| entry.command).filter(|&command| seen.insert(command)).collect()
}

/// Of the handlers that need the focus and have it, the innermost; or else the newest of the others.
pub(super) fn handler_of(cx: &Context, command: Command) -> Option<NodeId> {
    let (focus, mut focused, mut other) = (working_focus(cx), None, None);
    for node in usable_handlers(cx) {
        match entry(cx, node, command).map(|entry| entry.needs_focus) {
            Some(false) => other = Some(node),
            Some(true) if focus.is_some_and(|focus| is_inside(cx, focus, node)) => {
                focused = focused.filter(|&inner| is_inside(cx, inner, node)).or(Some(node));
            }
            _ => {}
        }
    }
    focused.or(other)
}

pub(super) fn run_on(cx: &mut Context, node: NodeId, command: Command) -> Result<bool> {
    commit_where(cx, |_, _| true);
    run_bindings(cx);
    let Some(run) = entry(cx, node, command).filter(|it| it.state.is_enabled).map(|it| Rc::clone(&it.run))
    else {
        return Ok(false);
    };
    cx.as_node(node, |cx| as_handler(cx, &*run)).map(|()| true)
}

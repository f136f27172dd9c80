//! A command's button, which follows its state.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;
use viewfinder_core::extend::{Step, add_step_after, component_revision, stages};
use viewfinder_core::{Bundle, Component, Context, NodeId, Result};

use super::command::Command;
use super::handler::{CommandState, Handlers, usable_handlers};
use crate::focus::scope::working_focus;
use crate::{Button, Tooltip, Ui};

#[derive(Clone)]
struct CommandButton {
    command: Command,
    shown: Option<CommandState>,
}

/// A hash of all that decided the states of a stage's buttons.
#[derive(Clone, Default)]
struct Shown(Option<u64>);
viewfinder_core::resource!(Shown, Cache);

impl Component for CommandButton {
    const IS_PRIVATE: bool = true;
    const CLONE: Option<fn(&Self) -> Self> = Some(Self::clone);

    fn attached(cx: &mut Context, _: NodeId) -> Result {
        cx.stage_resource_mut::<Shown>().0 = None;
        add_step_after(cx, Step::Focus, follow_all);
        Ok(())
    }
}

impl Command {
    /// A bundle for a toolbar's button, which shows its icon or else its label. A click leaves the focus where it is.
    pub fn button(self) -> impl Bundle {
        self.on_button(
            self.icon
                .map_or_else(|| Button::new("").plain(), |icon| Button::icon_only(icon, ""))
                .pointer_only(),
        )
    }

    /// Like [`button`](Self::button), for a button that looks as you have made it. It gets the command's label.
    pub fn on_button(self, button: Button) -> impl Bundle {
        (button.on_click(move |cx| self.run(cx).map(drop)), CommandButton { command: self, shown: None })
    }
}

fn follow_all(cx: &mut Context) -> Result {
    let mut next = 0;
    while let Some(&stage) = stages(cx).get(next) {
        next += 1;
        if cx.resource_of_stage::<Shown>(stage).is_some() {
            cx.in_stage(stage, follow)?;
        }
    }
    Ok(())
}

fn follow(cx: &mut Context) -> Result {
    let start = FxBuildHasher.hash_one((component_revision::<Handlers>(cx), working_focus(cx)));
    let now = usable_handlers(cx).fold(start, |hash, node| FxBuildHasher.hash_one((hash, node)));
    if cx.stage_resource_mut::<Shown>().0.replace(now) == Some(now) {
        return Ok(());
    }
    let states = cx.iter::<CommandButton>().map(|(node, button)| (node, button, button.command.state(cx)));
    let stale = states.filter(|(_, button, state)| button.shown.as_ref() != Some(state));
    for (node, command, state) in
        stale.map(|(node, button, state)| (node, button.command, state)).collect::<Vec<_>>()
    {
        let button = cx.get_mut::<Button>(node)?;
        button.set_label(&state.label);
        state.is_checked.into_iter().for_each(|is_checked| button.set_selected(is_checked));
        let hint = command.shortcuts[0].map_or(String::new(), |shortcut| format!(" ({shortcut})"));
        cx.insert(node, Tooltip::new(format!("{}{hint}", state.label)))?;
        cx.set_disabled(node, !state.is_enabled)?;
        cx.get_mut_quietly::<CommandButton>(node)?.shown = Some(state);
    }
    Ok(())
}

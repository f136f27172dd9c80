//! Finding a command by typing a part of its name.

use viewfinder_core::{Bundle, Component, Context, Listen, NodeId, Result, Unsaved};
use viewfinder_input::{Click, Focusable, Input, KeepsFocus, Key, KeyDown};

use super::command::Command;
use super::handler::{handled_commands, handler_of, run_on};
use crate::{
    Anchor, AutoFocus, Icon, Label, Layout, List, Panel, Popup, PopupClosed, TextField, Ui, ValueWidget,
};

const MOST_ROWS: usize = 10;

/// A bundle that handles [`Command::PALETTE`]: it opens a list of the commands that are enabled, which typing narrows.
#[derive(Clone, Copy, Debug, Default)]
pub struct CommandPalette;

impl Bundle for CommandPalette {
    fn attach(self, cx: &mut Context, node: NodeId) -> Result {
        Command::PALETTE.runs(open).attach(cx, node)
    }
}

#[derive(Clone)]
struct Offer {
    command: Command,
    label: String,
    handler: NodeId,
}

/// On the node that the palette hangs from.
#[derive(Clone, Default)]
struct Offers {
    all: Vec<Offer>,
    shown: Vec<Offer>,
    chosen: Option<Offer>,
}

impl Component for Offers {
    const IS_PRIVATE: bool = true;
    const CLONE: Option<fn(&Self) -> Self> = Some(Self::clone);
}

/// How well a label fits what was typed, from 0 for best. Both are in lower case.
fn rank(label: &str, typed: &str) -> Option<u8> {
    let starts_word = |word: &str| label.split_whitespace().any(|own| own.starts_with(word));
    let mut letters = label.chars();
    let fits = [
        label.starts_with(typed),
        typed.split_whitespace().all(starts_word),
        label.contains(typed),
        typed.chars().filter(|it| !it.is_whitespace()).all(|wanted| letters.any(|own| own == wanted)),
    ];
    (0..).zip(fits).find(|fit| fit.1).map(|fit| fit.0)
}

fn narrow(cx: &mut Context, anchor: NodeId, list: NodeId, typed: &str) -> Result {
    let (offers, typed) = (cx.get_mut_quietly::<Offers>(anchor)?, typed.trim().to_lowercase());
    let rank_of = |offer: &Offer| rank(&offer.label.to_lowercase(), &typed);
    offers.shown = offers.all.iter().filter(|offer| rank_of(offer).is_some()).cloned().collect();
    offers.shown.sort_by_cached_key(rank_of);
    let labels: Vec<String> = offers.shown.iter().map(|offer| offer.label.clone()).collect();
    let height = (cx.theme().control_height - 2.0) * labels.len().min(MOST_ROWS) as f32 + 8.0;
    cx.insert(list, Layout::new().height(height))?;
    cx.set_visible(list, !labels.is_empty())?;
    let list = cx.get_mut::<List>(list)?;
    list.set_items(labels);
    list.set_value(Some(0));
    Ok(())
}

fn build_row(cx: &mut Context, anchor: NodeId, row: usize) -> Result {
    let Offer { command, label, .. } = cx.get::<Offers>(anchor)?.shown[row].clone();
    cx.spawn((Label::new(label).ellipsis(), Layout::new().grow()));
    command.shortcuts[0].map_or(Ok(()), |shortcut| cx.spawn(Label::caption(shortcut.to_string())).finish())
}

fn open(cx: &mut Context) -> Result {
    let offer = |command: Command| {
        let state =
            Some(command.state(cx)).filter(|state| state.is_enabled && command != Command::PALETTE)?;
        Some(Offer { command, label: state.label, handler: handler_of(cx, command)? })
    };
    let mut all: Vec<Offer> = handled_commands(cx).into_iter().filter_map(offer).collect();
    all.sort_by_cached_key(|offer| offer.label.to_lowercase());
    let screen = cx.active_screen();
    let width = (cx.canvas(screen)?.rect().width() - 16.0).clamp(1.0, 460.0);
    let place = Layout::new().anchor(Anchor::Top).size(1.0, 1.0).margin([56.0, 0.0, 0.0, 0.0]);
    let anchor = cx.spawn((Offers { all, ..Offers::default() }, place, Unsaved)).on(screen).try_id()?;
    // The command runs once the palette has gone and the focus is back.
    cx.listen(anchor, move |cx, _: &PopupClosed| {
        let chosen = cx.get_mut_quietly::<Offers>(anchor)?.chosen.take();
        cx.despawn(anchor);
        chosen.map_or(Ok(()), |offer| run_on(cx, offer.handler, offer.command).map(drop))
    })?;
    let column = Layout::column().width(width).padding(8.0).gap(6.0);
    let popup = cx.spawn((Popup::below(anchor).centered(), Panel::floating(), column)).try_id()?;
    let list = List::new([""; 0]).build_rows(move |cx, row| build_row(cx, anchor, row));
    let list = cx.spawn((list, KeepsFocus)).child_of(popup).try_id()?;
    cx.remove::<Focusable>(list)?;
    let choose = move |cx: &mut Context| {
        let row = cx.get::<List>(list)?.value();
        let offers = cx.get_mut_quietly::<Offers>(anchor)?;
        offers.chosen = row.and_then(|row| offers.shown.get(row).cloned());
        _ = offers.chosen.is_some() && cx.despawn(popup);
        Ok(())
    };
    cx.listen(list, move |cx, click: &Click| if click.target == Some(list) { Ok(()) } else { choose(cx) })?;
    let arrows = Listen::new(move |cx: &mut Context, press: &KeyDown| {
        let (count, at) = cx.get::<List>(list).map(|list| (list.count(), list.value().unwrap_or(0)))?;
        let next = match press.logical {
            Key::ArrowDown => at + 1,
            Key::ArrowUp => at + count.saturating_sub(1),
            _ => return Ok(()),
        };
        cx.consume_event();
        cx.get_mut::<List>(list).map(|list| list.set_value(next.checked_rem(count)))
    });
    let field = TextField::new("").placeholder("Type a command").icon(Icon::Search);
    let field =
        field.on_change(move |cx, typed| narrow(cx, anchor, list, typed)).on_submit(move |cx, _| choose(cx));
    let field = cx.spawn((arrows, field, AutoFocus)).child_of(popup).try_id()?;
    cx.set_child_index(field, 0)?;
    narrow(cx, anchor, list, "")
}

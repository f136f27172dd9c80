//! What a dock space shows of its tree: a card for each pane, a divider for each split, and the strips of tabs.

use rustc_hash::FxHashMap;
use viewfinder_core::{Component, Context, NodeId, Rect, Result};

use super::api::Windows;
use super::dock_layout::{LEAST_PANE, Room, span_of};
use super::dock_space::DockSpace;
use super::dock_tree::{DockTree, Entry, Pane};
use super::paint::{BUTTON, TitleBar};
use super::parts::{place_part, snapped};
use super::window::{BAR, FRAME, FloatingWindow, Presentation};
use super::workspace::{Work, rearrange, shows_tab};
use crate::containers::Divider;
use crate::menus::{TAB_MENU_WIDTH, open_tab_menu, tab_menu_button};
use crate::widget::strip::shown_run;
use crate::{Layout, Panel, TextContext, TextWidth, Ui};

/// The rectangle of each open window that is docked, and its tab.
pub(super) type Docked = FxHashMap<NodeId, (Rect, Presentation)>;

/// On the button that lists a pane's tabs: that pane's index in the tree.
#[derive(Clone)]
struct ListsPane(usize);

impl Component for ListsPane {
    const IS_PRIVATE: bool = true;
    const CLONE: Option<fn(&Self) -> Self> = Some(Self::clone);
}

/// The space's tree, brought up to date with its windows and with the sizes at which it is first shown.
fn current_tree(cx: &mut Context, node: NodeId, desk: Rect) -> Result<DockTree> {
    let space = cx.get_mut_quietly::<DockSpace>(node)?;
    let (mut tree, is_steady) = (space.tree.clone(), std::mem::replace(&mut space.desk, desk) == desk);
    tree.retain(|window| cx.has::<FloatingWindow>(window));
    // A cancelled drag puts back a tree from before windows may have been opened or closed.
    for tab in tree.tabs().filter(|tab| tab.is_open != shows_tab(cx, tab.window)).collect::<Vec<_>>() {
        tree.set_open(tab.window, !tab.is_open);
    }
    if !desk.is_empty() && tree.has_new_splits(&tree.rooms(desk)) {
        // Layout can take more than one round to give the space its box.
        if is_steady { tree.hold_sizes(desk, cx.scale_factor(), None) } else { rearrange(cx) }
    }
    Ok(tree)
}

/// Gives a dock space its cards and dividers, and tells where its windows go.
pub(super) fn place_panes(cx: &mut Context, node: NodeId, desk: Rect) -> Result<Docked> {
    let tree = current_tree(cx, node, desk)?;
    let space = cx.get::<DockSpace>(node)?;
    let (mut old_dividers, mut old_cards) =
        (space.dividers.clone().into_iter(), space.cards.clone().into_iter());
    let (mut dividers, mut cards, mut docked) = (Vec::new(), Vec::new(), Docked::default());
    for (id, (entry, room)) in tree.0.iter().zip(tree.rooms(desk)).enumerate() {
        let Some(Room { rect, divider }) = room else { continue };
        let on_pixels = snapped(cx, rect);
        let room = on_pixels.translated(-desk.min);
        match (entry, divider) {
            (Entry::Split(split), Some(at)) => {
                let axis = split.axis();
                let share = ((at - on_pixels.min[axis]) / span_of(room, axis).max(1.0)).clamp(0.0, 1.0);
                let divider = Divider { axis, share, least: LEAST_PANE, room, id, has_line: false };
                dividers.push(divider.place(cx, node, old_dividers.next().unwrap_or_default())?);
            }
            (Entry::Pane(pane), _) if !pane.is_free => {
                let card = old_cards.next().filter(|&card| cx.is_alive(card)).map_or_else(
                    || cx.spawn((Panel::new(), Layout::new().free())).child_of(node).try_id(),
                    Ok,
                )?;
                place_part(cx, card, Some(room))?;
                cards.push(card);
                let overflows = place_tabs(cx, pane, on_pixels, &mut docked)?;
                place_tab_menu(cx, node, card, overflows.then_some(id))?;
            }
            _ => {}
        }
    }
    old_dividers.chain(old_cards).for_each(|spare| _ = cx.despawn(spare));
    *cx.get_mut_quietly(node)? = DockSpace { tree, desk, dividers, cards };
    Ok(docked)
}

/// The width of a window's tab, with room for its close button.
fn tab_width(cx: &mut Context, node: NodeId) -> Result<f32> {
    let window = cx.get::<FloatingWindow>(node)?;
    if let Some(width) = window.tab_width {
        return Ok(width);
    }
    let text = cx.measure_text(&window.title, &TitleBar::style(cx.theme()), TextWidth::MaxContent);
    let width = (text.x.ceil() + 42.0 + window.icon.map_or(0.0, |_| cx.theme().icon_size() + 6.0)).min(240.0);
    cx.resource_mut::<Work>().updated += 1;
    cx.get_mut_quietly::<FloatingWindow>(node)?.tab_width = Some(width);
    Ok(width)
}

/// Shares out a pane's strip among its tabs, and returns whether some were left out.
fn place_tabs(cx: &mut Context, pane: &Pane, room: Rect, docked: &mut Docked) -> Result<bool> {
    let tabs: Vec<NodeId> = pane.open_tabs().collect();
    let selected = tabs.iter().position(|&tab| Some(tab) == pane.selected_window());
    let mut widths = tabs.iter().map(|&tab| tab_width(cx, tab)).collect::<Result<Vec<f32>>>()?;
    let mut length = (room.width() - 2.0 * FRAME).max(0.0);
    if widths.iter().sum::<f32>() > length {
        // Only the selected tab shows its close button.
        let others = widths.iter_mut().enumerate().filter(|(place, _)| Some(*place) != selected);
        others.for_each(|(_, width)| *width -= BUTTON - 2.0);
    }
    let was_shown = |&tab: &NodeId| {
        let before = cx.get::<FloatingWindow>(tab).ok().and_then(|window| window.appearance);
        before.is_some_and(|it| matches!(it.presentation, Presentation::Tab { span: Some(_), .. }))
    };
    let run =
        shown_run(&widths, length, TAB_MENU_WIDTH, selected, tabs.iter().position(was_shown).unwrap_or(0));
    let (overflows, mut left) = (run.len() < tabs.len(), FRAME);
    if overflows {
        length -= TAB_MENU_WIDTH;
    }
    for (place, (tab, width)) in tabs.into_iter().zip(widths).enumerate() {
        let span = run.contains(&place).then_some((left, width.min(length) - 2.0));
        left += span.map_or(0.0, |_| width);
        docked.insert(tab, (room, Presentation::Tab { span, is_selected: Some(place) == selected }));
    }
    Ok(overflows)
}

/// Gives a card the button that lists the tabs of this pane, or takes it away.
fn place_tab_menu(cx: &mut Context, space: NodeId, card: NodeId, pane: Option<usize>) -> Result {
    let Some(pane) = pane else {
        cx.despawn_children(card);
        return Ok(());
    };
    let old = cx.children(card).next();
    let button = tab_menu_button(move |cx| list_tabs(cx, space));
    let button = old.map_or_else(|| cx.spawn((button, ListsPane(pane))).child_of(card).try_id(), Ok)?;
    cx.get_mut_quietly::<ListsPane>(button)?.0 = pane;
    let (side, right) = (TAB_MENU_WIDTH - 2.0, cx.size(card)?.x - FRAME);
    place_part(cx, button, Some(Rect::new(right - side, (BAR - side) / 2.0, side, side)))
}

fn list_tabs(cx: &mut Context, space: NodeId) -> Result {
    let Some(pane) = cx.get::<DockSpace>(space)?.tree.pane(cx.get::<ListsPane>(cx.node())?.0) else {
        return Ok(());
    };
    let tabs: Vec<NodeId> = pane.open_tabs().collect();
    let selected = tabs.iter().position(|&tab| Some(tab) == pane.selected_window()).unwrap_or(0);
    let title = |&tab: &NodeId| cx.get::<FloatingWindow>(tab).map(|it| it.title.clone()).unwrap_or_default();
    let titles = tabs.iter().map(title).collect();
    open_tab_menu(cx, titles, selected, move |cx, place| {
        if cx.is_alive(tabs[place]) { cx.open_window(tabs[place]) } else { Ok(()) }
    })
}

//! An open menu as a widget: how the pointer and the keys work it.

use viewfinder_core::{Component, Context, Delay, NodeId, Painter, Result, StateHasher};
use viewfinder_input::{
    BlocksGame, Click, Collider, Drag, Focusable, HoverEnd, HoverMove, Key, KeyDown, MouseButton, Pointer,
    PointerId, Press, Swipes, Typed, Wheel,
};

use super::item::{MenuItem, Sideways, run};
use super::list::{Menu, PADDING, row_of, show_rows, submenu_of};
use super::origin::MenuOrigin;
use super::row::{self, Choose, Row};
use crate::{Arrow, FocusRing, Intent, Layout, Popup, Role, Semantics, Theme, Ui, UiPainter, Widget};

/// Long enough for a pointer on its way into a submenu to cross other rows.
const SUBMENU_DELAY: Delay = Delay::Seconds(0.2);
/// Letters that come within this of each other spell one word.
const TYPE_AHEAD_PAUSE: Delay = Delay::Seconds(1.0);
const LONGEST_WORD: usize = 64;
const SCROLL_BAR: f32 = 6.0;

#[derive(Clone, Default)]
struct InputState {
    /// Wheel movement that is less than a row.
    wheel: f32,
    word: String,
    typed_at: u64,
    /// How far along the scroll bar's thumb the last press took it.
    grip: Option<f32>,
}

impl Component for InputState {
    const IS_PRIVATE: bool = true;
    const CLONE: Option<fn(&Self) -> Self> = Some(Self::clone);
}

/// Carries a chosen item to the node that its menu was opened for, which has a [`RunsItems`].
struct Chosen(MenuItem, usize, MenuOrigin);

#[derive(Clone)]
struct RunsItems;

impl Component for RunsItems {
    const IS_PRIVATE: bool = true;
    const CLONE: Option<fn(&Self) -> Self> = Some(Self::clone);

    fn attached(cx: &mut Context, node: NodeId) -> Result {
        let on_chosen =
            |cx: &mut Context, Chosen(item, index, origin): &Chosen| run(cx, item, *index, *origin);
        cx.listen(node, on_chosen).map(drop)
    }
}

fn open_submenu(cx: &Context, node: NodeId) -> Option<(usize, NodeId)> {
    cx.get::<Menu>(node).ok()?.submenu.filter(|&(_, submenu)| cx.is_alive(submenu))
}

/// The menu that the keys work: the deepest that has a highlighted row.
fn innermost(cx: &Context, root: NodeId) -> NodeId {
    let is_entered = |&node: &NodeId| cx.get::<Menu>(node).is_ok_and(|menu| menu.highlighted.is_some());
    let next = |&node: &NodeId| open_submenu(cx, node).map(|open| open.1).filter(is_entered);
    std::iter::successors(Some(root), next).last().unwrap_or(root)
}

fn highlight(cx: &mut Context, node: NodeId, index: impl FnOnce(&Menu) -> Option<usize>) -> Result {
    let theme = cx.theme().clone();
    let menu = cx.get_mut::<Menu>(node)?;
    menu.highlight(index(menu), &theme);
    show_rows(cx, node)
}

/// Has the submenu of this item open, and no other. Returns it, if there is one.
fn show_submenu(cx: &mut Context, node: NodeId, index: Option<usize>) -> Result<Option<NodeId>> {
    match open_submenu(cx, node) {
        Some((open, submenu)) if Some(open) == index => return Ok(Some(submenu)),
        Some((_, submenu)) => _ = cx.despawn(submenu),
        None => {}
    }
    let Some((index, parts)) = index.and_then(|index| Some((index, submenu_of(cx, node, index)?))) else {
        return Ok(None);
    };
    let submenu = cx.spawn(parts).try_id()?;
    cx.get_mut_quietly::<Menu>(node)?.submenu = Some((index, submenu));
    Ok(Some(submenu))
}

fn choose(cx: &mut Context, node: NodeId, index: usize, enters: bool) -> Result {
    let Some(item) = cx.get::<Menu>(node)?.items.get(index).filter(|item| !item.disabled).cloned() else {
        return Ok(());
    };
    highlight(cx, node, |_| Some(index))?;
    if let Some(submenu) = show_submenu(cx, node, Some(index))? {
        return if enters { highlight(cx, submenu, |menu| menu.search(0, 1, |_| true)) } else { Ok(()) };
    }
    let opener = |&node: &NodeId| Some(cx.get::<Menu>(node).ok()?.opener?.1);
    let root = std::iter::successors(Some(node), opener).last().unwrap_or(node);
    cx.get_mut_quietly::<Menu>(root)?.chosen = Some((item, index));
    cx.despawn(root);
    Ok(())
}

fn row_under(cx: &Context, pointer: &Pointer) -> Option<usize> {
    cx.get::<Row>(pointer.target?).ok().map(|row| row.index)
}

fn hover(cx: &mut Context, index: Option<usize>) -> Result {
    let node = cx.node();
    let menu = cx.get::<Menu>(node)?;
    let (opener, before) = (menu.opener, menu.highlighted);
    let index = index.filter(|&index| !menu.items[index].disabled);
    if let Some((index, opener)) = opener.filter(|opener| cx.is_alive(opener.1)) {
        highlight(cx, opener, |_| Some(index))?;
    }
    if index != before {
        highlight(cx, node, |_| index)?;
        cx.after_on(node, SUBMENU_DELAY, move |cx| match cx.get::<Menu>(node)?.highlighted == index {
            true => show_submenu(cx, node, index).map(drop),
            false => Ok(()),
        })?;
    }
    Ok(())
}

fn scroll_to(cx: &mut Context, first: impl FnOnce(&Menu) -> f32) -> Result {
    let node = cx.node();
    let menu = cx.get_mut::<Menu>(node)?;
    menu.first = (first(menu).round() as usize).min(menu.last_first);
    show_rows(cx, node)
}

fn scroll_by(cx: &mut Context, pixels: f32) -> Result {
    cx.consume_event();
    let row = row::height(&MenuItem::default(), cx.theme());
    let rest = &mut cx.get_mut_quietly::<InputState>(cx.node())?.wheel;
    let rows = *rest - pixels / row;
    *rest = if rows.is_finite() { rows.fract() } else { 0.0 };
    scroll_to(cx, |menu| menu.first as f32 + rows.trunc())
}

fn follow_scroll_bar(cx: &mut Context, pointer: &Pointer) -> Result {
    let bar = cx.get::<Menu>(cx.node())?.scroll_bar();
    let Some(((bar, track), grip)) = bar.zip(cx.get::<InputState>(cx.node())?.grip) else { return Ok(()) };
    scroll_to(cx, |menu| bar.share_at(track, pointer.local, grip) as f32 * menu.last_first as f32)
}

fn step(cx: &mut Context, node: NodeId, index: impl FnOnce(&Menu) -> Option<usize>) -> Result {
    cx.consume_event();
    show_submenu(cx, node, None)?;
    highlight(cx, node, |menu| index(menu).or(menu.highlighted))
}

fn on_key(cx: &mut Context, press: &KeyDown) -> Result {
    let (root, node) = (cx.node(), innermost(cx, cx.node()));
    let menu = cx.get::<Menu>(node)?;
    let (at, last) = (menu.highlighted.unwrap_or(0) as isize, menu.items.len() as isize - 1);
    let page = menu.rows_from(menu.first, cx.theme()).len() as isize;
    let (from, way) = match press.logical {
        Key::Home => (0, 1),
        Key::End => (last, -1),
        Key::PageUp => ((at - page).max(0), 1),
        Key::PageDown => ((at + page).min(last), -1),
        // Escape closes one level; for the outermost, the popup sees to that.
        Key::Escape if node != root && !press.is_repeat => {
            cx.consume_event();
            cx.despawn(node);
            return Ok(());
        }
        Key::Tab => {
            cx.consume_event();
            cx.despawn(root);
            return Ok(());
        }
        _ => return Ok(()),
    };
    step(cx, node, |menu| menu.search(from, way, |_| true))
}

fn on_intent(cx: &mut Context, intent: &Intent) -> Result {
    let (root, node) = (cx.node(), innermost(cx, cx.node()));
    let menu = cx.get::<Menu>(node)?;
    let (highlighted, opens) =
        (menu.highlighted, menu.highlighted.is_some_and(|index| !menu.items[index].items.is_empty()));
    let next = |way: isize| highlighted.map_or(way.min(0), |index| index as isize + way);
    match *intent {
        Intent::Move(Arrow::Down) => step(cx, node, |menu| menu.search(next(1), 1, |_| true))?,
        Intent::Move(Arrow::Up) => step(cx, node, |menu| menu.search(next(-1), -1, |_| true))?,
        Intent::Move(Arrow::Left) if node != root => _ = cx.despawn(node),
        Intent::Move(arrow) if arrow == Arrow::Left || !opens => {
            if let Ok(anchor) = cx.get::<Popup>(root).map(Popup::anchor) {
                cx.send_to(anchor, Sideways(arrow));
            }
        }
        Intent::Move(_) | Intent::Activate => {
            highlighted.map_or(Ok(()), |index| choose(cx, node, index, true))?
        }
        _ => return Ok(()),
    }
    cx.consume_event();
    Ok(())
}

fn type_ahead(cx: &mut Context, typed: &Typed) -> Result {
    let (now, pause) = (cx.ticks(), TYPE_AHEAD_PAUSE.in_ticks(cx.tick_rate()));
    let state = cx.get_mut_quietly::<InputState>(cx.node())?;
    let letters: String = typed.text.trim().chars().take(LONGEST_WORD).flat_map(char::to_lowercase).collect();
    // The same letter again goes on to the next item that starts with it.
    if now.abs_diff(std::mem::replace(&mut state.typed_at, now)) > pause || state.word == letters {
        state.word.clear();
    }
    let is_new = state.word.is_empty();
    if letters.is_empty() || state.word.len() > LONGEST_WORD {
        return Ok(());
    }
    state.word += &letters;
    let word = state.word.clone();
    let fits = |item: &MenuItem| {
        item.label.chars().flat_map(char::to_lowercase).take(word.chars().count()).eq(word.chars())
    };
    step(cx, innermost(cx, cx.node()), |menu| {
        menu.search(menu.highlighted.map_or(0, |index| index as isize + isize::from(is_new)), 1, fits)
    })
}

impl Widget for Menu {
    fn build(cx: &mut Context, node: NodeId) -> Result {
        let focusable = cx.get::<Self>(node)?.opener.is_none().then(Focusable::new);
        cx.insert(node, (Collider::rect(), BlocksGame, focusable, FocusRing::Hidden, InputState::default()))?;
        cx.listen(node, |cx, moved: &HoverMove| hover(cx, row_under(cx, moved)))?;
        cx.listen(node, move |cx, _: &HoverEnd| {
            let open = open_submenu(cx, node).map(|open| open.0);
            highlight(cx, node, |menu| open.or(menu.highlighted.filter(|_| menu.is_list_box)))
        })?;
        cx.listen(node, move |cx, click: &Click| match row_under(cx, click) {
            Some(index) if click.button != MouseButton::Middle => choose(cx, node, index, false),
            _ => Ok(()),
        })?;
        cx.listen(node, move |cx, press: &Press| {
            let bar = cx.get::<Self>(node)?.scroll_bar();
            let bar = bar.filter(|(_, track)| press.target == Some(node) && press.local.x >= track.min.x);
            cx.get_mut_quietly::<InputState>(node)?.grip =
                bar.map(|(bar, track)| bar.grip_at(track, press.local).unwrap_or_else(|middle| middle));
            follow_scroll_bar(cx, press)
        })?;
        if cx.get::<Self>(node)?.last_first > 0 {
            cx.insert(node, Swipes::scrolling(false, true))?;
            cx.listen(node, move |cx, drag: &Drag| match cx.get::<InputState>(node)?.grip {
                None if drag.id != PointerId::Mouse => scroll_by(cx, drag.delta.y),
                _ => follow_scroll_bar(cx, drag),
            })?;
        }
        cx.listen(node, move |cx, Choose(index): &Choose| choose(cx, node, *index, true))?;
        cx.listen(node, |cx, wheel: &Wheel| scroll_by(cx, wheel.pixels.y))?;
        cx.listen(node, on_key)?;
        cx.listen(node, on_intent)?;
        cx.listen(node, type_ahead).map(drop)
    }

    fn layout(&self, _: &Theme) -> Layout {
        let column = Layout::column().width(self.size.x);
        match self.last_first {
            0 => column.padding(PADDING),
            _ => column.height(self.size.y).padding([PADDING, PADDING + SCROLL_BAR, PADDING, PADDING]),
        }
    }

    fn describe(&self, cx: &Context, node: NodeId) -> Option<Semantics> {
        let inner = innermost(cx, node);
        let highlighted = cx.get::<Self>(inner).ok()?.highlighted.and_then(|index| row_of(cx, inner, index));
        let described = Semantics::new(if self.is_list_box { Role::ListBox } else { Role::Menu });
        Some(highlighted.into_iter().fold(described, Semantics::current))
    }
}

impl Component for Menu {
    const CLONE: Option<fn(&Self) -> Self> = Some(Self::clone);

    fn attached(cx: &mut Context, node: NodeId) -> Result {
        cx.with(node, |cx, menu: &mut Self| {
            menu.fit(cx, node);
            Ok(())
        })?;
        cx.add_widget::<Self>(node)?;
        show_rows(cx, node)
    }

    fn detached(cx: &mut Context, node: NodeId) -> Result {
        let chosen = cx.get_mut_quietly::<Self>(node)?.chosen.take();
        let anchor = cx.get::<Popup>(node).ok().map(Popup::anchor).filter(|&anchor| cx.is_alive(anchor));
        // Sent from here, it arrives once the focus is back where it was.
        let Some(((item, index), anchor)) = chosen.zip(anchor) else { return Ok(()) };
        if !cx.has::<RunsItems>(anchor) {
            cx.insert(anchor, RunsItems)?;
        }
        let at_anchor = MenuOrigin::on(cx, anchor, cx.get::<Popup>(node)?.point());
        let origin = cx.get::<Self>(node)?.origin.unwrap_or(at_anchor);
        cx.send_to(anchor, Chosen(item, index, origin));
        Ok(())
    }

    fn paint(&self, painter: &mut Painter<'_>) {
        let theme = painter.theme();
        painter.floating(painter.bounds(), theme.radius + PADDING - 1.0);
        if let Some((bar, track)) = self.scroll_bar() {
            bar.paint_thumb(painter, track, 0.0, 0.0);
        }
    }

    fn hash_state(&self, hasher: &mut StateHasher) {
        hasher.add((self.highlighted, self.first));
    }
}

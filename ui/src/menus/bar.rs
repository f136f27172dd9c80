//! The row of menus along the top of a window.

use glam::Vec2;
use serde::{Deserialize, Serialize};
use viewfinder_core::{Color, Component, Context, NodeId, Painter, Result};
use viewfinder_input::{BlocksGame, Collider, FocusIn, FocusOut, Focusable, KeepsFocus, Key, Picking};

use super::item::{MenuItem, Sideways, run};
use super::list::Menu;
use crate::widget::definition::widget_hooks;
use crate::widget::popup::HoverOutsidePopup;
use crate::{
    Activated, Arrow, FocusRing, Intent, Layout, Popup, PopupClosed, Pressable, Role, Semantics, Shortcut,
    TextContext, TextPainter, TextWidth, Theme, Ui, UiPainter, Widget,
};

/// A row of menus. Its items' shortcuts work while it is shown, and F10 opens its first menu.
///
/// A click on it leaves the focus where it was, so that an item can act on what is focused. Children that you give it
/// follow its titles.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[must_use]
#[serde(default, deny_unknown_fields)]
pub struct MenuBar {
    menus: Vec<MenuItem>,
}

#[derive(Default)]
struct State {
    titles: Vec<NodeId>,
    /// The title that the keys are on.
    current: usize,
    popup: Option<NodeId>,
}

impl Component for State {
    const IS_PRIVATE: bool = true;
}

impl MenuBar {
    /// A bar with no menus yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a menu.
    pub fn menu(
        mut self,
        title: impl Into<String>,
        items: impl IntoIterator<Item = impl Into<MenuItem>>,
    ) -> Self {
        self.menus.push(MenuItem::submenu(title, items));
        self
    }

    /// Moves to the title with this index, going round at the ends, and returns it.
    fn go_to(cx: &mut Context, bar: NodeId, index: impl FnOnce(isize) -> isize) -> Result<Option<NodeId>> {
        let state = cx.get_mut_quietly::<State>(bar)?;
        state.current = index(state.current as isize).rem_euclid(state.titles.len().max(1) as isize) as usize;
        let (titles, current) = (state.titles.clone(), state.current);
        titles.iter().for_each(|&title| cx.repaint(title));
        Ok(titles.get(current).copied().filter(|&title| cx.is_alive(title)))
    }

    fn open(cx: &mut Context, bar: NodeId, index: impl FnOnce(isize) -> isize, is_by_keys: bool) -> Result {
        let Some(title) = Self::go_to(cx, bar, index)? else { return Ok(()) };
        let &State { current, popup: before, .. } = cx.get(bar)?;
        let menu = Menu::new(
            cx.get::<Self>(bar)?.menus.get(current).map_or(&[][..], MenuItem::items).iter().cloned(),
        );
        let mut popup = Popup::below(title).gap(2.0);
        // The next menu opens in the same view of the bar as the last.
        if let Some(path) = before.and_then(|before| cx.get::<Popup>(before).ok()?.path()) {
            popup = popup.through(path);
        }
        before.map(|before| cx.despawn(before));
        let popup = cx.spawn((popup, if is_by_keys { menu.highlighting_first() } else { menu })).try_id()?;
        cx.get_mut_quietly::<State>(bar)?.popup = Some(popup);
        cx.set_look_on(title, true);
        Ok(())
    }

    fn on_intent(cx: &mut Context, intent: &Intent) -> Result {
        let bar = cx.node();
        match intent {
            Intent::Move(Arrow::Left) => _ = Self::go_to(cx, bar, |at| at - 1)?,
            Intent::Move(Arrow::Right) => _ = Self::go_to(cx, bar, |at| at + 1)?,
            Intent::Activate => Self::open(cx, bar, |at| at, true)?,
            _ => return Ok(()),
        }
        cx.consume_event();
        Ok(())
    }
}

/// Gives a title the shortcuts of all the items under it.
fn add_shortcuts(cx: &mut Context, title: NodeId, menu: &MenuItem) -> Result {
    let mut open = vec![menu];
    while let Some(menu) = open.pop() {
        for (index, item) in menu.items().iter().enumerate() {
            open.push(item);
            if let Some((keys, item)) = item.keys().map(|keys| (keys, item.clone())) {
                cx.insert(
                    title,
                    keys.runs(move |cx| if item.is_enabled(cx) { run(cx, &item, index) } else { Ok(()) }),
                )?;
            }
        }
    }
    Ok(())
}

impl Widget for MenuBar {
    fn build(cx: &mut Context, node: NodeId) -> Result {
        cx.insert(
            node,
            (State::default(), Collider::rect(), BlocksGame, Focusable::new(), FocusRing::Hidden),
        )?;
        cx.insert(node, Shortcut::new(Key::F10).runs(move |cx| Self::open(cx, node, |_| 0, true)))?;
        cx.listen(node, move |cx, _: &FocusIn| Self::go_to(cx, node, |at| at).map(drop))?;
        cx.listen(node, move |cx, _: &FocusOut| Self::go_to(cx, node, |at| at).map(drop))?;
        cx.listen_while_enabled(node, Self::on_intent)
    }

    fn layout(&self, _: &Theme) -> Layout {
        Layout::row().gap(2.0)
    }

    fn describe(&self, cx: &Context, node: NodeId) -> Option<Semantics> {
        let state = cx.get::<State>(node).ok()?;
        Some(
            state
                .titles
                .get(state.current)
                .copied()
                .into_iter()
                .fold(Semantics::new(Role::MenuBar), Semantics::current),
        )
    }
}

impl Component for MenuBar {
    fn attached(cx: &mut Context, node: NodeId) -> Result {
        cx.add_widget::<Self>(node)
    }

    fn changed(cx: &mut Context, node: NodeId) -> Result {
        for title in std::mem::take(cx.get_mut_quietly::<State>(node)?).titles {
            cx.despawn(title);
        }
        for (index, menu) in cx.get::<Self>(node)?.menus.clone().iter().enumerate() {
            let title =
                cx.spawn(Title { label: menu.label().into(), bar: node, index }).child_of(node).try_id()?;
            cx.set_child_index(title, index)?;
            cx.get_mut_quietly::<State>(node)?.titles.push(title);
            add_shortcuts(cx, title, menu)?;
        }
        Ok(())
    }
}

struct Title {
    label: String,
    bar: NodeId,
    index: usize,
}

impl Title {
    fn is_open(&self, cx: &Context) -> bool {
        let state = cx.get::<State>(self.bar);
        state.is_ok_and(|state| {
            state.current == self.index && state.popup.is_some_and(|popup| cx.is_alive(popup))
        })
    }
}

impl Widget for Title {
    fn build(cx: &mut Context, node: NodeId) -> Result {
        let &Self { bar, index, .. } = cx.get(node)?;
        cx.insert(node, (Pressable, KeepsFocus))?;
        cx.remove::<Focusable>(node)?;
        cx.set_look_on(node, false);
        cx.listen(node, move |cx, _: &Activated| {
            cx.consume_event();
            MenuBar::open(cx, bar, |_| index as isize, false)
        })?;
        cx.listen(node, move |cx, Sideways(arrow): &Sideways| {
            MenuBar::open(cx, bar, |at| at + arrow.to_vec2().x as isize, true)
        })?;
        cx.listen(node, move |cx, hover: &HoverOutsidePopup| {
            let under = cx.pick_all(hover.point).get(1).and_then(|hit| cx.get::<Self>(hit.node).ok());
            match under.filter(|title| title.bar == bar && title.index != index).map(|title| title.index) {
                Some(other) => MenuBar::open(cx, bar, |_| other as isize, false),
                None => Ok(()),
            }
        })?;
        cx.listen_while_enabled(node, move |cx, _: &PopupClosed| {
            let is_open = cx.get::<Self>(node)?.is_open(cx);
            cx.set_look_on(node, is_open);
            Ok(())
        })
    }

    fn layout(&self, _: &Theme) -> Layout {
        Layout::new().shrink(false)
    }

    fn measure(&self, cx: &Context, _: f32) -> Vec2 {
        let theme = cx.theme();
        let text = cx.measure_text(&self.label, &theme.text_style(), TextWidth::MaxContent);
        Vec2::new(text.x + theme.spacing * 2.5, theme.control_height - 2.0)
    }

    fn describe(&self, cx: &Context, _: NodeId) -> Option<Semantics> {
        Some(Semantics::new(Role::MenuItem).with_label(&self.label).activatable().with(|node| {
            node.set_has_popup(accesskit::HasPopup::Menu);
            node.set_expanded(self.is_open(cx));
        }))
    }
}

impl Component for Title {
    widget_hooks!();

    fn paint(&self, painter: &mut Painter<'_>) {
        let (cx, theme, look, bounds) = (painter.cx(), painter.theme(), painter.look(), painter.bounds());
        let open = Color::TRANSPARENT.mix(theme.highlight.with_alpha(theme.highlight.alpha() * 1.6), look.on);
        painter.rounded_rect(bounds, theme.radius, look.fill(open));
        painter.text(bounds, &self.label, &painter.text_style().centered().wrap(false));
        if cx.look(self.bar).has_ring
            && cx.get::<State>(self.bar).is_ok_and(|state| state.current == self.index)
        {
            painter.border(bounds, theme.radius, (2.0, theme.ring_color()));
        }
    }
}

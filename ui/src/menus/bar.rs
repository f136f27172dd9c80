//! The row of menus along the top of a window.

use glam::Vec2;
use serde::{Deserialize, Serialize};
use viewfinder_core::{Color, Component, Context, NodeId, Painter, Rect, Result};
use viewfinder_input::{BlocksGame, Collider, FocusIn, FocusOut, Focusable, KeepsFocus, Key, Picking};

use super::item::{MenuItem, Sideways, run};
use super::list::Menu;
use super::origin::MenuOrigin;
use crate::focus::keys::ClosesOnAlt;
use crate::focus::shortcut::is_taken;
use crate::widget::definition::widget_hooks;
use crate::widget::popup::HoverOutsidePopup;
use crate::widget::strip::Strip;
use crate::{
    Activated, Arrow, FocusRing, Icon, Intent, Layout, Popup, PopupClosed, Pressable, Role, Semantics,
    Shortcut, TextContext, TextPainter, TextWidth, Theme, Ui, UiPainter, Widget,
};

const ALT_OPENS_MENUS: bool = !cfg!(target_os = "macos");

/// A row of menus. Its items' shortcuts work while it is shown, and F10 or a tap of Alt opens its first menu.
/// Alt with a letter opens the menu whose title has that as its first letter that no earlier title has taken, unless the app has
/// such a shortcut. On macOS, where that key types, Alt opens none.
///
/// A click on it leaves the focus where it was, so that an item can act on what is focused. Children that you give it
/// follow its titles. Menus whose titles do not fit are reached through a last one, "More menus".
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[must_use]
#[serde(default, deny_unknown_fields)]
pub struct MenuBar {
    menus: Vec<MenuItem>,
}

#[derive(Clone, Default)]
struct State {
    strip: NodeId,
    /// One for each menu, and then the one for those that do not fit.
    titles: Vec<NodeId>,
    /// The title that the keys are on.
    current: usize,
    popup: Option<NodeId>,
    /// The keys opened the menu, so the titles show their letters.
    is_by_keys: bool,
}

impl Component for State {
    const IS_PRIVATE: bool = true;
    const CLONE: Option<fn(&Self) -> Self> = Some(Self::clone);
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

    /// Moves to the shown title with this index, going round at the ends, and returns it.
    fn go_to(cx: &mut Context, bar: NodeId, index: impl FnOnce(isize) -> isize) -> Result<Option<NodeId>> {
        let State { titles, current, .. } = cx.get(bar)?;
        let shown: Vec<usize> =
            (0..titles.len()).filter(|&index| cx.is_self_visible(titles[index])).collect();
        let at = shown.partition_point(|index| index < current).min(shown.len().saturating_sub(1));
        let at = index(at as isize).rem_euclid(shown.len().max(1) as isize) as usize;
        let Some(&current) = shown.get(at) else { return Ok(None) };
        let titles = titles.clone();
        cx.get_mut_quietly::<State>(bar)?.current = current;
        titles.iter().for_each(|&title| cx.repaint(title));
        Ok(Some(titles[current]))
    }

    fn open(cx: &mut Context, bar: NodeId, index: impl FnOnce(isize) -> isize, is_by_keys: bool) -> Result {
        let Some(title) = Self::go_to(cx, bar, index)? else { return Ok(()) };
        let (&State { ref titles, current, popup: before, .. }, Self { menus }) =
            (cx.get(bar)?, cx.get(bar)?);
        let hidden = menus.iter().zip(titles).filter(|(_, title)| !cx.is_self_visible(**title));
        let menu = match menus.get(current) {
            Some(menu) => Menu::new(menu.items().iter().cloned()),
            None => Menu::new(hidden.map(|(menu, _)| menu.clone())),
        };
        let mut popup = Popup::below(title).gap(2.0);
        // The next menu opens in the same view of the bar as the last.
        if let Some(path) = before.and_then(|before| cx.get::<Popup>(before).ok()?.path()) {
            popup = popup.through(path);
        }
        before.map(|before| cx.despawn(before));
        let popup = cx
            .spawn((popup, if is_by_keys { menu.highlighting_first() } else { menu }, ClosesOnAlt))
            .try_id()?;
        let state = cx.get_mut_quietly::<State>(bar)?;
        (state.popup, state.is_by_keys) = (Some(popup), is_by_keys);
        cx.set_look_on(title, true);
        Ok(())
    }

    /// Opens a title's menu, or the last one if that title is hidden. Only the last title can come after hidden ones.
    fn open_title(cx: &mut Context, bar: NodeId, index: usize, is_by_keys: bool) -> Result {
        let is_last =
            index == cx.get::<Self>(bar)?.menus.len() || !cx.is_shown(cx.get::<State>(bar)?.titles[index]);
        Self::open(cx, bar, |_| if is_last { -1 } else { index as isize }, is_by_keys)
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

fn shortcuts_under(item: &MenuItem, all: &mut Vec<Shortcut>) {
    all.extend(item.keys());
    item.items().iter().for_each(|item| shortcuts_under(item, all));
}

/// The first letter of a title whose shortcut with Alt is not `taken`, which it then is.
fn mnemonic(title: &str, taken: &mut Vec<Shortcut>) -> Option<(usize, Shortcut)> {
    let letters = title.char_indices().filter(|(_, letter)| ALT_OPENS_MENUS && letter.is_ascii_alphabetic());
    let mut all = letters.filter_map(|(at, letter)| Some((at, format!("Alt+{letter}").parse().ok()?)));
    all.find(|(_, keys)| !taken.contains(keys)).inspect(|(_, keys)| taken.push(*keys))
}

/// Adds the shortcuts of all the items under a title. The strip has them, since the title may be hidden.
fn add_shortcuts(cx: &mut Context, strip: NodeId, title: NodeId, menu: &MenuItem) -> Result {
    let mut open = vec![menu];
    while let Some(menu) = open.pop() {
        for (index, item) in menu.items().iter().enumerate() {
            open.push(item);
            if let Some((keys, item)) = item.keys().map(|keys| (keys, item.clone())) {
                let choose = move |cx: &mut Context| match item.is_enabled(cx) {
                    true => run(cx, &item, index, MenuOrigin::on(cx, title, None)),
                    false => Ok(()),
                };
                cx.insert(strip, keys.runs(move |cx| cx.as_node(title, &choose)))?;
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
        let alt =
            Shortcut::ALT_ALONE.runs_if(|_| ALT_OPENS_MENUS, move |cx| Self::open(cx, node, |_| 0, true));
        cx.insert(node, alt)?;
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
        let old = std::mem::take(cx.get_mut_quietly::<State>(node)?).strip;
        cx.despawn(old);
        let (menus, strip) =
            (cx.get::<Self>(node)?.menus.clone(), cx.spawn(Strip::default()).child_of(node).try_id()?);
        cx.set_child_index(strip, 0)?;
        let (mut items, mut taken) = (Vec::new(), Vec::new());
        menus.iter().for_each(|menu| shortcuts_under(menu, &mut taken));
        for (index, menu) in menus.iter().enumerate() {
            let mnemonic = mnemonic(menu.label(), &mut taken);
            let title = Title { label: Some(menu.label().into()), bar: node, index, mnemonic };
            if let Some((_, keys)) = mnemonic {
                let is_free = move |cx: &Context| !is_taken(cx, keys, strip);
                cx.insert(strip, keys.runs_if(is_free, move |cx| Self::open_title(cx, node, index, true)))?;
            }
            items.push(cx.spawn(title).child_of(strip).try_id()?);
            add_shortcuts(cx, strip, items[index], menu)?;
        }
        let button = Title { label: None, bar: node, index: menus.len(), mnemonic: None };
        let button = cx.spawn(button).child_of(strip).visible(false).try_id()?;
        let titles = items.iter().copied().chain([button]).collect();
        *cx.get_mut_quietly(node)? = State { strip, titles, ..State::default() };
        cx.insert(strip, Strip { items, button, selected_tab: None })
    }
}

#[derive(Clone)]
struct Title {
    /// The title for the menus that do not fit has none.
    label: Option<String>,
    bar: NodeId,
    index: usize,
    /// The byte of the letter that opens it with Alt, and that shortcut.
    mnemonic: Option<(usize, Shortcut)>,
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
            MenuBar::open_title(cx, bar, index, false)
        })?;
        cx.listen(node, move |cx, Sideways(arrow): &Sideways| {
            MenuBar::open(cx, bar, |at| at + arrow.to_vec2().x as isize, true)
        })?;
        cx.listen(node, move |cx, hover: &HoverOutsidePopup| {
            let under = cx
                .pick_all_on(hover.screen, hover.point)
                .get(1)
                .and_then(|hit| cx.get::<Self>(hit.node).ok());
            match under.filter(|title| title.bar == bar && title.index != index).map(|title| title.index) {
                Some(other) => MenuBar::open_title(cx, bar, other, false),
                None => Ok(()),
            }
        })?;
        cx.listen_while_enabled(node, move |cx, _: &PopupClosed| {
            let is_open = cx.get::<Self>(node)?.is_open(cx);
            cx.set_look_on(node, is_open);
            MenuBar::go_to(cx, bar, |at| at).map(drop)
        })
    }

    fn measure(&self, cx: &Context, _: f32) -> Vec2 {
        let theme = cx.theme();
        let Some(label) = &self.label else { return Vec2::splat(theme.control_height - 2.0) };
        let text = cx.measure_text(label, &theme.text_style(), TextWidth::MaxContent);
        Vec2::new(text.x + theme.spacing * 2.5, theme.control_height - 2.0)
    }

    fn describe(&self, cx: &Context, _: NodeId) -> Option<Semantics> {
        let label = self.label.as_deref().unwrap_or("More menus");
        Some(Semantics::new(Role::MenuItem).with_label(label).activatable().with(|node| {
            node.set_has_popup(accesskit::HasPopup::Menu);
            node.set_expanded(self.is_open(cx));
            self.mnemonic.inspect(|(_, keys)| node.set_keyboard_shortcut(keys.to_string()));
        }))
    }
}

impl Component for Title {
    const CLONE: Option<fn(&Self) -> Self> = Some(Self::clone);

    widget_hooks!();

    fn paint(&self, painter: &mut Painter<'_>) {
        let (cx, theme, look, bounds) = (painter.cx(), painter.theme(), painter.look(), painter.bounds());
        let open = Color::TRANSPARENT.mix(theme.highlight.with_alpha(theme.highlight.alpha() * 1.6), look.on);
        painter.rounded_rect(bounds, theme.radius, look.fill(open));
        match &self.label {
            Some(label) => painter.text(bounds, label, &painter.text_style().centered().wrap(false)),
            None => {
                let square = Rect::from_center(bounds.center(), Vec2::splat(theme.icon_size()));
                painter.icon(square, Icon::More, look.dimmed(theme.text));
            }
        }
        let is_by_keys =
            |state: &State| state.is_by_keys && state.popup.is_some_and(|popup| cx.is_alive(popup));
        if let Some(((at, _), label)) = self.mnemonic.zip(self.label.as_ref())
            && cx.get(self.bar).is_ok_and(is_by_keys)
        {
            let width = |text: &str| cx.measure_text(text, &theme.text_style(), TextWidth::MaxContent).x;
            let (letter, left) = (width(&label[at..=at]), (bounds.width() - width(label)) / 2.0);
            let y = bounds.center().y + theme.font_size * 0.5;
            let line = Rect::new(left + width(&label[..=at]) - letter, y, letter, painter.hairline());
            painter.rect(painter.snapped(line), theme.text);
        }
        if cx.look(self.bar).has_ring
            && cx.get::<State>(self.bar).is_ok_and(|state| state.current == self.index)
        {
            painter.border(bounds, theme.radius, (2.0, theme.ring_color()));
        }
    }
}

//! An open menu's state: which rows are built, which is highlighted, and its submenu.

use std::ops::Range;

use glam::Vec2;
use viewfinder_core::internal::displays::is_screen;
use viewfinder_core::{Context, NodeId, Rect, Result};
use viewfinder_input::Input;

use super::item::MenuItem;
use super::origin::MenuOrigin;
use super::row::{self, Row};
use crate::containers::scrollbar::Scrollbar;
use crate::{Arrow, Disabled, Popup, Theme, Ui};

pub(super) const PADDING: f32 = 4.0;
const WIDEST: f32 = 480.0;
/// In a long list, only this many of the longest labels are measured.
const MEASURED: usize = 64;

/// A list of [`MenuItem`]s, to be spawned with a [`Popup`]: `cx.spawn((Popup::below(button), Menu::new(items)))`.
///
/// Choosing an item closes it, and sends [`MenuChosen`](super::MenuChosen) from the popup's anchor. Arrows, Home, End
/// and the first letters of a label move through it. One that is too long for the screen scrolls, and builds only the rows
/// in sight.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Menu {
    pub(super) items: Vec<MenuItem>,
    pub(super) most_rows: Option<usize>,
    pub(super) is_list_box: bool,
    pub(super) size: Vec2,
    has_gutter: bool,
    starts_highlighted: bool,
    pub(super) highlighted: Option<usize>,
    pub(super) first: usize,
    /// The first row that can be at the top. Above 0, it scrolls.
    pub(super) last_first: usize,
    built: Range<usize>,
    /// The index of the item whose submenu is open, and that submenu.
    pub(super) submenu: Option<(usize, NodeId)>,
    /// The same from the other side.
    pub(super) opener: Option<(usize, NodeId)>,
    pub(super) chosen: Option<(MenuItem, usize)>,
    /// For a context menu. Any other was opened at its anchor.
    pub(super) origin: Option<MenuOrigin>,
}

impl Menu {
    /// A menu of these items.
    pub fn new(items: impl IntoIterator<Item = impl Into<MenuItem>>) -> Self {
        Self { items: items.into_iter().map(Into::into).collect(), ..Self::default() }
    }

    /// Makes it at least this wide.
    pub fn min_width(self, width: f32) -> Self {
        Self { size: Vec2::new(width, 0.0), ..self }
    }

    /// Scrolls if it has more rows than this.
    pub fn max_rows(self, rows: usize) -> Self {
        Self { most_rows: Some(rows), ..self }
    }

    /// Highlights its first item at once, as a menu that keys opened should.
    pub fn highlighting_first(self) -> Self {
        Self { starts_highlighted: true, ..self }
    }

    /// Makes it the list of a drop-down, which opens on this item.
    pub(crate) fn list_box(self, selected: usize) -> Self {
        Self {
            is_list_box: true,
            highlighted: Some(selected).filter(|&index| index < self.items.len()),
            ..self
        }
    }

    /// Works out its size on the screen that its node is on.
    pub(super) fn fit(&mut self, cx: &Context, node: NodeId) {
        let screen = cx.canvas_of(node).ok().filter(|&canvas| is_screen(cx, canvas));
        let screen =
            cx.canvas(screen.unwrap_or(cx.active_screen())).map_or(Vec2::ZERO, |it| it.rect().size());
        let (theme, screen) = (cx.theme(), screen - 2.0 * PADDING);
        self.items.iter_mut().for_each(|item| item.evaluate(cx));
        self.highlighted =
            self.highlighted.or_else(|| self.search(0, 1, |_| true).filter(|_| self.starts_highlighted));
        self.has_gutter = self.items.iter().any(|item| item.checked.is_some() || item.icon.is_some());
        let mut longest: Vec<_> = self.items.iter().collect();
        if longest.len() > MEASURED {
            longest.select_nth_unstable_by_key(MEASURED, |item| std::cmp::Reverse(item.label.len()));
        }
        let widths = longest.iter().take(MEASURED).map(|item| row::width(cx, item, self.has_gutter));
        let least = if self.is_list_box { 0.0 } else { theme.control_height * 5.5 };
        let width = widths.fold(least, f32::max).min(WIDEST) + 2.0 * PADDING;
        let by_rows =
            self.most_rows.map_or(f32::MAX, |rows| rows as f32 * row::height(&MenuItem::default(), theme));
        let room = by_rows.min(screen.y - 2.0 * PADDING);
        let (count, height) = fitting(self.items.iter().rev(), theme, room);
        self.last_first = self.items.len() - count;
        self.size = Vec2::new(width.max(self.size.x).min(screen.x).max(1.0).ceil(), height + 2.0 * PADDING);
        self.first = self.highlighted.unwrap_or(0).saturating_sub(count / 2).min(self.last_first);
    }

    pub(super) fn rows_from(&self, first: usize, theme: &Theme) -> Range<usize> {
        first..first + fitting(self.items[first..].iter(), theme, self.size.y - 2.0 * PADDING + 0.5).0
    }

    /// Highlights an item, and scrolls to it.
    pub(super) fn highlight(&mut self, index: Option<usize>, theme: &Theme) {
        self.highlighted = index.filter(|&index| self.items.get(index).is_some_and(|item| !item.disabled));
        if let Some(index) = self.highlighted {
            let above =
                fitting(self.items[..=index].iter().rev(), theme, self.size.y - 2.0 * PADDING + 0.5).0;
            self.first = self.first.clamp(index + 1 - above, index).min(self.last_first);
        }
    }

    /// The first item that can be chosen among these places, which go round at the ends.
    pub(super) fn search(&self, from: isize, step: isize, fits: impl Fn(&MenuItem) -> bool) -> Option<usize> {
        let count = self.items.len() as isize;
        let mut places = (0..count).map(|offset| (from + offset * step).rem_euclid(count) as usize);
        places.find(|&index| !self.items[index].disabled && fits(&self.items[index]))
    }

    /// The scroll bar, which counts in rows, and its track, if it scrolls.
    pub(super) fn scroll_bar(&self) -> Option<(Scrollbar, Rect)> {
        let view = (self.items.len() - self.last_first) as f32;
        let bar = Scrollbar { axis: 1, offset: self.first as f64, range: self.last_first as f64, view };
        (self.last_first > 0).then(|| (bar, bar.track(self.size, false)))
    }
}

/// How many of these items fit in a height, at least one, and the height that they take.
fn fitting<'a>(items: impl Iterator<Item = &'a MenuItem>, theme: &Theme, room: f32) -> (usize, f32) {
    let (mut count, mut height) = (0, 0.0);
    for item in items {
        if count > 0 && height + row::height(item, theme) > room {
            break;
        }
        (count, height) = (count + 1, height + row::height(item, theme));
    }
    (count, height)
}

pub(super) fn row_of(cx: &Context, menu: NodeId, index: usize) -> Option<NodeId> {
    cx.children(menu).find(|&child| cx.get::<Row>(child).is_ok_and(|row| row.index == index))
}

/// Builds the rows that are in sight, and highlights the one that should be.
pub(super) fn show_rows(cx: &mut Context, node: NodeId) -> Result {
    let menu = cx.get::<Menu>(node)?;
    let (wanted, highlighted) = (menu.rows_from(menu.first, cx.theme()), menu.highlighted);
    if wanted != menu.built {
        cx.despawn_children(node);
        for index in wanted.clone() {
            let menu = cx.get::<Menu>(node)?;
            let mut item = menu.items[index].clone();
            let has_submenu = !std::mem::take(&mut item.items).is_empty();
            let disabled = item.disabled.then_some(Disabled);
            let (has_gutter, is_option) = (menu.has_gutter, menu.is_list_box);
            let row = Row { item, index, has_submenu, has_gutter, is_option, is_highlighted: false };
            cx.spawn((row, disabled)).child_of(node).try_id()?;
        }
        cx.get_mut_quietly::<Menu>(node)?.built = wanted;
    }
    for child in cx.children(node).collect::<Vec<_>>() {
        if cx.get::<Row>(child).is_ok_and(|row| row.is_highlighted != (Some(row.index) == highlighted)) {
            cx.get_mut::<Row>(child)?.is_highlighted ^= true;
        }
    }
    Ok(())
}

/// The popup and menu for the submenu of an item that is in sight.
pub(super) fn submenu_of(cx: &Context, node: NodeId, index: usize) -> Option<(Popup, Menu)> {
    let items = &cx.get::<Menu>(node).ok()?.items.get(index)?.items;
    let popup = Popup::beside(row_of(cx, node, index)?, Arrow::Right).gap(PADDING - 1.0).offset(-PADDING);
    (!items.is_empty())
        .then(|| (popup.passive(), Menu { opener: Some((index, node)), ..Menu::new(items.clone()) }))
}

//! A list as a widget: how it reads its rows, and what the pointer and the keys do.

use glam::Vec2;
use viewfinder_core::{Component, Context, NodeId, Painter, Result, StateHasher};
use viewfinder_input::{Input, Key, KeyDown, Modifiers};

use super::known_rows::MOST_KNOWN;
use super::{Keys, List};
use crate::binding::{change_with, report_moved_value};
use crate::containers::row::RowContent;
use crate::containers::row_keys::RowKey;
use crate::containers::rows::{self, RowActivated, RowSource, Rows};
use crate::containers::scrolling::{Scroll, Scrolls};
use crate::containers::selection::Selection;
use crate::{Layout, Role, Semantics, Theme, ThemeChanged, Ui, ValueWidget, Widget};

/// How far from its old place a row of a long list is looked for, by its text and by its key.
const TEXT_REACH: usize = 1 << 15;
const KEY_REACH: usize = 1 << 20;

impl List {
    fn key(&self, cx: &Context, row: usize) -> RowKey {
        match &self.keys {
            Keys::Function(key) => key(cx, row),
            Keys::Given | Keys::Labels => RowKey::of((self.label)(cx, row)),
        }
    }
}

/// Finds the known rows again, in a list whose functions now give other rows.
fn follow_new_rows(cx: &mut Context, node: NodeId) -> Result {
    let list = cx.get::<List>(node)?;
    let (count, by_text, selected) = (list.count(), matches!(list.keys, Keys::Labels), list.chosen_row());
    let moves = if count <= MOST_KNOWN {
        let keys = (0..count).map(|row| (row, list.key(cx, row))).collect();
        cx.get_mut_quietly::<List>(node)?.known.replace(keys, by_text, selected)
    } else {
        // Texts that change while the count stays are taken as renamed, which spares a search at every refresh.
        let moves = (!by_text || count != list.known.count()).then(|| {
            list.known.search(count, if by_text { TEXT_REACH } else { KEY_REACH }, |row| list.key(cx, row))
        });
        cx.get_mut_quietly::<List>(node)?.known.set(Vec::new(), count);
        moves.flatten()
    };
    let list = cx.get_mut_quietly::<List>(node)?;
    let set_by_code = list.has_new_value.then(|| list.value());
    moves.into_iter().for_each(|moves| list.follow(&moves));
    set_by_code.into_iter().for_each(|row| list.set_value(row));
    Ok(())
}

/// Brings the rows up to date, and in a long list notes the keys of those that it may have to find again.
fn refresh(cx: &mut Context, node: NodeId) -> Result {
    let list = cx.get_mut_quietly::<List>(node)?;
    list.rows.validate()?;
    if std::mem::take(&mut list.has_new_rows) && !matches!(list.keys, Keys::Given) {
        follow_new_rows(cx, node)?;
    }
    let list = cx.get_mut_quietly::<List>(node)?;
    let count = list.count();
    list.has_new_value = false;
    list.selection.truncate(count);
    list.rows.cursor.take_if(|row| *row >= count);
    list.anchor.take_if(|row| *row >= count);
    if list.former.is_some() {
        report_moved_value::<List>(cx, node)?;
    }
    rows::refresh::<List>(cx, node)?;
    let list = cx.get::<List>(node)?;
    if !list.known.is_whole() {
        let marked = list.selection().flatten().take(MOST_KNOWN).chain(list.rows.cursor).chain(list.anchor);
        let keys =
            list.known.keys_of(marked.chain(list.rows.in_view.clone()).collect(), |row| list.key(cx, row));
        cx.get_mut_quietly::<List>(node)?.known.set(keys, count);
    }
    Ok(())
}

impl Scrolls for List {
    fn scroll(&mut self) -> &mut Scroll {
        &mut self.rows.scroll
    }
}

fn select(cx: &mut Context, node: NodeId, change: impl FnOnce(&mut List)) -> Result {
    let list = cx.get::<List>(node)?;
    let (selection, value) = (list.selection.clone(), list.value());
    change_with::<List>(cx, node, change)?;
    let list = cx.get::<List>(node)?;
    // Other rows may have joined or left the selection while the value stayed.
    if list.value() == value && list.selection != selection { List::announce(cx, node) } else { Ok(()) }
}

impl RowSource for List {
    fn rows(&mut self) -> &mut Rows {
        &mut self.rows
    }

    fn content(&self, cx: &Context, row: usize) -> RowContent {
        let (label, is_selected) = ((self.label)(cx, row), self.is_selected(row));
        RowContent { label, is_selected, is_custom: self.build.is_some(), ..RowContent::default() }
    }

    fn fill(cx: &mut Context, owner: NodeId, row: usize) -> Result {
        cx.get::<Self>(owner)?.build.clone().map_or(Ok(()), |build| build(cx, row))
    }

    fn choose(cx: &mut Context, node: NodeId, row: usize, modifiers: Modifiers, is_press: bool) -> Result {
        select(cx, node, |list| {
            if list.is_multiple && modifiers.shift {
                list.selection = Selection::between(*list.anchor.get_or_insert(row), row);
            } else if !list.is_multiple || !modifiers.has_command() {
                list.select_only(Some(row));
            } else if is_press {
                list.selection.toggle(row);
                list.anchor = Some(row);
            }
            (list.rows.cursor, list.rows.reveal) = (Some(row), Some(row));
        })
    }

    fn activate(cx: &mut Context, node: NodeId, index: usize) -> Result {
        cx.bubble(node, RowActivated { node, index });
        Ok(())
    }
}

impl Widget for List {
    fn build(cx: &mut Context, node: NodeId) -> Result {
        rows::install::<Self>(cx, node)?;
        cx.listen(node, move |cx, _: &ThemeChanged| refresh(cx, node))?;
        cx.listen_while_enabled(node, move |cx, press: &KeyDown| {
            let Self { is_multiple, rows: Rows { count, cursor, .. }, .. } = *cx.get(node)?;
            if !is_multiple || count == 0 || cx.focused() != Some(node) {
                return Ok(());
            }
            if press.modifiers.has_command() && press.letter == Some('a') {
                cx.consume_event();
                select(cx, node, |list| list.selection = Selection::between(0, count - 1))?;
            } else if let (Key::Space, Some(row)) = (press.logical, cursor) {
                cx.consume_event();
                select(cx, node, |list| list.selection.toggle(row))?;
            }
            Ok(())
        })
    }

    fn layout(&self, theme: &Theme) -> Layout {
        self.rows.layout(theme)
    }

    fn measure(&self, cx: &Context, _: f32) -> Vec2 {
        self.rows.measure(cx.theme())
    }

    fn describe(&self, cx: &Context, node: NodeId) -> Option<Semantics> {
        Some(self.rows.with_cursor(cx, node, Semantics::new(Role::ListBox)).scrollable().with(|node| {
            node.set_size_of_set(self.count());
            if self.is_multiple {
                node.set_multiselectable();
            }
        }))
    }
}

impl Component for List {
    const CLONE: Option<fn(&Self) -> Self> = Some(Self::clone);

    fn validate(&self) -> Result {
        self.rows.validate()
    }

    fn attached(cx: &mut Context, node: NodeId) -> Result {
        cx.get_mut_quietly::<Self>(node)?.refresh();
        cx.add_widget::<Self>(node)
    }

    fn changed(cx: &mut Context, node: NodeId) -> Result {
        cx.relayout(node).and_then(|()| refresh(cx, node))
    }

    fn resized(cx: &mut Context, node: NodeId) -> Result {
        refresh(cx, node)
    }

    fn paint(&self, painter: &mut Painter<'_>) {
        rows::paint_background(painter);
    }

    fn hash_state(&self, hasher: &mut StateHasher) {
        hasher.add((self.count(), &self.selection, self.rows.cursor, self.anchor));
        self.rows.scroll.hash_state(hasher);
    }
}

//! A tree as a widget: its rows, and what the pointer and the keys do.

use glam::Vec2;
use viewfinder_core::{Component, Context, Error, NodeId, Painter, Result, StateHasher};
use viewfinder_input::{Input, Modifiers};

use super::{BranchToggled, Tree, TreeItem};
use crate::binding::report_moved_value;
use crate::containers::row::RowContent;
use crate::containers::rows::{self, RowActivated, RowSource, Rows};
use crate::containers::scrolling::{Scroll, Scrolls};
use crate::{Arrow, Intent, Layout, Role, Semantics, Theme, ThemeChanged, Ui, ValueWidget, Widget};

impl Scrolls for Tree {
    fn scroll(&mut self) -> &mut Scroll {
        &mut self.rows.scroll
    }
}

impl RowSource for Tree {
    fn rows(&mut self) -> &mut Rows {
        &mut self.rows
    }

    fn content(&self, _: &Context, row: usize) -> RowContent {
        let Some(index) = self.item_at(row) else { return RowContent::default() };
        let TreeItem { depth, ref label, icon, .. } = self.items[index];
        let (branch, is_selected) = (Some((depth, self.openness(index))), self.selected == Some(index));
        RowContent { label: label.clone(), icon, branch, is_selected, is_custom: false }
    }

    fn choose(cx: &mut Context, node: NodeId, row: usize, _: Modifiers, _: bool) -> Result {
        Self::change(cx, node, cx.get::<Self>(node)?.item_at(row))
    }

    fn activate(cx: &mut Context, node: NodeId, row: usize) -> Result {
        let tree = cx.get::<Self>(node)?;
        let Some(index) = tree.item_at(row) else { return Ok(()) };
        match tree.openness(index) {
            Some(is_open) => return <Self as RowSource>::set_open(cx, node, row, !is_open),
            None => cx.bubble(node, RowActivated { node, index }),
        }
        Ok(())
    }

    fn set_open(cx: &mut Context, node: NodeId, row: usize, is_open: bool) -> Result {
        let tree = cx.get_mut::<Self>(node)?;
        let Some(index) = tree.item_at(row).filter(|&index| tree.openness(index) == Some(!is_open)) else {
            return Ok(());
        };
        let before = tree.selected;
        tree.set_open(index, is_open);
        let is_same = tree.selected == before;
        cx.bubble(node, BranchToggled { node, index, is_open });
        if is_same { Ok(()) } else { Self::announce(cx, node) }
    }
}

impl Widget for Tree {
    fn build(cx: &mut Context, node: NodeId) -> Result {
        rows::install::<Self>(cx, node)?;
        cx.listen(node, move |cx, _: &ThemeChanged| Self::resized(cx, node))?;
        cx.listen_while_enabled(node, move |cx, intent: &Intent| {
            let tree = cx.get::<Self>(node)?;
            let current = tree.selected.zip(tree.rows.cursor).filter(|_| cx.focused() == Some(node));
            let (&Intent::Move(arrow), Some((index, row))) = (intent, current) else { return Ok(()) };
            let parent = tree.ancestors(index).take(usize::from(arrow == Arrow::Left)).last();
            match (arrow, tree.openness(index)) {
                (Arrow::Right, Some(true)) => Self::change(cx, node, Some(index + 1))?,
                (Arrow::Right, Some(false)) => <Self as RowSource>::set_open(cx, node, row, true)?,
                (Arrow::Left, Some(true)) => <Self as RowSource>::set_open(cx, node, row, false)?,
                (Arrow::Left, _) if parent.is_some() => Self::change(cx, node, parent)?,
                _ => return Ok(()),
            }
            cx.consume_event();
            Ok(())
        })
    }

    fn layout(&self, theme: &Theme) -> Layout {
        Rows { count: self.items.len(), ..self.rows.clone() }.layout(theme)
    }

    fn measure(&self, cx: &Context, _: f32) -> Vec2 {
        // Opening a branch must not move what is around the tree.
        Rows { count: self.items.len(), ..self.rows.clone() }.measure(cx.theme())
    }

    fn describe(&self, cx: &Context, node: NodeId) -> Option<Semantics> {
        Some(self.rows.with_cursor(cx, node, Semantics::new(Role::Tree)).scrollable())
    }
}

impl Component for Tree {
    fn validate(&self) -> Result {
        let depths = || self.items.iter().map(TreeItem::depth);
        let limits = std::iter::once(0).chain(depths().map(|depth| depth.saturating_add(1)));
        if depths().zip(limits).any(|(depth, limit)| depth > limit) {
            let why = "must start at 0, and grow by one at most from an item to the next";
            return Err(Error::Invalid { what: "a tree item's depth", why });
        }
        self.rows.validate()
    }

    fn attached(cx: &mut Context, node: NodeId) -> Result {
        cx.add_widget::<Self>(node)
    }

    fn changed(cx: &mut Context, node: NodeId) -> Result {
        cx.relayout(node).and_then(|()| Self::resized(cx, node))
    }

    fn resized(cx: &mut Context, node: NodeId) -> Result {
        cx.get_mut_quietly::<Self>(node)?.list_rows();
        if cx.get::<Self>(node)?.former.is_some() {
            report_moved_value::<Self>(cx, node)?;
        }

        rows::refresh::<Self>(cx, node)
    }

    fn paint(&self, painter: &mut Painter<'_>) {
        rows::paint_background(painter);
    }

    fn hash_state(&self, hasher: &mut StateHasher) {
        hasher.add((&self.shown, self.selected));
        self.rows.scroll.hash_state(hasher);
    }
}

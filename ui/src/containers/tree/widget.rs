//! A tree as a widget: its rows, and what the pointer and the keys do.

use glam::Vec2;
use viewfinder_core::{Component, Context, Error, NodeId, Painter, Result, StateHasher};
use viewfinder_input::Input;

use super::{BranchToggled, Tree, TreeItem};
use crate::containers::rows::row::RowContent;
use crate::containers::rows::source::RowSource;
use crate::containers::rows::state::{RowActivated, Rows};
use crate::containers::rows::{build, input};
use crate::{Arrow, Intent, Layout, Role, Semantics, Theme, Ui, ValueWidget, Widget};

impl RowSource for Tree {
    fn rows(&self) -> &Rows {
        &self.rows
    }

    fn rows_mut(&mut self) -> &mut Rows {
        &mut self.rows
    }

    fn content(&self, _: &Context, index: usize) -> RowContent {
        let Some(TreeItem { depth, label, icon, .. }) = self.items.get(index) else {
            return RowContent::default();
        };
        let (branch, is_custom) = (Some((*depth, self.openness(index))), self.rows.handlers.build.is_some());
        RowContent { label: label.clone(), icon: *icon, branch, cells: None, is_custom }
    }

    fn depth(&self, index: usize) -> Option<usize> {
        self.items.get(index).map(TreeItem::depth)
    }

    fn end(&self, index: usize) -> usize {
        self.end_of(index)
    }

    fn activate(cx: &mut Context, node: NodeId, index: usize) -> Result {
        match cx.get::<Self>(node)?.openness(index) {
            Some(is_open) => return <Self as RowSource>::set_open(cx, node, index, !is_open),
            None => cx.bubble(node, RowActivated { node, index }),
        }
        Ok(())
    }

    fn set_open(cx: &mut Context, node: NodeId, index: usize, is_open: bool) -> Result {
        let tree = cx.get::<Self>(node)?;
        let (openness, before) = (tree.openness(index), tree.rows.selection.clone());
        // An item that holds nothing yet is opened too, for what is about to be dropped into it.
        if tree.items.get(index).is_none_or(|item| item.is_open == is_open) {
            return Ok(());
        }
        cx.get_mut::<Self>(node)?.set_open(index, is_open);
        if openness.is_some() {
            cx.bubble(node, BranchToggled { node, index, is_open });
        }
        if cx.get::<Self>(node)?.rows.selection == before { Ok(()) } else { Self::announce(cx, node) }
    }
}

impl Widget for Tree {
    fn build(cx: &mut Context, node: NodeId) -> Result {
        input::install::<Self>(cx, node)?;
        cx.listen_while_enabled(node, move |cx, intent: &Intent| {
            let tree = cx.get::<Self>(node)?;
            let current = tree.rows.cursor.filter(|_| cx.focused() == Some(node));
            let (&Intent::Move(arrow), Some(index)) = (intent, current) else { return Ok(()) };
            let parent = tree.ancestors(index).take(usize::from(arrow == Arrow::Left)).last();
            match (arrow, tree.openness(index)) {
                (Arrow::Right, Some(true)) => Self::change(cx, node, Some(index + 1))?,
                (Arrow::Right, Some(false)) => <Self as RowSource>::set_open(cx, node, index, true)?,
                (Arrow::Left, Some(true)) => <Self as RowSource>::set_open(cx, node, index, false)?,
                (Arrow::Left, _) if parent.is_some() => Self::change(cx, node, parent)?,
                _ => return Ok(()),
            }
            cx.consume_event();
            Ok(())
        })
    }

    fn layout(&self, theme: &Theme) -> Layout {
        self.rows.layout(theme, 0.0)
    }

    fn measure(&self, cx: &Context, _: f32) -> Vec2 {
        self.rows.measure(cx.theme())
    }

    fn describe(&self, cx: &Context, node: NodeId) -> Option<Semantics> {
        Some(build::describe(cx, node, &self.rows, Semantics::new(Role::Tree)))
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
        build::refresh::<Self>(cx, node)
    }

    fn paint(&self, painter: &mut Painter<'_>) {
        build::paint_background(painter);
    }

    fn hash_state(&self, hasher: &mut StateHasher) {
        hasher.add(&self.rows.order);
        self.rows.hash_state(hasher);
    }
}

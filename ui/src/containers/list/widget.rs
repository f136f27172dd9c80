//! A list as a widget: how it reads its rows.

use std::rc::Rc;

use glam::Vec2;
use viewfinder_core::{Component, Context, NodeId, Painter, Result, StateHasher};

use super::{Keys, List};
use crate::containers::rows::following::{KeyOfItem, follow_new_items, note_keys};
use crate::containers::rows::keys::RowKey;
use crate::containers::rows::row::RowContent;
use crate::containers::rows::source::RowSource;
use crate::containers::rows::state::Rows;
use crate::containers::rows::{build, input};
use crate::{Layout, Role, Semantics, Theme, Ui, Widget};

impl RowSource for List {
    fn rows(&self) -> &Rows {
        &self.rows
    }

    fn rows_mut(&mut self) -> &mut Rows {
        &mut self.rows
    }

    fn content(&self, cx: &Context, item: usize) -> RowContent {
        let is_custom = self.rows.handlers.build.is_some();
        RowContent { label: (self.label)(cx, item), is_custom, ..RowContent::default() }
    }
}

impl Widget for List {
    fn build(cx: &mut Context, node: NodeId) -> Result {
        input::install::<Self>(cx, node)
    }

    fn layout(&self, theme: &Theme) -> Layout {
        self.rows.layout(theme, 0.0)
    }

    fn measure(&self, cx: &Context, _: f32) -> Vec2 {
        self.rows.measure(cx.theme())
    }

    fn describe(&self, cx: &Context, node: NodeId) -> Option<Semantics> {
        let described = Semantics::new(Role::ListBox).with(|node| node.set_size_of_set(self.count()));
        Some(build::describe(cx, node, &self.rows, described))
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
        cx.relayout(node).and_then(|()| Self::resized(cx, node))
    }

    fn resized(cx: &mut Context, node: NodeId) -> Result {
        let list = cx.get_mut_quietly::<Self>(node)?;
        list.rows.validate()?;
        let (label, keys) = (Rc::clone(&list.label), list.keys.clone());
        let key: KeyOfItem = match &keys {
            Keys::Function(key) => Rc::clone(key),
            Keys::Given | Keys::Labels => Rc::new(move |cx, item| RowKey::of(label(cx, item))),
        };
        if std::mem::take(&mut list.rows.has_new_items) && !matches!(keys, Keys::Given) {
            follow_new_items::<Self>(cx, node, &key, matches!(keys, Keys::Labels))?;
        }
        build::refresh::<Self>(cx, node)?;
        note_keys::<Self>(cx, node, &key)
    }

    fn paint(&self, painter: &mut Painter<'_>) {
        build::paint_background(painter);
    }

    fn hash_state(&self, hasher: &mut StateHasher) {
        self.rows.hash_state(hasher);
    }
}

//! What a widget with rows says about its items.

use std::ops::Range;

use viewfinder_core::{Context, NodeId, Result};

use super::row::RowContent;
use super::state::{Cell, RowActivated, Rows, TextHandler};
use crate::binding::change_with;
use crate::containers::scrolling::Scrolls;
use crate::{Theme, Ui, ValueWidget};

#[allow(unused_variables)]
pub(in crate::containers) trait RowSource:
    Scrolls + ValueWidget<Value = Option<usize>>
{
    fn rows(&self) -> &Rows;

    fn rows_mut(&mut self) -> &mut Rows;

    fn content(&self, cx: &Context, item: usize) -> RowContent;

    /// The height of what lies over the rows.
    fn header_height(theme: &Theme) -> f32 {
        0.0
    }

    /// In a tree, an item's depth.
    fn depth(&self, item: usize) -> Option<usize> {
        None
    }

    /// The index after an item and all that it holds.
    fn end(&self, item: usize) -> usize {
        item + 1
    }

    /// The column that the keys are on.
    fn column(&self) -> usize {
        0
    }

    /// A press was at this distance from a row's left end.
    fn point_at(cx: &mut Context, node: NodeId, x: f32) -> Result {
        Ok(())
    }

    /// If a cell can be edited: its text, and what takes the new one.
    fn editable(&self, cx: &Context, cell: Cell) -> Option<(String, TextHandler)> {
        let rename = self.rows().handlers.rename.clone()?;
        Some((self.content(cx, cell.item).label, rename))
    }

    /// From where to where a cell's editor lies, in a row of this width.
    fn editor_span(&self, cx: &Context, cell: Cell, width: f32) -> Range<f32> {
        self.content(cx, cell.item).text_start(cx.theme()) - cx.theme().spacing..width
    }

    /// Gives a new row its children.
    fn fill(cx: &mut Context, owner: NodeId, item: usize) -> Result {
        cx.get::<Self>(owner)?.rows().handlers.build.clone().map_or(Ok(()), |build| build(cx, item))
    }

    fn activate(cx: &mut Context, node: NodeId, index: usize) -> Result {
        cx.bubble(node, RowActivated { node, index });
        Ok(())
    }

    fn set_open(cx: &mut Context, node: NodeId, item: usize, is_open: bool) -> Result {
        Ok(())
    }
}

/// Changes the selection as the user would.
pub(in crate::containers) fn select<W: RowSource>(
    cx: &mut Context,
    node: NodeId,
    change: impl FnOnce(&mut Rows),
) -> Result {
    let widget = cx.get::<W>(node)?;
    let (selection, value) = (widget.rows().selection.clone(), widget.value());
    change_with::<W>(cx, node, |widget| change(widget.rows_mut()))?;
    let widget = cx.get::<W>(node)?;
    // Other items may have joined or left the selection while the value stayed.
    if widget.value() == value && widget.rows().selection != selection {
        W::announce(cx, node)
    } else {
        Ok(())
    }
}

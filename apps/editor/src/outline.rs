//! The tree of the document's nodes.

use std::collections::HashSet;
use std::rc::Rc;

use viewfinder::prelude::*;

use crate::model::{self, Editor, Row};
use crate::{bars, editing, view};

pub const RENAME: Command = Command::new("Rename").shortcut(Shortcut::new(Key::F2)).icon(Icon::Edit);

pub fn build(cx: &mut Context) -> Result {
    let tree = Tree::new([(0, ""); 0]).multiple().on_rename(rename).on_move(rearrange);
    let rename = RENAME.runs(start_renaming).enabled_if(|editor: &Editor| editor.selection.len() == 1);
    cx.spawn((tree.on_change(|cx, _| take_selection(cx)), rename, ContextMenu::new(bars::selection_items())))
        .labelled("Nodes")
        .watch(|editor: &Editor| Rc::clone(&editor.rows), |cx, rows| show_rows(cx, rows))
        .watch(Editor::selected_rows, |cx, rows| show_selection(cx, rows))
        .listen(|cx, _: &RowActivated| view::FRAME.run(cx).map(drop));
    let hint = Label::new("The scene is empty. Start with the Add menu.").muted().align(TextAlign::Center);
    cx.spawn((hint, Layout::new().anchor(Anchor::Center).width(Length::Percent(80.0))))
        .visible_if(|editor: &Editor| editor.rows.is_empty())
        .finish()
}

fn key_at(cx: &Context, index: usize) -> Result<NodeKey> {
    let row = cx.service::<Editor>()?.rows.get(index);
    row.map(|row| row.key).ok_or_else(|| Error::other("that node is no longer in the scene"))
}

fn show_rows(cx: &mut Context, rows: &[Row]) -> Result {
    let items = rows.iter().map(|row| TreeItem::new(row.depth, &row.label).key(row.key).icon(row.icon));
    cx.get_mut::<Tree>(cx.node()).map(|tree| tree.set_items(items))
}

/// Selects these rows, and opens the branches that hide them.
fn show_selection(cx: &mut Context, selected: &[usize]) -> Result {
    let Editor { document, rows, selection, .. } = cx.service()?;
    let above: HashSet<_> = selection.iter().flat_map(|&key| document.ancestors(key)).collect();
    let branches: Vec<_> = (0..rows.len()).filter(|&at| above.contains(&rows[at].key)).collect();
    let tree = cx.get_mut::<Tree>(cx.node())?;
    branches.into_iter().for_each(|index| tree.set_open(index, true));
    if !tree.selection().flatten().eq(selected.iter().copied()) {
        tree.set_selection(selected.iter().copied());
        selected.first().into_iter().for_each(|&first| tree.reveal(first));
    }
    Ok(())
}

fn take_selection(cx: &mut Context) -> Result {
    let selected: Vec<usize> = cx.get::<Tree>(cx.node())?.selection().flatten().collect();
    if selected == cx.service::<Editor>()?.selected_rows() {
        return Ok(());
    }
    let keys: Vec<_> = selected.into_iter().filter_map(|index| key_at(cx, index).ok()).collect();
    model::select(cx, keys)
}

fn start_renaming(cx: &mut Context) -> Result {
    let Some(&index) = cx.service::<Editor>()?.selected_rows().first() else { return Ok(()) };
    cx.get_mut::<Tree>(cx.node()).map(|tree| tree.start_renaming(index))
}

fn rename(cx: &mut Context, index: usize, name: &str) -> Result {
    let key = key_at(cx, index)?;
    model::edit(cx, "Rename", |cx, document| document.rename(cx, key, name.trim()))
}

fn rearrange(cx: &mut Context, moved: &ItemsMoved) -> Result {
    let keys = moved.items.iter().map(|&index| key_at(cx, index)).collect::<Result<Vec<_>>>()?;
    let target = key_at(cx, moved.to.item())?;
    let at = match moved.to {
        DropPlace::Before(_) => InsertAt::Before(target),
        DropPlace::After(_) => InsertAt::After(target),
        DropPlace::Into(_) => InsertAt::Into(target),
    };
    editing::move_nodes(cx, &keys, at)
}

//! Keeping the selection on its items while they change, and in step with the app's own.

use std::rc::Rc;

use viewfinder_core::{Context, NodeId, Result};

use super::item_set::ItemSet;
use super::keys::RowKey;
use super::known_rows::{KnownRows, MOST_KNOWN};
use super::source::RowSource;
use super::state::Rows;
use crate::{Bindable, Watch, Wired};

/// How far from its old place an item among many is looked for, by its text and by its key.
const TEXT_REACH: usize = 1 << 15;
const KEY_REACH: usize = 1 << 20;

pub(in crate::containers) type KeyOfItem = Rc<dyn Fn(&Context, usize) -> RowKey>;

impl Rows {
    /// Has its items be known by other keys from now on.
    pub fn forget_keys(&mut self) {
        (self.known, self.has_new_items) = (KnownRows::default(), true);
    }

    /// Takes new items, of which all keys are known.
    pub fn replace_items(&mut self, keys: Vec<RowKey>, are_texts: bool) {
        let (count, chosen) = (keys.len(), self.chosen());
        if let Some(moves) = self.known.replace((0..).zip(keys).collect(), are_texts, chosen) {
            self.follow(&moves);
        }
        self.count = count;
        self.heights.tops.clear();
    }
}

/// Finds the known items again, in a widget whose functions now give others.
pub(in crate::containers) fn follow_new_items<W: RowSource>(
    cx: &mut Context,
    node: NodeId,
    key: &KeyOfItem,
    are_texts: bool,
) -> Result {
    let rows = cx.get::<W>(node)?.rows();
    let (count, chosen) = (rows.count, rows.chosen());
    let moves = if count <= MOST_KNOWN {
        let keys = (0..count).map(|item| (item, key(cx, item))).collect();
        cx.get_mut_quietly::<W>(node)?.rows_mut().known.replace(keys, are_texts, chosen)
    } else {
        // Texts that change while the count stays are taken as renamed, which spares a search at every refresh.
        let moves = (!are_texts || count != rows.known.count()).then(|| {
            rows.known.search(count, if are_texts { TEXT_REACH } else { KEY_REACH }, |item| key(cx, item))
        });
        cx.get_mut_quietly::<W>(node)?.rows_mut().known.set(Vec::new(), count);
        moves.flatten()
    };
    let rows = cx.get_mut_quietly::<W>(node)?.rows_mut();
    let set_by_code = rows.has_new_selection.then(|| (rows.selection.clone(), rows.cursor));
    moves.into_iter().for_each(|moves| rows.follow(&moves));
    if let Some((selection, cursor)) = set_by_code {
        rows.select_only(cursor);
        rows.set_selection(selection);
    }
    rows.heights.tops.clear();
    Ok(())
}

/// Among many items, notes the keys of those that may have to be found again.
pub(in crate::containers) fn note_keys<W: RowSource>(
    cx: &mut Context,
    node: NodeId,
    key: &KeyOfItem,
) -> Result {
    let rows = cx.get::<W>(node)?.rows();
    if !rows.known.is_whole() {
        let selected = rows.selection.items().take(MOST_KNOWN);
        let marked = selected.chain(rows.cursor).chain(rows.anchor).chain(rows.built.iter().copied());
        let (keys, count) = (rows.known.keys_of(marked.collect(), |item| key(cx, item)), rows.count);
        cx.get_mut_quietly::<W>(node)?.rows_mut().known.set(keys, count);
    }
    Ok(())
}

/// Whichever of the field and the selection has changed since they last agreed is given to the other. If both have, as
/// when the app adds an item and selects it, the field is.
pub(in crate::containers) fn bind_selection<W: RowSource, S: Bindable<K>, K>(
    widget: Wired<W>,
    field: impl Fn(&mut S) -> &mut Vec<usize> + 'static,
    select: fn(&mut W, ItemSet),
) -> Wired<W> {
    /// More would take gigabytes as a list of indices.
    const MOST_ITEMS: usize = 1 << 26;
    let agree = Rc::new(move |cx: &mut Context| {
        let node = cx.node();
        let Some(state) = S::source_mut_quietly(cx)? else { return Ok(()) };
        let wanted: ItemSet = field(state).iter().copied().collect();
        let selection = cx.get::<W>(node)?.rows().selection.clone();
        let agreed = &mut cx.get_mut_quietly::<W>(node)?.rows_mut().agreed;
        if agreed.replace(wanted.clone()).as_ref() != Some(&wanted) {
            if selection != wanted {
                select(cx.get_mut(node)?, wanted);
            }
        } else if selection != wanted {
            if selection.items().nth(MOST_ITEMS).is_some() {
                return Err(viewfinder_core::Error::Limit {
                    what: "the number of bound selected items",
                    limit: MOST_ITEMS,
                });
            }
            S::source_mut(cx)?.into_iter().for_each(|state| *field(state) = selection.items().collect());
            cx.get_mut_quietly::<W>(node)?.rows_mut().agreed = Some(selection);
        }
        Ok(())
    });
    let on_change = Rc::clone(&agree);
    widget.on_change(move |cx, _| on_change(cx)).with(Watch::running::<S, K>(move |cx| agree(cx)).of_value())
}

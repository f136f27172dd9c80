//! The world's plain data. Nothing here runs a hook or knows the `Context`.

pub(crate) mod canvas_graph;
pub(crate) mod columns;
pub(crate) mod feed;
pub(crate) mod labels;
pub(crate) mod node;
pub(crate) mod records;
mod sequence;
pub(crate) mod tree;
pub(crate) mod type_map;

/// Makes room for `len` items, growing by an eighth rather than doubling: these arrays are most of a node's bytes.
#[inline]
pub fn reserve_tightly<T>(items: &mut Vec<T>, len: usize) {
    if len > items.capacity() {
        items.reserve_exact(len + len / 8 + 16 - items.len());
    }
}

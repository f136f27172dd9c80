//! Which item each row shows.

use super::item_set::ItemSet;

#[derive(Clone, Debug, Default, PartialEq, Hash)]
pub(in crate::containers) enum Order {
    /// Each row shows the item with its index.
    #[default]
    All,
    /// Only these items have rows. They ascend.
    Some(Vec<usize>),
    /// Each row's item, and each item's row.
    Sorted { items: Vec<u32>, rows: Vec<u32> },
}

impl Order {
    pub fn sorted(items: Vec<u32>) -> Self {
        let mut rows = vec![0; items.len()];
        (0..).zip(&items).for_each(|(row, &item)| rows[item as usize] = row);
        Self::Sorted { items, rows }
    }

    /// How many rows there are for this many items.
    pub fn row_count(&self, count: usize) -> usize {
        match self {
            Self::All => count,
            Self::Some(items) => items.len(),
            Self::Sorted { items, .. } => items.len(),
        }
    }

    /// The item of a row that exists.
    pub fn item_at(&self, row: usize) -> usize {
        match self {
            Self::All => row,
            Self::Some(items) => items[row],
            Self::Sorted { items, .. } => items[row] as usize,
        }
    }

    pub fn row_of(&self, item: usize) -> Option<usize> {
        match self {
            Self::All => Some(item),
            Self::Some(items) => items.binary_search(&item).ok(),
            Self::Sorted { rows, .. } => rows.get(item).map(|&row| row as usize),
        }
    }

    /// The items of two rows and of all between them.
    pub fn items_between(&self, a: usize, b: usize) -> ItemSet {
        match self {
            Self::All => ItemSet::between(a, b),
            _ => (a.min(b)..=a.max(b)).map(|row| self.item_at(row)).collect(),
        }
    }
}

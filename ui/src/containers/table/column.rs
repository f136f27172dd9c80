//! One column of a table: its title, its cells, and how it sorts.

use std::cmp::Ordering;
use std::marker::PhantomData;
use std::rc::Rc;

use viewfinder_core::{Context, Result};

use crate::containers::rows::state::{ItemHandler, TextHandler};
use crate::text_inputs::number;
use crate::{Bindable, TextAlign};

pub(super) const NARROWEST: f32 = 32.0;
pub(super) const WIDEST: f32 = 100_000.0;

type CellText = Rc<dyn Fn(&Context, usize) -> String>;
/// Gives the order of this many items, descending or not.
type Sorter = Rc<dyn Fn(&Context, u32, bool) -> Vec<u32>>;

/// A column, whatever the type of its table's data.
#[derive(Clone)]
pub(super) struct AnyColumn {
    pub title: String,
    pub text: CellText,
    pub sorter: Option<Sorter>,
    pub edit: Option<TextHandler>,
    pub build: Option<ItemHandler>,
    pub width: f32,
    pub align: TextAlign,
    pub is_fixed: bool,
    pub is_number: bool,
}

/// A column of a [`Table`](super::Table) whose data is in `S`, [a service or a component](Bindable). Its functions are
/// given that and an item's index.
#[must_use]
pub struct Column<S, K>(pub(super) AnyColumn, PhantomData<fn(&S, K)>);

impl<S, K> std::fmt::Debug for Column<S, K> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Column").field(&self.0.title).finish()
    }
}

/// Items with equal keys keep their order, in either direction.
fn sorter<S: Bindable<K>, K, T>(
    key: impl Fn(&S, usize) -> T + 'static,
    compare: impl Fn(&T, &T) -> Ordering + 'static,
) -> Sorter {
    Rc::new(move |cx, count, is_descending| {
        let Ok(Some(data)) = S::source(cx) else { return (0..count).collect() };
        let mut keyed: Vec<(T, u32)> = (0..count).map(|item| (key(data, item as usize), item)).collect();
        keyed.sort_by(|a, b| if is_descending { compare(&b.0, &a.0) } else { compare(&a.0, &b.0) });
        keyed.into_iter().map(|(_, item)| item).collect()
    })
}

/// Text that sorts as people expect: whatever its case, and with "item 9" before "item 10".
fn natural_key(text: &str) -> String {
    let (mut key, mut rest) = (String::with_capacity(text.len() + 2), text);
    while let Some(start) = rest.find(|it: char| it.is_ascii_digit()) {
        let after = rest[start..].trim_start_matches(|it: char| it.is_ascii_digit());
        let digits = rest[start..rest.len() - after.len()].trim_start_matches('0');
        key.extend(rest[..start].chars().flat_map(char::to_lowercase));
        key.extend(['0', char::from(digits.len().min(255) as u8)]);
        key.push_str(digits);
        rest = after;
    }
    key.extend(rest.chars().flat_map(char::to_lowercase));
    key
}

impl<S: Bindable<K>, K> Column<S, K> {
    /// A column of texts. It sorts them whatever their case, with "item 9" before "item 10".
    pub fn text(title: impl Into<String>, text: impl Fn(&S, usize) -> String + 'static) -> Self {
        let (text, title) = (Rc::new(text), title.into());
        let sorted = Rc::clone(&text);
        let column = AnyColumn {
            title,
            text: Rc::new(move |cx, item| {
                S::source(cx).ok().flatten().map(|it| text(it, item)).unwrap_or_default()
            }),
            sorter: Some(sorter::<S, K, _>(move |data, item| natural_key(&sorted(data, item)), String::cmp)),
            edit: None,
            build: None,
            width: 140.0,
            align: TextAlign::Start,
            is_fixed: false,
            is_number: false,
        };
        Self(column, PhantomData)
    }

    /// A column of numbers, each shown with this many decimals, at the right.
    pub fn number(
        title: impl Into<String>,
        decimals: u8,
        value: impl Fn(&S, usize) -> f64 + 'static,
    ) -> Self {
        let value = Rc::new(value);
        let sorter = Some(sorter::<S, K, _>(
            {
                let value = Rc::clone(&value);
                move |data, item| value(data, item)
            },
            f64::total_cmp,
        ));
        let Self(column, _) =
            Self::text(title, move |data, item| number::write(value(data, item), Some(decimals)));
        Self(
            AnyColumn { sorter, width: 90.0, align: TextAlign::Right, is_number: true, ..column },
            PhantomData,
        )
    }

    /// Sets how wide it is at first.
    pub fn width(mut self, width: f32) -> Self {
        self.0.width = width;
        self
    }

    /// Sets where its texts lie.
    pub fn align(mut self, align: TextAlign) -> Self {
        self.0.align = align;
        self
    }

    /// Keeps it at the left while the other columns scroll.
    pub fn fixed(mut self) -> Self {
        self.0.is_fixed = true;
        self
    }

    /// Sorts by this key, as for dates or sizes that are shown as text.
    pub fn sort_by_key<T: Ord + 'static>(mut self, key: impl Fn(&S, usize) -> T + 'static) -> Self {
        self.0.sorter = Some(sorter::<S, K, _>(key, T::cmp));
        self
    }

    /// Does not sort.
    pub fn unsorted(mut self) -> Self {
        self.0.sorter = None;
        self
    }

    /// Lets Enter, F2 or a double click edit a cell in place. `handler` gets the item's index and the new text, and
    /// changes the app's data. If that returns an error, the user sees it and can correct the text.
    pub fn on_edit(mut self, handler: impl Fn(&mut Context, usize, &str) -> Result + 'static) -> Self {
        self.0.edit = Some(Rc::new(handler));
        self
    }

    /// Fills each cell, as its row comes into view, with what `build` spawns for the item. The text is then for sorting,
    /// copying and assistive tools.
    pub fn build_cells(mut self, build: impl Fn(&mut Context, usize) -> Result + 'static) -> Self {
        self.0.build = Some(Rc::new(build));
        self
    }
}

#[cfg(test)]
mod tests {
    use super::natural_key;

    #[test]
    fn texts_sort_by_their_numbers_and_whatever_their_case() {
        let sorted = ["", "2", "010", "a", "B", "b2", "B10", "b10a", "c"];
        assert!(sorted.map(natural_key).is_sorted_by(|a, b| a < b));
    }
}

//! Telling which item of a new outline is which of the old one.

use super::item::TreeItem;
use crate::containers::rows::keys::{FormerItems, Keyed, Matching, RowKey};

/// Items, with the three ways of knowing one that has no key.
struct Outline<'a> {
    items: &'a [TreeItem],
    /// For each item, the index after its last descendant.
    ends: Vec<usize>,
    labels: Vec<RowKey>,
    /// Its label and those of all its descendants.
    contents: Vec<RowKey>,
    /// Its label and those of all its ancestors.
    paths: Vec<RowKey>,
}

impl<'a> Outline<'a> {
    fn of(items: &'a [TreeItem]) -> Self {
        let labels: Vec<RowKey> =
            items.iter().map(|item| item.key.unwrap_or(RowKey::of(&item.label))).collect();
        let (mut ends, mut paths) = (vec![items.len(); items.len()], Vec::<RowKey>::new());
        let mut above: Vec<usize> = Vec::new();
        for (index, item) in items.iter().enumerate() {
            while let Some(done) = above.pop_if(|other| items[*other].depth >= item.depth) {
                ends[done] = index;
            }
            let parent = above.last().map(|&parent| paths[parent]);
            paths.push(item.key.unwrap_or(RowKey::of((parent, labels[index]))));
            above.push(index);
        }
        let mut outline = Self { items, ends, contents: labels.clone(), labels, paths };
        for index in (0..items.len()).rev() {
            let add = |all: RowKey, child: usize| RowKey::of((all, outline.contents[child]));
            outline.contents[index] = outline.children(Some(index)).fold(outline.labels[index], add);
        }
        outline
    }

    /// An item's children, or the roots.
    fn children(&self, parent: Option<usize>) -> impl Iterator<Item = usize> {
        let (first, end) = parent.map_or((0, self.items.len()), |parent| (parent + 1, self.ends[parent]));
        std::iter::successors(Some(first), |&child| self.ends.get(child).copied())
            .take_while(move |&it| it < end)
    }

    fn with_keys(&self) -> impl Iterator<Item = Keyed> {
        self.items.iter().enumerate().filter_map(|(index, item)| Some((index, item.key?)))
    }

    /// Those of these items that have no key, each with its entry in `keys`.
    fn without_keys(&self, items: impl Iterator<Item = usize>, keys: &[RowKey]) -> Vec<Keyed> {
        items.filter(|&index| self.items[index].key.is_none()).map(|index| (index, keys[index])).collect()
    }

    /// Each of these items once for every child, known by its own label and that child's.
    fn by_children(&self, items: &[Keyed]) -> impl Iterator<Item = Keyed> {
        items.iter().flat_map(move |&(index, label)| {
            self.children(Some(index)).map(move |child| (index, RowKey::of((label, self.labels[child]))))
        })
    }
}

/// Pairs the items, and notes those that have left in `former`. Also returns, for each new item, whether it was open
/// when it left earlier.
pub(super) fn match_items(
    old: &[TreeItem],
    new: &[TreeItem],
    selected: Option<usize>,
    former: &mut FormerItems,
) -> (Matching, Vec<bool>) {
    let (mut matching, old, new) = (Matching::new(old.len(), new.len()), Outline::of(old), Outline::of(new));
    let is_new = |index: usize| former.was_open(new.paths[index]).is_none();
    let gone_rank =
        |index: usize| 2 * u8::from(!old.items[index].is_open) + u8::from(Some(index) == selected);
    let match_children = |matching: &mut Matching, before: Option<usize>, now: Option<usize>| {
        let olds = |keys: &[RowKey]| old.without_keys(old.children(before), keys);
        let news = |keys: &[RowKey]| new.without_keys(new.children(now), keys);
        // Namesakes are told apart by what they hold.
        matching.in_order(&olds(&old.contents), &news(&new.contents), gone_rank);
        let (olds, news) = (olds(&old.labels), news(&new.labels));
        if news.iter().any(|item| matching.old_of[item.0].is_none()) {
            matching.by_keys(old.by_children(&olds), new.by_children(&news));
            matching.in_order(&olds, &news, gone_rank);
            matching.as_renamed(&olds, &news, is_new);
        }
    };
    matching.by_keys(old.with_keys(), new.with_keys());
    match_children(&mut matching, None, None);
    for branch in (0..new.items.len()).filter(|&index| new.ends[index] > index + 1) {
        if let Some(before) = matching.old_of[branch] {
            match_children(&mut matching, Some(before), Some(branch));
        }
    }
    // What is left may have moved to another parent.
    matching.by_keys(
        old.without_keys(0..old.items.len(), &old.contents),
        new.without_keys((0..new.items.len()).filter(|&index| is_new(index)), &new.contents),
    );
    let were_open = new.paths.iter().map(|&path| former.was_open(path) == Some(true)).collect();
    let gone = (0..old.items.len()).filter(|&index| matching.new_of[index].is_none());
    former.add(gone.map(|index| (old.paths[index], old.items[index].is_open)));
    (matching, were_open)
}

//! A set of items, kept as ranges so that selecting a million costs what selecting one does.

use std::ops::Range;

/// Sorted ranges that neither touch nor are empty.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(in crate::containers) struct ItemSet(Vec<Range<usize>>);

impl ItemSet {
    pub fn between(a: usize, b: usize) -> Self {
        Self(std::iter::once(a.min(b)..a.max(b) + 1).collect())
    }

    pub fn ranges(&self) -> &[Range<usize>] {
        &self.0
    }

    pub fn contains(&self, item: usize) -> bool {
        self.0.get(self.0.partition_point(|range| range.end <= item)).is_some_and(|range| range.start <= item)
    }

    pub fn toggle(&mut self, item: usize) {
        if !self.remove(item..item + 1) {
            let at = self.0.partition_point(|range| range.end <= item);
            self.0.insert(at, item..item + 1);
            self.0.dedup_by(|next, range| {
                let touches = range.end == next.start;
                range.end = if touches { next.end } else { range.end };
                touches
            });
        }
    }

    pub fn items(&self) -> impl Iterator<Item = usize> {
        self.0.iter().cloned().flatten()
    }

    /// Returns whether it had any of these.
    pub fn remove(&mut self, items: Range<usize>) -> bool {
        let met = self.0.partition_point(|it| it.end <= items.start)
            ..self.0.partition_point(|it| it.start < items.end);
        if items.is_empty() || met.is_empty() {
            return false;
        }
        let rest = [self.0[met.start].start..items.start, items.end..self.0[met.end - 1].end];
        self.0.splice(met, rest.into_iter().filter(|part| !part.is_empty()));
        true
    }
}

impl FromIterator<usize> for ItemSet {
    fn from_iter<T: IntoIterator<Item = usize>>(items: T) -> Self {
        let mut items: Vec<usize> = items.into_iter().collect();
        items.sort_unstable();
        Self(
            items
                .chunk_by(|a, b| b - a <= 1)
                .map(|run| run[0]..run[run.len() - 1].saturating_add(1))
                .collect(),
        )
    }
}

#[cfg(test)]
mod tests {
    use viewfinder_core::Random;

    use super::*;

    #[test]
    fn random_toggles_agree_with_a_flag_for_each_item() {
        let (mut random, mut selection, mut flags) = (Random::new(1), ItemSet::default(), [false; 12]);
        for _ in 0..500 {
            let item = random.range(0..flags.len());
            flags[item] ^= true;
            selection.toggle(item);
            assert_eq!(std::array::from_fn(|item| selection.contains(item)), flags);
            assert!(selection.ranges().windows(2).all(|pair| pair[0].end < pair[1].start));
        }
    }
}

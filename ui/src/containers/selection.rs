//! A set of rows, kept as ranges so that selecting a million costs what selecting one does.

use std::ops::Range;

/// Sorted ranges that neither touch nor are empty.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Selection(Vec<Range<usize>>);

impl Selection {
    pub fn between(a: usize, b: usize) -> Self {
        Self(std::iter::once(a.min(b)..a.max(b) + 1).collect())
    }

    pub fn ranges(&self) -> &[Range<usize>] {
        &self.0
    }

    pub fn contains(&self, row: usize) -> bool {
        self.0.get(self.0.partition_point(|range| range.end <= row)).is_some_and(|range| range.start <= row)
    }

    pub fn toggle(&mut self, row: usize) {
        let at = self.0.partition_point(|range| range.end <= row);
        if self.contains(row) {
            let Range { start, end } = self.0[at];
            self.0.splice(at..=at, [start..row, row + 1..end].into_iter().filter(|part| !part.is_empty()));
        } else {
            self.0.insert(at, row..row + 1);
            self.0.dedup_by(|next, range| {
                let touches = range.end == next.start;
                range.end = if touches { next.end } else { range.end };
                touches
            });
        }
    }

    pub fn truncate(&mut self, count: usize) {
        self.0.retain_mut(|range| {
            range.end = range.end.min(count);
            range.start < range.end
        });
    }
}

impl FromIterator<usize> for Selection {
    fn from_iter<T: IntoIterator<Item = usize>>(rows: T) -> Self {
        let mut rows: Vec<usize> = rows.into_iter().collect();
        rows.sort_unstable();
        Self(rows.chunk_by(|a, b| b - a <= 1).map(|run| run[0]..run[run.len() - 1] + 1).collect())
    }
}

#[cfg(test)]
mod tests {
    use viewfinder_core::Random;

    use super::*;

    #[test]
    fn random_toggles_agree_with_a_flag_for_each_row() {
        let (mut random, mut selection, mut flags) = (Random::new(1), Selection::default(), [false; 12]);
        for _ in 0..500 {
            let row = random.range(0..flags.len());
            flags[row] ^= true;
            selection.toggle(row);
            assert_eq!(std::array::from_fn(|row| selection.contains(row)), flags);
            assert!(selection.ranges().windows(2).all(|pair| pair[0].end < pair[1].start));
        }
    }
}

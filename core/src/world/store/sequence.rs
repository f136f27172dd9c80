//! Gapped numbers that grow in tree order, so that two nodes compare in one step and an insertion renumbers few.

use super::change_lists::Change;
use super::tree::Tree;
use crate::world::ids::Slot;

/// The gap left between nodes added at the end.
const STEP: u64 = 1 << 32;

impl Tree {
    /// Numbers a subtree that was just linked.
    pub(super) fn assign_sequence(&mut self, root: Slot) {
        let mut low = self.details(self.before(root)).sequence;
        let mut count = self.subtree(root).count() as u64;
        let mut first = root;
        let mut beyond = self.after_subtree(root, self.top);
        // Take in followers until the span exceeds the square of the count, which keeps renumbering at an
        // amortised logarithmic cost.
        let span = loop {
            let span = beyond.map_or(u64::MAX, |slot| self.details(slot).sequence) - low;
            if span > (count + 1) * (count + 1) {
                break span;
            }
            let Some(slot) = beyond else {
                (first, low, count) =
                    (self[self.top].first_child, 0, self.subtree(self.top).count() as u64 - 1);
                break u64::MAX;
            };
            count += 1;
            beyond = self.after(slot, self.top);
        };
        let step = (span / (count + 1)).min(STEP);
        let mut slot = first;
        for index in 1..count {
            self.renumber(slot, low + step * index);
            slot = self.after(slot, self.top).expect("the nodes were counted");
        }
        self.renumber(slot, low + step * count);
    }

    fn renumber(&mut self, slot: Slot, sequence: u64) {
        self.details_mut(slot).sequence = sequence;
        // The order is as it was, so nothing is repainted; but the pick index keeps copies of these numbers.
        self.change_lists.mark(slot, Change::RESHAPED);
    }

    /// The node just before `slot` in tree order.
    fn before(&self, slot: Slot) -> Slot {
        let Some(previous) = self.details(slot).previous.some() else { return self[slot].parent };
        std::iter::successors(Some(previous), |&slot| self.details(slot).last_child.some())
            .last()
            .unwrap_or(previous)
    }
}

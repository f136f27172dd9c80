//! Lists of the nodes that changed, one for each pass that keeps something derived from them.

use super::{Growth, reserve_tightly};
use crate::world::ids::Slot;

/// What changed about the node in a slot.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Change(u8);

impl Change {
    /// Its world transform.
    pub const MOVED: Self = Self(1);
    /// Its size.
    pub const RESIZED: Self = Self(2);
    /// What it paints, or what it shows as a camera.
    pub const REPAINTED: Self = Self(4);
    /// Its canvas, stacking key, mask, flags or groups; or it was spawned or despawned.
    pub const RESTACKED: Self = Self(8);
    /// Which children it has, or their order.
    pub const CHILDREN: Self = Self(16);
    /// Where it can be hit, what it shows as a camera, or the number that stands for its place in tree order.
    pub const RESHAPED: Self = Self(32);
    /// Its parent, or an ancestor's.
    pub const REPARENTED: Self = Self(64);
    /// The clip or opacity of its own group, or of one that it is in.
    pub const REGROUPED: Self = Self(128);
    /// Everything.
    pub const ALL: Self = Self(255);

    /// Whether the two share a kind of change.
    #[inline]
    pub fn intersects(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

impl std::ops::BitOr for Change {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// Names one reader's list of changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ChangeListId(usize);

/// Keyed by slot, so that a list that nobody reads stays as small as the arena.
#[derive(Clone)]
struct ChangeList {
    interest: Change,
    marks: Vec<Change>,
    slots: Vec<Slot>,
    growth: Growth,
    /// Of a reader that lives outside the world, and may go before it.
    subscription: Option<std::sync::Weak<()>>,
}

impl ChangeList {
    #[inline]
    fn mark(&mut self, slot: Slot, change: Change) {
        let change = Change(change.0 & self.interest.0);
        if change.0 == 0 {
            return;
        }
        if slot.index() >= self.marks.len() {
            reserve_tightly(&mut self.marks, slot.index() + 1);
            self.marks.resize(slot.index() + 1, Change(0));
        }
        let mark = &mut self.marks[slot.index()];
        if mark.0 == 0 {
            self.slots.push(slot);
        }
        mark.0 |= change.0;
    }
}

#[derive(Clone, Default)]
pub(crate) struct ChangeLists {
    change_lists: Vec<ChangeList>,
    /// Grows whenever anything is marked.
    pub revision: u64,
}

impl ChangeLists {
    pub fn subscribe(&mut self, interest: Change, existing: impl Iterator<Item = Slot>) -> ChangeListId {
        let mut change_list = ChangeList {
            interest,
            marks: Vec::new(),
            slots: Vec::new(),
            growth: Growth::default(),
            subscription: None,
        };
        existing.for_each(|slot| change_list.mark(slot, Change::ALL));
        let is_abandoned = |change_list: &ChangeList| {
            change_list.subscription.as_ref().is_some_and(|subscription| subscription.strong_count() == 0)
        };
        if let Some(index) = self.change_lists.iter().position(is_abandoned) {
            self.change_lists[index] = change_list;
            return ChangeListId(index);
        }
        self.change_lists.push(change_list);
        ChangeListId(self.change_lists.len() - 1)
    }

    /// Once the result is dropped, the list goes to the next subscriber.
    pub fn subscription(&mut self, change_list: ChangeListId) -> std::sync::Arc<()> {
        let subscription = std::sync::Arc::new(());
        self.change_lists[change_list.0].subscription = Some(std::sync::Arc::downgrade(&subscription));
        subscription
    }

    #[inline]
    pub fn mark(&mut self, slot: Slot, change: Change) {
        self.revision += 1;
        for change_list in &mut self.change_lists {
            change_list.mark(slot, change);
        }
    }

    #[inline]
    pub fn is_pending(&self, change_list: ChangeListId) -> bool {
        self.change_lists.get(change_list.0).is_some_and(|change_list| !change_list.slots.is_empty())
    }

    pub fn take(&mut self, change_list: ChangeListId, changes: &mut Vec<(Slot, Change)>) {
        changes.clear();
        if let Some(ChangeList { marks, slots, growth, .. }) = self.change_lists.get_mut(change_list.0) {
            changes.extend(slots.drain(..).map(|slot| (slot, std::mem::take(&mut marks[slot.index()]))));
            if growth.is_burst(marks.len()) {
                slots.shrink_to_fit();
            }
        }
    }
}

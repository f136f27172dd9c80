//! A list whose copy on the device is kept up to date by sending only what changed.

use std::collections::BTreeSet;

use bytemuck::Pod;

use super::buffer::{HeldBuffer, ResidentBuffer};
use super::data::FrameData;

/// This many items share a stamp too, so that finding a few changes does not read every item's.
const BLOCK: usize = 64;
/// Copying this many unchanged bytes is cheaper than starting another copy.
const BRIDGED_BYTES: usize = 256;

/// Items in numbered slots, each stamped with the revision in which it was last written. Any number of renderers can
/// follow it.
pub struct ResidentList<T> {
    buffer: ResidentBuffer,
    items: Vec<T>,
    stamps: Vec<u64>,
    block_stamps: Vec<u64>,
    free: BTreeSet<u32>,
    /// How often it has been sent. What is written now is stamped with one more.
    revision: u64,
}

impl<T> Default for ResidentList<T> {
    fn default() -> Self {
        Self {
            buffer: ResidentBuffer::default(),
            items: Vec::new(),
            stamps: Vec::new(),
            block_stamps: Vec::new(),
            free: BTreeSet::new(),
            revision: 0,
        }
    }
}

/// A clone goes its own way, so it has a buffer of its own.
impl<T: Clone> Clone for ResidentList<T> {
    fn clone(&self) -> Self {
        Self {
            buffer: ResidentBuffer::default(),
            items: self.items.clone(),
            stamps: self.stamps.clone(),
            block_stamps: self.block_stamps.clone(),
            free: self.free.clone(),
            revision: self.revision,
        }
    }
}

impl<T: Pod> ResidentList<T> {
    /// Puts an item in the lowest free slot.
    pub fn insert(&mut self, item: T) -> u32 {
        let slot = self.free.pop_first().unwrap_or_else(|| {
            self.items.push(item);
            self.fit_stamps();
            self.items.len() as u32 - 1
        });
        self.set(slot, item);
        slot
    }

    /// Replaces the item in a slot that is in use.
    #[inline]
    pub fn set(&mut self, slot: u32, item: T) {
        let at = slot as usize;
        self.items[at] = item;
        (self.stamps[at], self.block_stamps[at / BLOCK]) = (self.revision + 1, self.revision + 1);
    }

    /// Frees a slot. The buffer goes with the last one.
    pub fn remove(&mut self, slot: u32) {
        self.free.insert(slot);
        while self.free.last().is_some_and(|&last| last as usize + 1 == self.items.len()) {
            self.free.pop_last();
            self.items.pop();
        }
        self.fit_stamps();
        if self.items.is_empty() {
            *self = Self::default();
        }
    }

    /// What all slots hold, the free ones too.
    #[inline]
    pub fn items(&self) -> &[T] {
        &self.items
    }

    fn fit_stamps(&mut self) {
        self.stamps.resize(self.items.len(), 0);
        self.block_stamps.resize(self.items.len().div_ceil(BLOCK), 0);
    }

    pub(crate) fn buffer(&self) -> &ResidentBuffer {
        &self.buffer
    }

    /// Writes what the buffer lacks.
    pub(crate) fn send(&mut self, held: &mut HeldBuffer, frame: &mut FrameData) {
        let mut write = |run: std::ops::Range<usize>| {
            if !run.is_empty() {
                frame.write_buffer(
                    held.id,
                    run.start * size_of::<T>(),
                    bytemuck::cast_slice(&self.items[run]),
                );
            }
        };
        let mut run = 0..0;
        let blocks = self.stamps.chunks(BLOCK).zip(&self.block_stamps).enumerate();
        for (block, (stamps, _)) in blocks.filter(|(_, (_, stamp))| **stamp > held.revision) {
            for (at, _) in (block * BLOCK..).zip(stamps).filter(|(_, stamp)| **stamp > held.revision) {
                if run.is_empty() || (at - run.end) * size_of::<T>() > BRIDGED_BYTES {
                    write(std::mem::replace(&mut run, at..at));
                }
                run.end = at + 1;
            }
        }
        write(run);
        self.revision += 1;
        held.revision = self.revision;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Random;
    use crate::frame::buffer::BufferId;

    /// Applies what the list sends to a copy, and gives the number of bytes.
    fn follow(list: &mut ResidentList<[u64; 8]>, (held, copy): &mut (HeldBuffer, Vec<u8>)) -> usize {
        let mut frame = FrameData::default();
        list.send(held, &mut frame);
        copy.resize(size_of_val(list.items()), 0);
        for write in &frame.buffer_writes {
            copy[write.offset..][..write.bytes.len()]
                .copy_from_slice(&frame.upload_bytes[write.bytes.clone()]);
        }
        assert_eq!(copy, bytemuck::cast_slice::<_, u8>(list.items()));
        frame.upload_bytes.len()
    }

    #[test]
    fn followers_at_any_pace_get_every_change_and_little_else() {
        let (mut list, mut random) = (ResidentList::default(), Random::new(1));
        let mut slots: Vec<u32> = (0..500).map(|item| list.insert([item; 8])).collect();
        let mut followers = [(); 2].map(|()| (HeldBuffer { id: BufferId::fresh(), revision: 0 }, Vec::new()));
        for round in 0..1000 {
            let at = random.range(0..slots.len());
            match random.range(0..6) {
                0 => slots.push(list.insert([round; 8])),
                1 => list.remove(slots.swap_remove(at)),
                2 => _ = follow(&mut list, &mut followers[usize::from(random.chance(0.2))]),
                _ => list.set(slots[at], [round; 8]),
            }
        }
        follow(&mut list, &mut followers[0]);
        assert_eq!(follow(&mut list, &mut followers[0]), 0);
        list.set(slots[7], [1; 8]);
        assert_eq!(follow(&mut list, &mut followers[0]), 64);
        slots.into_iter().for_each(|slot| list.remove(slot));
        assert!(list.items().is_empty());
    }
}

//! The lists of changed nodes that drawing and physics read.

use viewfinder_core::NodeId;

use super::store::{Pending, Reader, TransformTree};

impl TransformTree {
    #[inline]
    pub(super) fn notify(&mut self, row: usize, reader: usize, pending: Pending) {
        let place = &mut self.all[row];
        if place.is_read[reader] && place.pending[reader] != Pending::Changed {
            if place.pending[reader] == Pending::None {
                self.unread[reader].push(place.node);
            }
            place.pending[reader] = pending;
        }
    }

    /// Reports this node to a reader from now on, starting with [`Pending::Changed`].
    pub fn subscribe(&mut self, node: NodeId, reader: Reader) {
        if let Some(row) = self.row(node) {
            self.all[row].is_read[reader as usize] = true;
            self.notify(row, reader as usize, Pending::Changed);
        }
    }

    /// Tells those that read a node already that it changed.
    pub fn touch(&mut self, node: NodeId) {
        if let Some(row) = self.row(node) {
            (0..2).for_each(|reader| self.notify(row, reader, Pending::Changed));
        }
    }

    pub fn has_pending(&self, reader: Reader) -> bool {
        !self.unread[reader as usize].is_empty()
    }

    pub fn take_pending(&mut self, reader: Reader, pending: &mut Vec<(NodeId, Pending)>) {
        let mut unread = std::mem::take(&mut self.unread[reader as usize]);
        pending.clear();
        pending.extend(unread.drain(..).map(|node| {
            let taken = self.find_mut(node).map(|place| std::mem::take(&mut place.pending[reader as usize]));
            (node, taken.unwrap_or(Pending::Changed))
        }));
        self.unread[reader as usize] = unread;
    }
}

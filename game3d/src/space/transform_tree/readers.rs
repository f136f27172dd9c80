//! The lists of changed nodes that drawing, picking and physics read.

use viewfinder_core::NodeId;

use super::place::{Reader, Readers};
use super::store::TransformTree;
use crate::collision::aabb::Aabb;
use crate::simd::Vec3A;

/// What has happened to a node since a reader last took its changes.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Pending {
    Moved,
    /// Its components, flags, mask or canvas changed, or it died. It may have moved too.
    Changed,
}

#[inline(never)]
fn add_to_lists(lists: &mut [Vec<NodeId>; Reader::ALL.len()], node: NodeId, readers: Readers) {
    for reader in Reader::ALL.into_iter().filter(|&reader| readers.has(reader)) {
        lists[reader as usize].push(node);
    }
}

impl TransformTree {
    #[inline(always)]
    fn list(&mut self, row: usize, readers: Readers) {
        let place = &mut self.all[row];
        let new = readers.without(place.listed);
        if new != Readers::NONE {
            place.listed |= new;
            add_to_lists(&mut self.unread, place.node, new);
        }
    }

    fn list_as_changed(&mut self, row: usize, readers: Readers) {
        self.all[row].changed |= readers;
        self.list(row, readers);
    }

    pub(super) fn note_change(&mut self, row: usize) {
        self.list_as_changed(row, self.all[row].hears_changes);
    }

    /// Tells of a new world transform with this position. Without `has_turned`, only that is new.
    #[inline(always)]
    pub(super) fn note_move(&mut self, row: usize, position: Vec3A, has_turned: bool) {
        let hears = self.all[row].hears_moves;
        if self.is_settling && hears.has(Reader::Settling) {
            self.settle_place(row, position, has_turned);
            self.list(row, hears.without(Readers::only(Reader::Settling)));
        } else {
            self.list(row, hears.without(Readers::only(Reader::Instances)));
        }
    }

    #[inline(always)]
    fn settle_place(&mut self, row: usize, position: Vec3A, has_turned: bool) {
        let place = &mut self.all[row];
        let (world, slack) = (&place.world.affine, place.slack.get_mut());
        let mut has_escaped = !slack.contains(&Aabb::point(position));
        if has_turned {
            has_escaped |= std::mem::replace(&mut place.settled_axes, world.matrix3) != world.matrix3;
        }
        place.settled_position = position;
        if has_escaped && slack.min.x > f32::NEG_INFINITY {
            *slack = Aabb::EVERYWHERE;
            self.escaped.get_mut().push(place.node);
        }
    }

    /// Settles the transforms that were updated outside a settle.
    pub fn settle_waiting(&mut self) {
        while let Some(node) = self.unread[Reader::Settling as usize].pop() {
            let Some(row) = self.row(node) else { continue };
            self.all[row].listed = self.all[row].listed.without(Readers::only(Reader::Settling));
            self.settle_place(row, self.all[row].world.affine.translation, true);
            self.list(row, Readers::only(Reader::Instances));
        }
    }

    /// Reports this node's changes to a reader from now on, starting with one.
    pub fn watch_changes(&mut self, node: NodeId, reader: Reader) {
        if let Some(row) = self.row(node) {
            self.all[row].hears_changes |= Readers::only(reader);
            self.list_as_changed(row, Readers::only(reader));
        }
    }

    /// Reports this node's moves to a reader from now on.
    pub fn watch_moves(&mut self, node: NodeId, reader: Reader) {
        self.find_mut(node).into_iter().for_each(|place| place.hears_moves |= Readers::only(reader));
    }

    /// Reports this node's changes and moves to [`Reader::Physics`] from now on, starting with a change.
    pub fn watch_body(&mut self, node: NodeId) {
        self.watch_changes(node, Reader::Physics);
        self.watch_moves(node, Reader::Physics);
    }

    /// Keeps this node's settled transform from now on, and reports its moves to [`Reader::Instances`].
    pub fn watch_mesh(&mut self, node: NodeId) {
        if let Some(row) = self.row(node) {
            self.all[row].hears_moves |= Readers::only(Reader::Settling) | Readers::only(Reader::Instances);
            self.list(row, Readers::only(Reader::Settling));
        }
    }

    /// Tells those that read a node already that it changed.
    pub fn touch(&mut self, node: NodeId) {
        self.row(node).into_iter().for_each(|row| self.note_change(row));
    }

    #[inline]
    pub fn pending_count(&self, reader: Reader) -> usize {
        self.unread[reader as usize].len()
    }

    /// Drops the despawned nodes from a reader's list once they are most of it, as they become if nobody reads it.
    #[inline]
    pub fn prune_pending(&mut self, reader: Reader) {
        if self.pending_count(reader) > 2 * self.all.len() {
            let mut unread = std::mem::take(&mut self.unread[reader as usize]);
            unread.retain(|&node| self.row(node).is_some());
            self.unread[reader as usize] = unread;
        }
    }

    /// Takes the last `most` nodes off a reader's list.
    pub fn take_pending(&mut self, reader: Reader, most: usize, pending: &mut Vec<(NodeId, Pending)>) {
        let (mut unread, own) = (std::mem::take(&mut self.unread[reader as usize]), Readers::only(reader));
        pending.clear();
        pending.extend(unread.drain(unread.len().saturating_sub(most)..).map(|node| {
            let Some(place) = self.find_mut(node) else { return (node, Pending::Changed) };
            let pending = if place.changed.has(reader) { Pending::Changed } else { Pending::Moved };
            (place.listed, place.changed) = (place.listed.without(own), place.changed.without(own));
            (node, pending)
        }));
        self.unread[reader as usize] = unread;
    }

    /// Gives the nodes that have left their [slack](super::Place::set_slack), if there are any, and forgets them.
    #[inline]
    pub fn take_escaped(&self, take: impl FnOnce(&[NodeId])) {
        let mut escaped = self.escaped.borrow_mut();
        if !escaped.is_empty() {
            take(&escaped);
            escaped.clear();
        }
    }
}

//! Passes changed transforms down the tree.

use viewfinder_core::Context;
use viewfinder_core::extend::{has_changes, keep_awake, prefetch_whole, take_changes};
use viewfinder_core::internal::nodes::{LOOK_AHEAD, relatives};

use super::place::Dirty;
use super::store::TransformTree;
use crate::space::world_transform::WorldTransform;

impl TransformTree {
    fn recompute(&mut self, cx: &Context, row: usize, parent: Option<usize>, is_top: bool) {
        let is_interpolated = relatives(cx, self.all[row].node).is_some_and(|it| it.is_interpolated);
        self.recompute_with(row, parent, is_top, is_interpolated);
    }

    #[inline(always)]
    fn recompute_with(&mut self, row: usize, parent: Option<usize>, is_top: bool, is_interpolated: bool) {
        let parent = parent.map(|row| &self.all[row]);
        let world = WorldTransform::of(parent.map(|parent| &parent.world), &self.all[row].local);
        let above =
            parent.map(|parent| (parent.node, parent.interpolated_tick, parent.was_teleported && !is_top));
        let place = &mut self.all[row];
        place.interpolates = !place.has_jumped && (place.always_interpolates || is_interpolated);
        place.interpolated_tick =
            above.map_or(0, |above| above.1).max(if place.interpolates { place.stamp } else { 0 });
        place.was_teleported = (place.is_dirty() && place.has_jumped) || above.is_some_and(|above| above.2);
        (place.world, place.parent, place.dirty) = (world, above.map(|above| above.0), Dirty::No);
        self.wake_if_target(row);
        self.note_move(row, world.affine.translation, true);
    }

    /// The same for a node that is [`Dirty::Position`].
    #[inline(always)]
    fn shift(&mut self, row: usize) {
        let place = &mut self.all[row];
        let interpolates = !place.has_jumped & (place.always_interpolates | place.is_interpolated);
        if std::mem::replace(&mut place.interpolates, interpolates) | interpolates {
            place.interpolated_tick = if interpolates { place.stamp } else { 0 };
        }
        (place.was_teleported, place.dirty) = (place.has_jumped, Dirty::No);
        let (position, is_target) = (place.local.position.into(), place.is_target);
        place.world.affine.translation = position;
        self.note_move(row, position, false);
        if is_target {
            self.wake_if_target(row);
        }
    }

    #[inline]
    pub(super) fn wake_if_target(&mut self, row: usize) {
        if let Some(place) = self.all.get(row).filter(|place| place.is_target)
            && !self.stages_to_wake.contains(&place.stage)
        {
            self.stages_to_wake.push(place.stage);
        }
    }

    fn update_descendants(&mut self, cx: &Context, top: usize) {
        for below in cx.descendants(self.all[top].node) {
            if let Some(row) = self.row(below) {
                self.recompute(cx, row, self.parent_row(cx, below), false);
            }
        }
    }

    /// Updates a node and what is under it, from the highest of its ancestors that has changed.
    #[inline(never)]
    fn update_subtree(&mut self, cx: &Context, row: usize) {
        if let Some(own) = relatives(cx, self.all[row].node).filter(|it| !it.has_parent) {
            self.recompute_with(row, None, true, own.is_interpolated);
            if own.has_children {
                self.update_descendants(cx, row);
            }
            return;
        }
        let parent = self.parent_row(cx, self.all[row].node);
        let above = parent.and_then(|it| self.lineage(cx, it).filter(|&row| self.all[row].is_dirty()).last());
        let (top, over_top) =
            above.map_or((row, parent), |top| (top, self.parent_row(cx, self.all[top].node)));
        self.recompute(cx, top, over_top, true);
        if cx.children(self.all[top].node).next().is_some() {
            self.update_descendants(cx, top);
        }
        // A despawned node is no longer among its ancestor's descendants.
        if self.all[row].is_dirty() {
            self.recompute(cx, row, parent, true);
        }
    }

    fn update(&mut self, cx: &Context) {
        self.revision += 1;
        let mut dirty = std::mem::take(&mut self.dirty);
        for (index, &row) in dirty.iter().enumerate() {
            match self.all[row as usize].dirty {
                Dirty::No => {}
                Dirty::Position => self.shift(row as usize),
                Dirty::All => {
                    dirty
                        .get(index + LOOK_AHEAD / 2)
                        .inspect(|&&ahead| prefetch_whole(&self.all, ahead as usize));
                    self.update_subtree(cx, row as usize);
                }
            }
        }
        dirty.clear();
        self.dirty = dirty;
        for index in 0..self.changes.len() {
            let row = self.rows.get(self.changes[index].0.index()).map_or(usize::MAX, |&row| row as usize);
            let Some(node) = self.all.get(row).map(|place| place.node) else { continue };
            self.note_change(row);
            if !cx.is_alive(node) {
                self.dying.push(node);
                self.wake_if_target(row);
            }
        }
        self.changes.clear();
    }
}

/// Brings every place up to date. It costs what changed.
pub(crate) fn refresh(cx: &mut Context) {
    update(cx, false);
}

fn update(cx: &mut Context, is_settling: bool) {
    let Some(places) = cx.resource::<TransformTree>() else { return };
    let Some(change_list) =
        places.change_list.filter(|&change_list| !places.dirty.is_empty() || has_changes(cx, change_list))
    else {
        return;
    };
    let mut places = std::mem::take(cx.resource_mut::<TransformTree>());
    take_changes(cx, change_list, &mut places.changes);
    places.is_settling = is_settling;
    places.update(cx);
    places.stages_to_wake.drain(..).for_each(|stage| keep_awake(cx, stage));
    *cx.resource_mut() = places;
}

pub(super) fn settle(cx: &mut Context) {
    update(cx, true);
    let places = cx.resource_mut::<TransformTree>();
    while let Some(node) = places.dying.pop() {
        places.remove(node);
    }
}

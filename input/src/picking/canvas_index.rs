//! One canvas's index: its resting nodes and its moving ones, read together in stacking order.

use std::cell::Cell;
use std::ops::ControlFlow;

use glam::Vec2;
use smallvec::SmallVec;
use viewfinder_core::extend::Slot;
use viewfinder_core::{CanvasId, Rect};

use super::grid::Grid;
use super::moving_nodes::Movers;
use super::record::{EVERYWHERE, Records};
use super::size_class::Level;

/// Up to this many nodes are scanned.
const FEW_NODES: usize = 12;
/// A pick keeps at least this many of the moving nodes at its point, the topmost, and finds the rest only if it needs them.
const TOP_MOVERS: usize = 16;

#[derive(Clone, Default)]
pub(super) struct CanvasIndex {
    pub canvas: CanvasId,
    pub grid: Grid,
    pub movers: Movers,
    pub len: usize,
    /// How many of those keep their size on screen, and the most pixels that one reaches beyond its extent.
    pub screen_sized: usize,
    pub reach: f32,
    pub is_touched: bool,
    /// All nodes from the top down, while they are so few that a scan beats the rest, as on a screen of cameras.
    few: Vec<(Rect, Slot)>,
}

/// The moving nodes at a point, from the bottom up.
#[derive(Default)]
struct MoversAt {
    slots: SmallVec<[Slot; 2 * TOP_MOVERS]>,
    /// If some are left out, they are those beneath this one.
    floor: Option<Slot>,
}

impl CanvasIndex {
    /// Ends a batch of changes.
    pub fn finish(&mut self, records: Records<'_>) {
        if self.len == 0 {
            *self = Self::default();
            return;
        }
        self.is_touched = false;
        if self.screen_sized == 0 {
            self.reach = 0.0;
        }
        self.grid.merge(|a, b| records.compare(a, b));
        self.few.clear();
        if self.len <= FEW_NODES {
            let slots = self.grid.slots().chain(self.movers.near(EVERYWHERE));
            self.few.extend(slots.map(|slot| (records.reach(slot), slot)));
            self.few.sort_unstable_by(|a, b| records.compare(b.1, a.1));
            self.few.dedup_by_key(|node| node.1);
        }
    }

    /// The topmost node whose bounds may hold the point, and whether it is known to be the only one. Sets `overdrawn`
    /// if some of the moving nodes should go back to the grid.
    #[inline(always)]
    pub fn top(&self, records: Records<'_>, point: Vec2, overdrawn: &Cell<bool>) -> (Option<Slot>, bool) {
        if !self.few.is_empty() {
            let mut near = self.few.iter().filter(|(bounds, _)| bounds.contains(point));
            return (near.next().map(|&(_, slot)| slot), near.next().is_none());
        }
        let resting = self.grid.top(point, |a, b| records.compare(a, b));
        (
            if self.movers.is_empty() {
                resting
            } else {
                self.top_with_movers(records, point, resting, overdrawn)
            },
            false,
        )
    }

    #[inline(never)]
    fn top_with_movers(
        &self,
        records: Records<'_>,
        point: Vec2,
        mut top: Option<Slot>,
        overdrawn: &Cell<bool>,
    ) -> Option<Slot> {
        self.movers.visit_point(point, overdrawn, |slot| {
            if top.is_none_or(|top| records.compare(slot, top).is_gt()) && records.reach(slot).contains(point)
            {
                top = Some(slot);
            }
        });
        top
    }

    /// Visits the nodes whose bounds may hold the point, from the top down. Sets `overdrawn` as `top` does.
    pub fn visit_point(
        &self,
        records: Records<'_>,
        point: Vec2,
        overdrawn: &Cell<bool>,
        visit: &mut dyn FnMut(Slot) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        if !self.few.is_empty() {
            let near = self.few.iter().filter(|(bounds, _)| bounds.contains(point));
            return near.map(|&(_, slot)| slot).try_for_each(visit);
        }
        let mut resting: SmallVec<[_; Level::COUNT]> =
            self.grid.at(point).map(|mut below| (below.next(), below)).collect();
        let mut moving = self.movers_at(records, point, None, overdrawn);
        loop {
            if moving.slots.is_empty() && moving.floor.is_some() {
                moving = self.movers_at(records, point, moving.floor, overdrawn);
            }
            let heads = resting.iter_mut().filter_map(|level| Some((level.0?, level)));
            let top = heads.max_by(|a, b| records.compare(a.0, b.0));
            match top
                .filter(|top| moving.slots.last().is_none_or(|&mover| records.compare(top.0, mover).is_gt()))
            {
                Some((slot, (head, below))) => {
                    visit(slot)?;
                    *head = below.next();
                }
                None => match moving.slots.pop() {
                    Some(slot) => visit(slot)?,
                    None => return ControlFlow::Continue(()),
                },
            }
        }
    }

    /// The topmost of the moving nodes at a point, or else all those beneath `ceiling`.
    fn movers_at(
        &self,
        records: Records<'_>,
        point: Vec2,
        ceiling: Option<Slot>,
        overdrawn: &Cell<bool>,
    ) -> MoversAt {
        let mut found = MoversAt::default();
        self.movers.visit_point(point, overdrawn, |slot| {
            let is_wanted = records.reach(slot).contains(point)
                && ceiling.is_none_or(|ceiling| records.compare(slot, ceiling).is_lt())
                && found.floor.is_none_or(|floor| records.compare(slot, floor).is_gt());
            if !is_wanted {
                return;
            }
            found.slots.push(slot);
            if ceiling.is_none() && found.slots.len() == 2 * TOP_MOVERS {
                found.slots.sort_unstable_by(|&a, &b| records.compare(b, a));
                found.slots.truncate(TOP_MOVERS);
                found.floor = found.slots.last().copied();
            }
        });
        found.slots.sort_unstable_by(|&a, &b| records.compare(a, b));
        found
    }

    /// The nodes in and about a rectangle, each once, in no order.
    pub fn near(&self, rect: Rect) -> Vec<Slot> {
        let mut found: Vec<Slot> = self.movers.near(rect).collect();
        self.grid.near(rect, &mut found);
        found.sort_unstable();
        found.dedup();
        found
    }
}

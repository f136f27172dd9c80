//! How much room each pane of a dock tree gets.
//!
//! A split remembers its share, and the length at which that was set. At another length, the part that holds the middle
//! pane takes the difference. Resizing the space thus changes nothing in the tree, and can be undone exactly.

use glam::Vec2;
use viewfinder_core::Rect;

use super::dock_tree::{DockTree, Entry, Split};
use crate::Arrow;
use crate::containers::Divider;

/// How small a divider makes a pane.
pub(super) const LEAST_PANE: f32 = 120.0;
/// Once the middle is down to this, all panes shrink together.
const LEAST_MIDDLE: f32 = 240.0;

/// Where an entry is shown.
#[derive(Clone, Copy)]
pub(super) struct Room {
    pub rect: Rect,
    /// For a split whose parts are both shown: the coordinate at which the first ends.
    pub divider: Option<f32>,
}

/// What laying out needs to know of an entry and all its parts.
#[derive(Clone, Copy, Default)]
struct Summary {
    is_shown: bool,
    holds_middle: bool,
    /// The size below which its panes no longer keep theirs.
    least: Vec2,
}

/// The length that two parts of a rectangle have together.
pub(super) fn span_of(rect: Rect, axis: usize) -> f32 {
    (rect.size()[axis] - Divider::THICKNESS).max(0.0)
}

/// The part of a rectangle on one side.
pub(super) fn side_of(mut room: Rect, side: Arrow, share: f32) -> Rect {
    let axis = usize::from(matches!(side, Arrow::Up | Arrow::Down));
    let length = span_of(room, axis) * share;
    match side {
        Arrow::Left | Arrow::Up => room.max[axis] = room.min[axis] + length,
        Arrow::Right | Arrow::Down => room.min[axis] = room.max[axis] - length,
    }
    room
}

impl Split {
    pub fn axis(&self) -> usize {
        self.is_column.into()
    }

    /// The share and the length of the part that keeps its size, if one does.
    fn kept(&self, [first, second]: [Summary; 2]) -> Option<(f32, f32)> {
        let share = if first.holds_middle { 1.0 - self.share } else { self.share };
        self.span.filter(|_| first.holds_middle || second.holds_middle).map(|span| (share, share * span))
    }

    fn first_length(&self, parts: [Summary; 2], span: f32) -> f32 {
        let Some((share, wanted)) = self.kept(parts) else { return span * self.share };
        let least = parts[usize::from(parts[1].holds_middle)].least[self.axis()];
        let kept = wanted.min(span * share.max(wanted / (wanted + least)));
        if parts[0].holds_middle { span - kept } else { kept }
    }
}

impl DockTree {
    fn summaries(&self, ends: &[usize]) -> Vec<Summary> {
        let mut all = vec![Summary::default(); self.0.len()];
        for (index, entry) in self.0.iter().enumerate().rev() {
            all[index] = match entry {
                Entry::Pane(pane) => Summary {
                    is_shown: pane.is_shown(),
                    holds_middle: pane.is_middle,
                    least: Vec2::splat(LEAST_MIDDLE),
                },
                Entry::Split(split) => {
                    let parts @ [first, second] = [all[index + 1], all[ends[index + 1]]];
                    let mut least = if second.holds_middle { second.least } else { first.least };
                    if let Some((_, kept)) = split.kept(parts).filter(|_| first.is_shown && second.is_shown) {
                        least[split.axis()] += kept + Divider::THICKNESS;
                    }
                    let holds_middle = first.holds_middle || second.holds_middle;
                    Summary { is_shown: first.is_shown || second.is_shown, holds_middle, least }
                }
            };
        }
        all
    }

    /// Lays the tree out. `divider` is given each split's index and its usual divider, and says where that is to be.
    fn lay_out(&self, whole: Rect, divider: impl Fn(usize, f32) -> f32) -> Vec<Option<Room>> {
        let ends = self.ends();
        let (summaries, mut rooms) = (self.summaries(&ends), vec![None; self.0.len()]);
        rooms[0] = Some(Room { rect: whole, divider: None });
        for (index, entry) in self.0.iter().enumerate() {
            let (Entry::Split(split), Some(Room { rect, .. })) = (entry, rooms[index]) else { continue };
            let (axis, indices, mut rects) = (split.axis(), [index + 1, ends[index + 1]], [rect; 2]);
            let parts = indices.map(|part| summaries[part]);
            if parts.iter().all(|part| part.is_shown) {
                let (start, span) = (rect.min[axis], span_of(rect, axis));
                let at = divider(index, start + split.first_length(parts, span)).min(start + span).max(start);
                (rects[0].max[axis], rects[1].min[axis]) =
                    (at, (at + Divider::THICKNESS).min(rect.max[axis]));
                rooms[index] = Some(Room { rect, divider: Some(at) });
            }
            for (part, rect) in indices.into_iter().zip(rects) {
                rooms[part] = summaries[part].is_shown.then_some(Room { rect, divider: None });
            }
        }
        rooms
    }

    /// The room of each entry that is shown.
    pub fn rooms(&self, whole: Rect) -> Vec<Option<Room>> {
        self.lay_out(whole, |_, usual| usual)
    }

    /// The pane that is nearest the centre of a space of a usual size.
    pub fn central_pane(&self) -> Option<usize> {
        let whole = Rect::from_center(Vec2::ZERO, Vec2::new(1280.0, 720.0));
        let rooms = self.rooms(whole);
        let distance = |rect: Rect| rect.min.max(-rect.max).max(Vec2::ZERO).length().round() as u32;
        let shown =
            self.panes().filter_map(|(at, pane)| Some((distance(rooms[at]?.rect), !pane.is_middle, at)));
        shown.min().map(|nearest| nearest.2)
    }

    /// Whether a split that is shown has not noted its length yet.
    pub fn has_new_splits(&self, rooms: &[Option<Room>]) -> bool {
        self.0.iter().zip(rooms).any(|(entry, room)| {
            matches!(
                (entry, room),
                (Entry::Split(Split { span: None, .. }), Some(Room { divider: Some(_), .. }))
            )
        })
    }

    /// Has the new splits note the sizes that they are shown at, in whole pixels. If a divider was `moved` to a
    /// coordinate, all splits do, and every other divider stays where it is.
    pub fn hold_sizes(&mut self, whole: Rect, scale: f32, moved: Option<(usize, f32)>) {
        let before = self.rooms(whole);
        let rooms = self.lay_out(whole, |index, usual| {
            let at = moved.filter(|moved| moved.0 == index).map(|moved| moved.1);
            (at.or(before[index].and_then(|room| room.divider)).unwrap_or(usual) * scale).round() / scale
        });
        for (entry, room) in self.0.iter_mut().zip(rooms) {
            if let (Entry::Split(split), Some(Room { rect, divider: Some(at) })) = (entry, room)
                && (split.span.is_none() || moved.is_some())
            {
                let span = span_of(rect, split.axis());
                if span > 0.0 {
                    split.share = ((at - rect.min[split.axis()]) / span).clamp(0.0, 1.0);
                    split.span = Some(span);
                }
            }
        }
    }

    /// Moves a split's divider towards this share of its room, as far as the panes that touch it allow.
    pub fn move_divider(&mut self, whole: Rect, scale: f32, index: usize, share: f32) {
        let rooms = self.rooms(whole);
        let (Some(Entry::Split(split)), Some(&Some(Room { rect, divider: Some(at) }))) =
            (self.0.get(index), rooms.get(index))
        else {
            return;
        };
        let (axis, end) = (split.axis(), self.ends()[index]);
        let mut step = rect.min[axis] + span_of(rect, axis) * share - at;
        for Room { rect, .. } in (index..end).filter_map(|part| self.pane(part).and(rooms[part])) {
            let spare = (rect.size()[axis] - LEAST_PANE).max(0.0);
            if (rect.max[axis] - at).abs() < 0.5 {
                step = step.max(-spare);
            } else if (rect.min[axis] - at - Divider::THICKNESS).abs() < 0.5 {
                step = step.min(spare);
            }
        }
        self.hold_sizes(whole, scale, Some((index, at + step)));
    }
}

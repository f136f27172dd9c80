//! Keeps a batcher within the groups of each node that it draws.

use smallvec::SmallVec;

use super::batcher::{Batcher, Clipping, Fade};
use super::display_list::DisplayList;
use super::framing::ViewSpec;
use super::paint_cache::Content;
use crate::Rect;
use crate::draw::picture::Item;
use crate::draw::shape::Shape;
use crate::draw::style::Radii;
use crate::world::context::Context;
use crate::world::group::Group;
use crate::world::ids::Slot;
use crate::world::store::node::flag;

struct OpenGroup {
    slot: Slot,
    /// For the group's own picture, and for its descendants'.
    own: Clipping,
    members: Clipping,
    fade: Option<Fade>,
}

/// The groups round the node that was drawn last, the outermost first.
#[derive(Default)]
pub(super) struct OpenGroups(Vec<OpenGroup>);

impl OpenGroups {
    /// Closes and opens groups until those round this node are open, and returns how it is clipped.
    #[inline]
    pub fn enter(
        &mut self,
        slot: Slot,
        region: Clipping,
        place: DrawContext<'_>,
        batcher: &mut Batcher,
    ) -> Clipping {
        let node = &place.cx.tree[slot];
        let unit = if node.has(flag::GROUP) { slot } else { node.group };
        if unit != self.0.last().map_or(Slot::NONE, |open| open.slot) {
            self.switch(unit, region, place, batcher);
        }
        self.0.last().map_or(region, |open| if open.slot == slot { open.own } else { open.members })
    }

    fn switch(&mut self, unit: Slot, region: Clipping, place: DrawContext<'_>, batcher: &mut Batcher) {
        let DrawContext { cx, display_list, view } = place;
        let chain: SmallVec<[Slot; 16]> =
            std::iter::successors(unit.some(), |&slot| cx.tree[slot].group.some()).collect();
        let kept =
            self.0.iter().zip(chain.iter().rev()).take_while(|(open, slot)| open.slot == **slot).count();
        self.close_to(kept, batcher);
        for &slot in chain.iter().rev().skip(kept) {
            let node = &cx.tree[slot];
            let group = cx.get::<Group>(node.id).copied().unwrap_or_default();
            batcher.clipping = self.0.last().map_or(region, |open| open.members);
            let fade = (group.opacity() < 1.0)
                .then(|| batcher.begin_fade(group.opacity(), has_no_overlap(slot, place)));
            let own = batcher.clipping;
            if let Some(radius) = group.clip_radius() {
                let transform = view.place(display_list.transform(cx, slot));
                batcher.clip(Rect::from_size(node.size), Radii::from(radius).fitted(node.size), transform);
            }
            self.0.push(OpenGroup { slot, own, members: batcher.clipping, fade });
        }
    }

    /// Closes all but the outermost `kept` groups.
    pub fn close_to(&mut self, kept: usize, batcher: &mut Batcher) {
        self.0.drain(kept..).rev().filter_map(|open| open.fade).for_each(|fade| batcher.end_fade(fade));
    }
}

/// Where nodes are being drawn.
#[derive(Clone, Copy)]
pub(super) struct DrawContext<'a> {
    pub cx: &'a Context,
    pub display_list: &'a DisplayList,
    pub view: &'a ViewSpec,
}

/// Whether a group is so simple that it can be faded without a layer.
fn has_no_overlap(group: Slot, DrawContext { cx, display_list, .. }: DrawContext<'_>) -> bool {
    let node = &cx.tree[group];
    node.first_child == Slot::NONE
        && match display_list.entries[group.index()].content {
            Content::Nothing | Content::Sprite => true,
            Content::Shape => {
                let block = cx.get::<Shape>(node.id).ok().and_then(|shape| shape.block(node.size));
                block.is_none_or(|block| block.border == 0.0)
            }
            Content::Picture(index) => Item::has_no_overlap(&display_list.recorder.picture(index).items),
        }
}

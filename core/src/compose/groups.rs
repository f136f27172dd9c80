//! Keeps a brush within the groups of each node that it draws.

use smallvec::SmallVec;

use super::batcher::{Brush, Clipping, Fade};
use super::display_list::Inventory;
use super::framing::ViewSpec;
use super::recorder::Content;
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
    pub fn enter(&mut self, slot: Slot, region: Clipping, place: Place<'_>, brush: &mut Brush) -> Clipping {
        let node = &place.cx.tree[slot];
        let unit = if node.has(flag::GROUP) { slot } else { node.group };
        if unit != self.0.last().map_or(Slot::NONE, |open| open.slot) {
            self.switch(unit, region, place, brush);
        }
        self.0.last().map_or(region, |open| if open.slot == slot { open.own } else { open.members })
    }

    fn switch(&mut self, unit: Slot, region: Clipping, place: Place<'_>, brush: &mut Brush) {
        let Place { cx, inventory, view } = place;
        let chain: SmallVec<[Slot; 16]> =
            std::iter::successors(unit.some(), |&slot| cx.tree[slot].group.some()).collect();
        let kept =
            self.0.iter().zip(chain.iter().rev()).take_while(|(open, slot)| open.slot == **slot).count();
        self.close_to(kept, brush);
        for &slot in chain.iter().rev().skip(kept) {
            let node = &cx.tree[slot];
            let group = cx.get::<Group>(node.id).copied().unwrap_or_default();
            brush.clipping = self.0.last().map_or(region, |open| open.members);
            let fade =
                (group.opacity() < 1.0).then(|| brush.begin_fade(group.opacity(), is_one_coat(slot, place)));
            let own = brush.clipping;
            if let Some(radius) = group.clip_radius() {
                let transform = view.place(inventory.transform(cx, slot));
                brush.clip(Rect::from_size(node.size), Radii::from(radius).fitted(node.size), transform);
            }
            self.0.push(OpenGroup { slot, own, members: brush.clipping, fade });
        }
    }

    /// Closes all but the outermost `kept` groups.
    pub fn close_to(&mut self, kept: usize, brush: &mut Brush) {
        self.0.drain(kept..).rev().filter_map(|open| open.fade).for_each(|fade| brush.end_fade(fade));
    }
}

/// Where nodes are being drawn.
#[derive(Clone, Copy)]
pub(super) struct Place<'a> {
    pub cx: &'a Context,
    pub inventory: &'a Inventory,
    pub view: &'a ViewSpec,
}

/// Whether a group is so simple that it can be faded without a layer.
fn is_one_coat(group: Slot, Place { cx, inventory, .. }: Place<'_>) -> bool {
    let node = &cx.tree[group];
    node.first_child == Slot::NONE
        && match inventory.entries[group.index()].content {
            Content::Nothing | Content::Sprite => true,
            Content::Shape => {
                let block = cx.get::<Shape>(node.id).ok().and_then(|shape| shape.block(node.size));
                block.is_none_or(|block| block.border == 0.0)
            }
            Content::Picture(index) => Item::is_one_coat(&inventory.recorder.picture(index).items),
        }
}

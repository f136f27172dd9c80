//! Stacking a node's children by how far down they stand.

use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::math::rect::Rect;
use crate::schedule::frame_order::Step;
use crate::schedule::step_table::set_step;
use crate::world::component::Component;
use crate::world::context::Context;
use crate::world::group::Group;
use crate::world::ids::{NodeId, Slot};
use crate::world::store::change_lists::{Change, ChangeListId};

/// Draws each child of its node over those that stand higher up, as in a game seen from above at a slant.
///
/// A child stands on the bottom edge of its box, or at its position if it has no size, and its descendants go with
/// it. This sets the children's order, so use layers for what flies. The node becomes a [`Group`], so that nothing
/// outside it is affected, and its own picture, such as a [`TileMap`](crate::TileMap), lies beneath them all.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct StacksByY;

/// On a node whose order was set here.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Stacked;

impl Component for Stacked {
    const IS_PRIVATE: bool = true;
}

#[derive(Clone, Default)]
struct Watch {
    change_list: Option<ChangeListId>,
    changes: Vec<(Slot, Change)>,
}
crate::resource!(Watch, Cache);

impl Component for StacksByY {
    fn attached(cx: &mut Context, node: NodeId) -> Result {
        if !cx.has::<Group>(node) {
            cx.insert(node, Group::new())?;
        }
        if cx.resource_mut::<Watch>().change_list.is_none() {
            let change_list = cx.tree.subscribe(Change::MOVED | Change::RESIZED | Change::REPARENTED);
            cx.resource_mut::<Watch>().change_list = Some(change_list);
            set_step(cx, Step::StackByY, restack_changed);
        }
        cx.children(node).collect::<Vec<_>>().into_iter().try_for_each(|child| stack(cx, child))
    }

    fn detached(cx: &mut Context, node: NodeId) -> Result {
        cx.children(node).collect::<Vec<_>>().into_iter().try_for_each(|child| release(cx, child))
    }
}

fn restack_changed(cx: &mut Context) {
    let Watch { change_list, mut changes } = std::mem::take(cx.resource_mut());
    change_list.into_iter().for_each(|change_list| cx.tree.change_lists.take(change_list, &mut changes));
    for &(slot, change) in &changes {
        let Some(node) = cx.tree.living(slot).map(|node| node.id) else { continue };
        // Neither can fail for a living node.
        if cx.parent(node).is_some_and(|parent| cx.has::<StacksByY>(parent)) {
            _ = stack(cx, node);
        } else if change.intersects(Change::REPARENTED) {
            _ = release(cx, node);
        }
    }
    *cx.resource_mut() = Watch { change_list, changes };
}

fn stack(cx: &mut Context, node: NodeId) -> Result {
    let entry = cx.entry(node)?;
    let foot = Rect::from_size(entry.size).transformed(cx.tree.local_affine(Slot::of(node))).max.y + 0.0;
    // A float's bits, arranged to grow with it, less the last: no range or grain has to be chosen.
    let bits = if foot.is_sign_negative() { !foot.to_bits() } else { foot.to_bits() | 1 << 31 };
    if !cx.has::<Stacked>(node) {
        cx.insert(node, Stacked)?;
    }
    cx.set_order(node, (bits >> 1) as i32)
}

fn release(cx: &mut Context, node: NodeId) -> Result {
    if cx.remove::<Stacked>(node).is_ok() { cx.set_order(node, None) } else { Ok(()) }
}

#[cfg(test)]
mod tests {
    use crate::*;

    fn from_the_bottom_up<const N: usize>(world: &mut World, mut nodes: [NodeId; N]) -> [NodeId; N] {
        world.settle();
        nodes.sort_by(|&a, &b| world.compare_stacking(a, b).unwrap());
        nodes
    }

    #[test]
    fn a_hero_and_his_hat_pass_behind_a_tree_and_stay_between_the_ground_and_the_hud() -> Result {
        let mut world = World::default();
        let ground = world.spawn(StacksByY).id();
        let hero = world.spawn(()).size(10.0, 20.0).centered().at(0.0, 90.25).child_of(ground).id();
        let hat = world.spawn(()).at(0.0, -500.0).child_of(hero).id();
        let tree = world.spawn(()).size(10.0, 100.0).child_of(ground).id();
        let hud = world.spawn(()).id();
        let all = [ground, hero, hat, tree, hud];
        assert_eq!(from_the_bottom_up(&mut world, all), [ground, tree, hero, hat, hud]);
        for y in [89.75, -1e6] {
            world.set_position(hero, vec2(0.0, y))?;
            assert_eq!(from_the_bottom_up(&mut world, all), all);
        }
        world.set_position(tree, vec2(0.0, -2e6))?;
        assert_eq!(from_the_bottom_up(&mut world, all), [ground, tree, hero, hat, hud]);
        Ok(())
    }

    #[test]
    fn a_child_that_leaves_or_is_no_longer_stacked_has_its_parents_order_again() -> Result {
        let mut world = World::default();
        let ground = world.spawn(()).id();
        let [low, high] = [50.0, 10.0].map(|y| world.spawn(()).at(0.0, y).child_of(ground).id());
        world.insert(ground, StacksByY)?;
        assert_eq!(from_the_bottom_up(&mut world, [low, high]), [high, low]);
        world.set_parent(low, None, Keep::World)?;
        world.remove::<StacksByY>(ground)?;
        world.settle();
        assert_eq!((world.order(low)?, world.order(high)?), (0, 0));
        Ok(())
    }
}

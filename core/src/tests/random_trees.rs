//! Random operations on the tree, against a reference that derives everything afresh and by recursion.

use std::collections::BTreeMap;

use super::*;
use crate::extend::{Change, Slot, placement, take_changes, watch_changes};
use crate::internal::nodes::stacking_key;

#[derive(Clone, Default)]
struct Plain {
    parent: NodeId,
    children: Vec<NodeId>,
    local: Affine2,
    inactive: bool,
    hidden: bool,
    is_group: bool,
    outlives: bool,
    hands_up: bool,
    canvas: Option<CanvasId>,
    layer: Option<i32>,
    order: Option<i32>,
    mask: Option<Mask>,
}

struct Reference {
    root: NodeId,
    nodes: BTreeMap<NodeId, Plain>,
}

impl Reference {
    fn at(&mut self, node: NodeId) -> &mut Plain {
        self.nodes.get_mut(&node).unwrap()
    }

    fn lineage(&self, node: NodeId) -> impl Iterator<Item = &Plain> {
        std::iter::successors(self.nodes.get(&node), |plain| self.nodes.get(&plain.parent))
    }

    fn subtree(&self, node: NodeId) -> Vec<NodeId> {
        [node].into_iter().chain(self.nodes[&node].children.iter().flat_map(|&c| self.subtree(c))).collect()
    }

    fn world(&self, node: NodeId) -> Affine2 {
        self.lineage(node).fold(Affine2::IDENTITY, |below, plain| plain.local * below)
    }

    fn canvas(&self, node: NodeId) -> CanvasId {
        self.lineage(node).find_map(|plain| plain.canvas).unwrap()
    }

    /// The parent, if layer, order and groups pass from it.
    fn stacking_parent(&self, node: NodeId) -> Option<NodeId> {
        let parent = self.nodes[&node].parent;
        (node != self.root && self.canvas(parent) == self.canvas(node)).then_some(parent)
    }

    fn key(&self, node: NodeId) -> (i32, i32) {
        let above = self.stacking_parent(node).map_or((0, 0), |parent| self.key(parent));
        (self.nodes[&node].layer.unwrap_or(above.0), self.nodes[&node].order.unwrap_or(above.1))
    }

    fn group(&self, node: NodeId) -> Option<NodeId> {
        let parent = self.stacking_parent(node)?;
        if self.nodes[&parent].is_group { Some(parent) } else { self.group(parent) }
    }

    /// From the bottom up: a group and its members, or with `None` a whole canvas.
    fn stacked(&self, on_canvas: &[NodeId], unit: Option<NodeId>) -> Vec<NodeId> {
        let mut members = on_canvas.to_vec();
        members.retain(|&node| self.group(node) == unit || Some(node) == unit);
        members.sort_by_key(|&node| self.key(node));
        let expand = |node| match self.nodes[&node].is_group && Some(node) != unit {
            true => self.stacked(on_canvas, Some(node)),
            false => vec![node],
        };
        members.into_iter().flat_map(expand).collect()
    }

    fn unlink(&mut self, node: NodeId) {
        let parent = self.nodes[&node].parent;
        self.at(parent).children.retain(|&child| child != node);
    }

    fn reparent(&mut self, node: NodeId, parent: NodeId, keep: Keep) {
        if keep == Keep::World {
            self.at(node).local = self.world(parent).inverse() * self.world(node);
        }
        self.unlink(node);
        self.at(node).parent = parent;
        self.at(parent).children.push(node);
    }

    fn despawn(&mut self, node: NodeId, heir: NodeId) {
        for child in self.nodes[&node].children.clone() {
            if self.nodes[&node].hands_up || self.nodes[&child].outlives {
                if self.canvas(child) != self.canvas(heir) {
                    self.at(child).canvas = Some(self.canvas(child));
                }
                self.reparent(child, heir, Keep::World);
            } else {
                self.despawn(child, heir);
            }
        }
        self.unlink(node);
        self.nodes.remove(&node);
    }

    fn check(&self, world: &World, canvases: &[CanvasId]) -> Result {
        let in_order = self.subtree(self.root).split_off(1);
        assert_eq!(world.descendants(self.root).collect::<Vec<_>>(), in_order);
        assert!(in_order.is_sorted_by(|&a, &b| {
            stacking_key(world, Slot::of(a)).2 < stacking_key(world, Slot::of(b)).2
        }));
        for &node in &in_order {
            let plain = &self.nodes[&node];
            assert_eq!(world.parent(node).unwrap_or(self.root), plain.parent);
            assert_eq!(
                (world.is_self_active(node), world.is_self_visible(node)),
                (!plain.inactive, !plain.hidden)
            );
            assert_eq!(world.is_active(node), self.lineage(node).all(|p| !p.inactive));
            assert_eq!(world.is_shown(node), self.lineage(node).all(|p| !p.inactive && !p.hidden));
            assert_eq!(world.canvas_of(node)?, self.canvas(node));
            assert_eq!((world.layer(node)?, world.order(node)?), self.key(node));
            assert_eq!(world.mask(node)?, self.lineage(node).find_map(|p| p.mask).unwrap_or_default());
            assert!(world.world_transform(node)?.abs_diff_eq(self.world(node), 0.02));
        }
        for &canvas in canvases {
            let on_canvas: Vec<_> = in_order.iter().copied().filter(|&n| self.canvas(n) == canvas).collect();
            let expected = self.stacked(&on_canvas, None);
            for (index, &low) in expected.iter().enumerate() {
                for &high in &expected[index + 1..] {
                    assert!(world.compare_stacking(low, high)?.is_lt());
                    assert!(world.compare_stacking(high, low)?.is_gt());
                }
            }
        }
        Ok(())
    }
}

fn random_transform(random: &mut Random) -> Transform {
    let mirror = if random.chance(0.2) { -1.0 } else { 1.0 };
    Transform::at(random.range(-50.0..50.0), random.range(-50.0..50.0))
        .rotated(random.range(-3.0..3.0))
        .scaled(mirror * random.range(0.8..1.25), random.range(0.8..1.25))
        .centered()
}

const SIZE: Vec2 = vec2(30.0, 20.0);

fn operate(world: &mut World, plain: &mut Reference, canvases: &[CanvasId], random: &mut Random) -> Result {
    let all = plain.subtree(plain.root);
    let other = *random.choose(&all).unwrap();
    let (on, number) = (random.chance(0.6), random.range(-2..3));
    let Some(&node) = random.choose(&all[1..]).filter(|_| random.chance(0.75)) else {
        let transform = random_transform(random);
        let node = world.spawn(transform).size(SIZE.x, SIZE.y).child_of(other).try_id()?;
        plain
            .nodes
            .insert(node, Plain { parent: other, local: transform.to_affine(SIZE), ..Plain::default() });
        plain.at(other).children.push(node);
        return Ok(());
    };
    match random.range(0..14) {
        0 => {
            assert!(world.despawn(node));
            plain.despawn(node, plain.nodes[&node].parent);
        }
        1 | 2 => {
            let keep = if on { Keep::World } else { Keep::Local };
            if plain.subtree(node).contains(&other) {
                assert!(matches!(world.set_parent(node, other, keep), Err(Error::ParentCycle)));
            } else {
                world.set_parent(node, other, keep)?;
                plain.reparent(node, other, keep);
            }
        }
        3 => {
            let (index, parent) = (random.range(0..4), plain.nodes[&node].parent);
            world.set_child_index(node, index)?;
            plain.unlink(node);
            let siblings = &mut plain.at(parent).children;
            siblings.insert(index.min(siblings.len()), node);
        }
        4 => {
            let transform = random_transform(random);
            world.set_transform(node, transform)?;
            plain.at(node).local = transform.to_affine(SIZE);
        }
        5 => (_, plain.at(node).inactive) = (world.set_active(node, on)?, !on),
        6 => (_, plain.at(node).hidden) = (world.set_visible(node, on)?, !on),
        7 => {
            plain.at(node).layer = on.then_some(number);
            world.set_layer(node, plain.nodes[&node].layer)?;
        }
        8 => {
            plain.at(node).order = on.then_some(number);
            world.set_order(node, plain.nodes[&node].order)?;
        }
        9 => {
            plain.at(node).mask = on.then(|| Mask::channel(random.range(0..3)));
            world.set_mask(node, plain.nodes[&node].mask)?;
        }
        10 => {
            plain.at(node).canvas = random.choose(canvases).copied().filter(|_| on);
            world.set_canvas(node, plain.nodes[&node].canvas)?;
        }
        11 | 12 if on => (_, plain.at(node).is_group) = (world.insert(node, Group::new())?, true),
        11 | 12 => {
            assert_eq!(world.remove::<Group>(node).is_ok(), std::mem::take(&mut plain.at(node).is_group))
        }
        _ if on => (_, plain.at(node).outlives) = (world.insert(node, OutlivesParent)?, true),
        _ => (_, plain.at(node).hands_up) = (world.insert(node, HandsUpChildren)?, true),
    }
    Ok(())
}

fn start() -> Result<(World, Reference, [CanvasId; 2])> {
    let mut world = World::default();
    let canvases = [world.screen(), world.add_canvas(100.0, 100.0)?];
    let top = Plain { canvas: Some(world.screen()), ..Plain::default() };
    let reference = Reference { root: world.node(), nodes: [(world.node(), top)].into() };
    Ok((world, reference, canvases))
}

#[test]
fn random_operations_agree_with_a_plain_reference() -> Result {
    for seed in 0..25 {
        let ((mut world, mut reference, canvases), mut random) = (start()?, Random::new(seed));
        for step in 0..150 {
            operate(&mut world, &mut reference, &canvases, &mut random)?;
            if random.chance(0.3) {
                world.settle();
                assert_eq!(world.counts().nodes, reference.nodes.len() - 1);
            }
            if step % 3 == 0 {
                reference.check(&world, &canvases)?;
            }
        }
        assert_no_faults(&mut world);
    }
    Ok(())
}

#[test]
fn a_copy_kept_from_the_change_list_stays_true() -> Result {
    for seed in 100..115 {
        let ((mut world, mut reference, canvases), mut random) = (start()?, Random::new(seed));
        let change_list = watch_changes(&mut world, Change::ALL);
        let describe = |cx: &Context, slot| {
            let (layer, order, _) = stacking_key(cx, slot);
            placement(cx, slot)
                .map(|placement| format!("{placement:?} {layer} {order}").replace("-0.0", "0.0"))
        };
        let (mut copy, mut changes) = (BTreeMap::new(), Vec::new());
        for _ in 0..40 {
            for _ in 0..4 {
                operate(&mut world, &mut reference, &canvases, &mut random)?;
            }
            let early: Vec<_> = reference.nodes.keys().map(|&n| world.world_transform(n).unwrap()).collect();
            world.settle();
            take_changes(&mut world, change_list, &mut changes);
            copy.extend(changes.iter().map(|&(slot, _)| (slot, describe(&world, slot))));
            assert!(copy.iter().all(|(&slot, kept)| *kept == describe(&world, slot)));
            for (&node, early) in reference.nodes.keys().zip(early) {
                assert_eq!(placement(&world, Slot::of(node)).unwrap().world, early);
                assert!(copy[&Slot::of(node)].is_some());
            }
        }
    }
    Ok(())
}

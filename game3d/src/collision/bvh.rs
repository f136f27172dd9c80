//! A bounding volume hierarchy over a mesh's triangles.

use super::aabb::Aabb;

const LEAF_SIZE: usize = 4;
/// Every split halves, so no mesh within the limits comes near this depth.
const MAX_DEPTH: usize = 32;

#[derive(Clone, Copy)]
struct Node {
    bounds: Aabb,
    /// A leaf's first item, or a branch's first child; the second follows it.
    first: u32,
    /// Zero for a branch.
    count: u32,
}

pub struct Bvh {
    nodes: Vec<Node>,
    items: Vec<u32>,
}

impl Bvh {
    /// Builds over a list that is not empty.
    pub fn new(bounds: &[Aabb]) -> Self {
        let mut items: Vec<u32> = (0..bounds.len() as u32).collect();
        let leaf = |first: usize, count: usize| Node {
            bounds: Aabb::EMPTY,
            first: first as u32,
            count: count as u32,
        };
        let mut nodes = vec![leaf(0, items.len())];
        let mut next = 0;
        while let Some(&Node { first, count, .. }) = nodes.get(next) {
            let (first, count) = (first as usize, count as usize);
            let own = &mut items[first..first + count];
            let (mut all, mut centers) = (Aabb::EMPTY, Aabb::EMPTY);
            for item in own.iter().map(|&item| &bounds[item as usize]) {
                all = all.union(item);
                centers = centers.union(&Aabb::point(item.center()));
            }
            nodes[next].bounds = all;
            if count > LEAF_SIZE {
                let (axis, half) = (centers.half().max_position(), count / 2);
                let key = |item: &u32| bounds[*item as usize].center()[axis];
                own.select_nth_unstable_by(half, |a, b| key(a).total_cmp(&key(b)).then(a.cmp(b)));
                nodes[next] = Node { bounds: all, first: nodes.len() as u32, count: 0 };
                nodes.extend([leaf(first, half), leaf(first + half, count - half)]);
            }
            next += 1;
        }
        nodes.shrink_to_fit();
        Self { nodes, items }
    }

    pub fn bounds(&self) -> Aabb {
        self.nodes[0].bounds
    }

    /// Visits the items of every leaf whose `cost` is within `limit`, cheaper branches first. `visit` may lower
    /// the limit.
    pub fn search(&self, cost: impl Fn(&Aabb) -> f32, limit: &mut f32, mut visit: impl FnMut(u32, &mut f32)) {
        let rated = |node: u32| (node, cost(&self.nodes[node as usize].bounds));
        let mut stack = [rated(0); MAX_DEPTH];
        let mut height = 1;
        while height > 0 {
            height -= 1;
            let (node, node_cost) = stack[height];
            if node_cost > *limit {
                continue;
            }
            let Node { first, count, .. } = self.nodes[node as usize];
            if count > 0 {
                self.items[first as usize..][..count as usize].iter().for_each(|&item| visit(item, limit));
            } else {
                let (left, right) = (rated(first), rated(first + 1));
                (stack[height], stack[height + 1]) =
                    if left.1 <= right.1 { (right, left) } else { (left, right) };
                height += 2;
            }
        }
    }
}

//! A bounding volume hierarchy whose children are tested four at a time.

use glam::Vec4;
use viewfinder_core::extend::prefetch_whole;

use super::aabb::{Aabb, pace};
use crate::simd::{Float4, Vec3A};

/// Marks a child that is a leaf. The other bits are the number that its maker gave it.
const LEAF: u32 = 1 << 31;
const NO_PARENT: u32 = u32::MAX;
/// The tree is kept this shallow, so that a search needs only a small stack.
const MAX_DEPTH: usize = 16;
const BINS: usize = 8;
/// A split is judged by about this many of its items.
const SAMPLES: usize = 24;
/// Up to this many items are sorted by counting.
const SMALL: usize = 16;
/// A sparse search gives up beyond this many nodes, or leaves.
const SPARSE_NODES: usize = 32;
const SPARSE_LEAVES: usize = 16;

/// Four boxes: the least x, y and z of each, and then the greatest.
#[derive(Clone, Copy)]
pub struct Boxes(pub [Float4; 6]);

impl Boxes {
    pub const EMPTY: Self = {
        let (min, max) = (Float4::INFINITY, Float4::NEG_INFINITY);
        Self([min, min, min, max, max, max])
    };

    #[inline]
    pub fn set(&mut self, lane: usize, bounds: &Aabb) {
        for axis in 0..3 {
            (self.0[axis][lane], self.0[axis + 3][lane]) = (bounds.min[axis], bounds.max[axis]);
        }
    }

    #[inline]
    pub fn get(&self, lane: usize) -> Aabb {
        let corner = |at: usize| Vec3A::new(self.0[at][lane], self.0[at + 1][lane], self.0[at + 2][lane]);
        Aabb { min: corner(0), max: corner(3) }
    }

    /// Four copies of one box.
    #[inline]
    pub fn splat(Aabb { min, max }: &Aabb) -> Self {
        Self([min.x, min.y, min.z, max.x, max.y, max.z].map(Float4::splat))
    }

    /// A bit for each lane in which the boxes overlap.
    #[inline(always)]
    pub fn overlap(&self, other: &Self) -> u32 {
        let on = |axis: usize| self.0[axis].cmple(other.0[axis + 3]) & other.0[axis].cmple(self.0[axis + 3]);
        (on(0) & on(1) & on(2)).bitmask()
    }

    /// A bit for each box that is not empty, and is not wholly on the negative side of one of these planes.
    pub fn reach_into(&self, planes: &[Vec4]) -> u32 {
        planes.iter().fold(self.0[0].cmple(self.0[3]).bitmask(), |mask, plane| {
            let foremost =
                |axis: usize| self.0[if plane[axis] > 0.0 { axis + 3 } else { axis }] * plane[axis];
            mask & (foremost(0) + foremost(1) + foremost(2) + plane.w).cmpge(Float4::ZERO).bitmask()
        })
    }

    #[inline(always)]
    pub fn distance(&self, other: &Self) -> Float4 {
        let gap =
            |at: usize| (self.0[at] - other.0[at + 3]).max(other.0[at] - self.0[at + 3]).max(Float4::ZERO);
        let (x, y, z) = (gap(0), gap(1), gap(2));
        (x * x + y * y + z * z).sqrt()
    }
}

/// A moving box, ready to be tested against many that stand still.
pub struct MovingBox {
    /// For each axis: the side of a still box by which it enters, and that by which it leaves.
    sides: [[usize; 2]; 3],
    /// For each axis: its own leading and trailing side.
    ends: [[Float4; 2]; 3],
    pace: [Float4; 3],
}

impl MovingBox {
    #[inline]
    pub fn new(bounds: &Aabb, motion: Vec3A) -> Self {
        let pace = pace(motion);
        let is_back = pace.cmplt(Vec3A::ZERO);
        let (front, rear) =
            (Vec3A::select(is_back, bounds.min, bounds.max), Vec3A::select(is_back, bounds.max, bounds.min));
        let side = |axis: usize| 3 * (is_back.bitmask() as usize >> axis & 1);
        Self {
            sides: [0, 1, 2].map(|axis| [axis + side(axis), axis + 3 - side(axis)]),
            ends: [0, 1, 2].map(|axis| [Float4::splat(front[axis]), Float4::splat(rear[axis])]),
            pace: pace.to_array().map(Float4::splat),
        }
    }

    /// When it first meets each box: 0 if it does already, infinity if it never will.
    #[inline(always)]
    pub fn entry(&self, boxes: &Boxes) -> Float4 {
        let time = |axis: usize, end: usize| {
            (boxes.0[self.sides[axis][end]] - self.ends[axis][end]) * self.pace[axis]
        };
        let enter = time(0, 0).max(time(1, 0)).max(time(2, 0).max(Float4::ZERO));
        let leave = time(0, 1).min(time(1, 1)).min(time(2, 1));
        Float4::select(enter.cmple(leave), enter, Float4::INFINITY)
    }
}

/// What a search pays to reach each of four boxes, such as a time or a distance. It is infinite where it never does.
pub trait Cost {
    fn of(&self, boxes: &Boxes) -> Float4;
}

impl<F: Fn(&Boxes) -> Float4> Cost for F {
    #[inline(always)]
    fn of(&self, boxes: &Boxes) -> Float4 {
        self(boxes)
    }
}

impl Cost for MovingBox {
    #[inline(always)]
    fn of(&self, boxes: &Boxes) -> Float4 {
        self.entry(boxes)
    }
}

/// The lanes whose bits are set.
#[inline(always)]
pub fn lanes(mut mask: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (mask != 0).then(|| mask.trailing_zeros() as usize & 3)?;
        mask &= mask - 1;
        Some(lane)
    })
}

/// Where a child's bounds are kept: its parent's index times the tree's width, plus its own among the children.
pub type Place = u32;

#[derive(Clone, Copy)]
#[repr(C, align(64))]
struct Node<const GROUPS: usize> {
    boxes: [Boxes; GROUPS],
    children: [[u32; 4]; GROUPS],
    place: Place,
}

impl<const GROUPS: usize> Node<GROUPS> {
    /// The children whose cost is finite and within `limit`, each with that cost.
    #[inline(always)]
    fn within(&self, cost: &impl Cost, limit: f32) -> impl Iterator<Item = (u32, f32)> {
        let (mut costs, mut mask) = ([Float4::ZERO; GROUPS], 0);
        for (at, boxes) in self.boxes.iter().enumerate() {
            costs[at] = cost.of(boxes);
            mask |= costs[at].cmple(Float4::splat(limit.min(f32::MAX))).bitmask() << (4 * at);
        }
        std::iter::from_fn(move || {
            let at = (mask != 0).then(|| mask.trailing_zeros() as usize % (4 * GROUPS))?;
            mask &= mask - 1;
            Some((self.children[at / 4][at % 4], costs[at / 4][at % 4]))
        })
    }
}

/// Something to be put in a tree.
#[derive(Clone, Copy)]
pub struct Item {
    center: [f32; 3],
    /// Its place in the list of bounds.
    pub index: u32,
}

/// A node has up to `GROUPS` times four children. More make a tree shallower, so that a search of a large one waits for
/// memory fewer times.
#[derive(Clone, Default)]
pub struct Bvh<const GROUPS: usize = 1> {
    /// The root is the first.
    nodes: Vec<Node<GROUPS>>,
}

impl<const GROUPS: usize> Bvh<GROUPS> {
    const WIDTH: usize = 4 * GROUPS;

    /// Builds a tree by the surface area heuristic. `make_leaf` is given the items of each leaf, at most `leaf_size`
    /// of them, and returns the number by which searches name that leaf.
    pub fn new(bounds: &[Aabb], leaf_size: usize, make_leaf: impl FnMut(&[Item], Place) -> u32) -> Self {
        let item = |(bounds, index): (&Aabb, u32)| Item { center: bounds.center().to_array(), index };
        let mut items: Vec<Item> = bounds.iter().zip(0..).map(item).collect();
        let nodes = Vec::with_capacity(bounds.len() / (2 * GROUPS * leaf_size) + 1);
        let mut builder = Builder { bounds, leaf_size, make_leaf, nodes };
        if !items.is_empty() {
            builder.node(&mut items, NO_PARENT, 1);
        }
        Self { nodes: builder.nodes }
    }

    pub fn bounds(&self) -> Aabb {
        let children = self
            .nodes
            .first()
            .into_iter()
            .flat_map(|root| &root.boxes)
            .flat_map(|boxes| (0..4).map(|at| boxes.get(at)));
        children.fold(Aabb::EMPTY, |all, child| all.union(&child))
    }

    /// Asks for the memory that [`set_bounds`](Self::set_bounds) will soon need.
    #[inline]
    pub fn prefetch(&self, place: Place) {
        prefetch_whole(&self.nodes, place as usize / Self::WIDTH);
    }

    /// Gives a leaf other bounds. Those above it grow to hold them, and never shrink.
    #[inline]
    pub fn set_bounds(&mut self, mut place: Place, bounds: &Aabb) {
        let mut bounds = *bounds;
        loop {
            let node = &mut self.nodes[place as usize / Self::WIDTH];
            node.boxes[place as usize / 4 % GROUPS].set(place as usize % 4, &bounds);
            place = node.place;
            let Some(parent) = self.nodes.get(place as usize / Self::WIDTH) else { return };
            let known = parent.boxes[place as usize / 4 % GROUPS].get(place as usize % 4);
            if known.contains(&bounds) {
                return;
            }
            bounds = bounds.union(&known);
        }
    }

    /// Visits every leaf that is reached through boxes which `test` takes. It returns a bit for each of four.
    #[inline]
    pub fn select(&self, mut test: impl FnMut(&Boxes) -> u32, mut visit: impl FnMut(u32)) {
        let mut stack = [[[0; 4]; GROUPS]; MAX_DEPTH];
        let (stack, mut height) =
            (stack.as_flattened_mut().as_flattened_mut(), usize::from(!self.nodes.is_empty()));
        while height > 0 {
            height -= 1;
            if stack[height] & LEAF != 0 {
                visit(stack[height] & !LEAF);
                continue;
            }
            let node = &self.nodes[stack[height] as usize];
            for (boxes, children) in node.boxes.iter().zip(&node.children) {
                let mask = test(boxes);
                // Writing each child and keeping some needs no branch that could be guessed wrong.
                for (lane, &child) in children.iter().enumerate() {
                    stack[height] = child;
                    height += (mask >> lane & u32::from(child != 0)) as usize;
                }
            }
        }
    }

    /// Visits every leaf whose `cost` is finite and within `limit`, cheaper branches first. `visit` may lower the
    /// limit. Returns how many nodes it looked at.
    #[inline]
    pub fn search(&self, cost: &impl Cost, limit: &mut f32, mut visit: impl FnMut(u32, &mut f32)) -> usize {
        let mut stack = [[[(0, 0.0); 4]; GROUPS]; MAX_DEPTH];
        let (stack, mut height, mut next) = (stack.as_flattened_mut().as_flattened_mut(), 0, 0);
        let mut looked_at = 0;
        loop {
            if next & LEAF != 0 {
                visit(next & !LEAF, limit);
            } else {
                let Some(node) = self.nodes.get(next as usize) else { return 0 };
                looked_at += 1;
                let mut children = node.within(cost, *limit);
                if let Some(mut cheapest) = children.next() {
                    for child in children {
                        (cheapest, stack[height]) =
                            if child.1 < cheapest.1 { (child, cheapest) } else { (cheapest, child) };
                        height += 1;
                    }
                    next = cheapest.0;
                    continue;
                }
            }
            let Some(at) = stack[..height].iter().rposition(|&(_, cost)| cost <= *limit) else {
                return looked_at;
            };
            (next, height) = (stack[at].0, at);
        }
    }

    /// As [`search`](Self::search), for a large tree in which few leaves are within the limit, as on a ray through a scene.
    ///
    /// It lists them all, level by level, before it visits any, so that the waits for the nodes of a level overlap. Each is
    /// first named to `ahead`. If they turn out many, `search` takes over.
    #[inline]
    pub fn search_sparse(
        &self,
        cost: &impl Cost,
        limit: &mut f32,
        ahead: impl Fn(u32),
        mut visit: impl FnMut(u32, &mut f32),
    ) -> usize {
        let (mut open, mut found) = ([0_u32; SPARSE_NODES], [(0_u32, 0.0_f32); SPARSE_LEAVES]);
        let (mut next, mut opened, mut count) = (0, usize::from(!self.nodes.is_empty()), 0);
        while next < opened {
            let mut has_room = true;
            for (child, cost) in self.nodes[open[next] as usize].within(cost, *limit) {
                if child & LEAF == 0 && opened < SPARSE_NODES {
                    prefetch_whole(&self.nodes, child as usize);
                    (open[opened], opened) = (child, opened + 1);
                } else if child & LEAF != 0 && count < SPARSE_LEAVES {
                    ahead(child & !LEAF);
                    (found[count], count) = ((child & !LEAF, cost), count + 1);
                } else {
                    has_room = false;
                }
            }
            if !has_room {
                return next + self.search(cost, limit, visit);
            }
            next += 1;
        }
        let mut left = &mut found[..count];
        while let Some(cheapest) = (0..left.len()).reduce(|a, b| if left[b].1 < left[a].1 { b } else { a })
            && left[cheapest].1 <= *limit
        {
            visit(left[cheapest].0, limit);
            left[cheapest] = left[0];
            left = &mut left[1..];
        }
        opened
    }
}

struct Builder<'a, F, const GROUPS: usize> {
    bounds: &'a [Aabb],
    leaf_size: usize,
    make_leaf: F,
    nodes: Vec<Node<GROUPS>>,
}

impl<F: FnMut(&[Item], Place) -> u32, const GROUPS: usize> Builder<'_, F, GROUPS> {
    /// Adds a node over some items, and returns its index and its bounds.
    fn node(&mut self, items: &mut [Item], place: Place, depth: usize) -> (u32, Aabb) {
        let (index, width) = (self.nodes.len(), 4 * GROUPS);
        self.nodes.push(Node { boxes: [Boxes::EMPTY; GROUPS], children: [[0; 4]; GROUPS], place });
        // A wide node with few children wastes much memory, so each child gets as many items as fill its subtree.
        let mut part_size = self.leaf_size;
        while GROUPS > 1 && part_size * width < items.len() {
            part_size *= width;
        }
        // Even splits fill the last nodes, and keep the tree shallow where the heuristic would not.
        let room_below = (self.leaf_size as u64) << (2 * (MAX_DEPTH - depth));
        let is_even =
            items.len() <= width * part_size.min(width * self.leaf_size) || items.len() as u64 > room_below;
        let (mut parts, mut count) = ([[(0, items.len()); 4]; GROUPS], 1);
        let parts = parts.as_flattened_mut();
        while count < width {
            let largest = (0..count).max_by_key(|&at| parts[at].1 - parts[at].0).unwrap_or(0);
            let (start, end) = parts[largest];
            if end - start <= part_size {
                break;
            }
            let middle = start + self.split(&mut items[start..end], is_even, part_size);
            (parts[largest], parts[count]) = ((start, middle), (middle, end));
            count += 1;
        }
        let mut all = Aabb::EMPTY;
        for (at, &(start, end)) in parts[..count].iter().enumerate() {
            let (own, place) = (&mut items[start..end], (width * index + at) as Place);
            let (child, bounds) = if own.len() > self.leaf_size {
                self.node(own, place, depth + 1)
            } else {
                let bounds =
                    own.iter().fold(Aabb::EMPTY, |all, it| all.union(&self.bounds[it.index as usize]));
                (LEAF | (self.make_leaf)(own, place), bounds)
            };
            self.nodes[index].children[at / 4][at % 4] = child;
            self.nodes[index].boxes[at / 4].set(at % 4, &bounds);
            all = all.union(&bounds);
        }
        (index as u32, all)
    }

    /// Parts the items across the longest side of their centres' bounds. Returns how many are in the first part.
    fn split(&self, items: &mut [Item], is_even: bool, part_size: usize) -> usize {
        let stride = (items.len() / SAMPLES) | 1;
        let sample = || items.iter().step_by(stride);
        let centers = sample().fold(Aabb::EMPTY, |all, it| all.union(&Aabb::point(it.center.into())));
        let axis = centers.half().max_position();
        let (least, width) = (centers.min[axis], (centers.max - centers.min)[axis] / BINS as f32);
        if !is_even && width > 0.0 {
            let (mut bins, per_metre) = ([(Aabb::EMPTY, 0.0); BINS], width.recip());
            for item in sample() {
                let bin =
                    &mut bins[(((item.center[axis] - least) * per_metre) as i32 as usize).min(BINS - 1)];
                *bin = (bin.0.union(&self.bounds[item.index as usize]), bin.1 + 1.0);
            }
            let count = partition(items, axis, least + width * cheapest_split(&bins) as f32);
            if (1..items.len()).contains(&count) {
                return count;
            }
        }
        let count = items.len().div_ceil(2).next_multiple_of(part_size).min(items.len() - 1);
        if items.len() <= SMALL {
            sort_few(items, axis);
            return count;
        }
        items.select_nth_unstable_by(count, |a, b| {
            a.center[axis].total_cmp(&b.center[axis]).then(a.index.cmp(&b.index))
        });
        count
    }
}

/// How many bins go to the first part, so that the sum of each part's area times its count is least.
fn cheapest_split(bins: &[(Aabb, f32); BINS]) -> usize {
    let add = |(all, count): &mut (Aabb, f32), bin: &(Aabb, f32)| {
        (*all, *count) = (all.union(&bin.0), *count + bin.1);
        let size = all.max - all.min;
        size.dot(Vec3A::new(size.y, size.z, size.x)) * *count
    };
    let (mut costs, mut first, mut second) = ([0.0; BINS], (Aabb::EMPTY, 0.0), (Aabb::EMPTY, 0.0));
    for at in 1..BINS {
        costs[at] += add(&mut first, &bins[at - 1]);
        costs[BINS - at] += add(&mut second, &bins[BINS - at]);
    }
    (2..BINS).fold(1, |best, at| if costs[at] < costs[best] { at } else { best })
}

/// Each item goes to the place that is the number of those before it. That takes no branch which could be guessed wrong.
fn sort_few(items: &mut [Item], axis: usize) {
    let (mut keys, mut copy) = ([i32::MAX; SMALL], [items[0]; SMALL]);
    for (at, item) in items.iter().enumerate() {
        // The bits of a number, ordered as it is. The lowest make way for the item's place, so that no two are equal.
        let bits = item.center[axis].to_bits() as i32;
        (keys[at], copy[at]) = ((bits ^ ((bits >> 31) & i32::MAX)) & -(SMALL as i32) | at as i32, *item);
    }
    for at in 0..items.len() {
        items[keys.iter().map(|&key| i32::from(key < keys[at])).sum::<i32>() as usize] = copy[at];
    }
}

/// Brings the items that lie before `plane` to the front, without a branch on each, and counts them.
fn partition(items: &mut [Item], axis: usize, plane: f32) -> usize {
    let mut count = 0;
    for at in 0..items.len() {
        let is_before = items[at].center[axis] < plane;
        items.swap(at, count);
        count += usize::from(is_before);
    }
    count
}

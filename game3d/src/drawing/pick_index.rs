//! A tree over the shown meshes, for picking. It is brought up to date only when it is asked, so a frame with no pick
//! pays next to nothing.
//!
//! A mesh that moves keeps its leaf, and a new one goes on a list that is scanned. Both make searches dearer, and once
//! the excess has added up to the cost of a new tree, one is built.

use std::cell::{RefCell, RefMut};

use glam::Vec4;
use viewfinder_core::NodeId;
use viewfinder_core::internal::nodes::SideTable;

use crate::collision::aabb::Aabb;
use crate::collision::bvh::{Boxes, Bvh, Place, lanes};

/// Building a tree costs about this many tests of four boxes for each mesh.
const BUILD_COST: usize = 12;
/// The tests that a ray needs in a good tree.
const USUAL_TESTS: usize = 64;

#[derive(Clone, Copy)]
struct Entry {
    /// Its place among `nodes`.
    leaf: u32,
    /// Its place in the tree, unless it is on the list.
    place: Option<Place>,
    is_changed: bool,
}

#[derive(Default)]
pub(crate) struct MeshTree {
    bvh: Bvh,
    /// Those in the tree, and then those on the list. The leaves of removed ones have empty bounds.
    nodes: Vec<NodeId>,
    in_tree: usize,
    list: Vec<Boxes>,
    entries: SideTable<NodeId, Entry>,
    changed: Vec<NodeId>,
    removed: usize,
    has_moved: bool,
    /// The tests that a new tree would have spared.
    excess: usize,
}

/// `None` until the first pick.
#[derive(Default)]
pub(crate) struct PickIndex(RefCell<Option<MeshTree>>);

/// A checkpoint is spared the tree, which the next pick makes again.
impl Clone for PickIndex {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl PickIndex {
    /// Notes that a mesh is new, or has other bounds.
    #[inline]
    pub fn touch(&mut self, node: NodeId) {
        if let Some(tree) = self.0.get_mut() {
            tree.touch(node);
        }
    }

    pub fn remove(&mut self, node: NodeId) {
        let Some(tree) = self.0.get_mut() else { return };
        if let Some(entry) = tree.entries.remove(node) {
            tree.set_bounds(entry, &Aabb::EMPTY);
            tree.removed += 1;
        }
        if 2 * tree.removed > tree.nodes.len() {
            *self.0.get_mut() = None;
        }
    }

    /// The tree over `all` meshes, each of which has its `bounds`.
    pub fn current<I: Iterator<Item = NodeId>>(
        &self,
        all: impl Fn() -> I,
        bounds: impl Fn(NodeId) -> Aabb,
    ) -> RefMut<'_, MeshTree> {
        RefMut::map(self.0.borrow_mut(), |tree| {
            let tree = tree.get_or_insert_with(|| {
                let mut tree = MeshTree::default();
                all().for_each(|node| tree.touch(node));
                tree
            });
            if tree.excess > BUILD_COST * tree.nodes.len() {
                *tree = MeshTree::new(all().collect(), bounds);
            } else if !tree.changed.is_empty() {
                tree.refit(bounds);
            }
            tree
        })
    }
}

impl MeshTree {
    fn new(all: Vec<NodeId>, bounds: impl Fn(NodeId) -> Aabb) -> Self {
        let (bounds, mut tree): (Vec<Aabb>, _) =
            (all.iter().map(|&node| bounds(node)).collect(), Self::default());
        let bvh = Bvh::new(&bounds, 1, |items, place| {
            let (node, leaf) = (all[items[0].index as usize], tree.nodes.len() as u32);
            tree.nodes.push(node);
            tree.entries.insert(node, Entry { leaf, place: Some(place), is_changed: false });
            leaf
        });
        Self { bvh, in_tree: all.len(), ..tree }
    }

    #[inline]
    fn touch(&mut self, node: NodeId) {
        match self.entries.get_mut(node) {
            Some(entry) if entry.is_changed => return,
            Some(entry) => entry.is_changed = true,
            None => {
                self.entries
                    .insert(node, Entry { leaf: self.nodes.len() as u32, place: None, is_changed: true });
                self.nodes.push(node);
                self.list.resize((self.nodes.len() - self.in_tree).div_ceil(4), Boxes::EMPTY);
            }
        }
        self.changed.push(node);
    }

    fn refit(&mut self, bounds: impl Fn(NodeId) -> Aabb) {
        let mut changed = std::mem::take(&mut self.changed);
        for node in changed.drain(..) {
            let Some(entry) = self.entries.get_mut(node) else { continue };
            entry.is_changed = false;
            let entry = *entry;
            self.set_bounds(entry, &bounds(node));
        }
        self.changed = changed;
    }

    #[inline]
    fn set_bounds(&mut self, entry: Entry, bounds: &Aabb) {
        if let Some(place) = entry.place {
            self.bvh.set_bounds(place, bounds);
            self.has_moved = true;
        } else {
            let at = entry.leaf as usize - self.in_tree;
            self.list[at / 4].set(at % 4, bounds);
        }
    }

    /// Visits the meshes whose bounds have a `cost` that is finite and within `limit`, which `visit` may lower.
    #[inline]
    pub fn search(
        &mut self,
        cost: impl Fn(&Boxes) -> Vec4,
        mut limit: f32,
        mut visit: impl FnMut(NodeId, &mut f32),
    ) {
        let mut tests = 0_usize;
        let counted = |boxes: &Boxes| {
            tests += 1;
            cost(boxes)
        };
        self.bvh.search(counted, &mut limit, |leaf, limit| visit(self.nodes[leaf as usize], limit));
        for (boxes, nodes) in self.list.iter().zip(self.nodes[self.in_tree..].chunks(4)) {
            let within = cost(boxes).cmple(Vec4::splat(limit.min(f32::MAX))).bitmask();
            lanes(within).filter_map(|lane| nodes.get(lane)).for_each(|&node| visit(node, &mut limit));
        }
        self.excess += self.list.len() + if self.has_moved { tests.saturating_sub(USUAL_TESTS) } else { 0 };
    }

    /// Visits the meshes whose bounds `test` takes, as it must take all bounds that hold those.
    pub fn select(&mut self, test: impl Fn(&Boxes) -> u32, mut visit: impl FnMut(NodeId)) {
        self.bvh.select(&test, |leaf| visit(self.nodes[leaf as usize]));
        for (boxes, nodes) in self.list.iter().zip(self.nodes[self.in_tree..].chunks(4)) {
            lanes(test(boxes)).filter_map(|lane| nodes.get(lane)).for_each(|&node| visit(node));
        }
        self.excess += self.list.len();
    }
}

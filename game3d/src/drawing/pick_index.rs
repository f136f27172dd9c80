//! A tree over the shown meshes, for picking. It is made by the first pick, and dropped once picks have long stopped, so
//! a world that nobody points at pays nothing.
//!
//! A mesh that moves keeps its leaf, and a new one goes on a list that is scanned. Both make searches dearer, and once
//! the excess has added up to the cost of a new tree, one is built.

use std::cell::{RefCell, RefMut};

use viewfinder_core::NodeId;
use viewfinder_core::internal::nodes::{LOOK_AHEAD, prefetch};

use super::bin_key::BinId;
use crate::collision::aabb::Aabb;
use crate::collision::bvh::{Boxes, Bvh, Place, lanes};
use crate::simd::{Affine3A, Float4, Vec3A};

/// Building a tree costs about this many tests of four boxes for each mesh, or as many moves.
const BUILD_COST: usize = 12;
/// The tests that a ray needs in a good tree.
const USUAL_TESTS: usize = 64;
/// A moving mesh's box has room for this many more steps like its last, so that most steps leave the tree alone.
const STEPS_AHEAD: f32 = 8.0;

/// All that a ray needs of most meshes, in one cache line.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub(crate) struct Leaf {
    rows: [Float4; 3],
    pub node: NodeId,
    pub bin: BinId,
}

impl Leaf {
    #[inline]
    pub fn new(node: NodeId, bin: BinId, world: &Affine3A) -> Self {
        Self { rows: world.rows(), node, bin }
    }

    /// From the geometry's space to the world.
    #[inline]
    pub fn world(&self) -> Affine3A {
        Affine3A::from_rows(self.rows)
    }
}

/// A mesh as the index is given it.
pub(crate) struct Indexed {
    /// The slot of its instance.
    pub slot: u32,
    pub leaf: Leaf,
    pub bounds: Aabb,
}

#[derive(Clone, Copy)]
enum Home {
    Tree(Place),
    List(u32),
}

#[derive(Clone, Copy)]
struct Entry {
    /// Its box in the tree or on the list.
    bounds: Aabb,
    home: Home,
}

/// Meshes go by their slots. The box of a removed one stays, and is empty.
#[derive(Default)]
pub(crate) struct MeshTree {
    bvh: Bvh,
    list: Vec<(Boxes, [u32; 4])>,
    leaves: Vec<Leaf>,
    entries: Vec<Option<Entry>>,
    /// The slots whose entries have bounds that their homes lack. They are brought there before the next search.
    outgrown: Vec<u32>,
    /// How many boxes there are, and how many of those are on the list.
    count: usize,
    listed: usize,
    removed: usize,
    has_moved: bool,
    /// The tests that a new tree would have spared.
    excess: usize,
    moves_since_search: usize,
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
    /// Takes up a mesh that is new or has moved.
    #[inline(always)]
    pub fn update(&mut self, mesh: impl FnOnce() -> Indexed) {
        let Some(tree) = self.0.get_mut() else { return };
        tree.update(mesh());
        tree.moves_since_search += 1;
        if tree.moves_since_search > BUILD_COST * tree.count {
            *self.0.get_mut() = None;
        }
    }

    #[inline]
    pub fn prefetch(&mut self, slot: u32) {
        if let Some(tree) = self.0.get_mut() {
            prefetch(&tree.leaves, slot as usize);
            prefetch(&tree.entries, slot as usize);
        }
    }

    pub fn remove(&mut self, slot: u32) {
        let Some(tree) = self.0.get_mut() else { return };
        if let Some(entry) = tree.entries.get_mut(slot as usize).and_then(Option::take) {
            tree.set_bounds(Entry { bounds: Aabb::EMPTY, ..entry });
            tree.removed += 1;
        }
        if 2 * tree.removed > tree.count {
            *self.0.get_mut() = None;
        }
    }

    /// The tree over `all` meshes.
    #[inline]
    pub fn current<I: Iterator<Item = Indexed>>(&self, all: impl Fn() -> I) -> RefMut<'_, MeshTree> {
        RefMut::map(self.0.borrow_mut(), |tree| {
            let tree = tree.get_or_insert_with(|| {
                let mut tree = MeshTree::default();
                all().for_each(|mesh| tree.append(mesh));
                tree
            });
            if tree.excess > BUILD_COST * tree.count {
                *tree = MeshTree::new(all().collect());
            }
            if !tree.outgrown.is_empty() {
                tree.refit();
            }
            tree.moves_since_search = 0;
            tree
        })
    }
}

impl MeshTree {
    fn new(all: Vec<Indexed>) -> Self {
        let (bounds, mut tree): (Vec<Aabb>, _) =
            (all.iter().map(|mesh| mesh.bounds).collect(), Self::default());
        let bvh = Bvh::new(&bounds, 1, |items, place| {
            let mesh = &all[items[0].index as usize];
            tree.add(mesh, Home::Tree(place));
            mesh.slot
        });
        Self { bvh, ..tree }
    }

    fn add(&mut self, mesh: &Indexed, home: Home) -> Entry {
        let slot = mesh.slot as usize;
        if slot >= self.entries.len() {
            self.entries.resize(slot + 1, None);
            self.leaves.resize(slot + 1, mesh.leaf);
        }
        self.leaves[slot] = mesh.leaf;
        self.count += 1;
        *self.entries[slot].insert(Entry { bounds: mesh.bounds, home })
    }

    #[inline(never)]
    fn append(&mut self, mesh: Indexed) {
        let at = self.listed;
        self.listed += 1;
        self.list.resize(self.listed.div_ceil(4), (Boxes::EMPTY, [0; 4]));
        self.list[at / 4].1[at % 4] = mesh.slot;
        let entry = self.add(&mesh, Home::List(at as u32));
        self.set_bounds(entry);
    }

    #[inline(always)]
    fn update(&mut self, mesh: Indexed) {
        let Some(Some(entry)) = self.entries.get_mut(mesh.slot as usize) else { return self.append(mesh) };
        let leaf = &mut self.leaves[mesh.slot as usize];
        let before = std::mem::replace(leaf, mesh.leaf);
        if !entry.bounds.contains(&mesh.bounds) {
            let step: Vec3A = mesh.leaf.world().translation - before.world().translation;
            let reach = mesh.bounds.half();
            let swept = mesh.bounds.swept((step * STEPS_AHEAD).min(reach).max(-reach));
            entry.bounds =
                if step.is_finite() { swept.grown(0.1 * reach.min_element()) } else { mesh.bounds };
            self.outgrown.push(mesh.slot);
        }
    }

    /// All at once, so that the waits for the tree's nodes overlap.
    fn refit(&mut self) {
        let entry = |tree: &Self, at: usize| tree.entries[*tree.outgrown.get(at)? as usize];
        for at in 0..self.outgrown.len() {
            if let Some(Entry { home: Home::Tree(place), .. }) = entry(self, at + LOOK_AHEAD) {
                self.bvh.prefetch(place);
            }
            entry(self, at).into_iter().for_each(|entry| self.set_bounds(entry));
        }
        self.outgrown.clear();
    }

    #[inline]
    fn set_bounds(&mut self, Entry { bounds, home }: Entry) {
        match home {
            Home::Tree(place) => {
                self.bvh.set_bounds(place, &bounds);
                self.has_moved = true;
            }
            Home::List(at) => self.list[at as usize / 4].0.set(at as usize % 4, &bounds),
        }
    }

    /// Visits the meshes whose bounds have a `cost` that is finite and within `limit`, which `visit` may lower.
    #[inline]
    pub fn search(
        &mut self,
        cost: impl Fn(&Boxes) -> Float4,
        mut limit: f32,
        mut visit: impl FnMut(&Leaf, &mut f32),
    ) {
        let mut tests = 0_usize;
        let counted = |boxes: &Boxes| {
            tests += 1;
            cost(boxes)
        };
        let ahead = |leaf: u32| prefetch(&self.leaves, leaf as usize);
        self.bvh.search_sparse(counted, &mut limit, ahead, |leaf, limit| {
            visit(&self.leaves[leaf as usize], limit)
        });
        for (boxes, slots) in &self.list {
            let within = cost(boxes).cmple(Float4::splat(limit.min(f32::MAX))).bitmask();
            lanes(within)
                .map(|lane| &self.leaves[slots[lane] as usize])
                .for_each(|leaf| visit(leaf, &mut limit));
        }
        self.excess += self.list.len() + if self.has_moved { tests.saturating_sub(USUAL_TESTS) } else { 0 };
    }

    /// Visits the meshes whose bounds `test` takes, as it must take all bounds that hold those.
    pub fn select(&mut self, test: impl Fn(&Boxes) -> u32, mut visit: impl FnMut(NodeId)) {
        self.bvh.select(&test, |leaf| visit(self.leaves[leaf as usize].node));
        for (boxes, slots) in &self.list {
            lanes(test(boxes))
                .map(|lane| &self.leaves[slots[lane] as usize])
                .for_each(|leaf| visit(leaf.node));
        }
        self.excess += self.list.len();
    }
}

//! A tree over the shown meshes, for picking. Only picks make it and bring it up to date, so a world that nobody points
//! at pays nothing.
//!
//! A mesh that moves keeps its leaf, whose box is given some slack. A new one goes on a list that is scanned. Both make
//! searches dearer, and once the excess has added up to the cost of a new tree, one is built.

use std::cell::{RefCell, RefMut};

use viewfinder_core::NodeId;
use viewfinder_core::internal::nodes::prefetch;

use super::bin_key::BinId;
use crate::collision::aabb::Aabb;
use crate::collision::bvh::{self, Boxes, Bvh, MovingBox, lanes};
use crate::simd::{Affine3A, Float4, Vec3A};
use crate::space::transform_tree::{Place, TransformTree};

/// A node of the tree has this many times four children.
const GROUPS: usize = 4;
/// Building a tree costs about this many tests of four boxes for each mesh.
const BUILD_COST: usize = 12;
/// The tests that a ray needs in a good tree.
const USUAL_TESTS: usize = 96;
/// A moving mesh's box has room for it to go on for this many times as far as it has just come, but no more than its own
/// size. So most moves leave the tree alone.
const STEPS_AHEAD: f32 = 8.0;
/// And for it to stray by this share of its thickness.
const MARGIN: f32 = 0.125;

/// All that a ray needs of most meshes, in one cache line.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub(crate) struct Leaf {
    /// The translation is NaN if the mesh can move without a word to the tree.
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
    pub fn world(&self, places: &TransformTree) -> Affine3A {
        let world = Affine3A::from_rows(self.rows);
        match self.rows[0][3].is_nan().then(|| places.find(self.node)).flatten() {
            Some(place) => Affine3A { translation: place.settled().translation, ..world },
            None => world,
        }
    }
}

/// A mesh as the index is given it.
pub(crate) struct Indexed<'a> {
    /// The slot of its instance.
    pub slot: u32,
    pub place: &'a Place,
    pub leaf: Leaf,
    pub bounds: Aabb,
}

#[derive(Clone, Copy)]
enum Home {
    Tree(bvh::Place),
    List(u32),
}

#[derive(Clone, Copy)]
struct Entry {
    /// Its box in the tree or on the list.
    bounds: Aabb,
    /// Where it was when the tree last heard of it.
    position: Vec3A,
    home: Home,
}

/// Meshes go by their slots. The box of a removed one stays, and is empty.
#[derive(Default)]
pub(crate) struct MeshTree {
    bvh: Bvh<GROUPS>,
    list: Vec<(Boxes, [u32; 4])>,
    leaves: Vec<Leaf>,
    entries: Vec<Option<Entry>>,
    /// The slots whose entries have bounds that their homes lack, until [`refit`](Self::refit).
    outgrown: Vec<u32>,
    /// How many boxes there are, and how many of those are on the list.
    count: usize,
    listed: usize,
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
    /// Takes up a mesh that is new.
    pub fn insert<'a>(&mut self, mesh: impl FnOnce() -> Indexed<'a>) {
        if let Some(tree) = self.0.get_mut() {
            tree.append(mesh());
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

    /// The tree over `all` meshes. It has yet to be told of those that have left their slack.
    #[inline]
    pub fn tree<'a, I: Iterator<Item = Indexed<'a>>>(&self, all: impl Fn() -> I) -> RefMut<'_, MeshTree> {
        RefMut::map(self.0.borrow_mut(), |tree| {
            if tree.as_ref().is_none_or(|tree| tree.excess > BUILD_COST * tree.count) {
                *tree = Some(MeshTree::renewed(tree.take(), all()));
            }
            tree.get_or_insert_default()
        })
    }
}

impl MeshTree {
    /// The first is only a list, since a few picks do not pay for a tree.
    #[cold]
    fn renewed<'a>(old: Option<Self>, all: impl Iterator<Item = Indexed<'a>>) -> Self {
        if old.is_some() {
            drop(old);
            return Self::new(all.collect());
        }
        let mut list = Self::default();
        all.for_each(|mesh| list.append(mesh));
        list
    }

    fn new(all: Vec<Indexed<'_>>) -> Self {
        let (bounds, mut tree): (Vec<Aabb>, _) =
            (all.iter().map(|mesh| mesh.bounds).collect(), Self::default());
        let bvh = Bvh::new(&bounds, 1, |items, place| {
            let mesh = &all[items[0].index as usize];
            tree.add(mesh, Home::Tree(place));
            mesh.slot
        });
        Self { bvh, ..tree }
    }

    fn add(&mut self, mesh: &Indexed<'_>, home: Home) -> Entry {
        let slot = mesh.slot as usize;
        if slot >= self.entries.len() {
            self.entries.resize(slot + 1, None);
            self.leaves.resize(slot + 1, mesh.leaf);
        }
        self.leaves[slot] = mesh.leaf;
        self.count += 1;
        mesh.place.set_slack(Aabb::EMPTY);
        let position = mesh.place.settled().translation;
        *self.entries[slot].insert(Entry { bounds: mesh.bounds, position, home })
    }

    #[inline(never)]
    fn append(&mut self, mesh: Indexed<'_>) {
        let at = self.listed;
        self.listed += 1;
        self.list.resize(self.listed.div_ceil(4), (Boxes::EMPTY, [0; 4]));
        self.list[at / 4].1[at % 4] = mesh.slot;
        let entry = self.add(&mesh, Home::List(at as u32));
        self.set_bounds(entry);
    }

    /// Asks for the memory that [`update`](Self::update) will soon need.
    #[inline]
    pub fn prefetch(&self, slot: u32) {
        prefetch(&self.leaves, slot as usize);
        prefetch(&self.entries, slot as usize);
    }

    /// Takes up a mesh that has left its slack, and gives it more. [`refit`](Self::refit) must follow.
    #[inline(always)]
    pub fn update(&mut self, Indexed { slot, place, mut leaf, bounds }: Indexed<'_>) {
        let Some(Some(entry)) = self.entries.get_mut(slot as usize) else { return };
        let position = place.settled().translation;
        let step = position - std::mem::replace(&mut entry.position, position);
        if !entry.bounds.contains(&bounds) {
            let size = bounds.max - bounds.min;
            let swept = bounds.swept((step * STEPS_AHEAD).min(size).max(-size));
            entry.bounds = if step.is_finite() { swept.grown(MARGIN * size.min_element()) } else { bounds };
            self.outgrown.push(slot);
            if let Home::Tree(place) = entry.home {
                self.bvh.prefetch(place);
            }
        }
        let room = Aabb { min: entry.bounds.min - bounds.min, max: entry.bounds.max - bounds.max };
        // Less what rounding may take.
        let slack = room.moved(position).grown(-1e-6 * position.abs().max_element());
        place.set_slack(if (slack.max - slack.min).is_finite() { slack } else { Aabb::EMPTY });
        leaf.rows[0][3] = f32::NAN;
        self.leaves[slot as usize] = leaf;
    }

    /// Brings the new boxes into the tree. It does so all at once, so that the waits for its nodes overlap.
    pub fn refit(&mut self) {
        while let Some(slot) = self.outgrown.pop() {
            self.entries[slot as usize].into_iter().for_each(|entry| self.set_bounds(entry));
        }
    }

    #[inline]
    fn set_bounds(&mut self, Entry { bounds, home, .. }: Entry) {
        match home {
            Home::Tree(place) => {
                self.bvh.set_bounds(place, &bounds);
                self.has_moved = true;
            }
            Home::List(at) => self.list[at as usize / 4].0.set(at as usize % 4, &bounds),
        }
    }

    /// Visits the meshes whose bounds a point meets within `limit` times its motion. `visit` may lower the limit.
    #[inline]
    pub fn search(&mut self, point: &MovingBox, mut limit: f32, mut visit: impl FnMut(&Leaf, &mut f32)) {
        let ahead = |leaf: u32| prefetch(&self.leaves, leaf as usize);
        let nodes = self
            .bvh
            .search_sparse(point, &mut limit, ahead, |leaf, limit| visit(&self.leaves[leaf as usize], limit));
        for (boxes, slots) in &self.list {
            let within = point.entry(boxes).cmple(Float4::splat(limit.min(f32::MAX))).bitmask();
            lanes(within)
                .map(|lane| &self.leaves[slots[lane] as usize])
                .for_each(|leaf| visit(leaf, &mut limit));
        }
        let tests = GROUPS * nodes;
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

//! The lists of one level of a grid, laid out so that reading a cell costs one cache miss.
//!
//! Cells are found through tiles of 4×4, whose table is small enough to stay in the cache. Their entries lie in one
//! array, in blocks of a few sizes.

use glam::IVec2;
use rustc_hash::FxHashMap;
use viewfinder_core::internal::nodes::reserve_tightly;

const TILE_BITS: u32 = 2;
const TILE_CELLS: usize = 1 << (2 * TILE_BITS);
const CLASS_BITS: u32 = 6;

/// The entries that a block of this class holds: 2, 3, 4, 6, 8, 12 and so on. Class 0 is no block.
fn capacity(class: u32) -> usize {
    if class == 0 { 0 } else { (2 + (class as usize - 1) % 2) << ((class - 1) / 2) }
}

#[derive(Clone, Copy, Default)]
struct Block {
    start: u32,
    /// Its length, above its class.
    packed: u32,
}

impl Block {
    #[inline]
    fn range(self) -> std::ops::Range<usize> {
        self.start as usize..self.start as usize + self.len()
    }

    #[inline]
    fn len(self) -> usize {
        (self.packed >> CLASS_BITS) as usize
    }

    fn class(self) -> u32 {
        self.packed & ((1 << CLASS_BITS) - 1)
    }

    fn new(start: u32, len: usize, class: u32) -> Self {
        Self { start, packed: (len as u32) << CLASS_BITS | class }
    }
}

/// A cell's tile, and its place in that.
#[inline]
fn address(cell: IVec2) -> (u64, usize) {
    let (tile, within) = (cell >> TILE_BITS, cell & ((1 << TILE_BITS) - 1));
    (u64::from(tile.x as u32) << 32 | u64::from(tile.y as u32), (within.y << TILE_BITS | within.x) as usize)
}

#[derive(Clone)]
pub(super) struct Cells<T> {
    tiles: FxHashMap<u64, [Block; TILE_CELLS]>,
    entries: Vec<T>,
    /// The starts of unused blocks, by class.
    free: Vec<Vec<u32>>,
    /// The entries that those blocks would hold.
    unused: usize,
    /// The entries that the blocks in use held when the gaps were last closed.
    used_when_tidied: usize,
}

impl<T: Copy + Default> Cells<T> {
    pub fn new() -> Self {
        Self {
            tiles: FxHashMap::default(),
            entries: Vec::new(),
            free: Vec::new(),
            unused: 0,
            used_when_tidied: 0,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.tiles.is_empty()
    }

    #[inline]
    fn block(&self, cell: IVec2) -> Block {
        let (tile, within) = address(cell);
        self.tiles.get(&tile).map_or(Block::default(), |blocks| blocks[within])
    }

    #[inline]
    pub fn list(&self, cell: IVec2) -> &[T] {
        &self.entries[self.block(cell).range()]
    }

    /// The entries of all cells, and which of them are this one's.
    #[inline]
    pub fn list_among_all(&self, cell: IVec2) -> (&[T], std::ops::Range<usize>) {
        (&self.entries, self.block(cell).range())
    }

    /// Lengthens a cell's list by `count` entries of no meaning, and returns all of it.
    pub fn grow(&mut self, cell: IVec2, count: usize) -> &mut [T] {
        let (tile, within) = address(cell);
        let block = &mut self.tiles.entry(tile).or_default()[within];
        let (old, len) = (*block, block.len() + count);
        *block = Block::new(old.start, len, old.class());
        if len > capacity(old.class()) {
            let class =
                (old.class()..).find(|&class| capacity(class) >= len).expect("capacities have no end");
            let start = match self.free.get_mut(class as usize).and_then(Vec::pop) {
                Some(start) => {
                    self.unused -= capacity(class);
                    start
                }
                None => {
                    let start = self.entries.len();
                    reserve_tightly(&mut self.entries, start + capacity(class));
                    self.entries.resize(start + capacity(class), T::default());
                    start as u32
                }
            };
            self.entries.copy_within(old.range(), start as usize);
            *block = Block::new(start, len, class);
            let range = block.range();
            self.release(old);
            return &mut self.entries[range];
        }
        &mut self.entries[block.range()]
    }

    /// Drops the entries of a cell that `keep` refuses.
    pub fn retain(&mut self, cell: IVec2, keep: impl Fn(T) -> bool) {
        let (tile, within) = address(cell);
        let Some(blocks) = self.tiles.get_mut(&tile) else { return };
        let (old, mut len) = (blocks[within], 0);
        let list = &mut self.entries[old.range()];
        for index in 0..list.len() {
            list[len] = list[index];
            len += usize::from(keep(list[index]));
        }
        blocks[within] = if len > 0 { Block::new(old.start, len, old.class()) } else { Block::default() };
        if len == 0 {
            if blocks.iter().all(|block| block.len() == 0) {
                self.tiles.remove(&tile);
            }
            self.release(old);
        }
    }

    fn release(&mut self, block: Block) {
        let class = block.class() as usize;
        if class > 0 {
            self.free.resize_with(self.free.len().max(class + 1), Vec::new);
            self.free[class].push(block.start);
            self.unused += capacity(block.class());
        }
    }

    /// Closes the gaps once they are a large part of the array, as after a burst of spawning or despawning.
    pub fn tidy(&mut self) {
        let used = self.entries.len() - self.unused;
        // A pile that moves as a whole opens the same gaps every tick, and fills them again on the next.
        let is_steady = used.abs_diff(self.used_when_tidied) <= used / 2 && self.unused <= 8 * used;
        if self.unused < 4096 || self.unused < self.entries.len() / 4 || is_steady {
            return;
        }
        self.used_when_tidied = used;
        let mut entries = Vec::with_capacity(used);
        for block in self.tiles.values_mut().flatten().filter(|block| block.class() > 0) {
            let start = entries.len();
            entries.extend_from_slice(&self.entries[block.range()]);
            entries.resize(start + capacity(block.class()), T::default());
            block.start = start as u32;
        }
        (self.entries, self.free, self.unused) = (entries, Vec::new(), 0);
        self.tiles.shrink_to_fit();
    }

    /// Every cell's list, in no order.
    pub fn lists(&self) -> impl Iterator<Item = &[T]> {
        self.tiles.values().flatten().map(|block| &self.entries[block.range()])
    }

    /// Visits the lists of the cells from `first` to `last`, in no order.
    pub fn visit_range(&self, first: IVec2, last: IVec2, mut visit: impl FnMut(&[T])) {
        let size = last - first + 1;
        if i64::from(size.x) * i64::from(size.y) <= (self.tiles.len() * TILE_CELLS) as i64 {
            let cells = (first.y..=last.y).flat_map(|y| (first.x..=last.x).map(move |x| IVec2::new(x, y)));
            return cells.for_each(|cell| visit(self.list(cell)));
        }
        for (&tile, blocks) in &self.tiles {
            let tile = IVec2::new((tile >> 32) as i32, tile as i32);
            if tile.cmpge(first >> TILE_BITS).all() && tile.cmple(last >> TILE_BITS).all() {
                blocks.iter().for_each(|block| visit(&self.entries[block.range()]));
            }
        }
    }
}

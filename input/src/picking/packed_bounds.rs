//! Boxes rounded to a byte a side, so that one subtraction tests a point against a box, and a few against eight.

use glam::{IVec2, Vec2};
use viewfinder_core::Rect;
use viewfinder_core::extend::Slot;
use wide::i32x4;

/// A square is measured in 128 steps, which leaves a byte's top bit to catch a borrow.
pub(super) const STEP_BITS: u32 = 7;
pub(super) const LAST_STEP: i32 = (1 << STEP_BITS) - 1;
const TOP_BITS: u32 = 0x8080_8080;
/// How many entries are tested at once.
const LANES: usize = 8;

/// A node in a square: its distances from the four sides, rounded down to steps, and its slot.
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(super) struct Entry {
    margins: u32,
    slot: u32,
}

/// The margins of a box from `min` to `max`, in steps from the square's corner.
#[inline]
fn margins(min: IVec2, max: IVec2) -> u32 {
    (min.x | min.y << 8 | (LAST_STEP - max.x) << 16 | (LAST_STEP - max.y) << 24) as u32
}

impl Entry {
    /// `min` and `max` must lie within the square.
    #[inline]
    pub fn new(min: IVec2, max: IVec2, slot: Slot) -> Self {
        Self { margins: margins(min, max), slot: slot.0 }
    }

    #[inline]
    pub fn slot(self) -> Slot {
        Slot(self.slot)
    }
}

/// A point of a square, ready to be tested against its entries.
#[derive(Clone, Copy)]
pub(super) struct Probe(u32);

impl Probe {
    /// `steps` must lie within the square.
    #[inline]
    pub fn new(steps: IVec2) -> Self {
        Self(margins(steps, steps) | TOP_BITS)
    }

    /// Two bits for each entry, of which the lower is set if the entry may hold the point.
    #[inline(always)]
    fn test(self, entries: &[Entry; LANES]) -> u32 {
        let (probe, top) = (i32x4::splat(self.0 as i32), i32x4::splat(TOP_BITS as i32));
        let pairs: [i32x4; LANES / 2] = bytemuck::cast(*entries);
        let [a, b, c, d] = pairs.map(|pair| ((probe - pair) & top).simd_eq(top));
        let narrow = |low, high| wide::i16x8::from_i32x8_saturate(bytemuck::cast([low, high]));
        let bytes = wide::i8x16::from_i16x16_saturate(bytemuck::cast([narrow(a, b), narrow(c, d)]));
        bytes.to_bitmask() & 0x5555
    }

    /// The index of the last of `all[start..end]` that may hold the point. What lies before `start` is read too,
    /// which spares short lists a loop whose end the processor cannot foresee.
    #[inline(always)]
    pub fn last_in(self, all: &[Entry], start: usize, mut end: usize) -> Option<usize> {
        while end > start {
            let Some(window) = all[..end].last_chunk() else {
                let holds = |entry: &Entry| (self.0 - entry.margins) & TOP_BITS == TOP_BITS;
                return all[start..end].iter().rposition(holds).map(|at| start + at);
            };
            end -= LANES;
            if let Some(bit) = self.test(window).checked_ilog2() {
                return Some(end + bit as usize / 2).filter(|&at| at >= start);
            }
        }
        None
    }

    /// The nodes of a list that may hold the point, from its end to its start.
    #[inline]
    pub fn matches(self, entries: &[Entry]) -> Matches<'_> {
        Matches { probe: self, entries }
    }
}

/// See [`Probe::matches`].
pub(super) struct Matches<'a> {
    probe: Probe,
    entries: &'a [Entry],
}

impl Iterator for Matches<'_> {
    type Item = Slot;

    #[inline]
    fn next(&mut self) -> Option<Slot> {
        let found = self.probe.last_in(self.entries, 0, self.entries.len());
        let slot = found.map(|at| self.entries[at].slot());
        self.entries = &self.entries[..found.unwrap_or(0)];
        slot
    }
}

/// The nearest step, for points within 2³¹ steps of the origin. Others give some step, which costs a pick only a
/// test that fails. Adding 1.5 × 2⁵² leaves the rounded value in the low bits, far sooner than a saturating cast.
#[inline]
pub(super) fn to_steps(point: Vec2, steps_per_unit: f32) -> IVec2 {
    let round = |value: f32| (f64::from(value * steps_per_unit) + 6_755_399_441_055_744.0).to_bits() as i32;
    IVec2::new(round(point.x), round(point.y))
}

/// How far a box gets from the origin, along either axis.
#[inline]
pub(super) fn reach(bounds: Rect) -> f32 {
    bounds.min.abs().max(bounds.max.abs()).max_element()
}

/// The exact test of a turned node runs through the inverse transform, which rounds differently.
#[inline]
pub(super) fn padded(bounds: Rect) -> Rect {
    bounds.grown(reach(bounds) * 2e-6)
}

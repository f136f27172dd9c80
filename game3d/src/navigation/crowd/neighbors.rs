//! Finds the agents near a point.

use glam::Vec2;

use super::agent::AgentStatus;

/// What others see of an agent during a tick.
#[derive(Clone, Copy, Default)]
pub struct Disc {
    pub position: Vec2,
    pub velocity: Vec2,
    pub heading: Vec2,
    pub height: f32,
    pub radius: f32,
    pub squeeze: f32,
    pub remaining: f32,
    /// Its place among the crowd's members.
    pub index: u32,
    /// The same for all that have the same goal.
    pub group: u32,
    pub status: AgentStatus,
}

/// Discs sorted into the cells of a grid that wraps round, so that its size follows their number and not their spread.
#[derive(Clone, Default)]
pub struct Neighbors {
    /// Cells to a unit of length.
    scale: f32,
    /// The grid's side is two to this power.
    shift: u32,
    starts: Vec<u32>,
    positions: Vec<Vec2>,
    discs: Vec<Disc>,
    pub greatest_radius: f32,
}

impl Neighbors {
    pub fn rebuild(&mut self, discs: &[Disc]) {
        self.greatest_radius = discs.iter().map(|disc| disc.radius).fold(0.0, f32::max);
        self.scale = discs.len() as f32 / (4.0 * discs.iter().map(|disc| disc.radius).sum::<f32>());
        self.shift = (discs.len() * 4).max(16).ilog2().div_ceil(2);
        self.starts.clear();
        self.starts.resize((1 << (2 * self.shift)) + 2, 0);
        let (mask, scale, shift) = ((1 << self.shift) - 1, self.scale, self.shift);
        let cell = |disc: &Disc| {
            ((floor(disc.position.y * scale) & mask) << shift | floor(disc.position.x * scale) & mask)
                as usize
        };
        discs.iter().for_each(|disc| self.starts[cell(disc) + 2] += 1);
        let mut sum = 0;
        for start in &mut self.starts {
            sum += *start;
            *start = sum;
        }
        self.positions.resize(discs.len(), Vec2::ZERO);
        self.discs.resize(discs.len(), Disc::default());
        for disc in discs {
            let end = &mut self.starts[cell(disc) + 1];
            (self.positions[*end as usize], self.discs[*end as usize]) = (disc.position, *disc);
            *end += 1;
        }
    }

    /// Fills `found` with those within `sight`, as far as it has room, and returns how many they are.
    pub fn find(&self, center: Vec2, sight: f32, found: &mut [u32]) -> usize {
        let (side, mut count, reach) = (1 << self.shift, 0, sight * sight);
        let span = |at: f32| {
            let first = floor((at - sight) * self.scale);
            (first & (side - 1), floor((at + sight) * self.scale).saturating_sub(first).min(side - 1) + 1)
        };
        let ((column, columns), (row, rows)) = (span(center.x), span(center.y));
        let runs = [(column, (column + columns).min(side)), (0, column + columns - side)];
        for &(first, end) in &runs[..if runs[1].1 > 0 { 2 } else { 1 }] {
            for row in row..row + rows {
                let base = (row & (side - 1)) << self.shift;
                let (mut index, end) =
                    (self.starts[(base + first) as usize], self.starts[(base + end) as usize]);
                while index < end && count < found.len() {
                    let Vec2 { x, y } = self.positions[index as usize];
                    // Written with no branch, since about half are near enough and a guess would often be wrong.
                    found[count] = index;
                    count += usize::from(
                        (x - center.x) * (x - center.x) + (y - center.y) * (y - center.y) < reach,
                    );
                    index += 1;
                }
            }
        }
        count
    }

    pub fn disc(&self, index: u32) -> &Disc {
        &self.discs[index as usize]
    }
}

/// `f32::floor` is a call to a library on processors without SSE4.1.
fn floor(value: f32) -> i32 {
    let whole = value as i32;
    whole.saturating_sub(i32::from((whole as f32) > value))
}

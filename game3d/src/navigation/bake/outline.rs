//! Traces a layer's walls, seams and borders between costs, and straightens their stairs.

use glam::{IVec2, ivec2};
use rustc_hash::FxHashSet;

use super::layers::Layer;
use super::window::DIRECTIONS;
use crate::navigation::tile::NONE;

/// In cells: how much walkable ground a straightened wall may give up. It never takes any that is not walkable.
const WALL_TOLERANCE: f32 = 1.2;
/// In cells: how far a border between two costs may move.
const BORDER_TOLERANCE: f32 = 0.9;

/// What lies at the two sides of a line: the costs, with 0 for what is not of the layer.
#[derive(Clone, Copy, PartialEq)]
pub struct Sides {
    pub left: f32,
    pub right: f32,
    /// The key of a seam, or `NONE`.
    pub seam: u32,
}

impl Sides {
    pub fn reversed(self) -> Self {
        Self { left: self.right, right: self.left, ..self }
    }
}

/// Lines that meet only at their ends, in cells from the layer's corner.
pub fn outline(layer: &Layer, is_exact: bool) -> Vec<([IVec2; 2], Sides)> {
    let (size, count) = (layer.size + 1, ((layer.size.x + 1) * (layer.size.y + 1)) as usize);
    let mut tracer = Tracer { layer, size, exits: vec![0; count], chords: FxHashSet::default() };
    let cost = |x, y| layer.floor(x, y).map_or(0.0, |floor| floor.cost);
    for y in 0..size.y {
        let (mut west, mut north_west) = (0.0, 0.0);
        for x in 0..size.x {
            let (own, north) = (cost(x, y), cost(x, y - 1));
            tracer.exits[(y * size.x + x) as usize] = u8::from(own != north)
                | u8::from(own != west) << 1
                | u8::from(west != north_west) << 2
                | u8::from(north != north_west) << 3;
            (west, north_west) = (own, north);
        }
    }
    let (mut left, mut lines) = (tracer.exits.clone(), Vec::new());
    // What is left after the chains between junctions is loops.
    for takes_loops in [false, true] {
        for index in 0..count {
            let start = ivec2(index as i32 % size.x, index as i32 / size.x);
            while left[index] != 0 && (takes_loops || tracer.is_junction(start)) {
                let (chain, sides) = tracer.trace(start, &mut left);
                let tolerances = match sides {
                    _ if is_exact || sides.seam != NONE => [0.0; 2],
                    Sides { right: 0.0, .. } => [0.0, WALL_TOLERANCE],
                    _ => [BORDER_TOLERANCE; 2],
                };
                let kept = tracer.simplify(&chain, tolerances);
                lines.extend(kept.windows(2).map(|ends| ([chain[ends[0]], chain[ends[1]]], sides)));
            }
        }
    }
    lines
}

struct Tracer<'a> {
    layer: &'a Layer<'a>,
    size: IVec2,
    /// For each corner of a cell, a bit for each direction in which a line leaves it.
    exits: Vec<u8>,
    /// The straightened lines so far, so that no two become the same.
    chords: FxHashSet<[IVec2; 2]>,
}

impl Tracer<'_> {
    fn index(&self, point: IVec2) -> usize {
        (point.y * self.size.x + point.x) as usize
    }

    fn sides(&self, point: IVec2, direction: usize) -> Sides {
        if direction >= 2 {
            return self.sides(point + DIRECTIONS[direction], direction - 2).reversed();
        }
        // `far` is a step from `near` in the direction `across`.
        let (across, before) = (1 - direction, point - DIRECTIONS[1 - direction]);
        let (near, far) = (self.layer.floor(before.x, before.y), self.layer.floor(point.x, point.y));
        let floors = self.layer.floors;
        let pair = match (near, far) {
            (Some(near), None) => floors.neighbor(near, across).map(|far| (near, far)),
            (None, Some(far)) => floors.neighbor(far, across + 2).map(|near| (near, far)),
            _ => None,
        };
        let open = pair.filter(|(near, far)| near.has_room && far.has_room);
        let seam = open.map_or(NONE, |(near, far)| near.level << 16 | far.level);
        let [near, far] = [near, far].map(|floor| floor.map_or(0.0, |floor| floor.cost));
        if direction == 0 {
            Sides { left: far, right: near, seam }
        } else {
            Sides { left: near, right: far, seam }
        }
    }

    fn is_junction(&self, point: IVec2) -> bool {
        let exits = self.exits[self.index(point)];
        let (first, last) = (exits.trailing_zeros() as usize, exits.ilog2() as usize);
        exits.count_ones() != 2 || self.sides(point, first) != self.sides(point, last).reversed()
    }

    /// Follows a line to the next junction, and turns it so that the layer is on its left.
    fn trace(&self, start: IVec2, left: &mut [u8]) -> (Vec<IVec2>, Sides) {
        let sides = self.sides(start, left[self.index(start)].trailing_zeros() as usize);
        let (mut chain, mut point) = (vec![start], start);
        while chain.len() == 1 || point != start && !self.is_junction(point) {
            let direction = left[self.index(point)].trailing_zeros() as usize;
            left[self.index(point)] &= !(1 << direction);
            point += DIRECTIONS[direction];
            left[self.index(point)] &= !(1 << ((direction + 2) % 4));
            chain.push(point);
        }
        if sides.left == 0.0 {
            chain.reverse();
            return (chain, sides.reversed());
        }
        (chain, sides)
    }

    /// The points to keep: by Douglas and Peucker's splitting, and then less those that turned out not to be needed.
    fn simplify(&mut self, chain: &[IVec2], tolerances: [f32; 2]) -> Vec<usize> {
        let (mut kept, mut ends) = (vec![0], vec![chain.len() - 1]);
        while let Some(&end) = ends.last() {
            let start = kept[kept.len() - 1];
            match self.try_chord(&chain[start..=end], tolerances) {
                Err(split) => ends.push(start + split),
                Ok(()) => {
                    while let [.., before, _] = kept[..]
                        && self.try_chord(&chain[before..=end], tolerances).is_ok()
                    {
                        kept.pop();
                    }
                    kept.extend(ends.pop());
                }
            }
        }
        kept
    }

    /// Takes one straight line in place of these points, or gives the point at which to split them.
    fn try_chord(&mut self, points: &[IVec2], [to_left, to_right]: [f32; 2]) -> Result<(), usize> {
        let (from, to) = (points[0], points[points.len() - 1]);
        let chord = to - from;
        if chord.abs().max_element() as usize == points.len() - 1 {
            return Ok(());
        }
        let (length, mut farthest) = (chord.length_squared().max(1) as f32, [(0.0, 0); 2]);
        for (index, &point) in points.iter().enumerate() {
            let (offset, area) = (point - from, chord.perp_dot(point - from));
            let squared = match offset.dot(chord) {
                ..=0 => offset.length_squared() as f32,
                along if along >= chord.length_squared() => (point - to).length_squared() as f32,
                _ => (area * area) as f32 / length,
            };
            let side = &mut farthest[usize::from(area <= 0)];
            if squared > side.0 {
                *side = (squared, index);
            }
        }
        let [left, right] = farthest;
        let split = if left.0 > right.0 || left.0 > to_left * to_left { left.1 } else { right.1 };
        let key = if (from.x, from.y) < (to.x, to.y) { [from, to] } else { [to, from] };
        let is_close = left.0 <= to_left * to_left && right.0 <= to_right * to_right;
        let is_taken =
            is_close && chord.length_squared() > 1 && !self.sweeps_another(points) && self.chords.insert(key);
        if is_taken { Ok(()) } else { Err(split) }
    }

    /// Whether a point of another line lies on the chord, or between it and the points that it would replace.
    fn sweeps_another(&self, points: &[IVec2]) -> bool {
        let (from, to) = (points[0], points[points.len() - 1]);
        let (min, max) = points.iter().fold((from, from), |(min, max), &at| (min.min(at), max.max(at)));
        let is_swept = |point: IVec2| {
            let area = (to - from).perp_dot(point - from);
            if area * area > 2 * (to - from).length_squared() || points.contains(&point) {
                return false;
            }
            let sides = points.iter().zip(points.iter().cycle().skip(1));
            let crossings = sides.filter(|&(&a, &b)| {
                (a.y <= point.y) != (b.y <= point.y) && ((b - a).perp_dot(point - a) > 0) == (b.y > a.y)
            });
            area == 0 && (point - from).dot(point - to) < 0 || crossings.count() % 2 == 1
        };
        (min.y..=max.y).any(|y| {
            (min.x..=max.x).any(|x| self.exits[(y * self.size.x + x) as usize] != 0 && is_swept(ivec2(x, y)))
        })
    }
}

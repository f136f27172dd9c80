//! The pure job that reads keys at a time.
//!
//! Tracks with the same times share a [`Timeline`], which finds its place once and keeps their values key by key. A
//! baked clip is one timeline, and sampling it reads two runs of memory.

use std::sync::Arc;

use glam::Vec4;
use viewfinder_core::Portable;

use super::clip::{Interpolation, Property, Track};
use super::pose::{unit, weighted};
use crate::simd::Float4;

/// The key at or before `time`, and how far it is to the next. `cursor` is where to look first, and may be anything.
#[inline]
fn locate(times: &[f32], time: f32, cursor: &mut u32) -> (usize, f32) {
    let last = times.len() - 1;
    if time >= times[last] {
        return (last - 1, 1.0);
    }
    if time < times[0] {
        return (0, 0.0);
    }
    let mut key = (*cursor as usize).min(last - 1);
    key += usize::from(time >= times[key + 1]);
    if !(times[key]..times[key + 1]).contains(&time) {
        key = times.partition_point(|&at| at <= time) - 1;
    }
    *cursor = key as u32;
    (key, (time - times[key]) / (times[key + 1] - times[key]))
}

/// Four rotations at one key, a lane for each, with their ways to the next key.
#[derive(Clone, Copy)]
struct Arcs {
    xyzw: [Float4; 4],
    /// The angle between the two quaternions.
    angle: Float4,
    /// That angle over the tangent of its half.
    gain: Float4,
}

impl Arcs {
    /// Both must be of unit length and lie in the same half.
    fn new(from: [Vec4; 4], to: [Vec4; 4]) -> Self {
        let tangents: [f32; 4] =
            std::array::from_fn(|at| (to[at] - from[at]).length() / (to[at] + from[at]).length());
        let angles = tangents.map(|tangent| 2.0 * tangent.portable_atan());
        let gains =
            std::array::from_fn(|at| if tangents[at] > 1e-6 { angles[at] / tangents[at] } else { 2.0 });
        Self {
            xyzw: Float4::transpose(from.map(Float4::from)),
            angle: Float4::new(angles),
            gain: Float4::new(gains),
        }
    }

    /// Spherical interpolation with no trigonometry. Its weights sin((1 − t)θ) and sin(tθ) are in the ratio of 1 − k to
    /// 1 + k, where k = tan((t − ½)θ) / tan(θ / 2). That tangent's angle is within ±π/4, where the Padé approximant
    /// x (945 − 105x² + x⁴) / (945 − 420x² + 15x⁴) is as exact as an `f32`.
    #[inline]
    fn slerp(&self, next: &Self, share: f32) -> [Vec4; 4] {
        let (splat, offset) = (Float4::splat, Float4::splat(share - 0.5));
        let square = (offset * self.angle) * (offset * self.angle);
        let above = offset * self.gain * (splat(945.0) + square * (square - splat(105.0)));
        let below = splat(945.0) + square * (square * splat(15.0) - splat(420.0));
        let [x, y, z, w] =
            std::array::from_fn(|at| self.xyzw[at] * (below - above) + next.xyzw[at] * (below + above));
        let scale = Float4::ONE / ((x * x + y * y) + (z * z + w * w)).sqrt();
        Float4::transpose([x * scale, y * scale, z * scale, w * scale]).map(Vec4::from)
    }
}

/// Tracks that have the same times, at least two, and the same interpolation.
pub(super) struct Timeline {
    times: Arc<[f32]>,
    interpolation: Interpolation,
    /// Where in a pose each of a key's `values` goes. Rotations come last.
    slots: Vec<u32>,
    first_rotation: usize,
    /// Key by key; for a cubic one, the slopes before it, the values and the slopes after it.
    values: Vec<Vec4>,
    /// Linear rotations are kept apart, in fours.
    arc_slots: Vec<[u32; 4]>,
    arcs: Vec<Arcs>,
}

/// A track's values, with rotations made unit and each put in the same half as the one before.
fn prepared(track: &Track) -> Vec<Vec4> {
    let mut values = track.values.to_vec();
    if track.property == Property::Rotation && track.interpolation != Interpolation::Cubic {
        let mut before = Vec4::ZERO;
        for value in &mut values {
            *value = unit(*value) * if before.dot(*value) < 0.0 { -1.0 } else { 1.0 };
            before = *value;
        }
    }
    values
}

impl Timeline {
    /// Each track comes with its slot.
    pub fn new(tracks: &[(u32, &Track)]) -> Self {
        let Track { times, interpolation, .. } = tracks[0].1.clone();
        let of_kind = |is_rotation: bool| -> Vec<_> {
            let chosen = tracks.iter().filter(|(_, it)| (it.property == Property::Rotation) == is_rotation);
            chosen.map(|(slot, track)| (*slot, prepared(track))).collect()
        };
        let (mut plain, mut turning) = (of_kind(false), of_kind(true));
        let first_rotation = plain.len();
        if interpolation != Interpolation::Linear {
            plain.append(&mut turning);
        }
        let rows = 0..tracks[0].1.values.len();
        // The last four are filled up with copies of one track.
        let fours: Vec<[_; 4]> =
            turning.chunks(4).map(|four| std::array::from_fn(|at| &four[at.min(four.len() - 1)])).collect();
        let last = times.len() - 1;
        let arcs_at = |key: usize| {
            let at = |four: &[&(u32, Vec<Vec4>); 4], key: usize| four.map(|(_, values)| values[key]);
            fours.iter().map(move |four| Arcs::new(at(four, key), at(four, last.min(key + 1))))
        };
        Self {
            slots: plain.iter().map(|(slot, _)| *slot).collect(),
            values: rows.flat_map(|row| plain.iter().map(move |(_, values)| values[row])).collect(),
            arc_slots: fours.iter().map(|four| four.map(|(slot, _)| *slot)).collect(),
            arcs: (0..=last).flat_map(arcs_at).collect(),
            times,
            interpolation,
            first_rotation,
        }
    }

    /// Writes each track's value at `time` into its slot of the pose.
    #[inline]
    pub fn sample(&self, time: f32, cursor: &mut u32, pose: &mut [Vec4]) {
        let (key, share) = locate(&self.times, time, cursor);
        let row = |at: usize| &self.values[at * self.slots.len()..][..self.slots.len()];
        match self.interpolation {
            Interpolation::Step => {
                let values = row(key + usize::from(time >= self.times[key + 1]));
                self.slots.iter().zip(values).for_each(|(&slot, &value)| pose[slot as usize] = value);
            }
            Interpolation::Linear => {
                for ((&slot, &from), &to) in self.slots.iter().zip(row(key)).zip(row(key + 1)) {
                    pose[slot as usize] = weighted(from, 1.0 - share, to, share);
                }
                let (from, to) = self.arcs[key * self.arc_slots.len()..].split_at(self.arc_slots.len());
                for ((slots, from), to) in self.arc_slots.iter().zip(from).zip(to) {
                    let rotations = from.slerp(to, share);
                    (0..4).for_each(|at| pose[slots[at] as usize] = rotations[at]);
                }
            }
            Interpolation::Cubic => {
                // The Hermite basis, as in appendix C of the glTF 2.0 specification.
                let (t, span) = (share, self.times[key + 1] - self.times[key]);
                let rise = t * t * (3.0 - 2.0 * t);
                let (leaving, arriving) = (span * t * (1.0 - t) * (1.0 - t), span * t * t * (t - 1.0));
                let [from, after, before, to] = [1, 2, 3, 4].map(|at| row(3 * key + at));
                for (at, &slot) in self.slots.iter().enumerate() {
                    let value =
                        from[at] * (1.0 - rise) + after[at] * leaving + before[at] * arriving + to[at] * rise;
                    pose[slot as usize] = if at < self.first_rotation { value } else { unit(value) };
                }
            }
        }
    }
}

/// A track's value at its first key.
pub(super) fn first_value(track: &Track) -> Vec4 {
    let first = track.key_values().next().unwrap_or_default();
    if track.property == Property::Rotation { unit(first) } else { first }
}

/// The one value of a track that never changes.
pub(super) fn constant(track: &Track) -> Option<Vec4> {
    let first = track.key_values().next()?;
    let is_flat = track.interpolation != Interpolation::Cubic
        || track.times.len() == 1
        || track
            .values
            .as_chunks()
            .0
            .iter()
            .all(|&[before, _, after]| before == Vec4::ZERO && after == before);
    let is_constant = is_flat && track.key_values().all(|value| value == first);
    is_constant.then(|| first_value(track))
}

/// No value of a track is farther than this from `rest`. A cubic curve stays among its Bézier control points.
pub(super) fn spread(track: &Track, rest: Vec4) -> f32 {
    let distance = |value: Vec4| (value - rest).length();
    let mut farthest = track.key_values().map(distance).fold(0.0, f32::max);
    if track.interpolation == Interpolation::Cubic {
        for (times, keys) in track.times.windows(2).zip(track.values.as_chunks::<3>().0.windows(2)) {
            let third = (times[1] - times[0]) / 3.0;
            farthest = farthest.max(distance(keys[0][1] + keys[0][2] * third));
            farthest = farthest.max(distance(keys[1][1] - keys[1][0] * third));
        }
    }
    farthest
}

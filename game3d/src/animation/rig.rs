//! A skeleton together with the clips that can play on it, each bound to its slots when it is first played.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

use glam::{Vec3, Vec4};
use rustc_hash::FxHashMap;
use viewfinder_core::Result;

use super::clip::{Clip, Clips, Interpolation, Name, Property, Track};
use super::error::{no_such, require};
use super::pose::{position_slot, rotation_slot, scale_slot};
use super::sampling::{Timeline, constant, first_value, spread};
use super::skeleton::Skeleton;

/// A clip, made ready for one skeleton.
pub(super) struct BoundClip {
    /// The tracks that never change, unless they are at rest.
    constants: Vec<(u32, Vec4)>,
    /// Those at rest, which matter only over another layer.
    resting: Vec<(u32, Vec4)>,
    timelines: Vec<Timeline>,
    /// In order of slots.
    tracks: Vec<BoundTrack>,
}

struct BoundTrack {
    slot: u32,
    track: Track,
    /// How far its values go from the rest pose's.
    spread: f32,
    /// The track by itself, for root motion: a timeline that writes slot 0, or `None` if its value never changes.
    alone: OnceLock<Option<Timeline>>,
}

/// How much larger this skeleton is than the one that a clip was made for.
fn size_ratio(skeleton: &Skeleton, clip: &Clip) -> f32 {
    let lengths = clip.tracks.iter().filter_map(|track| {
        Some((skeleton.joints()[skeleton.find(&track.node)?].rest().position.length(), track.rest?.length()))
    });
    let (own, source) = lengths.fold((0.0, 0.0), |sum, one| (sum.0 + one.0, sum.1 + one.1));
    if own > 0.0 && source > 0.0 { own / source } else { 1.0 }
}

/// Fits position keys to a joint that rests elsewhere: its bone keeps its own length, and movement grows with that.
fn retarget(track: &Track, rest: Vec3, size_ratio: f32) -> Track {
    let Some(source) = track.rest.filter(|_| track.property == Property::Position) else {
        return track.clone();
    };
    let has_length = source.length() > 1e-4 && rest.length() > 1e-4;
    let ratio = if has_length { rest.length() / source.length() } else { size_ratio };
    if (source, ratio) == (rest, 1.0) {
        return track.clone();
    }
    let values = track.values.iter().enumerate().map(|(at, &value)| {
        let is_slope = track.interpolation == Interpolation::Cubic && at % 3 != 1;
        if is_slope { value * ratio } else { (rest + (value.truncate() - source) * ratio).extend(0.0) }
    });
    Track { values: values.collect(), ..track.clone() }
}

impl BoundClip {
    fn new(skeleton: &Skeleton, clip: &Clip) -> Self {
        let (rest, ratio) = (&skeleton.0.rest, size_ratio(skeleton, clip));
        // Of two tracks for one slot, the later counts.
        let mut by_slot = std::collections::BTreeMap::new();
        for track in clip.tracks.iter() {
            let slot_of = match &track.property {
                Property::Position => position_slot,
                Property::Rotation => rotation_slot,
                Property::Scale => scale_slot,
                Property::Morph(name) => {
                    let morphs = skeleton.find_morphs(&track.node, name);
                    by_slot.extend(morphs.map(|morph| (skeleton.morph_slot(morph), track.clone())));
                    continue;
                }
            };
            if let Some(row) = skeleton.find(&track.node) {
                by_slot.insert(slot_of(row), retarget(track, rest[position_slot(row)].truncate(), ratio));
            }
        }
        let bind = |(slot, track): (usize, Track)| BoundTrack {
            slot: slot as u32,
            spread: spread(&track, rest[slot]),
            track,
            alone: OnceLock::new(),
        };
        let tracks: Vec<_> = by_slot.into_iter().map(bind).collect();

        let (mut constants, mut resting) = (Vec::new(), Vec::new());
        let (mut groups, mut group_of) = (Vec::<Vec<_>>::new(), FxHashMap::default());
        for BoundTrack { slot, track, .. } in &tracks {
            match constant(track) {
                Some(value) if value == rest[*slot as usize] => resting.push((*slot, value)),
                Some(value) => constants.push((*slot, value)),
                None => {
                    let times: Vec<_> = track.times.iter().map(|time| time.to_bits()).collect();
                    let group = *group_of.entry((track.interpolation, times)).or_insert(groups.len());
                    groups.resize_with(groups.len().max(group + 1), Vec::new);
                    groups[group].push((*slot, track));
                }
            }
        }
        let timelines = groups.iter().map(|group| Timeline::new(group)).collect();
        Self { constants, resting, timelines, tracks }
    }

    /// How many cursors [`sample`](Self::sample) takes.
    pub fn cursor_count(&self) -> usize {
        self.timelines.len()
    }

    /// Writes the clip at `time` over a pose. What it does not move stays as it is.
    #[inline]
    pub fn sample(&self, time: f32, cursors: &mut [u32], pose: &mut [Vec4], is_at_rest: bool) {
        let resting = if is_at_rest { &[][..] } else { &self.resting };
        resting.iter().chain(&self.constants).for_each(|&(slot, value)| pose[slot as usize] = value);
        self.timelines.iter().zip(cursors).for_each(|(timeline, cursor)| timeline.sample(time, cursor, pose));
    }

    /// One slot's value at `time`, if the clip has a track for it.
    pub fn sample_slot(&self, slot: usize, time: f32) -> Option<Vec4> {
        let at = self.tracks.binary_search_by_key(&(slot as u32), |bound| bound.slot).ok()?;
        let BoundTrack { track, alone, .. } = &self.tracks[at];
        let timeline = alone.get_or_init(|| constant(track).is_none().then(|| Timeline::new(&[(0, track)])));
        let Some(timeline) = timeline else { return Some(first_value(track)) };
        let mut value = [Vec4::ZERO];
        timeline.sample(time, &mut 0, &mut value);
        Some(value[0])
    }

    /// Whether it has a track for the joint.
    pub fn moves(&self, joint: usize) -> bool {
        let first = self.tracks.partition_point(|bound| (bound.slot as usize) < position_slot(joint));
        self.tracks.get(first).is_some_and(|bound| bound.slot as usize <= scale_slot(joint))
    }

    /// For each slot that it moves, how far that goes from the rest pose.
    pub fn spreads(&self) -> impl Iterator<Item = (usize, f32)> {
        self.tracks.iter().map(|bound| (bound.slot as usize, bound.spread))
    }
}

/// The addresses of a skeleton and of the keys of each added clip. A rig keeps them all alive.
pub(super) type RigKey = (usize, Vec<(Name, usize)>);

/// Shared by all the nodes that have the same skeleton and clips.
pub(super) struct Rig {
    pub skeleton: Skeleton,
    pub clips: Clips,
    /// No other rig has the same, and none has 0.
    pub serial: u64,
    by_name: FxHashMap<Name, usize>,
    durations: Vec<f32>,
    bound: Vec<OnceLock<BoundClip>>,
}

impl Rig {
    pub fn new(skeleton: &Skeleton, added: &Clips) -> Self {
        static SERIAL: AtomicU64 = AtomicU64::new(1);
        let clips = skeleton.clips().and(added);
        Self {
            serial: SERIAL.fetch_add(1, Ordering::Relaxed),
            skeleton: skeleton.clone(),
            by_name: clips.iter().map(|clip| clip.name.clone()).zip(0..).collect(),
            durations: clips.iter().map(Clip::duration).collect(),
            bound: clips.iter().map(|_| OnceLock::new()).collect(),
            clips,
        }
    }

    pub fn key(skeleton: &Skeleton, added: &Clips) -> RigKey {
        let clips = added.iter().map(|clip| (clip.name.clone(), Arc::as_ptr(&clip.tracks).addr()));
        (Arc::as_ptr(&skeleton.0).addr(), clips.collect())
    }

    #[inline]
    pub fn find(&self, clip: &str) -> Option<usize> {
        self.by_name.get(clip).copied()
    }

    /// Refuses a clip that is not there, and one that was made for a skeleton with other names.
    pub fn check(&self, name: &str) -> Result {
        let index =
            self.find(name).ok_or_else(|| no_such("clip", name, self.clips.iter().map(Clip::name)))?;
        let tracks = &self.clips.0[index].tracks;
        // A file's clip may also move joints that this skeleton lacks. In one made by code, that is a slip.
        for track in tracks.iter().filter(|track| track.rest.is_none()) {
            match &track.property {
                Property::Morph(target) => self.skeleton.morph(&track.node, target)?,
                _ => self.skeleton.row(&track.node)?,
            };
        }
        let Some(first) = tracks.first() else { return Ok(()) };
        let what = format_args!("the clip {name:?}, which moves {:?},", first.node);
        require(
            !self.bound(index).tracks.is_empty(),
            what,
            "must share the name of a joint with the skeleton",
        )
    }

    pub fn name(&self, clip: usize) -> &Name {
        &self.clips.0[clip].name
    }

    #[inline]
    pub fn duration(&self, clip: usize) -> f32 {
        self.durations[clip]
    }

    #[inline]
    pub fn bound(&self, clip: usize) -> &BoundClip {
        self.bound[clip].get_or_init(|| BoundClip::new(&self.skeleton, &self.clips.0[clip]))
    }
}

//! What a stage is playing, as a function of its ticks.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use viewfinder_core::extend::StagePart;
use viewfinder_core::extend::{Step, keep_awake};
use viewfinder_core::internal::schedule::set_step;
use viewfinder_core::{Context, Delay, NodeId, StageId};

use super::placement::Heard;
use super::playback::SoundGroup;
use super::samples::Sound;

/// The sounds of one stage at a time. One more takes the place of the oldest that does not loop.
const MOST_VOICES: usize = 256;
/// How late the mixer may first see a sound and still play it from its start, in seconds.
pub(super) const GRACE: f32 = 0.25;

/// Names a sound that was played. The default id names none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PlaybackId {
    pub(super) stage: StageId,
    pub(super) serial: u64,
}

/// A value on its way to another, between two ticks.
#[derive(Clone, Copy)]
pub(super) struct Ramp {
    from: f32,
    pub to: f32,
    start: u64,
    pub end: u64,
}

impl Ramp {
    pub const fn steady(value: f32) -> Self {
        Self { from: value, to: value, start: 0, end: 0 }
    }

    pub fn at(self, tick: u64) -> f32 {
        if tick >= self.end {
            return self.to;
        }
        self.from
            + (self.to - self.from)
                * (tick.saturating_sub(self.start) as f32 / (self.end - self.start) as f32)
    }

    /// The rest of it, on a clock that jumps from one tick to another.
    fn moved(self, old: u64, new: u64) -> Self {
        Self { from: self.at(old), start: new, end: new.saturating_add(self.end.saturating_sub(old)), ..self }
    }

    pub fn toward(self, cx: &Context, to: f32, seconds: f32) -> Self {
        let (now, ticks) = (cx.ticks(), Delay::Seconds(seconds).in_ticks(cx.tick_rate()));
        Self { from: self.at(now), to, start: now, end: now.saturating_add(ticks) }
    }
}

#[derive(Clone)]
pub(super) struct Voice {
    pub sound: Sound,
    pub group: SoundGroup,
    pub volume: Ramp,
    /// The fade in or out. The voice is over when this has come to 0.
    pub fade: Ramp,
    pub pitch: f32,
    pub pan: f32,
    pub is_looping: bool,
    /// The node that a loop ends with.
    pub owner: NodeId,
    pub node: Option<NodeId>,
    pub range: Option<(f32, f32)>,
    /// Where it was when it started, since its node may be gone before the mixer looks.
    pub first_heard: Heard,
    pub started: u64,
    /// How many seconds into the sound it started.
    pub offset: f64,
    /// A tick, and how many seconds of the sound had been played by then.
    pub mark: (u64, f64),
}

impl Voice {
    /// How many seconds of the sound have been played.
    pub fn position(&self, now: u64, tick_rate: u32) -> f64 {
        self.mark.1 + now.saturating_sub(self.mark.0) as f64 / f64::from(tick_rate) * f64::from(self.pitch)
    }

    /// Whether it was cut short, rather than played out.
    pub fn is_stopped(&self, cx: &Context, now: u64) -> bool {
        self.fade.to == 0.0 && now >= self.fade.end || self.is_looping && !cx.is_alive(self.owner)
    }

    pub fn is_playing(&self, cx: &Context, now: u64) -> bool {
        let has_more = self.is_looping || (self.position(now, cx.tick_rate()) as f32) < self.sound.seconds();
        has_more && !self.is_stopped(cx, now)
    }
}

#[derive(Clone, Default)]
pub(super) struct Voices {
    pub all: BTreeMap<u64, Voice>,
    pub groups: BTreeMap<SoundGroup, Ramp>,
    pub music: PlaybackId,
    pub listener: Option<NodeId>,
    serials: u64,
}
viewfinder_core::resource!(Voices, State; transient);

impl Voices {
    pub fn group_volume(&self, group: &SoundGroup) -> Ramp {
        self.groups.get(group).copied().unwrap_or(Ramp::steady(1.0))
    }
}

/// Saved games hold no sounds. Those that outlast a load, as music does, go on from where they are.
#[derive(Serialize, Deserialize)]
pub(crate) struct KeptSounds;

impl StagePart for KeptSounds {
    fn of(_: &Context, _: StageId) -> Option<Self> {
        None
    }

    fn restore(self, _: &mut Context) -> viewfinder_core::Result {
        Ok(())
    }

    fn set_clock(cx: &mut Context, new: u64) {
        let (old, tick_rate) = (cx.ticks(), cx.tick_rate());
        let Voices { all, groups, .. } = cx.stage_resource_mut();
        groups.values_mut().for_each(|ramp| *ramp = ramp.moved(old, new));
        for voice in all.values_mut() {
            (voice.volume, voice.fade) = (voice.volume.moved(old, new), voice.fade.moved(old, new));
            voice.mark = (new, voice.position(old, tick_rate));
            voice.started = new.saturating_sub(old.saturating_sub(voice.started));
        }
    }
}

pub(super) fn add(cx: &mut Context, voice: Voice) -> PlaybackId {
    let stage = cx.stage();
    let is_full = |voices: &Voices| voices.all.len() >= MOST_VOICES;
    if cx.stage_resource().is_some_and(is_full) {
        update_voices(cx);
    }
    let voices = cx.stage_resource_mut::<Voices>();
    if is_full(voices) {
        let Some((&oldest, _)) = voices.all.iter().find(|(_, voice)| !voice.is_looping) else {
            return PlaybackId::default();
        };
        voices.all.remove(&oldest);
    }
    voices.serials += 1;
    voices.all.insert(voices.serials, voice);
    let serial = voices.serials;
    keep_tending(cx);
    PlaybackId { stage, serial }
}

pub(super) fn keep_tending(cx: &mut Context) {
    set_step(cx, Step::Sound, update_voices);
    keep_awake(cx, cx.stage());
}

/// Forgets what is over, and keeps the ticks coming while a volume is on its way.
fn update_voices(cx: &mut Context) {
    if cx.stage_resource::<Voices>().is_none() {
        return;
    }
    let (now, grace) = (cx.ticks(), Delay::Seconds(GRACE).in_ticks(cx.tick_rate()));
    let mut all = std::mem::take(&mut cx.stage_resource_mut::<Voices>().all);
    all.retain(|_, voice| {
        voice.is_playing(cx, now) || now <= voice.started + grace && !voice.is_stopped(cx, now)
    });
    let voices = cx.stage_resource_mut::<Voices>();
    voices.all = all;
    let ramps =
        voices.all.values().flat_map(|voice| [&voice.volume, &voice.fade]).chain(voices.groups.values());
    if ramps.map(|ramp| ramp.end).max().is_some_and(|end| end > now) {
        keep_awake(cx, cx.stage());
    }
}

//! Makes kira play what the world says is playing.

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use kira::backend::{Backend, Renderer};
use kira::sound::PlaybackState;
use kira::sound::static_sound::{StaticSoundData, StaticSoundHandle, StaticSoundSettings};
use kira::track::MainTrackBuilder;
use kira::{AudioManager, AudioManagerSettings, Decibels, Tween};
use viewfinder_core::extend::{is_running, stages};
use viewfinder_core::internal::schedule::stage_ticks;
use viewfinder_core::internal::tools::epoch;
use viewfinder_core::{Context, Portable, StageId};

use super::placement::{Heard, hear};
use super::playback::SoundGroup;
use super::samples::Sound;
use super::voices::{GRACE, PlaybackId, Voice, Voices};

/// The sounds of all stages at a time.
const MOST_SOUNDS: usize = 1024;
/// Changes take this long, so that they do not click.
const SMOOTHING: Duration = Duration::from_millis(12);

/// Where the mixed samples are drawn from: by a device's thread, or by a test.
#[derive(Clone, Default)]
pub(crate) struct Tap(Arc<Mutex<Option<(Renderer, u32)>>>);

impl Tap {
    /// Mixes the next interleaved samples.
    pub fn fill(&self, samples: &mut [f32], channels: u16, rate: u32) {
        let mut guard = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let Some((renderer, last_rate)) = &mut *guard else { return samples.fill(0.0) };
        if std::mem::replace(last_rate, rate) != rate {
            renderer.on_change_sample_rate(rate);
        }
        renderer.on_start_processing();
        renderer.process(samples, channels);
    }
}

impl Backend for Tap {
    type Settings = Self;
    type Error = Infallible;

    fn setup(tap: Self, _: usize) -> Result<(Self, u32), Infallible> {
        Ok((tap, Sound::SAMPLE_RATE))
    }

    fn start(&mut self, renderer: Renderer) -> Result<(), Infallible> {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = Some((renderer, Sound::SAMPLE_RATE));
        Ok(())
    }
}

/// What kira is told about one sound.
#[derive(Clone, Copy, PartialEq)]
struct Levels {
    gain: f32,
    pan: f32,
    pitch: f32,
    is_resting: bool,
}

struct Channel {
    /// None for a sound that is not to be heard again.
    handle: Option<StaticSoundHandle>,
    levels: Levels,
    heard: Heard,
    /// The tick by which it will have played out, unless it loops.
    ends: Option<u64>,
    is_current: bool,
}

pub(crate) struct Mixer {
    manager: AudioManager<Tap>,
    channels: BTreeMap<PlaybackId, Channel>,
    epoch: u64,
}

fn smoothly() -> Tween {
    Tween { duration: SMOOTHING, ..Tween::default() }
}

fn decibels(gain: f32) -> Decibels {
    Decibels((20.0 * gain.portable_log10()).max(Decibels::SILENCE.0))
}

/// Whether a world has played anything that is still of interest.
pub(super) fn has_voices(cx: &Context) -> bool {
    stages(cx).iter().any(|&stage| cx.resource_of_stage::<Voices>(stage).is_some_and(|it| !it.all.is_empty()))
}

impl Mixer {
    pub fn new() -> Self {
        let Ok(manager) = AudioManager::new(AudioManagerSettings {
            main_track_builder: MainTrackBuilder::new().sound_capacity(MOST_SOUNDS),
            ..AudioManagerSettings::default()
        });
        Self { manager, channels: BTreeMap::new(), epoch: 0 }
    }

    pub fn tap(&mut self) -> Tap {
        self.manager.backend_mut().clone()
    }

    /// Starts, adjusts and stops sounds to match the world.
    pub fn follow(&mut self, cx: &Context) {
        self.update(cx, false);
    }

    /// Like [`follow`](Self::follow), after a replay or a rewind: loops go on, and nothing else is heard again.
    pub fn rejoin(&mut self, cx: &Context) {
        self.update(cx, true);
    }

    fn update(&mut self, cx: &Context, loops_only: bool) {
        if std::mem::replace(&mut self.epoch, epoch(cx)) != epoch(cx) {
            let handles =
                std::mem::take(&mut self.channels).into_values().filter_map(|channel| channel.handle);
            handles.for_each(|mut handle| handle.stop(smoothly()));
        }
        for &stage in stages(cx) {
            let Some(voices) = cx.resource_of_stage::<Voices>(stage) else { continue };
            let now = stage_ticks(cx, stage);
            for (&serial, voice) in voices.all.iter().filter(|(_, voice)| !voice.is_stopped(cx, now)) {
                self.update_voice(cx, PlaybackId { stage, serial }, voices, voice, loops_only);
            }
        }
        self.channels.retain(|id, channel| {
            // The device's clock is not the world's, so a sound that has played out may have a little left.
            let has_played_out = channel.ends.is_some_and(|end| stage_ticks(cx, id.stage) >= end);
            if !channel.is_current && !has_played_out {
                channel.handle.iter_mut().for_each(|handle| handle.stop(smoothly()));
            }
            std::mem::take(&mut channel.is_current)
        });
    }

    fn update_voice(
        &mut self,
        cx: &Context,
        id: PlaybackId,
        voices: &Voices,
        voice: &Voice,
        loops_only: bool,
    ) {
        let now = stage_ticks(cx, id.stage);
        let last_heard = self.channels.get(&id).map_or(voice.first_heard, |channel| channel.heard);
        let heard =
            voice.node.and_then(|node| hear(cx, node, voices.listener, voice.range)).unwrap_or(last_heard);
        let group = Some(&voice.group).filter(|&group| *group != SoundGroup::MASTER);
        let group = group.map_or(1.0, |group| voices.group_volume(group).at(now));
        let levels = Levels {
            gain: voice.volume.at(now)
                * voice.fade.at(now)
                * heard.gain
                * group
                * master_volume(cx, id.stage),
            pan: (voice.pan + heard.pan).clamp(-1.0, 1.0),
            pitch: voice.pitch,
            is_resting: cx.is_stage_paused(id.stage)
                || voice.is_looping && voice.node.is_some_and(|node| !is_running(cx, node)),
        };
        let left =
            (f64::from(voice.sound.seconds()) - voice.position(now, cx.tick_rate())) / f64::from(voice.pitch);
        let ends = (!voice.is_looping).then(|| now.saturating_add((left * f64::from(cx.tick_rate())) as u64));
        let channel = self.channels.entry(id).or_insert_with(|| {
            let is_heard = voice.is_looping || !loops_only;
            let data = is_heard.then(|| sound_data(voice, levels, now, cx.tick_rate())).flatten();
            let handle = data.and_then(|data| self.manager.play(data).ok());
            Channel { handle, levels: Levels { is_resting: false, ..levels }, heard, ends, is_current: true }
        });
        let old = std::mem::replace(&mut channel.levels, levels);
        (channel.heard, channel.ends, channel.is_current) = (heard, ends, true);
        let Some(handle) =
            channel.handle.as_mut().filter(|it| old != levels && it.state() != PlaybackState::Stopped)
        else {
            return;
        };
        handle.set_volume(decibels(levels.gain), smoothly());
        handle.set_panning(levels.pan, smoothly());
        handle.set_playback_rate(f64::from(levels.pitch), smoothly());
        match (old.is_resting, levels.is_resting) {
            (false, true) => handle.pause(smoothly()),
            (true, false) => handle.resume(smoothly()),
            _ => {}
        }
    }
}

fn master_volume(cx: &Context, stage: StageId) -> f32 {
    let volume = |stage| {
        let voices = cx.resource_of_stage::<Voices>(stage)?;
        Some(voices.group_volume(&SoundGroup::MASTER).at(stage_ticks(cx, stage)))
    };
    std::iter::successors(Some(stage), |&stage| cx.outer_stage(stage)).filter_map(volume).product()
}

/// The sound from where it has come to by now; `None` if that is its end.
fn sound_data(voice: &Voice, levels: Levels, now: u64, tick_rate: u32) -> Option<StaticSoundData> {
    let length = f64::from(voice.sound.seconds());
    let is_fresh = now.saturating_sub(voice.started) as f32 <= GRACE * tick_rate as f32;
    let position = if is_fresh { 0.0 } else { voice.position(now, tick_rate) };
    let settings = StaticSoundSettings::new()
        .start_position(position % length)
        .volume(decibels(levels.gain))
        .panning(levels.pan)
        .playback_rate(f64::from(levels.pitch));
    let settings = if voice.is_looping { settings.loop_region(..) } else { settings };
    let Sound { rate, frames } = voice.sound.clone();
    (voice.is_looping || position < length).then_some(StaticSoundData {
        sample_rate: rate,
        frames,
        settings,
        slice: None,
    })
}

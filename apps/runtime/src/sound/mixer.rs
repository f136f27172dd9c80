//! Makes the mix play what the world says is playing.

use std::collections::BTreeMap;
use std::sync::mpsc::Sender;

use viewfinder_core::extend::{is_running, stages};
use viewfinder_core::internal::schedule::stage_ticks;
use viewfinder_core::internal::tools::epoch;
use viewfinder_core::{Context, StageId};

use super::placement::{Heard, hear};
use super::playback::SoundGroup;
use super::tap::{Command, Levels, Player, Tap};
use super::voices::{GRACE, PlaybackId, Voice, Voices};

struct Channel {
    /// The number of its player.
    number: u64,
    levels: Levels,
    heard: Heard,
    /// The tick by which it will have played out, unless it loops.
    ends: Option<u64>,
    is_current: bool,
}

pub(crate) struct Mixer {
    tap: Tap,
    commands: Sender<(u64, Command)>,
    channels: BTreeMap<PlaybackId, Channel>,
    numbers: u64,
    epoch: u64,
}

/// Whether a world has played anything that is still of interest.
pub(super) fn has_voices(cx: &Context) -> bool {
    stages(cx).iter().any(|&stage| cx.resource_of_stage::<Voices>(stage).is_some_and(|it| !it.all.is_empty()))
}

impl Mixer {
    pub fn new() -> Self {
        let (tap, commands) = Tap::new();
        Self { tap, commands, channels: BTreeMap::new(), numbers: 0, epoch: 0 }
    }

    pub fn tap(&self) -> &Tap {
        &self.tap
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
            for channel in std::mem::take(&mut self.channels).into_values() {
                _ = self.commands.send((channel.number, Command::Stop));
            }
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
                _ = self.commands.send((channel.number, Command::Stop));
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
            self.numbers += 1;
            let is_heard = voice.is_looping || !loops_only;
            if let Some(first) = first_sample(voice, now, cx.tick_rate()).filter(|_| is_heard) {
                let player = Player::new(&voice.sound, first, voice.is_looping, levels);
                _ = self.commands.send((self.numbers, Command::Start(Box::new(player))));
            }
            Channel { number: self.numbers, levels, heard, ends, is_current: true }
        });
        (channel.heard, channel.ends, channel.is_current) = (heard, ends, true);
        if std::mem::replace(&mut channel.levels, levels) != levels {
            _ = self.commands.send((channel.number, Command::Set(levels)));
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

/// The sample that a sound has come to by now; `None` if that is past its end.
fn first_sample(voice: &Voice, now: u64, tick_rate: u32) -> Option<u64> {
    let is_fresh = now.saturating_sub(voice.started) as f32 <= GRACE * tick_rate as f32;
    let seconds = if is_fresh { voice.offset } else { voice.position(now, tick_rate) };
    let sample = (seconds * f64::from(voice.sound.sample_rate())).round() as u64;
    (voice.is_looping || sample < voice.sound.length).then(|| sample % voice.sound.length)
}

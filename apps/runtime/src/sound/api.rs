//! Playing sounds from a context.

use viewfinder_core::internal::schedule::stage_ticks;
use viewfinder_core::{Context, NodeId};

use super::placement::{Heard, hear};
use super::playback::{Playback, SoundGroup, fit_pitch, fit_volume};
use super::voices::{self, PlaybackId, Ramp, Voice, Voices, keep_tending};
use crate::sealed::Sealed;

/// Plays sounds. Implemented for [`Context`].
///
/// Each stage has its own sounds and volumes, which rest while it is paused. Nothing here depends on there being a
/// sound device, so a game behaves the same without one.
/// Times are in seconds, and 0 means at once.
pub trait Audio: Sealed {
    /// Plays a sound. A stage plays up to 256 at a time; one more takes the place of the oldest that does not loop.
    fn play_sound(&mut self, playback: impl Into<Playback>) -> PlaybackId;

    /// Loops a sound as this stage's music, which outlasts scene changes, fading over from the music before.
    /// If it is the music already, that plays on.
    fn play_music(&mut self, music: impl Into<Playback>, seconds: f32) -> PlaybackId;

    /// Fades this stage's music out.
    fn stop_music(&mut self, seconds: f32);

    /// Fades a sound out.
    fn stop_sound(&mut self, sound: PlaybackId, seconds: f32);

    /// Whether a sound has neither played out nor been stopped, by the count of ticks.
    fn is_sound_playing(&self, sound: PlaybackId) -> bool;

    /// How many seconds into a sound it has come, by the count of ticks; `None` once it is not playing.
    fn sound_position(&self, sound: PlaybackId) -> Option<f32>;

    /// Sets a sound's own volume.
    fn set_sound_volume(&mut self, sound: PlaybackId, volume: f32) {
        self.fade_sound_volume(sound, volume, 0.0);
    }

    /// Fades a sound to another volume.
    fn fade_sound_volume(&mut self, sound: PlaybackId, volume: f32, seconds: f32);

    /// Changes how fast and how high a sound plays.
    fn set_sound_pitch(&mut self, sound: PlaybackId, pitch: f32);

    /// A group's volume, or the one that it is fading to; 1 at first.
    fn volume(&self, group: SoundGroup) -> f32;

    /// Sets a group's volume, by which its sounds' samples are multiplied.
    fn set_volume(&mut self, group: SoundGroup, volume: f32) {
        self.fade_volume(group, volume, 0.0);
    }

    /// Fades a group to another volume.
    fn fade_volume(&mut self, group: SoundGroup, volume: f32, seconds: f32);

    /// Chooses the node from which sounds on nodes are heard. Without one, that is the middle of what is shown in 2D,
    /// and the eye in 3D.
    fn set_sound_listener(&mut self, node: impl Into<Option<NodeId>>);
}

fn voice(cx: &Context, sound: PlaybackId) -> Option<&Voice> {
    cx.resource_of_stage::<Voices>(sound.stage)?.all.get(&sound.serial)
}

fn change_voice(cx: &mut Context, sound: PlaybackId, change: impl FnOnce(&Context, &mut Voice)) {
    if cx.is_sound_playing(sound) {
        _ = cx.in_stage(sound.stage, |cx| {
            if let Some(mut voice) = cx.stage_resource_mut::<Voices>().all.remove(&sound.serial) {
                change(cx, &mut voice);
                cx.stage_resource_mut::<Voices>().all.insert(sound.serial, voice);
            }
            keep_tending(cx);
            Ok(())
        });
    }
}

impl Audio for Context {
    fn play_sound(&mut self, playback: impl Into<Playback>) -> PlaybackId {
        let Playback { sound, volume, pitch, pan, is_looping, group, fade_in, offset, node, range } =
            playback.into();
        let Some(sound) = sound.get(self) else { return PlaybackId::default() };
        let listener = self.stage_resource_mut::<Voices>().listener;
        let voice = Voice {
            sound,
            group: group.unwrap_or(SoundGroup::EFFECTS),
            volume: Ramp::steady(volume),
            fade: Ramp::steady(0.0).toward(self, 1.0, fade_in),
            pitch,
            pan,
            is_looping,
            owner: node.unwrap_or(self.node()),
            node,
            range,
            first_heard: node.and_then(|node| hear(self, node, listener, range)).unwrap_or(Heard::PLAIN),
            started: self.ticks(),
            offset: offset.into(),
            mark: (self.ticks(), offset.into()),
        };
        voices::add(self, voice)
    }

    fn play_music(&mut self, music: impl Into<Playback>, seconds: f32) -> PlaybackId {
        let (mut music, old) = (music.into(), self.stage_resource_mut::<Voices>().music);
        let sound = music.sound.get(self);
        if voice(self, old).is_some_and(|old| Some(&old.sound) == sound.as_ref() && old.fade.to > 0.0) {
            return old;
        }
        self.stop_music(seconds);
        music.group.get_or_insert(SoundGroup::MUSIC);
        let new = self.persistently(|cx| cx.play_sound(music.looping().fade_in(seconds)));
        self.stage_resource_mut::<Voices>().music = new;
        new
    }

    fn stop_music(&mut self, seconds: f32) {
        let music = std::mem::take(&mut self.stage_resource_mut::<Voices>().music);
        self.stop_sound(music, seconds);
    }

    fn stop_sound(&mut self, sound: PlaybackId, seconds: f32) {
        change_voice(self, sound, |cx, voice| {
            let fade = voice.fade.toward(cx, 0.0, seconds);
            // Stopping it again every tick must not put the end off.
            if voice.fade.to > 0.0 || fade.end < voice.fade.end {
                voice.fade = fade;
            }
        });
    }

    fn is_sound_playing(&self, sound: PlaybackId) -> bool {
        voice(self, sound).is_some_and(|voice| voice.is_playing(self, stage_ticks(self, sound.stage)))
    }

    fn sound_position(&self, sound: PlaybackId) -> Option<f32> {
        let voice = voice(self, sound).filter(|_| self.is_sound_playing(sound))?;
        let seconds = voice.position(stage_ticks(self, sound.stage), self.tick_rate());
        Some((seconds % f64::from(voice.sound.seconds())) as f32)
    }

    fn fade_sound_volume(&mut self, sound: PlaybackId, volume: f32, seconds: f32) {
        change_voice(self, sound, |cx, voice| {
            voice.volume = voice.volume.toward(cx, fit_volume(volume), seconds)
        });
    }

    fn set_sound_pitch(&mut self, sound: PlaybackId, pitch: f32) {
        change_voice(self, sound, |cx, voice| {
            voice.mark = (cx.ticks(), voice.position(cx.ticks(), cx.tick_rate()));
            voice.pitch = fit_pitch(pitch);
        });
    }

    fn volume(&self, group: SoundGroup) -> f32 {
        self.stage_resource::<Voices>().map_or(1.0, |voices| voices.group_volume(&group).to)
    }

    fn fade_volume(&mut self, group: SoundGroup, volume: f32, seconds: f32) {
        let ramp = self.stage_resource_mut::<Voices>().group_volume(&group);
        let ramp = ramp.toward(self, fit_volume(volume), seconds);
        self.stage_resource_mut::<Voices>().groups.insert(group, ramp);
        keep_tending(self);
    }

    fn set_sound_listener(&mut self, node: impl Into<Option<NodeId>>) {
        self.stage_resource_mut::<Voices>().listener = node.into();
    }
}

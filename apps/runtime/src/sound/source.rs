//! A sound that belongs to a node.

use serde::{Deserialize, Serialize};
use viewfinder_core::{AssetArrived, Component, Context, Handle, ListenerId, NodeId, Result};

use super::api::Audio;
use super::playback::{Playback, SoundGroup};
use super::samples::Sound;
use super::voices::PlaybackId;

/// Loops a sound file from its node, as a fire or an engine does: from when the file has loaded until the node goes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[must_use]
pub struct SoundSource {
    sound: Handle<Sound>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    volume: Option<f32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    range: Option<(f32, f32)>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    group: Option<SoundGroup>,
}

impl SoundSource {
    /// A source of this sound.
    pub fn new(sound: Handle<Sound>) -> Self {
        Self { sound, volume: None, range: None, group: None }
    }

    /// See [`Playback::volume`].
    pub fn volume(self, volume: f32) -> Self {
        Self { volume: Some(volume), ..self }
    }

    /// See [`Playback::range`].
    pub fn range(self, near: f32, far: f32) -> Self {
        Self { range: Some((near, far)), ..self }
    }

    /// See [`Playback::group`].
    pub fn group(self, group: SoundGroup) -> Self {
        Self { group: Some(group), ..self }
    }
}

#[derive(Clone)]
struct Playing(PlaybackId, ListenerId);

impl Component for Playing {
    const IS_PRIVATE: bool = true;
    const CLONE: Option<fn(&Self) -> Self> = Some(Self::clone);
    const IS_TRANSIENT: bool = true;
}

fn restart(cx: &mut Context, node: NodeId) -> Result {
    let SoundSource { sound, volume, range, group } = cx.get::<SoundSource>(node)?.clone();
    // Its arrival calls this again, so there is no need to hold up the frame.
    let is_ready = !sound.is_loading();
    let playback =
        Playback { group, ..Playback::new(&sound).looping().on(node).volume(volume.unwrap_or(1.0)) };
    let playback = range.into_iter().fold(playback, |playback, (near, far)| playback.range(near, far));
    let new = if is_ready { cx.play_sound(playback) } else { PlaybackId::default() };
    let old = std::mem::replace(&mut cx.get_mut::<Playing>(node)?.0, new);
    cx.stop_sound(old, 0.0);
    Ok(())
}

impl Component for SoundSource {
    fn attached(cx: &mut Context, node: NodeId) -> Result {
        Self::detached(cx, node)?;
        // On the stage's own root, which hears also while the node is inactive or its scene paused.
        let listener = cx.persistently(|cx| {
            cx.listen(cx.node(), move |cx, arrived: &AssetArrived| {
                let is_own = cx.get::<Self>(node).is_ok_and(|source| arrived.is(&source.sound));
                if is_own { restart(cx, node) } else { Ok(()) }
            })
        })?;
        cx.insert(node, Playing(PlaybackId::default(), listener))
    }

    fn changed(cx: &mut Context, node: NodeId) -> Result {
        restart(cx, node)
    }

    fn detached(cx: &mut Context, node: NodeId) -> Result {
        if let Ok(Playing(sound, listener)) = cx.remove(node) {
            cx.stop_sound(sound, 0.0);
            cx.remove_listener(listener);
        }
        Ok(())
    }
}

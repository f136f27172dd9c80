//! How a sound is to be played.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};
use viewfinder_core::{Context, Handle, NodeId};

use super::samples::Sound;

/// Sounds that share a volume, such as one slider of a settings page sets.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct SoundGroup(Cow<'static, str>);

impl SoundGroup {
    /// Covers every sound of a stage, and of the stages inside it.
    pub const MASTER: Self = Self::named("master");
    /// The group of [`play_music`](super::Audio::play_music).
    pub const MUSIC: Self = Self::named("music");
    /// The group of all other sounds, unless they name one.
    pub const EFFECTS: Self = Self::named("effects");

    /// A group of your own.
    pub const fn named(name: &'static str) -> Self {
        Self(Cow::Borrowed(name))
    }
}

/// A sound and how to play it. A [`Sound`] or a [`Handle`] to one converts into the plainest.
///
/// A number outside its range is taken as the nearest one within.
#[derive(Clone, Debug)]
#[must_use]
pub struct Playback {
    pub(super) sound: Given,
    pub(super) volume: f32,
    pub(super) pitch: f32,
    pub(super) pan: f32,
    pub(super) is_looping: bool,
    pub(super) group: Option<SoundGroup>,
    pub(super) fade_in: f32,
    pub(super) offset: f32,
    pub(super) node: Option<NodeId>,
    pub(super) range: Option<(f32, f32)>,
}

#[derive(Clone, Debug)]
pub(super) enum Given {
    Sound(Sound),
    Handle(Handle<Sound>),
}

impl Given {
    pub fn get(&self, cx: &mut Context) -> Option<Sound> {
        match self {
            Self::Sound(sound) => Some(sound.clone()),
            Self::Handle(handle) => {
                cx.finish_loading(handle);
                handle.value().as_deref().cloned()
            }
        }
    }
}

/// Clamps, with `plain` in place of NaN.
fn within(value: f32, low: f32, high: f32, plain: f32) -> f32 {
    if value.is_nan() { plain } else { value.clamp(low, high) }
}

pub(super) fn fit_volume(volume: f32) -> f32 {
    within(volume, 0.0, 16.0, 0.0)
}

pub(super) fn fit_pitch(pitch: f32) -> f32 {
    within(pitch, 1.0 / 16.0, 16.0, 1.0)
}

impl Playback {
    /// Plays a sound once, as it is.
    pub fn new(sound: impl Into<Self>) -> Self {
        sound.into()
    }

    fn of(sound: Given) -> Self {
        let (group, node, range) = (None, None, None);
        Self {
            sound,
            volume: 1.0,
            pitch: 1.0,
            pan: 0.0,
            is_looping: false,
            group,
            fade_in: 0.0,
            offset: 0.0,
            node,
            range,
        }
    }

    /// Multiplies its samples by this, from 0 to 16.
    pub fn volume(self, volume: f32) -> Self {
        Self { volume: fit_volume(volume), ..self }
    }

    /// Plays it this many times as fast, and as high, from 1/16 to 16.
    pub fn pitch(self, pitch: f32) -> Self {
        Self { pitch: fit_pitch(pitch), ..self }
    }

    /// Puts it between the left, at −1, and the right, at 1.
    pub fn pan(self, pan: f32) -> Self {
        Self { pan: within(pan, -1.0, 1.0, 0.0), ..self }
    }

    /// Repeats it until it is stopped or its node goes: the one it is [on](Self::on), or else the one that played it.
    pub fn looping(self) -> Self {
        Self { is_looping: true, ..self }
    }

    /// Puts it in a group.
    pub fn group(self, group: SoundGroup) -> Self {
        Self { group: Some(group), ..self }
    }

    /// Raises it from silence over this many seconds.
    pub fn fade_in(self, seconds: f32) -> Self {
        Self { fade_in: seconds, ..self }
    }

    /// Begins this many seconds into it. A loop goes back to the very start.
    pub fn starting_at(self, seconds: f32) -> Self {
        Self { offset: within(seconds, 0.0, 1e9, 0.0), ..self }
    }

    /// Makes it come from a 2D or 3D node: it is panned and attenuated as that and the listener move.
    ///
    /// If the node is despawned, a sound that does not loop plays out where it was. A loop is silent while the node is
    /// inactive or its scene paused.
    pub fn on(self, node: NodeId) -> Self {
        Self { node: Some(node), ..self }
    }

    /// For a sound on a node: it has its full volume up to `near`, falls off with distance, and ends at `far`.
    ///
    /// By default that is 2 to 100 metres in 3D. In 2D it is from the corners of what is shown to three times as far.
    pub fn range(self, near: f32, far: f32) -> Self {
        let near = within(near, 1e-3, f32::MAX, 1.0);
        Self { range: Some((near, within(far, near, f32::MAX, f32::MAX))), ..self }
    }
}

impl From<&Sound> for Playback {
    fn from(sound: &Sound) -> Self {
        Self::of(Given::Sound(sound.clone()))
    }
}

impl From<Sound> for Playback {
    fn from(sound: Sound) -> Self {
        Self::of(Given::Sound(sound))
    }
}

/// A handle that is still loading is waited for when it is played.
impl From<&Handle<Sound>> for Playback {
    fn from(handle: &Handle<Sound>) -> Self {
        Self::of(Given::Handle(handle.clone()))
    }
}

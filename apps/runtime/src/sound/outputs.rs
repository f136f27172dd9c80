//! Where a world's sound goes: to the speakers in a window, and to a test that listens.

use viewfinder_core::Context;

use super::mixer::Mixer;
use super::speakers::Speakers;

#[derive(Default)]
pub(crate) struct SoundOutputs {
    /// There are none before there is a window.
    speakers: Option<Speakers>,
    /// The mixer that a test listens to, and the tick up to which it has.
    pub offline: Option<(Mixer, u64)>,
}

impl SoundOutputs {
    pub fn go_live(&mut self) {
        self.speakers.get_or_insert_default();
    }

    fn live_mixer(&mut self, cx: &Context) -> Option<&mut Mixer> {
        self.speakers.as_mut()?.mixer(cx)
    }

    /// Lets the world be heard.
    pub fn follow(&mut self, cx: &Context) {
        self.live_mixer(cx).into_iter().for_each(|mixer| mixer.follow(cx));
    }

    /// Goes on from a replay or a rewind.
    pub fn rejoin(&mut self, cx: &Context) {
        self.offline.iter_mut().for_each(|(mixer, _)| mixer.rejoin(cx));
        self.live_mixer(cx).into_iter().for_each(|mixer| mixer.rejoin(cx));
    }
}

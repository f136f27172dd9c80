//! Stands in for the sound device in a build without output.

use viewfinder_core::Context;

use super::mixer::{Mixer, has_voices};

#[derive(Default)]
pub(super) struct Speakers {
    has_warned: bool,
}

impl Speakers {
    pub fn mixer(&mut self, cx: &Context) -> Option<&mut Mixer> {
        if !self.has_warned && has_voices(cx) {
            self.has_warned = true;
            tracing::warn!(
                "there is no sound, since the app was built without the feature `viewfinder/sound-output`"
            );
        }
        None
    }
}

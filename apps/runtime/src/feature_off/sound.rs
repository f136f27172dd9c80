//! Stands in for sound in a build without it.

use viewfinder_core::Context;

#[derive(Default)]
pub(crate) struct SoundOutputs {}

impl SoundOutputs {
    pub fn go_live(&mut self) {}

    pub fn follow(&mut self, _: &Context) {}

    pub fn rejoin(&mut self, _: &Context) {}
}

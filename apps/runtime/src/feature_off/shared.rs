//! Stands in for shared stages in a build without the network, where there are none.

use viewfinder_core::{Context, World};
use viewfinder_input::InputEvent;

use crate::app::cli::{Flag, Options};

#[derive(Clone, Debug, Default)]
pub(crate) struct NetworkOptions {}

pub(crate) struct Network;

impl Network {
    pub fn new(options: &Options) -> Self {
        let NetworkOptions {} = options.network;
        Self
    }

    pub fn exchange(&mut self, _: &World) -> Option<InputEvent> {
        None
    }

    pub fn is_active(&self) -> bool {
        false
    }

    pub fn await_tick(&mut self, _: &World) {}

    pub fn drain(&mut self, _: &World) {}

    pub fn close(&mut self) {}

    pub fn outcome(&self, _: &Context) -> Option<Result<bool, String>> {
        None
    }
}

pub(crate) fn take_flags(_: &[Flag], options: Options) -> Result<Options, clap::Error> {
    Ok(options)
}

pub(crate) fn register(_: &mut Context) {}

pub(crate) fn receive(_: &mut World, _: &str, _: &str) -> bool {
    false
}

pub(crate) fn dump(_: &World) -> Option<serde_json::Value> {
    None
}

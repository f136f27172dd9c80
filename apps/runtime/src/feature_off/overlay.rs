//! Stands in for the developer tools in a build without them.

use std::time::{Duration, Instant};

use viewfinder_core::internal::displays::DisplayId;
use viewfinder_core::{CompositorStats, World};
use viewfinder_input::{HostRequests, InputEvent};

use crate::app::cli::Options;
use crate::app::settings::Settings;
use crate::devtools::requests::{Drawing, FrameCost, HostCommand};
use crate::session::Session;

#[derive(Default)]
pub(crate) struct Tools {}

impl Tools {
    pub fn new(_: &Settings, options: &Options) -> Self {
        if options.dev {
            tracing::warn!(
                "--dev does nothing, since the app was built without the feature `viewfinder/devtools`"
            );
        }
        Self {}
    }

    pub fn world(&mut self) -> Option<&mut World> {
        None
    }

    pub fn handle_event(&mut self, _: &mut Session, _: &DisplayId, _: &InputEvent) -> bool {
        false
    }

    pub fn displays_world(&self) -> Option<&World> {
        None
    }

    pub fn close_display(&mut self, _: &str) {}

    pub fn speed(&self) -> f64 {
        1.0
    }

    pub fn wants_every_frame(&self) -> bool {
        false
    }

    pub fn pass(&mut self, _: Duration) {}

    pub fn update(&mut self, _: &mut Session, _: Drawing<'_>) -> Vec<HostCommand> {
        Vec::new()
    }

    pub fn next_update(&self) -> Option<Instant> {
        None
    }

    pub fn requests(&self, app: &HostRequests) -> HostRequests {
        app.clone()
    }

    pub fn note_frame(&mut self, _: &mut World, _: &CompositorStats, _: FrameCost) {}

    pub fn set_hidden(&mut self, _: bool) {}

    pub fn notify(&mut self, _: String) {}
}

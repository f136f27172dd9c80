//! The files and the speakers, as a session reaches them. What comes from them is a message, so a replay repeats it.

use std::cell::OnceCell;
use std::path::PathBuf;
use std::rc::Rc;

use viewfinder_core::internal::assets::{HostWaker, deliver_asset, host_assets, ready_assets, watch_assets};
use viewfinder_core::internal::files::set_replay_check;
use viewfinder_core::{Context, EventLog, Result, World};
use viewfinder_input::InputEvent;

use crate::app::cli::Options;
use crate::app::settings::Settings;
use crate::devtools::edit;
use crate::saves::store::{self, SaveStore, usual_folder};
use crate::sound::SoundOutputs;

const ASSET: &str = "viewfinder.asset";

pub(crate) struct HostIo {
    saves: SaveStore,
    /// Set once there is a window. From then on loads arrive when they are ready.
    waker: Rc<OnceCell<HostWaker>>,
    pub sound: SoundOutputs,
}

/// Gives a world any logged event. Returns the path of an asset that is not what it was when the event was logged.
pub(crate) fn apply(world: &mut World, event: &InputEvent) -> Option<PathBuf> {
    match event {
        InputEvent::Message(channel, payload) if channel == ASSET => {
            world.settle();
            let changed = deliver_asset(world, payload);
            world.settle();
            return changed;
        }
        InputEvent::Message(channel, payload) if store::receive(world, channel, payload) => world.settle(),
        InputEvent::Message(channel, payload) if channel == edit::CHANNEL => {
            edit::apply(world, payload);
            world.settle();
        }
        _ => viewfinder_input::dispatch(world, event),
    }
    None
}

impl HostIo {
    pub fn new(settings: &Settings, options: &Options) -> Self {
        let name = settings.save_name.as_ref().unwrap_or(&settings.title);
        let folder = options.saves.clone().or_else(|| usual_folder(name).filter(|_| !options.headless));
        if folder.is_none() && !options.headless {
            tracing::warn!("there is no home folder, so saves will not be kept; pass --saves FOLDER");
        }
        Self { saves: SaveStore::new(folder), waker: Rc::default(), sound: SoundOutputs::default() }
    }

    /// What connects a world, at its start and after every reset.
    pub fn setup(&self) -> impl Fn(&mut Context) -> Result + 'static {
        let (saves, waker) = (self.saves.clone(), Rc::clone(&self.waker));
        move |cx| {
            *cx.resource_mut::<SaveStore>() = saves.clone();
            let saves = saves.clone();
            set_replay_check(cx, move || saves.is_replaying());
            host_assets(cx);
            waker.get().inspect(|&waker| watch_assets(cx, waker.clone()));
            Ok(())
        }
    }

    /// Follows the wall clock from now on. `waker` is called from other threads when there is a message.
    pub fn go_live(&mut self, cx: &Context, waker: HostWaker) {
        self.saves.wake_with(waker.clone());
        watch_assets(cx, waker.clone());
        self.sound.go_live();
        _ = self.waker.set(waker);
    }

    /// Waits for all loads, as simulated time does before each tick, and gives their messages.
    pub fn await_loads(&self, cx: &Context) -> impl Iterator<Item = InputEvent> + use<> {
        ready_assets(cx, true).into_iter().map(asset_message)
    }

    /// Lets the world be heard, and gives the messages that are due.
    pub fn exchange(&mut self, cx: &Context) -> Vec<InputEvent> {
        let mut messages = self.saves.take_messages();
        if self.waker.get().is_some() {
            messages.extend(ready_assets(cx, false).into_iter().map(asset_message));
        }
        self.sound.follow(cx);
        messages
    }

    /// Call it before the reset that starts a replay. Until [`end_replay`](Self::end_replay), saves read as they did in
    /// the log and are not written; give events to [`apply`], and leave [`exchange`](Self::exchange) out.
    pub fn begin_replay(&mut self, log: &EventLog<InputEvent>) {
        self.saves.begin_replay(log.iter().map(|(_, event)| event));
    }

    /// Goes on from a replay, of whose events `kept` are still in the log.
    pub fn end_replay(&mut self, cx: &Context, kept: &EventLog<InputEvent>) {
        self.saves.end_replay(kept.iter().map(|(_, event)| event));
        self.sound.rejoin(cx);
    }

    /// Waits until every save is on the disk.
    pub fn flush(&self) {
        self.saves.flush();
    }
}

fn asset_message(payload: String) -> InputEvent {
    InputEvent::Message(ASSET.to_owned(), payload)
}

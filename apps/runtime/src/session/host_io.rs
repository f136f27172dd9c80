//! The files, the side effects, the network and the speakers, as a session reaches them. What comes from them is a
//! message, so a replay repeats it.

use std::cell::OnceCell;
use std::path::PathBuf;
use std::rc::Rc;

use viewfinder_core::internal::assets::{
    HostWaker, deliver_asset, has_pending_assets, host_assets, ready_assets, watch_assets,
};
use viewfinder_core::internal::files::SideEffectHost;
use viewfinder_core::{Context, EventLog, Result, World};
use viewfinder_input::InputEvent;

use crate::app::cli::Options;
use crate::app::settings::Settings;
use crate::devtools::edit;
use crate::file_dialog::system::SystemDialogs;
use crate::recording::format::SIDE_EFFECT;
use crate::saves::folder::usual_folder;
use crate::saves::games;
use crate::saves::store::{self, SaveStore};
use crate::shared::{self, Network};
use crate::sound::SoundOutputs;

const ASSET: &str = "viewfinder.asset";

pub(crate) struct HostIo {
    saves: SaveStore,
    pub side_effects: SideEffectHost,
    /// A process that began with a recording has an old state, so it never changes the outside.
    pub is_read_only: bool,
    /// Set once there is a window. From then on loads arrive when they are ready.
    waker: Rc<OnceCell<HostWaker>>,
    pub sound: SoundOutputs,
    pub file_dialogs: SystemDialogs,
    pub network: Network,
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
        InputEvent::Message(channel, payload) if channel == SIDE_EFFECT => {
            world.settle();
            SideEffectHost::deliver(world, payload);
            world.settle();
        }
        InputEvent::Message(channel, payload) if store::receive(world, channel, payload) => world.settle(),
        InputEvent::Message(channel, payload) if shared::receive(world, channel, payload) => world.settle(),
        InputEvent::Message(channel, payload) if channel == games::CHANNEL => games::load(world, payload),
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
        let is_read_only = options.replay.is_some();
        let usual = || (!options.headless).then(|| usual_folder(settings, is_read_only))?;
        let folder = options.saves.clone().or_else(usual);
        if folder.is_none() && !options.headless {
            tracing::warn!("there is no home folder, so saves will not be kept; pass --saves FOLDER");
        }
        Self {
            saves: SaveStore::new(folder, is_read_only),
            side_effects: SideEffectHost::new(is_read_only),
            is_read_only,
            waker: Rc::default(),
            sound: SoundOutputs::default(),
            file_dialogs: SystemDialogs::default(),
            network: Network::new(options),
        }
    }

    /// What connects a world, at its start and after every reset.
    pub fn setup(&self) -> impl Fn(&mut Context) -> Result + 'static {
        let (saves, side_effects, waker) =
            (self.saves.clone(), self.side_effects.clone(), Rc::clone(&self.waker));
        move |cx| {
            *cx.resource_mut::<SaveStore>() = saves.clone();
            side_effects.connect(cx);
            host_assets(cx);
            waker.get().inspect(|&waker| watch_assets(cx, waker.clone()));
            Ok(())
        }
    }

    /// Follows the wall clock from now on. `waker` is called from other threads when there is a message.
    pub fn go_live(&mut self, cx: &Context, waker: HostWaker) {
        self.saves.wake_with(waker.clone());
        self.side_effects.wake_with(waker.clone());
        watch_assets(cx, waker.clone());
        self.sound.go_live();
        _ = self.waker.set(waker);
    }

    /// Waits for all loads and side effects, as simulated time does before each tick, and gives their messages. A
    /// window never waits for a side effect, which may take minutes.
    pub fn await_work(&self, cx: &Context) -> impl Iterator<Item = InputEvent> + use<> {
        let loads = ready_assets(cx, true).into_iter().map(asset_message);
        loads.chain(self.side_effect_results(self.waker.get().is_none()))
    }

    /// Whether a load, a side effect or a match is under way.
    pub fn has_pending_work(&self, cx: &Context) -> bool {
        has_pending_assets(cx) || self.side_effects.has_pending() || self.network.is_active()
    }

    pub fn side_effect_results(&self, block: bool) -> Vec<InputEvent> {
        let messages = self.side_effects.take_messages(block).into_iter();
        messages.map(|payload| InputEvent::Message(SIDE_EFFECT.to_owned(), payload)).collect()
    }

    /// Lets the world be heard, and gives the messages that are due.
    pub fn exchange(&mut self, cx: &Context) -> Vec<InputEvent> {
        let mut messages = self.saves.take_messages();
        if self.waker.get().is_some() {
            messages.extend(ready_assets(cx, false).into_iter().map(asset_message));
            messages.extend(self.side_effect_results(false));
        }
        messages.extend(self.file_dialogs.exchange(cx, self.waker.get()));
        self.sound.follow(cx);
        messages
    }

    /// Call it before the reset that starts a replay. Until [`end_replay`](Self::end_replay), saves read as they did in
    /// the log and nothing is written or sent; give events to [`apply`], and leave [`exchange`](Self::exchange) out.
    pub fn begin_replay(&mut self, log: &EventLog<InputEvent>) {
        self.saves.begin_replay(log.iter().map(|(_, event)| event));
        self.side_effects.begin_replay();
    }

    /// Goes on from a replay, of whose events `kept` are still in the log, and `skipped` were not reached.
    pub fn end_replay(&mut self, cx: &Context, kept: &EventLog<InputEvent>, skipped: &EventLog<InputEvent>) {
        let results = skipped.iter().filter_map(|(_, event)| match event {
            InputEvent::Message(channel, payload) if channel == SIDE_EFFECT => Some(&**payload),
            _ => None,
        });
        self.side_effects.end_replay(cx, results);
        self.saves.end_replay(kept.iter().map(|(_, event)| event));
        self.sound.rejoin(cx);
    }

    /// Waits until every save is on the disk, and every side effect is done.
    pub fn flush(&self) {
        self.saves.flush();
        self.side_effects.flush();
    }
}

fn asset_message(payload: String) -> InputEvent {
    InputEvent::Message(ASSET.to_owned(), payload)
}

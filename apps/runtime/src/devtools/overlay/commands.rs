//! What the tools' keys and widgets do to the session.

use std::time::Instant;

use viewfinder_core::extend::Slot;
use viewfinder_core::internal::tools::time_steps;
use viewfinder_core::{NodeId, Random, World};
use viewfinder_input::InputEvent;

use super::model::{Model, OVERLAYS, ToolCommand};
use super::own_windows::OwnWindow;
use super::{LogCapture, Tools};
use crate::devtools::edit::{self, Change, Edit};
use crate::devtools::keys::ToolKey;
use crate::devtools::requests::HostCommand;
use crate::devtools::watch::WATCHED;
use crate::session::Session;
use crate::session::rewind_guard::RewindGuard;

impl Tools {
    pub(super) fn press(&mut self, tool: ToolKey, session: &mut Session) {
        let (now, own_tick) = (self.model.target_tick.unwrap_or(session.world.elapsed_ticks()), self.tick());
        let model = &mut self.model;
        match tool {
            ToolKey::Toggle if self.capture.is_none() => self.capture = Some(LogCapture::start()),
            ToolKey::Toggle => {
                self.play_on(session);
                self.model = Model { keys: std::mem::take(&mut self.model.keys), ..Model::default() };
                self.capture = None;
            }
            ToolKey::OwnWindows if model.own_windows.is_empty() => {
                self.capture.get_or_insert_with(LogCapture::start);
                model.own_windows = OwnWindow::ALL.to_vec();
                model.page.take_if(|page| *page == ToolKey::LogPage);
            }
            ToolKey::OwnWindows => model.own_windows.clear(),
            ToolKey::Pause if model.is_paused => self.play_on(session),
            ToolKey::Pause => model.is_paused = true,
            ToolKey::Step => {
                model.is_paused = true;
                match &mut model.target_tick {
                    Some(target_tick) => *target_tick += 1,
                    None => session.run_ticks(1),
                }
            }
            ToolKey::StepBack => self.seek(now.saturating_sub(1), session),
            ToolKey::DoubleSpeed | ToolKey::HalfSpeed => {
                let speed = if tool == ToolKey::DoubleSpeed { 2.0 } else { 0.5 };
                model.speed = Some(speed).filter(|&speed| model.speed != Some(speed));
                self.speed_key_tick = own_tick;
            }
            ToolKey::Reset => self.reset(session.world.seed(), session),
            ToolKey::Reseed => self.reset(Random::new(session.world.seed()).bits() >> 32, session),
            ToolKey::Screenshot => self.host_commands.push(HostCommand::Screenshot),
            ToolKey::FullScreen => self.host_commands.push(HostCommand::ToggleFullScreen),
            ToolKey::RestoreWindow => self.host_commands.push(HostCommand::RestoreWindow),
            _ if model.shows(tool) => model.overlays.retain(|&shown| shown != tool),
            _ if OVERLAYS.iter().any(|overlay| overlay.0 == tool) => model.overlays.push(tool),
            page => {
                model.page = Some(page).filter(|&page| model.page != Some(page));
                (model.is_aiming, model.point) = (model.page == Some(ToolKey::ExplainPage), None);
            }
        }
    }

    /// After a rewind the run goes on from there. A recording goes on playing.
    fn play_on(&mut self, session: &mut Session) {
        self.run_to_target(session, None);
        self.model.is_paused = false;
        if self.model.held_seek.take().is_some() {
            self.model.notice = None;
        }
        if session.replay.as_ref().is_some_and(|replay| replay.source.is_none()) {
            session.take_over();
        }
    }

    fn reset(&mut self, seed: u64, session: &mut Session) {
        self.model.target_tick = None;
        let Some(leaks) = session.restart(seed) else {
            return self.notify("The app refused to be reset.".into());
        };
        (self.model.selected, self.model.held_seek, self.model.confirms_reset_until) = (None, None, 0);
        let report = match &leaks[..] {
            [] => format!("Reset with seed {seed}. Nothing leaked."),
            leaks => format!("Reset with seed {seed}. Leaked: {}.", leaks.join("; ")),
        };
        eprintln!("{report}");
        self.notify(report);
    }

    pub(super) fn seek(&mut self, tick: u64, session: &mut Session) {
        self.model.is_paused = true;
        let is_back = tick < session.world.elapsed_ticks();
        if let Some(warning) = session.rewind_guard.warning().filter(|_| is_back) {
            // It stays until it is answered, or the app plays on.
            (self.model.held_seek, self.model.notice) = (Some(tick), Some((warning, u64::MAX)));
            return;
        }
        let wound = if is_back { session.rewind_to(tick) } else { session.skip_towards(tick) };
        match wound {
            Ok(()) => self.model.target_tick = Some(tick),
            Err(error) => self.notify(error.to_string()),
        }
    }

    pub(super) fn run_to_target(&mut self, session: &mut Session, until: Option<Instant>) {
        let Some(target_tick) = self.model.target_tick else { return };
        // What was logged and watched on the way has been seen.
        let _quiet = tracing::subscriber::set_default(tracing::subscriber::NoSubscriber::new());
        let watched = WATCHED.take().map(|_| Vec::new());
        time_steps(&mut session.world, false);
        while session.world.elapsed_ticks() + 1 < target_tick && !session.world.has_quit() {
            let left = target_tick - 1 - session.world.elapsed_ticks();
            session.run_ticks(session.world.ticks_until_due().map_or(left, |due| due.max(4).min(left)));
            if until.is_some_and(|until| Instant::now() >= until) {
                return WATCHED.set(watched);
            }
        }
        WATCHED.set(watched);
        session.run_ticks(target_tick.saturating_sub(session.world.elapsed_ticks()));
        self.model.target_tick = None;
    }

    pub(super) fn execute(&mut self, command: ToolCommand, session: &mut Session) {
        let inspected = |row| self.ui.as_ref()?.inspected(row);
        match command {
            ToolCommand::Key(tool) => self.press(tool, session),
            ToolCommand::Seek(tick) => self.seek(tick, session),
            ToolCommand::RewindAnyway => {
                (session.rewind_guard, self.model.notice) = (RewindGuard::new(false), None);
                self.model.held_seek.take().into_iter().for_each(|tick| self.seek(tick, session));
            }
            ToolCommand::TakeOver => {
                self.run_to_target(session, None);
                session.take_over();
            }
            ToolCommand::Aim => self.model.is_aiming ^= true,
            ToolCommand::Select(row) => self.model.selected = row.and_then(inspected),
            ToolCommand::SetOpen(row, is_open) => {
                let Some(node) = inspected(row) else { return };
                let app = &session.world;
                let is_root = app.scene_of(node).and_then(|scene| app.scene_root(scene)).ok() == Some(node);
                _ = if is_open == is_root {
                    self.model.toggled.remove(&node)
                } else {
                    self.model.toggled.insert(node)
                };
                if !is_open && self.model.selected.is_some_and(|selected| app.is_within(selected, node)) {
                    self.model.selected = Some(node);
                }
            }
            ToolCommand::Edit(property, value) => self.edit(session, Change::Number { property, value }),
            ToolCommand::SetField(component, field, text) => {
                self.edit(session, Change::Field { component, field, text })
            }
        }
    }

    fn edit(&mut self, session: &mut Session, change: Change) {
        let Some(node) = self.model.selected else { return };
        self.execute(ToolCommand::TakeOver, session);
        let edit = Edit { node: (Slot::of(node).0, Slot::generation(node)), change };
        let payload = serde_json::to_string(&edit).unwrap_or_default();
        session.dispatch(InputEvent::Message(edit::CHANNEL.to_owned(), payload));
    }

    pub(super) fn reveal(&mut self, node: Option<NodeId>, app: &World) {
        self.model.selected = node;
        if let Some(node) = node {
            app.scene_of(node)
                .and_then(|scene| app.scene_root(scene))
                .map(|root| self.model.toggled.remove(&root))
                .ok();
            self.model.toggled.extend(app.ancestors(node));
        }
    }
}

//! One turn of the event loop: the events and ticks that are due, a frame if anything changed, then sleep.

use std::sync::Arc;
use std::time::Instant;

use glam::Vec2;
use viewfinder_core::internal::nodes::is_interpolating;
use viewfinder_input::{Input as _, InputEvent, Key, Modifiers};
use viewfinder_render::RenderOptions;
use viewfinder_ui::is_typing_secret;
use winit::application::ApplicationHandler;
use winit::dpi::{PhysicalPosition, PhysicalSize};
use winit::event::{DeviceEvent, DeviceId, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoopProxy};
use winit::window::WindowId;

use super::keyboard::{Keyboard, Platform};
use super::macos::{self, MenuCommand};
use super::open_window::OpenWindow;
use super::script_player::{Next, ScriptPlayer};
use super::translate::translate;
use crate::app::cli::Options;
use crate::app::close;
use crate::app::settings::Settings;
use crate::app::title::WindowTitle as _;
use crate::devtools::overlay::Tools;
use crate::devtools::reload::{Reload, WindowPlace};
use crate::error::RunError;
use crate::session::Session;
use crate::session::headless::write_outputs;
use crate::testing::script::command::{Command, Script};
use crate::testing::script::play::perform;

/// What other threads send to the loop.
pub(crate) enum UserEvent {
    #[cfg(feature = "gamepad")]
    Pad(InputEvent),
    /// A load, a changed file or a save has a result, which the session fetches.
    Files,
    Access(accesskit_winit::Event),
}

impl From<accesskit_winit::Event> for UserEvent {
    fn from(event: accesskit_winit::Event) -> Self {
        Self::Access(event)
    }
}

pub(super) struct Driver<'a> {
    proxy: EventLoopProxy<UserEvent>,
    session: &'a mut Session,
    settings: &'a Settings,
    options: &'a Options,
    render_options: RenderOptions,
    player: ScriptPlayer<'a>,
    /// Whether `--ticks` counts those of a shared stage.
    counts_match: bool,
    open: Option<OpenWindow>,
    keyboard: Keyboard,
    /// Until there is a screen to put them on.
    tools: Tools,
    /// A mouse can report many places between two frames, and only the last one before another event matters.
    pending_move: Option<InputEvent>,
    /// During a replay, the size that the window was last asked to take.
    replayed_size: Option<Vec2>,
    /// When the world was last advanced.
    clock: Instant,
    pub reload: Option<&'a mut Reload>,
    pub result: Result<(), RunError>,
}

impl<'a> Driver<'a> {
    pub fn new(
        proxy: EventLoopProxy<UserEvent>,
        session: &'a mut Session,
        settings: &'a Settings,
        options: &'a Options,
        render_options: RenderOptions,
        script: &'a Script,
        tools: Tools,
    ) -> Self {
        let is_networked = session.host_io.network.outcome(&session.world).is_some();
        let counts_match = is_networked && options.ticks.is_some() && options.replay.is_none();
        Self {
            proxy,
            session,
            settings,
            options,
            render_options,
            player: ScriptPlayer::new(script, options.ticks.filter(|_| !counts_match)),
            counts_match,
            open: None,
            keyboard: Keyboard::new(Platform::CURRENT),
            tools,
            pending_move: None,
            replayed_size: None,
            clock: Instant::now(),
            reload: None,
            result: Ok(()),
        }
    }

    fn open_window(&mut self, event_loop: &ActiveEventLoop) -> Result<(), RunError> {
        let open = OpenWindow::new(
            event_loop,
            self.proxy.clone(),
            self.settings,
            self.session.world.screen_size(),
            self.options.scale,
            self.render_options.clone(),
            std::mem::take(&mut self.tools),
        )?;
        // A script cannot close a dialog of the system.
        if self.options.script.is_none() {
            self.session.host_io.file_dialogs.parent = Arc::downgrade(&open.window);
        }
        if let Some(WindowPlace { position, is_maximized }) =
            self.reload.as_ref().and_then(|it| it.window_place())
        {
            position
                .into_iter()
                .for_each(|(x, y)| open.window.set_outer_position(PhysicalPosition::new(x, y)));
            open.window.set_maximized(is_maximized);
        }
        let pixels = self.open.insert(open).pixels;
        self.clock = Instant::now();
        self.resize(pixels);
        Ok(())
    }

    fn resize(&mut self, pixels: PhysicalSize<u32>) {
        let Some(open) = &mut self.open else { return };
        open.resize(pixels);
        let (size, scale) = (open.logical_size(), open.scale_factor());
        if (size, scale) != (self.session.world.screen_size(), self.session.world.scale_factor()) {
            self.dispatch(InputEvent::Resized(size, scale));
        }
    }

    /// Runs the ticks that are due first, so that the event is stamped with the tick at which it came.
    fn dispatch(&mut self, event: InputEvent) {
        if matches!(event, InputEvent::MouseMoved(_)) {
            self.pending_move = Some(event);
        } else {
            self.catch_up();
            self.deliver(event);
        }
    }

    /// A window that opens behind others is never told that it lacks the focus, and its pads must wait too.
    #[cfg(feature = "gamepad")]
    fn dispatch_pad(&mut self, event: InputEvent) {
        if self.session.world.is_app_focused()
            && self.open.as_ref().is_some_and(|open| !open.window.has_focus())
        {
            self.dispatch(InputEvent::FocusLost);
        }
        self.dispatch(event);
    }

    fn deliver(&mut self, event: InputEvent) {
        let Some(open) = &mut self.open else { return };
        if open.screen.tools.handle_event(self.session, &event) {
            return;
        }
        let is_escape =
            event.keystroke(Modifiers::NONE).is_some_and(|stroke| stroke.logical() == Key::Escape);
        match self.session.replay_end() {
            Some(end) if is_escape => self.session.run_ticks(end - self.session.world.elapsed_ticks()),
            _ => self.session.dispatch(event),
        }
    }

    fn speed(&self) -> f64 {
        self.open.as_ref().map_or(1.0, |open| open.screen.tools.speed())
    }

    fn catch_up(&mut self) {
        let now = Instant::now();
        let (elapsed, speed) = (now - std::mem::replace(&mut self.clock, now), self.speed());
        self.session.advance(elapsed.mul_f64(speed), self.player.stop);
        self.open.iter_mut().for_each(|open| open.screen.tools.pass(elapsed));
        if speed == 0.0 {
            self.player.wait_paused(elapsed, self.session.world.tick_rate());
        }
        if let Some(event) = self.pending_move.take() {
            self.deliver(event);
        }
    }

    fn update_tools(&mut self) {
        let commands = self.open.as_mut().map(|open| open.screen.update_tools(self.session));
        for command in commands.into_iter().flatten() {
            let pixels = self.open.as_mut().and_then(|open| open.placement.run(&open.window, command));
            pixels.into_iter().for_each(|pixels| self.resize(pixels));
        }
    }

    /// During a replay the window takes the world's size, and afterwards the world takes the window's again.
    fn follow_replay(&mut self) {
        let size = self.session.replay_end().map(|_| self.session.world.screen_size());
        let Some(open) = self.open.as_ref().filter(|_| size != self.replayed_size) else { return };
        let granted =
            size.filter(|&size| size != open.logical_size()).and_then(|size| open.request_size(size));
        self.replayed_size = size;
        self.resize(granted.unwrap_or(open.pixels));
    }

    /// Plays the script as far as its next wait. Returns whether `--ticks` has run out.
    fn play_script(&mut self) -> Result<bool, RunError> {
        if self.session.replay.as_ref().is_some_and(|replay| replay.source.is_some()) {
            return Ok(false);
        }
        while let Some(open) = &mut self.open {
            let (line, command) = match self.player.advance(self.session.world.elapsed_ticks()) {
                Next::Command(line, command) => (line, command),
                Next::Wait if self.counts_match && self.player.stop.is_none() => {
                    let outcome = self.session.host_io.network.outcome(&self.session.world);
                    return outcome.unwrap_or(Ok(true)).map_err(RunError::Failed);
                }
                Next::Wait => break,
                Next::Exit => return Ok(true),
            };
            if self.player.needs_focus(command) && !self.session.world.is_app_focused() {
                open.screen.dispatch(self.session, InputEvent::FocusGained);
            }
            perform(command, self.session, &mut open.screen)
                .map_err(|error| self.player.script.failure(line, &error))?;
            if let Command::Resize(size) = command
                && !open.screen.is_empty
                && let Some(pixels) = open.request_size(*size)
            {
                self.resize(pixels);
            }
            self.update_tools();
        }
        Ok(false)
    }

    fn redraw(&mut self) -> Result<(), RunError> {
        self.catch_up();
        self.update_tools();
        let fraction = if self.speed() == 0.0 { 1.0 } else { self.session.world.tick_fraction() };
        self.open.as_mut().map_or(Ok(()), |open| open.draw(&mut self.session.world, fraction))?;
        self.reload.iter_mut().for_each(|reload| reload.note_frame());
        Ok(())
    }

    /// Leaves the run to a program that `--watch` has built. Returns whether there is one.
    fn hand_over(&mut self) -> Result<bool, RunError> {
        let reload = self.reload.as_mut().filter(|reload| reload.is_built());
        let Some((reload, open)) = reload.zip(self.open.as_ref()) else { return Ok(false) };
        let position = open.window.outer_position().ok().map(Into::into);
        reload.hand_over(self.session, WindowPlace { position, is_maximized: open.window.is_maximized() })?;
        Ok(true)
    }

    /// Asks for a frame if one is due, and says when to wake.
    fn schedule(&mut self) -> Option<Instant> {
        let (speed, session) = (self.speed(), &*self.session);
        let open = self.open.as_mut()?;
        let scale = open.scale_factor();
        let wanted = open.screen.tools.requests(&session.requests);
        open.requests.apply(&open.window, &wanted, is_typing_secret(&session.world), scale);
        open.requests.set_title(&open.window, session.world.window_title());
        let frame = open.schedule_frame(&session.world, is_interpolating(&session.world) && speed > 0.0);
        let waits =
            session.time_until_due().into_iter().chain(self.player.stop.map(|stop| session.time_until(stop)));
        let ticks =
            waits.filter(|_| speed > 0.0).filter_map(|wait| self.clock.checked_add(wait.div_f64(speed)));
        ticks.chain(frame).chain(open.screen.tools.next_update()).min()
    }

    fn finish(&mut self, event_loop: &ActiveEventLoop, result: Result<(), RunError>) {
        if let Some(mut open) = self.open.take() {
            let written = result.and_then(|()| write_outputs(self.session, &mut open.screen, self.options));
            self.result = written.and(open.screen.close().map_err(RunError::from));
        } else if self.result.is_ok() {
            self.result = result;
        }
        // X11 hands the clipboard's content over when its owner goes, which needs the connection.
        self.session.clipboard = Box::new(String::new());
        event_loop.exit();
    }
}

impl ApplicationHandler<UserEvent> for Driver<'_> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.open.is_none()
            && !event_loop.exiting()
            && let Err(error) = self.open_window(event_loop)
        {
            self.finish(event_loop, Err(error));
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(open) = &mut self.open else { return };
        open.access.observe(&open.window, &event);
        if event == WindowEvent::Focused(true) {
            open.placement.note_focused(&open.window);
        }
        if matches!(
            event,
            WindowEvent::Moved(_) | WindowEvent::Resized(_) | WindowEvent::ScaleFactorChanged { .. }
        ) {
            open.pacer.invalidate_rate(Instant::now());
        }
        match event {
            WindowEvent::RedrawRequested => {
                if let Err(error) = self.redraw() {
                    self.finish(event_loop, Err(error));
                }
            }
            WindowEvent::Resized(pixels) => {
                let restored = open.placement.note_resized(&open.window);
                self.resize(restored.unwrap_or(pixels));
            }
            WindowEvent::ScaleFactorChanged { .. } => {
                let pixels = open.pixels;
                self.resize(pixels);
            }
            WindowEvent::Occluded(is_occluded) => open.is_occluded = is_occluded,
            WindowEvent::CloseRequested => self.dispatch(close::request()),
            WindowEvent::Destroyed => self.finish(event_loop, Ok(())),
            event => {
                let is_typing = open.screen.tools.requests(&self.session.requests).text_area.is_some();
                for event in translate(event, &mut self.keyboard, open.scale_factor(), is_typing) {
                    let stroke =
                        event.keystroke(Modifiers::NONE).filter(|_| Platform::CURRENT == Platform::MacOs);
                    match stroke.and_then(MenuCommand::of) {
                        Some(MenuCommand::Hide) => macos::hide(event_loop),
                        Some(MenuCommand::HideOthers) => macos::hide_others(event_loop),
                        _ => self.dispatch(event),
                    }
                }
            }
        }
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        if let DeviceEvent::MouseMotion { delta: (x, y) } = event
            && self
                .open
                .as_ref()
                .is_some_and(|open| open.screen.tools.requests(&self.session.requests).is_pointer_locked)
        {
            self.dispatch(InputEvent::RawMotion(Vec2::new(x as f32, y as f32)));
        }
    }

    fn user_event(&mut self, _: &ActiveEventLoop, wake: UserEvent) {
        match wake {
            #[cfg(feature = "gamepad")]
            UserEvent::Pad(event) => self.dispatch_pad(event),
            UserEvent::Files => {}
            UserEvent::Access(event) => {
                if let Some(event) = self.open.as_mut().and_then(|open| open.access.on_event(event)) {
                    self.dispatch(event);
                }
            }
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        if self.open.is_none() {
            return;
        }
        self.catch_up();
        self.update_tools();
        self.follow_replay();
        let is_over = self.play_script().and_then(|is_over| Ok(is_over || self.hand_over()?));
        self.session.print_faults();
        match is_over {
            Ok(false) if !self.session.world.has_quit() => {
                let access = self.open.as_mut().and_then(|open| open.access.update(&mut self.session.world));
                let due = self.schedule().into_iter().chain(access).min();
                event_loop.set_control_flow(due.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
            }
            result => self.finish(event_loop, result.map(drop)),
        }
    }

    fn exiting(&mut self, event_loop: &ActiveEventLoop) {
        self.finish(event_loop, Ok(()));
        // After Quit in the Dock of macOS, the process ends without the loop returning.
        self.session.finish();
        self.session.print_faults();
    }
}

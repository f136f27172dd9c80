//! One turn of the event loop: the events and ticks that are due, a frame if anything changed, then sleep.

use std::sync::Arc;
use std::time::{Duration, Instant};

use glam::Vec2;
use viewfinder_core::CanvasId;
use viewfinder_core::internal::displays::DisplayId;
use viewfinder_core::internal::nodes::is_interpolating;
use viewfinder_input::{Input as _, InputEvent, Key, Modifiers};
use viewfinder_render::RenderOptions;
use winit::application::ApplicationHandler;
use winit::event::{DeviceEvent, DeviceId, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoopProxy};
use winit::window::{Window, WindowId};

use super::crossing::{Crossing, Sourced};
use super::keyboard::{Keyboard, Platform};
use super::macos::{self, MenuCommand};
use super::script_player::{Next, ScriptPlayer};
use super::translate::translate;
use super::windows::Windows;
use crate::app::cli::Options;
use crate::app::close;
use crate::app::settings::Settings;
use crate::devtools::overlay::Tools;
use crate::devtools::reload::{Reload, WindowPlace};
use crate::error::RunError;
use crate::session::Session;
use crate::session::headless::write_outputs;
use crate::testing::script::command::Script;
use crate::testing::script::play::perform;

/// The longest that a turn sleeps while Windows drags a window.
const DRAG_SLEEP: Duration = Duration::from_millis(8);

/// What other threads send to the loop.
pub(crate) enum UserEvent {
    #[cfg(any(feature = "gamepad", feature = "midi-input"))]
    Pad(InputEvent),
    /// A load, a changed file or a save has a result, which the session fetches.
    Files,
    Access(accesskit_winit::Event),
    #[cfg(target_os = "macos")]
    Quit,
}

impl From<accesskit_winit::Event> for UserEvent {
    fn from(event: accesskit_winit::Event) -> Self {
        Self::Access(event)
    }
}

pub(super) struct Driver<'a> {
    pub proxy: EventLoopProxy<UserEvent>,
    pub session: &'a mut Session,
    pub settings: &'a Settings,
    pub options: &'a Options,
    pub render_options: RenderOptions,
    player: ScriptPlayer<'a>,
    /// Whether `--ticks` counts those of a shared stage.
    counts_match: bool,
    pub open: Option<Windows>,
    /// The displays for which the system gave no window.
    pub refused: Vec<DisplayId>,
    /// The screen of the app's window that was last known to have the keyboard, or asked to take it.
    pub focused: Option<CanvasId>,
    crossing: Crossing,
    /// A window has been moved or resized since the loop last turned.
    is_being_dragged: bool,
    keyboard: Keyboard,
    /// Until there is a screen to put them on.
    pub tools: Tools,
    /// A mouse can report many places between two frames, and only the last one before another event matters.
    pending_move: Option<Sourced>,
    /// When the world was last advanced.
    pub clock: Instant,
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
            refused: Vec::new(),
            focused: None,
            crossing: Crossing::default(),
            is_being_dragged: false,
            keyboard: Keyboard::new(Platform::CURRENT),
            tools,
            pending_move: None,
            clock: Instant::now(),
            reload: None,
            result: Ok(()),
        }
    }

    /// Runs the ticks that are due first, so that the event is stamped with the tick at which it came.
    pub(super) fn dispatch(&mut self, sourced: Sourced) {
        if matches!(sourced.1, InputEvent::MouseMoved(_)) {
            self.pending_move = Some(sourced);
        } else {
            self.catch_up();
            self.deliver(sourced);
        }
    }

    /// Dispatches what the user did in a window, which may be the start of going to another.
    fn dispatch_input(&mut self, index: usize, event: InputEvent) {
        let Some(open) = &self.open else { return };
        let (window, is_held) = (&open.all[index], self.crossing.is_mouse_held());
        let mut sourced = (window.id.clone(), event);
        if let InputEvent::MouseMoved(point) = sourced.1 {
            self.crossing.is_mouse_lost = is_held && window.place.is_none() && !window.contains(point);
            let under = is_held.then(|| open.under(index, point)).flatten();
            sourced = under.map_or(sourced, |(id, point)| (id.clone(), InputEvent::MouseMoved(point)));
        }
        self.crossing
            .pass(sourced, open.all.len() > 1)
            .into_iter()
            .for_each(|sourced| self.dispatch(sourced));
    }

    /// A window that opens behind others is never told that it lacks the focus, and its pads must wait too.
    #[cfg(any(feature = "gamepad", feature = "midi-input"))]
    fn dispatch_pad(&mut self, event: InputEvent) {
        if self.session.world.is_app_focused()
            && self.open.as_ref().is_some_and(|open| !open.all.iter().any(|it| it.window.has_focus()))
        {
            self.dispatch((DisplayId::main(), InputEvent::FocusLost));
        }
        self.dispatch((DisplayId::main(), event));
    }

    fn deliver(&mut self, (display, event): Sourced) {
        let Some(open) = &mut self.open else { return };
        open.all.iter_mut().for_each(|window| window.access.invalidate());
        if open.screen.tools.handle_event(self.session, &display, &event) {
            return;
        }
        let is_escape =
            event.keystroke(Modifiers::NONE).is_some_and(|stroke| stroke.logical() == Key::Escape);
        match self.session.replay_end() {
            Some(end) if is_escape => self.session.run_ticks(end - self.session.world.elapsed_ticks()),
            _ => self.session.dispatch_from(&display, event),
        }
    }

    fn request_close(&mut self, display: &DisplayId) {
        self.catch_up();
        self.open.iter_mut().for_each(|open| open.screen.request_close(self.session, display));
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
            let main = self.open.as_mut().map(|open| &mut open.all[0]);
            let pixels = main.and_then(|main| main.placement.run(&main.window, command));
            pixels.into_iter().for_each(|pixels| self.resize(0, pixels));
        }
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
            self.update_tools();
        }
        Ok(false)
    }

    fn redraw(&mut self, index: usize) -> Result<(), RunError> {
        self.catch_up();
        self.update_tools();
        let fraction = if self.speed() == 0.0 { 1.0 } else { self.session.world.tick_fraction() };
        self.open.as_mut().map_or(Ok(()), |open| open.draw(index, &mut self.session.world, fraction))?;
        self.reload.iter_mut().for_each(|reload| reload.note_frame());
        Ok(())
    }

    /// Leaves the run to a program that `--watch` has built. Returns whether there is one.
    fn hand_over(&mut self) -> Result<bool, RunError> {
        let reload = self.reload.as_mut().filter(|reload| reload.is_built());
        let Some((reload, open)) = reload.zip(self.open.as_ref().map(|open| &open.all[0])) else {
            return Ok(false);
        };
        let position = open.window.outer_position().ok().map(Into::into);
        reload.hand_over(self.session, WindowPlace { position, is_maximized: open.window.is_maximized() })?;
        Ok(true)
    }

    /// Asks for a frame if one is due, and says when to wake.
    fn schedule(&mut self) -> Option<Instant> {
        let (speed, session) = (self.speed(), &*self.session);
        let open = self.open.as_mut()?;
        let frame = open.schedule(&session.world, is_interpolating(&session.world) && speed > 0.0);
        let waits =
            session.time_until_due().into_iter().chain(self.player.stop.map(|stop| session.time_until(stop)));
        let ticks =
            waits.filter(|_| speed > 0.0).filter_map(|wait| self.clock.checked_add(wait.div_f64(speed)));
        ticks.chain(frame).chain(open.screen.tools.next_update()).chain(self.crossing.deadline()).min()
    }

    /// Does all that is due, and says when more will be.
    fn turn(&mut self, event_loop: &ActiveEventLoop) -> Option<Instant> {
        self.open.as_ref()?;
        if self.crossing.deadline().is_some_and(|deadline| deadline <= Instant::now()) {
            self.crossing.take().into_iter().for_each(|sourced| self.dispatch(sourced));
        }
        self.catch_up();
        self.update_tools();
        let is_over = self.play_script().and_then(|is_over| Ok(is_over || self.hand_over()?));
        self.session.print_faults();
        match is_over {
            Ok(false) if !self.session.world.has_quit() => {
                self.follow_displays(event_loop);
                self.apply_requests(event_loop).into_iter().chain(self.schedule()).min()
            }
            result => {
                self.finish(event_loop, result.map(drop));
                None
            }
        }
    }

    /// While the user drags a window's frame, Windows runs a loop of its own, in which winit only reports that window's
    /// moves and redraws. So each redraw stands in for a turn, and asks for the next while anything is due.
    fn turn_while_dragged(&mut self, event_loop: &ActiveEventLoop, window: &Window) {
        if let Some(due) = self.turn(event_loop) {
            std::thread::sleep(due.saturating_duration_since(Instant::now()).min(DRAG_SLEEP));
            window.request_redraw();
        }
    }

    /// Notes what an event tells of a window's focus, place and cursor, whatever else is done with it.
    fn observe(&mut self, index: usize, event: &WindowEvent) {
        let Some(Windows { all, pacer, .. }) = &mut self.open else { return };
        let open = &mut all[index];
        let window = Arc::clone(&open.window);
        open.access.observe(&window, event);
        match *event {
            WindowEvent::Focused(true) => {
                open.placement.note_focused(&window);
                open.read_place();
                open.focused_at = Instant::now();
                self.focused = self.session.world.display(&open.id.name).filter(|_| !open.id.is_of_overlay);
                self.own_file_dialogs(&window);
            }
            WindowEvent::Moved(_) | WindowEvent::Resized(_) | WindowEvent::ScaleFactorChanged { .. } => {
                open.read_place();
                open.requests.note_moved();
                pacer.invalidate_rate(Instant::now());
                if cfg!(windows) {
                    self.is_being_dragged = true;
                    window.request_redraw();
                }
            }
            WindowEvent::CursorMoved { position, .. } => open.requests.note_cursor(&window, Some(position)),
            WindowEvent::CursorLeft { .. } => open.requests.note_cursor(&window, None),
            _ => {}
        }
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
            && let Err(error) = self.open_main_window(event_loop)
        {
            self.finish(event_loop, Err(error));
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, id: WindowId, event: WindowEvent) {
        let Some(index) = self.open.as_ref().and_then(|open| open.index_of(id)) else { return };
        self.observe(index, &event);
        let Some(windows) = &mut self.open else { return };
        let open = &mut windows.all[index];
        let window = Arc::clone(&open.window);
        match event {
            WindowEvent::RedrawRequested => match self.redraw(index) {
                Err(error) => self.finish(event_loop, Err(error)),
                Ok(()) if self.is_being_dragged => self.turn_while_dragged(event_loop, &window),
                Ok(()) => {}
            },
            WindowEvent::Resized(pixels) => {
                let restored = open.placement.note_resized(&window);
                self.resize(index, restored.unwrap_or(pixels));
            }
            // The size in pixels for the new scale factor follows, so the two are reported together in the next turn.
            // With `--scale` the monitor's scale factor counts for nothing, and the pixels stay.
            WindowEvent::ScaleFactorChanged { mut inner_size_writer, .. } if self.options.scale.is_some() => {
                _ = inner_size_writer.request_inner_size(open.pixels);
            }
            WindowEvent::Occluded(is_occluded) => {
                open.is_occluded = is_occluded;
                windows.note_visibility(index);
            }
            WindowEvent::Destroyed if index == 0 => self.finish(event_loop, Ok(())),
            WindowEvent::CloseRequested | WindowEvent::Destroyed => {
                let display = open.id.clone();
                if event == WindowEvent::Destroyed {
                    windows.remove(index);
                }
                self.request_close(&display);
            }
            event => {
                let is_typing = windows.screen.tools.requests(&self.session.requests).text_area.is_some();
                for event in translate(event, &mut self.keyboard, open.scale_factor(), is_typing) {
                    let stroke =
                        event.keystroke(Modifiers::NONE).filter(|_| Platform::CURRENT == Platform::MacOs);
                    match stroke.and_then(MenuCommand::of) {
                        Some(MenuCommand::Hide) => macos::hide(event_loop),
                        Some(MenuCommand::HideOthers) => macos::hide_others(event_loop),
                        _ if event == close::request() => self.request_close(&DisplayId::main()),
                        _ => self.dispatch_input(index, event),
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
            self.dispatch((DisplayId::main(), InputEvent::RawMotion(Vec2::new(x as f32, y as f32))));
        }
    }

    fn user_event(&mut self, _: &ActiveEventLoop, wake: UserEvent) {
        match wake {
            #[cfg(any(feature = "gamepad", feature = "midi-input"))]
            UserEvent::Pad(event) => self.dispatch_pad(event),
            UserEvent::Files => {}
            UserEvent::Access(event) => {
                let Some(open) = &mut self.open else { return };
                let Some(window) = open.index_of(event.window_id).map(|index| &mut open.all[index]) else {
                    return;
                };
                let sourced = window.access.on_event(event).map(|event| (window.id.clone(), event));
                sourced.into_iter().for_each(|sourced| self.dispatch(sourced));
            }
            #[cfg(target_os = "macos")]
            UserEvent::Quit => self.request_close(&DisplayId::main()),
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        self.is_being_dragged = false;
        let due = self.turn(event_loop);
        event_loop.set_control_flow(due.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
    }

    fn exiting(&mut self, event_loop: &ActiveEventLoop) {
        self.finish(event_loop, Ok(()));
        // When macOS terminates the app, the process ends without the loop returning.
        self.session.finish();
        self.session.print_faults();
    }
}

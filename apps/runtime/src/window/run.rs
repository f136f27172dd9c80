//! The event loop: the events and ticks that are due, a frame if anything changed, then sleep.

use std::sync::Arc;
use std::time::{Duration, Instant};

use glam::Vec2;
use viewfinder_core::FrameRequest;
use viewfinder_core::internal::nodes::is_interpolating;
use viewfinder_input::{InputEvent, Key};
use viewfinder_render::{RenderOptions, internal as presenting};
use winit::application::ApplicationHandler;
use winit::dpi::{LogicalSize, PhysicalSize, Size};
use winit::event::{DeviceEvent, DeviceId, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, DeviceEvents, EventLoop, EventLoopProxy};
use winit::window::{Window, WindowId};

use super::access::Access;
use super::clipboard::SystemClipboard;
use super::placement::Placement;
use super::requests::WindowRequests;
use super::translate::Translator;
use crate::app::cli::Options;
use crate::app::close;
use crate::app::frame_rate::count_frame;
use crate::app::settings::Settings;
use crate::devtools::overlay::Tools;
use crate::error::RunError;
use crate::session::Session;
use crate::session::headless::write_outputs;
use crate::session::screen::Screen;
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

pub(crate) fn open_event_loop() -> Result<EventLoop<UserEvent>, RunError> {
    EventLoop::with_user_event().build().map_err(|why| {
        if matches!(why, winit::error::EventLoopError::RecreationAttempt) {
            return RunError::Failed(
                "a process can run only one app in a window; change its scene instead".into(),
            );
        }
        // winit puts a place in its own source before the cause.
        let why = why.to_string();
        let why = why.rsplit_once(": ").map_or(&*why, |(_, cause)| cause).trim_end_matches('.');
        RunError::Failed(format!(
            "there is no display to open a window on ({why}); run it on a desktop, or pass --headless"
        ))
    })
}

pub(crate) fn run(
    event_loop: EventLoop<UserEvent>,
    session: &mut Session,
    settings: &Settings,
    options: &Options,
    render_options: RenderOptions,
    script: &Script,
    tools: Tools,
) -> Result<(), RunError> {
    #[cfg(feature = "gamepad")]
    {
        let proxy = event_loop.create_proxy();
        super::gamepad::listen(move |event| proxy.send_event(UserEvent::Pad(event)).is_ok());
    }
    let proxy = std::sync::Mutex::new(event_loop.create_proxy());
    let wake = move || _ = proxy.lock().map(|proxy| proxy.send_event(UserEvent::Files).is_ok());
    session.host_io.go_live(&session.world, Arc::new(wake));
    session.clipboard = Box::<SystemClipboard>::default();
    let mut driver = Driver {
        proxy: event_loop.create_proxy(),
        session,
        settings,
        options,
        render_options,
        script,
        next_command: 0,
        stop: None,
        is_on_last_wait: false,
        open: None,
        translator: Translator::default(),
        tools,
        paused_for: Duration::ZERO,
        pending_move: None,
        replayed_size: None,
        clock: Instant::now(),
        result: Ok(()),
    };
    event_loop
        .run_app(&mut driver)
        .map_err(|why| RunError::Failed(format!("the window system failed: {why}")))?;
    driver.result
}

struct Open {
    // Before the window, so that the swapchain goes first.
    screen: Screen,
    access: Access,
    window: Arc<Window>,
    requests: WindowRequests,
    placement: Placement,
    pixels: PhysicalSize<u32>,
    is_occluded: bool,
    /// A redraw was asked for, and has not come yet.
    awaits_redraw: bool,
    next_frame: Instant,
    frame_period: Duration,
}

struct Driver<'a> {
    proxy: EventLoopProxy<UserEvent>,
    session: &'a mut Session,
    settings: &'a Settings,
    options: &'a Options,
    render_options: RenderOptions,
    script: &'a Script,
    next_command: usize,
    /// The tick that the script or `--ticks` is waiting for.
    stop: Option<u64>,
    is_on_last_wait: bool,
    open: Option<Open>,
    translator: Translator,
    /// Until there is a screen to put them on.
    tools: Tools,
    /// The part of a tick that a script has waited while the tools had the app paused.
    paused_for: Duration,
    /// A mouse can report many places between two frames, and only the last one before another event matters.
    pending_move: Option<InputEvent>,
    /// During a replay, the size that the window was last asked to take.
    replayed_size: Option<Vec2>,
    /// When the world was last advanced.
    clock: Instant,
    result: Result<(), RunError>,
}

impl Driver<'_> {
    fn window_size(&self, logical: Vec2) -> Size {
        match self.options.scale {
            Some(scale) => PhysicalSize::new((logical.x * scale).round(), (logical.y * scale).round()).into(),
            None => LogicalSize::new(logical.x, logical.y).into(),
        }
    }

    fn open_window(&mut self, event_loop: &ActiveEventLoop) -> Result<(), RunError> {
        let mut attributes = Window::default_attributes()
            .with_title(&self.settings.title)
            .with_inner_size(self.window_size(self.session.world.screen_size()))
            .with_resizable(self.settings.is_resizable)
            .with_visible(false);
        attributes.min_inner_size = self.settings.min_size.map(|size| self.window_size(size));
        let window = event_loop.create_window(attributes);
        let window = Arc::new(
            window
                .map_err(|why| RunError::Failed(format!("cannot open a window ({why}); try --headless")))?,
        );
        let (target, options) = (Arc::clone(&window), self.render_options.clone());
        let mut screen = Screen::new(
            Box::new(move || {
                presenting::window_renderer(Arc::clone(&target), target.inner_size().into(), &options)
            }),
            std::mem::take(&mut self.tools),
        );
        screen.open()?;
        let access = Access::new(event_loop, &window, &self.settings.title, self.proxy.clone());
        window.set_visible(true);
        event_loop.listen_device_events(DeviceEvents::WhenFocused);
        let (pixels, next_frame, frame_period) =
            (window.inner_size(), Instant::now(), self.frame_period(&window));
        let (requests, placement) = (WindowRequests::default(), Placement::of(&window));
        self.open = Some(Open {
            screen,
            access,
            window,
            requests,
            placement,
            pixels,
            is_occluded: false,
            awaits_redraw: false,
            next_frame,
            frame_period,
        });
        self.clock = Instant::now();
        self.resize(pixels);
        Ok(())
    }

    /// The least time between frames. Some displays never make a swapchain wait, so vsync is also kept by the clock,
    /// a little faster than the display, which then sets the pace where it can.
    fn frame_period(&self, window: &Window) -> Duration {
        let refresh = window.current_monitor().and_then(|monitor| monitor.refresh_rate_millihertz());
        let refresh =
            refresh.filter(|&rate| rate >= 10_000).map_or(60.0, |rate| f64::from(rate) / 1000.0) * 1.05;
        let caps =
            self.settings.frame_cap.map(f64::from).into_iter().chain(self.settings.vsync.then_some(refresh));
        caps.reduce(f64::min).map_or(Duration::ZERO, |rate| Duration::from_secs_f64(1.0 / rate))
    }

    fn scale_factor(&self) -> f32 {
        self.options.scale.or_else(|| Some(self.open.as_ref()?.window.scale_factor() as f32)).unwrap_or(1.0)
    }

    fn resize(&mut self, pixels: PhysicalSize<u32>) {
        let scale = self.scale_factor();
        let Some(open) = &mut self.open else { return };
        open.pixels = pixels;
        open.screen.is_empty = pixels.width == 0 || pixels.height == 0;
        if let Some(renderer) = &mut open.screen.renderer {
            presenting::resize(renderer, pixels.into());
        }
        let size = Vec2::new(pixels.width as f32, pixels.height as f32) / scale;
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
            if event == close::request() {
                self.session.take_over();
            }
            self.deliver(event);
        }
    }

    fn deliver(&mut self, event: InputEvent) {
        let Some(open) = &mut self.open else { return };
        if open.screen.tools.handle_event(self.session, &event) {
            return;
        }
        match (self.session.replay_end(), event) {
            (Some(end), InputEvent::KeyDown(Key::Escape, _)) => {
                self.session.run_ticks(end - self.session.world.elapsed_ticks());
            }
            (_, event) => self.session.dispatch(event),
        }
    }

    fn speed(&self) -> f64 {
        self.open.as_ref().map_or(1.0, |open| open.screen.tools.speed())
    }

    fn catch_up(&mut self) {
        let now = Instant::now();
        let (elapsed, speed) = (now - std::mem::replace(&mut self.clock, now), self.speed());
        self.session.advance(elapsed.mul_f64(speed), self.stop);
        self.open.iter_mut().for_each(|open| open.screen.tools.pass(elapsed));
        if let Some(stop) = self.stop.as_mut().filter(|_| speed == 0.0) {
            let period = Duration::from_secs(1) / self.session.world.tick_rate();
            let ticks = (self.paused_for + elapsed).div_duration_f64(period) as u32;
            self.paused_for = (self.paused_for + elapsed).saturating_sub(period * ticks);
            *stop = stop.saturating_sub(ticks.into());
        }
        if let Some(event) = self.pending_move.take() {
            self.deliver(event);
        }
    }

    fn update_tools(&mut self) {
        let host_commands = self.open.as_mut().map(|open| open.screen.update_tools(self.session));
        for command in host_commands.into_iter().flatten() {
            let pixels = self.open.as_mut().and_then(|open| open.placement.run(&open.window, command));
            pixels.into_iter().for_each(|pixels| self.resize(pixels));
        }
    }

    /// During a replay the window takes the world's size, and afterwards the world takes the window's again.
    fn follow_replay(&mut self) {
        let size = self.session.replay_end().map(|_| self.session.world.screen_size());
        let Some(open) = self.open.as_ref().filter(|_| size != self.replayed_size) else { return };
        let shown = Vec2::new(open.pixels.width as f32, open.pixels.height as f32) / self.scale_factor();
        let granted = size
            .filter(|&size| size != shown)
            .and_then(|size| open.window.request_inner_size(self.window_size(size)));
        self.replayed_size = size;
        self.resize(granted.unwrap_or(open.pixels));
    }

    /// Plays the script as far as its next wait. Returns whether `--ticks` has run out.
    fn play_script(&mut self) -> Result<bool, RunError> {
        if self.session.replay.as_ref().is_some_and(|replay| replay.source.is_some()) {
            return Ok(false);
        }
        while self.stop.is_none_or(|stop| self.session.world.elapsed_ticks() >= stop) {
            let now = self.session.world.elapsed_ticks();
            self.stop = None;
            let Some((line, command)) = self.script.commands.get(self.next_command) else {
                let Some(ticks) = self.options.ticks else { break };
                if std::mem::replace(&mut self.is_on_last_wait, true) {
                    return Ok(true);
                }
                self.stop = Some(now + ticks);
                continue;
            };
            self.next_command += 1;
            if let Command::Wait(ticks) = command {
                self.stop = Some(now + ticks);
                continue;
            }
            let size = if let Command::Resize(size) = command { Some(self.window_size(*size)) } else { None };
            let Some(open) = &mut self.open else { break };
            perform(command, self.session, &mut open.screen)
                .map_err(|error| self.script.failure(*line, &error))?;
            if let Some(pixels) =
                size.filter(|_| !open.screen.is_empty).and_then(|size| open.window.request_inner_size(size))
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
        let (scale, world) = (self.scale_factor(), &mut self.session.world);
        let Some(open) = &mut self.open else { return Ok(()) };
        let now = Instant::now();
        open.next_frame = (open.next_frame + open.frame_period).max(now + open.frame_period / 2);
        let request =
            FrameRequest::new(open.pixels.width, open.pixels.height, scale).at_tick_fraction(fraction);
        let frames_before = open.screen.frames_drawn;
        open.screen.draw(world, request)?;
        if open.screen.frames_drawn > frames_before {
            count_frame(world, now);
        }
        // The window system asks when part of the window was uncovered.
        let was_asked_for = std::mem::take(&mut open.awaits_redraw);
        if !was_asked_for
            && open.screen.frames_drawn == frames_before
            && frames_before > 0
            && !open.screen.is_empty
        {
            open.screen.present_again(world, request)?;
        }
        Ok(())
    }

    /// Asks for a frame if one is due, and says when to wake.
    fn plan(&mut self) -> Option<Instant> {
        let (scale, speed, session) = (self.scale_factor(), self.speed(), &*self.session);
        let open = self.open.as_mut()?;
        open.requests.apply(&open.window, &open.screen.tools.requests(&session.requests), scale);
        let is_seen = !open.screen.is_empty && !open.is_occluded;
        let wants_frame = open.screen.needs_frame(&session.world)
            || is_interpolating(&session.world) && speed > 0.0
            || open.screen.renderer.as_ref().is_some_and(presenting::needs_present);
        let frame_due = (is_seen && wants_frame && !open.awaits_redraw).then_some(open.next_frame);
        let is_due_now = frame_due.is_some_and(|due| due <= Instant::now());
        if is_due_now {
            open.awaits_redraw = true;
            open.window.request_redraw();
        }
        let waits =
            session.time_until_due().into_iter().chain(self.stop.map(|stop| session.time_until(stop)));
        let ticks =
            waits.filter(|_| speed > 0.0).filter_map(|wait| self.clock.checked_add(wait.div_f64(speed)));
        ticks.chain(frame_due.filter(|_| !is_due_now)).chain(open.screen.tools.next_update()).min()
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
                let (pixels, window) = (open.pixels, Arc::clone(&open.window));
                let period = self.frame_period(&window);
                self.open.iter_mut().for_each(|open| open.frame_period = period);
                self.resize(pixels);
            }
            WindowEvent::Occluded(is_occluded) => open.is_occluded = is_occluded,
            WindowEvent::CloseRequested => self.dispatch(close::request()),
            WindowEvent::Destroyed => self.finish(event_loop, Ok(())),
            event => {
                let scale = self.scale_factor();
                self.translator.translate(event, scale).into_iter().for_each(|event| self.dispatch(event));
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
            UserEvent::Pad(event) => self.dispatch(event),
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
        let is_over = self.play_script();
        self.session.print_faults();
        match is_over {
            Ok(false) if !self.session.world.has_quit() => {
                let access = self.open.as_mut().and_then(|open| open.access.update(&mut self.session.world));
                let due = self.plan().into_iter().chain(access).min();
                event_loop.set_control_flow(due.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
            }
            result => self.finish(event_loop, result.map(drop)),
        }
    }

    fn exiting(&mut self, event_loop: &ActiveEventLoop) {
        self.finish(event_loop, Ok(()));
        // After Quit in the menu of macOS, the process ends without the loop returning.
        self.session.finish();
        self.session.print_faults();
    }
}

//! Keeps the windows of the system and the displays of the worlds alike, in both directions.

use std::sync::Arc;
use std::time::{Duration, Instant};

use viewfinder_core::internal::displays::{DisplayId, display_state};
use viewfinder_input::{Input as _, InputEvent};
use viewfinder_ui::is_typing_secret;
use winit::dpi::{PhysicalPosition, PhysicalSize};
use winit::event_loop::{ActiveEventLoop, DeviceEvents};
use winit::window::Window;

use super::driver::Driver;
use super::open_window::{Known, OpenWindow};
use super::windows::Windows;
use crate::app::title::WindowTitle as _;
use crate::devtools::reload::WindowPlace;
use crate::error::RunError;

/// How soon to ask again for a pointer that the system would not hand over.
const GRAB_RETRY: Duration = Duration::from_millis(100);

impl Driver<'_> {
    fn open_window(&self, event_loop: &ActiveEventLoop, id: DisplayId) -> Result<OpenWindow, RunError> {
        let world = &self.session.world;
        let state = match &self.open {
            Some(open) => open.screen.state(world, &id),
            None => display_state(world, world.screen()),
        };
        let state = state.ok_or_else(|| RunError::Failed(format!("the display {:?} has closed", id.name)))?;
        OpenWindow::new(event_loop, self.proxy.clone(), self.settings, self.options.scale, id, &state)
    }

    pub(super) fn open_main_window(&mut self, event_loop: &ActiveEventLoop) -> Result<(), RunError> {
        let main = self.open_window(event_loop, DisplayId::main())?;
        let (window, pixels, tools) =
            (Arc::clone(&main.window), main.pixels, std::mem::take(&mut self.tools));
        self.open = Some(Windows::new(main, self.settings, self.render_options.clone(), tools)?);
        event_loop.listen_device_events(DeviceEvents::WhenFocused);
        self.own_file_dialogs(&window);
        if let Some(WindowPlace { position, is_maximized }) =
            self.reload.as_ref().and_then(|it| it.window_place())
        {
            position.into_iter().for_each(|(x, y)| window.set_outer_position(PhysicalPosition::new(x, y)));
            window.set_maximized(is_maximized);
        }
        self.clock = Instant::now();
        self.resize(0, pixels);
        Ok(())
    }

    fn add_window(&mut self, event_loop: &ActiveEventLoop, id: DisplayId) -> Result<(), RunError> {
        let window = self.open_window(event_loop, id)?;
        self.open.as_mut().map_or(Ok(()), |open| open.add(window))
    }

    /// Has the system's file dialogs open over this window.
    pub(super) fn own_file_dialogs(&mut self, window: &Arc<Window>) {
        // A script cannot close a dialog of the system.
        if self.options.script.is_none() {
            self.session.host_io.file_dialogs.parent = Arc::downgrade(window);
        }
    }

    /// Opens, closes, moves and resizes the windows as their worlds have them, and tells those what the system did.
    pub(super) fn follow_displays(&mut self, event_loop: &ActiveEventLoop) {
        let Some(open) = &mut self.open else { return };
        let wanted = open.screen.displays(&self.session.world);
        let main = Arc::clone(&open.all[0].window);
        while let Some(index) = open.all.iter().position(|window| !wanted.contains(&window.id)) {
            open.remove(index);
        }
        if self.session.host_io.file_dialogs.parent.strong_count() == 0 {
            self.own_file_dialogs(&main);
        }
        self.refused.retain(|id| wanted.contains(id));
        for id in wanted {
            let Some(open) = &mut self.open else { return };
            if let Some(index) = open.all.iter().position(|window| window.id == id) {
                let state = open.screen.state(&self.session.world, &id);
                let granted = state.and_then(|state| open.all[index].follow(event_loop, &state));
                granted.into_iter().for_each(|pixels| open.resize(index, pixels));
                self.report(index);
            } else if !self.refused.contains(&id)
                && let Err(error) = self.add_window(event_loop, id.clone())
            {
                tracing::error!("cannot show the display {:?}: {error}", id.name);
                self.refused.push(id);
            }
        }
    }

    pub(super) fn resize(&mut self, index: usize, pixels: PhysicalSize<u32>) {
        self.open.iter_mut().for_each(|open| open.resize(index, pixels));
        self.report(index);
    }

    /// Tells a window's world its size, scale factor and place, if those are news. A replay has its own until it ends.
    fn report(&mut self, index: usize) {
        let Some(open) = &mut self.open else { return };
        let window = &mut open.all[index];
        let is_replayed = self.session.replay.is_some() && !window.id.is_of_overlay;
        if !std::mem::replace(&mut window.needs_report, is_replayed) || is_replayed {
            return;
        }
        let (id, place, scale) = (window.id.clone(), window.place, window.scale_factor());
        let Some(state) = open.screen.state(&self.session.world, &id) else { return };
        let size = if window.awaits_size { state.size } else { window.logical_size() };
        let resized =
            ((size, scale) != (state.size, state.scale_factor)).then_some(InputEvent::Resized(size, scale));
        let moved = place.filter(|&place| Some(place) != state.place).map(InputEvent::Moved);
        resized.into_iter().chain(moved).for_each(|event| self.dispatch((id.clone(), event)));
        if let Some(open) = &mut self.open
            && let Some(state) = open.screen.state(&self.session.world, &id)
        {
            open.all[index].known = Known::of(&state);
        }
    }

    /// Gives each window its title, cursor and the like, and serves it to assistive tools. Says when to do so again.
    pub(super) fn apply_requests(&mut self, event_loop: &ActiveEventLoop) -> Option<Instant> {
        let (Windows { screen, all, .. }, session) = (self.open.as_mut()?, &mut *self.session);
        let (focused, of_all) = (session.world.focused_display(), screen.tools.requests(&session.requests));
        let has_moved = self.focused.replace(focused).is_some_and(|before| before != focused);
        let may_take_focus =
            has_moved && session.replay.is_none() && all.iter().any(|it| it.window.has_focus());
        let mut due = None;
        for open in all {
            let Some(state) = screen.state(&session.world, &open.id) else { continue };
            let (mut wanted, scale) = (of_all.clone(), open.scale_factor());
            if open.id.is_of_overlay || state.canvas != focused {
                (wanted.is_pointer_locked, wanted.is_pointer_confined, wanted.text_area) =
                    (false, false, None);
            } else if may_take_focus && !open.window.has_focus() {
                if open.window.is_minimized() == Some(true) {
                    open.window.set_minimized(false);
                }
                open.window.focus_window();
            }
            open.requests.apply((event_loop, &open.window), &wanted, is_typing_secret(&session.world), scale);
            open.requests.set_title(&open.window, state.title.unwrap_or(session.world.window_title()));
            open.requests.set_icon(&open.window, state.icon.or(self.settings.icon.as_ref()));
            let world = if open.id.is_of_overlay { screen.tools.world() } else { Some(&mut session.world) };
            let access = world.and_then(|world| open.access.update(world, open.requests.title()));
            let grab = open.requests.awaits_pointer().then(|| Instant::now() + GRAB_RETRY);
            due = [due, access, grab].into_iter().flatten().min();
        }
        due
    }
}

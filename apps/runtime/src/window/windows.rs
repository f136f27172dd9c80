//! The open windows, and the frames that they share. A frame is made once, and each window presents its part when the
//! system is ready for that, so one that is hidden holds up no other.

use std::sync::Arc;
use std::time::{Duration, Instant};

use glam::Vec2;
use smallvec::SmallVec;
use viewfinder_core::internal::displays::DisplayId;
use viewfinder_core::{FrameRequest, World};
use viewfinder_render::{RenderError, RenderOptions, Renderer, internal as presenting};
use winit::dpi::PhysicalSize;
use winit::window::{Window, WindowId};

use super::open_window::{OpenWindow, Redraw};
use super::pacing::{FramePacer, refresh_rate};
use crate::app::frame_rate::count_frame;
use crate::app::settings::Settings;
use crate::devtools::overlay::Tools;
use crate::error::RunError;
use crate::session::screen::Screen;

/// How soon a window that gave no image is asked again: at first, and at the latest. A hidden one may never give one.
const PRESENT_RETRY: [Duration; 2] = [Duration::from_millis(2), Duration::from_millis(250)];

pub(super) struct Windows {
    // Before the windows, so that the swapchains go first.
    pub screen: Screen,
    /// The main one first.
    pub all: Vec<OpenWindow>,
    pub pacer: FramePacer,
    vsync: bool,
}

/// On Wayland a present with vsync blocks for as long as the window is hidden. Once winit knows of each present, it holds
/// back the next redraw instead.
fn announce_presents(renderer: &mut Renderer, window: Arc<Window>, vsync: bool) {
    if vsync {
        presenting::before_present(renderer, move || window.pre_present_notify());
    }
}

impl Windows {
    pub fn new(
        main: OpenWindow,
        settings: &Settings,
        options: RenderOptions,
        tools: Tools,
    ) -> Result<Self, RunError> {
        let (window, vsync) = (Arc::clone(&main.window), settings.vsync);
        let open_renderer = move || {
            let mut renderer =
                presenting::window_renderer(Arc::clone(&window), window.inner_size().into(), &options)?;
            announce_presents(&mut renderer, Arc::clone(&window), vsync);
            Ok(renderer)
        };
        let mut screen = Screen::new(Box::new(open_renderer), tools);
        screen.open()?;
        main.window.set_visible(true);
        let pacer = FramePacer::new(vsync, settings.frame_cap, Instant::now());
        Ok(Self { screen, all: vec![main], pacer, vsync })
    }

    pub fn add(&mut self, open: OpenWindow) -> Result<(), RunError> {
        self.all.push(open);
        let index = self.all.len() - 1;
        self.choose(index).map(drop).inspect_err(|_| _ = self.all.pop())?;
        self.all[index].window.set_visible(true);
        Ok(())
    }

    pub fn remove(&mut self, index: usize) {
        let open = self.all.remove(index);
        self.screen.set_hidden(&open.id, false);
        self.screen.renderer.iter_mut().for_each(|renderer| presenting::remove_window(renderer, &open.id));
    }

    pub fn index_of(&self, window: WindowId) -> Option<usize> {
        self.all.iter().position(|open| open.window.id() == window)
    }

    /// Has the renderer present to this window. One that was opened anew, after a failure, has only the main one yet.
    fn choose(&mut self, index: usize) -> Result<&mut Renderer, RenderError> {
        let (open, renderer) = (&self.all[index], self.screen.open()?);
        if !presenting::choose_window(renderer, &open.id) {
            presenting::add_window(renderer, open.id.clone(), Arc::clone(&open.window), open.pixels.into())?;
            announce_presents(renderer, Arc::clone(&open.window), self.vsync);
        }
        Ok(renderer)
    }

    pub fn resize(&mut self, index: usize, pixels: PhysicalSize<u32>) {
        let open = &mut self.all[index];
        (open.pixels, open.awaits_size, open.needs_report) = (pixels, false, true);
        if let Some(renderer) = &mut self.screen.renderer
            && presenting::choose_window(renderer, &open.id)
        {
            presenting::resize(renderer, pixels.into());
        }
        self.note_visibility(index);
    }

    pub fn note_visibility(&mut self, index: usize) {
        let open = &self.all[index];
        // The main window keeps its picture while it is only covered.
        self.screen.set_hidden(&open.id, open.is_empty() || open.is_occluded && index > 0);
    }

    /// The window that a held mouse is over, and the point there. The system goes on reporting it to the window in which
    /// it was pressed.
    pub fn under(&self, source: usize, point: Vec2) -> Option<(&DisplayId, Vec2)> {
        let source = &self.all[source];
        let on_desktop =
            source.place.filter(|_| !source.contains(point)).map(|it| it.content + point * it.unit)?;
        let others = self
            .all
            .iter()
            .filter(|open| open.id.is_of_overlay == source.id.is_of_overlay && self.is_seen(open));
        let points =
            others.filter_map(|open| open.place.map(|it| (open, (on_desktop - it.content) / it.unit)));
        let (top, point) =
            points.filter(|(open, point)| open.contains(*point)).max_by_key(|it| it.0.focused_at)?;
        Some((&top.id, point))
    }

    fn is_seen(&self, open: &OpenWindow) -> bool {
        !open.is_occluded && !self.screen.is_hidden(&open.id)
    }

    fn is_behind(&mut self, index: usize) -> bool {
        let id = &self.all[index].id;
        self.screen
            .renderer
            .as_mut()
            .is_some_and(|it| !presenting::choose_window(it, id) || presenting::needs_present(it))
    }

    /// Asks for the redraws that are due. If one is wanted and not due yet, returns when it will be.
    pub fn schedule(&mut self, world: &World, is_moving: bool) -> Option<Instant> {
        let is_ready = |open: &OpenWindow| self.is_seen(open) && open.awaited_redraw.is_none();
        let ready: SmallVec<[usize; 4]> =
            (0..self.all.len()).filter(|&index| is_ready(&self.all[index])).collect();
        // The window that the user is in sets the pace, by its monitor.
        let lead = ready.iter().copied().max_by_key(|&index| self.all[index].focused_at);
        let (wants_frame, is_alone) = (is_moving || self.screen.needs_frame(world), self.all.len() == 1);
        let (now, mut later) = (Instant::now(), None::<Instant>);
        for index in ready {
            let is_behind = self.is_behind(index);
            let makes_frame = lead == Some(index) && (wants_frame || is_alone && is_behind);
            let frame = makes_frame.then_some((Redraw::Frame, self.pacer.next_frame()));
            let present = (is_behind && !is_alone).then_some((Redraw::Present, self.all[index].next_present));
            let Some((why, due)) = frame.into_iter().chain(present).min_by_key(|it| it.1.max(now)) else {
                continue;
            };
            if due > now {
                later = later.into_iter().chain([due]).min();
            } else {
                self.all[index].request_redraw(why);
            }
        }
        later
    }

    pub fn draw(&mut self, index: usize, world: &mut World, tick_fraction: f32) -> Result<(), RunError> {
        let (now, main) = (Instant::now(), &self.all[0]);
        let request = FrameRequest::new(main.pixels.width, main.pixels.height, main.scale_factor());
        let request = request.at_tick_fraction(tick_fraction);
        let may_wait = self.all.len() == 1 || self.all[index].window.has_focus();
        let asked = self.all[index].awaited_redraw.take();
        let renderer = self.choose(index)?;
        presenting::set_may_wait(renderer, may_wait);
        // The window system asks for a redraw by itself when part of the window was uncovered.
        if asked.is_none() {
            presenting::mark_uncovered(renderer);
        }
        // Another window may have made the frame meanwhile.
        if asked.is_none() || asked == Some(Redraw::Frame) && now >= self.pacer.next_frame() {
            self.pacer.begin_frame(now, || refresh_rate(&self.all[index].window));
            let frames_before = self.screen.frames_drawn;
            self.screen.draw(world, request)?;
            if self.screen.frames_drawn > frames_before {
                count_frame(world, now);
            }
        } else if self.is_behind(index) {
            self.screen.present_again(world, request)?;
        }
        let (is_behind, [least, most]) = (self.is_behind(index), PRESENT_RETRY);
        let open = &mut self.all[index];
        open.present_retry =
            if is_behind { (open.present_retry * 2).clamp(least, most) } else { Duration::ZERO };
        open.next_present = now + open.present_retry;
        Ok(())
    }
}

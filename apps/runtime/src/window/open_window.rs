//! A window of the system, with all that exists only while it is open.

use std::sync::Arc;
use std::time::{Duration, Instant};

use glam::Vec2;
use viewfinder_core::internal::displays::{DisplayId, DisplayState};
use viewfinder_core::{DesktopPlace, Rect};
use winit::dpi::{LogicalSize, PhysicalSize, Size};
use winit::event_loop::{ActiveEventLoop, EventLoopProxy};
use winit::window::Window;

use super::accessibility::Access;
use super::desktop::{self, Monitor, within_reach};
use super::placement::Placement;
use super::requests::WindowRequests;
use crate::app::settings::Settings;
use crate::error::RunError;

/// Why a redraw was asked for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Redraw {
    /// To make the next frame, of all windows.
    Frame,
    /// To show this window's part of the last one.
    Present,
}

/// What a world knew of a window when the two were last compared.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Known {
    size: Vec2,
    scale_factor: f32,
    place: Option<DesktopPlace>,
    position: Option<Vec2>,
}

impl Known {
    pub fn of(state: &DisplayState<'_>) -> Self {
        Self {
            size: state.size,
            scale_factor: state.scale_factor,
            place: state.place,
            position: state.position,
        }
    }
}

pub(super) struct OpenWindow {
    pub id: DisplayId,
    pub access: Access,
    pub window: Arc<Window>,
    pub requests: WindowRequests,
    pub placement: Placement,
    pub pixels: PhysicalSize<u32>,
    pub place: Option<DesktopPlace>,
    pub is_occluded: bool,
    pub known: Known,
    /// Its world may not know its size, scale factor or place.
    pub needs_report: bool,
    /// It was asked for another size, and has not answered yet.
    pub awaits_size: bool,
    /// A redraw that was asked for, and has not come yet.
    pub awaited_redraw: Option<Redraw>,
    pub next_present: Instant,
    /// How long it was left alone after it last gave no image.
    pub present_retry: Duration,
    /// Of two windows that overlap, the one that had the focus later is taken to be on top.
    pub focused_at: Instant,
    /// The scale factor that `--scale` gave, in place of the monitor's.
    forced_scale: Option<f32>,
}

fn window_size(logical: Vec2, forced_scale: Option<f32>) -> Size {
    match forced_scale {
        Some(scale) => PhysicalSize::new((logical.x * scale).round(), (logical.y * scale).round()).into(),
        None => LogicalSize::new(logical.x, logical.y).into(),
    }
}

fn monitors(event_loop: &ActiveEventLoop) -> Vec<Monitor> {
    Monitor::all(event_loop.primary_monitor().into_iter().chain(event_loop.available_monitors()))
}

impl OpenWindow {
    /// It is not shown yet.
    pub fn new<T: From<accesskit_winit::Event> + Send>(
        event_loop: &ActiveEventLoop,
        proxy: EventLoopProxy<T>,
        settings: &Settings,
        forced_scale: Option<f32>,
        id: DisplayId,
        state: &DisplayState<'_>,
    ) -> Result<Self, RunError> {
        let (position, size) = within_reach(&monitors(event_loop), state.position, state.size);
        let min_size = if id.is_main() { settings.min_size } else { state.min_size };
        let mut attributes = Window::default_attributes()
            .with_inner_size(window_size(size.max(Vec2::ONE), forced_scale))
            .with_resizable(settings.is_resizable || !id.is_main())
            .with_active(!id.is_of_overlay)
            .with_visible(false);
        attributes.min_inner_size = min_size.map(|least| window_size(least.max(Vec2::ONE), forced_scale));
        attributes.position = position.map(desktop::to_position);
        let window = event_loop.create_window(attributes).map(Arc::new);
        let window = window
            .map_err(|why| RunError::Failed(format!("cannot open a window ({why}); try --headless")))?;
        // macOS takes the first position as that of the content, and this one as that of the frame.
        position.into_iter().for_each(|position| window.set_outer_position(desktop::to_position(position)));
        let mut requests = WindowRequests::default();
        requests.set_title(&window, state.title.unwrap_or(&settings.title));
        requests.set_icon(&window, state.icon.or(settings.icon.as_ref()));
        Ok(Self {
            access: Access::new(event_loop, &window, &id, proxy),
            id,
            requests,
            placement: Placement::of(&window),
            pixels: window.inner_size(),
            place: None,
            window,
            is_occluded: false,
            known: Known::of(state),
            needs_report: true,
            awaits_size: false,
            awaited_redraw: None,
            next_present: Instant::now(),
            present_retry: Duration::ZERO,
            focused_at: Instant::now(),
            forced_scale,
        })
    }

    pub fn scale_factor(&self) -> f32 {
        self.forced_scale.unwrap_or_else(|| self.window.scale_factor() as f32)
    }

    pub fn logical_size(&self) -> Vec2 {
        Vec2::new(self.pixels.width as f32, self.pixels.height as f32) / self.scale_factor()
    }

    pub fn contains(&self, point: Vec2) -> bool {
        Rect::from_size(self.logical_size()).contains(point)
    }

    pub fn is_empty(&self) -> bool {
        self.pixels.width == 0 || self.pixels.height == 0
    }

    /// Asks the system where it is. Windows parks a minimised window far away, which is no place to remember.
    pub fn read_place(&mut self) {
        self.needs_report = true;
        if !self.is_empty() && self.window.is_minimized() != Some(true) {
            self.place = desktop::place_of(&self.window, self.scale_factor());
        }
    }

    /// Takes on a size or a position that code, a script or a replay has given it in its world. Returns its new size, if
    /// no event will tell that.
    pub fn follow(
        &mut self,
        event_loop: &ActiveEventLoop,
        state: &DisplayState<'_>,
    ) -> Option<PhysicalSize<u32>> {
        let before = std::mem::replace(&mut self.known, Known::of(state));
        self.needs_report |= before != self.known;
        if before.position != state.position
            && state.position != self.place.map(|place| place.frame)
            && let (Some(position), _) = within_reach(&monitors(event_loop), state.position, state.size)
        {
            self.window.set_outer_position(desktop::to_position(position));
            self.place = None;
        }
        if before.size == state.size || state.size == self.logical_size() {
            return None;
        }
        let granted = self.window.request_inner_size(window_size(state.size, self.forced_scale));
        self.awaits_size = granted.is_none();
        granted
    }

    pub fn request_redraw(&mut self, why: Redraw) {
        self.awaited_redraw = Some(why);
        self.window.request_redraw();
    }
}

//! A window of the system, with all that exists only while it is open.

use std::sync::Arc;
use std::time::Instant;

use glam::Vec2;
use viewfinder_core::{FrameRequest, World};
use viewfinder_render::{RenderOptions, internal as presenting};
use winit::dpi::{LogicalSize, PhysicalSize, Size};
use winit::event_loop::{ActiveEventLoop, DeviceEvents, EventLoopProxy};
use winit::window::Window;

use super::accessibility::Access;
use super::pacing::{FramePacer, refresh_rate};
use super::placement::Placement;
use super::requests::WindowRequests;
use crate::app::frame_rate::count_frame;
use crate::app::settings::Settings;
use crate::devtools::overlay::Tools;
use crate::error::RunError;
use crate::session::screen::Screen;

pub(super) struct OpenWindow {
    // Before the window, so that the swapchain goes first.
    pub screen: Screen,
    pub access: Access,
    pub window: Arc<Window>,
    pub requests: WindowRequests,
    pub placement: Placement,
    pub pacer: FramePacer,
    pub pixels: PhysicalSize<u32>,
    pub is_occluded: bool,
    /// The scale factor that `--scale` gave, in place of the monitor's.
    forced_scale: Option<f32>,
    /// A redraw was asked for, and has not come yet.
    awaits_redraw: bool,
}

fn window_size(logical: Vec2, forced_scale: Option<f32>) -> Size {
    match forced_scale {
        Some(scale) => PhysicalSize::new((logical.x * scale).round(), (logical.y * scale).round()).into(),
        None => LogicalSize::new(logical.x, logical.y).into(),
    }
}

impl OpenWindow {
    pub fn new<T: From<accesskit_winit::Event> + Send>(
        event_loop: &ActiveEventLoop,
        proxy: EventLoopProxy<T>,
        settings: &Settings,
        size: Vec2,
        forced_scale: Option<f32>,
        options: RenderOptions,
        tools: Tools,
    ) -> Result<Self, RunError> {
        let mut attributes = Window::default_attributes()
            .with_title(&settings.title)
            .with_inner_size(window_size(size, forced_scale))
            .with_resizable(settings.is_resizable)
            .with_visible(false);
        attributes.min_inner_size = settings.min_size.map(|size| window_size(size, forced_scale));
        let window = event_loop.create_window(attributes).map(Arc::new);
        let window = window
            .map_err(|why| RunError::Failed(format!("cannot open a window ({why}); try --headless")))?;
        let (target, vsync) = (Arc::clone(&window), settings.vsync);
        let open_renderer = move || {
            let window = Arc::clone(&target);
            let mut renderer =
                presenting::window_renderer(Arc::clone(&window), window.inner_size().into(), &options)?;
            // On Wayland a present with vsync blocks for as long as the window is hidden. Once winit knows of each
            // present, it holds back the next redraw instead.
            if vsync {
                presenting::before_present(&mut renderer, move || window.pre_present_notify());
            }
            Ok(renderer)
        };
        let mut screen = Screen::new(Box::new(open_renderer), tools);
        screen.open()?;
        let access = Access::new(event_loop, &window, &settings.title, proxy);
        window.set_visible(true);
        event_loop.listen_device_events(DeviceEvents::WhenFocused);
        Ok(Self {
            screen,
            access,
            requests: WindowRequests::default(),
            placement: Placement::of(&window),
            pacer: FramePacer::new(settings.vsync, settings.frame_cap, Instant::now()),
            pixels: window.inner_size(),
            window,
            is_occluded: false,
            forced_scale,
            awaits_redraw: false,
        })
    }

    pub fn scale_factor(&self) -> f32 {
        self.forced_scale.unwrap_or_else(|| self.window.scale_factor() as f32)
    }

    pub fn logical_size(&self) -> Vec2 {
        Vec2::new(self.pixels.width as f32, self.pixels.height as f32) / self.scale_factor()
    }

    /// Asks for a logical size. Returns the window's new size, if no event will tell it.
    pub fn request_size(&self, size: Vec2) -> Option<PhysicalSize<u32>> {
        self.window.request_inner_size(window_size(size, self.forced_scale))
    }

    pub fn resize(&mut self, pixels: PhysicalSize<u32>) {
        self.pixels = pixels;
        self.screen.is_empty = pixels.width == 0 || pixels.height == 0;
        if let Some(renderer) = &mut self.screen.renderer {
            presenting::resize(renderer, pixels.into());
        }
    }

    /// Asks for a redraw if a frame is due. If one is wanted and not due yet, returns when it will be.
    pub fn schedule_frame(&mut self, world: &World, is_moving: bool) -> Option<Instant> {
        let is_seen = !self.screen.is_empty && !self.is_occluded;
        let wants_frame = self.screen.needs_frame(world)
            || is_moving
            || self.screen.renderer.as_ref().is_some_and(presenting::needs_present);
        let due = (is_seen && wants_frame && !self.awaits_redraw).then_some(self.pacer.next_frame())?;
        if due > Instant::now() {
            return Some(due);
        }
        self.awaits_redraw = true;
        self.window.request_redraw();
        None
    }

    pub fn draw(&mut self, world: &mut World, tick_fraction: f32) -> Result<(), RunError> {
        let now = Instant::now();
        self.pacer.begin_frame(now, || refresh_rate(&self.window));
        let request = FrameRequest::new(self.pixels.width, self.pixels.height, self.scale_factor())
            .at_tick_fraction(tick_fraction);
        let frames_before = self.screen.frames_drawn;
        self.screen.draw(world, request)?;
        // The window system asks for a redraw by itself when part of the window was uncovered.
        let was_uncovered = !std::mem::take(&mut self.awaits_redraw);
        if self.screen.frames_drawn > frames_before {
            count_frame(world, now);
        } else if was_uncovered && frames_before > 0 && !self.screen.is_empty {
            self.screen.present_again(world, request)?;
        }
        Ok(())
    }
}

//! Serves the world to screen readers and other assistive tools. It costs nothing until one asks.

use std::time::{Duration, Instant};

use accesskit_winit::{Adapter, Event, WindowEvent as Request};
use viewfinder_core::World;
use viewfinder_core::internal::displays::DisplayId;
use viewfinder_input::InputEvent;
use viewfinder_ui::AccessTree;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoopProxy};
use winit::window::Window;

/// Describing a world walks all of it, so one that changes every frame is described only this often.
const PERIOD: Duration = Duration::from_millis(100);

pub(super) struct Access {
    adapter: Adapter,
    tree: AccessTree,
    is_wanted: bool,
    is_stale: bool,
    next_update: Instant,
}

impl Access {
    /// The window must not have been shown yet.
    pub fn new<T: From<Event> + Send>(
        event_loop: &ActiveEventLoop,
        window: &Window,
        display: &DisplayId,
        proxy: EventLoopProxy<T>,
    ) -> Self {
        Self {
            adapter: Adapter::with_event_loop_proxy(event_loop, window, proxy),
            tree: AccessTree::new("").of_display(&*display.name),
            is_wanted: false,
            is_stale: false,
            next_update: Instant::now(),
        }
    }

    /// Every event of the window comes here, each redraw too: any may have changed what a tool should know.
    pub fn observe(&mut self, window: &Window, event: &WindowEvent) {
        self.adapter.process_event(window, event);
        self.is_stale = true;
    }

    /// Takes what a tool said, and returns the input that it amounts to.
    pub fn on_event(&mut self, event: Event) -> Option<InputEvent> {
        (self.is_stale, self.next_update) = (true, Instant::now());
        if let Request::ActionRequested(request) = &event.window_event {
            return AccessTree::event_for(request);
        }
        self.is_wanted = event.window_event == Request::InitialTreeRequested;
        self.tree.reset();
        None
    }

    /// What happened in another window may have changed this one.
    pub fn invalidate(&mut self) {
        self.is_stale = true;
    }

    /// Tells the tools what has changed, or returns when it will.
    pub fn update(&mut self, world: &mut World, title: &str) -> Option<Instant> {
        if !self.is_wanted || !self.is_stale {
            return None;
        }
        if Instant::now() < self.next_update {
            return Some(self.next_update);
        }
        self.tree.set_title(title);
        self.adapter.update_if_active(|| self.tree.update(world));
        (self.is_stale, self.next_update) = (false, Instant::now() + PERIOD);
        None
    }
}

//! From a world to pixels: the compositor, the renderer, the developer tools on top, and recovery when that fails.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::Instant;

use image::{ExtendedColorType, ImageFormat};
use viewfinder_core::internal::displays::{DisplayId, DisplayState, display_state, set_hidden_displays};
use viewfinder_core::internal::frame::FrameContents;
use viewfinder_core::{Compositor, FrameRequest, World};
use viewfinder_input::{Input as _, InputEvent};
use viewfinder_render::internal::{present_again, read_display};
use viewfinder_render::{Pixels, RenderError, Renderer};

use crate::app::close;
use crate::devtools::overlay::Tools;
use crate::devtools::requests::{Drawing, FrameCost, HostCommand};
use crate::error::RunError;
use crate::session::Session;

pub(crate) type OpenRenderer = Box<dyn FnMut() -> Result<Renderer, RenderError>>;

/// What the last frame that drew anything took.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct LastFrame {
    /// The distinct canvases that were painted, the screen aside.
    pub canvases_painted: usize,
    /// Vulkan draw calls; 0 without a GPU.
    pub draw_calls: u32,
}

pub(crate) struct Screen {
    pub compositor: Compositor,
    /// `None` until pixels are wanted. Frames are still made and counted.
    pub renderer: Option<Renderer>,
    open: OpenRenderer,
    pub frames_drawn: u64,
    pub last_frame: LastFrame,
    /// The windows that are minimised or covered, and so are not drawn.
    hidden: Vec<DisplayId>,
    /// The window that a script or a test has chosen.
    chosen: DisplayId,
    pub tools: Tools,
    has_drawn_tools: bool,
}

impl Screen {
    pub fn new(open: OpenRenderer, tools: Tools) -> Self {
        let (compositor, last_frame) = (Compositor::new(), LastFrame::default());
        Self {
            compositor,
            renderer: None,
            open,
            frames_drawn: 0,
            last_frame,
            hidden: Vec::new(),
            chosen: DisplayId::main(),
            tools,
            has_drawn_tools: false,
        }
    }

    /// The app's windows and then those of the tools, the main one first.
    pub fn displays(&self, app: &World) -> Vec<DisplayId> {
        let id = |is_of_overlay| move |(name, _): (&str, _)| DisplayId { name: name.into(), is_of_overlay };
        let of_tools = self.tools.displays_world().into_iter().flat_map(|tools| tools.displays().skip(1));
        app.displays().map(id(false)).chain(of_tools.map(id(true))).collect()
    }

    /// What its world knows of a window, if that is open.
    pub fn state<'a>(&'a self, app: &'a World, display: &DisplayId) -> Option<DisplayState<'a>> {
        let world = if display.is_of_overlay { self.tools.displays_world()? } else { app };
        display_state(world, world.display(&display.name)?)
    }

    /// The window that gets a script's input and screenshots: the main one, once the chosen one has closed.
    pub fn chosen(&self, app: &World) -> &DisplayId {
        static MAIN: LazyLock<DisplayId> = LazyLock::new(DisplayId::main);
        if self.state(app, &self.chosen).is_some() { &self.chosen } else { &MAIN }
    }

    pub fn choose(&mut self, app: &World, name: &str) -> Result<(), RunError> {
        let all = self.displays(app);
        self.chosen = all.iter().find(|display| *display.name == *name).cloned().ok_or_else(|| {
            let names: Vec<_> = all.iter().map(|display| format!("{:?}", display.name)).collect();
            RunError::Failed(format!("no display is named {name:?}; the open ones are {}", names.join(", ")))
        })?;
        Ok(())
    }

    pub fn is_hidden(&self, display: &DisplayId) -> bool {
        self.hidden.contains(display)
    }

    pub fn set_hidden(&mut self, display: &DisplayId, is_hidden: bool) {
        self.hidden.retain(|other| other != display);
        self.hidden.extend(is_hidden.then(|| display.clone()));
        set_hidden_displays(&mut self.compositor, &self.hidden);
    }

    /// Gives an event from the chosen window to the tools, or else to the app.
    pub fn dispatch(&mut self, session: &mut Session, event: InputEvent) {
        let display = self.chosen(&session.world).clone();
        if !self.tools.handle_event(session, &display, &event) {
            session.dispatch_from(&display, event);
        }
    }

    /// Does what a window's close button does.
    pub fn request_close(&mut self, session: &mut Session, display: &DisplayId) {
        if display.is_of_overlay {
            return self.tools.close_display(&display.name);
        }
        if !display.is_main() {
            return session.dispatch(InputEvent::CloseDisplay(display.name.to_string()));
        }
        // A question about unsaved work belongs in the window that was to close.
        if session.world.focused_display() != session.world.screen() {
            session.dispatch_from(display, InputEvent::FocusGained);
        }
        session.dispatch(close::request());
    }

    /// Lets the tools act, and returns what they want of a window.
    pub fn update_tools(&mut self, session: &mut Session) -> Vec<HostCommand> {
        let update = |screen: &mut Self, session: &mut Session| {
            let drawing = Drawing { compositor: &mut screen.compositor, renderer: screen.renderer.as_ref() };
            screen.tools.update(session, drawing)
        };
        let mut host_commands = update(self, session);
        if host_commands.contains(&HostCommand::Screenshot) {
            let paths = (1..).map(|number| PathBuf::from(format!("screenshot-{number}.png")));
            let path =
                paths.take(100_000).find(|path| !path.exists()).unwrap_or_else(|| "screenshot.png".into());
            self.tools.set_hidden(true);
            let result = self.screenshot(&mut session.world, &path);
            self.tools.set_hidden(false);
            self.tools.notify(
                result.map_or_else(|error| error.to_string(), |()| format!("Saved {}", path.display())),
            );
            host_commands.extend(update(self, session));
        }
        host_commands
    }

    /// Whether the world or the tools may look different from their last frame.
    pub fn needs_frame(&mut self, world: &World) -> bool {
        let tools = self.tools.world();
        tools.is_some() != self.has_drawn_tools
            || tools.is_some_and(|tools| self.compositor.needs_frame(tools))
            || self.compositor.needs_frame(world)
    }

    pub fn open(&mut self) -> Result<&mut Renderer, RenderError> {
        let renderer = match self.renderer.take() {
            Some(renderer) => renderer,
            None => {
                let renderer = (self.open)()?;
                self.compositor.set_max_texture_size(renderer.max_texture_size());
                self.compositor.set_quality(renderer.quality());
                self.compositor.invalidate();
                renderer
            }
        };
        Ok(self.renderer.insert(renderer))
    }

    /// Draws what changed. After a lost device or surface, or a lack of memory it tries once more, from scratch.
    pub fn draw(&mut self, world: &mut World, request: FrameRequest) -> Result<(), RenderError> {
        match self.draw_once(world, request) {
            Err(error) => self.recover(error).and_then(|()| self.draw_once(world, request)),
            Ok(()) => Ok(()),
        }
    }

    /// Shows the last picture again in a window that was uncovered, and recovers as [`draw`](Self::draw) does.
    pub fn present_again(&mut self, world: &mut World, request: FrameRequest) -> Result<(), RenderError> {
        present_again(self.open()?)
            .or_else(|error| self.recover(error).and_then(|()| self.draw_once(world, request)))
    }

    fn recover(&mut self, error: RenderError) -> Result<(), RenderError> {
        match error {
            RenderError::DeviceLost | RenderError::SurfaceLost => self.renderer = None,
            RenderError::OutOfMemory => self.compositor.invalidate(),
            _ => return Err(error),
        }
        tracing::warn!("drawing everything again: {error}");
        self.open().map(drop)
    }

    fn draw_once(&mut self, world: &mut World, request: FrameRequest) -> Result<(), RenderError> {
        let request = match self.hidden.iter().any(DisplayId::is_main) {
            true if self.displays(world).iter().all(|display| self.is_hidden(display)) => return Ok(()),
            // A frame always has the main window in it.
            true => FrameRequest::new(1, 1, world.scale_factor()),
            false => request,
        };
        let (tools, start) = (self.tools.world(), Instant::now());
        self.has_drawn_tools = tools.is_some();
        let frame = self.compositor.frame_with_overlay(world, tools, request);
        let (is_drawn, composing) = (!frame.data().passes.is_empty(), start.elapsed());
        let stats =
            self.renderer.as_mut().map(|renderer| renderer.draw(frame)).transpose()?.unwrap_or_default();
        let cost = FrameCost { is_drawn, composing, rendering: start.elapsed() - composing, stats };
        self.tools.note_frame(world, self.compositor.stats(), cost);
        if is_drawn {
            self.frames_drawn += 1;
            let canvases_painted = self.compositor.stats().canvases_painted;
            self.last_frame = LastFrame { canvases_painted, draw_calls: stats.draw_calls };
        }
        Ok(())
    }

    /// The chosen window's picture of the last tick's state, at the size that its world has for it.
    pub fn pixels(&mut self, world: &mut World) -> Result<Pixels, RenderError> {
        let display = self.chosen(world).clone();
        // A lone window that is minimised gives its last picture. With several, that is not kept.
        let is_redrawn = self.is_hidden(&display) && self.displays(world).len() > 1;
        if is_redrawn {
            self.set_hidden(&display, false);
        }
        let mut read = |screen: &mut Self| {
            screen.open()?;
            screen.draw(world, FrameRequest::of(world))?;
            read_display(screen.open()?, &display)
        };
        let pixels = read(self).or_else(|error| self.recover(error).and_then(|()| read(self)));
        if is_redrawn {
            self.set_hidden(&display, true);
        }
        pixels
    }

    pub fn screenshot(&mut self, world: &mut World, path: &Path) -> Result<(), RunError> {
        let pixels = self.pixels(world)?;
        let (width, height) = (pixels.width(), pixels.height());
        image::save_buffer_with_format(
            path,
            pixels.bytes(),
            width,
            height,
            ExtendedColorType::Rgba8,
            ImageFormat::Png,
        )
        .map_err(|cause| RunError::write(path, cause))
    }

    /// Shuts the renderer down, and reports what the validation layer has left to say.
    pub fn close(&mut self) -> Result<(), RenderError> {
        self.renderer.take().map_or(Ok(()), Renderer::close)
    }
}

#[cfg(test)]
mod tests {
    use viewfinder_core::{Color, Context, Shape};
    use viewfinder_render::internal::{Fault, inject};

    use super::*;
    use crate::Harness;

    #[test]
    fn a_lost_surface_gets_a_new_renderer_that_draws_everything() {
        let mut app = Harness::new(|cx: &mut Context| cx.spawn(Shape::rect(9.0, 9.0, Color::RED)).finish());
        let (screen, world) = (&mut app.screen, &mut app.session.world);
        let before = screen.pixels(world).unwrap();
        screen.recover(RenderError::SurfaceLost).unwrap();
        assert_eq!(screen.open().unwrap().read_pixels().err(), Some(RenderError::NothingDrawn));
        assert!(screen.pixels(world).unwrap().bytes() == before.bytes());
    }

    #[test]
    fn a_device_that_is_lost_while_an_idle_window_is_uncovered_is_opened_anew() {
        let mut app = Harness::new(|cx: &mut Context| cx.spawn(Shape::rect(9.0, 9.0, Color::RED)).finish());
        let (screen, world) = (&mut app.screen, &mut app.session.world);
        let before = screen.pixels(world).unwrap();
        inject(screen.open().unwrap(), Fault::DeviceLost);
        screen.present_again(world, FrameRequest::of(world)).unwrap();
        assert!(screen.open().unwrap().read_pixels().unwrap().bytes() == before.bytes());
    }
}

//! From a world to pixels: the compositor, the renderer, the developer tools on top, and recovery when that fails.

use std::path::{Path, PathBuf};
use std::time::Instant;

use image::{ExtendedColorType, ImageFormat};
use viewfinder_core::internal::frame::FrameContents;
use viewfinder_core::{Compositor, FrameRequest, World};
use viewfinder_input::InputEvent;
use viewfinder_render::internal::present_again;
use viewfinder_render::{Pixels, RenderError, Renderer};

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
    /// The screen has no area, so nothing is drawn.
    pub is_empty: bool,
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
            is_empty: false,
            tools,
            has_drawn_tools: false,
        }
    }

    /// Gives an event from the user to the tools, or else to the app.
    pub fn dispatch(&mut self, session: &mut Session, event: InputEvent) {
        if !self.tools.handle_event(session, &event) {
            session.dispatch(event);
        }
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
        if self.is_empty {
            return Ok(());
        }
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

    /// The picture of the last tick's state, at the world's own size.
    pub fn pixels(&mut self, world: &mut World) -> Result<Pixels, RenderError> {
        let mut read = |screen: &mut Self| {
            screen.open()?;
            screen.draw(world, FrameRequest::of(world))?;
            screen.open()?.read_pixels()
        };
        read(self).or_else(|error| self.recover(error).and_then(|()| read(self)))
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

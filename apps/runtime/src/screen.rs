//! From a world to pixels: the compositor, the renderer, and recovery when that fails.

use std::path::Path;

use image::{ExtendedColorType, ImageFormat};
use viewfinder_core::{Compositor, FrameRequest, World};
use viewfinder_render::{Pixels, RenderError, Renderer};

use crate::error::RunError;

pub(crate) type OpenRenderer = Box<dyn FnMut() -> Result<Renderer, RenderError>>;

/// What the last frame that drew anything took.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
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
}

impl Screen {
    pub fn new(open: OpenRenderer) -> Self {
        let (compositor, last_frame) = (Compositor::new(), LastFrame::default());
        Self { compositor, renderer: None, open, frames_drawn: 0, last_frame, is_empty: false }
    }

    pub fn open(&mut self) -> Result<&mut Renderer, RenderError> {
        let renderer = match self.renderer.take() {
            Some(renderer) => renderer,
            None => {
                let renderer = (self.open)()?;
                self.compositor.set_max_texture_size(renderer.max_texture_size());
                self.compositor.invalidate();
                renderer
            }
        };
        Ok(self.renderer.insert(renderer))
    }

    /// Draws what changed. After a lost device or a lack of memory it tries once more, from scratch.
    pub fn draw(&mut self, world: &mut World, request: FrameRequest) -> Result<(), RenderError> {
        match self.draw_once(world, request) {
            Err(error) => self.recover(error).and_then(|()| self.draw_once(world, request)),
            Ok(()) => Ok(()),
        }
    }

    fn recover(&mut self, error: RenderError) -> Result<(), RenderError> {
        match error {
            RenderError::DeviceLost => self.renderer = None,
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
        let frame = self.compositor.frame(world, request);
        let stats =
            self.renderer.as_mut().map(|renderer| renderer.draw(frame)).transpose()?.unwrap_or_default();
        if !frame.data().passes.is_empty() {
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

//! A world that is drawn with no window.

use std::time::{Duration, Instant};

use viewfinder_core::{Compositor, FrameRequest, Result, World};
use viewfinder_render::{RenderOptions, Renderer};

use crate::row::Failure;

/// What an app's code does to the world in a frame.
pub type Update = Box<dyn FnMut(&mut World) -> Result>;

pub struct Offscreen {
    world: World,
    update: Update,
    compositor: Compositor,
    pub renderer: Renderer,
}

impl Offscreen {
    pub fn new(world: World, update: Update) -> Result<Self, Failure> {
        let renderer = Renderer::new(&RenderOptions::new())?;
        Ok(Self { world, update, compositor: Compositor::new(), renderer })
    }

    /// Updates, ticks and draws. Gives the time until the frame was submitted, and until it was done.
    pub fn frame(&mut self) -> Result<[Duration; 2], Failure> {
        let start = Instant::now();
        (self.update)(&mut self.world)?;
        self.world.tick();
        let request = FrameRequest::of(&self.world);
        self.renderer.draw(self.compositor.frame(&mut self.world, request))?;
        let submitted = start.elapsed();
        self.renderer.wait()?;
        Ok([submitted, start.elapsed()])
    }

    /// Draws so many frames, and gives the RGBA bytes of the last.
    pub fn picture_after(&mut self, frames: u32) -> Result<Vec<u8>, Failure> {
        (0..frames).try_for_each(|_| self.frame().map(drop))?;
        Ok(self.renderer.read_pixels()?.into_bytes())
    }
}

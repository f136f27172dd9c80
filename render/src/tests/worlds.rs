//! Draws whole worlds, for the tests of what the compositor and the renderer do together.

use viewfinder_core::{Color, Compositor, FrameRequest, World};

use super::frame_builder::renderer;
use crate::{FrameStats, Pixels, Renderer};

pub struct Screen {
    pub compositor: Compositor,
    pub renderer: Renderer,
}

impl Screen {
    pub fn new() -> Self {
        Self { compositor: Compositor::new(), renderer: renderer() }
    }

    pub fn draw(&mut self, world: &mut World) -> FrameStats {
        let request = FrameRequest::of(world);
        let stats = self.renderer.draw(self.compositor.frame(world, request)).unwrap();
        let faults = world.take_faults();
        assert!(faults.is_empty(), "{faults:?}");
        stats
    }

    /// The picture, with a new frame only if the compositor asks for one.
    pub fn show(&mut self, world: &mut World) -> Pixels {
        world.settle();
        if self.compositor.needs_frame(world) {
            self.draw(world);
        }
        self.renderer.read_pixels().unwrap()
    }

    pub fn show_from_scratch(&mut self, world: &mut World) -> Pixels {
        self.compositor.invalidate();
        self.show(world)
    }

    /// How many pixels of the screen the last frame repainted.
    pub fn repainted(&self) -> f32 {
        self.compositor.stats().damage.iter().map(|rect| rect.width() * rect.height()).sum()
    }
}

pub fn black_world(width: f32, height: f32) -> World {
    let mut world = World::builder().size(width, height).build().unwrap();
    let screen = world.screen();
    world.set_background(screen, Color::BLACK).unwrap();
    world
}

/// The greatest difference in any channel.
pub fn difference(a: &Pixels, b: &Pixels) -> u8 {
    a.bytes().iter().zip(b.bytes()).map(|(a, b)| a.abs_diff(*b)).max().unwrap()
}

#[track_caller]
pub fn assert_pixel(pixels: &Pixels, [x, y]: [u32; 2], expected: Color) {
    let found = pixels.pixel(x, y).unwrap();
    let is_near = found.to_array().into_iter().zip(expected.to_array()).all(|(a, b)| a.abs_diff(b) <= 2);
    assert!(is_near, "({x}, {y}) is {found}, not {expected}");
}

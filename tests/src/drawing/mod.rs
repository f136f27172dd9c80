//! Worlds drawn by the compositor and by Vulkan, under the validation layer.

mod compositing;
mod crowds;
mod displays;
mod effects;
mod gallery;
mod glyphs;
mod invariants;
mod memory;
mod pointer;
mod random_world;
mod reference;
mod screen_sized;
mod svg;
mod typography;

use viewfinder_core::{Color, Compositor, FrameRequest, World};
use viewfinder_render::{FrameStats, Pixels, RenderOptions, Renderer};
use viewfinder_ui::TextContext;

/// A compositor and the renderer that gets its frames.
struct Screen {
    compositor: Compositor,
    renderer: Renderer,
}

impl Screen {
    fn new() -> Self {
        let renderer = Renderer::new(&RenderOptions::new().validate(true)).unwrap();
        Self { compositor: Compositor::new(), renderer }
    }

    fn draw_at(&mut self, world: &mut World, tick_fraction: f32) -> FrameStats {
        let request = FrameRequest::of(world).at_tick_fraction(tick_fraction);
        let stats = self.renderer.draw(self.compositor.frame(world, request)).unwrap();
        let faults = world.take_faults();
        assert!(faults.is_empty(), "{faults:?}");
        stats
    }

    fn show(&mut self, world: &mut World) -> Pixels {
        self.draw_at(world, 1.0);
        self.renderer.read_pixels().unwrap()
    }

    /// The [`worst_difference`] between its next picture and one that `fresh` draws from scratch.
    fn difference_from_scratch(&mut self, fresh: &mut Self, world: &mut World) -> (u8, u32, u32) {
        fresh.compositor.invalidate();
        worst_difference(&self.show(world), &fresh.show(world))
    }
}

/// An empty world with the default font alone.
fn blank(width: f32, height: f32, scale: f32, background: Color) -> World {
    let mut world = World::builder().size(width, height).scale_factor(scale).build().unwrap();
    let screen = world.screen();
    world.set_background(screen, background).unwrap();
    world.set_uses_system_fonts(false);
    world
}

fn at(pixels: &Pixels, x: u32, y: u32) -> [u8; 4] {
    pixels.pixel(x, y).unwrap().to_array()
}

fn difference(a: [u8; 4], b: [u8; 4]) -> u8 {
    (0..4).map(|channel| a[channel].abs_diff(b[channel])).max().unwrap()
}

#[track_caller]
fn assert_near(found: [u8; 4], expected: Color, tolerance: u8) {
    assert!(
        difference(found, expected.to_array()) <= tolerance,
        "{:?} is not {expected}",
        Color::from(found)
    );
}

/// The greatest difference in any channel, and a pixel that has it.
fn worst_difference(a: &Pixels, b: &Pixels) -> (u8, u32, u32) {
    assert_eq!((a.width(), a.height()), (b.width(), b.height()));
    if a.bytes() == b.bytes() {
        return (0, 0, 0);
    }
    let differences = a.bytes().iter().zip(b.bytes()).map(|(a, b)| a.abs_diff(*b));
    let (worst, byte) = differences.zip(0_u32..).max().unwrap();
    (worst, byte / 4 % a.width(), byte / 4 / a.width())
}

/// Writes `name.png` to the folder that `VIEWFINDER_TEST_PICTURES` names, if it is set, to be looked at.
pub(crate) fn keep_picture(name: &str, pixels: &Pixels) {
    if let Some(folder) = std::env::var_os("VIEWFINDER_TEST_PICTURES") {
        let path = std::path::Path::new(&folder).join(format!("{name}.png"));
        image::save_buffer(path, pixels.bytes(), pixels.width(), pixels.height(), image::ColorType::Rgba8)
            .unwrap();
    }
}

/// `VIEWFINDER_TEST_SEEDS` asks for a longer search.
fn seeds(usual: u64) -> std::ops::Range<u64> {
    0..std::env::var("VIEWFINDER_TEST_SEEDS").map_or(usual, |count| count.parse().unwrap())
}

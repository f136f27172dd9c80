//! 3D spaces and the canvases that their meshes wear, in real pixels.

mod invariants;
mod minimaps;
mod surfaces;
mod walls;
mod worlds;

use viewfinder::Pixels;
use viewfinder::prelude::*;

fn start(size: &str, scene: impl Into<Scene>) -> Harness {
    Harness::with_app(App::new("Space"), &["--size", size], scene).with_gpu()
}

fn color_at(pixels: &Pixels, point: Vec2) -> Color {
    pixels.pixel(point.x as u32, point.y as u32).unwrap()
}

fn is_like(a: Color, b: Color) -> bool {
    a.to_array().into_iter().zip(b.to_array()).all(|(a, b)| a.abs_diff(b) <= 2)
}

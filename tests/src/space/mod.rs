//! 3D spaces and the canvases that their meshes wear, in real pixels.

mod deformation;
mod invariants;
mod lights;
mod materials;
mod minimaps;
mod navigation;
mod overlays;
mod shaders;
mod surfaces;
mod terrain;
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

/// The mean of `value` over a square of pixels.
fn mean(pixels: &Pixels, center: Vec2, side: u8, value: fn(Color) -> f32) -> f32 {
    let corner = center - f32::from(side) / 2.0;
    let points = (0..side).flat_map(|y| (0..side).map(move |x| corner + vec2(x.into(), y.into())));
    points.map(|point| value(color_at(pixels, point))).sum::<f32>() / f32::from(side).powi(2)
}

fn is_like(a: Color, b: Color) -> bool {
    a.to_array().into_iter().zip(b.to_array()).all(|(a, b)| a.abs_diff(b) <= 2)
}

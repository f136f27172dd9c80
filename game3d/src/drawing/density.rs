//! How finely a worn canvas must be painted.

use glam::{Mat4, Vec2, Vec3, Vec4, Vec4Swizzles};

use super::bin_key::BinKey;
use super::eye::Viewpoint;
use super::frustum::clip_polygon;
use super::geometry::Triangle;
use crate::simd::Affine3A;

/// A mesh with more triangles is judged by this many of them.
const SAMPLES: u32 = 1024;

/// The most pixels that a unit of the canvas covers anywhere on the seen part of a mesh; `None` if no part is seen.
pub(super) fn density(
    key: &BinKey,
    world: &Affine3A,
    viewpoint: &Viewpoint,
    to_clip: &Mat4,
    pixels: Vec2,
    canvas_size: Vec2,
) -> Option<f32> {
    let count = key.geometry.triangle_count();
    let triangles = (0..count)
        .step_by(count.div_ceil(SAMPLES).max(1) as usize)
        .map(|at| key.geometry.triangle(at, world));
    let faces_eye = |triangle: &Triangle| key.surface.double_sided || viewpoint.sees_front_of(triangle);
    let unit = (canvas_size * key.uv_transform().transform_vector2(Vec2::ONE)).recip();
    let densities =
        triangles.filter(faces_eye).filter_map(|triangle| greatest_zoom(&triangle, to_clip, pixels, unit));
    densities.reduce(f32::max).or((count > SAMPLES).then_some(1.0))
}

fn greatest_zoom(triangle: &Triangle, to_clip: &Mat4, pixels: Vec2, unit: Vec2) -> Option<f32> {
    let view = [Vec4::Z, Vec4::W + Vec4::X, Vec4::W - Vec4::X, Vec4::W + Vec4::Y, Vec4::W - Vec4::Y];
    let seen = clip_polygon(&triangle.corners.map(|corner| *to_clip * corner.extend(1.0)), &view);
    // How one unit of the canvas, along each axis, moves a point in clip space. A mesh with no texture coordinates
    // shows one point of the canvas.
    let steps = [Vec2::X, Vec2::Y].map(|axis| {
        let weights = triangle.weights_of(triangle.uvs[0] + axis).unwrap_or(Vec3::X);
        *to_clip * ((triangle.point(weights) - triangle.corners[0]) * axis.dot(unit)).extend(0.0)
    });
    let zoom = |at: Vec4, step: Vec4| ((step.xy() - at.xy() / at.w * step.w) / at.w * pixels * 0.5).length();
    seen.iter().map(|&at| zoom(at, steps[0]).max(zoom(at, steps[1]))).reduce(f32::max)
}

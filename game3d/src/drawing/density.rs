//! How finely a worn canvas must be painted.

use glam::{Affine3A, Mat4, Vec2, Vec3, Vec3A, Vec4, Vec4Swizzles};
use smallvec::SmallVec;

use super::eye::Viewpoint;
use super::geometry::Triangle;
use super::mesh_bins::BinKey;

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
    let triangles =
        (0..count).step_by(count.div_ceil(SAMPLES) as usize).map(|at| key.geometry.triangle(at, world));
    let faces_eye = |triangle: &Triangle| {
        let line = if viewpoint.is_perspective() {
            triangle.corners[0] - Vec3A::from(viewpoint.position)
        } else {
            viewpoint.forward().into()
        };
        key.surface.double_sided || triangle.normal.dot(line) < 0.0
    };
    let unit = (canvas_size * key.surface.uv_scale).recip();
    let densities =
        triangles.filter(faces_eye).filter_map(|triangle| greatest_zoom(&triangle, to_clip, pixels, unit));
    densities.reduce(f32::max).or((count > SAMPLES).then_some(1.0))
}

fn greatest_zoom(triangle: &Triangle, to_clip: &Mat4, pixels: Vec2, unit: Vec2) -> Option<f32> {
    let seen = clipped(triangle.corners.map(|corner| *to_clip * corner.extend(1.0)));
    // How one unit of the canvas, along each axis, moves a point in clip space. A mesh with no texture coordinates
    // shows one point of the canvas.
    let steps = [Vec2::X, Vec2::Y].map(|axis| {
        let weights = triangle.weights_of(triangle.uvs[0] + axis).unwrap_or(Vec3::X);
        *to_clip * ((triangle.point(weights) - triangle.corners[0]) * axis.dot(unit)).extend(0.0)
    });
    let zoom = |at: Vec4, step: Vec4| ((step.xy() - at.xy() / at.w * step.w) / at.w * pixels * 0.5).length();
    seen.iter().map(|&at| zoom(at, steps[0]).max(zoom(at, steps[1]))).reduce(f32::max)
}

/// The part of a triangle that lies within the view.
fn clipped(corners: [Vec4; 3]) -> SmallVec<[Vec4; 12]> {
    let planes = [Vec4::Z, Vec4::W + Vec4::X, Vec4::W - Vec4::X, Vec4::W + Vec4::Y, Vec4::W - Vec4::Y];
    planes.into_iter().fold(SmallVec::from_slice(&corners), |polygon, plane| {
        let mut kept = SmallVec::new();
        for (at, &from) in polygon.iter().enumerate() {
            let to: Vec4 = polygon[(at + 1) % polygon.len()];
            let (a, b) = (plane.dot(from), plane.dot(to));
            kept.extend((a >= 0.0).then_some(from));
            kept.extend(((a >= 0.0) != (b >= 0.0)).then(|| from.lerp(to, a / (a - b))));
        }
        kept
    })
}

//! Which pixels of a view can change when a part of a worn canvas does.

use glam::{Mat2, Mat4, Vec2, Vec3, Vec4, Vec4Swizzles};
use viewfinder_core::internal::cameras::UnderlayView;
use viewfinder_core::internal::frame::{SurfaceBlend, Topology};
use viewfinder_core::{CanvasId, Context, Rect};

use super::bin_key::BinKey;
use super::cull::FrameView;
use super::frustum::{Frustum, clip_polygon};
use super::geometry::Triangle;

/// Looking at more triangles than this would cost about as much as it saves.
const MAX_TRIANGLES: u32 = 1 << 14;
/// A pixel reads no texel further away than this many times its own size on the canvas. Its mip level has texels of up
/// to twice that size, each of which is filtered with its neighbours and was made from some of theirs.
const FILTER_REACH: f32 = 8.0;
/// For the samples of a pixel, and for rounding.
const MARGIN: f32 = 2.0;

/// The pixels that can show these rectangles of worn canvases. `None` if any can.
pub(super) fn pixels_showing(cx: &Context, view: &UnderlayView, damage: &[(CanvasId, Rect)]) -> Option<Rect> {
    let shown = FrameView::new(cx, view).filter(|shown| shown.viewpoint.eye.bloom <= 0.0)?;
    let (to_clip, mut pixels, mut triangles) = (shown.to_clip(view), Rect::ZERO, 0_u32);
    for (_, bin) in shown.bins() {
        let parts = damage.iter().filter(|(canvas, _)| bin.key.worn == Some(*canvas));
        let Some(extent) =
            parts.clone().next().and_then(|(canvas, _)| cx.canvas(*canvas).ok()).map(|it| it.rect())
        else {
            continue;
        };
        if !shows_only_on_its_triangles(&bin.key) {
            return None;
        }
        let mut members = Vec::new();
        shown.cull(bin, &Frustum::new(to_clip), |index, _| members.push(&bin.members[index]));
        for member in members {
            let (world, count) = (
                member.placed(&shown.world_transform(member.node).affine),
                bin.key.geometry.triangle_count(),
            );
            triangles = Some(triangles.saturating_add(count)).filter(|&all| all <= MAX_TRIANGLES)?;
            for mut triangle in (0..count).map(|index| bin.key.geometry.triangle(index, &world)) {
                if bin.key.surface.double_sided || shown.viewpoint.sees_front_of(&triangle) {
                    triangle.uvs = triangle
                        .uvs
                        .map(|uv| extent.min + bin.key.uv_transform().transform_point2(uv) * extent.size());
                    for &(_, part) in parts.clone() {
                        pixels = pixels.union(on_triangle(
                            &triangle,
                            &to_clip,
                            view.pixels.as_vec2(),
                            part,
                            extent,
                        )?);
                    }
                }
            }
        }
    }
    Some(pixels)
}

/// Whether a bin's canvas affects no pixel but those of its geometry's triangles.
fn shows_only_on_its_triangles(key: &BinKey) -> bool {
    let shapes_shadow = key.casts_shadows && key.surface.blend != SurfaceBlend::Opaque;
    key.geometry.write.topology == Topology::Triangles
        && !shapes_shadow
        && key.reach() == 0.0
        && key.weights.is_none()
}

/// The pixels at which a triangle, whose `uvs` are points of a canvas, can show a part of it. `None` if that is lost to
/// rounding.
fn on_triangle(triangle: &Triangle, to_clip: &Mat4, pixels: Vec2, part: Rect, extent: Rect) -> Option<Rect> {
    // A point is the weights of the three corners, so that both its place and its canvas point are linear in it.
    let [a, b, c] = triangle.corners.map(|corner| *to_clip * corner.extend(1.0));
    let to_clip = Mat4::from_cols(a, b, c, Vec4::ZERO);
    let sides = [Vec4::Z, Vec4::W + Vec4::X, Vec4::W - Vec4::X, Vec4::W + Vec4::Y, Vec4::W - Vec4::Y];
    let seen = clip_polygon(&[Vec4::X, Vec4::Y, Vec4::Z], &sides.map(|side| to_clip.transpose() * side));

    let steps = [Vec2::X, Vec2::Y]
        .map(|axis| Some(to_clip * (triangle.weights_of(triangle.uvs[0] + axis)? - Vec3::X).extend(0.0)));
    let pixel_size = |weights: &Vec4| {
        let at = to_clip * *weights;
        let on_screen = |step: Vec4| (step.xy() - at.xy() / at.w * step.w) / at.w * pixels * 0.5;
        let [Some(across), Some(down)] = steps.map(|step| step.map(on_screen)) else { return f32::INFINITY };
        (across.length() + down.length()) / Mat2::from_cols(across, down).determinant().abs()
    };
    let part = part.grown(FILTER_REACH * seen.iter().map(pixel_size).fold(0.0, f32::max));
    let mut planes = Vec::new();
    for axis in 0..2 {
        let along = Vec3::from(triangle.uvs.map(|point| point[axis]));
        // The canvas's edges go on beyond it.
        planes.extend((part.min[axis] > extent.min[axis]).then(|| (along - part.min[axis]).extend(0.0)));
        planes.extend((part.max[axis] < extent.max[axis]).then(|| (part.max[axis] - along).extend(0.0)));
    }
    clip_polygon(&seen, &planes).iter().try_fold(Rect::ZERO, |all, &weights| {
        let at = to_clip * weights;
        let pixel = (at.xy() / at.w * Vec2::new(0.5, -0.5) + 0.5) * pixels;
        pixel.is_finite().then(|| all.union(Rect { min: pixel, max: pixel }.grown(MARGIN)))
    })
}

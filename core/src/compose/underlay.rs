//! How a canvas gets a 3D view beneath its 2D nodes.

use std::rc::Rc;
use std::sync::Arc;

use glam::{Affine2, UVec2, Vec2};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::gpu_resources::GpuResources;
use crate::Rect;
use crate::draw::color::Color;
use crate::draw::image::Image;
use crate::frame::buffer::{BufferId, ResidentBuffer};
use crate::frame::data::FrameData;
use crate::frame::mesh::MeshWrite;
use crate::frame::pass_3d::Pass3d;
use crate::frame::quality::Quality;
use crate::frame::resident_list::ResidentList;
use crate::frame::shader::ShaderInputs;
use crate::frame::texture::{TextureAlpha, TextureId};
use crate::shader::handle::ShaderSnapshot;
use crate::world::context::Context;
use crate::world::ids::CanvasId;
use crate::world::mask::Mask;

/// Draws a 3D view over a canvas's background and under its nodes.
///
/// It is asked once for each view of the canvas, with the context in the canvas's stage, and again after
/// [`damage_underlay`]. It is drawn again, too, when an image that it used changes or a canvas that it wears is
/// damaged. It is not asked while no camera shows the canvas.
pub trait Underlay: 'static {
    /// Brings up to date what only drawing needs. It is called once before each frame, and must change only caches.
    fn prepare(&self, _cx: &mut Context) {}

    /// Lists the canvases worn by meshes that can be seen in this view.
    fn worn(&self, _cx: &Context, _view: &UnderlayView, _worn: &mut Vec<Worn>) {}

    /// The pixels of the view that can look different when these rectangles of worn canvases do. `None` if any can.
    fn pixels_showing(
        &self,
        _cx: &Context,
        _view: &UnderlayView,
        _damage: &[(CanvasId, Rect)],
    ) -> Option<Rect> {
        None
    }

    /// Describes the view, drawn on [`UnderlayFrame::target`]. `None` leaves the background bare.
    fn draw(&self, cx: &Context, view: &UnderlayView, frame: &mut UnderlayFrame<'_>) -> Option<Pass3d>;
}

/// The part of a canvas that an [`Underlay`] is asked to draw.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct UnderlayView {
    /// The canvas.
    pub canvas: CanvasId,
    /// The canvas's extent, which the eye's whole picture fills.
    pub extent: Rect,
    /// What the target holds: a part of the extent under a magnifier, and often a pixel or so more than all of it.
    pub rect: Rect,
    /// The size of the target.
    pub pixels: UVec2,
    /// The canvas's background.
    pub background: Color,
    /// What the camera sees.
    pub mask: Mask,
    /// How far the frame is from the tick before, at 0, to the last tick, at 1.
    pub tick_fraction: f32,
}

impl UnderlayView {
    /// Turns a projection whose picture fills [`extent`](Self::extent) into one for [`rect`](Self::rect).
    pub fn cropped(&self, projection: glam::Mat4) -> glam::Mat4 {
        let scale = self.extent.size() / self.rect.size();
        let shift = (self.extent.center() - self.rect.center()) * 2.0 / self.rect.size();
        let crop = glam::Mat4::from_translation(glam::Vec3::new(shift.x, -shift.y, 0.0));
        crop * glam::Mat4::from_scale(scale.extend(1.0)) * projection
    }
}

/// A canvas that a mesh wears.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Worn {
    /// The canvas.
    pub canvas: CanvasId,
    /// The pixels wanted for each of its units. It is rounded up to a power of two, so that it seldom changes.
    pub density: f32,
    /// Which of its nodes are seen.
    pub mask: Mask,
}

/// What an [`Underlay`] draws with.
pub struct UnderlayFrame<'a> {
    pub(super) target: TextureId,
    pub(super) frame: &'a mut FrameData,
    pub(super) gpu_resources: &'a mut GpuResources,
    pub(super) worn: &'a [(Worn, Option<TextureId>)],
    pub(super) images: &'a mut Vec<u64>,
    pub(super) is_interpolated: bool,
    /// What `time()` gives, and whether a shader calls it.
    pub(super) time: f32,
    pub(super) reads_time: bool,
    /// The shaders that were asked for, by the bits of their reach too.
    pub(super) shaders: FxHashMap<(ShaderSnapshot, u32), u32>,
}

impl UnderlayFrame<'_> {
    /// The texture to draw on.
    pub fn target(&self) -> TextureId {
        self.target
    }

    /// An image's texture, with mip levels. It is premultiplied and sRGB-encoded.
    pub fn image(&mut self, image: &Image, alpha: TextureAlpha) -> TextureId {
        if self.images.last() != Some(&image.id()) {
            self.images.push(image.id());
        }
        self.gpu_resources.update(image, alpha, true, self.frame).id
    }

    /// The texture, with mip levels, that holds exactly the extent of a canvas listed by [`Underlay::worn`].
    /// `None` if the canvas is gone or there is no memory for it.
    pub fn canvas(&self, canvas: CanvasId, mask: Mask) -> Option<TextureId> {
        self.worn.iter().find(|(worn, _)| (worn.canvas, worn.mask) == (canvas, mask))?.1
    }

    /// Makes sure that the renderer holds a mesh. It is sent again when its `Arc` is another than last time, and
    /// freed when that is dropped.
    pub fn mesh(&mut self, mesh: &Arc<MeshWrite>) {
        self.gpu_resources.mesh(mesh, self.frame);
    }

    /// The buffer that holds a list, which is sent what has changed since it was last asked for.
    pub fn list<T: bytemuck::Pod>(&mut self, list: &mut ResidentList<T>) -> BufferId {
        let held = self.gpu_resources.buffer(list.buffer(), size_of_val(list.items()), self.frame);
        list.send(held, self.frame);
        held.id
    }

    /// The buffer that holds data which never changes. It is sent once.
    pub fn constant<T: bytemuck::Pod>(&mut self, owner: &ResidentBuffer, data: &[T]) -> BufferId {
        let held = self.gpu_resources.buffer(owner, size_of_val(data), self.frame);
        if std::mem::replace(&mut held.revision, 1) == 0 {
            self.frame.write_buffer(held.id, 0, bytemuck::cast_slice(data));
        }
        held.id
    }

    /// How finely the compositor was told to draw.
    pub fn quality(&self) -> Quality {
        self.gpu_resources.quality
    }

    /// A mesh's shader, as a batch names it. It can move vertices by `reach`.
    pub fn shader(&mut self, shader: &ShaderSnapshot, reach: f32) -> u32 {
        let key = (shader.clone(), reach.to_bits());
        if let Some(&index) = self.shaders.get(&key) {
            return index;
        }
        self.reads_time |= shader.code.reads_time;
        let inputs = ShaderInputs::new(Vec2::splat(reach), Affine2::IDENTITY, self.time);
        let call = shader.call(inputs, |image| self.image(image, TextureAlpha::KEPT));
        let index = self.frame.shader_calls.len() as u32;
        self.frame.shader_calls.push(call);
        self.shaders.insert(key, index);
        index
    }

    /// Says that the picture depends on the tick fraction, so that it is drawn again when that changes.
    pub fn interpolates(&mut self) {
        self.is_interpolated = true;
    }
}

#[derive(Clone, Default)]
struct Underlays {
    /// With the revision at which each was last set or damaged.
    by_canvas: FxHashMap<CanvasId, (Rc<dyn Underlay>, u64)>,
    revision: u64,
    /// The revision at which one was last set or taken away.
    last_set: u64,
}
crate::resource!(Underlays, Cache);

/// Gives a canvas an underlay, or with `None` takes it away.
pub fn set_underlay(cx: &mut Context, canvas: CanvasId, underlay: Option<Rc<dyn Underlay>>) {
    let underlays = cx.resource_mut::<Underlays>();
    underlays.revision += 1;
    underlays.last_set = underlays.revision;
    match underlay {
        Some(underlay) => underlays.by_canvas.insert(canvas, (underlay, underlays.revision)),
        None => underlays.by_canvas.remove(&canvas),
    };
}

/// Says that a canvas's underlay looks different now.
pub fn damage_underlay(cx: &mut Context, canvas: CanvasId) {
    let underlays = cx.resource_mut::<Underlays>();
    if let Some((_, revision)) = underlays.by_canvas.get_mut(&canvas) {
        underlays.revision += 1;
        *revision = underlays.revision;
    }
}

#[inline]
pub(super) fn prepare_underlays(cx: &mut Context) {
    let Some(Underlays { by_canvas, .. }) = cx.resource() else { return };
    let all: SmallVec<[_; 4]> = by_canvas.values().map(|(underlay, _)| Rc::clone(underlay)).collect();
    all.iter().for_each(|underlay| underlay.prepare(cx));
}

/// A canvas's underlay, and a number that changes when that does.
pub(super) fn underlay_of(cx: &Context, canvas: CanvasId) -> Option<&(Rc<dyn Underlay>, u64)> {
    cx.resource::<Underlays>()?.by_canvas.get(&canvas)
}

/// Grows whenever a canvas gets an underlay or loses one.
pub(super) fn underlays_revision(cx: &Context) -> u64 {
    cx.resource::<Underlays>().map_or(0, |all| all.last_set)
}

/// Grows whenever a node, a canvas or an underlay changes, and so whenever something else may lie under a point.
#[inline]
pub fn picture_revision(cx: &Context) -> u64 {
    cx.tree.change_lists.revision
        + cx.canvas_revision
        + cx.resource::<Underlays>().map_or(0, |all| all.revision)
}

#[cfg(test)]
mod tests {
    use glam::{Mat4, Vec3};

    use super::*;

    #[test]
    fn a_view_of_the_top_right_quarter_spreads_that_over_its_target() {
        let (extent, rect) = (Rect::new(10.0, 10.0, 200.0, 100.0), Rect::new(110.0, 10.0, 100.0, 50.0));
        let (canvas, pixels) = (CanvasId::default(), UVec2::ONE);
        let view = UnderlayView {
            canvas,
            extent,
            rect,
            pixels,
            background: Color::BLACK,
            mask: Mask::ALL,
            tick_fraction: 1.0,
        };
        let corners = [Vec3::ZERO, Vec3::ONE].map(|point| view.cropped(Mat4::IDENTITY).project_point3(point));
        assert_eq!(corners, [Vec3::new(-1.0, -1.0, 0.0), Vec3::ONE]);
    }
}

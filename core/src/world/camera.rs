//! Cameras, and the one mapping through them that drawing and picking share.

use std::any::TypeId;
use std::collections::{BTreeMap, BTreeSet};

use glam::{Affine2, Mat2, Vec2};
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result, require_finite};
use crate::math::rect::Rect;
use crate::math::transform::try_invert;
use crate::world::component::Component;
use crate::world::context::Context;
use crate::world::group::unit_interval;
use crate::world::ids::{CanvasId, Id, NodeId, Slot};
use crate::world::mask::Mask;
use crate::world::state_hash::StateHasher;
use crate::world::store::canvas_graph::{Link, LinkOwner, Surface};
use crate::world::store::change_lists::Change;
use crate::world::store::node::flag;

/// Which part of its canvas a camera shows in its box.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Framing {
    /// All of it, stretched to the box.
    Whole,
    /// All of it, in proportion, in the middle of the box.
    Fit,
    /// This rectangle, stretched to the box.
    Crop(Rect),
    /// As much as the box holds at this zoom, about a point.
    Centered {
        /// The canvas point in the middle of the box.
        center: Vec2,
        /// Units of the box for each unit of the canvas.
        zoom: f32,
    },
    /// As much as the box holds at this zoom, from a corner, so that resizing the box moves nothing.
    Scrolled {
        /// The canvas point at the top left of the box.
        top_left: Vec2,
        /// Units of the box for each unit of the canvas.
        zoom: f32,
    },
}

/// How pixels are sampled when they are not shown one to one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Filter {
    /// Smoothly. A camera paints its canvas at the density at which it is seen, and pans by whole pixels, so that it
    /// paints only what comes into view.
    #[default]
    Smooth,
    /// Like `Smooth`, but a camera pans by fractions of a pixel, and paints all that it shows each time.
    Subpixel,
    /// As hard squares, for pixel art. A camera paints its canvas at one pixel a unit.
    Nearest,
}

/// Shows a canvas in its node's box, on the canvas that the node is on. The pointer goes back through it.
///
/// A node that has no size yet takes that of what is shown. Cameras nest, but a canvas may not show itself. A change
/// made through [`Context::get_mut`] holds from the next settle; a bad one is reported and undone then, whereas
/// [`Context::insert`] refuses it at once.
///
/// ```
/// # use viewfinder_core::*;
/// let mut world = World::default();
/// let map = world.add_canvas(2000.0, 2000.0)?;
/// let minimap = world.spawn(Camera::new(map)).at(20.0, 500.0).size(200.0, 200.0).id();
/// assert_eq!(world.camera_to_canvas(minimap, vec2(100.0, 50.0))?, vec2(1000.0, 500.0));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Camera {
    /// What it shows. Once that is removed, it shows nothing.
    pub canvas: CanvasId,
    /// Which part of that.
    pub framing: Framing,
    /// How far it is turned over the canvas, about the middle of its box: clockwise, in radians. The box stays put.
    pub rotation: f32,
    /// From 0 to 1.
    pub opacity: f32,
    /// Rounds the corners of its box, for drawing and picking.
    pub corner_radius: f32,
    /// How its picture is sampled.
    pub filter: Filter,
    /// Which nodes it sees.
    pub mask: Mask,
    /// Whether the pointer goes into it. If not, the pointer passes to what lies beneath.
    pub interactive: bool,
    /// Whether its node keeps the size of the canvas that it is on.
    pub fills_host: bool,
}

impl Camera {
    /// An interactive camera that shows all of a canvas.
    pub const fn new(canvas: CanvasId) -> Self {
        Self {
            canvas,
            framing: Framing::Whole,
            rotation: 0.0,
            opacity: 1.0,
            corner_radius: 0.0,
            filter: Filter::Smooth,
            mask: Mask::ALL,
            interactive: true,
            fills_host: false,
        }
    }

    /// With this framing.
    #[must_use]
    pub const fn framed(self, framing: Framing) -> Self {
        Self { framing, ..self }
    }

    /// Showing only this rectangle of the canvas.
    #[must_use]
    pub const fn cropped(self, rect: Rect) -> Self {
        self.framed(Framing::Crop(rect))
    }

    /// Showing what lies about a point, magnified by `zoom`.
    #[must_use]
    pub const fn zoomed(self, center: Vec2, zoom: f32) -> Self {
        self.framed(Framing::Centered { center, zoom })
    }

    /// Turned over the canvas.
    #[must_use]
    pub const fn rotated(self, rotation: f32) -> Self {
        Self { rotation, ..self }
    }

    /// With this opacity.
    #[must_use]
    pub const fn with_opacity(self, opacity: f32) -> Self {
        Self { opacity, ..self }
    }

    /// With rounded corners.
    #[must_use]
    pub const fn rounded(self, corner_radius: f32) -> Self {
        Self { corner_radius, ..self }
    }

    /// With this filter.
    #[must_use]
    pub const fn with_filter(self, filter: Filter) -> Self {
        Self { filter, ..self }
    }

    /// Seeing only these channels.
    #[must_use]
    pub const fn with_mask(self, mask: Mask) -> Self {
        Self { mask, ..self }
    }

    /// Letting the pointer pass to what lies beneath.
    #[must_use]
    pub const fn click_through(self) -> Self {
        Self { interactive: false, ..self }
    }

    /// Keeping the size of the canvas that it is on.
    #[must_use]
    pub const fn filling_host(self) -> Self {
        Self { fills_host: true, ..self }
    }

    /// The map from a box of this size to a canvas of this extent.
    fn mapping(&self, size: Vec2, extent: Rect) -> Affine2 {
        let (top_left, scale) = match self.framing {
            Framing::Whole => (extent.min, extent.size() / size),
            Framing::Fit => {
                let scale = (extent.size() / size).max_element();
                (extent.center() - size * scale * 0.5, Vec2::splat(scale))
            }
            Framing::Crop(rect) => (rect.min, rect.size().max(Vec2::ZERO) / size),
            Framing::Centered { center, zoom } => (center - size * 0.5 / zoom, Vec2::splat(zoom.recip())),
            Framing::Scrolled { top_left, zoom } => (top_left, Vec2::splat(zoom.recip())),
        };
        if self.rotation == 0.0 {
            return Affine2 { matrix2: Mat2::from_diagonal(scale), translation: top_left };
        }
        let matrix2 = Mat2::from_scale_angle(scale, self.rotation);
        Affine2 { matrix2, translation: top_left + scale * size * 0.5 - matrix2 * (size * 0.5) }
    }

    fn natural_size(&self, extent: Rect) -> Vec2 {
        match self.framing {
            Framing::Whole | Framing::Fit => extent.size(),
            Framing::Crop(rect) => rect.size().max(Vec2::ZERO),
            Framing::Centered { zoom, .. } | Framing::Scrolled { zoom, .. } => extent.size() * zoom,
        }
    }
}

/// The cameras as last accepted, which is what is drawn and picked.
#[derive(Clone, Default)]
struct Accepted {
    /// Each with the canvas that it is on.
    cameras: BTreeMap<NodeId, (Camera, CanvasId)>,
    /// For each canvas, the cameras that show it or fill it.
    by_canvas: BTreeSet<(CanvasId, NodeId)>,
}
crate::resource!(Accepted, Cache);

impl Accepted {
    fn get(&self, node: NodeId) -> Option<Camera> {
        self.cameras.get(&node).map(|&(camera, _)| camera)
    }

    fn set(&mut self, node: NodeId, new: Option<(Camera, CanvasId)>) {
        let old = match new {
            Some(new) => self.cameras.insert(node, new),
            None => self.cameras.remove(&node),
        };
        let [old, new] = [old, new].map(|it| {
            it.map_or([None; 2], |(camera, host)| [Some(camera.canvas), camera.fills_host.then_some(host)])
        });
        if old != new {
            old.into_iter().flatten().for_each(|canvas| _ = self.by_canvas.remove(&(canvas, node)));
            self.by_canvas.extend(new.into_iter().flatten().map(|canvas| (canvas, node)));
        }
    }

    fn depending_on(&self, canvas: CanvasId) -> impl Iterator<Item = (NodeId, &(Camera, CanvasId))> {
        let entries = self.by_canvas.range((canvas, NodeId::from_bits(0))..);
        entries.take_while(move |entry| entry.0 == canvas).map(|&(_, node)| (node, &self.cameras[&node]))
    }
}

fn owner(node: NodeId) -> LinkOwner {
    (node, TypeId::of::<Camera>())
}

fn accept(cx: &mut Context, node: NodeId) -> Result {
    let camera = *cx.get::<Camera>(node)?;
    let slot = cx.placeable_slot(node)?;
    let old = cx.resource_mut::<Accepted>().get(node);
    if old == Some(camera) {
        return Ok(());
    }
    camera.validate()?;
    if old.is_none_or(|old| old.canvas != camera.canvas) {
        let natural_size = camera.natural_size(cx.canvas(camera.canvas)?.rect);
        let size =
            if old.is_none() && cx.tree[slot].size == Vec2::ZERO { natural_size } else { cx.tree[slot].size };
        require_finite(size.is_finite(), "a camera's size")?;
        let link = Link {
            host: Surface::Canvas(cx.tree.details(slot).canvas),
            shown: Surface::Canvas(camera.canvas),
        };
        cx.graph.try_set(&[(owner(node), link)])?;
        cx.set_size(node, size)?;
    }
    cx.tree[slot].set(flag::CAMERA, true);

    cx.refresh_camera(node, &camera, cx.tree.details(slot).canvas);
    Ok(())
}

impl Component for Camera {
    fn validate(&self) -> Result {
        let numbers = [self.rotation, self.opacity, self.corner_radius];
        require_finite(
            numbers.iter().all(|n| n.is_finite()),
            "a camera's rotation, opacity and corner radius",
        )?;
        match self.framing {
            Framing::Whole | Framing::Fit => Ok(()),
            Framing::Crop(rect) => require_finite(rect.is_finite(), "a camera's crop"),
            Framing::Centered { center: point, zoom } | Framing::Scrolled { top_left: point, zoom } => {
                require_finite(point.is_finite() && zoom.is_finite(), "a camera's place and zoom")?;
                if zoom > 0.0 {
                    Ok(())
                } else {
                    Err(Error::Invalid { what: "a zoom", why: "must be greater than zero" })
                }
            }
        }
    }

    fn attached(cx: &mut Context, node: NodeId) -> Result {
        accept(cx, node)
    }

    fn changed(cx: &mut Context, node: NodeId) -> Result {
        accept(cx, node).inspect_err(|_| {
            let accepted = cx.resource_mut::<Accepted>().get(node);
            if let Some((camera, accepted)) = cx.get_mut_quietly::<Self>(node).ok().zip(accepted) {
                *camera = accepted;
            }
        })
    }

    fn detached(cx: &mut Context, node: NodeId) -> Result {
        cx.unlink_camera(Slot::of(node));
        Ok(())
    }

    fn hash_state(&self, hasher: &mut StateHasher) {
        let mapping = self.mapping(Vec2::ONE, Rect::from_size(Vec2::ONE));
        hasher.add_floats(mapping.to_cols_array().into_iter().chain([self.opacity]));
        hasher.add_serialized(&self.canvas);
        hasher.add((self.mask, self.interactive));
    }
}

/// A camera that shows something, as drawing and picking see it.
#[derive(Clone, Copy, Debug)]
pub struct Lens {
    /// Its settings, with the opacity within 0 to 1.
    pub camera: Camera,
    /// The size of its box.
    pub size: Vec2,
    /// From the space of its node to the canvas that it shows.
    pub to_canvas: Affine2,
    /// The inverse.
    pub from_canvas: Affine2,
    /// The extent of that canvas.
    pub extent: Rect,
    /// Whether that canvas is the screen of a stage.
    pub shows_screen: bool,
}

impl Lens {
    /// How many logical pixels of its stage's screen a unit of the shown canvas covers, along each of its axes. `host`
    /// is the same for the canvas that the camera is on, and `world` leads there from the camera's node.
    pub fn zoom(&self, host: Vec2, world: Affine2) -> Vec2 {
        if self.shows_screen {
            return Vec2::ONE;
        }
        let to_host = world.matrix2 * self.from_canvas.matrix2;
        let zoom = Vec2::new((to_host.x_axis * host).length(), (to_host.y_axis * host).length());
        // Without its last bits, so that a camera's zoom stays the very same as it turns.
        let zoom = zoom.min(Vec2::splat(1e12)).max(Vec2::splat(1e-12));
        zoom.map(|zoom| f32::from_bits((zoom.to_bits() + (1 << 7)) & !((1 << 8) - 1)))
    }
}

/// The node's lens, unless it is no camera, has no area, or its canvas is gone.
pub fn lens(cx: &Context, node: NodeId) -> Option<Lens> {
    let size = cx.entry(node).ok().filter(|node| node.has(flag::CAMERA))?.size;
    let mut camera = cx.resource::<Accepted>()?.get(node)?;
    camera.opacity = unit_interval(camera.opacity);
    let canvas = cx.canvases.get(camera.canvas).filter(|_| size.min_element() > 0.0)?;
    let extent = canvas.rect;
    let shows_screen = cx.stages.get(canvas.stage).is_some_and(|stage| stage.screen == camera.canvas);
    let to_canvas = camera.mapping(size, extent);
    Some(Lens { camera, size, to_canvas, from_canvas: try_invert(to_canvas)?, extent, shows_screen })
}

/// Every camera of every stage.
pub fn cameras(cx: &Context) -> impl Iterator<Item = (NodeId, &Camera)> {
    cx.resource::<Accepted>()
        .into_iter()
        .flat_map(|all| all.cameras.iter().map(|(&node, (camera, _))| (node, camera)))
}

/// The cameras that show a canvas.
pub fn cameras_showing(cx: &Context, canvas: CanvasId) -> impl Iterator<Item = (NodeId, &Camera)> {
    let depending = cx.resource::<Accepted>().into_iter().flat_map(move |all| all.depending_on(canvas));
    depending.map(|(node, (camera, _))| (node, camera)).filter(move |(_, camera)| camera.canvas == canvas)
}

impl Context {
    /// The canvas point that a camera shows at this point of its own box, or would if the box were larger.
    pub fn camera_to_canvas(&self, camera: NodeId, point: Vec2) -> Result<Vec2> {
        Ok(self.current_mapping(camera)?.0.transform_point2(point))
    }

    /// Where in its own box, or beyond it, a camera shows this canvas point.
    pub fn canvas_to_camera(&self, camera: NodeId, point: Vec2) -> Result<Vec2> {
        Ok(self.current_mapping(camera)?.1.transform_point2(point))
    }

    /// The corners of a camera's box on the canvas that it shows, clockwise from its top left.
    pub fn camera_outline(&self, camera: NodeId) -> Result<[Vec2; 4]> {
        let (to_canvas, _) = self.current_mapping(camera)?;
        Ok(Rect::from_size(self.size(camera)?).corners().map(|corner| to_canvas.transform_point2(corner)))
    }

    fn current_mapping(&self, node: NodeId) -> Result<(Affine2, Affine2)> {
        let camera = self.get::<Camera>(node)?;
        let size = self.size(node)?;
        let to_canvas = camera.mapping(size, self.canvas(camera.canvas)?.rect);
        let from_canvas = try_invert(to_canvas).filter(|_| size.min_element() > 0.0);
        Ok((to_canvas, from_canvas.ok_or(Error::Invalid { what: "the camera", why: "has no area" })?))
    }

    /// Accepts a camera on a host, and has it drawn and picked anew.
    fn refresh_camera(&mut self, node: NodeId, camera: &Camera, host: CanvasId) {
        self.resource_mut::<Accepted>().set(node, Some((*camera, host)));
        if let Some(host) = self.canvases.get(host).filter(|_| camera.fills_host) {
            // Cannot fail: the node is alive, and a canvas's size is a valid one.
            _ = self.set_size(node, host.rect.size());
        }
        self.tree.change_lists.mark(Slot::of(node), Change::REPAINTED | Change::RESHAPED);
    }

    /// Tells the cameras that show or fill a canvas that it changed.
    pub(crate) fn refresh_cameras_of(&mut self, canvas: CanvasId) {
        let affected = self.resource::<Accepted>().into_iter().flat_map(|all| all.depending_on(canvas));
        for (node, (camera, host)) in affected.map(|(node, &it)| (node, it)).collect::<Vec<_>>() {
            self.refresh_camera(node, &camera, host);
        }
    }

    /// Moves the links of a subtree's cameras to the canvas that it is about to be on, unless that makes a cycle.
    pub(crate) fn rehost_cameras(&mut self, root: Slot, canvas: CanvasId) -> Result {
        if self.tree.details(root).canvas == canvas {
            return Ok(());
        }
        let mut moves = Vec::new();
        let mut next = Some(root);
        while let Some(slot) = next {
            let node = &self.tree[slot];
            if slot != root && node.has(flag::OWN_CANVAS) {
                next = self.tree.after_subtree(slot, root);
                continue;
            }
            if let Some(link) = node.has(flag::CAMERA).then(|| self.graph.link(owner(node.id))).flatten() {
                moves.push((owner(node.id), Link { host: Surface::Canvas(canvas), ..link }));
            }
            next = self.tree.after(slot, root);
        }
        self.graph.try_set(&moves)?;
        if self.scale_factor_of(self.tree.details(root).canvas) != self.scale_factor_of(canvas) {
            self.tree.mark_subtree(root, Change::REPAINTED);
        }
        for ((node, _), _) in moves {
            let (camera, _) = self.resource_mut::<Accepted>().cameras[&node];
            self.refresh_camera(node, &camera, canvas);
        }
        Ok(())
    }

    pub(crate) fn unlink_camera(&mut self, slot: Slot) {
        if self.tree[slot].has(flag::CAMERA) {
            let node = self.tree[slot].id;
            self.tree[slot].set(flag::CAMERA, false);
            self.graph.remove(owner(node));
            self.resource_mut::<Accepted>().set(node, None);
            self.tree.change_lists.mark(slot, Change::REPAINTED | Change::RESHAPED);
        }
    }
}

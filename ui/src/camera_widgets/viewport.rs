//! A camera that the user pans, zooms and turns.

use std::f32::consts::{PI, TAU};
use std::ops::RangeInclusive;

use glam::{Affine2, Vec2};
use serde::{Deserialize, Serialize};
use viewfinder_core::internal::errors::require_finite;
use viewfinder_core::{
    Behaviour, Camera, CanvasId, Component, Context, Error, Framing, Mask, NodeId, Portable, Rect, Result,
    StateHasher,
};
use viewfinder_input::internal::screen_position;
use viewfinder_input::{
    Collider, Drag, DragEnd, DragStart, Focusable, Input, Key, KeyDown, MouseButton, Pinch, Pointer,
    PointerId, PressWithin, Wheel,
};

use crate::containers::local_step;
use crate::{FocusRing, Intent, Layout, Role, Semantics, Theme, Ui, Widget};

/// How much a line of the wheel, or a key, zooms.
const ZOOM_STEP: f32 = 1.2;
const TURN_STEP: f32 = PI / 24.0;
const PAN_STEP: f32 = 48.0;
/// A drag this near an edge pans, at up to this many units a second.
const EDGE: f32 = 28.0;
const EDGE_SPEED: f32 = 700.0;

/// What a [`Viewport`] shows was changed, by the user or by code. It bubbles.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ViewChanged {
    /// The viewport.
    pub node: NodeId,
    /// The point of the canvas in its middle.
    pub center: Vec2,
    /// Its zoom.
    pub zoom: f32,
    /// How far it is turned.
    pub rotation: f32,
}

/// Shows a canvas, which the user pans and zooms. All that is on the canvas works through it.
///
/// A drag that nothing on the canvas takes pans it, with any button. The wheel and a pinch zoom about the pointer. While
/// it has the focus the arrows pan, `+` and `-` zoom, `0` goes back to 1:1 and Home shows the whole canvas.
///
/// It drives its node's [`Camera`], whose other settings, such as its corner radius, stay yours to change.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "Saved", into = "Saved")]
#[must_use]
pub struct Viewport {
    canvas: CanvasId,
    /// Until it is known, it shows the top left of the canvas.
    center: Option<Vec2>,
    /// The size for which `center` holds.
    size: Vec2,
    keeps_center: bool,
    zoom: f32,
    rotation: f32,
    zoom_range: (f32, f32),
    is_turnable: bool,
    is_confined: bool,
    /// While it is confined: the zoom at which the canvas just covers it.
    covering_zoom: f32,
    mask: Option<Mask>,
    to_fit: Option<Rect>,
    panning: Option<(PointerId, MouseButton)>,
    pans_at_edges: bool,
}

impl Viewport {
    /// Shows a canvas at 1:1 from its top left corner, which stays put when the viewport is resized.
    pub fn new(canvas: CanvasId) -> Self {
        Self {
            canvas,
            center: None,
            size: Vec2::ZERO,
            keeps_center: false,
            zoom: 1.0,
            rotation: 0.0,
            zoom_range: (0.02, 32.0),
            is_turnable: false,
            is_confined: false,
            covering_zoom: 0.0,
            mask: None,
            to_fit: None,
            panning: None,
            pans_at_edges: false,
        }
    }

    /// With this point of the canvas in its middle. It is then the middle that stays put when it is resized.
    pub fn centered_on(self, center: Vec2) -> Self {
        Self { center: Some(center), keeps_center: true, ..self }
    }

    /// At this zoom.
    pub fn zoomed(self, zoom: f32) -> Self {
        Self { zoom, ..self }
    }

    /// Sets how far it zooms out and in; from 0.02 to 32 by default.
    pub fn zoom_range(self, range: RangeInclusive<f32>) -> Self {
        Self { zoom_range: range.into_inner(), ..self }
    }

    /// Turned over the canvas: clockwise, in radians.
    pub fn rotated(self, rotation: f32) -> Self {
        Self { rotation, ..self }
    }

    /// Lets the user turn it: with two fingers, Alt and the wheel, or `[` and `]`.
    pub fn turnable(self) -> Self {
        Self { is_turnable: true, ..self }
    }

    /// Never shows what lies beyond the canvas, as for a game's map: panning stops at the edges, and zooming out stops
    /// when the canvas just covers it, whatever its zoom range.
    pub fn confined(self) -> Self {
        Self { is_confined: true, ..self }
    }

    /// Pans while something on its canvas is dragged near one of its edges, or past it.
    pub fn panning_at_edges(self) -> Self {
        Self { pans_at_edges: true, ..self }
    }

    /// Seeing only these channels.
    pub fn with_mask(self, mask: Mask) -> Self {
        Self { mask: Some(mask), ..self }
    }

    /// The canvas that it shows.
    pub fn canvas(&self) -> CanvasId {
        self.canvas
    }

    /// The point of the canvas in its middle.
    pub fn center(&self) -> Vec2 {
        self.center.unwrap_or_default()
    }

    /// Units of its box for each unit of the canvas.
    pub fn zoom(&self) -> f32 {
        self.zoom
    }

    /// How far it is turned.
    pub fn rotation(&self) -> f32 {
        self.rotation
    }

    /// Puts a point of the canvas in its middle. Like the other setters, it passes over a number that is not finite.
    pub fn set_center(&mut self, center: Vec2) {
        if center.is_finite() {
            self.center = Some(center);
        }
    }

    /// Zooms about its middle, within its range.
    pub fn set_zoom(&mut self, zoom: f32) {
        if zoom.is_finite() {
            self.zoom = zoom.min(self.zoom_range.1).max(self.zoom_range.0).max(self.covering_zoom);
        }
    }

    /// Turns it about its middle.
    pub fn set_rotation(&mut self, rotation: f32) {
        if rotation.is_finite() {
            let rotation = if rotation.abs() > PI { (rotation + PI).rem_euclid(TAU) - PI } else { rotation };
            // Steps that cancel out must leave it upright, where it is sharpest.
            self.rotation = if rotation.abs() < 1e-4 { 0.0 } else { rotation };
        }
    }

    /// Pans and zooms so that a rectangle of the canvas just fits, once it has been laid out.
    pub fn fit(&mut self, rect: Rect) {
        self.to_fit = Some(rect).filter(|rect| rect.is_finite());
    }

    /// A step in its box, on the canvas.
    fn on_canvas(&self, step: Vec2) -> Vec2 {
        Vec2::from_angle(self.rotation).rotate(step) / self.zoom
    }

    fn pan(&mut self, step: Vec2) {
        self.set_center(self.center() + self.on_canvas(step));
    }

    /// Zooms and turns, so that what is at a point of its box stays there.
    fn pivot(&mut self, local: Vec2, zoom: f32, turn: f32) {
        let arm = local - self.size / 2.0;
        let held = self.center() + self.on_canvas(arm);
        self.set_zoom(self.zoom * zoom);
        self.set_rotation(self.rotation + if self.is_turnable { turn } else { 0.0 });
        self.set_center(held - self.on_canvas(arm));
    }

    fn catch_up(&mut self, size: Vec2, extent: Rect) {
        let covered = Rect::from_size(size).transformed(Affine2::from_angle(self.rotation)).size();
        if self.is_confined && !extent.is_empty() {
            self.covering_zoom = (covered / extent.size()).max_element().min(1e6);
        }
        self.set_zoom(self.zoom);
        let grown = size - std::mem::replace(&mut self.size, size);
        self.center.get_or_insert(extent.min);
        if !self.keeps_center {
            self.pan(grown / 2.0);
        }
        if let Some(rect) = self.to_fit.take_if(|_| size.min_element() > 0.0) {
            let turned = rect.transformed(Affine2::from_angle(-self.rotation));
            self.set_zoom((size / turned.size()).min_element());
            self.set_center(rect.center());
        }
        if self.is_confined {
            let half = covered / 2.0 / self.zoom;
            return self.set_center(self.center().min(extent.max - half).max(extent.min + half));
        }
        // Some of the canvas always stays in sight.
        let reach = extent.grown(size.min_element() * 0.4 / self.zoom);
        let corner = extent.min + self.on_canvas(size / 2.0);
        let farthest = if self.keeps_center { reach.max } else { reach.max.max(corner) };
        self.set_center(self.center().min(farthest).max(reach.min));
    }

    /// On whole pixels, where panning only copies what is painted already.
    fn top_left(&self, scale: f32) -> Vec2 {
        ((self.center() * self.zoom - self.size / 2.0) * scale).round() / (self.zoom * scale)
    }

    /// From the canvas into its box.
    pub(crate) fn placement(&self, scale: f32) -> Affine2 {
        let middle = self.top_left(scale) + self.size / 2.0 / self.zoom;
        Affine2::from_scale_angle_translation(Vec2::splat(self.zoom), -self.rotation, self.size / 2.0)
            * Affine2::from_translation(-middle)
    }
}

/// A viewport in a scene file. The place that it names is the one that stays put when it is resized.
#[derive(Default, Serialize, Deserialize)]
#[serde(rename = "Viewport", default, deny_unknown_fields)]
struct Saved {
    canvas: CanvasId,
    center: Option<Vec2>,
    top_left: Option<Vec2>,
    zoom: Option<f32>,
    rotation: f32,
    zoom_range: Option<(f32, f32)>,
    turnable: bool,
    confined: bool,
    pans_at_edges: bool,
    mask: Option<Mask>,
}

impl From<Saved> for Viewport {
    fn from(saved: Saved) -> Self {
        let plain = Self::new(saved.canvas);
        Self {
            // While it has no size, its corner is its middle.
            center: saved.center.or(saved.top_left),
            keeps_center: saved.center.is_some(),
            zoom: saved.zoom.unwrap_or(plain.zoom),
            rotation: saved.rotation,
            zoom_range: saved.zoom_range.unwrap_or(plain.zoom_range),
            is_turnable: saved.turnable,
            is_confined: saved.confined,
            pans_at_edges: saved.pans_at_edges,
            mask: saved.mask,
            ..plain
        }
    }
}

impl From<Viewport> for Saved {
    fn from(it: Viewport) -> Self {
        Self {
            canvas: it.canvas,
            center: it.center.filter(|_| it.keeps_center),
            top_left: it.center.filter(|_| !it.keeps_center).map(|at| at - it.on_canvas(it.size / 2.0)),
            zoom: Some(it.zoom),
            rotation: it.rotation,
            zoom_range: Some(it.zoom_range),
            turnable: it.is_turnable,
            confined: it.is_confined,
            pans_at_edges: it.pans_at_edges,
            mask: it.mask,
        }
    }
}

/// From a listener: changes the viewport, and keeps the event from what lies around it.
fn steer(cx: &mut Context, change: impl FnOnce(&mut Viewport)) -> Result {
    cx.consume_event();
    cx.get_mut(cx.node()).map(change)
}

/// For as long as a pointer that was pressed in a viewport is held: pans while it drags at an edge.
struct EdgePan(Pointer);

impl Behaviour for EdgePan {
    fn update(&mut self, cx: &mut Context) -> Result {
        let node = cx.node();
        if !cx.is_pressed(node) {
            cx.sleep();
        }
        let point = screen_position(cx, self.0.id, self.0.path.root())
            .and_then(|screen| self.0.path.to_canvas(cx, screen));
        let is_due = cx.is_pressed(node) && cx.is_dragging() && cx.get::<Viewport>(node)?.panning.is_none();
        let Some(local) = point.filter(|_| is_due).and_then(|point| cx.to_local(node, point).ok()) else {
            return Ok(());
        };
        let inner = Rect::from_size(cx.size(node)?).grown(-EDGE);
        let pull = ((local - local.min(inner.max).max(inner.min)) / EDGE).clamp(Vec2::NEG_ONE, Vec2::ONE);
        let step = pull * EDGE_SPEED * cx.dt();
        if step == Vec2::ZERO { Ok(()) } else { cx.get_mut::<Viewport>(node).map(|it| it.pan(step)) }
    }
}

fn watch_edges(cx: &mut Context, press: &PressWithin) -> Result {
    let node = cx.node();
    if press.is_through_camera && cx.get::<Viewport>(node)?.pans_at_edges {
        if cx.behaviour_mut::<EdgePan>(node).map(|pan| pan.0.clone_from(press)).is_err() {
            cx.add_behaviour(node, EdgePan(press.pointer.clone()))?;
        }
        cx.wake(node);
    }
    Ok(())
}

fn hear_key(cx: &mut Context, press: &KeyDown) -> Result {
    let (viewport, middle) = (cx.get::<Viewport>(cx.node())?, cx.size(cx.node())? / 2.0);
    let (zoom, turn) = match press.logical {
        _ if press.modifiers.has_command() || cx.focused() != Some(cx.node()) => return Ok(()),
        Key::Equal | Key::NumpadAdd => (ZOOM_STEP, 0.0),
        Key::Minus | Key::NumpadSubtract => (ZOOM_STEP.recip(), 0.0),
        Key::Digit0 | Key::Numpad0 => (viewport.zoom.recip(), -viewport.rotation),
        Key::BracketLeft if viewport.is_turnable => (1.0, TURN_STEP),
        Key::BracketRight if viewport.is_turnable => (1.0, -TURN_STEP),
        Key::Home => {
            let extent = cx.canvas(viewport.canvas).map(|canvas| canvas.rect());
            return extent.map_or(Ok(()), |extent| steer(cx, |it| it.fit(extent)));
        }
        _ => return Ok(()),
    };
    steer(cx, |it| it.pivot(middle, zoom, turn))
}

impl Widget for Viewport {
    fn build(cx: &mut Context, node: NodeId) -> Result {
        cx.insert(node, (Collider::rect(), Focusable::new(), FocusRing::Inside))?;
        cx.listen_while_enabled(node, hear_key)?;
        cx.listen_while_enabled(node, watch_edges)?;
        cx.insert(node, viewfinder_input::Swipes::ALL)?;
        cx.listen_while_enabled(node, |cx, wheel: &Wheel| {
            let lines = wheel.lines.clamp(Vec2::splat(-32.0), Vec2::splat(32.0));
            steer(cx, |it| {
                if it.is_turnable && wheel.modifiers.alt {
                    it.pivot(wheel.local, 1.0, lines.y * TURN_STEP);
                } else {
                    it.pan(Vec2::X * -wheel.pixels.x);
                    it.pivot(wheel.local, ZOOM_STEP.portable_powf(lines.y), 0.0);
                }
            })
        })?;
        cx.listen_while_enabled(node, |cx, pinch: &Pinch| {
            let step = local_step(cx, pinch, pinch.pan);
            steer(cx, |it| {
                it.pan(-step);
                it.pivot(pinch.local, pinch.zoom, -pinch.rotation);
            })
        })?;
        cx.listen_while_enabled(node, move |cx, start: &DragStart| match start.target {
            // What lies over it, such as a toolbar, does not pan it.
            Some(target) if target != node && !start.is_through_camera => Ok(()),
            _ => steer(cx, |it| it.panning = Some((start.id, start.button))),
        })?;
        cx.listen_while_enabled(node, move |cx, drag: &Drag| {
            let step = local_step(cx, drag, drag.delta);
            let is_pan = cx.get::<Self>(node)?.panning == Some((drag.id, drag.button));
            if is_pan { steer(cx, |it| it.pan(-step)) } else { Ok(()) }
        })?;
        cx.listen(node, move |cx, end: &DragEnd| {
            cx.get_mut_quietly::<Self>(node)
                .map(|it| _ = it.panning.take_if(|pan| *pan == (end.id, end.button)))
        })?;
        cx.listen_while_enabled(node, move |cx, intent: &Intent| match intent {
            Intent::Move(arrow) if cx.focused() == Some(node) => {
                steer(cx, |it| it.pan(arrow.to_vec2() * PAN_STEP))
            }
            Intent::Scroll(arrow) => steer(cx, |it| it.pan(arrow.to_vec2() * it.size * 0.9)),
            _ => Ok(()),
        })
    }

    fn layout(&self, theme: &Theme) -> Layout {
        Layout::new().shrink(true).filling(2.0 * theme.control_height)
    }

    fn measure(&self, _: &Context, _: f32) -> Vec2 {
        Vec2::new(320.0, 240.0)
    }

    fn describe(&self, _: &Context, _: NodeId) -> Option<Semantics> {
        Some(Semantics::new(Role::Canvas).with_value(format!("{:.0}%", self.zoom * 100.0)).scrollable())
    }
}

impl Component for Viewport {
    fn validate(&self) -> Result {
        let (least, most) = self.zoom_range;
        let sum = self.center().element_sum() + self.zoom + self.rotation + least + most;
        require_finite(sum.is_finite(), "a viewport's place, zoom and rotation")?;
        match least >= 1e-6 && least <= most && most <= 1e6 && self.zoom > 0.0 {
            true => Ok(()),
            false => Err(Error::Invalid {
                what: "a viewport's zoom",
                why: "must be in a range within 1e-6 to 1e6",
            }),
        }
    }

    fn attached(cx: &mut Context, node: NodeId) -> Result {
        let (&Self { canvas, mask, .. }, size) = (cx.get(node)?, cx.size(node)?);
        cx.insert(node, Camera::new(canvas).with_mask(mask.unwrap_or(Mask::ALL)))?;
        // A camera takes its canvas's size, which would count as one that was asked for.
        cx.set_size(node, size)?;
        cx.add_widget::<Self>(node)
    }

    fn changed(cx: &mut Context, node: NodeId) -> Result {
        let Ok(extent) = cx.canvas(cx.get::<Self>(node)?.canvas).map(|canvas| canvas.rect()) else {
            return Ok(());
        };
        let (size, scale) = (cx.size(node)?, cx.scale_factor());
        let viewport = cx.get_mut_quietly::<Self>(node)?;
        viewport.catch_up(size, extent);
        let (framing, rotation) = (
            Framing::Scrolled { top_left: viewport.top_left(scale), zoom: viewport.zoom },
            viewport.rotation,
        );
        let change = ViewChanged { node, center: viewport.center(), zoom: viewport.zoom, rotation };
        let camera = *cx.get::<Camera>(node)?;
        if (camera.framing, camera.rotation) != (framing, rotation) {
            *cx.get_mut(node)? = camera.framed(framing).rotated(rotation);
            cx.bubble(node, change);
        }
        Ok(())
    }

    fn resized(cx: &mut Context, node: NodeId) -> Result {
        Self::changed(cx, node)
    }

    fn hash_state(&self, hasher: &mut StateHasher) {
        hasher.add_floats([self.center().x, self.center().y, self.zoom, self.rotation]);
    }
}

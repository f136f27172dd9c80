//! All of a canvas, small, with the outline of what another view shows of it.

use glam::Vec2;
use serde::{Deserialize, Serialize};
use viewfinder_core::extend::Step;
use viewfinder_core::internal::cameras::EyeAccess;
use viewfinder_core::internal::schedule::set_step;
use viewfinder_core::{
    Camera, CanvasId, Component, Context, Framing, Group, Mask, NodeId, Painter, Path, Rect, Result, Stroke,
};
use viewfinder_input::{
    BlocksGame, Click, Collider, Cursor, Drag, DragEnd, DragStart, Focusable, MouseButton, Press,
};

use super::viewport::Viewport;
use crate::{Intent, Layout, Role, Semantics, Theme, Ui, UiPainter, Widget};

/// The room between its edge and its picture.
const INSET: f32 = 4.0;
const LONGEST_SIDE: f32 = 200.0;
/// The width of the outline, and the opacity of what lies within a small one.
const LINE: f32 = 1.5;
const TINT: f32 = 0.25;

/// On a node, such as a window, whose camera is another node.
#[derive(Clone)]
pub(crate) struct ShownBy(pub NodeId);

impl Component for ShownBy {
    const IS_PRIVATE: bool = true;
    const CLONE: Option<fn(&Self) -> Self> = Some(Self::clone);
}

/// Shows all of a canvas, and outlines what a viewport, window, camera or 3D eye shows of it.
///
/// A click moves that view there and a drag moves it along, and so do the arrows while it has the focus.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[must_use]
pub struct Minimap {
    canvas: CanvasId,
    #[serde(default, rename = "following")]
    followed: Option<NodeId>,
    #[serde(default = "all_channels")]
    mask: Mask,
    #[serde(default, rename = "passing_pointer")]
    passes_pointer: bool,
    #[serde(skip)]
    picture: NodeId,
    #[serde(skip)]
    outline: NodeId,
    /// From the pointer to the middle of the view, on the canvas, while it is held.
    #[serde(skip)]
    grab: Vec2,
}

fn inner_radius(theme: &Theme) -> f32 {
    (theme.radius - INSET).max(0.0)
}

fn all_channels() -> Mask {
    Mask::ALL
}

impl Minimap {
    /// A minimap of this canvas. Unless it is given a size, its longer side is 200.
    pub fn of(canvas: CanvasId) -> Self {
        let (picture, outline) = Default::default();
        Self {
            canvas,
            followed: None,
            mask: Mask::ALL,
            passes_pointer: false,
            picture,
            outline,
            grab: Vec2::ZERO,
        }
    }

    /// Outlines and moves what this [`Viewport`], [`FloatingWindow`](crate::FloatingWindow) or [`Camera`] shows.
    ///
    /// It can also follow a 3D eye, or a camera that shows an eye's canvas. It then outlines the ground that the eye
    /// sees, as the eye that paints the minimap's own canvas sees it. If no eye paints that canvas, its x and y are taken
    /// as the world's x and z. The ground is at y = 0, or at the height of an RTS camera's centre.
    pub fn following(self, view: NodeId) -> Self {
        Self { followed: Some(view), ..self }
    }

    /// Seeing only these channels, so that it can leave out detail.
    pub fn with_mask(self, mask: Mask) -> Self {
        Self { mask, ..self }
    }

    /// Lets the pointer through to what is on the canvas, rather than moving the view.
    pub fn passing_pointer(self) -> Self {
        Self { passes_pointer: true, ..self }
    }

    /// Follows another view, or none.
    pub fn set_following(&mut self, view: impl Into<Option<NodeId>>) {
        self.followed = view.into();
    }

    /// The point of its canvas that it shows at a point of its own box, such as a press's `local`. A game gives its
    /// orders there.
    pub fn point_at(&self, cx: &Context, local: Vec2) -> Result<Vec2> {
        cx.camera_to_canvas(self.picture, local - INSET)
    }

    /// What it follows, while that is shown.
    fn target(&self, cx: &Context) -> Option<Target> {
        let view = self.followed.map(|node| cx.get::<ShownBy>(node).map_or(node, |shown| shown.0));
        let view = view.filter(|&view| cx.is_shown(view))?;
        let shown = cx.get::<Camera>(view).ok().map(|camera| camera.canvas);
        if shown == Some(self.canvas) {
            return Some(Target::Camera(view));
        }
        let access = *cx.resource::<EyeAccess>()?;
        Some(Target::Eye(shown.map_or(Some(view), |canvas| (access.eye_of)(cx, canvas))?, access))
    }

    /// Lists the corners of what it follows, on the canvas, and returns the point that this view is centred on.
    fn outline(&self, cx: &Context, corners: &mut Vec<Vec2>) -> Option<Vec2> {
        corners.clear();
        match self.target(cx)? {
            Target::Camera(camera) => {
                corners.extend(cx.camera_outline(camera).ok()?);
                Some(corners[0].midpoint(corners[2]))
            }
            Target::Eye(eye, access) => (access.outline)(cx, eye, self.canvas, corners),
        }
    }
}

enum Target {
    /// A camera that shows the minimap's canvas.
    Camera(NodeId),
    /// A node that may be a 3D eye, of whose space the canvas is a map.
    Eye(NodeId, EyeAccess),
}

/// Moves what a minimap follows so that this point of the canvas is in its middle.
fn look_at(cx: &mut Context, minimap: &Minimap, point: Vec2) -> Result {
    let Some((target, center)) = minimap.target(cx).zip(minimap.outline(cx, &mut Vec::new())) else {
        return Ok(());
    };
    let extent = cx.canvas(minimap.canvas)?.rect();
    let point = point.min(extent.max).max(extent.min);
    let view = match target {
        Target::Camera(camera) => camera,
        Target::Eye(eye, access) => return (access.look_at)(cx, eye, minimap.canvas, point),
    };
    if let Ok(viewport) = cx.get_mut::<Viewport>(view) {
        viewport.set_center(point);
        return Ok(());
    }
    let step = point - center;
    match &mut cx.get_mut::<Camera>(view)?.framing {
        Framing::Crop(rect) => *rect = rect.translated(step),
        Framing::Centered { center: place, .. } | Framing::Scrolled { top_left: place, .. } => *place += step,
        _ => {}
    }
    Ok(())
}

/// From a listener: the minimap, and the point of its canvas at a point of its box, if the pointer moves the view.
fn aimed(cx: &Context, button: MouseButton, local: Vec2) -> Option<(Minimap, Vec2)> {
    let minimap =
        cx.get::<Minimap>(cx.node()).ok().filter(|it| !it.passes_pointer && button == MouseButton::Left)?;
    Some((minimap.clone(), minimap.point_at(cx, local).ok()?))
}

impl Widget for Minimap {
    fn build(cx: &mut Context, node: NodeId) -> Result {
        cx.insert(node, (Collider::rect(), BlocksGame, Focusable::new(), Cursor::Default, Group::new()))?;
        cx.listen_while_enabled(node, move |cx, press: &Press| {
            let Some((minimap, point)) = aimed(cx, press.button, press.local) else { return Ok(()) };
            cx.consume_event();
            let mut corners = Vec::new();
            let held = minimap.outline(cx, &mut corners).filter(|_| is_inside(&corners, point));
            cx.get_mut_quietly::<Self>(node)?.grab = held.map_or(Vec2::ZERO, |center| center - point);
            if held.is_some() { Ok(()) } else { look_at(cx, &minimap, point) }
        })?;
        // A press within the outline has waited to see whether it is a drag.
        cx.listen_while_enabled(node, move |cx, click: &Click| {
            let waited = aimed(cx, click.button, click.local).filter(|(it, _)| it.grab != Vec2::ZERO);
            cx.get_mut_quietly::<Self>(node)?.grab = Vec2::ZERO;
            waited.map_or(Ok(()), |(minimap, point)| look_at(cx, &minimap, point))
        })?;
        cx.listen(node, move |cx, _: &DragEnd| {
            cx.get_mut_quietly::<Self>(node).map(|it| it.grab = Vec2::ZERO)
        })?;
        cx.listen_while_enabled(node, |cx, _: &DragStart| {
            cx.consume_event();
            Ok(())
        })?;
        cx.listen_while_enabled(node, |cx, drag: &Drag| {
            aimed(cx, drag.button, drag.local).map_or(Ok(()), |(it, point)| look_at(cx, &it, point + it.grab))
        })?;
        cx.listen_while_enabled(node, move |cx, intent: &Intent| {
            let (minimap, mut corners) = (cx.get::<Self>(node)?.clone(), Vec::new());
            let (Intent::Move(arrow) | Intent::Scroll(arrow), Some(center)) =
                (intent, minimap.outline(cx, &mut corners))
            else {
                return Ok(());
            };
            cx.consume_event();
            // An eye may see as far as the horizon.
            let most = cx.canvas(minimap.canvas)?.rect().size() / 2.0;
            let size = Rect::around(corners.into_iter().chain([center])).size().min(most);
            look_at(cx, &minimap, center + arrow.to_vec2() * size / 2.0)
        })
    }

    fn layout(&self, _: &Theme) -> Layout {
        Layout::new().shrink(false)
    }

    fn measure(&self, cx: &Context, _: f32) -> Vec2 {
        let extent = cx.canvas(self.canvas).map_or(Vec2::ONE, |canvas| canvas.rect().size().max(Vec2::ONE));
        (extent / extent.max_element() * (LONGEST_SIDE - 2.0 * INSET)).max(Vec2::splat(24.0)) + 2.0 * INSET
    }

    fn describe(&self, _: &Context, _: NodeId) -> Option<Semantics> {
        Some(Semantics::new(Role::Canvas).with_label("Minimap").scrollable())
    }
}

impl Component for Minimap {
    fn attached(cx: &mut Context, node: NodeId) -> Result {
        let &Self { canvas, mask, passes_pointer, .. } = cx.get(node)?;
        let mut camera =
            Camera::new(canvas).framed(Framing::Fit).with_mask(mask).rounded(inner_radius(cx.theme()));
        camera.interactive = passes_pointer;
        let inset = || Layout::new().fill().margin(INSET);
        let picture = cx.spawn((camera, inset())).child_of(node).try_id()?;
        for old in cx.children(node).filter(|&child| cx.has::<Outline>(child)).collect::<Vec<_>>() {
            cx.despawn(cx.get::<Outline>(old)?.picture);
            cx.despawn(old);
        }
        let outline =
            cx.spawn((Outline { picture, corners: Vec::new() }, inset())).child_of(node).try_id()?;
        let minimap = cx.get_mut_quietly::<Self>(node)?;
        (minimap.picture, minimap.outline) = (picture, outline);
        let all = &mut cx.resource_mut::<Minimaps>().all;
        if !all.contains(&node) {
            all.push(node);
        }
        set_step(cx, Step::Minimaps, follow_all);
        cx.add_widget::<Self>(node)
    }

    fn detached(cx: &mut Context, node: NodeId) -> Result {
        cx.resource_mut::<Minimaps>().all.retain(|&other| other != node);
        let &Self { picture, outline, .. } = cx.get(node)?;
        _ = (cx.despawn(picture), cx.despawn(outline));
        Ok(())
    }

    fn paint(&self, painter: &mut Painter<'_>) {
        let (theme, bounds) = (painter.theme(), painter.bounds());
        let is_clear = painter.cx().canvas(self.canvas).is_ok_and(|canvas| !canvas.background().is_opaque());
        painter.floating(bounds, theme.radius);
        painter.rounded_rect(bounds.grown(-painter.hairline()), theme.radius, theme.surface);
        painter.rounded_rect(
            bounds.grown(-INSET),
            inner_radius(theme),
            if is_clear { theme.paper() } else { theme.field },
        );
    }
}

#[derive(Clone, Default)]
struct Minimaps {
    all: Vec<NodeId>,
    /// Kept so that following allocates nothing.
    corners: Vec<Vec2>,
}
viewfinder_core::resource!(Minimaps, Cache);

#[derive(Clone)]
pub(super) struct Outline {
    picture: NodeId,
    pub corners: Vec<Vec2>,
}

impl Outline {
    /// The part of the view that lies in a box, and how strongly it is tinted: the less, the more of the box it covers.
    pub fn within(&self, bounds: Rect) -> (Vec<Vec2>, f32) {
        let mut points = self.corners.clone();
        for (corner, inward) in [
            (bounds.min, Vec2::X),
            (bounds.min, Vec2::Y),
            (bounds.max, Vec2::NEG_X),
            (bounds.max, Vec2::NEG_Y),
        ] {
            let cut = |(from, to): (Vec2, Vec2)| {
                let [a, b] = [from, to].map(|point| (point - corner).dot(inward));
                [(a >= 0.0).then_some(from), ((a < 0.0) != (b < 0.0)).then(|| from.lerp(to, a / (a - b)))]
            };
            points = edges(&points).flat_map(cut).flatten().collect();
        }
        let area = edges(&points).map(|(from, to)| from.perp_dot(to)).sum::<f32>().abs() / 2.0;
        let covered = area / bounds.size().element_product().max(1.0);
        (points, TINT * (1.0 - covered * 2.0).max(0.0))
    }
}

fn edges(polygon: &[Vec2]) -> impl Iterator<Item = (Vec2, Vec2)> {
    polygon.iter().copied().zip(polygon.iter().copied().cycle().skip(1))
}

/// Whether a point lies in a convex polygon, whichever way that winds.
fn is_inside(polygon: &[Vec2], point: Vec2) -> bool {
    let sides = || edges(polygon).map(|(from, to)| (to - from).perp_dot(point - from));
    polygon.len() > 2 && (sides().all(|side| side >= 0.0) || sides().all(|side| side <= 0.0))
}

impl Component for Outline {
    const CLONE: Option<fn(&Self) -> Self> = Some(Self::clone);

    fn paint(&self, painter: &mut Painter<'_>) {
        // A view that reaches beyond the map is outlined along its edge.
        let (theme, (points, tint)) = (painter.theme(), self.within(painter.bounds().grown(-LINE / 2.0)));
        if points.len() > 2 {
            let path = Path::polygon(points);
            painter.fill_path(&path, theme.accent.faded(tint));
            painter.stroke_path(&path, Stroke::new(LINE, theme.text).round());
        }
    }
}

fn follow_all(cx: &mut Context) {
    let mut corners = std::mem::take(&mut cx.resource_mut::<Minimaps>().corners);
    for index in 0..cx.resource_mut::<Minimaps>().all.len() {
        let node = cx.resource_mut::<Minimaps>().all[index];
        let Some(minimap) = cx.get::<Minimap>(node).ok().filter(|_| cx.is_shown(node)) else { continue };
        minimap.outline(cx, &mut corners);
        corners.retain_mut(|corner| {
            cx.canvas_to_camera(minimap.picture, *corner).map(|at| *corner = at).is_ok()
        });
        let outline = minimap.outline;
        if let Some(drawn) = cx.get_mut_quietly::<Outline>(outline).ok().filter(|it| it.corners != corners) {
            drawn.corners.clone_from(&corners);
            cx.repaint(outline);
        }
    }
    cx.resource_mut::<Minimaps>().corners = corners;
}

//! What is drawn over a view: icons for lamps and cameras, frames round the selection, and the axes.

use viewfinder::extend::{Step, add_step_after};
use viewfinder::prelude::*;

use super::viewpoint::Kind;
use super::{View, view};
use crate::model::{Editor, SCREEN, SELECTED};
use crate::tools::Tools;

const MARKER_RADIUS: f32 = 13.0;
const AXES: [(&str, Color); 3] =
    [("X", Color::hex(0xF2555A)), ("Y", Color::hex(0x6CCB4F)), ("Z", Color::hex(0x4C93FF))];

#[derive(PartialEq)]
struct Marker {
    key: NodeKey,
    point: Vec2,
    icon: Icon,
    is_selected: bool,
}

/// All in the view's own space.
#[derive(Default, PartialEq)]
struct Marks {
    markers: Vec<Marker>,
    frames: Vec<[Vec2; 4]>,
    /// In 2D, where the screen is.
    screen: Option<Rect>,
    shows_grid: bool,
    /// In 3D, how the eye is turned.
    rotation: Option<Quat>,
}

pub struct Overlay {
    index: usize,
    marks: Marks,
    /// The box that the user is dragging out, and the node on which that began.
    pub band: Option<(Rect, Option<NodeId>)>,
}

impl Overlay {
    pub fn new(index: usize) -> Self {
        Self { index, marks: Marks::default(), band: None }
    }

    pub fn marker_at(&self, point: Vec2) -> Option<NodeKey> {
        self.marks.markers.iter().rfind(|it| it.point.distance(point) <= MARKER_RADIUS).map(|it| it.key)
    }
}

/// Where a view shows a node's middle, if it is one that it shows.
pub fn seen_at(cx: &Context, view: &View, node: NodeId) -> Option<Vec2> {
    if !cx.is_shown(node) || cx.is_3d(node) == (view.viewpoint.kind == Kind::Flat) {
        return None;
    }
    if cx.is_3d(node) {
        return cx.project(view.eye, cx.world_position_3d(node).ok()?).ok()?;
    }
    let is_on_canvas = cx.canvas_of(node).ok()? == cx.get::<Camera>(view.pane).ok()?.canvas;
    cx.canvas_to_camera(view.pane, cx.world_bounds(node).ok()?.center()).ok().filter(|_| is_on_canvas)
}

fn marks(cx: &Context, index: usize) -> Result<Marks> {
    let (view, editor) = (view(cx, index)?, cx.service::<Editor>()?);
    if view.viewpoint.kind != Kind::Flat {
        let markers = editor.rows.iter().filter(|row| row.needs_marker).filter_map(|row| {
            let (point, is_selected) = (seen_at(cx, &view, row.node)?, editor.selection.contains(&row.key));
            Some(Marker { key: row.key, point, icon: row.icon, is_selected })
        });
        return Ok(Marks {
            markers: markers.collect(),
            rotation: Some(view.viewpoint.rotation()),
            ..Marks::default()
        });
    }
    let in_view = |point| cx.canvas_to_camera(view.pane, point).unwrap_or_default();
    let frames =
        editor.nodes.iter().filter(|&&node| seen_at(cx, &view, node).is_some()).filter_map(|&node| {
            let (place, size) = (cx.world_transform(node).ok()?, cx.size(node).ok()?);
            Some(Rect::from_size(size).corners().map(|corner| in_view(place.transform_point2(corner))))
        });
    Ok(Marks {
        frames: frames.collect(),
        screen: Some(Rect::from_corners(in_view(SCREEN.min), in_view(SCREEN.max))),
        shows_grid: cx.service::<Tools>()?.shows_grid,
        ..Marks::default()
    })
}

/// It runs once everything has its place, and repaints only what differs.
fn follow_scene(cx: &mut Context) -> Result {
    let overlays: Vec<_> = cx.iter::<Overlay>().map(|(node, overlay)| (node, overlay.index)).collect();
    for (node, index) in overlays {
        let marks = marks(cx, index)?;
        if marks != cx.get::<Overlay>(node)?.marks {
            cx.get_mut::<Overlay>(node)?.marks = marks;
        }
    }
    Ok(())
}

/// Lines every 10, 100 or more units, whichever is the first that is far enough apart.
fn paint_grid(painter: &mut Painter, screen: Rect) {
    let (size, color) = (painter.size(), Color::gray(140).with_alpha(0.16));
    let mut steps =
        std::iter::successors(Some(10.0 * screen.width() / SCREEN.width()), |step| Some(step * 10.0));
    let Some(step) = steps.by_ref().take(8).find(|&step| step >= 16.0) else { return };
    for axis in 0..2 {
        let first = screen.min[axis].rem_euclid(step);
        for count in 0..=(size[axis] / step) as u32 {
            let (mut min, mut max) = (Vec2::ZERO, size);
            min[axis] = (first + count as f32 * step).floor();
            max[axis] = min[axis] + 1.0;
            painter.rect(Rect { min, max }, color);
        }
    }
}

fn paint_axes(painter: &mut Painter, rotation: Quat) {
    let middle = vec2(painter.size().x - 40.0, 40.0);
    let mut axes: Vec<_> = Vec3::AXES.into_iter().map(|axis| rotation.inverse() * axis).zip(AXES).collect();
    axes.sort_by(|a, b| a.0.z.total_cmp(&b.0.z));
    painter.circle(middle, 32.0, Color::BLACK.with_alpha(0.22));
    for (direction, (name, color)) in axes {
        let tip = middle + vec2(direction.x, -direction.y) * 22.0;
        painter.line(middle, tip, (2.0, color));
        painter.circle(tip, 7.5, color);
        let style = TextStyle::new(10.0, Color::gray(20)).weight(FontWeight::BOLD).centered();
        painter.text(Rect::from_center(tip, Vec2::splat(16.0)), name, &style);
    }
}

impl Component for Overlay {
    fn attached(cx: &mut Context, _: NodeId) -> Result {
        add_step_after(cx, Step::SyncMeshes, follow_scene);
        Ok(())
    }

    fn paint(&self, painter: &mut Painter) {
        let Marks { markers, frames, screen, shows_grid, rotation } = &self.marks;
        if let Some(screen) = *screen {
            if *shows_grid {
                paint_grid(painter, screen);
            }
            painter.border(screen.grown(1.0), 0.0, (1.0, Color::gray(140)));
        }
        for &corners in frames {
            painter.stroke_path(&Path::polygon(corners), Stroke::new(1.5, SELECTED));
        }
        for &Marker { point, icon, is_selected, .. } in markers {
            painter.circle(point, MARKER_RADIUS, Color::gray(20).with_alpha(0.6));
            let color = if is_selected { SELECTED } else { Color::gray(240) };
            painter.icon(Rect::from_center(point, Vec2::splat(16.0)), icon, color);
        }
        if let Some(rotation) = *rotation {
            paint_axes(painter, rotation);
        }
        if let Some((band, _)) = self.band {
            let accent = painter.theme().accent;
            painter.bordered_rect(band, 0.0, accent.with_alpha(0.18), (1.0, accent));
        }
    }
}

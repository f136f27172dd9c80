//! What the tools draw over the app: outlines, sweeps, contacts, repainted regions, and the chosen node.

use glam::{Affine2, Vec2, Vec3, vec2};
use viewfinder_core::internal::{all_canvases, all_placements};
use viewfinder_core::{Camera, CanvasId, Color, Component, Context, Mask, NodeId, Painter, Rect};
use viewfinder_game3d::collision::{CollisionWorld, ContactPhase};
use viewfinder_game3d::internal::bodies_of;
use viewfinder_game3d::{BodyKind, Sight3d as _, Space3d as _};
use viewfinder_input::internal::collider_outline;
use viewfinder_input::{Collider, HitPath, Picking as _};
use viewfinder_ui::internal::is_laid_out;
use viewfinder_ui::{FontWeight, TextContext as _, TextPainter as _};

use super::model::Model;
use super::style::{AMBER, BLUE, BODY, CYAN, GREEN, ORANGE, PINK, RED, VIOLET, WELL, label};
use crate::tool_keys::ToolKey;

const MOST_MARKS: usize = 50_000;
/// Of the ways in which the screen shows one canvas.
const MOST_PATHS: usize = 8;

#[derive(Clone, PartialEq)]
enum Mark {
    Line(Vec2, Vec2, f32, Color),
    Dot(Vec2, Color),
    Region(Rect, Color),
    Tag(Vec2, String),
    Target(Vec2),
}

/// Marks on the screen, each run of them within a clip.
#[derive(Default, PartialEq)]
pub(super) struct Marks(Vec<(Rect, Vec<Mark>)>);

/// Marks one canvas, where one path shows it.
struct Pen<'a> {
    cx: &'a Context,
    path: HitPath,
    clip: Rect,
    mask: Mask,
    marks: Vec<Mark>,
    room: usize,
}

impl<'a> Pen<'a> {
    fn new(cx: &'a Context, path: HitPath, room: usize) -> Self {
        let frame = |camera: NodeId| {
            path.up_to(cx, cx.canvas_of(camera).ok()?)?.bounds_on_root(
                cx,
                camera,
                Rect::from_size(cx.size(camera).ok()?),
            )
        };
        let frames = path.nodes().filter(|&node| cx.get::<Camera>(node).is_ok()).filter_map(frame);
        let clip = frames.fold(Rect::from_size(cx.screen_size()), Rect::intersection);
        let mask =
            path.nodes().last().and_then(|last| cx.get::<Camera>(last).ok()).map_or(Mask::ALL, |it| it.mask);
        Self { cx, path, clip, mask, marks: Vec::new(), room }
    }

    fn is_full(&self) -> bool {
        self.marks.len() >= self.room
    }

    fn line(&mut self, ends: [Vec2; 2], width: f32, color: Color) {
        if let [Some(from), Some(to)] = ends.map(|end| self.path.to_root(self.cx, end))
            && Rect::from_corners(from, to).grown(1.0).intersects(self.clip)
            && !self.is_full()
        {
            self.marks.push(Mark::Line(from, to, width, color));
        }
    }

    fn outline(&mut self, world: Affine2, size: Vec2, width: f32, color: Color) {
        let corners = Rect::from_size(size).corners().map(|corner| world.transform_point2(corner));
        (0..4).for_each(|side| self.line([corners[side], corners[(side + 1) % 4]], width, color));
    }

    fn project(&self, point: Vec3) -> Option<Vec2> {
        self.cx.project(self.cx.eye_of(self.path.canvas())?, point).ok()?
    }

    fn line_3d(&mut self, from: Vec3, to: Vec3, width: f32, color: Color) {
        let (mut seen, mut unseen) = if self.project(from).is_some() { (from, to) } else { (to, from) };
        let Some(start) = self.project(seen) else { return };
        let end = self.project(unseen).or_else(|| {
            // It passes behind the eye, so it is drawn as far as it is in front.
            for _ in 0..12 {
                let middle = seen.midpoint(unseen);
                *(if self.project(middle).is_some() { &mut seen } else { &mut unseen }) = middle;
            }
            self.project(seen)
        });
        end.into_iter().for_each(|end| self.line([start, end], width, color));
    }

    fn nodes(&mut self, model: &Model) {
        let (cx, canvas, mask) = (self.cx, self.path.canvas(), self.mask);
        for node in
            all_placements(cx).filter(|it| it.canvas == canvas && it.is_shown && it.mask.intersects(mask))
        {
            if self.is_full() {
                return;
            }
            if model.shows(ToolKey::LayoutBoxes) && is_laid_out(cx, node.node) {
                let color = [VIOLET, CYAN, ORANGE, PINK][cx.ancestors(node.node).take(64).count() % 4];
                self.outline(node.world, node.size, 1.0, color.with_alpha(0.75));
            }
            if let Some(collider) =
                cx.get::<Collider>(node.node).ok().filter(|_| model.shows(ToolKey::Colliders))
            {
                for ends in collider_outline(collider, node.size) {
                    self.line(ends.map(|end| node.world.transform_point2(end)), 1.5, GREEN);
                }
            }
        }
    }

    fn bodies(&mut self, bodies: &CollisionWorld) {
        for body in bodies.bodies() {
            if self.is_full() {
                return;
            }
            let color = if body.settings().kind == BodyKind::Static { CYAN } else { GREEN };
            body.placed().outline(|from, to| self.line_3d(from, to, 1.25, color));
        }
    }

    fn contacts(&mut self, bodies: &CollisionWorld) {
        for (_, [from, to]) in bodies.last_sweeps() {
            self.line_3d(from, to, 3.0, AMBER);
        }
        for contact in bodies.events().filter(|contact| contact.phase != ContactPhase::Exit).take(self.room) {
            self.line_3d(contact.point, contact.point + contact.normal * 0.4, 1.5, RED);
            let point = self.project(contact.point).and_then(|point| self.path.to_root(self.cx, point));
            self.marks.extend(point.map(|point| Mark::Dot(point, RED)));
        }
    }

    fn highlight(&mut self, node: NodeId) {
        let (cx, first) = (self.cx, self.marks.len());
        if cx.is_3d(node) {
            let eye = cx.eye_of(self.path.canvas());
            if eye.is_none_or(|eye| cx.stage_of(eye).ok() != cx.stage_of(node).ok()) {
                return;
            }
            let speck = || cx.world_position_3d(node).ok().map(|at| (at - 0.05, at + 0.05));
            let Some((min, max)) = cx.bounds_3d(node).or_else(speck) else { return };
            let corner = |bits: u8| Vec3::select([1, 2, 4].map(|bit| bits & bit != 0).into(), max, min);
            for (bits, axis) in (0..8).flat_map(|bits| [1, 2, 4].map(|axis| (bits, axis))) {
                if bits & axis == 0 {
                    self.line_3d(corner(bits), corner(bits | axis), 2.0, BLUE);
                }
            }
        } else if let (Ok(world), Ok(size)) = (cx.world_transform(node), cx.size(node))
            && cx.canvas_of(node).ok() == Some(self.path.canvas())
        {
            self.outline(world, size, 2.0, BLUE);
        }
        let ends = self.marks[first..].iter().filter_map(|mark| match *mark {
            Mark::Line(from, to, ..) => Some(from.min(to)),
            _ => None,
        });
        if let Some(corner) = ends.reduce(Vec2::min) {
            self.marks.push(Mark::Tag((corner - vec2(1.0, 21.0)).max(self.clip.min), label(cx, node)));
        }
    }
}

impl Marks {
    /// `damage` is in device pixels.
    pub fn of(cx: &Context, model: &Model, chosen: Option<NodeId>, damage: &[Rect]) -> Self {
        let mut marks = Self::default();
        let (outlines, contacts) = (model.shows(ToolKey::Colliders), model.shows(ToolKey::Contacts));
        let boxes = outlines || model.shows(ToolKey::LayoutBoxes);
        let is_wanted = boxes || contacts || chosen.is_some();
        for canvas in all_canvases(cx).filter(|_| is_wanted).collect::<Vec<CanvasId>>() {
            let stage = cx.eye_of(canvas).and_then(|eye| cx.stage_of(eye).ok());
            for path in cx.paths_to(canvas).into_iter().take(MOST_PATHS) {
                let room = MOST_MARKS.saturating_sub(marks.0.iter().map(|run| run.1.len()).sum());
                let mut pen = Pen::new(cx, path, room);
                if boxes {
                    pen.nodes(model);
                }
                if let Some(bodies) = stage.and_then(|stage| bodies_of(cx, stage)) {
                    outlines.then(|| pen.bodies(bodies));
                    contacts.then(|| pen.contacts(bodies));
                }
                chosen.into_iter().for_each(|node| pen.highlight(node));
                marks.0.extend((!pen.marks.is_empty()).then_some((pen.clip, pen.marks)));
            }
        }
        let logical =
            |rect: &Rect| rect.transformed(Affine2::from_scale(Vec2::splat(cx.scale_factor().recip())));
        let regions = damage.iter().filter(|_| model.shows(ToolKey::Repaints));
        let point = model.point.filter(|_| model.page == Some(ToolKey::ExplainPage));
        let on_top: Vec<_> =
            regions.map(|rect| Mark::Region(logical(rect), PINK)).chain(point.map(Mark::Target)).collect();
        marks.0.extend((!on_top.is_empty()).then(|| (Rect::from_size(cx.screen_size()), on_top)));
        marks
    }
}

impl Mark {
    fn paint(&self, painter: &mut Painter<'_>) {
        match *self {
            Self::Line(from, to, width, color) => painter.line(from, to, (width, color)),
            Self::Dot(center, color) => painter.circle(center, 3.0, color),
            Self::Region(rect, color) => {
                painter.bordered_rect(rect, 0.0, color.with_alpha(0.16), (1.5, color))
            }
            Self::Tag(corner, ref text) => {
                let style = BODY.size(11.0).color(WELL).weight(FontWeight::SEMIBOLD).centered();
                let width = painter.cx().measure_text(text, &style, 240.0).x.ceil() + 14.0;
                let tag = Rect::new(corner.x.round(), corner.y.round(), width, 18.0);
                painter.rounded_rect(tag, 4.0, BLUE);
                painter.text(tag, text, &style);
            }
            Self::Target(center) => {
                for (width, color) in [(4.0, WELL), (2.0, Color::WHITE)] {
                    painter.ring(center, 8.0 + width / 2.0, (width, color));
                    for way in [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y] {
                        painter.line(center + way * 4.0, center + way * 14.0, (width, color));
                    }
                }
            }
        }
    }
}

impl Component for Marks {
    fn paint(&self, painter: &mut Painter<'_>) {
        for (clip, marks) in &self.0 {
            painter.clip(*clip, 0.0, |painter| marks.iter().for_each(|mark| mark.paint(painter)));
        }
    }
}

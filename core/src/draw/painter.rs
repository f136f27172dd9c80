//! The recorder that components paint with.

use glam::{Affine2, Vec2};

use crate::Rect;
use crate::draw::color::Color;
use crate::draw::glyphs::GlyphRun;
use crate::draw::image::Image;
use crate::draw::mesh::Mesh2d;
use crate::draw::outline::{Outline, PathStyle};
use crate::draw::path::Path;
use crate::draw::picture::{Block, Command, ImageLook, Item, Scope};
use crate::draw::style::{BoxShadow, Fill, Radii, Stroke};
use crate::world::context::Context;
use crate::world::ids::NodeId;
use crate::world::screen_sized::{reach_from, with_area};

/// Paints a node, in its local space, from back to front.
///
/// A component gets one in [`Component::paint`](crate::Component::paint). What it paints is kept, and drawn
/// sharply at any zoom, until the node is repainted. It may reach beyond the node's box. A call with a number that
/// is not finite paints nothing.
///
/// ```
/// use viewfinder_core::{Color, Component, Painter, Rect};
///
/// struct HealthBar(f32);
///
/// impl Component for HealthBar {
///     fn paint(&self, painter: &mut Painter) {
///         let whole = painter.bounds();
///         painter.clip(whole, 4.0, |painter| {
///             painter.rect(whole, Color::DARK_GRAY);
///             painter.rect(Rect::new(0.0, 0.0, whole.width() * self.0, whole.height()), Color::GREEN);
///         });
///     }
/// }
/// ```
pub struct Painter<'a> {
    cx: &'a Context,
    node: NodeId,
    size: Vec2,
    items: Vec<Item>,
    /// Of the items in the innermost scope.
    painted: Rect,
    /// How many pixels of the screen they reach beyond that.
    reach: f32,
    depth: usize,
}

impl std::fmt::Debug for Painter<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Painter").field("node", &self.node).finish_non_exhaustive()
    }
}

impl<'a> Painter<'a> {
    /// The most that one node can paint. Further calls paint nothing.
    pub const MAX_ITEMS: usize = 1 << 20;
    /// How deeply scopes can nest. Deeper ones paint nothing.
    pub const MAX_DEPTH: usize = 32;

    /// `items` is an empty list, whose memory is used again.
    pub(crate) fn new(cx: &'a Context, node: NodeId, size: Vec2, items: Vec<Item>) -> Self {
        Self { cx, node, size, items, painted: Rect::ZERO, reach: 0.0, depth: 0 }
    }

    /// How far it has got, outside any scope.
    pub(crate) fn mark(&self) -> (usize, Rect, f32) {
        (self.items.len(), self.painted, self.reach)
    }

    pub(crate) fn undo(&mut self, (len, painted, reach): (usize, Rect, f32)) {
        self.items.truncate(len);
        (self.painted, self.reach, self.depth) = (painted, reach, 0);
    }

    /// The items, their bounds and their reach.
    pub(crate) fn finish(self) -> (Vec<Item>, Rect, f32) {
        (self.items, self.painted, self.reach)
    }

    /// The world, to read from. A change to what is read here repaints nothing by itself.
    pub fn cx(&self) -> &'a Context {
        self.cx
    }

    /// The node being painted.
    pub fn node(&self) -> NodeId {
        self.node
    }

    /// The node's size.
    pub fn size(&self) -> Vec2 {
        self.size
    }

    /// The node's box.
    pub fn bounds(&self) -> Rect {
        Rect::from_size(self.size)
    }

    /// Fills a rectangle with a colour or a gradient.
    pub fn rect(&mut self, rect: Rect, fill: impl Into<Fill>) {
        self.rounded_rect(rect, Radii::ZERO, fill);
    }

    /// Fills a rectangle with rounded corners.
    pub fn rounded_rect(&mut self, rect: Rect, radii: impl Into<Radii>, fill: impl Into<Fill>) {
        self.bordered_rect(rect, radii, fill, Stroke::default());
    }

    /// Draws a border just inside a rectangle's edge.
    pub fn border(&mut self, rect: Rect, radii: impl Into<Radii>, border: impl Into<Stroke>) {
        self.bordered_rect(rect, radii, Color::TRANSPARENT, border);
    }

    /// Draws a line along a rectangle's edge, half to each side of it.
    pub fn stroke_rect(&mut self, rect: Rect, radii: impl Into<Radii>, stroke: impl Into<Stroke>) {
        let (radii, stroke) = (radii.into(), stroke.into());
        let (Stroke { width: border, color: border_color, .. }, outset) = (stroke, stroke.width * 0.5);
        if !radii.is_finite() || !stroke.is_visible() || !rect.min.cmple(rect.max).all() {
            return;
        }
        let radii = radii.fitted(rect.size());
        if stroke.dashes.is_some() {
            self.stroke_path(&Path::rect(rect, radii), stroke);
        } else if stroke.screen_sized {
            let block = Block { rect, radii, fill: Fill::default(), border, border_color, ellipse: false };
            self.push_reaching(rect, outset * 1.5, Command::ScreenBordered { block, outset });
        } else {
            self.border(rect.grown(outset), radii.map(|it| if it > 0.0 { it + outset } else { 0.0 }), stroke);
        }
    }

    /// Fills a rectangle, and draws a border just inside its edge, over the fill.
    pub fn bordered_rect(
        &mut self,
        rect: Rect,
        radii: impl Into<Radii>,
        fill: impl Into<Fill>,
        border: impl Into<Stroke>,
    ) {
        self.block(rect, radii.into(), fill.into(), border.into(), false);
    }

    /// Fills a circle.
    pub fn circle(&mut self, center: impl Into<Vec2>, radius: f32, fill: impl Into<Fill>) {
        self.rounded_rect(Rect::from_center(center.into(), Vec2::splat(radius * 2.0)), radius, fill);
    }

    /// Draws a border just inside a circle's edge.
    pub fn ring(&mut self, center: impl Into<Vec2>, radius: f32, border: impl Into<Stroke>) {
        self.border(Rect::from_center(center.into(), Vec2::splat(radius * 2.0)), radius, border);
    }

    /// Fills the ellipse that fits a rectangle.
    pub fn ellipse(&mut self, rect: Rect, fill: impl Into<Fill>) {
        self.block(rect, Radii::ZERO, fill.into(), Stroke::default(), true);
    }

    pub(crate) fn block(&mut self, rect: Rect, radii: Radii, fill: Fill, border: Stroke, ellipse: bool) {
        if !radii.is_finite() || !border.is_finite() || rect.is_empty() {
            return;
        }
        let solid = border.is_visible() && border.dashes.is_none();
        if solid || !fill.is_transparent() {
            let is_screen_sized = solid && border.screen_sized;
            let (border, border_color) =
                if solid { (border.width, border.color) } else { Default::default() };
            let radii = radii.fitted(rect.size());
            let block = Block { rect, radii, fill, border, border_color, ellipse };
            self.push(
                rect,
                if is_screen_sized {
                    Command::ScreenBordered { block, outset: 0.0 }
                } else {
                    Command::Block(block)
                },
            );
        }
        if border.is_visible() && !solid {
            let inset = if border.screen_sized { 0.0 } else { border.width * 0.5 };
            let middle = rect.grown(-inset);
            let radii = radii.0.map(|radius| radius - inset);
            self.stroke_path(
                &if ellipse { Path::ellipse(middle) } else { Path::rect(middle, radii) },
                border,
            );
        }
    }

    /// Draws the shadow of a rectangle, beneath it too. Paint the rectangle afterwards.
    pub fn shadow(&mut self, rect: Rect, radii: impl Into<Radii>, shadow: BoxShadow) {
        let radii = radii.into();
        let cast = rect.translated(shadow.offset).grown(shadow.spread);
        if !radii.is_finite() || !shadow.is_finite() || cast.is_empty() || shadow.color.is_transparent() {
            return;
        }
        let radii = Radii(radii.0.map(|radius| if radius > 0.0 { radius + shadow.spread } else { 0.0 }));
        if shadow.blur <= 0.0 {
            return self.rounded_rect(cast, radii, shadow.color);
        }
        let (radii, deviation) = (radii.fitted(cast.size()), shadow.blur * 0.5);
        let command = Command::Shadow { rect: cast, radii, deviation, color: shadow.color };
        self.push(cast.grown(3.0 * deviation), command);
    }

    /// Draws a straight line.
    pub fn line(&mut self, from: impl Into<Vec2>, to: impl Into<Vec2>, stroke: impl Into<Stroke>) {
        let (from, to, stroke) = (from.into(), to.into(), stroke.into());
        if stroke.dashes.is_some() || stroke.screen_sized {
            self.stroke_path(&Path::polyline([from, to]), stroke);
        } else if stroke.is_visible() && (to - from).is_finite() {
            let Stroke { width, color, round, .. } = stroke;
            let bounds = Rect::from_corners(from, to).grown(width * 0.5);
            self.push(bounds, Command::Line { from, to, width, color, round });
        }
    }

    /// Stretches an image over a rectangle. [`sprite`](Self::sprite) can also crop, tile and tint it.
    pub fn image(&mut self, rect: Rect, image: &Image) {
        self.image_look(rect, ImageLook::new(image));
    }

    pub(crate) fn image_look(&mut self, rect: Rect, look: ImageLook) {
        if look.is_finite() && !look.tint.is_transparent() {
            self.push(rect, Command::Image(look));
        }
    }

    /// Fills a path. Open outlines are closed first.
    pub fn fill_path(&mut self, path: &Path, color: Color) {
        if !color.is_transparent() {
            self.outline(path, PathStyle::Fill(color));
        }
    }

    /// Draws a line along a path, half to each side of it.
    pub fn stroke_path(&mut self, path: &Path, stroke: impl Into<Stroke>) {
        let stroke = stroke.into();
        if stroke.is_visible() {
            self.outline(path, PathStyle::Stroke(stroke));
        }
    }

    fn outline(&mut self, path: &Path, style: PathStyle) {
        if !path.is_empty() && path.points().all(Vec2::is_finite) {
            let outline = Outline::new(path.clone(), style);
            if outline.is_screen_sized() {
                self.push_reaching(path.bounds(), outline.reach(), Command::Outline(Box::new(outline)));
            } else {
                self.push(outline.bounds(), Command::Outline(Box::new(outline)));
            }
        }
    }

    /// Draws triangles.
    pub fn mesh(&mut self, mesh: &Mesh2d) {
        self.push(mesh.bounds(), Command::Mesh(mesh.clone()));
    }

    /// Draws shaped text with its origin at `origin`.
    pub(crate) fn glyphs(&mut self, run: &GlyphRun, origin: impl Into<Vec2>, color: Color) {
        let origin = origin.into();
        if !run.glyphs().is_empty() {
            self.push(run.bounds().translated(origin), Command::Glyphs { run: run.clone(), origin, color });
        }
    }

    /// Keeps only what `paint` paints within a rectangle, whose corners may be rounded.
    pub fn clip(&mut self, rect: Rect, radii: impl Into<Radii>, paint: impl FnOnce(&mut Self)) {
        let radii = radii.into();
        if radii.is_finite() && rect.is_finite() {
            self.scope(Scope::Clip(rect, radii.fitted(rect.size())), paint);
        }
    }

    /// Fades what `paint` paints as one piece, so that its parts do not show through each other.
    pub fn opacity(&mut self, opacity: f32, paint: impl FnOnce(&mut Self)) {
        if opacity.is_finite() && opacity >= 1.0 {
            paint(self);
        } else if opacity.is_finite() && opacity > 0.0 {
            self.scope(Scope::Opacity(opacity), paint);
        }
    }

    /// Moves, turns or scales what `paint` paints.
    pub fn transform(&mut self, transform: Affine2, paint: impl FnOnce(&mut Self)) {
        if transform.is_finite() {
            self.scope(Scope::Transform(transform), paint);
        }
    }

    /// Keeps what `paint` paints at one size on screen, through every camera and however the node is scaled. Within
    /// it the origin is at `anchor`, and a unit is a logical pixel of the screen.
    ///
    /// This is only drawn. For a handle that can be pressed, give a node [`ScreenSized`](crate::ScreenSized).
    pub fn screen_sized(&mut self, anchor: impl Into<Vec2>, paint: impl FnOnce(&mut Self)) {
        self.scope(Scope::ScreenSized { anchor: anchor.into(), origin: Vec2::ZERO }, paint);
    }

    /// Adds what `paint` paints to what lies beneath, as light, instead of covering it.
    pub fn additive(&mut self, paint: impl FnOnce(&mut Self)) {
        self.scope(Scope::Additive, paint);
    }

    pub(crate) fn scope(&mut self, scope: Scope, paint: impl FnOnce(&mut Self)) {
        if self.depth == Self::MAX_DEPTH {
            return;
        }
        let (start, outer) = (self.items.len(), std::mem::take(&mut self.painted));
        let outer_reach = std::mem::take(&mut self.reach);
        self.items.push(Item { bounds: Rect::ZERO, command: Command::Scope { scope, len: 0 } });
        self.depth += 1;
        paint(self);
        self.depth -= 1;
        let inner = std::mem::replace(&mut self.painted, outer);
        let mut reach = std::mem::replace(&mut self.reach, outer_reach);
        let bounds = match scope {
            Scope::ScreenSized { anchor, origin } => {
                reach += reach_from(origin, inner);
                with_area(Rect { min: anchor, max: anchor })
            }
            Scope::Clip(rect, _) if reach > 0.0 => rect,
            Scope::Transform(transform) if reach > 0.0 => with_area(inner.transformed(transform)),
            Scope::Clip(rect, _) => inner.intersection(rect),
            Scope::Transform(transform) => inner.transformed(transform),
            Scope::Opacity(_) | Scope::Additive => inner,
        };
        if inner.is_empty() || bounds.is_empty() || !bounds.is_finite() || !reach.is_finite() {
            return self.items.truncate(start);
        }
        let len = self.items.len() - start - 1;
        self.items[start] = Item { bounds, command: Command::Scope { scope, len } };
        (self.painted, self.reach) = (outer.union(bounds), outer_reach.max(reach));
    }

    /// Adds what reaches so many pixels of the screen beyond its bounds, which may be a mere line.
    fn push_reaching(&mut self, bounds: Rect, reach: f32, command: Command) {
        self.reach = self.reach.max(reach);
        self.push(with_area(bounds), command);
    }

    pub(crate) fn push(&mut self, bounds: Rect, command: Command) {
        if bounds.is_finite() && !bounds.is_empty() && self.items.len() < Self::MAX_ITEMS {
            self.painted = self.painted.union(bounds);
            self.items.push(Item { bounds, command });
        }
    }
}

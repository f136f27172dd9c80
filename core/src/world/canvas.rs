//! Adding, sizing and removing canvases.

use std::any::{Any, TypeId};

use glam::Vec2;

use crate::draw::color::Color;
use crate::error::{Error, Result, require_finite};
use crate::limits;
use crate::math::rect::Rect;
use crate::schedule::events::Recipients;
use crate::world::context::Context;
use crate::world::ids::NodeId;
use crate::world::ids::{CanvasId, SceneId, StageId};
use crate::world::store::canvas_graph::Link;
use crate::world::store::records::Canvas;

/// Sent to a stage when its screen's size changes.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ScreenResized {
    /// The new size, in logical pixels.
    pub size: Vec2,
}

pub(crate) fn check_canvas_rect(rect: Rect) -> Result {
    require_finite(rect.is_finite() && rect.size().is_finite(), "a canvas's size")?;
    if rect.is_empty() {
        return Err(Error::Invalid { what: "a canvas's size", why: "must be greater than zero" });
    }
    Ok(())
}

impl Context {
    /// Adds a clear canvas of this size to the current scene. It costs nothing until a [`Camera`](crate::Camera)
    /// shows it, and then only what that sees, so it can be far larger than any texture.
    pub fn add_canvas(&mut self, width: f32, height: f32) -> Result<CanvasId> {
        self.create_canvas(Rect::new(0.0, 0.0, width, height), self.scope.stage, self.scope.scene)
    }

    /// Adds a clear canvas that keeps the size of this stage's screen.
    pub fn add_screen_sized_canvas(&mut self) -> Result<CanvasId> {
        let size = self.screen_size();
        let canvas = self.add_canvas(size.x, size.y)?;
        self.canvases[canvas].follows_screen = true;
        Ok(canvas)
    }

    pub(crate) fn create_canvas(&mut self, rect: Rect, stage: StageId, scene: SceneId) -> Result<CanvasId> {
        check_canvas_rect(rect)?;
        if self.canvases.len() >= limits::CANVASES {
            return Err(Error::Limit { what: "the number of canvases", limit: limits::CANVASES });
        }
        self.canvas_revision += 1;
        let origin = self.next_origin();
        let canvas = self.canvases.insert(Canvas {
            origin,
            rect,
            background: Color::TRANSPARENT,
            follows_screen: false,
            stage,
            scene,
        });
        if let Some(scene) = self.scenes.get_mut(scene) {
            scene.canvases.insert(canvas);
        }
        Ok(canvas)
    }

    /// Removes a canvas. Its cameras show nothing, and its nodes live on unseen. Returns false if it was gone already,
    /// or is a stage's screen.
    pub fn remove_canvas(&mut self, canvas: CanvasId) -> bool {
        self.canvases.contains_key(canvas) && !self.is_screen(canvas) && self.drop_canvas(canvas)
    }

    pub(crate) fn drop_canvas(&mut self, canvas: CanvasId) -> bool {
        let removed = self.canvases.remove(canvas);
        if let Some(scene) = removed.as_ref().and_then(|removed| self.scenes.get_mut(removed.scene)) {
            scene.canvases.remove(&canvas);
        }
        self.canvas_changed(canvas);
        removed.is_some()
    }

    fn is_screen(&self, canvas: CanvasId) -> bool {
        self.stages.get(self.canvases[canvas].stage).is_some_and(|stage| stage.screen == canvas)
    }

    /// A canvas's extent and background.
    #[inline]
    pub fn canvas(&self, canvas: CanvasId) -> Result<&Canvas> {
        // An error made in advance would be dropped by a call, on every pick.
        let Some(found) = self.canvases.get(canvas) else { return Err(Error::StaleCanvas(canvas)) };
        Ok(found)
    }

    /// The canvases of this stage, its screen included.
    pub fn canvases(&self) -> impl Iterator<Item = CanvasId> {
        self.canvases.iter().filter(|(_, canvas)| canvas.stage == self.scope.stage).map(|(id, _)| id)
    }

    /// Sets the colour under everything on a canvas. An opaque one stops the pointer.
    pub fn set_background(&mut self, canvas: CanvasId, color: Color) -> Result {
        if self.canvas(canvas)?.background != color {
            self.canvases[canvas].background = color;
            self.canvas_changed(canvas);
        }
        Ok(())
    }

    /// Sets a canvas's extent, which may include negative coordinates. It no longer follows the screen's size.
    ///
    /// This is also how a stage's screen is resized; a screen starts at the origin.
    pub fn set_canvas_rect(&mut self, canvas: CanvasId, rect: Rect) -> Result {
        let (stage, old) = self.canvas(canvas).map(|canvas| (canvas.stage, canvas.rect))?;
        check_canvas_rect(rect)?;
        let is_screen = self.is_screen(canvas);
        if is_screen && rect.min != Vec2::ZERO {
            return Err(Error::Invalid { what: "a screen", why: "must start at the origin" });
        }
        self.canvases[canvas].follows_screen = false;
        if old == rect {
            return Ok(());
        }
        let mut resized = vec![canvas];
        if is_screen {
            let following =
                self.canvases.iter().filter(|(_, other)| other.follows_screen && other.stage == stage);
            resized.extend(following.map(|(id, _)| id));
        }
        for canvas in resized {
            self.canvases[canvas].rect = rect;
            self.canvas_changed(canvas);
        }
        if is_screen {
            self.enqueue(Recipients::Stage(stage), ScreenResized { size: rect.size() });
        }
        Ok(())
    }

    fn canvas_changed(&mut self, canvas: CanvasId) {
        self.canvas_revision += 1;
        self.unsettled = true;
        self.refresh_cameras_of(canvas);
    }

    /// This stage's screen: the canvas that nodes are on unless they or their ancestors name another.
    #[inline]
    pub fn screen(&self) -> CanvasId {
        self.current_stage().screen
    }

    /// The size of this stage's screen, in logical pixels.
    pub fn screen_size(&self) -> Vec2 {
        self.canvases[self.screen()].rect.size()
    }

    /// Device pixels for each logical pixel of the main stage's screen.
    #[inline]
    pub fn scale_factor(&self) -> f32 {
        self.scale_factor
    }
}

/// The canvases of all stages.
pub fn all_canvases(cx: &Context) -> impl Iterator<Item = CanvasId> {
    cx.canvases.keys()
}

/// Records that the node's `T` makes one surface show another, unless that is a cycle or past a limit.
pub fn link_surfaces<T: Any>(cx: &mut Context, node: NodeId, link: Link) -> Result {
    cx.graph.try_set(&[((node, TypeId::of::<T>()), link)])
}

/// Undoes [`link_surfaces`].
pub fn unlink_surfaces<T: Any>(cx: &mut Context, node: NodeId) {
    cx.graph.remove((node, TypeId::of::<T>()));
}

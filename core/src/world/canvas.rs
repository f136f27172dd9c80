//! Adding, sizing and removing canvases.

use std::any::{Any, TypeId};
use std::collections::BTreeMap;

use glam::Vec2;

use crate::draw::color::Color;
use crate::error::{Error, Result, require_finite};
use crate::limits;
use crate::math::rect::Rect;
use crate::schedule::events::Recipients;
use crate::world::context::Context;
use crate::world::ids::NodeId;
use crate::world::ids::{CanvasId, SceneId, StageId};
use crate::world::store::canvas_graph::{Link, Surface};
use crate::world::store::change_lists::Change;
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

pub(crate) fn check_scale_factor(scale_factor: f32) -> Result {
    if (0.05..=32.0).contains(&scale_factor) {
        Ok(())
    } else {
        Err(Error::Invalid { what: "the scale factor", why: "must be from 0.05 to 32" })
    }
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
            is_display: false,
            stage,
            scene,
        });
        if let Some(scene) = self.scenes.get_mut(scene) {
            scene.canvases.insert(canvas);
        }
        Ok(canvas)
    }

    /// Removes a canvas. Its cameras show nothing, and its nodes live on unseen. Returns false if it was gone already,
    /// or is the screen of a stage or a display.
    pub fn remove_canvas(&mut self, canvas: CanvasId) -> bool {
        self.canvases.contains_key(canvas) && !is_screen(self, canvas) && self.drop_canvas(canvas)
    }

    pub(crate) fn drop_canvas(&mut self, canvas: CanvasId) -> bool {
        let removed = self.canvases.remove(canvas);
        if let Some(scene) = removed.as_ref().and_then(|removed| self.scenes.get_mut(removed.scene)) {
            scene.canvases.remove(&canvas);
        }
        self.canvas_changed(canvas);
        removed.is_some()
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
        if is_screen(self, canvas) && rect.min != Vec2::ZERO {
            return Err(Error::Invalid { what: "a screen", why: "must start at the origin" });
        }
        self.canvases[canvas].follows_screen = false;
        if old == rect {
            return Ok(());
        }
        let (mut resized, is_screen) = (vec![canvas], self.stage_screen(stage).ok() == Some(canvas));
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

    #[inline]
    pub(crate) fn main_screen(&self) -> CanvasId {
        self.stages[self.stage_order[0]].screen
    }

    /// Device pixels for each logical pixel of the window in which the current node is seen.
    #[inline]
    pub fn scale_factor(&self) -> f32 {
        if self.canvas_scales.is_empty() {
            return self.scale_factor;
        }
        self.scale_factor_of(self.canvas_of(self.node()).unwrap_or_default())
    }

    /// The scale factor of the window in which a canvas is seen. If it is seen in the main one, or in none, it is that
    /// of the main one.
    #[inline]
    pub fn scale_factor_of(&self, canvas: CanvasId) -> f32 {
        self.canvas_scales.get(&canvas).copied().unwrap_or(self.scale_factor)
    }

    /// Gives the scale factors of these screens to the canvases that they show.
    pub(crate) fn pass_on_scale_factors(&mut self, screens: &[(CanvasId, f32)]) {
        let scale_of = |canvas| {
            let hosts: Vec<_> = self.graph.showing(Surface::Canvas(canvas)).collect();
            let is_in_main = hosts.contains(&Surface::Canvas(self.main_screen()));
            let shows_it =
                |screen: &&(CanvasId, f32)| !is_in_main && hosts.contains(&Surface::Canvas(screen.0));
            let own = screens.iter().find(|screen| screen.0 == canvas);
            Some((canvas, own.or_else(|| screens.iter().find(shows_it))?.1))
                .filter(|it| it.1 != self.scale_factor)
        };
        let scales = match screens.iter().all(|screen| screen.1 == self.scale_factor) {
            true => BTreeMap::new(),
            false => self.canvases.keys().filter_map(scale_of).collect(),
        };
        if scales != self.canvas_scales {
            self.canvas_scales = scales;
            self.scale_factors_changed();
        }
    }

    pub(crate) fn scale_factors_changed(&mut self) {
        self.canvas_revision += 1;
        self.scale_revision += 1;
        self.tree.mark_subtree(self.tree.top, Change::REPAINTED);
    }
}

/// Whether a canvas is the screen of a stage or of a display.
#[inline]
pub fn is_screen(cx: &Context, canvas: CanvasId) -> bool {
    let is_of_stage = |stage| cx.stages.get(stage).is_some_and(|stage| stage.screen == canvas);
    cx.canvases.get(canvas).is_some_and(|it| it.is_display || is_of_stage(it.stage))
}

/// The screen of the main stage, which the main window shows.
#[inline]
pub fn main_screen(cx: &Context) -> CanvasId {
    cx.main_screen()
}

/// Grows whenever the scale factor of any canvas changes.
pub fn scale_revision(cx: &Context) -> u64 {
    cx.scale_revision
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

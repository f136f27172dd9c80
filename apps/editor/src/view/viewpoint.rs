//! Where a view looks from, and how the user moves that.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4, PI};

use viewfinder::prelude::*;

use crate::model::SCREEN;

const FIELD_OF_VIEW: f32 = FRAC_PI_4;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Perspective,
    Top,
    Front,
    Side,
    /// The 2D nodes.
    Flat,
}

impl Kind {
    pub const ALL: [Self; 5] = [Self::Perspective, Self::Top, Self::Front, Self::Side, Self::Flat];
    pub const LABELS: [&str; 5] = ["Perspective", "Top", "Front", "Side", "2D"];
}

/// A point that is in the middle of a view, and how much is seen there from the view's top to its bottom.
#[derive(Clone, Copy, PartialEq)]
pub struct Focus {
    pub center: Vec3,
    pub span: f32,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Viewpoint {
    pub kind: Kind,
    /// Of the view.
    pub size: Vec2,
    pub solid: Focus,
    pub flat: Focus,
    /// The perspective's angle about y.
    yaw: f32,
    /// Its angle from straight up.
    tilt: f32,
}

impl Viewpoint {
    pub fn new(kind: Kind) -> Self {
        let solid = Focus { center: Vec3::ZERO, span: 12.0 };
        let flat = Focus { center: SCREEN.center().extend(0.0), span: 1.3 * SCREEN.height() };
        Self { kind, size: vec2(640.0, 480.0), solid, flat, yaw: 0.6, tilt: 1.05 }
    }

    fn focus(&mut self) -> &mut Focus {
        if self.kind == Kind::Flat { &mut self.flat } else { &mut self.solid }
    }

    /// Of its eye.
    pub fn rotation(&self) -> Quat {
        let (yaw, tilt) = match self.kind {
            Kind::Perspective => (self.yaw, self.tilt),
            Kind::Top => (0.0, 0.0),
            Kind::Front => (0.0, FRAC_PI_2),
            Kind::Side => (FRAC_PI_2, FRAC_PI_2),
            // On a canvas, y is down.
            Kind::Flat => (0.0, -FRAC_PI_2),
        };
        Quat::from_rotation_y(yaw) * Quat::from_rotation_x(tilt - FRAC_PI_2)
    }

    /// How far a step across the view goes, at the depth of its focus.
    fn to_world(mut self, step: Vec2) -> Vec3 {
        self.rotation() * vec3(step.x, -step.y, 0.0) * self.focus().span / self.size.y
    }

    /// What a point of the view shows, at the depth of its focus.
    pub fn point_at(mut self, point: Vec2) -> Vec3 {
        self.focus().center + self.to_world(point - self.size / 2.0)
    }

    /// Has what it shows follow a drag.
    pub fn pan(&mut self, step: Vec2) {
        let step = self.to_world(step);
        self.focus().center -= step;
    }

    /// Only a perspective turns. The others pan.
    pub fn turn(&mut self, step: Vec2) {
        match self.kind {
            Kind::Perspective => {
                self.yaw -= step.x * 0.007;
                self.tilt = (self.tilt - step.y * 0.007).clamp(0.02, PI - 0.02);
            }
            _ => self.pan(step),
        }
    }

    /// Zooms in by some lines of the wheel. What is at `point` stays there.
    pub fn zoom(&mut self, point: Vec2, lines: f32) {
        let (held, focus) = (self.point_at(point), self.focus());
        let span = (focus.span * 1.18_f32.portable_powf(-lines)).clamp(0.05, 200_000.0);
        *focus = Focus { center: held + (focus.center - held) * span / focus.span, span };
    }

    pub fn frame_solid(&mut self, center: Vec3, diameter: f32) {
        self.solid =
            Focus { center, span: diameter.clamp(2.0, 200_000.0) * (self.size.y / self.size.x).max(1.0) };
    }

    pub fn frame_flat(&mut self, rect: Rect) {
        let span = rect.height().max(rect.width() * self.size.y / self.size.x);
        self.flat = Focus { center: rect.center().extend(0.0), span: (1.2 * span).clamp(200.0, 200_000.0) };
    }

    /// Its perspective, as components for an eye that the user turns.
    pub fn orbit(&self) -> (Eye, Orbit) {
        let arm = self.solid.span / 2.0 / (FIELD_OF_VIEW / 2.0).portable_tan();
        let mut orbit = Orbit::around_point(self.solid.center).angles(self.yaw, self.tilt).arm(arm);
        orbit.clearance = None;
        (Eye::perspective(FIELD_OF_VIEW).range(arm / 100.0, (arm * 100.0).max(1000.0)), orbit)
    }

    /// Its eye, and where that is. One without perspective stands just outside the scene's `bounds`: nearer it would
    /// cut things off, and farther it would see them through fog.
    pub fn eye(&self, bounds: impl FnOnce() -> Option<Bounds3d>) -> (Eye, Vec3) {
        let (Focus { center, span }, back) = (self.solid, self.rotation() * Vec3::Z);
        if self.kind == Kind::Perspective {
            let (eye, orbit) = self.orbit();
            return (eye, center + back * orbit.arm);
        }
        let Bounds3d { min, max } = bounds().unwrap_or(Bounds3d { min: center, max: center });
        let (min, max) = (min.min(Vec3::ZERO), max.max(Vec3::ZERO));
        let eye = Eye::orthographic(span).range(0.0, (max - min).dot(back) + 1000.0);
        (eye, center + back * ((max - center).dot(back) + 10.0))
    }
}

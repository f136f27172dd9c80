//! The marks of a 3D view: bodies, sweeps, contacts and the chosen node.

use glam::{Vec2, Vec3};
use viewfinder_core::{Color, NodeId};
use viewfinder_game3d::collision::{CollisionWorld, ContactPhase};
use viewfinder_game3d::internal::bodies_of;
use viewfinder_game3d::{BodyKind, Bounds3d, Sight3d as _, Space3d as _};

use super::{Mark, Pen};
use crate::devtools::overlay::style::{AMBER, BLUE, CYAN, GREEN, RED};

impl Pen<'_> {
    fn project(&self, point: Vec3) -> Option<Vec2> {
        self.cx.project(self.cx.eye_of(self.path.canvas())?, point).ok()?
    }

    pub(super) fn line_3d(&mut self, from: Vec3, to: Vec3, width: f32, color: Color) {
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

    /// Marks the bodies that the canvas's eye sees, if it has one.
    pub(super) fn collision_world(&mut self, outlines: bool, contacts: bool) {
        let stage = self.cx.eye_of(self.path.canvas()).and_then(|eye| self.cx.stage_of(eye).ok());
        if let Some(bodies) = stage.and_then(|stage| bodies_of(self.cx, stage)) {
            outlines.then(|| self.bodies(bodies));
            contacts.then(|| self.contacts(bodies));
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

    pub(super) fn highlight_3d(&mut self, node: NodeId) {
        let cx = self.cx;
        let eye = cx.eye_of(self.path.canvas());
        if !cx.is_3d(node) || eye.is_none_or(|eye| cx.stage_of(eye).ok() != cx.stage_of(node).ok()) {
            return;
        }
        let speck = || cx.world_position_3d(node).ok().map(|at| Bounds3d::from_corners(at - 0.05, at + 0.05));
        let Some(Bounds3d { min, max }) = cx.bounds_3d(node).or_else(speck) else { return };
        let corner = |bits: u8| Vec3::select([1, 2, 4].map(|bit| bits & bit != 0).into(), max, min);
        for (bits, axis) in (0..8).flat_map(|bits| [1, 2, 4].map(|axis| (bits, axis))) {
            if bits & axis == 0 {
                self.line_3d(corner(bits), corner(bits | axis), 2.0, BLUE);
            }
        }
    }
}

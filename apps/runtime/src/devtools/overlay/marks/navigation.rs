//! The marks of navigation: walkable meshes, their links, and the paths of agents.

use glam::Vec3;
use viewfinder_core::internal::nodes::all_placements;
use viewfinder_core::{Color, NodeId};
use viewfinder_game3d::{NavMesh, NavPoint, Navigation as _, Sight3d as _, Space3d as _};

use super::Pen;
use crate::devtools::overlay::style::{AMBER, CYAN, PINK, RED};

impl Pen<'_> {
    /// A canvas that an eye paints shows all of its stage's navigation in 3D, and any other that of its 2D nodes.
    pub(super) fn navigation(&mut self) {
        let (cx, canvas) = (self.cx, self.path.canvas());
        let stage = cx.eye_of(canvas).and_then(|eye| cx.stage_of(eye).ok());
        for placed in all_placements(cx) {
            let (node, mesh) = (placed.node, cx.settled_nav_mesh(placed.node));
            let is_seen = match stage {
                Some(stage) => cx.stage_of(node).is_ok_and(|its| its == stage),
                None => placed.canvas == canvas && mesh.map_or(!cx.is_3d(node), NavMesh::is_flat),
            };
            if is_seen && !self.is_full() {
                mesh.into_iter().for_each(|mesh| self.nav_mesh(mesh, stage.is_some()));
                self.agent_path(node, stage.is_some());
            }
        }
    }

    fn nav_mesh(&mut self, mesh: &NavMesh, is_3d: bool) {
        mesh.outline(|from, to, is_border| {
            let (width, color) = if is_border { (1.5, CYAN) } else { (1.0, CYAN.with_alpha(0.3)) };
            self.ground_line([from, to], is_3d, width, color);
        });
        mesh.links().for_each(|ends| self.ground_line(ends, is_3d, 2.0, PINK));
    }

    fn agent_path(&mut self, node: NodeId, is_3d: bool) {
        let Ok(agent) = self.cx.agent(node) else { return };
        let Some(mut from) = agent.position() else { return };
        let color = if agent.is_path_partial() { RED } else { AMBER };
        for to in agent.path() {
            self.ground_line([std::mem::replace(&mut from, to), to], is_3d, 1.0, color.with_alpha(0.6));
        }
    }

    fn ground_line(&mut self, [from, to]: [Vec3; 2], is_3d: bool, width: f32, color: Color) {
        if is_3d {
            self.line_3d(from, to, width, color);
        } else {
            self.line([from, to].map(NavPoint::from_3d), width, color);
        }
    }
}

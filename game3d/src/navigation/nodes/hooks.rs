//! Makes surfaces, areas, links and agents components.

use glam::Vec3;
use viewfinder_core::extend::{Step, add_step_after, keep_awake};
use viewfinder_core::{Component, Context, Interpolated, NodeId, Result, StateHasher};

use super::agents::{has_moving_body, move_agents};
use super::meshes::{Meshes, update_all};
use crate::Physics3d;
use crate::navigation::area::NavArea;
use crate::navigation::crowd::{AgentState, NavAgent};
use crate::navigation::link::NavLink;
use crate::navigation::surface::NavSurface;

/// A component that was made invalid in place is taken off, and the fault says why.
fn check_again<T: Component>(cx: &mut Context, node: NodeId) -> Result {
    cx.get::<T>(node)?.validate().inspect_err(|_| _ = cx.remove::<T>(node))
}

macro_rules! checked {
    () => {
        fn validate(&self) -> Result {
            self.check()
        }

        fn changed(cx: &mut Context, node: NodeId) -> Result {
            keep_awake(cx, cx.stage());
            check_again::<Self>(cx, node)
        }
    };
}

impl Component for NavSurface {
    checked!();

    fn attached(cx: &mut Context, _: NodeId) -> Result {
        cx.stage_resource_mut::<Meshes>();
        add_step_after(cx, Step::SyncBodies, update_all);
        Ok(())
    }
}

impl Component for NavArea {
    checked!();
}

impl Component for NavLink {
    checked!();
}

impl Component for NavAgent {
    checked!();

    fn attached(cx: &mut Context, node: NodeId) -> Result {
        add_step_after(cx, Step::Steering, move_agents);
        if !cx.has::<Interpolated>(node) {
            cx.insert(node, Interpolated)?;
        }
        if cx.has::<AgentState>(node) { Ok(()) } else { cx.insert(node, AgentState::default()) }
    }

    fn detached(cx: &mut Context, node: NodeId) -> Result {
        // A character keeps the velocity that it was last given.
        let was_moving = cx.is_alive(node) && cx.remove::<AgentState>(node)?.speed() > 0.0;
        if was_moving && has_moving_body(cx, node) { cx.walk(node, Vec3::ZERO) } else { Ok(()) }
    }
}

impl Component for AgentState {
    const IS_PRIVATE: bool = true;
    const CLONE: Option<fn(&Self) -> Self> = Some(Self::clone);

    fn hash_state(&self, hasher: &mut StateHasher) {
        self.hash(hasher);
    }
}

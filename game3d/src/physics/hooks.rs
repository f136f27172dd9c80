//! Makes colliders and body settings components.

use glam::Vec3;
use viewfinder_core::{Component, Context, NodeId, Result};

use super::bodies::Physics;
use super::collider::Collider3d;
use super::tick::install;
use crate::collision::{BodyKind, BodySettings};
use crate::space::transform_tree::{self, TransformTree};

/// The body is made at once, so that a bad one is refused and a new one can be driven.
fn attach(cx: &mut Context, node: NodeId) -> Result {
    transform_tree::ensure(cx, node)?;
    install(cx);
    mark_changed(cx, node)?;
    cx.with_resource(|cx, physics: &mut Physics| physics.rebuild(cx, node))
}

fn mark_changed(cx: &mut Context, node: NodeId) -> Result {
    let can_move = cx.get::<BodySettings>(node).is_ok_and(|settings| settings.kind != BodyKind::Static);
    transform_tree::ensure(cx, node)?.always_interpolates |= can_move;
    cx.resource_mut::<TransformTree>().watch_body(node);
    Ok(())
}

/// A dead node's slot may be used again before the world has settled, so its body goes now.
fn detach(cx: &mut Context, node: NodeId) -> Result {
    if cx.is_alive(node) {
        return mark_changed(cx, node);
    }
    cx.resource_mut::<Physics>().unlink(node);
    Ok(())
}

macro_rules! body_hooks {
    () => {
        fn attached(cx: &mut Context, node: NodeId) -> Result {
            attach(cx, node)
        }

        fn changed(cx: &mut Context, node: NodeId) -> Result {
            mark_changed(cx, node)
        }

        fn detached(cx: &mut Context, node: NodeId) -> Result {
            detach(cx, node)
        }
    };
}

impl Component for Collider3d {
    fn validate(&self) -> Result {
        self.shape(None, Vec3::ONE).map(drop)
    }

    body_hooks!();
}

/// On a node, it makes a body of the node's [`Collider3d`]; with none, the body moves but meets nothing. A body that
/// can move is drawn between ticks. Its `user_data` is not used.
impl Component for BodySettings {
    body_hooks!();
}

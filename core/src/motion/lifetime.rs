//! Nodes that last a while.

use serde::{Deserialize, Serialize};

use crate::error::{Result, require_finite};
use crate::schedule::delay::Delay;
use crate::world::component::Component;
use crate::world::context::Context;
use crate::world::ids::{BehaviourId, NodeId};

/// Despawns its node after a while. The wait costs nothing, and putting another on the node starts it anew.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Lifetime(Delay);

impl Lifetime {
    /// A lifetime in seconds.
    pub const fn seconds(seconds: f32) -> Self {
        Self(Delay::Seconds(seconds))
    }

    /// A lifetime in ticks.
    pub const fn ticks(ticks: u64) -> Self {
        Self(Delay::Ticks(ticks))
    }
}

#[derive(Clone)]
struct LifetimeTimer(BehaviourId);

impl Component for LifetimeTimer {
    const IS_PRIVATE: bool = true;
    const CLONE: Option<fn(&Self) -> Self> = Some(Self::clone);
}

pub(crate) fn despawn_own_node(cx: &mut Context) -> Result {
    cx.despawn(cx.node());
    Ok(())
}

impl Component for Lifetime {
    fn validate(&self) -> Result {
        require_finite(!matches!(self.0, Delay::Seconds(s) if !s.is_finite()), "a lifetime")
    }

    fn attached(cx: &mut Context, node: NodeId) -> Result {
        Self::detached(cx, node)?;
        let timer = cx.after(cx.get::<Self>(node)?.0, despawn_own_node)?;
        cx.insert_component(node, LifetimeTimer(timer))
    }

    fn detached(cx: &mut Context, node: NodeId) -> Result {
        if let Ok(LifetimeTimer(timer)) = cx.remove(node) {
            cx.remove_behaviour(timer);
        }
        Ok(())
    }
}

//! Groups: subtrees that stack, clip and fade as one.

use serde::{Deserialize, Serialize};

use crate::error::{Result, require_finite};
use crate::world::component::Component;
use crate::world::context::Context;
use crate::world::ids::{NodeId, Slot};
use crate::world::state_hash::StateHasher;
use crate::world::store::change_lists::Change;
use crate::world::store::node::flag;

/// Makes a node and its descendants on the same canvas one unit.
///
/// The unit stacks by the node's own layer and order, and its members stack only among themselves. It can clip the
/// descendants to the node's box, for drawing and picking alike, and fade everything together, so that overlapping
/// members do not show through each other.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Group {
    clips: bool,
    corner_radius: f32,
    opacity: f32,
}

impl Default for Group {
    fn default() -> Self {
        Self::new()
    }
}

impl Group {
    /// A group that only stacks as one.
    pub const fn new() -> Self {
        Self { clips: false, corner_radius: 0.0, opacity: 1.0 }
    }

    /// A group that clips its descendants to the node's box.
    pub const fn clipped() -> Self {
        Self { clips: true, ..Self::new() }
    }

    /// With the clip's corners rounded.
    #[must_use]
    pub const fn rounded(self, corner_radius: f32) -> Self {
        Self { corner_radius, ..self }
    }

    /// With this opacity, from 0 to 1. A faded group can still be picked.
    #[must_use]
    pub const fn with_opacity(self, opacity: f32) -> Self {
        Self { opacity, ..self }
    }

    /// The corner radius of its clip, if it clips.
    #[inline]
    pub fn clip_radius(&self) -> Option<f32> {
        self.clips.then_some(self.corner_radius.max(0.0))
    }

    /// Its opacity, from 0 to 1.
    #[inline]
    pub fn opacity(&self) -> f32 {
        unit_interval(self.opacity)
    }
}

/// Clamps to 0..=1, with NaN as 0.
pub(crate) fn unit_interval(value: f32) -> f32 {
    if value > 0.0 { value.min(1.0) } else { 0.0 }
}

fn set_grouping(cx: &mut Context, node: NodeId, is_group: bool) -> Result {
    if let Ok(slot) = cx.placeable_slot(node) {
        cx.tree[slot].set(flag::GROUP, is_group);
        cx.tree.inherit(slot, Change::RESTACKED);
    }
    Ok(())
}

impl Component for Group {
    fn validate(&self) -> Result {
        require_finite(self.opacity.is_finite(), "an opacity")?;
        require_finite(self.corner_radius.is_finite(), "a corner radius")
    }

    fn attached(cx: &mut Context, node: NodeId) -> Result {
        let slot = cx.placeable_slot(node)?;
        if cx.tree[slot].has(flag::GROUP) { Ok(()) } else { set_grouping(cx, node, true) }
    }

    fn changed(cx: &mut Context, node: NodeId) -> Result {
        // Picking reads clips as it goes, so only the picture is out of date.
        cx.tree.mark_subtree(Slot::of(node), Change::REGROUPED);
        Ok(())
    }

    fn resized(cx: &mut Context, node: NodeId) -> Result {
        if cx.get::<Self>(node)?.clips { Self::changed(cx, node) } else { Ok(()) }
    }

    fn detached(cx: &mut Context, node: NodeId) -> Result {
        set_grouping(cx, node, false)
    }

    fn hash_state(&self, hasher: &mut StateHasher) {
        hasher.add(self.clips);
        hasher.add_floats([self.corner_radius, self.opacity]);
    }
}

impl Context {
    /// The opacity of the node's own [`Group`]; 1 if it has none.
    pub fn opacity(&self, node: NodeId) -> Result<f32> {
        self.entry(node)?;
        Ok(self.get::<Group>(node).map_or(1.0, Group::opacity))
    }

    /// Fades the node and its descendants as one, making it a [`Group`] if it is none.
    pub fn set_opacity(&mut self, node: NodeId, opacity: f32) -> Result {
        self.insert_component(
            node,
            self.get::<Group>(node).copied().unwrap_or_default().with_opacity(opacity),
        )
    }
}

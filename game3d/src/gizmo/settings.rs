//! What a gizmo does, and by which steps.

use serde::{Deserialize, Serialize};

/// What a [`Gizmo`](super::Gizmo) does to its targets.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum GizmoMode {
    /// Arrows move them along an axis, and squares in a plane. The middle moves them freely, or in perspective over the ground.
    #[default]
    Move,
    /// Rings turn them about their middle.
    Turn,
    /// Each handle stretches them along one of their own axes, and the middle along all.
    Scale,
}

/// The steps by which a [`Gizmo`](super::Gizmo) works while it snaps. A step of 0 leaves that kind of change free.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Snapping {
    /// For moves in 3D.
    pub metres: f32,
    /// For moves on a canvas.
    pub units: f32,
    /// For turns.
    pub degrees: f32,
    /// For the factor by which they are scaled.
    pub factor: f32,
}

impl Default for Snapping {
    /// Half a metre, 10 units, 15° and a tenth.
    fn default() -> Self {
        Self { metres: 0.5, units: 10.0, degrees: 15.0, factor: 0.1 }
    }
}

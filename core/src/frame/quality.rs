//! How much a 3D view may cost.

use serde::{Deserialize, Serialize};

/// How finely 3D views are drawn. It changes pixels, and never the state of a world.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Quality {
    /// The quickest. Edges are not smoothed.
    Low,
    /// Smooth edges and plain shadows, which suits a device that draws on the CPU.
    #[default]
    Medium,
    /// Soft, cascaded shadows too, which suits a GPU.
    High,
}

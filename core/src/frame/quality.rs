//! How much a 3D view may cost.

use serde::{Deserialize, Serialize};

/// How finely 3D views are drawn. It changes pixels, and never the state of a world.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Quality {
    /// For a device that draws on the CPU.
    Low,
    /// For a GPU that is built into the processor.
    #[default]
    Medium,
    /// For a graphics card.
    High,
}

//! What the board's parts share.

use viewfinder::glam;
use viewfinder::prelude::*;

/// What windows see of the board, and what its minimaps see instead.
pub const DETAIL: Mask = Mask::DEFAULT;
pub const OVERVIEW: Mask = Mask::channel(1);

pub const CLUSTER: Vec2 = vec2(1040.0, 520.0);
/// Clusters lie in the cells of this grid.
pub const CLUSTERS: glam::UVec2 = glam::uvec2(16, 22);
/// The cell of the cluster that windows show at first.
pub const HOME: Vec2 = vec2(6.0, 9.0);

pub struct Kind {
    pub name: &'static str,
    pub color: Color,
    pub inputs: [&'static str; 2],
}

pub const KINDS: [Kind; 6] = [
    Kind { name: "Noise", color: Color::hex(0x8B6CF6), inputs: ["Scale", "Detail"] },
    Kind { name: "Gradient", color: Color::hex(0x3E9BF5), inputs: ["Angle", "Offset"] },
    Kind { name: "Blend", color: Color::hex(0x22B893), inputs: ["Base", "Layer"] },
    Kind { name: "Warp", color: Color::hex(0xEDA52F), inputs: ["Source", "Amount"] },
    Kind { name: "Levels", color: Color::hex(0xF0694F), inputs: ["Source", "Gamma"] },
    Kind { name: "Output", color: Color::hex(0xE85D9E), inputs: ["Colour", "Height"] },
];

pub struct Board {
    pub canvas: CanvasId,
    /// The backdrop, which is the parent of all else.
    pub root: NodeId,
    pub cards: Vec<NodeId>,
    pub selected: Vec<NodeId>,
    /// How many cards there have ever been.
    pub made: usize,
}

impl Service for Board {
    fn hash_state(&self, hasher: &mut StateHasher) {
        hasher.add((&self.selected, self.made));
    }
}

/// Carried from the library: a card of this kind.
pub struct NewCard(pub usize);

/// Asks the board's windows to bring a point into their middle.
pub struct LookAt(pub Vec2);

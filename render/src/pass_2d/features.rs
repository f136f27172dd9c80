//! What a quad needs of the pipeline that draws it, and what that costs.

use std::ops::{BitOr, BitOrAssign};

/// A set of needs. A pipeline with more of them draws a quad to the same bytes, only slower.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Features(u16);

impl Features {
    pub const NONE: Self = Self(0);
    // The switches of `quad.wgsl`, each with those that it builds on.
    pub const SMOOTH: Self = Self(1);
    pub const ROUND: Self = Self(1 << 1 | Self::SMOOTH.0);
    pub const BORDER: Self = Self(1 << 2 | Self::ROUND.0);
    pub const SHADOW: Self = Self(1 << 3 | Self::ROUND.0);
    pub const TEXTURE: Self = Self(1 << 4);
    pub const GRADIENT: Self = Self(1 << 5);
    pub const CLIP: Self = Self(1 << 6);
    /// No quad needs this. It draws each instance as one square point instead of two triangles.
    pub const POINT: Self = Self(1 << 7);
    const SHADER: Self = Self(0xff);

    pub const BLEND: Self = Self(1 << 8);
    /// It must not be blended, though it is not opaque: it clears.
    pub const REPLACE: Self = Self(1 << 9);
    /// It reads the texture with its batch's filter.
    pub const FILTERED: Self = Self(1 << 10 | Self::TEXTURE.0);
    /// Its texels fall on pixels, and it reads them with the nearest filter.
    pub const ONE_TO_ONE: Self = Self(1 << 11 | Self::TEXTURE.0);

    /// The time that each bit adds to a pixel on a software device, where a plain fill takes 1.
    const COSTS: [u64; 12] = [3, 2, 3, 3, 8, 2, 16, 0, 1, 0, 2, 0];

    #[inline]
    pub fn has(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }

    /// Whether one draw call can meet all these needs.
    pub fn is_possible(self) -> bool {
        !self.has(Self::BLEND | Self::REPLACE) && !self.has(Self::FILTERED | Self::ONE_TO_ONE)
    }

    pub fn cost(self) -> u64 {
        1 + (0..).zip(Self::COSTS).map(|(bit, cost)| u64::from(self.0 >> bit & 1) * cost).sum::<u64>()
    }

    /// The index of the shader variant.
    pub fn variant(self) -> usize {
        usize::from(self.0 & Self::SHADER.0)
    }

    /// Rounds up to one of a few variants. A real GPU hardly feels the extra work, but stalls for each
    /// pipeline that it compiles.
    pub fn rounded_up(self) -> Self {
        let plain = Self::SMOOTH | Self::TEXTURE | Self::GRADIENT;
        if self.0 & Self::SHADER.0 & !plain.0 == 0 {
            self | Self::SMOOTH | Self::GRADIENT
        } else {
            self | Self::BORDER | Self::SHADOW | Self::GRADIENT | Self::CLIP
        }
    }
}

impl BitOr for Features {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for Features {
    #[inline]
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

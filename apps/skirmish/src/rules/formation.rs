//! Where each unit of a group stands when it has arrived.

use serde::{Deserialize, Serialize};
use viewfinder::prelude::*;

use super::kinds::Kind;
use super::state::{Piece, nav_mesh, place};
use crate::map;

const SPACING: f32 = 1.7;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Formation {
    #[default]
    Block,
    Line,
    /// All go to one point, and gather round it.
    Crowd,
}

impl Formation {
    pub fn next(self) -> Self {
        [Self::Line, Self::Crowd, Self::Block][self as usize]
    }

    /// Sorts the units into ranks that face the way they go, knights first, and gives the spot of each.
    pub fn spots(self, cx: &Context, units: &mut [NodeId], goal: Vec2) -> Result<Vec<Vec2>> {
        let (count, mesh) = (units.len() as f32, nav_mesh(cx)?);
        let files = match self {
            Self::Block if count > 1.0 => (count * 1.5).sqrt().ceil(),
            Self::Line if count > 1.0 => (count * 8.0).sqrt().ceil().min(count),
            _ => return Ok(Vec::new()),
        };
        let center = units.iter().map(|&unit| place(cx, unit)).sum::<Vec2>() / count;
        let forward = (goal - center).normalize_or(Vec2::X);
        let along = |unit: NodeId, axis: Vec2| (place(cx, unit).dot(axis) * 100.0) as i32;
        let is_knight = |unit| cx.get::<Piece>(unit).is_ok_and(|piece| piece.kind == Kind::Knight);
        units.sort_by_key(|&unit| (!is_knight(unit), -along(unit, forward)));
        let mut spots = Vec::new();
        for (index, rank) in units.chunks_mut(files as usize).enumerate() {
            // So that their ways do not cross.
            rank.sort_by_key(|&unit| along(unit, forward.perp()));
            let back = index as f32 - ((count / files).ceil() - 1.0) / 2.0;
            for file in 0..rank.len() {
                let offset = forward.rotate(vec2(-back, file as f32 - (rank.len() - 1) as f32 / 2.0));
                spots.push(mesh.walk_straight(map::ground(goal), map::ground(goal + offset * SPACING))?.xz());
            }
        }
        Ok(spots)
    }
}

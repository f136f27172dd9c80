//! Whole 2D frames, until the GPU is done.

mod bare;
mod drag;
mod sprites;

use crate::row::Row;

pub const ROWS: &[Row] = &[
    Row::new("frame-drag", "everything repainted", drag::run).target(4.0).against_ourselves(),
    Row::new("frame-sprites", "bare vulkano", sprites::run).target(0.8),
];

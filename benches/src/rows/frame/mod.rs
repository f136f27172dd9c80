//! Whole 2D frames, until the GPU is done.

mod bare;
mod sprites;

use crate::row::Row;

pub const ROWS: &[Row] = &[Row::new("frame-sprites", "bare vulkano", sprites::run).target(0.8)];

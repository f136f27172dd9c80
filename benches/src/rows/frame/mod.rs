//! Whole frames.

mod bare;
mod bevy;
mod drag;
mod meshes;
mod offscreen;
mod slint;
mod sprites;

use crate::row::{Row, Scaling};

pub const BATCH: Scaling =
    Scaling { name: "scaling-sprite-batch", usual_size: 10_000, build: sprites::growing_batch };

pub const ROWS: &[Row] = &[
    Row::new("frame-drag", "everything repainted", drag::run).target(4.0).against_ourselves(),
    Row::new("frame-sprites", "bare vulkano", sprites::nodes).target(0.8),
    Row::new("batch-sprites", "bare vulkano", sprites::batch).target(0.7),
    Row::new("frame-meshes", "a draw call a mesh", meshes::run).target(10.0).against_ourselves(),
    Row::new("bevy-sprites", "Bevy", bevy::sprites).target(2.0).separate_peer(),
    Row::new("bevy-meshes", "Bevy", bevy::meshes).target(3.0).separate_peer(),
    Row::new("slint-one-change", "Slint", slint::run).target(2.0).separate_peer(),
];

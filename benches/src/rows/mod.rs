//! The registry: every family of rows, and every entry of the scaling report, in the order they are printed.

mod animation;
mod frame;
mod growth;
mod levels;
mod movers;
mod navigation;
mod picking;
mod picking_3d;
mod picking_worst;
mod rewind;
mod skirmish;
mod sweeps;
mod table;
mod text;
mod ui;
mod world;

pub(crate) use self::growth::GROWTHS;
use crate::row::{Row, Scaling};

#[rustfmt::skip]
pub const ROWS: &[&[Row]] = &[
    picking::ROWS,
    picking_3d::ROWS,
    text::ROWS,
    ui::ROWS,
    table::ROWS,
    sweeps::ROWS,
    movers::ROWS,
    animation::ROWS,
    levels::ROWS,
    navigation::ROWS,
    frame::ROWS,
    world::ROWS,
    rewind::ROWS,
    skirmish::ROWS,
];

#[rustfmt::skip]
pub const SCALINGS: &[Scaling] = &[
    movers::SCALING,
    picking::SCALING,
    ui::SCALING,
    world::SCALING,
    animation::SCALING,
    movers::PILE,
    movers::ONE_SPOT,
    levels::SCALING,
    navigation::AGENTS,
    navigation::BAKING,
    picking_3d::SCALING,
    picking_worst::ONE_SPOT,
    picking_worst::ALL_MOVING,
    picking_worst::HUGE_AND_TINY,
    picking_worst::CAMERAS,
    frame::BATCH,
];

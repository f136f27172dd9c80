//! The registry: every family of rows, and every entry of the scaling report, in the order they are printed.

mod text;

use crate::row::{Row, Scaling};

#[rustfmt::skip]
pub const ROWS: &[&[Row]] = &[
    text::ROWS,
];

#[rustfmt::skip]
pub const SCALINGS: &[Scaling] = &[
];

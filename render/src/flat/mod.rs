//! 2D passes.

mod area;
mod clips;
mod features;
mod outline;
mod piece;
mod plan;
mod record;

pub(crate) use record::Flat;

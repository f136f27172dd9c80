//! The components that only draw something.

pub(crate) mod shape;
pub(crate) mod sprite;
pub(crate) mod tile_map;

//! Refusing numbers that are out of range.

use viewfinder_core::internal::errors::require_finite;
use viewfinder_core::{Error, Result};

use crate::collision::CollisionError;

pub(crate) fn require(holds: bool, what: &'static str, why: &'static str) -> Result {
    if holds { Ok(()) } else { Err(Error::Invalid { what, why }) }
}

pub(crate) fn not_negative(value: f32, what: &'static str) -> Result {
    require_finite(value.is_finite(), what)?;
    require(value >= 0.0, what, "must not be negative")
}

pub(crate) fn positive(value: f32, what: &'static str) -> Result {
    require_finite(value.is_finite(), what)?;
    require(value > 0.0, what, "must be greater than zero")
}

pub(crate) fn share(value: f32, what: &'static str) -> Result {
    require_finite(value.is_finite(), what)?;
    require((0.0..=1.0).contains(&value), what, "must be from 0 to 1")
}

impl From<CollisionError> for Error {
    fn from(error: CollisionError) -> Self {
        Self::other(error)
    }
}

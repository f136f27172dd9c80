//! Why a skeleton, a clip or a call on an animator was refused.

use viewfinder_core::extend::did_you_mean;
use viewfinder_core::{Error, NodeId, Result};

/// How many names an error lists when none is near.
const LISTED: usize = 8;

/// Why something about animation was refused. It arrives inside [`Error::Other`].
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum AnimationError {
    /// Nothing of its kind has this name.
    #[error("there is no {kind} named {name:?}; {hint}")]
    #[non_exhaustive]
    NoSuchName {
        /// What was looked for, as in "clip" or "joint".
        kind: &'static str,
        /// The name that was asked for.
        name: String,
        /// The nearest names, or else those that there are.
        hint: String,
    },
    /// The node has no [`Skeleton`](crate::Skeleton), and no model is loading that could bring one.
    #[error("{0:?} has no skeleton; use the root of a model that has a skin, morph targets or clips")]
    NoSkeleton(NodeId),
    /// The node's model or clips have not arrived yet.
    #[error("the model or the clips of {0:?} are still loading")]
    Loading(NodeId),
    /// Nothing above a skin or a socket has a [`Skeleton`](crate::Skeleton).
    #[error(
        "{node:?} has a {what}, so it must be under a node with a skeleton, such as an animated model's root"
    )]
    #[non_exhaustive]
    NoSkeletonAbove {
        /// The node.
        node: NodeId,
        /// "skin" or "socket".
        what: &'static str,
    },
    /// A joint, a track or a setting is wrong.
    #[error("{what} {why}")]
    #[non_exhaustive]
    Invalid {
        /// What is wrong, with its name.
        what: String,
        /// What it must be.
        why: &'static str,
    },
}

impl From<AnimationError> for Error {
    fn from(error: AnimationError) -> Self {
        Self::other(error)
    }
}

pub(super) fn no_such<'a>(kind: &'static str, name: &str, known: impl Iterator<Item = &'a str>) -> Error {
    let known: Vec<_> = known.collect();
    let hint = did_you_mean(name, known.iter()).unwrap_or_else(|| {
        let listed: Vec<_> = known.iter().take(LISTED).map(|name| format!("{name:?}")).collect();
        match known.len() {
            0 => "there are none".to_owned(),
            1..=LISTED => format!("choose from {}", listed.join(", ")),
            count => format!("choose from {} and {} more", listed.join(", "), count - LISTED),
        }
    });
    AnimationError::NoSuchName { kind, name: name.to_owned(), hint }.into()
}

pub(super) fn require(holds: bool, what: impl std::fmt::Display, why: &'static str) -> Result {
    if holds { Ok(()) } else { Err(AnimationError::Invalid { what: what.to_string(), why }.into()) }
}

pub(super) fn require_share(value: f32, what: &str) -> Result {
    require((0.0..=1.0).contains(&value), what, "must be from 0 to 1")
}

pub(super) fn require_seconds(value: f32, what: &str) -> Result {
    require(value.is_finite() && value >= 0.0, what, "must be finite and not negative")
}

pub(super) fn require_speed(speed: f32) -> Result {
    require(speed.abs() <= 1e4, "an animation's speed", "must be from −10,000 to 10,000")
}

pub(super) fn at_most(count: usize, limit: usize, what: &'static str) -> Result {
    if count <= limit { Ok(()) } else { Err(Error::Limit { what, limit }) }
}

//! Errors, and the reports of hooks that failed.

use std::any::Any;
use std::fmt;

use crate::world::ids::{CanvasId, NodeId, SceneId, StageId};

/// The result of a call on the world, or of a hook.
pub type Result<T = (), E = Error> = std::result::Result<T, E>;

/// Why a call was refused. A refused call changes nothing.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The node was despawned.
    #[error("{0:?} is gone; check `is_alive` before using an id that was kept")]
    StaleNode(NodeId),
    /// The canvas was removed.
    #[error("{0:?} is gone; a canvas goes with the scene that added it")]
    StaleCanvas(CanvasId),
    /// The scene was unloaded.
    #[error("{0:?} is not loaded")]
    StaleScene(SceneId),
    /// The stage was removed.
    #[error("{0:?} is gone; a stage goes with the scene that added it")]
    StaleStage(StageId),
    /// The node has no component or behaviour of this type.
    #[error("{node:?} has no {kind}")]
    #[non_exhaustive]
    Missing {
        /// The node.
        node: NodeId,
        /// The type asked for.
        kind: &'static str,
    },
    /// No node of the stage has this name.
    #[error("no node is named {0:?}")]
    NoSuchName(Box<str>),
    /// The stage has no service of this type.
    #[error("there is no service {0}; add it with `add_service` first")]
    NoService(&'static str),
    /// The value is out on loan to code that is running now.
    #[error("{0} is in use by the code that is running; use the reference it was given")]
    InUse(&'static str),
    /// The node would become its own ancestor.
    #[error("a node cannot be put under itself or under one of its descendants")]
    ParentCycle,
    /// A canvas would show itself.
    #[error("a canvas would show itself; put the camera on a canvas that the shown one does not show")]
    CameraCycle,
    /// A number is NaN or infinite.
    #[error("{what} must be finite")]
    NonFinite {
        /// What the number was for.
        what: &'static str,
    },
    /// A value is outside its range.
    #[error("{what} {why}")]
    Invalid {
        /// What the value was for.
        what: &'static str,
        /// What it must be, as in "must not be negative".
        why: &'static str,
    },
    /// A stated limit would be passed.
    #[error("{what} is limited to {limit}")]
    Limit {
        /// What is counted.
        what: &'static str,
        /// The most there may be.
        limit: usize,
    },
    /// Handlers kept sending events in answer to each other. The rest of the chain was dropped.
    #[error("handlers keep sending {0} in answer to each other; the chain was cut")]
    EventLoop(&'static str),
    /// A hook panicked with this message.
    #[error("panicked: {0}")]
    Panic(Box<str>),
    /// An error of another crate, or of the app. See [`Error::other`].
    #[error(transparent)]
    Other(Box<dyn std::error::Error + Send + Sync>),
}

impl Error {
    /// Wraps any error or message, so that a hook can return it.
    pub fn other(error: impl Into<Box<dyn std::error::Error + Send + Sync>>) -> Self {
        Self::Other(error.into())
    }

    /// The error that [`Error::other`] wrapped, if it is an `E`.
    pub fn downcast_ref<E: std::error::Error + 'static>(&self) -> Option<&E> {
        match self {
            Self::Other(error) => error.downcast_ref(),
            _ => None,
        }
    }

    pub(crate) fn missing<T>(node: NodeId) -> Self {
        Self::Missing { node, kind: std::any::type_name::<T>() }
    }

    pub(crate) fn from_panic(payload: &(dyn Any + Send)) -> Self {
        let text = payload.downcast_ref::<&str>().copied();
        let text = text.or_else(|| payload.downcast_ref::<String>().map(String::as_str));
        Self::Panic(text.unwrap_or("no message").into())
    }
}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        Self::other(error)
    }
}

/// `Ok` if `is_finite`, and otherwise the error that names `what`.
#[inline]
pub fn require_finite(is_finite: bool, what: &'static str) -> Result {
    if is_finite { Ok(()) } else { Err(Error::NonFinite { what }) }
}

/// A hook that returned an error or panicked. Listeners, timers and services stay, and run again. A behaviour that
/// would fail again in the next tick is switched off.
#[derive(Debug)]
#[non_exhaustive]
pub struct Fault {
    /// The node whose hook it was, if any.
    pub node: Option<NodeId>,
    /// The name of that node, or else of its scene.
    pub name: Option<String>,
    /// Which hook, as in `update`.
    pub hook: &'static str,
    /// The type that the hook belongs to.
    pub owner: &'static str,
    /// What went wrong.
    pub error: Error,
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}` of {} failed", self.hook, self.owner)?;
        match (self.node, &self.name) {
            (Some(_), Some(name)) => write!(f, " on node {name:?}")?,
            (Some(node), None) => write!(f, " on {node:?}")?,
            (None, Some(scene)) => write!(f, " in scene {scene:?}")?,
            (None, None) => {}
        }
        write!(f, ": {}", self.error)
    }
}

impl std::error::Error for Fault {}

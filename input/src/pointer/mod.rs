//! From a pointer's hits to the events that nodes hear.

pub(crate) mod clickable;
pub(crate) mod cursor;
pub(crate) mod drag_and_drop;
pub(crate) mod draggable;
pub(crate) mod events;
pub(crate) mod gesture;
pub(crate) mod hover;
pub(crate) mod lock;
pub(crate) mod press;
pub(crate) mod route;
pub(crate) mod state;
pub(crate) mod swipes;
pub(crate) mod touch;

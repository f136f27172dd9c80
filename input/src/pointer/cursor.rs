//! The mouse cursor's shape.

use serde::{Deserialize, Serialize};
use viewfinder_core::{Component, Context};

use super::state::pointer;
use crate::device::PointerId;

/// The mouse cursor's shape over this node and what is in it, and while it is pressed. The innermost one wins.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Cursor {
    /// The usual arrow.
    #[default]
    Default,
    /// A pointing hand.
    Hand,
    /// An I-beam.
    Text,
    /// A fine cross.
    Crosshair,
    /// Four arrows.
    Move,
    /// An open hand, which closes while it is pressed.
    Grab,
    /// A closed hand.
    Grabbing,
    /// A barred circle.
    NotAllowed,
    /// An hourglass or spinner.
    Wait,
    /// Arrows left and right.
    ResizeHorizontal,
    /// Arrows up and down.
    ResizeVertical,
    /// Arrows to the top left and the bottom right.
    ResizeFalling,
    /// Arrows to the bottom left and the top right.
    ResizeRising,
    /// None at all.
    Hidden,
}

impl Component for Cursor {}

pub(crate) fn current(cx: &Context) -> Option<Cursor> {
    let mouse = pointer(cx, PointerId::Mouse)?;
    let capture = mouse.captures.first();
    let receivers = match capture {
        Some(capture) => &capture.route.receivers[capture.owner.unwrap_or(0)..],
        None => &mouse.hover.as_ref()?.receivers,
    };
    // What a camera hangs from, such as a title bar, is not what the pointer is over.
    let mut canvas = None;
    let mut is_over = |receiver: &&super::route::Receiver| {
        canvas.replace(receiver.canvas) != Some(receiver.canvas)
            || !receiver.is_through_camera
            || receiver.is_scene_root
    };
    let cursor =
        *receivers.iter().filter(&mut is_over).find_map(|receiver| cx.get::<Cursor>(receiver.node).ok())?;
    Some(if cursor == Cursor::Grab && capture.is_some() { Cursor::Grabbing } else { cursor })
}

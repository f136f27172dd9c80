//! Decides whether a finger scrolls, or works the node that it landed on.

use glam::Vec2;
use viewfinder_core::{Component, Context};

use super::route::Route;
use super::state::Capture;
use crate::device::PointerId;

/// Says which swipes of a finger are this node's, by their direction in its own space.
///
/// Inside a node that [scrolls](Self::scrolling), a finger's [`Press`](crate::Press) is held back until the finger
/// lifts, moves, or has rested for half a second. If it moves, the innermost node that takes swipes in that direction
/// decides. When that is the scrolling node, the nodes inside it hear nothing of the finger.
///
/// So a widget needs this only to keep swipes that would otherwise scroll, as an upright slider does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Swipes {
    axes: [bool; 2],
    scrolls: bool,
}

impl Swipes {
    /// Keeps swipes to the left and right.
    pub const HORIZONTAL: Self = Self { axes: [true, false], scrolls: false };
    /// Keeps swipes up and down.
    pub const VERTICAL: Self = Self { axes: [false, true], scrolls: false };
    /// Keeps every swipe, so its presses are not held back.
    pub const ALL: Self = Self { axes: [true, true], scrolls: false };

    /// For a node that can scroll in these directions just now, and takes such swipes from the nodes inside it.
    pub const fn scrolling(horizontally: bool, vertically: bool) -> Self {
        Self { axes: [horizontally, vertically], scrolls: true }
    }
}

impl Component for Swipes {
    const IS_PRIVATE: bool = true;
    const CLONE: Option<fn(&Self) -> Self> = Some(Self::clone);
}

/// Whether a swipe that starts on this route could scroll something.
pub(super) fn may_scroll(cx: &Context, route: &Route) -> bool {
    let all = route.receivers.iter().filter_map(|receiver| cx.get::<Swipes>(receiver.node).ok());
    let mut reached = all.take_while(|&&swipes| swipes != Swipes::ALL);
    !route.reaches_game && reached.any(|swipes| swipes.scrolls && swipes.axes.contains(&true))
}

/// The index of the receiver that scrolls by a finger which has moved to `screen`, unless a node inside keeps the swipe.
pub(super) fn scroller(cx: &Context, id: PointerId, capture: &Capture, screen: Vec2) -> Option<usize> {
    let (index, swipes) = capture.route.receivers.iter().enumerate().find_map(|(index, receiver)| {
        let swipes = cx.get::<Swipes>(receiver.node).ok()?;
        let way = capture.route.view(cx, receiver, id, screen)?.local - capture.points[index].start_local;
        swipes.axes[usize::from(way.y.abs() >= way.x.abs())].then_some((index, swipes))
    })?;
    swipes.scrolls.then_some(index)
}

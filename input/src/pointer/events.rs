//! The events that pointers send to nodes.

use std::ops::Deref;

use glam::Vec2;
use viewfinder_core::NodeId;

use crate::device::{MouseButton, PointerId};
use crate::keyboard::key::Modifiers;
use crate::picking::hit::HitPath;
use crate::picking::underlay::SurfacePoint;

/// A pointer, as one listening node sees it. Every pointer event dereferences to this.
///
/// An event goes to the node that was hit and up through its ancestors on that canvas; then out to the camera through
/// which it was seen and that one's ancestors, and so on to the screen. Unless a [`BlocksGame`](crate::BlocksGame) is
/// on the way, the roots of the stage's scenes hear it too, also where nothing was hit.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pointer {
    /// Which pointer.
    pub id: PointerId,
    /// Where it is in the listening node's own space.
    pub local: Vec2,
    /// Where it is on the canvas on which the listening node was reached.
    pub point: Vec2,
    /// Where it is on the screen of the window at the [root](HitPath::root) of `path`.
    pub screen: Vec2,
    /// The way from that screen to that canvas.
    pub path: HitPath,
    /// The node that was hit, if any; while a button is held, the one that was pressed.
    pub target: Option<NodeId>,
    /// Where the ray met the target, if that is a 3D node.
    pub surface: Option<SurfacePoint>,
    /// Whether the event came out of a camera on its way here, rather than from this node or one under it.
    pub is_through_camera: bool,
    /// The modifier keys that are held.
    pub modifiers: Modifiers,
}

macro_rules! pointer_events {
    ($($(#[$doc:meta])* $name:ident { $($(#[$field_doc:meta])* $field:ident: $type:ty,)* })*) => {$(
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq)]
        #[non_exhaustive]
        pub struct $name {
            /// Where the pointer is.
            pub pointer: Pointer,
            $($(#[$field_doc])* pub $field: $type,)*
        }

        impl Deref for $name {
            type Target = Pointer;

            fn deref(&self) -> &Pointer {
                &self.pointer
            }
        }
    )*};
}

pointer_events! {
    /// A pointer came over the node or something in it, also because the node moved. It cannot be consumed.
    HoverStart {}
    /// A pointer moved over the node with no button held.
    HoverMove {}
    /// A pointer is still over the node: sent every tick, which keeps the world awake while it lasts.
    HoverStay {}
    /// A pointer is no longer over the node or anything in it.
    HoverEnd {}
    /// A button went down on the node or something in it. It is sent before [`Press`], from the outside in, and cannot
    /// be consumed: a window raises itself on it.
    PressWithin {
        /// Which button.
        button: MouseButton,
    }
    /// A button went down, and the pointer is captured until it comes up. If a node consumes this, those beyond it hear
    /// nothing more of that press.
    ///
    /// A finger inside something that scrolls sends it late, or not at all: see [`Swipes`](crate::Swipes).
    Press {
        /// Which button.
        button: MouseButton,
        /// 1, or 2 for the second press of a double click, and so on.
        count: u32,
    }
    /// The button of a [`Press`] came up, wherever the pointer is now, or the press was cancelled.
    Release {
        /// Which button.
        button: MouseButton,
        /// The window lost focus, or the node or a camera on its path went away.
        is_cancelled: bool,
    }
    /// A button went down and came up on the node, with no drag between.
    Click {
        /// Which button.
        button: MouseButton,
        /// 1, or 2 for the second of a double click, and so on.
        count: u32,
    }
    /// Follows the second of two [`Click`]s within 0.4 seconds.
    DoubleClick {
        /// Which button.
        button: MouseButton,
    }
    /// The wheel turned, or a trackpad scrolled, over the node. +y is up.
    Wheel {
        /// In lines.
        lines: Vec2,
        /// The same in logical pixels, at 40 a line.
        pixels: Vec2,
    }
    /// A held pointer moved more than 4 logical pixels of the screen, or 8 for a finger. A [`Drag`] follows at once.
    ///
    /// A node that consumes this has the drag to itself. If no node listens for drags, the press can still be a click.
    DragStart {
        /// Which button.
        button: MouseButton,
        /// Where it was pressed, like [`Pointer::point`].
        start: Vec2,
        /// Where it was pressed, like [`Pointer::local`].
        start_local: Vec2,
    }
    /// A dragging pointer moved. It is mapped by the path on which it was pressed, also beyond that path's bounds.
    Drag {
        /// Which button.
        button: MouseButton,
        /// Where it was pressed, like [`Pointer::point`].
        start: Vec2,
        /// Where it was pressed, like [`Pointer::local`].
        start_local: Vec2,
        /// How far it moved since the last `Drag`, or since the press, on the canvas.
        delta: Vec2,
    }
    /// A drag is over. Exactly one follows each [`DragStart`].
    DragEnd {
        /// Which button.
        button: MouseButton,
        /// The window lost focus, Escape was pressed, or the node or a camera on its path went away.
        is_cancelled: bool,
        /// The node that took what was [carried](crate::Input::carry).
        dropped_on: Option<NodeId>,
    }
    /// Two fingers moved on the node, or a trackpad was pinched over it. The pointer is the point between the fingers.
    Pinch {
        /// How much farther apart they are than at the last event.
        zoom: f32,
        /// How far they turned since then: clockwise, in radians.
        rotation: f32,
        /// How far the point between them moved since then, on the canvas.
        pan: Vec2,
    }
}

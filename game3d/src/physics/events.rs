//! What bodies send_if_heard their nodes.

use std::ops::Deref;
use std::rc::Rc;

use glam::Vec3;
use viewfinder_core::{Component, Context, NodeId};

use super::bodies::node_of;
use crate::collision::ContactEvent;

/// A contact, as one of its two nodes sees it. Every contact event dereferences to this.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contact3d {
    /// The other node. At the end of a contact it may be gone.
    pub other: NodeId,
    /// Where they touch.
    pub point: Vec3,
    /// The unit normal, which points from the other node at this one.
    pub normal: Vec3,
    /// This body's velocity less the other's, just before they hit.
    pub relative_velocity: Vec3,
    /// Whether one of the two is a trigger.
    pub is_trigger: bool,
}

impl Contact3d {
    /// As the event's first body sees it.
    pub(super) fn of(event: &ContactEvent) -> Self {
        let ContactEvent { point, normal, relative_velocity, is_trigger, .. } = *event;
        Self { other: node_of(event.user_data[1]), point, normal, relative_velocity, is_trigger }
    }
}

macro_rules! contact_events {
    ($($(#[$doc:meta])* $name:ident)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub struct $name(pub(super) Contact3d);

        impl Deref for $name {
            type Target = Contact3d;

            fn deref(&self) -> &Contact3d {
                &self.0
            }
        }
    )*};
}

contact_events! {
    /// Sent to both nodes when their bodies begin to touch, or one enters a trigger.
    ContactEnter
    /// Sent in every later tick of a contact. Listening for it keeps the world awake while one lasts.
    ContactStay
    /// Sent when a contact is over, also because the other node was despawned or switched off.
    ContactExit
}

/// Sent to a moving body in each tick that a kinematic one pins it against something.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Crushed {
    /// The kinematic body's node.
    pub by: NodeId,
}

/// Two moving bodies at the moment they hit, as a [`Rebound`] sees them.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Encounter {
    /// The other node.
    pub other: NodeId,
    /// Where they touch.
    pub point: Vec3,
    /// The unit normal, which points from the other node at this one.
    pub normal: Vec3,
    /// This body's velocity just before.
    pub velocity: Vec3,
    /// The other's.
    pub other_velocity: Vec3,
}

type Rule = dyn Fn(&Context, &Encounter) -> Option<[Vec3; 2]>;

/// Decides how a moving body and another leave when they hit, within the tick and once for each pair.
///
/// The rule returns the velocities of its own body and of the other, or `None` to leave that to their masses and
/// bounce. It can read the world, but not the bodies, which are in mid-step. One that panics or returns a velocity that
/// is not finite is reported and removed.
#[derive(Clone)]
pub struct Rebound(pub(super) Rc<Rule>);

impl Rebound {
    /// A rebound by this rule.
    pub fn new(rule: impl Fn(&Context, &Encounter) -> Option<[Vec3; 2]> + 'static) -> Self {
        Self(Rc::new(rule))
    }
}

impl std::fmt::Debug for Rebound {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Rebound").finish_non_exhaustive()
    }
}

impl Component for Rebound {
    const CLONE: Option<fn(&Self) -> Self> = Some(Self::clone);
}

//! Where a binding finds its state: in a service, or in a node's component.

use std::any::type_name;

use viewfinder_core::extend::{changed_since, component_revision, on_reparent};
use viewfinder_core::internal::schedule::{service_mut_quietly, service_revision};
use viewfinder_core::{Component, Context, Error, NodeId, Result, Service};

use super::open_edits::{commit_within, with_owners};

/// State that a binding can follow: any [`Service`], or any [`Component`]. `K` tells the two apart, and is inferred.
///
/// A component is looked for on the binding's own node, and then on each ancestor, up to one that is [`BoundTo`] another
/// node. A popup looks on from its anchor.
pub trait Bindable<K>: sealed::Source<K> {}

impl<S: Service> Bindable<sealed::InService> for S {}
impl<C: Component> Bindable<sealed::InComponent> for C {}

/// Has the bindings on and under its node use the components of another node. Insert another to show that one instead.
/// What is being typed there is first committed to the node that it was typed for.
///
/// While that node is gone or lacks the component, a widget stays as it is, and what the user enters goes nowhere.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BoundTo(NodeId);

impl BoundTo {
    /// To this node.
    pub fn new(node: NodeId) -> Self {
        Self(node)
    }

    /// The node whose components are used.
    pub fn node(&self) -> NodeId {
        self.0
    }
}

/// The [`BoundTo`] that the widgets under a node were last shown for.
#[derive(Clone)]
struct LastBound(BoundTo);

impl Component for LastBound {
    const IS_PRIVATE: bool = true;
    const CLONE: Option<fn(&Self) -> Self> = Some(Self::clone);
}

impl Component for BoundTo {
    const CLONE: Option<fn(&Self) -> Self> = Some(Self::clone);

    fn attached(cx: &mut Context, node: NodeId) -> Result {
        Self::changed(cx, node)
    }

    fn changed(cx: &mut Context, node: NodeId) -> Result {
        let (new, old) = (*cx.get::<Self>(node)?, cx.get::<LastBound>(node).ok().map(|last| last.0));
        if old == Some(new) {
            return Ok(());
        }
        cx.insert(node, LastBound(new))?;
        if let Some(old) = old {
            *cx.get_mut_quietly(node)? = old;
            commit_within(cx, node);
            // A handler may have despawned the node.
            _ = cx.get_mut_quietly(node).map(|bound| *bound = new);
        }
        Ok(())
    }

    fn detached(cx: &mut Context, node: NodeId) -> Result {
        commit_within(cx, node);
        _ = cx.remove::<LastBound>(node);
        Ok(())
    }
}

pub(super) use sealed::Revision;

mod sealed {
    use viewfinder_core::{Context, NodeId, Result};

    #[derive(Debug)]
    pub struct InService;
    #[derive(Debug)]
    pub struct InComponent;

    /// Is different whenever what a source gives may have changed.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Revision {
        /// Of the state itself.
        pub state: u64,
        /// Of which node has the state for which.
        pub owners: u64,
    }

    /// Each finds the state for the current node, and gives `None` while that is bound to nothing.
    pub trait Source<K>: 'static {
        fn source_revision(cx: &mut Context) -> Revision;
        /// The nodes whose state has changed since that had this revision, if they are known.
        fn changed_owners(cx: &Context, since: u64) -> Option<&[NodeId]>;
        /// The node that has the state for another.
        fn owner(cx: &Context, node: NodeId) -> Option<NodeId>;
        fn source(cx: &Context) -> Result<Option<&Self>>;
        fn source_mut(cx: &mut Context) -> Result<Option<&mut Self>>;
        /// For reading it through an accessor that takes `&mut`.
        fn source_mut_quietly(cx: &mut Context) -> Result<Option<&mut Self>>;
    }
}

impl<S: Service> sealed::Source<sealed::InService> for S {
    fn source_revision(cx: &mut Context) -> Revision {
        Revision { state: service_revision::<S>(cx), owners: 0 }
    }

    /// While the service is gone, as in the middle of a load, its widgets stay as they are.
    fn changed_owners(cx: &Context, _: u64) -> Option<&[NodeId]> {
        cx.service::<S>().is_err().then_some(&[])
    }

    fn owner(_: &Context, _: NodeId) -> Option<NodeId> {
        None
    }

    fn source(cx: &Context) -> Result<Option<&Self>> {
        cx.service().map(Some)
    }

    fn source_mut(cx: &mut Context) -> Result<Option<&mut Self>> {
        cx.service_mut().map(Some)
    }

    fn source_mut_quietly(cx: &mut Context) -> Result<Option<&mut Self>> {
        service_mut_quietly(cx).map(Some)
    }
}

/// How often a node has got another parent, and with that perhaps another owner.
#[derive(Clone, Default)]
struct Reparentings(u64);
viewfinder_core::resource!(Reparentings, Cache);

impl<C: Component> sealed::Source<sealed::InComponent> for C {
    fn source_revision(cx: &mut Context) -> Revision {
        if cx.resource::<Reparentings>().is_none() {
            on_reparent(cx, |cx, _, _, _| cx.resource_mut::<Reparentings>().0 += 1);
        }
        let owners = cx.resource_mut::<Reparentings>().0 + component_revision::<BoundTo>(cx);
        Revision { state: component_revision::<C>(cx), owners }
    }

    fn changed_owners(cx: &Context, since: u64) -> Option<&[NodeId]> {
        changed_since::<C>(cx, since)
    }

    fn owner(cx: &Context, node: NodeId) -> Option<NodeId> {
        owner_of::<C>(cx, node).ok()?
    }

    fn source(cx: &Context) -> Result<Option<&Self>> {
        owner_of::<C>(cx, cx.node())?.map(|owner| cx.get(owner)).transpose()
    }

    fn source_mut(cx: &mut Context) -> Result<Option<&mut Self>> {
        owner_of::<C>(cx, cx.node())?.map(|owner| cx.get_mut(owner)).transpose()
    }

    fn source_mut_quietly(cx: &mut Context) -> Result<Option<&mut Self>> {
        owner_of::<C>(cx, cx.node())?.map(|owner| cx.get_mut_quietly(owner)).transpose()
    }
}

/// A node that was bound to a component which it cannot find.
#[derive(Debug, thiserror::Error)]
#[error("a binding needs a {0} on its node or an ancestor; name the node that has one with `bound_to`")]
struct NoOwner(&'static str);

/// The node whose component of this type a node's bindings use.
fn owner_of<C: Component>(cx: &Context, node: NodeId) -> Result<Option<NodeId>> {
    for node in with_owners(cx, node) {
        match cx.get::<BoundTo>(node) {
            Ok(&BoundTo(other)) => return Ok((cx.is_alive(other) && cx.has::<C>(other)).then_some(other)),
            Err(_) if cx.has::<C>(node) => return Ok(Some(node)),
            Err(_) => {}
        }
    }
    Err(Error::other(NoOwner(type_name::<C>())))
}

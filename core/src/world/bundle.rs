//! Bundles: whatever can be put on a node.

use crate::error::Result;
use crate::math::transform::Transform;
use crate::world::component::Component;
use crate::world::context::{Context, Scope};
use crate::world::ids::NodeId;

/// What [`Context::spawn`] and [`Context::insert`] take: a component, a tuple or `Option` of bundles, or a recipe of
/// your own that adds several components, listeners and children.
pub trait Bundle {
    /// Puts it on the node.
    fn attach(self, cx: &mut Context, node: NodeId) -> Result;
}

impl<T: Component> Bundle for T {
    fn attach(self, cx: &mut Context, node: NodeId) -> Result {
        cx.insert_component(node, self)
    }
}

impl Bundle for () {
    fn attach(self, _: &mut Context, _: NodeId) -> Result {
        Ok(())
    }
}

impl<B: Bundle> Bundle for Option<B> {
    fn attach(self, cx: &mut Context, node: NodeId) -> Result {
        self.map_or(Ok(()), |bundle| bundle.attach(cx, node))
    }
}

impl Bundle for Transform {
    fn attach(self, cx: &mut Context, node: NodeId) -> Result {
        cx.set_transform(node, self)
    }
}

macro_rules! tuple_bundles {
    () => {};
    ($first:ident $($rest:ident)*) => {
        impl<$first: Bundle, $($rest: Bundle),*> Bundle for ($first, $($rest,)*) {
            #[allow(non_snake_case)]
            fn attach(self, cx: &mut Context, node: NodeId) -> Result {
                let ($first, $($rest,)*) = self;
                $first.attach(cx, node)?;
                $($rest.attach(cx, node)?;)*
                Ok(())
            }
        }
        tuple_bundles!($($rest)*);
    };
}
tuple_bundles!(A B C D E F G H I J K L);

/// A bundle that names its node.
#[derive(Clone, Copy, Debug)]
pub struct Name<S>(pub S);

impl<S: AsRef<str>> Bundle for Name<S> {
    fn attach(self, cx: &mut Context, node: NodeId) -> Result {
        cx.set_name(node, self.0.as_ref())
    }
}

/// A bundle that gives its node a child made of another bundle.
#[derive(Clone, Copy, Debug)]
pub struct Child<B>(pub B);

impl<B: Bundle> Bundle for Child<B> {
    fn attach(self, cx: &mut Context, node: NodeId) -> Result {
        let child = cx.create_node(Some(node), None)?;
        cx.insert(child, self.0).inspect_err(|_| cx.discard(child))
    }
}

impl Context {
    /// Puts a bundle on a node. A component replaces the one of its type. A tuple stops at its first error.
    pub fn insert(&mut self, node: NodeId, bundle: impl Bundle) -> Result {
        let slot = self.living_slot(node)?;
        // What the bundle spawns or adds belongs with the node, wherever the call came from.
        let scope = Scope { behaviour: self.scope.behaviour, ..self.scope_of(&self.tree[slot]) };
        self.scoped(scope, |cx| bundle.attach(cx, node))
    }

    /// Runs `build` with `parent` as the parent of whatever it spawns.
    pub fn within<R>(&mut self, parent: NodeId, build: impl FnOnce(&mut Self) -> Result<R>) -> Result<R> {
        self.living_slot(parent)?;
        self.scoped(Scope { parent: Some(parent), ..self.scope }, build)
    }

    /// Undoes a spawn that failed half way.
    pub(crate) fn discard(&mut self, node: NodeId) {
        if let Ok(slot) = self.living_slot(node) {
            self.kill(slot, |_, _| false);
        }
    }
}

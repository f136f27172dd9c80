//! Resources: what an extension keeps in a world or a stage, found by its type.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use crate::world::context::Context;
use crate::world::ids::StageId;
use crate::world::registry::{Kind, Registry};
use crate::world::state_hash::StateHasher;
use crate::world::store::type_map::TypeMap;

/// Data that an extension keeps in a world, or in each stage. It starts as its default when it is first asked for.
///
/// An app's own state is usually a [`Service`](crate::Service), which goes with its scene. A resource lasts as long as
/// its world or stage. Each says what [`Kind`] of thing it is, most simply through [`resource!`](crate::resource), and a
/// type that does not say so cannot be kept:
///
/// ```compile_fail,E0277
/// #[derive(Default)]
/// struct Undeclared(u32);
///
/// viewfinder_core::World::default().resource_mut::<Undeclared>();
/// ```
#[allow(unused_variables)]
pub trait Resource: Any + Default {
    /// A name that no other resource has, and that stays the same from one build to the next.
    const NAME: &str;
    /// Whether it is state, a cache or a link to the host.
    const KIND: Kind;

    /// Adds it to the state hash. This is called only for [`Kind::State`].
    fn hash_state(&self, cx: &Context, hasher: &mut StateHasher) {}
}

/// Makes a type a [`Resource`] of this [`Kind`], named for its crate and itself. A third argument is its
/// [`hash_state`](Resource::hash_state).
///
/// ```
/// # use viewfinder_core::*;
/// #[derive(Default)]
/// struct Wind(f32);
/// resource!(Wind, State, |wind, _, hasher| hasher.add_floats([wind.0]));
///
/// let mut world = World::default();
/// let calm = world.state_hash();
/// world.resource_mut::<Wind>().0 = 3.0;
/// assert_ne!(world.state_hash(), calm);
/// ```
#[macro_export]
macro_rules! resource {
    ($type:ty, $kind:ident $(, $hash:expr)?) => {
        impl $crate::extend::Resource for $type {
            const NAME: &str = concat!(env!("CARGO_PKG_NAME"), "::", stringify!($type));
            const KIND: $crate::extend::Kind = $crate::extend::Kind::$kind;
            $(
                fn hash_state(&self, cx: &$crate::Context, hasher: &mut $crate::StateHasher) {
                    let hash: fn(&Self, &$crate::Context, &mut $crate::StateHasher) = $hash;
                    hash(self, cx, hasher);
                }
            )?
        }
    };
}

#[cold]
fn create<T: Resource>(registry: &mut TypeMap) -> T {
    let info = registry.get_or_insert_with(Registry::default).declare::<T>(T::KIND, false);
    info.name = T::NAME.into();
    info.hash_resource = Some(hash_all::<T>);
    T::default()
}

/// One that is as it starts adds nothing, so merely asking for a resource never changes the hash.
fn hash_all<T: Resource>(cx: &Context, hasher: &mut StateHasher) {
    let digest = |value: &T| StateHasher::digest_of(|hasher| value.hash_state(cx, hasher));
    let of_stages = cx.stage_order.iter().map(|&stage| cx.resource_of_stage(stage));
    let plain = digest(&T::default());
    for (index, value) in [cx.resource()].into_iter().chain(of_stages).enumerate() {
        if let Some(digest) = value.map(digest).filter(|&digest| digest != plain) {
            hasher.add((index as u64, digest));
        }
    }
}

impl Context {
    /// The world's [`Resource`] of this type, if it has been made yet.
    #[inline]
    pub fn resource<T: Resource>(&self) -> Option<&T> {
        self.resources.get()
    }

    /// The world's [`Resource`] of this type, to change.
    #[inline]
    pub fn resource_mut<T: Resource>(&mut self) -> &mut T {
        self.resources.get_or_insert_with(|| create(&mut self.registry))
    }

    /// The current stage's [`Resource`] of this type, if it has been made yet.
    #[inline]
    pub fn stage_resource<T: Resource>(&self) -> Option<&T> {
        self.resource_of_stage(self.scope.stage)
    }

    /// The current stage's [`Resource`] of this type, to change.
    #[inline]
    pub fn stage_resource_mut<T: Resource>(&mut self) -> &mut T {
        self.stages[self.scope.stage].resources.get_or_insert_with(|| create(&mut self.registry))
    }

    /// Any stage's [`Resource`] of this type, if it has been made yet.
    #[inline]
    pub fn resource_of_stage<T: Resource>(&self, stage: StageId) -> Option<&T> {
        self.stages.get(stage)?.resources.get()
    }

    /// Takes the world's [`Resource`] out, so that `work` can have it together with the context, and puts it back.
    /// Meanwhile the context has none of this type, and one that is made in that time is dropped.
    pub fn with_resource<T: Resource, R>(&mut self, work: impl FnOnce(&mut Self, &mut T) -> R) -> R {
        let mut value = self.resources.take().unwrap_or_else(|| Box::new(create(&mut self.registry)));
        let result = catch_unwind(AssertUnwindSafe(|| work(self, &mut value)));
        self.resources.put(value);
        result.unwrap_or_else(|payload| resume_unwind(payload))
    }
}

//! Resources: what an extension keeps in a world or a stage, found by its type.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use crate::error::Result;
use crate::world::context::Context;
use crate::world::ids::StageId;
use crate::world::registry::{Kind, Registry};
use crate::world::state_hash::{StateHash, StateHasher};
use crate::world::store::type_map::{Entry, TypeMap};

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

    /// How a [`Checkpoint`](crate::Checkpoint) clones it. [`resource!`](crate::resource) sets this for a type that is
    /// `Clone`. Without it, a checkpoint is of use only until the resource is next borrowed mutably.
    const CLONE: Option<fn(&Self) -> Self> = None;

    /// Whether saved games pass over it though it is state: it is the player's input, or hooks build it again.
    const IS_TRANSIENT: bool = false;

    /// Called in its stage when a saved game's value has taken its place, to rebuild the fields that serde skips.
    fn loaded(cx: &mut Context) -> Result {
        Ok(())
    }

    /// Adds it to the state hash. This is called only for [`Kind::State`].
    fn hash_state(&self, cx: &Context, hasher: &mut StateHasher) {}
}

/// Makes a type a [`Resource`] of this [`Kind`], named for its crate and itself. A third argument is its
/// [`hash_state`](Resource::hash_state). After that can come `; transient` for [`Resource::IS_TRANSIENT`], or
/// `; loaded: function` for [`Resource::loaded`].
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
    (@transient) => {
        const IS_TRANSIENT: bool = true;
    };
    (@loaded $loaded:expr) => {
        fn loaded(cx: &mut $crate::Context) -> $crate::Result {
            let loaded: fn(&mut $crate::Context) -> $crate::Result = $loaded;
            loaded(cx)
        }
    };
    ($type:ty, $kind:ident $(, $hash:expr)? $(; $option:ident $(: $value:expr)?)*) => {
        impl $crate::extend::Resource for $type {
            const NAME: &str = concat!(env!("CARGO_PKG_NAME"), "::", stringify!($type));
            const KIND: $crate::extend::Kind = $crate::extend::Kind::$kind;
            const CLONE: Option<fn(&Self) -> Self> = {
                #[allow(unused_imports)]
                use $crate::internal::checkpoints::NoClone as _;
                <$crate::internal::checkpoints::CloneOf<$type>>::CLONE
            };
            $($crate::resource!(@$option $($value)?);)*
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
fn create<T: Resource>(registry: &mut TypeMap) -> Entry {
    let info = registry.get_or_insert_with::<Registry>(Registry::entry).declare::<T>(T::KIND, false);
    (info.name, info.is_transient) = (T::NAME.into(), T::IS_TRANSIENT);
    info.hash_resource.get_or_insert(|cx, hasher| hash_all::<T>(cx, hasher, |_, _| {}));
    let clone: fn(&dyn Any) -> Box<dyn Any> = |value| {
        let (clone, value) = T::CLONE.zip(value.downcast_ref()).expect("values are keyed by their type");
        Box::new(clone(value))
    };
    Entry::new(T::default(), T::CLONE.map(|_| clone), T::KIND == Kind::HostLink)
}

/// Has a resource hashed by its fields, unless its own `hash_state` adds something.
pub(crate) fn hash_by_fields<T: Resource + serde::Serialize>(cx: &mut Context) {
    let info = cx.registry_mut().declare::<T>(T::KIND, false);
    info.name = T::NAME.into();
    info.hash_resource =
        Some(|cx, hasher| hash_all::<T>(cx, hasher, |hasher, value| hasher.add_serialized(value)));
}

/// One that is as it starts adds nothing, so merely asking for a resource never changes the hash.
fn hash_all<T: Resource>(cx: &Context, hasher: &mut StateHasher, add_fields: fn(&mut StateHasher, &T)) {
    let digest = |value: &T| {
        StateHasher::digest_of(|hasher| {
            value.hash_state(cx, hasher);
            if hasher.digest() == StateHasher::default().digest() {
                add_fields(hasher, value);
            }
        })
    };
    let digest_in = |stage| match stage {
        Some(stage) => cx.resource_of_stage(stage).map(digest),
        None => cx.resource().map(digest),
    };
    add_digests(cx, hasher, digest(&T::default()), &digest_in);
}

/// Adds those that are not `plain`, the world's and then each stage's. It is compiled once, and not for each resource.
fn add_digests(
    cx: &Context,
    hasher: &mut StateHasher,
    plain: StateHash,
    digest_in: &dyn Fn(Option<StageId>) -> Option<StateHash>,
) {
    for (index, stage) in [None].into_iter().chain(cx.stage_order.iter().copied().map(Some)).enumerate() {
        if let Some(digest) = digest_in(stage).filter(|&digest| digest != plain) {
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
        self.resources.get_or_insert_with(|| create::<T>(&mut self.registry))
    }

    /// The current stage's [`Resource`] of this type, if it has been made yet.
    #[inline]
    pub fn stage_resource<T: Resource>(&self) -> Option<&T> {
        self.resource_of_stage(self.scope.stage)
    }

    /// The current stage's [`Resource`] of this type, to change.
    #[inline]
    pub fn stage_resource_mut<T: Resource>(&mut self) -> &mut T {
        self.stages[self.scope.stage].resources.get_or_insert_with(|| create::<T>(&mut self.registry))
    }

    /// Any stage's [`Resource`] of this type, if it has been made yet.
    #[inline]
    pub fn resource_of_stage<T: Resource>(&self, stage: StageId) -> Option<&T> {
        self.stages.get(stage)?.resources.get()
    }

    /// Takes the world's [`Resource`] out, so that `work` can have it together with the context, and puts it back.
    /// Meanwhile the context has none of this type, and one that is made in that time is dropped.
    pub fn with_resource<T: Resource, R>(&mut self, work: impl FnOnce(&mut Self, &mut T) -> R) -> R {
        let mut value = self.resources.take::<T>().unwrap_or_else(|| create::<T>(&mut self.registry));
        let result = catch_unwind(AssertUnwindSafe(|| work(self, value.get_mut())));
        self.resources.put(value);
        result.unwrap_or_else(|payload| resume_unwind(payload))
    }
}

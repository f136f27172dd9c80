//! How a value goes into a checkpoint: as a clone if it has one, and otherwise shared with the running world.

use std::cell::{Cell, OnceCell, RefCell};
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::rc::Rc;

use rustc_hash::FxHashSet;

/// Something that a checkpoint shares with the running world. The checkpoint is of use only until that changes.
pub(crate) trait SharedState {
    /// Its name, if it has changed since the checkpoint was taken.
    fn changed(&self) -> Option<&str>;
}

#[derive(Default)]
struct Noted {
    all: Vec<Rc<dyn SharedState>>,
    images: FxHashSet<u64>,
}

thread_local! {
    // `Clone` takes no context, so what the clones share is noted with the thread.
    static IS_TAKING: Cell<bool> = const { Cell::new(false) };
    static NOTED: RefCell<Noted> = RefCell::default();
}

/// Runs `clone`, and also gives what the clones share with their originals.
pub(crate) fn noting_shared<R>(clone: impl FnOnce() -> R) -> (R, Vec<Rc<dyn SharedState>>) {
    let was_taking = IS_TAKING.replace(true);
    let result = catch_unwind(AssertUnwindSafe(clone));
    IS_TAKING.set(was_taking);
    let noted = NOTED.take().all;
    (result.unwrap_or_else(|payload| resume_unwind(payload)), noted)
}

/// Notes something as shared, if a checkpoint is being taken.
#[inline]
pub(crate) fn note_shared(shared: impl FnOnce() -> Rc<dyn SharedState>) {
    if IS_TAKING.get() {
        let shared = shared();
        NOTED.with_borrow_mut(|noted| noted.all.push(shared));
    }
}

/// Like [`note_shared`], once for each image however many sprites show it.
#[inline]
pub(crate) fn note_shared_image(id: u64, shared: impl FnOnce() -> Rc<dyn SharedState>) {
    if IS_TAKING.get() && NOTED.with_borrow_mut(|noted| noted.images.insert(id)) {
        note_shared(shared);
    }
}

struct Original<T: ?Sized> {
    name: &'static str,
    has_changed: Cell<bool>,
    /// The value, from when its world lets go of it until a restored world asks for it.
    spare: Cell<Option<Box<T>>>,
}

impl<T: ?Sized> SharedState for Original<T> {
    fn changed(&self) -> Option<&str> {
        self.has_changed.get().then_some(self.name)
    }
}

/// A box for a part of the world that may not be `Clone`, such as a closure. Only a checkpoint may clone it.
///
/// If the value cannot be cloned, the clone of the box is empty, and gets the very same value once the world that has
/// it is replaced. That is right for as long as nothing has borrowed the value mutably.
pub struct CheckpointBox<T: ?Sized> {
    value: OnceCell<Box<T>>,
    /// Set while checkpoints share the value.
    original: OnceCell<Rc<Original<T>>>,
    name: &'static str,
    clone: Option<fn(&T) -> Box<T>>,
}

impl<T: ?Sized> CheckpointBox<T> {
    /// For a value that cannot be cloned. One of no size has no state, so it may be used freely.
    pub fn shared(name: &'static str, value: Box<T>) -> Self {
        Self::new(name, value, None)
    }

    pub(crate) fn new(name: &'static str, value: Box<T>, clone: Option<fn(&T) -> Box<T>>) -> Self {
        Self { value: value.into(), original: OnceCell::new(), name, clone }
    }

    /// A box like this one, for another value of its type.
    pub(crate) fn with_value(&self, value: Box<T>) -> Self {
        Self::new(self.name, value, self.clone)
    }

    /// The value, unless this is a checkpoint's box for one that the running world has.
    pub(crate) fn own_value(&self) -> Option<&T> {
        self.value.get().map(|value| &**value)
    }

    pub(crate) fn name(&self) -> &'static str {
        self.name
    }

    pub(crate) fn set_clone(&mut self, clone: fn(&T) -> Box<T>) {
        self.clone = Some(clone);
    }

    pub(crate) fn is_stateless(&self) -> bool {
        size_of_val::<T>(self) == 0
    }

    #[cold]
    fn take_spare(&self) -> Box<T> {
        let spare = self.original.get().and_then(|original| original.spare.take());
        spare.expect("a restored world replaces the one that had the value")
    }

    #[cold]
    fn stop_sharing(&mut self) {
        if !self.is_stateless()
            && let Some(original) = self.original.take()
        {
            original.has_changed.set(true);
        }
    }
}

impl<T: ?Sized> Deref for CheckpointBox<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        self.value.get_or_init(|| self.take_spare())
    }
}

impl<T: ?Sized> DerefMut for CheckpointBox<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut T {
        if self.original.get().is_some() {
            self.stop_sharing();
        }
        self.value.get_mut().expect("a box is empty only while it is shared")
    }
}

impl<T: ?Sized + 'static> Clone for CheckpointBox<T> {
    fn clone(&self) -> Self {
        let (name, clone) = (self.name, self.clone);
        if let Some(copy) = clone {
            return Self::new(name, copy(self), clone);
        }
        let new = || Rc::new(Original { name, has_changed: Cell::new(false), spare: Cell::new(None) });
        let original = self.original.get_or_init(new);
        note_shared(|| Rc::clone(original) as _);
        Self { value: OnceCell::new(), original: Rc::clone(original).into(), name, clone }
    }
}

impl<T: ?Sized> Drop for CheckpointBox<T> {
    fn drop(&mut self) {
        if let (Some(original), Some(value)) = (self.original.get(), self.value.take()) {
            original.spare.set(Some(value));
        }
    }
}

/// `<CloneOf<T>>::CLONE` is `T`'s `clone` if it has one: an inherent constant is preferred to a trait's, but only
/// where its bounds hold. This works where `T` is a concrete type, as in a macro.
pub struct CloneOf<T>(PhantomData<T>);

impl<T: Clone> CloneOf<T> {
    /// The type's `clone`.
    pub const CLONE: Option<fn(&T) -> T> = Some(T::clone);
}

/// See [`CloneOf`].
pub trait NoClone<T> {
    /// The type has no `clone`.
    const CLONE: Option<fn(&T) -> T> = None;
}

impl<T> NoClone<T> for CloneOf<T> {}

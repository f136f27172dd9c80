//! Copyable, generational ids. A stale id gives an error, never another thing.

use slotmap::{Key, KeyData, new_key_type};

/// Like `new_key_type`, which would give these ids serde impls of its own if any crate turned that feature on.
macro_rules! named_in_files {
    ($($(#[$doc:meta])* $name:ident)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[repr(transparent)]
        pub struct $name(KeyData);

        impl From<KeyData> for $name {
            #[inline]
            fn from(data: KeyData) -> Self {
                Self(data)
            }
        }

        // SAFETY: it behaves exactly as the `KeyData` that it wraps.
        unsafe impl Key for $name {
            #[inline]
            fn data(&self) -> KeyData {
                self.0
            }
        }
    )*};
}

named_in_files! {
    /// Names a node. The default id names none.
    NodeId
    /// Names a canvas.
    CanvasId
}

new_key_type! {
    /// Names a loaded scene.
    pub struct SceneId;
    /// Names a stage.
    pub struct StageId;
    /// Names a behaviour or a timer.
    pub struct BehaviourId;
    /// Names an event listener.
    pub struct ListenerId;
}

/// A node's place in the arena: a small, dense index for side tables. Freed slots are used again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Slot(pub u32);

impl Slot {
    /// No slot.
    pub const NONE: Self = Self(u32::MAX);

    /// The slot of a node, living or not.
    #[inline]
    pub fn of(node: NodeId) -> Self {
        // slotmap keeps the index in the low half.
        Self(node.data().as_ffi() as u32)
    }

    /// The rest of a node's id, for a side table that keeps ids in four bytes.
    #[inline]
    pub fn generation(node: NodeId) -> u32 {
        (node.data().as_ffi() >> 32) as u32
    }

    /// The id of the node of this generation in this slot.
    #[inline]
    pub fn node(self, generation: u32) -> NodeId {
        slotmap::KeyData::from_ffi(u64::from(generation) << 32 | u64::from(self.0)).into()
    }

    /// The index into a side table.
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }

    /// `None` in place of [`Slot::NONE`].
    #[inline]
    pub fn some(self) -> Option<Self> {
        (self != Self::NONE).then_some(self)
    }
}

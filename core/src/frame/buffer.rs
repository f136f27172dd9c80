//! Buffers that stay on the device from frame to frame, as a frame names them.

use std::fmt;
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use super::loan::{Lender, Loan, LoanSlot, MappedMemory};

/// Names a buffer. Ids are unique in the process.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct BufferId(u64);

impl BufferId {
    /// An id that has not been used before.
    pub fn fresh() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(1);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

/// A buffer to create, for vertices, indices, uniforms or storage. What has not been written is undefined.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NewBuffer {
    /// Its name.
    pub id: BufferId,
    /// Its size: at least 1.
    pub bytes: usize,
}

/// Bytes to write into a buffer. The writes of one frame must not overlap.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BufferWrite {
    /// The buffer.
    pub buffer: BufferId,
    /// Where in it they go.
    pub offset: usize,
    /// In the frame's `upload_bytes`.
    pub bytes: Range<usize>,
}

/// A list that can be read as bytes.
pub trait AsBytes: Send + Sync {
    /// Its bytes.
    fn as_bytes(&self) -> &[u8];
}

impl<T: bytemuck::Pod + Send + Sync> AsBytes for Vec<T> {
    fn as_bytes(&self) -> &[u8] {
        bytemuck::cast_slice(self)
    }
}

/// A whole list to write to the start of a buffer. The frame shares it with its owner, so only the renderer copies it.
///
/// The owner copies it before a change only if the frame has not been drawn yet.
pub struct SharedWrite {
    /// The buffer.
    pub buffer: BufferId,
    list: Weak<dyn AsBytes>,
    undrawn: Mutex<Option<Arc<dyn AsBytes>>>,
    filled: LoanSlot,
    lender: Lender,
}

impl SharedWrite {
    /// `filled` must start with the bytes of `list`.
    #[inline]
    pub(crate) fn new(
        buffer: BufferId,
        owner: &ResidentBuffer,
        list: Arc<dyn AsBytes>,
        filled: Option<Loan>,
    ) -> Self {
        Self {
            buffer,
            list: Arc::downgrade(&list),
            undrawn: Mutex::new(Some(list)),
            filled: filled.into(),
            lender: Lender(owner.downgrade()),
        }
    }

    /// Memory that was lent to the owner, if that has put the list into it.
    #[inline]
    pub fn take_filled(&self) -> Option<Box<dyn MappedMemory>> {
        self.filled.lock().take().map(|loan| loan.memory)
    }

    /// The way to lend the owner memory for its next write.
    pub fn lender(&self) -> Lender {
        self.lender.clone()
    }

    /// The list, unless it was released and has changed since.
    #[inline]
    pub fn list(&self) -> Option<Arc<dyn AsBytes>> {
        self.list.upgrade()
    }

    /// Says that the list has been sent, so that its owner may change it in place.
    #[inline]
    pub fn release(&self) {
        *self.undrawn.lock().unwrap_or_else(PoisonError::into_inner) = None;
    }
}

impl Clone for SharedWrite {
    fn clone(&self) -> Self {
        Self {
            buffer: self.buffer,
            list: self.list.clone(),
            undrawn: Mutex::new(self.list()),
            filled: LoanSlot::default(),
            lender: self.lender(),
        }
    }
}

impl fmt::Debug for SharedWrite {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SharedWrite").field("buffer", &self.buffer).finish_non_exhaustive()
    }
}

/// A claim to a buffer on the device. The buffer is made when it is first needed, and freed when the last clone of
/// this is dropped.
#[derive(Clone, Debug, Default)]
pub struct ResidentBuffer(Arc<LoanSlot>);

impl ResidentBuffer {
    /// No other has this number while a [`downgrade`](Self::downgrade) of it lives.
    pub(crate) fn key(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }

    pub(crate) fn downgrade(&self) -> Weak<LoanSlot> {
        Arc::downgrade(&self.0)
    }

    /// What a renderer has lent for the next whole write.
    #[inline]
    pub(crate) fn loan(&self) -> MutexGuard<'_, Option<Loan>> {
        self.0.lock()
    }
}

/// What the renderer holds for a [`ResidentBuffer`].
#[derive(Debug)]
pub struct HeldBuffer {
    /// The buffer.
    pub id: BufferId,
    /// Which revision of the owner's data is in it. It is 0 in a new buffer, and the owner sets it after writing.
    pub revision: u64,
}

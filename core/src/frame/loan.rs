//! Memory of the device that a renderer lends to the owner of a buffer, who writes the next contents straight into it.

use std::any::Any;
use std::fmt;
use std::sync::{Mutex, MutexGuard, PoisonError, Weak};

/// Memory that the program writes and the device reads.
pub trait MappedMemory: Any + Send {
    /// Its bytes, which are aligned for numbers. They may be very slow to read.
    fn bytes_mut(&mut self) -> &mut [u8];
}

pub(crate) struct Loan {
    pub memory: Box<dyn MappedMemory>,
    /// Which revision of the owner's data is in it. It is 0 at first.
    pub revision: u64,
}

/// Where an owner finds what it has been lent.
#[derive(Default)]
pub(crate) struct LoanSlot(Mutex<Option<Loan>>);

impl LoanSlot {
    #[inline]
    pub fn lock(&self) -> MutexGuard<'_, Option<Loan>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl From<Option<Loan>> for LoanSlot {
    fn from(loan: Option<Loan>) -> Self {
        Self(Mutex::new(loan))
    }
}

impl fmt::Debug for LoanSlot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("LoanSlot").finish_non_exhaustive()
    }
}

/// A renderer's way to the owner of a buffer. It does nothing once the owner is gone.
#[derive(Clone, Debug)]
pub struct Lender(pub(crate) Weak<LoanSlot>);

impl Lender {
    /// Lends memory for the next whole write. It comes back through
    /// [`SharedWrite::take_filled`](super::buffer::SharedWrite::take_filled).
    #[inline]
    pub fn lend(&self, memory: Box<dyn MappedMemory>) {
        self.set(Some(Loan { memory, revision: 0 }));
    }

    /// Drops what the owner has been lent.
    #[inline]
    pub fn take_back(&self) {
        self.set(None);
    }

    #[inline]
    fn set(&self, loan: Option<Loan>) {
        if let Some(slot) = self.0.upgrade() {
            *slot.lock() = loan;
        }
    }
}

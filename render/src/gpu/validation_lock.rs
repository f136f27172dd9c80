//! Keeps renderers on different threads from crashing the validation layer.
//!
//! The layer finds each device in a table that it does not lock, so nothing may call it while another thread
//! makes or destroys one. Tests that run in parallel do just that. Renderers that do not validate take no lock.

use std::sync::{Condvar, Mutex, PoisonError};

/// How many threads are calling the layer, or [`EXCLUSIVE`].
static CALLERS: Mutex<u32> = Mutex::new(0);
static CHANGED: Condvar = Condvar::new();
const EXCLUSIVE: u32 = u32::MAX;

/// The right to call the layer. Unlike a lock's guard it can be kept in a struct that moves between threads.
pub(crate) struct ValidationGuard(u32);

impl ValidationGuard {
    /// To use a device.
    pub fn shared() -> Self {
        Self::take(1)
    }

    /// To make or destroy an instance or a device.
    pub fn exclusive() -> Self {
        Self::take(EXCLUSIVE)
    }

    fn take(weight: u32) -> Self {
        let callers = CALLERS.lock().unwrap_or_else(PoisonError::into_inner);
        let is_full = |callers: &mut u32| callers.checked_add(weight).is_none();
        *CHANGED.wait_while(callers, is_full).unwrap_or_else(PoisonError::into_inner) += weight;
        Self(weight)
    }
}

impl Drop for ValidationGuard {
    fn drop(&mut self) {
        *CALLERS.lock().unwrap_or_else(PoisonError::into_inner) -= self.0;
        CHANGED.notify_all();
    }
}

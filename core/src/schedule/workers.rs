//! The threads that a world's parallel work runs on.

use std::sync::{Arc, OnceLock};

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::error::{Error, Result};
use crate::limits;
use crate::world::context::Context;

/// A world's threads, which start when first needed. Clones share them.
#[derive(Clone, Default)]
pub struct Workers {
    /// With 0, rayon's global pool.
    count: usize,
    pool: Option<Arc<OnceLock<Option<ThreadPool>>>>,
}
crate::resource!(Workers, HostLink);

impl Workers {
    pub(crate) fn new(count: usize) -> Self {
        Self { count, pool: (count > 0).then(Arc::default) }
    }

    pub(crate) fn check(&self) -> Result {
        if self.count > limits::THREADS {
            return Err(Error::Limit { what: "the number of threads", limit: limits::THREADS });
        }
        Ok(())
    }

    /// The world's.
    pub fn of(cx: &Context) -> Self {
        cx.resource::<Self>().cloned().unwrap_or_default()
    }

    /// How many there are.
    pub fn count(&self) -> usize {
        if self.count == 0 { rayon::current_num_threads() } else { self.count }
    }

    /// Runs `work` where rayon's parallel iterators use these threads, or its global ones if these cannot start.
    pub fn install<R: Send>(&self, work: impl FnOnce() -> R + Send) -> R {
        let start = || {
            let builder = ThreadPoolBuilder::new().thread_name(|index| format!("viewfinder worker {index}"));
            builder.num_threads(self.count).build().ok()
        };
        match self.pool.as_ref().and_then(|pool| pool.get_or_init(start).as_ref()) {
            Some(pool) => pool.install(work),
            None => work(),
        }
    }
}

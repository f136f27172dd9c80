//! Where the work on a large crowd is shared out.

/// A rayon pool.
pub trait Threads {
    fn count(&self) -> usize;

    /// Runs `work` where parallel iterators use these threads.
    fn install(&self, work: &mut (dyn FnMut() + Send));
}

/// The pool that the caller is in, or else the global one.
pub struct CurrentPool;

impl Threads for CurrentPool {
    fn count(&self) -> usize {
        rayon::current_num_threads()
    }

    fn install(&self, work: &mut (dyn FnMut() + Send)) {
        work();
    }
}

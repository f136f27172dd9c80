//! In this crate's tests, counts how often ids are looked up and compared: a measure of work that no machine changes.

#[cfg(test)]
thread_local!(static LOOKUPS: std::cell::Cell<u64> = const { std::cell::Cell::new(0) });

#[inline(always)]
pub(crate) fn count_lookup() {
    #[cfg(test)]
    LOOKUPS.set(LOOKUPS.get() + 1);
}

/// How many lookups `work` makes on this thread.
#[cfg(test)]
pub(crate) fn lookups_in(work: impl FnOnce()) -> u64 {
    let before = LOOKUPS.get();
    work();
    LOOKUPS.get() - before
}

//! The log of what reached a world from outside.

use crate::world::host::World;

/// The events that reached a world, each stamped with its tick. With the seed, they determine its state.
#[derive(Clone, Debug)]
pub struct EventLog<E> {
    entries: Vec<(u64, E)>,
}

impl<E> Default for EventLog<E> {
    fn default() -> Self {
        Self { entries: Vec::new() }
    }
}

impl<E> EventLog<E> {
    /// Notes an event that is about to be dispatched to the world.
    pub fn record(&mut self, world: &World, event: E) {
        self.entries.push((world.elapsed_ticks(), event));
    }

    /// Adds an event that came after this many ticks had run, which must be no fewer than for the last one.
    pub fn push(&mut self, tick: u64, event: E) {
        self.entries.push((tick, event));
    }

    /// Keeps the first `count` events, and gives the rest.
    #[must_use]
    pub fn split_off(&mut self, count: usize) -> Self {
        Self { entries: self.entries.split_off(count.min(self.entries.len())) }
    }

    /// The events in order, each with the number of ticks that had run before it.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (u64, &E)> {
        self.entries.iter().map(|(tick, event)| (*tick, event))
    }

    /// Forgets the events that came after this many ticks had run, to play on from there.
    pub fn truncate(&mut self, tick: u64) {
        self.entries.truncate(self.entries.partition_point(|entry| entry.0 <= tick));
    }

    /// Resets the world with its own seed and plays the log into it, until `tick` ticks have run and the events
    /// stamped with that have been dispatched.
    pub fn replay(&self, world: &mut World, tick: u64, mut dispatch: impl FnMut(&mut World, &E)) {
        world.reset(world.seed());
        for (stamp, event) in self.iter().take_while(|(stamp, _)| *stamp <= tick) {
            world.run_ticks(stamp.saturating_sub(world.elapsed_ticks()));
            dispatch(world, event);
        }
        world.run_ticks(tick.saturating_sub(world.elapsed_ticks()));
    }
}

impl<E> FromIterator<(u64, E)> for EventLog<E> {
    /// A log from stamped events, which are put in the order of their ticks.
    fn from_iter<I: IntoIterator<Item = (u64, E)>>(entries: I) -> Self {
        let mut entries: Vec<_> = entries.into_iter().collect();
        entries.sort_by_key(|entry| entry.0);
        Self { entries }
    }
}

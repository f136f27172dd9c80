//! Coroutines: `async` blocks that wait for ticks, events and loads.

mod executor;
mod link;
#[cfg(test)]
mod tests;
mod waits;

pub use executor::TaskId;
pub use waits::Task;

//! Recordings: the seed and all input of a run, in a file that is written as the run goes.

pub(crate) mod format;
pub(crate) mod header;
pub(crate) mod recorder;
mod redact;
pub(crate) mod replay;
#[cfg(test)]
mod tests;

//! Viewfinder's benchmarks, side by side with its peers. Run them with `scripts/bench`.
//!
//! A family of rows is one file in `rows/`, listed in `rows/mod.rs`. A [`Row`] builds seeded data, checks that
//! both sides give the same answers, and times each with the [`Timer`]. A [`Scaling`] runs one job at 1×, 10×
//! and 100× of its usual size. A `Growth` times a job at the sizes that it names.

mod chart;
mod options;
mod peer;
mod plays;
mod report;
mod row;
mod rows;
mod run;
mod timer;

pub use peer::Peer;
pub use row::{Failure, Row, Scaling, Step, Times};
pub use run::run;
pub use timer::Timer;

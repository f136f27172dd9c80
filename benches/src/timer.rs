//! Timing through criterion.

use std::hint::black_box;
use std::time::{Duration, Instant};

use criterion::{Criterion, SamplingMode};

const SAMPLES: usize = 15;

/// Times the sides of a row. Criterion warms up and chooses the iteration counts; the result is the median of
/// its samples.
pub struct Timer {
    criterion: Criterion,
    row: String,
}

impl Timer {
    pub(crate) fn new(row: &str) -> Self {
        let criterion = Criterion::default()
            .without_plots()
            .sample_size(SAMPLES)
            .nresamples(2000)
            .warm_up_time(Duration::from_millis(300))
            .measurement_time(Duration::from_millis(1000));
        Self { criterion, row: row.to_owned() }
    }

    /// Nanoseconds for one call of `work`. `side` labels it in criterion's output: "ours", or the peer.
    pub fn time<T>(&mut self, side: &str, mut work: impl FnMut() -> T) -> f64 {
        self.time_custom(side, |iterations| {
            let start = Instant::now();
            for _ in 0..iterations {
                black_box(work());
            }
            start.elapsed()
        })
    }

    /// Nanoseconds for one iteration, where `work` runs the given number of them and holds the clock itself,
    /// so that it can leave out setting up, or waiting for the GPU.
    pub fn time_custom(&mut self, side: &str, mut work: impl FnMut(u64) -> Duration) -> f64 {
        let mut samples = Vec::new();
        let mut group = self.criterion.benchmark_group(&self.row);
        group.sampling_mode(SamplingMode::Flat).bench_function(side, |bencher| {
            bencher.iter_custom(|iterations| {
                let spent = work(iterations);
                samples.push(spent.as_nanos() as f64 / iterations as f64);
                spent
            });
        });
        group.finish();
        // The calls before these were the warm-up.
        let mut measured = samples.split_off(samples.len().saturating_sub(SAMPLES));
        measured.sort_by(f64::total_cmp);
        measured.get(measured.len() / 2).copied().unwrap_or(f64::NAN)
    }
}

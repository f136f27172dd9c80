//! Plays an app with random input for a long time, and checks that its memory stays flat.

use viewfinder::prelude::*;

use crate::monkey::Monkey;

const PARTS: u64 = 10;
const TICKS_BETWEEN_INPUTS: u64 = 100;
/// What the second half of a run may add: the log of its input, and the allocator's own slack.
const MOST_GROWTH: f64 = 8.0;

/// In MiB, on Linux.
fn resident_memory() -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kibibytes =
        status.lines().find_map(|line| line.strip_prefix("VmRSS:"))?.trim().trim_end_matches(" kB");
    Some(kibibytes.parse::<f64>().ok()? / 1024.0)
}

pub fn run(name: &str, ticks: u64) -> ExitCode {
    let (app, scene) = crate::catalog::find(name).unwrap_or_else(|| panic!("there is no app {name:?}"));
    let start = || Harness::with_app(app.clone(), &["--size", "800x500"], scene.clone());
    let (mut harness, mut monkey, mut samples, mut restarts) = (start(), Monkey::new(1), Vec::new(), 0);
    for _ in 0..PARTS {
        for _ in 0..ticks / PARTS / TICKS_BETWEEN_INPUTS {
            monkey.act(&mut harness);
            if harness.wait(TICKS_BETWEEN_INPUTS).world().has_quit() {
                (harness, restarts) = (start(), restarts + 1);
            }
        }
        samples.push(resident_memory().expect("memory is read from /proc, so this runs on Linux"));
    }
    let peak = |samples: &[f64]| samples.iter().copied().fold(0.0, f64::max);
    let growth = peak(&samples) - peak(&samples[..samples.len() / 2]);
    println!(
        "{name}: {samples:.0?} MiB over {ticks} ticks, {growth:.1} more in the second half; it quit {restarts} times"
    );
    if growth <= MOST_GROWTH { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

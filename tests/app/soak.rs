//! Plays an app with random input for a long time, and checks that its memory stays flat.

use std::ffi::OsString;
use std::path::Path;

use viewfinder::prelude::*;

use crate::monkey::Monkey;

const PARTS: u64 = 10;
const TICKS_BETWEEN_INPUTS: u64 = 100;
/// In MiB, what the second half of a run may add: the log of its input, and the allocator's own slack.
const MOST_GROWTH: f64 = 8.0;
/// Dropped on the window in turn, so that the viewer has something to show and to let go of.
const FILES: [&str; 2] = ["../docs/pictures/desktop.png", "../apps/chase/assets/level.ron"];

/// In MiB.
fn resident_memory() -> f64 {
    memory_stats::memory_stats().expect("this system does not tell its memory").physical_mem as f64
        / 1_048_576.0
}

/// Takes `APP TICKS [--gpu]`.
pub fn run(arguments: impl Iterator<Item = OsString>) -> ExitCode {
    let words: Vec<_> = arguments.map(|word| word.to_string_lossy().into_owned()).collect();
    let least = PARTS * TICKS_BETWEEN_INPUTS;
    if let [name, ticks, rest @ ..] = &words[..]
        && let Some(app) = crate::catalog::find(name)
        && let Some(ticks) = ticks.parse().ok().filter(|&ticks| ticks >= least)
        && (rest.is_empty() || rest == ["--gpu"])
    {
        return soak(name, app, ticks, !rest.is_empty());
    }
    eprintln!("error: a soak takes the name of an app, and at least {least} ticks; it was given {words:?}");
    ExitCode::from(2)
}

/// Random input may first reach a window late, and what that then loads would pass for growth.
fn open_every_window(workbench: &mut Harness) {
    workbench.resize(1600.0, 900.0);
    for window in ["gallery", "followers", "missiles", "chase", "second-view", "board"] {
        workbench.click(&format!("open-{window}")).wait(30);
    }
    workbench.resize(800.0, 500.0);
}

fn soak(name: &str, (app, scene): (App, Scene), ticks: u64, has_gpu: bool) -> ExitCode {
    let start = || {
        let harness = Harness::with_app(app.clone(), &["--size", "800x500"], scene.clone());
        let mut harness = if has_gpu { harness.with_gpu() } else { harness };
        if name == "workbench" {
            open_every_window(&mut harness);
        }
        harness
    };
    let (mut harness, mut monkey, mut samples, mut restarts) = (start(), Monkey::new(1), Vec::new(), 0);
    let mut files = FILES.iter().cycle().map(|file| Path::new(env!("CARGO_MANIFEST_DIR")).join(file));
    let (inputs, began) = (ticks.div_ceil(PARTS * TICKS_BETWEEN_INPUTS), std::time::Instant::now());
    for _ in 0..PARTS {
        for input in 0..inputs {
            if input % 50 == 0 {
                harness.send(InputEvent::FileDropped(files.next().unwrap()));
            }
            monkey.act(&mut harness);
            if harness.wait(TICKS_BETWEEN_INPUTS).world().has_quit() {
                (harness, restarts) = (start(), restarts + 1);
            }
        }
        samples.push(resident_memory());
    }
    let peak = |samples: &[f64]| samples.iter().copied().fold(0.0, f64::max);
    let growth = peak(&samples) - peak(&samples[..samples.len() / 2]);
    println!(
        "{name}: {samples:.0?} MiB over {} ticks in {:.0?}, {growth:.1} more in the second half; it quit {restarts} times",
        inputs * PARTS * TICKS_BETWEEN_INPUTS,
        began.elapsed()
    );
    if growth <= MOST_GROWTH { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

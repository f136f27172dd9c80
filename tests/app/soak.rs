//! Plays an app with random input for a long time, and checks that its memory stays flat.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::Path;

use viewfinder::Fault;
use viewfinder::prelude::*;
use viewfinder_heap::{all_threads_so_far, measure_all_threads};

use crate::monkey::Monkey;

const PARTS: u64 = 10;
const FILLING_PARTS: usize = 2;
const TICKS_BETWEEN_INPUTS: u64 = 100;
/// In MiB, what the second half of a run may add: the slack of the allocator and the driver.
const MOST_GROWTH: f64 = 8.0;
/// The same for the blocks in use, in which a leak cannot hide behind that slack.
const MOST_HEAP_GROWTH: f64 = 1.0;
const MIB: f64 = 1_048_576.0;
/// Dropped on the window in turn, so that the viewer has something to show and to let go of.
const FILES: [&str; 2] = ["../docs/pictures/desktop.png", "../apps/chase/assets/level.ron"];

/// In MiB.
fn heap_in_use() -> f64 {
    all_threads_so_far().bytes as f64 / MIB
}

/// In MiB.
fn resident_memory() -> f64 {
    memory_stats::memory_stats().expect("this system does not tell its memory").physical_mem as f64 / MIB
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
        return measure_all_threads(|| soak(name, app, ticks, !rest.is_empty())).0;
    }
    eprintln!("error: a soak takes the name of an app, and at least {least} ticks; it was given {words:?}");
    ExitCode::from(2)
}

/// Random input may first reach a window, or the heaviest view of the board, late. What that takes would pass for growth.
fn show_everything(workbench: &mut Harness) {
    workbench.resize(1600.0, 900.0);
    for window in ["gallery", "followers", "missiles", "chase", "second-view", "board"] {
        workbench.click(&format!("open-{window}")).wait(30);
    }
    workbench.move_to(vec2(500.0, 300.0));
    for way in [-1.0, 1.0] {
        for _ in 0..20 {
            workbench.send(InputEvent::Wheel(vec2(0.0, way))).wait(10);
        }
    }
    workbench.resize(800.0, 500.0);
}

/// Random input drags numbers out of their range and pastes what is no scene, which the editor reports and undoes.
fn is_refused_edit(fault: &Fault) -> bool {
    fault.hook == "listener" && matches!(fault.error, Error::Invalid { .. } | Error::Other(_))
}

fn soak(name: &str, (app, scene): (App, Scene), ticks: u64, has_gpu: bool) -> ExitCode {
    // An app that quits starts again on the same device, so that what it leaves there adds up.
    let start = |before: Option<&mut Harness>| {
        let mut harness = Harness::with_app(app.clone(), &["--size", "800x500"], scene.clone());
        before.into_iter().for_each(|before| viewfinder::internal::swap_screens(before, &mut harness));
        let mut harness = if has_gpu { harness.with_gpu() } else { harness }.tolerating_faults();
        if name == "workbench" {
            show_everything(&mut harness);
        }
        harness
    };
    let (mut harness, mut monkey, mut samples, mut restarts) = (start(None), Monkey::new(1), Vec::new(), 0);
    // Fresh copies, since the editor opens what is dropped on it, and random input saves.
    let folder = tempfile::tempdir().unwrap();
    let mut files = FILES.map(Path::new).into_iter().cycle().map(|file| {
        let copy = folder.path().join(file.file_name().unwrap());
        std::fs::copy(Path::new(env!("CARGO_MANIFEST_DIR")).join(file), &copy).unwrap();
        copy
    });
    let (inputs, began) = (ticks.div_ceil(PARTS * TICKS_BETWEEN_INPUTS), std::time::Instant::now());
    let (mut heaps, mut nodes, mut refusals) = (Vec::new(), Vec::new(), BTreeSet::new());
    for _ in 0..PARTS {
        let mut least_heap = f64::MAX;
        for input in 0..inputs {
            if input % 50 == 0 {
                harness.send(InputEvent::FileDropped(files.next().unwrap()));
            }
            monkey.act(&mut harness);
            for fault in harness.wait(TICKS_BETWEEN_INPUTS).take_faults() {
                assert!(name == "editor" && is_refused_edit(&fault), "{fault}");
                refusals.insert(fault.error.to_string());
            }
            if harness.world().has_quit() {
                (harness, restarts) = (start(Some(&mut harness)), restarts + 1);
            }
            viewfinder::internal::drop_history(&mut harness);
            least_heap = least_heap.min(heap_in_use());
        }
        samples.push(resident_memory());
        heaps.push(least_heap);
        nodes.push(harness.world().counts().nodes);
    }
    let peak = |samples: &[f64]| samples.iter().copied().fold(0.0, f64::max);
    let growth = peak(&samples) - peak(&samples[..samples.len() / 2]);
    // The heap rises and falls with what is open. A leak lifts its troughs.
    let trough = |heaps: &[f64]| heaps.iter().copied().fold(f64::MAX, f64::min);
    // Each half is judged by its later parts, so that caches which fill at the start do not pass for a leak.
    let (early, late) = heaps.split_at(heaps.len() / 2);
    let heap_growth = trough(&late[FILLING_PARTS..]) - trough(&early[FILLING_PARTS..]);
    let ticks = inputs * PARTS * TICKS_BETWEEN_INPUTS;
    println!("{name}: {ticks} ticks in {:.0?}; it quit {restarts} times", began.elapsed());
    println!("  resident: {samples:.0?} MiB, {growth:.1} more in the second half");
    println!("  least heap in use: {heaps:.1?} MiB, {heap_growth:.1} more in the second half");
    println!("  nodes: {nodes:?}");
    refusals.iter().for_each(|why| println!("  refused: {why}"));
    if growth <= MOST_GROWTH && heap_growth <= MOST_HEAP_GROWTH {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    }
}

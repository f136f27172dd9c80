//! Runs the chosen benchmarks and reports them.

use std::process::ExitCode;

use viewfinder_heap::measure_all_threads;

use crate::chart;
use crate::options::{Options, USAGE};
use crate::plays::PLAYS;
use crate::report::{self, GrowthLine, Line, ScalingLine};
use crate::row::{Failure, Growth, Row, Scaling};
use crate::rows::{GROWTHS, ROWS, SCALINGS};
use crate::timer::Timer;

const STEPS_FOR_PEAK: usize = 3;

/// The whole program: 0 when every chosen benchmark ran, 1 when one failed, 2 for a wrong call.
pub fn run(arguments: impl Iterator<Item = String>) -> ExitCode {
    let options = match Options::parse(arguments) {
        Ok(options) => options,
        Err(cause) => {
            eprintln!("error: {cause}\n{USAGE}");
            return ExitCode::from(2);
        }
    };
    if options.help {
        println!("{USAGE}");
        return ExitCode::SUCCESS;
    }
    let is_chosen = |row: &Row| options.selects(row.name) && (options.all || !row.has_separate_peer);
    let rows: Vec<Row> = ROWS.concat().into_iter().filter(is_chosen).collect();
    let scalings: Vec<Scaling> = SCALINGS.iter().copied().filter(|job| options.selects(job.name)).collect();
    let growths: Vec<_> = GROWTHS.iter().filter(|job| options.selects(job.name)).collect();
    let plays: Vec<_> = PLAYS.iter().filter(|play| options.selects(play.name)).collect();
    if rows.is_empty() && scalings.is_empty() && growths.is_empty() && plays.is_empty() {
        eprintln!("error: no benchmark has such a name; --all --list shows them");
        return ExitCode::from(2);
    }
    if options.list {
        rows.iter()
            .map(|row| row.name)
            .chain(scalings.iter().map(|job| job.name))
            .chain(growths.iter().map(|job| job.name))
            .chain(plays.iter().map(|play| play.name))
            .for_each(|name| {
                println!("{name}");
            });
        return ExitCode::SUCCESS;
    }

    let (mut lines, mut scaling_lines, mut failures) = (Vec::new(), Vec::new(), Vec::new());
    for row in &rows {
        match (row.run)(&mut Timer::new(row.name)) {
            Ok(times) => lines.push(Line::new(row, times)),
            Err(cause) => failures.push(format!("{}: {cause}", row.name)),
        }
    }
    for job in &scalings {
        for factor in [1, 10, 100] {
            match scale(job, factor) {
                Ok(line) => scaling_lines.push(line),
                Err(cause) => failures.push(format!("{} at {factor}×: {cause}", job.name)),
            }
        }
    }

    let mut growth_lines = Vec::new();
    for job in growths {
        match grow(job) {
            Ok(line) => growth_lines.push(line),
            Err(cause) => failures.push(format!("{}: {cause}", job.name)),
        }
    }

    let mut play_lines = Vec::new();
    for play in plays {
        match play.measure() {
            Ok(line) => play_lines.push(line),
            Err(cause) => failures.push(format!("{}: {cause}", play.name)),
        }
    }

    if !lines.is_empty() {
        print!("\n{}", report::rows_table(&lines));
    }
    if !scaling_lines.is_empty() {
        print!("\n{}", report::scaling_table(&scaling_lines));
    }
    if !growth_lines.is_empty() {
        print!("\n{}", report::growth_table(&growth_lines));
    }
    if !play_lines.is_empty() {
        print!("\n{}", report::plays_table(&play_lines));
    }
    if let Some(path) = &options.chart
        && let Err(cause) = std::fs::write(path, chart::svg(&lines))
    {
        failures.push(format!("cannot write {}: {cause}", path.display()));
    }
    if let Some(path) = &options.json {
        let json = serde_json::to_string_pretty(&lines).map_err(std::io::Error::from);
        if let Err(cause) = json.and_then(|json| std::fs::write(path, json + "\n")) {
            failures.push(format!("cannot write {}: {cause}", path.display()));
        }
    }
    for failure in &failures {
        eprintln!("error: {failure}");
    }
    if failures.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

/// Each time is the median of three runs.
fn grow(job: &Growth) -> Result<GrowthLine, Failure> {
    let median = |size| -> Result<f64, Failure> {
        let mut times = [(job.run)(size)?, (job.run)(size)?, (job.run)(size)?];
        times.sort();
        Ok(times[1].as_nanos() as f64)
    };
    Ok(GrowthLine { name: job.name, sizes: job.sizes, ns: [median(job.sizes[0])?, median(job.sizes[1])?] })
}

fn scale(job: &Scaling, factor: usize) -> Result<ScalingLine, Failure> {
    let size = job.usual_size * factor;
    let (step, built) = measure_all_threads(|| {
        (job.build)(size).map(|mut step| {
            (0..STEPS_FOR_PEAK).for_each(|_| step());
            step
        })
    });
    let mut step = step?;
    let step_ns = Timer::new(job.name).time(&size.to_string(), &mut step);
    let ((), steady) = measure_all_threads(step);
    let (peak_bytes, allocations) = (built.peak_bytes as usize, steady.allocations);
    Ok(ScalingLine { name: job.name, factor, size, step_ns, peak_bytes, allocations })
}

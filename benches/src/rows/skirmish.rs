//! The strategy game's budgets. A battle changes as it goes, so each row times one whole run and not criterion's samples.

use std::time::{Duration, Instant};

use viewfinder::prelude::*;

use crate::row::{Failure, Row, Times};
use crate::timer::Timer;

pub const ROWS: &[Row] = &[
    Row::new("skirmish-tick", "8 ms", tick).target(1.0).against_ourselves(),
    Row::new("skirmish-save", "a frame at 60 Hz", save).target(1.0).against_ourselves(),
    Row::new("skirmish-seek", "200 ms", seek).target(1.0).against_ourselves(),
];

const MINUTE: u64 = 3600;

fn start(arguments: &[&str]) -> Harness {
    Harness::with_app(skirmish::app(), arguments, skirmish::scene())
}

fn time(work: impl FnOnce()) -> Duration {
    let start = Instant::now();
    work();
    start.elapsed()
}

/// Half a minute of a battle of 2,000 units. Each tick is followed by a frame, which is composed but not drawn.
fn tick(_: &mut Timer) -> Result<Times, Failure> {
    let [usual, widest] = [0.0, -99.0].map(|zoom| {
        let mut app = start(&["--scenario", "battle", "--units", "2000", "--threads", "1"]);
        app.move_to([640.0, 360.0]).wheel([0.0, zoom]);
        let mut ticks: Vec<_> = (0..MINUTE / 2).map(|_| time(|| _ = app.wait(1))).collect();
        ticks.sort();
        (ticks.iter().sum::<Duration>() / ticks.len() as u32, ticks[ticks.len() * 99 / 100])
    });
    let note = format!("99% take under {:.1?}; zoomed out, the mean is {:.1?}", usual.1, widest.0);
    Ok(Times::new(usual.0.as_nanos() as f64, 8e6).note(note))
}

/// What saving that battle costs the frame. The rest is done on another thread.
fn save(timer: &mut Timer) -> Result<Times, Failure> {
    let mut app = start(&["--scenario", "battle", "--units", "2000"]);
    let world = app.wait(600).world();
    let game = SavedGame::of(world, world.stage())?;
    let ours = timer.time("ours", || SavedGame::of(world, world.stage()));
    let mut bytes = Vec::new();
    let rest = time(|| bytes = game.to_bytes());
    Ok(Times::new(ours, 1e9 / 60.0).note(format!("its {} kB take {rest:.0?} more", bytes.len() / 1000)))
}

/// The slowest of 40 seeks in a match of 15 minutes.
fn seek(_: &mut Timer) -> Result<Times, Failure> {
    let info = |world: &World| world.match_info().expect("a match is running");
    let records = (0..20).map(|seed| {
        start(&["--scenario", "battle", "--seed", &seed.to_string()]).wait(15 * MINUTE).world().match_record()
    });
    let is_long = |record: &MatchRecord| *record.ticks().end() >= 15 * MINUTE - 60;
    let record = records.flatten().find(is_long).ok_or("no match lasted 15 minutes")?;
    let (folder, end) = (tempfile::tempdir()?, *record.ticks().end());
    let path = folder.path().join("match");
    record.write(&path)?;
    let mut app = start(&["--watch-match", &path.to_string_lossy()]);
    let reading = time(|| _ = app.wait_until(end, |world| info(world).read_until == end));
    app.world_mut().set_match_speed(0.0)?;
    let (mut random, mut slowest) = (Random::new(0), Duration::ZERO);
    for tick in (0..40).map(|_| random.range(0..end)) {
        app.world_mut().seek_match(tick)?;
        slowest = slowest.max(time(|| _ = app.wait_until(end, |world| info(world).tick == tick)));
    }
    Ok(Times::new(slowest.as_nanos() as f64, 200e6).note(format!("the match is read ahead in {reading:.1?}")))
}

//! Measures the game: `cargo run --release -p skirmish --example timings`.

use std::time::{Duration, Instant};

use viewfinder::prelude::*;

const MINUTE: u64 = 3600;

fn start(arguments: &str) -> Harness {
    Harness::with_app(skirmish::app(), &Vec::from_iter(arguments.split(' ')), skirmish::scene())
}

fn time(work: impl FnOnce()) -> Duration {
    let start = Instant::now();
    work();
    start.elapsed()
}

fn report(what: &str, mut times: Vec<Duration>) {
    let mean = times.iter().sum::<Duration>() / times.len() as u32;
    times.sort();
    let [median, high, most] = [50, 99, 100].map(|percent| times[(times.len() - 1) * percent / 100]);
    println!("{what}: mean {mean:.1?}, median {median:.1?}, 99% {high:.1?}, most {most:.1?}");
}

/// Each tick is followed by a frame, which is composed but not drawn unless the harness has a GPU.
fn ticks(app: &mut Harness, count: u64) -> Vec<Duration> {
    (0..count).map(|_| time(|| _ = app.wait(1))).collect()
}

fn seek() {
    // With this seed the computers fight for over 15 minutes.
    let mut app = start("--scenario battle --seed 4");
    let record = app.wait(15 * MINUTE).world().match_record().unwrap();
    let (folder, end) = (tempfile::tempdir().unwrap(), *record.ticks().end());
    let path = folder.path().join("match");
    record.write(&path).unwrap();
    let mut app =
        Harness::with_app(skirmish::app(), &["--watch-match", path.to_str().unwrap()], skirmish::scene());
    let reading = time(|| _ = app.wait_until(end, |world| world.match_info().unwrap().read_until == end));
    println!("a match of {end} ticks is read ahead in {reading:.1?}, {} local ticks", app.world().ticks());
    app.world_mut().set_match_speed(0.0).unwrap();
    let mut random = Random::new(0);
    let seek = |tick| {
        app.world_mut().seek_match(tick).unwrap();
        time(|| _ = app.wait_until(end, |world| world.match_info().unwrap().tick == tick))
    };
    report("a seek", (0..40).map(|_| random.range(0..end)).map(seek).collect());
}

fn main() {
    let wants = |name: &str| std::env::args().nth(1).is_none_or(|filter| filter == name);
    for (view, zoom) in [("usual", 0.0), ("widest", -99.0)].into_iter().filter(|_| wants("tick")) {
        let mut app = start("--scenario battle --units 2000 --threads 1");
        app.move_to([640.0, 360.0]).wheel([0.0, zoom]);
        report(
            &format!("a tick of 2,000 units, with the draw data of the {view} view"),
            ticks(&mut app, MINUTE / 2),
        );
    }
    if wants("seek") {
        seek();
    }
    for units in [12, 200, 2000].into_iter().filter(|_| wants("frame")) {
        let mut app = start(&format!("--scenario battle --units {units} --quality low")).with_gpu();
        app.wait(720);
        let frames = (0..12).map(|_| time(|| _ = app.wait(1).pixels()));
        report(&format!("a frame of {units} units at low"), frames.skip(2).collect());
    }
}

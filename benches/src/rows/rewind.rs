//! Rewinding a game that has been played for a while.

use viewfinder::prelude::*;

use crate::row::{Failure, Row, Times};
use crate::timer::Timer;

pub const ROWS: &[Row] =
    &[Row::new("rewind-chase", "one second", rewind_chase).target(1.0).against_ourselves()];

const TICKS: u64 = 5 * 60 * 60;

/// The stick moves ten times a second, and the ball jumps every two. The rewind is the longest there is: to the end.
fn rewind_chase(timer: &mut Timer) -> Result<Times, Failure> {
    let mut app = Harness::with_app(chase::app(), &["--threads", "1"], chase::scene());
    let (mut random, mut heading) = (Random::new(8), 0.0_f32);
    for step in 0..TICKS / 6 {
        heading += random.range(-0.3..0.9);
        app.script(&format!("stick left {} {}", heading.cos(), heading.sin()));
        if step % 20 == 0 {
            app.tap(Key::Space);
        }
        app.wait(6);
    }
    let hash = app.world().state_hash();
    if app.rewind(TICKS).world().state_hash() != hash {
        return Err("the rewind led to another state".into());
    }
    let ours = timer.time("ours", || _ = app.rewind(TICKS));
    Ok(Times::new(ours, 1e9).note(format!("{:.1} µs for each of {TICKS} ticks", ours / 1e3 / TICKS as f64)))
}

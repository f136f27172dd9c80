use std::time::Duration;

use super::{assert_no_faults, game};
use crate::*;

#[test]
fn a_stage_runs_the_same_ticks_at_any_speed() -> Result {
    let outcome = |speed: f32| -> Result<_> {
        let mut world = World::builder().setup(game::register).build()?;
        let stage = world.add_stage(99.0, 99.0, game::scene())?;
        world.set_stage_speed(stage, speed)?;
        world.run_ticks((192.0 / speed) as u64);
        assert_no_faults(&mut world);
        world.in_stage(stage, |cx| Ok((cx.ticks(), cx.service::<game::Score>()?.points, cx.random().bits())))
    };
    assert_eq!(outcome(1.0)?.0, 192);
    for speed in [1.0 / 64.0, 0.25, 0.75, 1.5, 8.0, 64.0] {
        assert_eq!(outcome(speed)?, outcome(1.0)?, "at {speed}");
    }
    Ok(())
}

#[test]
fn speeds_multiply_inwards_and_a_slow_stage_sleeps_until_its_timer() -> Result {
    let mut world = World::default();
    let outer = world.add_stage(9.0, 9.0, |_: &mut Context| Ok(()))?;
    world.settle();
    let waiting = |cx: &mut Context| cx.after(Delay::Ticks(10), |_| Ok(())).map(drop);
    let inner = world.in_stage(outer, |cx| cx.add_stage(9.0, 9.0, waiting))?;
    world.set_stage_speed(outer, 2.0)?;
    world.set_stage_speed(inner, 0.125)?;
    world.tick();
    assert_eq!(world.ticks_until_due(), Some(39));
    Ok(())
}

#[test]
fn the_main_stage_goes_by_the_wall_clock_and_bad_speeds_are_refused() -> Result {
    let mut world = World::default();
    world.spawn(()).update(|_| Ok(()));
    let stage = world.stage();
    for (speed, ticks) in [(0.5, 30), (16.0, 960)] {
        world.set_stage_speed(stage, speed)?;
        let before = world.ticks();
        (0..60).for_each(|_| world.advance(Duration::from_secs(1) / 60));
        assert_eq!(world.ticks() - before, ticks);
    }
    for speed in [0.0, -1.0, 65.0, f32::NAN] {
        assert!(world.set_stage_speed(stage, speed).is_err());
    }
    assert_eq!(world.stage_speed(stage)?, 16.0);
    Ok(())
}

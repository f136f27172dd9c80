//! Stages run as if each were the whole app.

use super::*;

fn game(cx: &mut Context) -> Result {
    cx.add_service(Score(0))?;
    cx.spawn(Health(1)).name("hero").update(|cx| cx.translate(cx.node(), Vec2::X)).listen(|cx, _: &Ping| {
        cx.service_mut::<Score>()?.0 += 1;
        Ok(())
    });
    Ok(())
}

fn side_by_side() -> Result<(World, [StageId; 2])> {
    let mut world = World::default();
    let stages = [world.add_stage(320.0, 200.0, game)?, world.add_stage(640.0, 400.0, game)?];
    world.settle();
    Ok((world, stages))
}

fn hero_x(cx: &mut Context) -> Result<f32> {
    Ok(cx.position(cx.find("hero")?)?.x)
}

#[test]
fn lookups_loops_events_and_services_stay_in_their_stage() -> Result {
    let (mut world, [left, right]) = side_by_side()?;
    assert!(world.find("hero").is_err() && world.service::<Score>().is_err());
    world.send(Ping);
    world.in_stage(left, |cx| {
        cx.send(Ping);
        Ok(())
    })?;
    world.settle();
    let look =
        |cx: &mut Context| Ok((cx.service::<Score>()?.0, cx.iter::<Health>().count(), cx.screen_size().x));
    assert_eq!(world.in_stage(left, look)?, (1, 1, 320.0));
    assert_eq!(world.in_stage(right, look)?, (0, 1, 640.0));
    Ok(())
}

#[test]
fn each_stage_has_its_own_clock_and_random_stream() -> Result {
    let (mut world, [left, right]) = side_by_side()?;
    let (mut twin, _) = side_by_side()?;
    world.set_stage_paused(left, true)?;
    world.run_ticks(10);
    world.set_stage_paused(left, false)?;
    world.run_ticks(5);
    assert_eq!(world.in_stage(left, |cx| Ok((cx.ticks(), hero_x(cx)?)))?, (5, 5.0));
    assert_eq!(world.in_stage(right, |cx| Ok((cx.ticks(), hero_x(cx)?)))?, (15, 15.0));
    let draw = |cx: &mut Context| Ok(cx.random().bits());
    let (from_left, from_right) = (world.in_stage(left, draw)?, world.in_stage(right, draw)?);
    assert_ne!(from_left, from_right);
    assert_eq!(twin.in_stage(right, draw)?, from_right);
    Ok(())
}

#[test]
fn a_scene_change_or_a_quit_touches_only_its_own_stage() -> Result {
    let ((mut world, [left, right]), log) = (side_by_side()?, Log::default());
    let heard = log.clone();
    world.spawn(()).listen(move |_, quit: &StageQuit| heard.note(quit.stage == left));
    world.run_ticks(3);
    world.in_stage(left, |cx| {
        cx.change_scene(game);
        cx.quit();
        Ok(())
    })?;
    world.run_ticks(3);
    assert_eq!((world.in_stage(left, hero_x)?, world.in_stage(right, hero_x)?), (0.0, 6.0));
    assert_eq!((log.take().as_str(), world.has_quit()), ("true", false));
    world.quit();
    world.run_ticks(3);
    assert_eq!(world.elapsed_ticks(), 6);
    Ok(())
}

#[test]
fn pausing_a_stage_pauses_those_inside_and_removing_it_removes_them() -> Result {
    let mut world = World::default();
    let outer = world.add_stage(10.0, 10.0, |cx: &mut Context| cx.add_stage(5.0, 5.0, game).map(drop))?;
    world.set_stage_paused(outer, true)?;
    world.settle();
    assert_eq!((world.counts().stages, world.time_until_due()), (3, None));
    world.remove_stage(outer);
    world.settle();
    assert_eq!(world.counts(), World::default().counts());
    assert!(matches!(world.in_stage(outer, |_| Ok(())), Err(Error::StaleStage(_))));
    Ok(())
}

#[test]
fn a_node_cannot_move_to_another_stage() -> Result {
    let (mut world, [left, _]) = side_by_side()?;
    let (hero, outsider) = (world.in_stage(left, |cx| cx.find("hero"))?, world.spawn(()).id());
    assert!(matches!(
        refused(&mut world, |w| w.set_parent(hero, outsider, Keep::Local)),
        Error::Invalid { .. }
    ));
    Ok(())
}

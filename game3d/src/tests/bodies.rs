use std::cell::RefCell;
use std::rc::Rc;

use super::support::*;
use crate::collision::CollisionError;

type Log = Rc<RefCell<Vec<(&'static str, NodeId)>>>;

fn with_floor() -> (World, NodeId) {
    let mut world = World::default();
    let floor = world.spawn((Mesh::plane(40.0, 40.0), Collider3d::fitted())).id();
    (world, floor)
}

fn ball(world: &mut Context, at: Vec3, settings: BodySettings) -> NodeId {
    world.spawn((Collider3d::sphere(0.5), settings)).at_3d(at).try_id().unwrap()
}

fn note<E: std::ops::Deref<Target = Contact3d> + 'static>(
    world: &mut World,
    node: NodeId,
    name: &'static str,
    log: &Log,
) {
    let log = Rc::clone(log);
    let listener = move |_: &mut Context, event: &E| {
        log.borrow_mut().push((name, event.other));
        Ok(())
    };
    world.listen(node, listener).unwrap();
}

fn starts_and_ends(world: &mut World, node: NodeId) -> Log {
    let log = Log::default();
    note::<ContactEnter>(world, node, "start", &log);
    note::<ContactExit>(world, node, "end", &log);
    log
}

#[test]
fn a_ball_lands_the_world_idles_and_it_falls_when_the_floor_goes() {
    let (mut world, floor) = with_floor();
    let ball = ball(&mut world, Vec3::Y * 3.0, BodySettings::moving());
    let log = starts_and_ends(&mut world, ball);
    world.run_ticks(120);
    assert_near(world.position_3d(ball).unwrap(), Vec3::Y * 0.5, 1e-3);
    assert!(world.is_idle() && world.ground(ball).unwrap().node == floor);
    assert_near(world.contacts(ball).next().unwrap().normal, Vec3::Y, 1e-6);
    world.despawn(floor);
    world.run_ticks(30);
    assert!(world.position_3d(ball).unwrap().y < -0.5);
    assert_eq!(*log.borrow(), [("start", floor), ("end", floor)]);
    assert_no_faults(&mut world);
}

#[test]
fn a_trigger_hears_a_fast_ball_pass_and_one_that_stays_every_tick() {
    let mut world = World::default();
    let gate = world.spawn((Collider3d::cuboid(0.1, 4.0, 4.0), BodySettings::fixed().trigger())).id();
    let log = starts_and_ends(&mut world, gate);
    note::<ContactStay>(&mut world, gate, "stay", &log);
    let bullet = ball(&mut world, Vec3::X * -10.0, BodySettings::moving().gravity_scale(0.0));
    world.set_velocity(bullet, Vec3::X * 1000.0).unwrap();
    world.run_ticks(3);
    assert_eq!(log.take(), [("start", bullet), ("end", bullet)]);
    world.set_velocity(bullet, Vec3::ZERO).unwrap();
    world.teleport_3d(bullet, Vec3::ZERO).unwrap();
    world.run_ticks(100);
    assert_eq!(log.borrow().iter().filter(|entry| entry.0 == "stay").count(), 99);
}

#[test]
fn a_tweened_platform_carries_a_character_and_a_teleported_one_does_not() {
    let mut world = World::default();
    let platform = world.spawn((Collider3d::cuboid(2.0, 0.2, 2.0), BodySettings::kinematic())).id();
    let rider = ball(&mut world, Vec3::Y * 0.6, BodySettings::character(Character::new()));
    world.run_ticks(30);
    world.insert(platform, Tween::position_3d(vec3(5.0, 1.0, 0.0), 1.0)).unwrap();
    world.run_ticks(100);
    assert_eq!(world.position_3d(platform).unwrap(), vec3(5.0, 1.0, 0.0));
    assert_near(world.position_3d(rider).unwrap(), vec3(5.0, 1.6, 0.0), 2e-3);
    assert!(world.is_idle());
    world.teleport_3d(platform, Vec3::ZERO).unwrap();
    world.run_ticks(30);
    assert!(world.position_3d(rider).unwrap().x > 4.9 && world.ground(rider).is_none());
}

#[test]
fn a_press_that_comes_down_crushes() {
    let (mut world, _) = with_floor();
    let press = world
        .spawn((Collider3d::cuboid(4.0, 1.0, 4.0), BodySettings::kinematic()))
        .at_xyz(0.0, 2.0, 0.0)
        .id();
    let victim = ball(&mut world, Vec3::Y * 0.5, BodySettings::moving());
    let listener = move |cx: &mut Context, crushed: &Crushed| {
        assert!(crushed.by == press && cx.despawn(cx.node()));
        Ok(())
    };
    world.listen(victim, listener).unwrap();
    world.set_velocity(press, Vec3::NEG_Y).unwrap();
    world.run_ticks(40);
    assert!(!world.is_alive(victim));
    assert_no_faults(&mut world);
}

#[test]
fn a_body_under_a_turned_and_scaled_parent_moves_in_the_world_at_its_scaled_size() {
    let (mut world, _) = with_floor();
    let turn = Quat::from_scaled_axis(vec3(0.4, 1.0, -0.7));
    let parent = world.spawn(Transform3d::at(3.0, 4.0, 5.0).rotated(turn).scaled(2.0, 2.0, 2.0)).id();
    let child = world.spawn((Collider3d::sphere(0.5), BodySettings::moving())).child_of(parent).id();
    let aura = world.spawn((Collider3d::sphere(1.0), BodySettings::fixed().trigger())).child_of(child).id();
    world.run_ticks(200);
    assert_near(world.world_position_3d(child).unwrap(), vec3(3.0, 1.0, 5.0), 1e-3);
    assert!(world.is_idle());
    let probe = Shape3d::sphere(0.1).unwrap();
    let found = world.overlapping(&probe, vec3(4.8, 1.0, 5.0), BodyFilter::new().with_triggers());
    assert_eq!(found.unwrap(), [aura]);
}

#[test]
fn queries_see_a_change_at_once_and_a_fitted_collider_follows_its_mesh() {
    let mut world = World::default();
    let wall = world.spawn((Collider3d::fitted(), Mesh::cube(2.0))).at_xyz(0.0, 0.0, -5.0).id();
    let ray = Ray::new(Vec3::ZERO, Vec3::NEG_Z).unwrap();
    let distance =
        |world: &mut World| world.cast_ray(&ray, BodyFilter::new()).map(|hit| (hit.distance * 100.0).round());
    assert_eq!(distance(&mut world), Some(400.0));
    assert_eq!(world.cast_ray(&ray, BodyFilter::new().except(wall)), None);
    world.set_scale_3d(wall, Vec3::splat(-2.0)).unwrap();
    assert_eq!(distance(&mut world), Some(300.0));
    world.insert(wall, Mesh::cylinder(0.25, 1.0)).unwrap();
    assert_eq!(distance(&mut world), Some(450.0));
    world.set_active(wall, false).unwrap();
    assert_eq!(distance(&mut world), None);
    world.set_active(wall, true).unwrap();
    let hit = world.sweep(&Shape3d::sphere(0.5).unwrap(), Vec3::ZERO, Vec3::Z * -10.0, BodyFilter::new());
    assert!(hit.unwrap().is_some_and(|hit| hit.node == wall && (hit.distance - 4.0).abs() < 1e-3));
    world.remove::<Collider3d>(wall).unwrap();
    assert_eq!(distance(&mut world), None);
}

#[test]
fn a_paused_scene_goes_on_exactly_where_it_stopped_with_no_new_contacts() {
    let run = |pause: u64| {
        let game = |cx: &mut Context| {
            cx.spawn(Collider3d::cuboid(40.0, 0.0, 40.0));
            let ball = ball(cx, Vec3::Y * 0.5, BodySettings::moving().friction(0.1));
            cx.set_name(ball, "ball").and(cx.set_velocity(ball, Vec3::X * 3.0))
        };
        let mut world = World::builder().scene(game).build().unwrap();
        let (scene, ball) = (world.scene(), world.find("ball").unwrap());
        let log = starts_and_ends(&mut world, ball);
        world.run_ticks(10);
        world.set_scene_paused(scene, pause > 0).unwrap();
        world.run_ticks(pause);
        assert_eq!(world.is_idle(), pause > 0);
        world.set_scene_paused(scene, false).unwrap();
        world.run_ticks(10);
        (world.position_3d(ball).unwrap(), log.take().len())
    };
    assert_eq!(run(50), run(0));
}

#[test]
fn paused_and_inactive_bodies_keep_their_velocity_while_others_run() {
    let mut world = World::builder().scene(|_: &mut Context| Ok(())).build().unwrap();
    let floating = BodySettings::moving().gravity_scale(0.0);
    let (scene, paused) = (world.scene(), ball(&mut world, Vec3::ZERO, floating));
    let [running, inactive] = world.persistently(|cx| [10.0, 20.0].map(|y| ball(cx, Vec3::Y * y, floating)));
    world.set_scene_paused(scene, true).unwrap();
    world.set_active(inactive, false).unwrap();
    let all = [paused, running, inactive];
    let travel = |world: &mut World| {
        world.run_ticks(60);
        all.map(|node| world.position_3d(node).unwrap().x.round())
    };
    all.into_iter().for_each(|node| world.set_velocity(node, Vec3::X).unwrap());
    assert_eq!(travel(&mut world), [0.0, 1.0, 0.0]);
    assert_eq!(world.velocity(paused).unwrap(), Vec3::X);
    world.set_scene_paused(scene, false).unwrap();
    world.set_active(inactive, true).unwrap();
    assert_eq!(travel(&mut world), [1.0, 2.0, 1.0]);
}

#[test]
fn bodies_of_two_stages_never_meet() {
    let (mut world, _) = with_floor();
    let stage = world.add_stage(10.0, 10.0, |_: &mut Context| Ok(())).unwrap();
    world.settle();
    let inner = world.in_stage(stage, |cx| Ok(ball(cx, Vec3::Y, BodySettings::moving()))).unwrap();
    world.run_ticks(60);
    assert!(world.position_3d(inner).unwrap().y < -3.0);
    world.remove_stage(stage);
    world.run_ticks(5);
    assert!(world.is_idle() && world.collision_world().unwrap().bodies().count() == 1);
}

#[test]
fn a_rebound_rule_sees_the_hit_from_its_own_side_and_a_bad_one_is_removed() {
    for (owner, leaving) in [(0, Vec3::Y), (1, Vec3::Y), (0, Vec3::NAN)] {
        let mut world = World::default();
        let balls = [-1.0, 1.0].map(|side| {
            let ball = ball(&mut world, Vec3::X * side, BodySettings::moving().gravity_scale(0.0));
            world.set_velocity(ball, Vec3::X * -side).unwrap();
            ball
        });
        let rule = Rebound::new(move |_, hit| {
            (hit.velocity.dot(hit.normal) < 0.0).then_some([leaving, hit.normal * -2.0])
        });
        world.insert(balls[owner], rule).unwrap();
        world.run_ticks(40);
        if leaving.is_finite() {
            assert_eq!(world.velocity(balls[owner]).unwrap(), leaving);
            assert!((world.velocity(balls[1 - owner]).unwrap().length() - 2.0).abs() < 1e-4);
        } else {
            assert!(world.take_faults().len() == 1 && !world.has::<Rebound>(balls[owner]));
        }
    }
}

#[test]
fn steering_arrives_rests_and_sets_off_again_when_its_goal_moves() {
    let mut world = World::default();
    let goal = world.spawn(()).at_xyz(3.0, 9.0, 0.0).id();
    let hunter = ball(&mut world, Vec3::ZERO, BodySettings::moving().level().mass(0.1));
    world.insert(hunter, Steering::arrive(goal, 2.0)).unwrap();
    for place in [vec3(3.0, 0.0, 0.0), vec3(-1.0, 0.0, 2.0)] {
        world.set_position_3d(goal, place.with_y(9.0)).unwrap();
        world.run_ticks(900);
        assert_near(world.position_3d(hunter).unwrap(), place, 1e-3);
        assert!(world.is_idle());
    }
    world.insert(hunter, Steering::flee(vec3(-1.0, 0.0, 0.0), 2.0)).unwrap();
    world.run_ticks(120);
    assert_near(world.velocity(hunter).unwrap(), Vec3::Z * 2.0, 0.01);
}

#[test]
fn separation_keeps_a_crowd_further_apart_than_collision_does() {
    let mut world = World::default();
    let pair = [-3.0, 3.0].map(|x| ball(&mut world, Vec3::X * x, BodySettings::moving().level().mass(0.1)));
    pair.into_iter()
        .for_each(|node| world.insert(node, Steering::arrive(Vec3::ZERO, 1.0).separation(4.0, 2.0)).unwrap());
    world.run_ticks(600);
    assert_near(world.position_3d(pair[1]).unwrap(), Vec3::X, 0.01);
}

#[test]
fn bad_bodies_are_refused_and_leave_nothing_behind() {
    let (mut world, floor) = with_floor();
    let error =
        world.spawn((Collider3d::sphere(1.0), BodySettings::moving().mass(0.0))).try_id().unwrap_err();
    assert!(matches!(error.downcast_ref(), Some(CollisionError::OutOfRange { what: "a mass", .. })));
    assert!(world.spawn(Collider3d::cuboid(1.0, -1.0, 1.0)).try_id().is_err());
    let drum = (Mesh::cylinder(1.0, 1.0), Collider3d::fitted(), BodySettings::moving());
    assert_eq!(world.spawn(drum).try_id().unwrap_err().downcast_ref(), Some(&CollisionError::MovingMesh));
    assert!(world.insert(floor, BodySettings::moving()).is_err() && !world.has::<BodySettings>(floor));
    assert!(world.set_velocity(floor, Vec3::X).is_err());
    assert!(world.spawn(Steering::seek(Vec3::ZERO, f32::NAN)).try_id().is_err());
    let plain = world.spawn(()).id();
    assert!(matches!(world.velocity(plain), Err(Error::Missing { .. })));
    world.run_ticks(3);
    assert_eq!(world.collision_world().unwrap().bodies().count(), 1);
    assert_no_faults(&mut world);
}

#[test]
fn a_crouching_character_asks_whether_it_can_stand_and_is_safe_if_it_does_not() {
    let (mut world, _) = with_floor();
    let shelf = world.spawn(Collider3d::cuboid(4.0, 1.0, 4.0)).at_xyz(0.0, 1.7, 0.0).id();
    let hero = (Collider3d::capsule(0.3, 1.0), BodySettings::character(Character::new()));
    let (hero, standing) = (world.spawn(hero).at_xyz(0.0, 0.5, 0.0).id(), Collider3d::capsule(0.3, 1.8));
    assert!(!world.fits(hero, &standing).unwrap() && world.fits(shelf, &standing).is_err());
    world.insert(hero, standing.clone()).unwrap();
    world.run_ticks(30);
    assert_near(world.position_3d(hero).unwrap(), Vec3::Y * 0.6, 3e-3);
    world.despawn(shelf);
    world.settle();
    assert!(world.fits(hero, &standing).unwrap());
    world.run_ticks(1);
    assert_near(world.position_3d(hero).unwrap(), Vec3::Y * 0.9, 1e-3);
}

#[test]
fn a_moving_body_can_be_tweened_away_to_nothing() {
    let (mut world, _) = with_floor();
    let coin = ball(&mut world, Vec3::Y * 0.5, BodySettings::moving());
    world.spawn((Collider3d::sphere(0.1), BodySettings::moving())).child_of(coin).at_xyz(5.0, 9.0, 0.0);
    world.insert(coin, Tween::scale_3d(Vec3::ZERO, 0.5)).unwrap();
    world.run_ticks(90);
    assert!((0.0..0.06).contains(&world.position_3d(coin).unwrap().y));
    assert_no_faults(&mut world);
}

#[test]
fn a_large_crowd_is_planned_on_the_threads_of_its_world_to_the_same_end() {
    let runs = [1, 3, 5].map(|threads| {
        let mut world = World::builder().threads(threads).build().unwrap();
        for at in 0..4200 {
            let body = (Collider3d::sphere(0.25), BodySettings::moving());
            world.spawn(body).at_xyz((at % 70) as f32, 0.0, (at / 70) as f32);
        }
        world.run_ticks(2);
        (world.collision_world().unwrap().pool_size(), world.state_hash())
    });
    assert_eq!(runs, [0, 3, 5].map(|pool_size| (pool_size, runs[0].1)));
}

use viewfinder::prelude::*;

use super::{assert_near, color_at, place};

fn start(tick_rate: u32) -> Harness {
    Harness::with_app(followers::app().tick_rate(tick_rate), &[], followers::scene())
}

/// The player, then its followers.
fn chain(app: &mut Harness) -> Vec<Vec3> {
    let names =
        std::iter::once("player".to_owned()).chain((1..=10).map(|number| format!("follower-{number}")));
    names.map(|name| place(app, &name)).collect()
}

fn state(app: &mut Harness) -> String {
    let dump: serde_json::Value = serde_json::from_str(&app.dump()).unwrap();
    let first = dump["nodes"].as_array().unwrap().iter().find(|node| node["name"] == "follower-1").unwrap();
    first["state"].as_str().unwrap().to_owned()
}

#[test]
fn the_chain_starts_along_x_and_settles_a_quarter_metre_apart_behind_the_player() {
    let mut app = start(60);
    (0..).zip(chain(&mut app)).for_each(|(x, ball)| assert_eq!(ball, vec3(x as f32, 0.125, 0.0)));
    chain(app.wait(300)).windows(2).for_each(|pair| assert_near(pair[1] - pair[0], Vec3::Z * 0.25, 1e-4));
    let player = app.find("player");
    assert_near(app.key_down(Key::KeyD).wait(4).world().velocity(player).unwrap(), Vec3::X * 2.0, 1e-4);
    assert_near(app.wait(100).world().velocity(player).unwrap(), Vec3::X * 5.0, 1e-4);
    let settled = chain(app.key_up(Key::KeyD).wait(300));
    settled.windows(2).for_each(|pair| assert_near(pair[1] - pair[0], Vec3::X * -0.25, 1e-3));
}

#[test]
fn an_attack_lasts_36_ticks_swings_overhead_to_the_front_and_cannot_be_restarted() {
    let mut app = start(60);
    assert_eq!(state(app.wait(300)), "follow");
    let mut tail = Vec::new();
    while state(app.tap(Key::KeyX).wait(1)) == "attack" && tail.len() < 100 {
        assert!(chain(&mut app).iter().all(|ball| ball.y > 0.1249));
        tail.push(place(&mut app, "follower-10"));
    }
    assert_eq!(tail.len(), 36);
    assert!(tail[0].z > 2.0 && tail[35].z < -2.0 && tail.iter().any(|ball| ball.y > 2.5), "{tail:?}");
    assert_near(place(app.wait(300), "follower-10"), vec3(0.0, 0.125, 2.5), 1e-3);
}

#[test]
fn gathering_and_attacking_at_30_and_120_ticks_a_second_stay_within_5_cm_of_the_path_at_60() {
    let path = |tick_rate: u32| {
        let mut app = start(tick_rate);
        let sample = |step| {
            if step == 60 {
                app.tap(Key::KeyX);
            }
            chain(app.wait(u64::from(tick_rate / 30)))
        };
        (0..120).flat_map(sample).collect::<Vec<_>>()
    };
    let [slow, usual, fast] = [30, 60, 120].map(path);
    let gap = |a: &[Vec3], b: &[Vec3]| a.iter().zip(b).map(|(a, b)| a.distance(*b)).fold(0.0, f32::max);
    let gaps = [gap(&slow, &usual), gap(&usual, &fast)];
    assert!(gaps.iter().all(|&gap| gap < 0.05), "{gaps:?}");
}

#[test]
fn a_jump_throws_16_flames_and_a_landing_64_sparks_for_half_a_second() {
    let mut app = start(60);
    let counts = |world: &World| world.iter::<Emitter3d>().map(|(_, it)| it.count()).collect::<Vec<_>>();
    assert!(counts(app.wait(5).world()).is_empty());
    assert_eq!(counts(app.tap(Key::Space).wait(30).world()), [16]);
    assert!(counts(app.wait(1).world()).is_empty());
    app.wait_until(30, |world| counts(world) == [64]);
    assert_eq!(counts(app.wait(29).world()), [64]);
    assert!(counts(app.wait(1).world()).is_empty());
    app.tap(Key::KeyX)
        .wait(10)
        .tap(Key::KeyB)
        .wait(2)
        .tap(Key::KeyB)
        .key_down(Key::KeyW)
        .wait(20)
        .assert_replays();
}

#[test]
fn in_mid_swing_a_ball_is_seen_overhead_and_its_shadow_on_the_ground() {
    let mut app = start(60);
    app.key_down(Key::KeyD).wait(60).key_up(Key::KeyD).wait(200).tap(Key::KeyX).wait(16);
    let (eye, ball) = (app.find("camera"), place(&mut app, "follower-4"));
    let mut color_of = |point: Vec3| {
        let seen = app.world().project(eye, point).unwrap().unwrap();
        color_at(&mut app, seen.x as u32, seen.y as u32)
    };
    let shadow = ball + vec3(0.5, -1.0, -0.5) * ball.y;
    let [red, _, blue] = color_of(ball);
    assert!(ball.y > 1.0 && red > 150 && blue < 90, "{ball} is {red}, {blue}");
    assert!(color_of(shadow)[0] + 25 < color_of(shadow + Vec3::Z)[0]);
}

#[test]
fn a_thousand_scene_switches_leak_no_node_and_no_gpu_memory() {
    let mut app = Harness::with_app(followers::app(), &["--size", "96x64"], followers::scene()).with_gpu();
    let switch = |app: &mut Harness, times: usize| {
        for time in 0..times {
            let world = app.script("pad-down East\npad-up East\nwait 1").world();
            assert_eq!(world.scene_name(world.scene()).unwrap(), ["empty", "game"][time % 2]);
        }
        let (gpu, bodies) = (app.gpu_memory(), app.world().collision_world().unwrap().bodies().count());
        (app.world().counts(), bodies, gpu.allocations, gpu.allocated_bytes)
    };
    let before = switch(&mut app, 2);
    assert_eq!(switch(&mut app, 1000), before);
}

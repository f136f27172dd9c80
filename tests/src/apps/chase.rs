use std::f32::consts::FRAC_PI_4;

use viewfinder::prelude::*;

use super::{assert_near, color_at, place};

const START: Vec3 = vec3(0.0, 0.125, 0.0);

fn start(chasers: &str) -> Harness {
    Harness::with_app(chase::app(), &["--chasers", chasers], chase::scene())
}

fn velocity(app: &mut Harness, name: &str) -> Vec3 {
    let node = app.find(name);
    app.world().velocity(node).unwrap()
}

fn put_player(app: &mut Harness, position: Vec3) {
    let player = app.find("player");
    app.world_mut().teleport_3d(player, position).unwrap();
}

#[test]
fn the_dump_has_everything_where_it_starts() {
    let mut app = Harness::with_app(chase::app(), &[], chase::scene());
    let dump: serde_json::Value = serde_json::from_str(&app.dump()).unwrap();
    let tilt = FRAC_PI_4 + 0.5;
    for (name, wanted) in [
        ("ground", Vec3::ZERO),
        ("step", vec3(5.0, 0.25, 0.0)),
        ("block-a", vec3(5.0, 0.5, 0.0)),
        ("block-b", vec3(-3.5, 0.5, 0.0)),
        ("ramp", vec3(-5.0, 1.0, 0.0)),
        ("chaser", vec3(0.0, 0.25, -5.0)),
        ("player", START),
        ("camera", START + vec3(0.0, tilt.cos(), tilt.sin()) * 5.0),
    ] {
        let node = dump["nodes"].as_array().unwrap().iter().find(|node| node["name"] == name).unwrap();
        assert_near(serde_json::from_value(node["position"].clone()).unwrap(), wanted, 1e-5);
    }
}

#[test]
fn the_ball_runs_at_five_metres_a_second_relative_to_the_camera_and_coasts() {
    let mut app = start("0");
    app.key_down(Key::KeyW).wait(60).key_up(Key::KeyW);
    assert_near(place(&mut app, "player"), START + Vec3::NEG_Z * 5.0, 1e-3);
    assert_near(velocity(app.wait(3), "player"), Vec3::NEG_Z * 5.0 * 0.729, 1e-3);
    app.script("stick right -1 0\nwait 60\nstick right 0 0\nstick left 0 0.5\nwait 1");
    assert_near(velocity(&mut app, "player"), Quat::from_rotation_y(1.2) * Vec3::NEG_Z * 2.5, 1e-3);
}

#[test]
fn one_jump_is_82_cm_and_a_second_off_the_wall_climbs_a_block() {
    let mut app = start("0");
    app.tap(Key::Space).wait(12).tap(Key::Space).wait(12);
    assert_near(place(&mut app, "player"), START + Vec3::Y * 0.8, 0.04);
    app.wait(40).key_down(Key::KeyA).wait(60);
    assert_near(place(&mut app, "player"), vec3(-1.875, 0.125, 0.0), 1e-3);
    app.tap(Key::Space).wait(20).script("pad-down South\nwait 10").key_up(Key::KeyA).wait(90);
    assert!((place(&mut app, "player").y - 1.125).abs() < 1e-3);
}

#[test]
fn the_ball_slides_down_the_ramp_and_starts_again_when_it_falls_off() {
    let mut app = start("0");
    put_player(&mut app, vec3(-6.0, 2.6, 2.0));
    assert!((place(app.wait(120), "player").y - 0.125).abs() < 1e-3);
    put_player(&mut app, vec3(26.0, 0.125, 0.0));
    assert_near(place(app.wait(120), "player"), START, 1e-3);
}

#[test]
fn the_chaser_accelerates_by_its_want_and_the_two_bounce_apart_with_the_stick_ignored() {
    let mut app = start("1");
    assert_near(velocity(app.wait(1), "chaser"), Vec3::Z * 20.0 / 60.0, 1e-4);
    let player = app.find("player");
    let blow = |world: &World| world.contacts(player).find(|it| world.name(it.other) == Some("chaser"));
    app.wait_until(120, |world| blow(world).is_some());
    let hit = blow(app.world()).unwrap();
    let away = hit.relative_velocity.reflect(hit.normal) / 2.0;
    assert!(away.z > 2.0);
    assert_near(velocity(&mut app, "player"), away, 0.01);
    assert_near(velocity(&mut app, "chaser"), -away, 0.01);
    assert_near(velocity(app.key_down(Key::KeyD).wait(10), "player"), away * 0.9_f32.powi(10), 0.01);
    assert_near(velocity(app.wait(1), "player"), Vec3::X * 5.0, 1e-3);
    assert_eq!(place(&mut app, "chaser").y, 0.25);
}

#[test]
fn the_camera_keeps_its_limits_and_stays_out_of_boxes() {
    let mut app = start("0");
    let arm = |app: &mut Harness| place(app, "camera").distance(place(app, "player"));
    assert!((arm(app.move_to([640.0, 400.0]).wheel([0.0, -100.0]).wait(1)) - 50.0).abs() < 1e-3);
    assert!((arm(app.script("pad-down DPadUp\nwait 300\npad-up DPadUp")) - 2.0).abs() < 1e-3);
    put_player(&mut app, vec3(-3.0, 0.125, -2.0));
    assert!((place(app.wait(1), "camera").z + 1.6).abs() < 1e-3);
}

#[test]
fn a_run_among_many_chasers_replays() {
    let mut app = start("60");
    app.script("key-down KeyD\nwait 40\nkey-down Space\nmove 600 400\ndown right\nmove 700 380\nwait 80");
    app.assert_replays();
}

#[test]
fn two_thousand_chasers_start_apart_and_take_no_more_draw_calls_than_one() {
    let (mut one, mut many) = (start("1").with_gpu(), start("2000").with_gpu());
    assert_eq!(many.wait(2).world().iter::<Steering>().count(), 2000);
    assert!(many.world().collision_world().unwrap().events().all(|event| event.depth < 1e-3));
    assert_eq!(many.last_frame().draw_calls, one.wait(2).last_frame().draw_calls);
    let ([sky_red, _, sky_blue], [red, green, blue]) =
        (color_at(&mut one, 640, 20), color_at(&mut one, 640, 600));
    assert!(sky_blue > sky_red && green > red && green > blue);
}

#[test]
fn it_plays_the_same_as_a_stage_in_a_window() {
    let mut alone = Harness::new(chase::scene());
    let mut framed = Harness::new(|cx: &mut Context| {
        let stage = cx.add_stage(640.0, 360.0, chase::scene())?;
        cx.spawn(Camera::new(cx.stage_screen(stage)?)).at(100.0, 100.0).finish()
    });
    for app in [&mut alone, &mut framed] {
        app.click("ground").key_down(Key::KeyD).wait(30).tap(Key::Space).wheel([0.0, 2.0]).wait(90);
    }
    assert!(place(&mut framed, "player").x > 1.0);
    for name in ["player", "chaser", "camera"] {
        assert_eq!(place(&mut framed, name), place(&mut alone, name));
    }
}

#[test]
fn another_level_is_played_from_its_file_and_a_bad_one_is_named_by_line() {
    let folder = tempfile::tempdir().unwrap();
    let level = |height| {
        let floor = "components: [Mesh(Plane(size: (9, 9))), Collider3d(Fitted)]";
        let text = format!("\u{FEFF}(version: 1, nodes: [\r\n\t(position: (0, {height}, 0), {floor})])");
        std::fs::write(folder.path().join("höhle.ron"), text).unwrap();
    };
    level("-1");
    let path = folder.path().join("höhle.ron");
    let mut app = Harness::with_app(
        chase::app(),
        &["--level", path.to_str().unwrap(), "--chasers", "0"],
        chase::scene(),
    );
    assert_near(place(app.wait(60), "player"), START - Vec3::Y, 2e-3);
    level("-2");
    app.world().reload(&path);
    assert_near(place(app.wait(60), "player"), START - Vec3::Y * 2.0, 2e-3);

    level("low");
    let output =
        crate::process::app("chase", folder.path()).args(["--headless", "--level", "höhle.ron"]).output();
    let (message, status) = output.map(|output| (crate::process::stderr(&output), output.status)).unwrap();
    assert!(status.code() == Some(1) && message.contains("höhle.ron: line 2, column 17"), "{message}");
}

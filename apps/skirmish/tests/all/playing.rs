//! Matches in a harness, with no pixels.

use viewfinder::prelude::*;

const HOST: &[&str] = &["--host", "127.0.0.1:7777", "--code", "sesame"];
const JOIN: &[&str] = &["--join", "127.0.0.1:7777", "--code", "sesame"];

fn start(arguments: &[&str]) -> Harness {
    Harness::with_app(skirmish::app(), arguments, skirmish::scene())
}

fn info(app: &Harness) -> MatchInfo {
    app.world().match_info().unwrap()
}

/// Where the nodes of this name are on the first player's side of the river.
fn places(app: &Harness, name: &str) -> Vec<Vec3> {
    let all = app.world().find_all(name).into_iter().map(|node| app.world().position_3d(node).unwrap());
    all.filter(|place| place.x < 0.0).collect()
}

fn on_screen(app: &Harness, point: Vec3) -> Vec2 {
    app.world().project(app.find("camera"), point).unwrap().unwrap()
}

fn right_click(app: &mut Harness, point: Vec2) -> &mut Harness {
    app.move_to(point).script("down right\nup right")
}

fn shared_hash(app: &mut Harness) -> String {
    serde_json::from_str::<serde_json::Value>(&app.dump()).unwrap()["shared"]["hash"].to_string()
}

fn notice(app: &Harness) -> String {
    app.world().get::<Label>(app.find("notice")).unwrap().text()
}

#[test]
fn a_small_march_crosses_the_bridge_and_gathers_at_the_goal() {
    let mut app = start(&["--scenario", "march", "--units", "12"]);
    let distances = |world: &World| -> Vec<f32> {
        let place = |node| world.position_3d(node).unwrap();
        let goal = place(world.find("goal").unwrap());
        world.find_all("unit").into_iter().map(|unit| place(unit).distance(goal)).collect()
    };
    let at_first = distances(app.world());
    assert!(at_first.len() == 12 && at_first.iter().all(|&it| it > 140.0), "{at_first:?}");
    app.wait_until(2700, |world| distances(world).iter().all(|&distance| distance < 5.0));
}

#[test]
fn a_player_trains_builds_gives_orders_on_the_minimap_resigns_and_watches_the_replay() {
    let mut app = start(&[]);
    app.click("Play").wait(2);
    let hall = places(&app, "hall")[0];
    let on_hall = on_screen(&app, hall + Vec3::Y * 4.0);
    app.click_at(on_hall).click("Worker").wait(1);

    app.drag([300.0, 100.0], [1000.0, 520.0]).find("6 selected");
    app.chord(&[Key::ControlLeft, Key::Digit1]).tap(Key::KeyW).click_at(on_hall).wait(1);
    assert_eq!(notice(&app), "Something is in the way");
    let site = hall + vec3(14.0, 0.0, -6.0);
    let on_site = on_screen(&app, site);
    app.click_at(on_site).wait(2);
    assert_eq!(notice(&app), "Not enough gold");
    app.tap(Key::KeyQ).click_at(on_site).wait(780);
    assert!(places(&app, "house")[0].distance(site) < 0.5 && places(&app, "unit").len() == 7);
    app.find("7 / 25");

    // A pixel of the minimap is 1.28 metres.
    let middle = app.position("minimap") + 104.0;
    let goal = vec2(-62.0, 60.0);
    right_click(app.click_at([900.0, 150.0]).tap(Key::Digit1), middle + goal / 1.28).wait(600);
    assert_eq!(places(&app, "unit").iter().filter(|it| it.xz().distance(goal) < 5.0).count(), 6);
    app.click_at(middle + vec2(40.0, -20.0)).wait(1);
    let center = app.world().get::<RtsCamera>(app.find("camera")).unwrap().center;
    assert!(center.xz().distance(vec2(40.0, -20.0) * 1.28) < 0.5, "{center}");

    let paused_at = info(app.tap(Key::Escape).wait(2)).tick;
    assert_eq!(info(app.wait(30)).tick, paused_at);
    app.click("Resign").wait(5).find_by_role(Role::Dialog, "Defeat");
    let (end, hash) = (info(&app).tick, shared_hash(&mut app));
    app.click("Watch the replay").wait(1).click("Pause").click("Timeline").wait(10);
    assert!(info(&app).tick.abs_diff(end / 2) < 20 && places(&app, "house").len() == 1);
    app.tap(Key::End).wait(10);
    assert_eq!(shared_hash(&mut app), hash);
}

#[test]
fn the_small_view_follows_a_unit_and_takes_clicks() {
    let mut app = start(&["--scenario", "march", "--units", "1"]);
    app.tap(Key::KeyX).tap(Key::KeyF).wait(30).click_at([640.0, 200.0]).wait(1);
    assert!(!app.world().is_shown(app.find("Follow")), "nothing is selected");
    let view = app.world().world_bounds(app.find("small view")).unwrap();
    app.click_at(view.center()).wait(1);
    assert!(app.world().is_shown(app.find("Knight")));
}

#[test]
fn the_map_opens_in_a_second_window_whose_clicks_move_the_view() {
    let mut app = start(&["--scenario", "march", "--units", "1"]);
    app.tap(Key::KeyM).wait(1).display("map").click_at([360.0, 460.0]).wait(1);
    // A pixel of that window is half a metre.
    let center = app.world().get::<RtsCamera>(app.find("camera")).unwrap().center;
    assert!(center.xz().distance(vec2(50.0, 100.0)) < 0.5, "{center}");
    assert!(app.display("main").click("Map").wait(1).world().display("map").is_none());
}

#[test]
fn players_are_told_why_a_join_failed_and_that_a_peer_left_and_can_save_or_play_on() {
    let mut peers = Peers::new(0);
    let mut add = |arguments| peers.add(skirmish::app(), arguments, skirmish::scene());
    let (host, guest, stranger) =
        (add(HOST), add(JOIN), add(&["--join", "127.0.0.1:7777", "--code", "guess"]));
    peers.wait_until(1200, |peers| matches!(info(&peers[stranger]).status, MatchStatus::Ended(_)));
    peers[stranger].find("Reason: the host did not answer; check its address and the code.");
    peers[stranger].click("Leave").find("Play");

    peers.assert_in_sync()[guest].tap(Key::Escape).click("Leave").click("Leave without saving");
    peers.wait(30)[host].find("Red has left, or lost the connection. They can join again.");
    peers.restart(guest, skirmish::app(), JOIN, skirmish::scene());
    peers.wait_until(600, |peers| peers[host].world().find("dialog").is_err()).wait(30).assert_in_sync();

    peers[host].tap(Key::Escape).click("Leave").click("Leave without saving");
    let guest = &mut peers.wait(30)[guest];
    guest.find("Reason: the host left.");
    let left_at = info(guest).tick;
    assert!(!guest.request_close().click("Cancel").world().has_quit());
    guest
        .tap(Key::Escape)
        .click("Save")
        .wait(1)
        .tap(Key::Escape)
        .click("Play on against the computer")
        .wait(60);
    assert!(info(guest).tick >= left_at + 58 && info(guest).player == Some(Player(1)));
    guest.tap(Key::Escape).click("Load").click("Load").wait(2);
    assert!(info(guest).tick <= left_at + 2 && info(guest).status == MatchStatus::Playing);
}

#[test]
fn leaving_and_closing_ask_and_save_and_nobody_moves_meanwhile() {
    let mut app = start(&[]);
    app.click("Play").wait(90).tap(Key::Escape).wait(6);
    let (tick, unit) = (info(&app).tick, app.world().find_all("unit")[0]);
    assert_eq!(app.world().get::<Animator>(unit).unwrap().speed(), 0.0);
    app.click("Leave").click("Save and leave").wait(1).click("Continue").wait(1);
    assert!((tick..=tick + 2).contains(&info(&app).tick));
    assert!(!app.wait(30).request_close().click("Cancel").world().has_quit());
    assert!(app.request_close().click("Save and quit").world().has_quit());
}

//! Ammunition, blasts and enemies.

use super::bot::{Bot, lead};
use super::*;

/// Calls in an enemy for practice, and lets it come well into sight.
fn call(app: &mut Harness, key: Key, name: &str) -> NodeId {
    let node = app.tap(key).wait(1).find(name);
    app.wait_until(900, |world| world.world_position(node).unwrap().y > 200.0);
    node
}

#[test]
fn each_key_fires_from_its_base_until_that_is_empty() {
    for (key, base) in [(Key::KeyZ, "base-left"), (Key::KeyX, "base-middle"), (Key::KeyC, "base-right")] {
        let mut app = game(&[]);
        app.move_to([640.0, 80.0]).tap(key).wait(1);
        assert!(app.position("rocket").distance(app.position(base)) < 50.0);
        for _ in 0..12 {
            app.tap(key).wait(2);
        }
        assert_eq!(count(&app, "rocket"), 10);
    }
}

#[test]
fn clicks_use_up_the_nearest_base_and_then_the_others() {
    let mut app = game(&[]);
    for _ in 0..35 {
        app.click_at([200.0, 300.0]);
    }
    let columns =
        app.world().find_all("rocket").into_iter().map(|rocket| (place(&app, rocket).x / 427.0) as u32);
    assert_eq!(columns.collect::<Vec<_>>(), [[0; 10], [1; 10], [2; 10]].concat());
}

#[test]
fn a_blast_appears_where_it_was_aimed_on_any_screen_and_grows_and_shrinks() {
    // The field is shown at half size, between bars 100 high.
    let mut app = game(&["--size", "640x560"]);
    app.move_to([200.0, 250.0]).tap(Key::KeyX).wait_until(60, |world| world.find("blast").is_ok());
    assert_eq!(app.position("blast"), vec2(400.0, 300.0));
    let lit = [2, 40, 42].map(|ticks| crate::apps::color_at(app.wait(ticks), 224, 250)[1] > 80);
    assert_eq!(lit, [false, true, false]);
    assert_eq!(count(app.wait(10), "blast"), 0);
}

#[test]
fn one_rocket_sets_off_a_chain_that_reaches_beyond_its_own_blast() {
    let mut app = game(&[]);
    for _ in 0..40 {
        app.tap(Key::KeyA).wait(2);
    }
    let aim = vec2(640.0, 130.0);
    app.wait(30).click_at(aim).wait(110);
    let blasts = app.world().find_all("blast");
    assert!(blasts.iter().any(|&blast| place(&app, blast).distance(aim) > 100.0));
    assert!(score(&app) > 25 * blasts.len() as u32, "later links are worth more");
}

#[test]
fn a_smart_bomb_goes_round_the_blast_that_catches_a_ballistic_missile() {
    for (key, name, survives) in [(Key::KeyA, "missile", false), (Key::KeyS, "smart-bomb", true)] {
        let mut app = game(&[]);
        let enemy = call(&mut app, key, name);
        let (from, ahead) = (place(&app, enemy), lead(&mut app, enemy).unwrap());
        app.click_at(ahead + (ahead - from).normalize() * 65.0).wait(150);
        assert_eq!(app.world().is_alive(enemy), survives, "{name}");
    }
}

#[test]
fn a_direct_hit_destroys_a_smart_bomb() {
    let mut app = game(&[]);
    let bomb = call(&mut app, Key::KeyS, "smart-bomb");
    let aim = lead(&mut app, bomb).unwrap();
    app.click_at(aim).wait(70);
    assert!(!app.world().is_alive(bomb) && score(&app) >= 150);
}

#[test]
fn a_bombers_missile_flies_on_unchanged_when_the_bomber_is_shot_down() {
    let mut app = game(&[]);
    let first_drop = |world: &World| world.children(world.find("bomber").ok()?).next();
    app.wait_until(3000, |world| first_drop(world).is_some());
    let (bomber, missile) = (app.find("bomber"), first_drop(app.world()).unwrap());
    let start = place(&app, missile);
    let step = (place(app.wait(100), missile) - start) / 100.0;

    let aim = lead(&mut app, bomber).unwrap();
    app.click_at(aim).wait(99);
    assert!(!app.world().is_alive(bomber));
    assert!(place(&app, missile).distance(start + step * 200.0) < 0.1);
}

#[test]
fn a_new_wave_refills_the_bases() {
    let mut app = game(&[]);
    Bot::new(30, 0.0).play(&mut app, 2);
    for _ in 0..35 {
        app.click_at([640.0, 100.0]);
    }
    assert_eq!(count(&app, "rocket"), 30);
}

#[test]
fn twenty_long_trails_repaint_little_of_the_screen_and_a_pause_nothing() {
    let mut app = game(&[]);
    for _ in 0..20 {
        app.tap(Key::KeyA).wait(3);
    }
    app.wait(300);
    let mut pixels = 0.0;
    for _ in 0..60 {
        let damage = &viewfinder::internal::compositor(app.wait(1)).stats().damage;
        pixels += damage.iter().map(|rect| rect.width() * rect.height()).sum::<f32>();
    }
    let share = pixels / (60.0 * 1280.0 * 720.0);
    assert!(share > 0.0 && share < 0.15, "on average {share} of the screen was repainted");
    let frames = app.tap(Key::KeyP).wait(30).frames_drawn();
    assert_eq!(app.wait(60).frames_drawn(), frames);
    assert!(app.world().is_idle());
}

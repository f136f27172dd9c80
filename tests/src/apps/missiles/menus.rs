//! From the title to the high scores, with the settings, saves and sound.

use super::*;

fn shows(app: &Harness, text: &str) -> bool {
    !app.world().find_widgets(None, text).is_empty()
}

fn loudness(samples: &[[f32; 2]]) -> Vec2 {
    samples.iter().fold(Vec2::ZERO, |peak, &sample| peak.max(Vec2::from(sample).abs()))
}

#[test]
fn a_script_plays_from_the_title_to_a_high_score_that_outlasts_a_restart() {
    let saves = tempfile::tempdir().unwrap();
    let arguments = ["--saves", saves.path().to_str().unwrap()];
    let mut app = title(&arguments);
    assert_eq!(scenes(app.world()), ["title"]);
    let volley = "key-down KeyA\nkey-up KeyA\nwait 2\n".repeat(55);
    app.script(&format!("click \"Play\"\nwait 30\n{volley}move 640 130\ndown left\nup left\nwait 200"));
    let points = score(&app);
    assert!(points > 0);
    app.script("wait 900");
    assert_eq!(scenes(app.world()), ["scores"]);
    app.script("text Zoë\nkey-down Enter\nkey-up Enter\nclick \"Back\"\nwait 30");
    assert!(shows(&app, &format!("Best: {points} by Zoë")));
    drop(app);

    let mut app = title(&arguments);
    app.click("High scores").wait(30);
    assert!(shows(&app, "Zoë") && shows(&app, &points.to_string()));
}

#[test]
fn the_table_keeps_the_best_eight_games() {
    let mut app = game(&[]);
    for round in 0..9 {
        if round == 8 {
            bot::Bot::new(30, 0.0).play(&mut app, 2);
        }
        app.click("Pause").click("End game").wait(30).type_text(&format!("Player {round}"));
        app.click("Play again").wait(30);
    }
    app.click("Pause").click("End game").wait(30);
    assert!(shows(&app, "You scored 0 by wave 1"));
    let names = app.world().iter::<Label>().map(|(_, label)| label.text());
    let names: Vec<_> = names.filter(|text| text.starts_with("Player")).collect();
    assert_eq!(names, [8, 0, 1, 2, 3, 4, 5, 6].map(|round| format!("Player {round}")));
}

#[test]
fn a_pause_stops_the_game_and_its_keys() {
    let mut app = game(&[]);
    let missile = app.tap(Key::KeyA).wait(20).find("missile");
    for (pause, resume) in [(Key::Escape, Key::Escape), (Key::KeyP, Key::KeyP), (Key::KeyP, Key::Enter)] {
        let before = place(app.tap(pause).wait(1), missile);
        app.tap(Key::KeyZ).click_at([200.0, 200.0]).wait(200);
        assert_eq!((scenes(app.world()), place(&app, missile)), (vec!["game", "pause"], before));
        app.tap(resume).wait(3);
        assert_eq!((scenes(app.world()), count(&app, "rocket")), (vec!["game"], 0));
        assert!(place(&app, missile).y > before.y);
    }
    app.script("focus-lost\nwait 1");
    assert_eq!(scenes(app.world()), ["game", "pause"]);
}

#[test]
fn the_keyboard_alone_works_the_menus_and_the_game() {
    let mut app = title(&[]);
    app.tap(Key::ArrowDown).tap(Key::ArrowDown).tap(Key::Enter);
    assert_eq!(scenes(app.world()), ["title", "settings"]);
    app.tap(Key::Escape).tap(Key::ArrowUp).tap(Key::ArrowUp).tap(Key::Enter).wait(30);
    app.key_down(Key::ArrowUp).wait(12).key_up(Key::ArrowUp).tap(Key::KeyX).wait(45);
    assert!(app.position("blast").distance(vec2(640.0, 236.0)) < 0.1);
}

#[test]
fn keys_and_volumes_that_are_changed_in_a_pause_hold_at_once_and_after_a_restart() {
    let saves = tempfile::tempdir().unwrap();
    let arguments = ["--saves", saves.path().to_str().unwrap()];
    let check = |app: &mut Harness| {
        assert_eq!(count(app.tap(Key::KeyZ).wait(1), "rocket"), 0);
        assert_eq!(count(app.tap(Key::KeyQ).wait(1), "rocket"), 1);
        assert!(shows(app, "Q") && !shows(app, "Z"));
        assert_eq!(app.world().volume(SoundGroup::MUSIC), 0.0);
    };
    let mut app = game(&arguments);
    app.click("Pause").click("Settings").click("Fire left").tap(Key::KeyQ);
    check(app.click("Music").tap(Key::Home).click("Back").click("Resume").wait(1));
    drop(app);

    let mut app = game(&arguments);
    check(&mut app);
    app.click("Pause").click("Settings").click("Reset keys").click("Back").click("Resume").wait(1);
    assert_eq!(count(app.tap(Key::KeyZ).wait(1), "rocket"), 2);
}

#[test]
fn music_and_effects_are_heard_and_obey_the_sliders() {
    let mut app = title(&[]);
    let music = loudness(&app.hear(120));
    assert!(music.min_element() > 0.03 && music.max_element() < 1.0, "{music}");
    app.click("Settings").click("Music").tap(Key::Home).click("Back").wait(30);
    assert_eq!(loudness(&app.hear(10)), Vec2::ZERO);

    // Between the siren and the first impact.
    app.click("Play").wait(150).tap(Key::KeyZ);
    let launch = loudness(&app.hear(10));
    assert!(launch.x > 0.03 && launch.x > 1.5 * launch.y, "the left base is heard on the left: {launch}");
    app.click("Pause").click("Settings").click("Volume").tap(Key::Home).click("Back").click("Resume");
    assert_eq!(loudness(&app.wait(1).tap(Key::KeyZ).hear(10)), Vec2::ZERO);
}

#[test]
fn it_runs_unchanged_as_a_stage_in_part_of_another_app() {
    let mut app = Harness::new(|cx: &mut Context| {
        let stage = cx.add_stage(500.0, 400.0, missiles::scene())?;
        let screen = cx.stage_screen(stage)?;
        cx.spawn(Camera::new(screen)).at(300.0, 200.0).finish()
    });
    app.click("Play").wait(30).move_to([550.0, 400.0]).tap(Key::KeyC).wait(60);
    assert!(app.position("blast").distance(vec2(640.0, 360.0)) < 0.01);
    assert_eq!((scenes(app.world()), app.world().theme()), (vec!["main"], &Theme::dark()));
}

//! Continue, `--load-game`, and the sync check over real play.

use viewfinder::SyncCheck;

use super::*;
use crate::process::{app, read_json, stderr};

#[test]
fn continue_takes_up_a_game_where_it_was_paused_and_goes_with_the_games_end() {
    let saves = tempfile::tempdir().unwrap();
    let arguments = ["--saves", saves.path().to_str().unwrap()];
    let has_continue = |app: &Harness| !app.world().find_widgets(None, "Continue").is_empty();
    let mut first = game(&arguments);
    first.wait(200).click_at([640.0, 130.0]).wait(40).click("Pause");
    let straight = first.click("Resume").wait(150).world().state_hash();

    let mut second = title(&arguments);
    second.wait(11).click("Continue");
    assert_eq!(scenes(second.world()), ["game", "pause"]);
    assert_eq!(second.click("Resume").wait(150).world().state_hash(), straight);
    assert_eq!(score(&second), score(&first));

    assert!(has_continue(second.click("Pause").click("Save and quit").wait(30)));
    second.click("Continue").click("End game").wait(30).click("Back").wait(30);
    assert!(!has_continue(&second) && !has_continue(&title(&arguments)));
}

#[test]
fn every_part_of_a_game_is_in_its_checkpoints_and_saved_games() {
    let mut app = game(&[]).with_sync_check(SyncCheck::SavedGames, 45);
    app.tap(Key::KeyS).tap(Key::KeyA);
    bot::Bot::new(30, 0.0).play(&mut app, 2);
    assert!(score(&app) > 0 && app.rewound_from() > 900);
}

#[test]
fn a_process_goes_on_from_the_game_that_another_saved() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments: &str| app("missiles", folder.path()).args(arguments.split(' ')).output().unwrap();
    let script = "click Play\nwait 200\nkey-down KeyX\nkey-up KeyX\nwait 35\nsave-game mid.vfgame\nwait 90";
    std::fs::write(folder.path().join("script.txt"), script).unwrap();
    for arguments in ["--script script.txt --dump a.json", "--load-game mid.vfgame --ticks 90 --dump b.json"]
    {
        let output = run(&format!("--headless --size 320x180 {arguments}"));
        assert!(output.status.success(), "{}", stderr(&output));
    }
    let [a, b] = ["a.json", "b.json"].map(|name| read_json(&folder.path().join(name)));
    for field in ["tick", "scenes", "state_hash", "nodes"] {
        assert_eq!(a[field], b[field], "{field}");
    }
    let output = run("--headless --load-game script.txt");
    assert_eq!(output.status.code(), Some(2));
    assert_eq!(stderr(&output), "error: cannot load script.txt: this is not a saved game\n");
}

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicU32, Ordering};

use serde::{Deserialize, Serialize};

use crate::prelude::*;
use crate::{SyncCheck, limits};

#[derive(Clone, Default, Serialize, Deserialize)]
struct Score(u32);

impl Service for Score {}

fn count(cx: &mut Context) -> Result {
    let step = cx.random().range(0..3);
    cx.service_mut::<Score>().map(|score| score.0 += step)
}

#[derive(Clone, Serialize, Deserialize)]
struct Hud;

impl Component for Hud {
    fn attached(cx: &mut Context, node: NodeId) -> Result {
        cx.within(node, |cx| {
            cx.spawn((Label::new("").bind_text(|score: &Score| score.0), Transient))
                .name("score")
                .at(0.0, 300.0);
            let bonus =
                Button::new("Bonus").on_click(|cx| cx.service_mut::<Score>().map(|score| score.0 *= 2));
            cx.spawn((bonus, Transient)).at(0.0, 400.0).finish()
        })
    }
}

fn game(cx: &mut Context) -> Result {
    cx.register_saved::<Score, _>("Score");
    cx.register_saved::<Hud, _>("Hud");
    cx.register_function("count", count);
    cx.bind("jump", Key::Space);
    cx.add_service(Score::default())?;
    cx.spawn(Hud);
    cx.spawn((Shape::rect(80.0, 80.0, Color::RED), Draggable::new())).name("box");
    cx.spawn((Text::new("Hello"), Tween::move_by(Vec2::X, 1.0).ping_pong().forever())).at(400.0, 0.0);
    cx.spawn(Label::new("Plain")).at(600.0, 0.0);
    cx.spawn(()).update(count).finish()
}

/// Plays rounds of fifty ticks, and gives a tick of each with its hash.
fn play(app: &mut Harness, rounds: usize) -> Vec<(u64, StateHash)> {
    let round = |_| {
        let at = app.position("box") + 5.0;
        let world = app.drag(at, at + vec2(6.0, 0.0)).wait(49).world();
        let noted = (world.elapsed_ticks(), world.state_hash());
        app.wait(1);
        noted
    };
    (0..rounds).map(round).collect()
}

#[test]
fn a_rewind_starts_from_the_nearest_checkpoint_and_leads_to_the_same_state() {
    let mut app = Harness::new(game);
    let hashes = play(&mut app, 40);
    for &(tick, hash) in hashes.iter().rev().step_by(7) {
        assert_eq!(app.rewind(tick).world().state_hash(), hash);
        assert!(tick - app.rewound_from() <= 2 * limits::CHECKPOINT_STEPS as u64, "to {tick}");
    }
    let shown = app.world().get::<Label>(app.find("score")).unwrap().text();
    assert_eq!(shown, app.world().service::<Score>().unwrap().0.to_string());
    // The checkpoints of the future that was left are gone.
    let hash = app.click("Bonus").wait(900).world().state_hash();
    assert_eq!(app.rewind(app.world().elapsed_ticks()).world().state_hash(), hash);
    app.assert_replays();
}

#[test]
fn a_rewind_replays_from_the_start_if_a_closure_has_state() {
    let mut app = Harness::new(|cx: &mut Context| {
        let mut x = 0.0;
        cx.spawn(()).name("dot").update(move |cx| {
            x += 1.0;
            cx.set_position(cx.node(), vec2(x, 0.0))
        });
        Ok(())
    });
    app.wait(1000).rewind(900);
    assert_eq!((app.rewound_from(), app.position("dot").x), (0, 900.0));
}

#[test]
fn a_rewind_replays_from_the_start_if_a_checkpoint_turns_out_to_share_state() {
    #[derive(Clone)]
    struct Shared(std::rc::Rc<std::cell::Cell<u32>>);
    impl Component for Shared {
        const CLONE: Option<fn(&Self) -> Self> = Some(Self::clone);

        fn hash_state(&self, hasher: &mut StateHasher) {
            hasher.add(self.0.get());
        }
    }
    let mut app = Harness::new(|cx: &mut Context| {
        let count = |cx: &mut Context| cx.get::<Shared>(cx.node()).map(|it| it.0.update(|count| count + 1));
        cx.spawn(Shared(Default::default())).name("counter").update(count).finish()
    });
    app.wait(1000).rewind(900);
    assert_eq!(app.world().get::<Shared>(app.find("counter")).unwrap().0.get(), 900);
}

#[test]
fn the_history_is_bounded_and_a_run_can_be_rewound_after_its_log_has_filled() {
    let mut app = Harness::new(|cx: &mut Context| {
        cx.spawn(())
            .name("dot")
            .update(|cx| cx.set_position(cx.node(), cx.pointer_position().unwrap_or_default()));
        Ok(())
    });
    app.session.history.most_events = 8000;
    for tick in 0..20_000_u16 {
        app.session.dispatch(InputEvent::MouseMoved(vec2(f32::from(tick % 1000), f32::from(tick / 1000))));
        app.session.run_ticks(1);
        assert!(app.session.log.iter().len() <= 8000);
    }
    assert!((30..=limits::CHECKPOINTS).contains(&app.session.history.checkpoint_count()));
    let error = app.session.rewind_to(5).unwrap_err().to_string();
    assert!(error.contains("it can be rewound as far as tick 1"), "{error}");
    assert_eq!(app.rewind(17_501).position("dot"), vec2(500.0, 17.0));
    app.assert_replays();
}

#[test]
fn checkpoints_are_thinned_out_but_stay_close_to_the_present() {
    let mut app = Harness::new(|cx: &mut Context| cx.spawn(()).update(|_| Ok(())).finish());
    app.wait(60_000);
    assert_eq!(app.session.history.checkpoint_count(), limits::CHECKPOINTS);
    for (tick, most) in [(59_900, 250), (30_000, 1500), (5000, 2000)] {
        assert!(tick - app.rewind(tick).rewound_from() <= most, "to {tick}: from {}", app.rewound_from());
    }
}

#[cfg(feature = "devtools")]
#[test]
fn after_a_rewind_a_seek_jumps_ahead_to_a_later_checkpoint() {
    let mut app = Harness::new(game);
    let (tick, hash) = play(&mut app, 30)[27];
    app.session.rewind_to(400).unwrap();
    app.session.skip_towards(tick).unwrap();
    assert!(app.world().elapsed_ticks() > 1000);
    app.session.run_ticks(tick - app.world().elapsed_ticks());
    assert_eq!(app.world().state_hash(), hash);
}

fn failure_of(mut app: Harness) -> String {
    *catch_unwind(AssertUnwindSafe(|| _ = app.wait(30))).unwrap_err().downcast::<String>().unwrap()
}

#[test]
fn the_sync_check_passes_a_sound_app_and_changes_nothing() {
    let script = "wait 5\nclick Bonus\nwait 20\nmove 5 5\ndown left\nmove 90 9\nup left\nwait 33";
    let mut checked = Harness::new(game).with_sync_check(SyncCheck::SavedGames, 4);
    let node = checked.find("box");
    assert_eq!(
        checked.script(script).world().state_hash(),
        Harness::new(game).script(script).world().state_hash()
    );
    assert_eq!((checked.find("box"), checked.rewound_from()), (node, 52));
}

#[test]
fn the_sync_check_names_the_type_that_is_not_restored() {
    #[derive(Clone, Default, Serialize, Deserialize)]
    struct Charge {
        #[serde(skip)]
        hidden: u32,
        shown: u32,
    }
    impl Behaviour for Charge {
        fn update(&mut self, _: &mut Context) -> Result {
            (self.hidden, self.shown) = (self.hidden + 1, self.hidden);
            Ok(())
        }
    }
    let forgetful = |cx: &mut Context| {
        cx.register_saved::<Charge, _>("Charge");
        cx.spawn(()).behaviour(Charge::default()).finish()
    };
    Harness::new(forgetful).with_sync_check(SyncCheck::Checkpoints, 5).wait(30);
    let failure = failure_of(Harness::new(forgetful).with_sync_check(SyncCheck::SavedGames, 5));
    assert_eq!(failure, "Charge differs at tick 10, after the saved game of tick 5 was restored");

    static TICKS: AtomicU32 = AtomicU32::new(0);
    let global = |cx: &mut Context| {
        game(cx)?;
        let count = |cx: &mut Context| {
            cx.service_mut::<Score>().map(|it| it.0 = TICKS.fetch_add(1, Ordering::Relaxed))
        };
        cx.spawn(()).update(count).finish()
    };
    let failure = failure_of(Harness::new(global).with_sync_check(SyncCheck::Checkpoints, 5));
    assert_eq!(failure, "Score differs at tick 5, after the checkpoint of tick 0 was restored");
}

fn with_slots(cx: &mut Context) -> Result {
    game(cx)?;
    cx.persistently(|cx| {
        cx.spawn((Button::new("Save").on_click(|cx| Ok(cx.save_game("slot")?)), Transient)).at(200.0, 400.0);
        let load = Button::new("Load").on_click(|cx| cx.load_saved_game("slot").map(drop));
        cx.spawn((load, Transient)).at(400.0, 400.0).finish()
    })
}

#[test]
fn a_game_that_is_saved_in_one_run_goes_on_in_the_next_and_a_replay_needs_no_file() {
    let folder = tempfile::tempdir().unwrap();
    let start =
        || Harness::with_app(App::new("Test"), &["--saves", folder.path().to_str().unwrap()], with_slots);
    let mut first = start();
    assert!(!first.world_mut().has_saved_game("slot"));
    let straight = first.wait(40).click("Save").wait(40).world().state_hash();
    assert_eq!(first.click("Load").wait(40).assert_replays().world().state_hash(), straight);

    let mut second = start();
    assert_eq!(second.wait(7).click("Load").wait(40).world().state_hash(), straight);
    second.world_mut().delete_saved_game("slot").unwrap();
    second.frame().assert_replays();
    assert_eq!(std::fs::read_dir(&folder).unwrap().count(), 0);
}

#[test]
fn a_damaged_or_newer_file_leaves_the_game_and_the_file_as_they_were() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("slot.vfgame");
    let start =
        || Harness::with_app(App::new("Test"), &["--saves", folder.path().to_str().unwrap()], with_slots);
    start().wait(9).click("Save");
    let whole = std::fs::read(&file).unwrap();
    let newer = [&whole[..16], &[9], &whole[17..]].concat();
    for (bytes, why, files) in [(&newer[..], "newer", 1), (&whole[..whole.len() / 2], "damaged", 2)] {
        std::fs::write(&file, bytes).unwrap();
        let mut app = start().tolerating_faults();
        let before = app.wait(3).world().state_hash();
        assert!(app.click("Load").take_faults()[0].to_string().contains(why));
        assert_eq!((app.world().state_hash(), &std::fs::read(&file).unwrap()[..]), (before, bytes));
        // Saving does not destroy it either.
        app.click("Save");
        let all: Vec<_> = std::fs::read_dir(&folder)
            .unwrap()
            .map(|it| std::fs::read(it.unwrap().path()).unwrap())
            .collect();
        assert!(all.len() == files && all.iter().any(|kept| kept == bytes), "{why}");
    }
}

#[test]
fn a_run_starts_from_the_file_that_a_script_saved() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("a b.vfgame");
    let mut first = Harness::new(game);
    first.script(&format!("wait 40\nsave-game \"{}\"\nwait 25", file.display()));
    let mut second =
        Harness::with_app(App::new("Test"), &["--load-game", file.to_str().unwrap(), "--seed", "4"], game);
    second.wait(25).assert_replays();
    assert_eq!(
        (second.world().elapsed_ticks(), second.world().state_hash()),
        (65, first.world().state_hash())
    );
    assert_eq!(second.rewind(50).world().state_hash(), first.rewind(50).world().state_hash());
}

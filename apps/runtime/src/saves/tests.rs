use std::fs;
use std::io::{ErrorKind, Write};
use std::path::Path;

use serde::{Deserialize, Serialize};
use tempfile::TempDir;
use viewfinder_core::internal::files::replace_file;

use super::folder::own_folder;
use crate::prelude::*;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Scores {
    best: Vec<u32>,
}

impl Save for Scores {
    const NAME: &str = "scores";
    const VERSION: u32 = 2;

    fn migrate(old: &OldSave) -> Result<Self> {
        assert_eq!(old.version(), 1);
        Ok(Self { best: vec![old.read()?] })
    }
}

#[derive(Default)]
struct Failures(Vec<SaveError>);

impl Service for Failures {}

/// Shows its saved scores as a node's name, and adds one a second.
fn game(cx: &mut Context) -> Result {
    cx.add_service(Failures::default())?;
    cx.listen(cx.node(), |cx, failed: &SaveFailed| {
        cx.service_mut::<Failures>()?.0.push(failed.error.clone());
        Ok(())
    })?;
    let name = format!("{:?}", cx.saved::<Scores>().best);
    cx.spawn(()).name(name);
    let add = |cx: &mut Context| {
        let mut scores = cx.saved::<Scores>();
        scores.best.push(cx.ticks() as u32);
        _ = cx.save(&scores);
        Ok(())
    };
    cx.every(Delay::Ticks(60), add).map(drop)
}

fn start(folder: &Path, scene: impl Into<Scene>) -> Harness {
    Harness::with_app(App::new("Test"), &["--saves", folder.to_str().unwrap()], scene)
}

fn folder_with(bytes: &[u8]) -> TempDir {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("scores.ron"), bytes).unwrap();
    folder
}

fn failures(app: &Harness) -> &[SaveError] {
    &app.world().service::<Failures>().unwrap().0
}

#[test]
fn a_save_is_there_at_the_next_start_and_without_a_folder_it_is_not() {
    let folder = TempDir::new().unwrap();
    start(&folder.path().join("neu ü"), game).wait(120);
    start(&folder.path().join("neu ü"), game).find("[60, 120]");
    assert_eq!(fs::read_dir(folder.path().join("neu ü")).unwrap().count(), 1);
    Harness::new(game).wait(120);
    Harness::new(game).find("[]");
}

#[test]
fn an_older_save_is_migrated_however_an_editor_left_it() {
    let folder = folder_with(b"\xEF\xBB\xBF(\r\n\tversion: 1,\r\n\tdata: 7,\r\n)");
    start(folder.path(), game).wait(60).find("[7]");
    start(folder.path(), game).find("[7, 60]");
}

#[test]
fn a_damaged_save_is_reported_and_kept_aside_each_time() {
    let folder = TempDir::new().unwrap();
    let damaged: [&[u8]; 4] =
        [b"(version: 2, data: (best: [1,", b"\xFF\0\x80", b"", b"(version: 2, data: \"no\")"];
    for (index, bytes) in damaged.into_iter().enumerate() {
        fs::write(folder.path().join("scores.ron"), bytes).unwrap();
        assert!(matches!(failures(start(folder.path(), game).wait(60)), [SaveError::Damaged { .. }]));
        assert_eq!(fs::read(folder.path().join(format!("scores.damaged-{}.ron", index + 1))).unwrap(), bytes);
        start(folder.path(), game).find("[60]");
    }
}

#[test]
fn a_newer_save_is_neither_read_nor_replaced_even_if_it_appears_later() {
    let newer = b"(version: 3, data: Tables({\"easy\": [1]}))";
    let folder = folder_with(newer);
    let mut app = start(folder.path(), game);
    assert!(matches!(failures(&app), [SaveError::Newer { found: 3, known: 2, .. }]));
    assert!(matches!(app.world_mut().save(&Scores::default()), Err(SaveError::Newer { .. })));

    let late = TempDir::new().unwrap();
    let mut app = start(late.path(), game);
    fs::write(late.path().join("scores.ron"), newer).unwrap();
    assert!(matches!(failures(app.wait(60)), [SaveError::Newer { .. }]));
    for folder in [folder, late] {
        assert_eq!(fs::read(folder.path().join("scores.ron")).unwrap(), newer);
    }
}

#[test]
fn a_full_disk_or_a_kill_in_mid_save_leaves_the_old_file_whole() {
    let folder = folder_with(b"old");
    let path = folder.path().join("scores.ron");
    let result = replace_file(&path, |file| {
        file.write_all(b"half of the ne")?;
        // What a kill at this moment would leave.
        assert_eq!(fs::read(&path).unwrap(), b"old");
        Err(ErrorKind::StorageFull.into())
    });
    assert_eq!(result.unwrap_err().kind(), ErrorKind::StorageFull);
    assert_eq!(fs::read(&path).unwrap(), b"old");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn a_folder_that_cannot_be_written_is_an_event_and_the_app_goes_on() {
    // A file in the folder's place refuses even the administrator, whom permissions do not stop.
    let blocked = folder_with(b"");
    let mut app = start(&blocked.path().join("scores.ron/saves"), game);
    assert!(matches!(failures(app.wait(120)), [SaveError::Disk { .. }, SaveError::Disk { .. }]));
    assert_eq!(app.world_mut().saved::<Scores>().best, [60, 120]);
    assert_eq!(failures(app.assert_replays()).len(), 2);
}

#[test]
fn a_read_only_save_stays_whole_and_the_app_goes_on() {
    let old = b"(version: 2, data: (best: [5]))";
    let folder = folder_with(old);
    let path = folder.path().join("scores.ron");
    let mut permissions = fs::metadata(&path).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&path, permissions).unwrap();
    let mut app = start(folder.path(), game);
    assert!(matches!(failures(app.wait(120)), [SaveError::Disk { .. }, SaveError::Disk { .. }]));
    assert_eq!(app.world_mut().saved::<Scores>().best, [5, 60, 120]);
    assert_eq!(fs::read(&path).unwrap(), old);
}

#[test]
fn a_replay_reads_what_the_run_read_and_writes_nothing() {
    let folder = folder_with(b"(version: 2, data: (best: [5]))");
    let mut app = start(folder.path(), game);
    app.wait(120);
    fs::remove_file(folder.path().join("scores.ron")).unwrap();
    app.assert_replays().assert_replays().find("[5]");
    assert!(!folder.path().join("scores.ron").exists());
    app.wait(60);
    start(folder.path(), game).find("[5, 60, 120, 180]");
}

#[test]
fn two_copies_of_a_game_keep_their_own_saves() {
    let folder = TempDir::new().unwrap();
    let twice = |cx: &mut Context| {
        cx.add_stage(100.0, 100.0, Scene::new("My Game", game))?;
        cx.after(Delay::Ticks(60), |cx| cx.add_stage(100.0, 100.0, Scene::new("My Game", game)).map(drop))?;
        Ok(())
    };
    start(folder.path(), twice).wait(130);
    start(&folder.path().join("profiles/my-game"), game).find("[60, 120]");
    start(&folder.path().join("profiles/my-game-2"), game).find("[60]");
}

#[test]
fn changed_keys_come_back_and_new_actions_keep_their_defaults() {
    let folder = TempDir::new().unwrap();
    let changed = |cx: &mut Context| {
        cx.rebind("fire", Key::KeyQ);
        Ok(cx.save_bindings()?)
    };
    start(folder.path(), changed);
    let later = start(folder.path(), |cx: &mut Context| {
        cx.bind("fire", Key::KeyZ);
        cx.bind("jump", Key::Space);
        cx.restore_bindings();
        Ok(())
    });
    let mut expected = Bindings::default();
    expected.set("fire", Key::KeyQ);
    expected.set("jump", Key::Space);
    assert_eq!(later.world().bindings(), expected);
}

#[test]
fn slots_are_apart_but_for_letter_case_and_a_name_cannot_leave_the_folder() {
    let mut world = World::default();
    let scores = Scores { best: vec![1] };
    for name in ["", "../up", "a/b", "NUL", "a.b"] {
        assert!(matches!(world.save_slot(name, &scores), Err(SaveError::Invalid { .. })), "{name}");
    }
    world.save_slot("Spiel-Ü", &scores).unwrap();
    assert_eq!((world.load_slot("spiel-ü"), world.load_save::<Scores>()), (Ok(Some(scores)), Ok(None)));
    world.delete_save("spiel-ü").unwrap();
    assert_eq!(world.load_slot::<Scores>("spiel-ü"), Ok(None));
}

#[test]
fn a_replay_does_not_put_an_old_scene_file_over_a_newer_one() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("level.ron");
    let target = path.clone();
    let mut app = Harness::new(move |cx: &mut Context| {
        let (node, target) = (cx.spawn(()).name("wall").id(), target.clone());
        cx.after(0.1, move |cx| cx.save_scene([node], target).map(drop)).map(drop)
    });
    app.wait(20);
    assert!(fs::read_to_string(&path).unwrap().contains("wall"));
    fs::write(&path, "newer").unwrap();
    app.assert_replays();
    assert_eq!(fs::read_to_string(&path).unwrap(), "newer");
}

fn files_in(folder: &Path) -> Vec<(String, String)> {
    let read = |entry: fs::DirEntry| {
        (entry.file_name().into_string().unwrap(), fs::read_to_string(entry.path()).unwrap())
    };
    let mut files: Vec<_> = fs::read_dir(folder).unwrap().flatten().map(read).collect();
    files.sort();
    files
}

#[test]
fn a_process_that_replays_writes_nothing_even_once_the_user_has_taken_over() {
    let (folder, elsewhere) = (TempDir::new().unwrap(), TempDir::new().unwrap());
    let (saves, recording) = (folder.path().to_str().unwrap(), elsewhere.path().join("run.vfrec"));
    let level = folder.path().join("level.ron");
    let run = |flag: &str, ticks| {
        let level = level.clone();
        let app = App::new("Test").on_exit(move |cx| {
            let (scores, notes) = (cx.saved::<Scores>(), level.with_file_name("notes.txt"));
            cx.save_slot("last", &scores)?;
            cx.delete_save("spare")?;
            let node = cx.spawn(()).name(format!("{scores:?}")).id();
            cx.save_scene([node], &level)?;
            cx.side_effect(move || Ok(fs::write(notes, format!("{scores:?}"))?), |_, result| result)
        });
        let mut run = Harness::with_app(app, &["--saves", saves, flag, recording.to_str().unwrap()], game);
        let best = run.wait(ticks).world_mut().saved::<Scores>().best;
        run.session.finish();
        assert!(run.take_faults().is_empty() && !run.session.has_failed);
        best
    };
    run("--record", 60);
    start(folder.path(), game).wait(600).world_mut().save_slot("spare", &Scores::default()).unwrap();
    let before = files_in(folder.path());
    assert_eq!((before.len(), run("--replay", 120)), (5, vec![60, 120, 180]));
    assert_eq!(files_in(folder.path()), before);
}

#[test]
fn what_a_load_had_no_place_for_is_kept_when_the_save_is_replaced() {
    #[derive(Default, Serialize, Deserialize)]
    #[serde(default)]
    struct Purse {
        coins: u32,
        items: Vec<Item>,
        owed: std::collections::HashMap<String, u32>,
    }
    #[derive(Serialize, Deserialize)]
    #[serde(untagged)]
    enum Item {
        Sword { edge: u32 },
    }
    impl Save for Purse {
        const NAME: &str = "scores";
        const VERSION: u32 = 2;
    }
    for (old, is_kept) in [
        ("(version: 2, data: (gold: 900))", true),
        ("(version: 1, data: (gold: 900))", true),
        ("(version: 1, data: (coins: 2, items: [(edge: 1)]))", true),
        ("(version: 2, data: (coins: 1, items: [(edge: 1, rune: 1)]))", true),
        ("(version: 2, data: (coins: 1)) // a note", true),
        ("(version: 2, data: (coins: 1, items: [(edge: 1)]))", false),
        (r#"(version: 2, data: (owed: {"a": 1, "b": 2, "c": 3, "d": 4, "e": 5}))"#, false),
    ] {
        let folder = folder_with(old.as_bytes());
        for _ in 0..2 {
            start(folder.path(), |cx: &mut Context| {
                let purse = cx.load_save::<Purse>()?.unwrap();
                cx.save(&purse)?;
                Ok(cx.save(&Purse::default())?)
            });
        }
        let kept: Vec<_> =
            files_in(folder.path()).into_iter().filter(|file| file.0 != "scores.ron").collect();
        assert_eq!(kept, Vec::from_iter(is_kept.then(|| ("scores.old-1.ron".into(), old.into()))), "{old}");
    }
}

#[test]
fn a_damaged_save_that_was_never_loaded_is_kept_aside_too() {
    let folder = folder_with(b"(version: 2, data: 5)");
    start(folder.path(), |cx: &mut Context| Ok(cx.save(&Scores { best: vec![1] })?));
    assert_eq!(files_in(folder.path())[0], ("scores.damaged-1.ron".into(), "(version: 2, data: 5)".into()));
    start(folder.path(), game).find("[1]");
}

#[test]
fn apps_with_one_title_have_their_own_saves_and_each_starts_with_the_released_ones() {
    let shared = folder_with(b"(version: 2, data: (best: [5]))");
    fs::create_dir_all(shared.path().join("profiles/two")).unwrap();
    fs::write(shared.path().join("profiles/two/scores.ron"), "(version: 2, data: (best: [6]))").unwrap();
    let of = |program: &str, is_read_only| own_folder(shared.path(), Path::new(program), is_read_only);
    assert_eq!(of("/bin/maps", true), shared.path());
    start(&of("/bin/maps", false), game).wait(60).find("[5]");
    start(&of("/bin/notes", false), game).find("[5]");
    start(&of("/bin/notes", false).join("profiles/two"), game).find("[6]");
    for update in ["/opt/maps", "Maps-v1.2.exe", "maps_2.0.1-linux", "maps (1).exe"] {
        start(&of(update, false), game).find("[5, 60]");
    }
    assert_ne!(of("maps-2", false), of("maps", false));
}

#[test]
fn line_ends_in_a_save_come_back_as_they_were_also_from_release_0_1() {
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    struct Ends(char, char, String);
    impl Save for Ends {
        const NAME: &str = "scores";
    }
    let (folder, ends) = (TempDir::new().unwrap(), Ends('\r', '\n', "\r\n'\r'".into()));
    let empty = |_: &mut Context| Ok(());
    start(folder.path(), empty).world_mut().save(&ends).unwrap();
    let released = folder_with(b"(\n    version: 1,\n    data: ('\r', '\n', \"\\r\\n\\'\\r\\'\"),\n)\n");
    for folder in [folder, released] {
        assert_eq!(
            start(folder.path(), empty).world_mut().load_save::<Ends>().unwrap().as_ref(),
            Some(&ends)
        );
    }
}

#[test]
fn a_large_save_is_only_copied_in_the_frame_and_still_checked_before_it_replaces_a_file() {
    thread_local!(static READS: std::cell::Cell<u32> = const { std::cell::Cell::new(0) });
    #[derive(Serialize, Deserialize)]
    #[serde(try_from = "Vec<u32>")]
    #[serde(into = "Vec<u32>")]
    #[derive(Clone)]
    struct Map(Vec<u32>);
    impl From<Map> for Vec<u32> {
        fn from(map: Map) -> Self {
            map.0
        }
    }
    impl TryFrom<Vec<u32>> for Map {
        type Error = &'static str;

        fn try_from(cells: Vec<u32>) -> Result<Self, Self::Error> {
            READS.set(READS.get() + 1);
            if cells[0] == 13 { Err("unlucky") } else { Ok(Self(cells)) }
        }
    }
    impl Save for Map {
        const NAME: &str = "map";
    }
    let folder = TempDir::new().unwrap();
    for cell in [1, 2, 13] {
        let mut app = start(folder.path(), game);
        app.world_mut().save(&Map(vec![cell; 10_000])).unwrap();
        assert_eq!(matches!(failures(app.frame()), [SaveError::Invalid { .. }]), cell == 13);
    }
    assert_eq!(READS.get(), 0);
    let mut app = start(folder.path(), game);
    assert_eq!(app.world_mut().load_save::<Map>().unwrap().unwrap().0[0], 2);
    assert!(matches!(app.world_mut().save(&Map(vec![13])), Err(SaveError::Invalid { .. })));
}

#[test]
fn a_large_save_of_every_shape_reads_back_at_once_and_at_the_next_start() {
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    enum Part {
        Plain,
        Wrapped(Option<Option<char>>),
        Pair(f32, std::ops::Range<i8>),
        Named { by_place: std::collections::BTreeMap<(u8, u8), String>, nothing: () },
    }
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    struct Parts(Vec<Part>);
    impl Save for Parts {
        const NAME: &str = "parts";
    }
    let parts = [
        Part::Plain,
        Part::Wrapped(Some(None)),
        Part::Wrapped(Some(Some('\r'))),
        Part::Pair(f32::INFINITY, -1..3),
        Part::Named { by_place: [((1, 2), "Zoë\r".into())].into(), nothing: () },
    ];
    let (folder, parts) = (TempDir::new().unwrap(), Parts(parts.into_iter().cycle().take(3000).collect()));
    let mut first = start(folder.path(), game);
    first.world_mut().save(&parts).unwrap();
    assert!(first.world_mut().load_save::<Parts>().unwrap().as_ref() == Some(&parts));
    assert!(failures(first.frame()).is_empty());
    assert!(start(folder.path(), game).world_mut().load_save::<Parts>().unwrap() == Some(parts));
}

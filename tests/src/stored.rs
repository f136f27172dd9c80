//! The files that releases wrote, in `tests/stored`. Every later release must open them as they are.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::Value;
use tempfile::TempDir;
use viewfinder::prelude::*;

fn path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("stored/0.1").join(name)
}

fn text(name: &str) -> String {
    std::fs::read_to_string(path(name)).unwrap()
}

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
struct Progress {
    level: u32,
    player: Option<String>,
}

impl Save for Progress {
    const NAME: &str = "progress";
}

/// A box, a field, a node that is named for a save, and a theme that is loaded.
fn form(cx: &mut Context) -> Result {
    cx.spawn((Shape::rect(80.0, 80.0, Color::ORANGE), Draggable::new())).name("box").at(100.0, 100.0);
    cx.spawn(TextField::default()).name("Name").at(400.0, 20.0);
    let level = cx.saved::<Progress>().level;
    cx.spawn(()).name(format!("level {level}"));
    cx.embed_asset("theme.ron", include_bytes!("../stored/0.1/theme.ron"));
    let theme = cx.load::<Theme>("theme.ron");
    cx.spawn(theme).finish()
}

#[track_caller]
fn assert_was_played(app: &Harness) {
    assert_eq!((app.position("box"), app.value::<TextField>("Name")), (vec2(230.0, 150.0), "Zo".to_owned()));
    assert_eq!((app.world().elapsed_ticks(), app.world().screen_size()), (60, vec2(800.0, 600.0)));
    let theme = app.world().theme();
    assert_eq!((theme.is_dark(), theme.accent, theme.radius), (false, Color::hex(0xDD3333), 2.0));
}

/// Whether `new` has every field of `old`, with the same type of value.
fn has_shape_of(new: &Value, old: &Value) -> bool {
    match (new, old) {
        (Value::Object(new), Value::Object(old)) => {
            old.iter().all(|(key, old)| new.get(key).is_some_and(|new| has_shape_of(new, old)))
        }
        (Value::Array(new), Value::Array(old)) => {
            new.len() == old.len() && new.iter().zip(old).all(|(new, old)| has_shape_of(new, old))
        }
        _ => std::mem::discriminant(new) == std::mem::discriminant(old),
    }
}

#[test]
fn a_script_and_a_theme_mean_what_they_did_and_a_dump_keeps_its_fields() {
    let mut app = Harness::new(form);
    assert_was_played(app.script(&text("script.txt")));
    let [new, old] =
        [app.dump(), text("dump.json")].map(|dump| serde_json::from_str::<Value>(&dump).unwrap());
    assert!(has_shape_of(&new, &old), "{new}");
    assert_eq!([&new["version"], &new["nodes"][0]], [&old["version"], &old["nodes"][0]]);
}

/// Hashes may change with a release, so its own lie before its `restart`, where they are read and then void.
#[test]
fn a_recording_with_every_kind_of_line_and_event_plays() {
    let app = Harness::replay(App::new("Form"), path("run.vfrec"), form);
    assert_was_played(&app);
    app.find("level 7");
}

#[test]
fn a_recording_of_keys_on_another_layout_plays() {
    let app = Harness::replay(App::new("Form"), path("../0.2/layout-keys.vfrec"), form);
    assert_eq!(app.value::<TextField>("Name"), "a new");
}

#[test]
fn a_recording_gives_side_effects_their_results() {
    let client = |cx: &mut Context| {
        for _ in 0..2 {
            let work = || -> Result<(String, Secret<String>)> { panic!("a replay does no work") };
            cx.side_effect(work, |cx, result| {
                let name = match result {
                    Ok((user, token)) => format!("{user} {:?}", token.expose()),
                    Err(error) => format!("{error} {:?}", error.downcast_ref().map(std::io::Error::kind)),
                };
                cx.spawn(()).name(name).finish()
            })?;
        }
        Ok(())
    };
    let app = Harness::replay(App::new("Client"), path("../0.2/side-effects.vfrec"), client);
    assert!(["Zoë \"\"", "no such file Some(NotFound)"].iter().all(|name| app.world().find(name).is_ok()));
    assert_eq!((app.world().elapsed_ticks(), app.world().has_quit()), (9, false));
}

/// Starts an app on a copy of the stored saves.
fn with_saves(app: App, scene: impl Into<Scene>) -> (Harness, TempDir) {
    let folder = TempDir::new().unwrap();
    for name in ["progress.ron", "bindings.ron", "layout.ron"] {
        std::fs::copy(path(name), folder.path().join(name)).unwrap();
    }
    (Harness::with_app(app, &["--saves", folder.path().to_str().unwrap()], scene), folder)
}

fn every_binding() -> Bindings {
    let mut bindings = Bindings::default();
    bindings.set("fire", (Key::Space, MouseButton::Left, PadButton::South));
    bindings.set("walk", (Binding::WASD, Stick::Left, Binding::axis(Key::KeyQ, Key::KeyE)));
    bindings.set("look", (Binding::Wheel, Binding::RawMotion, Binding::Drag(MouseButton::Right)));
    bindings.set("second", (Binding::DPAD.of_pad(PadId(2)), Binding::Stick(Stick::Right).of_pad(PadId(2))));
    bindings
}

#[test]
fn a_save_and_key_bindings_are_read() {
    let (mut app, _folder) = with_saves(App::new("Form"), form);
    assert_eq!(app.world_mut().load_save(), Ok(Some(Progress { level: 7, player: Some("Zoë".into()) })));
    assert_eq!(app.world_mut().load_save(), Ok(Some(every_binding())));
}

#[derive(Serialize, Deserialize)]
struct Desk(Arrangement);

impl Save for Desk {
    const NAME: &str = "layout";
}

fn windows(cx: &mut Context) -> Result {
    cx.spawn((DockSpace::new(), Layout::new().fill()));
    for name in ["main", "side", "tab", "floating"] {
        cx.spawn(FloatingWindow::new(|_| Ok(())).title(name).reopenable()).name(name).try_id()?;
    }
    Ok(())
}

#[test]
fn an_arrangement_puts_windows_where_they_were() {
    let (mut app, _folder) = with_saves(App::new("Desk"), windows);
    let Desk(arrangement) = app.world_mut().load_save().unwrap().unwrap();
    app.world_mut().restore_arrangement(&arrangement).unwrap();
    app.frame();
    assert_eq!(app.position("floating"), vec2(300.0, 200.0));
    assert!(app.position("main").x < 10.0 && (950.0..970.0).contains(&app.position("tab").x));
    assert!(app.world().is_shown(app.find("tab")));
    assert_eq!(app.world().world_bounds(app.find("tab")).unwrap(), Rect::new(962.0, 0.0, 318.0, 720.0));
}

#[test]
fn an_arrangement_of_version_2_keeps_the_width_of_a_side_pane_and_the_dock_of_a_closed_window() -> Result {
    let folder = TempDir::new().unwrap();
    std::fs::write(folder.path().join("layout.ron"), include_str!("../stored/0.2/layout.ron")).unwrap();
    let mut app = Harness::with_app(App::new("Desk"), &["--saves", folder.path().to_str().unwrap()], windows);
    let (Desk(arrangement), tab) = (app.world_mut().load_save().unwrap().unwrap(), app.find("tab"));
    app.world_mut().restore_arrangement(&arrangement)?;
    assert_eq!(app.world().window_state(tab)?, WindowState::Closed);
    app.world_mut().open_window(tab)?;
    app.frame();
    assert_eq!(app.world().world_bounds(tab)?, Rect::new(1030.0, 0.0, 250.0, 720.0));
    Ok(())
}

#[test]
fn an_arrangement_of_version_3_tears_a_window_off_and_keeps_its_dock() -> Result {
    let folder = TempDir::new().unwrap();
    std::fs::write(folder.path().join("layout.ron"), include_str!("../stored/0.2/torn-off.ron")).unwrap();
    let mut app = Harness::with_app(App::new("Desk"), &["--saves", folder.path().to_str().unwrap()], windows);
    let (Desk(arrangement), side) = (app.world_mut().load_save().unwrap().unwrap(), app.find("side"));
    app.world_mut().restore_arrangement(&arrangement)?;
    assert_eq!(app.frame().world().world_bounds(side)?, Rect::new(0.0, 0.0, 320.0, 240.0));
    app.display("side").click("Dock back");
    assert_eq!(app.world().world_bounds(side)?, Rect::new(1030.0, 0.0, 250.0, 720.0));
    Ok(())
}

#[test]
fn a_recording_of_several_windows_plays() {
    let scene = |cx: &mut Context| {
        let board = cx.add_canvas(800.0, 400.0)?;
        let card = (Shape::rect(80.0, 80.0, Color::ORANGE), Draggable::new().crossing_cameras());
        cx.spawn(card).name("card").on(board);
        cx.spawn(Camera::new(board));
        let window = cx.spawn(Display::new("right")).size(400.0, 400.0).id();
        cx.spawn(Camera::new(board).cropped(Rect::new(400.0, 0.0, 400.0, 400.0))).child_of(window).finish()
    };
    let app = Harness::replay(App::new("Board"), path("../0.2/displays.vfrec"), scene);
    assert_eq!((app.position("card"), app.world().display("right")), (vec2(500.0, 200.0), None));
}

fn open(name: &str) -> Harness {
    let text = text(name);
    Harness::new(move |cx: &mut Context| cx.spawn_scene(&SceneFile::parse(&text)?).map(drop))
}

#[test]
fn a_scene_that_was_written_by_hand_is_read() {
    let mut app = open("by-hand.ron");
    assert!(app.click("Open").click("Sound").value::<Checkbox>("Sound"));
    assert_eq!(app.position("Tür 扉"), vec2(10.0, 20.5));
    assert_eq!(app.world().world_position_3d(app.find("gate")).unwrap(), vec3(0.0, 1.0, -3.0));
}

#[test]
fn a_scene_that_was_exported_is_read_and_plays() {
    let mut app = open("exported.ron");
    assert_eq!((app.value::<Slider>("Volume"), app.value::<TextField>("Name")), (4.0, "Zoë".to_owned()));
    app.wait(90);
    assert!(app.world().position_3d(app.find("follower")).unwrap().x > 0.5);
}

/// The scene loader's own fuzzing has only core's components. `VIEWFINDER_MUTATIONS` sets how many files are tried.
#[test]
fn scenes_with_extreme_numbers_in_any_component_are_refused_or_play() {
    const NUMBERS: [&str; 9] = ["0", "-1", "1e-30", "1e30", "-1e30", "NaN", "inf", "65536", "4000000000"];
    let rounds = std::env::var("VIEWFINDER_MUTATIONS").map_or(300, |count| count.parse().unwrap());
    let original = text("exported.ron");
    let is_in_number = |character: char| character.is_ascii_digit() || "-.".contains(character);
    let starts: Vec<_> = (original.match_indices([' ', '(', '[']).map(|(at, _)| at + 1))
        .filter(|&at| original[at..].starts_with(is_in_number))
        .collect();
    let (mut random, mut played) = (Random::new(4), 0);
    let mut app = Harness::new(|_: &mut Context| Ok(())).tolerating_faults();
    for _ in 0..rounds {
        let (start, number) = (*random.choose(&starts).unwrap(), random.choose(&NUMBERS).unwrap());
        let rest = original[start..].trim_start_matches(is_in_number);
        let mutated = format!("{}{number}{rest}", &original[..start]);
        println!(
            "{number} after {:?}",
            &original[original.floor_char_boundary(start.saturating_sub(70))..start]
        );
        let Ok(nodes) = SceneFile::parse(&mutated).and_then(|file| app.world_mut().spawn_scene(&file)) else {
            continue;
        };
        played += 1;
        app.wait(3);
        nodes.into_iter().for_each(|node| _ = app.world_mut().despawn(node));
        let faults: Vec<_> = app.wait(1).take_faults().iter().map(ToString::to_string).collect();
        assert!(faults.iter().all(|fault| !fault.contains("panic")), "{faults:?}");
    }
    assert!(played > rounds / 10 && played < rounds, "{played} of {rounds} played");
}

#[test]
fn a_scene_with_a_skeleton_a_skin_and_a_clip_plays() -> Result {
    let scene = SceneFile::parse(include_str!("../stored/0.2/animated.ron"))?;
    let mut app = Harness::new(move |cx: &mut Context| cx.spawn_scene(&scene).map(drop));
    let (lift, lamp) = (app.find("lift"), app.find("lamp"));
    let world = app.wait(60).world();
    assert_eq!(world.position_3d(lamp)?, Vec3::Y * 2.5);
    let positions = viewfinder::deformation::posed_mesh(world, lift)?.positions;
    assert_eq!(positions, [vec3(0.0, 1.5, 0.0), vec3(2.0, 1.5, 0.0), Vec3::Y]);
    Ok(())
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Guard {
    post: NodeId,
    gold: u32,
}

impl Component for Guard {}

#[derive(Clone, Debug, Serialize, Deserialize)]
enum Mood {
    Calm,
    Alarmed,
}

impl State for Mood {}

fn alarm(cx: &mut Context) -> Result {
    cx.change_state(cx.find("guard")?, Mood::Alarmed)
}

/// It was saved at tick 30, half way through a tween and a timer, and with a ball in flight.
#[test]
fn a_saved_game_is_loaded_and_plays_on() {
    let register = |cx: &mut Context| {
        cx.register_saved::<Guard, _>("Guard");
        cx.register_saved::<Mood, _>("Mood");
        cx.register_function("alarm", alarm);
        Ok(())
    };
    let file = Path::new(env!("CARGO_MANIFEST_DIR")).join("stored/0.2/mid-play.vfgame");
    let mut app = Harness::with_app(App::new("Test"), &["--load-game", file.to_str().unwrap()], register);
    let (guard, post, smoke) = (app.find("guard"), app.find("post"), app.find("smoke"));
    assert_eq!(app.world().get::<Guard>(guard).unwrap(), &Guard { post, gold: 900 });
    assert_eq!(app.world().get::<Sprite>(guard).unwrap().image().pixel(1, 1), Some(Color::RED));
    assert_eq!(
        (app.world().get::<Emitter>(smoke).unwrap().count(), app.world().theme().is_dark()),
        (5, false)
    );
    assert_eq!((app.position("post").x, app.wait(29).world().state_name(guard)), (30.0, Some("calm")));
    assert_eq!((app.wait(1).position("post").x, app.world().state_name(guard)), (60.0, Some("alarmed")));
    assert!(app.world().position_3d(app.find("ball")).unwrap().distance(Vec3::X * 6.0) < 1e-3);
    assert_eq!(app.world().scale_3d(app.find("follower")).unwrap(), Vec3::splat(2.0));
    assert!(!app.wait(60).world().is_alive(smoke));
}

//! The editor, worked as a user works it.

use std::fs;
use std::path::{Path, PathBuf};

use tempfile::TempDir;
use viewfinder::extend::types;
use viewfinder::prelude::*;

/// A file of a later version, and of a game with components of its own.
const FOREIGN: &str = r##"// The harbour.
(
    version: 1,
    weather: Rain(0.5), // Not of this version.
    nodes: [
        (name: "gate", position: (0, 1, -3), lod: 2, components: [
            Mesh(Cuboid(size: (2, 2, 0.2))),
            Material(color: "#8b5a2b" /* oak */),
            Hinge(opens: "key", degrees: 90),
        ]),
        (name: "key", position: (2, 0.5, 0), components: [Mesh(Sphere(radius: 0.5)), PointLight(flicker: true)], children: [
            (name: "tag", position: (0, 1, 0), components: [Mesh(Cuboid(size: (0.2, 0.2, 0.2)))]),
        ]),
        (name: "sign", position: (40, 40), size: (200, 80), components: [Shape(color: "#f80")]),
    ],
)
"##;

struct Session {
    app: Harness,
    path: PathBuf,
    folder: TempDir,
}

fn start(arguments: &[&Path]) -> Harness {
    let arguments: Vec<_> = arguments.iter().map(|it| it.to_str().unwrap()).collect();
    Harness::with_app(editor::app(), &arguments, editor::scene())
}

/// With `None`, the file does not exist yet.
fn editing(text: Option<&str>) -> Session {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("level.ron");
    text.into_iter().for_each(|text| fs::write(&path, text).unwrap());
    Session { app: start(&[&path]), path, folder }
}

fn control(app: &mut Harness, key: Key) -> &mut Harness {
    app.chord(&[Key::COMMAND, key])
}

fn redo(app: &mut Harness) -> &mut Harness {
    app.chord(&[Key::COMMAND, Key::ShiftLeft, Key::KeyZ])
}

fn saved(app: &mut Harness, path: &Path) -> String {
    control(app, Key::KeyS).wait(1);
    fs::read_to_string(path).unwrap()
}

fn history(app: &Harness) -> &UndoHistory<SceneDocument> {
    app.world().service().unwrap()
}

fn text(app: &Harness) -> String {
    SceneDocument::to_text(history(app))
}

fn place(app: &Harness, name: &str) -> Vec3 {
    app.world().world_position_3d(app.find(name)).unwrap()
}

fn click_row(app: &mut Harness, label: &str) {
    let row = app.find_by_role(Role::TreeItem, label);
    let point = app.world().locate(row).unwrap();
    // Later than a double click.
    app.wait(30).click_at(point);
}

fn enter(app: &mut Harness, field: &str, text: &str) {
    control(app.click(field), Key::KeyA).type_text(text).tap(Key::Enter);
}

/// Where the first view shows a point of the world.
fn on_screen(app: &Harness, point: Vec3) -> Vec2 {
    let cx = app.world();
    let canvas = cx.get::<Camera>(app.find("Scene in view 1")).unwrap().canvas;
    let seen = cx.project(cx.eye_of(canvas).unwrap(), point).unwrap().unwrap();
    cx.paths_to(canvas)[0].to_root(cx, seen).unwrap()
}

#[test]
fn a_box_is_added_saved_undone_and_redone_with_no_tick_between() {
    let Session { mut app, path, folder: _folder } = editing(None);
    app.click("Add").click("Box");
    assert_eq!(
        (place(&app, "box"), app.world().window_title()),
        (vec3(0.0, 0.5, 0.0), "level.ron* — Editor")
    );
    assert!(!control(&mut app, Key::KeyZ).dump().contains(r#""box""#));
    assert!(redo(&mut app).dump().contains(r#""box""#) && !path.exists());
    let expected = r##"(
    version: 1,
    nodes: [
        (name: "box", position: (0, 0.5, 0), components: [
            Mesh(Cuboid(size: (1, 1, 1))),
            Material(color: "#c9ccd4"),
            Collider3d(Fitted),
        ]),
    ],
)
"##;
    assert_eq!(saved(&mut app, &path), expected);
    assert_eq!(app.world().window_title(), "level.ron — Editor");
    app.assert_replays();
}

#[test]
fn a_level_with_all_that_can_be_added_loads_in_the_viewer_also_from_another_folder() {
    let Session { mut app, path, folder } = editing(None);
    let things = "Ground,Box,Sphere,Cylinder,Capsule,Bouncing Ball,Sun,Lamp,Spotlight,Sky,Camera,Empty,Rectangle,Circle,Text,Button";
    for thing in things.split(',') {
        app.click("Add").click(thing);
    }
    let part = folder.path().join("tree.ron");
    fs::copy(Path::new(env!("CARGO_MANIFEST_DIR")).join("assets/parts/tree.ron"), &part).unwrap();
    app.click("Add").click("Add from a File…").script(&format!("answer-dialog {}", part.display()));
    assert!(text(&app).contains(r#"Prefab("tree.ron")"#) && saved(&mut app, &path) == text(&app));

    let moved = folder.path().join("levels/one.ron");
    fs::create_dir(moved.parent().unwrap()).unwrap();
    app.click("File").click("Save As…").script(&format!("answer-dialog {}", moved.display())).wait(1);
    assert!(fs::read_to_string(&moved).unwrap().contains(r#"Prefab("../tree.ron")"#));
    for file in [path, moved] {
        let viewer = Harness::with_app(viewer::app(), &[file.to_str().unwrap()], viewer::scene());
        for name in ["box", "bouncing-ball", "lamp", "trunk"] {
            assert_eq!(place(&viewer, name), place(&app, name), "{name}");
        }
        assert_eq!(viewer.position("circle"), app.position("circle"));
    }
}

#[test]
fn a_file_that_is_opened_and_saved_is_the_same_text() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let others = [
        "../chase/assets/level.ron",
        "../../tests/stored/0.1/by-hand.ron",
        "../../tests/stored/0.1/exported.ron",
    ];
    let texts = others.map(|name| fs::read_to_string(root.join(name)).unwrap());
    for text in texts.iter().map(String::as_str).chain([FOREIGN]) {
        let Session { mut app, path, folder: _folder } = editing(Some(text));
        control(app.wait(5), Key::KeyA).wait(5);
        assert_eq!(saved(&mut app, &path), text);
    }
    let Session { mut app, path, folder: _folder } =
        editing(Some(&format!("\u{feff}{}", FOREIGN.replace('\n', "\r\n"))));
    assert_eq!(saved(&mut app, &path), FOREIGN);
}

#[test]
fn what_is_not_understood_survives_edits_of_its_own_node() {
    let Session { mut app, path, folder: _folder } = editing(Some(FOREIGN));
    app.resize(1280.0, 2000.0).find("4 nodes  ·  2 components not understood, and kept");
    click_row(&mut app, "gate");
    enter(&mut app, "Position X", "4");
    enter(&mut app, "Roughness", "0.25");
    let expected = FOREIGN
        .replace("(0, 1, -3)", "(4.0, 1, -3)")
        .replace(r#"" /* oak */"#, r#"" /* oak */, roughness: 0.25"#);
    assert_eq!(saved(&mut app, &path), expected);

    // The hinge may mean this node, so it can still be found by its old name.
    click_row(&mut app, "key");
    control(app.tap(Key::F2), Key::KeyA).type_text("brass key").tap(Key::Enter);
    assert_eq!(saved(&mut app, &path), expected.replace(r#"name: "key""#, r#"name: "brass key", id: "key""#));
}

#[test]
fn seeded_runs_of_edits_and_as_many_undos_give_the_first_file() {
    for seed in 0..3 {
        let Session { mut app, path, folder: _folder } = editing(Some(FOREIGN));
        let (mut random, mut texts) = (Random::new(seed), vec![FOREIGN.to_owned()]);
        for _ in 0..40 {
            let tree = app.find("Nodes");
            let rows: Vec<_> =
                app.world().descendants(tree).filter_map(|row| app.world().locate(row)).collect();
            if !rows.is_empty() {
                app.wait(30).click_at(rows[random.range(0..rows.len())]);
            }
            let state = history(&app).state();
            match random.range(0..10) {
                0 => _ = app.click("Add").click("Box"),
                1 => _ = app.click("Add").click("Circle"),
                2 => _ = control(&mut app, Key::KeyD),
                3 => _ = control(&mut app, Key::KeyG),
                4 => _ = app.tap(Key::Delete),
                5 if !rows.is_empty() => _ = control(control(&mut app, Key::KeyC), Key::KeyV),
                6 => _ = app.chord(&[Key::AltLeft, Key::ArrowUp]),
                7 if !rows.is_empty() => _ = app.tap(Key::F2).type_text("gate").tap(Key::Enter),
                8 if !rows.is_empty() => enter(&mut app, "Position Y", &random.range(1..9).to_string()),
                _ if rows.is_empty() => {}
                _ => _ = app.drag(rows[random.range(0..rows.len())], rows[random.range(0..rows.len())] + 6.0),
            }
            if history(&app).state() != state {
                texts.push(text(&app));
                SceneDocument::parse(&text(&app), "").unwrap();
            }
        }
        assert!(texts.len() > 20, "only {} edits", texts.len());
        for before in texts.iter().rev().skip(1) {
            assert_eq!(text(control(&mut app, Key::KeyZ)), *before, "seed {seed}");
        }
        assert_eq!((saved(&mut app, &path), place(&app, "tag")), (FOREIGN.to_owned(), vec3(2.0, 1.5, 0.0)));
        for after in &texts[1..] {
            assert_eq!(text(redo(&mut app)), *after, "seed {seed}");
        }
    }
}

#[test]
fn a_drag_of_the_gizmo_snaps_is_one_step_and_can_be_cancelled() {
    let Session { mut app, .. } = editing(None);
    app.click("Add").click("Box");
    let [from, to] = [0.9, 3.0].map(|x| on_screen(&app, vec3(x, 0.5, 0.0)));
    app.move_to(from).press().move_to(to).tap(Key::Escape).release();
    assert_eq!((place(&app, "box").x, history(&app).undo_name()), (0.0, Some("Add Box")));
    app.drag(from, to);
    assert!(text(&app).contains("position: (2.0, 0.5, 0)"), "{}", text(&app));
    assert_eq!(place(control(&mut app, Key::KeyZ), "box").x, 0.0);
}

#[test]
fn clicks_and_boxes_select_and_a_drag_in_the_outline_reparents_in_place() {
    let Session { mut app, .. } = editing(Some(FOREIGN));
    let selected = |app: &Harness| -> Vec<usize> {
        app.world().get::<Tree>(app.find("Nodes")).unwrap().selection().flatten().collect()
    };
    let [gate, key] = ["gate", "key"].map(|name| on_screen(&app, place(&app, name)));
    assert_eq!(selected(app.click_at(key)), [1]);
    assert_eq!(selected(app.key_down(Key::ShiftLeft).click_at(gate).key_up(Key::ShiftLeft)), [0, 1]);
    assert!(selected(app.tap(Key::Escape)).is_empty());
    assert_eq!(selected(app.drag(gate - 120.0, gate + 5.0)), [0]);

    let [from, to] =
        ["key", "gate"].map(|label| app.world().locate(app.find_by_role(Role::TreeItem, label)).unwrap());
    app.drag(from, to);
    assert_eq!(app.world().parent(app.find("key")), Some(app.find("gate")));
    assert!(
        text(&app).contains("(2, -0.5, 3.0)") && place(&app, "tag") == vec3(2.0, 1.5, 0.0),
        "{}",
        text(&app)
    );
}

#[test]
fn playing_runs_a_copy_and_stopping_leaves_the_scene_as_it_was() {
    let Session { mut app, .. } = editing(None);
    app.click("Add").click("Ground").click("Add").click("Bouncing Ball").wait(60);
    let (before, ball) = (text(&app), app.find("bouncing-ball"));
    app.click("Play").wait(30);
    let stage = *viewfinder::extend::stages(app.world()).last().unwrap();
    let copy = app.world_mut().in_stage(stage, |cx| cx.find("bouncing-ball")).unwrap();
    assert!(copy != ball && app.world().world_position_3d(copy).unwrap().y < 2.0);
    app.click("Stop").wait(60);
    assert_eq!((place(&app, "bouncing-ball").y, text(&app)), (3.0, before));
    assert!(app.world().is_idle());
}

#[test]
fn any_registered_component_is_added_so_that_the_file_loads_or_else_is_refused() {
    let Session { app, .. } = editing(None);
    let mut app = app.tolerating_faults();
    let names: Vec<_> =
        types(app.world()).iter().filter(|it| it.is_registered()).map(|it| it.name().to_owned()).collect();
    app.click("Add").click("Empty");
    let (before, mut refused) = (text(&app), Vec::new());
    for (index, name) in names.iter().enumerate() {
        app.click("Add a Component").tap(Key::Home);
        (0..index).for_each(|_| _ = app.tap(Key::ArrowDown));
        app.tap(Key::Enter);
        let faults = app.take_faults();
        if text(&app) == before {
            assert!(
                faults.len() == 1 && faults[0].to_string().contains(&format!("cannot add {name}")),
                "{name}: {faults:?}"
            );
            refused.push(name);
            continue;
        }
        assert!(faults.is_empty(), "{name}: {faults:?}");
        let file = SceneFile::parse(&text(&app)).unwrap();
        Harness::new(move |cx: &mut Context| cx.spawn_scene(&file).map(drop));
        control(&mut app, Key::KeyZ);
    }
    assert!(refused.len() < names.len() / 4, "{refused:?}");
}

#[test]
fn a_failed_save_keeps_the_old_file_and_the_mark_and_anothers_change_is_noticed() {
    let Session { app, path, folder } = editing(Some(FOREIGN));
    let mut app = app.tolerating_faults();
    app.click("Add").click("Box");
    let theirs = FOREIGN.replace("harbour", "port");
    fs::write(&path, &theirs).unwrap();
    assert_eq!(saved(&mut app, &path), theirs);
    let nowhere = folder.path().join("level.ron/inside.ron");
    app.click("Cancel")
        .click("File")
        .click("Save As…")
        .script(&format!("answer-dialog {}", nowhere.display()))
        .wait(1);
    assert!(app.take_faults()[0].to_string().contains("cannot save"));
    assert_eq!(
        (app.world().window_title(), fs::read_to_string(&path).unwrap()),
        ("level.ron* — Editor", theirs)
    );
    assert!(!app.request_close().world().has_quit());
    assert!(
        text(app.click("Cancel").click("File").click("Revert").click("Discard").wait(1)).contains("port")
    );
}

#[test]
fn anothers_change_is_taken_up_while_nothing_is_unsaved_and_can_be_undone() {
    let Session { mut app, path, folder: _folder } = editing(Some(FOREIGN));
    fs::write(&path, FOREIGN.replace("(0, 1, -3)", "(5, 1, -3)")).unwrap();
    app.script("focus-lost").send(InputEvent::FocusGained).wait(1);
    assert_eq!((place(&app, "gate").x, history(&app).is_modified()), (5.0, false));
    assert_eq!((place(control(&mut app, Key::KeyZ), "gate").x, history(&app).is_modified()), (0.0, true));
}

#[test]
fn a_file_that_cannot_be_read_is_reported_with_its_line_and_the_open_one_stays() {
    let Session { app, folder, .. } = editing(Some(FOREIGN));
    let (mut app, bad) = (app.tolerating_faults(), folder.path().join("bad.ron"));
    fs::write(&bad, FOREIGN.replace("(2, 0.5, 0)", "(2, 0.5, oops)")).unwrap();
    app.send(InputEvent::FileDropped(bad)).wait(1);
    let fault = app.take_faults()[0].to_string();
    assert!(fault.contains("bad.ron") && fault.contains("line 11"), "{fault}");
    assert_eq!((app.world().window_title(), text(&app)), ("level.ron — Editor", FOREIGN.to_owned()));
}

#[test]
fn unsaved_work_is_offered_after_a_crash_and_not_after_it_was_saved() {
    let folder = TempDir::new().unwrap();
    let (path, saves) = (folder.path().join("level.ron"), folder.path().join("saves"));
    let flags = [Path::new("--saves"), &saves];
    fs::write(&path, FOREIGN).unwrap();
    let mut app = start(&[&path, flags[0], flags[1]]);
    let work = text(app.click("Add").click("Box").click("Add").click("Lamp").wait(150));
    drop(app);

    let mut app = start(&flags);
    assert_eq!(
        (text(app.click("Recover")), app.world().window_title()),
        (work.clone(), "level.ron* — Editor")
    );
    assert_eq!(saved(&mut app, &path), work);
    drop(app);

    let mut app = start(&flags);
    assert_eq!(app.wait(1).world().window_title(), "Untitled — Editor");
    let label = format!("level.ron — {}", folder.path().file_name().unwrap().display());
    assert_eq!(text(app.click("File").click("Open Recent").click(&label).wait(1)), work);
}

#[test]
fn a_mesh_of_another_kind_can_be_seen_and_a_component_can_be_removed() {
    let Session { mut app, .. } = editing(None);
    app.resize(1280.0, 2000.0).click("Add").click("Box").click("Remove Collider3d");
    app.click("Kind").click("Cylinder").click("Remove Material");
    assert!(text(&app).contains("Mesh(Cylinder(radius: 0.5, height: 2.0)),\n        ]"), "{}", text(&app));
    assert_eq!(app.world().bounds_3d(app.find("box")).unwrap().size().round(), vec3(1.0, 2.0, 1.0));
}

#[test]
fn stored_preferences_are_read() {
    let (saves, root) = (TempDir::new().unwrap(), Path::new(env!("CARGO_MANIFEST_DIR")));
    fs::copy(
        root.join("../../tests/stored/0.2/editor-preferences.ron"),
        saves.path().join("preferences.ron"),
    )
    .unwrap();
    let app = start(&[Path::new("--saves"), saves.path()]);
    let gizmos: Vec<_> = app.world().iter::<Gizmo>().map(|(_, gizmo)| gizmo.mode).collect();
    assert_eq!((gizmos, app.world().theme().is_dark()), (vec![GizmoMode::Turn; 2], false));
}

#[test]
fn a_copy_gets_a_name_of_its_own_and_a_font_and_a_display_stay_as_they_are_written() {
    let file = r#"(version: 1, nodes: [
        (name: "map", components: [Display(name: "map")], children: [
            (name: "title", components: [Text(text: "Map", style: (font: "Noto Serif"))]),
        ]),
    ])"#;
    let Session { mut app, folder: _folder, .. } = editing(Some(file));
    assert_eq!(app.wait(1).world().displays().count(), 1);
    click_row(&mut app, "map");
    click_row(app.tap(Key::ArrowRight), "title");
    control(control(&mut app, Key::KeyD), Key::KeyD).find_by_role(Role::TreeItem, "title-3");
    assert_eq!(app.world().get::<TextField>(app.find("Style Font")).unwrap().text(), "Noto Serif");
    let field = app.find("Style Font");
    app.world_mut().set_focus(field).unwrap();
    control(&mut app, Key::KeyA).type_text("Noto Sans").tap(Key::Enter);
    assert!(
        text(&app).contains(r#"font: "Noto Sans""#) && text(&app).contains(r#"Display(name: "map")"#),
        "{}",
        text(&app)
    );
}

#[test]
fn an_image_that_is_dragged_onto_a_mesh_becomes_its_texture() {
    let folder = TempDir::new().unwrap();
    let svg =
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="4" height="4"><rect width="4" height="4"/></svg>"#;
    fs::write(folder.path().join("oak.svg"), svg).unwrap();
    let mut app = start(&[&folder.path().join("level.ron")]);
    app.click("Add").click("Box").wait(5);
    let (before, to) = (text(&app), on_screen(&app, place(&app, "box")));
    let from = app.world().locate(app.find("oak.svg")).unwrap();
    app.drag(from, to).wait(1);
    assert!(
        text(&app).contains(r#"texture: "oak.svg""#) && history(&app).keys().len() == 1,
        "{}",
        text(&app)
    );
    assert_eq!(text(control(&mut app, Key::KeyZ)), before);
}

#[test]
fn pasting_an_empty_clipboard_does_nothing() {
    let mut session = editing(Some(FOREIGN));
    control(&mut session.app, Key::KeyV).send(InputEvent::Paste(" \n".into())).wait(1);
    assert_eq!(text(&session.app), FOREIGN);
}

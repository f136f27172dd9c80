use std::path::Path;

use serde::{Deserialize, Serialize};
use viewfinder::prelude::*;

const LEVEL: &str = r##"// A level.
(version: 1, later: {"a": [1, 2]}, nodes: [
    // The way in.
    (name: "gate", position: (0, 1, -3), components: [Mesh(Cuboid(size: (2, 2, 0.2)))]), // Oak.
    (name: "lever", size: (8, 8), glow: true, components: [Lever(opens: "gate", rust: 0.5), Unknown(r#"a "(" b"#, ')')], children: [
        (name: "knob", position: (4, 4)), /* soon /* more */ */
    ]),
])"##;

#[derive(Serialize, Deserialize)]
struct Lever {
    opens: NodeId,
    #[serde(default)]
    is_down: bool,
}

impl Component for Lever {}

fn showing(document: &SceneDocument) -> (Harness, NodeId) {
    let document = document.clone();
    let app = Harness::new(move |cx: &mut Context| {
        cx.register_component::<Lever>("Lever");
        let root = cx.spawn(LiveScene::new()).name("root").try_id()?;
        LiveScene::show(cx, root, &document).map(drop)
    });
    let root = app.find("root");
    (app, root)
}

/// Each node's name, its parent's, where it is, and the name of what its lever opens.
fn summary(cx: &Context, root: NodeId) -> Vec<String> {
    let line = |node| {
        let opens = cx.get::<Lever>(node).map(|lever| cx.name(lever.opens)).ok();
        let place = (cx.position(node).ok(), cx.position_3d(node).ok(), cx.is_self_visible(node));
        format!("{:?} {:?} {place:?} {opens:?}", cx.name(node), cx.parent(node).map(|it| cx.name(it)))
    };
    cx.descendants(root).map(line).collect()
}

#[test]
fn references_follow_a_renaming_and_stay_within_a_copy() {
    let mut document = SceneDocument::parse(LEVEL, "").unwrap();
    let (mut app, root) = showing(&document);
    let (cx, keys) = (app.world_mut(), document.keys());
    document.rename(cx, keys[0], "door").unwrap();
    let copies = document.paste(cx, &document.copy(cx, &keys).unwrap(), InsertAt::End).unwrap();
    assert_eq!(LiveScene::show(cx, root, &document).unwrap().len(), 3);
    let node = |key| cx.get::<LiveScene>(root).unwrap().node(key).unwrap();
    for pair in [&keys, &copies] {
        assert_eq!(cx.get::<Lever>(node(pair[1])).unwrap().opens, node(pair[0]));
    }
}

#[test]
fn a_field_that_a_component_does_not_read_survives_a_change_and_an_export() {
    let mut document = SceneDocument::parse(LEVEL, "").unwrap();
    let (mut app, root) = showing(&document);
    let (lever, key) = (app.find("lever"), document.keys()[1]);
    let cx = app.world_mut();
    cx.get_mut::<Lever>(lever).unwrap().is_down = true;
    cx.get::<LiveScene>(root).unwrap().keep_component(cx, &mut document, key, "Lever").unwrap();
    assert_eq!(document.to_text(), LEVEL.replace("rust: 0.5", "rust: 0.5, is_down: true"));
    assert!(cx.export_scene([root], "").unwrap().text.contains("rust: 0.5"));
}

#[test]
fn after_any_edits_the_text_reads_again_and_the_nodes_are_those_of_a_fresh_start() {
    for seed in 0..8 {
        let (mut document, mut random) = (SceneDocument::parse(LEVEL, "").unwrap(), Random::new(seed));
        let (mut app, root) = showing(&document);
        let mut earlier = vec![document.clone()];
        for _ in 0..40 {
            let (cx, keys) = (app.world_mut(), document.keys());
            let [key, other] = [(); 2].map(|()| keys[random.range(0..keys.len())]);
            let at = [InsertAt::End, InsertAt::Into(other), InsertAt::Before(other), InsertAt::After(other)];
            let at = at[random.range(0..at.len())];
            match random.range(0..7) {
                0 => document.rename(cx, key, ["gate", "a \"b\"", ""][random.range(0..3_usize)]).unwrap(),
                1 => _ = document.paste(cx, &document.copy(cx, &[key]).unwrap(), at).unwrap(),
                2 if document.children(None).len() > 1 => document.remove(cx, &[key]).unwrap(),
                3 => assert!(matches!(document.move_to(&[key], at), Ok(()) | Err(Error::ParentCycle))),
                4 => document.set(key, "visible", (random.range(0..2) == 0).then_some(false)).unwrap(),
                5 => document.remove_component(key, "Lever").unwrap(),
                _ => document = earlier[random.range(0..earlier.len())].clone(),
            }
            earlier.push(document.clone());
            LiveScene::show(cx, root, &document).unwrap();
            let text = document.to_text();
            let again = SceneDocument::parse(&text, "").unwrap_or_else(|why| panic!("{why} in {text}"));
            let (fresh, fresh_root) = showing(&again);
            assert_eq!(summary(cx, root), summary(fresh.world(), fresh_root), "seed {seed}: {text}");
            assert!(again.to_text() == text && text.contains("later: "));
        }
    }
}

#[test]
fn a_damaged_text_is_refused_or_else_kept_letter_for_letter() {
    let (mut random, mut kept) = (Random::new(0), 0);
    for _ in 0..3000 {
        let mut text = LEVEL.to_owned();
        let at = random.range(0..text.len());
        let end = (at + random.range(0..3_usize)).min(text.len());
        text.replace_range(
            at..end,
            ["", "(", "]", "\"", ",", "/*", "//", ":", "é", "'", "r#"][random.range(0..11_usize)],
        );
        if let Ok(document) = SceneDocument::parse(&text, "") {
            assert_eq!(document.to_text(), text);
            kept += 1;
        }
    }
    assert!((300..2700).contains(&kept), "{kept}");
}

#[test]
fn stored_recent_files_and_unsaved_work_are_read() {
    let (saves, stored) =
        (tempfile::tempdir().unwrap(), Path::new(env!("CARGO_MANIFEST_DIR")).join("stored/0.2"));
    for (folder, name) in [("", "recent-ron.ron"), ("unsaved/0", "unsaved-ron.ron")] {
        std::fs::create_dir_all(saves.path().join(folder)).unwrap();
        std::fs::copy(stored.join(name), saves.path().join(folder).join(name)).unwrap();
    }
    let scene = |cx: &mut Context| cx.spawn(DocumentKit::<SceneDocument>::new()).finish();
    let mut app = Harness::with_app(App::new("Levels"), &["--saves", saves.path().to_str().unwrap()], scene);
    let cx = app.click("Recover").world();
    let document = cx.service::<UndoHistory<SceneDocument>>().unwrap();
    assert_eq!((document.name(document.keys()[0]), document.is_modified()), (Some("box"), true));
    assert_eq!(
        cx.service::<DocumentFile<SceneDocument>>().unwrap().recent(),
        [Path::new("/levels/harbour.ron")]
    );
}

use serde_json::{Value, json};
use tempfile::TempDir;
use viewfinder::prelude::*;

use crate::process::{app, stderr};

/// A triangle that the clip "Lift" takes from 0 up to 1 in a second, and that an unnamed clip holds at (1, 0, 0). Its
/// buffer is the numbers 0, 0, 0, 1, 0, 0, 0, 1, 0.
fn lift() -> (String, TempDir) {
    let floats = |offset: u32, count: u32, kind: &str| json!({ "bufferView": 0, "byteOffset": 4 * offset, "componentType": 5126, "count": count, "type": kind });
    let clip = |name: Value, input: u32, output: u32| {
        let channel = json!({ "sampler": 0, "target": { "node": 0, "path": "translation" } });
        json!({ "name": name, "channels": [channel], "samplers": [{ "input": input, "output": output }] })
    };
    let mut rise = floats(0, 2, "VEC3");
    rise["bufferView"] = json!(1);
    let file = json!({
        "asset": { "version": "2.0" },
        "nodes": [{ "name": "cabin", "mesh": 0, "children": [1] }, { "name": "lamp", "translation": [0, 2, 0] }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 } }] }],
        "animations": [clip(json!("Lift"), 1, 2), clip(Value::Null, 3, 4)],
        "accessors": [floats(0, 3, "VEC3"), floats(2, 2, "SCALAR"), rise, floats(0, 1, "SCALAR"), floats(3, 1, "VEC3")],
        "bufferViews": [{ "buffer": 0, "byteLength": 36 }, { "buffer": 0, "byteLength": 36, "byteStride": 24 }],
        "buffers": [{ "byteLength": 36, "uri": "data:;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA" }],
    });
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("lift.gltf");
    std::fs::write(&path, file.to_string()).unwrap();
    (path.to_str().unwrap().to_owned(), folder)
}

fn joints(app: &mut Harness) -> Value {
    serde_json::from_str::<Value>(&app.dump()).unwrap()["joints"].take()
}

#[test]
fn the_flags_play_or_hold_a_clip_and_the_dump_has_the_posed_nodes() {
    let (path, _folder) = lift();
    let cases: [(&[&str], _, _); 6] = [
        (&[], [0.0, 0.0], true),
        (&["--animation", "Lift"], [0.0, 0.5], false),
        (&["--animation", "0", "--time", "0.25"], [0.0, 0.25], true),
        (&["--animation", "Lift", "--time", "9"], [0.0, 1.0], true),
        (&["--time", "0.75"], [0.0, 0.75], true),
        (&["--animation", "1"], [1.0, 0.0], true),
    ];
    for (flags, [x, y], is_idle) in cases {
        let mut app = Harness::with_app(viewer::app(), &[&[&*path], flags].concat(), viewer::scene());
        assert_eq!(
            joints(app.wait(30)),
            json!({ "cabin": [x, y, 0.0], "lamp": [x, y + 2.0, 0.0] }),
            "{flags:?}"
        );
        assert_eq!(app.wait(60).world().is_idle(), is_idle, "{flags:?}");
    }
}

#[test]
fn the_panel_chooses_pauses_and_scrubs_a_clip() {
    let (path, _folder) = lift();
    let mut app = Harness::with_app(viewer::app(), &[&path], viewer::scene());
    let height = |app: &mut Harness| joints(app)["cabin"][1].as_f64().unwrap();
    assert_eq!(height(app.click("Lift").wait(15).click("Pause").wait(30)), 0.25);
    assert_eq!(app.value::<Slider>("Time"), 0.25);
    assert_eq!(height(app.click("Time").tap(Key::End).wait(5)), 1.0);
    assert_eq!(height(app.click("Play").wait(30)), 0.5);
    assert_eq!(height(app.click("Rest pose").wait(5)), 0.0);
}

#[test]
fn a_clip_that_the_model_lacks_is_a_failure_that_offers_the_nearest() {
    let (path, folder) = lift();
    for (clip, words) in [("lift", r#"did you mean "Lift""#), ("2", "the model has 2")] {
        let output =
            app("viewer", folder.path()).args([&path, "--headless", "--animation", clip]).output().unwrap();
        assert!(output.status.code() == Some(1) && stderr(&output).contains(words), "{}", stderr(&output));
    }
}

use std::path::Path;

use image::{Rgba, RgbaImage};
use tempfile::TempDir;
use viewfinder::prelude::*;

use super::color_at;
use crate::process::{app, stderr};

const GREY: [u8; 3] = [128; 3];

/// A green triangle with positions only: (0, 0, 0), (1, 0, 0) and (0, 1, 0).
const TRIANGLE: &str = r#"{
    "asset": { "version": "2.0" },
    "nodes": [{ "mesh": 0 }],
    "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 }, "material": 0 }] }],
    "materials": [{ "pbrMetallicRoughness": { "baseColorFactor": [0, 1, 0, 1], "metallicFactor": 0 } }],
    "accessors": [{ "bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3" }],
    "bufferViews": [{ "buffer": 0, "byteLength": 36 }],
    "buffers": [{ "byteLength": 36, "uri": "data:;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA" }]
}"#;

fn write_png(path: &Path, width: u32, height: u32, pixel: impl Fn(u32, u32) -> [u8; 4]) {
    RgbaImage::from_fn(width, height, |x, y| Rgba(pixel(x, y))).save(path).unwrap();
}

fn open(path: &Path) -> Harness {
    Harness::with_app(viewer::app(), &[path.to_str().unwrap(), "--size", "401x300"], viewer::scene())
}

fn open_text(name: &str, text: &str) -> (Harness, TempDir) {
    let folder = TempDir::new().unwrap();
    std::fs::write(folder.path().join(name), text).unwrap();
    (open(&folder.path().join(name)), folder)
}

fn error_shown(app: &mut Harness) -> String {
    let label = app.find("error");
    app.world().get::<Label>(label).unwrap().text()
}

#[test]
fn a_small_image_is_centred_on_grey_pixel_for_pixel() {
    let folder = TempDir::new().unwrap();
    let pixel =
        |x: u32, y: u32| [x as u8 * 8, y as u8 * 8, (x + y) as u8 % 2 * 255, if x == 5 { 0 } else { 255 }];
    write_png(&folder.path().join("größe 1.png"), 32, 20, pixel);
    let picture = open(&folder.path().join("größe 1.png")).pixels();
    for (x, y) in (180..220).flat_map(|x| (136..164).map(move |y| (x, y))) {
        let inside = ((184..216).contains(&x) && (140..160).contains(&y)).then(|| pixel(x - 184, y - 140));
        let expected = inside.filter(|color| color[3] > 0).unwrap_or([128, 128, 128, 255]);
        assert_eq!(picture.pixel(x, y).map(Color::to_array), Some(expected), "at {x}, {y}");
    }
}

#[test]
fn an_svg_stays_sharp_as_the_wheel_zooms_in_and_a_bad_one_names_its_line() {
    let drawing =
        "<svg viewBox='0 0 21 20'><path d='M0 0H21V20H0z' fill='#f00'/><path d='M0 0H10.5V20H0z'/></svg>";
    let (mut app, _folder) = open_text("halves.svg", drawing);
    app.move_to([200.5, 150.0]).wheel([0.0, 15.0]);
    assert_eq!([198, 202].map(|x| color_at(&mut app, x, 150)), [[0; 3], [255, 0, 0]]);

    let (mut app, _folder) = open_text("bad.svg", "<svg>\n<g></svg>");
    assert!(error_shown(&mut app).contains("line 2"));
}

#[test]
fn a_large_image_is_fitted_and_the_wheel_zooms_about_the_pointer() {
    let folder = TempDir::new().unwrap();
    write_png(&folder.path().join("wide.png"), 1000, 100, |_, _| [0, 0, 200, 255]);
    let mut app = open(&folder.path().join("wide.png"));
    assert_eq!([5, 200, 395].map(|x| color_at(&mut app, x, 150)), [GREY, [0, 0, 200], GREY]);
    let (image, pointer, fitted) = (app.find("image"), vec2(120.0, 145.0), app.position("image"));
    let before = app.world().to_local(image, pointer).unwrap();
    app.move_to(pointer).wheel([0.0, 5.0]);
    assert!(app.world().to_local(image, pointer).unwrap().abs_diff_eq(before, 0.01));
    assert_eq!(color_at(&mut app, 395, 150), [0, 0, 200]);
    assert_eq!(app.tap(Key::KeyF).assert_replays().position("image"), fitted);
}

#[test]
fn a_gltf_triangle_with_positions_only_is_framed_lit_and_in_its_base_colour() {
    let (mut app, _folder) = open_text("triangle.gltf", TRIANGLE);
    let eye = app.find("eye");
    let seen = |app: &Harness, point| app.world().project(eye, point).unwrap().unwrap();
    let screen = Rect::from_size(app.world().screen_size());
    assert!([Vec3::ZERO, Vec3::X, Vec3::Y].iter().all(|&corner| screen.contains(seen(&app, corner))));
    let middle = seen(&app, vec3(0.3, 0.3, 0.0));
    let [red, green, blue] = color_at(&mut app, middle.x as u32, middle.y as u32);
    assert!(green > 180 && red < 70 && blue < 70, "{red}, {green}, {blue}");
    let before = seen(&app, Vec3::X);
    app.drag([50.0, 50.0], [150.0, 50.0]).wait(2);
    assert!(seen(&app, Vec3::X).distance(before) > 5.0);
}

/// The triangle, matt and grey, with two cameras and one light of this kind 2 m in front of it.
fn lit_triangle(light: &str, flags: &[&str]) -> Harness {
    let extras = format!(
        r#""cameras": [
            {{ "type": "orthographic", "orthographic": {{ "xmag": 1, "ymag": 0.1, "znear": 0, "zfar": 9 }} }},
            {{ "type": "perspective", "name": "Away", "perspective": {{ "yfov": 1, "znear": 0.1 }} }}
        ],
        "extensions": {{ "KHR_lights_punctual": {{ "lights": [{light}] }} }},
        "nodes": [
            {{ "mesh": 0 }},
            {{ "camera": 0, "translation": [0.25, 0.25, 2], "extensions": {{ "KHR_lights_punctual": {{ "light": 0 }} }} }},
            {{ "camera": 1, "translation": [0, 0, -1] }}
        ],"#
    );
    let text = TRIANGLE
        .replace(r#""nodes": [{ "mesh": 0 }],"#, &extras)
        .replace("[0, 1, 0, 1]", "[0.5, 0.5, 0.5, 1]");
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("lit.gltf");
    std::fs::write(&path, text).unwrap();
    Harness::with_app(
        viewer::app(),
        &[&[path.to_str().unwrap(), "--size", "401x300"], flags].concat(),
        viewer::scene(),
    )
}

#[test]
fn a_models_lights_have_their_physical_strength_at_the_exposure_that_is_given() {
    let flags = ["--camera", "0", "--environment", "none", "--tone-map", "none", "--exposure", "0.01"];
    let lights = [
        r#"{ "type": "directional", "intensity": 314.16 }"#,
        r#"{ "type": "point", "intensity": 1256.6 }"#,
        r#"{ "type": "spot", "intensity": 1256.6, "spot": { "innerConeAngle": 0.01, "outerConeAngle": 0.02 } }"#,
    ];
    for light in lights {
        let mut app = lit_triangle(light, &flags);
        // Half of the light comes back, which is 188 in sRGB. The surface's own gloss may move that a little.
        let [middle, aside] = [200, 100].map(|x| color_at(&mut app, x, 150)[0]);
        assert!(middle.abs_diff(188) <= 4, "{middle} under {light}");
        assert_eq!(aside == 0, light.contains("spot"), "{aside} under {light}");
    }
    let fitted = color_at(&mut lit_triangle(lights[0], &flags[..2]), 200, 150)[0];
    assert!((150..235).contains(&fitted), "{fitted}");
}

#[test]
fn the_panel_switches_between_cameras_and_h_hides_it() {
    let mut app = lit_triangle(
        r#"{ "type": "point", "intensity": 0 }"#,
        &["--environment", "white", "--tone-map", "none"],
    );
    let looks_from = |app: &mut Harness| {
        let world = app.wait(1).world();
        world.get::<ModelCamera>(world.eye_of(world.screen()).unwrap()).ok().map(|camera| camera.index)
    };
    assert!(looks_from(&mut app).is_none() && app.world().find("floor").is_err());
    assert_eq!(looks_from(app.click("1: Away")), Some(1));
    assert_eq!(color_at(&mut app, 200, 150), [255; 3]);
    assert_eq!(looks_from(app.click("Camera 0")), Some(0));
    assert!(color_at(&mut app, 200, 150)[0].abs_diff(190) <= 4);
    assert_eq!(looks_from(app.click("Orbit")), None);
    let panel = app.tap(Key::KeyH).wait(1).find("cameras");
    assert!(!app.world().is_shown(panel));
}

#[test]
fn a_wrong_flag_is_a_wrong_call_and_a_missing_camera_or_environment_is_a_failure() {
    let folder = TempDir::new().unwrap();
    std::fs::write(folder.path().join("a.gltf"), TRIANGLE).unwrap();
    let cases = [
        (["--tone-map", "aces"], 2, "neutral or none"),
        (["--exposure", "NaN"], 2, "above zero"),
        (["--camera", "0"], 1, "no camera 0"),
        (["--environment", "gone.hdr"], 1, "gone.hdr"),
    ];
    for (flag, status, cause) in cases {
        let mut command = app("viewer", folder.path());
        let output = command.args(["a.gltf", "--headless", "--size", "64x64"]).args(flag).output().unwrap();
        assert!(
            output.status.code() == Some(status) && stderr(&output).contains(cause),
            "{}",
            stderr(&output)
        );
    }
}

#[test]
fn a_scene_file_is_shown_anew_when_it_changes_and_kept_when_it_breaks() {
    let scene =
        |color| format!("(version: 1, nodes: [\n(size: (50, 50), components: [Shape(color: \"{color}\")])])");
    let (mut app, folder) = open_text("level.ron", &scene("#f00"));
    assert_eq!(color_at(&mut app, 20, 20), [255, 0, 0]);
    for (color, error) in [("#00f", ""), ("blue?", "line 2, column 44"), ("#00f", "")] {
        std::fs::write(folder.path().join("level.ron"), scene(color)).unwrap();
        app.world().reload(folder.path().join("level.ron"));
        assert_eq!(color_at(app.wait(1), 20, 20), [0, 0, 255]);
        assert_eq!(error_shown(&mut app).split(':').next(), Some(error));
    }
}

#[test]
fn a_dropped_file_takes_the_place_of_the_last_and_leaves_nothing_of_it() {
    let (mut app, folder) = open_text("triangle.gltf", TRIANGLE);
    let before = app.world().counts();
    write_png(&folder.path().join("a.png"), 8, 8, |_, _| [9, 9, 9, 255]);
    let mut drop = |name: &str| {
        app.send(InputEvent::FileDropped(folder.path().join(name)));
        (color_at(&mut app, 200, 149), error_shown(&mut app), app.world().counts())
    };
    assert_eq!(drop("a.png").0, [9; 3]);
    assert!(drop("none.png").1.contains("there is no file"));
    assert_eq!(drop("triangle.gltf").2, before);
}

#[test]
fn headless_it_exits_with_1_and_one_message_if_the_file_cannot_be_loaded() {
    let folder = TempDir::new().unwrap();
    write_png(&folder.path().join("good.png"), 8, 8, |_, _| [9; 4]);
    std::fs::write(folder.path().join("bad.ron"), "(version: 1,\n nodes: [(nmae: \"a\")])").unwrap();
    let run =
        |file| app("viewer", folder.path()).args([file, "--headless", "--size", "64x64"]).output().unwrap();
    assert!(run("good.png").status.success());
    for (file, cause) in [("bad.ron", "line 2, column 11"), ("none.glb", "there is no file")] {
        let output = run(file);
        let lines: Vec<_> =
            stderr(&output).lines().filter(|line| line.contains(file)).map(String::from).collect();
        assert!(matches!(&lines[..], [line] if line.contains(cause)), "{lines:?}");
        assert_eq!(output.status.code(), Some(1));
    }
}

#[test]
#[cfg(target_os = "linux")]
fn in_a_real_window_an_image_follows_its_file() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("live.png");
    write_png(&path, 40, 40, |_, _| [200, 0, 0, 255]);
    let mut window =
        crate::real_window::RealWindow::open("viewer", &[path.to_str().unwrap(), "--size", "400x300"]);
    window.await_color(200, 150, [200, 0, 0]);
    write_png(&path, 80, 40, |_, _| [0, 200, 0, 255]);
    window.await_color(235, 150, [0, 200, 0]);
    window.close();
}

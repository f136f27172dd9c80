use serde_json::{Value, json};
use viewfinder_core::internal::files::png_data_uri;
use viewfinder_core::{Color, Image, NodeId, Random, Result, World};

use crate::*;

/// A triangle's positions, then normalised colours in bytes, then three indices.
fn buffer() -> Vec<u8> {
    let positions = [0.0_f32, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0].map(f32::to_le_bytes).concat();
    [positions, vec![255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255], vec![2, 0, 1, 0]].concat()
}

fn triangle() -> Value {
    json!({
        "asset": { "version": "2.0" },
        "scenes": [{ "nodes": [0] }],
        "nodes": [{ "mesh": 0, "name": "first" }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 } }] }],
        "accessors": [
            { "bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3" },
            { "bufferView": 0, "byteOffset": 36, "componentType": 5121, "normalized": true, "count": 3, "type": "VEC4" },
            { "bufferView": 0, "byteOffset": 48, "componentType": 5121, "count": 3, "type": "SCALAR" },
            { "bufferView": 1, "componentType": 5126, "count": 3, "type": "VEC2" },
        ],
        "bufferViews": [{ "buffer": 0, "byteLength": 52 }, { "buffer": 0, "byteLength": 36, "byteStride": 12 }],
        "buffers": [{ "byteLength": 52, "uri": "the%20d%C3%A4ta.bin" }],
    })
}

fn changed(mut document: Value, changes: &[(&str, Value)]) -> Value {
    for (pointer, value) in changes {
        let (parent, key) = pointer.rsplit_once('/').unwrap();
        document.pointer_mut(parent).unwrap()[key] = value.clone();
    }
    document
}

fn load_bytes(bytes: Vec<u8>) -> Result<Model> {
    let mut world = World::default();
    world.embed_asset("models/the däta.bin", buffer().leak());
    world.embed_asset("models/a.gltf", bytes.leak());
    world.load_now::<Model>("models/a.gltf").loaded().map(|model| Model::clone(&model))
}

fn load(changes: &[(&str, Value)]) -> Result<Model> {
    load_bytes(changed(triangle(), changes).to_string().into_bytes())
}

fn spawn(changes: &[(&str, Value)]) -> (World, NodeId) {
    let mut world = World::default();
    world.spawn(load(changes).unwrap()).try_id().unwrap();
    let first = world.find("first").unwrap();
    (world, first)
}

fn glb() -> Vec<u8> {
    let text = changed(triangle(), &[("/buffers/0/uri", Value::Null)]).to_string();
    let size = |size: usize| (size as u32).to_le_bytes();
    let head = [*b"glTF", size(2), size(28 + text.len() + 52), size(text.len()), *b"JSON"].concat();
    [&head, text.as_bytes(), &size(52), b"BIN\0", &buffer()].concat()
}

#[test]
fn a_triangle_with_positions_only_gets_a_computed_normal_from_a_gltf_or_a_glb() {
    let with_bom = format!("\u{FEFF}{:#}", triangle()).replace('\n', "\r\n").into_bytes();
    for model in [load(&[]), load_bytes(glb()), load_bytes(with_bom)] {
        let mut world = World::default();
        world.spawn(model.unwrap());
        let data = world.get::<Mesh>(world.find("first").unwrap()).unwrap().to_data();
        assert_eq!((data.positions, data.normals), (vec![Vec3::ZERO, Vec3::X, Vec3::Y], vec![Vec3::Z; 3]));
    }
}

#[test]
fn colours_indices_strides_and_sparse_values_are_read() {
    let indices = json!({ "bufferView": 0, "byteOffset": 48, "componentType": 5121 });
    let (world, node) = spawn(&[
        ("/meshes/0/primitives/0/attributes", json!({ "POSITION": 0, "COLOR_0": 1, "TEXCOORD_0": 3 })),
        ("/meshes/0/primitives/0/indices", json!(2)),
        (
            "/accessors/3/sparse",
            json!({ "count": 1, "indices": indices, "values": { "bufferView": 0, "byteOffset": 12 } }),
        ),
    ]);
    let data = world.get::<Mesh>(node).unwrap().to_data();
    assert_eq!(data.positions, [Vec3::Y, Vec3::ZERO, Vec3::X]);
    assert_eq!(data.colors, [Color::rgb(0, 0, 255), Color::rgb(255, 0, 0), Color::rgb(0, 255, 0)]);
    assert_eq!(data.uvs, [glam::Vec2::X, glam::Vec2::ZERO, glam::Vec2::X]);
}

#[test]
fn a_material_keeps_its_colour_textures_and_alpha_mode() {
    let image = png_data_uri(&Image::new(2, 2, Color::rgb(0, 51, 0)).unwrap()).unwrap();
    let moved = json!({ "index": 0, "extensions": { "KHR_texture_transform": { "offset": [0.5, 0], "scale": [2, 2] } } });
    let pbr = json!({ "baseColorFactor": [1, 0, 0, 1], "baseColorTexture": moved, "metallicRoughnessTexture": { "index": 0 } });
    for (mode, blending) in
        [("OPAQUE", Blending::Opaque), ("MASK", Blending::Cutout(0.5)), ("BLEND", Blending::SeeThrough)]
    {
        let (world, node) = spawn(&[
            ("/images", json!([{ "uri": image }])),
            ("/samplers", json!([{ "wrapS": 33071, "wrapT": 33071, "magFilter": 9728 }])),
            ("/textures", json!([{ "source": 0, "sampler": 0 }])),
            (
                "/materials",
                json!([{ "pbrMetallicRoughness": pbr, "normalTexture": { "index": 0 }, "alphaMode": mode }]),
            ),
            ("/materials/0/extensions", json!({ "KHR_materials_unlit": {} })),
            ("/meshes/0/primitives/0/material", json!(0)),
            ("/meshes/0/primitives/0/attributes/TEXCOORD_0", json!(3)),
        ]);
        let material = world.get::<Material>(node).unwrap();
        assert_eq!(
            (material.color, material.blending, material.unlit),
            (Color::rgb(255, 0, 0), blending, true)
        );
        assert_eq!((material.wrap, material.filter), (TextureWrap::Clamp, TextureFilter::Nearest));
        assert!(material.texture.is_some() && material.texture == material.normal_map);
        assert!(material.metallic == 0.0 && (material.roughness - 0.2).abs() < 1e-3);
        assert_eq!(world.get::<Mesh>(node).unwrap().to_data().uvs[1], glam::vec2(2.5, 0.0));
    }
}

#[test]
fn the_hierarchy_composes_for_drawing_and_for_collision() {
    let matrix = [2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 2, 0, 10, 0, 0, 1];
    let nodes = json!([{ "matrix": matrix, "children": [1] }, { "name": "first", "mesh": 0, "translation": [0, 0, -1] }]);
    let (world, node) = spawn(&[("/nodes", nodes.clone())]);
    assert_eq!(
        world.bounds_3d(node),
        Some(Bounds3d::from_corners(vec3(10.0, 0.0, -2.0), vec3(12.0, 2.0, -2.0)))
    );
    let solid = load(&[("/nodes", nodes)]).unwrap().to_collision_mesh().unwrap();
    assert_eq!(solid.vertices(), [vec3(10.0, 0.0, -2.0), vec3(12.0, 0.0, -2.0), vec3(10.0, 2.0, -2.0)]);
}

#[test]
fn a_fitted_collider_takes_the_triangles_of_a_model_when_that_arrives() {
    let mut world = World::default();
    world.embed_asset("a.glb", glb().leak());
    let handle = world.load::<Model>("a.glb");
    let wall = world
        .spawn((handle, Collider3d::fitted(), Transform3d::at(0.0, 0.0, -3.0).scaled(2.0, 2.0, 2.0)))
        .id();
    world.tick();
    let hit = |world: &mut World, x| {
        let ray = Ray::new(vec3(x, 0.5, 0.0), Vec3::NEG_Z).unwrap();
        world.cast_ray(&ray, BodyFilter::new()).map(|hit| (hit.node, hit.distance))
    };
    assert_eq!([hit(&mut world, 1.4), hit(&mut world, 1.6)], [Some((wall, 3.0)), None]);
}

#[test]
fn skins_animations_and_lines_are_left_out_with_a_warning() {
    let model = load(&[
        ("/skins", json!([{ "joints": [0] }])),
        ("/animations", json!([{ "channels": [], "samplers": [] }])),
        ("/meshes/0/primitives/0/mode", json!(1)),
    ]);
    let warnings = model.unwrap().warnings().collect::<Vec<_>>().join("; ");
    assert!(["skins", "animations", "lines"].iter().all(|word| warnings.contains(word)), "{warnings}");
}

#[test]
fn a_bad_model_is_refused_by_its_cause() {
    let cases = [
        ("/extensionsRequired", json!(["KHR_draco_mesh_compression"]), "KHR_draco_mesh_compression"),
        ("/asset/version", json!("1.0"), "glTF 1.0"),
        ("/nodes/0/children", json!([0]), "own ancestor"),
        ("/nodes/0/mesh", json!(7), "no mesh 7"),
        ("/accessors/0/count", json!(6), "beyond its buffer view"),
        ("/accessors/0/count", json!(u64::MAX), "limited"),
        ("/accessors/0/type", json!("MAT4"), "wrong type"),
        ("/bufferViews/0/byteLength", json!(53), "cut off"),
        ("/buffers/0/uri", json!("gone.bin"), "gone.bin"),
        ("/buffers/0/uri", json!("file:a.bin"), "only relative paths"),
        ("/buffers/0/uri", json!("data:;base64,???"), "base64"),
    ];
    for (pointer, value, cause) in cases {
        let message = load(&[(pointer, value)]).unwrap_err().to_string();
        assert!(message.contains(cause) && message.contains("a.gltf"), "{message}");
    }
    let whole = glb();
    for length in (0..whole.len()).step_by(7) {
        let message = load_bytes(whole[..length].to_vec()).unwrap_err().to_string();
        assert!(message.contains("cut off"), "{message}");
    }
}

#[test]
fn a_mutated_model_never_panics() {
    let (mut random, whole) = (Random::new(3), glb());
    for _ in 0..1000 {
        let mut bytes = whole.clone();
        for _ in 0..3 {
            let at = random.range(0..bytes.len());
            let is_text = (20..bytes.len() - 60).contains(&at);
            let digit = (at..bytes.len()).find(|&at| is_text && bytes[at].is_ascii_digit());
            bytes[digit.unwrap_or(at)] =
                if is_text { b'0' + random.range(0..7_usize) as u8 } else { random.bits() as u8 };
        }
        match load_bytes(bytes) {
            Ok(model) => assert!(World::default().spawn(model).try_id().is_ok()),
            Err(error) => assert!(!error.to_string().contains("panicked"), "{error}"),
        }
    }
}

#[test]
fn a_missing_model_shows_a_cube_until_its_file_is_there() {
    let mut world = World::default();
    let handle = world.load::<Model>("a.glb");
    let node = world.spawn(handle).id();
    world.tick();
    assert_eq!(world.bounds_3d(node), Some(Bounds3d::from_corners(Vec3::splat(-0.5), Vec3::splat(0.5))));
    world.embed_asset("a.glb", glb().leak());
    world.reload("a.glb");
    world.tick();
    assert_eq!(world.bounds_3d(node), Some(Bounds3d::from_corners(Vec3::ZERO, vec3(1.0, 1.0, 0.0))));
}

//! What alpha does to a surface and to its shadow, and how textures wrap.

use serde_json::{Value, json};
use viewfinder::Pixels;
use viewfinder::prelude::*;
use viewfinder_core::internal::files::png_data_uri;

use super::{color_at, is_like, mean, start};
use crate::drawing::keep_picture;

const ORANGE: Color = Color::hex(0xC87828);

/// Wires that cover 23% of it, and have this alpha where the gaps have that.
fn fence(wire: f32, gap: f32) -> Image {
    let is_wire = |at: u32| at % 16 < 2;
    let color = |x, y| Color::WHITE.with_alpha(if is_wire(x) || is_wire(y) { wire } else { gap });
    Image::from_fn(256, 256, color).unwrap()
}

/// Looks at a black screen from +z, where a metre is a pixel.
fn facing(size: &str, height: f32, multisampled: bool) -> Harness {
    start(size, move |cx: &mut Context| {
        cx.set_background(cx.screen(), Color::BLACK)?;
        cx.spawn(Eye::orthographic(height).multisampled(multisampled)).at_xyz(0.0, 0.0, 5.0).finish()
    })
}

#[test]
fn a_cutout_covers_the_same_share_from_afar() {
    let cases = [
        (fence(1.0, 0.0), 0.5, 0.234, 0.03),
        (fence(1.0, 0.0), 0.1, 0.234, 0.03),
        (fence(1.0, 0.0), 0.9, 0.234, 0.03),
        (fence(0.0, 1.0), 0.5, 0.766, 0.03),
        (fence(0.8, 0.2), 0.5, 0.234, 0.05),
        (fence(0.4, 0.4), 0.5, 0.0, 0.001),
        (fence(0.6, 0.6), 0.5, 1.0, 0.001),
    ];
    for multisampled in [true, false] {
        let mut app = facing("64x64", 64.0, multisampled);
        let node = app.world_mut().spawn(()).id();
        for (index, (image, threshold, share, tolerance)) in cases.iter().enumerate() {
            for side in [40_u8, 12] {
                let panel = Mesh::panel(side.into(), side.into());
                app.world_mut()
                    .insert(node, (panel, Material::textured(image).cutout(*threshold).unlit()))
                    .unwrap();
                let covered = mean(&app.pixels(), vec2(32.0, 32.0), side, |color| color.to_linear().x);
                assert!((covered - share).abs() <= *tolerance, "case {index}, {side} wide: {covered}");
            }
        }
    }
}

#[test]
fn a_partly_covered_pixel_of_a_cutout_lets_through_only_what_is_behind_it() {
    let mut app = facing("64x64", 64.0, true);
    let world = app.world_mut();
    let screen = world.screen();
    world.set_background(screen, Color::rgb(255, 0, 0)).unwrap();
    let wires = Material::textured(&fence(1.0, 0.0)).color(Color::BLACK).cutout(0.5).unlit();
    world.spawn((Mesh::panel(40.0, 40.0), wires));
    let red = mean(&app.pixels(), vec2(32.0, 32.0), 40, |color| color.to_linear().x);
    assert!((red - 0.766).abs() < 0.03, "{red}");
}

#[test]
fn a_shadow_is_as_dense_as_what_casts_it() {
    let mut app = start("160x160", |cx: &mut Context| {
        cx.spawn(Eye::orthographic(8.0).tone_map(ToneMap::None))
            .at_xyz(0.0, 10.0, 0.0)
            .looking_at(Vec3::ZERO);
        let mut sun = DirectionalLight::new(vec3(1.0, -1.0, 0.0)).shadows(12.0);
        sun.shadow_resolution = 512;
        cx.spawn(sun);
        cx.spawn((Mesh::plane(8.0, 8.0), Material::default().roughness(1.0))).finish()
    });
    // The caster is three metres up, so its shadow falls three metres to its right.
    let light = |app: &mut Harness| mean(&app.pixels(), vec2(110.0, 80.0), 20, |color| color.to_linear().x);
    let unshaded = light(&mut app);
    let glass = |alpha| Material::new(Color::WHITE.with_alpha(alpha));
    let cases = [
        (glass(1.0), 1.0, 1.0),
        (glass(0.0), 1.0, 0.0),
        (glass(1.0), 0.02, 0.02),
        (glass(0.5), 1.0, 0.5),
        (glass(0.5), 0.5, 0.25),
        (Material::textured(&fence(0.3, 0.3)).see_through(), 1.0, 0.3),
        (Material::textured(&fence(1.0, 0.0)).cutout(0.5), 1.0, 0.234),
        (Material::textured(&fence(0.6, 0.6)).cutout(0.5), 1.0, 1.0),
        (Material::textured(&fence(0.0, 0.0)), 0.5, 0.5),
    ];
    for (index, (material, opacity, density)) in cases.into_iter().enumerate() {
        // A box has two faces in the way of the light, and must count once.
        let mesh =
            if material.texture.is_some() { Mesh::plane(2.0, 2.0) } else { Mesh::cuboid(2.0, 0.1, 2.0) };
        let caster = (mesh, material, Group::new().with_opacity(opacity));
        let caster = app.world_mut().spawn(caster).at_xyz(-1.5, 3.0, 0.0).id();
        let found = 1.0 - light(&mut app) / unshaded;
        assert!((found - density).abs() < 0.03, "case {index}: {found}");
        app.world_mut().despawn(caster);
    }
}

#[test]
fn see_through_and_cut_out_meshes_do_not_shade_themselves() {
    let mut app = start("640x360", |cx: &mut Context| {
        cx.spawn((
            Sky::default(),
            AmbientLight::default(),
            DirectionalLight::new(vec3(0.5, -0.7, -0.5)).shadows(20.0),
        ));
        cx.spawn((Mesh::plane(80.0, 80.0), Material::new(Color::hex(0x9DB58A))));
        let wires =
            Material::textured(&fence(1.0, 0.0)).color(Color::hex(0x505860)).cutout(0.5).double_sided();
        let along = Quat::from_rotation_y(1.3);
        cx.spawn((Mesh::panel(40.0, 2.0), wires.tiled(20.0, 1.0))).at_xyz(1.0, 1.0, -16.0).rotated_3d(along);
        for (x, alpha) in [(-0.5, 0.15), (1.0, 0.5), (2.5, 1.0)] {
            cx.spawn((Mesh::sphere(0.5), Material::new(ORANGE.with_alpha(alpha)))).at_xyz(x, 0.6, 1.5);
        }
        cx.spawn(Eye::default()).at_xyz(0.0, 2.2, 7.0).looking_at(vec3(0.0, 0.6, 0.0)).finish()
    });
    keep_picture("partial-shadows", &app.pixels());
    let eye = app.world().eye_of(app.world().screen()).unwrap();
    let place = vec3(0.0, 3.0, 0.0);
    let point = app.world().project(eye, place).unwrap().unwrap();
    let node = app.world_mut().spawn(Mesh::panel(1.0, 1.0)).at_3d(place).id();
    for material in [Material::new(ORANGE.with_alpha(0.8)), Material::textured(&fence(1.0, 0.0)).cutout(0.5)]
    {
        let [casting, plain] = [true, false].map(|casts| {
            app.world_mut().insert(node, material.clone().casts_shadows(casts)).unwrap();
            mean(&app.pixels(), point, 20, |color| color.to_srgb().x)
        });
        assert!((casting - plain).abs() < 0.005, "{casting} against {plain}");
    }
}

/// Shows a glTF square of 64 pixels, whose texture coordinates go from 0 to 2, with an unlit material.
fn show_square(app: &mut Harness, image: &Image, mut material: Value, sampler: Value) -> Pixels {
    let corners = [[0.0_f32, 0.0], [0.0, 2.0], [2.0, 0.0], [2.0, 2.0]];
    let vertices = corners.map(|[u, v]| [(u - 1.0) * 32.0, (1.0 - v) * 32.0, 0.0, u, v]);
    let bytes = vertices.as_flattened().iter().flat_map(|number| number.to_le_bytes());
    let escaped: String = bytes.map(|byte| format!("%{byte:02X}")).collect();
    material["pbrMetallicRoughness"] = json!({ "baseColorTexture": { "index": 0 } });
    material["extensions"] = json!({ "KHR_materials_unlit": {} });
    let file = json!({
        "asset": { "version": "2.0" },
        "nodes": [{ "mesh": 0 }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0, "TEXCOORD_0": 1 }, "mode": 5, "material": 0 }] }],
        "materials": [material],
        "textures": [{ "source": 0, "sampler": 0 }],
        "samplers": [sampler],
        "images": [{ "uri": png_data_uri(image).unwrap() }],
        "accessors": [
            { "bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3" },
            { "bufferView": 0, "byteOffset": 12, "componentType": 5126, "count": 4, "type": "VEC2" },
        ],
        "bufferViews": [{ "buffer": 0, "byteLength": 80, "byteStride": 20 }],
        "buffers": [{ "byteLength": 80, "uri": format!("data:,{escaped}") }],
    });
    let name = format!("square-{}.gltf", app.frames_drawn());
    app.world_mut().embed_asset(&name, file.to_string().into_bytes().leak());
    let model = Model::clone(&app.world_mut().load_now::<Model>(&name).loaded().unwrap());
    let node = app.world_mut().spawn(model).id();
    let pixels = app.pixels();
    app.world_mut().despawn(node);
    pixels
}

#[test]
fn a_texel_that_is_drawn_solid_keeps_its_colour_however_low_its_alpha() {
    let mut app = facing("64x64", 64.0, true);
    let mask = |cutoff: f32| json!({ "alphaMode": "MASK", "alphaCutoff": cutoff });
    let cases = [
        (json!({}), 0, ORANGE),
        (json!({ "alphaMode": "OPAQUE" }), 3, ORANGE),
        (mask(0.0), 0, ORANGE),
        (mask(0.01), 3, ORANGE),
        (mask(0.01), 2, Color::BLACK),
        (mask(0.5), 130, ORANGE),
        (json!({ "alphaMode": "BLEND" }), 0, Color::BLACK),
    ];
    for (material, alpha, wanted) in cases {
        let image = Image::new(4, 4, Color::rgba(0xC8, 0x78, 0x28, alpha)).unwrap();
        let pixels = show_square(&mut app, &image, material.clone(), json!({}));
        let found = color_at(&pixels, vec2(32.0, 32.0));
        assert!(is_like(found, wanted), "{material} at alpha {alpha}: {found}");
    }
}

#[test]
fn an_image_keeps_its_alpha_on_a_sprite_while_an_opaque_mesh_ignores_it_and_both_follow_its_changes() {
    let (mut app, image) = (facing("64x64", 64.0, true), Image::new(4, 4, ORANGE.with_alpha(0.0)).unwrap());
    app.world_mut().spawn((Mesh::panel(32.0, 32.0), Material::textured(&image).unlit()));
    app.world_mut().spawn(Sprite::new(&image)).size(10.0, 10.0);
    let colors = |pixels: Pixels| [5.0, 32.0].map(|at| color_at(&pixels, Vec2::splat(at)));
    assert_eq!(colors(app.pixels()), [Color::BLACK, ORANGE]);
    image.write_fn(0, 0, 4, 4, |_, _| Color::BLUE).unwrap();
    assert_eq!(colors(app.pixels()), [Color::BLUE; 2]);
}

#[test]
fn a_texture_clamps_one_way_and_repeats_the_other() {
    let mut app = facing("64x64", 64.0, true);
    let image = Image::from_fn(2, 2, |x, y| Color::rgb(x as u8 * 255, y as u8 * 255, 0)).unwrap();
    for (s, t, wanted) in [(33071, 10497, Color::rgb(255, 0, 0)), (10497, 33071, Color::rgb(0, 255, 0))] {
        let pixels =
            show_square(&mut app, &image, json!({}), json!({ "wrapS": s, "wrapT": t, "magFilter": 9728 }));
        assert_eq!(color_at(&pixels, vec2(40.0, 40.0)), wanted);
    }
}

#[test]
fn a_stored_scene_with_a_wrap_for_each_axis_and_a_tint_is_read_and_written_again() {
    let open = |text: String| {
        Harness::new(move |cx: &mut Context| cx.spawn_scene(&SceneFile::parse(&text)?).map(drop))
    };
    let stored = open(include_str!("../../stored/0.2/surfaces.ron").to_owned());
    let written =
        stored.world().export_scene([stored.find("road"), stored.find("truck")], "surfaces.ron").unwrap();
    for app in [open(written.text), stored] {
        let road = app.world().get::<Material>(app.find("road")).unwrap();
        assert_eq!((road.wrap, road.wrap_v), (TextureWrap::Clamp, Some(TextureWrap::Repeat)));
        assert_eq!(app.world().color(app.find("truck")).unwrap(), ORANGE);
    }
}

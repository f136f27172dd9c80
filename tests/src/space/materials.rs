//! What materials reflect, what their maps do, and how light becomes colours.

use viewfinder::prelude::*;

use super::{color_at, is_like, mean, start};

const MIDDLE: Vec2 = vec2(32.0, 32.0);

/// 64 pixels square, where a metre is a pixel, seen from +z over black. It has no light and no tone map.
fn darkroom() -> Harness {
    start("64x64", |cx: &mut Context| {
        cx.set_background(cx.screen(), Color::BLACK)?;
        cx.spawn(Environment::none()).name("light");
        cx.spawn(Mesh::panel(64.0, 64.0)).name("wall");
        cx.spawn(Eye::orthographic(64.0).tone_map(ToneMap::None)).name("eye").at_xyz(0.0, 0.0, 100.0).finish()
    })
}

fn put(app: &mut Harness, name: &str, component: impl Component) {
    let node = app.find(name);
    app.world_mut().insert(node, component).unwrap();
}

fn change_eye(app: &mut Harness, change: impl FnOnce(Eye) -> Eye) {
    let eye = change(*app.world().get::<Eye>(app.find("eye")).unwrap());
    put(app, "eye", eye);
}

/// The light in the middle of the left half of the picture, and of the right.
fn halves(app: &mut Harness) -> [Vec3; 2] {
    let pixels = app.pixels();
    [16.0, 48.0].map(|x| color_at(&pixels, vec2(x, 32.0)).to_linear().truncate())
}

fn pair(left: Color, right: Color) -> Image {
    Image::from_fn(2, 1, |x, _| if x == 0 { left } else { right }).unwrap()
}

/// Gives off this light, and reflects none.
fn glowing(color: Color, strength: f32) -> Material {
    Material::new(Color::BLACK).emissive(color).emissive_strength(strength)
}

#[test]
fn white_spheres_of_every_roughness_vanish_in_a_white_environment() {
    let mut app = start("352x192", |cx: &mut Context| {
        // At half the exposure, too much light shows as well as too little.
        cx.spawn(Eye::orthographic(6.0).tone_map(ToneMap::None).exposure(0.5)).at_xyz(5.0, 2.5, 5.0);
        cx.spawn(Environment::white());
        for (column, row) in (0..11_u8).flat_map(|column| (0..6_u8).map(move |row| (column, row))) {
            let white =
                Material::default().roughness(f32::from(column) / 10.0).metallic(f32::from(row % 3) / 2.0);
            let material = white.clearcoat(f32::from(row / 3), 1.0 - f32::from(column) / 10.0);
            cx.spawn((Mesh::sphere(0.48), material)).at_xyz(column.into(), row.into(), 0.0);
        }
        Ok(())
    });
    let pixels = app.pixels();
    assert!(app.world().pick(vec2(16.0, 16.0)).is_some() && app.last_frame().draw_calls > 66);
    for pixel in pixels.bytes().as_chunks::<4>().0 {
        let light = Color::from(*pixel).to_linear().truncate() / 0.5;
        assert!(light.abs_diff_eq(Vec3::ONE, 0.03), "{light}");
    }
}

#[test]
fn what_is_unlit_keeps_every_value_whatever_the_exposure_the_tone_map_and_the_bloom() {
    let mut app = darkroom();
    let color = |x: u32, y: u32| {
        let level = (y % 4 * 64 + x) as u8;
        Color::rgb(level, level.wrapping_mul(y as u8 / 4), 255 - level)
    };
    put(&mut app, "wall", Material::textured(&Image::from_fn(64, 64, color).unwrap()).unlit());
    change_eye(&mut app, |eye| eye.tone_map(ToneMap::Neutral).exposure(3.0).bloom(1.0));
    for background in [Color::BLACK, Color::TRANSPARENT] {
        let screen = app.world().screen();
        app.world_mut().set_background(screen, background).unwrap();
        let pixels = app.pixels();
        (0..64 * 64).for_each(|at| assert_eq!(pixels.pixel(at % 64, at / 64), Some(color(at % 64, at / 64))));
    }
}

/// Khronos PBR Neutral, in the notation of its specification.
fn neutral(light: Vec3) -> Vec3 {
    let (f90, ks, kd, x) = (0.04, 0.76, 0.15, light.min_element());
    let shifted = light - if x <= 2.0 * f90 { x - x * x / (4.0 * f90) } else { f90 };
    let p = shifted.max_element();
    let pn = 1.0 - (1.0 - ks) * (1.0 - ks) / (p + 1.0 - 2.0 * ks);
    let g = 1.0 / (kd * (p - pn) + 1.0);
    if p <= ks { shifted } else { shifted * (pn / p) * g + pn * (1.0 - g) }
}

#[test]
fn lit_surfaces_are_exposed_and_tone_mapped_over_any_backdrop() {
    let mut app = darkroom();
    change_eye(&mut app, |eye| eye.tone_map(ToneMap::Neutral).exposure(2.0));
    for background in [Color::BLACK, Color::TRANSPARENT] {
        let screen = app.world().screen();
        app.world_mut().set_background(screen, background).unwrap();
        for color in [Color::WHITE, Color::hex(0xC87828), Color::hex(0x0000FF)] {
            for strength in [0.02, 0.3, 0.5, 2.0, 40.0] {
                put(&mut app, "wall", glowing(color, strength));
                let wanted =
                    Color::from_linear(neutral(color.to_linear().truncate() * strength * 2.0).extend(1.0));
                let found = color_at(&app.pixels(), MIDDLE);
                assert!(is_like(found, wanted), "{color} times {strength}: {found}, not {wanted}");
            }
        }
    }
}

#[test]
fn light_that_is_brighter_than_white_shines_through_dark_glass_and_glows_with_bloom() {
    let mut app = darkroom();
    put(&mut app, "wall", Mesh::panel(8.0, 8.0));
    put(&mut app, "wall", glowing(Color::WHITE, 6.0));
    let glass = (Mesh::panel(64.0, 64.0), Material::new(Color::BLACK.with_alpha(0.9)).unlit());
    let glass = app.world_mut().spawn(glass).at_xyz(0.0, 0.0, 1.0).id();
    let through = color_at(&app.pixels(), MIDDLE).to_linear().x;
    assert!((through - 0.6).abs() < 0.02, "{through}");

    app.world_mut().despawn(glass);
    let around = |app: &mut Harness| {
        let pixels = app.pixels();
        [6.0, 10.0, 30.0].map(|x| mean(&pixels, MIDDLE + Vec2::X * x, 2, |color| color.to_linear().x))
    };
    assert_eq!(around(&mut app), [0.0; 3]);
    change_eye(&mut app, |eye| eye.bloom(1.0));
    let [near, further, far] = around(&mut app);
    assert!(near > 0.2 && near > 2.0 * further && further > far && far < 0.01, "{near}, {further}, {far}");
}

#[test]
fn a_mesh_is_blended_in_linear_light_with_the_background_as_it_is_now() {
    let mut app = darkroom();
    put(&mut app, "wall", Material::new(Color::hex(0xFF0000).with_alpha(0.5)).unlit());
    for (background, wanted) in [(0x000000, 0xBC0000), (0x0000FF, 0xBC00BB)] {
        let screen = app.world().screen();
        app.world_mut().set_background(screen, Color::hex(background)).unwrap();
        assert!(is_like(color_at(&app.pixels(), MIDDLE), Color::hex(wanted)));
    }
}

#[test]
fn each_map_is_read_from_its_own_channel() {
    let mut app = darkroom();
    put(&mut app, "light", AmbientLight::new(Color::WHITE, 0.5));
    let grey = Material::new(Color::gray(188)).filter(TextureFilter::Nearest);
    let (black, plain) = (grey.clone().color(Color::BLACK), |app: &mut Harness, material| {
        put(app, "wall", material);
        halves(app)
    });
    put(&mut app, "light", DirectionalLight::new(vec3(0.3, 0.0, -1.0)).intensity(0.4));
    let (yellow, magenta, cyan) = (Color::hex(0xFFFF00), Color::hex(0xFF00FF), Color::hex(0x00FFFF));
    let (metal, coated) = (grey.clone().metallic(1.0), black.clone().clearcoat(1.0, 0.5));
    // A map that is white on the left must leave the material as it is there, and make it the last on the right.
    let cases = [
        (MaterialMap::MetalRough, yellow, metal.clone(), grey.clone()),
        (MaterialMap::MetalRough, magenta, metal.clone(), metal.roughness(0.0)),
        (
            MaterialMap::Emissive,
            Color::RED,
            black.clone().emissive(Color::WHITE),
            black.clone().emissive(Color::RED),
        ),
        (MaterialMap::Clearcoat, cyan, coated.clone(), black.clone()),
        (MaterialMap::ClearcoatRoughness, magenta, coated, black.clearcoat(1.0, 0.0)),
    ];
    for (map, texel, material, right) in cases {
        let wanted = [plain(&mut app, material.clone())[0], plain(&mut app, right)[1]];
        let found = plain(&mut app, material.map(map, &pair(Color::WHITE, texel)));
        assert!(!wanted[0].abs_diff_eq(wanted[1], 0.01), "{map:?} cannot be told by {wanted:?}");
        assert!(
            [0, 1].iter().all(|&at| found[at].abs_diff_eq(wanted[at], 0.005)),
            "{map:?}: {found:?}, not {wanted:?}"
        );
    }

    let mut shaded = grey.map(MaterialMap::Occlusion, &pair(Color::WHITE, cyan));
    shaded.occlusion_strength = 0.5;
    let [open, occluded] = plain(&mut app, shaded);
    let ambient = 0.5 * 0.51;
    assert!(
        (open.x - occluded.x - ambient / 2.0).abs() < 0.01,
        "only the ambient light is occluded: {open}, {occluded}"
    );

    let bumps = pair(Color::rgb(128, 128, 255), Color::rgb(109, 128, 254));
    let lacquer =
        Material::new(Color::BLACK).roughness(1.0).clearcoat(1.0, 0.3).filter(TextureFilter::Nearest);
    let [flat, facing] = plain(&mut app, lacquer.map(MaterialMap::ClearcoatNormal, &bumps));
    assert!(facing.x > flat.x + 0.2, "the coat is turned to mirror the sun: {flat}, {facing}");
}

#[test]
fn each_map_has_a_transform_and_a_wrap_of_its_own() {
    let mut app = darkroom();
    put(&mut app, "light", AmbientLight::new(Color::WHITE, 1.0));
    let (red, green) = (pair(Color::BLACK, Color::hex(0xFF0000)), pair(Color::BLACK, Color::hex(0x00FF00)));
    let nearest = Mapping::new().filter(TextureFilter::Nearest);
    let both = Material::textured(&red)
        .emissive(Color::WHITE)
        .map(MaterialMap::Emissive, &green)
        .filter(TextureFilter::Nearest);
    let cases = [
        (nearest, [0.0, 1.0]),
        (nearest.shifted(0.5, 0.0), [1.0, 0.0]),
        (nearest.shifted(0.5, 0.0).wrap_uv(TextureWrap::Clamp, TextureWrap::Repeat), [1.0, 1.0]),
        (nearest.tiled(0.5, 1.0), [0.0, 0.0]),
        // Turned, the map's u is the mesh's v, which is about a half here.
        (nearest.rotated(std::f32::consts::FRAC_PI_2).shifted(0.25, 0.0), [1.0, 1.0]),
    ];
    for (mapping, glow) in cases {
        put(&mut app, "wall", both.clone().mapping(MaterialMap::Emissive, mapping));
        let found = halves(&mut app);
        assert_eq!(
            (found.map(|it| it.x.round()), found.map(|it| it.y.round())),
            ([0.0, 1.0], glow),
            "{mapping:?}"
        );
    }
}

#[test]
fn a_stored_scene_with_every_kind_of_light_and_map_is_read_and_written_again() {
    let open = |text: String| {
        Harness::new(move |cx: &mut Context| cx.spawn_scene(&SceneFile::parse(&text)?).map(drop))
    };
    let stored = open(include_str!("../../stored/0.2/lights.ron").to_owned());
    let written =
        stored.world().export_scene([stored.find("stage"), stored.find("vase")], "lights.ron").unwrap();
    for app in [open(written.text), stored] {
        let (world, stage, vase) = (app.world(), app.find("stage"), app.find("vase"));
        let eye = Eye::default().exposure(2.0).tone_map(ToneMap::None).bloom(0.5).quality(Quality::High);
        assert_eq!(*world.get::<Eye>(stage).unwrap(), eye);
        assert_eq!(
            *world.get::<Environment>(stage).unwrap(),
            Environment::studio().rotation(1.0).backdrop(false)
        );
        assert_eq!(*world.get::<SpotLight>(stage).unwrap(), SpotLight::default().cone(0.25, 0.5).shadows());
        assert_eq!(*world.get::<PointLight>(stage).unwrap(), PointLight::default().radius(0.1).shadows());
        let glaze = Material::default().emissive_strength(3.0).clearcoat(1.0, 0.25);
        let mapping =
            Mapping::new().uv_set(1).tiled(2.0, 3.0).wrap_uv(TextureWrap::Clamp, TextureWrap::Mirror);
        assert_eq!(*world.get::<Material>(vase).unwrap(), glaze.mapping(MaterialMap::Occlusion, mapping));
        let levels = LevelsOfDetail::new().level(0.1, Mesh::cube(1.0)).hidden_below(0.01);
        assert_eq!(*world.get::<LevelsOfDetail>(vase).unwrap(), levels);
    }
}

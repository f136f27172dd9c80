//! Lamps, environments and shadows.

use std::f32::consts::FRAC_PI_2;

use viewfinder::Pixels;
use viewfinder::prelude::*;

use super::{color_at, start};

/// A white, matt floor under an eye with no tone map, at a quality.
fn floor(quality: &str, eye: Eye, from: Vec3) -> Harness {
    Harness::with_app(
        App::new("Lights"),
        &["--size", "160x160", "--quality", quality],
        move |cx: &mut Context| {
            cx.spawn((Mesh::plane(400.0, 400.0), Material::default().roughness(1.0)));
            cx.spawn(eye.tone_map(ToneMap::None)).name("eye").at_3d(from).looking_at(Vec3::ZERO).finish()
        },
    )
    .with_gpu()
}

fn light_at(app: &Harness, pixels: &Pixels, place: Vec3) -> Vec3 {
    let point = app.world().project(app.find("eye"), place).unwrap().unwrap();
    color_at(pixels, point).to_linear().truncate()
}

#[test]
fn a_spot_light_fades_between_its_cones_and_falls_off_with_the_square_of_the_distance() {
    let mut app = floor("low", Eye::orthographic(8.0), Vec3::Y * 10.0);
    let spot = SpotLight::new(Color::WHITE, 8.0).radius(0.0).range(100.0).cone(0.3, 0.6);
    app.world_mut().spawn(spot).at_xyz(0.0, 4.0, 0.0).looking_at(Vec3::ZERO);
    let pixels = app.pixels();
    for x in [0.025, 1.025, 2.025, 3.025] {
        let cosine = 4.0 / vec2(x, 4.0).length();
        let cone = ((cosine - 0.6_f32.cos()) / (0.3_f32.cos() - 0.6_f32.cos())).clamp(0.0, 1.0);
        let (found, wanted) =
            (light_at(&app, &pixels, Vec3::X * x).x, 8.0 * cosine.powi(3) / 16.0 * cone * cone);
        assert!((found - wanted).abs() < 0.01, "at {x}: {found}, not {wanted}");
    }
}

#[test]
fn each_of_hundreds_of_lamps_lights_all_that_it_reaches() {
    for eye in [Eye::default(), Eye::orthographic(30.0)] {
        let (mut app, mut random) = (floor("low", eye, vec3(3.0, 8.0, 14.0)), Random::new(1));
        let places = (0..600).map(|_| vec3(random.range(-15.0..15.0), 0.4, random.range(-20.0..16.0)));
        let places: Vec<_> = places.collect();
        for &place in &places {
            app.world_mut().spawn(PointLight::new(Color::WHITE, 0.3).range(1.5)).at_3d(place);
        }
        let (pixels, mut lit) = (app.pixels(), 0);
        for point in (0..1600_u16).map(|at| vec2(f32::from(at % 40), f32::from(at / 40)) * 4.0 + 1.5) {
            let Some(hit) = app.world().pick(point).and_then(|hit| hit.surface) else { continue };
            let light = |lamp: &Vec3| {
                let distance = lamp.distance(hit.point);
                let window = (1.0 - (distance / 1.5).powi(4)).max(0.0);
                0.3 * window * window / (1.0 + distance * distance) * 0.4 / distance
            };
            let (found, wanted) =
                (color_at(&pixels, point).to_linear().x, places.iter().map(light).sum::<f32>());
            assert!(
                (found - wanted.min(1.0)).abs() < 0.004 + 0.06 * wanted,
                "at {point}: {found}, not {wanted}"
            );
            lit += usize::from(wanted > 0.05);
        }
        assert!(lit > 200, "{lit}");
    }
}

#[test]
fn lamps_cast_shadows_in_every_direction_and_do_not_shade_what_is_open() {
    for quality in ["low", "high"] {
        let mut app = floor(quality, Eye::orthographic(16.0), vec3(0.0, 20.0, 0.01));
        let (height, world) = (Vec3::Y * 3.0, app.world_mut());
        // Each ball is halfway between the lamp and the place that it shades.
        let shaded = [
            vec3(6.0, 0.0, 0.0),
            vec3(-6.0, 0.0, 1.0),
            vec3(0.0, 0.0, 6.0),
            vec3(-1.0, 0.0, -6.0),
            vec3(2.0, 0.0, -2.0),
        ];
        shaded
            .iter()
            .for_each(|&place| _ = world.spawn(Mesh::sphere(0.25)).at_3d(place.midpoint(height)).id());
        let lamp = world.spawn(PointLight::new(Color::WHITE, 9.0).range(30.0)).at_3d(height).id();
        let plain = app.pixels();
        app.world_mut().get_mut::<PointLight>(lamp).unwrap().shadows = true;
        let pixels = app.pixels();
        for place in shaded {
            assert!(
                light_at(&app, &plain, place).x > 0.05 && light_at(&app, &pixels, place).x == 0.0,
                "{place}"
            );
        }
        // Among these are the seams between the lamp's maps.
        for place in [
            vec3(5.0, 0.0, 5.0),
            vec3(-3.0, 0.0, 3.0),
            vec3(3.0, 0.0, 2.0),
            Vec3::ZERO,
            vec3(-7.0, 0.0, -4.0),
        ] {
            assert_eq!(light_at(&app, &pixels, place), light_at(&app, &plain, place), "{place}");
        }

        app.world_mut().despawn(lamp);
        let spot = SpotLight::new(Color::WHITE, 9.0).range(30.0).cone(0.5, 0.6).shadows();
        app.world_mut().spawn(spot).at_3d(height).looking_at(shaded[0]);
        let pixels = app.pixels();
        assert!(
            light_at(&app, &pixels, shaded[0]).x == 0.0
                && light_at(&app, &pixels, vec3(6.0, 0.0, 1.5)).x > 0.05
        );
    }
}

#[test]
fn the_sun_casts_shadows_near_and_far_and_leaves_no_seam_between_its_cascades() {
    for quality in ["low", "medium", "high"] {
        let mut app = floor(quality, Eye::default(), vec3(0.0, 4.0, 12.0));
        let mut sun = DirectionalLight::new(vec3(1.0, -1.0, 0.0)).shadows(80.0);
        sun.shadow_resolution = 512;
        app.world_mut().spawn(sun);
        let open = app.pixels();
        let column = (70..160_u8).map(|y| color_at(&open, vec2(80.0, y.into())).to_linear().x);
        assert!(
            column.clone().all(|light| (light - 0.72).abs() < 0.04),
            "{quality}: {:?}",
            column.collect::<Vec<_>>()
        );

        // A beam high above the view, along all of it.
        app.world_mut().spawn(Mesh::cuboid(3.0, 0.1, 200.0)).at_xyz(-30.0, 30.0, 0.0);
        let pixels = app.pixels();
        for z in (-30..7_i8).map(f32::from) {
            assert_eq!(light_at(&app, &pixels, Vec3::Z * z).x, 0.0, "{quality} at {z}");
        }
        assert!(light_at(&app, &pixels, Vec3::X * 3.0).x > 0.65);
    }
}

#[test]
fn a_cut_out_or_see_through_mesh_stops_its_share_of_a_lamps_light() {
    let mut app = floor("medium", Eye::orthographic(8.0), vec3(0.0, 20.0, 0.01));
    let spot = SpotLight::new(Color::WHITE, 40.0).range(30.0).shadows();
    app.world_mut().spawn(spot).at_xyz(-6.0, 4.0, 0.0).looking_at(Vec3::ZERO);
    let light =
        |app: &mut Harness| super::mean(&app.pixels(), vec2(80.0, 80.0), 16, |color| color.to_linear().x);
    let (open, hole) = (light(&mut app), Image::new(2, 2, Color::TRANSPARENT).unwrap());
    let glass = |alpha| Material::new(Color::WHITE.with_alpha(alpha));
    for (material, stopped) in [
        (glass(1.0), 1.0),
        (glass(0.5), 0.5),
        (glass(0.0), 0.0),
        (Material::textured(&hole).cutout(0.5), 0.0),
    ] {
        let caster = app.world_mut().spawn((Mesh::plane(2.0, 2.0), material)).at_xyz(-3.0, 2.0, 0.0).id();
        let found = 1.0 - light(&mut app) / open;
        assert!((found - stopped).abs() < 0.05, "{found}, not {stopped}");
        app.world_mut().despawn(caster);
    }
}

#[test]
fn edges_are_smoothed_at_any_quality_but_the_lowest() {
    for (quality, is_smoothed) in [("low", false), ("medium", true), ("high", true)] {
        let mut app = floor(quality, Eye::orthographic(4.0), Vec3::Y * 10.0);
        app.world_mut().spawn(Environment::none());
        app.world_mut().spawn((Mesh::sphere(1.0), Material::default().unlit()));
        assert_eq!(
            app.pixels().bytes().iter().any(|level| !matches!(level, 0 | 255)),
            is_smoothed,
            "{quality}"
        );
    }
}

#[test]
fn shadows_stand_still_while_the_eye_moves() {
    // The eye looks straight down and moves by whole pixels, so the floor's picture only shifts.
    let mut app = floor("high", Eye::perspective(FRAC_PI_2), Vec3::Y * 8.0);
    let mut sun = DirectionalLight::new(vec3(1.0, -1.0, 0.3)).shadows(40.0);
    sun.shadow_resolution = 128;
    app.world_mut().spawn(sun);
    app.world_mut().spawn(Mesh::sphere(1.5)).at_xyz(-20.0, 20.0, -6.0);
    let (eye, first) = (app.find("eye"), app.pixels());
    assert_eq!(light_at(&app, &first, Vec3::ZERO).x, 0.0);
    let right = app.world().rotation_3d(eye).unwrap() * Vec3::X * 0.1;
    for step in 1..=7_u8 {
        app.world_mut().translate_3d(eye, right).unwrap();
        let pixels = app.pixels();
        for point in (0..3600_u16).map(|at| vec2(f32::from(at % 60), f32::from(at / 60)) + 50.0) {
            let [before, now] =
                [color_at(&first, point), color_at(&pixels, point - Vec2::X * f32::from(step))];
            assert!(super::is_like(before, now), "step {step} at {point}: {before}, then {now}");
        }
    }
}

#[test]
fn an_environment_lights_and_is_mirrored_from_where_its_backdrop_shows_it() {
    // Red round +x, which is the middle, and blue above. Its sides are no powers of two.
    let light = |x: u32, y: u32| vec3(f32::from((15..45).contains(&x)), 0.0, f32::from(y < 15));
    let panorama = HdrImage::from_fn(60, 30, light).unwrap();
    let mut app = start("120x60", |cx: &mut Context| {
        cx.spawn(Eye::orthographic(2.0).tone_map(ToneMap::None)).name("eye").at_xyz(0.0, 0.0, 5.0);
        cx.spawn((Mesh::sphere(0.95), Material::default().roughness(1.0))).at_xyz(-1.0, 0.0, 0.0);
        cx.spawn((Mesh::sphere(0.95), Material::default().roughness(0.0).metallic(1.0)))
            .at_xyz(1.0, 0.0, 0.0)
            .finish()
    });
    let node = app.world_mut().spawn(Environment::new(&panorama)).id();
    let pixels = app.pixels();
    for normal in [vec2(0.6, 0.3), vec2(-0.6, 0.5), vec2(0.3, -0.7), vec2(-0.4, -0.4)] {
        let [matt, mirror] =
            [-1.0, 1.0].map(|x| light_at(&app, &pixels, (normal * 0.95 + Vec2::X * x).extend(0.0)));
        // A surface receives (1 + cos θ) / 2 of the light of a half space.
        assert!(matt.abs_diff_eq(vec3(1.0 + normal.x, 0.0, 1.0 + normal.y) / 2.0, 0.03), "{normal}: {matt}");
        assert!(
            mirror.abs_diff_eq(vec3(f32::from(normal.x > 0.0), 0.0, f32::from(normal.y > 0.0)), 0.03),
            "{normal}: {mirror}"
        );
    }
    // A quarter turn brings +x round to −z, which is behind the balls.
    for (rotation, red) in [(FRAC_PI_2, 0.5), (-FRAC_PI_2, 0.0)] {
        app.world_mut().insert(node, Environment::new(&panorama).rotation(rotation).intensity(0.5)).unwrap();
        let pixels = app.pixels();
        let [behind, mirrored] = [vec3(0.0, 0.9, 0.0), Vec3::X].map(|place| light_at(&app, &pixels, place).x);
        assert!((behind - red).abs() < 0.01 && (mirrored - (0.5 - red)).abs() < 0.01, "{behind}, {mirrored}");
    }
}

//! Decals, outlines, thick lines and grids.

use viewfinder::prelude::*;

use super::{color_at, is_like, start};

const RED: Color = Color::rgb(255, 0, 0);
const GROUND: Color = Color::rgb(0, 100, 0);
const UNIT: Color = Color::rgb(0, 0, 200);

/// Runs a test on a black screen of 100 × 100, with and without multisampling, seen by each of these eyes from `place`.
fn each_view(eyes: &[Eye], place: Vec3, test: impl Fn(&mut Harness) -> Result) {
    for (&eye, multisampled) in eyes.iter().flat_map(|eye| [(eye, true), (eye, false)]) {
        let mut app = start("100x100", move |cx: &mut Context| {
            cx.set_background(cx.screen(), Color::BLACK)?;
            let eye = eye.multisampled(multisampled);
            cx.spawn(eye).name("eye").at_3d(place).looking_at(Vec3::ZERO).finish()
        });
        test(&mut app).unwrap();
    }
}

fn both_eyes() -> [Eye; 2] {
    [Eye::orthographic(10.0), Eye::perspective(1.0)]
}

fn flat(color: Color) -> Material {
    Material::new(color).unlit()
}

#[track_caller]
fn assert_seen(app: &mut Harness, points: &[(Vec3, Color)]) {
    let (eye, pixels) = (app.find("eye"), app.pixels());
    for &(point, wanted) in points {
        let found = color_at(&pixels, app.world().project(eye, point).unwrap().unwrap());
        assert!(is_like(found, wanted), "{found} at {point}, not {wanted}");
    }
}

/// How much red a column of pixels has, in whole pixels of linear light.
fn red_in_column(app: &mut Harness, x: f32, rows: std::ops::Range<u8>) -> f32 {
    let pixels = app.pixels();
    rows.map(|y| color_at(&pixels, vec2(x, y.into())).to_linear().x).sum()
}

#[test]
fn a_ring_follows_a_slope_and_falls_only_on_the_ground_that_it_names() {
    each_view(&both_eyes(), vec3(0.0, 9.0, 4.0), |app| {
        let world = app.world_mut();
        let slope = Quat::from_rotation_z(0.5_f32.atan());
        let ground = world.spawn(()).id();
        world.spawn((Mesh::plane(30.0, 30.0), flat(GROUND))).rotated_3d(slope).child_of(ground);
        world.spawn((Mesh::cube(1.2), flat(UNIT))).at_xyz(0.0, 0.5, -2.2);
        let ring = world.spawn(Decal::ring(3.0, RED).thickness(0.5).onto(ground)).id();
        let (on_slope, roof) = (|x: f32| vec3(x, x / 2.0, 0.0), vec3(0.0, 1.1, -2.2));
        let radii = [(0.0, GROUND), (1.1, GROUND), (2.2, RED), (-2.2, RED), (3.5, GROUND), (-3.5, GROUND)];
        assert_seen(app, &radii.map(|(x, color)| (on_slope(x), color)));
        assert_seen(app, &[(roof, UNIT)]);

        app.world_mut().get_mut::<Decal>(ring)?.onto = None;
        assert_seen(app, &[(roof, RED), (on_slope(2.2), RED)]);
        app.world_mut().get_mut::<Decal>(ring)?.reach = Some(0.5);
        assert_seen(app, &[(roof, UNIT), (on_slope(2.2), GROUND), (Vec3::Z * 2.2, RED)]);
        app.world_mut().set_position_3d(ring, Vec3::Z * 2.2)?;
        assert_seen(app, &[(Vec3::Z * 2.2, GROUND), (Vec3::ZERO, RED)]);
        app.world_mut().despawn(ring);
        assert_seen(app, &[(Vec3::ZERO, GROUND)]);
        Ok(())
    });
}

#[test]
fn fog_of_war_lies_upright_over_rings_follows_its_image_and_is_not_picked() {
    each_view(&both_eyes(), vec3(0.0, 9.0, 2.0), |app| {
        let (world, fog) = (app.world_mut(), Image::new(2, 2, Color::GRAY)?);
        let ground = world.spawn((Mesh::plane(30.0, 30.0), flat(GROUND))).id();
        world.spawn(Decal::new(&fog, 8.0, 8.0).filter(TextureFilter::Nearest)).order(1);
        world.spawn(Decal::disc(1.0, RED).onto(ground)).at_xyz(2.0, 0.0, -2.0);
        let (far_right, near_left) = (vec3(2.0, 0.0, -2.0), vec3(-2.0, 0.0, 2.0));
        assert_seen(app, &[(far_right, Color::GRAY), (near_left, Color::GRAY), (Vec3::X * 4.5, GROUND)]);
        fog.write(1, 0, 1, 1, &[0; 4])?;
        assert_seen(app, &[(far_right, RED), (near_left, Color::GRAY), (vec3(0.5, 0.0, -0.5), GROUND)]);
        assert_eq!(app.world_mut().pick(vec2(50.0, 50.0)).map(|hit| hit.node), Some(ground));
        Ok(())
    });
}

#[test]
fn black_fog_leaves_no_rim_of_light_round_what_it_covers() {
    each_view(&both_eyes(), vec3(3.0, 5.0, 7.0), |app| {
        let world = app.world_mut();
        world.spawn((Mesh::plane(6.0, 6.0), flat(Color::WHITE)));
        world.spawn((Mesh::sphere(1.5), flat(Color::WHITE)));
        world.spawn(Decal::new(&Image::new(1, 1, Color::BLACK)?, 8.0, 8.0));
        // The tip of a corner may cover a sample, and no pixel's centre near it.
        let light: f32 = (0..100_u8).map(|x| red_in_column(app, x.into(), 0..100)).sum();
        assert!(light < 0.6, "{light}");
        Ok(())
    });
}

#[test]
fn an_outline_goes_round_a_whole_subtree_at_its_width_and_shows_through() {
    each_view(&[Eye::orthographic(100.0)], Vec3::Z * 50.0, |app| {
        let world = app.world_mut();
        let unit = world.spawn(Outline3d::new(RED).width(4.0)).id();
        world.spawn((Mesh::cube(20.0), flat(UNIT))).at_xyz(0.0, 10.0, 0.0).child_of(unit);
        world.spawn((Mesh::cube(20.0), flat(UNIT.with_alpha(0.5)))).at_xyz(0.0, -10.0, 0.0).child_of(unit);
        world.spawn((Mesh::panel(50.0, 100.0), flat(GROUND))).at_xyz(-25.0, 0.0, 30.0);
        let at = |x, y| vec3(x, y, 0.0);
        assert_seen(app, &[(at(11.5, 5.5), RED), (at(-11.5, 5.5), RED), (at(15.5, 5.5), Color::BLACK)]);
        assert_seen(app, &[(at(5.5, 0.5), UNIT), (at(-5.5, 10.5), GROUND)]);
        let width = red_in_column(app, 55.0, 0..100) / 2.0;
        assert!((3.3..4.3).contains(&width), "{width}");

        // Another kind of outline does not join the first.
        let other = (Mesh::cube(10.0), flat(UNIT), Outline3d::new(Color::WHITE));
        app.world_mut().spawn(other).at_xyz(35.0, 0.0, 0.0);
        assert_seen(app, &[(at(40.5, 0.5), Color::WHITE), (at(11.5, 5.5), RED)]);
        _ = app.world_mut().remove::<Outline3d>(unit)?;
        assert_seen(app, &[(at(40.5, 0.5), Color::WHITE), (at(11.5, 5.5), Color::BLACK)]);
        Ok(())
    });
}

#[test]
fn a_line_keeps_its_width_at_any_distance_and_on_the_ground_and_is_hidden_unless_on_top() {
    each_view(&both_eyes(), vec3(0.0, 6.0, 6.0), |app| {
        app.world_mut().spawn((Mesh::plane(100.0, 100.0), flat(GROUND)));
        let across = Lines3d::path([Vec3::NEG_X * 500.0, Vec3::X * 500.0]).color(RED).width(5.0);
        let line = app.world_mut().spawn(across).id();
        for z in [3.0, -5.0, 0.0] {
            app.world_mut().set_position_3d(line, Vec3::Z * z)?;
            let width = red_in_column(app, 50.0, 0..100);
            assert!((width - 5.0).abs() < 0.1, "{width} at {z}");
        }
        app.world_mut().spawn((Mesh::sphere(0.5), flat(UNIT))).at_xyz(0.0, 3.0, 3.0);
        assert_seen(app, &[(Vec3::ZERO, UNIT)]);
        app.world_mut().get_mut::<Lines3d>(line)?.is_on_top = true;
        assert_seen(app, &[(Vec3::ZERO, RED)]);
        // One end is far behind the eye.
        app.world_mut()
            .get_mut::<Lines3d>(line)?
            .set_segments([[vec3(2.0, 0.0, -3.0), vec3(2.0, 0.0, 900.0)]]);
        assert_seen(
            app,
            &[(vec3(2.0, 0.0, 2.0), RED), (vec3(2.0, 0.0, -5.0), GROUND), (Vec3::NEG_X * 2.0, GROUND)],
        );
        Ok(())
    });
}

#[test]
fn a_grid_lies_in_the_ground_behind_meshes_and_thins_out_from_afar() {
    each_view(&[Eye::orthographic(10.0)], vec3(0.0, 20.0, 0.001), |app| {
        let world = app.world_mut();
        world.spawn((Mesh::plane(1e3, 1e3), flat(GROUND)));
        world.spawn((Mesh::cube(1.0), flat(UNIT))).at_xyz(-3.0, 0.5, 3.0);
        let grid = world.spawn(Grid3d::new(3.0).color(RED)).at_xyz(0.05, 0.0, 0.05).id();
        assert_seen(app, &[(vec3(1.5, 0.0, 1.5), GROUND), (vec3(-2.95, 0.0, 3.05), UNIT)]);
        // Two faint lines, and the strong one through the origin.
        let lines = red_in_column(app, 65.0, 0..100);
        assert!((lines - 1.8).abs() < 0.05, "{lines}");
        app.world_mut().get_mut::<Grid3d>(grid)?.spacing = 3e-4;
        let share = red_in_column(app, 65.0, 0..100) / 100.0;
        assert!((0.01..0.05).contains(&share), "{share}");
        app.world_mut().get_mut::<Grid3d>(grid)?.size = Some(2.0);
        assert_eq!(red_in_column(app, 65.0, 0..100), 0.0);
        Ok(())
    });
}

#[test]
fn a_stored_scene_keeps_its_overlays_and_its_meshes() -> Result {
    let file = SceneFile::parse(include_str!("../../stored/0.2/overlays.ron"))?;
    let app = Harness::new(move |cx: &mut Context| cx.spawn_scene(&file).map(drop));
    let [ground, unit, body, wire, plate] =
        ["ground", "unit", "body", "wire", "plate"].map(|name| app.find(name));
    let world = app.world();
    assert_eq!(
        *world.get::<Grid3d>(ground)?,
        Grid3d::new(0.5).color(Color::gray(128)).with_axes().size(20.0)
    );
    assert_eq!(*world.get::<Outline3d>(unit)?, Outline3d::new(Color::WHITE).width(3.0));
    let ring =
        Decal::ring(1.0, Color::hex(0x00FF00)).reach(4.0).thickness(0.25).filter(TextureFilter::Nearest);
    assert_eq!(*world.get::<Decal>(unit)?, ring.onto(ground));
    let line = Lines3d::path([Vec3::ZERO, vec3(1.0, 2.0, 3.0)]).color(Color::hex(0xFFFF00));
    assert_eq!(*world.get::<Lines3d>(unit)?, line.width(4.0).on_top());
    assert_eq!(*world.get::<ModelTint>(unit)?, ModelTint::new(Color::hex(0xC87828)).only("Team"));
    assert_eq!(*world.get::<ModelPart>(body)?, ModelPart::new("Team"));
    assert_eq!(*world.get::<Mesh>(body)?, Mesh::capsule(0.5, 2.0).detail(8));
    let data = world.get::<Mesh>(wire)?.to_data();
    assert_eq!((data.topology, data.uvs2[1].x, data.tangents[1].w), (MeshTopology::Lines, 0.5, -1.0));
    assert_eq!(*world.get::<Anchor3d>(plate)?, Anchor3d::to(unit).hidden_by_meshes().shrinking_beyond(10.0));
    Ok(())
}

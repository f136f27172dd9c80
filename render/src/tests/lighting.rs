use std::f32::consts::PI;

use glam::{Affine2, Affine3A, Vec2, Vec3, Vec4};
use viewfinder_core::internal::frame::*;

use super::frame_builder::*;
use super::pass_3d_builder::*;

fn wall(stage: &mut Stage, surface: Look) -> crate::Pixels {
    stage.add(stage.square, surface, &[at_place(0.0, 0.0, 0.0, 2.0)]).finish()
}

#[test]
fn suns_ambient_and_emission_add_up_in_linear_light() {
    let mut stage = Stage::front();
    // At 60° a sun gives half its light.
    stage.sun(Vec3::new(3_f32.sqrt(), 0.0, -1.0), 0.8).sun(Vec3::NEG_Z, 0.2).sun(Vec3::Z, 9.0);
    (stage.pass.ambient_above, stage.pass.ambient_below) = (Vec3::splat(0.3), Vec3::splat(0.1));
    let texture = Some(stage.sketch.image([1, 1], &[grey(0.5)]));
    let pixels = wall(&mut stage, Look { texture, emissive: Vec3::splat(0.05), ..matt(0.5, 0.5, 0.5) });
    // Even a matt surface has a sheen of about 1%.
    assert_near(at(&pixels, 50, 50), grey((0.25 + 0.01) * (0.4 + 0.2 + 0.2) + 0.05), 1);
}

#[test]
fn a_point_light_falls_off_with_distance_and_ends_at_its_range() {
    let mut stage = Stage::front();
    stage.pass.lamps =
        vec![lamp(Vec3::new(-0.5, 0.5, 1.0), Vec3::X, 100.0), lamp(Vec3::new(0.5, -0.5, 0.1), Vec3::Z, 0.4)];
    let pixels = wall(&mut stage, matt(1.0, 1.0, 1.0));
    assert_near(at(&pixels, 25, 25), [grey(0.5)[0], 0, 0, 255], 1);
    assert_near(at(&pixels, 75, 25), [grey(0.5_f32.sqrt() / 3.0)[0], 0, 0, 255], 2);
    assert!(at(&pixels, 75, 75)[2] > 240 && at(&pixels, 75, 54)[2] == 0);
}

#[test]
fn normals_stay_true_on_a_squashed_mesh() {
    let mut stage = Stage::front();
    // A square turned 45° and then stretched threefold in x: its normal becomes (1, 0, 3).
    let place = Affine3A::from_scale(Vec3::new(3.0, 1.0, 1.0)) * Affine3A::from_rotation_y(PI / 4.0);
    let square = stage.square;
    let pixels = stage.sun(Vec3::NEG_X, 1.0).add(square, matt(1.0, 1.0, 1.0), &[place]).finish();
    assert_near(at(&pixels, 50, 50), grey(0.1_f32.sqrt()), 1);
}

#[test]
fn a_polished_ball_has_a_highlight_and_a_matt_one_only_a_sheen() {
    let mut stage = Stage::front();
    stage.sun(Vec3::NEG_Z, 1.0);
    stage.add(stage.ball, Look { roughness: 0.3, ..matt(0.5, 0.0, 0.0) }, &[at_place(-0.5, 0.0, 0.0, 1.0)]);
    stage.add(stage.ball, matt(0.5, 0.0, 0.0), &[at_place(0.5, 0.0, 0.0, 1.0)]);
    let pixels = stage.finish();
    assert!(at(&pixels, 25, 50)[1] > 200 && at(&pixels, 40, 50)[1] < 20 && at(&pixels, 75, 50)[1] < 30);
}

#[test]
fn a_normal_map_tilts_right_with_red_and_up_with_green() {
    let mut renderer = renderer();
    for (towards_sun, expected) in
        [(Vec3::X, [0.6, 0.0, 0.0]), (Vec3::Y, [0.0, 0.6, 0.0]), (Vec3::Z, [0.8, 0.8, 1.0])]
    {
        let mut stage = Stage::front();
        let normal_map = Some(
            stage.sketch.image([3, 1], &[[204, 128, 230, 255], [128, 204, 230, 255], [128, 128, 255, 255]]),
        );
        stage.sun(-towards_sun, 1.0);
        stage.add(
            stage.square,
            Look { normal_map, sampler: NEAREST, ..matt(1.0, 1.0, 1.0) },
            &[at_place(0.0, 0.0, 0.0, 2.0)],
        );
        let (pixels, _) = stage.show(&mut renderer);
        [16, 50, 84]
            .into_iter()
            .zip(expected)
            .for_each(|(x, light)| assert_near(at(&pixels, x, 50), grey(light), 2));
    }
}

#[test]
fn a_normal_map_follows_a_meshs_own_tangents_when_mirrored_and_from_behind() {
    let mut renderer = renderer();
    let mirror = Affine3A::from_scale(Vec3::new(-1.0, 1.0, 1.0));
    // The tangent is +y, so with a handedness of 1 the map's up is −x. The texel tilts towards both alike.
    let cases = [
        (1.0, Affine3A::IDENTITY, Vec2::new(-1.0, 1.0)),
        (-1.0, Affine3A::IDENTITY, Vec2::new(1.0, 1.0)),
        (1.0, mirror, Vec2::new(1.0, 1.0)),
        // Seen from behind, a bump is a dent.
        (1.0, Affine3A::from_rotation_y(PI), Vec2::new(-1.0, -1.0)),
    ];
    for (handedness, place, tilt) in cases {
        let mut stage = Stage::front();
        let square = &mut stage.sketch.data.mesh_writes[0];
        let tangent = [0.0, 1.0, 0.0, handedness];
        square.vertices = square.vertices.iter().map(|vertex| MeshVertex { tangent, ..*vertex }).collect();
        let normal_map = Some(stage.sketch.image([1, 1], &[[201, 201, 201, 255]]));
        stage.sun(-tilt.extend(1.0), 0.5);
        stage.add(stage.square, Look { normal_map, double_sided: true, ..matt(1.0, 1.0, 1.0) }, &[place]);
        assert_near(at(&stage.show(&mut renderer).0, 50, 50), grey(0.5), 1);
    }
}

#[test]
fn fog_grows_with_distance_and_swallows_added_light() {
    let mut stage = Stage::front();
    stage.pass.fog = Some(FogData { color: Vec3::Z, start: 6.0, end: 14.0 });
    let row = |y| [at_place(-0.2, y, 0.0, 0.1), at_place(0.0, y, -5.0, 0.1), at_place(0.2, y, -10.0, 0.1)];
    stage.add(stage.square, unlit(1.0, 0.0, 0.0), &row(0.1));
    stage.add(stage.square, Look { blend: SurfaceBlend::Additive, ..unlit(1.0, 0.0, 0.0) }, &row(-0.1));
    let pixels = stage.finish();
    for (x, solid, added) in [(40, RED, RED), (50, [188, 0, 188, 255], [188, 0, 0, 255]), (60, BLUE, BLACK)] {
        assert_near(at(&pixels, x, 45), solid, 1);
        assert_near(at(&pixels, x, 55), added, 1);
    }
}

#[test]
fn the_sky_follows_the_direction_of_sight_and_lies_behind_everything() {
    let mut renderer = renderer();
    for (rise, expected) in [(1e3, BLUE), (0.0, GREEN), (-1e3, RED)] {
        let mut stage = Stage::from_eye([101; 2], Vec3::ZERO, Vec3::new(0.0, rise, -1.0));
        stage.pass.backdrop = Backdrop::Sky { zenith: Vec3::Z, horizon: Vec3::Y, nadir: Vec3::X };
        stage.add(stage.cube, unlit(1.0, 1.0, 1.0), &[at_place(40.0, 0.0, -150.0, 20.0)]);
        let (pixels, _) = stage.show(&mut renderer);
        assert_near(at(&pixels, 50, 50), expected, 1);
        assert_eq!(at(&pixels, 83, 50) == WHITE, rise == 0.0);
    }
}

#[test]
fn a_shadow_falls_where_the_sun_is_hidden_and_only_on_what_receives() {
    let (mut renderer, mut stage) =
        (renderer(), Stage::from_eye([200; 2], Vec3::new(0.0, 12.0, 6.0), Vec3::ZERO));
    stage.pass.ambient_above = Vec3::splat(0.2);
    stage.sun(Vec3::new(1.0, -1.0, 0.0), 0.5_f32.sqrt()).shadows(8.0, 512);
    stage.add(stage.square, matt(1.0, 1.0, 1.0), &[floor(40.0)]);
    // The second is far outside the map, towards the sun.
    stage.add(
        stage.cube,
        matt(1.0, 1.0, 1.0),
        &[at_place(-2.0, 2.0, 0.0, 1.0), at_place(-30.0, 30.0, 3.0, 1.0)],
    );
    let texture = Some(stage.sketch.image([2, 1], &[WHITE, CLEAR]));
    let leaf = Look { texture, sampler: NEAREST, blend: SurfaceBlend::Mask, ..matt(1.0, 1.0, 1.0) };
    stage.add(stage.square, leaf, &[at_place(-3.0, 3.0, -3.0, 1.0) * floor(2.0)]);
    let (pixels, _) = stage.show(&mut renderer);
    for (x, z, light) in
        [(0.0, 0.0, 0.2), (2.0, 0.0, 0.7), (0.0, 3.0, 0.2), (-0.5, -3.0, 0.2), (0.5, -3.0, 0.7)]
    {
        assert_near(stage.seen(&pixels, Vec3::new(x, 0.0, z)), grey(light), 1);
    }

    if let Draw3d::Meshes(ground) = &mut stage.pass.draws[0] {
        ground.material.kind.receives_shadows = false;
    }
    let (pixels, _) = stage.show(&mut renderer);
    assert_near(stage.seen(&pixels, Vec3::ZERO), grey(0.7), 1);
}

#[test]
fn a_surface_does_not_shadow_itself_at_any_angle() {
    let mut renderer = renderer();
    for (height, is_ball) in
        [0.03, 0.15, 0.5, 1.0, 3.0, 50.0].into_iter().flat_map(|height| [(height, false), (height, true)])
    {
        let mut stage = Stage::from_eye([128; 2], Vec3::new(0.5, 3.0, 4.0), Vec3::ZERO);
        stage.sun(Vec3::new(0.8, -height, -0.6), 1.0).shadows(8.0, 256);
        let (mesh, place) =
            if is_ball { (stage.ball, at_place(0.0, 0.0, 0.0, 3.0)) } else { (stage.square, floor(30.0)) };
        let (shadowed, _) = stage.add(mesh, matt(1.0, 1.0, 1.0), &[place]).show(&mut renderer);
        stage.pass.sun_shadows.maps.clear();
        let (plain, _) = stage.show(&mut renderer);
        each(&plain).for_each(|(x, y, pixel)| assert_near(at(&shadowed, x, y), pixel, 2));
    }
}

#[test]
fn two_views_of_a_whole_scene_share_a_frame_under_2d() {
    let mut stage = Stage::from_eye([640, 360], Vec3::new(2.0, 2.2, 7.5), Vec3::Y * 0.7);
    let haze = Vec3::new(0.68, 0.78, 0.9);
    stage.pass.backdrop =
        Backdrop::Sky { zenith: Vec3::new(0.1, 0.3, 0.75), horizon: haze, nadir: haze * 0.7 };
    stage.pass.fog = Some(FogData { color: haze, start: 8.0, end: 45.0 });
    (stage.pass.ambient_above, stage.pass.ambient_below) =
        (Vec3::new(0.26, 0.3, 0.4), Vec3::new(0.13, 0.12, 0.1));
    stage.pass.lamps.push(lamp(Vec3::new(2.6, 0.6, 1.6), Vec3::new(3.0, 1.0, 0.2), 5.0));
    stage.sun(Vec3::new(0.7, -0.8, -0.4), 0.9).shadows(9.0, 1024);

    let checks: Vec<_> =
        (0..64 * 64).map(|n| if (n % 64 < 32) == (n / 64 < 32) { grey(0.4) } else { grey(0.3) }).collect();
    let texture = Some(stage.sketch.texture([64; 2], TextureFormat::Rgba8, true, checks.as_flattened()));
    let wave = |n: u32| (128.0 + 60.0 * (n as f32 * PI / 8.0).sin()) as u8;
    let dimples: Vec<_> = (0..64 * 64).map(|n| [wave(n % 64), wave(n / 64), 240, 255]).collect();
    let normal_map = Some(stage.sketch.texture([64; 2], TextureFormat::Rgba8, true, dimples.as_flattened()));
    let sampler = Sampler { filter: SamplerFilter::Mipmapped, wrap: [SamplerWrap::Repeat; 2] };
    let tinted = |red, green, blue, roughness| Look { roughness, sampler, ..matt(red, green, blue) };
    stage.add(
        stage.square,
        Look { texture, uv: Affine2::from_scale(Vec2::splat(50.0)), ..tinted(0.8, 1.0, 0.75, 0.9) },
        &[floor(100.0)],
    );
    stage.add(stage.ball, tinted(0.8, 0.05, 0.04, 0.3), &[at_place(-2.6, 0.7, 1.0, 1.4)]);
    stage.add(
        stage.ball,
        Look { metallic: 1.0, ..tinted(1.0, 0.75, 0.3, 0.4) },
        &[at_place(1.3, 0.6, 0.5, 1.2)],
    );
    stage.add(
        stage.cube,
        Look { normal_map, ..tinted(0.1, 0.3, 0.8, 0.5) },
        &[at_place(-0.8, 0.8, -0.5, 1.6)],
    );
    let posts: Vec<_> = (0..12).map(|n| at_place(3.5, 0.5, -3.0 * n as f32, 1.0)).collect();
    stage.add(stage.cube, tinted(0.8, 0.8, 0.8, 0.6), &posts);
    let glass = Look {
        color: Vec4::new(0.5, 0.9, 1.0, 0.35),
        double_sided: true,
        blend: SurfaceBlend::SeeThrough,
        ..tinted(1.0, 1.0, 1.0, 0.2)
    };
    stage.add(stage.ball, glass, &[at_place(0.0, 0.5, 2.6, 1.0)]);
    let flame = |n: f32| ParticleInstance {
        position: [2.6 + (n * 2.4).sin() * 0.1, 0.3 + n * 0.05, 1.6],
        size: 0.5 - n * 0.02,
        color: [1.0, 0.3, 0.03, 0.5],
        rotation: 0.0,
    };
    stage.emit(true, None, &(0..20).map(|n| flame(n as f32)).collect::<Vec<_>>());

    stage.send();
    let mut sketch = std::mem::take(&mut stage.sketch);
    let inset = sketch.target([160, 90]);
    sketch.data.passes.push(Pass::Space(Box::new(stage.pass.clone())));
    sketch.data.passes.push(Pass::Space(Box::new(Pass3d { target: inset, ..stage.pass.clone() })));
    sketch.batch(Some(stage.pass.target), LINEAR, &[picture(0.0, 0.0, 640.0, 360.0)]);
    let framed = Quad { radii: [8.0; 4], border: 2.0, border_color: WHITE, ..picture(8.0, 8.0, 160.0, 90.0) };
    let pixels = sketch.batch(Some(inset), LINEAR, &[framed]).finish([640, 360], BLACK);
    keep_picture("scene", &pixels);
    assert_eq!(at(&pixels, 8, 50), WHITE);
    for (x, y) in [(130, 10), (44, 49), (100, 84)] {
        assert_near(at(&pixels, 8 + x, 8 + y), at(&pixels, 4 * x + 2, 4 * y + 2), 16);
    }
}

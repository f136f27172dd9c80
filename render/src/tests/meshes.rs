use std::f32::consts::PI;

use glam::{Affine2, Affine3A, Vec2, Vec3, Vec4};
use viewfinder_core::internal::frame::*;

use super::frame_builder::*;
use super::pass_3d_builder::*;
use crate::RenderError;

/// The draw call that ends every view.
const TONE_MAP: u32 = 1;

#[test]
fn y_is_up_and_the_nearer_mesh_wins_in_any_order() {
    let mut stage = Stage::front();
    stage.add(stage.square, unlit(1.0, 0.0, 0.0), &[at_place(0.5, 0.5, 1.0, 1.0)]);
    stage.add(stage.square, unlit(0.0, 0.0, 1.0), &[at_place(0.0, 0.0, 0.0, 1.0)]);
    let pixels = stage.finish();
    assert_eq!(
        [(90, 10), (60, 40), (40, 60), (90, 90)].map(|(x, y)| at(&pixels, x, y)),
        [RED, RED, BLUE, BLACK]
    );
}

#[test]
fn back_faces_show_only_when_double_sided_and_are_then_lit_from_their_side() {
    let mut stage = Stage::front();
    let facing_away = |x| at_place(x, 0.0, 0.0, 0.8) * Affine3A::from_rotation_y(PI);
    stage.sun(Vec3::NEG_Z, 1.0);
    stage.add(stage.square, matt(1.0, 1.0, 1.0), &[facing_away(-0.5)]);
    stage.add(stage.square, Look { double_sided: true, ..matt(1.0, 1.0, 1.0) }, &[facing_away(0.5)]);
    let pixels = stage.finish();
    assert_eq!(at(&pixels, 25, 50), BLACK);
    assert_near(at(&pixels, 75, 50), WHITE, 1);
}

#[test]
fn mirrored_instances_look_like_the_others() {
    let mut stage = Stage::front();
    let ball = |n: u32| {
        at_place(n as f32 * 0.4 - 0.8, 0.0, 0.0, 0.4)
            * Affine3A::from_scale(Vec3::new([1.0, -1.0][n as usize % 2], 1.0, 1.0))
    };
    stage.sun(Vec3::new(-1.0, -1.0, -1.0), 1.0);
    stage.add(stage.ball, matt(1.0, 1.0, 1.0), &[0, 2, 4].map(ball));
    let pixels = stage.add(stage.ball, matt(1.0, 1.0, 1.0), &[1, 3].map(ball)).finish();
    assert!(at(&pixels, 14, 46)[0] > 240);
    for x in 4..16 {
        (1..5).for_each(|n| assert_near(at(&pixels, x + 20 * n, 46), at(&pixels, x, 46), 3));
    }
}

#[test]
fn a_mesh_wears_a_canvas_byte_for_byte() {
    let mut stage = Stage::front();
    let dark = [3, 44, 200, 255];
    let canvas = stage.sketch.quads(&[rect(0.0, 0.0, 10.0, 10.0, RED)]).pass([100; 2], dark);
    stage.add(
        stage.square,
        Look { texture: Some(canvas), ..unlit(1.0, 1.0, 1.0) },
        &[at_place(0.0, 0.0, 0.0, 2.0)],
    );
    let pixels = stage.finish();
    assert_eq!([at(&pixels, 5, 5), at(&pixels, 50, 70)], [RED, dark]);
}

#[test]
fn a_texture_repeats_and_is_multiplied_by_the_instance_colour() {
    let mut stage = Stage::front();
    let texture = Some(stage.sketch.image([2, 1], &[WHITE, BLUE]));
    let sampler = Sampler { wrap: [SamplerWrap::Repeat; 2], ..NEAREST };
    let surface = Look {
        texture,
        sampler,
        uv: Affine2::from_scale_angle_translation(Vec2::splat(2.0), 0.0, Vec2::X / 2.0),
        ..unlit(1.0, 1.0, 1.0)
    };
    stage.add(stage.square, surface, &[at_place(0.0, 0.0, 0.0, 2.0)]);
    stage.instances[0].color = [0.0, 1.0, 1.0, 1.0];
    let (pixels, cyan) = (stage.finish(), [0, 255, 255, 255]);
    assert_eq!([12, 37, 62, 87].map(|x| at(&pixels, x, 50)), [BLUE, cyan, BLUE, cyan]);
}

#[test]
fn a_map_reads_the_set_of_texture_coordinates_that_it_names() {
    let mut stage = Stage::front();
    let square = &mut stage.sketch.data.mesh_writes[0];
    square.vertices =
        square.vertices.iter().map(|it| MeshVertex { uv2: [1.0 - it.uv[0], 0.0], ..*it }).collect();
    let texture = Some(stage.sketch.image([2, 1], &[RED, BLUE]));
    for (x, reads_second_set) in [(-0.5, false), (0.5, true)] {
        let look = Look { texture, sampler: NEAREST, reads_second_set, ..unlit(1.0, 1.0, 1.0) };
        stage.add(stage.square, look, &[at_place(x, 0.0, 0.0, 1.0)]);
    }
    let pixels = stage.finish();
    assert_eq!([12, 37, 62, 87].map(|x| at(&pixels, x, 50)), [RED, BLUE, BLUE, RED]);
}

#[test]
fn surfaces_mask_blend_and_add_in_linear_light() {
    let mut stage = Stage::front();
    stage.pass.backdrop = Backdrop::Color(Vec4::new(0.0, 0.0, 1.0, 1.0));
    let half_red = |(blend, cutoff)| Look {
        color: Vec4::new(1.0, 0.0, 0.0, 0.5),
        blend,
        cutoff,
        ..unlit(1.0, 1.0, 1.0)
    };
    let blends = [
        (SurfaceBlend::Opaque, 0.6),
        (SurfaceBlend::Mask, 0.4),
        (SurfaceBlend::Mask, 0.6),
        (SurfaceBlend::SeeThrough, 0.6),
        (SurfaceBlend::Additive, 0.6),
    ];
    for (n, blend) in blends.into_iter().enumerate() {
        stage.add(stage.square, half_red(blend), &[at_place(n as f32 * 0.4 - 0.8, 0.0, 0.0, 0.3)]);
    }
    let pixels = stage.finish();
    for (n, expected) in (0..).zip([RED, RED, BLUE, [188, 0, 188, 255], [188, 0, 255, 255]]) {
        assert_near(at(&pixels, 10 + 20 * n, 50), expected, 1);
    }
}

#[test]
fn a_see_through_ball_shows_its_far_side_under_its_near_side() {
    let mut stage = Stage::front();
    // The near side faces +z, where u is 0, and is red. The far side is green.
    let (near, far) = ([128, 0, 0, 128], [0, 128, 0, 128]);
    let texture = Some(stage.sketch.image([4, 1], &[near, far, far, near]));
    let glass = Look {
        texture,
        sampler: NEAREST,
        double_sided: true,
        blend: SurfaceBlend::SeeThrough,
        ..unlit(1.0, 1.0, 1.0)
    };
    stage.add(stage.ball, glass, &[at_place(-0.5, 0.0, 0.0, 0.9), at_place(0.5, 0.0, 0.0, 0.9)]);
    let (pixels, stats) = stage.show(&mut renderer());
    assert_eq!(stats.draw_calls, 1 + TONE_MAP);
    [15, 35, 65, 85]
        .into_iter()
        .for_each(|x| assert_near(at(&pixels, x, 50), [grey(0.5)[0], grey(0.25)[0], 0, 255], 1));
}

#[test]
fn multisampling_smooths_edges_over_a_transparent_backdrop() {
    let (mut renderer, mut stage) = (renderer(), Stage::front());
    stage.pass.backdrop = Backdrop::Color(Vec4::ZERO);
    stage.add(stage.square, unlit(1.0, 1.0, 1.0), &[Affine3A::from_rotation_z(0.3)]);
    for multisampled in [true, false, true] {
        stage.pass.multisampled = multisampled;
        let (pixels, _) = stage.show(&mut renderer);
        let partial = each(&pixels).filter(|(.., pixel)| !matches!(pixel[3], 0 | 255)).count();
        assert!(if multisampled { partial > 100 } else { partial == 0 });
        assert!(each(&pixels).all(|(.., pixel)| pixel == [pixel[3]; 4]));
        assert!((covered_area(&pixels) - 2500.0).abs() < 10.0);
    }
}

#[test]
fn particles_face_the_eye_and_hide_behind_meshes_in_one_draw_call_an_emitter() {
    let mut stage = Stage::from_eye([100; 2], Vec3::new(5.0, 0.0, 0.0), Vec3::ZERO);
    let texture = Some(stage.sketch.image([2, 2], &[RED, GREEN, BLUE, WHITE]));
    let spark =
        |y, z, rotation| ParticleInstance { position: [0.0, y, z], size: 1.0, color: [1.0; 4], rotation };
    stage.add(stage.cube, unlit(0.0, 0.0, 0.0), &[at_place(1.0, -0.8, -0.8, 0.5)]);
    stage.emit(false, texture, &[spark(1.0, 1.0, 0.0), spark(1.0, -1.0, PI / 2.0)]);
    stage.emit(true, None, &[spark(-1.0, 1.0, 0.0), spark(-1.0, -1.0, 0.0)]);
    let (pixels, stats) = stage.show(&mut renderer());
    assert_eq!(stats.draw_calls, 3 + TONE_MAP);
    // The top left of each textured square, the middle and the corner of a dot, and the hidden dot.
    let points = [(1.25, 1.25), (1.25, -0.75), (-1.0, 1.0), (-1.45, 1.45), (-1.0, -1.0)];
    assert_eq!(
        points.map(|(y, z)| stage.seen(&pixels, Vec3::new(0.0, y, z))),
        [RED, GREEN, WHITE, BLACK, BLACK]
    );
}

#[test]
fn a_mesh_is_rewritten_every_frame_and_leaves_nothing_when_freed() {
    let (mut renderer, mut stage) = (renderer(), Stage::front());
    let square = stage.sketch.data.mesh_writes[0].clone();
    stage.sun(Vec3::NEG_Y, 1.0).shadows(2.0, 64);
    let glass = Look { double_sided: true, blend: SurfaceBlend::SeeThrough, ..unlit(1.0, 1.0, 1.0) };
    stage.add(stage.square, glass, &[Affine3A::IDENTITY]);
    for frame in 0..6 {
        let vertices = square
            .vertices
            .iter()
            .map(|vertex| MeshVertex { color: [0.0, frame as f32 / 5.0, 0.0, 1.0], ..*vertex });
        stage.sketch.data.mesh_writes.push(MeshWrite { vertices: vertices.collect(), ..square.clone() });
        renderer.draw(&stage.frame()).unwrap();
    }
    assert_eq!(at(&renderer.read_pixels().unwrap(), 50, 50), GREEN);

    stage.sketch.data.freed_meshes = vec![stage.square, stage.ball, stage.cube];
    stage.sketch.data.freed_textures = vec![stage.pass.target];
    stage
        .sketch
        .data
        .freed_buffers
        .extend(stage.pass.buffers.iter().flat_map(|it| [it.instances, it.materials]));
    renderer.draw(&stage.sketch.frame()).unwrap();
    renderer.trim().unwrap();
    assert_eq!(renderer.stats().allocations, 0);
    renderer.close().unwrap();
}

#[test]
fn lines_and_points_are_one_pixel_wide() {
    let mut renderer = renderer();
    for (topology, indices, area) in
        [(Topology::Lines, [0, 1, 2, 3], 100.0), (Topology::Points, [0, 1, 2, 3], 4.0)]
    {
        let mut stage = Stage::front();
        stage.pass.backdrop = Backdrop::Color(Vec4::ZERO);
        let square = &mut stage.sketch.data.mesh_writes[0];
        (square.topology, square.indices) = (topology, indices.into());
        let (pixels, _) = stage
            .add(stage.square, unlit(1.0, 1.0, 1.0), &[at_place(0.01, 0.01, 0.0, 1.0)])
            .show(&mut renderer);
        assert!((covered_area(&pixels) / area - 1.0).abs() < 0.05, "{topology:?}: {}", covered_area(&pixels));
    }
}

#[test]
fn a_bad_mesh_or_batch_is_refused() {
    let mut renderer = renderer();
    let spoilers: [fn(&mut Stage); 7] = [
        |stage| stage.sketch.data.mesh_writes[0].indices = [0, 1, 4].into(),
        |stage| stage.sketch.data.mesh_writes[0].indices = [].into(),
        |stage| stage.sketch.data.mesh_writes.clear(),
        |stage| stage.pass.visible.clear(),
        |stage| stage.pass.visible[0].slot = 1,
        |stage| stage.pass.lamps.push(LampData { shadow_maps: 0..1, ..lamp(Vec3::ZERO, Vec3::ONE, 1.0) }),
        |stage| stage.pass.backdrop = Backdrop::Environment { blur: 0.0 },
    ];
    for spoil in spoilers {
        let mut stage = Stage::front();
        spoil(stage.add(stage.square, matt(1.0, 1.0, 1.0), &[Affine3A::IDENTITY]));
        assert!(matches!(renderer.draw(&stage.frame()), Err(RenderError::BadFrame(_))));
    }
    assert_eq!(renderer.stats().allocations, 0);
}

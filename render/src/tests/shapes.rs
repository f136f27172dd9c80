use std::f32::consts::{FRAC_PI_2, PI};

use viewfinder_core::internal::frame::*;

use super::frame_builder::*;

fn alone(quad: Quad) -> crate::Pixels {
    Sketch::default().quads(&[quad]).finish([200, 200], CLEAR)
}

#[test]
fn a_box_on_the_grid_fills_exactly_its_pixels_with_exactly_its_colour() {
    let grey = [44, 44, 44, 255];
    let quarter_turned = Quad::new(turned([25.0, 8.0], [6.0, 10.0], FRAC_PI_2), [6.0, 10.0], RED);
    let mirrored = Quad::new([-1.0, 0.0, 0.0, 1.0, 10.0, 20.0], [4.0, 4.0], BLUE);
    let pixels = Sketch::default()
        .quads(&[rect(0.0, 0.0, 7.0, 3.0, grey), quarter_turned, mirrored])
        .finish([32, 32], WHITE);
    for (x, y, pixel) in each(&pixels) {
        let expected = match (x, y) {
            (0..7, 0..3) => grey,
            (20..30, 5..11) => RED,
            (6..10, 20..24) => BLUE,
            _ => WHITE,
        };
        assert_eq!(pixel, expected, "at {x}, {y}");
    }
}

#[test]
fn an_edge_inside_a_pixel_covers_its_share() {
    let pixels = Sketch::default()
        .quads(&[rect(1.25, 1.0, 3.25, 2.5, WHITE), rect(8.25, 0.0, 0.25, 8.0, WHITE)])
        .finish([12, 8], CLEAR);
    for (x, y, alpha) in
        [(0, 1, 0), (1, 1, 191), (2, 1, 255), (4, 1, 128), (5, 1, 0), (4, 3, 64), (8, 4, 64), (7, 4, 0)]
    {
        assert_near(at(&pixels, x, y), [alpha; 4], 1);
    }
}

#[test]
fn shapes_cover_their_true_area_when_turned_and_stretched() {
    let size = [120.0, 50.0];
    let tilted = Quad::new(turned([100.0, 100.0], size, 0.6), size, WHITE);
    let stretched = Quad::new([4.0, 0.0, 0.0, 0.5, 10.5, 20.0], [40.0, 40.0], WHITE);
    let hairline = Quad::new(turned([100.0, 100.0], [150.0, 0.5], 0.3), [150.0, 0.5], WHITE);
    let cases = [
        (tilted, 6000.0),
        (Quad { radii: [20.0; 4], ..tilted }, 6000.0 - (4.0 - PI) * 400.0),
        (Quad { radii: [1e9; 4], ..tilted }, 70.0 * 50.0 + PI * 625.0),
        (Quad { flags: Quad::ELLIPSE, ..tilted }, PI * 1500.0),
        (Quad { radii: [20.0; 4], ..stretched }, PI * 800.0),
        (Quad { colors: [CLEAR; 4], border: 5.0, border_color: WHITE, ..tilted }, 6000.0 - 110.0 * 40.0),
        (hairline, 75.0),
    ];
    let (mut renderer, mut sketch) = (renderer(), Sketch::default());
    for (quad, area) in cases {
        sketch.quads(&[quad]).pass([200, 200], CLEAR);
        let found = covered_area(&sketch.show(&mut renderer));
        assert!((found - area).abs() < 2.0 + area * 0.002, "{found} pixels instead of {area} for {quad:?}");
    }
}

#[test]
fn each_corner_has_its_own_radius_and_the_border_lies_inside() {
    let radii = [60.0, 0.0, 20.0, 0.0];
    let pixels =
        alone(Quad { radii, border: 4.0, border_color: BLUE, ..rect(10.0, 10.0, 180.0, 180.0, RED) });
    let corners = [(20, 20), (189, 10), (188, 188), (10, 189), (180, 180)].map(|(x, y)| at(&pixels, x, y));
    assert_eq!(corners, [CLEAR, BLUE, CLEAR, BLUE, RED]);
    assert_eq!(
        [9, 10, 13, 14, 185, 186, 190].map(|x| at(&pixels, x, 100)),
        [CLEAR, BLUE, BLUE, RED, RED, BLUE, CLEAR]
    );
}

#[test]
fn a_shadow_falls_off_as_a_gaussian_and_keeps_its_weight() {
    let pixels = alone(Quad { flags: Quad::SHADOW, border: 8.0, ..rect(39.5, 40.0, 120.0, 120.0, BLACK) });
    // The normal distribution at −3, −1, 0, 1 and 3 deviations.
    for (x, alpha) in [(15, 0), (31, 40), (39, 128), (47, 215), (63, 255), (100, 255)] {
        assert_near(at(&pixels, x, 100), [0, 0, 0, alpha], 5);
    }
    assert!((covered_area(&pixels) / 14400.0 - 1.0).abs() < 0.005);
}

#[test]
fn corner_colours_blend_bilinearly() {
    let pixels = alone(Quad { colors: [RED, GREEN, BLUE, WHITE], ..rect(0.5, 0.5, 198.0, 198.0, WHITE) });
    for (x, y, color) in [(1, 1, RED), (197, 1, GREEN), (197, 197, BLUE), (1, 197, WHITE)] {
        assert_near(at(&pixels, x, y), color, 3);
    }
    assert_near(at(&pixels, 99, 99), [128, 128, 128, 255], 1);
}

#[test]
fn a_colour_with_no_alpha_adds_light() {
    let pixels = Sketch::default()
        .quads(&[rect(0.0, 0.0, 4.0, 4.0, [100, 200, 0, 0])])
        .finish([4, 4], [50, 100, 50, 255]);
    assert_eq!(at(&pixels, 1, 1), [150, 255, 50, 255]);
}

#[test]
fn hard_tiles_leave_no_seam_at_any_position_or_angle() {
    let (mut renderer, mut sketch) = (renderer(), Sketch::default());
    for angle in [0.0, 0.4] {
        let grid = glam::Affine2::from_angle_translation(angle, glam::vec2(-10.3, -40.6));
        let tile = |index: u32| {
            let place = glam::vec2((index % 16) as f32, (index / 16) as f32) * 7.3;
            let transform = (grid * glam::Affine2::from_translation(place)).to_cols_array();
            Quad { flags: Quad::HARD_EDGES, ..Quad::new(transform, [7.3; 2], [0, 0, 0, 128]) }
        };
        sketch.quads(&(0..256).map(tile).collect::<Vec<_>>()).pass([40, 40], CLEAR);
        assert!(each(&sketch.show(&mut renderer)).all(|(.., pixel)| pixel == [0, 0, 0, 128]));
    }
}

#[test]
fn a_clip_rectangle_cuts_upright_and_turned_quads_at_pixel_centres() {
    let clip_rect = [10.4, 10.6, 20.5, 20.51];
    let (mut renderer, mut sketch) = (renderer(), Sketch::default());
    for angle in [0.0, 0.5] {
        let quad = Quad { clip_rect, ..Quad::new(turned([16.0; 2], [60.0; 2], angle), [60.0; 2], RED) };
        sketch.quads(&[quad]).pass([32, 32], CLEAR);
        for (x, y, pixel) in each(&sketch.show(&mut renderer)) {
            assert_eq!(pixel == RED, (10..20).contains(&x) && (11..21).contains(&y), "at {x}, {y}");
        }
    }
}

#[test]
fn nested_clips_cut_quads_and_triangles_alike() {
    let (mut renderer, mut sketch) = (renderer(), Sketch::default());
    let disc = Clip {
        transform: [1.0, 0.0, 0.0, 1.0, 20.0, 20.0],
        size: [160.0; 2],
        radii: [80.0; 4],
        parent: Clip::NONE,
    };
    // Its top side runs through the disc's centre.
    let (sin, cos) = 0.7_f32.sin_cos();
    let transform = [cos, sin, -sin, cos, 100.0 - 200.0 * cos, 100.0 - 200.0 * sin];
    let clips = vec![disc, Clip { transform, size: [400.0; 2], radii: [0.0; 4], parent: 0 }];

    sketch.data.clips = clips.clone();
    sketch.quads(&[Quad { clip: 1, ..rect(0.0, 0.0, 200.0, 200.0, RED) }]).pass([200, 200], CLEAR);
    let quad = sketch.show(&mut renderer);
    assert!((covered_area(&quad) - PI * 3200.0).abs() < 10.0);

    sketch.data.clips = clips;
    let corner = |position| Vertex { position, uv: [0.0; 2], color: RED };
    sketch.data.vertices = [[0.0, 0.0], [400.0, 0.0], [0.0, 400.0]].map(corner).to_vec();
    sketch.data.indices = vec![0, 1, 2];
    let geometry = Geometry::Triangles { indices: 0..3, clip_rect: Quad::UNCLIPPED, clip: 1 };
    sketch.data.batches.push(Batch { geometry, texture: None, sampler: LINEAR });
    sketch.pass([200, 200], CLEAR);
    assert!(sketch.show(&mut renderer) == quad);
}

#[test]
fn triangles_are_textured_and_stack_between_quads() {
    let mut sketch = Sketch::default();
    let texture = Some(sketch.image([2, 1], &[GREEN, BLUE]));
    sketch.quads(&[rect(0.0, 0.0, 16.0, 16.0, RED)]);
    let corner = |position: [f32; 2]| Vertex { position, uv: position.map(|at| at / 16.0), color: WHITE };
    sketch.data.vertices = [[0.0, 0.0], [16.0, 0.0], [0.0, 16.0]].map(corner).to_vec();
    sketch.data.indices = vec![0, 2, 1];
    let geometry = Geometry::Triangles { indices: 0..3, clip_rect: [0.0, 1.0, 16.0, 16.0], clip: Clip::NONE };
    sketch.data.batches.push(Batch { geometry, texture, sampler: NEAREST });
    let pixels = sketch.quads(&[rect(0.0, 4.0, 2.0, 2.0, BLACK)]).finish([16, 16], CLEAR);
    assert_eq!(
        [(2, 2), (10, 2), (12, 12), (2, 0), (1, 5)].map(|(x, y)| at(&pixels, x, y)),
        [GREEN, BLUE, RED, RED, BLACK]
    );
}

#[test]
fn quads_with_no_area_or_no_finite_place_draw_nothing() {
    let plain = rect(2.0, 2.0, 10.0, 10.0, RED);
    let quads = [
        Quad { transform: [0.0; 6], ..plain },
        Quad { transform: [1.0, 1.0, 2.0, 2.0, 0.0, 0.0], ..plain },
        Quad { size: [-5.0, 5.0], ..plain },
        Quad { size: [f32::INFINITY, 5.0], ..plain },
        Quad { border: f32::NAN, ..plain },
        Quad { clip_rect: [f32::NAN; 4], ..plain },
        rect(f32::NAN, 0.0, 10.0, 10.0, RED),
        rect(1e30, 1e30, 10.0, 10.0, RED),
        rect(-1e30, 0.0, 10.0, 10.0, RED),
    ];
    assert_eq!(covered_area(&Sketch::default().quads(&quads).finish([16, 16], CLEAR)), 0.0);
}

#[test]
fn an_enormous_box_keeps_a_true_edge() {
    let upright = alone(rect(100.5, -1e6, 1e30, 1e30, WHITE));
    assert!((covered_area(&upright) - 99.5 * 200.0).abs() < 1.0);
    let (sin, cos) = 0.3_f32.sin_cos();
    let wedge = alone(Quad::new([cos, sin, -sin, cos, 100.0, 100.0], [1e30; 2], WHITE));
    assert!((covered_area(&wedge) - 10000.0).abs() < 5.0);
}

//! However the renderer cuts, skips and joins quads, the bytes stay the same.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use viewfinder_core::internal::frame::*;

use super::frame_builder::*;
use crate::pass_2d::DeviceKind;

const SIZE: [u32; 2] = [320, 240];

fn plan_for(renderer: &mut crate::Renderer, software: bool) {
    renderer.flat.device = DeviceKind::new(software, renderer.gpu.device.enabled_features().large_points);
}

fn random_color(random: &mut Pcg32) -> [u8; 4] {
    let alpha = if random.random_bool(0.6) { 255 } else { random.random() };
    [random.random_range(0..=alpha), random.random_range(0..=alpha), random.random_range(0..=alpha), alpha]
}

fn random_quad(random: &mut Pcg32) -> Quad {
    let longest = if random.random_bool(0.4) { 260.0 } else { 40.0 };
    let mut numbers = [-40.0..300.0, -40.0..220.0, 1.0..longest, 1.0..longest]
        .map(|range| random.random_range::<f32, _>(range));
    if random.random_bool(0.5) {
        numbers = numbers.map(f32::round);
    }
    let [x, y, width, height] = numbers;
    let mut quad = rect(x, y, width, height, random_color(random));
    match random.random_range(0..8) {
        0 => quad.transform = turned([x, y], quad.size, random.random_range(0.0..6.3)),
        1 => quad.transform = [0.0, 1.5, -0.75, 0.0, x, y],
        _ => {}
    }
    let kinds = [
        0,
        0,
        0,
        Quad::ELLIPSE,
        Quad::SHADOW,
        Quad::HARD_EDGES,
        Quad::TEXTURED,
        Quad::TEXTURED | Quad::OPAQUE_TEXTURE,
    ];
    quad.flags = kinds[random.random_range(0..kinds.len())];
    if quad.flags & Quad::TEXTURED != 0 && random.random_bool(0.5) {
        (quad.size, quad.uv, quad.colors) = ([150.0; 2], [0.05, 0.025, 0.9875, 0.9625], [WHITE; 4]);
    }
    if random.random_bool(0.4) {
        quad.radii = [(); 4].map(|()| random.random_range(0.0..30.0));
    }
    if random.random_bool(0.3) {
        (quad.border, quad.border_color) = (random.random_range(0.5..8.0), random_color(random));
    }
    if random.random_bool(0.15) {
        quad.colors[2] = random_color(random);
    }
    if random.random_bool(0.3) {
        (quad.clip, quad.clip_rect) = (random.random_range(0..2), [20.0, 10.0, 280.0, 200.0]);
    }
    quad
}

/// The same random batch for the same seed.
fn scene(seed: u64) -> Sketch {
    let (mut random, mut sketch) = (Pcg32::seed_from_u64(seed), Sketch::default());
    let texels: Vec<_> =
        (0..160 * 160).map(|n: u32| [(n * 2) as u8, (n / 64) as u8, (n % 7 * 40) as u8, 255]).collect();
    let image = sketch.target([160; 2]);
    sketch.data.upload(image, PixelRect::new(0, 0, 160, 160), texels.as_flattened());
    sketch.data.clips = vec![
        Clip {
            transform: [1.0, 0.0, 0.0, 1.0, 30.5, 20.0],
            size: [260.0, 200.0],
            radii: [40.0; 4],
            parent: Clip::NONE,
        },
        Clip {
            transform: turned([160.0, 120.0], [200.0; 2], 0.5),
            size: [200.0; 2],
            radii: [9.0; 4],
            parent: 0,
        },
    ];
    sketch.batch(Some(image), LINEAR, &(0..40).map(|_| random_quad(&mut random)).collect::<Vec<_>>());
    sketch
}

#[test]
fn a_picture_drawn_in_patches_equals_one_drawn_whole_on_either_kind_of_device() {
    let mut renderer = renderer();
    for seed in 0..12 {
        let clear = if seed % 2 == 0 { WHITE } else { [10, 20, 30, 40] };
        let mut sketch = scene(seed);
        sketch.pass(SIZE, clear);
        plan_for(&mut renderer, true);
        let whole = sketch.show(&mut renderer);
        keep_picture(&format!("quads-{seed}"), &whole);

        let patch = |n: u32| PixelRect::new(n % 5 * 71, n / 5 * 53, 71 + n % 3, 53 + n % 2);
        let mut sketch = scene(seed);
        let target = sketch.target(SIZE);
        sketch.pass_in(target, clear, &(0..25).map(patch).collect::<Vec<_>>());
        assert!(sketch.show(&mut renderer) == whole, "patches differ for seed {seed}");

        let mut sketch = scene(seed);
        sketch.pass(SIZE, clear);
        plan_for(&mut renderer, false);
        assert!(sketch.show(&mut renderer) == whole, "the plans differ for seed {seed}");
    }
}

#[test]
fn skipping_what_is_covered_changes_no_pixel() {
    let mut renderer = renderer();
    plan_for(&mut renderer, false);
    for seed in 20..26 {
        let mut sketch = scene(seed);
        sketch.pass(SIZE, WHITE);
        let planned = sketch.show(&mut renderer);

        // In a turned clip that holds everything, no quad has an interior, so none is cut or covers another.
        let mut sketch = scene(seed);
        let all = Clip {
            transform: turned([0.0; 2], [9000.0; 2], 0.3),
            size: [9000.0; 2],
            radii: [0.0; 4],
            parent: Clip::NONE,
        };
        sketch.data.clips.insert(0, all);
        sketch.data.clips[1..].iter_mut().for_each(|clip| clip.parent = clip.parent.wrapping_add(1));
        sketch.data.quads.iter_mut().for_each(|quad| quad.clip = quad.clip.wrapping_add(1));
        sketch.pass(SIZE, WHITE);
        assert!(sketch.show(&mut renderer) == planned, "for seed {seed}");
    }
}

#[test]
fn quads_sprites_and_triangles_under_an_opaque_quad_are_not_drawn() {
    let (mut renderer, mut sketch) = (renderer(), Sketch::default());
    let (image, small) = (sketch.image([1, 1], &[RED]), [picture(20.0, 20.0, 9.0, 9.0); 50]);
    sketch.batch(Some(image), LINEAR, &small).sprites(image, &small, Quad::UNCLIPPED);
    let corner = |position| Vertex { position, uv: [0.0; 2], color: RED };
    sketch.data.vertices = [[0.0, 0.0], [90.0, 0.0], [0.0, 90.0]].map(corner).into();
    sketch.data.indices = vec![0, 1, 2];
    let geometry = Geometry::Triangles { indices: 0..3, clip_rect: Quad::UNCLIPPED, clip: Clip::NONE };
    sketch.data.batches.push(Batch { geometry, texture: None, sampler: LINEAR });
    sketch.quads(&[rect(-9.0, -9.0, 400.0, 400.0, BLUE)]).pass(SIZE, WHITE);
    assert_eq!(renderer.draw(&sketch.frame()).unwrap().draw_calls, 1);
    assert_eq!(renderer.flat.instances_drawn(), 1);
}

#[test]
fn a_pass_keeps_what_lies_outside_its_regions() {
    let (mut renderer, mut sketch) = (renderer(), Sketch::default());
    let screen = sketch.pass([32, 32], RED);
    renderer.draw(&sketch.frame()).unwrap();
    let everywhere = Quad::new(turned([16.0; 2], [99.0; 2], 0.3), [99.0; 2], [0, 0, 128, 128]);
    let regions =
        [PixelRect::new(2, 2, 4, 4), PixelRect::new(28, 20, 99, u32::MAX), PixelRect::new(40, 0, 4, 4)];
    sketch.quads(&[everywhere]).pass_in(screen, CLEAR, &regions);
    for (x, y, pixel) in each(&sketch.show(&mut renderer)) {
        let damaged = matches!((x, y), (2..6, 2..6) | (28.., 20..));
        assert_eq!(pixel, if damaged { [0, 0, 128, 128] } else { RED }, "at {x}, {y}");
    }
}

#[test]
fn a_crowd_of_small_shapes_takes_one_draw_call() {
    let (mut renderer, mut sketch) = (renderer(), Sketch::default());
    let dot = |n: u32| Quad {
        radii: [(n % 3) as f32; 4],
        ..rect((n % 100) as f32 * 0.6, (n / 100) as f32 * 0.3, 4.0, 4.0, RED)
    };
    sketch.quads(&(0..20_000).map(dot).collect::<Vec<_>>()).pass([64, 64], BLACK);
    assert_eq!(renderer.draw(&sketch.frame()).unwrap().draw_calls, 1);
    assert_eq!(at(&renderer.read_pixels().unwrap(), 58, 58), RED);
}

#[test]
fn an_opaque_view_that_is_copied_keeps_its_place_in_the_order() {
    let mut renderer = renderer();
    let [copied, drawn] = [true, false].map(|software| {
        let mut sketch = scene(3);
        let view = sketch.pass(SIZE, WHITE);
        let flags = Quad::TEXTURED | Quad::OPAQUE_TEXTURE;
        let camera = Quad { flags, uv: [0.125, 0.25, 0.875, 1.0], ..picture(20.0, -7.0, 240.0, 180.0) };
        let bar = |y| Quad::new(turned([20.0, y], [60.0, 9.0], 0.2), [60.0, 9.0], RED);
        sketch.batch(Some(view), LINEAR, &[bar(30.0), camera, bar(90.0)]).pass(SIZE, BLUE);
        plan_for(&mut renderer, software);
        (renderer.draw(&sketch.frame()).unwrap().passes, renderer.read_pixels().unwrap())
    });
    assert!(copied.0 > drawn.0 && copied.1 == drawn.1);
}

#[test]
fn small_quads_drawn_as_points_give_the_same_bytes_also_at_the_edges() {
    let mut renderer = renderer();
    for seed in 0..4 {
        let [points, quads] = [true, false].map(|software| {
            let (mut random, mut sketch) = (Pcg32::seed_from_u64(seed), scene(seed));
            let small = |quad: &Quad| {
                quad.size[0].max(quad.size[1]) < 16.0 && quad.flags & (Quad::SHADOW | Quad::HARD_EDGES) == 0
            };
            let crowd: Vec<_> = (0..20_000).map(|_| random_quad(&mut random)).filter(small).collect();
            let image = sketch.data.batches.pop().unwrap().texture;
            sketch.batch(image, LINEAR, &crowd).pass([251, 203], BLACK);
            plan_for(&mut renderer, software);
            let pixels = sketch.show(&mut renderer);
            assert_eq!(renderer.flat.drew_points(), renderer.flat.device.points);
            pixels
        });
        assert!(points == quads, "for seed {seed}");
    }
}

#[test]
fn a_crowd_of_sprites_gives_the_same_bytes_as_points_as_instances_and_sorted_into_cells() {
    let mut renderer = renderer();
    for (count, format) in [(3000, TextureFormat::Coverage8), (50_000, TextureFormat::Rgba8)] {
        let [points, instances, quads] =
            [(true, true), (false, true), (false, false)].map(|(software, as_sprites)| {
                let (mut random, mut sketch) = (Pcg32::seed_from_u64(count), Sketch::default());
                let texels = [(); 64].map(|()| random_color(&mut random));
                let image = sketch.texture(
                    [8; 2],
                    format,
                    false,
                    &texels.as_flattened()[..64 * format.bytes_per_texel()],
                );
                let clip_rect = [0.0, 4.5, 300.0, 999.0];
                let sprite = |n| {
                    let numbers = [-9.0..330.0, -9.0..250.0, 0.6..12.0, 0.6..12.0]
                        .map(|range| random.random_range::<f32, _>(range));
                    let [x, y, width, height] = if n % 3 == 0 { numbers.map(f32::round) } else { numbers };
                    let quad = Quad {
                        colors: [random_color(&mut random); 4],
                        clip_rect,
                        ..picture(x, y, width, height)
                    };
                    // The first 140 are a run of their own, which stays upright.
                    if n > 200 && n % 5 == 1 {
                        return Quad {
                            transform: turned([x, y], quad.size, random.random_range(0.1..1.4)),
                            ..quad
                        };
                    }
                    quad
                };
                let off_grid = |quad: &Quad| {
                    let ([.., x, y], [width, height]) = (quad.transform, quad.size);
                    x == x.round() || !on_grid([x, y, x + width, y + height])
                };
                let crowd: Vec<_> = (0..count).map(sprite).filter(off_grid).collect();
                for part in [&crowd[140..], &crowd[..140]] {
                    sketch.quads(&[rect(100.0, 50.0, 100.0, 100.0, BLUE)]);
                    if as_sprites {
                        sketch.sprites(image, part, clip_rect)
                    } else {
                        sketch.batch(Some(image), LINEAR, part)
                    };
                }
                let target = sketch.target(SIZE);
                sketch.pass_in(target, BLACK, &[PixelRect::new(3, 0, 317, 233)]);
                plan_for(&mut renderer, software);
                sketch.show(&mut renderer)
            });
        assert!(instances == quads, "{count} instances");
        assert!(points == quads, "{count} points");
    }
}

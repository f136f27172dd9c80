use viewfinder_core::internal::frame::*;

use super::frame_builder::*;

#[test]
fn an_image_at_full_size_keeps_every_texel_under_any_filter() {
    let (mut renderer, mut sketch) = (renderer(), Sketch::default());
    for side in [13, 131] {
        let texels: Vec<_> = (0..side * side)
            .map(|n: u32| [(n * 97) as u8, (n % 2 * 255) as u8, (n / side) as u8, 255])
            .collect();
        for sampler in [NEAREST, LINEAR] {
            let image = sketch.image([side; 2], &texels);
            sketch
                .batch(Some(image), sampler, &[picture(3.0, 5.0, side as f32, side as f32)])
                .pass([140, 140], CLEAR);
            let pixels = sketch.show(&mut renderer);
            assert!((0..).zip(&texels).all(|(n, texel)| at(&pixels, 3 + n % side, 5 + n / side) == *texel));
        }
    }
}

#[test]
fn a_magnified_sprite_does_not_bleed_its_neighbours_in_the_sheet() {
    let mut sketch = Sketch::default();
    let sheet = sketch.image([4, 1], &[RED, GREEN, GREEN, BLUE]);
    let sprite = Quad { uv: [0.25, 0.0, 0.75, 1.0], ..picture(0.5, 0.0, 31.0, 8.0) };
    let pixels = sketch.batch(Some(sheet), LINEAR, &[sprite]).finish([32, 8], CLEAR);
    assert!(
        each(&pixels)
            .all(|(.., [red, green, blue, alpha])| red == 0 && blue == 0 && green == alpha && alpha > 0)
    );
}

#[test]
fn an_image_tiles_scrolls_and_flips() {
    let mut sketch = Sketch::default();
    let image = Some(sketch.image([2, 1], &[RED, BLUE]));
    let row = |y, uv| Quad { uv, ..picture(0.0, y, 4.0, 1.0) };
    sketch.batch(
        image,
        Sampler { wrap: [SamplerWrap::Repeat; 2], ..NEAREST },
        &[row(0.0, [0.5, 0.0, 2.5, 1.0])],
    );
    sketch.batch(
        image,
        Sampler { wrap: [SamplerWrap::Mirror; 2], ..NEAREST },
        &[row(1.0, [0.0, 0.0, 2.0, 1.0])],
    );
    let pixels = sketch.batch(image, NEAREST, &[row(2.0, [1.0, 0.0, 0.0, 1.0])]).finish([4, 3], CLEAR);
    let rows = [[BLUE, RED, BLUE, RED], [RED, BLUE, BLUE, RED], [BLUE, BLUE, RED, RED]];
    assert_eq!(pixels.bytes(), rows.as_flattened().as_flattened());
}

#[test]
fn glyphs_and_boxes_share_one_draw_call() {
    let (mut renderer, mut sketch) = (renderer(), Sketch::default());
    let atlas = sketch.texture([3, 1], TextureFormat::Coverage8, false, &[0, 128, 255]);
    let glyph =
        Quad { colors: [RED; 4], flags: Quad::TEXTURED | Quad::HARD_EDGES, ..picture(0.0, 0.0, 3.0, 1.0) };
    sketch.batch(
        Some(atlas),
        LINEAR,
        &[rect(0.0, 0.0, 4.0, 1.0, BLUE), glyph, rect(4.0, 0.0, 1.0, 1.0, GREEN)],
    );
    sketch.pass([5, 1], BLACK);
    assert_eq!(renderer.draw(&sketch.frame()).unwrap().draw_calls, 1);
    assert_eq!(
        renderer.read_pixels().unwrap().bytes(),
        [BLUE, [128, 0, 127, 255], RED, BLUE, GREEN].as_flattened()
    );
}

#[test]
fn mip_levels_average_a_shrunken_image_and_follow_its_changes() {
    let (mut renderer, mut sketch) = (renderer(), Sketch::default());
    let stripes: Vec<_> = (0..64 * 64).map(|n| if n % 4 == 0 { WHITE } else { BLACK }).collect();
    let image = sketch.texture([64, 64], TextureFormat::Rgba8, true, stripes.as_flattened());
    let mipmapped = Sampler { filter: SamplerFilter::Mipmapped, ..LINEAR };
    sketch.batch(Some(image), mipmapped, &[picture(0.0, 0.0, 8.0, 8.0)]).pass([8, 8], CLEAR);
    assert_near(at(&sketch.show(&mut renderer), 4, 4), [64, 64, 64, 255], 2);

    sketch.data.upload(image, PixelRect::new(0, 0, 64, 32), [RED; 64 * 32].as_flattened());
    sketch.batch(Some(image), mipmapped, &[picture(0.0, 0.0, 8.0, 8.0)]).pass([8, 8], CLEAR);
    assert_eq!(at(&sketch.show(&mut renderer), 4, 1), RED);
}

#[test]
fn overlapping_uploads_land_in_order_also_on_a_target() {
    let (mut renderer, mut sketch) = (renderer(), Sketch::default());
    let target = sketch.target([4, 1]);
    sketch.data.upload(target, PixelRect::new(0, 0, 3, 1), [RED; 3].as_flattened());
    sketch.data.upload(target, PixelRect::new(1, 0, 1, 1), &BLUE);
    sketch.data.screen = Some(target);
    assert_eq!(sketch.show(&mut renderer).bytes(), [RED, BLUE, RED, CLEAR].as_flattened());
}

#[test]
fn colours_and_corners_survive_three_nested_cameras() {
    let mut sketch = Sketch::default();
    let grey = [44, 44, 44, 255];
    let mut canvas = sketch
        .quads(&[rect(0.0, 0.0, 128.0, 128.0, [128; 4]), rect(0.0, 0.0, 2.0, 2.0, grey)])
        .pass([128; 2], CLEAR);
    for _ in 0..2 {
        canvas = sketch.batch(Some(canvas), LINEAR, &[picture(0.0, 0.0, 128.0, 128.0)]).pass([128; 2], CLEAR);
    }
    let pixels =
        sketch.batch(Some(canvas), LINEAR, &[picture(0.0, 0.0, 128.0, 128.0)]).finish([128; 2], WHITE);
    assert!(each(&pixels).all(|(x, y, pixel)| pixel == if x < 2 && y < 2 { grey } else { WHITE }));
}

#[test]
fn read_back_gives_straight_alpha() {
    let (mut renderer, mut sketch) = (renderer(), Sketch::default());
    sketch
        .quads(&[rect(0.0, 0.0, 1.0, 1.0, [128, 64, 0, 128]), rect(1.0, 0.0, 1.0, 1.0, [0, 51, 0, 0])])
        .pass([3, 1], CLEAR);
    renderer.draw(&sketch.frame()).unwrap();
    assert_eq!(
        renderer.read_pixels().unwrap().bytes(),
        [[255, 128, 0, 128], [0, 255, 0, 51], CLEAR].as_flattened()
    );
}

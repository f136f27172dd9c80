//! Colours, places and sharpness through cameras.

use viewfinder_core::*;
use viewfinder_render::{RenderOptions, Renderer};
use viewfinder_ui::Text;

use super::gallery::Sample;
use super::{Screen, assert_near, at, blank, keep_picture, worst_difference};

/// A clear canvas of the screen's size, which the screen shows through so many cameras.
fn behind_cameras(world: &mut World, cameras: usize) -> CanvasId {
    (0..cameras).fold(world.screen(), |host, _| {
        let canvas = world.add_screen_sized_canvas().unwrap();
        world.spawn(Camera::new(canvas)).on(host);
        canvas
    })
}

#[test]
fn half_white_on_a_clear_canvas_over_white_stays_white_through_nested_cameras() {
    let mut screen = Screen::new();
    for cameras in [1, 3] {
        let mut world = blank(32.0, 32.0, 1.0, Color::WHITE);
        let canvas = behind_cameras(&mut world, cameras);
        world.spawn(Shape::circle(12.0, Color::WHITE.with_alpha(0.5))).on(canvas);
        assert!(screen.show(&mut world).bytes().iter().all(|&byte| byte >= 254));
    }
}

#[test]
fn a_dark_grey_fill_reads_back_as_44_directly_and_through_a_camera() {
    let mut screen = Screen::new();
    for cameras in [0, 1] {
        let mut world = blank(32.0, 32.0, 1.0, Color::WHITE);
        let canvas = behind_cameras(&mut world, cameras);
        world.spawn(Shape::rect(32.0, 32.0, Color::hex(0x2C2C2C))).on(canvas);
        assert_near(at(&screen.show(&mut world), 16, 16), Color::gray(44), 0);
    }
}

#[test]
fn a_mark_in_the_top_left_corner_stays_there_through_none_one_and_two_cameras() {
    let mut screen = Screen::new();
    for cameras in 0..3 {
        let mut world = blank(40.0, 30.0, 1.0, Color::BLACK);
        let canvas = behind_cameras(&mut world, cameras);
        world.spawn(Shape::rect(2.0, 1.0, Color::RED)).on(canvas);
        let pixels = screen.show(&mut world);
        let marked =
            (0..40 * 30).filter(|index| at(&pixels, index % 40, index / 40) != Color::BLACK.to_array());
        assert_eq!((marked.collect::<Vec<_>>(), at(&pixels, 0, 0)), (vec![0, 1], Color::RED.to_array()));
    }
}

#[test]
fn a_one_to_one_camera_changes_no_pixel_at_any_scale_or_position() {
    let (mut screen, image) =
        (Screen::new(), Image::from_fn(24, 24, |x, y| Color::gray((x * y) as u8)).unwrap());
    for scale in [1.0, 1.25, 1.5] {
        let [direct, through_camera] = [false, true].map(|use_camera| {
            let mut world = blank(200.0, 100.0, scale, Color::WHITE);
            let mut canvas = world.screen();
            if use_camera {
                canvas = world.add_canvas(200.0, 100.0).unwrap();
                world.set_background(canvas, Color::WHITE).unwrap();
                world.spawn(Camera::new(canvas)).at(0.3, -0.2);
            }
            world.spawn(Sample::new(20, &image)).on(canvas).at(5.0, 5.0);
            world.spawn(Sample::new(0, &image)).on(canvas).at(100.3, 7.7);
            screen.show(&mut world)
        });
        assert!(worst_difference(&direct, &through_camera).0 <= 1, "at scale {scale}");
    }
}

#[test]
fn nothing_shows_between_a_title_bar_and_the_camera_that_hangs_from_it() -> Result {
    let mut screen = Screen::new();
    for scale in [1.0, 1.1, 1.25, 1.5] {
        let mut world = blank(80.0, 80.0, scale, Color::WHITE);
        let (chrome, content) = (behind_cameras(&mut world, 1), world.add_canvas(40.0, 20.0)?);
        world.set_background(content, Color::BLACK)?;
        let bar = world.spawn(Shape::rect(40.0, 15.0, Color::BLACK)).on(chrome).at(0.7, 0.7).id();
        let smoothed = screen.show(&mut world);
        let host = world.screen();
        let window = world.spawn(Camera::new(content)).child_of(bar).on(host).at(0.0, 15.0).id();
        for step in 0..24 {
            let pixels = screen.show(&mut world);
            assert!(pixels.bytes().iter().all(|byte| !(2..254).contains(byte)), "step {step} at {scale}");
            let is_dark = |y| at(&pixels, 30, y)[0] < 2;
            let edges = (1..pixels.height()).filter(|&y| is_dark(y) != is_dark(y - 1));
            assert_eq!(edges.count(), 2, "step {step} at {scale}");
            world.translate(bar, vec2(0.37, 0.1))?;
        }
        world.set_position(bar, vec2(0.7, 0.7))?;
        screen.show(&mut world);
        world.despawn(window);
        assert_eq!(worst_difference(&screen.show(&mut world), &smoothed).0, 0);
    }
    Ok(())
}

#[test]
fn small_text_under_a_magnifying_camera_is_as_sharp_as_large_text_and_breaks_alike() {
    const WORDS: &str = "Pack my box with five dozen liquor jugs";
    let mut screen = Screen::new();
    let mut large = blank(360.0, 240.0, 1.0, Color::WHITE);
    large.spawn(Text::new(WORDS).size(42.0).line_height(1.5).color(Color::BLACK)).size(360.0, 0.0);
    let large = screen.show(&mut large);

    let mut small = blank(360.0, 240.0, 1.0, Color::WHITE);
    let canvas = small.add_canvas(120.0, 80.0).unwrap();
    small.spawn(Text::new(WORDS).size(14.0).line_height(1.5).color(Color::BLACK)).on(canvas).size(120.0, 0.0);
    small.spawn(Camera::new(canvas)).size(360.0, 240.0);
    let small = screen.show(&mut small);
    keep_picture("text-42", &large);
    keep_picture("text-14-by-3", &small);

    // For each line: its ink, its pixels that are neither ink nor paper, and where it ends.
    let [large, small] = [large, small].map(|pixels| {
        [0, 1, 2].map(|line| {
            let levels = || {
                (0..360 * 63)
                    .map(|index| (index % 360, 255 - at(&pixels, index % 360, line * 63 + index / 360)[0]))
            };
            let ink = levels().map(|(_, level)| f32::from(level) / 255.0).sum::<f32>();
            let blurred = levels().filter(|(_, level)| (32..224).contains(level)).count() as f32;
            [ink, blurred, levels().filter(|(_, level)| *level > 128).map(|(x, _)| x).max().unwrap() as f32]
        })
    });
    for (large, small) in large.as_flattened().iter().zip(small.as_flattened()) {
        assert!((small / large - 1.0).abs() < 0.02, "{small} against {large}");
    }
}

#[test]
fn a_minimap_keeps_the_brightness_of_a_tiny_box_as_that_moves() {
    let (mut screen, mut world) = (Screen::new(), blank(40.0, 40.0, 1.0, Color::BLACK));
    let board = world.add_canvas(100_000.0, 100_000.0).unwrap();
    world.spawn(Camera::new(board)).size(40.0, 40.0);
    let card = world.spawn(Shape::rect(1250.0, 1250.0, Color::WHITE)).on(board).at(40_000.0, 50_000.0).id();
    for _ in 0..20 {
        let light: u32 = screen.show(&mut world).bytes().iter().step_by(4).map(|&red| u32::from(red)).sum();
        assert!(light.abs_diff(64) <= 2, "a quarter of a pixel gave {light}");
        world.translate(card, vec2(333.0, 177.0)).unwrap();
    }
}

#[test]
fn the_far_corner_of_a_huge_board_is_sharp_under_a_magnifier() {
    let (mut screen, mut world) = (Screen::new(), blank(64.0, 64.0, 1.0, Color::BLACK));
    let board = world.add_canvas(100_000.0, 100_000.0).unwrap();
    world.spawn(Shape::rect(99_990.0, 99_990.0, Color::BLUE)).on(board);
    world.spawn(Shape::rect(0.25, 0.25, Color::RED)).on(board).at(99_990.0, 99_990.0);
    world.spawn(Camera::new(board).zoomed(Vec2::splat(99_990.0), 32.0)).size(64.0, 64.0);
    let pixels = screen.show(&mut world);
    for (along, color) in
        [(0, Color::BLUE), (31, Color::BLUE), (32, Color::RED), (39, Color::RED), (40, Color::BLACK)]
    {
        assert_near(at(&pixels, along, along), color, 0);
    }
}

#[test]
fn a_pixelated_camera_shows_hard_squares() {
    let (mut screen, mut world) = (Screen::new(), blank(64.0, 64.0, 1.0, Color::BLACK));
    let canvas = world.add_canvas(8.0, 8.0).unwrap();
    world.spawn(Shape::circle(4.0, Color::WHITE)).on(canvas);
    world.spawn(Camera::new(canvas).with_filter(Filter::Nearest)).size(64.0, 64.0);
    let pixels = screen.show(&mut world);
    assert!(
        (0..64 * 64)
            .map(|index| (index % 64, index / 64))
            .all(|(x, y)| at(&pixels, x, y) == at(&pixels, x & !7, y & !7))
    );
    assert_eq!([at(&pixels, 0, 0), at(&pixels, 32, 32)], [Color::BLACK, Color::WHITE].map(Color::to_array));
}

#[test]
fn an_image_larger_than_a_texture_is_drawn_smaller_and_can_be_rewritten_and_replaced() {
    let (mut screen, mut world) = (Screen::new(), blank(100.0, 10.0, 1.0, Color::BLACK));
    let image = Image::new(10_000, 10, Color::RED).unwrap();
    world.spawn(Sprite::new(&image).sized(100.0, 10.0));
    screen.show(&mut world);
    image.write_fn(5000, 0, 5000, 10, |_, _| Color::BLUE).unwrap();
    let pixels = screen.show(&mut world);
    assert_eq!([at(&pixels, 20, 5), at(&pixels, 80, 5)], [Color::RED, Color::BLUE].map(Color::to_array));
    image.replace(&Image::new(2, 2, Color::GREEN.with_alpha(0.5)).unwrap());
    assert_near(at(&screen.show(&mut world), 20, 5), Color::rgb(0, 128, 0), 1);
}

#[test]
fn a_second_world_is_drawn_on_top_and_leaves_nothing_behind() {
    let (mut screen, mut world) = (Screen::new(), blank(64.0, 64.0, 1.0, Color::BLUE));
    let mut tools = blank(64.0, 64.0, 1.0, Color::TRANSPARENT);
    let panel = tools.spawn(Shape::rect(16.0, 16.0, Color::RED.with_alpha(0.5))).id();
    let (request, blend) = (FrameRequest::of(&world), Color::rgb(128, 0, 127));
    for (x, left, right) in [(0.0, blend, Color::BLUE), (40.0, Color::BLUE, blend)] {
        tools.set_position(panel, vec2(x, 0.0)).unwrap();
        assert!(screen.compositor.needs_frame(&tools));
        screen
            .renderer
            .draw(screen.compositor.frame_with_overlay(&mut world, Some(&mut tools), request))
            .unwrap();
        let pixels = screen.renderer.read_pixels().unwrap();
        assert_near(at(&pixels, 8, 8), left, 1);
        assert_near(at(&pixels, 48, 8), right, 1);
        assert!(!screen.compositor.needs_frame(&tools) && !screen.compositor.needs_frame(&world));
    }
    assert_near(at(&screen.show(&mut world), 48, 8), Color::BLUE, 0);
    assert_eq!(screen.compositor.stats().views, 1);
}

#[test]
fn empty_sizes_and_a_new_renderer_leave_the_picture_as_it_was() {
    let (mut screen, mut world) = (Screen::new(), blank(200.0, 100.0, 1.0, Color::WHITE));
    let (canvas, image) = (behind_cameras(&mut world, 1), Image::new(4, 4, Color::RED).unwrap());
    world.spawn(Sample::new(20, &image)).on(canvas);
    world.spawn(Sample::new(12, &image)).on(canvas).at(100.0, 0.0);
    let first = screen.show(&mut world);
    for (width, height) in [(0, 0), (200, 0)] {
        assert!(screen.compositor.frame(&mut world, FrameRequest::new(width, height, 1.0)).is_empty());
    }
    assert_eq!(worst_difference(&screen.show(&mut world), &first).0, 0);

    screen.renderer = Renderer::new(&RenderOptions::new().validate(true)).unwrap();
    screen.compositor.invalidate();
    assert_eq!(worst_difference(&screen.show(&mut world), &first).0, 0);
}

#[test]
fn cameras_that_move_pan_fade_and_hide_one_at_a_time_give_the_picture_from_scratch() -> Result {
    let (mut world, mut random) = (blank(300.0, 200.0, 1.0, Color::BLACK), Random::new(2));
    let [board, shared, frame] = [(); 3].map(|()| world.add_canvas(400.0, 400.0).unwrap());
    let mut nodes = Vec::new();
    for index in 0..120 {
        let (at, color) =
            (random.point_in(Rect::new(0.0, 0.0, 400.0, 400.0)), Color::rgb(index * 2, 200, 255 - index));
        nodes.push(
            world
                .spawn(Shape::circle(15.0, color))
                .on([board, shared][usize::from(index % 2)])
                .at_point(at)
                .id(),
        );
    }
    let screen = world.screen();
    let cameras =
        [(board, frame), (frame, screen), (shared, screen), (shared, screen)].map(|(canvas, host)| {
            let (camera, at) = (
                Camera::new(canvas).zoomed(vec2(60.0, 60.0), 1.0),
                random.point_in(Rect::new(0.0, 0.0, 60.0, 60.0)),
            );
            world.spawn(camera).on(host).at_point(at).size(120.0, 100.0).id()
        });
    let (mut kept, mut fresh) = (Screen::new(), Screen::new());
    for step in 0..100 {
        let (node, by) = (cameras[step % 4], random.direction() * 7.0);
        let camera = *world.get::<Camera>(node)?;
        match step / 4 % 5 {
            0 => world.translate(node, by)?,
            1 | 2 => world.insert(node, camera.zoomed(vec2(60.0, 60.0) + by, 1.0))?,
            3 => world.insert(node, camera.with_opacity(0.5 + 0.5 * random.unit()))?,
            _ => world.set_visible(node, step % 40 > 20 || step % 4 < 2)?,
        }
        world.translate(nodes[step], by)?;
        assert_eq!(kept.difference_from_scratch(&mut fresh, &mut world), (0, 0, 0), "step {step}");
    }
    Ok(())
}

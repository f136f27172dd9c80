//! Thousands of small nodes, which are drawn and damaged by shorter ways than a few.

use viewfinder_core::internal::frame::FrameContents;
use viewfinder_core::*;
use viewfinder_ui::Text;

use super::{Screen, at, blank, keep_picture, worst_difference};

fn sprites_in_frame(world: &mut World) -> usize {
    let request = FrameRequest::of(world);
    Compositor::new().frame(world, request).data().sprites.len()
}

#[test]
fn a_crowd_of_sprites_and_glyphs_has_the_pixels_that_it_has_as_quads() -> Result {
    let image =
        Image::from_fn(8, 8, |x, y| Color::rgba(x as u8 * 30, y as u8 * 30, 200, 100 + x as u8 * 20))?;
    // A box after each, out of their way, keeps every run too short for sprites.
    let [crowd, quads] = [false, true].map(|is_interrupted| {
        let (mut world, mut random) = (blank(300.0, 200.0, 1.0, Color::BLACK), Random::new(1));
        let list = world.spawn(Group::clipped()).at(10.25, 10.0).size(250.0, 170.0).id();
        for index in 0..2000 {
            let at = random.point_in(Rect::new(-20.0, -20.0, 290.0, 210.0));
            let at = if index % 3 == 0 { at.round() - vec2(0.25, 0.0) } else { at };
            let node = match index {
                ..1800 => world.spawn(Sprite::new(&image)).at(at.x, at.y).child_of(list).id(),
                _ => world.spawn(Text::new("glyphs")).at(at.x, at.y).child_of(list).id(),
            };
            if index < 1800 && index % 7 == 0 {
                world.set_opacity(node, 0.5).unwrap();
            }
            if is_interrupted || index == 0 {
                world.spawn(Shape::rect(4.0, 4.0, Color::WHITE)).at(-0.25, 0.0).child_of(list);
            }
        }
        world.spawn(Shape::rect(20.0, 20.0, Color::WHITE));
        assert_eq!(sprites_in_frame(&mut world) > 1000, !is_interrupted);
        Screen::new().show(&mut world)
    });
    keep_picture("sprite-crowd", &crowd);
    assert_eq!(worst_difference(&crowd, &quads), (0, 0, 0));
    Ok(())
}

#[test]
fn a_crowd_of_sprites_of_every_look_has_the_pixels_that_it_has_as_quads() -> Result {
    let image =
        Image::from_fn(8, 8, |x, y| Color::rgba(x as u8 * 30, y as u8 * 30, 200, 100 + x as u8 * 20))?;
    let other = Image::new(8, 8, Color::YELLOW)?;
    let plain = || Sprite::new(&image);
    // Each follows a long run of the plain one, which it must go on with or end.
    let looks = [
        plain().flipped(true, false).tinted(Color::CYAN),
        plain().cropped(Rect::new(2.0, 1.0, 5.0, 6.0)).additive(),
        plain().pixelated().sized(20.0, 20.0),
        plain().sized(2.0, 2.0),
        plain().sized(70.0, 9.0),
        plain().rounded(3.0),
        plain().tiled(2.0, 1.0),
        plain().scrolled(0.5, 0.0),
        plain().seamless(),
        plain().tinted(Fill::vertical(Color::RED, Color::BLUE)),
        Sprite::new(&other),
    ];
    for corner in [Vec2::ZERO, Vec2::splat(3e6)] {
        let [crowd, quads] = [false, true].map(|is_interrupted| {
            let (mut world, mut random) = (blank(400.0, 300.0, 1.0, Color::BLACK), Random::new(3));
            let board = world.add_canvas(4e6, 4e6).unwrap();
            world.spawn(Camera::new(board).zoomed(corner + vec2(200.0, 150.0), 1.0)).size(400.0, 300.0);
            for index in 0..looks.len() * 200 {
                let look = if index % 200 < 190 { plain() } else { looks[index / 200].clone() };
                let at = corner + random.point_in(Rect::new(0.0, 0.0, 400.0, 300.0));
                let node = world.spawn(look).on(board).at_point(at).id();
                let turn = [0.0, random.range(-3.2..3.2), 0.0, random.range(-3.2..3.2)][index % 4];
                let scale = [vec2(1.0, 1.0), vec2(-1.0, 1.0), vec2(1.5, -1.25)][index % 3];
                world.set_rotation(node, turn).unwrap();
                world.set_scale(node, scale).unwrap();
                if is_interrupted || index == 0 {
                    world.spawn(Shape::rect(2.0, 2.0, Color::WHITE)).on(board).at_point(corner);
                }
            }
            world.spawn(Shape::rect(2.0, 2.0, Color::WHITE));
            assert_eq!(sprites_in_frame(&mut world) > 500, !is_interrupted, "at {corner}");
            Screen::new().show(&mut world)
        });
        keep_picture("sprite-looks", &crowd);
        assert_eq!(worst_difference(&crowd, &quads), (0, 0, 0), "at {corner}");
    }
    Ok(())
}

#[test]
fn an_edit_of_its_image_shows_in_all_of_a_crowd() -> Result {
    let (mut screen, mut world) = (Screen::new(), blank(200.0, 200.0, 1.0, Color::BLACK));
    let image = Image::new(8, 8, Color::RED)?;
    for index in 0..625 {
        world.spawn(Sprite::new(&image)).at_point(vec2((index % 25) as f32, (index / 25) as f32) * 8.0);
    }
    screen.show(&mut world);
    image.write_fn(0, 0, 8, 8, |_, _| Color::BLUE)?;
    let pixels = screen.show(&mut world);
    assert_eq!([at(&pixels, 0, 0), at(&pixels, 199, 199)], [Color::BLUE.to_array(); 2]);
    Ok(())
}

#[test]
fn a_crowd_that_moves_in_a_part_of_two_views_gives_the_picture_from_scratch() -> Result {
    let (mut world, mut random) = (blank(400.0, 200.0, 1.0, Color::BLACK), Random::new(4));
    let (board, image) = (world.add_canvas(400.0, 400.0)?, Image::new(5, 5, Color::CYAN.with_alpha(0.5))?);
    world.spawn(Camera::new(board).zoomed(vec2(100.0, 100.0), 1.0)).size(200.0, 200.0);
    world.spawn(Camera::new(board).zoomed(vec2(200.0, 200.0), 0.4)).at(200.0, 0.0).size(200.0, 200.0);
    // A dense crowd comes first. Those after it are at its edge, beyond it, and beyond one of the views.
    let nodes: Vec<_> = (0..1600)
        .map(|index| {
            let side = if index < 1500 { 100.0 } else { 100.0 + (index - 1500) as f32 * 2.0 };
            let at = random.point_in(Rect::new(-10.0, 20.0, side, side));
            world.spawn(Sprite::new(&image)).on(board).at_point(at).id()
        })
        .collect();
    let (mut kept, mut fresh) = (Screen::new(), Screen::new());
    for step in 0..12 {
        for &node in nodes[..1500].iter().chain(nodes[1500..].iter().skip(step).step_by(12)) {
            world.translate(node, random.direction() * 3.0)?;
        }
        assert_eq!(kept.difference_from_scratch(&mut fresh, &mut world), (0, 0, 0), "step {step}");
    }
    Ok(())
}

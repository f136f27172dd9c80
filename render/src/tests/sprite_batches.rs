use viewfinder_core::*;

use super::worlds::{Screen, assert_pixel, black_world, difference};
use crate::pass_2d::DeviceKind;
use crate::streamed::{IDLE_FRAMES, LEAST_BYTES};

/// Four frames of 8×8, with a gap of another colour.
fn sheet() -> SpriteSheet {
    let texel = |x: u32, y: u32| match x % 10 < 8 && y % 10 < 8 {
        true => Color::rgba(x as u8 * 12, y as u8 * 12, 200, 255 - x as u8 * 5),
        false => Color::GREEN,
    };
    SpriteSheet::spaced(&Image::from_fn(18, 18, texel).unwrap(), 8, 8, 0, 2).unwrap()
}

fn white() -> SpriteSheet {
    SpriteSheet::single(&Image::new(8, 8, Color::WHITE).unwrap())
}

fn random_sprite(random: &mut Random) -> BatchSprite {
    let mut scale = || random.range(1.0..3.0_f32) * if random.chance(0.2) { -1.0 } else { 1.0 };
    let (x, y) = (scale(), scale());
    BatchSprite::from(random.point_in(Rect::new(-10.0, -10.0, 140.0, 110.0)))
        .scaled(x, y)
        .rotated(if random.chance(0.5) { random.range(-9.0..9.0) } else { 0.0 })
        .tinted(Color::hsv(random.range(0.0..360.0), 0.5, 1.0))
        .with_frame(random.range(0..9))
}

#[test]
fn a_batch_looks_like_the_same_sprites_as_nodes_whether_as_points_or_not() -> Result {
    let (mut random, sheet) = (Random::new(4), sheet());
    let (mut batched, mut separate) = (black_world(120.0, 90.0), black_world(120.0, 90.0));
    let mut batch = SpriteBatch::new(&sheet);
    for _ in 0..40 {
        let sprite = random_sprite(&mut random);
        batch.push(sprite)?;
        let BatchSprite { position, scale, rotation, color, frame, .. } = sprite;
        let place =
            Transform::at(position.x, position.y).rotated(rotation).scaled(scale.x, scale.y).centered();
        separate.spawn((sheet.sprite(frame % 4)?.tinted(color), place));
    }
    batched.spawn(batch);
    let mut screen = Screen::new();
    let expected = screen.show(&mut separate);
    for points in [false, screen.renderer.flat.device.points] {
        screen.renderer.flat.device = DeviceKind { software: points, points };
        let found = screen.show_from_scratch(&mut batched);
        assert_eq!(screen.renderer.flat.drew_points(), points);
        assert!(difference(&found, &expected) <= 3, "{} as points: {points}", difference(&found, &expected));
    }
    Ok(())
}

#[test]
fn the_sprite_found_at_a_pixel_is_the_one_that_was_drawn_there() -> Result {
    let (mut random, mut world) = (Random::new(9), black_world(120.0, 90.0));
    let mut batch = SpriteBatch::new(&white());
    let color = |index: usize| Color::rgb(index as u8, (index >> 8) as u8 * 60, 255);
    for index in 0..600 {
        let mut sprite = random_sprite(&mut random).tinted(color(index));
        sprite.position *= 4.0;
        match index % 50 {
            1 => sprite.position.x = f32::NAN,
            2 => sprite.position.y = f32::INFINITY,
            3 => sprite.rotation = f32::NAN,
            4 => sprite.scale.x = 0.0,
            5 => sprite.scale.y = f32::INFINITY,
            6 => sprite.color = Color::TRANSPARENT,
            7 => sprite.position.x = -3e38,
            _ => {}
        }
        batch.push(sprite)?;
    }
    let node = world.spawn((batch.clone(), Transform::at(20.0, -60.0).rotated(0.4).scaled(0.8, 1.1))).id();
    let pixels = Screen::new().show(&mut world);
    let (to_local, mut hits) = (world.world_transform(node)?.inverse(), 0);
    for (x, y) in (0..90).step_by(3).flat_map(|y| (0..120).step_by(3).map(move |x| (x, y))) {
        let center = vec2(x as f32, y as f32) + 0.5;
        let around = Rect::from_center(center, Vec2::splat(1.6)).corners();
        let found = batch.sprite_at(to_local.transform_point2(center));
        let near = Rect::around(around.map(|corner| to_local.transform_point2(corner)));
        let is_clear_of_edges = batch.sprites_in(near).next_back() == found
            && around.iter().all(|&corner| batch.sprite_at(to_local.transform_point2(corner)) == found);
        if is_clear_of_edges {
            assert_pixel(&pixels, [x, y], found.map_or(Color::BLACK, color));
            hits += usize::from(found.is_some());
        }
    }
    assert!(hits > 200, "{hits}");
    Ok(())
}

#[test]
fn only_what_changed_is_sent_and_a_pan_sends_nothing() -> Result {
    let (mut screen, mut world) = (Screen::new(), black_world(120.0, 90.0));
    let map = world.add_canvas(2000.0, 2000.0)?;
    let camera = world.spawn(Camera::new(map).zoomed(vec2(50.0, 50.0), 1.0)).size(120.0, 90.0).id();
    screen.draw(&mut world);
    screen.renderer.trim().unwrap();
    let allocations = screen.renderer.stats().allocations;

    let mut batch = SpriteBatch::new(&white());
    batch.extend((0..10_000).map(|index| vec2((index % 100) as f32, (index / 100) as f32) * 20.0))?;
    let node = world.spawn(batch).on(map).id();
    assert_eq!(screen.draw(&mut world).uploaded_bytes, 10_000 * 28 + 8 * 8 * 4);

    world.get_mut::<SpriteBatch>(node)?.edit(101, |sprite| sprite.position.x += 3.0)?;
    assert_eq!(screen.draw(&mut world).uploaded_bytes, 256 * 8);
    assert!(screen.repainted() < 400.0, "{}", screen.repainted());
    world.get_mut::<SpriteBatch>(node)?.edit_all(|index, sprite| sprite.frame = u32::from(index == 5000));
    assert_eq!(screen.draw(&mut world).uploaded_bytes, 256 * 20);
    world.get_mut::<SpriteBatch>(node)?.move_all(0.., |position, _: u32| position.x += 1.0);
    assert_eq!(screen.draw(&mut world).uploaded_bytes, 10_000 * 8);
    world.get_mut::<SpriteBatch>(node)?.move_all(0..300, |position, _| position.x += 1.0);
    assert_eq!(screen.draw(&mut world).uploaded_bytes, 512 * 8);
    world.get_mut::<SpriteBatch>(node)?.edit_all(|_, _| {});
    assert_eq!(screen.draw(&mut world), Default::default());

    for step in 1..6 {
        let center = Vec2::splat(step as f32 * 300.3);
        world.get_mut::<Camera>(camera)?.framing = Framing::Centered { center, zoom: 1.0 };
        let stats = screen.draw(&mut world);
        assert!(stats.uploaded_bytes == 0 && stats.draw_calls > 0, "{stats:?}");
    }

    world.despawn(node);
    screen.draw(&mut world);
    screen.renderer.trim().unwrap();
    assert_eq!(screen.renderer.stats().allocations, allocations);
    Ok(())
}

#[test]
fn a_batch_drawn_from_damage_equals_one_drawn_from_scratch() -> Result {
    let (mut kept, mut fresh, mut partial) = (Screen::new(), Screen::new(), 0);
    for seed in 0..3 {
        let mut random = Random::new(seed);
        let mut batch = SpriteBatch::new(&sheet());
        batch.extend((0..250).map(|_| random_sprite(&mut random)))?;
        let group =
            [Group::new(), Group::clipped().rounded(30.0), Group::new().with_opacity(0.6)][seed as usize];
        let mut twins = [0; 2].map(|_| {
            let mut world = black_world(120.0, 90.0);
            let holder = world.spawn((group, Transform::at(5.0, -3.0).rotated(0.1))).size(110.0, 80.0).id();
            let node = world.spawn(batch.clone()).child_of(holder).id();
            (world, node)
        });
        for round in 0..24 {
            let (change, index, sprite) =
                (random.range(0..9), random.range(0..200) as usize, random_sprite(&mut random));
            for (world, node) in &mut twins {
                let edited = world.get_mut::<SpriteBatch>(*node)?;
                match change {
                    0 | 1 => edited.set(index, sprite)?,
                    2 => edited.edit(index, |old| old.color = sprite.color)?,
                    3 => _ = edited.swap_remove(index)?,
                    4 => edited.extend([sprite; 70])?,
                    5 => _ = edited.push(sprite)?,
                    6 => edited.move_all(0..index, |position, _| *position += sprite.position / 20.0),
                    7 => edited.truncate(230),
                    _ => *edited = batch.clone().additive().tinted(sprite.color.darker(0.7)),
                }
            }
            let worst = difference(&kept.show(&mut twins[0].0), &fresh.show_from_scratch(&mut twins[1].0));
            assert!(worst <= 1, "seed {seed}, round {round}, change {change}: {worst}");
            partial += usize::from(kept.repainted() < 120.0 * 90.0 / 2.0);
        }
    }
    assert!(partial > 20, "{partial}");
    Ok(())
}

#[test]
fn a_pixelated_batch_has_square_texels_and_a_minified_one_their_mean() -> Result {
    let board = Image::from_fn(32, 32, |x, y| if (x + y) % 2 == 0 { Color::WHITE } else { Color::BLACK })?;
    let mut batch = SpriteBatch::new(&SpriteSheet::single(&board)).pixelated();
    batch.extend([
        BatchSprite::at(160.0, 160.0).scaled(10.0, 10.0),
        BatchSprite::at(30.0, 4.0).scaled(0.2, 0.2),
    ])?;
    let mut world = black_world(40.0, 20.0);
    world.spawn(batch);
    let pixels = Screen::new().show(&mut world);
    assert_pixel(&pixels, [9, 9], Color::WHITE);
    assert_pixel(&pixels, [10, 9], Color::BLACK);
    assert_pixel(&pixels, [30, 4], Color::GRAY);
    Ok(())
}

#[test]
fn a_frame_keeps_its_positions_until_it_is_drawn_and_then_they_change_in_place() -> Result {
    let (mut world, mut batch) = (black_world(60.0, 20.0), SpriteBatch::new(&white()));
    batch.push(vec2(10.0, 10.0))?;
    let (node, request) = (world.spawn(batch).id(), FrameRequest::of(&world));
    let move_to = |world: &mut World, x: f32| {
        let batch = world.get_mut::<SpriteBatch>(node).unwrap();
        batch.move_all([x], |position, x| position.x = x);
        batch.positions().as_ptr()
    };
    let (mut compositor, mut renderer) = (Compositor::new(), Screen::new().renderer);

    let frame = compositor.frame(&mut world, request);
    let list = move_to(&mut world, 30.0);
    renderer.draw(frame).unwrap();
    let pixels = renderer.read_pixels().unwrap();
    assert_eq!([10, 30].map(|x| pixels.pixel(x, 10)), [Some(Color::WHITE), Some(Color::BLACK)]);

    let frame = compositor.frame(&mut world, request);
    renderer.draw(frame).unwrap();
    assert_eq!(move_to(&mut world, 50.0), list);
    assert!(renderer.draw(frame).unwrap_err().to_string().contains("drawn already"));
    let pixels = renderer.read_pixels().unwrap();
    assert_eq!([30, 50].map(|x| pixels.pixel(x, 10)), [Some(Color::WHITE), Some(Color::BLACK)]);
    Ok(())
}

/// Enough sprites that the renderer lends memory for their positions, of which only some are in sight.
fn large_batch(random: &mut Random) -> Result<SpriteBatch> {
    let mut batch = SpriteBatch::new(&sheet());
    let area = Rect::new(0.0, 0.0, 1200.0, 900.0);
    batch.extend((0..LEAST_BYTES / 8 + 45).map(|_| random.point_in(area)))?;
    Ok(batch)
}

#[test]
fn a_batch_that_moves_in_lent_memory_equals_one_drawn_from_scratch() -> Result {
    let (mut kept, mut other, mut fresh) = (Screen::new(), Screen::new(), Screen::new());
    let (mut random, mut streamed) = (Random::new(5), 0);
    let batch = large_batch(&mut random)?;
    let mut twins = [0; 2].map(|_| {
        let mut world = black_world(120.0, 90.0);
        let node = world.spawn(batch.clone()).id();
        (world, node)
    });
    for round in 0..60 {
        let changes = [0; 2].map(|_| random.range(0..12));
        let (index, step) = (random.range(0..4000) as usize, random.direction() * 9.0);
        for (world, node) in &mut twins {
            let edited = world.get_mut::<SpriteBatch>(*node)?;
            for change in changes {
                match change {
                    0..=3 => edited.move_all(0..usize::MAX, |position, _| *position += step),
                    // It does not say how many items it has.
                    4 => {
                        edited.move_all((0..).filter(|at| at % 2 == 0), |position, _: u32| *position += step)
                    }
                    5 => edited.move_all(0..index, |position, _| *position += step),
                    6 => edited.edit_all(|_, sprite| {
                        (sprite.position, sprite.frame) = (sprite.position - step, round)
                    }),
                    7 => edited.set(index, vec2(60.0, 45.0) + step)?,
                    8 => _ = edited.swap_remove(index)?,
                    9 => edited.extend([vec2(30.0, 30.0) + step; 300])?,
                    _ => {}
                }
            }
        }
        // A second renderer lends too, and each may be handed the other's memory.
        let screens = [&mut kept, &mut other].into_iter().take(if round < 45 { 1 } else { 2 });
        let expected = fresh.show_from_scratch(&mut twins[1].0);
        for screen in screens {
            let worst = difference(&screen.show(&mut twins[0].0), &expected);
            assert!(worst <= 1, "round {round}, changes {changes:?}: {worst}");
        }
        streamed += usize::from(kept.renderer.buffers.streamed() > 0);
        if round % 20 == 19 {
            kept.renderer.trim().unwrap();
        }
    }
    assert!(streamed > 20, "{streamed}");
    Ok(())
}

#[test]
fn lent_memory_is_not_what_is_drawn_from_and_goes_back_once_the_sprites_rest() -> Result {
    let (mut screen, mut world) = (Screen::new(), black_world(120.0, 90.0));
    let node = world.spawn(large_batch(&mut Random::new(6))?).id();
    let cover = world.spawn(Shape::rect(120.0, 90.0, Color::RED.with_alpha(0.5))).id();
    let shift = |world: &mut World| {
        world.get_mut::<SpriteBatch>(node).unwrap().move_all(0..usize::MAX, |position, _| position.x -= 3.0);
    };
    let mut allocations = Vec::new();
    for _ in 0..12 {
        shift(&mut world);
        screen.draw(&mut world);
        allocations.push(screen.renderer.stats().allocations);
    }
    assert_eq!((screen.renderer.buffers.streamed(), allocations[7]), (1, allocations[11]));

    // The frames are still in flight.
    let mut twin = black_world(120.0, 90.0);
    twin.spawn(world.get::<SpriteBatch>(node)?.iter().fold(
        SpriteBatch::new(&sheet()),
        |mut copy, sprite| {
            copy.push(sprite).unwrap();
            copy
        },
    ));
    twin.spawn(Shape::rect(120.0, 90.0, Color::RED.with_alpha(0.5)));
    shift(&mut world);
    assert!(difference(&screen.renderer.read_pixels().unwrap(), &Screen::new().show(&mut twin)) <= 1);

    let expected = screen.show(&mut world);
    for frame in 0..IDLE_FRAMES + 2 {
        world.set_visible(cover, frame % 2 == 1)?;
        assert_eq!(screen.draw(&mut world).uploaded_bytes, 0);
    }
    assert_eq!(screen.renderer.buffers.streamed(), 0);
    assert_eq!(difference(&screen.renderer.read_pixels().unwrap(), &expected), 0);
    Ok(())
}

#[test]
fn a_batch_does_not_keep_the_device_of_a_renderer_that_is_gone_or_lost() -> Result {
    for is_lost in [false, true] {
        let (mut screen, mut world) = (Screen::new(), black_world(120.0, 90.0));
        let node = world.spawn(large_batch(&mut Random::new(7))?).id();
        for _ in 0..3 {
            screen.draw(&mut world);
            world.get_mut::<SpriteBatch>(node)?.move_all(0..usize::MAX, |position, _| position.x -= 3.0);
        }
        assert_eq!(screen.renderer.buffers.streamed(), 1);
        if is_lost {
            let request = FrameRequest::of(&world);
            screen.renderer.lost = true;
            assert!(screen.renderer.draw(screen.compositor.frame(&mut world, request)).is_err());
        }
        let device = std::sync::Arc::downgrade(&screen.renderer.gpu.device);
        drop(screen.renderer);
        assert_eq!(device.strong_count(), 0, "lost: {is_lost}");
    }
    Ok(())
}

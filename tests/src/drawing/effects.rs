//! Tile maps, particles and sprite animation, in pixels.

use viewfinder_core::*;

use super::{Screen, assert_near, at, blank, keep_picture, worst_difference};

/// A green frame with red ones all round it.
fn framed_green() -> Result<SpriteSheet> {
    let is_middle = |at: u32| (12..24).contains(&at);
    let image =
        Image::from_fn(36, 36, |x, y| if is_middle(x) && is_middle(y) { Color::GREEN } else { Color::RED })?;
    SpriteSheet::new(&image, 12, 12)
}

#[test]
fn tiles_show_no_seam_and_no_neighbouring_frame_at_any_zoom_or_place() -> Result {
    let (mut world, mut screen, mut random) =
        (blank(160.0, 120.0, 1.25, Color::BLUE), Screen::new(), Random::new(1));
    let mut map = TileMap::new(&framed_green()?, 16_000, 16_000)?;
    map.fill(0..16_000, 0..16_000, 4)?;
    let node = world.spawn(map).centered().id();
    for round in 0..40 {
        let (zoom, turn) =
            (random.range(-7.0..4.0_f32).exp2(), if round % 2 == 0 { 0.0 } else { random.range(0.0..6.0) });
        let place = Transform::at(random.range(0.0..160.0), random.range(0.0..120.0));
        world.set_transform(node, place.centered().scaled(zoom, zoom).rotated(turn))?;
        let pixels = screen.show(&mut world);
        let wrong = pixels.bytes().chunks(4).filter(|pixel| *pixel != Color::GREEN.to_array()).count();
        assert_eq!(wrong, 0, "at zoom {zoom}, turned {turn}");
    }
    Ok(())
}

#[test]
fn rewriting_a_sheet_shows_on_a_map_that_is_seen_small() -> Result {
    let (mut world, mut screen, sheet) =
        (blank(40.0, 40.0, 1.0, Color::BLUE), Screen::new(), framed_green()?);
    world.spawn(TileMap::from_fn(&sheet, 20, 20, |_, _| 4)?).scaled(0.4, 0.4);
    screen.show(&mut world);
    sheet.image().write_fn(12, 12, 12, 12, |_, _| Color::YELLOW)?;
    assert_near(at(&screen.show(&mut world), 20, 20), Color::YELLOW, 0);
    Ok(())
}

#[test]
fn additive_particles_add_up_and_others_cover() -> Result {
    let dim = Particles::burst(3).speed(0.0, 0.0).size(20.0, 20.0).color_over_life([Color::gray(50)]);
    let mut world = blank(80.0, 40.0, 1.0, Color::gray(10));
    world.spawn(Emitter::new(dim.clone()).solid()).at(20.0, 20.0);
    world.spawn(Emitter::new(dim.additive()).solid()).at(60.0, 20.0);
    let mut screen = Screen::new();
    let pixels = screen.show(&mut world);
    assert_near(at(&pixels, 20, 20), Color::gray(50), 1);
    assert_near(at(&pixels, 60, 20), Color::gray(160), 1);
    world.run_ticks(60);
    assert!(screen.show(&mut world).bytes().chunks(4).all(|pixel| pixel == [10, 10, 10, 255]));
    Ok(())
}

/// Water, sand, grass and forest, and beneath them the four frames of a spinning coin.
fn art() -> Result<SpriteSheet> {
    let mut random = Random::new(2);
    let image = Image::from_fn(64, 32, |x, y| {
        let (frame, at) = (x as usize / 16, vec2((x % 16) as f32, (y % 16) as f32) - 7.5);
        if y < 16 {
            let ground = Color::hex([0x2B6CB0, 0xD9C58B, 0x5A9E4B, 0x5A9E4B][frame]);
            let is_tree = frame == 3 && at.length() < 6.5;
            let color = if is_tree { Color::hex(0x245C36).lighter(-at.y / 40.0) } else { ground };
            return color.darker(if random.chance(0.15) { 0.1 } else { 0.0 });
        }
        match (at / vec2([7.0, 5.0, 1.6, 5.0][frame], 7.0)).length() {
            ..0.75 => Color::GOLD,
            ..1.0 => Color::hex(0xA66A00),
            _ => Color::TRANSPARENT,
        }
    })?;
    SpriteSheet::new(&image, 16, 16)
}

fn showcase() -> Result<World> {
    let (mut world, sheet) = (blank(800.0, 440.0, 1.0, Color::hex(0x14161C)), art()?);
    let land = TileMap::from_fn(&sheet, 256, 256, |x, y| {
        // Waves that never line up, so that the coast does not repeat.
        let wave = |octave: f32| {
            let way = Vec2::from_angle(octave * 2.4) * 0.035 * 1.38_f32.powf(octave);
            (way.dot(vec2(x as f32, y as f32) - 125.0) + octave * octave).cos() * 0.8_f32.powf(octave)
        };
        match (0..11_u8).map(f32::from).map(wave).sum::<f32>() {
            ..-0.25 => 0,
            ..0.1 => 1,
            ..0.95 => 2,
            _ => 3,
        }
    })?;
    let canvas = world.add_canvas(4096.0, 4096.0)?;
    let ground = world.spawn((land.pixelated(), StacksByY)).on(canvas).id();
    for coin in 0..4 {
        let spin = SpriteAnimation::new(&sheet, (0..4).map(|step| 4 + (step + coin) % 4), 8.0);
        let sprite = sheet.sprite(4)?.pixelated();
        world
            .spawn((sprite, spin))
            .child_of(ground)
            .at(1965.0 + coin as f32 * 12.0, 1980.0 - coin as f32 * 6.0);
    }
    for (x, zoom, turn) in [(10.0, 2.3, 0.0), (273.0, 0.6, 0.4), (536.0, 0.07, 0.0)] {
        let camera = Camera::new(canvas).zoomed(vec2(2000.0, 1990.0), zoom).rotated(turn).rounded(8.0);
        world.spawn(camera).at(x, 10.0).size(254.0, 200.0);
    }

    let embers =
        [Color::hex(0xFFD070).faded(0.5), Color::hex(0xFF6A1A).faded(0.6), Color::hex(0x801000).faded(0.0)];
    let fire = Particles::stream(160.0)
        .toward(Vec2::NEG_Y, 0.25)
        .speed(70.0, 170.0)
        .in_radius(16.0)
        .size(30.0, 50.0);
    let fire = fire.size_over_life([0.7, 1.0, 0.3]).color_over_life(embers).additive();
    world.spawn(Emitter::new(fire)).at(137.0, 400.0);
    let sparks = Particles::burst(120).speed(30.0, 190.0).drag(1.2).size(3.0, 5.0).lifetime(1.5, 2.5);
    world.spawn(Emitter::new(sparks.random_hues().additive()).streaked(0.25)).at(400.0, 325.0);
    let drops =
        Particles::stream(150.0).toward(Vec2::NEG_Y, 0.3).speed(260.0, 340.0).gravity(vec2(0.0, 430.0));
    let drops = drops.size(3.0, 7.0).lifetime(1.2, 1.6).tints([Color::hex(0x6FC3FF), Color::hex(0xC8E9FF)]);
    world.spawn(Emitter::new(drops).solid()).at(663.0, 410.0);
    Ok(world)
}

#[test]
fn effects_drawn_from_damage_equal_those_drawn_from_scratch() -> Result {
    let (mut world, mut screen) = (showcase()?, Screen::new());
    for _ in 0..6 {
        world.run_ticks(8);
        screen.draw_at(&mut world, 1.0);
    }
    let from_damage = screen.show(&mut world);
    keep_picture("effects", &from_damage);
    screen.compositor.invalidate();
    assert_eq!(worst_difference(&from_damage, &screen.show(&mut world)).0, 0);
    Ok(())
}

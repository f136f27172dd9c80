//! Drawing and picking agree in the corners.

use viewfinder_core::*;
use viewfinder_input::{Collider, Picking};

use super::{Screen, at, blank};

/// Checks that exactly the red pixels pick `node`, and counts them. The scene must have no edge within a pixel.
#[track_caller]
fn red_pixels(screen: &mut Screen, world: &mut World, node: NodeId) -> usize {
    let pixels = screen.show(world);
    let all = (0..pixels.height()).flat_map(|y| (0..pixels.width()).map(move |x| (x, y)));
    all.filter(|&(x, y)| {
        let is_picked = world.pick(vec2(x as f32, y as f32) + 0.5).is_some_and(|hit| hit.node == node);
        assert_eq!(
            Color::from(at(&pixels, x, y)),
            if is_picked { Color::RED } else { Color::BLACK },
            "({x}, {y})"
        );
        is_picked
    })
    .count()
}

#[test]
fn a_stretching_camera_draws_a_point_where_it_is_picked_at_every_scale_factor() {
    for scale in [1.0, 1.25, 2.0] {
        let mut world = blank(800.0, 600.0, scale, Color::BLACK);
        let canvas = world.add_canvas(600.0, 450.0).unwrap();
        let mark = (Shape::rect(6.0, 6.0, Color::RED), Collider::rect());
        let mark = world.spawn(mark).on(canvas).at(297.0, 222.0).id();
        world.spawn(Camera::new(canvas)).size(800.0, 600.0);
        let pixels = Screen::new().show(&mut world);
        let color = |x: f32, y: f32| Color::from(at(&pixels, (x * scale) as u32, (y * scale) as u32));
        let hit = world.pick(vec2(400.0, 300.0)).unwrap();
        assert_eq!((hit.node, hit.point, color(400.0, 300.0)), (mark, vec2(300.0, 225.0), Color::RED));
        for (x, y) in [(393.0, 300.0), (407.0, 300.0), (400.0, 293.0), (400.0, 307.0)] {
            assert_eq!((world.pick(vec2(x, y)), color(x, y)), (None, Color::BLACK));
        }
    }
}

#[test]
fn a_zero_negative_or_huge_scale_or_position_is_drawn_as_it_is_picked() {
    let mut screen = Screen::new();
    let center = Transform::at(20.0, 20.0);
    let cases = [
        (center, 100),
        (center.scaled(0.0, 0.0), 0),
        (center.scaled(1.0, 0.0), 0),
        (center.scaled(-1.0, 1.0), 100),
        (center.scaled(-2.0, -1.0), 200),
        (center.scaled(1e-30, 1e-30), 0),
        (center.scaled(1e6, 1e6), 400),
        (center.scaled(1e15, 1.0), 200),
        (center.scaled(1e30, 1e30), 0),
        (Transform::at(1e30, 0.0), 0),
        (Transform::at(-1e30, -1e30).rotated(1.0), 0),
        (center, 100),
    ];
    for holder in ["nothing", "a clip", "a camera"] {
        let mut world = blank(40.0, 40.0, 1.0, Color::BLACK);
        let node = world.spawn((Shape::rect(10.0, 10.0, Color::RED), Collider::rect())).id();
        let moved = match holder {
            "a clip" => world.spawn(Group::clipped()).size(10.0, 10.0).id(),
            "a camera" => {
                let canvas = world.add_canvas(10.0, 10.0).unwrap();
                world.set_canvas(node, canvas).unwrap();
                world.spawn(Camera::new(canvas)).id()
            }
            _ => node,
        };
        if holder == "a clip" {
            world.set_parent(node, moved, Keep::Local).unwrap();
        }
        for (transform, expected) in cases {
            world.set_transform(moved, transform).unwrap();
            assert_eq!(red_pixels(&mut screen, &mut world, node), expected, "{transform:?} in {holder}");
        }
    }
}

#[test]
fn a_scale_tweened_to_zero_is_drawn_as_it_is_picked_all_the_way() {
    let (mut screen, mut world) = (Screen::new(), blank(40.0, 40.0, 1.0, Color::BLACK));
    let shrink = Tween::scale(Vec2::ZERO, 8.0 * world.dt());
    let node = world.spawn((Shape::rect(32.0, 32.0, Color::RED), Collider::rect(), shrink)).id();
    for side in (0..8).rev().map(|step| step * 4) {
        world.tick();
        assert_eq!(red_pixels(&mut screen, &mut world, node), side * side);
    }
}

#[test]
fn a_camera_with_no_area_or_whose_canvas_is_gone_shows_and_picks_nothing() {
    let (mut screen, mut world) = (Screen::new(), blank(20.0, 20.0, 1.0, Color::BLACK));
    let canvas = world.add_canvas(10.0, 10.0).unwrap();
    let node = world.spawn((Shape::rect(10.0, 10.0, Color::RED), Collider::rect())).on(canvas).id();
    let camera = world.spawn(Camera::new(canvas)).id();
    for (height, expected) in [(10.0, 100), (0.0, 0), (10.0, 100)] {
        world.set_size(camera, vec2(10.0, height)).unwrap();
        assert_eq!(red_pixels(&mut screen, &mut world, node), expected);
    }
    world.remove_canvas(canvas);
    // This one takes its place in the arena.
    let other = world.add_canvas(10.0, 10.0).unwrap();
    world.spawn(Camera::new(other));
    assert_eq!(red_pixels(&mut screen, &mut world, node), 0);
    world.set_canvas(node, other).unwrap();
    assert_eq!(red_pixels(&mut screen, &mut world, node), 100);
}

#[test]
fn of_three_nodes_of_equal_order_the_same_stays_on_top_and_is_picked_as_others_come_and_go() {
    let (mut screen, mut world, mut random) =
        (Screen::new(), blank(64.0, 64.0, 1.0, Color::BLACK), Random::new(2));
    let spawn = |world: &mut World, color, x| {
        world.spawn((Shape::rect(20.0, 20.0, color), Collider::rect())).at(x, x).id()
    };
    let mut others: Vec<_> = (0..10).map(|_| spawn(&mut world, Color::GRAY, 18.0)).collect();
    let [.., top] = [Color::GREEN, Color::BLUE, Color::RED].map(|color| spawn(&mut world, color, 0.0));
    for _ in 0..100 {
        world.despawn(others.swap_remove(random.range(0..10) as usize));
        others.push(spawn(&mut world, Color::GRAY, 18.0));
        // The damage of the others reaches this pixel, but they do not.
        assert_eq!(at(&screen.show(&mut world), 17, 17), Color::RED.to_array());
        assert_eq!(world.pick(vec2(17.5, 17.5)).map(|hit| hit.node), Some(top));
    }
}

#[test]
fn the_sprite_picked_at_a_pixel_is_the_one_of_its_batch_that_was_drawn_there_through_any_cameras() -> Result {
    let (mut screen, mut hits) = (Screen::new(), 0);
    let color = |index: usize| Color::rgb(index as u8 * 4, 255, 0);
    for seed in super::seeds(6) {
        let (mut random, mut world) =
            (Random::new(seed), blank(120.0, 90.0, [1.0, 1.25][seed as usize % 2], Color::BLACK));
        let mut canvas = world.screen();
        for _ in 0..seed % 3 {
            let (inner, turn) = (world.add_canvas(120.0, 90.0)?, random.range(-1.0..1.0));
            let camera = Camera::new(inner).zoomed(vec2(60.0, 45.0), random.range(0.9..1.5)).rotated(turn);
            world.spawn(camera).on(std::mem::replace(&mut canvas, inner)).size(120.0, 90.0);
        }
        let mut batch = SpriteBatch::new(&SpriteSheet::single(&Image::new(30, 20, Color::WHITE)?));
        for index in 0..25 {
            let sprite = BatchSprite::from(random.point_in(Rect::new(-70.0, -50.0, 140.0, 100.0)));
            batch.push(sprite.rotated(random.range(-3.0..3.0)).tinted(color(index)))?;
        }
        let node = world.spawn((batch.clone(), Collider::rect())).on(canvas).at(60.0, 45.0).id();
        let pixels = screen.show(&mut world);
        let picked = |point: Vec2| {
            let hit = world.pick(point / world.scale_factor()).filter(|hit| hit.node == node)?;
            Some(batch.sprite_at(hit.point - vec2(60.0, 45.0)).unwrap())
        };
        for _ in 0..300 {
            let point = random.point_in(Rect::new(3.0, 3.0, 114.0, 84.0)).floor() + 0.5;
            let mut around = (0..25).map(|at| point + (vec2((at % 5) as f32, (at / 5) as f32) - 2.0) * 0.9);
            if around.all(|near| picked(near) == picked(point)) {
                let expected = picked(point).map_or(Color::BLACK, color);
                super::assert_near(at(&pixels, point.x as u32, point.y as u32), expected, 1);
                hits += usize::from(picked(point).is_some());
            }
        }
    }
    assert!(hits > 300, "{hits}");
    Ok(())
}

//! Bodies on top of each other.

use super::support::*;

/// The ticks until a stack sleeps, of cubes of this size that begin `gap` apart.
fn ticks_to_sleep(
    count: usize,
    size: f32,
    gap: f32,
    settings: impl Fn(usize) -> BodySettings,
    is_top_first: bool,
) -> Option<usize> {
    let mut world = floored();
    let level = |at: usize| if is_top_first { count - 1 - at } else { at } as f32;
    let cubes: Vec<_> = (0..count)
        .map(|at| {
            world.add(
                block(size, size, size),
                Vec3::Y * (size / 2.0 + gap + (size + gap) * level(at)),
                settings(at),
            )
        })
        .collect();
    let ticks = (0..600).find(|_| (world.run(1), !world.is_awake()).1)?;
    for (at, cube) in cubes.into_iter().enumerate() {
        assert_near(world.at(cube), Vec3::Y * size * (0.5 + level(at)), MM * (1.0 + level(at)));
    }
    Some(ticks)
}

#[test]
fn a_stack_of_any_height_falls_asleep() {
    let mut awake = Vec::new();
    for count in [18, 23, 32, 39, 100] {
        for (gap, is_top_first) in [(0.0, false), (0.0, true), (0.01, false), (0.1, true)] {
            let ticks = ticks_to_sleep(count, 1.0, gap, |_| BodySettings::moving(), is_top_first);

            awake.extend(ticks.is_none().then_some((count, gap)));
        }
    }
    assert_eq!(awake, []);
}

#[test]
fn so_does_one_of_small_heavy_rough_or_springy_cubes() {
    let plain = BodySettings::moving();
    let all = [
        ticks_to_sleep(30, 0.1, 0.01, |_| plain, false),
        ticks_to_sleep(30, 1.0, 0.05, |at| plain.mass(1.0 + (at * at) as f32), false),
        ticks_to_sleep(30, 1.0, 0.05, |_| plain.friction(0.6), false),
        ticks_to_sleep(30, 1.0, 0.05, |_| plain.bounce(0.3), false),
    ];
    assert!(all.iter().all(Option::is_some), "{all:?}");
}

#[test]
fn a_wall_of_bricks_and_a_crooked_tower_far_out_fall_asleep() {
    let (mut wall, mut tower, random) = (floored(), CollisionWorld::new(), &mut seeded(1));
    let base = vec3(500.0, 600.0, 500.0);
    tower.fix(block(9.0, 1.0, 9.0), base - Vec3::Y * 0.5);
    for row in 0..24 {
        let height = Vec3::Y * (0.52 + 1.02 * row as f32);
        for x in [0.0, 1.0, 2.0].map(|x| x + (row % 2) as f32 / 2.0) {
            wall.add(block(1.0, 1.0, 1.0), height + Vec3::X * x, BodySettings::moving());
        }
        let turn = Quat::from_rotation_y(random.random_range(0.0..3.0));
        let pose = Pose::new(base + height + random_vector(random, 0.2).with_y(0.0), turn);
        tower.add(block(1.0, 1.0, 1.0), pose, BodySettings::moving());
    }
    let sleeps = [wall, tower].map(|mut world| (0..300).any(|_| (world.run(1), !world.is_awake()).1));
    assert_eq!(sleeps, [true; 2]);
}

#[test]
fn a_heap_in_a_bin_falls_asleep_and_wakes_when_a_wall_goes() {
    let (mut world, random) = (floored(), &mut seeded(2));
    let sides = [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z];
    let walls = sides.map(|side| world.fix(block(2.0, 40.0, 2.0), side * 1.8));
    let heap: Vec<_> = (0..48)
        .map(|at| {
            let place = vec3((at % 2) as f32 - 0.5, 0.5 + (at / 4) as f32, (at / 2 % 2) as f32 - 0.5) * 0.7;
            world.add(ball(0.25), place + random_vector(random, 0.08), BodySettings::moving())
        })
        .collect();
    assert!((0..1500).any(|_| (world.run(1), !world.is_awake()).1) && world.deepest_overlap() < MM);
    // Whichever tick the wall goes in, the heap does not fall asleep again as it stood.
    for delay in [28, 29, 30, 58, 59] {
        let mut world = world.clone();
        heap.iter().for_each(|&body| world.add_impulse(body, Vec3::NEG_Y * 0.01).unwrap());
        world.run(delay);
        world.remove(walls[0]).unwrap();
        world.run(4);
        assert!(world.is_awake(), "after {delay} ticks");
    }
    world.remove(walls[0]).unwrap();
    world.run(240);
    assert!(heap.iter().all(|&body| world.at(body).y < 1.0));
}

//! Height fields, and bodies on ground that changes.

use super::support::*;

fn hills() -> HeightField {
    HeightField::from_fn(81, 71, 0.5, |at| 1.5 * (at.x * 0.3).sin() * (at.y * 0.2).cos()).unwrap()
}

fn plain() -> HeightField {
    HeightField::from_fn(101, 101, 1.0, |_| 0.0).unwrap()
}

#[test]
fn the_height_at_a_point_is_where_a_ray_meets_it() {
    let (field, random) = (hills(), &mut seeded(0));
    let shape = Shape3d::from(field.clone());
    for at in 0..200 {
        // Half are exactly on a seam or on the edge.
        let point = random_vector(random, 0.5).xz() * field.size();
        let point = if at % 2 == 0 { point } else { (point * 4.0).round() / 4.0 };
        let ray = Ray::new(vec3(point.x, 9.0, point.y), Vec3::NEG_Y).unwrap();
        let hit = cast_ray(&ray, &shape.at(Vec3::ZERO).unwrap()).unwrap();
        assert!((hit.point.y - field.height_at(point).unwrap()).abs() < 0.1 * MM);
        assert!(at % 2 == 1 || hit.normal.distance(field.normal_at(point).unwrap()) < 1e-4);
    }
    assert_eq!([vec2(20.01, 0.0), Vec2::NAN].map(|point| field.height_at(point)), [None; 2]);
}

#[test]
fn an_edit_leaves_clones_alone_and_a_bad_one_changes_nothing() {
    let (mut field, before) = (hills(), hills());
    let clone = field.clone();
    assert!(field.edit(Vec2::ZERO, Vec2::splat(30.0), |point| 1.0 / point.z.min(0.0)).is_err());
    assert!(field.raise(Vec2::NAN, 1.0, 1.0).is_err() && field.flatten(Vec2::ZERO, -1.0, 1.0).is_err());
    assert!(field.set_height(81, 0, 1.0).is_err() && field.raise(Vec2::X * 99.0, 5.0, 1.0).is_ok());
    assert_eq!(field, before);
    field.flatten(vec2(-4.0, -1.5), 3.0, 7.0).unwrap();
    field.set_height(80, 70, -9.0).unwrap();
    assert_eq!([-6.0, -4.1, -4.0, -3.9].map(|x| field.height_at(vec2(x, -1.4))), [Some(7.0); 4]);
    assert_eq!((field.bounds().min.y, field.bounds().max.y), (-9.0, 7.0));
    assert!(clone == before && field != before);
    let read: HeightField = serde_json::from_str(&serde_json::to_string(&field).unwrap()).unwrap();
    assert!(read == field && read.checksum() == field.checksum() && read.checksum() != before.checksum());
}

#[test]
fn a_field_that_cannot_be_is_refused_at_once() {
    for (columns, rows, spacing) in
        [(1, 5, 1.0), (u32::MAX, u32::MAX, 1.0), (5, 5, 0.0), (5, 5, f32::NAN), (5, 5, 1e6)]
    {
        assert!(HeightField::from_fn(columns, rows, spacing, |_| unreachable!()).is_err());
    }
    assert_eq!(
        HeightField::new(2, 2, 1.0, &[0.0; 5]),
        Err(CollisionError::HeightCount { given: 5, needed: 4 })
    );
    let moving = CollisionWorld::new().insert(hills().into(), Vec3::ZERO, BodySettings::moving());
    assert_eq!(moving, Err(CollisionError::MovingMesh));
}

#[test]
fn a_character_that_is_put_under_the_hills_walks_over_them() {
    for (shape, height) in three_shapes(0.3) {
        let mut world = CollisionWorld::new();
        let body = world.add(shape, vec3(-17.0, -30.0, 1.0), walker());
        world.fix(hills().into(), Vec3::ZERO);
        world.run(2);
        assert_eq!(world.march(body, vec3(5.0, 0.0, 1.0), 300), 300);
        let end = world.at(body);
        assert!(end.xz().distance(vec2(8.0, 6.0)) < 0.1 && world.deepest_overlap() < MM, "{end}");
        assert!((end.y - height - hills().height_at(end.xz()).unwrap()).abs() < 0.15);
    }
}

#[test]
fn an_edit_lifts_and_drops_the_bodies_there_and_lets_the_others_sleep() {
    let (mut world, mut field) = (CollisionWorld::new(), plain());
    let ground = world.fix(field.clone().into(), Vec3::ZERO);
    world.fix(block(4.0, 0.1, 4.0), vec3(0.0, -5.0, 0.0));
    world.fix(block(4.0, 0.1, 4.0), vec3(0.0, -2.0, 0.0));
    let in_cellar = world.add(ball(0.5), Vec3::Y * -4.45, walker());
    let far = world.add(ball(0.5), vec3(30.0, 0.5, 0.0), walker());
    let near: Vec<_> = (three_shapes(0.3).into_iter().zip([-1.0, 0.0, 1.0]))
        .flat_map(|((shape, y), x)| {
            [(-1.0, walker()), (1.0, BodySettings::moving())].map(|it| (shape.clone(), x, y, it))
        })
        .map(|(shape, x, y, (z, settings))| (world.add(shape, vec3(x, y, z), settings), vec3(x, y, z)))
        .collect();
    for (height, ticks) in [(0.01, 1), (0.5, 1), (20.0, 1), (-1.0, 150)] {
        world.run(30);
        assert!(!world.is_awake());
        let revision = world.static_revision();
        field.flatten(Vec2::ZERO, 4.0, height).unwrap();
        world.set_shape(ground, field.clone().into()).unwrap();
        assert!(!world.the(far).is_awake());
        assert!(
            world.static_changes_since(revision).unwrap().map(|it| it.size().x).reduce(f32::max).unwrap()
                < 17.0
        );
        world.run(ticks);
        near.iter().for_each(|&(body, start)| assert_near(world.at(body), start + Vec3::Y * height, MM));
        assert_near(world.at(in_cellar), Vec3::Y * -4.45, MM);
    }
}

#[test]
fn no_body_is_lost_under_ground_that_keeps_changing() {
    for seed in seeds(3) {
        let (mut world, mut field, random) = (CollisionWorld::new(), plain(), &mut seeded(seed));
        let ground = world.fix(field.clone().into(), Vec3::ZERO);
        let bodies: Vec<_> = (0..12)
            .map(|at| {
                let settings = if at % 3 == 0 { BodySettings::moving().friction(0.5) } else { walker() };
                let shape = random_shape(random, [0, 1, 2, 4][at % 4], 0.3..1.0);
                world.add(
                    shape,
                    vec3((at % 4) as f32 * 2.0 - 3.0, 1.0, (at / 4) as f32 * 2.0 - 2.0),
                    settings,
                )
            })
            .collect();
        for tick in 0..90 {
            let (center, radius) = (random_vector(random, 4.0).xz(), random.random_range(1.0..5.0));
            field.raise(center, radius, random.random_range(-1.0..1.0)).unwrap();
            world.set_shape(ground, field.clone().into()).unwrap();
            bodies.iter().for_each(|&body| world.walk(body, random_vector(random, 3.0)).unwrap());
            world.run(1);
            for body in bodies.iter().map(|&body| world.the(body)) {
                let depth = closest_points(&body.placed(), &world.the(ground).placed()).depth();
                let is_above = body.position().y > field.height_at(body.position().xz()).unwrap();
                assert!(
                    is_above && depth < MM,
                    "seed {seed}, tick {tick}: {:?} is {depth} inside",
                    body.id()
                );
            }
        }
    }
}

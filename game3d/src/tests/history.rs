//! A scene runs the same whatever ran before it.

use super::support::*;

/// Characters that steer to one point among posts, some with a follower, and some that go and come on the way.
fn crowd(count: u32) -> Scene {
    Scene::new("crowd", move |cx: &mut Context| {
        let walker = |cx: &mut Context, at: u32| {
            let body = (Collider3d::sphere(0.3), BodySettings::character(Character::new()).mass(0.1));
            let steering = Steering::seek(Vec3::ZERO, 5.0).separation(1.0, 0.5);
            cx.spawn((body, steering))
                .tag("seen")
                .at_xyz((at % 10) as f32 - 4.5, 0.3, (at / 10) as f32 - 4.5)
                .id()
        };
        for at in 0..count {
            let node = walker(cx, at);
            if at % 8 == 0 {
                let place = cx.position_3d(node)?;
                cx.spawn((Collider3d::sphere(0.1), Follower::new(node).offset(Vec3::Y)))
                    .tag("seen")
                    .at_3d(place + Vec3::Y);
                cx.spawn(Collider3d::cuboid(0.2, 1.0, 0.2)).at_3d(place + vec3(0.5, 0.0, 0.5));
            }
        }
        // It goes by the order of a query, of a component's column and of ids.
        let replace_one = move |cx: &mut Context| {
            let near = cx.overlapping(&Shape3d::sphere(2.0)?, Vec3::ZERO, BodyFilter::new())?;
            let steered = || cx.iter::<Steering>().map(|(node, _)| node);
            let chosen =
                [near.into_iter().find(|&node| cx.has::<Steering>(node)), steered().next(), steered().max()];
            for node in chosen.into_iter().flatten() {
                cx.despawn(node);
                walker(cx, 0);
            }
            Ok(())
        };
        let mut ticks = 0;
        cx.spawn(()).update(move |cx| {
            ticks += 1;
            if ticks % 20 == 0 { replace_one(cx) } else { Ok(()) }
        });
        Ok(())
    })
}

#[test]
fn a_scene_gives_the_same_result_whatever_ran_before() {
    let play = |world: &mut World, count: u32| {
        world.change_scene(crowd(count));
        world.settle();
        world.run_ticks(70);
        assert_no_faults(world);
        world.find_tagged("seen").into_iter().map(|node| world.position_3d(node).unwrap()).collect::<Vec<_>>()
    };
    let mut world = World::default();
    world.persistently(|cx| {
        for at in 0..16 {
            cx.spawn(Collider3d::cuboid(4.0, 1.0, 4.0)).at_xyz(
                (at % 4 * 4 - 6) as f32,
                -0.5,
                (at / 4 * 4 - 6) as f32,
            );
        }
    });
    let first = play(&mut world, 80);
    assert!(first.len() >= 90 && play(&mut world, 80) == first);
    for count in [9, 110] {
        play(&mut world, count);
        assert!(play(&mut world, 80) == first, "after {count}");
    }
}

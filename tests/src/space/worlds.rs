use viewfinder::prelude::*;
use viewfinder_heap::measure;

use super::{color_at, is_like, start};

#[test]
fn a_first_mesh_is_lit_with_no_lights_and_a_triangle_of_positions_alone_shows_its_colour() {
    let mut app = start("200x100", |cx: &mut Context| {
        cx.spawn(Eye::orthographic(2.0)).at_xyz(0.0, 0.0, 5.0);
        let triangle = Mesh::new(MeshData::new([vec3(-1.0, -1.0, 0.0), vec3(1.0, -1.0, 0.0), Vec3::Y]))?;
        cx.spawn((triangle, Material::new(Color::RED))).finish()
    });
    let [red, green, ..] = color_at(&app.pixels(), vec2(100.0, 60.0)).to_array();
    assert!(red > 180 && green < 60, "{red}, {green}");
    assert_eq!(
        color_at(&app.pixels(), vec2(5.0, 5.0)),
        app.world().canvas(app.world().screen()).unwrap().background()
    );
}

#[test]
fn a_mesh_rewritten_every_tick_is_drawn_as_it_is_now_and_its_memory_goes_with_it() {
    let mut app =
        start("200x100", |cx: &mut Context| cx.spawn(Eye::orthographic(2.0)).at_xyz(0.0, 0.0, 5.0).finish());
    let held = |app: &mut Harness| (app.gpu_memory().allocations, app.gpu_memory().allocated_bytes);
    let before = held(&mut app);
    let sail = |x: f32| {
        MeshData::new([vec3(x - 0.5, -1.0, 0.0), vec3(x + 0.5, -1.0, 0.0), vec3(x, 1.0, 0.0)])
            .colors([Color::GOLD; 3])
    };
    let cloth = Material::textured(&Image::new(8, 8, Color::WHITE).unwrap()).unlit();
    let node = app.world_mut().spawn((Mesh::new(sail(0.0)).unwrap(), cloth)).update(move |cx| {
        let (node, x) = (cx.node(), cx.ticks() as f32 * 0.1);
        cx.get_mut::<Mesh>(node)?.rewrite(sail(x))
    });
    let node = node.id();
    for tick in 1..=10_u8 {
        let (pixels, x) = (app.wait(1).pixels(), 100.0 + 5.0 * f32::from(tick));
        assert!(is_like(color_at(&pixels, vec2(x, 50.0)), Color::GOLD));
        assert!(!is_like(color_at(&pixels, vec2(x - 15.0, 50.0)), Color::GOLD));
    }
    app.world_mut().despawn(node);
    assert_eq!(held(app.frame()), before);
}

#[test]
fn a_steady_tick_of_bodies_and_followers_and_a_pick_allocate_nothing() {
    let mut world = World::default();
    world.spawn((Mesh::plane(500.0, 500.0), Collider3d::fitted()));
    let body = (Mesh::sphere(0.5), Collider3d::fitted(), BodySettings::character(Character::new()));
    let runner = world.spawn((body.clone(), Steering::seek(Vec3::X * 200.0, 2.0))).at_xyz(0.0, 0.5, 0.0).id();
    world.spawn((body, Follower::new(runner).offset(Vec3::Z * 2.0))).at_xyz(0.0, 0.5, 2.0);
    world.spawn((Mesh::cube(0.2), Follower::new(runner).offset(Vec3::Y * 2.0)));
    world.spawn((Eye::default(), Orbit::around(runner)));
    world.spawn(Anchor3d::to(runner));
    let mut step = || {
        world.tick();
        assert_eq!(world.pick(vec2(640.0, 360.0)).unwrap().node, runner);
    };
    (0..60).for_each(|_| step());
    assert_eq!(measure(|| (0..10).for_each(|_| step())).1.allocations, 0);
}

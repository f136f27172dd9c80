//! A crowd that walks to where you click: round houses, over a bridge and up a ramp.

use viewfinder::prelude::*;

fn main() -> ExitCode {
    App::new("Crowd").size(640.0, 400.0).run(scene)
}

fn scene(cx: &mut Context) -> Result {
    cx.spawn((Sky::default(), AmbientLight::default(), DirectionalLight::default().shadows(60.0)));
    cx.spawn((
        Eye::default(),
        Orbit::around_point(Vec3::Z).angles(0.25, 0.8).arm_limits(8.0, 60.0).arm(25.0),
    ));
    cx.spawn((Mesh::plane(400.0, 400.0), Material::new(Color::hex(0x3F7FAF)))).at_xyz(0.0, -0.7, 0.0);
    let (grass, stone, wood, brick) = (0x6A9A55, 0xC9BFAE, 0xA87B4F, 0xB5604A);
    for (size, center, color) in [
        (vec3(13.0, 2.0, 18.0), vec3(-9.0, -1.0, 0.0), grass),
        (vec3(13.0, 2.0, 18.0), vec3(9.0, -1.0, 0.0), grass),
        (vec3(6.0, 0.3, 3.2), vec3(0.0, 0.0, 3.0), wood),
        (vec3(2.4, 2.0, 2.4), vec3(-5.0, 1.0, -1.5), brick),
        (vec3(2.0, 1.6, 2.0), vec3(12.5, 0.8, 5.5), brick),
        (vec3(10.0, 1.5, 7.0), vec3(10.5, 0.75, -5.5), stone),
    ] {
        solid(cx, size, color).at_3d(center);
    }
    solid(cx, vec3(3.0, 0.2, 4.3), stone).at_xyz(8.0, 0.65, -0.03).rotated_3d(Quat::from_rotation_x(0.359));
    cx.spawn(NavSurface::colliders().radius(0.3));

    for index in 0..150 {
        let color = [0xF2A03D, 0xF4D35E, 0xEE7752][index % 3];
        let looks = (Mesh::capsule(0.25, 1.0), Material::new(Color::hex(color)));
        let (x, z) = (-14.5 + (index % 10) as f32 * 0.7, -7.0 + (index / 10) as f32 * 0.7);
        cx.spawn((looks, NavAgent::new(0.3, 3.0).with_elevation(0.5))).at_xyz(x, 0.5, z);
    }
    send_all(cx, vec3(11.0, 1.5, -5.5))?;
    let hints = ControlHints::new([("Send them", "Click"), ("Look", "Arrows")]);
    cx.spawn((hints, Layout::new().anchor(Anchor::Bottom).margin(16.0))).finish()
}

fn solid(cx: &mut Context, size: Vec3, color: u32) -> Spawn<'_, impl Bundle> {
    let on_click =
        |cx: &mut Context, pointer: &Pointer| pointer.surface.map_or(Ok(()), |hit| send_all(cx, hit.point));
    let looks = (Mesh::cuboid(size.x, size.y, size.z), Material::new(Color::hex(color)));
    cx.spawn((looks, Collider3d::fitted(), Clickable::new().on_click(on_click)))
}

fn send_all(cx: &mut Context, goal: Vec3) -> Result {
    let units: Vec<NodeId> = cx.iter::<NavAgent>().map(|(unit, _)| unit).collect();
    units.into_iter().try_for_each(|unit| cx.go_to(unit, goal))
}

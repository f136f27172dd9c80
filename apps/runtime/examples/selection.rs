//! What a strategy game draws: outlines, rings and fog of war that follow the ground, a route, and name plates.

use viewfinder::prelude::*;

fn main() -> ExitCode {
    App::new("Selection").size(640.0, 400.0).run(field)
}

fn height(x: f32, z: f32) -> f32 {
    0.7 * (0.55 * x).portable_sin() * (0.45 * z + 1.0).portable_cos()
}

fn on_ground(x: f32, z: f32) -> Vec3 {
    vec3(x, height(x, z), z)
}

fn hills() -> Result<Mesh> {
    let corners = (0..65 * 65_u16)
        .map(|at| on_ground(f32::from(at % 65) / 2.0 - 16.0, f32::from(at / 65) / 2.0 - 16.0));
    let cells =
        (0..64 * 65).filter(|at| at % 65 < 64).flat_map(|at| [0, 65, 66, 0, 66, 1].map(|step| at + step));
    Mesh::new(MeshData::new(Vec::from_iter(corners)).indices(Vec::from_iter(cells)))
}

fn select(cx: &mut Context, unit: NodeId, ground: NodeId) -> Result {
    if cx.remove::<Outline3d>(unit).is_ok() {
        return cx.remove::<Decal>(unit).map(drop);
    }
    cx.insert(unit, (Outline3d::new(Color::WHITE), Decal::ring(0.9, Color::hex(0x8CFF9B)).onto(ground)))
}

fn field(cx: &mut Context) -> Result {
    cx.set_background(cx.screen(), Color::hex(0x10141C))?;
    cx.spawn((
        AmbientLight::new(Color::hex(0xDCE8FF), 0.5),
        DirectionalLight::new(vec3(0.7, -0.8, -0.3)).shadows(30.0),
    ));
    cx.spawn((Eye::default(), Orbit::around_point(Vec3::ZERO).angles(0.2, 0.95).arm(12.0)));
    let ground = cx.spawn((hills()?, Material::new(Color::hex(0x6F9A55)).roughness(1.0))).id();
    cx.spawn((Mesh::cuboid(2.0, 3.4, 2.0), Material::new(Color::hex(0xC9B99A)))).at_xyz(3.5, 1.0, -1.5);

    for (name, x, z) in
        [("Ash", -3.0, 1.5), ("Birch", -0.8, 2.6), ("Cedar", -1.0, -3.0), ("Doum", 3.4, -2.95)]
    {
        let body = (Mesh::capsule(0.35, 1.4).detail(16), Material::new(Color::hex(0x3E83F8)));
        let unit = cx.spawn(body).name(name).at_3d(on_ground(x, z) + Vec3::Y * 0.7).id();
        cx.listen(unit, move |cx, _: &Click| select(cx, unit, ground))?;
        let anchor = Anchor3d::to(unit).offset(Vec3::Y * 1.15).hidden_by_meshes().shrinking_beyond(10.0);
        cx.spawn((Text::new(name).size(18.0).color(Color::WHITE), anchor)).centered();
        if name != "Cedar" {
            select(cx, unit, ground)?;
        }
    }

    let route = (0..=24_u8).map(f32::from).map(|step| on_ground(0.2 * step, 2.6 - 0.002 * step * step));
    cx.spawn(Lines3d::path(route).color(Color::hex(0xFFD75E)).width(4.0));
    cx.spawn(Decal::disc(0.35, Color::hex(0xFFD75E)).onto(ground)).at_3d(on_ground(4.8, 1.45));

    // A game would write to this image as its units explore.
    let unexplored = Image::from_fn(64, 64, |x, y| {
        let distance = vec2(x as f32 - 31.5, y as f32 - 31.5).length();
        Color::hex(0x10141C).with_alpha(((distance - 11.0) / 5.0).clamp(0.0, 1.0))
    })?;
    cx.spawn(Decal::new(&unexplored, 32.0, 32.0)).order(1).finish()
}

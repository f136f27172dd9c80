//! Hills that can be raised and dug with the pointer, and rocks that slide down them.

use viewfinder::prelude::*;

fn main() -> ExitCode {
    App::new("Terrain").size(640.0, 400.0).run(scene)
}

/// Waves that cross each other, each smaller and lower than the last.
fn height(point: Vec2) -> f32 {
    let wave = |octave: u8| {
        let (scale, across) = (f32::from(1_u8 << octave), Vec2::from_angle(2.4 * f32::from(octave)));
        let at = across.rotate(point) * scale * 0.035;
        Vec2::from_angle(at.x + scale).y * Vec2::from_angle(at.y).x * 13.0 / scale
    };
    (0..5).map(wave).sum()
}

fn scene(cx: &mut Context) -> Result {
    cx.spawn((Sky::default(), AmbientLight::default(), DirectionalLight::default().shadows(150.0)));
    let terrain = Terrain::new(HeightField::from_fn(385, 385, 1.0, height)?)
        .color(Color::hex(0xCDBB88))
        .color_above(-5.0, Color::hex(0x5F8F45))
        .color_slopes(0.68, Color::hex(0x7D756C))
        .color_above(13.0, Color::hex(0xF2F4F7));
    cx.spawn((terrain, Material::default().roughness(1.0), Collider3d::fitted())).name("ground").listen(dig);
    let water = (Mesh::plane(384.0, 384.0), Material::new(Color::hex(0x3F7FAE)), Unpickable);
    cx.spawn(water).at_xyz(0.0, -6.5, 0.0);

    for _ in 0..40 {
        let corners: Vec<Vec3> =
            (0..14).map(|_| Vec3::from([0; 3].map(|_| cx.random().range(-1.3..1.3)))).collect();
        let hull = ConvexHull::new(&corners)?;
        let mesh = Mesh::new(MeshData::new(hull.vertices()).indices(hull.triangles().concat()).faceted()?)?;
        let body = (Collider3d::hull(hull), BodySettings::moving().friction(0.5));
        let [x, z] = [0; 2].map(|_| cx.random().range(-40.0..40.0));
        // A body that is put under the ground is lifted onto it.
        cx.spawn((mesh, Material::new(Color::hex(0xB5764C)), body)).at_xyz(x, -30.0, z);
    }

    cx.spawn(Eye::default()).at_xyz(0.0, 42.0, 85.0).looking_at(Vec3::ZERO);
    let hints = ControlHints::new([("Raise", "Click"), ("Dig", "Shift+Click")]);
    cx.spawn((hints, Layout::new().anchor(Anchor::Bottom).margin(16.0))).finish()
}

fn dig(cx: &mut Context, click: &Click) -> Result {
    let Some(surface) = click.surface else { return Ok(()) };
    let (ground, point) = (cx.node(), vec2(surface.point.x, surface.point.z));
    let amount = if click.modifiers.shift { -4.0 } else { 4.0 };
    Ok(cx.get_mut::<Terrain>(ground)?.field.raise(point, 10.0, amount)?)
}

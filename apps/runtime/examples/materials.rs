//! Metal, plastic, lacquer and neon under the built-in sky, with a sun and a spot light that cast shadows.

use viewfinder::prelude::*;

fn main() -> ExitCode {
    App::new("Materials").size(640.0, 400.0).run(scene)
}

fn scene(cx: &mut Context) -> Result {
    cx.spawn(Environment::sky().intensity(0.7));
    let sun = DirectionalLight::new(vec3(-0.55, -0.8, -0.45)).color(Color::hex(0xFFF0DC));
    cx.spawn(sun.intensity(0.75).shadows(12.0));
    let spot = SpotLight::new(Color::ORANGE, 10.0).cone(0.2, 0.3).shadows();
    cx.spawn(spot).at_xyz(3.5, 3.0, 3.0).looking_at(vec3(2.2, 0.0, 0.8));

    // One picture gives the tiles their colours, and another makes every second one glossy.
    let checks =
        |even, odd| Image::from_fn(128, 128, move |x, y| if (x < 64) == (y < 64) { even } else { odd });
    let tiles = Material::textured(&checks(Color::hex(0xA8A49C), Color::hex(0x8C8880))?)
        .roughness(1.0)
        .map(MaterialMap::MetalRough, &checks(Color::rgb(0, 230, 0), Color::rgb(0, 110, 0))?);
    cx.spawn((Mesh::plane(60.0, 60.0), tiles.tiled(30.0, 30.0)));

    for step in 0..5_u8 {
        let (x, roughness) = (f32::from(step) * 1.1 - 2.2, f32::from(step) * 0.2 + 0.05);
        let gold = Material::new(Color::hex(0xFFD27A)).metallic(1.0).roughness(roughness);
        cx.spawn((Mesh::sphere(0.45), gold)).at_xyz(x, 0.45, -0.9);
    }
    let front = [
        Material::new(Color::hex(0x2F6FD0)).roughness(0.3),
        Material::new(Color::hex(0xB01420)).metallic(0.7).roughness(0.5).clearcoat(1.0, 0.05),
        Material::new(Color::BLACK).emissive(Color::hex(0x30E0FF)).emissive_strength(4.0),
        Material::new(Color::hex(0xC8F0D8).with_alpha(0.35)).roughness(0.1).double_sided(),
        Material::new(Color::WHITE).roughness(1.0),
    ];
    for (step, material) in (0_u8..).zip(front) {
        cx.spawn((Mesh::sphere(0.4), material)).at_xyz(f32::from(step) * 1.1 - 2.2, 0.4, 0.8);
    }

    let orbit = Orbit::default().angles(0.0, 1.05).arm(5.6);
    cx.spawn((Eye::default().bloom(0.4), orbit)).finish()
}

//! The ground, at dusk.

use viewfinder::prelude::*;

pub const ZENITH: Color = Color::hex(0x0E1533);
pub const HAZE: Color = Color::hex(0x4A4778);

pub fn spawn(cx: &mut Context) -> Result {
    cx.spawn((Sky::new(ZENITH, HAZE, HAZE), Fog::new(HAZE, 9.0, 27.0)));
    cx.spawn(AmbientLight::new(Color::hex(0xB4C0FF), 0.55).below(Color::hex(0x6F7596)));
    let sun = DirectionalLight::new(vec3(0.5, -1.0, -0.5)).color(Color::hex(0xFFD9B0)).intensity(1.4);
    cx.spawn(sun.shadows(16.0));

    let paving = Material::textured(&paving()?).tiled(50.0, 50.0).roughness(0.6).casts_shadows(false);
    cx.spawn((Mesh::plane(50.0, 50.0), paving, Collider3d::fitted())).name("ground");
    Ok(())
}

/// A square metre of slate.
fn paving() -> Result<Image> {
    let mut grain = Random::new(1);
    Image::from_fn(128, 128, |x, y| {
        let slate = if (x < 64) == (y < 64) { Color::hex(0x606B84) } else { Color::hex(0x566079) };
        slate.darker(if x % 64 == 0 || y % 64 == 0 { 0.35 } else { grain.range(0.0..0.06) })
    })
}

//! The ground, the boxes and the light.

use std::f32::consts::FRAC_PI_4;

use viewfinder::prelude::*;

pub fn spawn(cx: &mut Context) -> Result {
    cx.spawn(Sky::new(Color::hex(0x2F6FD0), Color::hex(0xD4E6F7), Color::hex(0x8FAECB)));
    cx.spawn(AmbientLight::new(Color::hex(0xDCE8FF), 0.5).below(Color::hex(0xA9B59A)));
    let sun = DirectionalLight::new(vec3(0.5, -1.0, -0.5)).color(Color::hex(0xFFF1DA));
    cx.spawn(sun.intensity(0.8).shadows(18.0));

    let lawn = Material::textured(lawn()?).tiled(50.0, 50.0).roughness(1.0).casts_shadows(false);
    cx.spawn((Mesh::plane(50.0, 50.0), lawn, Collider3d::fitted())).name("ground");

    let panel = Material::textured(panel()?).roughness(0.8);
    let block = |width, height, depth, color| {
        (Mesh::cuboid(width, height, depth), panel.clone().color(Color::hex(color)), Collider3d::fitted())
    };
    cx.spawn(block(5.0, 0.5, 5.0, 0xE9DCC3)).name("step").at_xyz(5.0, 0.25, 0.0);
    cx.spawn(block(3.0, 1.0, 3.0, 0xF2B24C)).name("block-a").at_xyz(5.0, 0.5, 0.0);
    cx.spawn(block(3.0, 1.0, 3.0, 0x62A8E5)).name("block-b").at_xyz(-3.5, 0.5, 0.0);
    let slope = Quat::from_rotation_z(-FRAC_PI_4);
    cx.spawn(block(5.0, 0.5, 5.0, 0xB9A3E3)).name("ramp").at_xyz(-5.0, 1.0, 0.0).rotated_3d(slope);
    Ok(())
}

/// A square metre of mown lawn.
fn lawn() -> Result<Image> {
    let mut blades = Random::new(1);
    Image::from_fn(128, 128, |x, y| {
        let green = if (x < 64) == (y < 64) { Color::hex(0x7DB463) } else { Color::hex(0x72A95B) };
        green.darker(blades.range(0.0..0.06))
    })
}

/// A pale panel in a darker frame, which makes the boxes' edges easy to judge.
fn panel() -> Result<Image> {
    Image::from_fn(256, 256, |x, y| match x.min(y).min(255 - x).min(255 - y) {
        0..5 => Color::gray(205),
        _ if x % 32 == 0 || y % 32 == 0 => Color::gray(236),
        _ => Color::WHITE,
    })
}

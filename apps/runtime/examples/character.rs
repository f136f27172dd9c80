//! A 3D character that walks and jumps among solids, with a camera that circles it.

use viewfinder::prelude::*;

fn main() -> ExitCode {
    App::new("Character").size(640.0, 400.0).run(scene)
}

fn scene(cx: &mut Context) -> Result {
    cx.spawn((Sky::default(), AmbientLight::default(), DirectionalLight::default().shadows(20.0)));
    cx.spawn((Mesh::plane(40.0, 40.0), Material::new(Color::hex(0x5C8A4E)), Collider3d::fitted()));
    for step in 1..=4 {
        let height = 0.4 * step as f32;
        let block =
            (Mesh::cuboid(1.2, height, 1.6), Material::new(Color::hex(0xC9BFAE)), Collider3d::fitted());
        cx.spawn(block).at_xyz(1.2 * step as f32 - 3.0, height / 2.0, -2.0);
    }

    cx.bind("move", (Binding::WASD, Stick::Left));
    cx.bind("jump", (Key::Space, PadButton::South));
    let body = (Collider3d::fitted(), BodySettings::character(Character::new()));
    let hero = cx.spawn((Mesh::capsule(0.3, 1.4), Material::new(Color::ORANGE), body));
    let hero = hero.at_xyz(0.0, 0.7, 0.0).update(drive).id();
    cx.spawn((Eye::default(), Orbit::around(hero))).name("camera");
    let hints = ControlHints::new([("Walk", "WASD"), ("Jump", "Space"), ("Look", "Arrows")]);
    cx.spawn((hints, Layout::new().anchor(Anchor::Bottom).margin(16.0))).finish()
}

fn drive(cx: &mut Context) -> Result {
    let hero = cx.node();
    if cx.action("jump").was_pressed() {
        cx.jump(hero, 4.0)?;
    }
    let heading = cx.get::<Orbit>(cx.find("camera")?)?.heading(cx.action("move").vector());
    cx.walk(hero, heading * 4.0)
}

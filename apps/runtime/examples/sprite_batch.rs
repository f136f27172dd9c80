//! A galaxy of 30,000 stars that is one node. Each star can be pointed at and clicked.

use std::f32::consts::TAU;

use viewfinder::prelude::*;

const STARS: usize = 30_000;

fn main() -> ExitCode {
    App::new("Galaxy").size(640.0, 400.0).run(scene)
}

fn scene(cx: &mut Context) -> Result {
    let screen = cx.screen();
    cx.set_background(screen, Color::hex(0x05060F))?;
    let glow = Image::from_fn(16, 16, |x, y| {
        let distance = (vec2(x as f32, y as f32) - 7.5).length() / 8.0;
        Color::WHITE.with_alpha((1.0 - distance).max(0.0).portable_powi(2))
    })?;

    let mut stars = SpriteBatch::new(&SpriteSheet::single(&glow)).additive();
    for index in 0..STARS {
        let random = cx.random();
        let (out, scale) = (random.unit().portable_powf(1.4), 0.2 + random.unit().portable_powi(40) * 0.6);
        let arm = Vec2::from_angle((index % 3) as f32 * TAU / 3.0 + out * 5.0) * out * 250.0;
        let place =
            arm + (random.direction() + random.direction()) * random.unit().sqrt() * (30.0 - 10.0 * out);
        let color = Color::hex(0xFFB070).mix(Color::hex(0x6090FF), out.sqrt()).with_alpha(0.45 + out * 0.5);
        stars.push(BatchSprite::from(place).scaled(scale, scale).tinted(color))?;
    }

    // The node is tilted and flattened, which the sprites and the pointer follow.
    let place = Transform::at(320.0, 185.0).rotated(-0.25).scaled(1.0, 0.6);
    cx.spawn((stars, place, Collider::rect(), Cursor::Hand))
        .name("galaxy")
        .update(|cx| {
            let turn = Vec2::from_angle(-0.1 * cx.dt());
            let batch = cx.get_mut::<SpriteBatch>(cx.node())?;
            batch.move_all(std::iter::repeat(turn), |position, turn| *position = turn.rotate(*position));
            Ok(())
        })
        .listen(|cx, press: &Press| {
            let stars = cx.get_mut::<SpriteBatch>(cx.node())?;
            let Some(index) = stars.sprite_at(press.local) else { return Ok(()) };
            stars.edit(index, |star| *star = star.scaled(3.0, 5.0).tinted(Color::WHITE))
        });
    let hints = ControlHints::new([("Make a star flare", "Click")]);
    cx.spawn((hints, Layout::new().anchor(Anchor::Bottom).margin(16.0))).finish()
}

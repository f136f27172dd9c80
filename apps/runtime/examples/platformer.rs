//! A 2D character that runs and jumps over a tile map, a ramp and a boulder.

use viewfinder::prelude::*;

const LEVEL: [&str; 10] = [
    "#..............#",
    "#..............#",
    "#..........###.#",
    "#......##......#",
    "#..###.........#",
    "#..............#",
    "##.............#",
    "##............##",
    "################",
    "################",
];

fn main() -> ExitCode {
    App::new("Platformer").size(640.0, 400.0).run(scene)
}

fn scene(cx: &mut Context) -> Result {
    cx.spawn(Shape::rect(640.0, 400.0, Color::hex(0xCFE6F5)));
    let ramp = Shape2d::rect(Rect::from_center(vec2(490.0, 320.0), vec2(200.0, 60.0))).rotated(-0.3);
    let outline = [vec2(-100.0, -30.0), vec2(100.0, -30.0), vec2(100.0, 30.0), vec2(-100.0, 30.0)];
    let corners = outline.map(|corner| ramp.center() + Vec2::from_angle(-0.3).rotate(corner));
    cx.spawn(Shape::path(Path::polygon(corners), Color::hex(0x8A93A3)));
    let boulder = Shape2d::circle(vec2(280.0, 320.0), 36.0);
    cx.spawn(Shape::circle(36.0, Color::hex(0x8A93A3))).at(244.0, 284.0);

    let is_mortar = |x: u32, y: u32| y % 20 < 2 || (x + y / 20 * 20) % 40 < 2;
    let brick = Image::from_fn(40, 40, |x, y| Color::hex(if is_mortar(x, y) { 0x7A4B35 } else { 0xB4714D }))?;
    let tile = |column: u32, row: u32| (LEVEL[row as usize].as_bytes()[column as usize] == b'#').then_some(0);
    let level = cx.spawn(TileMap::from_fn(&SpriteSheet::new(&brick, 40, 40)?, 16, 10, tile)?).id();

    cx.bind("move", (Binding::WASD, Stick::Left));
    cx.bind("jump", (Key::Space, PadButton::South));
    let mut fall = 0.0;
    cx.spawn(Shape::rect(24.0, 34.0, Color::hex(0x2D6CDF))).at(120.0, 240.0).update(move |cx| {
        let (hero, position) = (cx.node(), cx.position(cx.node())?);
        let velocity = vec2(cx.action("move").vector().x * 200.0, fall + 1500.0 * cx.dt());
        let solids = (SolidTiles::new(cx.get::<TileMap>(level)?), [ramp, boulder]);
        let body = Shape2d::rect(Rect::from_size(vec2(24.0, 34.0))).moved(position);
        let slide = body.slide(velocity * cx.dt(), &solids)?;
        fall = match slide.is_blocked(Vec2::Y) {
            true if cx.action("jump").was_pressed() => -560.0,
            true => 0.0,
            false => slide.clip(velocity).y,
        };
        cx.set_position(hero, position + slide.motion)
    });
    let hints = ControlHints::new([("Run", "A D"), ("Jump", "Space")]);
    cx.spawn((hints, Layout::new().anchor(Anchor::Bottom).margin(16.0))).finish()
}

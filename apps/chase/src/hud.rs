//! What is drawn over the 3D view: a spinning sprite, and the controls.

use viewfinder::prelude::*;

const CONTROLS: [(&str, &str); 4] = [
    ("Run", "WASD · left stick"),
    ("Jump", "Space · South"),
    ("Look", "Arrows · right-drag · right stick"),
    ("Zoom", "Wheel · D-pad"),
];

pub fn spawn(cx: &mut Context) -> Result {
    let corners = Fill::corners(Color::RED, Color::GREEN, Color::BLUE, Color::YELLOW);
    let sprite = Sprite::new(&ring()?).sized(160.0, 160.0).tiled(4.0, 4.0).tinted(corners);
    cx.spawn((sprite, Interpolated)).name("sprite").centered().at(160.0, 100.0).update(|cx| {
        let (node, seconds) = (cx.node(), cx.seconds());
        cx.get_mut::<Sprite>(node)?.set_scroll([seconds.fract() as f32, 0.0]);
        cx.set_rotation(node, (seconds % std::f64::consts::TAU) as f32)
    });

    cx.spawn((ControlHints::new(CONTROLS), Layout::new().anchor(Anchor::Bottom).margin(16.0)))
        .name("controls");
    Ok(())
}

/// A white ring on a faint ground, for the corners' colours to tint.
fn ring() -> Result<Image> {
    Image::from_fn(80, 80, |x, y| {
        let radius = vec2(x as f32 - 39.5, y as f32 - 39.5).length();
        Color::WHITE.with_alpha((7.0 - (radius - 26.0).abs()).clamp(0.45, 1.0))
    })
}

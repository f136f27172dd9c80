//! What is drawn over the 3D view: a spinning sprite, the controls and the frame rate.

use viewfinder::prelude::*;

const CONTROLS: [(&str, &str); 5] = [
    ("Run", "WASD · left stick"),
    ("Jump", "Space · South"),
    ("Attack", "X · West"),
    ("Look", "Arrows · right-drag · right stick"),
    ("Zoom", "Wheel · D-pad"),
];

pub fn spawn(cx: &mut Context) -> Result {
    let corners = Fill::corners(Color::RED, Color::GREEN, Color::BLUE, Color::YELLOW);
    let sprite = Sprite::new(&ring()?).sized(160.0, 160.0).tiled(4.0, 4.0).tinted(corners).additive();
    cx.spawn((sprite, Interpolated)).name("sprite").centered().at(160.0, 100.0).update(|cx| {
        let (node, seconds) = (cx.node(), cx.seconds());
        cx.get_mut::<Sprite>(node)?.set_scroll([seconds.fract() as f32, 0.0]);
        cx.set_rotation(node, (seconds % std::f64::consts::TAU) as f32)
    });

    cx.spawn((ControlHints::new(CONTROLS), Layout::new().anchor(Anchor::Bottom).margin(16.0)))
        .name("controls");

    let readout =
        cx.spawn((Readout, Layout::new().size(90.0, 20.0).anchor(Anchor::TopRight).margin(20.0))).id();
    cx.every(Delay::Seconds(0.5), move |cx| {
        cx.repaint(readout);
        Ok(())
    })?;
    Ok(())
}

/// The frame rate comes from the wall clock, so it is only painted, and never kept where it could change the state.
struct Readout;

impl Component for Readout {
    fn paint(&self, painter: &mut Painter<'_>) {
        let rate = painter.cx().frame_rate().map_or("–".to_owned(), |rate| format!("{rate:.0}"));
        let text =
            Text::new(format!("{rate} fps")).size(14.0).color(Color::hex(0xC5D0E0)).align(TextAlign::Right);
        let layout = text.lay_out(painter.cx(), painter.size().x);
        painter.text_layout(Vec2::ZERO, &layout);
    }
}

/// A white ring on a faint ground, for the corners' colours to tint.
fn ring() -> Result<Image> {
    Image::from_fn(80, 80, |x, y| {
        let radius = vec2(x as f32 - 39.5, y as f32 - 39.5).length();
        Color::WHITE.with_alpha((7.0 - (radius - 26.0).abs()).clamp(0.2, 1.0))
    })
}

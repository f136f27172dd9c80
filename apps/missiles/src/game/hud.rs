//! The score, the wave, the controls and announcements.

use viewfinder::prelude::*;
use viewfinder::serde::{Deserialize, Serialize};

use super::player;
use super::progress::Progress;
use crate::controls::{CALL_MISSILE, CALL_SMART_BOMB, FIRE, Keys, PAUSE};
use crate::field::{self, BASES, CITIES, Depth, GROUND};
use crate::palette::{INK, MUTED, theme};
use crate::screen::SIZE;

/// Its hook builds the widgets, in a new game and in a loaded one. They hold closures, so they are transient.
#[derive(Clone, Serialize, Deserialize)]
#[serde(crate = "viewfinder::serde")]
pub struct Hud;

impl Component for Hud {
    fn attached(cx: &mut Context, _: NodeId) -> Result {
        add(cx)
    }
}

fn add(cx: &mut Context) -> Result {
    let bar = Layout::row().width(SIZE.x).padding((26.0, 14.0)).gap(18.0).align(Align::Center);
    field::place(cx, Vec2::ZERO, Depth::Words, (bar, Transient))?.children(|cx| {
        cx.spawn(Label::new("").size(34.0).bold().bind_text(|it: &Progress| it.so_far.score)).name("score");
        cx.spawn(Layout::new().grow());
        let wave =
            |it: &Progress| format!("Wave {}   ·   points ×{}", it.so_far.wave.max(1), it.multiplier());
        cx.spawn(Label::new("").muted().bind_text(wave)).name("wave");
        cx.spawn(Button::new("Pause").small().pointer_only().on_click(player::pause));
        Ok(())
    })?;

    for (x, action) in BASES.into_iter().zip(FIRE) {
        let cap = (
            Shape::new(theme().control).rounded(6.0),
            Layout::row().min_width(30.0).padding((8.0, 1.0)).centered(),
        );
        let holder = Layout::row().width(160.0).centered();
        field::place(cx, vec2(x - 80.0, GROUND + 18.0), Depth::Words, (holder, Transient))?.children(
            |cx| {
                let key = Label::new("").size(18.0).bold().bind_text(move |keys: &Keys| keys.of(action));
                cx.spawn((cap, Child(key))).finish()
            },
        )?;
    }
    hint(cx, CITIES[1], |keys| format!("Mouse aims  ·  click fires  ·  {} pauses", keys.of(PAUSE)))?;
    hint(cx, CITIES[4], |keys| {
        format!("Practice:  {} missile  ·  {} smart bomb", keys.of(CALL_MISSILE), keys.of(CALL_SMART_BOMB))
    })
}

fn hint(cx: &mut Context, x: f32, text: fn(&Keys) -> String) -> Result {
    let label = Label::new("").size(17.0).muted().align(TextAlign::Center).bind_text(text);
    field::place(
        cx,
        vec2(x - 230.0, GROUND + 20.0),
        Depth::Words,
        (label, Layout::new().width(460.0), Transient),
    )?;
    Ok(())
}

/// Shows a headline with a line beneath it for some seconds.
pub fn announce(cx: &mut Context, headline: &str, detail: &str, color: Color, seconds: f32) -> Result {
    let lines = [
        (Text::new(headline).size(64.0).weight(FontWeight::BLACK), 210.0, color),
        (Text::new(detail).size(23.0), 272.0, INK.mix(MUTED, 0.4)),
    ];
    for (text, y, color) in lines {
        let enter =
            Tween::color(color, 0.3).with(Tween::move_by(vec2(0.0, -18.0), 0.4).eased(Ease::OutCubic));
        let leave = Tween::color(color.with_alpha(0.0), 0.3).delayed(seconds - 0.7);
        let bundle = (text.color(color.with_alpha(0.0)), enter.then(leave).then_despawn());
        field::place(cx, vec2(SIZE.x / 2.0, y + 18.0), Depth::Words, bundle)?.centered();
    }
    Ok(())
}

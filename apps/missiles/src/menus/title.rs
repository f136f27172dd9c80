//! The first screen.

use viewfinder::prelude::*;

use super::fireworks;
use super::parts::{group, link};
use super::table::HighScores;
use crate::controls::{FIRE, Keys, PAUSE};
use crate::field::{self, Depth, GROUND};
use crate::palette::{FOE, FRIEND, GOLD, INK};
use crate::screen::{SAVED_GAME, SIZE, Screen};
use crate::{effects, game};

pub fn title(cx: &mut Context) -> Result {
    game::landscape(cx, 0.0)?;
    fireworks::start(cx)?;
    field::place(cx, vec2(SIZE.x / 2.0, 150.0), Depth::Words, Logo)?;

    let best = cx.saved::<HighScores>().entries.into_iter().next();
    let page = Layout::column().width(SIZE.x).align(Align::Center).gap(26.0);
    field::place(cx, vec2(0.0, 232.0), Depth::Words, page)?.children(|cx| {
        cx.spawn(match best {
            Some(best) => Label::new(format!("Best: {} by {}", best.score, best.name)).color(GOLD),
            None => Label::new("Six cities. Three bases. Never enough rockets.").muted(),
        });
        group(cx, Layout::column().width(260.0).gap(10.0), |cx| {
            if cx.has_saved_game(SAVED_GAME) {
                let load = |cx: &mut Context| cx.load_saved_game(SAVED_GAME).map(drop);
                cx.spawn((Button::new("Continue").primary().on_click(load), AutoFocus));
                cx.spawn(link(Button::new("Play"), Screen::Game));
            } else {
                cx.spawn((link(Button::new("Play").primary(), Screen::Game), AutoFocus));
            }
            cx.spawn(link(Button::new("High scores"), Screen::Scores(None)));
            cx.spawn(link(Button::new("Settings"), Screen::Settings));
            cx.spawn(Button::new("Quit").on_click(|cx| {
                cx.quit();
                Ok(())
            }));
            Ok(())
        })
    })?;

    let controls = Label::new("").size(19.0).muted().align(TextAlign::Center).bind_text(|keys: &Keys| {
        let [left, middle, right] = FIRE.map(|action| keys.of(action));
        let fire = format!("{left}, {middle} and {right} fire from the bases, a click from the nearest");
        format!("Mouse or arrows aim   ·   {fire}   ·   {} pauses", keys.of(PAUSE))
    });
    field::place(cx, vec2(0.0, GROUND + 26.0), Depth::Words, (controls, Layout::new().width(SIZE.x)))?;
    Ok(())
}

struct Logo;

impl Component for Logo {
    fn paint(&self, painter: &mut Painter) {
        let (from, to) = (vec2(-400.0, 74.0), vec2(372.0, 44.0));
        let streak = [from, to - vec2(0.0, 2.5), to + vec2(0.0, 2.5)];
        painter.fill_path(&Path::polygon(streak), FOE);
        painter.additive(|painter| effects::glow(painter, to, 26.0, FOE));
        painter.circle(to, 5.0, INK);
        for (offset, color) in [(vec2(4.0, 4.0), FOE), (vec2(-3.0, -2.0), FRIEND), (Vec2::ZERO, INK)] {
            let style = TextStyle::new(128.0, color).weight(FontWeight::BLACK).italic().centered();
            painter.text_at(offset - vec2(0.0, 16.0), "MISSILES", &style);
        }
    }
}

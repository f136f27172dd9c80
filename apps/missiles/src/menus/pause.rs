//! The overlay on a paused game.

use viewfinder::prelude::*;

use super::parts::{heading, link, overlay};
use crate::controls::{Keys, PAUSE};
use crate::game;
use crate::screen::Screen;

pub fn pause(cx: &mut Context) -> Result {
    let (game, so_far) = (cx.find_scene("game").unwrap_or_default(), game::outcome(cx)?);
    let resume = move |cx: &mut Context| {
        cx.unload_scene(cx.scene());
        cx.set_scene_paused(game, false)
    };
    let menu = overlay(cx, 360.0, resume, |cx| {
        cx.spawn(heading("Paused"));
        cx.spawn((Button::new("Resume").primary().on_click(resume), AutoFocus));
        cx.spawn(link(Button::new("Settings"), Screen::Settings));
        cx.spawn(link(Button::new("Save and quit"), Screen::Title));
        cx.spawn(link(Button::new("End game"), Screen::Scores(Some(so_far))));
        Ok(())
    })?;
    cx.listen(menu, move |cx, press: &KeyDown| {
        if press.is_repeat || !cx.service::<Keys>()?.binds(PAUSE, press.key) {
            return Ok(());
        }
        // Or else the game would hear the key too, and pause again.
        cx.consume_event();
        resume(cx)
    })?;
    Ok(())
}

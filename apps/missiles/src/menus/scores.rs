//! The high-score screen.

use viewfinder::prelude::*;

use super::fireworks;
use super::parts::{group, heading, link};
use super::table::{HighScores, PLACES};
use crate::audio::{self, Effect};
use crate::field::{self, Depth};
use crate::game;
use crate::palette::{FOE, GOLD, INK, MUTED};
use crate::screen::{Outcome, SIZE, Screen};

/// A finished game is saved at once, and again as its name is typed, so that no way of leaving loses it.
pub fn scores(cx: &mut Context, outcome: Option<Outcome>) -> Result {
    game::landscape(cx, 1.0)?;
    let mut table = cx.saved::<HighScores>();
    let place = outcome.and_then(|outcome| table.enter(outcome));
    let remark = match (outcome, place) {
        (_, Some(_)) if cx.save(&table).is_err() => Label::new("This score could not be saved").color(FOE),
        (_, Some(0)) => Label::new("A new record! Type your name").color(GOLD),
        (_, Some(_)) => Label::new("You made the table. Type your name").color(GOLD),
        (Some(Outcome { score, wave }), None) => Label::new(format!("You scored {score} by wave {wave}")),
        (None, None) => Label::new("The best defences so far").muted(),
    };
    if place.is_some() {
        fireworks::start(cx)?;
        audio::play(cx, Effect::Fanfare)?;
    }

    let panel = (Panel::floating(), Layout::column().width(580.0).padding((30.0, 20.0)).gap(8.0));
    let panel = field::place(cx, vec2(SIZE.x / 2.0 - 290.0, 26.0), Depth::Words, panel)?.name("high-scores");
    let home = |cx: &mut Context| {
        cx.send(Screen::Title);
        Ok(())
    };
    let panel = panel.on_shortcut(Shortcut::new(Key::Escape), home).children(|cx| {
        cx.spawn(heading("High scores"));
        cx.spawn(remark.align(TextAlign::Center));
        rows(cx, &table, place)?;
        group(cx, Layout::row().gap(12.0).margin([8.0, 0.0, 4.0, 0.0]), |cx| {
            let play = Button::new(if outcome.is_some() { "Play again" } else { "Play" }).primary();
            cx.spawn((Button::new("Back").on_click(home), Layout::new().grow()));
            cx.spawn((link(play, Screen::Game), Layout::new().grow())).name("play");
            Ok(())
        })
    })?;
    cx.set_focus(cx.find_under(panel, if place.is_some() { "name" } else { "play" })?)
}

fn rows(cx: &mut Context, table: &HighScores, new: Option<usize>) -> Result {
    let columns = [Track::Units(26.0), Track::Share(1.0), Track::Units(100.0), Track::Units(110.0)];
    group(cx, Layout::grid(columns).rows([Track::Units(40.0); PLACES]).gaps(14.0, 2.0), |cx| {
        for place in 0..PLACES {
            let color = if new == Some(place) { GOLD } else { INK };
            cx.spawn(Label::new((place + 1).to_string()).color(MUTED).align(TextAlign::End));
            let Some(entry) = table.entries.get(place) else {
                cx.spawn((Label::new("–").color(MUTED.with_alpha(0.4)), Layout::new().span(3, 1)));
                continue;
            };
            if new == Some(place) {
                name_field(cx, place, &entry.name)?;
            } else {
                cx.spawn(Label::new(&entry.name).ellipsis());
            }
            cx.spawn(Label::new(format!("wave {}", entry.wave)).muted().align(TextAlign::End));
            cx.spawn(Label::new(entry.score.to_string()).bold().color(color).align(TextAlign::End));
        }
        Ok(())
    })
}

fn name_field(cx: &mut Context, place: usize, name: &str) -> Result {
    let mut field = TextField::new(name).max_length(14);
    field.select(0..name.len());
    let field = field.on_change(move |cx, name| {
        let mut table = cx.saved::<HighScores>();
        table.rename(place, name);
        // The screen says so already if the table cannot be saved.
        _ = cx.save(&table);
        Ok(())
    });
    let field = field.on_submit(|cx, _| cx.set_focus(cx.find("play")?));
    cx.spawn((field, Layout::new().height(40.0))).name("name").labelled("Your name").finish()
}

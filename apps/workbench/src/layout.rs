//! The first layout, and remembering the user's.

use serde::{Deserialize, Serialize};
use viewfinder::prelude::*;

use crate::catalog::Catalog;

#[derive(Default, Serialize, Deserialize)]
struct Remembered {
    windows: Option<Arrangement>,
    is_light: bool,
}

impl Save for Remembered {
    const NAME: &str = "layout";
}

/// Puts the windows as they are on a first run.
pub fn reset(cx: &mut Context, all: Catalog) -> Result {
    let [first_game, other_games @ ..] = all.games.map(|game| game.window);
    let (board, room) = (all.board.window, all.room.window);
    all.entries().try_for_each(|entry| cx.close_window(entry.window))?;
    cx.dock_window(board, Dock::Center)?;
    cx.dock_window(room, Dock::Edge(Arrow::Right, 0.355))?;
    cx.dock_window(first_game, Dock::Beside(room, Arrow::Down, 0.5))?;
    other_games.into_iter().try_for_each(|game| cx.dock_window(game, Dock::With(first_game)))?;
    cx.dock_window(all.library.window, Dock::Beside(board, Arrow::Left, 0.218))?;
    cx.dock_window(all.gallery.window, Dock::With(board))?;
    cx.set_position(all.magnifier.window, cx.screen_size() * vec2(0.233, 0.648))?;
    cx.float_window(all.magnifier.window)?;
    cx.open_window(first_game)?;
    cx.open_window(board)
}

pub fn save(cx: &mut Context) -> Result {
    let remembered = Remembered { windows: Some(cx.arrangement()), is_light: !cx.theme().is_dark() };
    // A layout that cannot be kept, as when a newer version wrote the file, is no reason to stop.
    _ = cx.save(&remembered);
    Ok(())
}

/// Brings back the layout of the last run, and from now on saves it a second after it changes.
pub fn restore(cx: &mut Context, all: Catalog) -> Result {
    let remembered = cx.saved::<Remembered>();
    cx.set_theme(if remembered.is_light { Theme::light() } else { Theme::dark() })?;
    if remembered.windows.is_none_or(|windows| cx.restore_arrangement(&windows).is_err()) {
        reset(cx, all)?;
    }
    let mut timer = None;
    cx.listen(cx.node(), move |cx, _: &ArrangementChanged| {
        let earlier = timer.replace(cx.after(Delay::Seconds(1.0), save)?);
        _ = earlier.map(|earlier| cx.remove_behaviour(earlier));
        Ok(())
    })?;
    Ok(())
}

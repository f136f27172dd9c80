//! The windows. Each is spawned closed, and costs nothing until the layout or the user opens it.

use viewfinder::prelude::*;

use crate::{board, gallery, magnifier, room};

/// A window, and what the launcher shows for it.
#[derive(Clone, Copy)]
pub struct Entry {
    pub window: NodeId,
    pub title: &'static str,
    pub icon: Icon,
}

#[derive(Clone, Copy)]
pub struct Catalog {
    pub board: Entry,
    pub second_board: Entry,
    pub library: Entry,
    pub magnifier: Entry,
    pub room: Entry,
    pub games: [Entry; 3],
    pub gallery: Entry,
}

impl Catalog {
    pub fn entries(&self) -> impl Iterator<Item = Entry> {
        let tools = [self.board, self.second_board, self.library, self.magnifier, self.room];
        tools.into_iter().chain(self.games).chain([self.gallery])
    }
}

pub fn spawn(cx: &mut Context, desk: CanvasId) -> Result<Catalog> {
    let screen = cx.screen();
    let mut add = |title: &'static str, icon, window: FloatingWindow, canvas, [width, height]: [f32; 2]| {
        let name = format!("{}-window", title.to_lowercase().replace(' ', "-"));
        let window =
            cx.spawn(window.title(title).icon(icon).closed()).name(name).on(canvas).size(width, height);
        window.try_id().map(|window| Entry { window, title, icon })
    };
    let on_board =
        |zoom| FloatingWindow::new(move |cx| board::view(cx, zoom)).padding(0.0).min_size(300.0, 200.0);
    let widgets = FloatingWindow::new(gallery::scene).padding(0.0);
    let lens = FloatingWindow::new(move |cx| magnifier::build(cx, desk)).padding(0.0).min_size(220.0, 160.0);
    let running = |scene| FloatingWindow::running(scene).min_content_size(720.0, 450.0);
    let game = [728.0, 486.0];
    Ok(Catalog {
        board: add("Board", Icon::Grid, on_board(0.75), desk, [720.0, 480.0])?,
        second_board: add("Second view", Icon::Copy, on_board(0.35), desk, [480.0, 340.0])?,
        library: add(
            "Library",
            Icon::Folder,
            FloatingWindow::new(board::library).padding(4.0),
            desk,
            [220.0, 480.0],
        )?,
        // A canvas cannot show itself, so this one lies over the desk rather than on it.
        magnifier: add("Magnifier", Icon::Search, lens, screen, [264.0, 236.0])?,
        room: add("Room", Icon::Cube, FloatingWindow::running(room::scene()), desk, [600.0, 420.0])?,
        games: [
            add("Chase", Icon::Play, running(chase::scene()), desk, game)?,
            add("Followers", Icon::More, running(followers::scene()), desk, game)?,
            add("Missiles", Icon::Warning, running(missiles::scene()), desk, game)?,
        ],
        gallery: add("Gallery", Icon::Settings, widgets, desk, [960.0, 580.0])?,
    })
}

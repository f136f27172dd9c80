//! Edits the 2D and 3D scene files that apps load.
//!
//! The document is the file's own text, in an undo history. The `model` shows it as nodes in a paused stage, and all
//! panels look at those. Every change goes through `model::edit`.

mod assets;
mod bars;
mod catalog;
mod editing;
mod icons;
mod inspector;
mod model;
mod outline;
mod panels;
mod play;
mod tools;
mod view;

use viewfinder::prelude::*;

/// The editor's window and command line.
pub fn app() -> App {
    App::new("Editor")
        .operand("FILE", "A scene file; one that does not exist yet is made on the first save")
        .on_exit(panels::remember)
}

/// The editor's one scene.
pub fn scene() -> Scene {
    Scene::new("editor", build)
}

fn build(cx: &mut Context) -> Result {
    let kit =
        cx.path_argument("FILE").into_iter().fold(DocumentKit::<SceneDocument>::new(), DocumentKit::opening);
    cx.spawn((kit, CommandPalette)).finish()?;
    model::install(cx)?;
    tools::install(cx)?;
    view::install(cx)?;
    editing::install(cx)?;
    catalog::install(cx)?;
    assets::install(cx)?;
    play::install(cx)?;
    cx.spawn(Layout::column().fill()).children(|cx| {
        bars::spawn_top(cx)?;
        cx.spawn((DockSpace::new(), Layout::new().grow().margin((6.0, 0.0))));
        bars::spawn_status(cx)
    })?;
    panels::install(cx)
}

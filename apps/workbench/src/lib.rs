//! The workbench: a desk of floating and docked windows, with a node board, live games, a 3D room and every widget.
//!
//! The whole desk is a canvas of its own, which the screen shows. That lets the magnifier show it a second time.

mod board;
mod catalog;
pub mod gallery;
mod launcher;
mod layout;
mod magnifier;
mod room;

use viewfinder::prelude::*;

/// The app.
pub fn app() -> App {
    App::new("Viewfinder workbench")
        .save_name("viewfinder-workbench")
        .min_size(480.0, 360.0)
        .on_exit(layout::save)
}

/// The scene `workbench`.
pub fn scene() -> Scene {
    Scene::new("workbench", build)
}

fn build(cx: &mut Context) -> Result {
    let desk = cx.add_screen_sized_canvas()?;
    cx.spawn(Camera::new(desk).filling_host());
    follow_theme(cx, desk, |theme| theme.background)?;
    board::build(cx)?;
    let windows = catalog::spawn(cx, desk)?;
    cx.spawn(Layout::column().fill()).on(desk).children(|cx| {
        launcher::build(cx, windows)?;
        cx.spawn((DockSpace::new(), Layout::new().margin([0.0, 8.0, 8.0, 8.0])));
        Ok(())
    })?;
    layout::restore(cx, windows)
}

/// Keeps a canvas's background at a colour of the theme.
fn follow_theme(cx: &mut Context, canvas: CanvasId, color: fn(&Theme) -> Color) -> Result {
    cx.listen(cx.node(), move |cx, _: &ThemeChanged| cx.set_background(canvas, color(cx.theme())))?;
    cx.set_background(canvas, color(cx.theme()))
}

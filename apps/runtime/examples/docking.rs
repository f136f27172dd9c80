//! Windows that dock. Drag a tab to float its window, and drop it on an edge or on other tabs.

use viewfinder::prelude::*;

fn main() -> ExitCode {
    App::new("Docking").size(640.0, 400.0).run(scene)
}

fn scene(cx: &mut Context) -> Result {
    let map = cx.add_canvas(1200.0, 800.0)?;
    let token = Shape::circle(36.0, Color::ORANGE).border(3.0, Color::WHITE);
    cx.spawn((token, Draggable::new())).on(map).at(190.0, 80.0);

    let files =
        FloatingWindow::new(|cx| cx.spawn(List::new(["harbour.ron", "cave.ron", "title.ron"])).finish());
    let log = FloatingWindow::new(|cx| cx.spawn(Label::caption("Nothing has happened yet.")).finish());
    let notes = FloatingWindow::new(|cx| cx.spawn(TextEditor::default()).labelled("Note").finish());

    cx.spawn(DockSpace::new());
    let map = cx.spawn(FloatingWindow::showing(map).title("Map")).id();
    let [files, notes, log] =
        [files.title("Files"), notes.title("Notes"), log.title("Log")].map(|window| cx.spawn(window).id());
    cx.dock_window(map, Dock::Center)?;
    cx.dock_window(files, Dock::Edge(Arrow::Left, 0.28))?;
    cx.dock_window(notes, Dock::Beside(map, Arrow::Down, 0.3))?;
    cx.dock_window(log, Dock::With(notes))
}

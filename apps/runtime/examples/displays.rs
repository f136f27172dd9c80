//! Several windows of the system. Drag a card from one into the other, or drag a tab out of the window.

use viewfinder::prelude::*;

/// Where the part of the board starts that the second window shows.
const SHELF: Vec2 = vec2(2000.0, 0.0);

fn main() -> ExitCode {
    App::new("Displays").size(640.0, 400.0).run(scene)
}

pub(crate) fn scene(cx: &mut Context) -> Result {
    let board = cx.add_canvas(3000.0, 1200.0)?;
    cx.set_background(board, Color::hex(0x27303F))?;
    (0..3).try_for_each(|_| add_card(cx, board))?;

    let tools = FloatingWindow::new(move |cx| {
        cx.spawn(Button::new("Add a card").on_click(move |cx| add_card(cx, board)));
        cx.spawn(Button::new("Show the shelf").on_click(move |cx| show_shelf(cx, board)));
        cx.spawn(Label::caption("Drag this tab out of the window to tear it off.")).finish()
    });
    cx.spawn(DockSpace::new());
    let tools = cx.spawn(tools.title("Tools").unclosable()).name("tools").size(260.0, 200.0).id();
    let view = cx.spawn(FloatingWindow::showing(board).title("Board").unclosable()).id();
    cx.dock_window(view, Dock::Center)?;
    cx.dock_window(tools, Dock::Edge(Arrow::Left, 0.3))?;
    show_shelf(cx, board)
}

/// Opens a window with a camera in it, or brings that window to the front.
fn show_shelf(cx: &mut Context, board: CanvasId) -> Result {
    if let Some(screen) = cx.display("shelf") {
        return cx.focus_display(screen);
    }
    let window = cx.spawn(Display::new("shelf").title("Shelf")).size(300.0, 400.0).id();
    let camera = Camera::new(board).framed(Framing::Scrolled { top_left: SHELF, zoom: 1.0 });
    cx.spawn(camera.filling_host()).child_of(window);
    cx.spawn(Label::caption("Drop cards here")).child_of(window).at(16.0, 12.0).finish()
}

fn add_card(cx: &mut Context, board: CanvasId) -> Result {
    let index = cx.iter::<Draggable>().count();
    let card = Shape::rect(120.0, 80.0, Color::hsv(70.0 * index as f32 % 360.0, 0.55, 0.7)).rounded(12.0);
    let name = format!("Card {}", index + 1);
    let label = Text::new(&name).size(20.0).color(Color::WHITE).centered();
    let at = vec2(24.0 + 136.0 * (index % 3) as f32, 24.0 + 96.0 * (index / 3) as f32);
    cx.spawn((card, label, Draggable::new().crossing_cameras())).name(name).on(board).at_point(at).finish()
}

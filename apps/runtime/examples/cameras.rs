//! One board, shown by three cameras. A card can be dragged in any of them.

use viewfinder::prelude::*;

fn main() -> ExitCode {
    App::new("Cameras").size(640.0, 400.0).run(scene)
}

fn scene(cx: &mut Context) -> Result {
    let board = cx.add_canvas(600.0, 560.0)?;
    cx.set_background(board, Color::hex(0x27303F))?;
    for (index, name) in ["Oak", "Elm", "Ash", "Fir", "Yew", "Box"].into_iter().enumerate() {
        let card = Shape::rect(130.0, 90.0, Color::hsv(60.0 * index as f32, 0.55, 0.7)).rounded(12.0);
        let label = Text::new(name).size(28.0).color(Color::WHITE).centered();
        let at = vec2(40.0 + 190.0 * (index % 3) as f32, 90.0 + 240.0 * (index / 3) as f32);
        cx.spawn((card, label, Draggable::new())).name(name).on(board).at_point(at);
    }

    // All of the board, the same again as a minimap, and a magnifier that is turned.
    cx.spawn(Camera::new(board).rounded(8.0)).at(16.0, 16.0).size(394.0, 368.0);
    cx.spawn(Camera::new(board).rounded(8.0)).at(490.0, 259.0).size(134.0, 125.0);
    let magnifier = Camera::new(board).zoomed(vec2(295.0, 135.0), 1.2).rotated(0.4).rounded(99.0);
    cx.spawn(magnifier).at(426.0, 16.0).size(198.0, 198.0);
    Ok(())
}

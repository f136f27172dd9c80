//! A drag that carries a typed payload: drop a colour on a tile.

use viewfinder::prelude::*;

fn main() -> ExitCode {
    App::new("Drag and drop").size(640.0, 400.0).run(|cx: &mut Context| {
        cx.spawn(Label::heading("Drop a colour on a tile")).at(60.0, 28.0);
        for (index, color) in [Color::ORANGE, Color::TEAL, Color::PURPLE, Color::GOLD].into_iter().enumerate()
        {
            swatch(cx, color, vec2(60.0, 80.0 + 72.0 * index as f32));
        }
        for index in 0..12 {
            let tile = Shape::rect(88.0, 84.0, cx.theme().track).rounded(10.0);
            cx.spawn((tile, Collider::rect()))
                .at(190.0 + 100.0 * (index % 4) as f32, 80.0 + 94.0 * (index / 4) as f32)
                .listen(|cx, paint: &Dropped<Color>| cx.set_color(cx.node(), *paint.payload));
        }
        Ok(())
    })
}

fn swatch(cx: &mut Context, color: Color, at: Vec2) {
    cx.spawn((Shape::circle(28.0, color), Collider::circle())).at_point(at).listen(
        move |cx, drag: &DragStart| {
            cx.spawn((DragPreview::following(drag), Shape::circle(20.0, color).border(2.0, Color::WHITE)));
            cx.carry(color)
        },
    );
}

//! The same move with five easing curves.

use viewfinder::prelude::*;

fn main() -> ExitCode {
    App::new("Tweens").size(640.0, 400.0).run(|cx: &mut Context| {
        let curves = [Ease::Linear, Ease::InCubic, Ease::InOutSine, Ease::OutCubic, Ease::OutBack];
        for (row, ease) in curves.into_iter().enumerate() {
            let y = 64.0 + 68.0 * row as f32;
            cx.spawn(Label::new(format!("{ease:?}"))).at(40.0, y - 10.0);
            cx.spawn(Shape::rect(400.0, 2.0, cx.theme().track)).at(160.0, y - 1.0);

            let slide = Tween::move_by(vec2(400.0, 0.0), 1.5).with(Tween::color(Color::ORANGE, 1.5));
            let forth_and_back = slide.eased(ease).ping_pong().forever();
            cx.spawn((Shape::circle(16.0, Color::TEAL), forth_and_back)).centered().at(160.0, y);
        }
        Ok(())
    })
}

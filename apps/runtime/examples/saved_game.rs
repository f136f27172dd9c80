//! Saving a game in mid-play and loading it again: bouncing balls, their tweens, a timer and a count.

use viewfinder::prelude::*;
use viewfinder::serde::{Deserialize, Serialize};

#[derive(Clone, Serialize, Deserialize)]
#[serde(crate = "viewfinder::serde")]
struct Bounce(Vec2);

impl Behaviour for Bounce {
    fn update(&mut self, cx: &mut Context) -> Result {
        let at = cx.position(cx.node())? + self.0 * cx.dt();
        self.0.y = if at.y > 320.0 { -0.8 * self.0.y.abs() } else { self.0.y + 500.0 * cx.dt() };
        cx.set_position(cx.node(), at)
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(crate = "viewfinder::serde")]
struct Thrown(u32);

impl Service for Thrown {}

fn throw(cx: &mut Context) -> Result {
    cx.service_mut::<Thrown>()?.0 += 1;
    let color = Color::hsv(cx.random().range(0.0..360.0), 0.6, 1.0);
    let velocity = vec2(cx.random().range(110.0..200.0), cx.random().range(-400.0..-200.0));
    let shrink = Tween::scale(Vec2::ZERO, 0.5).delayed(3.0).then_despawn();
    cx.spawn((Shape::circle(12.0, color), shrink))
        .centered()
        .at(20.0, 260.0)
        .behaviour(Bounce(velocity))
        .finish()
}

/// The buttons hold closures, so they are not saved. They are persistent, and stay while a game is loaded.
fn setup(cx: &mut Context) -> Result {
    cx.register_saved::<Bounce, _>("Bounce");
    cx.register_saved::<Thrown, _>("Thrown");
    cx.register_function("throw", throw);
    cx.add_service(Thrown::default())?;
    cx.spawn((Layout::row().padding(16.0).gap(8.0).align(Align::Center), Transient)).children(|cx| {
        cx.spawn(Button::new("Save").primary().on_click(|cx| Ok(cx.save_game("quick")?)));
        cx.spawn(Button::new("Load").on_click(|cx| cx.load_saved_game("quick").map(drop)));
        cx.spawn(Label::new("").bind_text(|thrown: &Thrown| format!("{} thrown", thrown.0)));
    });
    Ok(())
}

fn main() -> ExitCode {
    App::new("Saved game")
        .size(640.0, 360.0)
        .setup(setup)
        .run(|cx: &mut Context| cx.every(0.1, throw).map(drop))
}

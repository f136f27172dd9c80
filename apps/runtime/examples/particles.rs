//! A stream of particles, and a burst wherever you click.

use viewfinder::prelude::*;

fn main() -> ExitCode {
    App::new("Particles").size(640.0, 400.0).run(scene)
}

fn scene(cx: &mut Context) -> Result {
    let hints = ControlHints::new([("Sparks", "Click")]);
    cx.spawn((hints, Layout::new().anchor(Anchor::Bottom).margin(16.0)));
    let fire = Particles::stream(160.0)
        .toward(Vec2::NEG_Y, 0.25)
        .speed(90.0, 220.0)
        .size(40.0, 64.0)
        .size_over_life([0.7, 1.0, 0.3])
        .color_over_life([Color::GOLD, Color::RED, Color::TRANSPARENT])
        .additive();
    cx.spawn(Emitter::new(fire)).at(180.0, 300.0);

    // The scene's root hears the presses that no node takes.
    cx.listen(cx.node(), |cx, press: &Press| {
        let sparks =
            Particles::burst(120).speed(80.0, 360.0).drag(2.0).size(4.0, 7.0).random_hues().additive();
        cx.spawn(Emitter::new(sparks).streaked(0.1).despawn_when_done()).at_point(press.point).finish()
    })?;
    Ok(())
}

//! What is drawn and picked after a checkpoint has been restored, or a game loaded.

use viewfinder::prelude::*;

fn turn(cx: &mut Context) -> Result {
    let ticks = cx.ticks();
    if ticks.is_multiple_of(50) {
        let color = Color::hsv(ticks as f32, 0.8, 1.0);
        let box_3d = (Mesh::cuboid(1.0, 1.0, 1.0), Material::new(color), Lifetime::seconds(2.0));
        cx.spawn((box_3d, Tween::move_by_3d(Vec3::X * 4.0, 2.0))).at_xyz(-2.0, 0.0, 0.0);
        let card = (Sprite::new(&Image::new(30, 30, color)?), Draggable::new(), Lifetime::seconds(2.0));
        cx.spawn((card, Tween::move_by(vec2(200.0, 0.0), 2.0))).name(format!("card {ticks}"));
        cx.get_mut::<Label>(cx.find("clock")?)?.set_text(ticks.to_string());
    }
    Ok(())
}

fn scene(cx: &mut Context) -> Result {
    cx.register_function("turn", turn);
    cx.spawn(Eye::default()).at_xyz(0.0, 0.5, 5.0);
    cx.spawn(DirectionalLight::default());
    cx.spawn((Panel::default(), Layout::row().padding(8.0))).at(0.0, 130.0).children(|cx| {
        cx.spawn(Label::new("")).name("clock");
    });
    cx.spawn(Emitter::new(Particles::stream(30.0))).at(250.0, 120.0).update(turn).finish()
}

#[test]
fn a_restored_or_loaded_world_is_drawn_and_picked_as_it_was() {
    let mut app = Harness::with_app(App::new("Test"), &["--size", "320x180"], scene).with_gpu();
    let (pixels, place) = (app.wait(530).pixels(), app.locate("card 500"));
    let game = SavedGame::of(app.world(), app.world().stage()).unwrap();
    assert!(app.wait(200).pixels() != pixels);

    assert!(app.rewind(530).rewound_from() > 400);
    assert!(app.pixels() == pixels, "the restored world looks different");
    assert_eq!(app.locate("card 500"), place);

    app.wait(200).world_mut().load_game(&game).unwrap();
    assert!(app.frame().pixels() == pixels, "the loaded world looks different");
    assert_eq!(app.locate("card 500"), place);
}

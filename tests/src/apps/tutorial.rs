//! The tutorials' steps are doctests. This keeps them the same as the examples that they add up to.

#[path = "../../../apps/runtime/examples/mushrooms/game.rs"]
mod mushrooms;

use viewfinder::prelude::*;

#[test]
fn every_line_of_each_finished_game_is_in_its_tutorial() {
    let pairs = [
        (
            include_str!("../../../docs/tutorial.md"),
            include_str!("../../../apps/runtime/examples/gems/game.rs"),
        ),
        (
            include_str!("../../../docs/tutorial-3d.md"),
            include_str!("../../../apps/runtime/examples/mushrooms/game.rs"),
        ),
    ];
    for (tutorial, game) in pairs {
        let (parts, build) = game.split_once("pub fn build").unwrap();
        for piece in parts.split("\n\n").chain(build.lines()) {
            assert!(tutorial.contains(piece.trim()), "the tutorial lacks:\n{piece}");
        }
    }
}

#[test]
fn the_gnome_swings_his_legs_on_his_way_to_a_click_and_fills_his_basket() -> Result {
    let mut app = Harness::new(mushrooms::build);
    let (eye, gnome, goal) = (app.find("eye"), app.find("gnome"), vec3(3.0, 0.0, 1.0));
    let leg = |app: &Harness| -> Result<f32> {
        let world = app.world();
        let down = world.joint_transform(gnome, "left leg")?.transform_vector3(Vec3::NEG_Y);
        Ok(down.with_y(0.0).length())
    };
    let on_screen = app.world().project(eye, goal)?.unwrap();
    app.click_at(on_screen);
    let swings: Result<Vec<f32>> = (0..40).map(|_| leg(app.wait(1))).collect();
    assert!(swings?.into_iter().any(|swing| swing > 0.4));
    assert!(app.wait(120).world().position_3d(gnome)?.distance(goal) < 0.2 && leg(&app)? < 0.01);

    for mushroom in app.world().find_all("mushroom") {
        let Ok(place) = app.world().position_3d(mushroom) else { continue };
        let on_screen = app.world().project(eye, place)?.unwrap();
        app.click_at(on_screen).wait_until(600, |world| !world.is_alive(mushroom)).wait(60);
    }
    app.find("Your basket is full!");
    app.assert_replays();
    Ok(())
}

//! Navigation in scene files.

use viewfinder::prelude::*;

#[test]
fn a_stored_scene_with_surfaces_an_area_a_link_and_an_agent_is_read_and_written_again() {
    let open = |text: String| {
        Harness::new(move |cx: &mut Context| cx.spawn_scene(&SceneFile::parse(&text)?).map(drop))
    };
    let stored = open(include_str!("../../stored/0.2/navigation.ron").to_owned());
    let names = ["floor", "ground", "squares", "yard", "river", "jump", "unit"];
    let written = stored.world().export_scene(names.map(|name| stored.find(name)), "navigation.ron").unwrap();
    for mut app in [open(written.text), stored] {
        let [_, _, squares, yard, _, _, unit] = names.map(|name| app.find(name));
        let (left, right) = (vec3(-4.0, 0.0, 0.0), vec3(4.0, 0.0, 0.0));
        app.world_mut().go_to(unit, right).unwrap();
        assert!(app.wait(150).world().position_3d(unit).unwrap().distance(right.with_y(0.9)) < 0.01);
        let world = app.world_mut();
        assert!(!world.find_path(right, left).unwrap().is_complete);
        let [squares, yard] = [squares, yard].map(|surface| world.nav_mesh(surface).unwrap());
        assert!(squares.is_walkable(vec2(6.0, 6.0)) && !squares.is_walkable(vec2(6.0, 2.0)));
        assert!(yard.polygon_count() < 4 && !yard.is_walkable(vec2(6.0, 6.0)));
    }
}

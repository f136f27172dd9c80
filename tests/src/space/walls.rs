use viewfinder::prelude::*;

use super::{color_at, is_like, start};

const PAPER: Color = Color::rgb(44, 44, 44);

/// A 300×150 canvas on a wall of 3×1.5 m, seen at a slant by an eye on `view`.
fn room(cx: &mut Context, view: CanvasId) -> Result<CanvasId> {
    let panel = cx.add_canvas(300.0, 150.0)?;
    cx.set_background(panel, PAPER)?;
    cx.spawn((Mesh::panel(3.0, 1.5), WornCanvas::new(panel))).name("wall");
    cx.spawn(Eye::default()).name("eye").on(view).at_xyz(1.5, 0.5, 3.5).looking_at(Vec3::ZERO);
    Ok(panel)
}

/// Where a point of the wall's canvas is on the screen.
fn seen(app: &mut Harness, point: Vec2) -> Vec2 {
    let wall = app.find("wall");
    let world = app.world();
    world.paths_to(world.get::<WornCanvas>(wall).unwrap().canvas())[0].to_root(world, point).unwrap()
}

#[test]
fn a_wall_shows_its_canvas_upright_in_its_own_colours_behind_nearer_meshes() {
    let mut app = start("400x300", |cx: &mut Context| {
        let panel = room(cx, cx.screen())?;
        cx.spawn((Shape::rect(40.0, 40.0, Color::ORANGE), Collider::rect())).name("mark").on(panel);
        cx.spawn((Mesh::cube(0.3), Material::new(Color::TEAL).unlit())).name("box").at_xyz(0.75, 0.25, 1.75);
        Ok(())
    });
    for (point, color, name) in [
        ([20.0, 20.0], Color::ORANGE, Some("mark")),
        ([280.0, 130.0], PAPER, None),
        ([150.0, 75.0], Color::TEAL, Some("box")),
    ] {
        let point = seen(&mut app, point.into());
        assert!(is_like(color_at(&app.pixels(), point), color), "{name:?}");
        assert_eq!(app.world().pick(point).and_then(|hit| app.world().name(hit.node)), name);
    }
}

#[test]
fn small_text_on_a_near_wall_is_about_as_sharp_as_large_text_on_the_screen() {
    let blur = |app: &mut Harness| {
        let pixels = app.pixels();
        let levels = || pixels.bytes().chunks(4).map(|pixel| pixel[0]);
        levels().filter(|level| (60..200).contains(level)).count() as f32
            / levels().filter(|&level| level >= 128).count() as f32
    };
    let label = |size| Text::new("Sharp").size(size).color(Color::WHITE);
    let direct = blur(&mut start("400x200", move |cx: &mut Context| cx.spawn(label(96.0)).finish()));
    for height in [1.5, 1.7, 2.0, 2.6] {
        let mut app = start("400x200", move |cx: &mut Context| {
            let panel = cx.add_canvas(50.0, 25.0)?;
            cx.spawn(label(12.0)).on(panel).at(8.0, 4.0);
            cx.spawn((Mesh::panel(4.0, 2.0), WornCanvas::new(panel)));
            cx.spawn(Eye::orthographic(height)).at_xyz(0.0, 0.0, 1.0).finish()
        });
        let worn = blur(&mut app) * 2.0 / height;
        assert!(worn < 2.0 * direct, "{worn} against {direct}, with a view {height} m high");
    }
}

#[test]
fn a_slider_on_a_wall_in_a_turned_window_keeps_tracking_off_the_wall() {
    let mut app = start("500x400", |cx: &mut Context| {
        let view = cx.add_canvas(400.0, 300.0)?;
        let panel = room(cx, view)?;
        cx.spawn(Camera::new(view)).centered().at(250.0, 200.0).rotated(0.4);
        cx.spawn((Slider::new(0.0..=100.0), Layout::new().width(200.0)))
            .name("slider")
            .on(panel)
            .at(50.0, 60.0);
        Ok(())
    });
    let slider = app.find("slider");
    let middle = app.world().world_bounds(slider).unwrap().center();
    let mut values = Vec::new();
    for offset in [vec2(0.0, 0.0), vec2(50.0, 0.0), vec2(50.0, -130.0), vec2(900.0, 0.0)] {
        let point = seen(&mut app, middle + offset);
        app.move_to(point);
        if values.is_empty() {
            app.press();
        }
        values.push(app.world().get::<Slider>(slider).unwrap().value().round());
    }
    assert!(
        values[0] == 50.0 && values[1] > 70.0 && values[2] == values[1] && values[3] == 100.0,
        "{values:?}"
    );
    app.release().assert_replays();
}

#[test]
fn a_blink_on_the_wall_repaints_only_the_views_that_see_it_and_a_panel_over_a_game_is_left_alone() {
    let mut app = start("400x300", |cx: &mut Context| {
        let [facing, away, hud] = [(); 3].map(|()| cx.add_canvas(200.0, 150.0).unwrap());
        let panel = room(cx, facing)?;
        cx.spawn(Eye::default()).on(away).at_xyz(0.0, 0.0, 5.0).looking_at(Vec3::Z * 9.0);
        cx.spawn(Shape::rect(20.0, 60.0, Color::WHITE)).name("caret").on(panel);
        cx.spawn(Text::new("Score")).on(hud);
        for (canvas, x) in [(facing, 0.0), (away, 200.0), (hud, 0.0)] {
            cx.spawn(Camera::new(canvas)).at(x, 0.0);
        }
        cx.spawn(Mesh::cube(0.2)).name("cube").at_xyz(0.0, -0.5, 1.0).finish()
    });
    let (caret, cube, point) = (app.find("caret"), app.find("cube"), seen(&mut app, vec2(10.0, 30.0)));
    assert!(is_like(color_at(&app.pixels(), point), Color::WHITE));
    app.world_mut().set_visible(caret, false).unwrap();
    assert!(is_like(color_at(&app.frame().pixels(), point), PAPER));
    assert_eq!(app.last_frame().canvases_painted, 2, "the wall's canvas and the view that faces it");
    app.world_mut().translate_3d(cube, Vec3::X * 0.1).unwrap();
    assert_eq!(app.frame().last_frame().canvases_painted, 1, "only the view that faces it");
    let frames = app.frames_drawn();
    assert_eq!(app.wait(600).move_to(point).frames_drawn(), frames);
}

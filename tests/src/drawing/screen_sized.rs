//! Strokes and handles that keep their size on screen.

use viewfinder::Harness;
use viewfinder_core::*;
use viewfinder_input::{Collider, Draggable, Picking, Press};

use super::{Screen, at, blank};

const ZOOMS: [f32; 3] = [0.125, 1.0, 40.0];

/// A canvas whose point (500, 500) is in the middle of three cameras of 60 by 60, side by side at those zooms.
fn three_views(cx: &mut Context) -> CanvasId {
    let canvas = cx.add_canvas(1000.0, 1000.0).unwrap();
    for (zoom, x) in ZOOMS.into_iter().zip([0.0, 60.0, 120.0]) {
        cx.spawn(Camera::new(canvas).zoomed(Vec2::splat(500.0), zoom)).at(x, 0.0).size(60.0, 60.0);
    }
    canvas
}

/// The logical pixels that are red in each view, and those at which something is picked.
fn red_and_picked(screen: &mut Screen, world: &mut World) -> [[f32; 3]; 2] {
    let (pixels, scale, mut areas) = (screen.show(world), world.scale_factor(), [[0.0; 3]; 2]);
    for (x, y) in (0..pixels.height()).flat_map(|y| (0..pixels.width()).map(move |x| (x, y))) {
        let point = (vec2(x as f32, y as f32) + 0.5) / scale;
        let found = [f32::from(at(&pixels, x, y)[0]) / 255.0, f32::from(world.pick(point).is_some())];
        (0..2).for_each(|kind| areas[kind][point.x as usize / 60] += found[kind] / (scale * scale));
    }
    areas.map(|areas| areas.map(f32::round))
}

const RED: Color = Color::rgb(255, 0, 0);

#[test]
fn a_handle_has_one_size_in_every_camera_whatever_its_parent_is_scaled_by() -> Result {
    let mut screen = Screen::new();
    for scale in [1.0, 2.0] {
        let mut world = blank(180.0, 60.0, scale, Color::BLACK);
        let canvas = three_views(&mut world);
        let parent = world.spawn(Transform::at(500.0, 500.0).scaled(5.0, 0.2)).on(canvas).id();
        let handle = (Shape::rect(12.0, 8.0, RED), Collider::rect(), ScreenSized);
        let handle = world.spawn(handle).child_of(parent).centered().id();
        assert_eq!(red_and_picked(&mut screen, &mut world), [[96.0; 3]; 2]);
        assert_eq!(world.explain(vec2(35.0, 33.0)).hit().map(|hit| hit.node), Some(handle));
        assert_eq!(world.pick_area(canvas, Rect::new(499.0, 499.0, 2.0, 2.0)), [handle]);

        // Its pivot leaves the closest view, but a third of it is still in there.
        world.translate(parent, vec2(0.8, 0.0))?;
        assert_eq!(red_and_picked(&mut screen, &mut world), [[96.0, 96.0, 32.0]; 2]);
        world.despawn(handle);
        assert_eq!(red_and_picked(&mut screen, &mut world), [[0.0; 3]; 2]);
    }
    Ok(())
}

#[test]
fn a_line_and_a_border_have_one_width_in_every_camera_and_on_a_stretched_node() {
    let stroke = Stroke::new(8.0, RED).screen_sized();
    let line = Shape::line([-900.0, 0.0], [900.0, 0.0], stroke);
    let mut world = blank(180.0, 60.0, 1.0, Color::BLACK);
    let (mut screen, canvas) = (Screen::new(), three_views(&mut world));
    let place = Transform::at(500.0, 500.0).scaled(0.5, 7.0);
    let node = world.spawn((Collider::matching(&line), line, place)).on(canvas).id();
    assert_eq!(red_and_picked(&mut screen, &mut world), [[480.0; 3]; 2]);

    // Only the top edge of this box is in sight.
    world.despawn(node);
    let mut framed = Shape::rect(2000.0, 100.0, Color::TRANSPARENT);
    framed.set_border(stroke);
    world.spawn((framed, Transform::at(0.0, 500.0).scaled(0.5, 7.0))).on(canvas);
    assert_eq!(red_and_picked(&mut screen, &mut world)[0], [480.0; 3]);
}

#[test]
fn a_handle_is_pressed_in_its_own_units_and_dragged_in_the_canvass() {
    let mut app = Harness::new(|cx: &mut Context| {
        let canvas = three_views(cx);
        let handle = (Shape::rect(12.0, 12.0, RED), ScreenSized, Draggable::new());
        cx.spawn(handle).name("handle").on(canvas).at(500.0, 500.0).centered().listen(|cx, press: &Press| {
            cx.add_tag(cx.node(), &format!("{} at {}", press.local.round(), press.path.zoom(cx).x))
        });
        Ok(())
    });
    app.drag([154.0, 27.0], [134.0, 27.0]).drag([25.0, 30.0], [25.0, 40.0]);
    let handle = app.find("handle");
    assert!(app.world().has_tag(handle, "[10, 3] at 40") && app.world().has_tag(handle, "[1, 6] at 0.125"));
    assert!(
        app.position("handle").abs_diff_eq(vec2(499.5 - 6.0, 580.0 - 6.0), 0.01),
        "{}",
        app.position("handle")
    );
    app.click("handle").assert_replays();
}

#[test]
fn a_stage_that_is_shown_smaller_shrinks_its_handles_with_the_rest_of_its_screen() -> Result {
    let mut world = blank(180.0, 60.0, 1.0, Color::BLACK);
    let stage = world.add_stage(120.0, 120.0, |cx: &mut Context| {
        cx.set_background(cx.screen(), Color::BLACK)?;
        cx.spawn((Shape::rect(20.0, 20.0, RED), Collider::rect(), ScreenSized)).at(40.0, 40.0).finish()
    })?;
    let camera = Camera::new(world.stage_screen(stage)?);
    world.spawn(camera).size(60.0, 60.0);
    assert_eq!(red_and_picked(&mut Screen::new(), &mut world), [[100.0, 0.0, 0.0]; 2]);
    Ok(())
}

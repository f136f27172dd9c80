use viewfinder::prelude::*;

use super::color_at;

const RED: [u8; 3] = [187, 10, 33];

fn start() -> Harness {
    Harness::with_app(desktop::app(), &[], desktop::scene())
}

#[test]
fn everything_is_drawn_and_picked_where_it_should_be() {
    let mut app = start();
    for (x, y, color, name) in [
        (400, 300, [239, 241, 243], None),
        (300, 500, [118, 137, 72], Some("green")),
        (600, 500, [219, 211, 216], None),
        (660, 215, [75, 136, 162], Some("blue")),
        (950, 80, [34, 56, 67], Some("title-a")),
        (950, 170, [46, 53, 50], Some("title-b")),
        (720, 400, [216, 203, 199], None),
        (1000, 470, RED, Some("red")),
        (140, 610, RED, Some("red")),
        (200, 520, [216, 203, 199], None),
    ] {
        assert_eq!(color_at(&mut app, x, y), color, "at {x}, {y}");
        let world = app.move_to([x as f32, y as f32]).world();
        assert_eq!(world.hovered().and_then(|node| world.name(node)), name, "at {x}, {y}");
    }
    assert_eq!(app.frames_drawn(), 2, "one without the GPU and one with it; hovering draws nothing");
}

#[test]
fn a_title_bar_takes_its_window_along_and_repaints_only_its_own_canvas() {
    let mut app = start().with_gpu();
    app.drag([1100.0, 170.0], [1000.0, 120.0]);
    assert_eq!([app.position("title-b"), app.position("window-b")], [vec2(600.0, 100.0), vec2(600.0, 140.0)]);
    assert_eq!(app.last_frame().canvases_painted, 1);
    assert_eq!((color_at(&mut app, 900, 420), color_at(&mut app, 1150, 600)), (RED, [239, 241, 243]));
    app.assert_replays();
}

#[test]
fn boxes_follow_the_pointer_at_their_cameras_scale() {
    let mut app = start();
    app.drag([560.0, 160.0], [600.0, 300.0]).drag([70.0, 550.0], [90.0, 560.0]);
    assert_eq!([app.position("blue"), app.position("red")], [vec2(180.0, 380.0), vec2(150.0, 125.0)]);
    // From the window into the minimap, held 10 from its corner.
    app.drag([860.0, 325.0], [120.0, 600.0]);
    assert_eq!(app.position("red"), vec2(240.0, 240.0));
}

#[test]
fn a_drag_of_blue_ends_when_the_pointer_leaves_its_window() {
    let mut app = start();
    app.script("move 560 160\ndown left\nmove 520 160\nmove 400 160\nmove 600 300\nup left");
    assert_eq!(app.position("blue"), vec2(20.0, 100.0));
}

#[test]
fn a_click_on_red_spawns_a_square_for_ten_seconds() {
    let mut app = start();
    let before = app.world().counts();
    app.click("red").wait(599);
    assert_eq!((app.world().find_all("spawned").len(), app.world().counts().nodes), (1, before.nodes + 2));
    app.assert_replays().wait(1);
    assert_eq!(app.world().counts(), before);
    assert_eq!(app.world().time_until_due(), None);
}

#[test]
fn empty_sizes_draw_nothing_and_the_picture_comes_back_the_same() {
    let mut app = start();
    let first = app.resize(800.0, 600.0).pixels();
    let frames = app.frames_drawn();
    app.resize(0.0, 0.0).resize(800.0, 0.0);
    assert_eq!(app.frames_drawn(), frames);
    assert_eq!(app.resize(800.0, 600.0).pixels().bytes(), first.bytes());
    app.resize(1500.0, 900.0);
    assert_eq!((color_at(&mut app, 1490, 890), color_at(&mut app, 1000, 470)), ([239, 241, 243], RED));
}

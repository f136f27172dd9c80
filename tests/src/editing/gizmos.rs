use viewfinder::prelude::*;

const MIDDLE: Vec2 = vec2(640.0, 360.0);

/// A box that is seen from the front, at 72 pixels a metre, with a gizmo.
fn front_view(gizmo: Gizmo) -> Harness {
    Harness::new(move |cx: &mut Context| {
        let mut gizmo = gizmo.clone();
        cx.spawn(Eye::orthographic(10.0)).at_xyz(0.0, 0.0, 10.0);
        gizmo.targets.push(cx.spawn(Mesh::cube(1.0)).name("box").id());
        cx.spawn(gizmo).finish()
    })
}

fn pose(app: &Harness) -> Transform3d {
    app.world().transform_3d(app.find("box")).unwrap()
}

#[test]
fn an_arrow_moves_along_its_axis_alone_and_ctrl_switches_snapping() {
    let mut app = front_view(Gizmo::default());
    app.drag(MIDDLE + vec2(60.0, 0.0), MIDDLE + vec2(150.0, 40.0));
    assert!(pose(&app).position.distance(vec3(1.25, 0.0, 0.0)) < 1e-4, "{:?}", pose(&app));
    let middle = MIDDLE + vec2(90.0, 0.0);
    app.key_down(Key::COMMAND).drag(middle - vec2(0.0, 60.0), middle - vec2(0.0, 140.0));
    assert!(pose(&app).position.distance(vec3(1.25, 1.0, 0.0)) < 1e-4, "{:?}", pose(&app));
}

#[test]
fn a_ring_turns_and_a_handle_scales_by_whole_steps() {
    let snapped = |mode| front_view(Gizmo::default().with_mode(mode).with_snapping(Snapping::default()));
    let mut app = snapped(GizmoMode::Turn);
    app.drag(MIDDLE + vec2(84.0, 0.0), MIDDLE + vec2(5.0, -84.0));
    assert!((pose(&app).rotation * Vec3::X).distance(Vec3::Y) < 1e-4, "{:?}", pose(&app));
    let mut app = snapped(GizmoMode::Scale);
    app.drag(MIDDLE + vec2(84.0, 0.0), MIDDLE + vec2(128.0, 0.0));
    assert!(pose(&app).scale.distance(vec3(1.5, 1.0, 1.0)) < 1e-4, "{:?}", pose(&app));
}

#[test]
fn escape_puts_the_targets_back() {
    let mut app = front_view(Gizmo::default());
    app.move_to(MIDDLE).press().move_to(MIDDLE + 100.0);
    assert_ne!(pose(&app), Transform3d::IDENTITY);
    assert_eq!(pose(app.tap(Key::Escape).release()), Transform3d::IDENTITY);
}

#[test]
fn on_a_canvas_it_works_through_a_zoomed_camera_and_under_a_turned_parent() {
    let mut app = Harness::new(|cx: &mut Context| {
        let board = cx.add_canvas(1000.0, 1000.0)?;
        let parent = cx.spawn(()).on(board).at(500.0, 500.0).rotated(1.0).scaled(2.0, 2.0).id();
        let card = cx.spawn(Shape::rect(10.0, 10.0, Color::RED)).name("card").child_of(parent).id();
        let camera = Camera::new(board).zoomed(vec2(500.0, 500.0), 4.0);
        cx.spawn((camera, Child(Gizmo::new([card])))).size(400.0, 400.0).finish()
    });
    let card = app.drag([260.0, 200.0], [340.0, 230.0]).find("card");
    assert!(app.world().world_position(card).unwrap().distance(vec2(520.0, 500.0)) < 1e-3);
}

#[test]
fn placing_finds_the_highest_ground_but_for_what_it_is_told_to_look_through() {
    let app = Harness::new(|cx: &mut Context| {
        cx.spawn(Mesh::cuboid(10.0, 2.0, 10.0)).name("hill");
        cx.spawn(Mesh::cube(2.0)).name("hut").at_xyz(0.0, 2.0, 0.0).finish()
    });
    let [hill, hut] = ["hill", "hut"].map(|name| app.find(name));
    let height = |placing: Placing, x: f32| {
        placing.below(app.world(), vec3(x, 9.0, 0.3)).map(|spot| (spot.point.y.round(), spot.node))
    };
    assert_eq!(height(Placing::new(), 0.1), Some((3.0, Some(hut))));
    assert_eq!(height(Placing::new().except([hut]), 0.1), Some((1.0, Some(hill))));
    assert_eq!(
        (height(Placing::new(), 20.0), height(Placing::new().onto(hill), 20.0)),
        (Some((0.0, None)), None)
    );
}

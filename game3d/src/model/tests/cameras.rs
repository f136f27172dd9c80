use super::*;

#[test]
fn cameras_keep_their_place_projection_and_name_and_paint_nothing() {
    let cameras = json!([
        { "type": "orthographic", "orthographic": { "xmag": 9, "ymag": 2, "znear": 0, "zfar": 50 } },
        { "type": "perspective", "name": "wide", "perspective": { "yfov": 1.5, "znear": 0.5 } },
    ]);
    let nodes = json!([
        { "name": "first", "mesh": 0, "camera": 1, "translation": [1, 0, 0], "children": [1] },
        { "name": "plan", "camera": 0, "translation": [0, 7, 0] },
    ]);
    let (mut world, first) = spawn(&[("/cameras", cameras), ("/nodes", nodes)]);
    world.settle();
    let (wide, plan) = (world.get::<ModelCamera>(first).unwrap(), world.find("plan").unwrap());
    assert_eq!((wide.index, &*wide.name, wide.eye), (1, "wide", Eye::perspective(1.5).range(0.5, 5e6)));
    let flat = world.get::<ModelCamera>(plan).unwrap();
    assert_eq!((flat.index, &*flat.name, flat.eye), (0, "plan", Eye::orthographic(4.0).range(0.0, 50.0)));
    assert_eq!(world.world_position_3d(plan).unwrap(), vec3(1.0, 7.0, 0.0));
    assert_eq!(world.eye_of(world.screen()), None);
    assert!(load(&[("/nodes/0/camera", json!(0))]).unwrap_err().to_string().contains("no camera 0"));
}

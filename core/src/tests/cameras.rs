//! The mapping through a camera, and the limits on what may show what.

use super::*;
use crate::internal::cameras::lens;

#[test]
fn each_framing_maps_the_box_onto_the_canvas_and_back() -> Result {
    let mut world = World::default();
    let whole = Camera::new(world.add_canvas(600.0, 450.0)?);
    let scrolled = Framing::Scrolled { top_left: vec2(-10.0, 20.0), zoom: 4.0 };
    let turned = whole.zoomed(Vec2::ZERO, 2.0).rotated(std::f32::consts::FRAC_PI_2);
    for (camera, size, point, expected) in [
        (whole, vec2(800.0, 600.0), vec2(400.0, 300.0), vec2(300.0, 225.0)),
        (whole, vec2(800.0, 600.0), vec2(-80.0, 1200.0), vec2(-60.0, 900.0)),
        (whole.framed(Framing::Fit), vec2(600.0, 225.0), vec2(150.0, 0.0), Vec2::ZERO),
        (
            whole.cropped(Rect::new(100.0, 50.0, 10.0, 20.0)),
            Vec2::splat(100.0),
            Vec2::splat(50.0),
            vec2(105.0, 60.0),
        ),
        (whole.zoomed(vec2(30.0, 40.0), 2.0), Vec2::splat(100.0), vec2(60.0, 50.0), vec2(35.0, 40.0)),
        (whole.framed(scrolled), Vec2::splat(100.0), vec2(40.0, 8.0), vec2(0.0, 22.0)),
        (turned, Vec2::splat(100.0), vec2(70.0, 50.0), vec2(0.0, 10.0)),
    ] {
        let node = world.spawn(camera).size(size.x, size.y).try_id()?;
        assert_near(world.camera_to_canvas(node, point)?, expected);
        assert_near(world.canvas_to_camera(node, expected)?, point);
        assert_near(lens(&world, node).unwrap().to_canvas.transform_point2(point), expected);
    }
    Ok(())
}

#[test]
fn a_cycle_is_refused_however_it_would_come_about() -> Result {
    let mut world = World::default();
    let (a, b) = (world.add_canvas(10.0, 10.0)?, world.add_canvas(10.0, 10.0)?);
    let a_shows_b = world.spawn(Camera::new(b)).on(a).id();
    let (holder, on_b) = (world.spawn(Child(Camera::new(a))).id(), world.spawn(()).on(b).id());
    let errors = [
        refused(&mut world, |w| w.spawn(Camera::new(a)).on(a).try_id()),
        refused(&mut world, |w| w.insert(on_b, Camera::new(a))),
        refused(&mut world, |w| w.insert(a_shows_b, Camera::new(a))),
        refused(&mut world, |w| w.set_canvas(holder, b)),
        refused(&mut world, |w| w.set_parent(holder, on_b, Keep::Local)),
    ];
    assert!(errors.iter().all(|error| matches!(error, Error::CameraCycle)), "{errors:?}");
    world.despawn(a_shows_b);
    world.set_canvas(holder, b)
}

#[test]
fn a_bad_change_through_get_mut_is_reported_and_undone() -> Result {
    let mut world = World::default();
    let camera = Camera::new(world.add_canvas(10.0, 10.0)?);
    let node = world.spawn(camera).id();
    for bad in [Camera::new(world.screen()), camera.zoomed(Vec2::ZERO, 0.0), camera.rotated(f32::NAN)] {
        *world.get_mut::<Camera>(node)? = bad;
        world.settle();
        assert_eq!(only_fault(&mut world).node, Some(node));
        assert_eq!(world.get::<Camera>(node)?, &camera);
    }
    Ok(())
}

/// The error from stacking levels of canvases, each showing the next through this many cameras.
fn nest(levels: usize, cameras: usize) -> Result {
    let mut world = World::default();
    let mut host = world.screen();
    for _ in 0..levels {
        let shown = world.add_canvas(10.0, 10.0)?;
        (0..cameras).try_for_each(|_| world.spawn(Camera::new(shown)).on(host).finish())?;
        host = shown;
    }
    Ok(())
}

#[test]
fn a_million_paths_or_too_deep_a_nest_is_a_limit_error() {
    assert!(matches!(nest(20, 2), Err(Error::Limit { limit: 16_384, .. })));
    assert!(matches!(nest(33, 1), Err(Error::Limit { limit: 32, .. })));
    assert!(nest(32, 1).is_ok() && nest(13, 2).is_ok());
}

#[test]
fn a_camera_with_no_area_or_whose_canvas_is_gone_shows_nothing() -> Result {
    let mut world = World::default();
    let canvas = world.add_canvas(10.0, 10.0)?;
    let (plain, thin) =
        (world.spawn(Camera::new(canvas)).id(), world.spawn(Camera::new(canvas)).size(0.0, 5.0).id());
    let empty = world.spawn(Camera::new(canvas).cropped(Rect::ZERO)).size(5.0, 5.0).id();
    assert_eq!([plain, thin, empty].map(|node| lens(&world, node).is_some()), [true, false, false]);
    assert!(world.remove_canvas(canvas));
    assert!(lens(&world, plain).is_none());
    assert!(matches!(refused(&mut world, |w| w.spawn(Camera::new(canvas)).try_id()), Error::StaleCanvas(_)));
    Ok(())
}

#[test]
fn screen_sized_canvases_and_filling_cameras_follow_a_resize() -> Result {
    let (mut world, log) = (World::default(), Log::default());
    let (canvas, heard) = (world.add_screen_sized_canvas()?, log.clone());
    let camera = Camera::new(canvas).filling_host();
    let camera = world.spawn(camera).listen(move |_, event: &ScreenResized| heard.note(event.size)).id();
    world.resize(vec2(800.0, 600.0), 2.0)?;
    world.settle();
    assert_eq!(log.take(), "[800, 600]");
    assert_eq!(world.size(camera)?, vec2(800.0, 600.0));
    assert_eq!(world.camera_to_canvas(camera, vec2(700.0, 500.0))?, vec2(700.0, 500.0));
    let screen = world.screen();
    assert!(!world.remove_canvas(screen));
    Ok(())
}

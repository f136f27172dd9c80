//! Minimaps of a 3D space.

use std::f32::consts::FRAC_PI_2;

use viewfinder::prelude::*;

use super::{color_at, start};
use crate::drawing::keep_picture;

/// Where the world's origin is on the screen, in a minimap that gives a metre four pixels.
const ORIGIN: Vec2 = vec2(104.0, 104.0);

/// Lit ground, and a minimap of it that follows the eye `main`. With `is_painted` an eye with a mask paints the map.
fn field(main: impl Bundle + Clone + 'static, is_painted: bool) -> Harness {
    start("480x300", move |cx: &mut Context| {
        let (map, on_map) = (cx.add_canvas(200.0, 200.0)?, Mask::channel(1));
        cx.spawn((Sky::default(), DirectionalLight::default(), AmbientLight::default()));
        cx.spawn((Mesh::plane(50.0, 50.0), Material::new(Color::GREEN))).mask(Mask::ALL);
        cx.spawn((Mesh::cube(1.0), Material::new(Color::ORANGE))).at_xyz(2.0, 0.5, -2.0).mask(Mask::ALL);
        if is_painted {
            cx.spawn(Eye::orthographic(50.0).with_mask(on_map))
                .on(map)
                .at_xyz(0.0, 30.0, 0.0)
                .looking_at(Vec3::ZERO);
        } else {
            cx.set_canvas_rect(map, Rect::new(-25.0, -25.0, 50.0, 50.0))?;
        }
        let main = cx.spawn(main.clone()).name("main").try_id()?;
        cx.spawn(Minimap::of(map).following(main)).name("minimap").size(208.0, 208.0).finish()
    })
}

/// The bounds of the pixels that following adds to the minimap.
fn outline(app: &mut Harness) -> Rect {
    let (minimap, main, outlined) = (app.find("minimap"), app.find("main"), app.pixels());
    app.world_mut().get_mut::<Minimap>(minimap).unwrap().set_following(None);
    let bare = app.pixels();
    app.world_mut().get_mut::<Minimap>(minimap).unwrap().set_following(main);
    let points = (0..208_u8).flat_map(|y| (0..208_u8).map(move |x| vec2(x.into(), y.into()) + 0.5));
    Rect::around(points.filter(|&point| color_at(&outlined, point) != color_at(&bare, point)))
}

#[track_caller]
fn assert_outlines(app: &mut Harness, min: Vec2, max: Vec2) {
    let found = outline(app);
    let error = (found.min - ORIGIN - min * 4.0).abs().max((found.max - ORIGIN - max * 4.0).abs());
    assert!(error.max_element() < 2.0, "{found:?}");
}

#[test]
fn a_minimap_outlines_the_ground_that_an_eye_sees_and_a_press_moves_the_eye() {
    for is_painted in [true, false] {
        let above = Transform3d::at(0.0, 5.0, 0.0).looking_at(Vec3::ZERO);
        let mut app = field((Eye::perspective(FRAC_PI_2), above), is_painted);
        assert_outlines(&mut app, vec2(-8.0, -5.0), vec2(8.0, 5.0));
        app.click_at(ORIGIN + vec2(10.0, -15.0) * 4.0);
        let position = app.world().position_3d(app.find("main")).unwrap();
        assert!(position.distance(vec3(10.0, 5.0, -15.0)) < 0.01, "{position}");
    }
}

#[test]
fn an_eye_that_sees_the_horizon_is_outlined_to_the_edge_of_a_map_that_is_lit() {
    let ahead = Transform3d::at(0.0, 3.0, 10.0);
    let mut app = field((Eye::perspective(FRAC_PI_2), ahead), true);
    let [_, green, ..] = color_at(&app.pixels(), vec2(30.0, 190.0)).to_array();
    assert!(green > 100, "{green}");
    assert_outlines(&mut app, vec2(-25.0, -25.0), vec2(25.0, 7.0));
}

#[test]
fn a_press_on_a_minimap_moves_the_point_that_an_orbit_circles() {
    let mut app = field((Eye::default(), Orbit::default().angles(0.5, 0.8).arm(12.0)), true);
    keep_picture("minimap-3d", &app.pixels());
    app.click_at(ORIGIN + vec2(15.0, 15.0) * 4.0).wait(2);
    let center = app.world().get::<Orbit>(app.find("main")).unwrap().center;
    assert!(center.distance(vec3(15.0, 0.0, 15.0)) < 0.01, "{center}");
}

//! Terrain in scene files and in pixels.

use viewfinder::prelude::*;

use super::{color_at, is_like, start};

#[test]
fn a_stored_terrain_and_hull_open_and_are_written_again() {
    let open = |text: String| {
        Harness::new(move |cx: &mut Context| cx.spawn_scene(&SceneFile::parse(&text)?).map(drop))
    };
    let stored = open(include_str!("../../stored/0.2/terrain.ron").to_owned());
    let written =
        stored.world().export_scene([stored.find("ground"), stored.find("rock")], "terrain.ron").unwrap();
    for mut app in [open(written.text), stored] {
        let (ground, rock) = (app.find("ground"), app.find("rock"));
        let terrain = app.world().get::<Terrain>(ground).unwrap();
        assert_eq!((terrain.layers[1].above, terrain.max_error), (Some(0.5), 2.0));
        assert_eq!(app.world().descendants(ground).count(), 1);
        assert!(app.wait(60).world().position_3d(rock).unwrap().abs_diff_eq(vec3(2.0, 1.5, 0.0), 0.001));
    }
}

#[test]
fn no_sky_shows_through_a_terrain_and_the_pointer_hits_where_it_is_drawn() {
    let mut app = start("160x120", |cx: &mut Context| {
        let height = |at: Vec2| 6.0 * Vec2::from_angle(at.x * 0.11).x * Vec2::from_angle(at.y * 0.07).y;
        let terrain = Terrain::new(HeightField::from_fn(200, 200, 1.0, height)?);
        cx.spawn((terrain, Material::new(Color::GREEN).unlit()));
        cx.spawn(Eye::default().multisampled(false)).at_xyz(10.0, 30.0, 95.0).looking_at(Vec3::ZERO).finish()
    });
    let pixels = app.pixels();
    let (mut hits, mut wrong) = (0, 0);
    for point in (0..120_u8).flat_map(|y| (0..160_u8).step_by(3).map(move |x| vec2(x.into(), y.into()) + 0.5))
    {
        let is_hit = app.world().pick(point).is_some();
        hits += usize::from(is_hit);
        wrong += usize::from(is_hit != is_like(color_at(&pixels, point), Color::GREEN));
    }
    // A pixel's middle can lie on the skyline.
    assert!(hits > 3000 && wrong <= 2, "{wrong} wrong of {hits}");
}

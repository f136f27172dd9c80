//! SVG images and icons.

use viewfinder_core::*;
use viewfinder_ui::{Button, Icon, Layout, Tabs, Theme, Ui};

use super::{Screen, assert_near, at, blank, worst_difference};

/// Red above its diagonal from the top right to the bottom left, and blue below.
const HALVES: &str =
    "<svg viewBox='0 0 8 8'><path d='M0 0H8V8H0z' fill='#00f'/><path d='M0 0H8L0 8z' fill='#f00'/></svg>";
const RED: Color = Color::rgb(255, 0, 0);
const BLUE: Color = Color::rgb(0, 0, 255);

fn halves() -> Image {
    Image::from_encoded(HALVES.as_bytes()).unwrap()
}

#[test]
fn an_edge_is_sharp_and_no_seam_shows_at_any_zoom_in_bounded_memory() -> Result {
    let (mut screen, mut world) = (Screen::new(), blank(600.0, 40.0, 1.0, Color::BLACK));
    let canvas = world.add_canvas(8.0, 8.0)?;
    world.spawn(Sprite::new(&halves())).on(canvas);
    let camera = world.spawn(Camera::new(canvas)).size(600.0, 40.0).id();
    for step in 0..30 {
        let zoom = 80.0 * 1.23_f32.portable_powi(step);
        world.get_mut::<Camera>(camera)?.framing = Framing::Centered { center: Vec2::splat(4.0), zoom };
        let pixels = screen.show(&mut world);
        for (x, y) in (0..600).flat_map(|x| [(x, 0), (x, 19), (x, 20), (x, 39)]) {
            match x + y {
                ..=316 => assert_near(at(&pixels, x, y), RED, 0),
                322.. => assert_near(at(&pixels, x, y), BLUE, 0),
                _ => {}
            }
        }
        assert!(screen.compositor.stats().atlas_bytes <= 64 << 20);
    }
    assert_eq!(screen.compositor.stats().atlas_bytes, 64 << 20);
    Ok(())
}

#[test]
fn a_sprite_crops_flips_tiles_and_tints_it_as_it_does_pixels() -> Result {
    let large = Image::from_encoded(HALVES.replace("<svg", "<svg width='32' height='32'").as_bytes())?;
    let pixels = Image::from_rgba(32, 32, large.to_rgba())?;
    let looks: [fn(Sprite) -> Sprite; 4] = [
        |it| it,
        |it| it.cropped(Rect::new(4.0, 8.0, 16.0, 20.0)).flipped(true, false),
        |it| it.tiled(2.5, 2.0).scrolled(0.25, 0.5).flipped(false, true),
        |it| it.tinted(Fill::vertical(Color::WHITE, Color::GRAY)),
    ];
    let mut screen = Screen::new();
    for (index, look) in looks.into_iter().enumerate() {
        let [drawn, plain] = [&large, &pixels].map(|image| {
            let mut world = blank(90.0, 70.0, 1.0, Color::BLACK);
            world.spawn(look(Sprite::new(image))).at(3.0, 2.0);
            screen.show(&mut world)
        });
        let (worst, x, y) = worst_difference(&drawn, &plain);
        assert!(worst <= 2, "look {index}: ({x}, {y}) differs by {worst}");
    }
    Ok(())
}

#[test]
fn it_follows_its_file_and_becomes_pixels_when_it_is_written_to() -> Result {
    let (mut screen, mut world, image) = (Screen::new(), blank(80.0, 80.0, 1.0, Color::BLACK), halves());
    world.spawn(Sprite::new(&image).sized(80.0, 80.0));
    assert_near(at(&screen.show(&mut world), 37, 40), RED, 0);
    image.replace(&Image::from_encoded(HALVES.replace("#f00", "#fff").as_bytes())?);
    assert_near(at(&screen.show(&mut world), 37, 40), Color::WHITE, 0);
    image.write_fn(0, 0, 8, 8, |_, _| RED)?;
    assert_near(at(&screen.show(&mut world), 37, 40), RED, 0);
    Ok(())
}

#[test]
fn an_icon_of_ones_own_takes_the_themes_colour_unless_it_keeps_its_own() -> Result {
    const OWN: Icon = Icon::svg(HALVES);
    let mut screen = Screen::new();
    for theme in [Theme::light(), Theme::dark()] {
        let mut world = blank(200.0, 100.0, 1.0, Color::BLACK);
        world.set_theme(theme.clone())?;
        world.spawn(Layout::row().gap(0.0)).children(|cx| {
            [OWN, OWN.colored(), Icon::svg("<svg"), Icon::Warning]
                .into_iter()
                .try_for_each(|it| cx.spawn(it).finish())
        })?;
        let (pixels, side) = (screen.show(&mut world), theme.icon_size() as u32);
        assert_near(at(&pixels, 0, 0), theme.text_muted, 0);
        assert_near(at(&pixels, side - 1, side - 1), theme.text_muted, 0);
        assert_near(at(&pixels, side, 0), RED, 0);
        assert_near(at(&pixels, 2 * side - 1, side - 1), BLUE, 0);
        let icon = |index: u32| {
            Vec::from_iter((0..side * side).map(|it| at(&pixels, index * side + it % side, it / side)))
        };
        assert!(icon(2) == icon(3), "one that cannot be read is the warning sign");
    }
    assert!(Icon::from_svg("<svg").unwrap_err().to_string().contains("cut off"));
    assert_eq!(Icon::from_svg(HALVES)?, OWN);
    Ok(())
}

#[test]
fn a_stored_scene_has_its_drawing_its_icons_and_its_handles() -> Result {
    let mut world = blank(300.0, 200.0, 1.0, Color::BLACK);
    viewfinder_input::register_input_components(&mut world);
    viewfinder_ui::register_ui_components(&mut world);
    let stored = SceneFile::parse(include_str!("../../stored/0.2/vectors.ron"))?;
    let nodes = world.spawn_scene(&stored)?;
    world.settle();
    let again = world.export_scene(nodes.clone(), "again.ron")?.text;
    nodes.into_iter().for_each(|node| _ = world.despawn(node));
    world.spawn_scene(&SceneFile::parse(&again)?)?;

    let pixels = Screen::new().show(&mut world);
    assert_near(at(&pixels, 37, 40), RED, 0);
    assert_near(at(&pixels, 42, 40), BLUE, 0);
    for (x, y, color) in
        [(109, 9, Color::WHITE), (111, 9, Color::BLACK), (110, 41, Color::WHITE), (110, 43, Color::BLACK)]
    {
        assert_near(at(&pixels, x, y), color, 0);
    }
    assert_eq!(*world.get::<Tabs>(world.find("tabs")?)?.labels(), ["Map"]);
    assert!(world.has::<Button>(world.find("flag")?) && again.matches("viewBox").count() == 2, "{again}");
    Ok(())
}

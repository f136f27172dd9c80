//! Text and the glyph atlas.

use viewfinder_core::*;
use viewfinder_render::Pixels;
use viewfinder_ui::Text;

use super::{Screen, at, blank, worst_difference};

/// What the atlas keeps between frames, and what one of its pages holds.
const ATLAS_CAP: usize = 16 << 20;
const PAGE: usize = 1 << 20;

fn crop(pixels: &Pixels, left: u32, top: u32, width: u32, height: u32) -> Vec<[u8; 4]> {
    (0..width * height).map(|index| at(pixels, left + index % width, top + index / width)).collect()
}

#[test]
fn text_of_size_zero_draws_nothing_and_comes_back_as_it_was() {
    let (mut screen, mut world) = (Screen::new(), blank(120.0, 40.0, 1.0, Color::WHITE));
    let label = world.spawn(Text::new("Sixteen").color(Color::BLACK)).id();
    let [first, second, third] = [16.0, 0.0, 16.0].map(|size| {
        world.get_mut::<Text>(label).unwrap().restyle(|style| style.size(size));
        screen.show(&mut world)
    });
    assert!(first.bytes().iter().any(|&byte| byte < 128));
    assert!(second.bytes().iter().all(|&byte| byte == 255));
    assert_eq!(worst_difference(&first, &third).0, 0);
}

#[test]
fn five_thousand_sizes_keep_the_atlas_under_its_cap_and_a_still_label_as_it_is() {
    let (mut screen, mut world) = (Screen::new(), blank(200.0, 90.0, 4.0, Color::WHITE));
    let still = world.spawn(Text::new("Still here").size(16.0).color(Color::BLACK)).id();
    let labels: Vec<_> = (0..50).map(|_| world.spawn(Text::new("")).at(0.0, 35.0).id()).collect();
    let before = crop(&screen.show(&mut world), 0, 0, 400, 100);

    let mut uploaded = 0;
    for round in 0..100_u32 {
        for (index, &label) in (round * 50..).zip(&labels) {
            let text = world.get_mut::<Text>(label).unwrap();
            text.set_text(char::from(b'A' + (index % 26) as u8));
            text.restyle(|style| style.size(20.0 + index as f32 / 250.0));
        }
        uploaded += screen.draw_at(&mut world, 1.0).uploaded_bytes;
        assert!(screen.compositor.stats().atlas_bytes <= ATLAS_CAP);
    }
    assert!(uploaded > ATLAS_CAP as u64, "{uploaded} bytes of glyphs never filled the atlas");
    assert!(crop(&screen.show(&mut world), 0, 0, 400, 100) == before);

    // Nor does it change when its glyphs have been thrown out, and are made again.
    screen.compositor.trim();
    screen.draw_at(&mut world, 1.0);
    world.set_order(still, 1).unwrap();
    assert!(screen.draw_at(&mut world, 1.0).uploaded_bytes > 0);
    assert!(crop(&screen.show(&mut world), 0, 0, 400, 100) == before);
}

#[test]
fn a_frame_that_needs_more_glyphs_than_a_page_holds_shows_them_all() {
    let (mut screen, mut world) = (Screen::new(), blank(2400.0, 1800.0, 1.0, Color::WHITE));
    let cell = |index: u32| (index % 15 * 160, index / 15 * 180);
    for index in 0..150 {
        let letter = Text::new("M").size(130.0 + index as f32 * 0.25).line_height(1.0).color(Color::BLACK);
        world.spawn(letter).at(cell(index).0 as f32, cell(index).1 as f32);
    }
    let pixels = screen.show(&mut world);
    assert!(screen.compositor.stats().atlas_bytes > PAGE);
    // An M's ink grows with the square of its size, so each cell has its own glyph, whole.
    let share = |index: u32| {
        let ink = crop(&pixels, cell(index).0, cell(index).1, 160, 180)
            .into_iter()
            .map(|pixel| f32::from(255 - pixel[0]));
        ink.sum::<f32>() / 255.0 / (130.0 + index as f32 * 0.25).powi(2)
    };
    let first = share(0);
    assert!(first > 0.1);
    (1..150).for_each(|index| assert!((share(index) / first - 1.0).abs() < 0.02, "letter {index}"));
}

#[test]
fn a_letter_larger_than_the_screen_has_a_sharp_edge_and_takes_no_room_in_the_atlas() {
    let (mut screen, mut world) = (Screen::new(), blank(400.0, 20.0, 1.0, Color::WHITE));
    world.spawn(Text::new("H").size(2000.0).line_height(1.0).color(Color::BLACK)).at(0.0, -600.0);
    let row = crop(&screen.show(&mut world), 0, 10, 400, 1);
    assert!(row.iter().filter(|pixel| pixel[0] == 0).count() > 100);
    assert!(row.iter().filter(|pixel| (1..255).contains(&pixel[0])).count() <= 2);
    assert_eq!(screen.compositor.stats().atlas_bytes, 0);
}

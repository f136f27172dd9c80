//! What text can do, in pixels.

use viewfinder_core::*;
use viewfinder_ui::{FontWeight, Span, Text, TextAlign, TextContext, TextPainter, TextStyle};

use super::{Screen, at, blank, keep_picture, worst_difference};

const INK: Color = Color::hex(0x1d2330);
const PROSE: &str =
    "Things are drawn on canvases, a camera shows a canvas somewhere else, and the pointer goes back.";

#[test]
fn every_script_and_style_leaves_ink_within_its_box() {
    let plain = |text: &str| Text::new(text).color(INK).size(15.0);
    let samples = [
        plain("Viewfinder").size(32.0).bold(),
        plain("Light ")
            .weight(FontWeight::LIGHT)
            .span(Span::new("Medium ").weight(FontWeight::MEDIUM))
            .span(Span::new("Bold ").bold())
            .span(Span::new("Black").weight(FontWeight::BLACK)),
        plain("A ")
            .span(Span::new("link").color(Color::hex(0x2563eb)).underline())
            .span(Span::new(", italics").italic())
            .span(Span::new(" code() ").monospace())
            .span(Span::new("gone").strikethrough())
            .span(Span::new(" big").size(26.0)),
        plain(PROSE).align(TextAlign::Justify),
        plain(PROSE).size(12.0).max_lines(1),
        plain("שלום עולם, hello 123 עוד מילים"),
        plain("مرحبا بالعالم").italic(),
        plain("直す：こんにちは、世界。 한국어").bold(),
        plain("Emoji 👨‍👩‍👧 🇯🇵 ❤\u{fe0f} 😀 and signs ✓ ♞"),
    ];
    let mut world = blank(340.0, 346.0, 2.0, Color::WHITE);
    world.set_uses_system_fonts(true);
    let mut boxes = Vec::new();
    for text in samples {
        let top = boxes.last().map_or(10.0, |last: &Rect| last.max.y + 10.0);
        let node = world.spawn(text).at(20.0, top).size(300.0, 0.0).id();
        world.settle();
        boxes.push(world.world_bounds(node).unwrap());
    }
    let pixels = Screen::new().show(&mut world);
    keep_picture("typography", &pixels);

    let mut inked = vec![0; boxes.len()];
    for (x, y) in (0..pixels.height()).flat_map(|y| (0..pixels.width()).map(move |x| (x, y))) {
        if at(&pixels, x, y) != [255; 4] {
            let point = vec2(x as f32, y as f32) / 2.0;
            let owner = boxes.iter().position(|rect| rect.grown(3.0).contains(point));
            inked[owner.unwrap_or_else(|| panic!("ink at {point}"))] += 1;
        }
    }
    assert!(inked.iter().all(|&count| count > 1000), "{inked:?}");
}

#[test]
fn a_component_paints_text_as_the_text_component_does_and_follows_a_change_of_font() {
    const STYLE: TextStyle = TextStyle::new(14.0, INK).centered();
    struct Badge;
    impl Component for Badge {
        fn paint(&self, painter: &mut Painter) {
            painter.text(painter.bounds(), PROSE, &STYLE);
        }
    }
    let [mut own, mut stock] = [(); 2].map(|()| (Screen::new(), blank(200.0, 120.0, 1.0, Color::WHITE)));
    own.1.spawn(Badge).size(200.0, 120.0);
    stock.1.spawn(Text::new(PROSE).with_style(STYLE)).size(200.0, 120.0);
    let before = own.0.show(&mut own.1);
    assert_eq!(worst_difference(&before, &stock.0.show(&mut stock.1)).0, 0);

    own.1.set_default_font(viewfinder_ui::Font::MONOSPACE);
    assert!(worst_difference(&before, &own.0.show(&mut own.1)).0 > 200);
}

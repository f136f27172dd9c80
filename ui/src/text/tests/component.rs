use glam::Vec2;
use viewfinder_core::Error;

use super::{STYLE, bundled_world};
use crate::text::TextWidth::MaxContent;
use crate::text::{Font, Span, Text, TextContext};

#[test]
fn a_node_with_no_size_follows_its_text() {
    let mut world = bundled_world();
    let node = world.spawn(Text::new("Hi")).id();
    assert_eq!(world.size(node).unwrap(), world.measure_text("Hi", &STYLE, MaxContent).ceil());

    world.get_mut::<Text>(node).unwrap().set_text("Hello there\nworld");
    world.settle();
    assert_eq!(
        world.size(node).unwrap(),
        world.measure_text("Hello there\nworld", &STYLE, MaxContent).ceil()
    );

    world.insert(node, Text::new("Hi")).unwrap();
    world.set_default_font(Font::MONOSPACE);
    world.settle();
    assert_eq!(world.size(node).unwrap(), world.measure_text("Hi", &STYLE.monospace(), MaxContent).ceil());
}

#[test]
fn a_node_with_a_width_wraps_its_text_and_one_with_a_size_keeps_it() {
    let mut world = bundled_world();
    let node = world.spawn(Text::new("one two three")).id();
    world.set_size(node, Vec2::new(50.0, 0.0)).unwrap();
    world.settle();
    assert_eq!(world.size(node).unwrap(), Vec2::new(50.0, 60.0));

    world.set_size(node, Vec2::new(300.0, 7.0)).unwrap();
    world.get_mut::<Text>(node).unwrap().set_text(42);
    world.settle();
    assert_eq!(world.size(node).unwrap(), Vec2::new(300.0, 7.0));
}

#[test]
fn size_zero_draws_nothing_and_the_old_size_brings_the_old_picture_back() {
    let mut world = bundled_world();
    let node = world.spawn(Text::new("one two")).id();
    let [first, second, third] = [16.0, 0.0, 16.0].map(|size| {
        world.get_mut::<Text>(node).unwrap().restyle(|style| style.size(size));
        world.settle();
        let width = world.size(node).unwrap().x;
        world.get::<Text>(node).unwrap().lay_out(&world, width).run.glyphs().to_vec()
    });
    assert_eq!((first.len(), second.len()), (6, 0));
    assert_eq!(first, third);
}

#[test]
fn a_size_that_is_negative_or_no_number_is_refused() {
    let mut world = bundled_world();
    let node = world.spawn(Text::new("kept")).id();
    let mut insert = |text: Text| world.insert(node, text).unwrap_err();
    assert!(matches!(insert(Text::new("a").size(f32::NAN)), Error::NonFinite { .. }));
    assert!(matches!(insert(Text::new("a").line_height(-1.0)), Error::Invalid { .. }));
    assert!(matches!(
        insert(Text::new("a").span(Span::new("b").size(f32::INFINITY))),
        Error::NonFinite { .. }
    ));
    assert_eq!(world.get::<Text>(node).unwrap().text(), "kept");
}

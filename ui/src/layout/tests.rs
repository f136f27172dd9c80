use glam::{Vec2, vec2};
use viewfinder_core::{Color, Context, Error, Keep, NodeId, Rect, Result, Shape};

use super::pass::work_done;
use crate::testing::TestUi;
use crate::{Align, Anchor, Button, Justify, Label, Layout, Length, Panel, Track};

fn boxes<const N: usize>(cx: &mut Context, outer: Layout, inner: [Layout; N]) -> Result<NodeId> {
    cx.spawn(outer).name("outer").children(|cx| {
        for (layout, name) in inner.into_iter().zip(["a", "b", "c", "d"]) {
            cx.spawn(layout).name(name);
        }
        Ok(())
    })
}

fn sized(width: f32, height: f32) -> Layout {
    Layout::new().size(width, height)
}

#[test]
fn a_row_shares_what_is_left_among_those_that_grow() {
    let outer = Layout::row().size(400.0, 60.0).padding(10.0).gap(10.0).align(Align::Stretch);
    let inner = [Layout::new().width(60.0), Layout::new().grow(), Layout::new().grow_by(2.0)];
    let mut ui = TestUi::new(|cx| boxes(cx, outer, inner));
    assert_eq!(ui.bounds("b"), Rect::new(80.0, 10.0, 100.0, 40.0));
    assert_eq!(ui.bounds("c"), Rect::new(190.0, 10.0, 200.0, 40.0));
}

#[test]
fn a_row_wraps_and_grows_taller() {
    let outer = Layout::row().width(100.0).wrap().gap(4.0).justify(Justify::End);
    let mut ui = TestUi::new(|cx| boxes(cx, outer, [(); 3].map(|()| sized(40.0, 20.0))));
    assert_eq!(ui.bounds("c"), Rect::new(60.0, 24.0, 40.0, 20.0));
    assert_eq!(ui.bounds("outer").height(), 44.0);
}

#[test]
fn a_grid_sizes_its_tracks_and_lets_a_child_span_them() {
    let outer = Layout::grid([Track::Auto, Track::Share(1.0)]).width(300.0).gap(10.0);
    let line = Layout::new().height(20.0);
    let mut ui = TestUi::new(|cx| boxes(cx, outer, [sized(50.0, 20.0), line.clone(), line.span(2, 1)]));
    assert_eq!(ui.bounds("b"), Rect::new(60.0, 0.0, 240.0, 20.0));
    assert_eq!(ui.bounds("c"), Rect::new(0.0, 30.0, 300.0, 20.0));
}

#[test]
fn anchored_nodes_follow_the_screen_and_a_sized_parent() -> Result {
    let mut ui = TestUi::new(|cx| {
        cx.spawn(sized(100.0, 50.0).anchor(Anchor::BottomRight).margin(10.0)).name("corner");
        cx.spawn(()).name("host").size(200.0, 100.0).children(|cx| {
            boxes(cx, Layout::row().fill().margin(5.0), [sized(10.0, 10.0).anchor(Anchor::Center)]).map(drop)
        })
    });
    assert_eq!(ui.bounds("corner").max, vec2(790.0, 590.0));
    let host = ui.node("host");
    ui.resize(vec2(400.0, 300.0), 1.0)?;
    ui.set_size(host, vec2(300.0, 200.0))?;
    assert_eq!(ui.bounds("corner").max, vec2(390.0, 290.0));
    assert_eq!(ui.bounds("outer"), Rect::new(5.0, 5.0, 290.0, 190.0));
    assert_eq!(ui.bounds("a").center(), vec2(150.0, 100.0));
    Ok(())
}

#[test]
fn plain_nodes_are_placed_and_hidden_ones_take_no_room() -> Result {
    let mut ui = TestUi::new(|cx| {
        cx.spawn((Panel::new(), Layout::row())).name("panel").at(20.0, 20.0).children(|cx| {
            cx.spawn(Shape::rect(30.0, 30.0, Color::RED)).name("shape").centered();
            cx.spawn(Button::new("Wide")).size(120.0, 0.0);
            Ok(())
        })
    });
    assert_eq!(ui.bounds("shape"), Rect::new(32.0, 32.0, 30.0, 30.0));
    assert_eq!(ui.bounds("Wide"), Rect::new(70.0, 33.0, 120.0, 28.0));
    let shape = ui.node("shape");
    ui.set_visible(shape, false)?;
    assert_eq!(ui.bounds("panel").size(), vec2(144.0, 52.0));
    Ok(())
}

#[test]
fn edges_lie_on_device_pixels_and_neighbours_meet() -> Result {
    let third = || Layout::column().grow();
    let mut ui = TestUi::new(|cx| boxes(cx, Layout::row().size(100.0, 10.0), [third(), third(), third()]));
    let middle = ui.node("b");
    ui.spawn(Layout::new().height(5.0)).name("inner").child_of(middle);
    for scale in [1.0, 1.25, 1.5, 2.0] {
        ui.resize(vec2(800.0, 600.0), scale)?;
        let [a, b, c, inner] = ["a", "b", "c", "inner"].map(|name| ui.bounds(name));
        for (left, right) in
            [(a.max.x, b.min.x), (b.max.x, c.min.x), (c.max.x, 100.0), (inner.max.x, b.max.x)]
        {
            assert!((left - right).abs() < 1e-4, "{left} and {right} at {scale}");
            assert!((left * scale - (left * scale).round()).abs() < 1e-3);
        }
    }
    Ok(())
}

#[test]
fn rows_that_are_detached_and_attached_always_add_up_and_leak_nothing() -> Result {
    let mut ui = TestUi::new(|cx| {
        cx.spawn(()).name("shelf");
        cx.spawn(Layout::column())
            .name("list")
            .children(|cx| (0..10).try_for_each(|_| cx.spawn(sized(50.0, 22.0)).finish()))
    });
    let (list, shelf, counts) = (ui.node("list"), ui.node("shelf"), ui.counts());
    let rows: Vec<_> = ui.children(list).collect();
    for _ in 0..100 {
        for (parent, height) in [(shelf, 0.0), (list, 220.0)] {
            rows.iter().try_for_each(|&row| ui.set_parent(row, parent, Keep::Local))?;
            ui.tick();
            assert_eq!(ui.size(list)?.y, height);
        }
    }
    assert_eq!(ui.counts(), counts);
    Ok(())
}

fn nest(cx: &mut Context, depth: usize, layout: fn(usize) -> Layout) -> Result<NodeId> {
    let top = cx.spawn(layout(0)).name("top").try_id()?;
    let last = (1..depth).try_fold(top, |parent, level| cx.spawn(layout(level)).child_of(parent).try_id())?;
    cx.spawn(Label::new("deep")).child_of(last).try_id()
}

const NESTINGS: [fn(usize) -> Layout; 4] = [
    |_| Layout::column().padding(1.0),
    |_| Layout::row().padding(1.0),
    |level| if level % 2 == 0 { Layout::row() } else { Layout::column() }.padding(1.0),
    |_| Layout::grid([Track::Auto]).padding(1.0),
];

#[test]
fn layout_at_depth_200_costs_at_most_three_times_depth_100() {
    for (index, layout) in NESTINGS.into_iter().enumerate() {
        let [shallow, deep] = [100, 200].map(|depth| work_done(&TestUi::new(|cx| nest(cx, depth, layout))));
        assert!(shallow > 0 && deep <= 3 * shallow, "nesting {index}: {shallow} then {deep}");
    }
}

#[test]
fn the_deepest_tree_is_laid_out_and_a_deeper_one_is_refused() {
    for layout in NESTINGS {
        let mut ui = TestUi::new(|cx| nest(cx, 1000, layout));
        assert_eq!(ui.bounds("top").height(), 2018.0);
        assert_eq!(ui.bounds("deep").min, Vec2::splat(1000.0));
    }
    let mut ui = TestUi::new(|_| Ok(()));
    assert!(matches!(nest(&mut ui, 100_000, NESTINGS[0]), Err(Error::Limit { .. })));
}

#[test]
fn one_label_among_many_costs_its_row_and_its_column() -> Result {
    let mut ui = TestUi::new(|cx| {
        cx.spawn(Layout::column().fill()).children(|cx| {
            for row in 0..30 {
                cx.spawn(Layout::row()).children(|cx| {
                    (0..10).try_for_each(|at| cx.spawn(Button::new(format!("{row} {at}"))).finish())
                })?;
            }
            Ok(())
        })
    });
    let (button, before, left) = (ui.node("7 3"), work_done(&ui), ui.bounds("7 4").min.x);
    ui.get_mut::<Button>(button)?.set_label("7 3");
    ui.run_ticks(5);
    assert_eq!(work_done(&ui), before);
    ui.get_mut::<Button>(button)?.set_label("much longer");
    assert!(ui.bounds("7 4").min.x > left + 30.0);
    assert!(work_done(&ui) - before <= 4, "{}", work_done(&ui) - before);
    Ok(())
}

#[test]
fn lengths_that_are_none_are_refused_and_change_nothing() -> Result {
    let mut ui = TestUi::new(|cx| boxes(cx, sized(10.0, 10.0), []));
    let outer = ui.node("outer");
    let endless = Layout::grid(std::iter::repeat(Track::Auto));
    for bad in [sized(f32::NAN, 1.0), sized(-1.0, 1.0), Layout::row().gap(f32::INFINITY), endless] {
        assert!(ui.insert(outer, bad.clone()).is_err());
        *ui.get_mut(outer)? = bad;
        assert_eq!(ui.bounds("outer").size(), Vec2::splat(10.0));
        assert_eq!(ui.take_faults().len(), 1);
    }
    Ok(())
}

#[test]
fn the_largest_and_smallest_lengths_give_finite_boxes_or_a_clear_error() {
    let extremes = [0.0, 1e-40, 1.0, 1e9];
    let mut ui = TestUi::new(|_| Ok(()));
    for _ in 0..300 {
        let mut parent = ui.spawn(()).size(f32::MAX, 0.0).id();
        let top = parent;
        for _ in 0..8 {
            let mut below = |count: usize| ui.random().range(0..count);
            let [a, b] = [(); 2].map(|()| extremes[below(4)]);
            let tracks = [Track::Share(a), Track::Auto, Track::Units(b)];
            let layout = [Layout::row().wrap(), Layout::row(), Layout::column(), Layout::grid(tracks)]
                [below(4)]
            .clone();
            let layout = match below(6) {
                0 => layout.size(Length::Percent(a), Length::Percent(b)),
                1 => layout.width(a).aspect_ratio(b.max(1e-40)),
                2 => layout.padding(a).gap(b),
                3 => layout.grow_by(a).margin(-b),
                4 => layout.min_width(Length::Percent(a)).max_width(b),
                _ => layout.fill(),
            };
            parent = ui.spawn(layout).child_of(parent).id();
            ui.spawn(Label::new("a b")).child_of(parent);
        }
        ui.settle();
        for fault in ui.take_faults() {
            assert!(matches!(fault.error, Error::NonFinite { .. }), "{fault}");
        }
        ui.despawn(top);
    }
}

#[test]
fn a_grid_stops_at_ten_thousand_rows() {
    let mut ui = TestUi::new(|cx| cx.spawn(Layout::grid([Track::Auto]).gap(1.0)).name("grid").try_id());
    let grid = ui.node("grid");
    for _ in 0..40 {
        ui.spawn(Layout::new().span(1, 1000)).child_of(grid);
    }
    assert_eq!(ui.bounds("grid").height(), 9999.0);
}

#[test]
fn a_layout_is_written_with_only_what_it_says() {
    let layout = Layout::row().width(Length::FULL);
    let text = serde_json::to_string(&layout).unwrap();
    assert_eq!(text, r#"{"flow":"Row","width":{"Percent":100.0}}"#);
    assert_eq!(serde_json::from_str::<Layout>(&text).unwrap(), layout);
}

/// Each step changes the tree in some way; afterwards every box must be what a new world would give it.
#[test]
fn a_layout_kept_through_random_changes_equals_one_made_afresh() -> Result {
    let layouts = [
        Layout::row().gap(3.0),
        Layout::column().padding(2.0),
        Layout::row().wrap().width(90.0),
        Layout::column().grow(),
        Layout::grid([Track::Share(1.0), Track::Auto]),
        Layout::new().height(7.0).width(Length::Percent(33.0)),
        Layout::column().anchor(Anchor::Right),
    ];
    let mut ui = TestUi::new(|cx| cx.spawn(Layout::column().width(301.0)).name("top").try_id());
    let top = ui.node("top");
    let mut seed = 7_usize;
    let mut below = |count: usize| {
        seed = seed.wrapping_mul(1_103_515_245).wrapping_add(12_345) % (1 << 31);
        (seed >> 8) % count
    };
    for step in 0..400 {
        let nodes: Vec<_> = std::iter::once(top).chain(ui.descendants(top)).collect();
        let (node, other) = (nodes[below(nodes.len())], nodes[below(nodes.len())]);
        let (layout, words) = (layouts[below(layouts.len())].clone(), "word ".repeat(below(6)));
        match below(10) {
            0..=2 => _ = ui.spawn(layout).child_of(node).id(),
            3 | 4 => _ = ui.spawn(Label::new(words)).child_of(node).id(),
            _ if node == top => {}
            5 if ui.has::<Label>(node) => ui.get_mut::<Label>(node)?.set_text(words),
            5 | 6 if ui.has::<Layout>(node) => ui.insert(node, layout)?,
            7 => _ = ui.set_parent(node, other, Keep::Local),
            8 if ui.descendants(node).count() < 4 => _ = ui.despawn(node),
            _ => ui.raise(node)?,
        }
        ui.settle();
        if step % 10 == 9 {
            let mut copies = std::collections::HashMap::new();
            let fresh = TestUi::new(|cx| {
                std::iter::once(top).chain(ui.descendants(top)).try_for_each(|node| {
                    let parts = (ui.get::<Layout>(node).ok().cloned(), ui.get::<Label>(node).ok().cloned());
                    let copy = cx.spawn(parts).try_id()?;
                    cx.set_parent(copy, ui.parent(node).map(|parent| copies[&parent]), Keep::Local)?;
                    copies.insert(node, copy);
                    Ok(())
                })
            });
            for (&node, &copy) in &copies {
                assert_eq!(ui.size(node)?, fresh.size(copy)?, "step {step}");
            }
        }
    }
    Ok(())
}

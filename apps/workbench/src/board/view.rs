//! A window on the board: a viewport, with a minimap and a zoom readout over it.

use viewfinder::prelude::*;

use super::editing;
use super::model::{Board, CLUSTER, DETAIL, HOME, LookAt, OVERVIEW};

pub fn view(cx: &mut Context, zoom: f32) -> Result {
    let canvas = cx.service::<Board>()?.canvas;
    let start = CLUSTER * HOME + vec2(428.0, 462.0);
    let viewport = Viewport::new(canvas)
        .with_mask(DETAIL)
        .centered_on(start)
        .zoomed(zoom)
        .zoom_range(0.08..=6.0)
        .panning_at_edges();
    let view = cx.spawn(viewport).labelled("Node board").id();
    cx.listen(view, move |cx, wanted: &LookAt| {
        cx.get_mut::<Viewport>(view).map(|it| it.set_center(wanted.0))
    })?;
    cx.listen(view, edit_by_key)?;

    let corner = |anchor| Layout::new().anchor(anchor).margin(10.0);
    cx.spawn((
        Minimap::of(canvas).with_mask(OVERVIEW).following(view),
        corner(Anchor::BottomRight).size(168.0, 118.0),
    ));
    cx.spawn((Panel::floating(), Layout::row().padding(3.0).gap(0.0).or(corner(Anchor::TopRight))))
        .children(|cx| {
            let zoom_by = |factor: f32| {
                move |cx: &mut Context| cx.get_mut::<Viewport>(view).map(|it| it.set_zoom(it.zoom() * factor))
            };
            cx.spawn(Button::icon_only(Icon::Minus, "Zoom out").small().on_click(zoom_by(0.8)));
            let readout =
                cx.spawn((Label::caption("").align(TextAlign::Center), Layout::new().width(40.0))).id();
            cx.spawn(Button::icon_only(Icon::Plus, "Zoom in").small().on_click(zoom_by(1.25)));
            let show = move |cx: &mut Context, view: &ViewChanged| {
                cx.get_mut::<Label>(readout)
                    .map(|label| label.set_text(format_args!("{:.0}%", view.zoom * 100.0)))
            };
            cx.listen(view, show).map(drop)
        })?;
    Ok(())
}

fn edit_by_key(cx: &mut Context, press: &KeyDown) -> Result {
    let arrow = match press.logical {
        Key::Delete | Key::Backspace => return editing::delete_selected(cx),
        Key::ArrowLeft if press.modifiers.shift => Arrow::Left,
        Key::ArrowRight if press.modifiers.shift => Arrow::Right,
        Key::ArrowUp if press.modifiers.shift => Arrow::Up,
        Key::ArrowDown if press.modifiers.shift => Arrow::Down,
        _ => return Ok(()),
    };
    cx.consume_event();
    SelectionArea::move_selection(cx, cx.service::<Board>()?.root, arrow.to_vec2() * 10.0)
}

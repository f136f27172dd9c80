//! A lens on the part of the desk that lies under it. All that it shows can be used through it.

use viewfinder::prelude::*;

const TURN: f32 = 12.0;

/// Keeps its viewport on what lies under it.
struct Lens {
    window: NodeId,
}

impl Component for Lens {
    fn resized(cx: &mut Context, node: NodeId) -> Result {
        let view = cx.get::<FloatingWindow>(cx.get::<Self>(node)?.window)?.view();
        let under = cx.world_position(view)? + cx.world_bounds(node)?.center();
        cx.get_mut::<Viewport>(node).map(|lens| lens.set_center(under))
    }
}

pub fn build(cx: &mut Context, desk: CanvasId) -> Result {
    let view = Viewport::new(desk).centered_on(Vec2::ZERO).zoomed(1.75).zoom_range(1.0..=8.0);
    let view = view.turnable().rotated(TURN.to_radians());
    let window = cx.find("magnifier-window")?;
    let lens = cx.spawn((view, Lens { window })).name("lens").labelled("Lens").id();
    cx.listen(lens, move |cx, _: &ScreenResized| {
        cx.after_on(lens, Delay::Ticks(1), move |cx| Lens::resized(cx, lens)).map(drop)
    })?;
    let mut last = None;
    cx.listen(lens, move |cx, _: &ArrangementChanged| {
        let place = cx.world_bounds(window).ok();
        if std::mem::replace(&mut last, place) == place { Ok(()) } else { Lens::resized(cx, lens) }
    })?;

    cx.spawn(Layout::row().margin([-4.0, 2.0, 0.0, 6.0]).gap(6.0)).children(|cx| {
        let turn = Slider::new(-180.0..=180.0).with_value(TURN).step(1.0).readout(0, "°").on_change(
            move |cx, &degrees| {
                cx.get_mut::<Viewport>(lens).map(|lens| lens.set_rotation(degrees.to_radians()))
            },
        );
        cx.spawn(Icon::Refresh);
        let slider = cx.spawn((turn, Layout::new().grow())).labelled("Turn").id();
        cx.listen(lens, move |cx, view: &ViewChanged| {
            cx.get_mut::<Slider>(slider).map(|slider| slider.set_value(view.rotation.to_degrees()))
        })?;
        for (icon, label, factor) in [(Icon::Minus, "Magnify less", 0.8), (Icon::Plus, "Magnify more", 1.25)]
        {
            let zoom = move |cx: &mut Context| {
                cx.get_mut::<Viewport>(lens).map(|it| it.set_zoom(it.zoom() * factor))
            };
            cx.spawn(Button::icon_only(icon, label).small().on_click(zoom));
        }
        Ok(())
    })?;
    Ok(())
}

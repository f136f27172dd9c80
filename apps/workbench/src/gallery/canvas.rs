//! Editing on a canvas, through two views at different zooms.

use viewfinder::prelude::*;

use super::group;

const AREA: &str = "gallery-chart";

pub fn views(cx: &mut Context) -> Result {
    // A gallery that was closed has left its chart.
    let canvas = cx.find(AREA).and_then(|area| cx.canvas_of(area)).or_else(|_| chart(cx))?;
    group(cx, Layout::row().gap(8.0).height(132.0).align(Align::Stretch), |cx| {
        for (name, center, zoom) in
            [("Whole chart", vec2(100.0, 100.0), 0.7), ("Close view", vec2(66.0, 74.0), 1.8)]
        {
            let view =
                Viewport::new(canvas).centered_on(center).zoomed(zoom).zoom_range(0.7..=16.0).confined();
            cx.spawn((view, Layout::new().grow())).labelled(name);
        }
        Ok(())
    })?;
    cx.spawn(Label::caption("Select and drag. Lines and pins keep their size.")).finish()
}

fn chart(cx: &mut Context) -> Result<CanvasId> {
    let canvas = cx.add_canvas(200.0, 200.0)?;
    cx.set_background(canvas, Color::hex(0x1F3A5F))?;
    let root = cx.scene_root(cx.scene())?;
    cx.spawn(SelectionArea::new().confining())
        .name(AREA)
        .child_of(root)
        .on(canvas)
        .size(200.0, 200.0)
        .children(|cx| {
            for (x, y, width, height, color) in [
                (44.0, 48.0, 44.0, 30.0, 0x6FAE7B),
                (118.0, 34.0, 50.0, 56.0, 0xD9C48A),
                (84.0, 134.0, 70.0, 36.0, 0x6FAE7B),
            ] {
                cx.spawn((
                    Shape::rect(width, height, Color::hex(color)).rounded(12.0),
                    Selectable::rounded(12.0),
                ))
                .at(x, y);
            }
            let (from, to) = (vec2(46.0, 98.0), vec2(168.0, 116.0));
            let route = Path::new().move_to(from).cubic_to([100.0, 76.0], [100.0, 130.0], to);
            cx.spawn(Shape::curve(route, Stroke::new(1.5, Color::WHITE).dashed(5.0, 4.0).screen_sized()));
            for at in [from, to] {
                let pin = Shape::circle(5.0, Color::hex(0xE5484D)).border(1.5, Color::WHITE);
                cx.spawn((pin, ScreenSized, Selectable::rounded(5.0))).at_point(at).centered();
            }
        });
    Ok(canvas)
}

//! An SVG, an icon of your own, and a curve whose line and handles keep their size in two views. The wheel zooms.

use viewfinder::prelude::*;

const PEN: Icon = Icon::svg(include_str!("svg/pen.svg"));
const START: [Vec2; 4] = [vec2(122.0, 84.0), vec2(108.0, 50.0), vec2(230.0, 50.0), vec2(250.0, 170.0)];
const INK: Color = Color::hex(0x5CE1E6);

struct Curve([Vec2; 4]);

impl Component for Curve {
    fn paint(&self, painter: &mut Painter) {
        let [from, first, second, to] = self.0;
        let thin = Stroke::new(1.0, Color::WHITE).dashed(4.0, 3.0).screen_sized();
        painter.line(from, first, thin);
        painter.line(second, to, thin);
        let path = Path::new().move_to(from).cubic_to(first, second, to);
        painter.stroke_path(&path, Stroke::new(2.5, INK).screen_sized());
    }
}

fn main() -> ExitCode {
    App::new("Vectors").size(640.0, 400.0).run(scene)
}

fn scene(cx: &mut Context) -> Result {
    cx.embed_asset("lighthouse.svg", include_bytes!("svg/lighthouse.svg"));
    let page = cx.add_canvas(300.0, 260.0)?;
    cx.spawn(cx.load::<Image>("lighthouse.svg")).on(page);
    let curve = cx.spawn(Curve(START)).on(page).id();
    for (index, at) in START.into_iter().enumerate() {
        let handle = (Shape::circle(6.0, Color::WHITE).border(2.0, INK), ScreenSized, Draggable::new());
        cx.spawn(handle).on(page).at_point(at).centered().listen(move |cx, _: &Drag| {
            cx.get_mut::<Curve>(curve)?.0[index] = cx.position(cx.node())?;
            Ok(())
        });
    }

    cx.spawn(Layout::column().fill().padding(12.0).gap(8.0)).children(|cx| {
        cx.spawn(Layout::row().gap(8.0)).children(|cx| {
            cx.spawn(PEN);
            cx.spawn(Label::new("Drag a handle in either view, and zoom with the wheel"));
        });
        cx.spawn(Layout::row().grow().gap(8.0).align(Align::Stretch)).children(|cx| {
            for (center, zoom) in [(vec2(150.0, 130.0), 1.0), (vec2(108.0, 70.0), 5.0)] {
                cx.spawn((Viewport::new(page).centered_on(center).zoomed(zoom), Layout::new().grow()));
            }
        });
    });
    Ok(())
}

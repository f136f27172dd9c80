//! A component that paints itself. It is painted again only when it changes.

use std::f32::consts::{FRAC_PI_2, TAU};

use viewfinder::prelude::*;

/// A share, from 0 to 1.
struct Gauge(f32);

impl Component for Gauge {
    fn paint(&self, painter: &mut Painter) {
        let (center, radius) = (painter.bounds().center(), painter.size().min_element() / 2.0);
        painter.ring(center, radius, (18.0, painter.theme().track));
        let arc = Path::new().arc(center, radius - 9.0, -FRAC_PI_2, self.0 * TAU);
        painter.stroke_path(&arc, Stroke::new(18.0, Color::RED.mix(Color::GREEN, self.0)).round());
        let style = TextStyle::new(48.0, painter.theme().text).centered();
        painter.text(painter.bounds(), &format!("{:.0} %", self.0 * 100.0), &style);
    }
}

fn main() -> ExitCode {
    App::new("Painting").size(640.0, 400.0).run(|cx: &mut Context| {
        cx.spawn(Layout::column().gap(24.0).anchor(Anchor::Center)).children(|cx| {
            let gauge = cx.spawn(Gauge(0.8)).size(240.0, 240.0).id();
            let slider = Slider::new(0.0..=1.0).bind(|gauge: &mut Gauge| &mut gauge.0);
            cx.spawn(slider).bound_to(gauge).labelled("Level");
        });
        Ok(())
    })
}

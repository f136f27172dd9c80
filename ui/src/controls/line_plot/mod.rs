//! The line plot.

mod scale;
mod series;

use std::ops::RangeInclusive;

use glam::{DVec2, Vec2, vec2};
use scale::{Frame, Scale};
use serde::{Deserialize, Serialize};
pub use series::Series;
use viewfinder_core::{
    Color, Component, Context, Error, NodeId, Painter, Path, Rect, Result, StateHasher, Stroke,
};
use viewfinder_input::{FocusOut, HoverEnd, HoverMove};

use crate::widget::definition::widget_hooks;
use crate::{
    Arrow, Intent, Interactive, Role, Semantics, TextAlign, TextContext, TextPainter, TextStyle, TextWidth,
    Theme, Ui, UiPainter, VerticalAlign, Widget,
};

/// The colours of the lines after the first, which has the accent.
const PALETTE: [Color; 5] = [
    Color::hex(0xF08C2E),
    Color::hex(0x1FAF8A),
    Color::hex(0xD95BB0),
    Color::hex(0x9672F0),
    Color::hex(0xC9A820),
];
/// The least room between two marks.
const MARK_SPACING: Vec2 = vec2(52.0, 20.0);

/// Lines over a grid with round numbers, and a legend. The pointer, or Left and Right, reads values off it.
///
/// However many points it has, it draws at most four in a column of pixels.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[must_use]
pub struct LinePlot {
    series: Vec<Series>,
    y_range: Option<(f32, f32)>,
    #[serde(skip)]
    cursor: Option<f32>,
}

fn small(theme: &Theme) -> TextStyle {
    let size = (theme.font_size * 0.85).round();
    theme
        .text_style()
        .size(size)
        .color(theme.text_muted)
        .tabular_numbers()
        .vertical_align(VerticalAlign::Middle)
}

impl LinePlot {
    /// A plot with no lines yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a line.
    pub fn with_series(mut self, series: Series) -> Self {
        self.series.push(series);
        self
    }

    /// Shows this range of values, rather than that of the data.
    pub fn y_range(self, range: RangeInclusive<f32>) -> Self {
        Self { y_range: Some(range.into_inner()), ..self }
    }

    /// Its lines.
    pub fn series(&self) -> &[Series] {
        &self.series
    }

    /// Its lines, to change.
    pub fn series_mut(&mut self) -> &mut Vec<Series> {
        &mut self.series
    }

    fn frame(&self, cx: &Context, theme: &Theme, size: Vec2) -> Frame {
        let ends = |(min, max): (Vec2, Vec2), point: Vec2| (min.min(point), max.max(point));
        let (min, max) =
            self.series.iter().flat_map(Series::finite).fold((Vec2::INFINITY, Vec2::NEG_INFINITY), ends);
        let (min, max) = if min.is_finite() { (min, max) } else { (Vec2::ZERO, Vec2::ONE) };
        let line = theme.font_size * 1.5;
        let top =
            if self.series.iter().any(|series| !series.name.is_empty()) { line * 1.4 } else { line / 2.0 };
        let (low, high) = self.y_range.unwrap_or((min.y, max.y));
        let y = Scale::new(low, high, (size.y - top - line) / MARK_SPACING.y, self.y_range.is_none());
        let width = |mark| cx.measure_text(&y.text(mark, 0), &small(theme), TextWidth::MaxContent).x;
        let left = y.marks().map(width).fold(0.0, f32::max).ceil() + theme.spacing;
        let corner = vec2(left, top.round());
        let area = Rect { min: corner, max: (size - vec2(theme.spacing, line.round())).max(corner) };
        Frame { area, x: Scale::new(min.x, max.x, area.width() / MARK_SPACING.x, false), y }
    }

    fn point_at(cx: &mut Context, cursor: Option<f32>) -> Result {
        if cx.get::<Self>(cx.node())?.cursor != cursor {
            cx.get_mut::<Self>(cx.node())?.cursor = cursor;
        }
        Ok(())
    }

    fn hover(cx: &mut Context, hover: &HoverMove) -> Result {
        let plot = cx.get::<Self>(cx.node())?;
        let x = plot.frame(cx, cx.theme(), cx.size(cx.node())?).x_at(hover.local.x);
        let nearest = plot.series.iter().filter_map(|series| series.nearest(x));
        Self::point_at(
            cx,
            nearest.map(|point| point.x).min_by(|a, b| (a - x).abs().total_cmp(&(b - x).abs())),
        )
    }

    fn step(cx: &mut Context, intent: &Intent) -> Result {
        let Intent::Move(arrow @ (Arrow::Left | Arrow::Right)) = intent else { return Ok(()) };
        let (plot, way) = (cx.get::<Self>(cx.node())?, arrow.to_vec2().x);
        let all = plot.series.iter().flat_map(Series::finite).map(|point| point.x * way);
        let Some(next) = all.filter(|&x| plot.cursor.is_none_or(|at| x > at * way)).reduce(f32::min) else {
            return Ok(());
        };
        cx.consume_event();
        Self::point_at(cx, Some(next * way))
    }

    fn lines(&self, theme: &Theme) -> impl Iterator<Item = (&Series, Color)> {
        let colors = std::iter::once(theme.ring_color()).chain(PALETTE).cycle();
        self.series.iter().zip(colors).map(|(series, color)| (series, series.color.unwrap_or(color)))
    }

    fn paint_grid(painter: &mut Painter<'_>, frame: &Frame) {
        let (theme, area) = (painter.theme(), frame.area);
        for mark in frame.y.marks() {
            let y = frame.place_exactly(DVec2::new(frame.x.min, mark)).y;
            painter.rect(
                painter.snapped(Rect::new(area.min.x, y, area.width(), painter.hairline())),
                theme.border,
            );
            let style = small(theme).align(TextAlign::Right);
            painter.text_at((area.min.x - theme.spacing, y), &frame.y.text(mark, 0), &style);
        }
        for mark in frame.x.marks() {
            let x = frame.place_exactly(DVec2::new(mark, frame.y.min)).x;
            let at = (x, area.max.y + theme.font_size);
            painter.text_at(at, &frame.x.text(mark, 0), &small(theme).align(TextAlign::Center));
        }
    }

    fn paint_lines(&self, painter: &mut Painter<'_>, frame: &Frame) {
        let column = 1.0 / painter.cx().scale_factor();
        for (series, color) in self.lines(painter.theme()) {
            for stretch in series.stretches(frame, column) {
                let (first, last) = (stretch[0], stretch[stretch.len() - 1]);
                if stretch.len() == 1 {
                    painter.circle(first, 1.5, color);
                } else if series.filled {
                    let feet = [last.with_y(frame.area.max.y), first.with_y(frame.area.max.y)];
                    painter.fill_path(&Path::polygon(stretch.iter().copied().chain(feet)), color.faded(0.12));
                }
                painter.stroke_path(&Path::polyline(stretch), Stroke::new(1.5, color).round());
            }
        }
    }

    /// The legend, with each line's value at the cursor.
    fn paint_readings(&self, painter: &mut Painter<'_>, frame: &Frame) {
        let (theme, area) = (painter.theme(), frame.area);
        if let Some(x) =
            self.cursor.map(|x| frame.place(vec2(x, 0.0)).x).filter(|x| (area.min.x..=area.max.x).contains(x))
        {
            let line = Rect::new(x, area.min.y, painter.hairline(), area.height());
            painter.rect(painter.snapped(line), theme.text_muted.faded(0.5));
        }
        let mut pen = vec2(area.min.x, theme.font_size * 0.6);
        for (series, color) in self.lines(theme) {
            let reading = self.cursor.and_then(|x| series.nearest(x));
            if let Some(at) =
                reading.map(|point| frame.place(point)).filter(|&at| area.grown(1.0).contains(at))
            {
                painter.circle(at, 4.5, theme.surface);
                painter.circle(at, 3.0, color);
            }
            let value = reading.map(|point| frame.y.text(point.y.into(), 2)).unwrap_or_default();
            let text = format!("{} {value}", series.name);
            if !text.trim().is_empty() {
                painter.circle(pen + Vec2::X * 3.5, 3.5, color);
                painter.text_at(pen + Vec2::X * 12.0, text.trim(), &small(theme).color(theme.text));
                pen.x +=
                    painter.cx().measure_text(text.trim(), &small(theme), TextWidth::MaxContent).x + 26.0;
            }
        }
    }
}

impl Widget for LinePlot {
    fn build(cx: &mut Context, node: NodeId) -> Result {
        cx.insert(node, Interactive)?;
        cx.listen_while_enabled(node, Self::hover)?;
        cx.listen(node, |cx, _: &HoverEnd| Self::point_at(cx, None))?;
        cx.listen(node, |cx, _: &FocusOut| Self::point_at(cx, None))?;
        cx.listen_while_enabled(node, Self::step)
    }

    fn measure(&self, cx: &Context, _: f32) -> Vec2 {
        vec2(9.0, 5.5) * cx.theme().control_height
    }

    /// Its value is each line's at the cursor, or else its last.
    fn describe(&self, _: &Context, _: NodeId) -> Option<Semantics> {
        let readings = self.series.iter().filter_map(|series| {
            let point = self.cursor.map_or_else(|| series.finite().last(), |x| series.nearest(x))?;
            Some(format!("{} {} at {}", series.name, point.y, point.x))
        });
        Some(Semantics::new(Role::Figure).with_value(readings.collect::<Vec<_>>().join(", ")))
    }
}

impl Component for LinePlot {
    widget_hooks!();

    fn validate(&self) -> Result {
        match self.y_range {
            Some((low, high)) if !vec2(low, high).is_finite() => {
                Err(Error::NonFinite { what: "a plot's range" })
            }
            Some((low, high)) if low > high => {
                Err(Error::Invalid { what: "a plot's range", why: "must run upward" })
            }
            _ => Ok(()),
        }
    }

    fn paint(&self, painter: &mut Painter<'_>) {
        let theme = painter.theme();
        let frame = self.frame(painter.cx(), theme, painter.size());
        painter.opacity(if painter.look().is_disabled { theme.disabled_opacity } else { 1.0 }, |painter| {
            Self::paint_grid(painter, &frame);
            painter.clip(frame.area.grown(2.0), 0.0, |painter| self.paint_lines(painter, &frame));
            painter.clip(painter.bounds(), 0.0, |painter| self.paint_readings(painter, &frame));
        });
    }

    fn hash_state(&self, hasher: &mut StateHasher) {
        hasher.add_floats(self.series.iter().flat_map(Series::points).flat_map(|point| point.to_array()));
    }
}

#[cfg(test)]
mod tests {
    use viewfinder_core::internal::frame::FrameContents;
    use viewfinder_core::{Compositor, FrameRequest};
    use viewfinder_input::{InputEvent, Key};

    use super::*;
    use crate::testing::TestUi;

    fn plot(series: Series) -> TestUi {
        TestUi::new(|cx| cx.spawn(LinePlot::new().with_series(series)).name("plot").try_id())
    }

    fn reading(ui: &mut TestUi) -> String {
        let node = ui.node("plot");
        ui.semantics(node).unwrap().node().value().unwrap().to_owned()
    }

    #[test]
    fn the_pointer_and_the_keys_read_values_off_it() {
        let mut ui = plot(Series::new("Load").with_values([9.0, 5.0, 7.0, f32::NAN, 6.0]).keep_last(4));
        ui.keys(&[Key::Tab, Key::ArrowLeft, Key::ArrowLeft]);
        assert_eq!(reading(&mut ui), "Load 7 at 2");
        ui.input([InputEvent::MouseMoved(vec2(5.0, 50.0))]);
        assert_eq!(reading(&mut ui), "Load 5 at 1");
    }

    #[test]
    fn many_points_keep_their_spike_and_their_gap_in_a_few_a_column() {
        let value = |index| match index {
            777 => 10.0,
            50_000 => f32::NAN,
            _ => (index % 3) as f32,
        };
        let (x, y) = (Scale::new(0.0, 1e5, 4.0, false), Scale::new(0.0, 10.0, 4.0, true));
        let frame = Frame { area: Rect::new(0.0, 0.0, 100.0, 100.0), x, y };
        let stretches = Series::new("").with_values((0..100_000).map(value)).stretches(&frame, 1.0);
        assert!(stretches.len() == 2 && stretches.concat().len() <= 404);
        assert!(stretches[0].iter().any(|point| point.y == 0.0));
        assert_eq!(y.marks().map(|mark| y.text(mark, 0)).collect::<Vec<_>>(), ["0", "5", "10"]);
    }

    #[test]
    fn no_data_flat_data_and_huge_data_all_draw_a_grid() {
        for values in [&[][..], &[3.0, 3.0], &[f32::MIN, f32::MAX], &[1e-40, 2e-40], &[f32::NAN]] {
            let mut ui = plot(Series::new("x").with_values(values.iter().copied()).filled());
            let request = FrameRequest::of(&ui);
            assert!(
                (4..200).contains(&Compositor::new().frame(&mut ui, request).data().quads.len()),
                "{values:?}"
            );
        }
    }
}

//! The widget that shows a page of figures.

use glam::{Vec2, vec2};
use viewfinder_core::{Color, Component, Context, Image, NodeId, Painter, Rect, Result};
use viewfinder_ui::{
    FontWeight, Role, Semantics, TextAlign, TextContext as _, TextPainter as _, TextStyle, Ui as _, Widget,
};

use super::style::{BODY, CARD, FIGURE, MUTED, RULE, SMALL, TEXT, WELL};

const ROW: f32 = 21.0;
const TILE: f32 = 52.0;
const INDENT: f32 = 14.0;
const PROSE: TextStyle = TextStyle::new(11.5, TEXT).line_height(1.35);

#[derive(Clone, Default, PartialEq)]
pub(super) struct Row {
    pub depth: usize,
    pub dot: Option<Color>,
    pub name: String,
    pub note: String,
    pub value: String,
    /// How much of the row a bar in the dot's colour fills.
    pub share: f32,
}

/// Stacked columns, the newest on the right.
#[derive(Clone, PartialEq)]
pub(super) struct Graph {
    pub height: f32,
    pub colors: Vec<Color>,
    /// A value for each colour, column after column.
    pub values: Vec<f32>,
    pub columns: usize,
    pub unit: &'static str,
}

#[derive(Clone, PartialEq)]
pub(super) enum Block {
    Heading(String),
    /// Figures side by side, each under its caption.
    Tiles(Vec<(&'static str, String)>),
    Row(Row),
    /// Muted text that wraps.
    Note(String),
    /// Text that wraps, beside a coloured rule.
    Entry {
        depth: usize,
        color: Color,
        text: String,
        detail: String,
    },
    Graph(Graph),
    /// A picture of this shape, beside a title and a few lines.
    Card {
        image: Image,
        aspect: f32,
        title: String,
        lines: Vec<String>,
    },
}

impl Block {
    pub fn heading(text: impl ToString) -> Self {
        Self::Heading(text.to_string())
    }

    pub fn row(name: impl ToString, note: impl ToString, value: impl ToString) -> Self {
        Self::Row(Row {
            name: name.to_string(),
            note: note.to_string(),
            value: value.to_string(),
            ..Row::default()
        })
    }

    /// Gives a row a dot, and a bar if `share` is above zero.
    pub fn marked(mut self, color: Color, share: f32) -> Self {
        if let Self::Row(row) = &mut self {
            (row.dot, row.share) = (Some(color), share);
        }
        self
    }

    fn height(&self, cx: &Context, width: f32) -> f32 {
        let prose = |text: &str, width: f32| cx.measure_text(text, &PROSE, width.max(40.0)).y.ceil();
        match self {
            Self::Heading(_) => 30.0,
            Self::Tiles(_) => TILE + 6.0,
            Self::Row(_) => ROW,
            Self::Note(text) => prose(text, width) + 6.0,
            Self::Entry { depth, text, detail, .. } => {
                prose(text, width - indent(*depth) - 10.0) + if detail.is_empty() { 6.0 } else { 23.0 }
            }
            Self::Graph(graph) => graph.height + 6.0,
            Self::Card { .. } => 86.0,
        }
    }

    fn text(&self) -> String {
        match self {
            Self::Heading(text) | Self::Note(text) => text.clone(),
            Self::Tiles(tiles) => tiles.iter().map(|(name, value)| format!("{name}: {value}\n")).collect(),
            Self::Row(Row { name, note, value, .. }) => {
                format!("{name}: {}", format!("{note} {value}").trim())
            }
            Self::Entry { text, detail, .. } => format!("{text} {detail}"),
            Self::Graph(_) => String::new(),
            Self::Card { title, lines, .. } => format!("{title}: {}", lines.join(", ")),
        }
    }

    fn paint(&self, painter: &mut Painter<'_>, area: Rect) {
        let (Vec2 { x, y }, width) = (area.min, area.width());
        match self {
            Self::Heading(text) => {
                let style = SMALL.size(10.5).weight(FontWeight::SEMIBOLD);
                painter.text(Rect::new(x, y + 9.0, width, 16.0), &text.to_uppercase(), &style);
                painter.rect(Rect::new(x, y + 26.0, width, 1.0), RULE);
            }
            Self::Tiles(tiles) => {
                let step = (width + 6.0) / tiles.len() as f32;
                for (index, (name, value)) in tiles.iter().enumerate() {
                    let left = (x + index as f32 * step).round();
                    painter.rounded_rect(Rect::new(left, y, (step - 6.0).round(), TILE), 6.0, CARD);
                    painter.text(Rect::new(left + 10.0, y + 7.0, step - 20.0, 14.0), name, &SMALL);
                    let style = BODY.size(17.0).weight(FontWeight::SEMIBOLD);
                    painter.text(Rect::new(left + 10.0, y + 23.0, step - 20.0, 22.0), value, &style);
                }
            }
            Self::Row(row) => paint_row(painter, area, row),
            Self::Note(text) => painter.text(area.translated(vec2(0.0, 3.0)), text, &PROSE.color(MUTED)),
            Self::Entry { depth, color, text, detail } => {
                let (left, width) = (x + indent(*depth), width - indent(*depth) - 10.0);
                painter.rounded_rect(Rect::new(left, y + 3.0, 3.0, area.height() - 6.0), 1.5, *color);
                painter.text(Rect::new(left + 10.0, y + 3.0, width.max(40.0), area.height()), text, &PROSE);
                painter.text(Rect::new(left + 10.0, area.max.y - 19.0, width, 15.0), detail, &SMALL);
            }
            Self::Graph(graph) => paint_graph(painter, Rect::new(x, y, width, graph.height), graph),
            Self::Card { image, aspect, title, lines } => {
                let well = Rect::new(x + 5.0, y + 7.0, 112.0, 70.0);
                painter.rounded_rect(Rect::new(x, y + 2.0, width, 80.0), 6.0, CARD);
                painter.rounded_rect(well, 3.0, WELL);
                let size = vec2(*aspect, 1.0) * (well.size() / vec2(*aspect, 1.0)).min_element();
                let picture = Rect::from_center(well.center(), size.round());
                painter.image(picture, image);
                painter.border(picture, 0.0, (1.0, RULE));
                let line = |index: f32| Rect::new(x + 127.0, y + 9.0 + 16.5 * index, width - 133.0, 16.0);
                painter.text(line(0.0), title, &BODY.weight(FontWeight::SEMIBOLD));
                for (index, text) in lines.iter().enumerate() {
                    painter.text(line(index as f32 + 1.0), text, &SMALL);
                }
            }
        }
    }
}

fn indent(depth: usize) -> f32 {
    INDENT * depth.min(8) as f32
}

fn paint_row(painter: &mut Painter<'_>, area: Rect, row: &Row) {
    let mut left = area.min.x + indent(row.depth);
    if let Some(color) = row.dot {
        if row.share > 0.01 {
            let bar = Rect::new(area.min.x, area.min.y + 1.0, area.width() * row.share.min(1.0), ROW - 2.0);
            painter.rounded_rect(bar, 3.0, color.with_alpha(0.14));
        }
        painter.circle((left + 8.0, area.center().y), 3.5, color);
        left += 18.0;
    }
    let cx = painter.cx();
    let width_of = |text: &str, style| cx.measure_text(text, style, area.width()).x.ceil() + 1.0;
    let cell = |from: f32, to: f32| Rect::new(from, area.min.y, (to - from).max(0.0), ROW);
    let value = area.max.x - width_of(&row.value, &FIGURE).min(area.width() * 0.62);
    let name = (left + width_of(&row.name, &BODY)).min(value - 8.0);
    painter.text(cell(left, name), &row.name, &BODY);
    if value - name > 36.0 {
        painter.text(cell(name + 7.0, value - 8.0), &row.note, &SMALL);
    }
    painter.text(cell(value, area.max.x), &row.value, &FIGURE.align(TextAlign::Right));
}

/// The least of 1, 2, 5, 10 and so on that is no less.
fn round_up(value: f32) -> f32 {
    let decade = 10_f32.powf(value.max(0.1).log10().floor());
    [1.0, 2.0, 5.0].into_iter().map(|step| step * decade).find(|&top| top >= value).unwrap_or(10.0 * decade)
}

fn paint_graph(painter: &mut Painter<'_>, area: Rect, graph: &Graph) {
    painter.rounded_rect(area, 6.0, WELL);
    let plot = Rect { min: area.min + vec2(46.0, 12.0), max: area.max - vec2(6.0, 6.0) };
    let columns = graph.values.chunks(graph.colors.len());
    let mut sums: Vec<f32> = columns.clone().map(|column| column.iter().sum()).collect();
    sums.sort_by(f32::total_cmp);
    // A few spikes are cut off, rather than flatten the rest.
    let top = round_up(sums.get(sums.len() * 97 / 100).copied().unwrap_or(0.0));
    for share in [1.0, 0.5].into_iter().take(if plot.height() > 60.0 { 2 } else { 1 }) {
        let y = (plot.max.y - plot.height() * share).round();
        painter.rect(Rect::new(plot.min.x, y, plot.width(), 1.0), RULE);
        let label = format!("{}{}", (top * share * 100.0).round() / 100.0, graph.unit);
        let style = SMALL.size(9.5).align(TextAlign::Right);
        painter.text(Rect::new(area.min.x, y - 7.0, 41.0, 14.0), &label, &style);
    }
    let step = plot.width() / graph.columns as f32;
    for (age, column) in columns.rev().enumerate() {
        let [left, right] = [age + 1, age].map(|age| (plot.max.x - age as f32 * step).round());
        let mut bottom = plot.max.y;
        for (value, &color) in column.iter().zip(&graph.colors) {
            let height = (value / top * plot.height()).min(bottom - plot.min.y + 6.0);
            bottom -= height;
            if height > 0.05 {
                let bar = Rect::new(left, bottom, right - left, height);
                // A single series is drawn as a line over a tint.
                painter.rect(bar, if column.len() == 1 { color.with_alpha(0.22) } else { color });
                if column.len() == 1 {
                    painter.rect(Rect::new(left, bottom, right - left, 1.5), color);
                }
            }
        }
    }
}

#[derive(Default, PartialEq)]
pub(super) struct Sheet(pub Vec<Block>);

impl Widget for Sheet {
    fn measure(&self, cx: &Context, max_width: f32) -> Vec2 {
        let width = max_width.clamp(100.0, 1000.0);
        vec2(width, self.0.iter().map(|block| block.height(cx, width)).sum())
    }

    fn describe(&self, _: &Context, _: NodeId) -> Option<Semantics> {
        Some(
            Semantics::new(Role::Document)
                .with_value(self.0.iter().map(Block::text).collect::<Vec<_>>().join("\n")),
        )
    }
}

impl Component for Sheet {
    fn attached(cx: &mut Context, node: NodeId) -> Result {
        cx.add_widget::<Self>(node)
    }

    fn changed(cx: &mut Context, node: NodeId) -> Result {
        cx.relayout(node)
    }

    fn paint(&self, painter: &mut Painter<'_>) {
        let (width, mut top) = (painter.size().x, 0.0);
        for block in &self.0 {
            let height = block.height(painter.cx(), width);
            block.paint(painter, Rect::new(0.0, top, width, height));
            top += height;
        }
    }
}

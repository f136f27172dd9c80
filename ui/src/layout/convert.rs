//! From a [`Layout`] to taffy's style, in device pixels, so that whole numbers are sharp edges.

use std::collections::VecDeque;
use std::rc::Rc;

use taffy::style_helpers::{auto, fr, length, minmax, span, zero};
use taffy::{
    AlignContent, AlignItems, Dimension, Display, FlexDirection, FlexWrap, GridTemplateComponent,
    LengthPercentageAuto, Size,
};

use crate::layout::style::{Align, Edges, Flow, Justify, Layout, Length, Track};

/// A node's layout with nothing left to inherit. Nodes that are alike share one.
#[derive(Clone)]
pub(super) struct Style {
    pub layout: Layout,
    pub outer: Option<Flow>,
    /// Device pixels for each unit of its node's canvas.
    pub scale: f32,
    pub taffy: taffy::Style,
}

impl Style {
    pub fn is(&self, layout: &Layout, outer: Option<Flow>, scale: f32) -> bool {
        self.outer == outer && self.scale == scale && self.layout == *layout
    }
}

/// The styles made last.
#[derive(Clone, Default)]
pub(super) struct Styles(VecDeque<Rc<Style>>);

impl Styles {
    const KEPT: usize = 8;

    /// `outer` is the flow that the node is in.
    pub fn share(&mut self, layout: Layout, outer: Option<Flow>, scale: f32) -> Rc<Style> {
        if let Some(style) = self.0.iter().find(|style| style.is(&layout, outer, scale)) {
            return Rc::clone(style);
        }
        let style = Rc::new(Style { taffy: convert(&layout, outer, scale), layout, outer, scale });
        self.0.truncate(Self::KEPT - 1);
        self.0.push_front(Rc::clone(&style));
        style
    }
}

/// What has any length at all keeps a pixel.
pub(super) fn pixels(units: f32, scale: f32) -> f32 {
    if units > 0.0 { (units * scale).round().max(1.0) } else { (units * scale).round() }
}

fn alignment(align: Align) -> AlignItems {
    match align {
        Align::Start => AlignItems::START,
        Align::Center => AlignItems::CENTER,
        Align::End => AlignItems::END,
        Align::Stretch => AlignItems::STRETCH,
    }
}

fn convert(layout: &Layout, outer: Option<Flow>, scale: f32) -> taffy::Style {
    let px = |units| pixels(units, scale);
    let bound = |value: Option<Length>| match value {
        None | Some(Length::Auto) => LengthPercentageAuto::auto(),
        Some(Length::Units(units)) => LengthPercentageAuto::length(px(units)),
        Some(Length::Percent(percent)) => LengthPercentageAuto::percent(percent / 100.0),
    };
    // With no automatic minimum, nothing has to be measured at its narrowest.
    let least = |value: Option<Length>| bound(value.filter(|&it| it != Length::Auto).or(Some(0.0.into())));
    let sides = |edges: Option<Edges>| {
        let Edges { top, right, bottom, left } = edges.unwrap_or_default();
        taffy::Rect { top, right, bottom, left }.map(px)
    };
    let tracks = |tracks: &Option<Box<[Track]>>| {
        let sizes = tracks.iter().flatten().map(|track| match *track {
            Track::Auto => auto(),
            Track::Units(units) => length(px(units)),
            Track::Share(shares) => minmax(zero(), fr(shares)),
        });
        sizes.map(GridTemplateComponent::Single).collect()
    };
    let is_column = layout.flow == Some(Flow::Column);
    let (gap, grow) = (layout.gap.unwrap_or_default(), layout.grow.unwrap_or(0.0));
    let gives_way = outer == Some(Flow::Row) && !matches!(layout.width, Some(Length::Units(_)));
    let (columns, rows) = layout.span.unwrap_or((1, 1));
    taffy::Style {
        display: if layout.flow == Some(Flow::Grid) { Display::Grid } else { Display::Flex },
        flex_direction: if is_column { FlexDirection::Column } else { FlexDirection::Row },
        flex_wrap: if layout.wrap == Some(true) { FlexWrap::Wrap } else { FlexWrap::NoWrap },
        flex_grow: grow,
        flex_shrink: f32::from(layout.shrink.unwrap_or(gives_way || grow > 0.0)),
        // A share of nothing is the content's size, where the parent has no size of its own.
        flex_basis: if grow > 0.0 && layout.spread != Some(true) {
            Dimension::percent(0.0)
        } else {
            Dimension::auto()
        },
        size: Size { width: bound(layout.width).into(), height: bound(layout.height).into() },
        min_size: Size { width: least(layout.min_width), height: least(layout.min_height) },
        max_size: Size { width: bound(layout.max_width), height: bound(layout.max_height) },
        aspect_ratio: layout.aspect_ratio,
        margin: sides(layout.margin).map(length),
        padding: sides(layout.padding).map(length),
        gap: Size { width: length(px(gap.x)), height: length(px(gap.y)) },
        align_items: alignment(layout.align.unwrap_or(if is_column {
            Align::Stretch
        } else {
            Align::Center
        })),
        align_self: layout.align_self.map(alignment),
        align_content: if layout.wrap == Some(true) || layout.flow == Some(Flow::Grid) {
            AlignContent::START
        } else {
            AlignContent::NORMAL
        },
        justify_content: match layout.justify.unwrap_or(Justify::Start) {
            Justify::Start => AlignContent::START,
            Justify::Center => AlignContent::CENTER,
            Justify::End => AlignContent::END,
            Justify::SpaceBetween => AlignContent::SPACE_BETWEEN,
            Justify::SpaceEvenly => AlignContent::SPACE_EVENLY,
        },
        grid_template_columns: tracks(&layout.columns),
        grid_template_rows: tracks(&layout.rows),
        grid_column: span(columns),
        grid_row: span(rows),
        ..taffy::Style::DEFAULT
    }
}

//! Refuses an SVG that would take too long to draw, and finds how large one can be drawn in bounded memory.

use resvg::usvg::{Group, Node, Paint, Rect, Transform, Tree};

use super::expansion::{ELEMENTS, TOO_MANY};
use crate::draw::image::Image;
use crate::error::{Error, Result};

/// Beyond this many pixels, coordinates lose their fractions.
const SHARP_SIDE: f32 = (1 << 19) as f32;
/// A pattern's tile and a filter's region are rasterised whole, so they are not drawn larger than this.
const BUFFER_SIDE: f32 = 4096.0;
/// How often an SVG may paint over its whole area.
const OVERDRAW: usize = 5000;
/// A filter takes about as long as this many fills.
const FILTER_OVERDRAW: f32 = 50.0;
/// Each filter within a filter holds a buffer of its own.
const NESTED_FILTERS: usize = 8;

/// The most pixels a side that it may be rasterised with, which is at least `least`.
pub(super) fn largest_side(tree: &Tree, least: f32) -> Result<f32> {
    let (width, height) = (tree.size().width(), tree.size().height());
    let mut cost = Cost { width, height, ..Cost::default() };
    cost.add_group(tree.root(), Transform::identity(), 0)?;
    let fitting = |buffer: f32| BUFFER_SIDE * width.max(height) / buffer;
    if fitting(cost.largest_pattern) < least / 2.0 {
        return Err(Error::Limit {
            what: "the width and height of an SVG's pattern",
            limit: 2 * BUFFER_SIDE as usize,
        });
    }
    // The rasteriser cuts a filter's region down by itself, so one that is far too large takes nothing from the rest.
    Ok(SHARP_SIDE
        .min(fitting(cost.largest_pattern))
        .min(fitting(cost.largest_filter).max(BUFFER_SIDE))
        .max(least))
}

/// Lengths are in the units of the SVG's own width and height.
#[derive(Default)]
struct Cost {
    width: f32,
    height: f32,
    nodes: usize,
    overdraw: f32,
    image_pixels: f32,
    largest_pattern: f32,
    largest_filter: f32,
}

impl Cost {
    /// The share of the whole that a box covers, and its longer side.
    fn measure(&self, bounds: Option<Rect>, transform: Transform) -> (f32, f32) {
        bounds.and_then(|bounds| bounds.transform(transform)).map_or((0.0, 0.0), |it| {
            (
                (it.width() / self.width).min(1.0) * (it.height() / self.height).min(1.0),
                it.width().max(it.height()),
            )
        })
    }

    fn add_group(&mut self, group: &Group, transform: Transform, mut filters: usize) -> Result {
        let transform = transform.pre_concat(group.transform());
        if group.should_isolate() {
            let (share, side) = self.measure(group.layer_bounding_box().map(|it| it.to_rect()), transform);
            self.overdraw += share * (1.0 + FILTER_OVERDRAW * group.filters().len() as f32);
            if !group.filters().is_empty() {
                (self.largest_filter, filters) = (self.largest_filter.max(side), filters + 1);
            }
        }
        if filters > NESTED_FILTERS {
            return Err(Error::Limit { what: "the depth of an SVG's filters", limit: NESTED_FILTERS });
        }
        group.children().iter().try_for_each(|node| self.add_node(node, transform, filters))
    }

    fn add_node(&mut self, node: &Node, transform: Transform, filters: usize) -> Result {
        self.nodes += 1;
        let mut result = Ok(());
        match node {
            Node::Group(group) => self.add_group(group, transform, filters)?,
            Node::Text(text) => return self.add_group(text.flattened(), transform, filters),
            Node::Image(image) => {
                self.overdraw += self.measure(Some(image.bounding_box()), transform).0;
                self.image_pixels += image.size().width() * image.size().height();
            }
            Node::Path(path) => {
                self.overdraw += path.fill().map_or(0.0, |_| self.measure(path.bounding_box(), transform).0);
                for paint in
                    path.fill().map(|it| it.paint()).into_iter().chain(path.stroke().map(|it| it.paint()))
                {
                    if let Paint::Pattern(pattern) = paint {
                        let placed = transform.pre_concat(pattern.transform());
                        let (share, side) = self.measure(Some(pattern.rect().to_rect()), placed);
                        (self.overdraw, self.largest_pattern) =
                            (self.overdraw + share, self.largest_pattern.max(side));
                        self.add_group(pattern.root(), placed, filters)?;
                    }
                }
                return self.check();
            }
        }
        // Clips, masks, and the SVGs within this one.
        let inner =
            if let Node::Group(group) = node { transform.pre_concat(group.transform()) } else { transform };
        node.subroots(|root| {
            if result.is_ok() {
                result = self.add_group(root, inner, filters);
            }
        });
        result.and_then(|()| self.check())
    }

    fn check(&self) -> Result {
        if self.nodes > 4 * ELEMENTS {
            Err(TOO_MANY)
        } else if self.overdraw > OVERDRAW as f32 {
            Err(Error::Limit { what: "the number of times that an SVG paints over itself", limit: OVERDRAW })
        } else if self.image_pixels > Image::MAX_PIXELS as f32 {
            Err(Error::Limit {
                what: "the number of pixels in the images of an SVG",
                limit: Image::MAX_PIXELS as usize,
            })
        } else {
            Ok(())
        }
    }
}

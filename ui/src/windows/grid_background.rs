//! The squared paper under a canvas that has no background of its own.

use glam::Affine2;
use viewfinder_core::{Component, Context, NodeId, Painter, Portable, Rect};

use super::window::FRAME;
use crate::{UiPainter, Viewport};

/// The side of a square at 1:1. It is doubled or halved to stay near that on screen.
const SQUARE: f32 = 50.0;
/// Along one side. More than any screen shows are not drawn.
const MOST_LINES: u16 = 512;

/// The canvas's extent, and the way from it into the viewport's box. With `None` there is nothing to draw.
#[derive(Clone, PartialEq)]
pub(super) struct GridBackground(Option<(Rect, Affine2)>);

impl GridBackground {
    pub fn under(cx: &Context, view: NodeId) -> Self {
        let shown = cx.get::<Viewport>(view).ok().and_then(|viewport| {
            let canvas = cx.canvas(viewport.canvas()).ok().filter(|it| !it.background().is_opaque())?;
            Some((canvas.rect(), viewport.placement(cx.scale_factor())))
        });
        Self(shown.filter(|shown| shown.1.is_finite()))
    }
}

impl Component for GridBackground {
    const CLONE: Option<fn(&Self) -> Self> = Some(Self::clone);

    fn paint(&self, painter: &mut Painter<'_>) {
        let (Some((extent, placement)), theme, bounds) = (self.0, painter.theme(), painter.bounds()) else {
            return;
        };
        let zoom = placement.x_axis.length();
        let (step, width) =
            (SQUARE / zoom.portable_log2().round().portable_exp2(), painter.hairline() / zoom);
        let seen = bounds.transformed(placement.inverse()).intersection(extent);
        painter.clip(bounds, (theme.panel_radius - FRAME).max(0.0), |painter| {
            if seen.size().cmplt(bounds.size() / zoom - 0.5).any() || placement.x_axis.y != 0.0 {
                painter.rect(bounds, if theme.is_dark() { theme.background } else { theme.track });
            }
            if seen.is_empty() {
                return;
            }
            painter.transform(placement, |painter| {
                painter.rect(seen, theme.paper());
                for axis in 0..2 {
                    let first = (seen.min[axis] / step).floor();
                    let lines = (1..=MOST_LINES).map(|line| (first + f32::from(line)) * step);
                    for at in lines.take_while(|&at| at + width < seen.max[axis]) {
                        let mut line = seen;
                        (line.min[axis], line.max[axis]) = (at, at + width);
                        painter.rect(line, theme.border.faded(0.6));
                    }
                }
            });
        });
    }
}

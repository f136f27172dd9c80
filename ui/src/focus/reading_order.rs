//! The order in which a person meets the nodes: tree order, entering each canvas where a camera first shows it.

use std::collections::BTreeMap;

use viewfinder_core::{Camera, CanvasId, Context, NodeId};
use viewfinder_input::internal::paths_between;

/// The shown nodes that start each canvas, until that canvas has been entered.
#[derive(Default)]
pub(crate) struct Outline {
    tops: BTreeMap<CanvasId, Vec<NodeId>>,
}

impl Outline {
    /// Adds the current stage's nodes.
    pub fn add_stage(&mut self, cx: &Context) {
        for node in cx.nodes().filter(|&node| cx.is_shown(node)) {
            let Ok(canvas) = cx.canvas_of(node) else { continue };
            if cx.parent(node).is_none_or(|parent| cx.canvas_of(parent).ok() != Some(canvas)) {
                self.tops.entry(canvas).or_default().push(node);
            }
        }
    }

    /// All that a screen shows, each with its depth.
    pub fn of_screen(mut self, cx: &Context, screen: CanvasId) -> Vec<(NodeId, usize)> {
        let mut order = Vec::new();
        // What is left after the screen is drawn on meshes, or not shown at all.
        for canvas in std::iter::once(screen).chain(self.tops.keys().copied().collect::<Vec<_>>()) {
            if let Some(tops) =
                self.tops.remove(&canvas).filter(|_| !paths_between(cx, screen, canvas).is_empty())
            {
                self.walk(cx, tops, &mut order);
            }
        }
        order
    }

    /// A node and all that it holds or shows, each with its depth.
    pub fn of_node(mut self, cx: &Context, root: NodeId) -> Vec<(NodeId, usize)> {
        let mut order = Vec::new();
        self.walk(cx, vec![root], &mut order);
        order
    }

    fn walk(&mut self, cx: &Context, tops: Vec<NodeId>, order: &mut Vec<(NodeId, usize)>) {
        let mut open: Vec<_> = tops.into_iter().rev().map(|node| (node, 0)).collect();
        while let Some((node, depth)) = open.pop() {
            order.push((node, depth));
            let camera = cx.get::<Camera>(node).ok().filter(|camera| camera.interactive);
            let shown = camera.and_then(|camera| self.tops.remove(&camera.canvas)).into_iter().flatten();
            let canvas = cx.canvas_of(node).ok();
            let own =
                cx.children(node).filter(|&child| cx.is_shown(child) && cx.canvas_of(child).ok() == canvas);
            let start = open.len();
            open.extend(shown.chain(own).map(|child| (child, depth + 1)));
            open[start..].reverse();
        }
    }
}

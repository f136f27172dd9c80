//! The world as an AccessKit tree.

use accesskit::{Action, ActionRequest, Affine, Node, Role, TreeId, TreeInfo, TreeUpdate};
use rustc_hash::FxHashMap;
use viewfinder_core::extend::stages;
use viewfinder_core::{CanvasId, Component, Context, NodeId, Rect, Result};
use viewfinder_input::internal::paths_between;
use viewfinder_input::{Focusable, HitPath, Input, InputEvent};

use super::describe::semantics_of;
use super::text_runs::{text_runs, to_access};
use crate::focus::reading_order::Outline;
use crate::focus::request::to_event;
use crate::widget::disabled::is_disabled;
use crate::widget::semantics::{Semantics, access_id};

/// No node's id is 0, since its generation is odd.
const WINDOW: accesskit::NodeId = accesskit::NodeId(0);

impl Component for Semantics {
    const CLONE: Option<fn(&Self) -> Self> = Some(Self::clone);

    fn attached(cx: &mut Context, _: NodeId) -> Result {
        crate::focus::keys::install(cx);
        Ok(())
    }
}

/// Serves a world to assistive tools: it makes AccessKit's updates, and turns its requests into input.
///
/// The tree holds what one window of the system shows, through any cameras and stages. A node that is on screen
/// several times is in it once, where the focus or else the shortest path sees it.
#[derive(Debug, Default)]
pub struct AccessTree {
    title: String,
    /// `None` for the main window.
    display: Option<String>,
    sent: FxHashMap<accesskit::NodeId, Node>,
}

impl AccessTree {
    /// A tree whose root is a window with this title.
    pub fn new(title: impl Into<String>) -> Self {
        Self { title: title.into(), ..Self::default() }
    }

    /// For the [`Display`](viewfinder_core::Display) with this name, in place of the main window.
    #[must_use]
    pub fn of_display(self, name: impl Into<String>) -> Self {
        Self { display: Some(name.into()), ..self }
    }

    /// Changes the window's title, from the next update.
    pub fn set_title(&mut self, title: &str) {
        title.clone_into(&mut self.title);
    }

    /// The nodes that differ from the last update; the first time, all. Call it with a settled world.
    pub fn update(&mut self, cx: &mut Context) -> TreeUpdate {
        let mut nodes = self.describe(cx);
        let focused = cx.in_stage(cx.focused_stage(), |cx| Ok(cx.focused())).ok().flatten();
        let before = std::mem::replace(&mut self.sent, nodes.iter().cloned().collect());
        nodes.retain(|(id, node)| before.get(id) != Some(node));
        let mut ancestry =
            focused.into_iter().flat_map(|node| std::iter::once(node).chain(cx.ancestors(node)));
        let focus = ancestry.by_ref().map(access_id).find(|id| self.sent.contains_key(id)).unwrap_or(WINDOW);
        let info = TreeInfo {
            root: WINDOW,
            toolkit_name: Some("Viewfinder".into()),
            toolkit_version: Some(env!("CARGO_PKG_VERSION").into()),
        };
        TreeUpdate { nodes, tree: before.is_empty().then_some(info), tree_id: TreeId::ROOT, focus }
    }

    /// Makes the next update a whole tree, as for a tool that has just started.
    pub fn reset(&mut self) {
        self.sent.clear();
    }

    /// The input that carries out a tool's request, unless no widget offers such a thing.
    pub fn event_for(request: &ActionRequest) -> Option<InputEvent> {
        to_event(request)
    }

    fn describe(&self, cx: &mut Context) -> Vec<(accesskit::NodeId, Node)> {
        let screen =
            self.display.as_ref().map_or(Some(cx.screen()), |name| cx.display(name)).unwrap_or_default();
        let mut outline = Outline::default();
        for stage in stages(cx).to_vec() {
            _ = cx.in_stage(stage, |cx| {
                outline.add_stage(cx);
                Ok(())
            });
        }
        let focus_path = cx.in_stage(cx.focused_stage(), |cx| Ok(cx.focus_path())).ok().flatten();
        let mut paths: FxHashMap<CanvasId, Option<HitPath>> = focus_path
            .filter(|path| path.root() == screen)
            .map(|path| (path.canvas(), Some(path)))
            .into_iter()
            .collect();
        let mut window = Node::new(Role::Window);
        window.set_label(self.title.as_str());
        window.set_bounds(to_access(cx.canvas(screen).map_or(Rect::ZERO, |canvas| canvas.rect())));
        window.set_transform(Affine::scale(cx.scale_factor_of(screen).into()));
        let mut nodes = vec![(WINDOW, window)];
        // The depth and place in `nodes` of each described node above the current one.
        let mut above: Vec<(usize, usize)> = Vec::new();
        for (node, depth) in outline.of_screen(cx, screen) {
            above.truncate(above.partition_point(|&(other, _)| other < depth));
            let (Some(Semantics(mut described)), Ok(canvas)) = (semantics_of(cx, node), cx.canvas_of(node))
            else {
                continue;
            };
            let path =
                paths.entry(canvas).or_insert_with(|| paths_between(cx, screen, canvas).into_iter().next());
            let local = Rect::from_size(cx.size(node).unwrap_or_default());
            if let Some(bounds) = path.as_ref().and_then(|path| path.bounds_on_root(cx, node, local)) {
                described.set_bounds(to_access(bounds));
            }
            let runs = text_runs(cx, node, &mut described);
            if is_disabled(cx, node) {
                described.set_disabled();
                described.clear_actions();
            } else if cx.has::<Focusable>(node) {
                described.add_action(Action::Focus);
            }
            described.add_action(Action::ScrollIntoView);
            nodes[above.last().map_or(0, |parent| parent.1)].1.push_child(access_id(node));
            above.push((depth, nodes.len()));
            nodes.push((access_id(node), described));
            nodes.extend(runs);
        }
        nodes
    }
}

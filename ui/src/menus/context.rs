//! The menu of a right click.

use serde::{Deserialize, Serialize};
use viewfinder_core::{Component, Context, NodeId, Result};
use viewfinder_input::{BlocksGame, Click, Collider, HitPath, Input, MouseButton};

use super::item::MenuItem;
use super::list::Menu;
use super::origin::MenuOrigin;
use crate::widget::semantics::access_id;
use crate::{Intent, Popup, Ui};

/// A menu that opens on a right click on this node or anything in it, and on [`Intent::ShowMenu`]. The innermost wins.
///
/// An item's [`on_choose`](MenuItem::on_choose) handler is told where the menu was opened, and on what.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[must_use]
pub struct ContextMenu {
    items: Vec<MenuItem>,
}

#[derive(Clone)]
struct Listening;

impl Component for Listening {
    const IS_PRIVATE: bool = true;
    const CLONE: Option<fn(&Self) -> Self> = Some(Self::clone);
}

impl ContextMenu {
    /// A context menu of these items.
    pub fn new(items: impl IntoIterator<Item = impl Into<MenuItem>>) -> Self {
        Self { items: items.into_iter().map(Into::into).collect() }
    }

    fn open(cx: &mut Context, popup: Popup, origin: MenuOrigin, prepare: fn(Menu) -> Menu) -> Result {
        let Some(items) =
            cx.get::<Self>(cx.node()).ok().map(|it| it.items.clone()).filter(|it| !it.is_empty())
        else {
            return Ok(());
        };
        cx.consume_event();
        let mut menu = prepare(Menu::new(items));
        menu.origin = Some(origin);
        cx.spawn((popup, menu)).finish()
    }

    /// Opens it for a key, a pad or an assistive tool, in the middle of the node that is meant.
    fn open_without_pointer(cx: &mut Context) -> Result {
        let (node, path) = (cx.node(), cx.focus_path());
        let is_shown_inside = path.iter().flat_map(HitPath::nodes).any(|camera| cx.is_within(camera, node));
        let focused = cx.focused().filter(|&focused| is_shown_inside || cx.is_within(focused, node));
        let target = cx.event_target().filter(|&target| target != node).or(focused).unwrap_or(node);
        let current = cx.semantics(target).and_then(|it| it.0.active_descendant());
        let row = current.and_then(|current| cx.descendants(target).find(|&row| access_id(row) == current));
        let target = row.unwrap_or(target);
        let (canvas, mut middle) = (cx.canvas_of(node)?, cx.world_bounds(target)?.center());
        if cx.canvas_of(target)? != canvas {
            let seen = path.and_then(|path| path.starting_at(cx, canvas)?.to_root(cx, middle));
            middle = seen.unwrap_or(cx.world_bounds(node)?.center());
        }
        let popup = Popup::at(node, cx.to_local(node, middle).unwrap_or_default());
        Self::open(cx, popup, MenuOrigin::on(cx, target, None), Menu::highlighting_first)
    }
}

impl Component for ContextMenu {
    fn attached(cx: &mut Context, node: NodeId) -> Result {
        if cx.has::<Listening>(node) {
            return Ok(());
        }
        crate::focus::keys::install(cx);
        cx.insert(node, (Listening, BlocksGame))?;
        cx.listen_while_enabled(node, move |cx, click: &Click| match click.button {
            MouseButton::Right => Self::open(
                cx,
                Popup::at(node, click.local).through(&click.path),
                MenuOrigin::under(cx, click),
                |menu| menu,
            ),
            _ => Ok(()),
        })?;
        cx.listen_while_enabled(node, |cx, intent: &Intent| {
            if *intent == Intent::ShowMenu { Self::open_without_pointer(cx) } else { Ok(()) }
        })
    }

    fn changed(cx: &mut Context, node: NodeId) -> Result {
        if cx.has::<Collider>(node) {
            return Ok(());
        }
        let collider = cx.get(node).map_or(Collider::rect(), Collider::matching);
        cx.insert(node, collider)
    }
}

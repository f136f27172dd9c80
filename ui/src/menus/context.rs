//! The menu of a right click.

use serde::{Deserialize, Serialize};
use viewfinder_core::{Component, Context, NodeId, Result};
use viewfinder_input::{BlocksGame, Click, Collider, Input, MouseButton};

use super::item::MenuItem;
use super::list::Menu;
use crate::{Intent, Popup, Ui};

/// A menu that opens on a right click on this node or anything in it, and on [`Intent::ShowMenu`]. The innermost wins.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[must_use]
pub struct ContextMenu {
    items: Vec<MenuItem>,
}

struct Listening;

impl Component for Listening {
    const IS_PRIVATE: bool = true;
}

impl ContextMenu {
    /// A context menu of these items.
    pub fn new(items: impl IntoIterator<Item = impl Into<MenuItem>>) -> Self {
        Self { items: items.into_iter().map(Into::into).collect() }
    }

    fn open(cx: &mut Context, popup: Popup, prepare: fn(Menu) -> Menu) -> Result {
        let Some(items) =
            cx.get::<Self>(cx.node()).ok().map(|it| it.items.clone()).filter(|it| !it.is_empty())
        else {
            return Ok(());
        };
        cx.consume_event();
        cx.spawn((popup, prepare(Menu::new(items)))).finish()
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
            MouseButton::Right => {
                Self::open(cx, Popup::at(node, click.local).through(&click.path), |menu| menu)
            }
            _ => Ok(()),
        })?;
        cx.listen_while_enabled(node, move |cx, intent: &Intent| {
            if *intent != Intent::ShowMenu {
                return Ok(());
            }
            let near = cx.focused().filter(|&focused| cx.canvas_of(focused).ok() == cx.canvas_of(node).ok());
            let bounds = cx.world_bounds(near.unwrap_or(node))?;
            Self::open(
                cx,
                Popup::at(node, cx.to_local(node, bounds.center()).unwrap_or_default()),
                Menu::highlighting_first,
            )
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

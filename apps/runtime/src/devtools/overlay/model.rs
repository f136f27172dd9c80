//! What the tools are set to, and what their widgets ask for.

use std::collections::BTreeSet;

use glam::Vec2;
use viewfinder_core::{Context, NodeId, Result};
use viewfinder_ui::Shortcut;

use super::own_windows::OwnWindow;
use crate::devtools::edit::Property;
use crate::devtools::keys::ToolKey;

/// Each page's key, and its name.
pub(super) const PAGES: [(ToolKey, &str); 9] = [
    (ToolKey::LogPage, "Log"),
    (ToolKey::FramePage, "Frame"),
    (ToolKey::WorldPage, "World"),
    (ToolKey::MemoryPage, "Memory"),
    (ToolKey::InputPage, "Input"),
    (ToolKey::CamerasPage, "Cameras"),
    (ToolKey::InspectorPage, "Inspector"),
    (ToolKey::ExplainPage, "Explain"),
    (ToolKey::OverlaysPage, "Overlays"),
];

pub(super) const OVERLAYS: [(ToolKey, &str); 5] = [
    (ToolKey::Colliders, "Colliders"),
    (ToolKey::Contacts, "Sweeps and contacts"),
    (ToolKey::LayoutBoxes, "Layout boxes"),
    (ToolKey::Repaints, "Repainted regions"),
    (ToolKey::Navigation, "Walkable mesh and paths"),
];

#[derive(Clone, Debug, PartialEq)]
pub(super) enum ToolCommand {
    Key(ToolKey),
    Seek(u64),
    /// Make the rewind that was held back, and ask no more.
    RewindAnyway,
    /// Stop a replay, and give the app to the user.
    TakeOver,
    /// Have the next press on the app choose a point or a node.
    Aim,
    /// A row of the inspector's tree.
    Select(Option<usize>),
    SetOpen(usize, bool),
    Edit(Property, f64),
    /// A registered component, its field and the new value.
    SetField(String, String, String),
}

/// Of the tools' world.
#[derive(Default)]
pub(super) struct ToolCommands(pub Vec<ToolCommand>);
viewfinder_core::resource!(ToolCommands, Cache);

pub(super) fn send_command(cx: &mut Context, command: ToolCommand) -> Result {
    cx.resource_mut::<ToolCommands>().0.push(command);
    Ok(())
}

#[derive(Default)]
pub(super) struct Model {
    pub keys: Vec<(ToolKey, Shortcut)>,
    pub page: Option<ToolKey>,
    pub overlays: Vec<ToolKey>,
    pub own_windows: Vec<OwnWindow>,
    pub is_paused: bool,
    /// `None` for the app's own pace.
    pub speed: Option<f64>,
    /// The tick that a rewind is on its way to.
    pub target_tick: Option<u64>,
    /// The tick of a rewind that waits to be confirmed.
    pub held_seek: Option<u64>,
    /// The tick of the tools' world until which a key that resets counts as the second press.
    pub confirms_reset_until: u64,
    pub is_aiming: bool,
    /// The point of the screen that is explained, or at which a node is being picked.
    pub point: Option<Vec2>,
    pub selected: Option<NodeId>,
    /// The rows of the inspector's tree that are not as they start: scenes that were closed, and nodes that were opened.
    pub toggled: BTreeSet<NodeId>,
    pub watched: Vec<(String, String)>,
    /// With the tick of the tools' world at which it goes.
    pub notice: Option<(String, u64)>,
}

impl Model {
    pub fn key_of(&self, tool: ToolKey) -> Option<Shortcut> {
        self.keys.iter().find(|bound| bound.0 == tool).map(|bound| bound.1)
    }

    /// A tooltip: what something does, and its key.
    pub fn hint(&self, what: &str, tool: ToolKey) -> String {
        self.key_of(tool).map_or_else(|| what.to_owned(), |key| format!("{what}  ·  {key}"))
    }

    pub fn shows(&self, overlay: ToolKey) -> bool {
        self.overlays.contains(&overlay)
    }
}

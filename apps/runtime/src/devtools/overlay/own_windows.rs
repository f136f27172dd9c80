//! The watched values and the log, each in a window of the system.

use viewfinder_core::{Context, Display, NodeId, Result};
use viewfinder_ui::{Layout, ScrollArea, Ui as _};

use super::sheet::{Block, Sheet};
use super::style::show;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum OwnWindow {
    Watch,
    Log,
}

impl OwnWindow {
    pub const ALL: [Self; 2] = [Self::Watch, Self::Log];

    /// That of its display.
    pub fn name(self) -> &'static str {
        match self {
            Self::Watch => "watch",
            Self::Log => "log",
        }
    }

    fn spawn(self, cx: &mut Context) -> Result<(NodeId, NodeId)> {
        let area = ScrollArea::vertical().pointer_only();
        let (title, width, area) = match self {
            Self::Watch => ("Watch", 320.0, area),
            Self::Log => ("Log", 560.0, area.following_end()),
        };
        let display = Display::new(self.name()).title(title).min_size(160.0, 80.0);
        let window = cx.spawn(display).size(width, 360.0).try_id()?;
        cx.set_background(cx.canvas_of(window)?, cx.theme().raised)?;
        let area = cx.spawn((area, Layout::new().fill().padding(10.0))).child_of(window).try_id()?;
        let sheet =
            cx.spawn(Sheet::default()).name(format!("tools-{}", self.name())).child_of(area).try_id()?;
        Ok((window, sheet))
    }
}

/// For each that is open: its display's node, and its sheet.
#[derive(Default)]
pub(super) struct OwnWindows([Option<(NodeId, NodeId)>; 2]);

impl OwnWindows {
    /// Shows these blocks in a window, or with `None` closes it.
    pub fn show(&mut self, cx: &mut Context, which: OwnWindow, blocks: Option<Vec<Block>>) -> Result {
        let open = &mut self.0[which as usize];
        let Some(blocks) = blocks else {
            open.take().into_iter().for_each(|(window, _)| _ = cx.despawn(window));
            return Ok(());
        };
        let (_, sheet) = *open.insert(open.map_or_else(|| which.spawn(cx), Ok)?);
        show(cx, sheet, Sheet(blocks))
    }
}

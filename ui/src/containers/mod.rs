//! Widgets that hold others, or more than fits: one a file, over the [`scrolling`] that they share.

mod divider;
mod list;
mod rows;
mod scroll_area;
pub(crate) mod scrollbar;
mod scrolling;
mod splitter;
mod table;
mod tabs;
mod tree;

pub(crate) use divider::{Divider, DividerMoved};
pub use list::List;
pub use rows::dragging::DraggedItems;
pub(crate) use rows::keys::follow_label;
pub use rows::state::{DropPlace, ItemsMoved, RowActivated};
pub use scroll_area::ScrollArea;
pub(crate) use scrolling::local_step;
pub use splitter::Splitter;
pub use table::{Column, ColumnsChanged, Sort, Table};
pub use tabs::Tabs;
pub use tree::{BranchToggled, Tree, TreeItem};

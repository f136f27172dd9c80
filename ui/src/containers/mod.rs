//! Widgets that hold others, or more than fits: one a file, over the [`scrolling`] that they share.

mod divider;
mod list;
mod row;
mod row_keys;
mod rows;
mod scroll_area;
pub(crate) mod scrollbar;
mod scrolling;
mod selection;
mod splitter;
mod tabs;
mod tree;

pub(crate) use divider::{Divider, DividerMoved};
pub use list::List;
pub(crate) use row_keys::follow_label;
pub use rows::RowActivated;
pub use scroll_area::ScrollArea;
pub(crate) use scrolling::local_step;
pub use splitter::Splitter;
pub use tabs::Tabs;
pub use tree::{BranchToggled, Tree, TreeItem};

//! Menus: the [`item`]s that describe them, the [`list`] that shows those in a popup, what works it, and the [`bar`]
//! and the [`context`] menu that open one.

mod bar;
mod context;
mod input;
mod item;
mod list;
mod origin;
mod row;
mod tab_menu;
#[cfg(test)]
mod tests;

pub use bar::MenuBar;
pub use context::ContextMenu;
pub use item::{MenuChosen, MenuItem};
pub use list::Menu;
pub use origin::MenuOrigin;
pub(crate) use tab_menu::{TAB_MENU_WIDTH, open_tab_menu, tab_menu_button};

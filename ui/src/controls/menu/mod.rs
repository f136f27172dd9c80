//! Menus: the [`item`]s that describe them, the [`list`] that shows those in a popup, and what works it.

mod input;
mod item;
mod list;
mod row;
#[cfg(test)]
mod tests;

pub use item::{MenuChosen, MenuItem};
pub(super) use item::{Sideways, run};
pub use list::Menu;

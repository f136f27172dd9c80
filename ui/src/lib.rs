//! Viewfinder's text, layout and widgets. It needs no window and no GPU.
//!
//! A widget is a component on an ordinary node, on any canvas. [`Layout`] arranges nodes in rows, columns and grids; the
//! stage's [`Theme`] gives them their look; and the app's state lives in a service or a component, to which they
//! [bind](ValueWidget::bind).
//!
//! ```
//! use viewfinder_core::*;
//! use viewfinder_input::*;
//! use viewfinder_ui::*;
//!
//! struct Settings {
//!     is_muted: bool,
//! }
//! impl Service for Settings {}
//!
//! let mut world = World::default();
//! world.add_service(Settings { is_muted: false })?;
//! world.spawn((Panel::new(), Layout::column().anchor(Anchor::Center))).children(|cx| {
//!     cx.spawn(Label::heading("Sound"));
//!     cx.spawn(Switch::new("Mute").bind(|it: &mut Settings| &mut it.is_muted));
//!     cx.spawn(Button::new("Play a note")).enabled_if(|it: &Settings| !it.is_muted);
//!     Ok(())
//! })?;
//!
//! for key in [Key::Tab, Key::Space] {
//!     dispatch(&mut world, &InputEvent::KeyDown(key, None));
//!     dispatch(&mut world, &InputEvent::KeyUp(key));
//! }
//! assert!(world.service::<Settings>()?.is_muted);
//! assert!(world.is_disabled(world.find_widget(Role::Button, "Play a note")?));
//! # Ok::<(), Error>(())
//! ```
//!
//! Whenever the world settles, these follow each other, each at the cost of what changed:
//!
//! 1. Bindings read the state that may have changed. See [`Wired`] and [`Watch`].
//! 2. Layout gives nodes their boxes, on device pixels.
//! 3. The focus is kept in a modal [`FocusScope`], and its ring is moved.
//! 4. Each [`Popup`] is put beside its anchor, through the cameras that show that.
//!
//! The pointer reaches a widget as the input crate's events, in its own space. Keys, gamepads and assistive tools reach it
//! as an [`Intent`]. It answers with [`Activated`] or [`Changed`], and what it used does not reach the game. To write one
//! of your own, see [`Widget`]; to serve them to a screen reader from a host of your own, [`AccessTree`].

mod accessibility;
mod binding;
mod camera_widgets;
mod commands;
mod containers;
mod controls;
mod editing;
mod focus;
mod inspector;
mod layout;
mod menus;
mod registry;
#[cfg(test)]
mod testing;
mod text;
mod text_inputs;
mod theme;
mod undo;
mod widget;
mod windows;

pub use accessibility::tree::AccessTree;
pub use accesskit;
pub use binding::{
    Bindable, BoundTo, EditBegan, EditCancelled, EditCommitted, KeyedChildren, ValueWidget, Watch, Wired,
};
pub use camera_widgets::{
    DragPreview, Minimap, Selectable, SelectionArea, SelectionMoved, ViewChanged, Viewport,
};
pub use commands::{Command, CommandHandler, CommandPalette};
pub use containers::*;
pub use controls::*;
pub use focus::scope::{AutoFocus, FocusRing, FocusScope, SkipsTab};
pub use focus::shortcut::{ParseShortcutError, Shortcut};
pub use inspector::{Inspector, NodeInspector, NodeValues};
pub use layout::style::{Align, Anchor, Edges, Justify, Layout, Length, Track};
pub use menus::{ContextMenu, Menu, MenuBar, MenuChosen, MenuItem, MenuOrigin};
pub use registry::register_ui_components;
pub use text::{
    Font, FontError, FontWeight, Span, Text, TextAlign, TextContext, TextLayout, TextPainter, TextStyle,
    TextWidth, VerticalAlign,
};
pub use text_inputs::password::is_typing_secret;
pub use text_inputs::{Number, NumberField, TextEditor, TextField};
pub use theme::files::FontFile;
pub use theme::icon::Icon;
pub use theme::look::Look;
pub use theme::painter::UiPainter;
pub use theme::svg_icon::SvgIcon;
pub use theme::tokens::{Theme, ThemeChanged};
pub use undo::{BindUndoable, UndoHistory, UndoState};
pub use widget::api::{Ui, WidgetLookupError};
pub use widget::definition::Widget;
pub use widget::disabled::Disabled;
pub use widget::intent::{Activated, Arrow, Changed, Intent};
pub use widget::interactive::{Interactive, Pressable};
pub use widget::popup::{Popup, PopupClosed};
pub use widget::semantics::{AccessibleHint, AccessibleLabel, Role, Semantics};
pub use widget::spawn::UiSpawn;
pub use windows::*;

/// Plumbing between Viewfinder's own crates. It may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::binding::commit_before_input;
    pub use crate::text::font_fingerprint;
    pub use crate::text_inputs::password::mask_request;
    pub use crate::widget::definition::is_laid_out;
}

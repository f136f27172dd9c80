//! Viewfinder's text, layout and widgets.

mod access;
mod api;
mod binding;
mod containers;
mod controls;
mod disabled;
mod editing;
mod entry;
mod files;
mod focus;
mod icon;
mod intent;
mod interactive;
mod layout;
mod look;
mod outline;
mod painter;
mod popup;
mod spawn;
#[cfg(test)]
mod testing;
mod text;
mod theme;
mod views;
mod widget;
mod windows;

pub use access::semantics::{AccessibleHint, AccessibleName, Role, Semantics};
pub use access::tree::AccessTree;
pub use accesskit;
pub use api::{Ui, WidgetLookupError};
pub use binding::{ValueWidget, Watch, Wired};
pub use containers::*;
pub use controls::*;
pub use disabled::Disabled;
pub use entry::{Number, NumberField, TextEditor, TextField};
pub use files::FontFile;
pub use focus::scope::{AutoFocus, FocusRing, FocusScope, SkipsTab};
pub use focus::shortcut::{OnShortcut, ParseShortcutError, Shortcut};
pub use icon::Icon;
pub use intent::{Activated, Arrow, Changed, Intent};
pub use interactive::{Interactive, Pressable};
pub use layout::style::{Align, Anchor, Edges, Justify, Layout, Length, Track};
pub use look::Look;
pub use painter::UiPainter;
pub use popup::{HoverOutsidePopup, Popup, PopupClosed};
pub use spawn::UiSpawn;
pub use text::{
    Font, FontError, FontWeight, Span, Text, TextAlign, TextContext, TextLayout, TextPainter, TextStyle,
    TextWidth, VerticalAlign,
};
pub use theme::{Theme, ThemeChanged};
pub use views::{DragPreview, Minimap, Viewport};
pub use widget::Widget;
pub use windows::*;

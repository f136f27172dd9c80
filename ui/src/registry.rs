//! Names the widgets and this crate's other components, for scene files and tools.

use viewfinder_core::internal::files::register_built_in;
use viewfinder_core::{Context, Handle, register_built_ins};

use crate::*;

/// Lets a world's scene files have widgets, layouts and text. An `App` does this by itself.
pub fn register_ui_components(cx: &mut Context) {
    register_built_ins!(cx: AccessibleHint, AccessibleLabel, AutoFocus, Disabled, FocusRing, FocusScope, Layout, SkipsTab, Text);
    register_built_ins!(cx: Button, Checkbox, ColorButton, ColorPicker, ContextMenu, Dialog, Dropdown, Icon, Label, LinePlot);
    register_built_ins!(cx: MenuBar, NumberField, Panel, Picture, ProgressBar, RadioGroup, Section, Separator, Slider, Switch);
    register_built_ins!(cx: ControlHints, Minimap, ScrollArea, Splitter, Tabs, TextEditor, TextField, Tooltip, Tree, Viewport);
    register_built_in::<Handle<FontFile>>(cx, "Font");
    register_built_in::<Handle<Theme>>(cx, "Theme");
    cx.register_bundle::<DialogButtons>("DialogButtons");
}

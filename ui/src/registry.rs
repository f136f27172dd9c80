//! Names the widgets and this crate's other components, for scene files and tools.

use serde::{Deserialize, Serialize};
use viewfinder_core::extend::StagePart;
use viewfinder_core::internal::files::register_built_in;
use viewfinder_core::{Context, Handle, Result, StageId, register_built_ins};

use crate::theme::tokens::StageTheme;
use crate::*;

/// Lets a world's scene files have widgets, layouts and text. An `App` does this by itself.
pub fn register_ui_components(cx: &mut Context) {
    register_built_ins!(cx: AccessibleHint, AccessibleLabel, AutoFocus, Disabled, FocusRing, FocusScope, Layout, SkipsTab, Text);
    register_built_ins!(cx: Button, Checkbox, ColorButton, ColorPicker, ContextMenu, Dialog, Dropdown, Icon, Label, LinePlot);
    register_built_ins!(cx: MenuBar, NumberField, Panel, Picture, ProgressBar, RadioGroup, Section, Separator, Slider, Switch);
    register_built_ins!(cx: ControlHints, Minimap, ScrollArea, Selectable, Splitter, Tabs, TextEditor, TextField, Tooltip, Tree, Viewport);
    register_built_in::<Handle<FontFile>>(cx, "Font");
    register_built_in::<Handle<Theme>>(cx, "Theme");
    cx.register_saved::<text::AutoSize, _>("viewfinder.AutoSize");
    cx.register_saved::<SavedTheme, _>("viewfinder.Theme");
    cx.register_bundle::<DialogButtons>("DialogButtons");
}

/// The scene that set the theme is not built when its game is loaded, so the game has it. One that is in force
/// already may be the player's choice, and stays.
#[derive(Serialize, Deserialize)]
struct SavedTheme(Theme);

impl StagePart for SavedTheme {
    fn of(cx: &Context, stage: StageId) -> Option<Self> {
        cx.resource_of_stage::<StageTheme>(stage).map(|theme| Self(theme.0.clone()))
    }

    fn restore(self, cx: &mut Context) -> Result {
        if cx.stage_resource::<StageTheme>().is_none() { cx.set_theme(self.0) } else { Ok(()) }
    }
}

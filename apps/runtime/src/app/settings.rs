//! All that an `App` was told.

use std::rc::Rc;

use glam::Vec2;
use viewfinder_core::{Context, Image, Result};
use viewfinder_ui::Shortcut;

use crate::app::cli::Flag;
use crate::devtools::keys::ToolKey;

pub(crate) type Hook = Rc<dyn Fn(&mut Context) -> Result>;

#[derive(Clone)]
pub(crate) struct Settings {
    pub title: String,
    pub icon: Option<Image>,
    pub save_name: Option<String>,
    pub size: Vec2,
    pub min_size: Option<Vec2>,
    pub is_resizable: bool,
    pub vsync: bool,
    pub frame_cap: Option<u32>,
    pub tick_rate: u32,
    pub setups: Vec<Hook>,
    pub exit_hooks: Vec<Hook>,
    pub flags: Vec<Flag>,
    pub has_standard_flags: bool,
    pub tool_keys: Vec<(ToolKey, Shortcut)>,
}

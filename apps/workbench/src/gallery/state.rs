//! What the gallery's widgets are bound to.

use viewfinder::prelude::*;

pub struct Gallery {
    pub status: String,
    pub snaps: bool,
    pub has_shadows: bool,
    pub is_working: bool,
    pub volume: f32,
    pub frequency: f32,
    pub tint: Color,
    pub job: Option<JobId>,
    /// How far that has come.
    pub sounded: f32,
    pub boats: Vec<(String, u16)>,
}

impl Default for Gallery {
    fn default() -> Self {
        Self {
            status: "Tab, the arrows and a gamepad work everything".into(),
            snaps: true,
            has_shadows: true,
            is_working: false,
            volume: 65.0,
            frequency: 2.0,
            tint: Color::hex(0xF2703F),
            job: None,
            sounded: 0.0,
            boats: [("Ferry", 240), ("Trawler", 6), ("Tug", 4), ("Yacht", 9)]
                .map(|(name, crew)| (name.into(), crew))
                .into(),
        }
    }
}

impl Service for Gallery {}

/// Shows what just happened in the top bar.
pub fn report(cx: &mut Context, what: impl Into<String>) -> Result {
    cx.service_mut::<Gallery>().map(|gallery| gallery.status = what.into())
}

//! What the player has chosen in the settings.

use viewfinder::prelude::*;
use viewfinder::serde::{Deserialize, Serialize};

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(crate = "viewfinder::serde", default)]
pub struct Preferences {
    /// In percent, as are the next two.
    pub volume: f32,
    pub music: f32,
    pub effects: f32,
    pub shakes: bool,
}

impl Default for Preferences {
    fn default() -> Self {
        Self { volume: 80.0, music: 70.0, effects: 100.0, shakes: true }
    }
}

impl Service for Preferences {}

impl Save for Preferences {
    const NAME: &str = "settings";
}

/// Loads the preferences. From then on every change is applied and saved.
pub fn install(cx: &mut Context) -> Result {
    let mut saved = cx.saved::<Preferences>();
    cx.add_service(saved.clone())?;
    cx.register_transient::<Preferences>();
    cx.spawn(Transient).watch(Preferences::clone, move |cx, now| {
        cx.set_volume(SoundGroup::MASTER, now.volume / 100.0);
        cx.set_volume(SoundGroup::MUSIC, now.music / 100.0);
        cx.set_volume(SoundGroup::EFFECTS, now.effects / 100.0);
        if *now != saved && cx.save(now).is_ok() {
            saved = now.clone();
        }
        Ok(())
    });
    Ok(())
}

//! What a run depends on besides its input.

use std::collections::BTreeMap;

use glam::Vec2;
use serde::{Deserialize, Serialize};
use viewfinder_core::World;
use viewfinder_ui::TextContext;

use crate::app::cli::Options;
use crate::app::settings::Settings;

/// Raise it whenever the same state gets another hash. Release 0.1 wrote none, which is read as 0.
pub(crate) const STATE_VERSION: u32 = 2;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Header {
    pub app: String,
    /// The library's version. Another may simulate or hash differently.
    pub viewfinder: String,
    #[serde(default)]
    pub state_version: u32,
    pub seed: u64,
    /// The app's own flags, by name.
    pub arguments: BTreeMap<String, String>,
    pub size: Vec2,
    pub scale: f32,
    pub tick_rate: u32,
    pub locale: String,
    pub fonts: String,
    pub platform: String,
}

fn arguments(options: &Options) -> BTreeMap<String, String> {
    options
        .arguments
        .0
        .iter()
        .map(|(name, value)| (name.clone(), value.to_string_lossy().into_owned()))
        .collect()
}

impl Header {
    /// Describes a world that has just started.
    pub fn of(settings: &Settings, options: &Options, world: &World) -> Self {
        Self {
            app: settings.title.clone(),
            viewfinder: env!("CARGO_PKG_VERSION").to_owned(),
            state_version: STATE_VERSION,
            seed: world.seed(),
            arguments: arguments(options),
            size: world.screen_size(),
            scale: world.scale_factor(),
            tick_rate: settings.tick_rate,
            locale: world.locale(),
            fonts: format!("{:016x}", viewfinder_ui::internal::font_fingerprint(world)),
            platform: format!("{}-{}", std::env::consts::OS, std::env::consts::ARCH),
        }
    }

    /// Fills in the options that the recorded run had, and refuses any that say otherwise.
    pub fn apply_to(&self, settings: &Settings, options: &mut Options) -> Result<(), String> {
        if self.app != settings.title {
            return Err(format!(
                "it is a recording of the app {:?}, and this is {:?}; replay it with that app",
                self.app, settings.title
            ));
        }
        if self.tick_rate != settings.tick_rate {
            return Err(format!(
                "it was recorded at {} ticks a second, and the app now has {}; record it again",
                self.tick_rate, settings.tick_rate
            ));
        }
        let agree = |flag: &str, recorded: Option<String>, given: Option<String>| match (recorded, given) {
            (recorded, Some(given)) if recorded.as_ref() != Some(&given) => Err(format!(
                "it was recorded {}, and this run has {}; leave that out, and the recording's is used",
                recorded.map_or(format!("without {flag}"), |value| format!("with {flag} {value}")),
                format!("{flag} {given}").trim_end()
            )),
            _ => Ok(()),
        };
        let size = |size: Vec2| format!("{}x{}", size.x, size.y);
        agree("--seed", Some(self.seed.to_string()), options.seed.map(|seed| seed.to_string()))?;
        agree("--size", Some(size(self.size)), options.size.map(size))?;
        agree("--scale", Some(self.scale.to_string()), options.scale.map(|scale| scale.to_string()))?;
        for (name, value) in arguments(options) {
            agree(&format!("--{name}"), self.arguments.get(&name).cloned(), Some(value))?;
        }
        for (name, value) in &self.arguments {
            if settings.flags.iter().all(|flag| flag.name != *name) {
                return Err(format!(
                    "it was recorded with --{name}, which the app no longer has; record it again"
                ));
            }
            options.arguments.0.entry(name.clone()).or_insert_with(|| value.into());
        }
        (options.seed, options.size, options.scale) = (Some(self.seed), Some(self.size), Some(self.scale));
        Ok(())
    }

    /// What differs that no flag can put right. The replay may still come out the same.
    pub fn mismatches(&self, now: &Self) -> Vec<String> {
        [
            ("the version of Viewfinder", &self.viewfinder, &now.viewfinder),
            ("the locale", &self.locale, &now.locale),
            ("the fingerprint of the fonts", &self.fonts, &now.fonts),
            ("the platform", &self.platform, &now.platform),
        ]
        .into_iter()
        .filter(|(_, then, now)| then != now)
        .map(|(what, then, now)| format!("{what} was {then} when it was recorded, and is {now} now"))
        .collect()
    }
}

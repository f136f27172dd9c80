//! How a renderer is set up.

use viewfinder_core::Quality;

/// The environment variable that switches validation on, when it is set to anything but `0` or nothing.
const VALIDATE_VARIABLE: &str = "VIEWFINDER_VALIDATE";

/// How to set up a [`Renderer`](crate::Renderer).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RenderOptions {
    pub(crate) device: Option<String>,
    pub(crate) vsync: bool,
    pub(crate) quality: Option<Quality>,
    validate: bool,
}

impl Default for RenderOptions {
    fn default() -> Self {
        Self { device: None, vsync: true, quality: None, validate: false }
    }
}

impl RenderOptions {
    /// The fastest kind of device there is, without validation.
    pub fn new() -> Self {
        Self::default()
    }

    /// Uses the device whose name contains `name`, in any letter case. `lavapipe` finds Mesa's CPU driver.
    #[must_use]
    pub fn device(mut self, name: impl Into<String>) -> Self {
        self.device = Some(name.into());
        self
    }

    /// Has [`Renderer::quality`](crate::Renderer::quality) give this, whatever the device.
    #[must_use]
    pub fn quality(mut self, quality: Quality) -> Self {
        self.quality = Some(quality);
        self
    }

    /// Runs under the Khronos validation layer, with its synchronization checks. Whatever the layer reports
    /// is returned as [`RenderError::Validation`](crate::RenderError::Validation).
    ///
    /// `VIEWFINDER_VALIDATE=1` in the environment switches it on for every renderer.
    #[must_use]
    pub fn validate(mut self, validate: bool) -> Self {
        self.validate = validate;
        self
    }

    pub(crate) fn validates(&self) -> bool {
        self.validate || std::env::var_os(VALIDATE_VARIABLE).is_some_and(|on| !on.is_empty() && on != "0")
    }
}

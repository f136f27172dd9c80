//! Loading Vulkan, with or without the validation layer.

use std::sync::{Arc, Mutex, PoisonError};

use vulkano::instance::debug::{
    DebugUtilsMessageSeverity, DebugUtilsMessageType, DebugUtilsMessenger, DebugUtilsMessengerCallback,
    DebugUtilsMessengerCreateInfo, ValidationFeatureEnable,
};
use vulkano::instance::{Instance, InstanceCreateFlags, InstanceCreateInfo, InstanceExtensions};
use vulkano::{LoadingError, Validated, Version, VulkanError, VulkanLibrary};

use super::validation_lock::ValidationGuard;
use crate::error::{Cause, OrRenderError, RenderError, Result};

const VALIDATION_LAYER: &str = "VK_LAYER_KHRONOS_validation";
/// One fault tends to repeat with every draw call, and the first few messages say it all.
const MAX_MESSAGES: usize = 32;

/// What the validation layer has said since it was last asked.
#[derive(Clone, Default)]
pub(crate) struct Messages(Arc<Mutex<Vec<String>>>);

impl Messages {
    fn push(&self, message: &str) {
        let mut messages = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if messages.len() < MAX_MESSAGES && !is_of_an_outdated_layer(message) {
            tracing::error!("Vulkan validation: {message}");
            messages.push(message.to_owned());
        }
    }

    #[inline]
    pub fn check(&self) -> Result<()> {
        let messages = std::mem::take(&mut *self.0.lock().unwrap_or_else(PoisonError::into_inner));
        if messages.is_empty() { Ok(()) } else { Err(RenderError::Validation(messages)) }
    }
}

/// vulkano asks a device about every extension that it has. A layer that is older than the driver objects to the
/// questions that it does not know.
fn is_of_an_outdated_layer(message: &str) -> bool {
    let queries =
        ["VUID-VkPhysicalDeviceProperties2-pNext-pNext", "VUID-VkPhysicalDeviceFeatures2-pNext-pNext"];
    message.contains("unknown VkStructureType") && queries.iter().any(|query| message.contains(query))
}

pub(crate) struct Vulkan {
    pub instance: Arc<Instance>,
    pub messages: Messages,
    messenger: Option<DebugUtilsMessenger>,
    /// Held while the renderer is being made and destroyed. It is last, so it outlasts the instance.
    exclusive: Option<ValidationGuard>,
}

impl Vulkan {
    /// `window` holds the extensions that a window needs, if there is one.
    pub fn load(window: InstanceExtensions, validate: bool) -> Result<Self> {
        let exclusive = validate.then(ValidationGuard::exclusive);
        let library = VulkanLibrary::new().or_error()?;
        if library.api_version() < Version::V1_1 {
            return Err(RenderError::NoDriver);
        }
        let missing = window - *library.supported_extensions();
        if !missing.is_empty() {
            // Surface extensions come from the drivers, so with no driver they are all missing.
            return Err(match library.supported_extensions().khr_surface {
                true => RenderError::NoSurface(format!("the driver lacks {missing:?}")),
                false => RenderError::NoDriver,
            });
        }
        let mut info = InstanceCreateInfo {
            flags: InstanceCreateFlags::ENUMERATE_PORTABILITY,
            engine_name: Some("Viewfinder".into()),
            max_api_version: Some(Version::V1_1),
            enabled_extensions: window,
            ..Default::default()
        };
        let messages = Messages::default();
        if validate {
            if !library.layer_properties().or_error()?.any(|layer| layer.name() == VALIDATION_LAYER) {
                return Err(RenderError::NoValidationLayer);
            }
            info.enabled_layers.push(VALIDATION_LAYER.into());
            info.enabled_extensions.ext_debug_utils = true;
            info.enabled_extensions.ext_validation_features = true;
            info.enabled_validation_features.push(ValidationFeatureEnable::SynchronizationValidation);
        }
        let instance = Instance::new(library, info).map_err(|error| match error {
            Validated::Error(VulkanError::InitializationFailed) => RenderError::NoDriver,
            Validated::Error(VulkanError::LayerNotPresent) => RenderError::NoValidationLayer,
            other => other.into_error(),
        })?;
        let messenger = validate.then(|| listen(&instance, messages.clone())).transpose()?;
        Ok(Self { instance, messages, messenger, exclusive })
    }

    /// Lets other threads' renderers go on, once the device is made.
    pub fn opened(mut self) -> Self {
        self.exclusive = None;
        self
    }

    /// Must be held round every use of the device.
    pub fn lock(&self) -> Option<ValidationGuard> {
        self.messenger.is_some().then(ValidationGuard::shared)
    }

    /// Must be called before the device is destroyed.
    pub fn closing(&mut self) {
        self.exclusive = self.messenger.is_some().then(ValidationGuard::exclusive);
    }
}

fn listen(instance: &Arc<Instance>, messages: Messages) -> Result<DebugUtilsMessenger> {
    // SAFETY: the callback makes no Vulkan call.
    let callback = unsafe { DebugUtilsMessengerCallback::new(move |_, _, data| messages.push(data.message)) };
    let info = DebugUtilsMessengerCreateInfo {
        message_severity: DebugUtilsMessageSeverity::ERROR | DebugUtilsMessageSeverity::WARNING,
        // General messages are the loader's remarks on drivers for hardware that is not there.
        message_type: DebugUtilsMessageType::VALIDATION | DebugUtilsMessageType::PERFORMANCE,
        ..DebugUtilsMessengerCreateInfo::user_callback(callback)
    };
    DebugUtilsMessenger::new(instance.clone(), info).or_error()
}

impl Cause for LoadingError {
    fn into_error(self) -> RenderError {
        match self {
            Self::LibraryLoadFailure(error) => RenderError::NoLoader(error.to_string()),
            Self::VulkanError(error) => error.into_error(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_query_that_the_layer_does_not_know_is_let_pass() {
        let heard = |id: &str, what: &str| {
            let messages = Messages::default();
            messages.push(&format!(
                "Validation Error: [ VUID-{id}-pNext-pNext ] a structure with {what} VkStructureType"
            ));
            messages.check().is_err()
        };
        assert!(
            !heard("VkPhysicalDeviceProperties2", "unknown")
                && !heard("VkPhysicalDeviceFeatures2", "unknown")
        );
        assert!(heard("VkPhysicalDeviceProperties2", "unexpected") && heard("VkDeviceCreateInfo", "unknown"));
    }
}

//! What can go wrong, and what to do about it.

use vulkano::buffer::AllocateBufferError;
use vulkano::image::AllocateImageError;
use vulkano::memory::allocator::MemoryAllocatorError;
use vulkano::sync::HostAccessError;
use vulkano::{Validated, ValidationError, VulkanError};

pub(crate) type Result<T> = std::result::Result<T, RenderError>;

/// Why the renderer could not start or draw. Each message names the cause and the remedy.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RenderError {
    /// The system has no Vulkan loader library.
    #[error(
        "the Vulkan loader could not be loaded ({0}); install it: `libvulkan1` on Debian and Ubuntu, the \
         graphics driver on Windows, MoltenVK on macOS"
    )]
    NoLoader(String),
    /// The loader found no driver, or none with a device that can draw with Vulkan 1.1.
    #[error(
        "no Vulkan 1.1 driver was found; install the driver of your graphics card, or `mesa-vulkan-drivers` \
         to draw on the CPU"
    )]
    NoDriver,
    /// No device has the name that was asked for.
    #[error("no Vulkan device is named \"{wanted}\"; choose one of: {}", available.join(", "))]
    #[non_exhaustive]
    NoSuchDevice {
        /// The name that was asked for.
        wanted: String,
        /// The names of the devices that can be used.
        available: Vec<String>,
    },
    /// The window cannot be drawn to.
    #[error("Vulkan cannot draw to this window ({0}); choose another device, or run headless")]
    NoSurface(String),
    /// Validation was asked for, and the layer is not installed.
    #[error(
        "Vulkan validation was asked for, but its layer is missing; install `vulkan-validationlayers` or the \
         Vulkan SDK, or unset VIEWFINDER_VALIDATE"
    )]
    NoValidationLayer,
    /// Memory ran out. The renderer has let go of every texture and mesh, and can go on with a frame that is
    /// made from scratch.
    #[error("out of graphics memory; use fewer or smaller canvases and images, or close other programs")]
    OutOfMemory,
    /// The driver reset the device. This renderer is of no more use: make a new one, and give it a frame
    /// that is made from scratch.
    #[error("the graphics device was lost; make a new renderer, and if it happens again update the driver")]
    DeviceLost,
    /// The window system took the window's surface away. Make a new renderer, as after [`RenderError::DeviceLost`].
    #[error("the window's surface was lost; make a new renderer, and if it happens again update the driver")]
    SurfaceLost,
    /// A texture is larger than the device allows. The frame changed nothing.
    #[error(
        "a picture of {width}×{height} pixels is over this device's limit of {limit} a side; make it smaller"
    )]
    #[non_exhaustive]
    TooLarge {
        /// The width that was asked for.
        width: u32,
        /// The height that was asked for.
        height: u32,
        /// The most for either.
        limit: u32,
    },
    /// The frame contradicts itself or the frames before it, and changed nothing.
    #[error("this frame cannot be drawn: {0}; a renderer must be given every frame of a world, in order")]
    BadFrame(String),
    /// There is no picture to read or show.
    #[error("nothing has been drawn yet; draw a frame of a screen that is not empty first")]
    NothingDrawn,
    /// The host's queue or image does not suit the renderer.
    #[error("the renderer cannot be embedded here: {0}")]
    BadHost(String),
    /// The validation layer reported these. The work itself was done.
    #[error("the Vulkan validation layer reported:\n{}", .0.join("\n"))]
    Validation(Vec<String>),
    /// Any other failure of a Vulkan call. The renderer is left as after [`RenderError::OutOfMemory`].
    #[error("a Vulkan call failed ({0}); update the graphics driver, or choose another device")]
    Vulkan(String),
}

/// Turns vulkano's errors into ours. It is not `From`, which would put them in the public API.
pub(crate) trait Cause {
    fn into_error(self) -> RenderError;
}

pub(crate) trait OrRenderError<T> {
    fn or_error(self) -> Result<T>;
}

impl<T, E: Cause> OrRenderError<T> for std::result::Result<T, E> {
    fn or_error(self) -> Result<T> {
        self.map_err(Cause::into_error)
    }
}

impl Cause for VulkanError {
    fn into_error(self) -> RenderError {
        match self {
            Self::OutOfHostMemory
            | Self::OutOfDeviceMemory
            | Self::OutOfPoolMemory
            | Self::TooManyObjects => RenderError::OutOfMemory,
            Self::DeviceLost => RenderError::DeviceLost,
            Self::IncompatibleDriver => RenderError::NoDriver,
            Self::SurfaceLost => RenderError::SurfaceLost,
            Self::NativeWindowInUse => RenderError::NoSurface(self.to_string()),
            other => RenderError::Vulkan(other.to_string()),
        }
    }
}

impl Cause for Box<ValidationError> {
    fn into_error(self) -> RenderError {
        RenderError::Vulkan(self.to_string())
    }
}

impl Cause for HostAccessError {
    fn into_error(self) -> RenderError {
        RenderError::Vulkan(self.to_string())
    }
}

impl<E: Cause> Cause for Validated<E> {
    fn into_error(self) -> RenderError {
        match self {
            Self::Error(error) => error.into_error(),
            Self::ValidationError(error) => error.into_error(),
        }
    }
}

impl Cause for MemoryAllocatorError {
    fn into_error(self) -> RenderError {
        match self {
            // vulkano refuses a request that is larger than the heap before Vulkan sees it.
            Self::AllocateDeviceMemory(Validated::ValidationError(_)) | Self::OutOfPoolMemory => {
                RenderError::OutOfMemory
            }
            Self::AllocateDeviceMemory(error) => error.into_error(),
            other => RenderError::Vulkan(other.to_string()),
        }
    }
}

impl Cause for AllocateImageError {
    fn into_error(self) -> RenderError {
        match self {
            Self::CreateImage(error) | Self::BindMemory(error) => error.into_error(),
            Self::AllocateMemory(error) => error.into_error(),
        }
    }
}

impl Cause for AllocateBufferError {
    fn into_error(self) -> RenderError {
        match self {
            Self::CreateBuffer(error) | Self::BindMemory(error) => error.into_error(),
            Self::AllocateMemory(error) => error.into_error(),
        }
    }
}

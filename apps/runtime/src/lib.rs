//! A retained-mode UI toolkit and 3D game layer on Vulkan.

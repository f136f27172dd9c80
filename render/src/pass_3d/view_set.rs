//! The descriptor set that all draws of a view share.

use std::sync::Arc;

use vulkano::descriptor_set::layout::{DescriptorSetLayout, DescriptorSetLayoutBinding, DescriptorType};
use vulkano::descriptor_set::{DescriptorImageViewInfo, WriteDescriptorSet};
use vulkano::image::ImageLayout;
use vulkano::image::view::ImageView;
use vulkano::shader::ShaderStages;

use crate::error::Result;
use crate::gpu::device::Gpu;
use crate::gpu::pipeline::{binding, set_layout};

pub(super) const UNIFORMS: u32 = 0;
pub(super) const INSTANCES: u32 = 1;
pub(super) const LAMPS: u32 = 2;
pub(super) const CLUSTER_MASKS: u32 = 3;
pub(super) const LAMP_MAPS: u32 = 4;
pub(super) const SUN_ATLAS: u32 = 5;
pub(super) const PARTIAL_ATLAS: u32 = 6;
pub(super) const LAMP_ATLAS: u32 = 7;
pub(super) const ENVIRONMENT_MAP: u32 = 8;
pub(super) const ENVIRONMENT_SAMPLER: u32 = 9;
pub(super) const SHADOW_SAMPLER: u32 = 10;

/// A view writes only the bindings that its variants of the shaders read.
pub(super) fn layout(gpu: &Gpu) -> Result<Arc<DescriptorSetLayout>> {
    let bindings = (UNIFORMS..=SHADOW_SAMPLER).map(|index| match index {
        UNIFORMS => binding(DescriptorType::UniformBuffer),
        INSTANCES => DescriptorSetLayoutBinding {
            stages: ShaderStages::VERTEX,
            ..binding(DescriptorType::StorageBuffer)
        },
        LAMPS | CLUSTER_MASKS | LAMP_MAPS => binding(DescriptorType::StorageBuffer),
        ENVIRONMENT_SAMPLER | SHADOW_SAMPLER => binding(DescriptorType::Sampler),
        _ => binding(DescriptorType::SampledImage),
    });
    set_layout(&gpu.device, bindings)
}

/// Binds an image that is at rest. vulkano would expect a depth image in another layout.
pub(super) fn resting(binding: u32, image: &Arc<ImageView>) -> WriteDescriptorSet {
    let read = DescriptorImageViewInfo {
        image_view: image.clone(),
        image_layout: ImageLayout::ShaderReadOnlyOptimal,
    };
    WriteDescriptorSet::image_view_with_layout(binding, read)
}

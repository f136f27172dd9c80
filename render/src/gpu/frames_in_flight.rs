//! Two frames in flight: while the device runs one, the next is recorded.

use std::sync::Arc;

use ash::vk;
use vulkano::command_buffer::allocator::StandardCommandBufferAllocator;
use vulkano::command_buffer::{
    CommandBuffer, CommandBufferBeginInfo, CommandBufferLevel, CommandBufferUsage, RecordingCommandBuffer,
};
use vulkano::sync::fence::Fence;
use vulkano::sync::semaphore::Semaphore;
use vulkano::{VulkanError, VulkanObject};

use super::commands::{Commands, Kept};
use super::device::Gpu;
use super::stream::Stream;
use crate::error::{OrRenderError, Result};

pub(crate) const FRAMES_IN_FLIGHT: usize = 2;

/// What ties a submission to a window's image.
pub(crate) struct Semaphores {
    pub acquired: Arc<Semaphore>,
    pub drawn: Arc<Semaphore>,
}

/// What one submission uses until its fence is signalled.
struct Slot {
    fence: Fence,
    running: Option<CommandBuffer>,
    stream: Stream,
    kept: Kept,
}

impl Slot {
    #[inline]
    fn retire(&mut self) -> Result<()> {
        if self.running.is_some() {
            self.fence.wait(None).or_error()?;
            self.running = None;
            self.kept.clear();
            self.stream.rewind();
            // SAFETY: the fence is signalled, so no queue uses it.
            unsafe { self.fence.reset() }.or_error()?;
        }
        Ok(())
    }
}

pub(crate) struct FramesInFlight {
    slots: [Slot; FRAMES_IN_FLIGHT],
    allocator: Arc<StandardCommandBufferAllocator>,
    pub submissions: u64,
}

impl FramesInFlight {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        let slot = || -> Result<Slot> {
            let fence = Fence::new(gpu.device.clone(), Default::default()).or_error()?;
            Ok(Slot { fence, running: None, stream: Stream::default(), kept: Kept::new() })
        };
        let allocator = Arc::new(StandardCommandBufferAllocator::new(gpu.device.clone(), Default::default()));
        Ok(Self { slots: [slot()?, slot()?], allocator, submissions: 0 })
    }

    /// The slot that the next submission takes, which is the one that was used longest ago.
    pub fn next_slot(&self) -> usize {
        (self.submissions % FRAMES_IN_FLIGHT as u64) as usize
    }

    /// Waits until a slot is free, and starts recording.
    #[inline]
    pub fn begin<'a>(&'a mut self, gpu: &'a Gpu) -> Result<Commands<'a>> {
        let slot = &mut self.slots[self.next_slot()];
        slot.retire()?;
        let info = CommandBufferBeginInfo { usage: CommandBufferUsage::OneTimeSubmit, ..Default::default() };
        let family = gpu.queue.queue_family_index();
        let raw =
            RecordingCommandBuffer::new(self.allocator.clone(), family, CommandBufferLevel::Primary, info);
        Ok(Commands::new(raw.or_error()?, gpu, &mut slot.stream, &mut slot.kept))
    }

    /// Submits what was recorded since [`FramesInFlight::begin`].
    #[inline]
    pub fn submit(&mut self, gpu: &Gpu, commands: CommandBuffer, window: Option<&Semaphores>) -> Result<()> {
        let slot = &mut self.slots[self.next_slot()];
        let buffers = [commands.handle()];
        let (wait, signal) = window.map(|both| (both.acquired.handle(), both.drawn.handle())).unzip();
        let stages = [vk::PipelineStageFlags::TRANSFER | vk::PipelineStageFlags::COLOR_ATTACHMENT_OUTPUT];
        let info = vk::SubmitInfo::default()
            .command_buffers(&buffers)
            .wait_dst_stage_mask(&stages)
            .wait_semaphores(wait.as_slice())
            .signal_semaphores(signal.as_slice());
        let submit = gpu.device.fns().v1_0.queue_submit;
        // SAFETY: vulkano submits only its automatic command buffers, so this calls Vulkan itself. The queue
        // is locked, the fence is unsignalled, and the slot holds the buffer until the fence is signalled.
        let result =
            gpu.queue.with(|_lock| unsafe { submit(gpu.queue.handle(), 1, &info, slot.fence.handle()) });
        result.result().map_err(VulkanError::from).or_error()?;
        slot.running = Some(commands);
        self.submissions += 1;
        Ok(())
    }

    /// Waits for every submission, oldest first.
    pub fn wait(&mut self) -> Result<()> {
        let oldest = self.next_slot();
        (0..FRAMES_IN_FLIGHT).try_for_each(|age| self.slots[(oldest + age) % FRAMES_IN_FLIGHT].retire())
    }

    /// Waits, and gives back the buffers that are kept for the next frames.
    pub fn trim(&mut self) -> Result<()> {
        self.wait()?;
        for slot in &mut self.slots {
            slot.stream = Stream::default();
            slot.kept.clear();
        }
        Ok(())
    }
}

//! The renderer: runs frames, and sends the screen where it is wanted.

use std::fmt;
use std::sync::Arc;

use viewfinder_core::internal::displays::DisplayId;
use viewfinder_core::internal::frame::{FrameContents, FrameData, Pass, TextureId};
use viewfinder_core::{Frame, Quality};
use vulkano::buffer::BufferUsage;
use vulkano::command_buffer::AutoCommandBufferBuilder;
use vulkano::device::{Queue, QueueFlags};
use vulkano::image::view::ImageView;
use vulkano::instance::InstanceExtensions;

use crate::buffers::Buffers;
use crate::check::check;
use crate::error::{OrRenderError, RenderError, Result};
use crate::gpu::commands::Use;
use crate::gpu::device::{self, Gpu};
use crate::gpu::frames_in_flight::FramesInFlight;
use crate::gpu::instance::Vulkan;
use crate::gpu::memory::MemoryLocation;
use crate::options::RenderOptions;
use crate::output::host::{Compose, Host};
use crate::output::pixels::Pixels;
use crate::output::window::{MAX_TRIES, Window};
use crate::pass_2d::Flat;
use crate::pass_3d::Renderer3d;
use crate::stats::{FrameStats, RenderStats};
use crate::textures::{Textures, swap_red_and_blue};

/// Turns [`Frame`]s into pixels.
///
/// A frame holds only what changed since the one before, so a renderer must be given every frame of a
/// world, in order. It keeps the picture, which can be read back or drawn into an image of your own.
pub struct Renderer {
    flight: FramesInFlight,
    pub(crate) flat: Flat,
    space: Renderer3d,
    textures: Textures,
    pub(crate) buffers: Buffers,
    screen: Option<TextureId>,
    /// The textures that the windows other than the main one show.
    displays: Vec<(DisplayId, TextureId)>,
    /// A frame presents only to the first, so that each is presented when the system is ready for it.
    pub(crate) windows: Vec<Window>,
    host: Host,
    quality: Quality,
    pub(crate) lost: bool,
    pub(crate) gpu: Gpu,
    /// `None` on a host's device. It is last, so that validation sees everything else go.
    pub(crate) vulkan: Option<Vulkan>,
}

impl Renderer {
    /// Opens a device to draw offscreen. It needs no display.
    pub fn new(options: &RenderOptions) -> Result<Self> {
        let vulkan = Vulkan::load(InstanceExtensions::empty(), options.validates())?;
        let queue = device::open(&vulkan.instance, options.device.as_deref(), None)?;
        Self::assemble(queue, Some(vulkan), None, options.quality)
    }

    /// Draws on a device of your own, for [`Renderer::record_into`]. The device needs Vulkan 1.1 and no
    /// feature or extension, and the queue must do graphics.
    pub fn on_queue(queue: Arc<Queue>) -> Result<Self> {
        let families = queue.device().physical_device().queue_family_properties();
        if !families[queue.queue_family_index() as usize].queue_flags.contains(QueueFlags::GRAPHICS) {
            return Err(RenderError::BadHost("the queue does not do graphics".into()));
        }
        if queue.device().api_version() < vulkano::Version::V1_1 {
            return Err(RenderError::BadHost("the device was opened for Vulkan 1.0; ask for 1.1".into()));
        }
        Self::assemble(queue, None, None, None)
    }

    pub(crate) fn assemble(
        queue: Arc<Queue>,
        vulkan: Option<Vulkan>,
        window: Option<Window>,
        quality: Option<Quality>,
    ) -> Result<Self> {
        let gpu = Gpu::new(queue)?;
        let textures = Textures::new(&gpu)?;
        Ok(Self {
            flight: FramesInFlight::new(&gpu)?,
            flat: Flat::new(&gpu, &textures)?,
            space: Renderer3d::new(&gpu, &textures)?,
            textures,
            buffers: Buffers::default(),
            screen: None,
            displays: Vec::new(),
            windows: window.into_iter().collect(),
            host: Host::default(),
            quality: quality.unwrap_or(gpu.suited_quality()),
            lost: false,
            gpu,
            vulkan: vulkan.map(Vulkan::opened),
        })
    }

    /// Sends a frame to the device. It waits only if two earlier frames are still running. An empty frame
    /// records and submits nothing.
    pub fn draw(&mut self, frame: &Frame) -> Result<FrameStats> {
        // Memory that was lent, and is left in a frame that failed, would keep a lost device open.
        let drop_loans = || frame.data().shared_writes.iter().for_each(|write| _ = write.take_filled());
        self.check_and_run(frame.data()).inspect_err(|_| drop_loans())
    }

    fn check_and_run(&mut self, frame: &FrameData) -> Result<FrameStats> {
        self.check_device()?;
        let known = check(frame, &self.textures, &self.buffers, self.gpu.max_texture_size())?;
        if self.space.is_needed_for(frame) {
            self.space.check(frame, &known)?;
        }
        self.guarded(|renderer| {
            renderer.follow_screen(frame);
            let (stats, mut presented) = renderer.run(frame)?;
            // A swapchain may prove to be out of date only as it presents.
            for _ in 1..MAX_TRIES {
                presented = presented && renderer.run(&FrameData::default())?.1;
            }
            Ok(stats)
        })
    }

    /// Waits for the frames so far, and gives their picture.
    pub fn read_pixels(&mut self) -> Result<Pixels> {
        self.read_premultiplied(&DisplayId::main()).map(Pixels::into_straight)
    }

    /// Adds commands to `builder` that draw the picture on `image`, pixel for pixel from the top left.
    ///
    /// The renderer must come from [`Renderer::on_queue`], and the commands must run on that queue. Call this
    /// outside a render pass. The image needs the `COLOR_ATTACHMENT` usage, and may be a swapchain's.
    pub fn record_into<L>(
        &mut self,
        builder: &mut AutoCommandBufferBuilder<L>,
        image: &Arc<ImageView>,
        compose: Compose,
    ) -> Result<()> {
        self.check_device()?;
        Host::check(&self.gpu, image)?;
        let screen = self.screen.ok_or(RenderError::NothingDrawn)?;
        if !self.host.current {
            self.guarded(|Self { flight, gpu, host, textures, .. }| {
                let mut commands = flight.begin(gpu)?;
                host.refresh(gpu, &mut commands, textures.find(screen)?)?;
                let commands = commands.finish()?;
                flight.submit(gpu, commands, None)
            })?;
        }
        let _guard = self.vulkan.as_ref().and_then(Vulkan::lock);
        self.host.record(&self.gpu, builder, image, compose)
    }

    /// Waits until the device has finished every frame so far.
    pub fn wait(&mut self) -> Result<()> {
        self.guarded(|renderer| renderer.flight.wait())
    }

    /// Waits, and gives back the memory that is kept only to make the next frames faster.
    pub fn trim(&mut self) -> Result<()> {
        self.guarded(Self::drop_caches)
    }

    /// Shuts down, as dropping does, but reports what goes wrong on the way.
    pub fn close(mut self) -> Result<()> {
        self.wait()?;
        let messages = self.vulkan.as_ref().map(|vulkan| vulkan.messages.clone());
        drop(self);
        messages.map_or(Ok(()), |messages| messages.check())
    }

    /// What the renderer holds now.
    pub fn stats(&self) -> RenderStats {
        let (allocations, allocated_bytes) = self.gpu.memory.totals();
        RenderStats { allocations, allocated_bytes, submissions: self.flight.submissions }
    }

    /// The name that the driver gives the device.
    pub fn device_name(&self) -> &str {
        &self.gpu.device.physical_device().properties().device_name
    }

    /// The quality to give to [`Compositor::set_quality`](viewfinder_core::Compositor::set_quality): the one in its
    /// options, or else the one that suits the device.
    pub fn quality(&self) -> Quality {
        self.quality
    }

    /// The most pixels that an image or a view can have on a side: at least 4,096.
    pub fn max_texture_size(&self) -> u32 {
        self.gpu.max_texture_size()
    }

    pub(crate) fn read_premultiplied(&mut self, display: &DisplayId) -> Result<Pixels> {
        self.check_device()?;
        let screen = self.texture_of(display).ok_or(RenderError::NothingDrawn)?;
        self.guarded(|Self { flight, gpu, textures, .. }| {
            let screen = textures.find(screen)?;
            let (image, size) = (screen.view.image(), screen.spec.size);
            let bytes = u64::from(size[0]) * u64::from(size[1]) * 4;
            let buffer = gpu.memory.buffer(bytes, BufferUsage::TRANSFER_DST, MemoryLocation::HostReads)?;
            let mut commands = flight.begin(gpu)?;
            commands.change_use(image, Use::Sampled, Use::CopiedFrom)?;
            commands.download(image, &buffer)?;
            commands.change_use(image, Use::CopiedFrom, Use::Sampled)?;
            let commands = commands.finish()?;
            flight.submit(gpu, commands, None)?;
            flight.wait()?;
            let mut bytes = buffer.read().or_error()?.to_vec();
            swap_red_and_blue(&mut bytes);
            Ok(Pixels::new(size, bytes))
        })
    }

    pub(crate) fn texture_of(&self, display: &DisplayId) -> Option<TextureId> {
        let other = || self.displays.iter().find(|other| other.0 == *display).map(|other| other.1);
        if display.is_main() { self.screen } else { other() }
    }

    /// Notes which texture each window shows after `frame`, and whether the frame changes that picture.
    fn follow_screen(&mut self, frame: &FrameData) {
        let screen = frame.screen.or(self.screen).filter(|screen| !frame.freed_textures.contains(screen));
        let targets = frame.passes.iter().map(|pass| match pass {
            Pass::Flat(pass) => pass.target,
            Pass::Space(pass) => pass.target,
        });
        let written = (frame.new_textures.iter().map(|new| new.id))
            .chain(frame.uploads.iter().map(|upload| upload.texture))
            .chain(targets);
        let is_written = |texture| written.clone().any(|id| Some(id) == texture);
        if std::mem::replace(&mut self.screen, screen) != screen || is_written(screen) {
            self.host.current = false;
        }
        if frame.screen.is_some() {
            self.displays.clone_from(&frame.displays);
        }
        for index in 0..self.windows.len() {
            let texture = self.texture_of(&self.windows[index].display);
            let window = &mut self.windows[index];
            window.behind |= std::mem::replace(&mut window.shows, texture) != texture || is_written(texture);
        }
    }

    /// Records, submits and presents what there is to do, and says whether it presented.
    fn run(&mut self, frame: &FrameData) -> Result<(FrameStats, bool)> {
        let shown =
            self.windows.first().filter(|window| window.wants_picture()).and_then(|window| window.shows);
        if frame.is_empty() && shown.is_none() {
            return Ok((FrameStats::default(), false));
        }
        let Self { flight, gpu, textures, buffers, flat, space, windows, .. } = self;
        let slot = flight.next_slot();
        let mut commands = flight.begin(gpu)?;
        textures.prepare(gpu, &mut commands, frame)?;
        buffers.prepare(gpu, &mut commands, frame)?;
        let has_3d = space.is_needed_for(frame);
        if has_3d {
            space.begin_frame(gpu, &mut commands, frame)?;
        }
        let mut shared = flat.begin_frame(&mut commands, frame, buffers);
        for pass in &frame.passes {
            match pass {
                Pass::Flat(pass) => flat.record(gpu, &mut commands, textures, pass, &mut shared)?,
                Pass::Space(pass) => space.record(gpu, &mut commands, textures, buffers, frame, pass)?,
            }
        }
        if has_3d {
            space.end_frame(&mut commands, frame);
        }
        textures.free(&mut commands, &frame.freed_textures);
        buffers.free(&mut commands, &frame.freed_buffers);
        let stats = commands.stats;
        let drawn = match (windows.first_mut(), shown) {
            (Some(window), Some(screen)) => window.draw(gpu, &mut commands, slot, textures.find(screen)?)?,
            _ => None,
        };
        let commands = commands.finish()?;
        flight.submit(gpu, commands, drawn.as_ref().map(|drawn| &drawn.semaphores))?;
        let (Some(window), Some(drawn)) = (windows.first_mut(), drawn) else { return Ok((stats, false)) };
        window.present(gpu, drawn)?;
        Ok((stats, true))
    }

    fn check_device(&self) -> Result<()> {
        if self.lost { Err(RenderError::DeviceLost) } else { Ok(()) }
    }

    /// Runs `work`. Commands that fail halfway leave textures in no known state, so all of them are dropped.
    fn guarded<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.check_device()?;
        let _guard = self.vulkan.as_ref().and_then(Vulkan::lock);
        let outcome = work(self);
        if let Err(error) = &outcome {
            self.lost = *error == RenderError::DeviceLost || self.drop_caches().is_err();
            if !self.lost {
                self.textures.forget();
                self.buffers.forget();
                self.space.forget();
                self.screen = None;
                self.displays.clear();
                for window in &mut self.windows {
                    window.shows = None;
                    window.invalidate();
                }
            }
        }
        let value = outcome?;
        self.vulkan.as_ref().map_or(Ok(()), |vulkan| vulkan.messages.check())?;
        Ok(value)
    }

    fn drop_caches(&mut self) -> Result<()> {
        self.flight.trim()?;
        self.buffers.trim();
        self.flat.trim();
        self.space.trim();
        self.host.trim();
        Ok(())
    }
}

impl Drop for Renderer {
    fn drop(&mut self) {
        self.vulkan.iter_mut().for_each(Vulkan::closing);
        // The fences do not cover presenting. If this fails the device is lost, and nothing runs on it.
        if let Err(error) = self.gpu.queue.with(|mut queue| queue.wait_idle()) {
            tracing::warn!("the device did not finish its work: {error}");
        }
    }
}

impl fmt::Debug for Renderer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Renderer").field("device", &self.device_name()).finish_non_exhaustive()
    }
}

//! An app that draws offscreen, and the CPU time of its frames.

use std::fs;
use std::time::Duration;

use bevy::camera::RenderTarget;
use bevy::ecs::schedule::SingleThreadedExecutor;
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::gpu_readback::{Readback, ReadbackComplete};
use bevy::render::pipelined_rendering::PipelinedRenderingPlugin;
use bevy::render::render_resource::{PollType, TextureFormat, TextureUsages};
use bevy::render::renderer::RenderDevice;
use bevy::render::settings::{InstanceFlags, WgpuSettings};
use bevy::window::ExitCondition;
use serde::Deserialize;

/// Assets reach the device, and pipelines are made, within so many frames.
const SETTLING_FRAMES: u32 = 8;

#[derive(Deserialize)]
pub struct Frames {
    pub screen: [u32; 2],
    /// The steps after which the pictures are compared.
    first_steps: u32,
}

/// Whether this frame moves things by a step.
#[derive(Resource, PartialEq)]
pub struct Moving(pub bool);

#[derive(Resource)]
struct Picture(Vec<u8>);

impl Frames {
    /// An app, and the target for its camera.
    pub fn app(&self) -> (App, Handle<Image>) {
        crate::use_threads(1);
        let windows =
            WindowPlugin { primary_window: None, exit_condition: ExitCondition::DontExit, ..default() };
        let render_creation = WgpuSettings { instance_flags: InstanceFlags::empty(), ..default() }.into();
        let render = RenderPlugin { render_creation, synchronous_pipeline_compilation: true, ..default() };
        let mut app = App::new();
        // Pipelining moves work to another thread, and saves none.
        app.add_plugins(DefaultPlugins.set(windows).set(render).disable::<PipelinedRenderingPlugin>());
        app.insert_resource(ClearColor(Color::BLACK)).insert_resource(Moving(false));
        app.finish();
        app.cleanup();
        let [width, height] = self.screen;
        let mut image = Image::new_target_texture(width, height, TextureFormat::Rgba8UnormSrgb, None);
        image.texture_descriptor.usage |= TextureUsages::COPY_SRC;
        let target = app.world_mut().resource_mut::<Assets<Image>>().add(image);
        (app, target)
    }

    /// Answers with the RGBA bytes that `camera` sees.
    pub fn serve(&self, mut app: App, camera: impl Bundle, target: Handle<Image>) -> Result {
        app.world_mut().spawn((camera, RenderTarget::from(target.clone()), Msaa::Off));
        // Handing systems to other threads would only add CPU time.
        for part in app.sub_apps_mut().iter_mut() {
            for (_, schedule) in part.world_mut().resource_mut::<Schedules>().iter_mut() {
                schedule.set_executor(SingleThreadedExecutor::new());
            }
        }
        for index in 0..SETTLING_FRAMES + self.first_steps {
            frame(&mut app, index >= SETTLING_FRAMES)?;
        }
        let keep = |read: On<ReadbackComplete>, mut commands: Commands| {
            commands.insert_resource(Picture(read.data.clone()));
        };
        let reader = app.world_mut().spawn(Readback::texture(target)).observe(keep).id();
        for _ in 0..SETTLING_FRAMES {
            frame(&mut app, false)?;
        }
        app.world_mut().despawn(reader);
        let picture = app.world_mut().remove_resource::<Picture>().ok_or("the picture was not read")?;
        crate::serve(&picture.0, || frame(&mut app, true))
    }
}

/// Gives its CPU time. A clock on the wall will not do, since wgpu waits for a software driver in the middle of a frame.
fn frame(app: &mut App, is_moving: bool) -> Result<Duration> {
    app.world_mut().resource_mut::<Moving>().0 = is_moving;
    let (earlier, before) = (cpu_time()?, cpu_time()?);
    app.update();
    app.world().resource::<RenderDevice>().poll(PollType::wait_indefinitely())?;
    // Less what it costs to ask.
    Ok((cpu_time()? - before).saturating_sub(before - earlier))
}

/// Of the main thread and of Bevy's pools, and so not of the driver's threads. Only Linux tells it in this way.
fn cpu_time() -> Result<Duration> {
    // The kernel brings a thread's time up to date when it sleeps.
    std::thread::sleep(Duration::from_millis(1));
    let mut nanoseconds = 0;
    for thread in fs::read_dir("/proc/self/task")? {
        let thread = thread?.path();
        let is_main = thread.ends_with(std::process::id().to_string());
        if is_main || fs::read_to_string(thread.join("comm"))?.contains("Task") {
            let times = fs::read_to_string(thread.join("schedstat"))?;
            nanoseconds += times.split(' ').next().unwrap_or_default().parse::<u64>()?;
        }
    }
    Ok(Duration::from_nanos(nanoseconds))
}

use std::process::Command;

use viewfinder_core::Frame;
use viewfinder_core::internal::frame::*;
use vulkano::library::DynamicLibraryLoader;

use super::frame_builder::*;
use crate::error::Cause;
use crate::gpu::commands::Use;
use crate::internal::{Fault, inject};
use crate::{FrameStats, RenderError, RenderOptions, Renderer};

fn red_screen() -> Frame {
    let mut sketch = Sketch::default();
    sketch.pass([8, 8], RED);
    sketch.frame()
}

#[test]
fn an_empty_frame_submits_nothing() {
    let mut renderer = renderer();
    assert_eq!(renderer.read_pixels(), Err(RenderError::NothingDrawn));
    renderer.draw(&red_screen()).unwrap();
    let before = renderer.stats();
    assert_eq!(renderer.draw(&Frame::default()), Ok(FrameStats::default()));
    assert_eq!(renderer.stats(), before);
}

#[test]
fn steady_frames_reuse_their_buffers_and_freeing_gives_everything_back() {
    let (mut renderer, mut sketch) = (renderer(), Sketch::default());
    let screen = sketch.pass([16, 16], BLACK);
    let mut held = Vec::new();
    for frame in 0..12 {
        // Made, used and freed in one frame, while the frame before may still be running.
        let layer = sketch.pass([16, 16], [frame, 0, 0, 255]);
        sketch.batch(Some(layer), LINEAR, &[picture(0.0, 0.0, 16.0, 16.0)]);
        sketch.pass_in(screen, CLEAR, &[PixelRect::new(0, 0, 16, 16)]).data.freed_textures.push(layer);
        renderer.draw(&sketch.frame()).unwrap();
        held.push((renderer.stats().allocations, renderer.stats().allocated_bytes));
    }
    assert!(held[2..].iter().all(|totals| *totals == held[2]), "{held:?}");
    assert_eq!(at(&renderer.read_pixels().unwrap(), 3, 3), [11, 0, 0, 255]);

    sketch.data.freed_textures.push(screen);
    renderer.draw(&sketch.frame()).unwrap();
    renderer.trim().unwrap();
    assert_eq!((renderer.stats().allocations, renderer.stats().allocated_bytes), (0, 0));
    assert_eq!(renderer.read_pixels(), Err(RenderError::NothingDrawn));
    renderer.close().unwrap();
}

#[test]
fn a_bad_frame_is_refused_and_changes_nothing() {
    let mut renderer = renderer();
    renderer.draw(&red_screen()).unwrap();
    renderer.wait().unwrap();
    let spoilers: [fn(&mut FrameData); 10] = [
        |frame| frame.batches[0].texture = Some(TextureId::fresh()),
        |frame| frame.batches[0].texture = frame.screen,
        |frame| frame.batches[0].geometry = Geometry::Quads(0..2),
        |frame| frame.batches[0].geometry = Geometry::Sprites { sprites: 0..1, clip_rect: Quad::UNCLIPPED },
        |frame| frame.quads[0].clip = 0,
        |frame| frame.clips.push(Clip { transform: [1.0; 6], size: [1.0; 2], radii: [0.0; 4], parent: 0 }),
        |frame| frame.indices.push(0),
        |frame| frame.new_textures[0].size = [0, 4],
        |frame| frame.upload(frame.new_textures[0].id, PixelRect::new(u32::MAX, 0, 1, 1), &RED),
        |frame| frame.upload(frame.new_textures[0].id, PixelRect::new(0, 0, 2, 1), &RED),
    ];
    let spoiled = |spoil: fn(&mut FrameData)| {
        let mut sketch = Sketch::default();
        sketch.quads(&[rect(0.0, 0.0, 8.0, 8.0, BLUE)]).pass([8, 8], BLUE);
        spoil(&mut sketch.data);
        sketch.frame()
    };
    let before = renderer.stats();
    for spoil in spoilers {
        assert!(matches!(renderer.draw(&spoiled(spoil)), Err(RenderError::BadFrame(_))));
    }
    let huge = spoiled(|frame| frame.new_textures[0].size = [1 << 20, 4]);
    assert!(matches!(renderer.draw(&huge), Err(RenderError::TooLarge { width: 1048576, .. })));
    assert_eq!(renderer.stats(), before);
    assert_eq!(at(&renderer.read_pixels().unwrap(), 0, 0), RED);
}

#[test]
fn after_memory_runs_out_a_frame_from_scratch_draws() {
    let mut renderer = renderer();
    renderer.draw(&red_screen()).unwrap();
    inject(&mut renderer, Fault::OutOfMemory);
    assert_eq!(renderer.draw(&red_screen()), Err(RenderError::OutOfMemory));
    assert_eq!(renderer.stats().allocations, 0);
    renderer.draw(&red_screen()).unwrap();
    assert_eq!(at(&renderer.read_pixels().unwrap(), 0, 0), RED);
    renderer.close().unwrap();
}

#[test]
fn a_lost_device_stays_lost() {
    let mut renderer = renderer();
    renderer.draw(&red_screen()).unwrap();
    inject(&mut renderer, Fault::DeviceLost);
    assert_eq!(renderer.draw(&red_screen()), Err(RenderError::DeviceLost));
    assert_eq!(renderer.read_pixels(), Err(RenderError::DeviceLost));
    assert_eq!(renderer.wait(), Err(RenderError::DeviceLost));
}

#[test]
fn a_device_is_chosen_by_part_of_its_name() {
    let name = renderer().device_name().to_owned();
    let chosen = Renderer::new(&RenderOptions::new().device(name.to_uppercase().split_off(1))).unwrap();
    assert_eq!(chosen.device_name(), name);
    let error = Renderer::new(&RenderOptions::new().device("Voodoo 2")).unwrap_err();
    assert!(matches!(error, RenderError::NoSuchDevice { .. }) && error.to_string().contains(&name));
}

#[test]
fn validation_reports_a_missing_barrier() {
    let mut renderer = renderer();
    let _guard = crate::gpu::validation_lock::ValidationGuard::shared();
    let mut flight = crate::gpu::frames_in_flight::FramesInFlight::new(&renderer.gpu).unwrap();
    let info = vulkano::image::ImageCreateInfo {
        format: crate::textures::TARGET_FORMAT,
        extent: [4, 4, 1],
        usage: vulkano::image::ImageUsage::SAMPLED | vulkano::image::ImageUsage::TRANSFER_DST,
        ..Default::default()
    };
    let view = renderer.gpu.memory.image(info).unwrap();
    let mut commands = flight.begin(&renderer.gpu).unwrap();
    commands.change_use(view.image(), Use::Discarded, Use::CopiedTo).unwrap();
    commands.clear(view.image()).unwrap();
    commands.upload(view.image(), PixelRect::new(0, 0, 1, 1), &RED).unwrap();
    drop(commands);
    assert!(renderer.wait().unwrap_err().to_string().contains("WRITE-AFTER-WRITE"));
}

#[test]
fn a_missing_loader_names_its_package() {
    // SAFETY: there is no such library, so none of its code runs.
    let error = unsafe { DynamicLibraryLoader::new("no-such-vulkan-library") }.err().unwrap().into_error();
    assert!(matches!(error, RenderError::NoLoader(_)) && error.to_string().contains("libvulkan1"));
}

/// Runs `test` again in a process where `variables` name a path that does not exist, and checks there.
fn fails_without(test: &str, variables: &[&str], expected: RenderError) {
    const NOWHERE: &str = "/no/such/path.json";
    if std::env::var(variables[0]).is_ok_and(|path| path == NOWHERE) {
        return assert_eq!(Renderer::new(&RenderOptions::new()).unwrap_err(), expected);
    }
    let mut child = Command::new(std::env::current_exe().unwrap());
    child.arg(test).env("VIEWFINDER_VALIDATE", "1").envs(variables.iter().map(|name| (name, NOWHERE)));
    let report = String::from_utf8(child.output().unwrap().stdout).unwrap();
    assert!(report.contains("ok. 1 passed"), "{report}");
}

#[test]
fn no_driver_is_an_error_of_its_own() {
    fails_without("no_driver_is_an_error", &["VK_ICD_FILENAMES", "VK_DRIVER_FILES"], RenderError::NoDriver);
}

#[test]
fn validation_from_the_environment_fails_without_its_layer() {
    fails_without("validation_from_the_environment", &["VK_LAYER_PATH"], RenderError::NoValidationLayer);
}

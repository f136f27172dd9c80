//! `frame-drag`: a frame of the `desktop` app while a title bar is dragged, against repainting everything.

use glam::{Vec2, vec2};
use viewfinder::Harness;
use viewfinder_core::internal::tools::damage_everything;
use viewfinder_core::{Compositor, FrameRequest};
use viewfinder_input::{InputEvent, dispatch};
use viewfinder_render::{RenderOptions, Renderer};

use crate::row::{Failure, Times};
use crate::timer::Timer;

/// On the title bar of window A, which lies under window B and so is the dearer one to drag.
const GRAB: Vec2 = vec2(600.0, 80.0);
/// The pointer goes round a circle, by about six pixels a frame.
const RADIUS: f32 = 60.0;
const STEPS: u32 = 64;

struct Drag {
    harness: Harness,
    compositor: Compositor,
    renderer: Renderer,
    repaints_everything: bool,
    step: u32,
}

impl Drag {
    fn start(repaints_everything: bool) -> Result<Self, Failure> {
        let mut harness = Harness::new(desktop::scene());
        harness.move_to(GRAB).press();
        let renderer = Renderer::new(&RenderOptions::new())?;
        Ok(Self { harness, compositor: Compositor::new(), renderer, repaints_everything, step: 0 })
    }

    /// From the pointer's event until the GPU is done.
    fn frame(&mut self) -> Result<(), Failure> {
        self.step = (self.step + 1) % STEPS;
        let turn = Vec2::from_angle(std::f32::consts::TAU * self.step as f32 / STEPS as f32);
        let world = self.harness.world_mut();
        dispatch(world, &InputEvent::MouseMoved((GRAB + (turn - Vec2::X) * RADIUS).round()));
        if self.repaints_everything {
            // Textures, glyphs and what the nodes painted are kept, as any renderer would keep them.
            damage_everything(&mut self.compositor);
        }
        let request = FrameRequest::of(world);
        self.renderer.draw(self.compositor.frame(world, request))?;
        Ok(self.renderer.wait()?)
    }
}

pub fn run(timer: &mut Timer) -> Result<Times, Failure> {
    let (mut ours, mut whole) = (Drag::start(false)?, Drag::start(true)?);
    let before = ours.harness.position("title-a");
    for _ in 0..STEPS / 2 {
        ours.frame()?;
        whole.frame()?;
        if ours.renderer.read_pixels()? != whole.renderer.read_pixels()? {
            return Err("the picture drawn from damage differs from the repainted one".into());
        }
    }
    if ours.harness.position("title-a") != before - Vec2::X * 2.0 * RADIUS {
        return Err("the title bar did not follow the pointer".into());
    }
    let ours_ns = timer.time("ours", || ours.frame().expect("it drew before"));
    let whole_ns = timer.time("everything repainted", || whole.frame().expect("it drew before"));
    Ok(Times::new(ours_ns, whole_ns).note(format!("on {}", ours.renderer.device_name())))
}

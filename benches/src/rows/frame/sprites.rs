//! `frame-sprites`: 100,000 moving sprites, each a node, against the same quads in bare vulkano.

use std::time::{Duration, Instant};

use glam::{UVec2, Vec2};
use viewfinder_core::{Color, Compositor, FrameRequest, Image, NodeId, Random, Rect, Sprite, World};
use viewfinder_render::{RenderOptions, Renderer};

use super::bare::Bare;
use crate::row::{Failure, Times};
use crate::timer::Timer;

const COUNT: usize = 100_000;
const SIDE: u32 = 8;
const SCREEN: UVec2 = UVec2::new(1280, 720);
/// How far apart the two pictures may be, in steps of 255. The peer's corners are rounded to the rasteriser's
/// grid, which moves its texels a little.
const TOLERANCE: u8 = 6;

/// Where the sprites are. Both sides move them with the same code.
#[derive(Clone)]
struct Swarm {
    places: Vec<Vec2>,
    velocities: Vec<Vec2>,
}

impl Swarm {
    fn room() -> Vec2 {
        (SCREEN - SIDE).as_vec2()
    }

    fn new() -> Self {
        let mut random = Random::new(1);
        let places = (0..COUNT).map(|_| random.point_in(Rect::from_size(Self::room()))).collect();
        Self { places, velocities: (0..COUNT).map(|_| random.direction() * 2.0).collect() }
    }

    fn step(&mut self) -> impl Iterator<Item = Vec2> {
        self.places.iter_mut().zip(&mut self.velocities).map(|(place, velocity)| {
            let next = *place + *velocity;
            *velocity =
                Vec2::select(next.cmplt(Vec2::ZERO) | next.cmpgt(Self::room()), -*velocity, *velocity);
            *place += *velocity;
            *place
        })
    }
}

struct Ours {
    swarm: Swarm,
    nodes: Vec<NodeId>,
    world: World,
    compositor: Compositor,
    renderer: Renderer,
}

impl Ours {
    /// Gives the time until the frame was submitted, and until it was done.
    fn frame(&mut self) -> Result<[Duration; 2], Failure> {
        let start = Instant::now();
        for (&node, place) in self.nodes.iter().zip(self.swarm.step()) {
            self.world.set_position(node, place)?;
        }
        self.world.tick();
        let request = FrameRequest::of(&self.world);
        self.renderer.draw(self.compositor.frame(&mut self.world, request))?;
        let submitted = start.elapsed();
        self.renderer.wait()?;
        Ok([submitted, start.elapsed()])
    }
}

/// A dot whose outermost texels are clear, so that smoothing the quad's edges, which the peer does not do,
/// changes no pixel.
fn dot(x: u32, y: u32) -> Color {
    let inside = (UVec2::new(x, y).as_vec2() + 0.5).distance(Vec2::splat(SIDE as f32 / 2.0)) < 3.0;
    if inside { Color::rgb(255, 40 * x as u8, 40 * y as u8) } else { Color::rgba(0, 0, 0, 0) }
}

pub fn run(timer: &mut Timer) -> Result<Times, Failure> {
    let (image, mut swarm) = (Image::from_fn(SIDE, SIDE, dot)?, Swarm::new());
    let mut world = World::builder().size(SCREEN.x as f32, SCREEN.y as f32).build()?;
    let screen = world.screen();
    world.set_background(screen, Color::BLACK)?;
    let nodes = (0..COUNT).map(|_| world.spawn(Sprite::new(&image)).id()).collect();
    let renderer = Renderer::new(&RenderOptions::new())?;
    let bare = Bare::new(renderer.device_name(), SCREEN, SIDE, &image.to_rgba(), COUNT)?;
    let mut ours = Ours { swarm: swarm.clone(), nodes, world, compositor: Compositor::new(), renderer };

    for _ in 0..2 {
        ours.frame()?;
        bare.draw(swarm.step())?;
    }
    let (our_pixels, their_pixels) = (ours.renderer.read_pixels()?, bare.pixels()?);
    let apart =
        our_pixels.bytes().iter().zip(&their_pixels).map(|(a, b)| a.abs_diff(*b)).max().unwrap_or(u8::MAX);
    if apart > TOLERANCE {
        return Err(format!("the pictures differ by {apart} of 255").into());
    }

    let mut on_cpu = Vec::new();
    let ours_ns = timer.time_custom("ours", |frames| {
        let times = (0..frames).map(|_| ours.frame().expect("it drew before"));
        times.inspect(|[submitted, _]| on_cpu.push(*submitted)).map(|[_, done]| done).sum()
    });
    let peer_ns = timer.time("bare vulkano", || bare.draw(swarm.step()).expect("it drew before"));
    on_cpu.sort();
    let cpu_ns = on_cpu[on_cpu.len() / 2].as_nanos() as f64;
    let (share, device) = (100.0 * cpu_ns / ours_ns, ours.renderer.device_name());
    Ok(Times::new(ours_ns, peer_ns)
        .note(format!("the CPU's share is {:.1} ms, {share:.0}%, on {device}", cpu_ns / 1e6)))
}

//! 100,000 moving sprites, against the same quads in bare vulkano.
//!
//! In `frame-sprites` each is a node, and the whole frame is timed. In `batch-sprites` they are one `SpriteBatch`, and
//! the time ends when the frame has been submitted.

use std::time::{Duration, Instant};

use glam::{UVec2, Vec2};
use viewfinder_core::{
    Color, Compositor, FrameRequest, Image, Random, Rect, Sprite, SpriteBatch, SpriteSheet, World,
};
use viewfinder_render::{RenderOptions, Renderer};

use super::bare::Bare;
use crate::row::{Failure, Step, Times};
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
        self.places.iter_mut().zip(&mut self.velocities).map(|(place, velocity)| bounce(place, velocity))
    }
}

#[inline]
fn bounce(place: &mut Vec2, velocity: &mut Vec2) -> Vec2 {
    let next = *place + *velocity;
    *velocity = Vec2::select(next.cmplt(Vec2::ZERO) | next.cmpgt(Swarm::room()), -*velocity, *velocity);
    *place += *velocity;
    *place
}

/// A dot whose outermost texels are clear, so that smoothing the quad's edges, which the peer does not do,
/// changes no pixel.
fn dot(x: u32, y: u32) -> Color {
    let inside = (UVec2::new(x, y).as_vec2() + 0.5).distance(Vec2::splat(SIDE as f32 / 2.0)) < 3.0;
    if inside { Color::rgb(255, 40 * x as u8, 40 * y as u8) } else { Color::rgba(0, 0, 0, 0) }
}

/// Moves our sprites by one step.
type Mover = Box<dyn FnMut(&mut World) -> viewfinder_core::Result>;

/// The two sides, once their pictures agree.
struct Sides {
    world: World,
    mover: Mover,
    compositor: Compositor,
    renderer: Renderer,
    swarm: Swarm,
    bare: Bare,
}

impl Sides {
    fn new(spawn: impl FnOnce(&mut World, &Image, Swarm) -> Result<Mover, Failure>) -> Result<Self, Failure> {
        let (image, swarm) = (Image::from_fn(SIDE, SIDE, dot)?, Swarm::new());
        let mut world = World::builder().size(SCREEN.x as f32, SCREEN.y as f32).threads(1).build()?;
        let screen = world.screen();
        world.set_background(screen, Color::BLACK)?;
        let mover = spawn(&mut world, &image, swarm.clone())?;
        let renderer = Renderer::new(&RenderOptions::new())?;
        let bare = Bare::new(renderer.device_name(), SCREEN, SIDE, &image.to_rgba(), COUNT)?;
        let mut sides = Self { world, mover, compositor: Compositor::new(), renderer, swarm, bare };

        for _ in 0..2 {
            sides.our_frame()?;
            sides.bare_frame()?;
        }
        let (ours, theirs) = (sides.renderer.read_pixels()?, sides.bare.pixels()?);
        let apart = ours.bytes().iter().zip(&theirs).map(|(a, b)| a.abs_diff(*b)).max().unwrap_or(u8::MAX);
        if apart > TOLERANCE {
            return Err(format!("the pictures differ by {apart} of 255").into());
        }
        Ok(sides)
    }

    /// Gives the time until the frame was submitted, and until it was done.
    fn our_frame(&mut self) -> Result<[Duration; 2], Failure> {
        let start = Instant::now();
        (self.mover)(&mut self.world)?;
        self.world.tick();
        let request = FrameRequest::of(&self.world);
        self.renderer.draw(self.compositor.frame(&mut self.world, request))?;
        let submitted = start.elapsed();
        self.renderer.wait()?;
        Ok([submitted, start.elapsed()])
    }

    fn bare_frame(&mut self) -> Result<[Duration; 2], Failure> {
        let start = Instant::now();
        let submitted = self.bare.draw(self.swarm.step())?;
        Ok([submitted - start, start.elapsed()])
    }
}

/// Nanoseconds until a frame was submitted, and until it was done.
fn time(
    timer: &mut Timer,
    side: &str,
    mut frame: impl FnMut() -> Result<[Duration; 2], Failure>,
) -> [f64; 2] {
    let mut on_cpu = Vec::new();
    let whole = timer.time_custom(side, |frames| {
        let times = (0..frames).map(|_| frame().expect("it drew before"));
        times.inspect(|[submitted, _]| on_cpu.push(*submitted)).map(|[_, done]| done).sum()
    });
    on_cpu.sort();
    [on_cpu[on_cpu.len() / 2].as_nanos() as f64, whole]
}

pub fn nodes(timer: &mut Timer) -> Result<Times, Failure> {
    let mut sides = Sides::new(|world, image, mut swarm| {
        let nodes: Vec<_> = (0..COUNT).map(|_| world.spawn(Sprite::new(image)).id()).collect();
        Ok(Box::new(move |world| {
            nodes.iter().zip(swarm.step()).try_for_each(|(&node, place)| world.set_position(node, place))
        }))
    })?;
    let [cpu_ns, ours_ns] = time(timer, "ours", || sides.our_frame());
    let [_, peer_ns] = time(timer, "bare vulkano", || sides.bare_frame());
    let (share, device) = (100.0 * cpu_ns / ours_ns, sides.renderer.device_name());
    Ok(Times::new(ours_ns, peer_ns)
        .note(format!("the CPU's share is {:.1} ms, {share:.0}%, on {device}", cpu_ns / 1e6)))
}

pub fn batch(timer: &mut Timer) -> Result<Times, Failure> {
    let mut sides = Sides::new(|world, image, Swarm { places, mut velocities }| {
        let mut batch = SpriteBatch::new(&SpriteSheet::single(image));
        batch.extend(places)?;
        // A batch's positions are centres, and the swarm's are corners.
        let node = world.spawn(batch).at_point(Vec2::splat(SIDE as f32 / 2.0)).id();
        Ok(Box::new(move |world| {
            for (place, velocity) in
                world.get_mut::<SpriteBatch>(node)?.positions_mut().iter_mut().zip(&mut velocities)
            {
                bounce(place, velocity);
            }
            Ok(())
        }))
    })?;
    let [ours_ns, our_frame_ns] = time(timer, "ours", || sides.our_frame());
    let [peer_ns, peer_frame_ns] = time(timer, "bare vulkano", || sides.bare_frame());
    let (ours, theirs, device) = (our_frame_ns / 1e6, peer_frame_ns / 1e6, sides.renderer.device_name());
    Ok(Times::new(ours_ns, peer_ns)
        .note(format!("whole frames take {ours:.1} ms and {theirs:.1} ms on {device}")))
}

/// Every sprite of a batch moves, a frame is described, and one point is picked.
pub fn growing_batch(count: usize) -> Result<Step, Failure> {
    let (mut world, mut compositor, mut random) = (World::default(), Compositor::new(), Random::new(1));
    let room = Rect::from_size(Swarm::room());
    let mut batch = SpriteBatch::new(&SpriteSheet::single(&Image::from_fn(SIDE, SIDE, dot)?));
    batch.extend((0..count).map(|_| random.point_in(room)))?;
    let mut velocities: Vec<_> = (0..count).map(|_| random.direction() * 2.0).collect();
    let node = world.spawn(batch).id();
    Ok(Box::new(move || {
        let batch = world.get_mut::<SpriteBatch>(node).expect("it was spawned with one");
        for (place, velocity) in batch.positions_mut().iter_mut().zip(&mut velocities) {
            bounce(place, velocity);
        }
        std::hint::black_box(batch.sprite_at(random.point_in(room)));
        let request = FrameRequest::of(&world);
        compositor.frame(&mut world, request);
    }))
}

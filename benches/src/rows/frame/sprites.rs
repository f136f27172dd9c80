//! 100,000 moving sprites, against the same quads in bare vulkano.
//!
//! In `frame-sprites` each is a node, and the whole frame is timed. In `batch-sprites` they are one `SpriteBatch`, and
//! the time ends when the frame has been submitted.

use std::time::{Duration, Instant};

use glam::{UVec2, Vec2};
use viewfinder_core::{
    Color, Compositor, FrameRequest, Image, Random, Rect, Sprite, SpriteBatch, SpriteSheet, World,
};

use super::bare::{Bare, Recording};
use super::offscreen::{Offscreen, Update};
use crate::row::{Failure, Step, Times};
use crate::timer::Timer;

const COUNT: usize = 100_000;
pub const SIDE: u32 = 8;
pub const SCREEN: UVec2 = UVec2::new(1280, 720);
/// How far apart the two pictures may be, in steps of 255. The peer's corners are rounded to the rasteriser's
/// grid, which moves its texels a little.
const TOLERANCE: u8 = 6;
/// The pictures are compared after this many frames. A batch's first two are sent in another way than those that are timed.
const CHECKED_FRAMES: u32 = 4;

/// Where the sprites are. Both sides move them with the same code.
#[derive(Clone)]
pub struct Swarm {
    pub places: Vec<Vec2>,
    pub velocities: Vec<Vec2>,
}

impl Swarm {
    fn room() -> Vec2 {
        (SCREEN - SIDE).as_vec2()
    }

    pub fn new() -> Self {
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
    Color::rgba(255, 36 * x as u8, 36 * y as u8, if inside { 255 } else { 0 })
}

/// The dot's RGBA, not premultiplied.
pub fn texels() -> impl Iterator<Item = [u8; 4]> {
    (0..SIDE * SIDE).map(|at| dot(at % SIDE, at / SIDE).to_array())
}

/// Puts the swarm into a world, and gives what moves it by a step.
type Spawn = fn(&mut World, &Image, Swarm) -> Result<Update, Failure>;

pub fn spawn_nodes(world: &mut World, image: &Image, mut swarm: Swarm) -> Result<Update, Failure> {
    let nodes: Vec<_> = (0..COUNT).map(|_| world.spawn(Sprite::new(image)).id()).collect();
    Ok(Box::new(move |world| {
        nodes.iter().zip(swarm.step()).try_for_each(|(&node, place)| world.set_position(node, place))
    }))
}

fn spawn_batch(world: &mut World, image: &Image, swarm: Swarm) -> Result<Update, Failure> {
    let Swarm { places, mut velocities } = swarm;
    let mut batch = SpriteBatch::new(&SpriteSheet::single(image));
    batch.extend(places)?;
    // A batch's positions are centres, and the swarm's are corners.
    let node = world.spawn(batch).at_point(Vec2::splat(SIDE as f32 / 2.0)).id();
    Ok(Box::new(move |world| {
        let batch = world.get_mut::<SpriteBatch>(node)?;
        batch.move_all(&mut velocities, |place, velocity| _ = bounce(place, velocity));
        Ok(())
    }))
}

pub fn ours(spawn: Spawn) -> Result<Offscreen, Failure> {
    let mut world = World::builder().size(SCREEN.x as f32, SCREEN.y as f32).threads(1).build()?;
    let screen = world.screen();
    world.set_background(screen, Color::BLACK)?;
    let update = spawn(&mut world, &Image::from_fn(SIDE, SIDE, dot)?, Swarm::new())?;
    Offscreen::new(world, update)
}

/// The two sides, once their pictures agree.
struct Sides {
    ours: Offscreen,
    swarm: Swarm,
    bare: Bare,
}

impl Sides {
    fn new(spawn: Spawn) -> Result<Self, Failure> {
        let premultiplied = texels().flat_map(|texel| if texel[3] == 0 { [0; 4] } else { texel });
        let (ours, texels) = (ours(spawn)?, premultiplied.collect::<Vec<_>>());
        let bare = Bare::new(ours.renderer.device_name(), SCREEN, SIDE, &texels, COUNT)?;
        let mut sides = Self { ours, swarm: Swarm::new(), bare };
        (0..CHECKED_FRAMES).try_for_each(|_| sides.bare_frame(Recording::Once).map(drop))?;
        let (ours, theirs) = (sides.ours.picture_after(CHECKED_FRAMES)?, sides.bare.pixels()?);
        let apart = ours.iter().zip(&theirs).map(|(a, b)| a.abs_diff(*b)).max().unwrap_or(u8::MAX);
        if apart > TOLERANCE {
            return Err(format!("the pictures differ by {apart} of 255").into());
        }
        Ok(sides)
    }

    fn bare_frame(&mut self, recording: Recording) -> Result<[Duration; 2], Failure> {
        let start = Instant::now();
        let submitted = self.bare.draw(self.swarm.step(), recording)?;
        Ok([submitted - start, start.elapsed()])
    }

    /// For us and the peer: the median nanoseconds until a frame was submitted, and until it was done.
    ///
    /// The sides take turns, since both wait for memory, whose speed drifts on a shared machine. So each finds the caches
    /// as one frame of the other has left them.
    fn time(&mut self, frames: usize, recording: Recording) -> Result<[[f64; 2]; 2], Failure> {
        let mut all = Vec::new();
        for _ in 0..frames {
            all.push([self.ours.frame()?, self.bare_frame(recording)?]);
        }
        let mut median = |side: usize, until: usize| {
            all.sort_by_key(|times| times[side][until]);
            all[frames / 2][side][until].as_nanos() as f64
        };
        Ok([0, 1].map(|side| [0, 1].map(|until| median(side, until))))
    }
}

pub fn nodes(_: &mut Timer) -> Result<Times, Failure> {
    let mut sides = Sides::new(spawn_nodes)?;
    let [[cpu_ns, ours_ns], [_, peer_ns]] = sides.time(15, Recording::Once)?;
    let (share, device) = (100.0 * cpu_ns / ours_ns, sides.ours.renderer.device_name());
    Ok(Times::new(ours_ns, peer_ns)
        .note(format!("the CPU's share is {:.1} ms, {share:.0}%, on {device}", cpu_ns / 1e6)))
}

pub fn batch(_: &mut Timer) -> Result<Times, Failure> {
    let mut sides = Sides::new(spawn_batch)?;
    let [[ours_ns, our_frame_ns], [peer_ns, peer_frame_ns]] = sides.time(75, Recording::Once)?;
    let [[paired_ns, _], [recording_ns, _]] = sides.time(25, Recording::EachFrame)?;
    let (ours, theirs, device) = (our_frame_ns / 1e6, peer_frame_ns / 1e6, sides.ours.renderer.device_name());
    Ok(Times::new(ours_ns, peer_ns).note(format!(
        "{:.2}× if the peer records each frame; whole frames take {ours:.1} ms and {theirs:.1} ms on {device}",
        recording_ns / paired_ns
    )))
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
        batch.move_all(&mut velocities, |place, velocity| _ = bounce(place, velocity));
        std::hint::black_box(batch.sprite_at(random.point_in(room)));
        let request = FrameRequest::of(&world);
        compositor.frame(&mut world, request);
    }))
}

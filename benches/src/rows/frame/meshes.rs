//! `frame-meshes`: the CPU's time to cull, batch and record 10,000 moving meshes of 10 kinds.
//!
//! The peer is the same world with a draw call a mesh. It gets there through the public API: each of its materials
//! differs in a number that changes no pixel, so no two meshes can share a batch.

use std::time::{Duration, Instant};

use viewfinder::prelude::*;
use viewfinder::{Compositor, FrameRequest};
use viewfinder_render::{RenderOptions, Renderer};

use crate::row::{Failure, Times};
use crate::timer::Timer;

const COUNT: u16 = 10_000;
const KINDS: u16 = 10;

struct Side {
    nodes: Vec<(NodeId, Vec3)>,
    world: World,
    compositor: Compositor,
    renderer: Renderer,
    draw_calls: u32,
}

/// The triangles of a pyramid half a metre high. They are few, which keeps short the wait for the GPU.
pub fn pyramid(sides: u16) -> Vec<Vec3> {
    let rim = |side: u16| {
        Quat::from_rotation_y(f32::from(side) * std::f32::consts::TAU / f32::from(sides)) * Vec3::X * 0.3
    };
    (0..sides).flat_map(|side| [Vec3::Y * 0.5, rim(side), rim(side + 1)]).collect()
}

impl Side {
    fn new(is_batched: bool) -> Result<Self, Failure> {
        let (mut world, mut random) = (World::default(), Random::new(1));
        world.spawn(Eye::default()).at_xyz(0.0, 70.0, 70.0).looking_at(Vec3::ZERO);
        let meshes = (0..KINDS).map(|kind| Mesh::new(MeshData::new(pyramid(3 + kind))));
        let meshes = meshes.collect::<Result<Vec<_>>>()?;
        let mut nodes = Vec::new();
        for index in 0..COUNT {
            let mut material = Material::new(Color::hsv(random.range(0.0..360.0), 0.7, 1.0));
            material.normal_strength = if is_batched { 1.0 } else { f32::from(index) };
            let home = vec3(f32::from(index % 100) - 50.0, 0.0, f32::from(index / 100) - 50.0);
            nodes.push((world.spawn((meshes[usize::from(index % KINDS)].clone(), material)).try_id()?, home));
        }
        let renderer = Renderer::new(&RenderOptions::new())?;
        Ok(Self { nodes, world, compositor: Compositor::new(), renderer, draw_calls: 0 })
    }

    /// Gives the time to move the meshes and settle, and the time from there until the frame was submitted.
    fn frame(&mut self) -> Result<[Duration; 2], Failure> {
        let (start, phase) = (Instant::now(), self.world.seconds() as f32);
        for &(node, home) in &self.nodes {
            self.world.set_position_3d(node, home.with_y((home.x * 0.2 + phase).sin()))?;
        }
        self.world.tick();
        let (moved, request) = (Instant::now(), FrameRequest::of(&self.world));
        self.draw_calls = self.renderer.draw(self.compositor.frame(&mut self.world, request))?.draw_calls;
        let times = [moved - start, moved.elapsed()];
        self.renderer.wait()?;
        Ok(times)
    }

    /// Criterion asks for iterations by the time that they report, and the GPU's far longer time is not in that. So a
    /// sample is the mean of a few frames, however many it asks for.
    fn time(&mut self, timer: &mut Timer, name: &str, moving: &mut Vec<Duration>) -> f64 {
        timer.time_custom(name, |asked| {
            let frames = [(); 3].map(|()| self.frame().expect("it drew before"));
            moving.extend(frames.map(|[moved, _]| moved));
            frames.iter().map(|[_, drawn]| *drawn).sum::<Duration>().mul_f64(asked as f64 / 3.0)
        })
    }
}

pub fn run(timer: &mut Timer) -> Result<Times, Failure> {
    let (mut ours, mut peer) = (Side::new(true)?, Side::new(false)?);
    for _ in 0..2 {
        ours.frame()?;
        peer.frame()?;
    }
    let (our_pixels, their_pixels) = (ours.renderer.read_pixels()?, peer.renderer.read_pixels()?);
    if our_pixels.bytes().iter().zip(their_pixels.bytes()).any(|(a, b)| a.abs_diff(*b) > 1) {
        return Err("the pictures differ".into());
    }
    let mut moving = Vec::new();
    let ours_ns = ours.time(timer, "ours", &mut moving);
    let peer_ns = peer.time(timer, "a draw call a mesh", &mut Vec::new());
    moving.sort();
    let (calls, peer_calls, moving) =
        (ours.draw_calls, peer.draw_calls, moving[moving.len() / 2].as_secs_f64() * 1e3);
    let note = format!(
        "{calls} draw calls against {peer_calls}; moving them and settling takes {moving:.2} ms more"
    );
    Ok(Times::new(ours_ns, peer_ns).note(note))
}

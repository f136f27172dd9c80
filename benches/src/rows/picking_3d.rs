//! The nearest mesh under a pixel, to the triangle.

use std::hint::black_box;

use parry3d::bounding_volume::BoundingVolume;
use parry3d::math::Pose as PeerPose;
use parry3d::partitioning::{Bvh, BvhBuildStrategy, BvhWorkspace};
use parry3d::query::{Ray as PeerRay, RayCast};
use parry3d::shape::TriMesh;
use viewfinder::prelude::*;
use viewfinder_core::World;
use viewfinder_game3d::collision::Pose;

use super::sweeps::{peer_pose, peer_vector};
use crate::{Failure, Row, Scaling, Step, Timer, Times};

pub const ROWS: &[Row] = &[
    Row::new("pick-3d", "parry3d's Bvh over TriMeshes", still).target(2.0),
    Row::new("pick-3d-moving", "parry3d's Bvh, refitted", moving).target(2.0),
];

pub const SCALING: Scaling = Scaling { name: "scaling-pick-3d", usual_size: 1000, build: scaled };

const KINDS: usize = 10;
const PIXELS: usize = 4096;
const MOVED: usize = 1000;
const PICKS: usize = 10;
const CHECKED_ROUNDS: usize = 40;
const MARGINS: [f32; 4] = [0.0, 0.25, 0.5, 1.0];

/// Turned meshes of about a metre, scattered up to 8 m over a square of ground, and an eye that looks down on them.
struct Scene {
    world: World,
    nodes: Vec<NodeId>,
    poses: Vec<Pose>,
    meshes: Vec<Mesh>,
    pixels: Vec<(Vec2, PeerRay)>,
}

impl Scene {
    fn new(count: usize) -> Result<Self, Failure> {
        let (mut world, mut random, half) = (World::default(), Random::new(9), (count as f32).sqrt());
        let forms = [Mesh::cube(1.0), Mesh::sphere(0.6), Mesh::cylinder(0.5, 1.2), Mesh::capsule(0.4, 1.5)];
        let mut meshes = Vec::new();
        for kind in 0..KINDS {
            let MeshData { positions, indices, .. } = forms[kind % forms.len()].to_data();
            let stretch = Vec3::from([0; 3].map(|_| random.range(0.7..1.5)));
            let positions: Vec<Vec3> = positions.into_iter().map(|position| position * stretch).collect();
            meshes.push(Mesh::new(MeshData::new(positions).indices(indices))?);
        }
        let place = |random: &mut Random| {
            vec3(random.range(-half..half), random.range(0.0..8.0), random.range(-half..half))
        };
        let pose = |_| Pose::new(place(&mut random), Quat::from_rotation_y(random.range(0.0..6.0)));
        let poses: Vec<Pose> = (0..count).map(pose).collect();
        let spawn = |(pose, mesh): (&Pose, &Mesh)| {
            world.spawn((mesh.clone(), Transform3d::new(pose.position, pose.rotation, Vec3::ONE))).id()
        };
        let nodes = poses.iter().zip(meshes.iter().cycle()).map(spawn).collect();
        let eye = world.spawn(Eye::default().range(0.5, 10.0 * half));
        let eye = eye.at_xyz(0.0, 1.4 * half, 1.8 * half).looking_at(Vec3::ZERO).id();
        world.settle();
        let (screen, mut pixels) = (world.canvas(world.screen())?.rect(), Vec::new());
        while pixels.len() < PIXELS {
            if let Some(pixel) =
                world.project(eye, place(&mut random))?.filter(|&pixel| screen.contains(pixel))
            {
                let ray = world.ray_through(eye, pixel)?;
                pixels.push((pixel, PeerRay::new(peer_vector(ray.origin()), peer_vector(ray.direction()))));
            }
        }
        Ok(Self { world, nodes, poses, meshes, pixels })
    }

    fn pick_all(&self) {
        self.pixels.iter().for_each(|&(pixel, _)| _ = black_box(self.world.pick(pixel)));
    }

    /// Returns the share of the pixels at which something is hit.
    fn check(&self, peer: &Peer) -> Result<String, Failure> {
        let (mut hits, mut disputed) = (0, 0);
        for (pixel, ray) in &self.pixels {
            let ours = self.world.pick(*pixel).map(|hit| hit.node);
            hits += usize::from(ours.is_some());
            disputed += usize::from(ours != peer.pick(ray).map(|(at, _)| self.nodes[at as usize]));
        }
        // A ray that grazes a silhouette can go either way.
        let note = format!("{}% hits; {disputed} of {PIXELS} differ", hits * 100 / PIXELS);
        if disputed > PIXELS / 1000 { Err(note.into()) } else { Ok(note) }
    }
}

/// It has its rays ready, and finds only the mesh and the distance.
struct Peer {
    bvh: Bvh,
    workspace: BvhWorkspace,
    meshes: Vec<TriMesh>,
    poses: Vec<PeerPose>,
}

impl Peer {
    fn new(scene: &Scene) -> Result<Self, Failure> {
        let convert = |data: MeshData| {
            TriMesh::new(
                data.positions.into_iter().map(peer_vector).collect(),
                data.indices.as_chunks().0.to_vec(),
            )
        };
        let meshes: Vec<TriMesh> =
            scene.meshes.iter().map(|it| convert(it.to_data())).collect::<Result<_, _>>()?;
        let poses: Vec<PeerPose> = scene.poses.iter().copied().map(peer_pose).collect();
        let bounds: Vec<_> =
            poses.iter().zip(meshes.iter().cycle()).map(|(pose, mesh)| mesh.aabb(pose)).collect();
        let bvh = Bvh::from_leaves(BvhBuildStrategy::Binned, &bounds);
        Ok(Self { bvh, workspace: BvhWorkspace::default(), meshes, poses })
    }

    fn pick(&self, ray: &PeerRay) -> Option<(u32, f32)> {
        self.bvh.cast_ray(ray, f32::MAX, |at, limit| {
            self.meshes[at as usize % KINDS].cast_ray(&self.poses[at as usize], ray, limit, true)
        })
    }
}

fn still(timer: &mut Timer) -> Result<Times, Failure> {
    let scene = Scene::new(100_000)?;
    let peer = Peer::new(&scene)?;
    let note = scene.check(&peer)?;
    let ours_ns = timer.time("ours", || scene.pick_all());
    let peer_ns =
        timer.time("parry3d", || scene.pixels.iter().for_each(|(_, ray)| _ = black_box(peer.pick(ray))));
    Ok(Times::new(ours_ns / PIXELS as f64, peer_ns / PIXELS as f64).note(note))
}

/// The meshes that move in a round, with their new positions. Each circles its first place at a distance of a metre.
fn moves(poses: &[Pose], round: usize) -> impl Iterator<Item = (usize, Vec3)> {
    let turns = poses.len() / MOVED;
    let offset = Quat::from_rotation_y((round / turns) as f32 * 0.1) * Vec3::X;
    (round % turns..poses.len()).step_by(turns).map(move |at| (at, poses[at].position + offset))
}

/// How the peer takes up moves.
#[derive(Clone, Copy)]
struct Refit {
    /// It refits the whole tree once, or else the way up from each leaf.
    is_whole: bool,
    /// By how many metres it grows a box, so that the next moves may leave the tree alone.
    margin: f32,
}

impl Peer {
    fn move_meshes(&mut self, moves: impl Iterator<Item = (usize, Vec3)>, Refit { is_whole, margin }: Refit) {
        for (at, position) in moves {
            self.poses[at].translation = peer_vector(position);
            let bounds = self.meshes[at % KINDS].aabb(&self.poses[at]);
            if is_whole {
                _ = self.bvh.insert_or_update_partially(bounds, at as u32, margin);
            } else if !self.bvh.leaf_node(at as u32).is_some_and(|leaf| leaf.contains_aabb(&bounds)) {
                // `insert_with_change_detection` grows only the leaf, so with no refit its rays miss meshes.
                self.bvh.insert(bounds.loosened(margin), at as u32);
            }
        }
        if is_whole {
            self.bvh.refit(&mut self.workspace);
        }
    }
}

/// The peer's time is that of the fastest of its ways.
fn moving(timer: &mut Timer) -> Result<Times, Failure> {
    let mut scene = Scene::new(10_000)?;
    let (poses, pixels) = (scene.poses.clone(), scene.pixels.clone());
    let asked = |round: usize| &pixels[round * PICKS % (PIXELS - PICKS)..][..PICKS];
    let ours = |scene: &mut Scene, round: usize| {
        for (at, position) in moves(&poses, round) {
            scene.world.set_position_3d(scene.nodes[at], position).expect("the node exists");
        }
        scene.world.settle();
        asked(round).iter().for_each(|&(pixel, _)| _ = black_box(scene.world.pick(pixel)));
    };
    let theirs = |peer: &mut Peer, round: usize, refit: Refit| {
        peer.move_meshes(moves(&poses, round), refit);
        asked(round).iter().for_each(|(_, ray)| _ = black_box(peer.pick(ray)));
    };
    (0..CHECKED_ROUNDS).for_each(|round| ours(&mut scene, round));
    let mut fastest = (f64::INFINITY, String::new());
    for refit in
        MARGINS.into_iter().flat_map(|margin| [true, false].map(|is_whole| Refit { is_whole, margin }))
    {
        let mut peer = Peer::new(&scene)?;
        (0..CHECKED_ROUNDS).for_each(|round| theirs(&mut peer, round, refit));
        let (note, mut rounds) = (scene.check(&peer)?, CHECKED_ROUNDS..);
        let side =
            format!("parry3d, {}, margin {} m", if refit.is_whole { "whole" } else { "each" }, refit.margin);
        let peer_ns = timer.time(&side, || theirs(&mut peer, rounds.next().unwrap_or(0), refit));
        if peer_ns < fastest.0 {
            fastest = (peer_ns, format!("{note}; {side}"));
        }
    }
    let mut rounds = CHECKED_ROUNDS..;
    let ours_ns = timer.time("ours", || ours(&mut scene, rounds.next().unwrap_or(0)));
    Ok(Times::new(ours_ns, fastest.0).note(fastest.1))
}

fn scaled(count: usize) -> Result<Step, Failure> {
    let scene = Scene::new(count)?;
    scene.pick_all();
    Ok(Box::new(move || scene.pick_all()))
}

//! Sampling, blending and posing a crowd.

use serde::Serialize;
use viewfinder_core::{NodeId, Random, Result, World};
use viewfinder_game3d::{
    Animation, Animation3d, Animator, Clip, Clips, Joint, Keyframes, Quat, Skeleton, Socket, Vec3,
};

use crate::peer::Peer;
use crate::row::{Failure, Row, Scaling, Step, Times};
use crate::timer::Timer;

pub const ROWS: &[Row] = &[Row::new("animate-1k", "Bevy", animate_1k).target(8.0).separate_peer()];

pub const SCALING: Scaling = Scaling { name: "scaling-animation", usual_size: 1000, build: ticks };

/// Hips, then a spine with a head, two arms and two legs: where each hangs from, and how many joints it has.
const LIMBS: [(usize, usize); 5] = [(0, 5), (3, 5), (3, 5), (0, 4), (0, 4)];
/// The last joint of an arm.
const HAND: usize = 10;

#[derive(Serialize)]
struct Job {
    joints: Vec<(Option<usize>, Vec3)>,
    times: Vec<f32>,
    clips: [Keys; 2],
    /// Each character's first time, and its second clip's weight.
    characters: Vec<[f32; 2]>,
    threads: usize,
    first_ticks: u64,
}

#[derive(Serialize)]
struct Keys {
    positions: Vec<Vec3>,
    rotations: Vec<Vec<Quat>>,
}

fn vector(random: &mut Random, size: f32) -> Vec3 {
    Vec3::from([(); 3].map(|()| random.range(-size..size)))
}

impl Job {
    /// The clips are as exporters bake them: a second of 30 keys, for the hips' position and for every rotation.
    fn new(characters: usize, threads: usize) -> Self {
        let random = &mut Random::new(17);
        let mut joints = vec![(None, Vec3::Y)];
        for (above, length) in LIMBS {
            for at in 0..length {
                joints.push((Some(if at == 0 { above } else { joints.len() - 1 }), vector(random, 0.2)));
            }
        }
        let times: Vec<_> = (0..=30_u8).map(|key| f32::from(key) / 30.0).collect();
        let mut wave = |size: f32| {
            let (across, along) = (vector(random, size), vector(random, size));
            let turns = times.iter().map(|time| (time * std::f32::consts::TAU).sin_cos());
            turns.map(move |(sine, cosine)| across * sine + along * cosine)
        };
        let clips = [(); 2].map(|()| Keys {
            positions: wave(0.1).map(|offset| Vec3::Y + offset).collect(),
            rotations: joints.iter().map(|_| wave(0.3).map(Quat::from_scaled_axis).collect()).collect(),
        });
        let characters = (0..characters).map(|_| [random.unit(), random.range(0.1..0.9)]).collect();
        Self { joints, times, clips, characters, threads, first_ticks: 20 }
    }

    /// Each character has a socket, which makes a tick pose all of its joints although nothing draws it.
    fn spawn(&self) -> Result<(World, Vec<NodeId>)> {
        let joints = self.joints.iter().enumerate().map(|(at, &(parent, position))| {
            let joint = Joint::new(&at.to_string()).with_rest(position.into());
            parent.map_or(joint.clone(), |parent| joint.under(&parent.to_string()))
        });
        let times = || self.times.iter().copied();
        let clips = self.clips.iter().zip(["Walk", "Run"]).map(|(keys, name)| {
            let clip = Clip::new(name).position("0", Keyframes::linear(times().zip(keys.positions.clone())));
            keys.rotations.iter().enumerate().fold(clip, |clip, (at, rotations)| {
                clip.rotation(&at.to_string(), Keyframes::linear(times().zip(rotations.clone())))
            })
        });
        let (shared, blend) = ((Skeleton::new(joints)?, Clips::new(clips)?), [(0.0, "Walk"), (1.0, "Run")]);
        let (mut world, mut nodes) = (World::builder().threads(self.threads).build()?, Vec::new());
        for &[time, share] in &self.characters {
            let animator = Animator::playing(Animation::blend(blend).at(share).starting_at(time));
            let node = world.spawn((shared.clone(), animator)).try_id()?;
            world.spawn(Socket::new(&HAND.to_string())).child_of(node).finish()?;
            nodes.push(node);
        }
        world.settle();
        Ok((world, nodes))
    }
}

fn animate_1k(timer: &mut Timer) -> Result<Times, Failure> {
    let job = Job::new(1000, 2);
    let (mut world, nodes) = job.spawn()?;
    world.run_ticks(job.first_ticks);
    let mut peer = Peer::start("bevy")?;
    let theirs: Vec<Vec3> = peer.ask(&serde_json::json!({ "Animation": job }))?;
    let joints = nodes.iter().flat_map(|&node| (0..job.joints.len()).map(move |at| (node, at.to_string())));
    let ours = joints.map(|(node, joint)| world.joint_position(node, &joint)).collect::<Result<Vec<_>>>()?;
    let error = ours.iter().zip(&theirs).map(|(ours, &theirs)| ours.distance(theirs)).fold(0.0, f32::max);
    // Bevy mixes two rotations along their arc, and we along its chord, which differs a little.
    if ours.len() != theirs.len() || error > 0.01 {
        return Err(format!("the joints differ by up to {error} m").into());
    }
    let ours = timer.time("ours", || world.tick());
    let note = format!("{:.0} ns a character; joints agree to {:.1} mm", ours / 1000.0, error * 1000.0);
    Ok(Times::new(ours, peer.time(timer)?).note(note))
}

fn ticks(size: usize) -> Result<Step, Failure> {
    let (mut world, _) = Job::new(size, 1).spawn()?;
    Ok(Box::new(move || world.tick()))
}

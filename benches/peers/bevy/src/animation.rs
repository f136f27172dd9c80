//! Blends two clips for a crowd and poses its joints, with Bevy's animation and transform propagation.

use std::time::{Duration, Instant};

use bevy::animation::{AnimatedBy, AnimationTargetId, animated_field};
use bevy::prelude::*;
use serde::Deserialize;

#[derive(Deserialize)]
pub struct Job {
    /// Each joint's parent and rest position, parents first.
    joints: Vec<(Option<usize>, [f32; 3])>,
    times: Vec<f32>,
    clips: [Keys; 2],
    /// Each character's first time, and its second clip's weight.
    characters: Vec<[f32; 2]>,
    threads: usize,
    /// The ticks after which the joints are compared.
    first_ticks: u32,
}

#[derive(Deserialize)]
struct Keys {
    /// Of the first joint.
    positions: Vec<[f32; 3]>,
    /// Of each joint.
    rotations: Vec<Vec<[f32; 4]>>,
}

fn clip(times: &[f32], keys: &Keys, targets: &[AnimationTargetId]) -> Result<AnimationClip> {
    let mut clip = AnimationClip::default();
    let positions = times.iter().copied().zip(keys.positions.iter().copied().map(Vec3::from_array));
    let curve = AnimatableKeyframeCurve::new(positions)?;
    clip.add_curve_to_target(
        targets[0],
        AnimatableCurve::new(animated_field!(Transform::translation), curve),
    );
    for (&target, rotations) in targets.iter().zip(&keys.rotations) {
        let rotations = times.iter().copied().zip(rotations.iter().copied().map(Quat::from_array));
        let curve = AnimatableKeyframeCurve::new(rotations)?;
        clip.add_curve_to_target(target, AnimatableCurve::new(animated_field!(Transform::rotation), curve));
    }
    Ok(clip)
}

/// Returns the joints of all characters.
fn spawn(world: &mut World, job: &Job) -> Result<Vec<Entity>> {
    let targets: Vec<_> =
        (0..job.joints.len()).map(|at| AnimationTargetId::from_iter([at.to_string()])).collect();
    let mut clips = Vec::new();
    for keys in &job.clips {
        clips.push(world.resource_mut::<Assets<AnimationClip>>().add(clip(&job.times, keys, &targets)?));
    }
    let (graph, nodes) = AnimationGraph::from_clips(clips);
    let graph = world.resource_mut::<Assets<AnimationGraph>>().add(graph);
    let mut all = Vec::new();
    for &[time, share] in &job.characters {
        let mut player = AnimationPlayer::default();
        for (&node, weight) in nodes.iter().zip([1.0 - share, share]) {
            player.play(node).repeat().set_weight(weight).set_seek_time(time);
        }
        let root = world.spawn((Transform::IDENTITY, player, AnimationGraphHandle(graph.clone()))).id();
        let first = all.len();
        for (&(parent, position), &target) in job.joints.iter().zip(&targets) {
            let parent = ChildOf(parent.map_or(root, |parent| all[first + parent]));
            let place = Transform::from_translation(position.into());
            all.push(world.spawn((place, parent, target, AnimatedBy(root))).id());
        }
    }
    Ok(all)
}

fn tick(app: &mut App) {
    app.world_mut().resource_mut::<Time>().advance_by(Duration::from_secs(1) / 60);
    app.update();
}

/// Answers with where the joints are.
pub fn run(job: &Job) -> Result {
    crate::use_threads(job.threads);
    let mut app = App::new();
    app.add_plugins((TaskPoolPlugin::default(), AssetPlugin::default(), TransformPlugin, AnimationPlugin));
    app.init_resource::<Time>();
    app.finish();
    app.cleanup();
    let joints = spawn(app.world_mut(), job)?;
    (0..job.first_ticks).for_each(|_| tick(&mut app));
    let place = |&joint: &Entity| Some(app.world().get::<GlobalTransform>(joint)?.translation().to_array());
    let places: Vec<_> = joints.iter().map(place).collect();
    crate::serve(&places, || {
        let start = Instant::now();
        tick(&mut app);
        Ok(start.elapsed())
    })
}

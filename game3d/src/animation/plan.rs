//! A pose as a few numbers, and the pure job that works it out.
//!
//! A tick only makes the plan. The pose is made from it when something asks, which may be never.

use std::cell::RefCell;

use glam::{Vec3, Vec4};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::pose::{accumulate, add, local_to_model, normalize, overlay};
use super::rig::Rig;
use super::root_motion::RootJoint;
use super::skeleton::Skeleton;
use super::solver::Solver;
use crate::simd::Affine3A;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) enum LayerMode {
    #[default]
    Override,
    /// Adds how a clip differs from its first frame.
    Additive,
    /// Adds how a clip differs from the rest pose.
    AdditiveFromRest,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Sample {
    pub clip: u32,
    pub time: f32,
    pub weight: f32,
    /// An index of the plan's `layers`, or `None` for the base layer.
    pub layer: Option<u8>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct LayerPlan {
    pub mode: LayerMode,
    pub weight: f32,
    /// Joints, each with the share for itself and for those under it.
    pub mask: SmallVec<[(u32, f32); 4]>,
    /// The share of the other joints.
    pub elsewhere: f32,
}

/// A change that is made after blending, in the model's space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Constraint {
    LookAt { joint: usize, facing: Vec3, goal: Vec3, cosine: f32, weight: f32 },
    Reach { joint: usize, goal: Vec3, pole: Option<Vec3>, elbow: Vec3, weight: f32 },
    Lower { joint: usize, depth: f32 },
    Plant { joint: usize, lift: f32, normal: Vec3, knee: Vec3 },
}

impl Constraint {
    /// The joints whose own transforms it changes.
    pub fn joints(&self, skeleton: &Skeleton) -> impl Iterator<Item = usize> {
        let (joint, skipped, count) = match *self {
            Self::LookAt { joint, .. } | Self::Lower { joint, .. } => (joint, 0, 1),
            Self::Reach { joint, .. } => (joint, 1, 2),
            Self::Plant { joint, .. } => (joint, 0, 3),
        };
        skeleton.lineage(joint).skip(skipped).take(count)
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct PosePlan {
    /// Layer by layer.
    pub samples: SmallVec<[Sample; 4]>,
    pub layers: Vec<LayerPlan>,
    /// Morph weights that are set by hand.
    pub morphs: Vec<(usize, f32)>,
    pub root: Option<RootJoint>,
    pub constraints: Vec<Constraint>,
}

/// What a plan comes to.
#[derive(Default)]
pub(super) struct Pose {
    pub is_ready: bool,
    /// From each joint to the model.
    pub model: Vec<Affine3A>,
    pub morphs: Vec<f32>,
    /// The local pose, if it was asked for.
    pub local: Vec<Vec4>,
    /// Where each timeline was read last.
    cursors: SmallVec<[u32; 4]>,
}

#[derive(Default)]
struct Scratch {
    pose: Vec<Vec4>,
    layer: Vec<Vec4>,
    sample: Vec<Vec4>,
    shares: Vec<f32>,
}

thread_local! {
    static SCRATCH: RefCell<Scratch> = RefCell::default();
}

/// Reads clips for one plan, and hands each its cursors.
struct Sampler<'a> {
    rig: &'a Rig,
    root: Option<RootJoint>,
    cursors: &'a mut SmallVec<[u32; 4]>,
    used: usize,
}

impl Sampler<'_> {
    /// The clip over `below`, or with `None` over the rest pose.
    #[inline]
    fn read(&mut self, Sample { clip, time, .. }: Sample, below: Option<&[Vec4]>, pose: &mut Vec<Vec4>) {
        let (bound, first) = (self.rig.bound(clip as usize), self.used);
        self.used += bound.cursor_count();
        if self.cursors.len() < self.used {
            self.cursors.resize(self.used, 0);
        }
        pose.clear();
        pose.extend_from_slice(below.unwrap_or(&self.rig.skeleton.0.rest));
        bound.sample(time, &mut self.cursors[first..], pose, below.is_none());
        if let Some(root) = self.root {
            root.hold(self.rig, clip as usize, time, pose);
        }
    }

    /// The weighted mean of some clips. What their weights leave over goes to the pose below.
    fn mix(
        &mut self,
        samples: &[Sample],
        below: Option<&[Vec4]>,
        sum: &mut Vec<Vec4>,
        spare: &mut Vec<Vec4>,
    ) {
        let rows = &self.rig.skeleton.0;
        let (joints, beneath) = (rows.parents.len(), below.unwrap_or(&rows.rest));
        let Some((&first, others)) = samples.split_first() else {
            sum.clear();
            return sum.extend_from_slice(beneath);
        };
        self.read(first, below, sum);
        let (mut kept, mut left) = (first.weight, 1.0 - first.weight);
        for &sample in others {
            self.read(sample, below, spare);
            accumulate(sum, std::mem::replace(&mut kept, 1.0), spare, sample.weight, joints);
            left -= sample.weight;
        }
        if left.abs() > 1e-6 || kept != 1.0 {
            accumulate(sum, kept, beneath, left, joints);
        }
    }
}

impl LayerPlan {
    /// The layer's share of each joint, and then of each morph weight.
    fn shares(&self, rig: &Rig, shares: &mut Vec<f32>) {
        let rows = &rig.skeleton.0;
        shares.clear();
        for (row, &parent) in (0..).zip(&rows.parents) {
            let own = self.mask.iter().rfind(|entry| entry.0 == row).map(|entry| entry.1 * self.weight);
            shares.push(own.or(shares.get(parent as usize).copied()).unwrap_or(self.elsewhere * self.weight));
        }
        // A mask is of joints, so it leaves morph weights to the layer.
        shares.resize(rows.parents.len() + rows.data.morphs.len(), self.weight);
    }
}

impl PosePlan {
    pub fn clear(&mut self) {
        self.samples.clear();
        self.layers.clear();
        self.morphs.clear();
        self.constraints.clear();
        self.root = None;
    }

    /// Whether the joint may be anywhere but at rest in its parent's space.
    pub fn moves(&self, rig: &Rig, joint: usize) -> bool {
        self.samples.iter().any(|it| rig.bound(it.clip as usize).moves(joint))
            || self.constraints.iter().any(|it| it.joints(&rig.skeleton).any(|own| own == joint))
    }

    pub fn evaluate(&self, rig: &Rig, keeps_local: bool, out: &mut Pose) {
        SCRATCH.with_borrow_mut(|scratch| {
            let (skeleton, joints) = (&rig.skeleton, rig.skeleton.0.parents.len());
            self.blend(Sampler { rig, root: self.root, cursors: &mut out.cursors, used: 0 }, scratch);
            let pose = &mut scratch.pose;
            out.model.resize(joints, Affine3A::IDENTITY);
            local_to_model(pose, &skeleton.0.parents, 0, &mut out.model);
            self.constrain(Solver { skeleton, local: pose, model: &mut out.model });
            out.morphs.clear();
            out.morphs.extend(pose[3 * joints..].iter().map(|weight| weight.x));
            self.morphs.iter().for_each(|&(morph, weight)| out.morphs[morph] = weight);
            out.local.clear();
            if keeps_local {
                out.local.extend_from_slice(pose);
            }
            out.is_ready = true;
        });
    }

    fn blend(&self, mut sampler: Sampler<'_>, Scratch { pose, layer: over, sample, shares }: &mut Scratch) {
        let (rig, joints) = (sampler.rig, sampler.rig.skeleton.0.parents.len());
        let (base, upper) = self.samples.split_at(self.samples.partition_point(|it| it.layer.is_none()));
        sampler.mix(base, None, pose, sample);
        for samples in upper.chunk_by(|a, b| a.layer == b.layer) {
            let layer = &self.layers[usize::from(samples[0].layer.unwrap_or(0))];
            layer.shares(rig, shares);
            normalize(pose, joints);
            if layer.mode == LayerMode::Override {
                sampler.mix(samples, Some(pose), over, sample);
                normalize(over, joints);
                overlay(pose, over, shares, joints);
                continue;
            }
            for &each in samples {
                sampler.read(each, None, sample);
                if layer.mode == LayerMode::Additive {
                    sampler.read(Sample { time: 0.0, ..each }, None, over);
                } else {
                    over.clone_from(&rig.skeleton.0.rest);
                }
                add(pose, [sample, over], each.weight, shares, joints);
            }
        }
    }

    fn constrain(&self, mut solver: Solver<'_>) {
        let mut lowered = 0.0;
        for &constraint in &self.constraints {
            match constraint {
                Constraint::LookAt { joint, facing, goal, cosine, weight } => {
                    solver.look_at(joint, facing, goal, cosine, weight)
                }
                Constraint::Reach { joint, goal, pole, elbow, weight } => {
                    solver.reach(joint, goal, pole, elbow, weight)
                }
                Constraint::Lower { joint, depth } => {
                    solver.shift(joint, Vec3::NEG_Y * depth);
                    lowered = depth;
                }
                Constraint::Plant { joint, lift, normal, knee } => {
                    let goal = Vec3::from(solver.model[joint].translation) + Vec3::Y * (lift + lowered);
                    solver.plant(joint, goal, normal, knee);
                }
            }
        }
    }
}

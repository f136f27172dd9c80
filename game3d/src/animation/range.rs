//! Where the joints of a character can be, at any time and weight of what it plays.
//!
//! Culling and picking ask this first, so that a character that is out of their way is never posed.

use glam::Vec3;
use smallvec::SmallVec;

use super::plan::{Constraint, LayerMode, PosePlan};
use super::pose::{position_slot, rotation_slot, scale_slot};
use super::rig::Rig;

/// All that a character has played. It only grows, so that its bounds seldom change.
#[derive(Clone, Default)]
pub(super) struct Coverage {
    /// Each with its layer, if that adds.
    clips: SmallVec<[(u32, Option<u8>); 4]>,
    /// The joints that constraints have turned.
    turned: Vec<usize>,
    /// For each morph weight, the greatest size that was set by hand.
    morphs: Vec<f32>,
    lowering: f32,
    roots: SmallVec<[usize; 1]>,
}

/// A joint's origin stays within a ball, and it stretches nothing by more than `scale`.
#[derive(Clone, Copy)]
pub(super) struct Ball {
    pub center: Vec3,
    pub radius: f32,
    pub scale: f32,
    /// Its axes never leave those of the rest pose.
    is_rigid: bool,
}

pub(super) struct Ranges {
    pub joints: Vec<Ball>,
    /// The greatest size of each morph weight.
    pub morphs: Vec<f32>,
}

fn add_new<T: PartialEq>(list: &mut (impl AsRef<[T]> + Extend<T>), item: T) -> bool {
    let is_new = !list.as_ref().contains(&item);
    list.extend(is_new.then_some(item));
    is_new
}

impl Coverage {
    /// Makes room for a plan. Returns whether there was not enough.
    #[inline]
    pub fn widen(&mut self, rig: &Rig, plan: &PosePlan) -> bool {
        let mut has_grown = plan.root.is_some_and(|root| add_new(&mut self.roots, root.row));
        for sample in &plan.samples {
            let adds =
                sample.layer.filter(|&layer| plan.layers[usize::from(layer)].mode != LayerMode::Override);
            has_grown |= add_new(&mut self.clips, (sample.clip, adds));
        }
        for &(morph, weight) in &plan.morphs {
            self.morphs.resize(self.morphs.len().max(morph + 1), 0.0);
            if weight.abs() > self.morphs[morph] {
                (self.morphs[morph], has_grown) = (weight.abs().ceil(), true);
            }
        }
        for constraint in &plan.constraints {
            constraint.joints(&rig.skeleton).for_each(|joint| has_grown |= add_new(&mut self.turned, joint));
            if let Constraint::Lower { depth, .. } = *constraint
                && depth > self.lowering
            {
                (self.lowering, has_grown) = (2.0 * depth, true);
            }
        }
        has_grown
    }

    /// For each slot, a distance from the rest pose that it does not pass.
    fn spreads(&self, rig: &Rig) -> Vec<f32> {
        let mut spreads = vec![0.0_f32; rig.skeleton.0.rest.len()];
        let of = |adds: bool| {
            let clips = self.clips.iter().filter(move |(_, layer)| layer.is_some() == adds);
            clips.flat_map(|&(clip, _)| rig.bound(clip as usize).spreads())
        };
        of(false).for_each(|(slot, spread)| spreads[slot] = spreads[slot].max(spread));
        of(true).for_each(|(slot, spread)| spreads[slot] += 2.0 * spread);
        // Held in place, a root has one time's place over the ground and another's height.
        self.roots.iter().for_each(|&root| spreads[position_slot(root)] *= std::f32::consts::SQRT_2);
        self.turned.iter().for_each(|&joint| spreads[rotation_slot(joint)] = 2.0);
        spreads
    }

    pub fn ranges(&self, rig: &Rig) -> Ranges {
        let (skeleton, spreads) = (&rig.skeleton, self.spreads(rig));
        let (rest, mut joints) = (&skeleton.0.rest, Vec::<Ball>::new());
        let model = Ball { center: Vec3::ZERO, radius: self.lowering, scale: 1.0, is_rigid: true };
        for row in 0..skeleton.joints().len() {
            let parent = skeleton.parent(row).map_or(model, |parent| joints[parent]);
            let (center, arm) = match parent.is_rigid {
                true => (skeleton.0.rest_model[row].translation.into(), 0.0),
                false => (parent.center, rest[position_slot(row)].length()),
            };
            joints.push(Ball {
                center,
                radius: parent.radius + parent.scale * (arm + spreads[position_slot(row)]),
                scale: parent.scale * (rest[scale_slot(row)].abs().max_element() + spreads[scale_slot(row)]),
                is_rigid: parent.is_rigid && spreads[rotation_slot(row)] + spreads[scale_slot(row)] == 0.0,
            });
        }
        let weights = rest.iter().zip(&spreads).skip(skeleton.morph_slot(0)).enumerate();
        let by_hand = |morph: usize| self.morphs.get(morph).copied().unwrap_or(0.0);
        let morphs = weights.map(|(morph, (rest, spread))| (rest.x.abs() + spread).max(by_hand(morph)));
        Ranges { joints, morphs: morphs.collect() }
    }
}

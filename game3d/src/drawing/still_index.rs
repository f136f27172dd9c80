//! Groups the members of a bin that stand still by where they are, so that a view passes over those out of its sight.

use glam::{Vec3, Vec4, Vec4Swizzles};

use super::frustum::Frustum;

/// The most members in a group.
const GROUP: usize = 64;
/// A smaller bin is culled sooner than its groups are kept.
const LEAST_MEMBERS: usize = 4 * GROUP;
/// A member stands still once it has not moved for this many culls.
const PATIENCE: u32 = 32;

/// A bit for each member of a bin.
#[derive(Clone, Default)]
pub(super) struct Members(Vec<u64>);

impl Members {
    #[inline]
    fn insert(&mut self, index: usize) {
        if index / 64 >= self.0.len() {
            self.0.resize(index / 64 + 1, 0);
        }
        self.0[index / 64] |= 1 << (index % 64);
    }

    fn contains(&self, index: usize) -> bool {
        self.0.get(index / 64).is_some_and(|word| word >> (index % 64) & 1 == 1)
    }

    /// Those below `count`, in order.
    pub fn below(&self, count: usize) -> impl Iterator<Item = usize> {
        let words = self.0.iter().enumerate().filter(|(_, word)| **word != 0);
        let bits = |word: u64| {
            std::iter::successors(Some(word), |rest| Some(rest & (rest - 1)).filter(|&it| it != 0))
        };
        words
            .flat_map(move |(at, &word)| bits(word).map(move |rest| at * 64 + rest.trailing_zeros() as usize))
            .take_while(move |&index| index < count)
    }
}

#[derive(Clone, Default)]
pub(crate) struct StillIndex {
    /// The bounding sphere of each group, and the indices that its members had when it was made.
    groups: Vec<(Vec4, Vec<u32>)>,
    /// The members that no group can speak for.
    loose: Members,
    moved_lately: Members,
    culls: u32,
}

impl StillIndex {
    /// Says that the member at an index has moved, or is another now.
    #[inline]
    pub fn touch(&mut self, index: usize) {
        self.loose.insert(index);
        self.moved_lately.insert(index);
    }

    /// The members that may reach into a frustum, or `None` if it is no quicker than to try all. `is_moving` names
    /// those that are drawn elsewhere than in their `spheres`.
    pub(super) fn candidates(
        &mut self,
        spheres: &[Vec4],
        frustum: &Frustum,
        is_moving: impl Fn(usize) -> bool,
    ) -> Option<Members> {
        if spheres.len() < LEAST_MEMBERS {
            return None;
        }
        self.culls += 1;
        if self.culls == PATIENCE {
            self.regroup(spheres, is_moving);
        }
        let seen = || self.groups.iter().filter(|(bounds, _)| frustum.sees(*bounds));
        (2 * seen().count() < self.groups.len()).then(|| {
            let mut candidates = self.loose.clone();
            seen().flat_map(|(_, members)| members).for_each(|&index| candidates.insert(index as usize));
            candidates
        })
    }

    /// Makes the groups anew, if that would take in an eighth of the members.
    fn regroup(&mut self, spheres: &[Vec4], is_moving: impl Fn(usize) -> bool) {
        let moved = std::mem::take(&mut self.moved_lately);
        let is_still =
            |&index: &usize| !moved.contains(index) && spheres[index].is_finite() && !is_moving(index);
        self.culls = 0;
        if self.loose.below(spheres.len()).filter(is_still).count() < spheres.len() / 8 {
            return;
        }
        let (still, loose): (Vec<_>, Vec<_>) = (0..spheres.len()).partition(is_still);
        (self.groups, self.loose) = Default::default();
        loose.into_iter().for_each(|index| self.loose.insert(index));
        self.split(&mut still.into_iter().map(|index| (spheres[index], index as u32)).collect::<Vec<_>>());
    }

    /// Halves the members along their longest side until they fit in groups.
    fn split(&mut self, members: &mut [(Vec4, u32)]) {
        let (min, max) =
            members.iter().fold((Vec3::INFINITY, Vec3::NEG_INFINITY), |(min, max), (sphere, _)| {
                (min.min(sphere.xyz()), max.max(sphere.xyz()))
            });
        if members.len() <= GROUP {
            let center = min * 0.5 + max * 0.5;
            let reach = members
                .iter()
                .map(|(sphere, _)| sphere.xyz().distance(center) + sphere.w)
                .fold(0.0, f32::max);
            // The margin covers rounding, so that a group is seen whenever one of its members is.
            let radius = reach * 1.001 + center.abs().max_element() * 1e-5;
            return self
                .groups
                .push((center.extend(radius), members.iter().map(|member| member.1).collect()));
        }
        let (axis, middle) = ((max - min).max_position(), members.len() / 2);
        members.select_nth_unstable_by(middle, |a, b| a.0[axis].total_cmp(&b.0[axis]));
        let (lower, upper) = members.split_at_mut(middle);
        self.split(lower);
        self.split(upper);
    }
}

#[cfg(test)]
mod tests {
    use glam::Mat4;
    use viewfinder_core::Random;

    use super::*;

    #[test]
    fn every_member_in_sight_is_a_candidate_and_few_others_are() {
        let (mut random, mut index) = (Random::new(1), StillIndex::default());
        let place = |random: &mut Random| {
            Vec4::new(random.range(-100.0..100.0), random.range(-100.0..100.0), 0.0, 1.0)
        };
        let mut spheres: Vec<_> = (0..4000).map(|_| place(&mut random)).collect();
        (0..spheres.len()).for_each(|at| index.touch(at));
        let mut tried = Vec::new();
        for _ in 0..200 {
            let at = random.range(0..spheres.len());
            match random.range(0..3) {
                0 => spheres[at] = place(&mut random),
                1 => _ = spheres.swap_remove(at),
                _ => {
                    index.touch(spheres.len());
                    spheres.push(place(&mut random));
                }
            }
            index.touch(at);
            let view = Mat4::from_scale(Vec3::splat(0.1)) * Mat4::from_translation(place(&mut random).xyz());
            let frustum = Frustum::new(view);
            let Some(candidates) = index.candidates(&spheres, &frustum, |at| at == 7) else { continue };
            let candidates: Vec<_> = candidates.below(spheres.len()).collect();
            let mut needed = (0..spheres.len()).filter(|&at| at == 7 || frustum.sees(spheres[at]));
            assert!(needed.all(|at| candidates.binary_search(&at).is_ok()));
            tried.push(candidates.len());
        }
        assert!(tried.len() > 100 && tried.iter().all(|&count| count < 800), "{tried:?}");
    }
}

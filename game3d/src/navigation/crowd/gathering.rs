//! Gives the agents that go to one point a spot each, round that point.
//!
//! The spots are a lattice of triangles, as far as it is walkable. An agent takes one when it comes near. The first take
//! those at the far side, so that nobody has to get past those who stand already.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::collections::hash_map::Entry;

use glam::{DVec2, Vec2, Vec3, Vec3Swizzles, dvec2};
use rustc_hash::{FxHashMap, FxHashSet};

use super::agent::{AgentState, AgentStatus, Site, Walker};
use super::tuning::*;
use crate::navigation::mesh::{Graph, Place};

const NEXT_SITES: [Site; 6] = [[1, 0], [0, 1], [-1, 1], [-1, 0], [0, -1], [1, -1]];

/// The fingerprint of a mesh, and the bits of a point.
type Key = (u64, [u32; 3]);

#[derive(Clone)]
struct Lattice {
    spacing: f32,
    /// How many spots were asked for. A small island may have fewer.
    wanted: usize,
    /// From the middle outward.
    spots: Vec<(Site, Vec3)>,
    /// About how far it is to walk from the middle to the last.
    reach: f32,
}

/// Lattices are kept only to save making them again.
#[derive(Clone, Default)]
pub struct Gatherings {
    lattices: FxHashMap<Key, Lattice>,
    /// For each gathering, the index of its latest walker. `earlier` leads from there to the rest.
    latest: FxHashMap<Key, usize>,
    earlier: Vec<Option<usize>>,
}

impl Gatherings {
    /// Returns whether any agent took a spot, and so wants a new path.
    pub fn assign(&mut self, walkers: &mut [Walker]) -> bool {
        let key = |walker: &Walker| {
            (
                walker.graph.fingerprint,
                walker.agent.gathering.unwrap_or_default().to_array().map(f32::to_bits),
            )
        };
        self.latest.clear();
        self.earlier.clear();
        self.earlier
            .extend(walkers.iter().enumerate().map(|(index, walker)| self.latest.insert(key(walker), index)));
        let (mut old, mut steps, mut group) = (std::mem::take(&mut self.lattices), 0, Vec::new());
        for last in 0..walkers.len() {
            if self.earlier[last].is_none() || self.latest[&key(&walkers[last])] != last {
                continue;
            }
            group.clear();
            group.extend(std::iter::successors(Some(last), |&index| self.earlier[index]));
            let spacing = SPOT_SPACING * group.iter().map(|&index| walkers[index].radius).fold(0.0, f32::max);
            let seekers =
                group.iter().map(|&index| &*walkers[index].agent).filter(|agent| agent.seeks_spot());
            let nearest = seekers.map(AgentState::remaining_distance).fold(f32::INFINITY, f32::min);
            // On open ground the lattice reaches about half of this root, and in a narrow place further.
            if nearest < spacing * (3.0 + 3.0 * (group.len() as f32).sqrt()) {
                let (key, first) = (key(&walkers[last]), &walkers[last]);
                let kept = old.remove(&key).filter(|it| (it.spacing, it.wanted) == (spacing, group.len()));
                let middle = first.agent.gathering.unwrap_or_default();
                let lattice = kept.unwrap_or_else(|| Lattice::new(first.graph, middle, spacing, group.len()));
                if nearest < lattice.invites_within() {
                    lattice.hand_out(middle.xz(), walkers, &group, &mut steps);
                }
                self.lattices.insert(key, lattice);
            }
        }
        steps > 0
    }
}

impl Lattice {
    /// Spreads from site to site by walking, so that it goes round walls and not through them.
    fn new(graph: &Graph, middle: Vec3, spacing: f32, wanted: usize) -> Self {
        let mut lattice = Self { spacing, wanted, spots: Vec::new(), reach: 0.0 };
        let Some(start) = graph.footing(middle) else { return lattice };
        let step = f64::from(spacing) / graph.cell;
        let offset = |[x, y]: Site| dvec2(f64::from(x) + f64::from(y) / 2.0, f64::from(y) * 0.75_f64.sqrt());
        let (mut reached, mut taken) =
            (FxHashMap::<Site, Place>::default(), FxHashMap::<Site, DVec2>::default());
        let mut open = BinaryHeap::from([Reverse((0_u32, [0, 0]))]);
        reached.insert([0, 0], start);
        while let Some(Reverse((bits, site))) = open.pop().filter(|_| lattice.spots.len() < wanted) {
            let (place, distance) = (reached[&site], f32::from_bits(bits));
            let around = NEXT_SITES.map(|[x, y]| [site[0] + x, site[1] + y]);
            // A site that a wall has moved may be too near another.
            if around
                .iter()
                .filter_map(|next| taken.get(next))
                .all(|other| other.distance(place.point) > 0.9 * step)
            {
                taken.insert(site, place.point);
                lattice.spots.push((site, graph.to_world(place)));
                lattice.reach = distance * spacing;
            }
            for next in around {
                if let Entry::Vacant(entry) = reached.entry(next) {
                    let wanted = start.point + offset(next) * step;
                    let found = graph.slide(place.polygon, place.point, wanted);
                    if found.point.distance(wanted) < 0.6 * step {
                        let is_moved = found.point != wanted;
                        let distance = (offset(next).length() as f32).max(distance + 0.7)
                            + f32::from(u8::from(is_moved));
                        entry.insert(found);
                        open.push(Reverse((distance.to_bits(), next)));
                    }
                }
            }
        }
        lattice
    }

    fn invites_within(&self) -> f32 {
        self.reach + 3.0 * self.spacing
    }

    fn hand_out(&self, middle: Vec2, walkers: &mut [Walker], group: &[usize], steps: &mut usize) {
        let agents = || group.iter().map(|&index| (index, &*walkers[index].agent));
        let seekers = || agents().filter(|(_, agent)| agent.seeks_spot());
        let taken: FxHashSet<Site> = agents().filter_map(|(_, agent)| Some(agent.spot?.0)).collect();
        let mut free: Vec<_> = self.spots.iter().filter(|spot| !taken.contains(&spot.0)).collect();
        // The way that the group comes. It is short if they come from all sides, and the middle is then filled first.
        let flow = seekers().map(|(_, agent)| agent.last_heading()).sum::<Vec2>() / seekers().count() as f32;
        let (across, scatter) = (flow.normalize_or(Vec2::X).perp(), 1.0 - flow.length());
        let depth = |point: Vec3| (point.xz() - middle).dot(flow) - point.xz().distance(middle) * scatter;
        let is_near = |(_, agent): &(usize, &AgentState)| agent.remaining_distance() < self.invites_within();
        let mut near: Vec<_> =
            seekers().filter(is_near).map(|(index, agent)| (depth(agent.position), index)).collect();
        near.sort_by(|a, b| b.0.total_cmp(&a.0));
        for (_, index) in near {
            let agent = &mut *walkers[index].agent;
            let score = |point: Vec3| {
                let offset = (point - agent.position).xz();
                depth(point)
                    - LANE_KEEPING * (offset.dot(across).abs() + offset.perp_dot(across).abs() * scatter)
            };
            let scores = free.iter().map(|spot| score(spot.1)).enumerate();
            let Some((best, _)) = scores.max_by(|a, b| a.1.total_cmp(&b.1)).filter(|_| *steps < SEARCH_STEPS)
            else {
                return;
            };
            *steps += 1 + free.len() / 8;
            agent.spot = Some(*free.swap_remove(best));
            agent.request_path();
        }
    }
}

impl AgentState {
    fn seeks_spot(&self) -> bool {
        self.status == AgentStatus::Walking && self.spot.is_none() && self.waited.is_none()
    }

    /// The direction of the last line of its path.
    fn last_heading(&self) -> Vec2 {
        let (from, to) = match &self.path[self.next.min(self.path.len())..] {
            [.., before, last] => (before.point, last.point),
            [last] => (self.position, last.point),
            [] => return Vec2::ZERO,
        };
        (to - from).xz().normalize_or_zero()
    }
}

//! The shortest path at any angle, after Cui, Harabor and Grastien's Polyanya (2017).
//!
//! A* runs over *roots*, the points at which a path can turn, and *cones*, the parts of the mesh that a root sees
//! through one edge. A cone's two sides each pass through a vertex, and vertices are whole numbers, so the tests of
//! which side a vertex is on are exact.

use std::cell::RefCell;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::DVec2;

use super::graph::{Graph, Place};
use crate::navigation::tile::NONE;

/// Set in the entries of the queue that are roots.
const ROOT: u32 = 1 << 31;

/// A point at which a path turns.
#[derive(Clone, Copy)]
pub enum Turn {
    Corner(u32),
    Gate(u32),
}

/// Roots are numbered: the corners, then the far ends of the gates, then the start.
#[derive(Clone, Copy, Default)]
struct Root {
    point: DVec2,
    cost: f64,
    parent: u32,
    /// The search in which it was last reached.
    search: u32,
    is_expanded: bool,
}

/// What a root sees of a polygon through one of its edges, from `right` anticlockwise to `left`.
#[derive(Clone, Copy)]
struct Cone {
    right: DVec2,
    left: DVec2,
    root_cost: f64,
    root: u32,
    polygon: u32,
    entry: u32,
}

#[derive(Default)]
struct Scratch {
    search: u32,
    roots: Vec<Root>,
    cones: Vec<Cone>,
    /// The bits of an estimate, and then a cone or a root.
    queue: BinaryHeap<Reverse<u64>>,
    /// For each polygon, the last search whose goal lay in the dead end behind it.
    goal_marks: Vec<u32>,
}

thread_local! {
    static SCRATCH: RefCell<Scratch> = RefCell::default();
}

/// The turns from start to goal, each with the cost up to it, and the whole cost. It adds the polygons that it
/// looked at to `steps`.
pub fn search(
    graph: &Graph,
    start: Place,
    goal: Place,
    steps: &mut usize,
) -> Option<(Vec<(Turn, f64)>, f64)> {
    SCRATCH.with_borrow_mut(|scratch| {
        let first = graph.corners.len() + graph.gates.len();
        if scratch.search == u32::MAX {
            *scratch = Scratch::default();
        }
        scratch.search += 1;
        scratch.roots.resize(scratch.roots.len().max(first + 1), Root::default());
        scratch.goal_marks.resize(scratch.goal_marks.len().max(graph.polygons.len()), 0);
        scratch.cones.clear();
        scratch.queue.clear();
        let mut polygon = goal.polygon;
        while polygon != NONE {
            scratch.goal_marks[polygon as usize] = scratch.search;
            polygon = graph.polygon(polygon).way_out;
        }
        scratch.roots[first] = Root { point: start.point, parent: NONE, ..Root::default() };
        let mut search = Search { graph, scratch, goal, best: f64::INFINITY, last: NONE, steps: 0 };
        search.expand_all_round(first as u32, start.polygon);
        search.run();
        *steps += search.steps;
        search.turns()
    })
}

struct Search<'a> {
    graph: &'a Graph,
    scratch: &'a mut Scratch,
    goal: Place,
    /// The cost of the best whole path so far, and its last root.
    best: f64,
    last: u32,
    steps: usize,
}

impl Search<'_> {
    fn run(&mut self) {
        while let Some(Reverse(entry)) = self.scratch.queue.pop() {
            let (estimate, index) = (f32::from_bits((entry >> 32) as u32), entry as u32);
            if estimate >= self.best as f32 {
                return;
            }
            if index & ROOT != 0 {
                self.expand_root(index & !ROOT);
                continue;
            }
            let cone = self.scratch.cones[index as usize];
            if cone.root_cost <= self.scratch.roots[cone.root as usize].cost {
                self.spread(cone);
            }
        }
    }

    fn turns(&self) -> Option<(Vec<(Turn, f64)>, f64)> {
        let (mut turns, mut index, corners) = (Vec::new(), self.last, self.graph.corners.len() as u32);
        while let root = self.scratch.roots.get(index as usize)?
            && root.parent != NONE
        {
            turns.push((
                if index < corners { Turn::Corner(index) } else { Turn::Gate(index - corners) },
                root.cost,
            ));
            index = root.parent;
        }
        turns.reverse();
        Some((turns, self.best))
    }

    #[inline]
    fn enqueue(&mut self, estimate: f64, entry: u32) {
        if estimate < self.best {
            self.scratch.queue.push(Reverse(u64::from((estimate as f32).to_bits()) << 32 | u64::from(entry)));
        }
    }

    #[inline]
    fn reach_root(&mut self, index: u32, point: DVec2, cost: f64, parent: u32, is_of_use: bool) {
        let (search, root) = (self.scratch.search, &mut self.scratch.roots[index as usize]);
        if root.search != search || cost < root.cost - 1e-9 {
            *root = Root { point, cost, parent, search, is_expanded: !is_of_use };
            if is_of_use {
                self.enqueue(cost + point.distance(self.goal.point) * self.graph.least_cost, index | ROOT);
            }
        }
    }

    /// A path turns at a corner only to go round it, so the corner must lie to one side of the way there.
    #[inline]
    fn reach_corner(&mut self, index: u32, from: u32, offset: DVec2, ground: f64) {
        let corner = &self.graph.corners[index as usize];
        if offset.perp_dot(corner.walls[0]) * offset.perp_dot(corner.walls[1]) >= 0.0 {
            let cost = self.scratch.roots[from as usize].cost + offset.length() * ground;
            self.reach_root(index, corner.point, cost, from, true);
        }
    }

    /// Reaches the goal and the gates in a polygon, where the root sees them.
    fn reach_targets(&mut self, from: u32, index: u32, sees: impl Fn(DVec2) -> bool) {
        let (graph, Root { point: origin, cost, .. }) = (self.graph, self.scratch.roots[from as usize]);
        let polygon = graph.polygon(index);
        let cost_to =
            |point: DVec2| sees(point - origin).then(|| cost + origin.distance(point) * polygon.cost);
        if index == self.goal.polygon
            && let Some(cost) = cost_to(self.goal.point).filter(|&cost| cost < self.best)
        {
            (self.best, self.last) = (cost, from);
        }
        for at in polygon.gates.clone() {
            let gate = &graph.gates[at as usize];
            if let Some(cost) = cost_to(gate.from.point) {
                self.reach_root(graph.corners.len() as u32 + at, gate.to.point, cost + gate.cost, from, true);
            }
        }
    }

    #[inline]
    fn can_pass(&self, edge: u32) -> bool {
        let edge = self.graph.edge(edge);
        edge.is_open
            && (!edge.leads_to_dead_end
                || self.scratch.goal_marks[edge.neighbor as usize] == self.scratch.search)
    }

    #[inline]
    fn cone(&self, root: u32, edge: u32, right: DVec2, left: DVec2) -> Cone {
        let (edge, root_cost) = (self.graph.edge(edge), self.scratch.roots[root as usize].cost);
        Cone { right, left, root_cost, root, polygon: edge.neighbor, entry: edge.twin }
    }

    /// The estimate is the shortest way from the root, through the cone's part of the edge, to the goal.
    fn push(&mut self, cone: Cone) {
        let (graph, origin) = (self.graph, self.scratch.roots[cone.root as usize].point);
        let (entry, ground) = (graph.edge(cone.entry), graph.polygon(cone.polygon).cost);
        let start = graph.edge(entry.twin).start - origin;
        let (along, mut goal) = (entry.start - origin - start, self.goal.point - origin);
        let depth = along.perp_dot(goal - start);
        if depth > 0.0 {
            goal -= along.perp() * (2.0 * depth / along.length_squared());
        }
        let through = |side: DVec2| {
            let point = side * (start.perp_dot(along) / side.perp_dot(along));
            point.length() + point.distance(goal)
        };
        let length = if cone.right.perp_dot(goal) < 0.0 {
            through(cone.right)
        } else if goal.perp_dot(cone.left) < 0.0 {
            through(cone.left)
        } else {
            goal.length()
        };
        let mut estimate = cone.root_cost + length * graph.least_cost;
        if ground > graph.least_cost {
            estimate += (ground - graph.least_cost) * start.perp_dot(along) / along.length();
        }
        self.enqueue(estimate, self.scratch.cones.len() as u32);
        self.scratch.cones.push(cone);
    }

    /// Carries a cone across its polygon, and on for as long as it leaves by one edge only.
    fn spread(&mut self, mut cone: Cone) {
        let (graph, origin) = (self.graph, self.scratch.roots[cone.root as usize].point);
        loop {
            self.steps += 1;
            let (polygon, Cone { right, left, root, entry, .. }) = (graph.polygon(cone.polygon), cone);
            if cone.polygon == self.goal.polygon || !polygon.gates.is_empty() {
                self.reach_targets(root, cone.polygon, |offset| is_between(right, offset, left));
            }
            let (mut edge, mut only, mut count) = (polygon.next(entry), None, 0);
            let mut start = graph.edge(edge).start - origin;
            while edge != entry {
                let next = polygon.next(edge);
                let end = graph.edge(next).start - origin;
                let (past_right, before_left) = (right.perp_dot(end), end.perp_dot(left));
                if past_right > 0.0 && self.can_pass(edge) && start.perp_dot(left) > 0.0 {
                    let new_right = if right.perp_dot(start) > 0.0 { start } else { right };
                    let successor =
                        self.cone(root, edge, new_right, if before_left > 0.0 { end } else { left });
                    count += 1;
                    if let Some(earlier) = only.replace(successor) {
                        self.push(earlier);
                    }
                }
                if before_left < 0.0 {
                    break;
                }
                if past_right >= 0.0 && next != entry && graph.edge(next).corner != NONE {
                    self.reach_corner(graph.edge(next).corner, root, end, polygon.cost);
                }
                (edge, start) = (next, end);
            }
            match only {
                Some(only) if count == 1 => cone = only,
                Some(last) => return self.push(last),
                None => return,
            }
        }
    }

    fn expand_root(&mut self, index: u32) {
        let root = &mut self.scratch.roots[index as usize];
        if std::mem::replace(&mut root.is_expanded, true) {
            return;
        }
        let (graph, Root { point, parent, .. }) = (self.graph, *root);
        let Some(corner) = graph.corners.get(index as usize) else {
            return self
                .expand_all_round(index, graph.gates[index as usize - graph.corners.len()].to.polygon);
        };
        // What the parent could not see lies between the way here, carried on, and the wall that it turns toward.
        let ahead = point - self.scratch.roots[parent as usize].point;
        let [first, second] = corner.walls;
        let turns_left = ahead.perp_dot(first) + ahead.perp_dot(second) > 0.0;
        let (right, left) = if turns_left { (ahead, second) } else { (first, ahead) };
        if right.perp_dot(left) > 0.0 {
            for (polygon, edge) in graph.fan(corner.polygon, corner.edge) {
                self.expand_in_fan(index, polygon, edge, right, left);
            }
        }
    }

    /// The root is at the start of the edge `first`.
    fn expand_in_fan(&mut self, root: u32, index: u32, first: u32, right: DVec2, left: DVec2) {
        let (graph, polygon) = (self.graph, self.graph.polygon(index));
        let (origin, mut edge) = (graph.edge(first).start, polygon.next(first));
        let mut start = graph.edge(edge).start - origin;
        let last = graph.edge(polygon.previous(first)).start - origin;
        if !is_between(right, start, left) && !is_between(start, right, last) {
            return;
        }
        self.steps += 1;
        if index == self.goal.polygon || !polygon.gates.is_empty() {
            self.reach_targets(root, index, |offset| is_between(right, offset, left));
        }
        while edge != first {
            let next = polygon.next(edge);
            let (end, sees_start) = (graph.edge(next).start - origin, is_between(right, start, left));
            if sees_start && graph.edge(edge).corner != NONE {
                self.reach_corner(graph.edge(edge).corner, root, start, polygon.cost);
            }
            if start.perp_dot(end) > 0.0
                && self.can_pass(edge)
                && (sees_start || is_between(start, right, end))
            {
                let new_right = if sees_start { start } else { right };
                let new_left = if is_between(right, end, left) { end } else { left };
                if new_right.perp_dot(new_left) > 0.0 {
                    self.push(self.cone(root, edge, new_right, new_left));
                }
            }
            (edge, start) = (next, end);
        }
    }

    /// The root is inside the polygon.
    fn expand_all_round(&mut self, root: u32, index: u32) {
        let (graph, polygon) = (self.graph, self.graph.polygon(index));
        let origin = self.scratch.roots[root as usize].point;
        self.steps += 1;
        self.reach_targets(root, index, |_| true);
        for edge in polygon.edges.clone() {
            let [start, end] = [edge, polygon.next(edge)].map(|edge| graph.edge(edge).start - origin);
            if graph.edge(edge).corner != NONE {
                self.reach_corner(graph.edge(edge).corner, root, start, polygon.cost);
            }
            if self.can_pass(edge) {
                self.push(self.cone(root, edge, start, end));
            }
        }
    }
}

#[inline]
fn is_between(right: DVec2, direction: DVec2, left: DVec2) -> bool {
    right.perp_dot(direction) >= 0.0 && direction.perp_dot(left) >= 0.0
}

//! Finds paths for the agents that want one, within a tick's budget. Those who go much the same way share a search.

use std::cmp::Reverse;

use glam::{DVec2, Vec2, Vec3, Vec3Swizzles};

use super::agent::{AgentStatus, Walker, Waypoint};
use super::tuning::*;
use crate::navigation::mesh::{Destination, Graph, Place, Stop};

/// How many of a tick's searches are kept for others to share.
const SHARED_SEARCHES: usize = 16;
/// How far from a route's ends another's may be and still share it, as a share of its length.
const SHARED_REACH: f64 = 0.2;
/// How much more than the route that it shares a route may cost.
const SHARED_EXCESS: f64 = 1.15;
/// What a search for the nearest reachable point counts as.
const NEAREST_STEPS: usize = 500;

struct Search {
    mesh: u64,
    start: Place,
    goal: Vec3,
    destination: Destination,
    stops: Vec<Stop>,
    cost: f64,
}

/// Those who have waited longest come first.
pub fn plan(mut requests: Vec<Walker>) {
    requests.sort_by_key(|request| Reverse(request.agent.waited));
    let (mut steps, mut searches) = (0, Vec::<Search>::new());
    for Walker { graph, radius, agent } in requests {
        if steps >= SEARCH_STEPS {
            agent.waited = agent.waited.map(|ticks| ticks.saturating_add(1));
            continue;
        }
        let start = agent.place(graph);
        let island = |place: Place| graph.polygon(place.polygon).island;
        let recent = searches.iter().rev().take(SHARED_SEARCHES);
        let mut related =
            recent.filter(|it| it.mesh == graph.fingerprint && island(it.start) == island(start));
        let spot = agent.spot.filter(|_| agent.status == AgentStatus::Walking);
        let goal = spot.map_or(agent.goal, |spot| spot.1);
        let known = related.clone().find(|search| search.goal == goal).map(|search| search.destination);
        let destination = known.unwrap_or_else(|| graph.destination(start, goal));
        steps += if known.is_some() || destination.is_at_goal { 10 } else { NEAREST_STEPS };
        agent.waited = None;
        if agent.status == AgentStatus::Unreachable && !destination.is_at_goal {
            continue;
        }
        let shared = related.find_map(|search| search.share(graph, start, destination.place, &mut steps));
        let stops = shared.or_else(|| {
            let stops = graph.route(start, destination.place, &mut steps)?;
            let (mesh, cost) = (graph.fingerprint, stops.iter().map(|stop| stop.cost).sum());
            searches.push(Search { mesh, start, goal, destination, stops: stops.clone(), cost });
            Some(stops)
        });
        if spot.is_none() {
            (agent.status, agent.spot) = (AgentStatus::Walking, None);
            agent.gathering = Some(graph.to_world(destination.place))
                .filter(|_| agent.range == 0.0 || !destination.is_at_goal);
            agent.is_path_partial = !destination.is_at_goal;
        }
        agent.is_path_partial |= stops.is_none();
        let stops = stops.unwrap_or_else(|| vec![Stop::at(start, 0.0)]);
        steps += 2 * stops.len();
        (agent.path, agent.next) = (waypoints(graph, &stops, radius), 0);
        agent.least_remaining = agent.remaining_distance();
        // Spreads a group's looks over the ticks.
        let phase = (steps % 13) as f32 / 13.0;
        agent.look_in = LOOK_PERIOD * phase;
        if agent.drive == Vec2::ZERO {
            agent.foresee_in = FORESIGHT_PERIOD * phase;
        }
    }
}

impl Search {
    /// Its route with other ends, if each sees a stop near the same end.
    fn share(&self, graph: &Graph, start: Place, end: Place, steps: &mut usize) -> Option<Vec<Stop>> {
        let apart = start.point.distance(self.start.point) + end.point.distance(self.destination.place.point);
        let (_, turns) = self.stops.split_last()?;
        if turns.is_empty() || apart * graph.least_cost > self.cost * SHARED_REACH {
            return None;
        }
        *steps += 30;
        let mut firsts =
            turns.iter().take(3).take_while(|stop| stop.arc.is_none()).enumerate().collect::<Vec<_>>();
        firsts.reverse();
        let (first, cost) =
            firsts.iter().find_map(|(at, stop)| Some((*at, graph.cost_between(start, stop.place)?)))?;
        let mut stops = turns[first..].to_vec();
        stops[0].cost = cost;
        let mut lasts = (0..stops.len()).rev().take(3);
        let (last, cost) = lasts.find_map(|at| Some((at, graph.cost_between(stops[at].place, end)?)))?;
        stops.truncate(last + 1);
        stops.push(Stop::at(end, cost));
        (stops.iter().map(|stop| stop.cost).sum::<f64>() <= self.cost * SHARED_EXCESS).then_some(stops)
    }
}

fn waypoints(graph: &Graph, stops: &[Stop], radius: f32) -> Vec<Waypoint> {
    let widest = f64::from(radius * WIDEST_CORNER_MARGIN) / graph.cell;
    let waypoint = |stop: &Stop| {
        // At most half way to the wall opposite.
        let (from, mut room) = (stop.place.point, DVec2::ZERO);
        if stop.outward != DVec2::ZERO {
            room =
                (graph.cast(stop.place, from + stop.outward * 2.0 * widest).point - from) * graph.cell / 2.0;
        }
        let point = graph.to_world(stop.place);
        Waypoint { point, room: room.as_vec2(), remaining: 0.0, cost: stop.cost as f32, arc: stop.arc }
    };
    let mut path: Vec<Waypoint> = stops.iter().map(waypoint).collect();
    for at in (1..path.len()).rev() {
        path[at - 1].remaining = path[at].remaining + path[at].point.xz().distance(path[at - 1].point.xz());
    }
    path
}

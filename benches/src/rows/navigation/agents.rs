//! A crowd that crosses a town of square blocks, each agent to a goal of its own.

use std::time::Instant;

use serde_json::json;
use viewfinder::prelude::*;
use viewfinder_core::World;

use crate::peer::Peer;
use crate::row::{Failure, Step, Times};
use crate::timer::Timer;

const RADIUS: f32 = 0.4;
const SPEED: f32 = 3.0;
/// The side of a block, and the width of a street.
const SQUARE: f32 = 12.0;
/// In these, paths are found and the crowd gets under way.
const FIRST_TICKS: u32 = 120;
const TIMED_TICKS: u32 = 300;

struct Town {
    /// Along a side: streets and blocks in turn, with a street at each end.
    squares: u32,
    trips: Vec<[Vec2; 2]>,
}

impl Town {
    /// 5,000 agents come with 8 by 8 blocks, and other numbers keep that density.
    fn new(agents: usize) -> Self {
        let squares = (agents as f32 / 78.0).sqrt().round() as u32 * 2 + 1;
        let (mut random, side) = (Random::new(7), squares * SQUARE as u32);
        let is_street = |&(x, y): &(u32, u32)| is_street(x / SQUARE as u32, y / SQUARE as u32);
        let spots = (0..side * side).map(|at| (at % side, at / side)).filter(is_street);
        let mut spots: Vec<Vec2> = spots.map(|(x, y)| vec2(x as f32, y as f32) + 0.5).collect();
        random.shuffle(&mut spots);
        let goal = |from: Vec2, random: &mut Random| loop {
            let goal = spots[random.range(0..spots.len())];
            if (30.0..200.0).contains(&goal.distance(from)) {
                return goal;
            }
        };
        Self { squares, trips: spots[..agents].iter().map(|&from| [from, goal(from, &mut random)]).collect() }
    }

    /// The agents are 3D nodes, which turn to face their way.
    fn world(&self) -> Result<(World, Vec<NodeId>)> {
        let mut world = World::builder().threads(1).build()?;
        world.spawn(
            NavSurface::grid(NavGrid::from_fn(self.squares, self.squares, SQUARE, is_street)?, RADIUS)
                .cell_size(RADIUS),
        );
        let mut agents = Vec::new();
        for &[from, to] in &self.trips {
            agents.push(world.spawn(NavAgent::new(RADIUS, SPEED)).at_3d(from.to_3d()).id());
            world.go_to(agents[agents.len() - 1], to)?;
        }
        world.run_ticks(FIRST_TICKS.into());
        Ok((world, agents))
    }

    /// The same ground in as few polygons as can be: a rectangle for each crossing and each stretch of street.
    fn polygons(&self) -> (Vec<Vec2>, Vec<[u32; 4]>) {
        let lines = self.squares + 1;
        let line = |at: u32| at as f32 * SQUARE + if at.is_multiple_of(2) { RADIUS } else { -RADIUS };
        let vertices = (0..lines * lines).map(|at| vec2(line(at % lines), line(at / lines))).collect();
        let squares = (0..self.squares).flat_map(|y| (0..self.squares).map(move |x| (x, y)));
        let corners = squares.filter(|&(x, y)| is_street(x, y)).map(|(x, y)| y * lines + x);
        (vertices, corners.map(|at| [at, at + 1, at + lines + 1, at + lines]).collect())
    }
}

fn is_street(x: u32, y: u32) -> bool {
    x.is_multiple_of(2) || y.is_multiple_of(2)
}

/// How far the agents got on average, if all ended in the streets.
fn mean_distance(who: &str, before: &[Vec2], after: &[Vec2]) -> Result<f32, Failure> {
    if let Some(at) = after.iter().find(|at| !is_street((at.x / SQUARE) as u32, (at.y / SQUARE) as u32)) {
        return Err(format!("an agent of {who} ended inside a block, at {at}").into());
    }
    Ok(before.iter().zip(after).map(|(from, to)| from.distance(*to)).sum::<f32>() / before.len() as f32)
}

/// A crowd changes as it walks, so each side times the same five seconds once.
pub fn agents_5k(_: &mut Timer) -> Result<Times, Failure> {
    let town = Town::new(5000);
    let (vertices, polygons) = town.polygons();
    let job = json!({
        "vertices": vertices, "polygons": polygons, "trips": town.trips, "radius": RADIUS, "speed": SPEED,
        "sight": 8.0 * RADIUS, "dt": 1.0 / 60.0, "first_ticks": FIRST_TICKS, "timed_ticks": TIMED_TICKS,
    });
    let (peer_ns, before, after): (f64, Vec<Vec2>, Vec<Vec2>) = Peer::start("landmass")?.ask(&job)?;
    let theirs = mean_distance("landmass", &before, &after)?;

    let (mut world, agents) = town.world()?;
    let places = |world: &World| -> Result<Vec<Vec2>> {
        agents.iter().map(|&agent| world.position_3d(agent).map(Vec2::from_3d)).collect()
    };
    let (before, start) = (places(&world)?, Instant::now());
    world.run_ticks(TIMED_TICKS.into());
    let ours_ns = start.elapsed().as_nanos() as f64 / f64::from(TIMED_TICKS);
    let ours = mean_distance("ours", &before, &places(&world)?)?;
    if (ours - theirs).abs() > theirs * 0.05 {
        return Err(format!("our agents got {ours} m, and those of landmass {theirs} m").into());
    }
    Ok(Times::new(ours_ns, peer_ns).note(format!("agents got {ours:.1} m, and the peer's {theirs:.1} m")))
}

/// A tick. Those who have arrived are sent back, so that the crowd stays as it is however long it is timed.
pub fn scaled(agents: usize) -> Result<Step, Failure> {
    let mut town = Town::new(agents);
    let (mut world, agents) = town.world()?;
    while agents.iter().any(|&agent| {
        world
            .agent(agent)
            .is_ok_and(|it| it.status() == AgentStatus::Walking && it.path::<Vec2>().next().is_none())
    }) {
        world.tick();
    }
    Ok(Box::new(move || {
        for (&agent, trip) in agents.iter().zip(&mut town.trips) {
            if world.agent(agent).is_ok_and(|agent| agent.status() != AgentStatus::Walking) {
                trip.reverse();
                _ = world.go_to(agent, trip[1]);
            }
        }
        world.tick();
    }))
}

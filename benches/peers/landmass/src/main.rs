//! Walks a crowd over a mesh with landmass.

use std::error::Error;
use std::sync::Arc;
use std::time::Instant;

use landmass::{
    Agent, Archipelago, ArchipelagoOptions, FromAgentRadius, Island, NavigationMesh, Transform, XY,
};
use serde::Deserialize;

#[derive(Deserialize)]
struct Job {
    vertices: Vec<[f32; 2]>,
    polygons: Vec<Vec<usize>>,
    /// The start and the goal of each agent.
    trips: Vec<[[f32; 2]; 2]>,
    radius: f32,
    speed: f32,
    /// How far an agent looks for others.
    sight: f32,
    dt: f32,
    /// The ticks in which paths are found, which are not timed.
    first_ticks: u32,
    timed_ticks: u32,
}

/// Answers with the nanoseconds of a tick, and where the agents were before and after the timed ticks.
fn main() -> Result<(), Box<dyn Error>> {
    for line in std::io::stdin().lines() {
        let job: Job = serde_json::from_str(&line?)?;
        let options =
            ArchipelagoOptions { neighbourhood: job.sight, ..FromAgentRadius::from_agent_radius(job.radius) };
        let mut world = Archipelago::<XY>::new(options);
        let mesh = NavigationMesh {
            vertices: job.vertices.iter().map(|&vertex| vertex.into()).collect(),
            polygon_type_indices: vec![0; job.polygons.len()],
            polygons: job.polygons,
            height_mesh: None,
        };
        world.add_island(Island::new(Transform::default(), Arc::new(mesh.validate()?)));
        let add = |&[from, to]: &[[f32; 2]; 2]| {
            let mut agent =
                Agent::<XY>::create(from.into(), Default::default(), job.radius, job.speed, job.speed);
            agent.current_target = Some(to.into());
            world.add_agent(agent)
        };
        let agents: Vec<_> = job.trips.iter().map(add).collect();
        let mut run = |ticks| {
            let start = Instant::now();
            for _ in 0..ticks {
                world.update(job.dt);
                for &id in &agents {
                    let agent = world.get_agent_mut(id).expect("no agent is removed");
                    agent.velocity = *agent.get_desired_velocity();
                    agent.position += agent.velocity * job.dt;
                }
            }
            let tick_ns = start.elapsed().as_nanos() as f64 / f64::from(ticks);
            let places =
                agents.iter().filter_map(|&id| world.get_agent(id)).map(|agent| agent.position.to_array());
            (tick_ns, places.collect::<Vec<_>>())
        };
        let ((_, before), (tick_ns, after)) = (run(job.first_ticks), run(job.timed_ticks));
        println!("{}", serde_json::to_string(&(tick_ns, before, after))?);
    }
    Ok(())
}

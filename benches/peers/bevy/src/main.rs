//! Bevy's side of a row. It answers the job with what there is to compare, and then each number of steps with their
//! nanoseconds.

mod animation;
mod frames;
mod meshes;
mod sprites;

use std::time::Duration;

use bevy::prelude::Result;
use bevy::tasks::{ComputeTaskPool, TaskPoolBuilder};
use serde::{Deserialize, Serialize};

#[derive(Deserialize)]
enum Job {
    Animation(animation::Job),
    Sprites(sprites::Job),
    Meshes(meshes::Job),
}

fn main() -> Result {
    let mut job = String::new();
    std::io::stdin().read_line(&mut job)?;
    match serde_json::from_str(&job)? {
        Job::Animation(job) => animation::run(&job),
        Job::Sprites(job) => sprites::run(job),
        Job::Meshes(job) => meshes::run(job),
    }
}

fn use_threads(count: usize) {
    ComputeTaskPool::get_or_init(|| TaskPoolBuilder::new().num_threads(count).build());
}

fn serve(answer: &impl Serialize, mut step: impl FnMut() -> Result<Duration>) -> Result {
    println!("{}", serde_json::to_string(answer)?);
    for line in std::io::stdin().lines() {
        let steps: u64 = line?.parse()?;
        println!("{}", (0..steps).map(|_| step()).sum::<Result<Duration>>()?.as_nanos());
    }
    Ok(())
}

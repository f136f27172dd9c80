//! `slint-one-change`: one label of 10,000 changes, until its pixels are there.

use glam::UVec2;
use serde_json::json;
use viewfinder::prelude::*;

use super::offscreen::Offscreen;
use crate::peer::Peer;
use crate::row::{Failure, Times};
use crate::timer::Timer;

const SIDE: u32 = 100;
const CELL: UVec2 = UVec2::new(40, 18);
const TEXT_SIZE: f32 = 11.0;
const CHANGING: UVec2 = UVec2::new(50, 50);

fn label(cell: UVec2) -> String {
    format!("{:04}", cell.y * SIDE + cell.x)
}

/// The fonts differ, so this checks that every cell has text, and that only the one changed.
fn check([before, after]: &[Vec<u8>; 2]) -> Result<(), &'static str> {
    let width = SIDE * CELL.x;
    let (mut has_text, mut has_changed) = (vec![false; (SIDE * SIDE) as usize], false);
    for (at, (&before, &after)) in (0..).zip(before.iter().zip(after)) {
        let cell = UVec2::new(at % width, at / width) / CELL;
        has_text[(cell.y * SIDE + cell.x) as usize] |= after > 100;
        has_changed |= before != after;
        if before != after && cell != CHANGING {
            return Err("changed another label");
        }
    }
    match (has_text.contains(&false), has_changed) {
        (true, _) => Err("left out a label"),
        (_, false) => Err("changed nothing"),
        _ => Ok(()),
    }
}

pub fn run(timer: &mut Timer) -> Result<Times, Failure> {
    let size = (CELL * SIDE).as_vec2();
    let mut world = World::builder().size(size.x, size.y).threads(1).build()?;
    let (screen, mut nodes) = (world.screen(), Vec::new());
    world.set_background(screen, Color::BLACK)?;
    for cell in (0..SIDE * SIDE).map(|at| UVec2::new(at % SIDE, at / SIDE)) {
        let text = Text::new(label(cell)).size(TEXT_SIZE).color(Color::WHITE);
        nodes.push(world.spawn(text).at_point((cell * CELL).as_vec2()).try_id()?);
    }
    let (changing, mut frames) = (nodes[(CHANGING.y * SIDE + CHANGING.x) as usize], 0);
    let change = move |world: &mut World| {
        if frames > 0 {
            world.get_mut::<Text>(changing)?.set_text(10_000 + frames % 90_000);
        }
        frames += 1;
        Ok(())
    };
    let mut ours = Offscreen::new(world, Box::new(change))?;
    let mut light = || Ok::<_, Failure>(ours.picture_after(1)?.into_iter().skip(1).step_by(4).collect());
    check(&[light()?, light()?]).map_err(|cause| format!("we {cause}"))?;

    let rows: Vec<Vec<_>> = (0..SIDE).map(|y| (0..SIDE).map(|x| label(UVec2::new(x, y))).collect()).collect();
    let mut peer = Peer::start("slint")?;
    let job = json!({ "rows": rows, "cell": CELL, "text_size": TEXT_SIZE, "changing": CHANGING });
    check(&peer.ask(&job)?).map_err(|cause| format!("Slint {cause}"))?;
    let ours_ns = timer.time("ours", || ours.frame().expect("it drew before"));
    Ok(Times::new(ours_ns, peer.time(timer)?).note(format!("ours on {}", ours.renderer.device_name())))
}

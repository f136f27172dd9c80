//! Why a point picks what it does.

use glam::Vec2;
use viewfinder_core::Context;
use viewfinder_input::{Explanation, Verdict};

use crate::devtools::overlay::sheet::Block;
use crate::devtools::overlay::style::{AMBER, BLUE, GREEN, GREY, label};

fn pair(point: Vec2) -> String {
    format!("{:.1}, {:.1}", point.x, point.y)
}

pub fn blocks(app: &Context, explanation: Option<&Explanation>) -> Vec<Block> {
    let Some(explanation) = explanation else {
        return vec![Block::Note(
            "Point at the app, and click to hold the point. The app does not get that click.".into(),
        )];
    };
    let winner = explanation.hit().map(|hit| label(app, hit.node));
    let mut blocks = vec![Block::Tiles(vec![
        ("Point", format!("{:.0}, {:.0}", explanation.point.x, explanation.point.y)),
        ("Goes to", winner.clone().unwrap_or_else(|| "nothing".into())),
    ])];
    if let Some(hit) = explanation.hit() {
        blocks.push(Block::heading("Its way in"));
        blocks.push(Block::row("screen", "", pair(explanation.point)).marked(GREY, 0.0));
        let steps: Vec<_> = hit.path.nodes().collect();
        for (index, &camera) in steps.iter().enumerate() {
            // What is met just inside a step says where the point is there.
            let mut inside = explanation.candidates.iter();
            let inside = inside.find(|it| it.path.nodes().eq(steps[..=index].iter().copied()));
            let point = inside.map(|it| pair(it.point)).unwrap_or_default();
            blocks.push(Block::row(label(app, camera), "on its canvas", point).marked(BLUE, 0.0));
        }
        blocks.push(Block::row(label(app, hit.node), "in its own space", pair(hit.local)).marked(GREEN, 0.0));
    }
    blocks.push(Block::heading("All that is there, from the top down"));
    blocks.extend(explanation.candidates.iter().map(|candidate| {
        let (color, fate) = match candidate.verdict {
            Verdict::Hit => (GREEN, "gets the click".into()),
            Verdict::Entered => (BLUE, "the pointer goes in".into()),
            Verdict::Covered(by) => (AMBER, format!("covered by {}", label(app, by))),
            Verdict::Stopped(_) => (AMBER, "covered by an opaque canvas".into()),
            Verdict::Clipped(by) => (AMBER, format!("clipped by {}", label(app, by))),
            Verdict::Hidden => (GREY, "hidden".into()),
            Verdict::Masked => (GREY, "left out by the camera's mask".into()),
            Verdict::ClickThrough => (GREY, "click-through".into()),
            Verdict::NoCollider => (GREY, "has no collider".into()),
            Verdict::OutsideCollider => (GREY, "outside its collider".into()),
            other => (GREY, format!("{other:?}")),
        };
        Block::Entry {
            depth: candidate.path.nodes().len(),
            color,
            text: format!("{}: {fate}", label(app, candidate.node)),
            detail: format!("canvas {}  ·  local {}", pair(candidate.point), pair(candidate.local)),
        }
    }));
    blocks
}

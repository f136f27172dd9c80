//! Scenes, services, tasks, behaviours and components.

use std::collections::BTreeMap;

use viewfinder_core::extend::stages;
use viewfinder_core::internal::tools::{TASK, all_behaviours, component_counts, service_names};
use viewfinder_core::{Color, World};

use crate::devtools::overlay::sheet::Block;
use crate::devtools::overlay::style::{AMBER, BLUE, GREEN, GREY, VIOLET, count, label};
use viewfinder_core::internal::tools::short_type_name;

const MOST_ROWS: usize = 40;

/// The most numerous first, each with a bar.
fn ranking(blocks: &mut Vec<Block>, title: &str, color: Color, mut rows: Vec<(&str, String, usize)>) {
    rows.sort_by_key(|row| (std::cmp::Reverse(row.2), row.0));
    let most = rows.first().map_or(1, |row| row.2) as f32;
    blocks.extend((!rows.is_empty()).then(|| Block::heading(title)));
    let rows = rows.into_iter().take(MOST_ROWS);
    blocks
        .extend(rows.map(|(name, note, n)| Block::row(name, note, count(n)).marked(color, n as f32 / most)));
}

pub fn blocks(app: &mut World) -> Vec<Block> {
    let counts = app.counts();
    let tasks: Vec<_> = all_behaviours(app).filter(|it| it.name == TASK).collect();
    let mut blocks = vec![
        Block::Tiles(vec![
            ("Nodes", count(counts.nodes)),
            ("Components", count(counts.components)),
            ("Listeners", count(counts.listeners)),
            ("Tasks", count(tasks.len())),
        ]),
        Block::row("Seed", "", app.seed()),
        Block::row("State hash", "", app.state_hash()),
        Block::heading("Scenes"),
    ];
    let (mut services, mut service_types) = (Vec::new(), Vec::new());
    for (index, stage) in stages(app).to_vec().into_iter().enumerate() {
        let place = if index == 0 { String::new() } else { format!("stage {}", index + 1) };
        _ = app.in_stage(stage, |app| {
            for scene in app.scenes() {
                let is_paused = app.is_scene_paused(scene) || app.is_stage_paused(stage);
                let nodes = format!("{} nodes", count(app.descendants(app.scene_root(scene)?).count()));
                let note = format!("{place}{}", if is_paused { " paused" } else { "" });
                let row = Block::row(app.scene_name(scene)?, note, nodes);
                blocks.push(row.marked(if is_paused { AMBER } else { GREEN }, 0.0));
            }
            service_types.extend(service_names(app));
            services.extend(
                service_names(app).into_iter().map(|name| Block::row(short_type_name(name), &place, "")),
            );
            Ok(())
        });
    }
    blocks.extend((!services.is_empty()).then(|| Block::heading("Services")));
    blocks.append(&mut services);
    blocks.extend((!tasks.is_empty()).then(|| Block::heading("Tasks")));
    blocks.extend(tasks.iter().take(MOST_ROWS).map(|task| {
        let row = Block::row(label(app, task.node), "", if task.has_failed { "failed" } else { "running" });
        row.marked(if task.has_failed { GREY } else { GREEN }, 0.0)
    }));

    let mut kinds = BTreeMap::<&str, [usize; 3]>::new();
    for behaviour in all_behaviours(app).filter(|it| it.name != TASK && !service_types.contains(&it.name)) {
        let [all, awake, failed] = kinds.entry(short_type_name(behaviour.name)).or_default();
        *all += 1;
        *awake += usize::from(behaviour.is_awake);
        *failed += usize::from(behaviour.has_failed);
    }
    let behaviours = kinds.into_iter().map(|(name, [all, awake, failed])| {
        (
            name,
            format!("{awake} awake{}", if failed > 0 { format!(", {failed} failed") } else { String::new() }),
            all,
        )
    });
    ranking(&mut blocks, "Behaviours", VIOLET, behaviours.collect());
    let components =
        component_counts(app).filter(|it| it.1 > 0).map(|(info, n)| (info.name(), String::new(), n));
    ranking(&mut blocks, "Components", BLUE, components.collect());
    blocks
}

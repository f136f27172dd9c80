//! What the last frames took.

use std::collections::VecDeque;
use std::time::Duration;

use viewfinder_core::extend::Step;
use viewfinder_core::internal::tools::StepTimes;
use viewfinder_core::{Color, CompositorStats, Context, Rect};

use crate::devtools::overlay::sheet::{Block, Graph};
use crate::devtools::overlay::style::{AMBER, BLUE, CYAN, GREEN, LIME, ORANGE, PINK, RED, VIOLET, bytes};
use crate::devtools::requests::FrameCost;

pub const KEPT_FRAMES: usize = 150;

const PASSES: [(&str, &str, Color); 9] = [
    ("Tasks", "and actions", LIME),
    ("Behaviours", "", GREEN),
    ("Move", "", AMBER),
    ("Collide", "", ORANGE),
    ("Turn", "and what follows", RED),
    ("Layout", "events, hooks, bindings", PINK),
    ("Settle", "transforms, picking, hover", CYAN),
    ("Compose", "paint and damage", VIOLET),
    ("Render", "record, submit, wait", BLUE),
];

struct Sample {
    milliseconds: [f32; PASSES.len()],
    draw_calls: f32,
    damaged_percent: f32,
}

#[derive(Default)]
pub struct History {
    samples: VecDeque<Sample>,
    last: FrameCost,
    canvases_painted: usize,
    /// What the app last damaged, in device pixels.
    pub damage: Vec<Rect>,
}

impl History {
    /// Leaves out a frame that only the tools caused.
    pub fn add(&mut self, app: &Context, times: StepTimes, stats: &CompositorStats, cost: FrameCost) {
        let damage = if cost.is_drawn { &stats.damage[..] } else { &[] };
        if damage.is_empty() && times.of(Step::Behaviours..=Step::Behaviours).is_zero() {
            return;
        }
        let parts: [Duration; PASSES.len()] = [
            times.of(Step::Actions..=Step::Tasks),
            times.of(Step::Behaviours..=Step::Behaviours),
            times.of(Step::Steering..=Step::AimFollowers),
            times.of(Step::Collision..=Step::Collision),
            times.of(Step::MoveFollowers..=Step::Transitions),
            times.of(Step::Events..=Step::Focus),
            times.of(Step::Transforms..=Step::DragPreviews),
            cost.composing,
            cost.rendering,
        ];
        let area: f32 = damage.iter().map(|rect| rect.size().element_product()).sum();
        let screen = (app.screen_size() * app.scale_factor()).element_product();
        if self.samples.len() == KEPT_FRAMES {
            self.samples.pop_front();
        }
        self.samples.push_back(Sample {
            milliseconds: parts.map(|part| part.as_secs_f32() * 1000.0),
            draw_calls: cost.stats.draw_calls as f32,
            damaged_percent: (100.0 * area / screen).min(100.0),
        });
        if !damage.is_empty() {
            (self.last, self.canvases_painted) = (cost, stats.canvases_painted);
            self.damage = damage.to_vec();
        }
    }

    pub fn blocks(&self) -> Vec<Block> {
        let Some(last) = self.samples.back() else {
            return vec![Block::Note(
                "The app is idle: it has drawn nothing since the tools were turned on.".into(),
            )];
        };
        let total = |sample: &Sample| sample.milliseconds.iter().sum::<f32>();
        let mean = |part: &dyn Fn(&Sample) -> f32| {
            self.samples.iter().map(part).sum::<f32>() / self.samples.len() as f32
        };
        let graph = |height, colors: &[Color], values: Vec<f32>, unit| {
            Block::Graph(Graph { height, colors: colors.to_vec(), values, columns: KEPT_FRAMES, unit })
        };
        let worst = self.samples.iter().map(total).fold(0.0, f32::max);
        let times = self.samples.iter().flat_map(|sample| sample.milliseconds).collect();
        let mut blocks = vec![
            Block::Tiles(vec![
                ("Mean", format!("{:.2} ms", mean(&total))),
                ("Worst", format!("{worst:.1} ms")),
                ("Draw calls", last.draw_calls.to_string()),
            ]),
            graph(112.0, &PASSES.map(|pass| pass.2), times, " ms"),
        ];
        blocks.extend(PASSES.iter().enumerate().map(|(index, &(name, note, color))| {
            let time = mean(&|sample| sample.milliseconds[index]);
            Block::row(name, note, format!("{time:.3} ms")).marked(color, time / mean(&total))
        }));
        let work =
            format!("{} passes, {} uploaded", self.last.stats.passes, bytes(self.last.stats.uploaded_bytes));
        let damage = format!("regions {}, canvases {}", self.damage.len(), self.canvases_painted);
        blocks.extend([
            Block::heading("Drawing"),
            Block::row("Draw calls", work, last.draw_calls),
            graph(46.0, &[BLUE], self.samples.iter().map(|sample| sample.draw_calls).collect(), ""),
            Block::row("Damage", damage, format!("{:.1}%", last.damaged_percent)),
            graph(46.0, &[PINK], self.samples.iter().map(|sample| sample.damaged_percent).collect(), "%"),
        ]);
        blocks
    }
}

//! Bare text, with no widgets around it.

use glam::Vec2;
use viewfinder_core::internal::frame::FrameContents;
use viewfinder_core::{Compositor, FrameRequest, World};
use viewfinder_ui::Text;

use crate::row::{Failure, Row, Times};
use crate::timer::Timer;

pub const ROWS: &[Row] = &[Row::new("text-labels", "egui", labels).target(4.0)];

const LABELS: usize = 1000;
const COLUMNS: usize = 20;
const CELL: Vec2 = Vec2::new(96.0, 20.0);
const SCREEN: Vec2 = Vec2::new(1920.0, 1080.0);
const FONT_SIZE: f32 = 13.0;

fn place(label: usize) -> Vec2 {
    Vec2::new((label % COLUMNS) as f32, (label / COLUMNS) as f32) * CELL
}

/// Six digits that no recent frame showed, so that neither side finds them in a cache.
fn number(frame: usize, label: usize) -> usize {
    100_000 + (frame * LABELS + label) % 900_000
}

/// 1,000 labels all change: from the new strings to draw data. Each side returns how many glyphs it drew.
fn labels(timer: &mut Timer) -> Result<Times, Failure> {
    let mut world = World::builder().size(SCREEN.x, SCREEN.y).build()?;
    let spawn = |at: Vec2| world.spawn(Text::default().size(FONT_SIZE)).at(at.x, at.y).id();
    let nodes: Vec<_> = (0..LABELS).map(place).map(spawn).collect();
    let (mut compositor, request, mut frame) = (Compositor::new(), FrameRequest::of(&world), 0);
    let mut ours = || -> Result<usize, Failure> {
        frame += 1;
        for (label, &node) in nodes.iter().enumerate() {
            world.get_mut::<Text>(node)?.set_text(format_args!("Item {}", number(frame, label)));
        }
        world.settle();
        let drawn = compositor.frame(&mut world, request).data();
        Ok(drawn.quads.len() + drawn.sprites.len())
    };

    let (context, mut frame) = (egui::Context::default(), 0);
    let screen_rect = Some(egui::Rect::from_min_size(egui::Pos2::ZERO, SCREEN.to_array().into()));
    let mut peer = || {
        frame += 1;
        let mut output = context.run_ui(egui::RawInput { screen_rect, ..Default::default() }, |ui| {
            for label in 0..LABELS {
                let (at, text) = (place(label).to_array().into(), format!("Item {}", number(frame, label)));
                let font = egui::FontId::proportional(FONT_SIZE);
                ui.painter().text(at, egui::Align2::LEFT_TOP, text, font, egui::Color32::WHITE);
            }
        });
        output.textures_delta.clear();
        let glyphs = |clipped: &egui::ClippedPrimitive| match &clipped.primitive {
            egui::epaint::Primitive::Mesh(mesh) => mesh.vertices.len() / 4,
            _ => 0,
        };
        context.tessellate(output.shapes, output.pixels_per_point).iter().map(glyphs).sum::<usize>()
    };

    let (our_glyphs, peer_glyphs) = (ours()?, peer());
    if our_glyphs != peer_glyphs {
        return Err(format!("we drew {our_glyphs} glyphs and egui {peer_glyphs}").into());
    }
    Ok(Times::new(timer.time("ours", ours), timer.time("egui", peer)))
}

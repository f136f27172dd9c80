//! Rows of buttons, all on screen: from new labels to draw data.

use viewfinder::{Button, Compositor, FrameRequest, Layout, NodeId, Vec2, World};
use viewfinder_core::internal::frame::FrameContents;

use crate::row::{Failure, Row, Scaling, Step, Times};
use crate::timer::Timer;

pub const ROWS: &[Row] = &[
    Row::new("ui-one-change", "egui", one_change).target(400.0),
    Row::new("ui-all-change", "egui", all_change).target(3.5),
];

pub const SCALING: Scaling = Scaling { name: "scaling-ui", usual_size: 1000, build: scaled };

/// The most room that a button takes on either side, with its gap.
const CELL: Vec2 = Vec2::new(76.0, 32.0);

/// A label that no recent frame showed. Its width differs from frame to frame, so what follows it in its row moves.
fn label(frame: usize, button: usize) -> String {
    let digits = 1000 + (frame * 1009 + button) % 9000;
    if frame.is_multiple_of(2) { digits.to_string() } else { format!("{digits}!") }
}

struct Ours {
    world: World,
    compositor: Compositor,
    buttons: Vec<NodeId>,
}

impl Ours {
    fn new(rows: usize, columns: usize) -> Result<Self, Failure> {
        let screen = screen(rows, columns);
        let (mut world, mut buttons) = (World::builder().size(screen.x, screen.y).build()?, Vec::new());
        let page = world.spawn(Layout::column().fill().gap(4.0)).try_id()?;
        for _ in 0..rows {
            let row = world.spawn(Layout::row().gap(4.0)).child_of(page).try_id()?;
            for _ in 0..columns {
                buttons.push(world.spawn(Button::new(label(0, buttons.len()))).child_of(row).try_id()?);
            }
        }
        Ok(Self { world, compositor: Compositor::new(), buttons })
    }

    /// Returns how many quads were drawn: one a button, and one a glyph.
    fn frame(&mut self, frame: usize, changed: impl Iterator<Item = usize>) -> Result<usize, Failure> {
        for button in changed {
            self.world.get_mut::<Button>(self.buttons[button])?.set_label(label(frame, button));
        }
        self.world.settle();
        let request = FrameRequest::of(&self.world);
        Ok(self.compositor.frame(&mut self.world, request).data().quads.len())
    }
}

struct Peer {
    context: egui::Context,
    screen: egui::Rect,
    columns: usize,
    labels: Vec<String>,
}

impl Peer {
    fn new(rows: usize, columns: usize) -> Self {
        let screen = egui::Rect::from_min_size(egui::Pos2::ZERO, screen(rows, columns).to_array().into());
        let labels = (0..rows * columns).map(|button| label(0, button)).collect();
        Self { context: egui::Context::default(), screen, columns, labels }
    }

    /// Returns how many boxes and glyphs were drawn, and the meshes.
    fn frame(
        &mut self,
        frame: usize,
        changed: impl Iterator<Item = usize>,
    ) -> (usize, Vec<egui::ClippedPrimitive>) {
        changed.for_each(|button| self.labels[button] = label(frame, button));
        let input = egui::RawInput { screen_rect: Some(self.screen), ..Default::default() };
        let mut output = self.context.run_ui(input, |ui| {
            for row in self.labels.chunks(self.columns) {
                ui.horizontal(|ui| row.iter().for_each(|label| _ = ui.button(label.as_str())));
            }
        });
        output.textures_delta.clear();
        let pieces = output.shapes.iter().map(|clipped| match &clipped.shape {
            egui::Shape::Text(text) => text.galley.num_vertices / 4,
            egui::Shape::Rect(_) => 1,
            _ => 0,
        });
        (pieces.sum(), self.context.tessellate(output.shapes, output.pixels_per_point))
    }
}

fn screen(rows: usize, columns: usize) -> Vec2 {
    CELL * Vec2::new(columns as f32, rows as f32)
}

fn compare(
    timer: &mut Timer,
    rows: usize,
    columns: usize,
    changed: std::ops::Range<usize>,
) -> Result<Times, Failure> {
    let (mut ours, mut peer) = (Ours::new(rows, columns)?, Peer::new(rows, columns));
    let (our_pieces, peer_pieces) = (ours.frame(1, changed.clone())?, peer.frame(1, changed.clone()).0);
    if our_pieces != peer_pieces {
        return Err(format!("we drew {our_pieces} boxes and glyphs, and egui {peer_pieces}").into());
    }
    let (mut our_frame, mut peer_frame) = (1, 1);
    let our_time = timer.time("ours", || {
        our_frame += 1;
        ours.frame(our_frame, changed.clone())
    });
    let peer_time = timer.time("egui", || {
        peer_frame += 1;
        peer.frame(peer_frame, changed.clone())
    });
    Ok(Times::new(our_time, peer_time))
}

/// Of 10,000 buttons, the one in the middle changes.
fn one_change(timer: &mut Timer) -> Result<Times, Failure> {
    Ok(compare(timer, 100, 100, 5050..5051)?.note("the label's width changes, so 49 more buttons move"))
}

fn all_change(timer: &mut Timer) -> Result<Times, Failure> {
    compare(timer, 40, 25, 0..1000)
}

/// A square of buttons, in which a tenth of the rows get new labels. The screen shows at most 100 by 100 of them.
fn scaled(buttons: usize) -> Result<Step, Failure> {
    let side = buttons.isqrt();
    let (mut ours, mut frame) = (Ours::new(side, side)?, 0);
    ours.world.resize(screen(side.min(100), side.min(100)), 1.0)?;
    ours.frame(0, 0..0)?;
    Ok(Box::new(move || {
        frame += 1;
        ours.frame(frame, 0..side * side / 10).expect("the buttons are there");
    }))
}

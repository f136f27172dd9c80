//! Scrolls a table with egui_table.

use std::error::Error;
use std::hint::black_box;
use std::time::Instant;

use egui_table::{CellInfo, Column, HeaderCellInfo, HeaderRow, Table, TableDelegate};
use serde::Deserialize;

#[derive(Deserialize)]
struct Job {
    rows: u64,
    columns: usize,
    screen: [f32; 2],
    /// The size of a cell.
    cell: [f32; 2],
    /// How many rows it scrolls in a frame.
    step: u64,
}

struct Cells {
    height: f32,
    /// The texts of this frame, if they are asked for.
    shown: Option<Vec<String>>,
}

impl TableDelegate for Cells {
    fn header_cell_ui(&mut self, ui: &mut egui::Ui, cell: &HeaderCellInfo) {
        ui.label(format!("Column {}", cell.group_index));
    }

    fn cell_ui(&mut self, ui: &mut egui::Ui, cell: &CellInfo) {
        let text = format!("{}:{}", cell.row_nr, cell.col_nr);
        self.shown.iter_mut().for_each(|shown| shown.push(text.clone()));
        ui.add(egui::Label::new(text).selectable(false));
    }

    fn default_row_height(&self) -> f32 {
        self.height
    }
}

fn frame(context: &egui::Context, job: &Job, top: u64, cells: &mut Cells) {
    let screen = egui::Rect::from_min_size(egui::Pos2::ZERO, job.screen.into());
    let mut output =
        context.run_ui(egui::RawInput { screen_rect: Some(screen), ..Default::default() }, |ui| {
            Table::new()
                .num_rows(job.rows)
                .columns(vec![Column::new(job.cell[0]).range(job.cell[0]..=job.cell[0]); job.columns])
                .num_sticky_cols(1)
                .headers([HeaderRow::new(job.cell[1])])
                .scroll_to_row(top, Some(egui::Align::TOP))
                .show(ui, cells);
        });
    output.textures_delta.clear();
    black_box(context.tessellate(output.shapes, output.pixels_per_point));
}

/// Answers the job with the cells that show at row 300, and then each number of frames with the nanoseconds they took.
fn main() -> Result<(), Box<dyn Error>> {
    let mut lines = std::io::stdin().lines();
    let job: Job = serde_json::from_str(&lines.next().ok_or("no job came")??)?;
    let (context, mut top) = (egui::Context::default(), 300);
    context.all_styles_mut(|style| style.scroll_animation = egui::style::ScrollAnimation::none());
    let mut cells = Cells { height: job.cell[1], shown: None };
    (0..4).for_each(|_| frame(&context, &job, top, &mut cells));
    cells.shown = Some(Vec::new());
    frame(&context, &job, top, &mut cells);
    println!("{}", serde_json::to_string(&cells.shown.take())?);
    for line in lines {
        let (frames, start) = (line?.parse::<u64>()?, Instant::now());
        for _ in 0..frames {
            top = (top + job.step) % job.rows;
            frame(&context, &job, top, &mut cells);
        }
        println!("{}", start.elapsed().as_nanos());
    }
    Ok(())
}
